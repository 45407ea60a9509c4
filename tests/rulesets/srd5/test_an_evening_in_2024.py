"""What a paladin, a cleric, a druid and a monk meet in a fight with a caster and a grappler."""

import roundlog
from roundlog import campaign

from .arena import SWORD, arena, cast

REVISED = {"edition": 2024}
TENTACLE = {"name": "tentacle", "to_hit": 5, "condition": ["grappled", "poisoned"], "escape": 14}


def told(line, table):
    return " ".join(table.fight.do(line).narration)


def test_a_change_of_shape_keeps_a_place_that_was_won_on_a_tie():
    druid = {"name": "Dru", "side": "party", "class": "druid", "level": 8, "abilities": {"dex": 14}}
    orc = {"name": "Orc", "side": "foes", "abilities": {"dex": 12}}
    fighters = [each | {"hp": 50, "ac": 12} for each in (orc, druid)]
    fight = roundlog.open(":memory:").start({"rules": "srd5", "dice": "table", "fighters": fighters})
    for line in ("Orc: roll final=15", "Dru: roll final=15", "Dru: use wild shape brown bear", "Dru: end"):
        fight.do(line)
    fight.do("Orc: end")
    assert [prompt.fighter for prompt in fight.status().prompts] == ["dru"]


def test_a_cure_ends_the_poison_of_a_grip_and_leaves_the_grip():
    table = arena(orc={"actions": [TENTACLE]}, bo={"class": "paladin", "level": 2}, options=REVISED)
    table.play("until Orc; Orc: attack Ana; 15; until Bo")
    assert [chip.label for chip in table.fighter("ana").chips] == ["grappled, poisoned"]
    assert "no longer poisoned" in told("Bo: use cleansing hands Ana", table)
    table.has(ana="grappled").play("until Ana; Ana: attack Orc").asks(ana="1d20")


def test_a_cure_that_cannot_reach_a_smothered_creature_says_so():
    smother = TENTACLE | {"condition": ["grappled", "blinded"]}
    table = arena(orc={"actions": [smother]}, bo={"spells": ["lesser restoration"]})
    table.play("until Orc; Orc: attack Ana; 15; until Bo")
    assert "is still blinded" in told("Bo: cast lesser restoration Ana", table)


def test_two_sapping_hits_sap_once():
    table = arena(ana={"attacks": 2, "actions": [SWORD | {"mastery": "sap"}]}, options=REVISED)
    table.play("Ana: attack Orc; 15; 4; Ana: attack Orc; 15; 4")
    assert [each.name for each in table.fighter("orc").conditions] == ["sapped"]


def test_a_bare_restraint_can_be_escaped_and_an_effects_cannot():
    bind, turn = {"name": "bind", "save": "wis", "dc": 13, "rounds": 10}, "Ana: use bind Orc; 2; until Orc"
    arena(ana={"actions": [bind | {"condition": "restrained"}]}).play(turn).asks(orc="+escape")
    held = arena(ana={"actions": [bind | {"effect": {"conditions": ["restrained"]}}]}).play(turn)
    held.has(orc="restrained").asks(orc="-escape")


def test_a_level_names_a_further_use():
    party = campaign.Party(roundlog.open(":memory:"))
    party.add([{"name": "Dru", "hp": 30, "ac": 12, "class": "druid", "level": 5} | REVISED], rules="srd5")
    assert "wild shape 2 → 3" in " ".join(party.do("level Dru").lines)


def listed(table, id):
    block = table.fight.stat_blocks(id)[id]
    return {each.name: each for section in block.sections for each in section.entries}


def test_a_sheet_lists_the_moves_that_a_feature_grants():
    assert "Cleansing hands" in listed(arena(ana={"class": "paladin", "level": 2}), "ana")


def test_an_innate_spell_is_labelled_with_the_level_that_it_is_cast_at():
    table = arena(ana={"innate": {"fireball": 0}, "innate_levels": {"fireball": 5}})
    assert listed(table, "ana")["Fireball"].figures.startswith("level 5")
    option = next(each for each in table.fight.status().prompts[0].options if each.name == "cast fireball")
    assert option.items[0].cost == "level 5"


def test_a_zone_that_rolls_for_each_names_no_roll_as_everyones():
    table = cast("spirit guardians", options=REVISED).play(
        "Ana: zone spirit guardians Orc, Imp; 20; all 5; 2"
    )
    assert "rolls 15 damage" not in told("Ana: roll 1 1 1", table)
    table.has(orc=93, imp=97)


def test_a_second_spell_names_the_one_that_it_ends():
    table = arena(ana={"spells": ["bless", "shield of faith"]}).play("Ana: cast bless Bo; until Ana")
    assert "no longer concentrating on bless" in told("Ana: cast shield of faith Bo", table)


def test_the_story_names_what_softened_a_hit():
    table = arena(orc={"features": ["uncanny dodge"]}).play("Ana: attack Orc; 15; Orc: uncanny dodge; 6")
    assert "Orc uses uncanny dodge" in table.has(orc=97).fight.story().blows[-1].text


def test_the_chip_of_fear_says_all_that_it_does():
    (chip,) = cast("fear", "Orc", "2").fighter("orc").chips
    assert "disadvantage on attacks" in chip.does and "dash" in chip.does


def test_an_aura_that_helps_offers_allies_first():
    table = arena(ana={"class": "paladin", "level": 6})
    (option,) = [each for each in table.fight.status().prompts[0].options if each.name.startswith("zone")]
    assert option.items[0].intent == "helps"
