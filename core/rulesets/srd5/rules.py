"""A fifth-edition round."""

import re
from collections.abc import Iterable, Mapping
from types import MappingProxyType

from msgspec.structs import replace

from roundlog.core.kit import (
    Choice,
    Condition,
    Decision,
    Fact,
    HpChange,
    Next,
    Option,
    Rest,
    Rules,
    Together,
    slug,
)
from roundlog.core.rulesets.srd5 import conditions, falling, gm_words, recovery, tactics, turn
from roundlog.core.rulesets.srd5.actions import ABILITIES
from roundlog.core.rulesets.srd5.attacks import Attack, Darts, Hit, Shield
from roundlog.core.rulesets.srd5.conditions import Terms
from roundlog.core.rulesets.srd5.countering import CounterCheck, Countering, Counterspell
from roundlog.core.rulesets.srd5.creature import CONCENTRATING, Creature
from roundlog.core.rulesets.srd5.damage import KINDS
from roundlog.core.rulesets.srd5.falling import DeathSave
from roundlog.core.rulesets.srd5.order import Initiative, LineUp, arrive
from roundlog.core.rulesets.srd5.outcomes import (
    CRITICAL,
    TAGS,
    WEIGHED,
    Damage,
    ExtraDamage,
    Healing,
    Linger,
    TakeEffect,
)
from roundlog.core.rulesets.srd5.recovery import HitDie, Recharge
from roundlog.core.rulesets.srd5.saves import (
    Escape,
    LegendaryResistance,
    Save,
    concentration_save,
    saves_to_end,
)
from roundlog.core.rulesets.srd5.sheet import HouseRules, Setup, Sheet
from roundlog.core.rulesets.srd5.turn import Release, Turn


