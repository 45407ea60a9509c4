"""Undo and redo: entries that move the head along the timeline, and say which rolls that voids."""

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.projections.record import rolls_among
from roundlog.replay.situation import Draft, Situation
from roundlog.replay.timeline import check_entry


def undo(command: cmd.Undo, now: Situation) -> Draft:
    if command.to is not None and command.round is not None:
        raise Refusal("bad_command", "An undo cannot go to both an entry and a round.", "Give one of them.")
    entry = command.to if command.round is None else _start_of(command.round, now)
    if entry is None:
        to = now.timeline.entry(now.record.head).back
        if to is None:
            raise Refusal("nothing_to_undo", "There is nothing to undo.", "A fight's opening stays.")
    else:
        check_entry(entry, now.record.seq)
        to = now.timeline.at(entry).record.head
        if to == now.record.head:
            hint = "`roundlog log` shows each entry's number."
            raise Refusal("nothing_to_undo", f"Things already stand as they did at entry {entry}.", hint)
    return _move(command, ev.Undone, to, now)


def redo(command: cmd.Redo, now: Situation) -> Draft:
    if not now.record.redo:
        hint = "Redo works only until the next command. `undo to N` reaches any entry."
        raise Refusal("nothing_to_redo", "There is nothing to redo.", hint)
    return _move(command, ev.Redone, now.record.redo[-1], now)


def _start_of(round: int, now: Situation) -> int:
    """The entry in which a round began, on the line in play."""
    for entry in now.timeline.line(now.record.head) if round <= now.combat.round else ():
        if ev.RoundStarted(round) in entry.events:
            return entry.seq
    hint = f"This is round {now.combat.round}."
    raise Refusal("no_such_entry", f"There is no round {round} to go back to.", hint)


def _move(command: cmd.Undo | cmd.Redo, kind: type[ev.Undone | ev.Redone], to: int, now: Situation) -> Draft:
    after = now.timeline.combat_at(to)
    left, reached = now.timeline.rolls_apart(now.record.head, to)
    left |= rolls_among(now.combat.carry)
    reached |= rolls_among(after.carry)
    moved = kind(to, tuple(sorted(left - reached)), tuple(sorted(reached - left)), *_rulings_apart(to, now))
    return Draft(command, [moved], now.combat, after)


def _rulings_apart(to: int, now: Situation) -> list[tuple[int, ...]]:
    """The rulings on disputes that stand only where play is, and those that stand only where it goes."""
    rulings = {entry for challenge in now.record.challenges for entry in challenge.rulings}
    heads, found = [now.record.head, to], (list[int](), list[int]())
    while rulings and heads[0] != heads[1]:
        later = int(heads[1] > heads[0])
        found[later].extend(rulings & {heads[later]})
        heads[later] = now.timeline.entry(heads[later]).back or 0
    return [tuple(sorted(each)) for each in found]
