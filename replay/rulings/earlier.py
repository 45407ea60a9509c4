"""What closed a turn under an earlier engine, which counted it as a part of that turn's last deed."""

from collections.abc import Iterable

from msgspec.structs import replace

from roundlog.core.referee.actions import CLOSING, Action, Turn
from roundlog.core.referee.carry import inputs_among
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.entry import ENGINE, Entry


def with_closings_marked(inputs: Iterable[ev.Input], entries: Iterable[Entry]) -> list[ev.Input]:
    """The `inputs` of these entries, with each save that ends a turn and each deed between turns so named."""
    marks = _closings(entries)
    return [_closing(old) if closes else old for old, closes in zip(inputs, marks, strict=True)]


def _closings(entries: Iterable[Entry]) -> list[bool]:
    marks, just_hurt = list[bool](), set[str]()
    between: Turn | None = None  # the last to be followed by a choice between turns
    at_themselves: Turn | None = None  # one whose present deed has its own fighter for a target
    for entry in entries:
        for event in entry.events:
            if isinstance(event, ev.HpChanged) and event.change < event.absorbed:
                just_hurt.add(event.fighter)
            if not isinstance(event, ev.Input) or not inputs_among([event]):
                continue
            if entry.engine >= ENGINE or isinstance(event, ev.Intervened) or is_aside(event.action):
                marks.append(False)
                continue
            was = Action.of(event.action)
            if isinstance(event, ev.Decided) and event.purpose == "turn":
                at_themselves = was.turn if _targets_its_fighter(event) else None
            elif event.purpose == purposes.OUT_OF_TURN:
                between = was.turn
            # Their other saves against themselves are to concentrate, or against their own spell.
            shakes_off = (
                event.purpose == purposes.SAVE
                and event.fighter == was.turn.fighter == was.others
                and event.fighter not in just_hurt
                and was.turn != at_themselves
            )
            resists_that = event.purpose == purposes.FAILED_SAVE and marks[-1:] == [True]
            marks.append(was.turn == between or shakes_off or resists_that)
            just_hurt.clear()
    return marks


def _targets_its_fighter(choice: ev.Decided) -> bool:
    return any(choice.fighter in (v if isinstance(v, tuple | list) else (v,)) for v in choice.values.values())


def _closing(old: ev.Input) -> ev.Input:
    was = Action.of(old.action)
    return replace(old, action=str(Action(was.turn, was.option if was.reactor else "", was.others, CLOSING)))
