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
    """Their HP."""
    max_hp: int
    """Their full HP."""
    sheet: dict[str, Any]
    """Their sheet."""
    status: CombatantStatus = "up"
    """Whether they are up, and if not, how they have fallen."""
    facts: dict[str, Any] = {}
    """The rule system's lasting facts, such as spent slots."""
    conditions: tuple[Condition, ...] = ()
    """Their lasting effects."""
    modifiers: tuple[Modifier, ...] = ()
    """Their modifiers."""
    temp_hp: int = 0
    """Their temporary HP."""


class Bookmark(Data, frozen=True):
    """One entry of one fight."""

    fight: str
    """The fight's uid."""
    entry: int
    """The entry's number."""
    hash: str
    """Its hash."""


class Enrolled(Event, frozen=True, tag="enrolled"):
    """A character joined the roster."""

    character: str
    """Their id in every fight, whatever they come to be called."""
    name: str
    """Their name."""
    side: str
    """Their side."""
    rules: str
    """The name of the rule system."""
    version: int
    """That rule system's version."""
    state: State
    """How they stand."""
    dice: DiceMode | None = None
    """Who rolls for them. Null leaves that to each fight."""
    hidden: bool = False
    """Whether they join fights hidden."""
    secret: bool = False
    """Whether players are kept from their numbers."""
    auto: bool = False
    """Whether the tactics choose for them."""
    place: Bookmark | None = None
    """The fight that left them so, if they were adopted from one."""


class SetOut(Event, frozen=True, tag="set_out"):
    """Characters went into a fight. Until they return, they are as that fight has them."""

    fight: str
    """The fight's uid."""
    characters: tuple[str, ...]
    """Their ids."""


class Returned(Event, frozen=True, tag="returned"):
    """A character came back from a fight. This is written when they are next needed."""

    character: str
    """The character's id."""
    place: Bookmark
    """The entry of that fight at which they left it."""
    state: State
    """How it left them."""


class Rest(Data, frozen=True):
    """A rest between fights."""

    long: bool = True
    """Whether it is a full rest."""
    dice: int = 0
    """How many dice each may spend on it, in a rule system that has such dice."""


Deed = Rest | Word | SheetEdited


class DowntimePlayed(Event, frozen=True, tag="tended"):
    """Characters rested, were given one of the GM's words, or took a new sheet."""

    states: dict[str, State]
    """How it left everyone whom it concerned, by id."""
    rest: Rest | None = None
    """The rest."""
    word: Word | None = None
    """The GM's word."""
    rolls: tuple[Rolled, ...] = ()
    """The dice that it called for."""
    remarks: tuple[Remarked, ...] = ()
    """What the rules said, such as what a level gave."""
    sheet: SheetEdited | None = None
    """The new sheet."""

    @property
    def deed(self) -> Deed | None:
        deeds = [each for each in (self.rest, self.word, self.sheet) if each is not None]
        return deeds[0] if len(deeds) == 1 else None


class Settled(Event, frozen=True, tag="settled"):
    """The GM settled what an amended fight means for a character."""

    character: str
    """The character's id."""
    place: Bookmark
    """The amended fight's latest entry."""
    left: State
    """How that fight now leaves them."""
    state: State | None = None
    """How they stand once that is applied. It is null if the GM ignored it."""


class Renamed(Event, frozen=True, tag="renamed"):
    """A character was given another name."""

    character: str
    """The character's id."""
    name: str
    """The new name."""


class Arranged(Event, frozen=True, tag="arranged"):
    """Who rolls and chooses for a character from now on, and what players see. These replace `Enrolled`'s."""

    character: str
    """The character's id."""
    dice: DiceMode | None = None
    """Who rolls for them. Null leaves that to each fight."""
    hidden: bool = False
    """Whether they join fights hidden."""
    secret: bool = False
    """Whether players are kept from their numbers."""
    auto: bool = False
    """Whether the tactics choose for them."""


class Retired(Event, frozen=True, tag="retired"):
    """A character was retired, or brought back."""

    character: str
    """The character's id."""
    retired: bool = True
    """False if they were brought back."""


class Proposed(Event, frozen=True, tag="proposed"):
    """A player sent a hero for the GM to accept."""

    proposal: int
    """The proposal's id."""
    seat: str
    """The seat that sent it."""
    hero: Enrolled
    """The hero, as they would be enrolled."""
    updates: str = ""
    """The id of the character whose sheet it would replace."""
    warnings: tuple[str, ...] = ()
    """What could not be read from the player's file."""
    person: str = ""
    """The host's own id for whoever sent it, if their seat has one."""


class ProposalAnswered(Event, frozen=True, tag="proposal_answered"):
    """A proposal was accepted, declined or withdrawn."""

    proposal: int
    """Its id."""
    accepted: bool = False
    """Whether the GM accepted it."""
    reason: str = ""
    """Why it was declined."""
    withdrawn: bool = False
    """Whether its player took it back."""


class CreaturesKept(Event, frozen=True, tag="creatures_kept"):
    """The bestiary changed."""

    rules: str
    """The name of the rule system."""
    sheets: dict[str, dict[str, Any] | None]
    """The creatures' sheets, by id. Null drops one."""


class EffectsDefined(Event, frozen=True, tag="effects_defined"):
    """The campaign's effects changed."""

    effects: dict[str, dict[str, Any] | None]
    """The effects, by name. Null drops one."""


class HouseRulesSet(Event, frozen=True, tag="house_rules_set"):
    """The campaign's house rules changed."""

    rules: str
    """The name of the rule system."""
    options: dict[str, Any]
    """The options, by name. Null puts one back to its default."""


class HomebrewKept(Event, frozen=True, tag="homebrew_kept"):
    """The GM's own spells or features changed."""

    rules: str
    """The name of the rule system."""
    kind: str
    """What they are, such as `spells`."""
    definitions: dict[str, dict[str, Any] | None]
    """The definitions, by name. Null drops one."""


class Planned(Event, frozen=True, tag="planned"):
    """A fight was kept for later, dropped or started."""

    plan: str
    """Its name."""
    file: dict[str, Any] | None
    """Its fight file. Null drops it."""
    fight: str = ""
    """The fight's uid, once it has been started."""


class Labelled(Event, frozen=True, tag="labelled"):
    """A fight was renamed or put away."""

    fight: str
    """The fight's uid."""
    title: str = ""
    """The title to show in place of its own."""
    put_away: bool = False
    """Whether it is left out of lists."""


class TakenBack(Event, frozen=True, tag="taken_back"):
    """An undo, as format 2 stored it."""

    entry: int
    """The entry that was taken back."""


CampaignEvent = (
    Enrolled | SetOut | Returned | DowntimePlayed | Settled | Renamed | Arranged | Retired | Proposed
    | ProposalAnswered | CreaturesKept | EffectsDefined | HouseRulesSet | HomebrewKept | Planned | Labelled
    | TakenBack | Undone | Redone | EpochOpened | SecretRevealed
)  # fmt: skip


class CampaignEntry(ChainEntry, frozen=True, kw_only=True):
    events: tuple[CampaignEvent, ...]
    """What happened, in order."""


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
