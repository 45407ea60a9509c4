"""What keeps a creature at 1 HP does so in another shape too."""

import pytest

from .arena import arena
from .props import REVISED

TUSKER = {"name": "tusker", "type": "beast", "cr": "1/4", "hp": 11, "ac": 11}
DRUID = {"level": 2, "features": ["wild shape", "relentless endurance"], "spells": ["death ward"]}


@pytest.mark.parametrize(
    ("blows", "state"),
    [([7, 7], "1, wild shape"), ([7, 8], "96, -wild shape"), ([7, 7, 7], "94, -wild shape")],
)
def test_a_relentless_form_stays_up_once_after_a_light_blow(blows, state):
    fight = arena(DRUID | {"forms": [TUSKER | {"traits": [{"name": "Relentless"}]}]})
    fight.play("Ana: use wild shape tusker")
    fight.play("; ".join(f"Orc: hit Ana {blow}" for blow in blows)).has(ana=state)


@pytest.mark.parametrize("rules", [{}, REVISED])
def test_a_death_ward_leaves_a_shape_one_hp(rules):
    fight = arena(DRUID, **rules).play("Ana: cast death ward Ana free; Ana: use wild shape wolf")
    fight.play("Orc: hit Ana 150").has(ana="1, up, wild shape, -death ward")


def test_a_druids_own_endurance_waits_for_their_own_form():
    fight = arena(DRUID).play("Ana: use wild shape wolf; Orc: hit Ana 15").has(ana="96, -wild shape")
    fight.play("Orc: hit Ana 96").has(ana="1, up")


def test_a_death_ward_of_2024_keeps_a_shape_through_a_drop_with_no_damage():
    fight = arena(DRUID, {"actions": [{"name": "glare", "do": [{"hp": 0}]}]}, **REVISED)
    fight.play("Ana: cast death ward Ana free; Ana: use wild shape wolf; until Orc; Orc: use glare Ana")
    fight.has(ana="1, up, wild shape, -death ward")


@pytest.mark.parametrize(
    ("blow", "state"),
    [
        ("7; 9", "1, polymorphed"),
        ("7; 8", "95, -polymorphed"),
        ("2; 1", "100, -polymorphed"),
        ("7 radiant", "95, -polymorphed"),
        ("110; 1", "0, coma, -polymorphed"),
    ],
)
def test_undead_fortitude_keeps_a_shape_only_if_the_save_is_passed(blow, state):
    fight = arena({"spells": ["true polymorph"]}, bo={"level": 5})
    fight.play(f"Ana: cast true polymorph Bo zombie; Orc: hit Bo 20; Orc: hit Bo {blow}").has(bo=state)


def test_a_heros_own_endurance_follows_the_failed_save_of_their_shape():
    fight = arena({"spells": ["true polymorph"]}, bo={"level": 5, "features": ["relentless endurance"]})
    fight.play("Ana: cast true polymorph Bo zombie; Orc: hit Bo 130; 1").has(bo="1, up, -polymorphed")


@pytest.mark.parametrize("rules", [{}, REVISED])
def test_a_druids_stat_block_is_the_wolfs_while_the_shape_lasts(rules):
    def shown():
        block = druid.fight.stat_blocks("Ana")["ana"]
        figures = {each.label: each.value for each in (*block.figures, *block.abilities)}
        return figures["AC"], figures["DEX"], druid.fight.status().fighters[0].sheet

    druid = arena(DRUID, **rules)
    own = shown()
    druid.play("Ana: use wild shape wolf free")
    ac, dexterity, version = shown()
    assert (ac, dexterity) == ("13", "15 (+2)")
    assert version != own[2]
    druid.play("Ana: use true form free")
    assert shown() == own
