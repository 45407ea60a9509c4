"""Starting, playing and following fights."""

from functools import partial
from pathlib import PurePath
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from roundlog import Fight, LogEntry, Outcome, Preview, Refusal, Status, campaign, commands, hosting
from roundlog.importers import read_fight
from roundlog.names import keyword
from roundlog.server.calls import Call
from roundlog.server.command_bodies import FlatBody, LineBody, TypedBody, command_in
from roundlog.server.operations import FILE, JSON, EntryNumber, Label, Operations

routes = Operations()

_COMMAND = {JSON: (LineBody, TypedBody, FlatBody)}
_FIGHT_FILE = {JSON: (dict[str, Any],), "application/toml": (str,), FILE: (bytes,)}
_PAGE_BYTES = 4_000_000


class FightPage(Struct, frozen=True):
    """One page of a campaign's fights."""

    fights: tuple[campaign.Summary, ...]
    """The fights, newest first."""
    unreadable: tuple[str, ...]
    """The ids of those on this page that are too damaged to sum up."""
    next: str | None
    """The `after` that fetches the following page, or null on the last."""


class EntryPage(Struct, frozen=True):
    entries: tuple[LogEntry, ...]
    """The entries, in the order written."""
    next: int | None
    """The `after` that fetches the following page, or null on the last."""


def _sending(call: Call) -> hosting.Sending:
    fight, (command, how) = call.fight, command_in(call.body, call.idempotency_key)
    return hosting.Sending(fight, partial(fight.send, command, **asdict(how), seat=call.seat))


@routes.add("POST", "/v1/fights/{id}/commands", work="write", takes=_COMMAND, minimal=_sending)
def send_command(call: Call) -> Outcome:
    """Send a command. A retry with the same id gives the first outcome again."""
    fight, (command, how) = call.fight, command_in(call.body, call.idempotency_key)
    return fight.do(command, **asdict(how), seat=call.seat)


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


@routes.add("POST", "/v1/fights/{id}/preview", who="gm", work="write", takes=_COMMAND)
def preview_command(call: Call) -> Preview:
    """What a command would change. Nothing is written or rolled."""
    fight, (command, how) = call.fight, command_in(call.body)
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
