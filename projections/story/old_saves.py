"""Formats 1 and 2 gave a save's outcome as a remark, which does not say whose DC its working holds."""

from collections.abc import Sequence

from msgspec.structs import replace

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.happenings import LOSING_CONCENTRATION, Saved
from roundlog.projections.story.shown import Shown

_ABILITIES = "Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"
_ORDINALS = "", "second", "third", "fourth", "further"


def with_saves_told(shown: Sequence[Shown]) -> list[Shown]:
    """Each such remark becomes a `Saved`, with as much as the rest of the blow shows."""
    told = list(shown)
    for place in range(1, len(told)):
        remark, roll = told[place].event, told[place - 1].event
        if type(remark) is ev.Remarked and type(roll) is ev.Rolled and roll.purpose == purposes.SAVE:
            verdict = remark.text.rpartition(" ")[2]
            if remark.about == (roll.fighter,) and verdict in ("saves", "fails"):
                saved = _saved(roll, [each.event for each in told[:place]], passed=verdict == "saves")
                told[place] = replace(told[place], event=saved)
    return told


def _saved(roll: ev.Rolled, before: Sequence[object], *, passed: bool) -> Saved:
    who = roll.fighter
    is_hurt = any(type(e) is ev.HpChanged and e.fighter == who and e.change < e.absorbed for e in before)
    if is_hurt and roll.action.endswith(f":{who}"):  # nobody else called for it
        return Saved("Constitution", passed, against=LOSING_CONCENTRATION, fighter=who)
    ability = next((each.name for each in roll.bonuses if each.name in _ABILITIES), "")
    earlier = [e for e in before if type(e) is Saved and e.fighter == who]
    ordinal = _ORDINALS[min(len(earlier), len(_ORDINALS) - 1)]
    is_alike = any(each.save.endswith(ability) for each in earlier)
    return Saved(f"{ordinal * is_alike} {ability}".strip(), passed, fighter=who)
