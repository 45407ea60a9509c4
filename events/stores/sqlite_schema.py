"""The tables of a SQLite log, as sqlite-utils migrations. A released one is never changed."""

from typing import TYPE_CHECKING

from roundlog.events.stores import generations
from roundlog.events.stores.shared_schema import NOTE_SENDER, NUMBER_OLD_ENTRIES, OLD_ACTS, senders_of

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = 0x526C6F67  # "Rlog", in the file's header


def migrate(db: "Database") -> None:
    """Bring a log up to date, inside the caller's transaction."""
    from sqlite_utils import Migrations  # here, because most commands open a log that is up to date

    migrations = Migrations("roundlog")
    migrations()(format_1)
    migrations()(format_2)
    migrations()(format_3)
    migrations.apply(db)


def format_1(db: "Database") -> None:
    db.table("fights").create(
        {"number": int, "id": str, "uid": str, "campaign": str},
        pk="number",
        not_null=["id", "uid", "campaign"],
    )
    db.table("fights").create_index(["id"], unique=True)
    db.table("fights").create_index(["uid"], unique=True)
    db.table("fights").create_index(["campaign"])
    db.table("entries").create(
        {"fight": str, "seq": int, "body": str, "hash": str, "sender": str, "command_id": str},
        pk=("fight", "seq"),
        not_null=["fight", "seq", "body", "hash"],
    )
    db.execute(
        "CREATE INDEX entries_by_command_id ON entries (sender, command_id, fight)"
        " WHERE command_id IS NOT NULL"
    )
    db.table("secrets").create(
        {"fight": str, "commitment": str, "secret": str}, pk=("fight", "commitment"), not_null=["secret"]
    )
    db.table("snapshots").create(
        {"fight": str, "version": int, "seq": int, "hash": str, "body": bytes},
        pk=("fight", "version", "seq"),
    )
    db.table("seats").create(
        {"token_hash": str, "campaign": str, "name": str, "role": str, "plays": str, "added": str}
        | {"revoked": str},
        pk="token_hash",
        not_null=["token_hash", "campaign", "name", "role", "plays", "added"],
    )
    # One number that tells a watcher whether any seat has changed, however many there are.
    db.table("seat_changes").create({"total": int}, not_null=["total"])
    db.execute("INSERT INTO seat_changes VALUES (0)")
    for change in ("INSERT", "UPDATE", "DELETE"):
        db.execute(
            f"CREATE TRIGGER seats_after_{change.lower()} AFTER {change} ON seats"
            " BEGIN UPDATE seat_changes SET total = total + 1; END"
        )
    db.create_view(
        "events",
        "SELECT fight, seq, event.key AS position, json_extract(event.value, '$.type') AS type,"
        " event.value AS data, json_extract(body, '$.at') AS at, json_extract(body, '$.by') AS sender"
        " FROM entries, json_each(body, '$.events') AS event",
    )
    _append_only(db, "fights", "number = NEW.number OR id = NEW.id OR uid = NEW.uid")
    _append_only(db, "entries", "fight = NEW.fight AND seq = NEW.seq OR rowid = NEW.rowid")
    _append_only(db, "secrets", "fight = NEW.fight AND commitment = NEW.commitment OR rowid = NEW.rowid")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")


def format_2(db: "Database") -> None:
    db.table("campaigns").create({"name": str, "uid": str}, pk="name", not_null=["name", "uid"])
    db.table("campaigns").create_index(["uid"], unique=True)
    db.table("campaign_entries").create(
        {"campaign": str, "seq": int, "body": str, "hash": str},
        pk=("campaign", "seq"),
        not_null=["campaign", "seq", "body", "hash"],
    )
    db.table("summaries").create(
        {"fight": str, "kind": str, "hash": str, "body": bytes}, pk=("fight", "kind")
    )
    _append_only(db, "campaigns", "name = NEW.name OR uid = NEW.uid OR rowid = NEW.rowid")
    _append_only(db, "campaign_entries", "campaign = NEW.campaign AND seq = NEW.seq OR rowid = NEW.rowid")
    db.execute(
        "CREATE TRIGGER campaign_entries_wake AFTER INSERT ON campaign_entries"
        " BEGIN UPDATE seat_changes SET total = total + 1; END"
    )
    db.execute("PRAGMA user_version = 2")


