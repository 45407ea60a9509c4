"""An action in someone's hands: what its amounts come to, and whether its tests hold."""

import operator
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.kit import Fighter, slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language import Action, Part, amounts
from roundlog.core.rulesets.srd5.language.amounts import Amount
from roundlog.core.rulesets.srd5.language.shorthand import Parts, threats, true_name
from roundlog.core.rulesets.srd5.language.tests import Test, tests
from roundlog.core.rulesets.srd5.language.words import CHOICE, SIZES, TYPES
from roundlog.core.rulesets.srd5.sheet import Form, kinds_in

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.creature import Creature
else:
    Creature = Fighter[Any]  # a creature holds uses, so this module cannot import it

Words = tuple[str, ...]  # not a set, whose stored order would differ from process to process
SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
ALL_THE_SAME = "all the same"  # the word of a use that the table allows with `free`, whoever is held


class Use(Struct, frozen=True, omit_defaults=True):
    """Every step of an action carries one, so that nothing changes it in mid-air."""

    me: Creature
    action: Action
    words: Words = ()  # what a test finds true of it
    figures: dict[str, int] = {}  # any that is not here is read from its source's sheet
    source: Creature | None = None  # who put on the effect that grants it
    effect: str = ""  # that effect's id
    choice: str = ""
    form: Form | None = None
    attack_number: int = 0
    extra: str = ""  # damage that the table adds to a hit
    answers: str = ""  # for a trigger, the moment that it can change
    event: Words = ()  # and what a test finds true of that moment
    event_part: str = ""  # and that moment's `part`

    @property
    def dealer(self) -> Creature:
        """Who rolls its damage and has the credit: for what happens by itself, whoever set it going."""
        action = self.action
        return self.source if self.source and action.triggers and not is_asked(action) else self.me

    @property
    def is_a_lost_aura(self) -> bool:
        """Whether it comes of being near someone, while one of the two is out of reach."""
        if not ("personal" in self.words and "zone" in self.words) or self.source in (None, self.me):
            return False
        return any("be reached" in each.standing.cannot for each in (self.me, self.source) if each)

    def with_figures(self, **figures: int) -> "Use":
        return replace(self, figures=self.figures | figures)

    def with_words(self, *words: str) -> "Use":
        return replace(self, words=(*self.words, *words))

    def chosen(self, name: str) -> str:
        """A kind of damage or a condition, where `choice` stands for the one that was picked."""
        return name.replace(CHOICE, self.choice) if self.choice else name

    def figure(self, name: str, target: Creature | None = None) -> int:
        if (known := self.figures.get(name)) is not None:
            return known
        if name == "used":  # before this use, which has been paid for
            supply = self.action.supply
            return self.me.repertoire.supplies.get(supply, 1) - self.me.left.get(supply, 0) - 1
        if name.startswith("own_"):
            return self.me.figure(name[4:])
        if name.startswith("target_"):
            return (target or self.me).figure(name[7:])
        return (self.source or self.me).figure(name)

    def dice(self, amount: Amount, target: Creature | None = None) -> str:
        return amounts.dice(amount, lambda name: self.figure(name, target))

    def number(self, amount: Amount, target: Creature | None = None) -> int:
        if isinstance(amount, int):
            return amount
        return amounts.number(amount, lambda name: self.figure(name, target))

    def fraction(self, amount: Amount, target: Creature | None = None) -> float:
        """As `number`, but `1/4` is not rounded down, since a challenge rating may be that."""
        top, _, bottom = self.dice(amount, target).partition("/")
        return self.number(top) / self.number(bottom or 1)

    def holds(self, test: str, target: Creature | None = None, words: Words | None = None) -> bool:
        """`words` are those of another roll than its own, on which one of its changes may bear."""
        if not test:
            return True
        words = self.words + self.event if words is None else (*words, f"chose {self.choice}")
        if self.choice in words:
            words = *words, CHOICE
        return all(self._passes(each, target, words) for each in tests(test))

    def spares(self, target: Creature) -> Test | None:
        """The clause of `only` that someone fails. Nobody is spared for a type that is not known."""
        for test in tests(self.action.only, "target"):
            is_unknown = not target.sheet.type_words and test.words and test.words.issubset(TYPES)
            is_waived = ALL_THE_SAME in self.words and _is_in_plain_view(test)
            if not (is_unknown or is_waived or self._passes(test, target, self.words)):
                return test
        return None

    def plainly_spares(self, target: Creature) -> Test | None:
        """A clause of `only` that someone fails for all to see, so that saying so tells no secret."""
        plain = filter(_is_in_plain_view, tests(self.action.only, "target"))
        return next((test for test in plain if not self._passes(test, target, self.words)), None)

    def always_caught(self) -> tuple[Creature, ...]:
        """Those whom a burst takes in whether or not they are named."""
        test = self.action.catches
        return tuple([each for each in self.me.anyone() if test and self.holds(test, each)])

    def threats_in(self, parts: Parts) -> Words:
        """What some parts may bring, without those that are for another of its choices."""
        return tuple(map(self.chosen, threats(tuple(filter(self._is_chosen, parts)))))

    def _is_chosen(self, part: Part) -> bool:
        picks = [t for t in tests(part.if_) if t.words and all(w.startswith("chose ") for w in t.words)]
        return all(self._passes(test, None, self.words) for test in picks)

    def _is_warded(self, who: Creature, condition: str) -> bool:
        """Whether something such as a paladin's aura would keep that condition off, if this brought it."""
        origin = [word for word in self.words if not word.startswith("against ")]
        return bool(who.standing.bearing_on("condition", self.dealer, (*origin, f"against {condition}")))

    def _passes(self, test: Test, target: Creature | None, words: Words) -> bool:
        if not test.subject:
            if not test.figure:
                return test.words.isdisjoint(words) == test.negated
            found = SIGNS[test.sign](self.figure(test.figure, target), self.number(test.amount, target))
            return bool(found) != test.negated
        who = (
            target
            if test.subject == "target"
            else self.me
            if test.subject == "self"
            else self.source or self.me
        )
        if who is None:
            return test.negated
        if test.figure == "others_held":  # by this action, besides them; a corpse is simply dropped
            held = self.me.held(true_name(self.action))
            others = {each for each in held if each is not who and each.status != "dead"}
            return bool(SIGNS[test.sign](len(others), self.number(test.amount))) != test.negated
        if test.figure:
            limit = (self.fraction if test.figure == "cr" else self.number)(test.amount, target)
            return bool(SIGNS[test.sign](who.score(test.figure), limit)) != test.negated
        return any(self._is(who, word, words) for word in test.words) != test.negated

    def _is(self, who: Creature, word: str, words: Words) -> bool:
        me, (prefix, _, name), adjacent = self.me, word.partition(" "), "melee" in words
        match prefix:
            case "has":
                return name in who.standing.names
            case "my":
                return any(each.source is me and name in _names(each) for each in who.effects)
            case "given":
                own = me.rules.effect(self.effect)
                return (
                    any(each.bearer is who and name in _names(each) for each in own.children)
                    if own
                    else False
                )
            case "type":
                return who.sheet.type_words.issuperset(kinds_in(name))
            case "immune":
                return name in who.standing.immune or self._is_warded(who, name)
            case "keeps":
                return bool(held := who.concentration) and slug(held.cause if held else "") == name
            case "left" | "spent":  # `spent slots` is any of them
                supplies = [each for each in who.left if name in (slug(each), each.split()[-1])]
                full = who.repertoire.supplies
                return any(
                    who.left[s] > 0 if prefix == "left" else who.left[s] < full.get(s, 0) for s in supplies
                )
            case "self":
                return who is me
            case "source":
                return who is (self.source or me)
            case "ally" | "foe":
                return (who.side == (self.source or me).side) == (word == "ally")
            case "flanked":
                return any(ally.can_act and ally is not who for ally in me.allies())
            case "exposed":  # to a sneak attack
                return "advantage" in words or self._is(who, "flanked", words)
            case "seen":
                return me.can_see(who, adjacent=adjacent)
            case "watching":  # what an effect's own bearer watches is its source
                return who.can_see((self.source or me) if who is me else me, adjacent=adjacent)
            case "sightless":
                cannot = who.standing.cannot
                return "see" in cannot or ("be lit" in cannot and "see in darkness" not in who.standing.can)
            case "swallowing":
                return any(each.standing.inside is who for each in who.held())
            case "undeceived":
                return who.needs_no_eyes(adjacent=adjacent) or "see through illusions" in who.standing.can
        if word in TYPES:
            return word in who.sheet.type_words
        return SIZES[who.figure("size")] == word if word in SIZES else who.is_now(word)


def _is_in_plain_view(test: Test) -> bool:
    """Whether it asks who is held, who is prone, or who is too large to wrestle."""
    is_a_match = test.figure == "size" and "own_size" in str(test.amount)
    return is_a_match or test.figure == "others_held" or not test.words.isdisjoint(("my grappled", "prone"))


def is_asked(trigger: Action) -> bool:
    return trigger.ask or trigger.cost in ("reaction", "bonus", "hit", "legendary")


def _names(effect: Any) -> list[str]:
    return [name.replace(" ", "-") for own in (effect.name, *effect.gives) for name in packs.counts_as(own)]
