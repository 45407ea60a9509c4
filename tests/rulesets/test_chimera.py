"""Chimera, rule by rule. Every die is rolled at the table, so each face is in the test."""

import pytest

from roundlog import audit

from support import SWORD, asked, fight_file, fighter, play, refused, sheet, worked

BOW = {"name": "bow", "damage": "1d6", "ranged": True}


@pytest.fixture
def duel(log):
    """Ana against an orc, with Ana to act."""

    def start(orc=(), **ana):
        fight = log.start(
            fight_file("chimera", sheet("Ana", "party") | ana, sheet("Orc", "orcs") | dict(orc))
        )
        play(fight, "Ana: roll 6; Orc: roll 1")
        return fight

    return start


@pytest.fixture
def skirmish(log):
    sides = {"Ana": "party", "Orc": "orcs", "Bo": "party", "Wolf": "wild"}
    return log.start(fight_file("chimera", *[sheet(name, side) for name, side in sides.items()]))


# Order


def test_the_first_fighter_of_each_side_rolls_a_d6_for_it(skirmish):
    assert asked(skirmish) == {"ana": [6], "orc": [6], "wolf": [6]}
    play(skirmish, "Wolf: roll 5; Ana: roll 3; Orc: roll 2")
    assert skirmish.status().order == ("wolf", "ana", "bo", "orc")


def test_only_tied_sides_roll_again_and_only_for_their_own_places(skirmish):
    play(skirmish, "Ana: roll 2; Orc: roll 2; Wolf: roll 3")
    assert asked(skirmish) == {"ana": [6], "orc": [6]}
    play(skirmish, "Ana: roll 4; Orc: roll 4; Ana: roll 5; Orc: roll 6")
    assert skirmish.status().order == ("wolf", "orc", "ana", "bo")


def test_everyone_has_one_turn_and_then_the_sides_roll_afresh(duel):
    fight = duel()
    play(fight, "Ana: pass; Orc: pass; Ana: roll 1; Orc: roll 2")
    assert (fight.status().round, fight.status().order) == (2, ("orc", "ana"))


@pytest.mark.parametrize("word", ["remove Ana", "side Ana orcs"])
def test_the_next_in_line_rolls_for_a_leader_who_has_gone(skirmish, word):
    play(skirmish, f"gm: {word}; Orc: roll 2; Wolf: roll 3")
    assert asked(skirmish) == {"bo": [6]}


def test_a_side_keeps_the_roll_of_a_leader_who_then_falls(skirmish):
    play(skirmish, "Ana: roll 6; gm: kill Ana; Orc: roll 2; Wolf: roll 3")
    assert skirmish.status().order == ("bo", "wolf", "orc")


def test_a_newcomer_can_be_attacked_at_once_and_acts_from_the_next_round(duel):
    fight = duel()
    play(fight, "gm: copy Orc; Ana: attack Orc 2; Ana: roll 1; Orc: pass; Ana: roll 1; Orc: roll 2")
    assert fight.status().order == ("orc", "orc-2", "ana")


# The combat roll


@pytest.mark.parametrize(
    ("strength", "rank", "least_face"),
    [("primary", 1, 11), ("primary", 7, 5), ("secondary", 2, 14), ("tertiary", 2, 18), ("primary", 0, 20)],
)
def test_hand_to_hand_goes_by_strength_and_each_rank_adds_one(duel, strength, rank, least_face):
    for face, phase in ((least_face - 1, "attack"), (least_face, "damage")):
        fight = duel(strength=strength, hand_to_hand=rank, dexterity="primary", shoot=9)
        play(fight, f"Ana: attack Orc; Ana: roll {face}")
        assert fight.status().phase == phase


@pytest.mark.parametrize(
    ("dexterity", "rank", "least_face"),
    [("primary", 3, 9), ("secondary", 3, 13), ("tertiary", 3, 17), ("primary", 0, 20)],
)
def test_shoot_goes_by_dexterity(duel, dexterity, rank, least_face):
    for face, phase in ((least_face - 1, "attack"), (least_face, "damage")):
        fight = duel(dexterity=dexterity, shoot=rank, weapons=[SWORD, BOW])
        play(fight, f"Ana: attack Orc with=bow; Ana: roll {face}")
        assert fight.status().phase == phase


def test_there_are_no_criticals_and_no_fumbles(duel):
    for face in (1, 20):
        fight = duel(hand_to_hand=11)
        play(fight, f"Ana: attack Orc; Ana: roll {face}; Ana: roll 3")
        assert fighter(fight, "orc").hp == 7


def test_the_first_weapon_is_used_unless_another_is_named(duel):
    fight = duel(weapons=[BOW, SWORD])
    with refused("illegal_value", "bow or sword"):
        play(fight, "Ana: attack Orc with=axe")
    play(fight, "Ana: attack Orc; Ana: roll 20")
    assert asked(fight) == {"ana": [6]}


# Damage


def test_traits_add_to_damage_and_with_armour_make_up_resistance(duel):
    fight = duel(
        traits=[{"name": "brutal", "damage": 3}, {"name": "lame", "damage": -1, "resistance": 5}],
        orc={"armour": 2, "traits": [{"name": "tough", "resistance": 1, "damage": 5}]},
    )
    told = worked(fight, "Ana: attack Orc; Ana: roll 10; Ana: roll 6")
    assert "Orc loses 5 HP (8 against resistance 3): 10 → 5" in told


