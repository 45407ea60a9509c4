"""The board after each blow and each entry, as changes, so that a review grows no faster than its story."""

from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import Annotated, Any, Literal

from msgspec import Struct

from roundlog import FighterStatus, Seat, Status
from roundlog.events import vocabulary as ev
from roundlog.events.stored import doc
from roundlog.library.fight import Fight
from roundlog.library.internals import narrator_of, past_presenter, timeline_of
from roundlog.projections.story.history import rewrites
from roundlog.projections.story.model import Blow
from roundlog.replay.timeline import Frame

Move = Literal["", "undo", "redo"]

_SCENE = ("round", "phase", "winner", "seconds", "turn", "order", "waiting")
_CARD = (
    *("id", "name", "side", "hp", "max_hp", "temp_hp", "health", "status", "standing"),
    *("chips", "resources", "hidden", "secret", "auto"),
)
_LONGEST_TEXT = 240


class Board(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How a status differs from the one before it."""

    scene: Annotated[dict[str, Any], doc("The status's fields that have changed.")] = {}
    struck: Annotated[dict[str, tuple[str, ...]], doc("Who has left a list that has only got shorter.")] = {}
    fighters: Annotated[
        dict[str, dict[str, Any] | None], doc("Each card's changed fields, or null for one who is gone.")
    ] = {}


class AfterBlow(Board, frozen=True):
    """The board after one of the story's blows."""

    blow: Annotated[str, doc("The blow's id.")]


class AfterEntry(Board, frozen=True):
    """The board after an entry, in play or not, as `status --at` gives it."""

    seq: Annotated[int, doc("The entry's number.")]
    blow: Annotated[str, doc("The id of the last blow that it told.")] = ""
    text: Annotated[str, doc("What it told at the time. Empty if it leaves things as that blow does.")] = ""
    move: Annotated[Move, doc("Whether it took something back, or brought it back.")] = ""


def after_each_blow(
    fight: Fight, seat: Seat, upto: int, ends: dict[int, tuple[str, Status]]
) -> Iterator[AfterBlow]:
    """It notes in `ends`, for each entry, the last blow that was settled in it and the board then."""
    before = None
    for blow, after in narrator_of(fight).replay(past_presenter(fight, seat), seat, upto):
        yield AfterBlow(blow.id, **_changes(before, after))
        before, ends[blow.entries[-1]] = after, (blow.id, after)


def after_each_entry(
    fight: Fight, seat: Seat, ends: Mapping[int, tuple[str, Status]]
) -> Iterator[AfterEntry]:
    presenter, before = past_presenter(fight, seat), None
    for frame in timeline_of(fight).frames():
        seq, after = frame.entry.seq, presenter.status(frame.after.record, frame.after.combat)
        blow, board = ends.get(seq, ("", None))
        text, move = "", _move_in(frame.entry.events)
        if move or board is None or _changes(board, after)["fighters"] or board.round != after.round:
            last, text, is_noticed = _told(fight, seat, frame)
            blow, move = blow or (last.id if last else ""), move if is_noticed else ""
            text = text if len(text) <= _LONGEST_TEXT else shorten(text, _LONGEST_TEXT, placeholder="…")
        yield AfterEntry(seq, blow, text, move, **_changes(before, after))
        before = after


def _told(fight: Fight, seat: Seat, frame: Frame) -> tuple[Blow | None, str, bool]:
    """An entry's last blow, what it told, and whether that is a notice."""
    if rewrites(frame.entry):
        notice, last = narrator_of(fight).notice(seat, frame)
        if notice:
            return last, notice, True
    told = narrator_of(fight).view(seat, frame)
    texts = {blow.id: blow.text for blow in told.blows}
    lines = [texts.get(line.blow or "", line.text) for line in told.lines]
    text = told.notice or ". ".join(lines[-3:]) or "Nothing new is told"
    return told.blows[-1] if told.blows else None, text, bool(told.notice)


def _move_in(events: tuple[ev.AnyEvent, ...]) -> Move:
    for event in events:
        if isinstance(event, ev.Undone | ev.WentBack) or (
            type(event) is ev.Ruled and event.verdict == "lift"
        ):
            return "undo"
        if type(event) is ev.Redone:
            return "redo"
    return ""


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
            changed = {key: getattr(now, key) for key in _CARD if getattr(was, key, ...) != getattr(now, key)}
            changes |= {now.id: changed} if changed else {}
    return changes | dict.fromkeys(unmatched)
