"""The one machine that orders the phases of a round, for every rule system."""

from typing import get_args

from transitions import Machine

from roundlog.events.vocabulary import Phase

PHASES: tuple[Phase, ...] = get_args(Phase)

# Old logs are checked against these edges, so one is never removed.
EDGES: tuple[tuple[str, Phase, Phase], ...] = (
    ("begin", "setup", "initiative"),
    ("attack", "initiative", "attack"),
    ("defend", "attack", "defend"),
    ("damage", "defend", "damage"),
    ("repeat", "attack", "repeat"),
    ("repeat", "defend", "repeat"),
    ("repeat", "damage", "repeat"),
    ("attack", "repeat", "attack"),
    ("next_round", "repeat", "initiative"),
    ("interrupt", "initiative", "repeat"),
    ("end", "repeat", "ended"),
)
TRANSITIONS = [{"trigger": trigger, "source": source, "dest": dest} for trigger, source, dest in EDGES]

_TRIGGERS = {(source, dest): trigger for trigger, source, dest in EDGES}
_machine = Machine(
    model=None, states=list(PHASES), transitions=TRANSITIONS, initial="setup", auto_transitions=False
)


class _Cursor:
    """The machine keeps no state of ours: the phase comes from the fold."""

    __slots__ = ("state",)

    def __init__(self, state: Phase) -> None:
        self.state = state


def may_follow(phase: Phase, following: Phase) -> bool:
    return (phase, following) in _TRIGGERS


def advance(phase: Phase, following: Phase) -> Phase:
    """Fire the trigger that leads from one phase to the next."""
    if not may_follow(phase, following):
        raise ValueError(f"the {following} phase cannot follow {phase}")
    cursor = _Cursor(phase)
    _machine.events[_TRIGGERS[phase, following]].trigger(cursor)
    return cursor.state