class Srd5(Rules[Creature, HouseRules], edition=2):
    """Fifth edition: attacks, saves, spells and death saves, as in the System Reference Document 5.1."""

    name = "srd5"
    steps = (
        *(Initiative, LineUp, Turn, Counterspell, Countering, CounterCheck, Release),
        *(Attack, Shield, Hit, Darts, Damage, ExtraDamage, Save, LegendaryResistance),
        *(TakeEffect, Healing, Linger, Escape, DeathSave, Recharge, HitDie),
    )
    setup_type = Setup
    round_seconds = 6
    fallen = "coma"
    keep_place = ("coma", "stable")
    lowest_hp = 0
    shared_initiative = True
    short_rests = True
    party_defaults = MappingProxyType({"hero": True})
    damage_kinds = KINDS
    modifier_tags = TAGS
    known_effects = conditions.EFFECTS
    standing = ("shield", "resist", "take", "allow", "pass", "end")
    passing = ("pass", "end", "allow")
    fleeting = ("prone", "grappled", "dodging", "half cover", "three-quarters cover", CONCENTRATING)

    setup: Setup
    last_order: Fact[tuple[Creature, ...]] = Fact(())
    spent_this_turn: Fact[tuple[Creature, ...]] = Fact(())  # those who used something that is once a turn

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
        fighter.take_stock(fighter.sheet)
        recovery.catch_breath(fighter)
        return arrive(fighter) if self.round else None

    def edited(self, fighter: Creature, before: Sheet) -> None:
        fighter.take_stock(before)

    # The round.

    def initiative(self) -> Next:
        if self.round == 1:
            for fighter in dict.fromkeys(
                each for name in self.setup.surprised for each in self._called(name)
            ):
                fighter.add_condition("surprised")
        return Together([Initiative(each) for each in self.order if each.initiative is None]), LineUp()

    def next_turn(self) -> Next:
        fighter = self.next_up()
        return Turn(fighter) if fighter else None

    def turn_started(self, fighter: Creature) -> Next:
        for other in self.spent_this_turn:
            other.regain(*[each.supply for each in other.sheet.repertoire.values() if each.per == "turn"])
        self.spent_this_turn = ()
        return [DeathSave(fighter), *recovery.start_turn(fighter)]

    def turn_ended(self, fighter: Creature) -> Next:
        return saves_to_end(fighter)

    def end_round(self) -> None:
        self.last_order = tuple(self.order)

    def out_of_turn(self, fighter: Creature) -> Iterable[Option]:
        return turn.out_of_turn(fighter)

    def may_cut_in(self, fighter: Creature) -> bool:
        return bool(fighter.sheet.legendary)  # with no map, the tactics see no opportunity attacks

    def _reacts_alone(self, fighter: Creature) -> bool:
        return "charmed" not in fighter.conditions  # whom it may strike then turns on its charmer too

    def settle_the_fallen(self) -> Next:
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
        if WEIGHED not in change.tags:  # the GM's, or an effect's
            amount, note = fighter.defences.weigh(change.amount, change.kind)
            change = replace(change, amount=amount, working=", ".join(filter(None, [change.working, note])))
            if amount and change.kind in fighter.sheet.regeneration_stopped_by:
                fighter.cannot_regenerate = True
        hp, damage = fighter.hp, change.amount - fighter.temp_hp
        super().change_hp(fighter, change)
        if damage > 0 and not fighter.hp and fighter.is_present:
            falling.drop(fighter, damage - hp, critical=CRITICAL in change.tags)
        if not change.amount:
            return None
        fighter.remove_condition("entranced")
        return concentration_save(fighter, change.amount) if CONCENTRATING in fighter.conditions else None

    def wounded(self, fighter: Creature, damage: int, by: Creature | None) -> None:
        """Falling depends on the damage left over, which only `change_hp` knows."""

    def rest(self, fighter: Creature, rest: Rest) -> Next:
        return recovery.take_rest(fighter, rest)

    # Conditions.

    def is_immune(self, fighter: Creature, condition: str) -> bool:
        return {"entranced": "charmed"}.get(condition, condition) in fighter.sheet.immune

    def condition_added(self, condition: Condition[Creature]) -> None:
        bearer = condition.bearer
        if condition.name in conditions.INCAPACITATED:
            self._let_go(bearer)
        if condition.name == "unconscious" and "prone" not in bearer.conditions:
            bearer.add_condition("prone")
        if condition.name == "exhaustion":
            bearer.exhaustion = bearer.exhaustion or 1

    def condition_ended(self, condition: Condition[Creature]) -> None:
        bearer, source, terms = condition.bearer, condition.source, condition.data(Terms)
        if condition.name == "exhaustion":
            bearer.exhaustion = 0
        if condition.name == CONCENTRATING:
            for sustained in bearer.sustained():
                sustained.bearer.remove_condition(sustained.name)
        if not (terms and source):
            return
        for other, its in bearer.lingering():
            if its == terms and other.source is source:  # what came together goes together
                bearer.remove_condition(other.name)
        if terms.concentration and not source.sustained():
            source.remove_condition(CONCENTRATING)

    def disengage(self, fighter: Creature) -> None:
        if fighter.up:
            return
        fighter.successes = fighter.failures = 0
        self._let_go(fighter)
        for condition, terms in fighter.lingering():
            if terms.concentration and not terms.mark and not fighter.is_present:
                fighter.remove_condition(condition.name)

    def _let_go(self, fighter: Creature) -> None:
        """An incapacitated creature keeps up neither a spell nor a grapple."""
        fighter.remove_condition(CONCENTRATING)
        for other in self.fighters:
            if (grapple := other.condition("grappled")) and grapple.source is fighter:
                other.remove_condition("grappled")

    # The GM and the tactics.

    def named_rolls(self, fighter: Creature) -> Mapping[str, str]:
        return {f"{ability} check": f"1d20{fighter.sheet.modifier(ability):+}" for ability in ABILITIES}

    def gm_words(self, fighter: Creature) -> Iterable[Option]:
        return gm_words.words_for(fighter)

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return tactics.choose(decision, options)
