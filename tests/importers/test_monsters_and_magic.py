"""Imported monsters against the party's spells and features. Each Orc is made from a stat block."""

import pytest
from importers.test_monsters import HITS, JAB, SWALLOW, against, imported, jab
from rulesets.srd5.arena import arena, cast

SEIZES = ", and the target is grappled (escape DC 14). While grappled, it is restrained."
POLYMORPHS = "until Bo; Bo: cast polymorph Orc {}; 1"
MAGE = {"spells": ["polymorph"]}


@pytest.mark.parametrize(
    ("edition", "hero", "line"),
    [
        (2014, {"class": "cleric", "level": 2}, "turn undead Orc"),
        (2014, {"class": "paladin", "level": 3, "subclass": "devotion"}, "turn the unholy Orc"),
        (2014, {"class": "sorcerer", "level": 18, "subclass": "draconic"}, "draconic presence Orc; Ana: end"),
        (2024, {"class": "cleric", "level": 2}, "turn undead Orc"),
        (2024, {"class": "cleric", "level": 2}, "divine spark Orc radiant"),
        (2024, {"class": "paladin", "level": 9}, "abjure foes Orc"),
        (2024, {"class": "druid", "level": 3, "subclass": "land"}, "lands aid Orc"),
    ],
)
def test_magic_resistance_holds_against_a_class_s_magic(edition, hero, line):
    orc = {"type": "undead", "features": ["magic resistance"]}
    arena(ana=hero, orc=orc, options={"edition": edition}).play(f"Ana: use {line}").asks(orc="2d20 adv")


@pytest.mark.parametrize(
    ("hero", "line"),
    [
        ({"features": ["potion of healing"]}, "potion of healing Ana; 1 1"),
        ({"class": "paladin", "level": 1}, "lay on hands Ana amount=1"),
        ({"class": "cleric", "level": 2, "subclass": "life"}, "preserve life Ana"),
    ],
)
def test_healing_that_is_no_spell_is_still_magical(hero, line):
    fight = jab(", and the target can't regain hit points except by magical means.", bo=hero)
    fight.play(f"{HITS}; gm: hurt Ana 90; until Bo; Bo: use {line}")
    assert fight.fighter("ana").hp > 6


@pytest.mark.parametrize(("rider", "hold"), [(SEIZES, "restrained"), (SWALLOW, "swallowed")])
def test_a_polymorphed_monster_lets_go(rider, hold):
    jab(rider, bo=MAGE).play(HITS).has(ana=hold).play(POLYMORPHS.format("rat")).has(ana=f"-{hold}")


@pytest.mark.parametrize(("form", "state"), [("rat", "-grappled"), ("ape", "grappled")])
def test_an_ordinary_grapple_lasts_if_the_new_shape_is_large_enough(form, state):
    fight = jab(".", bo=MAGE).play("Orc: grapple Ana; 20; 1").has(ana="grappled")
    fight.play(POLYMORPHS.format(form)).has(ana=state)


def test_a_beast_s_hold_ends_with_its_shape():
    fight = cast(
        "polymorph", "Bo giant scorpion", "until Bo; Bo: attack Orc with=claw; 15; 1", bo={"level": 5}
    )
    fight.has(orc="grappled").play("Ana: stop concentrating").has(orc="-grappled")


def test_whoever_escapes_the_grapple_is_at_once_no_longer_engulfed():
    fight = against(
        f"Actions\n{JAB}, and the target is grappled (escape DC 14).\n"
        "Smother. The orc engulfs a creature grappled by it. The engulfed target is blinded.",
        ana={"features": ["action surge"]},
    )
    fight.play(f"{HITS}; until Ana; until Orc; Orc: use smother Ana; until Ana").has(ana="engulfed, blinded")
    fight.play("Ana: escape; 20").asks(ana="+end").has(ana="-engulfed, -blinded")


@pytest.mark.parametrize(("damage", "left"), [("1d8+4", 96), ("1d8+2", 94)])
def test_a_rock_is_thrown_with_strength_and_an_arrow_is_not(damage, left):
    shot = {"name": "shot", "to_hit": 5, "ranged": True, "damage": f"{damage} bludgeoning"}
    orc = {"abilities": {"str": 18, "dex": 14}, "actions": [shot]}
    cast("ray of enfeeblement", "Orc", "15; until Orc; Orc: attack Bo; 15; 4", orc=orc).has(bo=left)