def format_3(db: "Database") -> None:
    db.table("campaign_entries").add_column("sender", str).add_column("command_id", str)
    _note_senders(db)
    db.execute(
        "CREATE INDEX campaign_entries_by_command_id ON campaign_entries (sender, command_id, campaign)"
        " WHERE command_id IS NOT NULL"
    )
    db.table("seats").add_column("person", str).create_index(["campaign"])
    db.table("retired_secrets").create({"fight": str, "commitment": str}, pk=("fight", "commitment"))
    db.table("directory").create(
        {"id": str, "title": str, "name": str, "likeness": str, "created": str},
        pk="id",
        not_null=["id", "title", "likeness", "created"],
    ).create_index(["likeness"])
    db.table("erased").create({"id": str, "uid": str}, pk="id", not_null=["id", "uid"])
    db.table("host_key").create({"token_hash": str}, not_null=["token_hash"])
    db.table("receipts").create(
        {"id": str, "campaign": str, "request": str, "answer": bytes},
        pk="id",
        not_null=["id", "campaign", "request", "answer"],
    )
    for statement in generations.CREATE:
        db.execute(statement)
    _number_changes(db)
    db.execute("PRAGMA user_version = 3")


def _note_senders(db: "Database") -> None:
    db.execute("DROP TRIGGER IF EXISTS campaign_entries_no_update")
    for values in list(senders_of(db.execute(OLD_ACTS.format("CAST(body AS BLOB)")))):
        db.execute(NOTE_SENDER.format("?"), values)
    _refuse(db, "campaign_entries", "no_update", "UPDATE")


def _number_changes(db: "Database") -> None:
    for trigger in (
        "seats_after_insert",
        "seats_after_update",
        "seats_after_delete",
        "campaign_entries_wake",
    ):
        db.execute(f"DROP TRIGGER IF EXISTS {trigger}")
    db.table("seat_changes").drop()
    db.table("changes").create(
        {"number": int, "campaign": str, "position": int, "fight": str, "seq": int},
        pk="number",
        not_null=["campaign"],
    ).create_index(["campaign", "position"])
    db.execute(NUMBER_OLD_ENTRIES)
    entry = (
        "SELECT id, (SELECT coalesce(max(position), 0) + 1 FROM changes WHERE campaign = id), {}, NEW.seq"
        " FROM (SELECT {} AS id)"
    ).format
    its_campaign = "coalesce((SELECT campaign FROM fights WHERE id = NEW.fight), '')"
    anything = "VALUES ('', NULL, NULL, NULL)"
    for when, table, change in (
        ("insert", "entries", entry("NEW.fight", its_campaign)),
        ("insert", "campaign_entries", entry("NULL", "NEW.campaign")),
        ("insert", "seats", "VALUES (NEW.campaign, NULL, NULL, NULL)"),
        ("update", "seats", "VALUES (NEW.campaign, NULL, NULL, NULL)"),
        ("delete", "seats", anything),
        ("insert", "host_key", anything),
        ("insert", "erased", anything),
    ):
        db.execute(
            f"CREATE TRIGGER {table}_after_{when} AFTER {when} ON {table}"
            f" BEGIN INSERT INTO changes (campaign, position, fight, seq) {change}; END"
        )


def _append_only(db: "Database", table: str, same_key: str) -> None:
    _refuse(db, table, "no_update", "UPDATE")
    _refuse(db, table, "no_delete", "DELETE")
    # INSERT OR REPLACE deletes the old row without firing a delete trigger.
    _refuse(db, table, "no_replace", "INSERT", f" WHEN EXISTS (SELECT 1 FROM {table} WHERE {same_key})")


def _refuse(db: "Database", table: str, name: str, change: str, when: str = "") -> None:
    refuse = f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
    db.execute(f"CREATE TRIGGER {table}_{name} BEFORE {change} ON {table}{when} {refuse}")
