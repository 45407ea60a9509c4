"""Who may send what. The GM may send anything, and a spectator nothing."""

from collections.abc import Callable

from msgspec.structs import replace

from roundlog.core.play import Decidable
from roundlog.core.referee.binding import find_fighter
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal
from roundlog.projections.sight import Sight

_REVEALING = (ev.Rolled, ev.Unsealed, ev.Revealed)  # once seen, a player cannot take these back
_DISPUTE = "Challenge a roll with `dispute rN`, or ask the GM to undo."


def authorise(command: Decidable, sight: Sight, by: str, latest_entry: Callable[[], Entry]) -> Decidable:
    """The command, with a player's fighter given by id so that it can be taken for nobody else."""
    if sight.sees_all:
        return command
    if sight.seat.role == "spectator":
        raise Refusal("forbidden", "A spectator only watches.", "Ask the GM for a player's seat.")
    match command:
        case cmd.Dispute() | cmd.Withdraw() | cmd.Cut() | cmd.Resume():
            return command
        case cmd.Undo(to=None, round=None, blow=None):
            latest = latest_entry()
            if latest.back is not None and (why := bar_to_undoing(latest, sight, by)):
                raise Refusal("forbidden", why, _DISPUTE)
            return command
        case cmd.Answer() | cmd.Roll():
            return replace(command, fighter=_own(command.fighter, sight))
        case cmd.Always() | cmd.Auto() | cmd.Manual():
            return command._naming(tuple(_own(name, sight) for name in command._named()))
        case _:
            raise Refusal("forbidden", "Only the GM can do that.", _DISPUTE)


def bar_to_undoing(entry: Entry, sight: Sight, by: str) -> str | None:
    """Why a player may not take an entry back, if they may not."""
    if entry.by != by or not _might_have_sent(entry.command, sight):
        return "The latest command is not yours to undo."
    if any(isinstance(event, _REVEALING) for event in entry.events):
        return "The latest move rolled or revealed something."
    return None


def _own(name: str, sight: Sight) -> str:
    fighter = find_fighter(name, sight, sight.plays)
    if not sight.plays(fighter):
        whose = sight.combat.fighters[fighter].name
        raise Refusal("forbidden", f"You do not play {whose}.", "Answer for your own fighters.")
    return fighter


def _might_have_sent(command: cmd.Command, sight: Sight) -> bool:
    """A GM's seat can send anything in a player's name."""
    match command:
        case cmd.Answer():
            return sight.plays(command.fighter)
        case cmd.Always() | cmd.Auto() | cmd.Manual():
            return all(map(sight.plays, command._named()))
        case _:
            return isinstance(command, cmd.Roll)
