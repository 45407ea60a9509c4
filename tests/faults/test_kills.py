"""Writers killed at random moments."""

import random
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import count

import roundlog
from roundlog import audit
from roundlog.events.stores import sqlite
from roundlog.loading.files import read_table

from forgery import brawl, exported, verified
from mishaps import Child, assert_sound, times
from support import SYSTEMS, bundled

KILLS_TO_A_LOG = 5
SCRIPT = 'cut "salt"\ngm: note ready'
FILES = {rules: read_table(bundled(rules)) | {"script": SCRIPT} for rules in SYSTEMS}


def send(log, id, fight, command):
    return log.fight(fight).do(command, id=id) if fight else log.start(FILES[command], id=id)


def write_for_ever(path, seed, tell):
    chance, sqlite.CHECKPOINT_EVERY = random.Random(seed), 8
    for number in count():
        with roundlog.open(path) as log:  # so that some die while making, opening or closing it
            for step in range(chance.randint(1, 20)):
                fight, command = None, chance.choice(SYSTEMS)
                if log.fights() and log.fight().status().prompts and chance.random() < 0.97:
                    others = ["undo", "gm: close", 'cut "more"', f"gm: reroll r{chance.randint(1, 9)}"]
                    fight = log.fight().id
                    command = log.fight().suggest() if chance.random() < 0.8 else chance.choice(others)
                tell(["sending", id := f"{seed}-{number}-{step}", fight, command])
                with suppress(roundlog.Refusal):
                    send(log, id, fight, command)
                    tell(["acknowledged", id])


def test_a_killed_writer_loses_nothing_acknowledged_and_its_retry_counts_once(tmp_path, log):
    for rules in SYSTEMS:
        log.start(FILES[rules])  # so that no child spends its short life on imports
    chance, in_flight, total = random.Random(1), 0, 0
    for seed in range(times(20, 1000)):
        if seed % KILLS_TO_A_LOG == 0:
            path, acknowledged = tmp_path / f"{seed}.db", set()
        child = Child(partial(write_for_ever, path, seed))
        # Counting what it tells, as well as the time, spreads the kills on a machine of any speed.
        news = [child.hear() for _ in range(chance.choice([0, 1, 3, 10, 30]))]
        time.sleep(chance.random() ** 2 * 0.02)
        news += child.finish(kill=True)
        acknowledged |= {told[1] for told in news if told[0] == "acknowledged"}
        with roundlog.open(path) as after:
            written = assert_sound(after, acknowledged)
            assert set(written) - acknowledged <= {told[1] for told in news[-1:]}
            assert all(fight.status().entry >= 3 for fight in after.fights())  # a script goes in whole
            if news and news[-1][0] == "sending":
                in_flight += 1
                with suppress(roundlog.Refusal):
                    send(after, *news[-1][1:])
                    acknowledged.add(news[-1][1])
                assert set(assert_sound(after, acknowledged)) == acknowledged
        total += sum(told[0] == "acknowledged" for told in news)
    print(f"{total} commands acknowledged, {in_flight} kills with one in flight")
    assert total and in_flight


def test_a_killed_import_export_or_backup_is_whole_or_absent(tmp_path, path):
    with roundlog.open(path) as log:
        brawl(log)
    lines, chance = exported(path), random.Random(2)

    def move_for_ever(folder, tell):
        tempfile.tempdir = str(folder)  # a killed import leaves its scratch folder behind
        with roundlog.open(path) as log:
            for number in count():
                tell(number)
                audit.import_(folder / f"{number}.imported", lines)
                audit.backup(log, folder / f"{number}.backup")
                audit.export_to(log, folder / f"{number}.export")

    for seed in range(times(4, 100)):
        (folder := tmp_path / str(seed)).mkdir()
        child = Child(partial(move_for_ever, folder))
        child.hear(), child.hear()
        time.sleep(chance.random() * 0.05)
        child.finish(kill=True)
        for file in folder.glob("*.imported"):
            with roundlog.open(file) as log:
                assert not log.fights() or list(audit.export(log)) == lines
        assert all(verified(file).ok and exported(file) == lines for file in folder.glob("*.backup"))
        assert {file.read_bytes() for file in folder.glob("*.export")} == {b"".join(lines)}
