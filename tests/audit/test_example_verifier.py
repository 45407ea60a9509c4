"""examples/verify_export.py, on real exports."""

import json
import runpy
import subprocess
import sys

import pytest

import roundlog
from roundlog import audit

from forgery import brawl, exported, find, play_eventfully, rewriting
from support import ROOT, SYSTEMS, bundled

SCRIPT = ROOT / "examples" / "verify_export.py"


@pytest.fixture
def verdict(tmp_path, capsys):
    def run(lines):
        (tmp_path / "export.jsonl").write_bytes(b"".join(lines))
        return runpy.run_path(SCRIPT)["main"](["export.jsonl"]), capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def lines():
    with roundlog.open(":memory:") as log:
        fight = brawl(log)
        fight.do("gm: reroll r3")
        fight.do("gm: roll Mara d6")
        fight.do("gm: close")
        return list(audit.export(log))


def test_blank_lines_are_skipped(verdict, lines):
    assert verdict([b" \n" + line for line in lines]) == verdict(lines)


def test_it_agrees_with_roundlog_and_needs_only_the_standard_library(log, tmp_path):
    for seed, rules in enumerate(SYSTEMS):
        fight = play_eventfully(log.start(bundled(rules), seed=seed), seed, 25)
        fight.do('cut "Zoë"')
        fight.do("gm: close")
    audit.export_to(log, tmp_path / "export.jsonl")
    alone = [sys.executable, "-I", "-S", SCRIPT, "export.jsonl"]
    said = subprocess.run(alone, capture_output=True, text=True, check=True).stdout
    for line, fight in zip(
        audit.checkpoint(log).text.splitlines()[1:], audit.verify(log).fights, strict=True
    ):
        assert f"{line}\n  engine rolls: {fight.rolls} true to their secret, 0 with theirs not" in said


def test_it_says_when_a_secret_is_not_revealed(log, verdict):
    log.start(bundled("nemisis")).play_out(1)
    status, said = verdict(audit.export(log))
    assert status == 0 and " 0 true to their secret" in said and " 0 with theirs not revealed" not in said


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda ls: [*ls[:5], ls[5].replace(b"auto", b"Ana"), *ls[6:]], "line 6: entry 4 does not match"),
        (lambda ls: [*ls[:5], *ls[6:]], "line 6: entry 4 is missing"),
        (lambda ls: [*ls[:5], ls[6], ls[5], *ls[7:]], "line 6: entry 4 is missing"),
        (lambda ls: [*ls[:6], *ls[5:]], "line 7: entry 5 is missing"),
        (lambda ls: [*ls[:5], ls[5][:80]], "line 6: it cannot be read"),
        (lambda ls: ls[:5], "cut short"),
        (lambda ls: [*ls[:5], ls[-1]], "line 6: something is missing"),
        (lambda ls: ls[1:], "line 1"),
        (lambda ls: [], "cut short"),
    ],
)
def test_it_names_the_damaged_line(lines, verdict, damage, says):
    status, said = verdict(damage(lines))
    assert status == 1 and says in said


@pytest.mark.parametrize(
    ("type", "which", "change", "says"),
    [
        ("rolled", {"dice": [20]}, lambda e: {"faces": [e["faces"][0] % 20 + 1]}, "should be"),
        ("rolled", {"carried": True}, lambda e: {"faces": [0]}, "not carried over as it was"),
        ("rolled", {}, lambda e: {"draw": e["draw"] + 1}, "dice counter"),
        ("rolled", {}, lambda e: {"roll": 1}, "not the next roll"),
        ("dice_cut", {}, lambda e: {"words": "pepper"}, "should be"),
        ("secret_revealed", {}, lambda e: {"secret": "00" * 32}, "not the one committed to"),
    ],
)
def test_it_catches_forged_dice_though_the_chain_is_rebuilt(lines, verdict, path, type, which, change, says):
    audit.import_(path, lines)
    with rewriting(path) as entries:
        if not which.get("carried"):  # keep to the first epoch, before any roll is carried over
            del entries[find(entries, "secret_revealed")[1] :]
        event, _ = find(entries, type, **which)
        event.update(change(event))
    assert "left_out" not in json.loads(exported(path)[-1])
    status, said = verdict(exported(path))
    assert status == 1 and says in said


def test_it_holds_an_export_to_an_earlier_checkpoint(log, tmp_path):
    fight = log.start(bundled("nemisis"))
    audit.export_to(log, tmp_path / "short.jsonl")
    fight.do("gm: note seen by all")
    (tmp_path / "kept.txt").write_text(audit.checkpoint(log).text, encoding="utf-8")
    fight.do("gm: close")
    audit.export_to(log, tmp_path / "whole.jsonl")
    verdicts = [
        subprocess.run([sys.executable, SCRIPT, export, "kept.txt"], capture_output=True, check=False)
        for export in ("whole.jsonl", "short.jsonl")
    ]
    assert [each.returncode for each in verdicts] == [0, 1] and b"cut short" in verdicts[1].stdout
