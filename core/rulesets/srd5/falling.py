"""What follows a wound: dropping to 0 HP, death saves, and the triggers of each."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from roundlog.core.kit import HpChange, Next, Result, Roll, Step, Throw, slug
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import d20, effects
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.damage import LOST, SPARING, WEIGHED
from roundlog.core.rulesets.srd5.language.shorthand import parts_of, within
from roundlog.core.rulesets.srd5.language.words import WOUNDED, When
from roundlog.core.rulesets.srd5.moments import OUT_OF_REACH, Moment, may_be_answered, take_answer
from roundlog.core.rulesets.srd5.parts import Steps
from roundlog.core.rulesets.srd5.performing import Fire, next_response, responses
from roundlog.core.rulesets.srd5.saves import concentration_save
from roundlog.core.rulesets.srd5.standing import Bearing, terms_of
from roundlog.core.rulesets.srd5.use import Words

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_DEATH_SAVE, _DC = ("save", "death save"), 10


class DeathSave(Roll, frozen=True):
    purpose = "death save"

    fighter: Creature
    tried: Words = ()  # the responses that it has had, if this is a reroll

    @property
    def part(self) -> str:
        return "reroll" if self.tried else ""

    def applies(self) -> bool:
        return self.fighter.status == "coma"

    def changes(self) -> list[Bearing]:
        standing, words = self.fighter.standing, _DEATH_SAVE
        return standing.bearing_on("save", None, words) + standing.bearing_on("death save", None, words)

    def throw(self) -> Throw:
        me = self.fighter
        return d20.throw(
            self.changes(), me.tags("death save"), me.sheet.bonuses.get("saves", 0), "magic items"
        )

    def rolled(self, result: Result) -> Next:
        d20.use_up(self.changes())
        return Fate(self.fighter, result.natural, result.total, self.tried, d20.spare(result)).judge()


class Fate(Step, frozen=True):
    """What a death save comes to. It is judged again after each trigger that answers it."""

    fighter: Creature
    natural: int
    total: int
    tried: Words = ()
    spare: d20.Spare | None = None

    def play(self, rules: "Srd5") -> Next:
        me, answer = self.fighter, take_answer(self.fighter, "would fail")
        tried = self.tried + answer.taken
        if me.status != "coma":
            return None
        if d20.ONE_DIE in answer.outcomes and self.spare:
            return DeathSaveDie(me, self.spare, self.total, tried)
        if "reroll" in answer.outcomes or d20.ONE_DIE in answer.outcomes:
            return DeathSave(me, tried)
        if "success" in answer.outcomes:
            return Fate(me, _DC, _DC, tried).judge()
        return replace(self, total=self.total + answer.plus, tried=tried).judge()

    def judge(self) -> Next:
        me = self.fighter
        is_unhealable = any(each.word == "none" for each in me.standing.bearing_on("healed", None, ()))
        if self.natural == 20 and not is_unhealable:
            me.record(told.DeathSaved(True))
            me.heal(1)
        elif self.natural == 1 or (self.total < _DC and self.natural < 20):
            figures = {"margin": OUT_OF_REACH if self.natural == 1 else _DC - self.total, "needed": _DC}
            moment = Moment("would fail", me, None, _DEATH_SAVE, figures, about="death")
            if response := next_response(moment, self.tried):
                return response[0], replace(self, tried=response[1])
            _fail(me, 2 if self.natural == 1 else 1)
        else:
            me.successes += 1
            me.record(told.DeathSaved(True, me.successes, me.failures))
            if me.successes >= 3:
                me.become("stable")
        return None


class DeathSaveDie(d20.OneDie, frozen=True):
    purpose = "death save"

    tried: Words

    @property
    def part(self) -> str:
        return "reroll"

    def applies(self) -> bool:
        return self.fighter.status == "coma"

    def rolled(self, result: Result) -> Next:
        return Fate(self.fighter, result.natural, result.total, self.tried).judge()


def _fail(me: Creature, count: int) -> None:
    me.failures = min(me.failures + count, 3)
    me.record(told.DeathSaved(False, me.successes, me.failures))
    if me.failures >= 3:
        me.become("dead")


def absorption(me: Creature, change: HpChange) -> list[Step]:
    """Damage that no action deals cannot be turned aside, but still heals whoever feeds on its kind."""
    if not change.kind:
        return []
    figures = {"dealt": change.amount, f"dealt_{change.kind}": change.amount}
    return [
        step
        for step in responses(Moment("would be damaged", me, change.by, (change.kind,), figures))
        if isinstance(step, Fire) and all(part.heal for part in parts_of(step.use.action))
    ]


def keepers_of_shape(me: Creature, change: HpChange) -> list[Step]:
    """What may leave a shape 1 HP: a ward, or a trait of the form. Its own features wait for it."""
    shape = terms_of(effect).shape if (effect := me.shape) else None
    if not (shape and me.up) or (me.rules.is_revised and is_a_knockout(change.tags)):
        return []
    form = shape.form
    names = [*form.features, *[each.name for each in form.traits], *[each.name for each in form.actions]]
    of_the_form = {slug(name.partition("(")[0]) for name in names}
    return [
        step
        for step in responses(Moment("would drop", me, change.by, change.tags, {"dealt": change.amount}))
        if isinstance(step, Fire)
        and (step.use.effect or slug(step.use.action.name.partition("(")[0]) in of_the_form)
        and any(str(part.hp) == "1" and not part.if_ for part in within(parts_of(step.use.action)))
    ]


def after_damage(me: Creature, change: HpChange, left_over: int, *, was_up: bool) -> Steps:
    """`left_over` is the damage beyond 0 HP; it is negative if some HP are left, or none were lost."""
    by, words = change.by, change.tags + ("outright",) * (me.sheet.hero and left_over >= me.max_hp)
    number = next((int(tag[1:]) for tag in words if tag[:1] == "#"), 0)
    part = next((tag[1:] for tag in words if tag[:1] == "/"), "")

    def answers(when: When, subject: Creature, other: Creature | None) -> list[Step]:
        if not may_be_answered(when, subject):
            return []
        return responses(Moment(when, subject, other, words, {"dealt": change.amount}, number, part=part))

    steps: list[Step] = []
    if left_over >= 0 and me.is_present:
        fall = Fall(me, by.id if by else "", left_over, words, was_up, change.amount if me.shape else 0)
        has_a_chance = (me.sheet.regeneration_revives or me.up) and not fall.stops_at_one_hp
        chances = (keepers_of_shape(me, change) or answers("would drop", me, by)) if has_a_chance else []
        steps += [*chances, fall] if chances else fall.fall()
    if change.amount and LOST not in words:
        me.note(WOUNDED)
        steps += answers("damaged", me, by)
        steps += concentration_save(me, change.amount, number) if me.effects else ()  # type: ignore[arg-type]
        steps += answers("dealt damage", by, me) if by else ()
    return steps


def drop(me: Creature, by: Creature) -> list[Step]:
    """After being set to 0 HP with no damage, as by a death glare."""
    fall = Fall(me, by.id, 0, (), was_up=True)
    if keepers := keepers_of_shape(me, HpChange(0, by=by)):
        return [*keepers, fall]
    while shape := me.shape:
        shape.end()
        if not terms_of(shape).effect.keeps_own_hp:  # only the shape's HP are gone
            return []
    chances = responses(Moment("would drop", me, by, (), {"dealt": 0}))
    return [*chances, fall] if chances else fall.fall()


def is_a_knockout(words: Words) -> bool:
    return "nonlethal" in words and "melee" in words


class Fall(Step, frozen=True):
    """After damage that leaves a creature at 0 HP, unless a trigger has saved it."""

    fighter: Creature
    by: str  # not a fighter, whose own fall would call this one off
    left_over: int
    words: Words
    was_up: bool
    dealt: int = 0  # kept only while a shape waits on its trait

    @property
    def knocks_out(self) -> bool:
        return self.was_up and is_a_knockout(self.words)

    @property
    def stops_at_one_hp(self) -> bool:
        """In 2024 a knockout is no drop to 0 HP, so nothing that answers such a drop answers it."""
        return self.knocks_out and self.fighter.rules.is_revised

    def play(self, rules: "Srd5") -> Next:
        me = self.fighter
        is_spared = me.status == "stable" and (self.was_up or me.sheet.regeneration_revives)
        if me.hp:
            return None
        if shape := me.shape:  # its trait has failed to keep it
            shape.end()
            return self.in_its_own_form()
        return self.credit() if is_spared or not me.is_present else self.fall()

    def in_its_own_form(self) -> Next:
        """The rest of the wound, which has been answered as damage already."""
        me, by = self.fighter, self.dealer
        if not me.hp:  # its HP were its own all along
            return *responses(Moment("would drop", me, by, self.words, {"dealt": self.dealt})), self
        tags = *[word for word in self.words if word != "outright"], WEIGHED, LOST
        return (
            me.wound(self.left_over, by=by, working="in its own form", tags=tags) if self.left_over else None
        )

    @property
    def dealer(self) -> Creature | None:
        return next((each for each in self.fighter.rules.fighters if each.id == self.by), None)

    def fall(self) -> list[Step]:
        me, words = self.fighter, self.words
        if self.knocks_out:
            me.become("stable")
            if self.stops_at_one_hp:
                me.remark("is knocked out")
        elif not (me.sheet.hero or (self.was_up and SPARING in words)) or self.left_over >= me.max_hp:
            me.become("dead")
        else:
            me.become("coma")
            if not self.was_up:
                _fail(me, 2 if "critical" in words else 1)
        if self.was_up and me.is_present:
            effects.knock_prone(me)
        return [] if self.stops_at_one_hp else self.credit()

    def credit(self) -> list[Step]:
        """Bringing someone to 0 HP counts even if they will rise again, as a troll does."""
        me, by = self.fighter, self.dealer
        return responses(Moment("kill", by, me, self.words)) if by and self.was_up else []
