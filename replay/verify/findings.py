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
    """Something that is wrong: with an entry, a whole fight, or (with neither named) the database.

    With a `campaign`, it is in that campaign's own chain.
    """

    fight: str | None
    entry: int | None
    check: Check
    message: str
    detail: str = ""  # for the GM alone
    campaign: str | None = None


class Unchecked(Struct, frozen=True):
    """Something that has to be taken on trust."""

    reason: Doubt
    message: str


class FightCheck(Struct, frozen=True):
    """How far one fight was found sound. Checking stops at its first bad entry."""

    fight: str
    entries: int  # that passed every check
    rolls: int  # by the engine, and true to a revealed secret
    replayed: bool  # whether the rules were there to play it again
    faults: tuple[Fault, ...]
    unchecked: tuple[Unchecked, ...]
    vouched: int = 0  # the entries that a checkpoint confirms


class CampaignCheck(Struct, frozen=True):
    """How far a campaign's own chain was found sound."""

    campaign: str
    entries: int
    faults: tuple[Fault, ...]
    unchecked: tuple[Unchecked, ...]
    vouched: int = 0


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


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
