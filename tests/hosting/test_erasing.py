"""Erasing a campaign: all of it, at once, and nothing else."""

import asyncio
import itertools
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from parties import enrolled, fought, next_fight

import roundlog
from roundlog import aio, audit, campaign, hosting, seats
from roundlog.events.stores import erasing
from roundlog.library.log import store_of
from roundlog.replay.campaign.timeline import CampaignTimeline
from roundlog.replay.timeline import Timeline

from live_server import serving
from postgres_server import sql
from support import ROOT, refused

NOBODYS = {"erased", "generation", "host_key", "_sqlite_migrations"}


def played(log, title, notes=40):
    """A campaign with a row in every table, all of whose own words hold its title."""
    id = hosting.create_campaign(log, title).id
    enrolled(log, campaign=id).rename("Ana", f"Ana of {title}")
    hosting.once(log, "rl_token", title, b"", lambda: (id, b"{}"))
    seats.edit(log, seats.add(log, f"{title} fan", campaign=id).booking.name, id, rename=f"{title} friend")
    fought(log, *[f"note {title} {'x' * 300}"] * notes, campaign=id, title=f"{title} raid")
    fought(log, campaign=id, title=f"{title} rout")
    campaign.stats(log.fights(id))
    store_of(log).retire_secrets()
    return id


def contents(log):
    tables = (*erasing.BY_FIGHT, *erasing.BY_CAMPAIGN)
    rows = {table: store_of(log).execute(f"SELECT * FROM {table}") for table in tables}
    return rows | {"changes": [row for row in rows["changes"] if row[1]]}


def test_every_table_is_erased_from_or_belongs_to_no_campaign(log):
    tables = {
        name for (name,) in store_of(log).execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    }
    assert tables == {*erasing.BY_FIGHT, *erasing.BY_CAMPAIGN, *NOBODYS}


def test_it_all_goes_and_no_other_campaign_is_touched(where):
    with roundlog.open(where) as log:
        played(log, "Larks")
        before = contents(log)
        id = played(log, "Quokkas")
        assert all(len(rows) > len(before[table]) for table, rows in contents(log).items())
        assert hosting.erase_campaign(log, id).fights == 2
        assert {t: sorted(map(repr, rows)) for t, rows in contents(log).items()} == {
            t: sorted(map(repr, rows)) for t, rows in before.items()
        }
        assert audit.verify(log).ok
        with refused("store_fault", "append-only"):
            store_of(log).execute("DELETE FROM entries")
        with refused("no_such_campaign"):
            seats.add(log, "Late", campaign=id)


