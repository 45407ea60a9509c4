"""What can happen to a campaign between its fights, on a hash chain of its own.

A fight is named by its uid here, since an import may change its id.
"""

from typing import Any

import msgspec

from roundlog.events.commands import DiceMode, Word
from roundlog.events.entry import Row, chain_hash, digest_of
from roundlog.events.migrations import read_entry
from roundlog.events.vocabulary import CombatantStatus, Condition, Data, Event, Modifier, Rolled


class State(Data, frozen=True):
    """All that a character takes into a fight and brings back."""

    hp: int
    max_hp: int
    sheet: dict[str, Any]
    status: CombatantStatus = "up"
    facts: dict[str, Any] = {}
    conditions: tuple[Condition, ...] = ()
    modifiers: tuple[Modifier, ...] = ()


class Bookmark(Data, frozen=True):
    """One entry of one fight."""

    fight: str
    entry: int
    hash: str


class Enrolled(Event, frozen=True, tag="enrolled"):
    """A new character: unhurt, or as they stood at a `place`."""

    character: str  # their id in every fight, whatever they come to be called
    name: str
    side: str
    rules: str
    version: int
    state: State
    dice: DiceMode | None = None
    hidden: bool = False
    secret: bool = False
    auto: bool = False
    place: Bookmark | None = None


class SetOut(Event, frozen=True, tag="set_out"):
    """Until they have `Returned`, these characters are as that fight has them."""

    fight: str
    characters: tuple[str, ...]


class Returned(Event, frozen=True, tag="returned"):
    character: str
    place: Bookmark
    state: State


class Rest(Data, frozen=True):
    """`dice` is how many each may spend on it, in a rule system that has such dice."""

    long: bool = True
    dice: int = 0


class DowntimePlayed(Event, frozen=True, tag="tended"):
    """A rest or a word of the GM's, and how it left those whom it touched."""

    states: dict[str, State]
    rest: Rest | None = None
    word: Word | None = None
    rolls: tuple[Rolled, ...] = ()


class Settled(Event, frozen=True, tag="settled"):
    """An old fight now leaves a character as `left`. They become `state`, unless the GM lets it be."""

    character: str
    place: Bookmark
    left: State
    state: State | None = None


class Renamed(Event, frozen=True, tag="renamed"):
    character: str
    name: str


class Arranged(Event, frozen=True, tag="arranged"):
    """Who rolls and chooses for a character from now on, and what players see. These replace `Enrolled`'s."""

    character: str
    dice: DiceMode | None = None
    hidden: bool = False
    secret: bool = False
    auto: bool = False


class Retired(Event, frozen=True, tag="retired"):
    character: str
    retired: bool = True


class CreaturesKept(Event, frozen=True, tag="creatures_kept"):
    """Sheets by their ids. None drops one."""

    rules: str
    sheets: dict[str, dict[str, Any] | None]


class EffectsDefined(Event, frozen=True, tag="effects_defined"):
    """None drops one."""

    effects: dict[str, dict[str, Any] | None]


class Planned(Event, frozen=True, tag="planned"):
    """A fight file kept for later. None drops it, and `fight` is set once it has been started."""

    plan: str
    file: dict[str, Any] | None
    fight: str = ""


class Labelled(Event, frozen=True, tag="labelled"):
    fight: str
    title: str = ""  # in place of its own
    put_away: bool = False


class TakenBack(Event, frozen=True, tag="taken_back"):
    entry: int


CampaignEvent = (
    Enrolled | SetOut | Returned | DowntimePlayed | Settled | Renamed | Arranged | Retired
    | CreaturesKept | EffectsDefined | Planned | Labelled | TakenBack
)  # fmt: skip


class CampaignEntry(Data, frozen=True):
    """The fields mean what they do in a fight's entry."""

    seq: int
    at: str
    by: str
    format: int
    events: tuple[CampaignEvent, ...]
    nonce: str
    via: str = ""
    id: str = ""
    request: str = ""


encode = msgspec.json.Encoder().encode


def decode(body: bytes) -> CampaignEntry:
    return read_entry(body, CampaignEntry)


def row_for(entry: CampaignEntry, uid: str, previous: str) -> Row:
    body = encode(entry)
    decode(body)  # encoding validates nothing, and what is stored must open for ever
    return Row(entry.seq, body, chain_hash(uid, entry.seq, previous, digest_of(body)))
