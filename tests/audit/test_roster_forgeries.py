"""An honest roster passes, however it was imported, and a forged one does not."""

import json
import shutil

import pytest
from parties import check_export, enrolled, fought

import roundlog
from roundlog import audit
from roundlog.campaign import Party
from roundlog.events.entry import GENESIS, chain_hash, digest_of


def forged(log, change):
    """The faults in a copy whose latest campaign entry was changed, and hashed afresh."""
    lines, hash = list(map(json.loads, audit.export(log))), GENESIS
    uid = next(line["uid"] for line in lines if line["type"] == "campaign")
    chain = [line for line in lines if line["type"] == "campaign_entry"]
    change(entry := json.loads(chain[-1]["body"]))
    chain[-1]["body"] = json.dumps(entry)
    for line in chain:
        hash = line["hash"] = chain_hash(uid, line["seq"], hash, digest_of(line["body"].encode()))
    with roundlog.open(":memory:") as copy:
        try:
            audit.import_(copy, [json.dumps(line).encode() + b"\n" for line in lines])
        except roundlog.Refusal as refusal:
            return [refusal.code]
        return [fault.check for fault in audit.verify(copy).faults]


def event(entry, tag):
    return next(each for each in entry["events"] if each["type"] == tag)


def doubts(log):
    found = audit.verify(log)
    assert found.ok
    return [doubt.reason for doubt in found.campaigns[0].unchecked]


@pytest.mark.parametrize("then", ["", "hurt Ana 1"])
def test_a_campaign_and_then_its_next_fight_alone_is_no_fault(log, then):
    party = enrolled(log)
    fought(log, "hurt Ana 3")
    earlier = list(audit.export(log))
    party.rest()
    later = fought(log)
    with roundlog.open(":memory:") as copy:
        audit.import_(copy, earlier)
        audit.import_(copy, audit.export(log, fight=later.id))
        for _ in range(3 * bool(then)):  # its own entries now have the number of the one that it lacks
            Party(copy).do(then)
        for found in audit.verify(copy), audit.verify(copy, fight=later.id):
            assert found.ok and "survivors" in [doubt.reason for doubt in found.fights[-1].unchecked]
        check_export(audit.export(copy))


@pytest.mark.parametrize("after_a_fight", [False, True])
def test_a_word_that_leaves_one_of_the_party_out_is_a_fault(log, after_a_fight):
    party = enrolled(log)
    if after_a_fight:
        fought(log)
    party.do("hurt party 3")

    def spare_ana(entry):
        del event(entry, "tended")["states"]["ana"]
        entry["events"] = [each for each in entry["events"] if each.get("character") != "ana"]

    assert forged(log, spare_ana) == ["roster"] and forged(log, lambda _: None) == []


def reface(entry):
    played = event(entry, "tended")
    [roll], ana = played["rolls"], played["states"]["ana"]
    face = roll["faces"][0] % 4 + 1
    ana["hp"], roll["faces"], roll["total"] = 10 - face, [face], face


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (reface, "dice"),
        (lambda entry: event(entry, "secret_revealed").update(secret="00" * 32), "dice"),
        (lambda entry: entry["events"].remove(event(entry, "secret_revealed")), "dice"),
        (lambda entry: event(entry, "tended")["rolls"][0].update(total=9), "rules"),
        (lambda entry: event(entry, "tended").update(rest={}), "roster"),
        (lambda entry: entry.update(onto=1, back=1), "bad_export"),
        (lambda entry: entry.update(engine=2), "bad_export"),
    ],
)
def test_a_roll_between_fights_cannot_be_rewritten(log, change, fault):
    enrolled(log).do("hurt Ana 1d4")
    assert doubts(log) == [] and forged(log, change) == [fault]
    check_export(audit.export(log))


def test_an_entry_cannot_excuse_itself_by_claiming_earlier_rules(log):
    enrolled(log).do("hurt Ana 5")

    def soften(entry):
        event(entry, "tended")["states"]["ana"]["hp"], entry["rules"] = 9, 0

    assert forged(log, soften) == ["roster"]


def test_an_undo_cannot_skip_a_change(log):
    party = enrolled(log)
    party.do("hurt Ana 1")
    party.do("hurt Ana 1")
    party.undo()
    assert forged(log, lambda entry: event(entry, "undone").update(to=2)) == ["bad_export"]


def test_a_recruit_needs_a_sheet_that_the_rules_allow(log):
    Party(log).add([{"name": "Oda", "hp": 9, "ac": 12}], rules="srd5")
    assert forged(log, lambda entry: event(entry, "enrolled")["state"]["sheet"].update(ac="none")) == [
        "rules"
    ]


def secrets_of(log):
    bodies = (json.loads(line).get("body", "{}") for line in audit.export(log))
    events = (each for body in bodies for each in json.loads(body).get("events", ()))
    return {each["secret"] for each in events if each["type"] == "secret_revealed"}


@pytest.mark.parametrize("way", ["backup", "import"])
def test_a_restored_or_imported_campaign_rolls_from_a_new_secret(path, tmp_path, way):
    with roundlog.open(path) as log:
        party = enrolled(log)
        if way == "backup":
            audit.backup(log, tmp_path / "kept.db")
            shutil.copy(tmp_path / "kept.db", tmp_path / "copy.db")
        else:
            audit.import_(tmp_path / "copy.db", audit.export(log))
        party.do("hurt Ana 1d4")
        revealed = secrets_of(log)
    with roundlog.open(tmp_path / "copy.db") as copy:
        Party(copy).do("hurt Ana 1d4")
        Party(copy).do("hurt Ana 1d4")
        assert len(secrets_of(copy) - revealed) == 2 and doubts(copy) == ["between_fights"]
