"""A log's file is whole by itself, and never meets another database's write-ahead log."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import roundlog
from roundlog import audit, seats
from roundlog.events.stores import companions, sqlite_file

from support import bundled, cli, refused


def crashed(path):
    """Leave the log as a killed writer would, with a note that is only in its write-ahead log."""
    with roundlog.open(path) as log:
        for number in range(20):
            log.fight().do(f"gm: note lost {number}")
        left = {part: part.read_bytes() for part in path.parent.glob(f"{path.name}*") if part != path}
    for part, data in left.items():
        part.write_bytes(data)


def entries(path):
    with roundlog.open(path, create=False) as log:
        assert audit.verify(log).ok
        return {fight.status().rules: fight.status().entry for fight in log.fights()}


@pytest.fixture
def saved(path, tmp_path):
    with roundlog.open(path) as log:
        log.start(bundled("nemisis"))
        audit.backup(log, tmp_path / "saved.db")
    return tmp_path / "saved.db"


@pytest.mark.parametrize("at_the_terminal", [False, True])
def test_a_new_log_never_takes_up_a_deleted_ones_companions(path, saved, at_the_terminal):
    crashed(path)
    path.unlink()
    if at_the_terminal:
        cli("run", bundled("degrees"), "--log", path)
    else:
        with roundlog.open(path) as log:
            log.start(bundled("degrees"))
    assert list(entries(path)) == ["degrees"]
    assert list(path.parent.glob(f"{path.name}.stale-*-wal"))


def test_nor_does_a_backup_that_is_copied_over_it(path, saved):
    crashed(path)
    shutil.copy(saved, path)
    assert entries(path) == entries(saved)


@pytest.mark.parametrize("notes_since", [0, 40])
def test_nor_does_an_older_copy_of_the_file_itself_whatever_its_times(path, saved, tmp_path, notes_since):
    older = shutil.copy(path, tmp_path / "older.db")
    with roundlog.open(path) as log:
        for _ in range(notes_since):
            log.fight().send("gm: note kept for a while")
    crashed(path)
    shutil.copy(older, path)
    os.utime(f"{path}-wal", (time.time() + 1000,) * 2)
    assert entries(path) == entries(older) and list(path.parent.glob(f"{path.name}.stale-*-wal"))


def test_nor_does_a_backup_that_was_taken_during_the_last_evening(path, saved, tmp_path):
    with roundlog.open(path) as log:
        for number in range(6):
            log.fight().send("gm: note x")
            if number == 3:
                audit.backup(log, saved, force=True)
        left = Path(f"{path}-wal").read_bytes()
    Path(f"{path}-wal").write_bytes(left)
    shutil.copy(saved, path)
    assert entries(path) == entries(saved)


@pytest.mark.posix
def test_a_write_ahead_log_is_taken_up_after_a_death_at_any_point_of_a_checkpoint(path, saved, tmp_path):
    with roundlog.open(path) as log:
        last = [log.fight().send(f"gm: note {'x' * 3000}") for _ in range(8)][-1]
        subprocess.run(["cp", path, tmp_path / "before.db"], check=True)
        wal = Path(f"{path}-wal").read_bytes()
    before, after = (tmp_path / "before.db").read_bytes(), path.read_bytes()
    for cut in range(0, len(after) + 1, 3 * 4096):
        path.write_bytes(after[:cut] + before[cut:])
        Path(f"{path}-wal").write_bytes(wal)
        with roundlog.open(path) as log:
            assert list(log.lengths().values()) == [last]


def test_a_logs_own_companions_are_taken_up(path, saved):
    crashed(path)
    assert entries(path) == {"nemisis": entries(saved)["nemisis"] + 20}


@pytest.mark.parametrize("harm", [crashed, lambda path: path.write_bytes(b"ruined" * 999)])
def test_restore_keeps_what_it_replaces(path, saved, harm):
    harm(path)
    done = cli("restore", saved, "--log", path, "--json")
    assert entries(path) == entries(saved) and Path(done["replaced"]).stat().st_size
    if harm is crashed:
        assert entries(done["replaced"])["nemisis"] == done["entries"] + 20


def test_restore_fills_an_empty_log_of_either_kind(saved, where):
    with roundlog.open(saved) as log:
        token = seats.add(log, "Ana").token
    audit.restore(where, saved)
    with roundlog.open(where) as log, roundlog.open(saved) as source:
        assert list(audit.export(log)) == list(audit.export(source)) and seats.find(log, token)
    if str(where).startswith("postgres"):
        with refused("bad_target", "not empty"):
            audit.restore(where, saved)


def test_restore_changes_nothing_if_it_cannot_be_done(path, saved, tmp_path):
    (tmp_path / "notes.txt").write_text("not a log at all" * 99)
    before = path.read_bytes()
    for code, file in {"no_log": "nowhere.db", "not_a_log": "notes.txt", "bad_target": path}.items():
        with refused(code):
            audit.restore(path, file)
    with closing(sqlite3.connect(path)) as other:
        other.execute("SELECT * FROM fights").fetchall()
        with refused("log_busy", "open in another program"):
            audit.restore(path, saved)
    assert path.read_bytes() == before


@pytest.mark.posix
def test_the_main_file_is_whole_once_the_log_is_idle(path, saved, monkeypatch):
    monkeypatch.setattr(companions, "IDLE_SECONDS", 0.02)
    with roundlog.open(path), roundlog.open(path) as passing:
        last = passing.fight().do("gm: note the evening").entry
        passing.close()
        deadline = time.monotonic() + 10
        while Path(f"{path}-wal").stat().st_size and time.monotonic() < deadline:
            time.sleep(0.02)
        subprocess.run(["cp", path, "copy.db"], check=True)
    assert entries("copy.db") == {"nemisis": last}


@pytest.mark.posix
def test_a_closed_terminal_closes_the_log(path, saved):
    command = [sys.executable, "-m", "roundlog", "play", "--log", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as play:
        print("gm: note farewell", file=play.stdin, flush=True)
        assert any("farewell" in line for line in play.stdout)
        play.send_signal(signal.SIGHUP)
        assert play.wait(30) == 129
    assert not list(path.parent.glob(f"{path.name}-*"))


@pytest.mark.parametrize("name", ["campaign.db", "campaign.db-wal", "campaign.db-shm", "link.toml"])
def test_no_reader_opens_the_log(path, saved, name):
    with roundlog.open(path) as log:
        log.fight().do("gm: note open")
        os.link(path, "link.toml")
        for attempt in (
            lambda: log.start(name),
            lambda: log.fight().do(f"gm: join {name}"),
            lambda: audit.import_(log, name),
            lambda: audit.export_to(log, name, force=True),
        ):
            with refused("bad_target", "the log itself"):
                attempt()


def test_a_windows_network_path_is_told_to_use_a_local_disk(monkeypatch):
    class Shared(PureWindowsPath):
        expanduser = resolve = lambda self: self
        exists = is_dir = lambda self: False

    monkeypatch.setattr(sqlite_file, "Path", Shared)
    with refused("store_fault", "local disk"):
        roundlog.open(r"\\nas\games\roundlog.db")
