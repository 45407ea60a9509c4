"""What can happen to a campaign between its fights, on a hash chain of its own.

A fight is named by its uid here, since an import may change its id.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from roundlog.events.commands import DiceMode
from roundlog.events.commands import Word as Word
from roundlog.events.entry import ChainEntry, Row, entry_of_kind
from roundlog.events.vocabulary import (
    CombatantStatus,
    Condition,
    Data,
    Event,
    Modifier,
    Remarked,
    SheetEdited,
)
from roundlog.events.vocabulary import EpochOpened as EpochOpened
from roundlog.events.vocabulary import Redone as Redone
from roundlog.events.vocabulary import Rolled as Rolled
from roundlog.events.vocabulary import SecretRevealed as SecretRevealed
from roundlog.events.vocabulary import Undone as Undone


class State(Data, frozen=True):
    """All that a character takes into a fight and brings back."""

    hp: int
    max_hp: int
    sheet: dict[str, Any]
    status: CombatantStatus = "up"
    facts: dict[str, Any] = {}
    conditions: tuple[Condition, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    temp_hp: int = 0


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


Deed = Rest | Word | SheetEdited


class DowntimePlayed(Event, frozen=True, tag="tended"):
    """A rest, a word of the GM's or a new sheet, and how it left everyone whom it concerned."""

    states: dict[str, State]
    rest: Rest | None = None
    word: Word | None = None
    rolls: tuple[Rolled, ...] = ()
    remarks: tuple[Remarked, ...] = ()  # such as what a level gave
    sheet: SheetEdited | None = None

    @property
    def deed(self) -> Deed | None:
        deeds = [each for each in (self.rest, self.word, self.sheet) if each is not None]
        return deeds[0] if len(deeds) == 1 else None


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


class Proposed(Event, frozen=True, tag="proposed"):
    """A player's hero, for the GM to accept: a new one, or a new sheet for a character that it `updates`."""

    proposal: int
    seat: str
    hero: Enrolled
    updates: str = ""
    warnings: tuple[str, ...] = ()


class ProposalAnswered(Event, frozen=True, tag="proposal_answered"):
    proposal: int
    accepted: bool = False
    reason: str = ""
    withdrawn: bool = False


class CreaturesKept(Event, frozen=True, tag="creatures_kept"):
    """Sheets by their ids. None drops one."""

    rules: str
    sheets: dict[str, dict[str, Any] | None]


class EffectsDefined(Event, frozen=True, tag="effects_defined"):
    """None drops one."""

    effects: dict[str, dict[str, Any] | None]


class HouseRulesSet(Event, frozen=True, tag="house_rules_set"):
    """None puts one back to its default."""

    rules: str
    options: dict[str, Any]


class HomebrewKept(Event, frozen=True, tag="homebrew_kept"):
    """The GM's own definitions of one `kind`, such as spells. None drops one."""

    rules: str
    kind: str
    definitions: dict[str, dict[str, Any] | None]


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
    """An undo, as format 2 stored it."""

    entry: int


CampaignEvent = (
    Enrolled | SetOut | Returned | DowntimePlayed | Settled | Renamed | Arranged | Retired | Proposed
    | ProposalAnswered | CreaturesKept | EffectsDefined | HouseRulesSet | HomebrewKept | Planned | Labelled
    | TakenBack | Undone | Redone | EpochOpened | SecretRevealed
)  # fmt: skip


class CampaignEntry(ChainEntry, frozen=True, kw_only=True):
    events: tuple[CampaignEvent, ...]


def position(events: Sequence[CampaignEvent], head: int) -> tuple[int | None, int | None]:
    """`onto` and `back` for an entry that follows `head`. Undo stops at what a fight was started from."""
    if any(isinstance(event, Undone | Redone) for event in events):
        return None, None
    starts_a_fight = any(isinstance(event, SetOut | Planned) and event.fight for event in events)
    return head, None if starts_a_fight else head


def entry_in(row: Row) -> CampaignEntry:
    """Format 2 stored no tree. Each of its entries follows the last, and an undo branches off earlier."""
    entry = entry_of_kind(row, CampaignEntry)
    if entry.format > 2:
        return entry
    head = next((event.entry for event in entry.events if isinstance(event, TakenBack)), entry.seq) - 1
    onto, back = position(entry.events, head)
    return replace(entry, onto=onto, back=back)


def is_old_undo(entry: CampaignEntry) -> bool:
    return any(isinstance(event, TakenBack) for event in entry.events)
