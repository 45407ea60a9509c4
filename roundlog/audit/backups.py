"""A whole log as one SQLite file, with its dice secrets and its seats."""

import os
from contextlib import closing

from msgspec import Struct

from roundlog.audit.copying import copy_entries
from roundlog.audit.outfile import whole_file
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import Store
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.library.log import Log, store_of


class Backup(Struct, frozen=True):
    fights: int
    entries: int


def backup(log: Log, file: str | os.PathLike[str], *, force: bool = False) -> Backup:
    """Copy a log, while others write, to a file that only its owner can read. Only `force` overwrites."""
    store = store_of(log)
    with whole_file(file, store, force=force, private=True) as draft:
        if isinstance(store, SqliteStore):
            store.copy_to(str(draft))
        with closing(SqliteStore(str(draft))) as copy:
            if not isinstance(store, SqliteStore):
                _copy_rows(store, copy)
            if damage := copy.damage():  # it must not take a sound backup's place
                message = f"The log is damaged, so no backup was made: {damage}"
                raise Refusal("damaged_log", message, "Save what is sound with `roundlog export`.")
            [counts] = copy.execute("SELECT (SELECT count(*) FROM fights), (SELECT count(*) FROM entries)")
    return Backup(*counts)


def _copy_rows(store: Store, copy: SqliteStore) -> None:
    """Secrets come after entries, so that an entry written meanwhile never lacks its secret."""
    with copy.writing(None):
        for fight in store.fights():
            copy.add_fight(fight)
            copy_entries(store, fight.id, copy, fight.id)
        for table in ("secrets", "seats"):
            columns = [name for (name,) in copy.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            names, marks = ", ".join(columns), ", ".join("?" * len(columns))
            for row in store.execute(f"SELECT {names} FROM {table}"):
                copy.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", row)
