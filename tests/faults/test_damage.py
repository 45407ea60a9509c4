"""A truncated or corrupted database, a damaged snapshot, and a log from a newer format."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

import roundlog
from roundlog import audit
from roundlog.cli import main

from forgery import doctoring, exported, verified
from mishaps import times
from support import bundled, cli

PAGE = 4096
UNUSABLE = {"damaged_log", "not_a_log", "no_log", "newer_format"}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The bytes of a log of three fights, and its export."""
    path = tmp_path_factory.mktemp("sound") / "sound.db"
    with roundlog.open(path) as log:
        for entries in (10, 20, 35):
            fight = log.start(bundled("nemisis"), seed=1)
            while (status := fight.status()).entry < entries:
                fight.do(fight.suggest() if status.prompts and status.entry % 2 else "gm: roll Mara d6")
    return path.read_bytes(), exported(path)


def run(*verb):
    """A verb's exit status and JSON. A traceback fails the test."""
    done = CliRunner().invoke(main, [*map(str, verb), "--json"], catch_exceptions=False)
    said = json.loads(done.stdout)
    assert done.exit_code != 2 or (said["message"] and said["hint"])
    return done.exit_code, said


def hashes(lines):
    return {read["hash"] for read in map(json.loads, lines) if "hash" in read}


def entries_saved_from(damaged, sound, path):
    """Do what its owner would, and see that nothing false comes out and nothing is lost in silence."""
    path.write_bytes(damaged)
    checked, found = run("verify", "--log", path)
    assert checked < 2 or found["code"] in UNUSABLE, found
    run("status", "--log", path), run("fights", "--log", path), run("checkpoint", "--log", path)
    status, said = run("export", saved := path.with_suffix(".jsonl"), "--log", path)
    backed_up, _ = run("backup", copy := path.with_suffix(".copy"), "--log", path)
    assert path.read_bytes() == damaged
    assert copy.exists() == (backed_up == 0) and (backed_up == 0 or checked != 0)
    if status == 2:
        assert said["code"] in UNUSABLE and checked != 0 and not saved.exists(), said
        return 0
    with roundlog.open(":memory:") as log:
        audit.import_(log, saved)
    kept = hashes(saved.read_bytes().splitlines())
    assert kept <= hashes(sound[1])
    assert kept == hashes(sound[1]) or checked == 1
    return len(kept)


def test_a_truncated_log_is_named_as_damaged_and_its_early_fights_are_saved(sound, tmp_path):
    whole, chance = sound[0], random.Random(1)
    sizes = [
        0,
        50,
        PAGE,
        len(whole) - PAGE,
        len(whole) - 1000,
        *chance.sample(range(len(whole)), times(1, 60)),
    ]
    saved = {size: entries_saved_from(whole[:size], sound, tmp_path / f"{size}.db") for size in sizes}
    print(f"{sum(map(bool, saved.values()))} of {len(saved)} truncated logs gave up some entries")
    assert saved[len(whole) - PAGE] > len(hashes(sound[1])) / 2
    assert run("verify", "--log", tmp_path / f"{len(whole) - PAGE}.db")[0] == 1


def test_a_truncated_log_takes_no_more_commands(sound, path):
    path.write_bytes(sound[0][:-PAGE])
    assert run("do", "gm: note n", "--fight", "alley-ambush", "--log", path)[1]["code"] == "damaged_log"
    assert path.read_bytes() == sound[0][:-PAGE]


@pytest.mark.parametrize("harm", ["zeroed page", "random page", "flipped bit", "flipped bit in a header"])
def test_a_corrupted_log_never_gives_a_false_entry(sound, tmp_path, harm):
    chance, saved = random.Random(harm), []
    for attempt in range(times(2, 60)):
        damaged = bytearray(sound[0])
        page = chance.randrange(0, len(damaged), PAGE)
        if harm.endswith("page"):
            damaged[page : page + PAGE] = bytes(PAGE) if harm == "zeroed page" else chance.randbytes(PAGE)
        else:
            damaged[page + chance.randrange(PAGE if harm == "flipped bit" else 24)] ^= 1 << chance.randrange(
                8
            )
        saved.append(entries_saved_from(bytes(damaged), sound, tmp_path / f"{attempt}.db"))
    assert any(saved)


def test_damage_in_one_fight_costs_only_the_rest_of_that_fight(sound, path):
    second = [read for read in map(json.loads, sound[1]) if read.get("fight") == "alley-ambush-2"]
    page = sound[0].index(second[-8]["hash"].encode()) // PAGE * PAGE
    damaged = sound[0][:page] + bytes(PAGE) + sound[0][page + PAGE :]
    assert 1 <= len(hashes(sound[1])) - entries_saved_from(damaged, sound, path) < 16
    assert [(fault.fight, fault.check) for fault in verified(path).faults] == [
        ("alley-ambush-2", "storage"),
        (None, "storage"),
    ]


@pytest.mark.parametrize(
    "harm",
    ["body = NULL", "body = 'text'", "body = x''", "body = substr(body, 1, 200)", "body = zeroblob(900)",
     "hash = 'another'", "version = 99", "body = CAST(replace(body, 'Mara', 'Mary') AS BLOB)"],
)  # fmt: skip
def test_a_damaged_snapshot_changes_nothing(sound, path, harm):
    def seen():
        with roundlog.open(path) as log:
            return [log.fight().at(entry) for entry in (31, 32, 33)], log.fight().status()

    path.write_bytes(sound[0])
    before = seen()
    with doctoring(path) as db:
        assert db.execute(f"UPDATE snapshots SET {harm}").rowcount
    assert seen() == before
    assert verified(path).ok and exported(path) == sound[1]


def test_a_log_from_a_newer_format_is_refused_untouched(sound, path, tmp_path):
    path.write_bytes(sound[0])
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 4")
    newer = path.read_bytes()
    (tmp_path / "in.jsonl").write_bytes(b"".join(sound[1]))
    for verb in (
        ["status"],
        ["undo"],
        ["verify"],
        ["export", "out"],
        ["backup", "out"],
        ["import", "in.jsonl"],
    ):
        assert "Upgrade roundlog" in cli(*verb, "--log", path, exit_code=2)
    assert path.read_bytes() == newer
    assert sorted(file.name for file in tmp_path.iterdir()) == ["campaign.db", "in.jsonl"]
