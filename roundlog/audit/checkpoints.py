"""A short text for players to keep: the only thing that shows a cut tail or a rewritten history."""

import json
import re
from contextlib import suppress

import msgspec
from msgspec import Struct

from roundlog.audit.scope import Scope
from roundlog.events import limits
from roundlog.events.entry import FORMAT
from roundlog.events.refusal import Refusal
from roundlog.events.stores import campaigns
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library.log import Log, store_of
from roundlog.projections.narration.lists import counted
from roundlog.replay.verify import Fault

# Chat wraps lines, and adds fences, quotation marks and invisible characters.
_NOISE = re.compile(r"[\s`>*\"\u200b-\u200f\u2060\ufeff]+")
_HEADING = re.compile(r"roundlog checkpoint ([0-9]{1,9}): ([0-9]{1,9}) fights?(?:, ([0-9]{1,9}) campaigns?)?")
_MARK = re.compile(r"(?<!\S)([^\s/]+)/([^\s/]+) ([0-9a-f]{32}) ([0-9]{1,15}) ([0-9a-f]{64})(?!\w)")
_OWN_CHAIN = "(campaign)"  # which no fight's id can be


class Mark(Struct, frozen=True):
    """How long one chain was, and the hash of its last entry."""

    campaign: str
    """The campaign's id."""
    fight: str
    """The fight's id. It is empty for the campaign's own chain."""
    uid: str
    """The chain's uid."""
    entries: int
    """How many entries it had."""
    hash: str
    """The hash of the last."""


class Checkpoint(Struct, frozen=True):
    """How far each chain has got. It gives away nothing hidden."""

    fights: tuple[Mark, ...]
    """A mark for each fight."""
    text: str
    """The same as text, for players to keep."""
    campaigns: tuple[Mark, ...] = ()
    """A mark for each campaign's own chain."""


def checkpoint(log: Log, *, fight: str | None = None, campaign: str | None = None) -> Checkpoint:
    """Each fight's length and last hash, as they stand now."""
    store, scope = store_of(log), Scope.of(store_of(log), fight, campaign)
    rows, lengths = scope.chains(store)
    marks = [Mark(row.campaign, row.id, row.uid, *store.last(row.id)) for row in rows]
    chains = [Mark(row.name, "", row.uid, *campaigns.last(store, row.name)) for row in lengths]
    if not (marks or chains):
        raise scope.nothing_there(store)
    heading = f"roundlog checkpoint {FORMAT}: {len(marks)} fight{'' if len(marks) == 1 else 's'}"
    heading += f", {len(chains)} campaign{'' if len(chains) == 1 else 's'}\n" if chains else "\n"
    lines = (
        f"{m.campaign}/{m.fight or _OWN_CHAIN} {m.uid} {m.entries} {m.hash}\n" for m in (*marks, *chains)
    )
    return Checkpoint(tuple(marks), heading + "".join(lines), tuple(chains))


def marks_in(kept: Checkpoint | str | bytes) -> tuple[Mark, ...]:
    """Read a checkpoint, or several together, as they come back from a chat or an editor."""
    if isinstance(kept, Checkpoint):
        return kept.fights + kept.campaigns
    if len(kept) > limits.FILE_BYTES:
        raise limits.over_limit("The checkpoint", limits.FILE_BYTES, "bytes")
    if isinstance(kept, bytes):
        kept = kept.decode(json.detect_encoding(kept), errors="replace")
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):  # as `checkpoint --json` prints it
        kept = msgspec.json.decode(kept, type=Checkpoint).text
    text = _NOISE.sub(" ", kept)
    headings = [
        (int(version), int(count) + int(chains or 0)) for version, count, chains in _HEADING.findall(text)
    ]
    if not headings:
        raise _bad("That is not a checkpoint: it lacks the line that begins `roundlog checkpoint`.")
    if any(version > FORMAT for version, _ in headings):
        raise Refusal("newer_format", "That checkpoint is from a newer roundlog.", "Upgrade roundlog.")
    marks = tuple(
        Mark(c, fight.replace(_OWN_CHAIN, ""), uid, int(n), hash)
        for c, fight, uid, n, hash in _MARK.findall(text)
    )
    if len(marks) != (promised := sum(count for _, count in headings)):
        raise _bad(f"That checkpoint is of {counted(promised, 'fight')}, but {len(marks):,} can be read.")
    return marks


def marks_within(scope: Scope, store: Store, marks: tuple[Mark, ...]) -> list[Mark]:
    """A fight is known by its uid, since an import may change its id."""

    def id_now(mark: Mark) -> str:
        return row.id if (row := store.fight_with_uid(mark.uid)) else mark.fight

    within = [
        mark
        for mark in marks
        if scope.campaign in (None, mark.campaign) and (scope.fight is None or scope.fight == id_now(mark))
    ]
    if not within:
        raise _bad("That checkpoint says nothing of the fights to be checked.")
    return within


def fault_against(mark: Mark, store: Store, row: FightRow | CampaignRow | None) -> Fault | None:
    had = counted(mark.entries, "entry", "entries")
    if isinstance(row, CampaignRow) or (row is None and not mark.fight):
        if row and campaigns.hash_at(store, row.name, mark.entries) == mark.hash:
            return None
        message = (
            f"The campaign {mark.campaign} had {had} at the checkpoint, and is gone, cut short or rewritten."
        )
        return Fault(None, mark.entries, "checkpoint", message, campaign=mark.campaign)
    if row is None:
        return Fault(mark.fight, None, "checkpoint", f"It had {had} at the checkpoint, and is gone.")
    marked = next(store.rows(row.id, mark.entries - 1, mark.entries), None)
    if marked is None:
        first = min(store.last(row.id)[0] + 1, mark.entries)
        return Fault(row.id, first, "checkpoint", f"Entry {first} is gone: the checkpoint shows {had}.")
    if marked.hash != mark.hash:
        message = f"Entry {mark.entries} is not as at the checkpoint: it, or one before it, was rewritten."
        return Fault(row.id, mark.entries, "checkpoint", message)
    return None


def _bad(message: str) -> Refusal:
    return Refusal("bad_checkpoint", message, "Give the whole text of a checkpoint, as it was taken.")
