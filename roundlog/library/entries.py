"""Entries as each seat sees them."""

from collections.abc import Sequence

from roundlog.events.entry import digest_of
from roundlog.library.results import LogEntry, Outcome
from roundlog.projections.narration import narrate
from roundlog.projections.sight import Onlooker, Seat, Seen, Sight
from roundlog.projections.status import Status
from roundlog.replay.timeline import Frame


def entry_for(seat: Seat, frame: Frame) -> LogEntry:
    return _entry_in(Sight(seat, frame.after.combat), frame)


def entry_for_each(seats: Sequence[Seat], frame: Frame) -> list[LogEntry]:
    """Most entries look the same to every player, and are then built once."""
    onlooker = Onlooker(frame.after.combat)
    shared = _entry_in(onlooker, frame)
    return [shared if onlooker.stands_for(seat) else entry_for(seat, frame) for seat in seats]


def outcome_for(seat: Seat, frames: Sequence[Frame], status: Status) -> Outcome:
    events: list[Seen] = []
    lines: list[str] = []
    for _, entry, before, after in frames:
        sight = Sight(seat, after.combat)
        events += (seen := sight.events(entry.events, before))
        lines += [line.text for line in narrate(seen, sight, before, entry.by)]
    if frames[-1].entry.seq < status.entry:
        lines.append(f"Automatic play goes on to entry {status.entry}")
    return Outcome(status, tuple(events), tuple(lines), frames[0].entry.seq)


def _entry_in(sight: Sight, frame: Frame) -> LogEntry:
    entry, (record, combat, hash) = frame.entry, frame.after
    events = sight.events(entry.events, frame.before)
    return LogEntry(
        seq=entry.seq,
        at=entry.at,
        by=entry.by,
        via=entry.via,
        command=entry.command if sight.sees_all else None,
        events=events,
        lines=narrate(events, sight, frame.before, entry.by),
        round=combat.round,
        onto=entry.onto,
        head=record.head,
        digest=digest_of(frame.row.body),
        hash=hash,
    )