def test_the_eyeless_see_no_pattern_and_fight_as_well_as_ever():
    orc = imported(f"Senses blindsight 30 ft. (blind beyond this radius)\nActions\n{JAB}.").sheet
    fight = cast("hypnotic pattern", "Orc", orc=orc).has(orc="-entranced")
    fight.play("until Orc; Orc: attack Ana").asks(orc="1d20")
    arena(orc=orc).play("Ana: attack Orc").asks(ana="1d20")


def test_an_immutable_form_keeps_its_size():
    cast("enlarge/reduce", "Orc reduce", "1", orc={"features": ["immutable form"]}).has(orc="-reduced")


def test_a_parry_is_told_as_what_turned_the_blow():
    parry = "Reactions\nParry. The orc adds 2 to its AC against one melee attack that would hit it."
    fight = against(f"Actions\n{JAB}.\n{parry}").play("until Ana; Ana: attack Orc; 8")
    assert "misses Orc (turned aside)" in " ".join(fight.fight.do("Orc: parry").narration)


def test_a_hit_tells_of_the_die_that_made_it_one():
    fight = arena(ana={"features": ["bardic inspiration"]})
    fight.play("Ana: use bardic inspiration Bo; until Bo; Bo: attack Orc; 5; Bo: inspiration")
    assert "(with a bonus, 13 against 12)" in " ".join(fight.fight.do("Bo: roll 3").narration)


@pytest.mark.parametrize(("before", "left"), [("", 98), ("gm: condition Orc shillelagh", 92)])
def test_a_club_is_magical_with_shillelagh(before, left):
    club = (
        "Actions\nClub. Melee Weapon Attack: +2 to hit (+6 to hit with shillelagh), reach 5 ft., one target."
        " Hit: 2 (1d4) bludgeoning damage, or 8 (1d8 + 4) bludgeoning damage with shillelagh."
    )
    against(club, ana={"resist": ["nonmagical bludgeoning"]}).play(f"{before}; {HITS}").has(ana=left)


@pytest.mark.parametrize(
    ("word", "hp"), [("hurt Orc 10 fire", 80), ("hurt Orc 10 cold", 60), ("hurt Orc 10", 60)]
)
def test_a_monster_absorbs_the_gm_s_damage_too(word, hp):
    feeds = (
        "Stoked. Whenever the orc is subjected to fire damage, it takes no damage and instead regains a "
        "number of hit points equal to the fire damage dealt."
    )
    against(feeds).play(f"gm: hurt Orc 30; gm: {word}").has(orc=hp)


def test_spells_that_are_at_will_in_a_sentence_take_no_slot():
    fight = against(
        "Spellcasting. Its spellcasting ability is Charisma (spell save DC 15). The orc can cast blur and "
        "invisibility at will and has the following spells prepared:\n1st level (1 slot): magic missile"
    )
    fight.play("Orc: cast invisibility Orc").has(orc="invisible")


@pytest.mark.parametrize(
    "rule",
    [
        "The orc casts Fireball twice, using Charisma as the spellcasting ability.",
        "It takes 5 (1d10) psychic damage for each spell.",
    ],
)
def test_a_rule_before_a_list_of_spells_is_quoted(rule):
    [warning] = imported(f"Actions\nWild Spellcasting. {rule} At Will: Light").warnings
    assert rule in warning


def test_a_reaction_that_teleports_breaks_a_grapple():
    fight = against(
        "Reactions\nChase. Trigger: Another creature the orc can see ends its move within 60 feet of the "
        "orc. Response: The orc uses Teleport, but its destination space must be beside that creature."
    )
    fight.play("until Ana; Ana: grapple Orc; 19; 2").has(orc="grappled")
    fight.play("Orc: end; Orc: react use chase").has(orc="-grappled")


@pytest.mark.parametrize(
    ("way_out", "state"),
    [("until Ana; Ana: cast dimension door", "-prone"), (POLYMORPHS.format("rat"), "prone")],
)
def test_only_someone_who_teleports_out_of_a_stomach_lands_on_their_feet(way_out, state):
    fight = jab(SWALLOW, ana={"spells": ["dimension door"]}, bo=MAGE).play(HITS).has(ana="swallowed")
    fight.play(way_out).has(ana=f"-swallowed, -blinded, {state}")
