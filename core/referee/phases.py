"""The one machine that orders the phases of a round, for every rule system."""

from collections.abc import Sequence
from typing import get_args

from transitions import Machine, MachineError

from roundlog.events.vocabulary import Phase

PHASES: tuple[Phase, ...] = get_args(Phase)
# Each trigger is named for the phase that it enters. Old logs are checked against these, so none is removed.
TRANSITIONS: list[list[Sequence[str]]] = [
    ["initiative", ["setup", "repeat"], "initiative"],
    ["attack", ["initiative", "repeat"], "attack"],
    ["defend", "attack", "defend"],
    ["damage", "defend", "damage"],
    ["repeat", ["initiative", "attack", "defend", "damage"], "repeat"],
    ["ended", "repeat", "ended"],
]
MACHINE = Machine(model=None, states=PHASES, transitions=TRANSITIONS, initial="setup", auto_transitions=False)


class _Cursor:
    """The machine keeps no state of ours: the phase comes from the fold."""

    __slots__ = ("state",)

    def __init__(self, state: Phase) -> None:
        self.state = state


def advance(phase: Phase, following: Phase) -> Phase:
    """Fire the trigger for the next phase, which the machine refuses if it is out of order."""
    cursor = _Cursor(phase)
    try:
        MACHINE.events[following].trigger(cursor)
    except (MachineError, KeyError) as error:
        raise ValueError(f"the {following} phase cannot follow {phase}") from error
    return cursor.state


def may_follow(phase: Phase, following: Phase) -> bool:
    trigger = MACHINE.events.get(following)
    return trigger is not None and bool(trigger.transitions.get(phase))
