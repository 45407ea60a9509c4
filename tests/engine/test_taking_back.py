"""Taking one ruling back, and inserting a forgotten action."""

from itertools import permutations

import pytest

from roundlog import audit, commands
from roundlog.campaign import rolls

from .openings import ANAS, OPENING, ORCS, hp, in_play, three_hits
from support import asked, fight_file, fighter, play, refused, sheet

WIND = {"name": "second wind", "heal": "1d10", "cost": "bonus", "uses": 1, "targets": 0}
SWORD = {"name": "sword", "to_hit": 5, "damage": "1d8 slashing"}


@pytest.fixture
def fight(log):
    yield three_hits(log)
    assert audit.verify(log).faults == ()


@pytest.fixture
def fifth(log):
    ana = sheet("Ana", "a", 30, hero=True, actions=[SWORD, WIND])
    fight = log.start(fight_file("srd5", ana, sheet("Orc", "b", 30, actions=[SWORD]), sheet("Imp", "b", 30)))
    play(fight, "Ana: roll 19; Orc: roll 16; Imp: roll 1; gm: hurt Ana 10")
    yield fight
    assert audit.verify(log).faults == ()


@pytest.mark.parametrize(
    "ruling",
    [
        "gm: bonus r4 +2",
        "gm: bonus r4 +1d4; Ana: roll 3",
        "gm: correct r3 2",
        "gm: reroll r4; Ana: roll 8",
        "gm: amend r3 attack Imp",
        "gm: amend r3 pass",
        "gm: insert r5 kill Orc; Bo: attack Imp",
        "gm: bonus r4 +30; Bo: pass",
        "gm: insert r3 kill Orc, Imp",
    ],
)
def test_a_ruling_and_its_erasing_come_to_nothing(fight, ruling):
    before = hp(fight), in_play(fight), asked(fight)
    play(fight, f"{ruling}; gm: erase 13")
    assert (hp(fight), in_play(fight), asked(fight)) == before
    assert not fight.status().carrying


def test_an_erased_word_comes_back_when_its_erasing_is_taken_back(fight):
    play(fight, "gm: hurt Bo 2; Imp: attack Bo; Imp: roll 15; Imp: roll 1; gm: erase 13")
    assert fighter(fight, "bo").hp == 9
    fight.do("gm: erase 17")
    assert fighter(fight, "bo").hp == 7


@pytest.mark.parametrize("order", list(permutations([13, 14, 15, 17])))
def test_rulings_on_one_roll_are_taken_back_in_any_order(fight, order):
    play(fight, "gm: bonus r4 +2; gm: correct r4 6; gm: bonus r9 +1d4; Ana: roll 1; gm: correct r10 8 1")
    standing = {13, 14, 15, 17}
    for ruling in order:
        fight.do(f"gm: erase {ruling}")
        standing.remove(ruling)
        face = 8 if 17 in standing else 6 if 14 in standing else 4
        assert fighter(fight, "orc").hp == 18 - face - 2 * (13 in standing) - (15 in standing)
        assert not fight.status().carrying


@pytest.mark.parametrize("order", [(13, 15), (15, 13)])
def test_what_two_rulings_each_drop_returns_when_both_are_taken_back(fight, order):
    before = hp(fight), in_play(fight)
    play(fight, "gm: insert r7 kill Ana; Orc: pass; gm: insert r5 kill Orc; Bo: pass")
    for ruling in order:
        fight.do(f"gm: erase {ruling}")
    assert (hp(fight), in_play(fight)) == before


def test_only_a_standing_ruling_can_be_taken_back(fight):
    play(fight, "gm: bonus r4 +2; gm: erase 13")
    with refused("not_possible", "no longer stands"):
        fight.do("gm: erase 13")
    with refused("not_possible", "only takes something back"):
        fight.do("gm: erase 14")
    assert hp(fight) == [7, 10, 14, 10]


def test_a_preview_counts_only_the_blows_after_an_inserted_word(fight):
    assert fight.preview("gm: insert r7 hurt Imp 1").rest == "The blow since then stays as it is."


@pytest.mark.parametrize("where", ["r4", "6", "1.ana.1", "r6"])
def test_a_forgotten_action_goes_before_an_action_or_the_end_of_its_turn(fifth, where):
    play(fifth, f"Ana: attack Orc; Ana: roll 15; Ana: roll 4; Ana: end; {ORCS}")
    before = hp(fifth), in_play(fifth), asked(fifth)
    ruling = fifth.do(f"gm: insert {where} Ana: use second wind").entry
    fifth.do("Ana: roll 6")
    assert (hp(fifth), asked(fifth)) == ([23, 26, 30], before[2])
    fifth.do(f"gm: erase {ruling}")
    assert (hp(fifth), in_play(fifth), asked(fifth)) == before


