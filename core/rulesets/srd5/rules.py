"""A fifth-edition round."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType, ModuleType
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import (
    Card,
    Choice,
    Decision,
    Fact,
    HpChange,
    Next,
    Option,
    Reminder,
    Rest,
    Rules,
    StatBlock,
    Step,
    Together,
    slug,
)
from roundlog.core.rulesets.srd5 import (
    ability_checks,
    aftermath,
    attacks,
    consequences,
    d20,
    damage,
    effects,
    endings,
    falling,
    full_hp,
    gm_words,
    levels,
    lost_turns,
    migration,
    out_of_turn,
    packs,
    performing,
    recovery,
    resuming,
    rolling,
    saves,
    settled,
    showing,
    tactics,
    turn,
    upkeep,
    verbs,
    zones,
)
from roundlog.core.rulesets.srd5.book import Book
from roundlog.core.rulesets.srd5.consequences import set_off
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.effects import Active
from roundlog.core.rulesets.srd5.falling import DeathSave
from roundlog.core.rulesets.srd5.language.shorthand import verbs_of
from roundlog.core.rulesets.srd5.language.words import ABILITIES, KINDS, SKILLS
from roundlog.core.rulesets.srd5.moments import Answer, option_name
from roundlog.core.rulesets.srd5.order import Initiative, LineUp, arrive
from roundlog.core.rulesets.srd5.parts import Do
from roundlog.core.rulesets.srd5.performing import Fire
from roundlog.core.rulesets.srd5.repertoire import repertoire_of
from roundlog.core.rulesets.srd5.sheet import HouseRules, Setup, Sheet
from roundlog.core.rulesets.srd5.standing import terms_of
from roundlog.core.rulesets.srd5.unused import unused
from roundlog.core.rulesets.srd5.use import is_asked

_WITH_STEPS = (
    ability_checks,
    attacks,
    damage,
    falling,
    gm_words,
    levels,
    performing,
    recovery,
    resuming,
    rolling,
    saves,
    settled,
    turn,
    upkeep,
    verbs,
)


def _steps_in(module: ModuleType) -> list[type[Step]]:
    kinds = [each for each in vars(module).values() if isinstance(each, type) and issubclass(each, Step)]
    return [each for each in kinds if each.__module__ == module.__name__ and each.__name__[0] != "_"]


class Srd5(Rules[Creature, HouseRules]):
    """Fifth edition: attacks, saves, spells and death saves, as in System Reference Document 5.1 or 5.2."""

    name = "srd5"
    version = 2
    also_plays = (1,)
    steps = (Initiative, LineUp, Do, *[step for module in _WITH_STEPS for step in _steps_in(module)])
    setup_type = Setup
    homebrew = ("spells", "features")
    round_seconds = 6
    fallen = "coma"
    keep_place = ("coma", "stable")
    lowest_hp = 0
    shared_initiative = True
    short_rests = True
    has_classes = True
    temp_hp_lasts = True
    party_defaults = MappingProxyType({"hero": True})
    damage_kinds = KINDS
    modifier_tags = d20.TAGS
    known_effects = lost_turns.KNOWN
    standing = ("shield", "resist", "take", "allow", "pass", "end")
    passing = ("pass", "end", "allow")
    fleeting = ("prone", "grappled", "dodging", "hiding", "half cover", "three-quarters cover")

    setup: Setup
    spent_this_turn: Fact[tuple[Creature, ...]] = Fact(())  # those who used something that is once a turn
    legends_done: Fact[tuple[Creature, ...]] = Fact(())  # those who took a legendary action in this turn
    wound_up: Fact[int] = Fact(0)  # the round in which triggers answered the fight's end
    lair_round: Fact[int] = Fact(0)  # the last in which a lair acted
    until_turn_end: Fact[tuple[str, ...]] = Fact(())  # the effects that end with this turn
    entered: Fact[tuple[str, ...]] = Fact(())  # who has entered which zone in this turn
    onlookers: Fact[tuple[Creature, ...]] = Fact(())  # those whose triggers answer what befalls others
    answers: Fact[dict[str, Answer]] = Fact({})  # by the moment that they answer

    @cached_property
    def book(self) -> Book:
        return Book.of(self.options.edition, self.setup)

    @property
    def is_revised(self) -> bool:
        """Whether the rules are those of 2024. Most of what differs is in the packs."""
        return self.options.edition == 2024

    @property
    def this_turn(self) -> str:
        return f"{self.round}:{self.whose_turn.id if self.whose_turn else ''}"

    def surprised(self) -> list[Creature]:
        return list(dict.fromkeys([each for name in self.setup.surprised for each in self._called(name)]))

    def faults(self) -> Iterable[tuple[str, str]]:
        for name in self.setup.surprised:
            if not self._called(name):
                yield "surprised", f'"{name}" is neither a fighter nor a side.'

    def _called(self, name: str) -> list[Creature]:
        """A fighter, all of its copies, or a side."""
        wanted = slug(name)
        return [
            f
            for f in self.fighters
            if wanted in (slug(f.name), re.sub(r"-\d+$", "", slug(f.name)), slug(f.side))
        ]

    def joined(self, fighter: Creature) -> Next:
        if fighter.effects or fighter.exhaustion:
            migration.convert_effects(fighter)
        fighter.take_stock()
        recovery.catch_breath(fighter)
        self.watch(fighter)
        if (own := fighter.written.edition) and own != self.options.edition:
            fighter.remark(
                f"was made for the rules of {own}, and joins a fight by those of {self.options.edition}"
            )
        return arrive(fighter) if self.round else None

    def edited(self, fighter: Creature, before: Sheet) -> None:
        fighter.take_stock(repertoire_of(before, self.book))
        self.watch(fighter)

    def lent_hp(self, fighter: Creature) -> int:
        return full_hp.added(fighter)

    carried = staticmethod(recovery.carried)

    def reckon(self, fighter: Creature, *, in_full: bool) -> None:
        if (level := fighter.exhaustion) or fighter.condition("exhaustion"):
            effects.exhaust(fighter, level if in_full else 1, is_told=True)
            fighter.exhaustion = level

    def watch(self, fighter: Creature) -> None:
        if fighter.standing.watches_others and fighter not in self.onlookers:
            self.onlookers += (fighter,)

    def migrate(self, version: int, steps: list[dict[str, Any]]) -> Next:
        return migration.migrate(self, steps)

    # The round.

    def initiative(self) -> Next:
        opening: list[Step] = []
        if self.round == 1:
            for fighter in () if self.is_revised else self.surprised():
                fighter.add_condition("surprised")
            opening = [step for each in self.order for step in set_off("initiative", each)]
        return (
            Together([Initiative(each) for each in self.order if each.initiative is None]),
            LineUp(),
            *opening,
        )

    def has_acted(self, fighter: Creature) -> bool:
        """Whether it has had a turn in this fight."""
        order, now = self.order, self.whose_turn
        if self.round > max(fighter.arrived, 1) or fighter is now:
            return True
        return now in order and fighter in order and order.index(fighter) < order.index(now)

    def next_turn(self) -> Next:
        fighter = self.next_up()
        return turn.Turn(fighter) if fighter else None

    def turn_started(self, fighter: Creature) -> Next:
        self._end_the_last_turn()
        for other in self.spent_this_turn:
            recovery.refresh(other, "turn")
            if self.is_revised:
                other.spell_cast = ""
            other.reacted &= "react each turn" not in other.standing.can
        self.spent_this_turn, self.legends_done, self.entered = (), (), ()
        if fighter.lately and self.is_revised:  # only its own turn keeps a rage up
            fighter.lately = ()
        recharges = recovery.start_turn(fighter)
        opening = set_off("turn start", fighter)
        if fighter.status == "coma":  # a player orders what happens at once, and would be healed first
            opening = sorted([DeathSave(fighter), *opening], key=lambda step: not _heals(step))
        return *opening, *set_off("source turn start", fighter), *recharges

    def start_turn_under(self, effect: Active) -> None:
        """Set off what an effect would have done as its bearer's turn opened."""
        opening = set_off("turn start", effect.bearer)
        self.play_next([s for s in opening if isinstance(s, Fire) and s.use.effect == effect.id] or None)

    def turn_ended(self, fighter: Creature) -> Next:
        self._end_the_last_turn()
        steps = set_off("turn end", fighter) + set_off("source turn end", fighter)
        if fighter.lately:
            fighter.lately = ()
        return steps

    def _end_the_last_turn(self) -> None:
        if passing := self.until_turn_end:
            self.until_turn_end = ()
            for effect in filter(None, map(self.effect, passing)):
                effect.end()

    def refresh_next_turn(self, fighter: Creature) -> None:
        if fighter not in self.spent_this_turn:
            self.spent_this_turn += (fighter,)

    def out_of_turn(self, fighter: Creature) -> Iterable[Option]:
        return out_of_turn.options(fighter)

    def forbidden_out_of_turn(self, fighter: Creature) -> Iterable[tuple[Option, str]]:
        return out_of_turn.forbidden(fighter)

    def may_cut_in(self, fighter: Creature) -> bool:
        return fighter.repertoire.is_legendary  # with no map, the tactics see no opportunity attacks

    def reacts_alone(self, fighter: Creature) -> bool:
        is_choosy = fighter.standing.inside or any(a.only and a.is_weapon for a in fighter.sheet.actions)
        return not (fighter.standing.masters or fighter.repertoire.needs_reminding or is_choosy)

    def settle_the_fallen(self) -> Next:
        last = [step for each in self.fighters for step in set_off("fight end", each)]
        if last and self.wound_up != self.round:
            self.wound_up = self.round
            return last
        for fighter in self.fighters:
            if fighter.status == "coma" and fighter.allies():
                fighter.become("stable")
        return [DeathSave(fighter) for fighter in self.fighters if fighter.status == "coma"] or None

    # Damage and healing.

    def change_hp(self, fighter: Creature, change: HpChange) -> Next:
        if change.healing:
            super().change_hp(fighter, change)
            if fighter.hp and fighter.status in self.keep_place:
                fighter.become("up")
            if fighter.hp:
                fighter.successes = fighter.failures = 0
            return None
        absorbing: list[Step] = []
        if damage.WEIGHED not in change.tags:  # the GM's, or a tick's
            absorbing += falling.absorption(fighter, change)
            amount = damage.weighed(fighter, change.amount, change.kind)
            change = replace(change, amount=amount, tags=(*change.tags, change.kind))
        if fighter.is_now("bloodied"):
            change = replace(change, tags=(*change.tags, "already bloodied"))
        was_up = fighter.up or (fighter.status == "stable" and fighter.hp > 0)  # knocked out, in 2024
        reverts = bool(fighter.effects) and not falling.keepers_of_shape(fighter, change)
        left_over = self._lose(fighter, change, reverts=reverts)
        while left_over >= 0 and reverts and (shape := fighter.shape):  # the rest is its true form's
            shape.end()
            if terms_of(shape).effect.keeps_own_hp:  # its HP were its own all along
                break
            rest = replace(change, amount=left_over, working="in its own form")
            left_over = self._lose(fighter, rest) if left_over else -1
        return [*falling.after_damage(fighter, change, left_over, was_up=was_up), *absorbing]

    def _lose(self, fighter: Creature, change: HpChange, *, reverts: bool = True) -> int:
        """Take HP away. It gives the damage beyond 0 HP, or -1 if some are left or none was taken."""
        hp, dealt = fighter.hp, change.amount - fighter.temp_hp
        if dealt >= hp and reverts and (shape := fighter.shape) and not terms_of(shape).effect.keeps_own_hp:
            change = replace(change, amount=hp + fighter.temp_hp)  # the rest is recorded on its true form
        elif dealt >= hp > 0 and self.is_revised and falling.is_a_knockout(change.tags):
            change = replace(change, lowest_hp=1)
        super().change_hp(fighter, change)
        return dealt - hp if dealt > 0 and dealt >= hp else -1

    def wounded(self, fighter: Creature, damage: int, by: Creature | None) -> None:
        """Falling depends on the damage left over, which only `change_hp` knows."""

    def rest(self, fighter: Creature, rest: Rest) -> Next:
        return recovery.take_rest(fighter, rest)

    # Effects.

    def is_immune(self, fighter: Creature, condition: str) -> bool:
        return effects.is_immune(fighter, condition)

    def gm_condition(self, fighter: Creature, name: str, source: Creature | None) -> bool:
        if slug(name) == "exhaustion":
            effects.exhaust(fighter, fighter.exhaustion + 1)
        elif slug(name) not in packs.keys("conditions") and (
            zone := zones.zone_called(name, fighter, source)
        ):
            self.play_next(zone.enter(fighter))
        else:
            return False
        return True

    def gm_clear(self, fighter: Creature, name: str) -> None:
        endings.clear(fighter, name)

    def condition_added(self, condition: Active) -> None:
        consequences.of_beginning(condition)

    def condition_ended(self, condition: Active) -> Next:
        return consequences.of_ending(condition)

    def disengage(self, fighter: Creature) -> None:
        consequences.of_falling(fighter)

    def revived(self, fighter: Creature) -> None:
        effects.ease_exhaustion(fighter)

    # The GM, the tactics and the faces.

    def named_rolls(self, fighter: Creature) -> Mapping[str, str]:
        return {f"{check} check": saves.check_throw(fighter, check).text for check in (*ABILITIES, *SKILLS)}

    def gm_words(self, fighter: Creature) -> Iterable[Option]:
        return gm_words.words_for(fighter)

    def standing_answers(self, fighter: Creature) -> Iterable[str]:
        """Each rider and reaction can be taken always, or never."""
        triggers = [
            use for uses in fighter.standing.triggers.values() for use in uses if is_asked(use.action)
        ]
        names = list(dict.fromkeys(map(option_name, triggers)))
        return *self.standing, *names, *[f"never {name}" for name in names]

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return tactics.choose(decision, options)

    def card(self, fighter: Creature) -> Card:
        return showing.card(fighter)

    @classmethod
    def stat_block(cls, sheet: Sheet) -> StatBlock:
        return showing.stat_block(sheet)

    @classmethod
    def stat_block_under(cls, sheet: Sheet, options: HouseRules, setup: Setup) -> StatBlock:
        return showing.stat_block(sheet, Book.of(options.edition, setup))

    @classmethod
    def warnings(cls, sheet: Sheet, options: HouseRules, setup: Setup) -> Iterable[str]:
        return showing.warnings(sheet, Book.of(options.edition, setup))

    unused = staticmethod(unused)
    fight_ended = aftermath.tell

    def reminders(self) -> Iterable[Reminder]:
        return showing.reminders(self)


def _heals(step: Step) -> bool:
    return isinstance(step, Fire) and "heal" in verbs_of(step.use.action)
