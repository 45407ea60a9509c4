"""A log of format 1 or 2 is read as it is, and upgraded along with its first write."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from parties import enrolled

import roundlog
from roundlog import audit, campaign, hosting, seats
from roundlog.events.stores import sqlite
from roundlog.library.log import store_of

from released.freezing import HERE
from support import refused

FROZEN = HERE / "format-1" / "nemisis.db"
KEPT = {
    "fights": "id, uid, campaign",
    "entries": "fight, seq, body, hash, sender, command_id",
    "secrets": "fight, commitment, secret",
}
SINCE_FORMAT_2 = {"campaigns": "name, uid", "campaign_entries": "campaign, seq, body, hash"}
TOKEN = "rl_of_an_earlier_release"
SEAT = (
    f"INSERT INTO seats VALUES ('{seats.key_of(TOKEN)}', 'night-owls', 'Ana', 'player', '[]', 'then', NULL)"
)


@pytest.fixture(params=[1, 2])
def format(request):
    return request.param


@pytest.fixture
def old(where, format):
    """A released log in either store, with a seat in a campaign that its GM called Night Owls."""
    return laid(FROZEN if format == 1 else HERE / "format-2" / "campaign.db", where, format)


def laid(file, where, format):
    if not str(where).startswith("postgresql"):
        with closing(sqlite3.connect(shutil.copyfile(file, where), isolation_level=None)) as db:
            db.execute(SEAT)
        return where
    import psycopg

    from roundlog.events.stores.postgres_schema import MIGRATIONS

    frozen = sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)
    with psycopg.connect(where) as db, closing(frozen):
        db.execute(";".join([*MIGRATIONS[:format], SEAT]))
        for table, columns in (KEPT | SINCE_FORMAT_2 if format == 2 else KEPT).items():
            for row in frozen.execute(f"SELECT {columns} FROM {table} ORDER BY rowid"):
                db.execute(f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(row))})", row)
    return where


def stored(where):
    with roundlog.open(where) as log:
        store = store_of(log)
        rows = {
            row for table, columns in KEPT.items() for row in store.execute(f"SELECT {columns} FROM {table}")
        }
        return store.format, rows


def test_reading_and_refused_commands_leave_it_as_it_was(old, format, tmp_path):
    before = stored(old)
    with roundlog.open(old) as log:
        assert audit.verify(log).ok and list(audit.export(log)) and audit.checkpoint(log)
        assert seats.find(log, TOKEN).name == "Ana" and len(hosting.campaigns(log)) == 2
        audit.backup(log, tmp_path / "copy.db")
        with refused("unknown_fighter"):
            log.fight().do("gm: hurt Nobody 1")
    assert stored(old) == before and before[0] == format


def test_the_first_write_upgrades_it_and_changes_no_stored_byte(old):
    _, before = stored(old)
    with roundlog.open(old) as one, roundlog.open(old) as other:
        one.fight().do("gm: note one")
        other.fight().do("gm: note two")
        assert audit.verify(other).ok
    format, after = stored(old)
    assert format == 3 and before < after


def test_old_entries_get_their_places_in_the_campaigns_stream(old):
    with roundlog.open(old) as log:
        fight, lengths = log.fight(), log.lengths()
        acts = [(None, n + 1) for n in range(campaign.count_acts(log, fight.campaign))]
        entries = [(id, n + 1) for id, length in lengths.items() for n in range(length)]
        assert [move.fight for move in hosting.moves(log).moves] == list(lengths)
        expected = [*acts, *entries, (fight.id, fight.send("gm: note now"))]
        written = hosting.written(log, fight.campaign, most=10_000)
        assert written == [(position, *each) for position, each in enumerate(expected, 1)]


def test_an_old_campaign_answers_to_the_first_spelling_that_it_is_written_with(old):
    with roundlog.open(old) as log:
        seats.add(log, "Bo", campaign="night-owls")
        assert seats.add(log, "Cy", campaign="Night Owls").booking.campaign == "night-owls"
        assert len(seats.list(log, "Night Owls")) == len(seats.list(log, "night-owls")) == 3
        with refused("name_taken", "Night Owls"):
            seats.add(log, "x", "gm", campaign="night_owls!")


def test_an_old_campaign_can_be_erased(old):
    with roundlog.open(old) as log:
        hosting.erase_campaign(log, log.fight().campaign)
        assert [each.id for each in hosting.campaigns(log)] == ["night-owls"] and audit.verify(log).ok


def test_an_engine_of_format_1_calls_the_result_newer_and_not_damaged(path, monkeypatch):
    with roundlog.open(shutil.copy(FROZEN, path)) as log:
        log.fight().do("gm: note one")
        assert next(audit.export(log)) == b'{"type":"roundlog_export","format":3}\n'
    monkeypatch.setattr(sqlite, "FORMAT", 1)
    with refused("newer_format", "format 3"):
        roundlog.open(path)


@pytest.mark.postgres
def test_a_role_with_few_rights_is_told_what_it_lacks_and_keeps_them_through_an_upgrade(postgres_url):
    import psycopg

    from roundlog.events.stores.postgres_schema import MIGRATIONS

    owner = f"{postgres_url}?options=-csearch_path%3Dcombat"
    server = f"{owner}%20-crole%3Dfew_rights"
    with psycopg.connect(owner, autocommit=True) as db:
        db.execute(f"CREATE SCHEMA combat; CREATE ROLE few_rights; {MIGRATIONS[0]}")
        db.execute("GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA combat TO few_rights")
        with refused("no_rights", "GRANT USAGE ON SCHEMA combat"):
            roundlog.open(server, create=False)
        db.execute("GRANT USAGE ON SCHEMA combat TO few_rights")
    with roundlog.open(server) as log, roundlog.open(owner) as own:
        with refused("no_rights", "may not upgrade"):
            enrolled(log)
        seats.add(own, "Ana")
        assert len(enrolled(log).characters()) == 2


def test_a_change_that_is_sent_again_after_the_upgrade_is_made_once(where):
    with roundlog.open(laid(HERE / "format-2-more" / "weary.db", where, 2)) as log:
        party, acts = campaign.Party(log), campaign.count_acts(log, "main")
        party.add([{"name": name, "hp": 40, "ac": 12} for name in ("Ana", "Bo")], rules="srd5", id="enrol")
        party.do("hurt Ana 3", id="trap")
        assert party.character("Ana").hp == 37 and campaign.count_acts(log, "main") == acts
        party.do("hurt Ana 3", id="another trap")
        assert party.character("Ana").hp == 34 and audit.verify(log).ok
        with pytest.raises(roundlog.Refusal):
            store_of(log).execute("UPDATE campaign_entries SET command_id = NULL")
