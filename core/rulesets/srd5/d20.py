"""A d20 roll, with the changes that bear on it."""

import re
from collections.abc import Iterable

from msgspec import Struct

from roundlog.core.kit import Result, Roll, Throw
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language.amounts import has_dice
from roundlog.core.rulesets.srd5.standing import Bearing, read_changes
from roundlog.core.rulesets.srd5.use import Use, Words

ONE_DIE = "reroll one die"
FORGO = "forgo advantage"
TAGS = ("advantage", "disadvantage")
_BOUNDS = {"advantage": "mi", "disadvantage": "ma"}  # what the die that stands is to the new one
_OWN_RULES = re.compile(r"ro1?<=\d+|mi\d+")
_DICE = {"": "1d20", "advantage": "2d20kh1", "disadvantage": "2d20kl1"}


def edge_of(notation: str) -> Words:
    """Whether a roll was made with advantage or with disadvantage."""
    return ("advantage",) if "kh1" in notation else ("disadvantage",) if "kl1" in notation else ()


def edge(bearings: Iterable[Bearing], given: Iterable[str] = ()) -> str:
    """Any of each cancel out. `given` are those that come from the table, or from who can see whom."""
    words = {*given, *[each.word for each in bearings]}
    found = [tag for tag in TAGS if tag in words and f"no {tag}" not in words]
    return found[0] if len(found) == 1 and not forgoes(words) else ""


def worth_of_edge(bearings: Iterable[Bearing]) -> int:
    """About what advantage or disadvantage comes to as a bonus, for choosing between two rolls."""
    return {"": 0, "advantage": 4, "disadvantage": -4}[edge(bearings)]


def forgoes(words: set[str]) -> bool:
    """Advantage can be given up for something else only on a roll that has no disadvantage."""
    return FORGO in words and ("disadvantage" not in words or "no disadvantage" in words)


def throw(bearings: list[Bearing], given: Iterable[str], bonus: int, name: str) -> Throw:
    if not (bearings or given):
        return Throw("1d20").plus(bonus, name)
    notation = _DICE[edge(bearings, given)]
    only_one = "" if notation == _DICE[""] else "1"  # of two dice, only one is ever rerolled
    for word, rule in (("at least", "mi"), ("reroll", f"ro{only_one}<=")):
        if faces := [each.use.number(each.amount) for each in bearings if each.word == word]:
            notation = notation.replace("d20", f"d20{rule}{max(faces)}")
    rolled = Throw(notation).plus(bonus, name)
    for each in bearings:
        if not each.word:
            amount = each.use.dice(each.amount)
            if has_dice(amount):
                rolled = rolled.with_dice(amount)
            else:
                rolled = rolled.plus(each.use.number(amount), each.name, of=each.use.source)
    return rolled


class Spare(Struct, frozen=True):
    """How one d20 of a failed roll can be thrown again, while its other dice stand."""

    natural: int
    notation: str


def spare(result: Result) -> Spare | None:
    """None where the table gave only a total, and so must work out the new one too."""
    if not result.has_faces:
        return None
    higher = max(result.natural, *result.faces)  # the lower is the one that is worth rerolling
    kept = "".join([f"{_BOUNDS[each]}{higher}" for each in edge_of(result.notation)])
    return Spare(result.natural, f"1d20{''.join(_OWN_RULES.findall(result.notation))}{kept}")


class OneDie(Roll, frozen=True):
    """A `Spare`, thrown again. The GM's modifiers are in the rest of the roll already."""

    _plain = True

    fighter: Creature
    die: Spare
    total: int

    def throw(self) -> Throw:
        return Throw(self.die.notation).plus(self.total - self.die.natural, "the rest of the roll")


def own_changes(use: Use, on: str, target: Creature | None, words: Words) -> list[Bearing]:
    """Those that an action makes to its own rolls."""
    return [
        Bearing(word, amount, test, own or use.action.name, use)
        for kind, word, amount, test, own in (read_changes(use.action) if use.action.changes else ())
        if kind == on and use.holds(test, target, words)
    ]


def forced_changes(use: Use, target: Creature, words: Words) -> list[Bearing]:
    """Those that come from whoever causes a save."""
    # A spell that another wields, such as dragon's breath, is still its caster's.
    forcer = use.source if use.source and "spell" in use.words else use.dealer
    forced = forcer.standing.bearing_on("forced save", target, words) if forcer is not target else []
    return forced + own_changes(use, "forced save", target, words)


def is_a_number(change: Bearing) -> bool:
    return not (change.word or has_dice(change.use.dice(change.amount)))


def off_the_dc(use: Use, target: Creature, words: Words) -> int:
    """The causer's numbers move the DC, since someone who gives a save's total knows nothing of them."""
    numbers = filter(is_a_number, forced_changes(use, target, words))
    return sum(each.use.number(each.amount) for each in numbers)


def use_up(bearings: Iterable[Bearing]) -> None:
    """End the effects that were good for only one roll."""
    for each in bearings:
        if each.once and (effect := each.use.me.rules.effect(each.use.effect)):
            effect.end()
