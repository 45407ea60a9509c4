"""Saving throws, and the check to break free."""

from typing import Literal

from msgspec import Struct

from roundlog.core.kit import Context, Decision, Next, Option, Result, Roll, Throw
from roundlog.core.rulesets.srd5 import conditions
from roundlog.core.rulesets.srd5.actions import ABILITIES, Ability
from roundlog.core.rulesets.srd5.creature import CONCENTRATING, Creature
from roundlog.core.rulesets.srd5.sheet import LEGENDARY_RESISTANCE


class Stakes(Struct, frozen=True, omit_defaults=True):
    """What a save is for: to avoid an action, to end a condition, or to keep concentrating."""

    to: Literal["avoid", "end", "keep"]
    what: str
    ability: Ability
    dc: int
    magical: bool = False

    def settle(self, fighter: Creature, source: Creature, *, saved: bool) -> None:
        if self.to == "avoid" and not saved:
            failed = source.failed_against
            source.failed_against = failed | {self.what: (*failed.get(self.what, ()), fighter.id)}
        elif (self.to == "end" and saved) or (self.to == "keep" and not saved):
            fighter.remove_condition(self.what)


class Save(Roll, frozen=True):
    purpose = "save"

    fighter: Creature
    source: Creature
    stakes: Stakes

    def applies(self) -> bool:
        return self._matters() and not self.fighter.cannot_save(self.stakes.ability)

    def otherwise(self) -> Next:
        if not self._matters():
            return None
        self.fighter.remark("cannot save")
        return self._fail()

    def context(self) -> Context:
        stakes = self.stakes
        why = {"avoid": f"against {stakes.what}", "end": f"to stop being {stakes.what}"}
        return Context(
            f"{ABILITIES[stakes.ability]}, {why.get(stakes.to, 'to keep concentrating')}", self._dc
        )

    def throw(self) -> Throw:
        me, ability = self.fighter, self.stakes.ability
        dice = me.save_dice(ability, magical=self.stakes.magical)
        return Throw(dice).plus(me.sheet.save_bonus(ability), ABILITIES[ability])

    def rolled(self, result: Result) -> Next:
        me, saved = self.fighter, result.total >= self.stakes.dc
        me.remark("saves" if saved else "fails", working=self._dc)
        me.use_up("save")
        if not saved:
            return self._fail()
        self.stakes.settle(me, self.source, saved=True)
        return None

    @property
    def _dc(self) -> str:
        return f"DC {self.stakes.dc}"

    def _matters(self) -> bool:
        me = self.fighter
        return me.is_present and (self.stakes.to == "avoid" or self.stakes.what in me.conditions)

    def _fail(self) -> Next:
        choice = LegendaryResistance(self.fighter, self.source, self.stakes)
        return choice if choice.applies() else choice.otherwise()


class LegendaryResistance(Decision, frozen=True):
    purpose = "failed save"

    fighter: Creature
    source: Creature
    stakes: Stakes

    def applies(self) -> bool:
        return bool(self.fighter.left.get(LEGENDARY_RESISTANCE))

    def otherwise(self) -> Next:
        self.stakes.settle(self.fighter, self.source, saved=False)
        return None

    def options(self) -> list[Option]:
        return [
            Option("resist", self.resist, "chooses to succeed"),
            Option("take", self.otherwise, "lets it stand"),
        ]

    def resist(self) -> None:
        self.fighter.spend(LEGENDARY_RESISTANCE)
        self.stakes.settle(self.fighter, self.source, saved=True)


class Escape(Roll, frozen=True):
    """With the better of Strength and Dexterity from a grapple, and with Strength from anything else."""

    purpose = "escape"

    fighter: Creature
    dc: int

    def throw(self) -> Throw:
        me = self.fighter
        ways: tuple[Ability, ...] = ("str", "dex") if "grappled" in me.conditions else ("str",)
        ability = max(ways, key=me.sheet.modifier)
        hampered = me.checks_badly or (ability == "str" and "weakened" in me.conditions)
        return Throw(me.d20_for("escape", dis=hampered)).plus(me.sheet.modifier(ability), ABILITIES[ability])

    def rolled(self, result: Result) -> None:
        if result.total < self.dc:
            self.fighter.remark("is held fast", working=f"DC {self.dc}")
            return
        for name in sorted(conditions.HELD):
            self.fighter.remove_condition(name)


def concentration_save(fighter: Creature, damage: int) -> Save:
    return Save(fighter, fighter, Stakes("keep", CONCENTRATING, "con", max(10, damage // 2)))


def saves_to_end(fighter: Creature) -> list[Save]:
    """One for each cause, whose other conditions end with the first."""
    saves: dict[str, Save] = {}
    for condition, terms in fighter.lingering():
        if terms.repeat:
            stakes = Stakes("end", condition.name, terms.repeat, terms.dc, terms.magical)
            saves.setdefault(terms.cause, Save(fighter, fighter, stakes))
    return list(saves.values())
