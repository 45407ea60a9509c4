"""Seats at a campaign's table, each held with a token.

issued = seats.add(log, "Ana", plays=["Mara"])
booking = seats.find(log, issued.token)
fight.do("Mara: punch Thug", seat=booking.seat)
"""

import secrets
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from typing import cast, get_args

import msgspec
from msgspec import Struct

from roundlog.core.language.names import did_you_mean, listed, one_or_more, slug
from roundlog.events import limits
from roundlog.events.entry import BY_FIRST_NAME, identity
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import directory
from roundlog.events.stores import seats as table
from roundlog.library import namesakes, slips
from roundlog.library.arguments import checking, wrong_type
from roundlog.library.log import Log, store_of
from roundlog.library.waiting import reseating
from roundlog.projections.sight import Role, Seat
from roundlog.replay.campaign.finding import campaign_id
from roundlog.replay.campaign.timeline import held_by
from roundlog.replay.timeline import Timeline

__all__ = [
    "Booking",
    "Issued",
    "Role",
    "add",
    "edit",
    "find",
    "list",
    "of_person",
    "renew",
    "revoke",
    "strangers",
]

_GM_NAMES = ("gm", "thegm")  # how the log and the narration name the GM
_ENGINE_NAME = "auto"  # and the tactics
# Greek and Cyrillic letters that are drawn as Latin ones, in one case or the other.
_LOOKALIKES = str.maketrans("αβεζηικμνορτυχавекмнорстухіјѕԍ", "abezhikmnoptyxabekmhopctyxijsg")


class Booking(Struct, frozen=True):
    """A seat in one campaign."""

    name: str
    """It goes on all that the seat sends."""
    role: Role
    """A GM may do anything, a player acts for their own fighters, and a spectator reads."""
    plays: tuple[str, ...]
    """The ids of a player's own fighters."""
    campaign: str
    """The campaign's id."""
    added: str
    """When its token was made, in ISO 8601."""
    revoked: str | None
    """When it was revoked, or null while it is held."""
    person: str | None = None
    """The host's own id for whoever sits there. A seat renamed without one gets one like `seat:Ana`."""

    @property
    def seat(self) -> Seat:
        """For the library's `seat=` and `viewer=`. It is good in this campaign alone."""
        return Seat(self.name, self.role, frozenset(self.plays), self.campaign, self.person or "")


class Issued(Struct, frozen=True):
    """A booking and its token, which the log does not keep and cannot give again."""

    booking: Booking
    """The seat."""
    token: str
    """Whoever has it holds the seat."""

    def __repr__(self) -> str:
        return f"<Issued {self.booking.name}>"  # so that printing one does not print its token


@checking
def add(
    log: Log,
    name: str,
    role: Role = "player",
    *,
    plays: Iterable[str] = (),
    campaign: str = "main",
    person: str | None = None,
) -> Issued:
    """Add a seat. `person` is your own id for whoever sits there, by which the seat can be found.

    Its name goes on all that it sends, so no other seat in the campaign may have one like it. Seats that
    each have a `person` may even have the same name. A seat can begin a named campaign, but what looks like
    a slip for another campaign is refused.
    """
    store, name, person = store_of(log), _checked_name(name, role), _checked_person(person)
    if not campaign.strip():  # an unset variable, most likely, which must not seat a stranger in `main`
        raise Refusal("bad_seat", "A seat needs a campaign.", "Give a campaign's id, or else `main`.")
    with store.writing(None), reseating(store, id := campaign_id(store, campaign)):
        slips.check_meant(store, id, campaign, is_gm=role == "gm")
        fighters = _checked_fighters(log, id, plays, role)
        campaign, token = directory.register(store, campaign, slug(campaign)), new_token()
        person = person or _unless_borne_before(log, campaign, name)
        row = table.SeatRow(key_of(token), campaign, name, role, _as_json(fighters), _now(), None, person)
        _check_apart(row, _held(log, campaign))
        table.add(store, row)
    return Issued(_booking(row), token)


@checking
def list(log: Log, campaign: str = "main", *, revoked: bool = False) -> tuple[Booking, ...]:
    """A campaign's seats, oldest first. With `revoked`, those that have been revoked too."""
    rows = table.in_campaign(store_of(log), campaign_id(store_of(log), campaign))
    return tuple(_booking(row) for row in rows if revoked or row.revoked is None)


