"""One command is one entry: one row, one transaction, one hash."""

import re
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

import msgspec

from roundlog.events.commands import Stored
from roundlog.events.migrations import FORMAT as FORMAT
from roundlog.events.migrations import read_entry
from roundlog.events.refusal import Refusal
from roundlog.events.vocabulary import AnyEvent, Data

BY_FIRST_NAME = "seat:"  # begins the id of a seat for which the host gave none
ENGINE = 3  # raise it in any release whose referee gives other events for the same commands and dice
RELEASES = {1: "roundlog 1.0", 2: "roundlog 1.0", ENGINE: "roundlog 2.0"}  # that can check each revision
GENESIS = "0" * 64

# Beyond ASCII, anything but what no version of Unicode lets into an id: controls, spaces and format marks.
_ID_PART = r"(?:[a-z0-9]|[^\x00-\xa0\xad\s\u200b-\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufeff])+"


class ChainEntry(Data, frozen=True, kw_only=True):
    """What every entry has, on a fight's chain or a campaign's: who sent it, and its place in the tree.

    An entry on the timeline has `onto`, the entry whose state its events fold onto, and `back`, where
    undo goes from it. They differ only for a ruling, or where undo stops. Undo, redo, disputes, cuts
    and closes have neither.
    """

    seq: int
    """The entry's number, from 1."""
    at: str
    """When it was written, in ISO 8601 and UTC."""
    by: str
    """Who sent it."""
    nonce: str
    """16 random bytes in hex, so that its digest gives nothing away."""
    onto: int | None = None
    """The entry whose state its events fold onto, or 0 for the first."""
    back: int | None = None
    """The entry that undo goes to from it."""
    via: str = ""
    """The seat that spoke for `by`."""
    id: str = ""
    """The sender's own id for the command."""
    request: str = ""
    """A digest of what was sent with that id, to tell a retry from a reuse."""
    person: str = ""
    """The host's own id for whoever held the seat, which outlasts a change of name."""
    format: int = 1
    """The format in which it is stored."""
    engine: int = 0
    """The revision of the engine that wrote it. In formats 1 and 2 the format stands for it."""
    rules: int = 0
    """The version of the rule system that wrote it. In formats 1 and 2 that is the opening's."""

    @property
    def sender(self) -> str:
        """Whose command ids this entry's id must differ from."""
        return sender_of(self.by, self.via, self.person)


class Entry(ChainEntry, frozen=True, kw_only=True):
    """A fight's entry: a command, and what came of it."""

    command: Stored
    """What was sent, with names resolved to ids."""
    events: tuple[AnyEvent, ...]
    """What came of it, in order."""


E = TypeVar("E", bound=ChainEntry)


class Revision(NamedTuple):
    """What wrote an entry. Neither number ever goes down along a chain."""

    engine: int
    rules: int


class Row(NamedTuple):
    """An entry as stored: the bytes that were hashed, and the hash."""

    seq: int
    body: bytes
    hash: str


as_row: Callable[[tuple[Any, ...]], Row] = partial(tuple.__new__, Row)  # twice as fast as `Row._make`
_encode = msgspec.json.Encoder().encode


def could_be_id(text: str) -> bool:
    """Whether some version of Python could have made this id from a name."""
    return re.fullmatch(f"{_ID_PART}(?:-{_ID_PART})*", text) is not None


def identity(name: str, person: str | None) -> str:
    """Who a seat is, whatever it comes to be called: the host's id for its person, or else its first name."""
    return person or BY_FIRST_NAME + name


def sender_of(by: str, via: str, person: str = "") -> str:
    who = identity(via or by, person)
    # No name begins with a newline, so no host's id is taken for one.
    seat = who.removeprefix(BY_FIRST_NAME) if who.startswith(BY_FIRST_NAME) else f"\n{who}"
    return f"{seat}\n{by}" if via else seat


def digest_of(body: bytes) -> str:
    return sha256(body).hexdigest()


def chain_hash(uid: str, seq: int, previous: str, digest: str) -> str:
    return sha256(f"{uid}:{seq}:{previous}:{digest}".encode()).hexdigest()


def row_for(entry: ChainEntry, uid: str, previous: str) -> Row:
    """Encode an entry and link it to the one before."""
    body = _encode(entry)
    read_entry(body, type(entry))  # encoding validates nothing, and what is stored must open for ever
    return Row(entry.seq, body, chain_hash(uid, entry.seq, previous, digest_of(body)))


def entry_in(row: Row) -> Entry:
    return entry_of_kind(row, Entry)


def entry_of_kind(row: Row, kind: type[E]) -> E:
    try:
        entry = read_entry(row.body, kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError, TypeError) as error:
        raise damaged(row.seq, "cannot be read") from error
    if entry.seq != row.seq:
        raise damaged(row.seq, f"says that it is entry {entry.seq}")
    return entry


def damaged(seq: int, fault: str) -> Refusal:
    return Refusal(
        "damaged_log",
        f"Entry {seq} {fault}.",
        f"Verify the log. An export, and the status at entry {max(seq - 1, 1)}, still reach what is sound.",
    )
