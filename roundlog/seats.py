"""Seats at a campaign's table, each held with a token.

issued = seats.add(log, "Ana", plays=["Mara"])
booking = seats.find(log, issued.token)
fight.do("Mara: punch Thug", seat=booking.seat)
"""

import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from typing import cast, get_args

import msgspec
from msgspec import Struct

from roundlog.core.language.names import did_you_mean, listed, one_or_more, slug
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import seats as table
from roundlog.library.log import Log, store_of
from roundlog.projections.sight import Role, Seat
from roundlog.replay.campaign.chain import campaign_id, latest_moment

__all__ = ["Booking", "Issued", "Role", "add", "edit", "find", "list", "renew", "revoke", "strangers"]

_GM_NAMES = ("gm", "thegm")  # how the log and the narration name the GM
_ENGINE_NAME = "auto"  # and the tactics
# Greek and Cyrillic letters that are drawn as Latin ones, in one case or the other.
_LOOKALIKES = str.maketrans("αβεζηικμνορτυχавекмнорстухіјѕԍ", "abezhikmnoptyxabekmhopctyxijsg")


class Booking(Struct, frozen=True):
    """A seat in one campaign. `plays` holds fighters' ids; `added` and `revoked` are times."""

    name: str
    role: Role
    plays: tuple[str, ...]
    campaign: str
    added: str
    revoked: str | None

    @property
    def seat(self) -> Seat:
        """For the library's `seat=` and `viewer=`."""
        return Seat(self.name, self.role, frozenset(self.plays))


class Issued(Struct, frozen=True):
    """A booking and its token, which the log does not keep and cannot give again."""

    booking: Booking
    token: str

    def __repr__(self) -> str:
        return f"<Issued {self.booking.name}>"  # so that printing one does not print its token


def add(
    log: Log, name: str, role: Role = "player", *, plays: Iterable[str] = (), campaign: str = "main"
) -> Issued:
    """Add a seat. Its name goes on all that it sends, so no other in the campaign may have one like it."""
    store, campaign = store_of(log), campaign_id(store_of(log), campaign)
    name, fighters = _checked_name(name, role), _checked_fighters(log, campaign, plays, role)
    with store.writing(None):
        for other in list(log, campaign):
            if _outline(other.name) == _outline(name):
                raise Refusal(
                    "seat_taken",
                    f"The campaign {campaign} already has a seat called {quoted(other.name)}.",
                    "Choose another name, or revoke that seat. `roundlog seat renew` gives it a new link.",
                )
        token = f"rl_{secrets.token_urlsafe(24)}"
        row = table.SeatRow(key_of(token), campaign, name, role, _as_json(fighters), _now(), None)
        table.add(store, row)
    return Issued(_booking(row), token)


def list(log: Log, campaign: str = "main", *, revoked: bool = False) -> tuple[Booking, ...]:
    """A campaign's seats, oldest first. With `revoked`, those that have been revoked too."""
    rows = table.in_campaign(store_of(log), campaign_id(store_of(log), campaign))
    return tuple(_booking(row) for row in rows if revoked or row.revoked is None)


def revoke(log: Log, name: str, campaign: str = "main") -> Booking:
    """End a seat. Its token stops working on every server at once, and its name is free again."""
    store = store_of(log)
    with store.writing(None):
        row, now = _called(log, name, campaign), _now()
        table.revoke(store, row.token_hash, now)
    return _booking(row._replace(revoked=now))


def edit(log: Log, name: str, campaign: str = "main", *, plays: Iterable[str]) -> Booking:
    """Change whom a player's seat plays. Its token goes on working."""
    store = store_of(log)
    with store.writing(None):
        row = _called(log, name, campaign)
        played = _as_json(_checked_fighters(log, row.campaign, plays, cast(Role, row.role)))
        table.recast(store, row.token_hash, played)
    return _booking(row._replace(plays=played))


def strangers(log: Log, booking: Booking) -> tuple[str, ...]:
    """Warnings for the GM. A seat can be made before its fighter is, so a slip cannot be refused."""
    if booking.role == "player" and not booking.plays:
        return (f"{booking.name} plays nobody, and so can only watch.",)
    known = _known_fighters(log, booking.campaign)
    return tuple(
        f"Nobody in the party or the latest fight is {id}. {did_you_mean(id, known.values())}".strip()
        for id in booking.plays
        if known and id not in known
    )


