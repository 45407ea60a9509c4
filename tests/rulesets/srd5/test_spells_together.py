"""Spells where they meet: a second casting, an immunity, a ward, the dark and a dispelling."""

import pytest

from roundlog import Refusal

from .arena import arena, cast


def knows(*spells, **sheet):
    return {"spells": list(spells), **sheet}


# A second casting.


def test_mirror_image_cast_again_is_rolled_for_once():
    table = cast("mirror image", "", "until Ana; Ana: cast mirror image; Orc: attack Ana; 2; 10")
    table.asks(orc="1d8")


def test_fire_shield_cast_again_replaces_the_first():
    cast("fire shield", "warm", "until Ana; Ana: cast fire shield chill; gm: hurt Ana 10 cold").has(ana=90)


def test_the_better_of_two_magic_weapons_counts_alone():
    lines = "Ana: end; until Bo; Bo: cast magic weapon Bo level=4; Bo: attack Orc; 10; 4"
    cast("magic weapon", "Bo", lines, bo=knows("magic weapon")).has(orc=94)


def test_two_enlargings_make_one_size():
    lines = "until Bo; Bo: cast enlarge reduce Ana; until Ana; Ana: grapple Orc"
    table = cast("enlarge/reduce", "Ana", lines, bo=knows("enlarge/reduce"), orc={"size": "gargantuan"})
    table.asks(orc="+attack")


@pytest.mark.parametrize(("first", "second"), [(2, 4), (4, 2)])
def test_the_better_of_two_aids_counts_alone(first, second):
    cast("aid", f"Bo level={first}", f"until Ana; Ana: cast aid Bo level={second}").has(bo="115, max 115")


def test_the_stronger_of_two_zones_bites():
    lines = "until Bo; Bo: cast spirit guardians Imp level=5; 2"
    cast("spirit guardians", "Imp", lines, bo=knows("spirit guardians")).asks(bo="5d8")


def test_two_acid_arrows_both_burn():
    lines = "10; all 1; until Bo; Bo: cast acid arrow Imp; 10; all 1; Imp: end; all 1; all 1"
    cast("acid arrow", "Imp", lines, bo=knows("acid arrow")).has(imp="88, -burning with acid")


def test_one_fall_spends_one_death_ward():
    cast("death ward", "Bo", "until Ana; Ana: cast death ward Bo; Orc: hit Bo 100").has(bo="1, death ward")


def test_a_warding_bond_ends_any_other_on_either_of_the_two():
    lines = "until Bo; Bo: cast warding bond Ana; gm: hurt Ana 16 fire"
    cast("warding bond", "Bo", lines, bo=knows("warding bond")).has(ana=92, bo="92, -warding bond")


def test_a_second_goodberry_gives_more_berries():
    eaten = "Ana: use goodberry Bo free; " * 10
    lines = f"gm: hurt Bo 50; until Ana; {eaten}"
    cast("goodberry", "", lines).has(bo=60, ana="-carrying goodberries").play(
        "Ana: cast goodberry; until Ana; Ana: use goodberry Bo"
    ).has(bo=61)


def test_only_the_better_cover_counts():
    arena().play("gm: condition Orc half cover; gm: condition Orc three-quarters cover").has(orc="ac 17")


# Armour class.


def test_barkskin_is_a_floor_under_every_bonus_and_penalty():
    before = "gm: condition Bo half cover"
    cast("barkskin", "Bo", before=before).has(bo="ac 16")
    cast("barkskin", "Bo", before=before, bo={"ac": 15}).has(bo="ac 17")
    cast("barkskin", "Bo", "Orc: cast slow Bo; 2", orc=knows("slow")).has(bo="ac 16")


def test_mage_armor_takes_bonuses_and_a_shield_on_top():
    cast("mage armor", "Bo", before="gm: condition Bo half cover").has(bo="ac 15")
    cast("mage armor", "Bo", bo={"armor": ["shield"]}).has(bo="ac 15")


# Charms, fears and immunities.


def test_a_spell_that_charms_by_another_name_is_still_a_charm():
    cast("hypnotic pattern", "Orc", orc={"features": ["fey ancestry"]}).asks(orc="2d20 adv")
    table = cast("dominate person", "Orc", "2 2; gm: hurt Orc 1", orc={"features": ["fey ancestry"]})
    table.asks(orc="2d20 adv")


@pytest.mark.parametrize(
    ("name", "state"), [("dominate person", "dominated"), ("hypnotic pattern", "entranced")]
)
def test_protection_from_evil_stops_a_fiends_charm(name, state):
    fiend = knows(name, type="fiend")
    cast("protection from evil and good", "Bo", f"Orc: cast {name} Bo; all 2", orc=fiend).has(bo=f"-{state}")


def test_calm_emotions_holds_off_a_domination():
    before = "Ana: end; Orc: cast dominate person Bo; 2 2; until Ana"
    table = cast(
        "calm emotions", "Bo", "until Bo; Bo: attack Orc", before=before, orc=knows("dominate person")
    )
    table.asks(bo="1d20")


def test_the_fearless_do_not_flee():
    cast("fear", "Orc", "2", orc={"immune": ["frightened"]}).asks(orc="+attack")


def test_phantasmal_killer_hurts_even_the_fearless():
    table = cast("phantasmal killer", "Orc", "2; 2; all 2", orc={"immune": ["frightened"]})
    table.has(orc="92, -frightened")


def test_each_of_divine_words_conditions_stands_alone():
    table = cast("divine word", "Orc", "2", orc={"hp": 25, "immune": ["stunned"]})
    table.has(orc="blinded, deafened")
    table = cast("divine word", "Orc", "2; Ana: end; Bo: cast heal Orc", orc={"hp": 25}, bo=knows("heal"))
    table.has(orc="stunned, -blinded")