@checking
def revoke(log: Log, name: str, campaign: str = "main") -> Booking:
    """End a seat, given by its name or its `person`. Its token stops working on every server at once."""
    store = store_of(log)
    with reseating(store, campaign_id(store, campaign)):
        row, now = _called(log, name, campaign), _now()
        table.revoke(store, row.token_hash, now)
    return _booking(row._replace(revoked=now))


@checking
def edit(
    log: Log,
    name: str,
    campaign: str = "main",
    *,
    plays: Iterable[str] | None = None,
    rename: str | None = None,
) -> Booking:
    """Change whom a seat plays, or its name. Its token goes on working, and past entries keep their name."""
    store = store_of(log)
    with reseating(store, campaign_id(store, campaign)):
        row = _called(log, name, campaign)
        role = cast(Role, row.role)
        if plays is not None:
            fighters = _checked_fighters(log, row.campaign, plays, role, _booking(row).plays)
            row = row._replace(plays=_as_json(fighters))
        if rename is not None:
            if (rename := _checked_name(rename, role)) != row.name:
                row = row._replace(name=rename, person=identity(row.name, row.person))
            _check_apart(row, _held(log, row.campaign))
        table.update(store, row)
    return _booking(row)


def strangers(log: Log, booking: Booking) -> tuple[str, ...]:
    """Warnings for the GM. A seat can be made before its fighter is, so a slip cannot be refused."""
    if booking.role == "player" and not booking.plays:
        return (f"{booking.name} plays nobody yet. They can watch, and send the GM a hero.",)
    known = _known_fighters(log, booking.campaign)
    return tuple(
        f"Nobody in the party or the latest fight is {id}. {did_you_mean(id, known.values())}".strip()
        for id in booking.plays
        if known and id not in known
    )


@checking
def renew(log: Log, name: str, campaign: str = "main") -> Issued:
    """Give a seat a new token, and end its old one."""
    store, token = store_of(log), new_token()
    with store.writing(None):
        old, now = _called(log, name, campaign), _now()
        table.revoke(store, old.token_hash, now)
        table.add(store, row := old._replace(token_hash=key_of(token), added=now))
    return Issued(_booking(row), token)


@checking
def find(log: Log, token: str) -> Booking | None:
    """The seat that a token holds, or None if it is unknown or revoked."""
    rows = table.held_with(store_of(log), [key_of(token)])
    return _booking(rows[0]) if rows else None


@checking
def of_person(log: Log, person: str, campaign: str = "main") -> Booking | None:
    """The seat that one of your own users holds in a campaign, if any. An erased campaign is refused."""
    return next((each for each in list(log, campaign) if each.person == person), None)


def in_campaign(log: Log, id: str) -> Sequence[Booking]:
    """As `list`, for a campaign's exact id. One that has been erased has none."""
    return tuple(map(_booking, _held(log, id)))


def new_token() -> str:
    return f"rl_{secrets.token_urlsafe(24)}"


def key_of(token: str) -> str:
    """What is kept of a token. It is 192 random bits, so a quick hash is as safe as a slow one."""
    return sha256(token.encode(errors="replace")).hexdigest()


def still_held(log: Log, keys: Collection[str]) -> dict[str, Booking]:
    """The seats that some tokens' keys still hold, as they now are."""
    return {row.token_hash: _booking(row) for row in table.held_with(store_of(log), keys)}


def _held(log: Log, campaign: str) -> Sequence[table.SeatRow]:
    return [row for row in table.in_campaign(store_of(log), campaign) if row.revoked is None]


def _called(log: Log, name: str, campaign: str) -> table.SeatRow:
    """By its person, or else its name. A name that is not exact never finds a seat that has a person."""
    campaign, wanted = campaign_id(store_of(log), campaign), slug(name[: 20 * limits.NAME_LENGTH])
    held = _held(log, campaign)
    fitting = [row for row in held if name in (row.person, row.name)] or [
        row for row in held if not _is_vouched_for(row) and slug(row.name) == wanted
    ]
    if len(fitting) > 1 and fitting[0].person:
        hint = f"Give the person's id: {listed(quoted(row.person) for row in fitting)}."
        raise Refusal("ambiguous_name", f"Several seats are called {quoted(name)}.", hint)
    if fitting:
        return fitting[0]
    if not directory.exists(store_of(log), campaign):
        message = f"There is no campaign {quoted(campaign)}, and so no seat called {quoted(name)}."
        raise Refusal("no_such_seat", message, "Name the seat's campaign.")
    near = did_you_mean(name, [row.name for row in held])
    message = f"The campaign {campaign} has no seat called {quoted(name)}."
    raise Refusal("no_such_seat", message, f"{near}List its seats for their names.")


