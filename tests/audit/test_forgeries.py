"""Each way of doctoring a log is caught, at the first entry that is bad."""

import random
import shutil

import pytest
from msgspec.structs import replace

import roundlog
from roundlog.core.dice.drawing import SecretDice, commitment_to
from roundlog.library.internals import timeline_of

from forgery import brawl, compact, doctoring, find, first_fault, rewriting, verified
from support import SYSTEMS, bundled, fight_file, fighter, play, sheet


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    """A fight with a correction, an undo and a redo, a close and then more dice."""
    path = tmp_path_factory.mktemp("honest") / "honest.db"
    with roundlog.open(path) as log:
        fight = brawl(log)
        play(fight, "gm: roll Mara d20; gm: roll Mara 2d6; gm: note n")
        fight.do(f"gm: correct r{fight.do('gm: roll Dex d6').events[-1].roll - 2} 1")
        play(fight, "undo; redo; gm: close")
    assert verified(path).ok
    return path


@pytest.fixture
def path(honest, path):
    return shutil.copy(honest, path)


def without_rules(entries):
    entries[0]["events"][1]["rules"] = "gone"


def sql(path, script):
    with doctoring(path) as db:
        db.executescript(script)


def test_a_changed_byte(honest, path):
    chance = random.Random(1)
    for seq in (1, 2, 9, 20):
        shutil.copy(honest, path)
        with doctoring(path) as db:
            body = bytearray(
                db.execute("SELECT body FROM entries WHERE seq = ?", (seq,)).fetchone()[0], "utf-8"
            )
            body[chance.randrange(len(body))] ^= 1 << chance.randrange(8)
            db.execute("UPDATE entries SET body = CAST(? AS TEXT) WHERE seq = ?", (body, seq))
        assert first_fault(path) == (seq, "chain")


TO_ZEROS = commitment_to(bytes(32))
COPY = "INSERT INTO entries (fight, seq, body, hash) SELECT fight, {}, body, hash FROM entries WHERE seq = 5"
ASIDE = "UPDATE entries SET seq = -seq WHERE seq {}; UPDATE entries SET seq = {} WHERE seq < 0"
DOCTORED = {
    "changed hash": ("UPDATE entries SET hash = upper(hash) WHERE seq = 5", 5, "chain"),
    "removed": ("DELETE FROM entries WHERE seq = 5", 5, "chain"),
    "opening removed": ("DELETE FROM entries WHERE seq = 1", 1, "chain"),
    "all removed": ("DELETE FROM entries", 1, "chain"),
    "swapped": (ASIDE.format("IN (5, 6)", "11 + seq"), 5, "chain"),
    "inserted": (f"{ASIDE.format('> 5', '1 - seq')}; {COPY.format(6)}", 6, "chain"),
    "inserted before the start": (COPY.format(0), 1, "chain"),
    "numbered in words": ("UPDATE entries SET seq = 'five' WHERE seq = 5", 5, "chain"),
    "garbled hash": ("UPDATE entries SET hash = CAST(x'ff' AS TEXT) WHERE seq = 5", 5, "storage"),
    "another uid": ("UPDATE fights SET uid = 'another'", 1, "chain"),
    "another campaign": ("UPDATE fights SET campaign = 'elsewhere'", 1, "storage"),
    "id lost": ("UPDATE entries SET command_id = NULL WHERE seq = 2", 2, "storage"),
    "another sender": ("UPDATE entries SET sender = 'Ben' WHERE seq = 2", 2, "storage"),
    "id planted": ("UPDATE entries SET sender = 'Ana', command_id = 'next' WHERE seq = 7", 7, "storage"),
}


@pytest.mark.parametrize(("script", "entry", "check"), DOCTORED.values(), ids=DOCTORED)
def test_doctored_rows(path, script, entry, check):
    sql(path, script)
    assert first_fault(path) == (entry, check)


@pytest.mark.parametrize("scope", [{}, {"fight": "alley-ambush"}, {"campaign": "main"}])
def test_entries_whose_fight_is_gone(path, scope):
    sql(path, "DELETE FROM fights")
    [fault] = verified(path, **scope).faults
    assert (fault.fight, fault.check) == ("alley-ambush", "storage")


@pytest.mark.parametrize("move", ["remove", "swap", "insert"])
def test_entries_moved_with_the_chain_rebuilt(path, move):
    with rewriting(path) as entries:
        fifth, sixth = entries[4:6]
        entries[4:6] = {"remove": [sixth], "swap": [sixth, fifth], "insert": [entries[3], fifth, sixth]}[move]
    assert first_fault(path) == (5, "timeline")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_loaded_die_with_every_consequence_played_fairly(tmp_path, monkeypatch, rules):
    path, draw = tmp_path / "loaded.db", SecretDice.draw

    def loaded(self, dice):
        faces, counter = draw(self, dice)
        return (faces[0] % dice[0] + 1, *faces[1:]), counter

    with roundlog.open(path) as log:
        fight = log.start(bundled(rules), seed=1)
        fight.play_out(1)
        with monkeypatch.context() as cheating:
            cheating.setattr(SecretDice, "draw", loaded)
            seq = fight.do(f"gm: roll {fight.status().fighters[0].id} d20 secret").status.entry
        fight.play_out()
        assert verified(path).ok  # nothing can show it while the secret is kept
        fight.do("gm: unveil")
    assert first_fault(path) == (seq, "dice")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_forged_outcome_with_the_chain_rebuilt(tmp_path, rules):
    path = tmp_path / "forged.db"
    with roundlog.open(path) as log:
        brawl(log, rules)
    with rewriting(path) as entries:
        wound, seq = find(entries, "hp_changed")
        wound.update(hp=wound["hp"] + 1, change=wound["change"] + 1)
    assert first_fault(path) == (seq, "rules")


