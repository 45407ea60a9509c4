"""What verification finds. Only a fault's `detail` may hold a fighter's name or numbers."""

from typing import Literal

from msgspec import Struct

Check = Literal["storage", "chain", "timeline", "dice", "phases", "rules", "snapshot", "checkpoint", "roster"]
Doubt = Literal[
    "secret_not_revealed", "table_dice", "set_by_gm", "seeded_dice", "unknown_algorithm", "secret_changed",
    "hidden_secret_kept", "totals",
    "rules_absent", "other_revision", "survivors", "between_fights", "earlier_entries",
]  # fmt: skip


class Fault(Struct, frozen=True):
    """Something that is wrong with an entry, a whole chain or the database."""

    fight: str | None
    """The id of the fight that it is in, if any."""
    entry: int | None
    """The entry that it is in, if any."""
    check: Check
    """The check that failed."""
    message: str
    """What is wrong, in words that anyone may see."""
    detail: str = ""
    """More about it, for the GM alone."""
    campaign: str | None = None
    """The campaign's id, if it is in that campaign's own chain."""


class Unchecked(Struct, frozen=True):
    """Something that has to be taken on trust."""

    reason: Doubt
    """Why it could not be checked."""
    message: str
    """The same, in words."""


class FightCheck(Struct, frozen=True):
    """How far one fight was found sound. Checking stops at its first bad entry."""

    fight: str
    """The fight's id."""
    entries: int
    """How many of its entries passed every check."""
    rolls: int
    """How many engine rolls were found true to a revealed secret."""
    replayed: bool
    """Whether its rule system was there to play it again."""
    faults: tuple[Fault, ...]
    """What is wrong with it."""
    unchecked: tuple[Unchecked, ...]
    """What had to be taken on trust."""
    vouched: int = 0
    """How many of its entries a checkpoint confirms."""


class CampaignCheck(Struct, frozen=True):
    """How far a campaign's own chain was found sound."""

    campaign: str
    """The campaign's id."""
    entries: int
    """How many of its entries passed every check."""
    faults: tuple[Fault, ...]
    """What is wrong with it."""
    unchecked: tuple[Unchecked, ...]
    """What had to be taken on trust."""
    vouched: int = 0
    """How many of its entries a checkpoint confirms."""


class Unsound(Exception):
    """The entry in hand fails a check. `problem` follows the words "Entry N"."""

    def __init__(self, check: Check, problem: str, detail: str = "") -> None:
        super().__init__(problem)
        self.check: Check = check
        self.problem = problem
        self.detail = detail

    def at(self, fight: str, entry: int) -> Fault:
        return Fault(fight, entry, self.check, f"Entry {entry} {self.problem}.", self.detail)

    def in_campaign(self, campaign: str, entry: int) -> Fault:
        message = f"Entry {entry} of the campaign {campaign} {self.problem}."
        return Fault(None, entry, self.check, message, self.detail, campaign)
