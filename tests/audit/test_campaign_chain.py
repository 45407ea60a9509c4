"""A campaign's own chain is checked, kept and moved along with its fights."""

import json
import runpy

import pytest
from parties import HEROES, PISTOL, enrolled, fought, hp

import roundlog
from roundlog import audit
from roundlog.campaign import Party
from roundlog.events.entry import GENESIS, chain_hash, digest_of

from support import ROOT, refused

standalone = runpy.run_path(str(ROOT / "examples" / "verify_export.py"))["main"]


@pytest.fixture
def lines(log):
    party = enrolled(log)
    fought(log, "hurt Ana 6", title="One")
    party.do("heal Ana 1")
    fought(log, title="Two")
    return list(audit.export(log))


def rewritten(lines, chain, seq, old, new):
    """The export with one entry changed, and that chain hashed afresh, as a careful forger would."""
    parsed, hash = list(map(json.loads, lines)), GENESIS
    uid = next(line["uid"] for line in parsed if line.get("id", line.get("name")) == chain)
    for line in parsed:
        if "body" in line and line.get("fight", line.get("campaign")) == chain:
            if line["seq"] == seq:
                assert old in line["body"]
                line["body"] = line["body"].replace(old, new)
            hash = line["hash"] = chain_hash(uid, line["seq"], hash, digest_of(line["body"].encode()))
    return [json.dumps(line).encode() + b"\n" for line in parsed]


def test_it_goes_through_an_export_and_a_backup_on_either_store(log, lines, where, tmp_path):
    kept = audit.checkpoint(log).text
    assert audit.import_(where, lines).campaign_entries == 5
    assert audit.import_(where, lines).campaign_entries == 0
    with roundlog.open(where) as imported:
        audit.backup(imported, "copy.db")
    with roundlog.open("copy.db") as copy:
        assert list(audit.export(copy)) == lines and hp(Party(copy)) == hp(Party(log))
        found = audit.verify(copy, checkpoint=kept)
        assert found.ok and found.campaigns[0].vouched == 5
    (tmp_path / "all.jsonl").write_bytes(b"".join(lines))
    (tmp_path / "kept.txt").write_text(kept, encoding="utf-16")
    assert standalone(["all.jsonl", "kept.txt"]) == 0


@pytest.mark.parametrize(
    ("chain", "seq", "old", "new", "plain_to_see"),
    [
        ("two", 1, '"hp":5,', '"hp":9,', True),
        ("main", 4, '"hp":4,', '"hp":8,', True),
        ("main", 1, '"hp":10,', '"hp":11,', True),
        ("main", 4, '"amount":1', '"amount":3', False),
        ("two", 1, '"endurance":8', '"endurance":9', False),
    ],
)
def test_a_state_that_nothing_explains_is_a_fault(lines, path, tmp_path, chain, seq, old, new, plain_to_see):
    forged = rewritten(lines, chain, seq, old, new)
    audit.import_(path, forged)
    with roundlog.open(path) as log:
        for scope in ({}, {"fight": "two"}):
            fault = audit.verify(log, **scope).faults[0]
            assert (fault.fight or fault.campaign, fault.entry, fault.check) == (chain, seq, "roster")
    (tmp_path / "all.jsonl").write_bytes(b"".join(forged))
    assert standalone(["all.jsonl"]) == plain_to_see


def test_a_recruit_with_more_supplies_than_their_sheet_is_a_fault(log, path):
    enrolled(log, [HEROES[0] | {"weapons": [PISTOL]}])
    audit.import_(path, rewritten(list(audit.export(log)), "main", 1, '"pistol":6', '"pistol":9'))
    with roundlog.open(path) as other:
        assert [(fault.entry, fault.check) for fault in audit.verify(other).faults] == [(1, "roster")]


def test_a_latecomer_with_hp_that_nothing_explains_is_a_fault(log, tmp_path):
    enrolled(log).do("hurt Sister 5")
    fought(log, "join Sister Ivy", party=["Ana"], title="One")
    lines = list(audit.export(log))
    for export, status in (lines, 0), (rewritten(lines, "one", 2, '"hp":7,', '"hp":12,'), 1):
        (tmp_path / "all.jsonl").write_bytes(b"".join(export))
        assert standalone(["all.jsonl"]) == status


def test_a_checkpoint_shows_a_chain_that_was_cut_or_dropped(log, lines, path):
    Party(log).rest()
    kept = audit.checkpoint(log)
    audit.import_(path, lines)
    for fight in ("one", "two"):
        audit.import_("alone.db", audit.export(log, fight=fight))
    for place in (path, "alone.db"):
        with roundlog.open(place) as other:
            assert audit.verify(other).ok
            assert [(f.campaign, f.check) for f in audit.verify(other, checkpoint=kept).faults] == [
                ("main", "checkpoint")
            ]


def test_another_history_is_not_imported(lines, path):
    with roundlog.open(path) as other:
        enrolled(other)
        with refused("diverged"):
            audit.import_(other, lines)
        assert other.fights() == []
    with refused("bad_export"):
        audit.import_("cut.db", [*lines[:-2], lines[-1]])


def test_ids_made_under_another_version_of_unicode_stand(log, path):
    """No Python knows U+1FAFF yet. A later one that does would keep it in an id."""
    later = "\U0001faff"
    log.start({"rules": "degrees", "dice": "table", "title": "Zed", "campaign": "zed",
               "fighters": [{"name": n, "side": n, "hp": 5} for n in ("Zed", "Imp")]})  # fmt: skip
    log.fight().do({"type": "join", "fighters": [{"name": f"Owl {later}", "side": "Imp", "hp": 1}]})
    lines = rewritten(list(audit.export(log)), "zed", 2, '"owl"', f'"owl-{later}"')
    lines = rewritten(lines, "zed", 1, '"Zed"', f'"Zed {later}"')
    lines = rewritten(lines, "zed", 1, '"zed"', f'"zed-{later}"')
    audit.import_(path, [line.replace(b'": "zed"', f'": "zed-{later}"'.encode()) for line in lines])
    with roundlog.open(path) as other:
        id = f"zed-{later}"
        fight = other.fight(id, campaign=id)
        fight.do(f'gm: hurt "{id}" 1')
        assert fight.status().fighters[0].hp == 4 and len(other.fights(id)) == 1
        assert audit.verify(other, fight=id, campaign=id).ok