@pytest.mark.parametrize(
    ("type", "change", "check"),
    [
        ("rolled", lambda e: e.update(faces=[e["faces"][0] % e["dice"][0] + 1, *e["faces"][1:]]), "dice"),
        ("rolled", lambda e: e.update(faces=[0] * len(e["dice"])), "dice"),
        ("rolled", lambda e: e.update(dice=[0] * len(e["dice"])), "dice"),
        ("rolled", lambda e: e.update(draw=e["draw"] + 1), "dice"),
        ("rolled", lambda e: e.update(draw=e["draw"] - 1), "dice"),
        ("rolled", lambda e: e.update(roll=e["roll"] - 1), "dice"),
        ("rolled", lambda e: e.update(carried=True), "dice"),
        ("rolled", lambda e: e.update(total=e["total"] + 1), "rules"),
        ("rolled", lambda e: e.update(bonuses=[{"name": "luck", "value": 5}]), "rules"),
        ("attack_resolved", lambda e: e.update(hit=not e["hit"]), "rules"),
        ("fight_ended", lambda e: e.update(winner="nobody"), "rules"),
        ("decided", lambda e: e.update(text="weeps"), "rules"),
        ("rolled", lambda e: e.update(action="1:mara::punch:"), "timeline"),
        ("decided", lambda e: e.update(action=""), "timeline"),
        ("prompted", lambda e: e.update(action="gm:soon"), "timeline"),
        ("phase_entered", lambda e: e.update(phase="setup"), "phases"),
        ("hp_changed", lambda e: e.update(fighter="nobody"), "timeline"),
        ("hp_changed", lambda e: e.update(type="miracle"), "chain"),
        ("secret_revealed", lambda e: e.update(secret="00" * 32), "dice"),
        ("secret_revealed", lambda e: e.update(secret="xyz"), "dice"),
        ("secret_revealed", lambda e: e.update(secret="00" * 32, commitment=TO_ZEROS), "dice"),
        ("ruled", lambda e: e.update(voided=[]), "rules"),
        ("undone", lambda e: e.update(voided=[]), "rules"),
        ("undone", lambda e: e.update(to=3), "rules"),
        ("undone", lambda e: e.update(to=-1), "timeline"),
        ("undone", lambda e: e.update(to=2), "timeline"),
    ],
)  # fmt: skip
def test_a_forged_event_with_the_chain_rebuilt(path, type, change, check):
    with rewriting(path) as entries:
        event, seq = find(entries, type, after=4)
        change(event)
    assert first_fault(path) == (seq, check)


def test_a_cut_that_was_not_mixed_in(path):
    with rewriting(path) as entries:
        entries[1]["command"]["words"] = entries[1]["events"][0]["words"] = "pepper"
        _, seq = find(entries, "rolled")
    assert first_fault(path) == (seq, "dice")


def test_a_revealed_secret_used_again(path):
    with rewriting(path) as entries:
        again, seq = find(entries, "epoch_opened")
        again["commitment"] = entries[0]["events"][0]["commitment"]
    assert first_fault(path) == (seq, "dice")


def test_dice_rolled_with_no_commitment(path):
    with rewriting(path) as entries:
        epoch, seq = find(entries, "epoch_opened")
        entries[seq - 1]["events"].remove(epoch)
    assert first_fault(path) == (seq, "dice")


def test_a_reveal_in_disguise_still_shows_up_a_forged_die(path):
    with rewriting(path) as entries:
        roll, seq = find(entries, "rolled", purpose="the GM")
        roll["faces"] = [roll["total"] % 20 + 1]
        roll["total"] = roll["faces"][0]
        entries[-1] = compact(entries[-1]).replace("secret_revealed", "secret\\u005frevealed")
    assert first_fault(path) == (seq, "dice")


def test_an_engine_roll_passed_off_as_a_table_roll(path):
    with rewriting(path) as entries:
        roll, seq = find(entries, "rolled", purpose="the GM")
        roll.update(source="table", draw=None)
        del entries[seq - 1]["events"][0]  # the commitment that it called for
    assert first_fault(path) == (seq, "rules")