def _check_apart(row: table.SeatRow, others: Iterable[table.SeatRow]) -> None:
    """No name may be another's id, and no seat may pass for another unless the host vouches for both."""
    for other in others:
        if other.token_hash == row.token_hash:
            continue
        if row.person and row.person == other.person:
            message = f"{quoted(row.person)} already has a seat in the campaign {row.campaign}."
            raise Refusal("seat_taken", message, "Edit that seat, or renew it for a new link.")
        if row.person == other.name:
            message = f"The id {quoted(row.person)} is another seat's name, and would find either seat."
            raise Refusal("seat_taken", message, "Rename that seat first.")
        if row.name == other.person:
            message = f"The name {quoted(row.name)} is another person's id, and would find either seat."
            raise Refusal("seat_taken", message, "Choose another name.")
        if _outline(other.name) == _outline(row.name) and not all(map(_is_vouched_for, (row, other))):
            raise Refusal(
                "seat_taken",
                f"The campaign {row.campaign} already has a seat called {quoted(other.name)}.",
                "Choose another name, or revoke that seat. Renewing it gives it a new link.",
            )


def _is_vouched_for(row: table.SeatRow) -> bool:
    return not identity(row.name, row.person).startswith(BY_FIRST_NAME)


def _unless_borne_before(log: Log, campaign: str, name: str) -> str | None:
    """An id for a new seat that takes a renamed seat's first name, so that it inherits nothing."""
    usual = identity(name, None)
    is_taken = any(row.person == usual for row in table.in_campaign(store_of(log), campaign))
    return f"{usual}:{secrets.token_hex(4)}" if is_taken else None


def _known_fighters(log: Log, campaign: str) -> dict[str, str]:
    """Names by id: the party's, then those of the latest fight."""
    known: dict[str, str] = {}
    with suppress(Refusal):
        known = {id: each.name for id, each in held_by(store_of(log), campaign).members.items()}
        # Not through the fight's own lock, which must never be taken after the store's.
        if fight := store_of(log).latest_fight(campaign):
            timeline = Timeline(store_of(log), fight.id)
            for fighter in timeline.at(store_of(log).last(fight.id)[0]).combat.fighters.values():
                known.setdefault(fighter.id, fighter.name)
    return known


def _booking(row: table.SeatRow) -> Booking:
    plays = tuple(msgspec.json.decode(row.plays))
    return Booking(row.name, cast(Role, row.role), plays, row.campaign, row.added, row.revoked, row.person)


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


def _checked_person(person: str | None) -> str | None:
    if person is not None and not (person.strip() and person.isprintable()):
        raise Refusal("bad_seat", f"{quoted(person)} cannot be a person's id.", "Use printable text.")
    if person and person.startswith(BY_FIRST_NAME):
        raise Refusal(
            "bad_seat", f"Ids that begin with {BY_FIRST_NAME} are roundlog's own.", "Use another prefix."
        )
    if person and len(person) > limits.NAME_LENGTH:
        raise limits.over_limit("That person's id", limits.NAME_LENGTH, "characters")
    return person


def _checked_fighters(
    log: Log, campaign: str, plays: Iterable[str], role: Role, had: Collection[str] = ()
) -> tuple[str, ...]:
    names = one_or_more(plays)
    if names and role != "player":
        raise Refusal("bad_seat", "Only a player's seat has fighters of its own.", "Leave out `plays`.")
    if len(names) > limits.FIGHTERS:
        raise limits.over_limit("The number of fighters", limits.FIGHTERS)
    for name in names:
        if not isinstance(name, str):
            raise wrong_type("plays", name, (str,))
        if len(name) > 20 * limits.NAME_LENGTH or not slug(name):
            raise Refusal("bad_seat", f"{quoted(name)} cannot be a fighter.", "Give a fighter's name or id.")
    known = _known_fighters(log, campaign) if names else {}
    by_name = {slug(name): id for id, name in reversed(known.items())}
    members = held_by(store_of(log), campaign).members if names else {}
    party = {slug(each.name): id for id, each in members.items()}  # who come before any namesake in a fight
    exact = {id: id for id in known} | party | {id: id for id in members}
    ids = [exact.get(name) or party.get(slug(name)) or by_name.get(slug(name), slug(name)) for name in names]
    namesakes.check_given(store_of(log), campaign, [id for id in ids if id not in members and id not in had])
    return tuple(dict.fromkeys(ids))