def test_resistance_can_stop_a_blow_but_never_heals(duel):
    fight = duel(orc={"armour": 5})
    play(fight, "gm: hurt Orc 4; Ana: attack Orc; Ana: roll 10; Ana: roll 2")
    assert fighter(fight, "orc").hp == 6


@pytest.mark.parametrize(("damage", "status"), [(4, "up"), (5, "dead"), (6, "dead")])
def test_a_fighter_dies_at_zero(duel, damage, status):
    fight = duel(orc={"hp": 5})
    play(fight, f"Ana: attack Orc; Ana: roll 10; Ana: roll {damage}")
    assert fighter(fight, "orc").status == status


# Levels


def test_the_hit_dice_award_adds_a_roll_of_the_hit_die_to_hp_and_to_full_hp(duel):
    fight = duel(hit_die="d8", level=2)
    assert "(level 3)" in worked(fight, "gm: hurt Ana 3; gm: level Ana hit-dice")[-1]
    play(fight, "Ana: roll 7")
    assert (fighter(fight, "ana").hp, fighter(fight, "ana").max_hp) == (14, 17)
    assert asked(fight) == {"ana": ["attack", "pass", "act", "delay", "wait"]}


def test_any_other_award_adds_a_level_and_no_hp(duel):
    fight = duel()
    assert "(level 3)" in worked(fight, "gm: level Ana other; gm: level Ana other")[-1]
    assert (fighter(fight, "ana").max_hp, asked(fight)) == (
        10,
        {"ana": ["attack", "pass", "act", "delay", "wait"]},
    )


def test_a_level_can_be_gained_once_the_fight_is_won(duel):
    fight = duel()
    play(fight, "gm: kill Orc; gm: level Ana Hit Dice; Ana: roll 4")
    assert (fight.status().winner, fighter(fight, "ana").max_hp) == ("party", 14)


def test_a_level_needs_its_award_and_someone_alive(duel):
    fight = duel()
    with refused("illegal_value", "hit-dice or other"):
        play(fight, "gm: level Ana")
    with refused("not_possible", "Orc is dead"):
        play(fight, "gm: kill Orc; gm: level Orc hit-dice")


# Sheets


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"strength": "great"}, "Ana, strength: .*primary"),
        ({"weapons": []}, "Ana, weapons: it needs at least 1"),
        ({"weapons": [SWORD, SWORD]}, "Ana, weapons: each needs a name of its own"),
        ({"hit_die": "d7"}, "Ana, hit_die: .*d4, d6, d8"),
        ({"armour": -1}, "Ana, armour: .*0 or more"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_fighter_the_field_and_what_is_allowed(duel, fields, fault):
    with refused("bad_fight_file") as caught:
        duel(**fields)
    caught.match(fault)


# Rulings


@pytest.fixture
def raid(log):
    """Ana has wounded the first of two orcs, who has hit back. It is the last turn of round 1."""
    strong = {"strength": "primary", "hand_to_hand": 1}
    fighters = [sheet("Ana", "party", 30), sheet("Orc", "orcs", 6), sheet("Imp", "orcs", 30)]
    fight = log.start(fight_file("chimera", *[each | strong for each in fighters]), seed=1)
    play(fight, "Ana: roll 6; Orc: roll 1; Ana: attack Orc; Ana: roll 15; Ana: roll 2")
    play(fight, "Orc: attack Ana; Orc: roll 15; Orc: roll 3")
    return fight


@pytest.mark.parametrize("pauses", [False, True])
@pytest.mark.parametrize("dice", ["table", "engine"])
def test_a_side_keeps_its_initiative_when_a_ruling_changes_who_rolls_it(log, raid, dice, pauses):
    def rolled():
        return [(die.roll, die.faces) for blow in raid.story().blows if blow.id == "2" for die in blow.dice]

    play(raid, "gm: dice Orc, Imp engine; Imp: pass" if dice == "engine" else "Imp: pass; Orc: roll 4")
    play(raid, "Ana: roll 4")
    if "orc" in asked(raid) and dice == "table":  # they have tied
        play(raid, "Orc: roll 5; Ana: roll 2")
    before = rolled()
    ruling = raid.do("gm: reroll r4" if pauses else "gm: correct r4 6").entry
    play(raid, "Ana: roll 6" * pauses)
    assert fighter(raid, "orc").status == "dead"
    assert before and sorted(rolled()) == sorted(before) and not raid.status().carrying
    raid.send(f"gm: erase {ruling}")
    assert fighter(raid, "orc").status == "up"
    assert sorted(rolled()) == sorted(before) and audit.verify(log).faults == ()


def test_going_back_from_a_paused_ruling_names_no_blow_that_it_had_dropped(raid):
    play(raid, "Imp: attack Ana; Imp: roll 2; Ana: roll 6; Orc: roll 1; Ana: attack Orc; Ana: roll 3")
    play(raid, "gm: correct r4 6")
    assert raid.status().carrying
    assert play(raid, "undo to 1.imp.1")[0].startswith("The GM undoes Ana's attack on Orc;")