def renew(log: Log, name: str, campaign: str = "main") -> Issued:
    """Give a seat a new token, and end its old one."""
    with store_of(log).writing(None):
        old = revoke(log, name, campaign)
        return add(log, old.name, old.role, plays=old.plays, campaign=old.campaign)


def find(log: Log, token: str) -> Booking | None:
    """The seat that a token holds, or None if it is unknown or revoked."""
    row = table.held_with(store_of(log), key_of(token))
    return _booking(row) if row else None


def key_of(token: str, booking: Booking | None = None) -> str:
    """What is kept of a token. It is 192 random bits, so a quick hash is as safe as a slow one.

    With its `booking`, it is a key that is no longer `still_held` once the seat has been edited.
    """
    key = sha256(token.encode(errors="replace")).hexdigest()
    return f"{key} {_as_json(booking.plays)}" if booking else key


def still_held(log: Log, keys: Collection[str]) -> set[str]:
    """Those of some tokens' keys whose seats have not been revoked."""
    plays = table.still_held(store_of(log), {key.partition(" ")[0] for key in keys})
    return {*plays, *(f"{key} {played}" for key, played in plays.items())}.intersection(keys)


def _called(log: Log, name: str, campaign: str) -> table.SeatRow:
    campaign, wanted = campaign_id(store_of(log), campaign), slug(name[: 20 * limits.NAME_LENGTH])
    held = [row for row in table.in_campaign(store_of(log), campaign) if row.revoked is None]
    for row in sorted(held, key=lambda row: row.name != name):
        if slug(row.name) == wanted:
            return row
    near = did_you_mean(name, [row.name for row in held])
    message = f"The campaign {campaign} has no seat called {quoted(name)}."
    raise Refusal("no_such_seat", message, f"{near}`roundlog seat list` shows its seats.")


def _known_fighters(log: Log, campaign: str) -> dict[str, str]:
    """Names by id: the party's, then those of the latest fight."""
    known: dict[str, str] = {}
    with suppress(Refusal):
        known = {id: each.name for id, each in latest_moment(store_of(log), campaign).held.members.items()}
        for fighter in log.fight(campaign=campaign).status().fighters:
            known.setdefault(fighter.id, fighter.name)
    return known


def _booking(row: table.SeatRow) -> Booking:
    plays = tuple(msgspec.json.decode(row.plays))
    return Booking(row.name, cast(Role, row.role), plays, row.campaign, row.added, row.revoked)


def _as_json(plays: tuple[str, ...]) -> str:
    return msgspec.json.encode(plays).decode()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _outline(name: str) -> str:
    """The same for names that a reader could take for each other."""
    return slug(name).replace("-", "").translate(_LOOKALIKES)


def _checked_name(name: str, role: Role) -> str:
    if role not in get_args(Role):
        raise Refusal("bad_seat", f"{quoted(role)} is not a role.", f"Use {listed(get_args(Role))}.")
    if len(name) > limits.NAME_LENGTH:
        raise limits.over_limit("That seat's name", limits.NAME_LENGTH, "characters")
    name = " ".join(name.split())
    if not (name.isprintable() and slug(name)):
        raise Refusal("bad_seat", f"{quoted(name)} cannot name a seat.", "Use printable text with a letter.")
    if _outline(name) == _ENGINE_NAME or (role != "gm" and _outline(name) in _GM_NAMES):
        message = f"A seat called {quoted(name)} would pass for someone else in the log."
        raise Refusal("bad_seat", message, "Use the name of the person who will sit there.")
    return name


def _checked_fighters(log: Log, campaign: str, plays: Iterable[str], role: Role) -> tuple[str, ...]:
    names = one_or_more(plays)
    if names and role != "player":
        raise Refusal("bad_seat", "Only a player's seat has fighters of its own.", "Leave out `plays`.")
    if len(names) > limits.FIGHTERS:
        raise limits.over_limit("The number of fighters", limits.FIGHTERS)
    for name in names:
        if len(name) > 20 * limits.NAME_LENGTH or not slug(name):
            raise Refusal("bad_seat", f"{quoted(name)} cannot be a fighter.", "Give a fighter's name or id.")
    known = _known_fighters(log, campaign) if names else {}
    by_name = {slug(name): id for id, name in reversed(known.items())}
    ids = (name if name in known else by_name.get(slug(name), slug(name)) for name in names)
    return tuple(dict.fromkeys(ids))
