"""Backups, and the care that both they and exports take of files."""

import os
import stat
import threading

import pytest

import roundlog
from roundlog import audit, hosting, seats
from roundlog.library.log import store_of

from forgery import verified
from postgres_server import where  # noqa: F401
from support import bundled, cli, refused

VERBS = pytest.mark.parametrize("verb", ["export", "backup"])


@pytest.fixture
def played(path):
    with roundlog.open(path) as log:
        log.start(bundled("nemisis"), seed=1).play_out(1)
    return path


def test_a_backup_keeps_secrets_and_seats_and_rolls_new_dice(where, tmp_path):  # noqa: F811
    seats = "SELECT token_hash, campaign, name, role FROM seats"
    with roundlog.open(where) as log:
        fight = log.start(bundled("nemisis"))
        cli("seat", "add", "Ana", "--role", "spectator", "--log", where)
        assert audit.backup(log, tmp_path / "copy.db") == audit.Backup(fights=1, entries=1)
        assert os.name == "nt" or stat.S_IMODE((tmp_path / "copy.db").stat().st_mode) == 0o600
        with roundlog.open(tmp_path / "copy.db") as copy:
            assert store_of(copy).execute(seats) == store_of(log).execute(seats) != []
            assert copy.fight().status() == fight.status()
            copy.fight().play_out()
            theirs, ours = (set(store_of(each).execute("SELECT secret FROM secrets")) for each in (copy, log))
            assert ours < theirs
            copy.fight().do("gm: close")
            assert [each.reason for each in audit.verify(copy).fights[0].unchecked] == ["secret_changed"]


def test_a_backup_taken_while_others_write_is_whole(where, tmp_path):  # noqa: F811
    acknowledged, stop = [], threading.Event()

    def write():
        with roundlog.open(where) as own:
            while not stop.is_set() and len(acknowledged) < 500:
                own.fight().do("gm: roll Mara d20")
                acknowledged.append(own.fight().do("gm: close").status.entry)

    with roundlog.open(where) as log:
        acknowledged.append(log.start(bundled("nemisis")).status().entry)
        (writer := threading.Thread(target=write)).start()
        try:
            for _ in range(4):
                before = acknowledged[-1]
                assert audit.backup(log, tmp_path / "copy.db", force=True).entries >= before
                assert verified(tmp_path / "copy.db").ok
        finally:
            stop.set()
            writer.join()


@VERBS
def test_a_file_is_overwritten_only_when_asked(played, tmp_path, verb):
    (tmp_path / "out").write_text("precious")
    assert cli(verb, "out", "--log", played, "--json", exit_code=2)["code"] == "file_exists"
    assert (tmp_path / "out").read_text() == "precious"
    assert "1 fight of" in cli(verb, "out", "--log", played, "--force")
    assert (tmp_path / "out").stat().st_size > 1000
    assert sorted(file.name for file in tmp_path.iterdir()) == ["campaign.db", "out"]


@VERBS
@pytest.mark.parametrize(
    "name",
    [
        "campaign.db",
        pytest.param("soft", marks=pytest.mark.posix),
        "hard",
        "campaign.db-wal",
        "folder/../campaign.db",
    ],
)
def test_the_log_itself_is_never_overwritten(played, tmp_path, verb, name):
    if name == "soft":
        (tmp_path / "soft").symlink_to(played)
    (tmp_path / "hard").hardlink_to(played)
    (tmp_path / "folder").mkdir()
    before = played.read_bytes()
    assert "is the log itself" in cli(verb, name, "--log", played, "--force", exit_code=2)
    assert played.read_bytes() == before


@VERBS
@pytest.mark.posix
def test_what_is_not_a_free_file_is_left_alone(played, tmp_path, verb):
    os.mkfifo(tmp_path / "pipe")
    with roundlog.open(tmp_path / "other.db") as other:
        other.start(bundled("nemisis"))
        for name, code in {
            ".": "bad_target",
            "pipe": "bad_target",
            "other.db": "bad_target",
            "no/out": "cannot_write",
        }.items():
            assert cli(verb, name, "--log", played, "--force", "--json", exit_code=2)["code"] == code
    assert verified(tmp_path / "other.db").ok