def test_an_engine_roll_turned_into_a_prompt_for_real_dice(tmp_path, monkeypatch):
    monkeypatch.setattr(SecretDice, "draw", lambda *_: None)
    with roundlog.open(tmp_path / "asked.db") as log:
        fight = log.start(fight_file("nemisis", sheet("A", "a", speed=9), sheet("B", "b"), dice="engine"))
        seq = fight.status().entry if fight.status().prompts[0].dice else fight.do("A: punch B").status.entry
    assert first_fault(tmp_path / "asked.db") == (seq, "rules")


@pytest.mark.parametrize("rules_there", [True, False])
@pytest.mark.parametrize("field", ["faces", "action"])
def test_a_carried_roll_that_changed_on_the_way(path, rules_there, field):
    with rewriting(path) as entries:
        roll, seq = find(entries, "rolled", carried=True)
        roll[field] = [face % 6 + 1 for face in roll["faces"]] if field == "faces" else "gm:2"
        if not rules_there:
            without_rules(entries)
    assert first_fault(path) == (seq, "dice")


@pytest.mark.parametrize("field", ["onto", "back"])
@pytest.mark.parametrize("type", ["decided", "ruled"])
def test_an_entry_hung_elsewhere_on_the_timeline(path, field, type):
    with rewriting(path) as entries:
        _, seq = find(entries, type, after=4)
        entries[seq - 1][field] = 1
    assert first_fault(path)[0] == seq


def test_play_smuggled_into_a_cut_is_caught_without_the_rules(path):
    with rewriting(path) as entries:
        entries[1]["events"].append({"type": "hp_changed", "fighter": "mara", "change": -1, "hp": 1})
        without_rules(entries)
    assert first_fault(path) == (2, "timeline")


def test_a_command_that_the_rules_would_refuse(path):
    with rewriting(path) as entries:
        entries[2]["command"]["option"] = "fly"
    assert first_fault(path) == (3, "rules")


@pytest.mark.parametrize(
    "change",
    [
        lambda opened, mara: mara["sheet"].update(endurance=-4),
        lambda opened, mara: mara["sheet"].update(wings=True),
        lambda opened, mara: mara.update(hp=900),
        lambda opened, mara: mara.update(facts={"free_dodge": True}),
        lambda opened, mara: mara.update(name="Someone else"),
        lambda opened, mara: opened["options"].update(dodge_debt="never"),
    ],
)
def test_an_opening_that_no_fight_file_could_give(path, change):
    with rewriting(path) as entries:
        change(*entries[0]["events"][2:4])
    assert first_fault(path) == (1, "rules")


def test_a_key_given_twice_so_that_sql_reads_another_face(path):
    with rewriting(path) as entries:
        _, seq = find(entries, "rolled")
        entries[seq - 1] = compact(entries[seq - 1]).replace('"faces":', '"faces":[20],"faces":', 1)
    assert first_fault(path) == (seq, "chain")


def poison(fight, seq, hp):
    timeline = timeline_of(fight)
    moment = timeline.at(seq)
    moment.combat.fighters["mara"] = replace(moment.combat.fighters["mara"], hp=hp)
    timeline.snapshots.offer(moment)


@pytest.fixture
def poisoned(tmp_path):
    path = tmp_path / "poisoned.db"
    with roundlog.open(path) as log:
        poison(
            log.start(fight_file("nemisis", sheet("Mara", "a"), sheet("B", "b"), script="gm: note n\n" * 34)),
            32,
            3,
        )
    return path


def test_a_poisoned_snapshot_is_reported_and_emptying_the_table_mends_it(poisoned):
    assert first_fault(poisoned) == (32, "snapshot")
    assert verified(poisoned).fights[0].entries == 35
    sql(poisoned, "DELETE FROM snapshots")
    assert verified(poisoned).ok


@pytest.mark.parametrize("lines", ["gm: hurt Mara 1", "undo; gm: hurt Mara 1"])
def test_play_that_rests_on_a_poisoned_snapshot_is_caught(poisoned, lines):
    with roundlog.open(poisoned) as log:
        play(log.fight(), lines)
        assert fighter(log.fight(), "mara").hp == 2  # it has fooled the table
        seq = log.fight().status().entry
    assert first_fault(poisoned) == (seq, "rules")


def test_a_fault_in_one_fight_leaves_the_others_checked(path):
    with roundlog.open(path) as log:
        second = brawl(log).status().entry
    sql(path, "DELETE FROM entries WHERE seq = 5 AND fight = 'alley-ambush'")
    assert [(len(f.faults), f.entries) for f in verified(path).fights] == [(1, 4), (0, second)]


def test_a_carried_tick_die_cannot_be_moved_to_another_round(tmp_path):
    path = tmp_path / "tick.db"
    with roundlog.open(path) as log:
        fight = log.start(fight_file("chimera", sheet("Ana", "a"), sheet("Orc", "b")))
        play(
            fight,
            "Ana: roll 5; Orc: roll 2; gm: condition Ana burning hurt=1d4; Ana: roll 3; gm: correct r1 6",
        )
    with rewriting(path) as entries:
        tick, seq = find(entries, "rolled", purpose="burning", carried=True)
        tick["action"] = "2:ana:1.0.0.0::"
        without_rules(entries)
    assert first_fault(path) == (seq, "dice")
