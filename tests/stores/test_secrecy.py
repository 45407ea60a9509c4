"""What a store keeps from other users of the machine, from messages, and from players after a restore."""

import logging
import os
import shutil
import stat
from pathlib import Path

import pytest

import roundlog
from roundlog import audit
from roundlog.events import EpochOpened, SecretRevealed

from released.freezing import HERE
from support import bundled, cli

# `{}` is a folder with no server in it, so nothing is ever connected to.
ADDRESSES = [
    "postgresql://gm:hunter2@/db?host={}",
    "postgresql+psycopg://gm:hunter2@/db?host={}",
    " POSTGRES://gm:hunter2@/db?host={}",
    "jdbc:postgresql:///db?host={}&password=hunter2",
    "host={} user=gm password=hunter2",
    "host={} password='hunter2 hunter2' dbname=db",
    "host={} password=x hunter2",
    "host={} dbname=postgresql://gm:hunter2@db",
    "postgresql://:hunter2/db?host={}",
    "postgresql:///db;password=hunter2?host={}",
    "postgresql:/gm:hunter2@nowhere/db",
    "postgress://gm:hunter2@nowhere/db",
    "gm:hunter2@nowhere/db",
    "Server=nowhere;Password=hunter2",
]


def modes(folder):
    return {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}


@pytest.fixture
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.usefixtures("_usual_umask")
@pytest.mark.posix
def test_only_its_owner_can_read_a_log_or_anything_saved_from_it(tmp_path):
    cli("run", bundled("nemisis"))
    for verb in ("export", "backup"):
        cli(verb, f"{verb}.out")
    cli("restore", "backup.out", "--log", "restored.db")
    cli("import", "export.out", "--log", "imported.db")
    with roundlog.open("library.db") as log:
        log.start(bundled("nemisis")).send("gm: note x")
        assert Path("library.db-wal").exists() and modes(tmp_path) == {0o600}


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o660, 0o660)])
@pytest.mark.posix
def test_an_old_log_becomes_private_unless_it_was_shared_on_purpose(path, before, after):
    shutil.copyfile(HERE / "format-2" / "nemisis.db", path).chmod(before)
    with roundlog.open(path) as log:
        log.fight().send("gm: note x")
        assert modes(path.parent) == {after}


@pytest.mark.parametrize("address", ADDRESSES)
def test_no_password_is_printed_logged_or_made_a_files_name(address, tmp_path, caplog):
    address = address.format(tmp_path)
    cli("run", bundled("nemisis"))
    with caplog.at_level(logging.INFO, "roundlog"):
        for verb in (
            ["status", "--log"],
            ["run", bundled("nemisis"), "--log"],
            ["restore", "roundlog.db", "--log"],
            ["backup"],
            ["import"],
            ["restore"],
            ["status"],
        ):
            assert "hunter2" not in cli(*verb, address, exit_code=2)
    assert "hunter2" not in caplog.text and [file.name for file in tmp_path.iterdir()] == ["roundlog.db"]


@pytest.mark.postgres
def test_each_way_of_writing_an_address_reaches_the_same_log(postgres_url):
    from psycopg.conninfo import conninfo_to_dict, make_conninfo

    with roundlog.open(postgres_url.replace("postgresql://", "postgresql+psycopg://")) as log:
        log.start(bundled("nemisis"))
    with roundlog.open(make_conninfo(**conninfo_to_dict(postgres_url)), create=False) as log:
        assert len(log.fights()) == 1


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_backup_makes_no_more_dice_from_a_secret_that_may_since_have_been_revealed(tmp_path, path, by_hand):
    with roundlog.open(path) as log:
        fight = log.start(bundled("nemisis"))
        fight.send("gm: hurt Mara 1d4")
        audit.backup(log, "saved.db")
        [known] = [each for each in fight.do("gm: close").events if isinstance(each, SecretRevealed)]
    shutil.copy("saved.db", path) if by_hand else audit.restore(path, "saved.db")
    with roundlog.open(path) as log:
        opened = [
            each for each in log.fight().do("gm: heal Mara 1d4").events if isinstance(each, EpochOpened)
        ]
        revealed = [each for each in log.fight().do("gm: close").events if isinstance(each, SecretRevealed)]
        assert [each.commitment for each in revealed] == [known.commitment, opened[0].commitment]
        assert audit.verify(log).ok
