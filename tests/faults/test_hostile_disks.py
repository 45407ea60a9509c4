"""A full disk, a file that cannot be written, and a file that is locked."""

import os
import pwd
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import roundlog
from roundlog import audit
from roundlog.events.stores import sqlite
from roundlog.library.log import store_of

from forgery import brawl, exported
from mishaps import Child, assert_sound, contents, times
from support import cli, refused

NOTE = f'gm: note "{"n" * 3000}"'


@pytest.fixture
def played(path):
    with roundlog.open(path) as log:
        brawl(log)
    return path


def allow_files_of(size):
    """Past this size the kernel itself fails a write part-way."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def fill_up(fight):
    """The ids that were acknowledged, and the one that was refused."""
    for number in count():
        try:
            fight.do([NOTE, "gm: roll Mara d6", "gm: close"][number % 3], id=str(number))
        except roundlog.Refusal as refusal:
            assert refusal.code == "store_fault" and "room" in refusal.hint
            break
    return list(map(str, range(number))), str(number)


@pytest.mark.parametrize("seed", range(times(3, 100)))
def test_a_disk_that_fills_refuses_one_command_and_loses_none(played, seed):
    def write(tell):
        with roundlog.open(played) as log:
            allow_files_of(random.Random(seed).randrange(40_000, 600_000))
            tell(fill_up(log.fight()))

    [(acknowledged, last)] = Child(write).finish()
    with roundlog.open(played) as log:
        assert last not in assert_sound(log, acknowledged)
        log.fight().do(NOTE, id=last)
        assert_sound(log, [*acknowledged, last])


@pytest.mark.parametrize("pages", range(times(3, 30)))
def test_play_goes_on_in_the_same_process_once_there_is_room(played, pages):
    with roundlog.open(played) as log:
        store, fight = store_of(log), log.fight()
        store.execute(f"PRAGMA max_page_count = {store.execute('PRAGMA page_count')[0][0] + pages}")
        acknowledged, last = fill_up(fight)
        before = contents(log)
        with refused("store_fault", "full"):
            log.start({"rules": "degrees", "script": f"{NOTE}\n" * 5, "fighters": [*map(brawler, "ab")]})
        assert contents(log) == before
        store.execute("PRAGMA max_page_count = 1000000")
        fight.do(NOTE, id=last)
        assert_sound(log, [*acknowledged, last])


def brawler(name):
    return {"name": name, "side": name, "hp": 5}


def test_a_full_disk_leaves_no_part_of_an_export_a_backup_or_an_import(played, tmp_path):
    with roundlog.open(played) as log:
        for _ in range(20):
            log.fight().do(NOTE)
    lines = exported(played)
    (tmp_path / "old").write_text("precious")

    def move(tell):
        allow_files_of(50_000)
        for verb in ("export", "backup"):
            for name in ("new", "old"):
                tell(cli(verb, name, "--force", "--log", played, "--json", exit_code=2)["hint"])
        tell(cli("import", "-", "--json", input=b"".join(lines), exit_code=2)["hint"])

    assert ["room" in hint for hint in Child(move).finish()] == [True] * 5
    assert sorted(file.name for file in tmp_path.iterdir()) == ["campaign.db", "old"]
    assert (tmp_path / "old").read_text() == "precious"


def test_an_export_piped_to_a_full_disk_is_refused(played):
    with Path("/dev/full").open("wb") as full:
        verb = [sys.executable, "-m", "roundlog", "export", "-", "--log", played]
        done = subprocess.run(verb, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr and "Error" not in done.stderr


@pytest.mark.parametrize("folder_mode", [0o555, 0o777], ids=["folder too", "file alone"])
def test_a_read_only_log_can_be_read_and_checked_but_not_played(played, folder_mode):
    lines = exported(played)
    for verb in (["verify"], ["status"], ["do", "gm: note n"], ["export", "-"]):
        cli(*verb, "--log", "warm.db", exit_code=2)  # once it is nobody, a child may be unable to import
    assert cli("verify", "--json", "--log", played)["ok"]

    def as_nobody(tell):
        if os.geteuid() == 0:  # who may write anything
            os.setgid(pwd.getpwnam("nobody").pw_gid)
            os.setuid(pwd.getpwnam("nobody").pw_uid)
        tell(cli("do", "gm: note n", "--json", "--log", file, exit_code=2)["code"])
        tell(cli("verify", "--json", "--log", file)["ok"])
        tell(exported(file) == lines)

    with tempfile.TemporaryDirectory() as folder:  # outside pytest's own, which only its owner can enter
        (file := Path(folder, "shelved.db")).write_bytes(played.read_bytes())
        file.chmod(0o444)
        file.parent.chmod(folder_mode)
        assert Child(as_nobody).finish() == ["store_fault", True, True]
        assert file.read_bytes() == played.read_bytes()


def test_a_locked_log_refuses_commands_but_can_be_read_and_backed_up(played, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)
    with roundlog.open(played) as log, closing(sqlite3.connect(played, isolation_level=None)) as other:
        before, lines = contents(log), exported(played)
        other.execute("BEGIN IMMEDIATE")
        with refused("log_busy", "locked by another program"):
            log.fight().do(NOTE, id="late")
        with refused("log_busy"):
            audit.import_(log, lines)
        assert audit.verify(log).ok and audit.backup(log, tmp_path / "copy.db").fights == 1
        other.rollback()
        assert contents(log) == before
        log.fight().do(NOTE, id="late")
        assert_sound(log, ["late"])


def test_a_log_held_by_one_program_alone_is_busy_not_damaged(played, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(played, isolation_level=None)) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")
        for verb in (["verify"], ["export", "out"], ["backup", "out"]):
            assert cli(*verb, "--log", played, "--json", exit_code=2)["code"] == "log_busy"


def test_a_command_waits_for_a_lock_that_is_soon_let_go(played):
    other = sqlite3.connect(played, isolation_level=None, check_same_thread=False)
    with roundlog.open(played) as log, closing(other):
        other.execute("BEGIN IMMEDIATE")
        (letting_go := threading.Timer(0.1, other.rollback)).start()
        log.fight().do(NOTE, id="patient")
        letting_go.join()
        assert_sound(log, ["patient"])
