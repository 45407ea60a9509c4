"""Conditions that do something, defined once by a fight file, a campaign or a rule system."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from roundlog.core.dice import notation
from roundlog.core.kit.fields import Fields, between, described
from roundlog.core.kit.steps import Roll
from roundlog.core.language.names import find_keyword, listed
from roundlog.events.refusal import Refusal, quoted

if TYPE_CHECKING:
    from roundlog.core.kit.fighter import Fighter
    from roundlog.core.kit.rules import Rules

ANY_ROLL = "any"
DEFENCE = "defence"  # a modifier of this kind changes the number that attacks on its bearer must reach

_NUMBER = re.compile(r"([+-]?\d{1,6})( steps?)?")


class Effect(Fields, frozen=True):
    """What a condition of some name does, whoever puts it on."""

    turns: Annotated[
        Annotated[int, between(1)] | None, described("How many of its bearer's turns it lasts for.")
    ] = None
    hurt: Annotated[int | str, described("Damage at the start of each: a number or dice.")] = 0
    kind: Annotated[str, described("The kind of that damage.")] = ""
    heal: Annotated[int | str, described("Healing at the start of each: a number or dice.")] = 0
    skip: Annotated[bool, described("Its bearer loses their turns.")] = False
    rolls: Annotated[dict[str, int | str], described('Changes by kind of roll, as in attack = "+1d4".')] = {}
    defence: Annotated[int | str, described("Added to the number that attacks on its bearer must reach.")] = 0
    ends_on_damage: Annotated[bool, described("It ends when its bearer takes any damage.")] = False

    def faults(self) -> Iterable[tuple[str, str]]:
        for field, amount in (("hurt", self.hurt), ("heal", self.heal)):
            if amount and not _can_be_rolled(str(amount)):
                yield field, f'{quoted(amount)} is not allowed. It must be a number or dice, such as "1d4".'

    @property
    def changes(self) -> dict[str, str]:
        """Each kind of roll that it changes, and how."""
        return {kind: str(how) for kind, how in ({DEFENCE: self.defence} | self.rolls).items() if how}


def roll_purposes(rules: "Rules[Any, Any]", fighter: "Fighter[Any]") -> list[str]:
    """The kinds of roll that a modifier can be for."""
    own = [step.purpose for step in rules.steps if issubclass(step, Roll) and isinstance(step.purpose, str)]
    return list(dict.fromkeys([*own, *rules.named_rolls(fighter), DEFENCE, ANY_ROLL]))


def read_change(written: str, tags: Sequence[str] = ()) -> dict[str, Any]:
    """`+2`, `-1d4`, `+1 step` or one of a system's tags, as arguments for `add_modifier`."""
    text = written.strip()
    if tag := find_keyword(text, tags):
        return {"tag": tag}
    if number := _NUMBER.fullmatch(text):
        return {"steps" if number[2] else "plus": int(number[1])}
    dice = text[1:] if text.startswith(("+", "-")) else text
    if not (_can_be_rolled(dice) and notation.parse(dice).dice):
        hint = f"Write {listed(['+2', '-1d4', *tags])}."
        raise Refusal("bad_dice", f"{quoted(written)} cannot change a roll.", hint)
    return {"dice": ("-" if text.startswith("-") else "+") + notation.parse(dice).text}


def faults_in(effect: Effect, rules: "Rules[Any, Any]") -> Iterable[str]:
    """What in a definition does not fit a rule system."""
    purposes = list(dict.fromkeys(kind for each in rules.fighters for kind in roll_purposes(rules, each)))
    for kind, how in effect.changes.items():
        if not find_keyword(kind, purposes):
            yield f"there is no {quoted(kind)} roll in {rules.name}. It must be {listed(purposes, most=30)}."
        try:
            if "steps" in read_change(how, rules.modifier_tags) and (not rules.ladder or kind == DEFENCE):
                yield f"{quoted(kind)} has no die that changes size in {rules.name}. Give a plus or a minus."
        except Refusal as refusal:
            yield f"{refusal.message} {refusal.hint}"
    if effect.kind and rules.damage_kinds and effect.kind not in rules.damage_kinds:
        yield f"{quoted(effect.kind)} is no kind of damage. It must be {listed(rules.damage_kinds, most=30)}."


def _can_be_rolled(amount: str) -> bool:
    try:
        return not amount.startswith("-") and not notation.parse(amount).may_divide_by_zero
    except Refusal:
        return False
