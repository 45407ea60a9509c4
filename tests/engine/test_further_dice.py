"""Dice that call for more dice, dropped dice and sums, in a fight."""

import runpy

import pytest

from roundlog import audit, campaign, events, odds

from support import ROOT, cli, fight_file, refused, sheet


def duel(log, damage, dice="table", seed=None):
    arms = {"strength": "primary", "hand_to_hand": 2, "weapons": [{"name": "sword", "damage": damage}]}
    sheets = sheet("Ana", "party", 200, **arms), sheet("Orc", "orcs", 200, **arms)
    script = "Ana: roll 5\nOrc: roll 2\nAna: attack Orc\nAna: roll 15" if dice == "table" else ""
    return log.start(fight_file("chimera", *sheets, dice=dice, script=script), seed=seed)


def rolls(fight):
    return [event for entry in fight.entries() for event in entry.events if isinstance(event, events.Rolled)]


def play(fight, *lines):
    for line in lines:
        fight.do(line)


def dealt(fight):
    return 200 - next(each.hp for each in fight.status().fighters if each.id == "orc")


def asked(fight):
    return fight.status().prompts[0].dice


def working(fight):
    return " ".join(line.text for blow in fight.blows() for line in blow.working)


@pytest.fixture(autouse=True)
def all_verifies(log, tmp_path, capsys):
    yield
    for fight in log.fights():
        fight.do("gm: close")
        campaign.stats([fight]), odds.fairness([fight])
    assert audit.verify(log).faults == ()
    (tmp_path / "export.jsonl").write_bytes(b"".join(audit.export(log)))
    verifier = runpy.run_path(ROOT / "examples" / "verify_export.py")["main"]
    assert verifier([str(tmp_path / "export.jsonl")]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("lines", [["6 6", "6 2", "1"], ["6 6", "6", "2", "1"], ["6 6 6 2 1"]])
def test_an_explosion_asks_for_the_next_dice(log, lines):
    fight = duel(log, "2d6!")
    play(fight, *(f"Ana: roll {faces}" for faces in lines))
    assert (dealt(fight), rolls(fight)[-1].roll, rolls(fight)[-1].faces) == (21, 4, (6, 6, 6, 2, 1))


def test_half_a_roll_can_be_undone_interrupted_and_not_overfilled(log):
    fight = duel(log, "2d6!")
    play(fight, "Ana: roll 6 1", "gm: heal Ana 1")
    assert (
        fight.status().prompts[0].question
        == "You have thrown 6 and 1 so far. Roll 1d6 more for damage to Orc."
    )
    for faces in ("7", "2 2", ""):
        with refused("impossible_face"):
            fight.do(f"Ana: roll {faces}")
    play(fight, "undo", "undo")
    assert asked(fight) == (6, 6)


def test_the_engine_can_finish_what_real_dice_began(log):
    fight = duel(log, "1d6!", seed=1)
    play(fight, "Ana: roll 6", "Ana: roll engine")
    roll = rolls(fight)[-1]
    assert (roll.faces[0], roll.typed, roll.source, dealt(fight)) == (6, (0,), "engine", sum(roll.faces))


def test_engine_dice_explode_in_step_with_the_counter_and_are_carried(log):
    fight = duel(log, "2d4!ro1kh3", "engine", seed=1)
    fight.play_out(rounds=8)
    drawn = rolls(fight)
    assert sum(len(roll.further) for roll in drawn) > 2
    assert [roll.draw + len(roll.faces) for roll in drawn[:-1]] == [roll.draw for roll in drawn[1:]]
    before = fight.status().fighters
    fight.do(f"gm: correct r1 {drawn[0].faces[0]}")
    assert fight.status().fighters == before


@pytest.mark.parametrize(
    ("lines", "damage"),
    [
        (["gm: correct r3 16"], 15),
        (["gm: correct r4 3 1"], 4),
        (["gm: correct r4 6 6 1 1"], 14),
        (["gm: reroll r4", "Ana: roll 6 2", "Ana: roll 1"], 9),
        (["gm: bonus r4 +2"], 17),
        (["gm: bonus r4 +1d6", "Ana: roll 6"], 21),
        (["gm: bonus r4 +1d4!", "Ana: roll 4", "Ana: roll 1"], 20),
        (["gm: insert r4 edit Ana weapons.1.damage=2d6"], 7),
    ],
)
def test_rulings_on_and_before_an_exploded_roll(log, lines, damage):
    fight = duel(log, "2d6!")
    play(fight, "Ana: roll 6 1", "Ana: roll 6", "Ana: roll 2", *lines)
    assert dealt(fight) == damage


def test_a_correction_must_finish_its_explosion(log):
    fight = duel(log, "1d6!")
    fight.do("Ana: roll 2")
    with refused("impossible_face", "calls for 1d6 more"):
        fight.do("gm: correct r4 6")


def test_real_dice_can_be_given_by_their_sum(log):
    fight = duel(log, "8d6+3")
    for line, code in [
        ("total=7", "impossible_face"),
        ("total=49", "impossible_face"),
        ("4 total=28", "bad_line"),
    ]:
        with refused(code):
            fight.do(f"Ana: roll {line}")
    play(fight, "Ana: roll total=28", "gm: correct r3 16")
    assert dealt(fight) == 31 and "8d6+3 [28 in all] = 31" in working(fight)
    play(fight, "gm: reroll r4", "Ana: roll total=10")
    assert dealt(fight) == 13


def test_a_d10_shows_0_for_its_10(log):
    fight = duel(log, "2d10")
    play(fight, "Ana: roll 0 3")
    assert dealt(fight) == 13
    play(fight, "gm: correct r4 0 0")
    assert dealt(fight) == 20


def test_dropped_dice_are_marked(log):
    fight = duel(log, "3d6kh2")
    fight.do("Ana: roll 4 2 2")
    for told in (working(fight), campaign.rolls_csv([fight]), cli("roll", "3d6kh2", "--faces", "4,2,2")):
        assert "[4, 2, 2 dropped]" in told


@pytest.mark.parametrize(
    ("said", "faces", "purpose", "total"),
    [
        ("1D20+4 perception", "9", "perception", 13),
        ("d20 adv death save", "9 12", "death save", 12),
        ("1d8+3 [slashing]", "2", "slashing", 5),
        ("12 (2d6 + 5) fall", "1 2", "fall", 8),
    ],
)
def test_the_gm_calls_for_dice_as_people_type_them(log, said, faces, purpose, total):
    fight = duel(log, "1d6")
    play(fight, "Ana: roll 1", f"gm: roll Ana {said}", f"Ana: roll {faces}")
    assert (rolls(fight)[-1].purpose, rolls(fight)[-1].total) == (purpose, total)