@VERBS
def test_a_missing_log_leaves_no_file(tmp_path, verb):
    assert cli(verb, "out", "--json", exit_code=2)["code"] == "no_log"
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_overwritten(log, tmp_path, monkeypatch, has_links):
    def no_links(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(os, "link", no_links)
    audit.export_to(log, tmp_path / "first")
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "second").write_text("theirs"))
    with refused("file_exists"):
        audit.export_to(log, tmp_path / "second")
    assert (tmp_path / "second").read_text() == "theirs"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["first", "second"]


def test_a_restore_brings_back_no_token_that_was_ended(played, tmp_path):
    with roundlog.open(played) as log:
        ana, bo, cy = (seats.add(log, name, "spectator").token for name in ("Ana", "Bo", "Cy"))
        old_key = hosting.new_key(log)
        audit.backup(log, tmp_path / "copy.db")
        seats.revoke(log, "Ana")
        seats.edit(log, "Bo", rename="Bodo")
        renewed, key, heard = seats.renew(log, "Bodo").token, hosting.new_key(log), hosting.last_move(log)
    assert audit.restore(played, tmp_path / "copy.db").unchecked_seats == 0
    with roundlog.open(played) as log:
        assert [bool(seats.find(log, each)) for each in (ana, bo, cy, renewed)] == [False, False, True, True]
        assert [hosting.holds_key(log, seats.key_of(each)) for each in (old_key, key)] == [False, True]
        entry = log.fight().send("gm: note Onward")
        assert [move.entry for move in hosting.moves(log, heard).moves] == [entry]


def test_with_the_log_lost_it_says_what_has_come_back(where, played, tmp_path):  # noqa: F811
    with roundlog.open(played) as log:
        owls, _ = hosting.create_campaign(log, "Night Owls").id, hosting.new_key(log)
        for name in ("Ana", "Bo"):
            seats.add(log, name, campaign=owls)
        seats.revoke(log, "Bo", owls)
        audit.backup(log, tmp_path / "copy.db")
    checked = audit.restore(played, tmp_path / "copy.db")
    assert (checked.unchecked_campaigns, checked.unchecked_key) == ((), False)
    played.unlink()
    said = " ".join(cli("restore", "copy.db", "--log", where).split())
    assert f"main main 0 {owls} Night Owls 2" in said
    assert "brought back 2 live seats" in said and "roundlog host-key" in said


def test_a_log_whose_campaigns_were_all_erased_keeps_them_so_and_keeps_its_key(where, tmp_path):  # noqa: F811
    with roundlog.open(where) as log:
        hosting.erase_campaign(log, hosting.create_campaign(log, "Wrens").id)
        owls, old_key = hosting.create_campaign(log, "Owls"), hosting.new_key(log)
        audit.backup(log, tmp_path / "copy.db")
        hosting.erase_campaign(log, owls.id)
        key, when = hosting.new_key(log), hosting.erased_at(log, owls.id)
    with roundlog.open(tmp_path / "copy.db") as copy:
        copy.start(bundled("nemisis"))
    restored = audit.restore(where, tmp_path / "copy.db")
    assert (restored.erased, restored.unchecked_key) == ((owls.id,), False)
    with roundlog.open(where) as log:
        assert (seats.find(log, owls.token), [each.id for each in hosting.campaigns(log)]) == (None, ["main"])
        assert [hosting.holds_key(log, seats.key_of(each)) for each in (old_key, key)] == [False, True]
        assert hosting.erased_at(log, owls.id) == when and audit.verify(log).ok


def test_a_revoked_seat_stays_so_when_an_older_backup_was_tried_first(played, tmp_path):
    with roundlog.open(played) as log:
        audit.backup(log, tmp_path / "monday.db")
        token = seats.add(log, "Ana").token
        audit.backup(log, tmp_path / "tuesday.db")
        seats.revoke(log, "Ana")
    for day in ("monday", "tuesday"):
        audit.restore(played, tmp_path / f"{day}.db")
    with roundlog.open(played) as log:
        assert seats.find(log, token) is None


