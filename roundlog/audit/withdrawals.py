"""What a restore must not bring back: revoked tokens, an old host's key and erased campaigns.

A backup cannot know what was withdrawn after it was taken, but the log that it replaces does.
That log may well be damaged, so each thing is asked of it apart from the rest.
"""

from collections.abc import Iterable

from msgspec import Struct

from roundlog.events.entry import identity
from roundlog.events.refusal import past_damage
from roundlog.events.stores import changes, directory, erasing, seats
from roundlog.events.stores.contract import Store, erased_digest

_REMEMBER = "INSERT INTO erased (id, uid) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET uid = excluded.uid"


class Revived(Struct, frozen=True):
    """A campaign that came back with no log to say what had become of it since the backup."""

    id: str
    """The campaign's id."""
    title: str
    """Its title."""
    seats: int
    """How many of its seats have a token that works."""


def keep_withdrawn(replaced: Store, restored: Store) -> tuple[str, ...]:
    """Withdraw from the restored log what the replaced one had. It gives the ids of the campaigns erased."""
    with restored.writing(None):
        erased = tuple(
            each.id for each in directory.everything(restored) if _is_gone(each.id, replaced, restored)
        )
        for id in erased:
            erasing.erase(restored, id)
        later: dict[str, dict[str, seats.SeatRow]] = {}
        for row in seats_of(replaced):
            later.setdefault(row.campaign, {})[row.token_hash] = row
        for each in directory.everything(restored):
            _keep_revoked(each.id, later.get(each.id, {}), replaced, restored)
        if replaced.holds(3):
            _keep_hosts_own(replaced, restored)
        _remember_revoked(replaced, restored)
    return erased


def revived(replaced: Store | None, restored: Store) -> tuple[Revived, ...]:
    """The restored campaigns that the replaced log did not hold."""
    return tuple(
        Revived(each.id, each.title, sum(not row.revoked for row in seats.in_campaign(restored, each.id)))
        for each in directory.everything(restored)
        if not replaced or erasing.marks_of(restored, each.id).isdisjoint(_marks(replaced, each.id))
    )


def has_key(store: Store) -> bool:
    with past_damage():
        return store.holds(3) and bool(store.execute("SELECT 1 FROM host_key"))
    return False


def seats_of(store: Store) -> list[seats.SeatRow]:
    with past_damage():
        return seats.everything(store)
    return []


def _marks(store: Store, campaign: str) -> set[str]:
    with past_damage():
        return erasing.marks_of(store, campaign)
    return set()


def _any_erased(store: Store, ids: Iterable[str]) -> bool:
    with past_damage():
        return any(map(store.was_erased, ids))
    return False


def _is_gone(campaign: str, replaced: Store, restored: Store) -> bool:
    """An id such as `main` may be another group's, and an erased campaign may have been imported again."""
    marks = erasing.marks_of(restored, campaign)
    return _any_erased(replaced, marks) and marks.isdisjoint(_marks(replaced, campaign))


def _keep_revoked(campaign: str, later: dict[str, seats.SeatRow], replaced: Store, restored: Store) -> None:
    """A seat that was renewed keeps its new token, so that nobody is locked out."""
    earlier = {row.token_hash: row for row in seats.in_campaign(restored, campaign)}
    new = [row for key, row in later.items() if key not in earlier and row.revoked is None]
    for key, row in earlier.items():
        if row.revoked:
            continue
        if (since := later.get(key)) and since.revoked:
            seats.revoke(restored, key, since.revoked)
            for heir in new:
                if heir.role == since.role and identity(heir.name, heir.person) == identity(
                    since.name, since.person
                ):
                    seats.add(restored, row._replace(token_hash=heir.token_hash, added=heir.added))
        elif not since and _any_erased(replaced, (erasing.mark(key), _revocation(key))):
            seats.revoke(restored, key, row.added)


def _remember_revoked(replaced: Store, restored: Store) -> None:
    """A seat that this backup lacks may be in the next one that is tried."""
    here = {row.token_hash for row in seats.everything(restored)}
    for row in seats_of(replaced):
        if row.revoked and row.token_hash not in here:
            restored.execute(_REMEMBER, (erased_digest(_revocation(row.token_hash)), ""))


def _revocation(key: str) -> str:
    return f"revoked:{key}"


def _keep_hosts_own(replaced: Store, restored: Store) -> None:
    """The host's key, the ids that are spent, and the numbers that the host's stream has already used."""
    with past_damage():
        for key in replaced.execute("SELECT token_hash FROM host_key"):
            restored.execute("DELETE FROM host_key")
            restored.execute("INSERT INTO host_key (token_hash) VALUES (?)", key)
    with past_damage():
        for row in replaced.execute("SELECT id, uid FROM erased"):
            restored.execute(_REMEMBER, row)
    with past_damage():
        if (used := changes.last_number(replaced)) > changes.last_number(restored):
            restored.number_after(used)