def test_a_hostile_spell_ends_charm_person():
    cast("charm person", "Orc", "2 2; until Ana; Ana: grapple Orc").has(orc="-charmed")


def test_heat_metal_does_not_trouble_one_whom_it_cannot_burn():
    cast("heat metal", "Orc", "2 2", orc={"immune": ["fire"]}).has(orc="-scorched")


def test_no_magic_puts_an_elf_to_sleep():
    cast("eyebite", "Orc", "2", orc={"features": ["fey ancestry"]}).has(orc="-unconscious")


@pytest.mark.parametrize(
    ("rating", "form", "changes"),
    [("1/4", "ape", False), ("1/4", "wolf", True), ("1/8", "wolf", False), ("0", "rat", True)],
)
def test_polymorph_minds_a_fraction_of_challenge(rating, form, changes):
    table = cast("polymorph", f"Orc {form}", orc={"cr": rating})
    table.asks(orc="1d20" if changes else "+attack")


# What cannot be reached, seen or dispelled.


def test_a_zone_does_not_reach_the_banished():
    lines = "until Bo; Bo: cast banishment Imp; 2"
    cast("spirit guardians", "Imp", lines, bo=knows("banishment")).asks(ana="+attack")


def test_a_cure_takes_nobody_out_of_a_zone():
    lines = "until Bo; Bo: cast lesser restoration Orc deafened"
    cast("silence", "Orc", lines, bo=knows("lesser restoration")).has(orc="silence")


@pytest.mark.parametrize("before", ["gm: condition Orc invisible", "gm: condition Ana blinded"])
@pytest.mark.parametrize("name", ["magic missile", "hold person", "power word kill"])
def test_a_spell_that_needs_sight_is_refused_without_it(name, before):
    table = arena(knows(name)).play(before)
    with pytest.raises(Refusal, match="must see"):
        table.play(f"Ana: cast {name} Orc")
    table.play(f"Ana: cast {name} Orc free")


def test_the_blind_can_still_heal_themselves_and_throw_a_fireball():
    cast("healing word", "Ana", "4", before="gm: hurt Ana 10; gm: condition Ana blinded").has(ana=97)
    cast("fireball", "Orc", before="gm: condition Ana blinded").asks(orc="1d20")


@pytest.mark.parametrize(
    ("name", "lines", "dice"),
    [
        ("darkness", "", "2d20 adv"),
        ("fog cloud", "", "1d20"),
        ("darkness", "gm: condition Ana blinded", "1d20"),
    ],
)
def test_true_seeing_pierces_darkness_but_not_fog_or_blindness(name, lines, dice):
    lines = f"Orc: cast {name} Orc; until Ana; {lines}; Ana: attack Orc"
    cast("true seeing", "Ana", lines, orc=knows(name)).asks(ana=dice)


def test_what_an_instant_spell_leaves_cannot_be_dispelled():
    lines = "all 1; 2; until Imp; Imp: cast dispel magic Orc level=8"
    cast("feeblemind", "Orc", lines, imp=knows("dispel magic")).has(orc="feebleminded")


def test_sanctuary_wards_off_a_grapple_and_not_a_friends_spell():
    cast("sanctuary", "Bo", "Ana: end; Orc: grapple Bo; 2").asks(bo="+attack")
    table = cast(
        "sanctuary", "Ana", "Ana: end; until Bo; Bo: cast enlarge reduce Ana", bo=knows("enlarge/reduce")
    )
    table.has(ana="enlarged")


@pytest.mark.parametrize(("name", "state"), [("sanctuary", "sanctuary"), ("invisibility", "invisible")])
def test_a_grapple_is_an_attack(name, state):
    lines = "Ana: end; " * (name == "sanctuary") + "until Bo; Bo: grapple Orc; 10; 2"
    cast(name, "Bo", lines).has(bo=f"-{state}")


# Time.


@pytest.mark.parametrize(("name", "lines"), [("heat metal", "1 1"), ("arcane hand", "2")])
def test_some_spells_are_repeated_only_on_later_turns(name, lines):
    table = cast(name, "Orc", lines).asks(orc="+attack")
    table.play("until Ana").asks(ana=f"+use {name}")


def test_the_arcane_hand_does_one_thing_at_a_time():
    cast("arcane hand", "Orc grasp", "10 10; 2; until Ana; Ana: use arcane hand Imp fist; 2").has(
        orc="-grappled"
    )


def test_telekinesis_is_contested_even_by_the_stunned():
    cast("telekinesis", "Orc", "10", before="gm: condition Orc stunned").asks(orc="1d20")


def test_a_fallen_casters_bead_still_goes_off():
    cast("delayed blast fireball", "", "Ana: end; gm: kill Ana; Ana: catch Orc; 2; all 1").has(orc=87)


def test_haste_that_ends_on_its_bearers_turn_costs_the_next_too():
    table = cast("haste", "Bo", "until Bo; gm: clear Ana concentrating; until Orc; Orc: end")
    table.asks(imp="+attack")


def test_the_slowed_attack_once_even_when_hasted():
    table = cast("haste", "Bo", "Orc: cast slow Bo; 2; Bo: attack Orc; 2", orc=knows("slow"))
    table.asks(bo="1d20")  # the save that ends the turn


def test_restoring_a_statue_ends_the_whole_spell():
    lines = "2" + "; until Orc; Orc: end; 2" * 3 + "; Bo: cast greater restoration Orc"
    table = cast("flesh to stone", "Orc", lines, bo=knows("greater restoration"))
    table.has(orc="-petrified, -restrained", ana="-concentrating")


def test_a_shove_gives_away_a_hiding_place():
    arena().play("gm: condition Ana hiding; Ana: shove Orc; 10; 2").has(ana="-hiding")
