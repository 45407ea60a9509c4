"""The GM's words for what the sheets do not cover."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Context, Joint, MenuItem, Next, Number, OneOf, Option, Result, Roll, Throw
from roundlog.core.rulesets.srd5 import damage, effects, levels
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.deeds import CONDITION, DAMAGE, FLAG
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.amounts import harms, has_dice
from roundlog.core.rulesets.srd5.language.shorthand import parts_of
from roundlog.core.rulesets.srd5.language.words import ABILITIES, Ability
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, do
from roundlog.core.rulesets.srd5.use import Use

_TIME = ("action", "bonus action", "reaction")
_HAZARD = (damage.HAZARD,)


class _CallForASave(Joint):
    """It is typed as `wis`, and told as Wisdom."""

    def saying(self, given: Mapping[str, Any]) -> str:
        name = ABILITIES[given["ability"]]
        article = "an" if name == "Intelligence" else "a"
        return self.says.replace("a {ability}", f"{article} {name}")


def words_for(me: Creature) -> Iterator[Option]:
    if not me.is_present:
        return
    ability, dc, what = OneOf(ABILITIES), Number(1, 100), OneOf([*_TIME, *me.repertoire.supplies])
    stakes = {"damage": DAMAGE, "half": FLAG, "condition": CONDITION, "repeat": FLAG, "magical": FLAG}
    count = Number(1, 1000, required=False)
    says = "must make a {ability} save against DC {dc}"
    save = _CallForASave("save", _save, says, ability=ability, dc=dc, **stakes)  # type: ignore[arg-type]
    yield save.shown(partial(MenuItem, "Call for a saving throw, against damage or a condition."))
    restore = Option("restore", partial(_restore, me), "gets back their {what}", what=what, count=count)
    yield restore.shown(partial(MenuItem, "Give back an action, a slot or a use."))
    spend = Option("spend", partial(_spend, me), "spends their {what}", what=what, count=count)
    yield spend.shown(partial(MenuItem, "Mark an action, a slot or a use as spent."))
    level = Number(0, effects.FATAL_EXHAUSTION)
    yield levels.level_word(me)
    yield Option(
        "exhaustion",
        partial(effects.exhaust, me, is_told=True),
        "is at exhaustion level {level}",
        level=level,
    ).shown(partial(MenuItem, "Set a fighter's level of exhaustion."))


def _save(victims: Creatures, ability: Ability, dc: int, magical: bool = False, **stakes: str | bool) -> Next:
    hazard = Action(name="the hazard", save=ability, dc=dc, **stakes)  # type: ignore[arg-type]
    # A secret fighter's dice would keep the total from the players whom it hurts.
    roller = next((each for each in victims if not each.secret), victims[0])
    return _spring(Use(roller, hazard, _HAZARD + ("magical",) * magical), victims)


def _spring(use: Use, victims: Creatures) -> Steps:
    """Several victims take the same damage, so its dice are rolled before they save."""
    if len(victims) > 1 and any(has_dice(harm.dice) for harm in harms(use.action.damage)):
        return [SharedDamage(use.me, use, victims)]
    parts = parts_of(use.action)
    return [step for each in victims for step in do(replace(use, me=each), parts, (each,))]


class SharedDamage(Roll, frozen=True):
    """The first part of a hazard's damage that still has dice. Its total takes their place."""

    purpose = "shared damage"
    _plain = True

    fighter: Creature
    use: Use
    victims: Creatures

    @property
    def place(self) -> int:
        return [has_dice(harm.dice) for harm in harms(self.use.action.damage)].index(True)

    @property
    def part(self) -> str:
        return str(self.place + 1) if self.place else ""

    def context(self) -> Context:
        kind = harms(self.use.action.damage)[self.place].kind
        return Context("the hazard" + f", {kind}" * bool(kind))

    def throw(self) -> Throw:
        return Throw(self.use.dice(harms(self.use.action.damage)[self.place].dice))

    def rolled(self, result: Result) -> Next:
        parts = list(harms(self.use.action.damage))
        parts[self.place] = replace(parts[self.place], dice=str(max(result.total, 0)))
        written = " plus ".join([f"{harm.dice} {harm.kind}".strip() for harm in parts])
        return _spring(replace(self.use, action=replace(self.use.action, damage=written)), self.victims)


def _restore(me: Creature, what: str, count: int = 1) -> None:
    match what:
        case "action":
            me.actions += count
        case "bonus action":
            me.bonus_spent = False
        case "reaction":
            me.reacted = False
        case _:
            me.regain(what, count=count)


def _spend(me: Creature, what: str, count: int = 1) -> None:
    match what:
        case "action":
            me.actions = max(me.actions - count, 0)
        case "bonus action":
            me.bonus_spent = True
        case "reaction":
            me.reacted = True
        case _:
            me.spend(what, count)
