"""Which campaigns there are, and which one a name means.

A campaign's id is made once, and no other name can come to mean it. A name that is already plain, such as
`spring`, is its own id. Any other gets a digest of its exact text, so `aB3x` is never taken for `ab3x`.

Campaigns that were made by formats 1 and 2 have no row here. Their id is their name in lower
case, and the first spelling that is written with becomes their name.
"""

import secrets
import unicodedata
from datetime import UTC, datetime
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from roundlog.events.entry import could_be_id
from roundlog.events.refusal import Refusal, quoted

if TYPE_CHECKING:
    from roundlog.events.stores.contract import Store

MAIN = "main"

_STEM_LENGTH = 60
_LIST_THEM = "List the campaigns for their ids."


class Listing(NamedTuple):
    id: str
    title: str
    name: str | None  # what else it may be called by. One that a host created has only its id
    likeness: str  # its title in lower case, which no new name may share
    created: str


_COLUMNS = ", ".join(Listing._fields)


def resolve(store: "Store", typed: str, likeness: str) -> str:
    """The id of the campaign that an id or a name means, whether or not it has begun."""
    name = _tidy(typed)
    if name in ("", MAIN):
        return MAIN
    own = name if name == likeness else _id_from(likeness, sha256(name.encode(errors="replace")).hexdigest())
    for id in dict.fromkeys([name, own]):
        if could_be_id(id) and exists(store, id):
            return id
    alike = _listings(store, "likeness = ?", likeness)
    if named := [each.id for each in alike if each.name == name]:
        return named[0]
    if likeness and exists(store, likeness) and not _listings(store, "id = ?", likeness):
        return likeness
    if alike and alike[0].name is None:
        message = f"A campaign has the title {quoted(alike[0].title)}, and only its id finds it."
        hint = f"For that campaign write {quoted(alike[0].id)}." if len(alike) == 1 else _LIST_THEM
        raise Refusal("name_taken", message, hint)
    if alike:
        raise Refusal(
            "name_taken",
            f"{quoted(name)} is not the campaign {quoted(alike[0].title)}, and is too like it to be another.",
            f"For that campaign write {quoted(alike[0].name)}.",
        )
    if store.was_erased(f"campaign:{own}"):
        raise no_such_campaign(name)
    return own


def register(store: "Store", typed: str, likeness: str) -> str:
    """As `resolve`, for a write that may be the campaign's first. Hold the lock on new fights."""
    id, name = resolve(store, typed, likeness), _tidy(typed) or MAIN
    # An old campaign that is written to by its id keeps its claim to the name that it was given.
    if not _listings(store, "id = ?", id) and not (name == id and exists(store, id)):
        _add(store, Listing(id, name, name, likeness or MAIN * (id == MAIN), _now()))
    return id


def create(store: "Store", title: str, likeness: str) -> str:
    """A new campaign's id, whatever others have that title. Hold the lock on new fights."""
    _add(
        store, listing := Listing(_id_from(likeness, secrets.token_hex(6), 12), title, None, likeness, _now())
    )
    return listing.id


def adopt(store: "Store", id: str, title: str, name: str | None, likeness: str) -> None:
    """List an imported campaign, unless it has a title here. Its name cannot be taken from another."""
    if not _listings(store, "id = ?", id):
        is_taken = name and (name == likeness or _listings(store, "name = ?", name))
        _add(store, Listing(id, title, id if is_taken else name, likeness, ""))


def exists(store: "Store", id: str) -> bool:
    tables = _tables(store)
    found = " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE {column} = ?)" for table, column in tables)
    return bool(store.execute(f"SELECT {found}", [id] * len(tables))[0][0])


def listing(store: "Store", id: str) -> Listing:
    return next(iter(_listings(store, "id = ?", id)), _unlisted(id))


def everything(store: "Store") -> list[Listing]:
    """Every campaign, oldest first."""
    listed = {each.id: each for each in _listings(store, "1 = 1")}
    ids = store.execute(" UNION ".join(f"SELECT {column} FROM {table}" for table, column in _tables(store)))
    return sorted(
        (listed.get(id) or _unlisted(id) for (id,) in ids), key=lambda each: (each.created, each.id)
    )


def no_such_campaign(typed: str) -> Refusal:
    return Refusal("no_such_campaign", f"There is no campaign {quoted(typed)}.", _LIST_THEM)


def _tables(store: "Store") -> list[tuple[str, str]]:
    """Each column in which a campaign's id shows that it has begun."""
    since = {
        ("directory", "id"): 3,
        ("fights", "campaign"): 1,
        ("seats", "campaign"): 1,
        ("campaigns", "name"): 2,
    }
    return [column for column, format in since.items() if store.holds(format)]


def _listings(store: "Store", where: str, *values: str) -> list[Listing]:
    sql = f"SELECT {_COLUMNS} FROM directory WHERE {where} ORDER BY created"
    return list(map(Listing._make, store.execute(sql, values))) if store.holds(3) else []


def _add(store: "Store", listing: Listing) -> None:
    store.execute(f"INSERT INTO directory ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", listing)


def _unlisted(id: str) -> Listing:
    return Listing(id, id, id, id, "")


def _id_from(likeness: str, digits: str, length: int = 8) -> str:
    return f"{likeness[:_STEM_LENGTH].rstrip('-') or 'campaign'}-{digits[:length]}"


def _tidy(name: str) -> str:
    """The same text, however a keyboard composed its accents."""
    return unicodedata.normalize("NFC", name.strip())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
