"""The pages on trust and on the log format say what the code does, and all of it."""

import hmac
import re
import shlex
import shutil
from pathlib import Path
from typing import get_args

import msgspec

import roundlog
from roundlog import audit
from roundlog.audit.checkpoints import marks_in
from roundlog.core.dice import drawing
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.entry import GENESIS, Entry, chain_hash, digest_of
from roundlog.library.log import store_of
from roundlog.projections.record import mixed
from roundlog.replay.verify.findings import Check, Doubt

from forgery import brawl
from support import ROOT, bundled, cli

TRUST = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
FORMAT = (ROOT / "docs" / "log-format.md").read_text(encoding="utf-8")


def section(page, title):
    return page.split(f"\n## {title}\n")[1].split("\n## ")[0]


def tables(text):
    """Each table's rows below its header, as cells without their code marks."""
    return [
        [[cell.strip().replace("`", "") for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]
        for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE)
    ]


def block(text, language):
    return text.split(f"```{language}\n")[1].split("```")[0]


def documented(*found):
    return {row[0]: row[1] for table in found for row in table}


def test_the_hash_vectors():
    text, previous = section(TRUST, "The hash chain"), GENESIS
    uid, [rows] = re.search("the uid `(.*)`", text)[1], tables(text)
    assert len(rows) == 2
    for seq, body, hash in rows:
        assert (previous := chain_hash(uid, int(seq), previous, digest_of(body.encode()))) == hash


def test_the_dice_vectors():
    values, rolls = tables(section(TRUST, "The dice"))
    secret, mixes = drawing.seeded_secret(7), ["", mixed("", "salt"), mixed(mixed("", "salt"), "and pepper")]
    assert [value for _, value in values] == [secret.hex(), drawing.commitment_to(secret), *mixes[1:]]
    assert len(rolls) == 6
    for cuts, counter, sides, number, face in rolls:
        mix = mixes[int(cuts)]
        assert hmac.digest(secret, f"{mix}:{counter}:0".encode(), "sha256").hex()[:16] == number
        assert drawing.face(secret, mix, int(counter), int(sides)) == int(face)


def test_every_check_and_doubt_is_explained():
    checks, doubts = tables(section(TRUST, "What `verify` checks"))
    assert (set(documented(checks)), set(documented(doubts))) == (set(get_args(Check)), set(get_args(Doubt)))


def test_the_session_and_the_python_example_run(capsys):
    shutil.copy(bundled("nemisis"), "ambush.toml")
    for line in block(TRUST, "sh").splitlines():
        command, _, file = line.partition(" > ")
        Path(file or "said.txt").write_text(said := cli(*shlex.split(command)[1:]), "utf-8")
        assert "verify" not in line or ("the checkpoint, which reaches" in said and "on trust" not in said)
    exec(block(TRUST, "python"), {})
    assert "gm cut" in capsys.readouterr().out
    assert cli("export", "-", "--log", "copy.db") == Path("tonight.jsonl").read_text(encoding="utf-8")


def test_every_table_and_column_is_listed_and_the_query_runs(log):
    brawl(log)
    store = store_of(log)
    names = store.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    columns = {
        name: ", ".join(
            column for (column,) in store.execute("SELECT name FROM pragma_table_info(?)", [name])
        )
        for (name,) in names
        if not name.startswith("_")
    }
    assert documented(*tables(section(FORMAT, "Tables"))) == columns
    means = dict(store.execute(block(FORMAT, "sql")))
    assert 1 <= means["mara"] <= 20


def test_the_example_entry_is_one_that_could_be_stored():
    assert msgspec.json.decode(block(FORMAT, "json"), type=Entry).command == cmd.Roll("mara", (15,))


def test_the_export_and_checkpoint_formats():
    assert f"{limits.EXPORT_LINE_BYTES:,} bytes" in section(FORMAT, "Exports")
    [mark] = marks_in(shown := block(section(FORMAT, "Checkpoints"), "text"))
    with roundlog.open(":memory:") as log:
        log.start(bundled("nemisis"))
        [real], made, _ = msgspec.structs.astuple(audit.checkpoint(log))
    assert made.replace(f"{real.uid} 1 {real.hash}", f"{mark.uid} 14 {mark.hash}") == shown
