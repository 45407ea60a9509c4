"""The record, which undo never takes back: the dice's secrets, requests, rulings and undo itself."""

from typing import Literal

from roundlog.events.commands import Wish
from roundlog.events.stored import Event
from roundlog.events.vocabulary.inputs import Input

Verdict = Literal["uphold", "reroll", "correct", "bonus", "amend", "insert", "erase", "refuse", "lift"]


class EpochOpened(Event, frozen=True, tag="epoch_opened"):
    """The engine committed to a new secret for its dice."""

    commitment: str
    """The SHA-256 of the secret, in hex."""
    algorithm: str
    """How faces are made from the secret."""
    seeded: bool = False
    """Whether the secret came from a seed."""
    hidden: bool = False
    """Whether it is for the dice that players cannot see."""


class DiceCut(Event, frozen=True, tag="dice_cut"):
    """Someone mixed their words into all later engine dice."""

    words: str
    """Those words."""


class SecretRevealed(Event, frozen=True, tag="secret_revealed"):
    """A dice secret was revealed, so that its rolls can be checked."""

    commitment: str
    """The SHA-256 of the secret, in hex."""
    secret: str
    """The secret, in hex."""
    hidden: bool = False
    """Whether it was for the dice that players cannot see."""


class Disputed(Event, frozen=True, tag="disputed"):
    """Someone made a request about a roll."""

    roll: int
    """The roll's number."""
    fighter: str
    """The id of whoever made the roll."""
    by: str
    """Who sent the request."""
    reason: str
    """Their reason."""
    wants: Wish | None = None
    """The ruling that they ask for."""
    id: int = 0
    """The request's id, which is the number of its entry. Formats 1 and 2 do not store it."""
    person: str = ""
    """The host's own id for its sender, if their seat has one. Other players are not told it."""


class RequestWithdrawn(Event, frozen=True, tag="request_withdrawn"):
    """Whoever made a request took it back before it was answered."""

    request: int
    """The request's id."""
    roll: int
    """The number that its roll then had."""
    fighter: str
    """The id of whoever made the roll."""


class Ruled(Event, frozen=True, tag="ruled"):
    """The GM made a ruling. Its id is the number of its own entry."""

    roll: int
    """The roll that it is about, or 0."""
    fighter: str
    """Whose roll or choice it is about. It is empty for a ruling on the GM's word."""
    verdict: Verdict
    """The kind of ruling. A `lift` takes back an earlier one."""
    reason: str = ""
    """The GM's reason."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    entry: int = 0
    """The entry that it is about or, for a `lift`, the id of the ruling that is taken back."""
    was: Input | None = None
    """The choice, roll or word before the ruling."""
    now: Input | None = None
    """The same afterwards, or null if it was erased."""
    settles: tuple[int, ...] | None = None
    """The ids of the requests that it answers. In formats 1 and 2 it answers all on its roll."""
    restored: tuple[int, ...] = ()
    """The void rolls that count again."""


class WentBack(Event, frozen=True, tag="went_back"):
    """An undo to just after a blow, whose entry plays the fight again that far."""

    blow: str
    """The blow's id."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    lifted: tuple[int, ...] = ()
    """The rulings that no longer stand."""


class Undone(Event, frozen=True, tag="undone"):
    """Play went back to an earlier entry."""

    to: int
    """The entry at which play now stands."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    restored: tuple[int, ...] = ()
    """The void rolls that count again."""
    lifted: tuple[int, ...] = ()
    """The rulings that no longer stand."""
    reinstated: tuple[int, ...] = ()
    """The rulings that stand again."""


class Redone(Event, frozen=True, tag="redone"):
    """An undo was taken back."""

    to: int
    """The entry at which play now stands."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    restored: tuple[int, ...] = ()
    """The void rolls that count again."""
    lifted: tuple[int, ...] = ()
    """The rulings that no longer stand."""
    reinstated: tuple[int, ...] = ()
    """The rulings that stand again."""
