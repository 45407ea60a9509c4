"""The board after each blow and each entry, as changes, so that a review grows no faster than its fight."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from roundlog import Blow, FighterStatus, Line, Seat, Status
from roundlog.events import vocabulary as ev
from roundlog.library.fight import Fight, narrator_of, timeline_of
from roundlog.projections.presenter import Presenter
from roundlog.projections.sight import Seen

_SCENE = ("round", "phase", "winner", "seconds", "turn", "order", "waiting")
_OF_THE_RECORD = (ev.Disputed, ev.Ruled, ev.WentBack, ev.Undone, ev.Redone, ev.Dropped)


class Board(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How a status differs from the one before it."""

    scene: dict[str, Any] = {}  # the status's fields that have changed
    struck: dict[str, tuple[str, ...]] = {}  # but of a list that has only got shorter, who has left it
    fighters: dict[str, dict[str, Any] | None] = {}  # their changed fields; None for one who is gone


class AfterBlow(Board, frozen=True):
    blow: str  # its id; an entry has the blow itself


class AfterEntry(Board, frozen=True):
    seq: int
    at: str
    by: str
    onto: int | None
    head: int
    lines: tuple[Line, ...]
    blows: tuple[Blow, ...]
    gone: tuple[str, ...]
    events: tuple[Seen, ...]  # only those that dispute, rule on or take back play


def after_each_blow(fight: Fight, seat: Seat, upto: int) -> Iterator[AfterBlow]:
    before = None
    for blow, after in narrator_of(fight).replay(Presenter(fight.id, seat), seat, upto):
        yield AfterBlow(blow.id, **_changes(before, after))
        before = after


def after_each_entry(fight: Fight, seat: Seat) -> Iterator[AfterEntry]:
    presenter, before = Presenter(fight.id, seat), None
    for frame in timeline_of(fight).frames():
        entry = narrator_of(fight).entry(seat, frame)
        after = presenter.status(frame.after.record, frame.after.combat)
        yield AfterEntry(
            seq=entry.seq,
            at=entry.at,
            by=entry.by,
            onto=entry.onto,
            head=entry.head,
            lines=entry.lines,
            blows=entry.blows,
            gone=entry.gone,
            events=tuple(event for event in entry.events if isinstance(event, _OF_THE_RECORD)),
            **_changes(before, after),
        )
        before = after


def _changes(before: Status | None, after: Status) -> dict[str, Any]:
    scene, struck = _scene_changes(before, after)
    fighters = _fighter_changes(before.fighters if before else (), after.fighters)
    return {"scene": scene, "struck": struck, "fighters": fighters}


def _scene_changes(before: Status | None, after: Status) -> tuple[dict[str, Any], dict[str, tuple[str, ...]]]:
    scene, struck = {}, {}
    for field in _SCENE:
        was, now = getattr(before, field, ...), getattr(after, field)
        if was == now:
            continue
        if isinstance(was, tuple) and (gone := _struck_from(was, now)):
            struck[field] = gone
        else:
            scene[field] = now
    return scene, struck


def _struck_from(was: tuple[str, ...], now: tuple[str, ...]) -> tuple[str, ...]:
    """Who has left a list, if that is all that happened to it."""
    stayed = set(now)
    if tuple(id for id in was if id in stayed) != now:
        return ()
    return tuple(id for id in was if id not in stayed)


def _fighter_changes(
    before: tuple[FighterStatus, ...], after: tuple[FighterStatus, ...]
) -> dict[str, dict[str, Any] | None]:
    unmatched = {fighter.id: fighter for fighter in before}
    changes: dict[str, dict[str, Any] | None] = {}
    for now in after:
        was = unmatched.pop(now.id, None)
        if was is not now and was != now:
            changes[now.id] = {
                key: value for key, value in asdict(now).items() if getattr(was, key, ...) != value
            }
    return changes | dict.fromkeys(unmatched)
