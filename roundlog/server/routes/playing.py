"""Starting, playing and following fights."""

from pathlib import PurePath
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from roundlog import Fight, LogEntry, Outcome, Preview, Refusal, Status, campaign, commands
from roundlog.importers import read_fight
from roundlog.names import keyword
from roundlog.server.calls import Call
from roundlog.server.operations import FILE, JSON, EntryNumber, Label, Operations
from roundlog.server.orders import FlatOrder, LineOrder, TypedOrder, order_in

routes = Operations()

_ORDER = {JSON: (LineOrder, TypedOrder, FlatOrder)}
_FIGHT_FILE = {JSON: (dict[str, Any],), "application/toml": (str,), FILE: (bytes,)}
_PAGE_BYTES = 4_000_000


class FightPage(Struct, frozen=True):
    """`unreadable` names those on this page that are too damaged to sum up."""

    fights: tuple[campaign.Summary, ...]
    unreadable: tuple[str, ...]
    next: str | None


class Receipt(Struct, frozen=True):
    """The answer to a command that is sent with `Prefer: return=minimal`."""

    entry: int
    """The number of the command's entry."""


class EntryPage(Struct, frozen=True):
    entries: tuple[LogEntry, ...]
    next: int | None


@routes.add("POST", "/v1/fights/{id}/commands", work="write", takes=_ORDER)
def send_command(call: Call) -> Outcome:
    """Send a command. A retry with the same `id` gives the first outcome again."""
    fight, (command, how) = call.fight, order_in(call.body)
    if "return=minimal" in call.request.headers.get("prefer", ""):
        return Receipt(  # type: ignore[return-value]
            fight.send(command, id=how.id, by=how.by, prompt=how.prompt, expect=how.expect, seat=call.seat)
        )
    return fight.do(command, id=how.id, by=how.by, prompt=how.prompt, expect=how.expect, seat=call.seat)


@routes.add("GET", "/v1/fights")
def list_fights(
    call: Call,
    after: Label | None = None,
    limit: Annotated[int, Meta(ge=1, le=200)] = 50,
    put_away: bool = False,
) -> FightPage:
    """The campaign's fights, newest first. With `put_away`, those too."""
    cursor = after and call.fight_called(after).id
    fights: list[Fight] = call.log.fights(call.campaign)[::-1]
    if cursor:
        fights = fights[[fight.id for fight in fights].index(cursor) + 1 :]
    if not put_away:
        gone = campaign.Plans(call.log, call.campaign, seat=call.seat).put_away()
        fights = [fight for fight in fights if fight.uid not in gone]
    summaries, unreadable = [], []
    for fight in fights[:limit]:
        try:
            summaries.append(campaign.summary(fight, call.seat))
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            unreadable.append(fight.id)
    return FightPage(tuple(summaries), tuple(unreadable), fights[limit - 1].id if fights[limit:] else None)


@routes.add(
    "POST",
    "/v1/fights",
    who="gm",
    work="write",
    status=201,
    takes=_FIGHT_FILE,
    headers={"Idempotency-Key": "Sent again with the same key, a file gives the same fight."},
)
def start_fight(
    call: Call, seed: EntryNumber | None = None, by: Label | None = None, name: Label | None = None
) -> Status:
    """Start a fight from a file, which can name no other. Its `name` gives it a title if it has none."""
    written = read_fight(call.body, name or "The fight file")
    ours = {key: value for key, value in written.items() if keyword(key) != "campaign"}
    if name and "title" not in map(keyword, ours):
        ours["title"] = PurePath(name).stem
    ours["campaign"] = call.campaign
    fight = call.log.start(ours, seed=seed, id=call.idempotency_key, by=by, seat=call.seat)
    return fight.status(viewer=call.seat)


@routes.add("GET", "/v1/fights/{id}")
def get_status(call: Call, at: EntryNumber | None = None) -> Status:
    """A fight as it stands, or as it stood at an entry."""
    return call.fight.status(viewer=call.seat) if at is None else call.fight.at(at, viewer=call.seat)


@routes.add("POST", "/v1/fights/{id}/preview", who="gm", work="write", takes=_ORDER)
def preview_command(call: Call) -> Preview:
    """What a command would change. Nothing is written or rolled."""
    fight, (command, how) = call.fight, order_in(call.body)
    return fight.preview(command, by=how.by, seat=call.seat)


@routes.add("GET", "/v1/fights/{id}/suggestion", who="gm")
def suggest_answer(call: Call, prompt: Label | None = None) -> commands.Answer | commands.Roll:
    """How the tactics would answer an open prompt, as a command to send."""
    return call.fight.suggest(prompt)


@routes.add("GET", "/v1/fights/{id}/entries")
def list_entries(
    call: Call, after: EntryNumber = 0, limit: Annotated[int, Meta(ge=1, le=1000)] = 200
) -> EntryPage:
    """A fight's entries in the order written, abandoned branches included."""
    entries: list[LogEntry] = []
    size = 0
    for entry in call.fight.entries(after, viewer=call.seat):
        if len(entries) == limit or size > _PAGE_BYTES:
            return EntryPage(tuple(entries), entries[-1].seq)
        entries.append(entry)
        size += len(msgspec.json.encode(entry))
    return EntryPage(tuple(entries), None)
