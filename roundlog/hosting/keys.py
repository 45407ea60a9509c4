"""The host's key, which makes, lists and erases campaigns over HTTP. The log keeps only its hash."""

from roundlog import seats
from roundlog.library.log import Log, store_of


def new_key(log: Log) -> str:
    """Make the host's key, which ends any earlier one. It is given only this once."""
    store, token = store_of(log), seats.new_token()
    with store.writing(None):
        store.execute("DELETE FROM host_key")
        store.execute("INSERT INTO host_key (token_hash) VALUES (?)", (seats.key_of(token),))
    return token


def holds_key(log: Log, digest: str) -> bool:
    """Whether `seats.key_of` a token is the host's key. There is none until `new_key` makes one."""
    store = store_of(log)
    return store.holds(3) and bool(store.execute("SELECT 1 FROM host_key WHERE token_hash = ?", (digest,)))


def is_hosted(log: Log) -> bool:
    """Whether the log serves a host's groups: it has a host's key, or a campaign that was created."""
    store = store_of(log)
    either = "SELECT 1 FROM host_key UNION ALL SELECT 1 FROM directory WHERE name IS NULL LIMIT 1"
    return store.holds(3) and bool(store.execute(either))