def test_no_byte_of_it_is_left_in_the_files_even_while_they_are_open(path):
    with roundlog.open(path) as log, roundlog.open(path) as other:
        store_of(log).execute("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it
        id, _ = played(log, "Quokkas"), played(log, "Larks")
        secrets = store_of(log).execute("SELECT secret FROM secrets WHERE fight LIKE 'quokkas%'")
        assert other.fights(id) and secrets
        hosting.erase_campaign(log, id)
        left = b"".join(file.read_bytes() for file in path.parent.iterdir()).lower()
        assert b"larks" in left and b"quokka" not in left and not any(s.encode() in left for (s,) in secrets)


def test_a_failure_at_any_statement_leaves_it_whole(where, monkeypatch):
    with roundlog.open(where) as log:
        id, store = played(log, "Quokkas", notes=1), store_of(log)
        before, execute = contents(log), store.execute
        for fatal in itertools.count():
            steps = itertools.count()

            def dying(sql, values=(), fatal=fatal, steps=steps):
                if sql.startswith(("DELETE", "INSERT", "CREATE", "COMMIT")) and next(steps) == fatal:
                    raise KeyboardInterrupt
                return execute(sql, values)

            try:
                with monkeypatch.context() as patch:
                    patch.setattr(store, "execute", dying)
                    hosting.erase_campaign(log, id)
                break
            except KeyboardInterrupt:
                assert contents(log) == before
        assert fatal > len(before) and not any(contents(log).values())


def test_a_program_that_still_holds_an_erased_fight_never_reaches_another(where):
    with roundlog.open(where) as log, roundlog.open(where) as other:
        enrolled(log, campaign="north"), enrolled(log, campaign="south")
        held = other.fight(log.start(next_fight(campaign="north", title="Ambush")).id)
        held.status()
        exported = list(audit.export(log, campaign="north"))
        hosting.erase_campaign(log, "north")
        assert log.start(next_fight(campaign="south", title="Ambush")).id == "ambush-2daa8d4a"
        for attempt in (held.status, lambda: held.do("gm: note x"), lambda: log.fight("ambush")):
            with refused("no_such_fight"):
                attempt()
        assert [each.fight for each in audit.import_(log, exported).fights] == ["ambush"]
        assert held.send("gm: note back again") == 2 and audit.verify(log).ok


def test_a_command_that_races_it_leaves_no_orphan(where):
    with roundlog.open(where) as log, roundlog.open(where) as other, ThreadPoolExecutor(1) as pool:
        enrolled(log)
        fight = other.fight(log.start(next_fight()).id)
        fight.send("gm: note first")
        writer = pool.submit(lambda: [fight.send("gm: note x") for _ in range(100_000)])
        hosting.erase_campaign(log, "main")
        with pytest.raises(roundlog.Refusal, match="erased"):
            writer.result()
        assert not any(contents(log).values())


def test_whoever_follows_its_fight_is_let_go(where):
    with roundlog.open(where) as log, ThreadPoolExecutor(1) as pool, roundlog.open(where) as other:
        enrolled(log)
        entries = other.fight(log.start(next_fight()).id).follow()
        assert next(entries).seq == 1
        rest = pool.submit(list, entries)
        hosting.erase_campaign(log, "main")
        assert rest.result(timeout=30) == []


def test_whoever_follows_its_fight_from_an_event_loop_is_let_go(where):
    async def follow():
        async with aio.open(where) as log, asyncio.timeout(30):
            enrolled(log.blocking)
            entries = (await log.start(next_fight())).follow()
            assert (await anext(entries)).seq == 1
            hosting.erase_campaign(log.blocking, "main")
            return [entry async for entry in entries]

    assert asyncio.run(follow()) == []


def test_its_seat_is_told_that_it_was_erased(log):
    created = hosting.create_campaign(log, "Quokkas")
    seat = seats.find(log, created.token).seat
    hosting.erase_campaign(log, created.id)
    with refused("no_such_campaign", "has been erased"):
        log.start({"rules": "tracker"}, seat=seat)


def test_imported_again_it_is_dated_by_its_first_entry_and_keeps_its_place(log, tmp_path):
    ids = [played(log, title, notes=1) for title in ("Larks", "Quokkas", "Wrens")]
    began, file = campaign.acts(log, ids[1])[0].at, tmp_path / "quokkas.jsonl"
    audit.export_to(log, file, campaign=ids[1])
    hosting.erase_campaign(log, ids[1])
    audit.import_(log, file)
    assert [each.id for each in hosting.campaigns(log)] == ids
    assert hosting.campaign(log, ids[1]).created == began == hosting.erase_campaign(log, ids[1]).created


def test_a_reader_that_the_erasing_overtakes_is_not_told_that_the_log_is_damaged(where):
    with roundlog.open(where) as log, roundlog.open(where) as other:
        id = played(log, "Quokkas", notes=3)
        fight, roster = Timeline(store_of(log), log.fights(id)[0].id), CampaignTimeline(store_of(log), id)
        assert fight.entry(2).seq == roster.entry(2).seq == 2
        hosting.erase_campaign(other, id)
        with refused("no_such_fight", "erased"):
            fight.at(2)
        with refused("no_such_campaign"):
            roster.entry(2)


@pytest.mark.parametrize(
    "call",
    [
        lambda log: seats.edit(log, 42, rename="Bo"),
        lambda log: seats.revoke(log, 42),
        lambda log: seats.renew(log, 42),
        lambda log: seats.list(log, 7),
        lambda log: hosting.create_campaign(log, None),
        lambda log: hosting.erase_campaign(log, 7),
    ],
)
def test_an_id_or_title_that_is_not_text_is_refused(log, call):
    with refused("bad_usage", "must be str"):
        call(log)


def erase_at_read(monkeypatch, store, fatal, erase):
    """Erase just before one of this thread's or a follower's queries. The list then says that it did."""
    execute, steps, done = store.execute, itertools.count(), []

    def overtaken(sql, values=()):
        if threading.current_thread().name != "roundlog-lookout" and next(steps) == fatal:
            done.append(erase())
        return execute(sql, values)

    monkeypatch.setattr(store, "execute", overtaken)
    return done


def read_blocking(log, id, viewer):
    fight = log.fight(campaign=id)
    entries = fight.follow(1, viewer=viewer, timeout=0)
    return lambda: [entry.seq for entry in entries]


def read_awaiting(log, id, viewer):
    async def begin():
        return (await aio.Log(log).fight(campaign=id)).follow(1, viewer=viewer, timeout=0)

    async def read():
        return [entry.seq async for entry in entries]

    entries = asyncio.run(begin())
    return lambda: asyncio.run(read())


def read_moves(log, id, viewer):
    return lambda: [move.entry for move in hosting.follow(log, timeout=0)]


@pytest.mark.parametrize("reader", [read_blocking, read_awaiting, read_moves])
def test_a_follower_that_the_erasing_overtakes_at_any_read_ends_quietly(path, monkeypatch, reader):
    with roundlog.open(path) as log, roundlog.open(path) as other:
        for fatal in itertools.count():
            id = hosting.create_campaign(other, "Quokkas").id
            enrolled(other, campaign=id)
            ana = seats.add(other, "Ana", plays=["Ana"], campaign=id).booking.seat
            fight = other.start(next_fight(campaign=id))
            for line in ("gm: note one", "gm: note two", "undo"):
                fight.send(line)
            read = reader(log, id, ana)
            with monkeypatch.context() as patch:
                erased = erase_at_read(
                    patch, store_of(log), fatal, partial(hosting.erase_campaign, other, id)
                )
                heard = read()
            whole = [4] if reader is read_moves else [2, 3, 4]
            assert heard == whole[: len(heard)]
            if not erased:
                assert fatal and heard == whole
                break


@pytest.mark.postgres
def test_a_restricted_role_erases_nothing_until_it_has_the_documented_rights(postgres_url):
    blocks = re.findall(r"```sql\n(GRANT.*?)```", (ROOT / "docs" / "postgres.md").read_text(), re.DOTALL)
    serve, erase = (each.replace("table_server", "eraser") for each in blocks)
    sql(postgres_url, "CREATE ROLE eraser; CREATE SCHEMA combat")
    owners = f"{postgres_url}?options=-csearch_path%3Dcombat"
    with roundlog.open(owners) as owner:
        id, key = played(owner, "Quokkas", notes=1), hosting.new_key(owner)
        sql(owners, serve)
        before = contents(owner)
        with serving(f"{owners}%20-crole%3Deraser") as server:
            with refused("no_rights", "may not erase"):
                hosting.erase_campaign(server.log, id)
            answer = server.client(key).delete(f"/v1/campaigns/{id}")
            assert (answer.status_code, answer.json()["code"]) == (500, "no_rights")  # a 503 says to retry
            assert "role" in answer.json()["detail"] and "again" not in answer.json()["hint"]
            assert contents(owner) == before
            sql(owners, erase)
            assert server.client(key).delete(f"/v1/campaigns/{id}").json() == {"fights": 2}
        assert not any(contents(owner).values()) and hosting.erased_at(owner, id)