def test_a_forgotten_reaction_is_inserted(fifth):
    play(fifth, f"Ana: end; {ORCS}")
    fifth.do(commands.Insert("r4", commands.Answer("Ana", "react attack", {"foe": "Orc"})))
    play(fifth, "Ana: roll 15; Ana: roll 7")
    assert (hp(fifth), list(asked(fifth))) == ([17, 23, 30], ["imp"])


def test_an_action_that_was_not_open_then_is_refused(fifth):
    play(fifth, f"Ana: end; {ORCS}")
    with refused("illegal_option", "Imp could not"):
        fifth.do("gm: insert r4 Imp: attack Ana")
    fifth.do("gm: insert r4 note beware: a trap")


def test_the_dice_of_a_lost_action_wait_for_the_next_that_wants_them(fifth):
    play(fifth, "Ana: attack Orc; Ana: roll 15; Ana: roll 4; gm: insert r4 kill Orc")
    play(fifth, "Ana: use second wind; Ana: roll 6; Ana: attack Imp")
    assert hp(fifth)[::2] == [26, 26]


@pytest.mark.parametrize(("spell", "imps_hp"), [("scorching ray", 26), ("burning hands", 24)])
def test_one_fallen_target_among_several_just_falls_away(log, spell, imps_hp):
    spells = {
        "slots": [2, 2],
        "spells": ["scorching ray", "burning hands"],
        "spell_attack": 5,
        "spell_dc": 30,
    }
    fight = log.start(
        fight_file("srd5", sheet("Wiz", "a", **spells), sheet("Orc", "b", 30), sheet("Imp", "b", 30))
    )
    play(fight, f"Wiz: roll 19; Orc: roll 16; Imp: roll 1; Wiz: cast {spell} Orc, Imp")
    while (prompt := fight.status().prompts[0]).dice:
        fight.do(commands.Roll(prompt.fighter, tuple(15 if sides == 20 else 2 for sides in prompt.dice)))
    before = fighter(fight, "orc").hp
    ruling = fight.do("gm: insert 5 kill Imp")
    assert (fighter(fight, "orc").hp, ruling.status.carrying) == (before, False)
    fight.do(f"gm: erase {ruling.entry}")
    assert fighter(fight, "imp").hp == imps_hp
    assert audit.verify(log).faults == ()


@pytest.mark.parametrize("order", [(13, 14), (14, 13)])
def test_a_new_choice_stays_while_the_old_one_is_still_impossible(fight, order):
    before = hp(fight), in_play(fight)
    play(fight, "gm: bonus r4 +30; gm: bonus r4 +20; Bo: attack Imp")
    chosen = hp(fight)[3], in_play(fight)[4:]
    fight.do(f"gm: erase {order[0]}")
    assert not fight.status().carrying and (hp(fight)[3], in_play(fight)[4:]) == chosen
    fight.do(f"gm: erase {order[1]}")
    assert (hp(fight), in_play(fight)) == before


@pytest.mark.parametrize(
    "ruling",
    [
        "gm: bonus r8 +2",
        "gm: correct r8 6",
        "gm: amend r7 attack Bo",
        "gm: insert r7 note hm; gm: bonus r8 +1",
    ],
)
def test_a_ruling_is_taken_back_while_another_keeps_its_subject_out_of_play(fight, ruling):
    before = hp(fight), in_play(fight)
    play(fight, ruling)
    first = fight.status().entry
    second = fight.do("gm: bonus r6 +30").status.entry
    fight.do(f"gm: erase {first}")
    fight.do(f"gm: erase {second}")
    assert (hp(fight), in_play(fight)) == before


@pytest.mark.parametrize("rules", ["stepdice", "tracker"])
def test_a_roll_that_an_inserted_word_prevented_is_not_made_by_a_later_ruling(log, rules):
    sheets = sheet("Ana", "a"), sheet("Bo", "a"), sheet("Orc", "b", 50)
    fight = log.start(fight_file(rules, *sheets, dice="engine"), seed=1)
    if rules == "stepdice":
        play(fight, "Ana: attack Orc; Bo: attack Orc; Orc: pass")
    bos = next(each.roll for each in rolls(fight) if each.roll.fighter == "bo")
    fight.do(f"gm: insert r{bos.roll} kill Bo")
    before = in_play(fight)
    fight.do("gm: insert r1 note again")
    assert in_play(fight) == before


