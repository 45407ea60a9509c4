"""What a restore must not bring back: revoked tokens, an old host's key and erased campaigns.

A backup cannot know what was withdrawn after it was taken, but the log that it replaces does.
"""

from roundlog.events.entry import identity
from roundlog.events.stores import changes, directory, erasing, seats
from roundlog.events.stores.contract import Store


def keep_withdrawn(replaced: Store, restored: Store) -> tuple[str, ...]:
    """Withdraw from the restored log what the replaced one had. It gives the ids of the campaigns erased."""
    with restored.writing(None):
        erased = tuple(
            each.id for each in directory.everything(restored) if _is_gone(each.id, replaced, restored)
        )
        for id in erased:
            erasing.erase(restored, id)
        for each in directory.everything(restored):
            _keep_revoked(each.id, replaced, restored)
        if replaced.holds(3):
            _keep_hosts_own(replaced, restored)
    return erased


def _is_gone(campaign: str, replaced: Store, restored: Store) -> bool:
    """An id such as `main` may be another group's, and an erased campaign may have been imported again."""
    marks = erasing.marks_of(restored, campaign)
    return any(map(replaced.was_erased, marks)) and marks.isdisjoint(erasing.marks_of(replaced, campaign))


def _keep_revoked(campaign: str, replaced: Store, restored: Store) -> None:
    """A seat that was renewed keeps its new token, so that nobody is locked out."""
    later = {row.token_hash: row for row in seats.in_campaign(replaced, campaign)}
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
        elif not since and replaced.was_erased(erasing.mark(key)):
            seats.revoke(restored, key, row.added)


def _keep_hosts_own(replaced: Store, restored: Store) -> None:
    """The host's key, the ids that are spent, and the numbers that the host's stream has already used."""
    for key in replaced.execute("SELECT token_hash FROM host_key"):
        restored.execute("DELETE FROM host_key")
        restored.execute("INSERT INTO host_key (token_hash) VALUES (?)", key)
    for row in replaced.execute("SELECT id, uid FROM erased"):
        restored.execute("INSERT INTO erased (id, uid) VALUES (?, ?) ON CONFLICT DO NOTHING", row)
    if (used := changes.last_number(replaced)) > changes.last_number(restored):
        restored.number_after(used)
