"""What must hold of an entry in any rule system: its place on the timeline, and the order of phases."""

from typing import get_args

from roundlog.core.referee import phases
from roundlog.core.referee.actions import is_action
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry, Row
from roundlog.events.purposes import END
from roundlog.events.refusal import Refusal
from roundlog.replay.rulings.retracting import RETRACT
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Frame, Timeline
from roundlog.replay.verify.findings import Unsound

_OFF_THE_TIMELINE = (cmd.Undo, cmd.Redo, cmd.Dispute, cmd.Withdraw, cmd.Cut, cmd.Close)
_REWRITING = tuple(kind for kind in get_args(cmd.Ruling) if kind not in (cmd.Uphold, cmd.Refuse))
_RECORDED_BY: dict[type, tuple[type, ...]] = {
    ev.Undone: (cmd.Undo,),
    ev.WentBack: (cmd.Undo,),
    ev.Redone: (cmd.Redo,),
    ev.Disputed: (cmd.Dispute,),
    ev.RequestWithdrawn: (cmd.Withdraw,),
    ev.DiceCut: (cmd.Cut,),
    ev.SecretRevealed: (cmd.Close,),
    ev.Ruled: get_args(cmd.Ruling),
    ev.FightOpened: (cmd.Start, cmd.Undo, *_REWRITING),
}


def place(timeline: Timeline, moment: Moment, row: Row, entry: Entry) -> Frame:
    """The frame of the entry that follows a moment, if it has a place there and its events fold."""
    if not _is_in_place(entry, moment.record.head):
        raise Unsound("timeline", "does not follow from where play stood")
    for event in entry.events:
        if not _belongs(event, entry):
            raise Unsound("timeline", f"holds an event that its command cannot give: {cmd.tag_of(event)}")
        if not _has_its_turn(event):
            raise Unsound("timeline", f"holds an event of no turn: {cmd.tag_of(event)}")
    try:
        frame = timeline.advance(moment, row, entry)
    except Refusal as refusal:
        if refusal.code != "damaged_log":
            raise
        raise Unsound("timeline", "does not fit the fight as it stood", refusal.message) from None
    if not frame.after.combat.opened.rules:
        raise Unsound("timeline", "does not open a fight")
    return frame


def check_phases(frame: Frame) -> None:
    phase = frame.before.phase
    for event in frame.entry.events:
        if isinstance(event, ev.PhaseEntered):
            if not phases.may_follow(phase, event.phase):
                raise Unsound("phases", f"goes from the {phase} phase to {event.phase}, which cannot follow")
            phase = event.phase


def _is_in_place(entry: Entry, head: int) -> bool:
    command, onto, back = entry.command, entry.onto, entry.back
    if entry.seq > 1 and any(isinstance(event, ev.WentBack) for event in entry.events):
        return onto is not None and 0 <= onto < head == back
    if isinstance(command, cmd.Start) or entry.seq == 1:
        return isinstance(command, cmd.Start) and (entry.seq, onto, back) == (1, 0, None)
    is_a_late_end = isinstance(command, cmd.Answer) and command.option == END and not entry.events
    if is_a_late_end or isinstance(command, _OFF_THE_TIMELINE):
        return onto is None and back is None
    retracts = isinstance(command, cmd.Answer) and command.option == RETRACT
    if retracts or isinstance(command, _REWRITING):
        return onto is not None and 0 <= onto <= head and back == head
    if isinstance(command, cmd.Resume):
        return onto == head and back is not None and 1 <= back <= head
    return onto == back == head


def _has_its_turn(event: ev.AnyEvent) -> bool:
    match event:
        case ev.Prompted() | ev.Decided() | ev.Rolled():
            return is_action(event.action)
        case ev.Unsealed(decisions=within) | ev.CarryHeld(inputs=within) | ev.Dropped(inputs=within):
            return all(map(_has_its_turn, within))
    return True


def _belongs(event: ev.AnyEvent, entry: Entry) -> bool:
    commands = _RECORDED_BY.get(type(event))
    if commands is None:
        return entry.onto is not None or isinstance(event, ev.EpochOpened)
    if isinstance(event, ev.Undone | ev.Redone) and not 1 <= event.to < entry.seq:
        return False
    return isinstance(entry.command, commands) and (entry.onto == 0 or not isinstance(event, ev.FightOpened))
