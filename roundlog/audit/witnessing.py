"""Letting players check the dice from their own view of a fight, with no export."""

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.internals import events_seen
from roundlog.library.log import Log
from roundlog.library.viewers import Viewer, seat_of
from roundlog.projections.sight import Seat


def close(
    log: Log, campaign: str = "main", *, seat: Seat | None = None, id: str | None = None
) -> tuple[str, ...]:
    """Reveal the secrets behind a campaign's open dice. Gives the ids of the fights that had one."""
    return _reveal(cmd.Close(), log, campaign, seat, id)


def unveil(
    log: Log, campaign: str = "main", *, seat: Seat | None = None, id: str | None = None
) -> tuple[str, ...]:
    """As `close`, and for the hidden dice too, so that anyone can work out every secret roll."""
    return _reveal(cmd.Unveil(), log, campaign, seat, id)


def _reveal(
    command: cmd.Close, log: Log, campaign: str, seat: Seat | None, id: str | None
) -> tuple[str, ...]:
    closed = []
    for fight in log.fights(campaign):
        try:
            fight.send(command, id=id, seat=seat)
        except Refusal as refusal:
            if refusal.code != "not_possible":
                raise
        else:
            closed.append(fight.id)
    return tuple(closed)


def draws(fight: Fight, viewer: Viewer = None) -> dict[int, int]:
    """The dice counter at each roll whose faces a viewer saw, by its number, once its secret is revealed.

    Only a fight begun before format 3 needs it: there a hidden roll moved the open dice's counter on.
    """
    revealed: dict[int, int] = {}
    waiting: dict[int, int] = {}
    for frame, seen in events_seen(fight, seat_of(viewer)):
        shown = {
            event.roll for event in seen if isinstance(event, ev.Rolled) and event.faces and not event.hidden
        }
        for event in frame.entry.events:
            match event:
                case ev.Rolled(carried=False, draw=int(draw)) if event.roll in shown:
                    waiting[event.roll] = draw
                case ev.SecretRevealed(hidden=False):
                    revealed |= waiting
                    waiting.clear()
    return revealed