@pytest.mark.postgres
def test_the_documented_way_into_postgresql_keeps_what_was_withdrawn(postgres_url, played, tmp_path):
    with roundlog.open(played) as log:
        token, owls = seats.add(log, "Ana").token, hosting.create_campaign(log, "Owls").id
        audit.backup(log, tmp_path / "earlier.db")
        seats.revoke(log, "Ana"), hosting.erase_campaign(log, owls)
    cli("backup", "now.db", "--log", played)
    cli("restore", "earlier.db", "--log", "now.db")
    cli("restore", "now.db", "--log", postgres_url)
    with roundlog.open(postgres_url) as log:
        assert (seats.find(log, token), [each.id for each in hosting.campaigns(log)]) == (None, ["main"])


@pytest.mark.parametrize("named", [False, True])
def test_nor_a_campaign_that_was_erased(played, tmp_path, named):
    with roundlog.open(played) as log:
        id = "owls" if named else hosting.create_campaign(log, "Owls").id
        token = seats.add(log, "Zebedee", "gm", campaign=id).token
        audit.backup(log, tmp_path / "copy.db")
        hosting.erase_campaign(log, id)
    assert f"{id} stays erased" in cli("restore", "copy.db", "--log", played)
    assert b"Zebedee" not in played.read_bytes()
    assert audit.restore(played, tmp_path / "copy.db").erased == (id,)
    with roundlog.open(played) as log:
        assert (seats.find(log, token), [each.id for each in hosting.campaigns(log)]) == (None, ["main"])


def test_an_erased_campaign_does_not_take_another_logs_namesake_with_it(played, tmp_path):
    with roundlog.open(":memory:") as other:
        other.start(bundled("nemisis"))
        audit.backup(other, tmp_path / "copy.db")
    with roundlog.open(played) as log:
        hosting.erase_campaign(log, "main")
    restored = audit.restore(played, tmp_path / "copy.db")
    assert (restored.fights, restored.erased) == (1, ())


def heard_after_a_backup(path, copy):
    """A host's place in the stream, some moves past a backup, and each fight's entry in that backup."""
    with roundlog.open(path) as log:
        log.start(bundled("nemisis"))
        audit.backup(log, copy)
        lengths = log.lengths()
        for _ in range(3):
            log.fight().send("gm: note Lost")
        return hosting.last_move(log), lengths


def told_since(place, heard):
    with roundlog.open(place) as log:
        return {move.fight: move.entry for move in hosting.moves(log, heard).moves}


def test_a_host_that_resumes_is_told_where_a_restore_left_each_fight(played, tmp_path):
    heard, lengths = heard_after_a_backup(played, tmp_path / "copy.db")
    audit.restore(played, tmp_path / "copy.db")
    assert told_since(played, heard) == lengths


def test_even_if_the_log_that_it_heard_is_lost(where, tmp_path):  # noqa: F811
    heard, lengths = heard_after_a_backup(tmp_path / "lost.db", tmp_path / "copy.db")
    audit.restore(where, tmp_path / "copy.db")
    assert told_since(where, heard) == lengths


@pytest.mark.parametrize("spoilt", ["changes", "host_key", "idx_fights_campaign", "idx_seats_campaign"])
def test_damage_elsewhere_in_the_replaced_log_revives_nothing(path, tmp_path, spoilt):
    with roundlog.open(path) as log:
        token, owls = seats.add(log, "Ana").token, hosting.create_campaign(log, "Owls").id
        audit.backup(log, tmp_path / "copy.db")
        seats.revoke(log, "Ana"), hosting.erase_campaign(log, owls)
        [(page,)] = store_of(log).execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (spoilt,))
        [(size,)] = store_of(log).execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert audit.restore(path, tmp_path / "copy.db").erased == (owls,)
    with roundlog.open(path) as log:
        assert seats.find(log, token) is None
