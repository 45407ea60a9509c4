import pytest

import roundlog
from roundlog import campaign

from support import cli, fight_file, play, sheet


def ana_strikes(log, armour):
    fight = log.start(
        fight_file("chimera", sheet("Ana", "party"), sheet("Ogre", "foes", 5, secret=True, armour=armour))
    )
    play(fight, "Ana: roll 6; Ogre: roll 1; Ana: attack Ogre; Ana: roll 19; Ana: roll 8")
    return fight


@pytest.mark.parametrize("armour", [0, 20])
def test_damage_to_a_secret_foe_is_a_lower_bound_whether_or_not_any_got_through(log, armour):
    fight = ana_strikes(log, armour)
    ana, ogre = campaign.stats([fight], "Ana").fighters
    assert (ana.damage_dealt, ana.partial, ana.hit_rate) == (0, ("damage_dealt",), 1)
    assert ogre.damage_taken is None and "dice" in ogre.partial
    whole = campaign.stats([fight]).fighters[0]
    assert (whole.damage_dealt, whole.partial) == (max(8 - armour, 0), ())


def test_the_terminal_marks_what_is_withheld(path):
    with roundlog.open(path) as log:
        ana_strikes(log, 0)
    said = cli("stats", "--log", path, "--as", "Ana")
    assert "0+" in said and "withheld" in said and "may be higher" in said


def test_a_roll_made_in_the_open_is_not_called_void_when_a_ruling_hides_its_maker(log):
    spy = {"name": "Spy", "side": "foes", "hp": 9, "hidden": True}
    fighters = [{"name": "Ana", "side": "party", "hp": 9}, spy, spy | {"name": "Orc", "hidden": False}]
    fight = log.start({"rules": "tracker", "fighters": fighters}, seed=1)
    revealed = fight.do("gm: reveal Spy").entry
    fight.do("gm: roll Spy 1d20")
    roll = campaign.rolls(fight)[-1].roll
    fight.do(f"gm: erase {revealed}")
    seen = {each.roll.roll: each.void for each in campaign.rolls(fight, "Ana")}
    assert seen[roll.roll] is False


@pytest.mark.parametrize("viewer", [None, "Ana"])
@pytest.mark.parametrize("word", ["hurt", "heal", "temp"])
def test_the_dice_that_the_gm_deals_to_several_are_not_the_first_ones_own(log, word, viewer):
    fighters = [{"name": name, "side": name, "hp": 90} for name in ("Ana", "Orc")]
    fight = log.start({"rules": "tracker", "fighters": fighters}, seed=1)
    fight.do(f"gm: {word} Ana,Orc 8d6")
    for each in campaign.stats([fight], viewer).fighters:
        assert (each.damage_dealt, each.rolls, [die.sides for die in each.dice]) == (0, 1, [20])
    fight.do(f"gm: {word} Ana 2d4 from=Orc")
    dice = {each.id: [die.sides for die in each.dice] for each in campaign.stats([fight], viewer).fighters}
    assert dice == {"ana": [20], "orc": [4, 20]}