def test_a_word_goes_back_to_its_own_turn_when_that_turn_returns(fight):
    fight.do("gm: insert r5 hurt Orc 1")
    before = [blow.text for blow in fight.story().blows]
    fight.do(f"gm: erase {fight.do('gm: insert r3 kill Bo').status.entry}")
    assert [blow.text for blow in fight.story().blows] == before


def test_a_hit_that_is_ruled_a_miss_and_then_a_hit_again_has_its_old_damage(log):
    sheets = sheet("Ana", "a", weapon={"name": "axe", "die": "d12"}), sheet("Orc", "b", 50)
    fight = log.start(fight_file("stepdice", *sheets, dice="engine"), seed=1)
    play(fight, "Ana: attack Orc; Orc: pass")
    [_, (damage, faces, _)] = in_play(fight)
    fight.do("gm: correct r1 1")
    fight.do(f"gm: correct r{in_play(fight)[0][0]} 6")
    again = next(each.roll for each in rolls(fight) if not each.void and each.roll.purpose == "damage")
    assert (again.replaces, again.faces) == (damage, faces)


def test_saves_keep_their_dice_when_the_spell_is_amended(log):
    wiz = sheet("Wiz", "a", 30, slots=[4, 3, 2], spell_dc=15, spells=["fireball", "lightning bolt"])
    fight = log.start(fight_file("srd5", wiz, sheet("Orc", "b", 30), sheet("Imp", "b", 30)))
    play(fight, "Wiz: roll 19; Orc: roll 16; Imp: roll 1; Wiz: cast fireball Orc, Imp")
    play(fight, "Orc: roll 3; Imp: roll 18; Wiz: roll total=20")
    fight.do("gm: amend 1.wiz.1 cast lightning bolt Orc, Imp")
    assert (hp(fight), fight.status().carrying) == ([30, 10, 20], False)


def test_a_preview_follows_its_own_attack_among_those_rolled_together(log):
    fight = log.start(fight_file("stepdice", sheet("Ana", "a"), sheet("Orc", "b")))
    play(fight, "Ana: attack Orc; Orc: attack Ana; Ana: roll 2; Orc: roll 2")
    for roll in ("r1", "r2"):
        assert fight.preview(f"gm: bonus {roll} +3").headline == "The miss becomes a hit"
        assert fight.preview(f"gm: bonus {roll} +1").headline == "It is still a miss"


@pytest.mark.parametrize(
    ("instead", "inserting", "healed"),
    [
        ("Ana: attack Imp", "gm: insert 2.ana.1 Ana: use second wind; Ana: roll 6", 6),
        ("Ana: attack Imp", "gm: insert 2.ana.2 Ana: use second wind; Ana: roll 6", 6),
        ("Ana: attack Imp", "gm: insert 2.ana.1 Ana: use second wind; Ana: roll 6; gm: correct r8 7", 7),
        ("Ana: dodge", "gm: insert 2.ana.1 Ana: use second wind; Ana: roll 6", 6),
        ("Ana: dodge", "gm: insert 2.ana.2 Ana: use second wind; Ana: roll 6", 6),
        ("Ana: attack Imp", "gm: insert 2.ana.1 Ana: check athletics; Ana: roll 9", 0),
    ],
)
def test_the_old_choice_returns_beside_an_action_inserted_since(fifth, instead, inserting, healed):
    play(fifth, "Ana: attack Orc; Ana: roll 15; Ana: roll 4; Ana: end; Orc: end; Imp: end")
    play(fifth, "Ana: attack Orc; Ana: roll 16; Ana: roll 3; Ana: end")
    ruling = fifth.do("gm: bonus r5 +30").status.entry
    play(fifth, f"{instead}; {inserting}; gm: erase {ruling}")
    assert hp(fifth) == [20 + healed, 30 - 4 - 3, 30]
    assert not fifth.status().carrying


