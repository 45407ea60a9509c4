"""Undo and redo: entries that move the head along the timeline, and say which rolls that voids."""

from itertools import dropwhile

from msgspec.structs import replace

from roundlog.core.play import Decidable
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.projections.record import rolls_among
from roundlog.replay.situation import Draft, Situation
from roundlog.replay.timeline import check_entry


def undo(command: cmd.Undo, now: Situation) -> Draft:
    entry = command.to if command.round is None else _start_of(command.round, now)
    if entry is None:
        to = now.timeline.entry(now.record.head).back
        if to is None:
            raise Refusal("nothing_to_undo", "There is nothing to undo.", "A fight's opening stays.")
    else:
        check_entry(entry, now.record.seq)
        to = now.timeline.at(entry).record.head
        if to == now.record.head:
            hint = "The fight's log shows each entry's number."
            raise Refusal("nothing_to_undo", f"Things already stand as they did at entry {entry}.", hint)
    return move(command, ev.Undone, to, now)


def aimed(command: Decidable, now: Situation) -> Decidable:
    """An undo to a round whose entry plays on past its start, as a ruling's does, goes to its heading.

    This is settled before the command is stored, so that a stored undo always means what it did.
    """
    if not isinstance(command, cmd.Undo) or command.round is None:
        return command
    check_one_goal(command)
    seq, start = _start_of(command.round, now), ev.RoundStarted(command.round)
    since = inputs_among(dropwhile(lambda event: event != start, now.timeline.entry(seq).events))
    if all(each.purpose == "initiative" for each in since) and not now.timeline.combat_at(seq).carry:
        return command
    return replace(command, round=None, blow=str(command.round))


def check_one_goal(command: cmd.Undo) -> None:
    if [command.to, command.round, command.blow].count(None) < 2:
        raise Refusal("bad_command", "An undo goes to an entry, a round or a blow.", "Give only one of them.")


def redo(command: cmd.Redo, now: Situation) -> Draft:
    if not now.record.redo:
        hint = "Redo works only until the next command. `undo to N` reaches any entry."
        raise Refusal("nothing_to_redo", "There is nothing to redo.", hint)
    return move(command, ev.Redone, now.record.redo[-1], now)


def _start_of(round: int, now: Situation) -> int:
    """The entry in which a round began, on the line in play."""
    for entry in now.timeline.line(now.record.head) if round <= now.combat.round else ():
        if ev.RoundStarted(round) in entry.events:
            return entry.seq
    hint = f"This is round {now.combat.round}."
    raise Refusal("no_such_entry", f"There is no round {round} to go back to.", hint)


def move(command: cmd.Undo | cmd.Redo, kind: type[ev.Undone | ev.Redone], to: int, now: Situation) -> Draft:
    after = now.timeline.combat_at(to)
    left, reached = now.timeline.rolls_apart(now.record.head, to)
    left |= rolls_among(now.combat.carry)
    reached |= rolls_among(after.carry)
    stood, stand = now.record.docket.standing(), now.record.docket.standing(to)
    differences = left - reached, reached - left, stood - stand, stand - stood
    moved = kind(to, *[tuple(sorted(each)) for each in differences])
    return Draft(command, [moved], now.combat, after)