@pytest.mark.parametrize("instead", ["Ana: attack Imp", "Ana: dodge"])
@pytest.mark.parametrize("step", [1, -1])
def test_the_old_choice_returns_though_an_action_inserted_before_it_is_taken_back(fifth, instead, step):
    play(fifth, "Ana: attack Orc; Ana: roll 15; Ana: roll 4; Ana: end; Orc: end; Imp: end")
    play(fifth, "Ana: attack Orc; Ana: roll 16; Ana: roll 3; Ana: end")
    before, rulings = (hp(fifth), in_play(fifth)), []
    for ruling, answer in (("insert r6 Ana: use second wind", "Ana: roll 6"), ("bonus r5 +30", instead)):
        rulings.append(fifth.do(f"gm: {ruling}").status.entry)
        fifth.do(answer)
    for ruling in rulings[::step]:
        fifth.do(f"gm: erase {ruling}")
    assert (hp(fifth), in_play(fifth)) == before
    assert not fifth.status().carrying


def test_whoever_must_choose_again_is_told_that_their_dice_are_kept(fight):
    [prompt] = fight.do("gm: insert r5 kill Orc").status.prompts
    assert all("keep the dice that you rolled" in each for each in (prompt.question, prompt.detail))
    assert "dice" not in fight.do("Bo: pass").status.prompts[0].question


def test_dice_are_said_to_be_kept_for_a_declaration_too(log):
    fight = log.start(fight_file("stepdice", sheet("Ana", "a"), sheet("Orc", "b"), sheet("Imp", "b")))
    play(fight, "Ana: attack Orc; Orc: pass; Imp: pass; Ana: roll 2")
    [prompt] = fight.do("gm: insert 2 kill Orc").status.prompts
    assert "keep the dice" in prompt.question


@pytest.mark.parametrize(("ruling", "anas"), [("gm: correct r4 5", 6), ("gm: reroll r4; Ana: roll 8", 6)])
def test_a_blow_that_is_played_again_keeps_its_number(fight, ruling, anas):
    play(fight, ruling)
    assert [blow.played for blow in fight.story().blows if blow.actor] == [anas, 9, 12]


def test_taking_back_an_inserted_delay_keeps_the_dice_of_the_action_that_it_put_off(fight):
    before = hp(fight), in_play(fight)
    play(fight, "gm: insert r3 Ana: delay Bo; gm: erase 13")
    assert (hp(fight), in_play(fight), fight.status().carrying) == (*before, False)


def test_taking_back_an_inserted_declaration_keeps_the_rest_of_that_fighters_round(log):
    fight = log.start(
        fight_file("stepdice", sheet("Ana", "a", 30), sheet("Orc", "b", 30), dice="engine"), seed=1
    )
    play(fight, "Ana: attack Orc; Orc: attack Ana; Ana: attack Orc; Orc: attack Ana")
    before = hp(fight), in_play(fight)
    fight.do(f"gm: erase {fight.do('gm: insert 2 Ana: pass').status.entry}")
    assert (hp(fight), in_play(fight)) == before


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_choice_made_again_twice_gives_way_to_the_first(log, order):
    sheets = sheet("Ana", "a"), sheet("Orc", "b", 20), sheet("Imp", "b"), sheet("Rat", "b")
    fight = log.start(fight_file("chimera", *sheets))
    play(fight, f"{OPENING}; {ANAS}")
    play(fight, "gm: insert r3 kill Orc; Ana: attack Imp; gm: insert e7 kill Imp; Ana: attack Rat")
    for each in order:
        fight.do(f"gm: erase {(7, 9)[each]}")
    assert hp(fight) == [10, 16, 10, 10]
    assert audit.verify(log).faults == ()


def test_a_word_that_outlived_its_turn_is_not_held_up_by_the_next_ruling(fifth):
    play(fifth, "Ana: attack Orc; gm: hurt Ana 4; gm: end; gm: amend 6 end; gm: amend 7 hurt Ana 6")
    assert (hp(fifth), asked(fifth), fifth.story().held) == ([14, 30, 30], {}, ())


def test_a_hero_is_still_dying_when_a_ruling_plays_the_fight_from_its_start(log):
    sheets = sheet("Ana", "a", 10, hero=True), sheet("Bo", "a"), sheet("Orc", "b")
    fight = log.start(fight_file("srd5", *sheets, dice="engine"), seed=1)
    play(fight, "gm: hurt Ana 10; gm: bonus r1 +1")
    assert any("Ana is dying" in blow.text for blow in fight.story().blows)


def test_an_effect_is_told_with_the_same_time_to_run_after_a_ruling(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "a"), sheet("Orc", "b"), dice="engine"), seed=1)
    play(fight, "gm: next; " * 12 + "gm: condition Orc dazed for 6 minutes; gm: bonus r1 +1")
    assert fight.story().blows[-1].text == "Orc is now dazed for 6 minutes"
