"""Spells that protect, and the immunities that spoil others."""

import pytest

from .arena import arena, cast
from .props import REVISED, knows


def test_nobody_flees_who_cannot_be_frightened():
    fiend = knows("fear", type="fiend")
    cast("protection from evil and good", "Bo", "Orc: cast fear Bo; 2", orc=fiend).has(bo="-fleeing")


def test_calm_gives_back_the_turns_of_the_entranced_while_it_lasts():
    lines = "2; until Imp; Imp: cast calm emotions Orc; Ana: end"
    table = cast("hypnotic pattern", "Orc", lines, imp=knows("calm emotions")).asks(orc="+attack")
    table.play("Orc: end; gm: clear Imp concentrating; until Ana; Ana: end").asks(bo="+attack")


def test_freedom_of_movement_lifts_a_magical_hold_and_no_other():
    held = "Ana: end; Orc: cast hold person Bo; 2; 2; until Ana"
    cast("freedom of movement", "Bo", "until Bo", held, orc=knows("hold person")).asks(bo="+attack")
    cast("freedom of movement", "Bo", "Orc: end", "gm: condition Bo paralyzed").asks(imp="+attack")


def test_a_death_ward_stops_all_of_a_divine_word_that_would_kill():
    lines = "Orc: cast divine word Bo; 2"
    cast("death ward", "Bo", lines, orc=knows("divine word"), bo={"hp": 15}).has(bo="15, -stunned, -blinded")


def test_a_warding_bond_shares_a_killing_blow():
    cast("warding bond", "Bo", "Orc: hit Bo 60", bo={"hp": 10}).has(bo="dead", ana=70)


def test_resistance_comes_off_what_a_save_has_left():
    lines = "Orc: cast fireball Bo; 19; all 3; 4"
    cast("resistance", "Bo fire", lines, orc=knows("fireball"), **REVISED).has(bo=92)


@pytest.mark.parametrize(
    ("spell", "status"), [("power word kill Bo", "coma"), ("disintegrate Bo; all 1", "dead")]
)
def test_a_death_ward_saves_the_dying_from_a_word_but_not_from_damage(spell, status):
    orc = knows("power word kill", "disintegrate")
    cast("death ward", "Bo", f"Orc: cast {spell}", "gm: hurt Bo 100", orc=orc).has(bo=status)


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


def test_a_hostile_spell_ends_charm_person():
    cast("charm person", "Orc", "2 2; until Ana; Ana: grapple Orc").has(orc="-charmed")


def test_heat_metal_does_not_trouble_one_whom_it_cannot_burn():
    cast("heat metal", "Orc", "2 2", orc={"immune": ["fire"]}).has(orc="-scorched")


def test_no_magic_puts_an_elf_to_sleep():
    cast("eyebite", "Orc", "2", orc={"features": ["fey ancestry"]}).has(orc="-unconscious")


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


def test_shield_turns_a_hit_and_lasts_until_the_casters_turn():
    table = arena(bo={"spells": ["shield"]}).play("Ana: end; Orc: attack Bo; 11; Bo: shield")
    table.has(bo="100, -shielded, level 1 slots=1")
    arena(ana={"spells": ["shield"]}).play("Ana: end; Orc: attack Ana; 11; Ana: shield").has(ana="ac 17")


@pytest.mark.parametrize("face", [12, 20])
def test_shield_is_not_offered_where_it_would_not_help(face):
    arena(bo={"spells": ["shield"]}).play(f"Ana: end; Orc: attack Bo; {face}").asks(orc=f"{face // 10}d8")


@pytest.mark.parametrize(("edition", "asked"), [({}, {"bo": "+attack"}), (REVISED, {"ana": "1d20"})])
def test_a_higher_slot_gets_through_a_globe_only_in_2024(edition, asked):
    table = cast("globe of invulnerability", orc=knows("fireball"), **edition)
    table.play("until Orc; Orc: cast fireball Ana level=5").has(ana=100).asks(bo="+attack")
    table.play("until Orc; Orc: cast fireball Ana level=6").asks(**asked)


def test_protection_from_evil_helps_a_save_only_against_a_fear_that_has_begun():
    fiend = knows("weird", type="fiend")
    table = cast("protection from evil and good", "Bo", orc=fiend, **REVISED)
    table.play("until Orc; Orc: cast weird Bo").asks(bo="1d20")
    before = "until Orc; Orc: cast weird Bo; 2; 2; all 1; until Ana"
    cast("protection from evil and good", "Bo", "until Bo", before, orc=fiend).asks(bo="2d20 adv")


DEVOTED = {"features": ["aura of protection", "aura of devotion"], "abilities": {"cha": 16}}
IN_THE_AURA = "gm: condition Bo aura of protection; until Orc"


@pytest.mark.parametrize("spell", ["sleep", "suggestion", "irresistible dance", "compulsion"])
def test_an_aura_of_devotion_keeps_off_what_only_the_charmable_suffer(spell):
    table = arena(ana=DEVOTED, orc=knows(spell), bo={"hp": 5}).play(f"{IN_THE_AURA}; Orc: cast {spell} Bo")
    table.asks(bo="+attack").has(bo="-unconscious, -dancing")


@pytest.mark.parametrize(("kind", "asked"), [("fiend", "+attack"), ("humanoid", "1d20")])
def test_protection_from_evil_keeps_off_only_a_fiend_s_suggestion(kind, asked):
    orc = knows("suggestion", type=kind)
    cast("protection from evil and good", "Bo", "Orc: cast suggestion Bo", orc=orc).asks(bo=asked)


def test_a_banished_paladin_adds_nothing_to_an_ally_s_save():
    table = arena(ana=DEVOTED, orc=knows("banishment"), imp=knows("sacred flame"))
    table.play(f"{IN_THE_AURA}; Orc: cast banishment Ana; 2; until Imp; Imp: cast sacred flame Bo; 12; 4")
    table.has(bo=96)


@pytest.mark.parametrize(("choice", "dice"), [("panicked", "2d20 adv"), ("sickened", "1d20")])
def test_bravery_helps_only_against_the_choice_that_frightens(choice, dice):
    cast("eyebite", f"Orc {choice}", orc={"features": ["brave"]}).asks(orc=dice)


@pytest.mark.parametrize(
    ("spell", "dice"), [("cloudkill", "1d20"), ("darkness", "1d20"), ("incendiary cloud", "2d20 dis")]
)
def test_a_globe_keeps_out_the_murk_of_a_lesser_spell(spell, dice):
    saves = "15; all 1" if spell == "incendiary cloud" else ""
    lines = f"until Orc; Orc: cast {spell} Bo; {saves}; Bo: attack Imp"
    cast("globe of invulnerability", "Bo", lines, orc=knows(spell), imp={"features": ["blindsight"]}).asks(
        bo=dice
    )


def test_a_cloud_fills_the_place_of_a_globe_that_ends():
    before = "until Orc; Orc: cast cloudkill Bo; 15; all 1; until Ana"
    table = cast("globe of invulnerability", "Bo", "until Bo", before, orc=knows("cloudkill")).has(bo=98)
    table.asks(bo="+attack").play("gm: clear Ana concentrating; Bo: end; until Bo").asks(bo="1d20")


def test_an_attack_that_is_lost_leaves_no_image_in_the_way_of_the_next():
    before = "until Bo; Bo: cast sanctuary Ana; until Ana"
    lost = "until Orc; Orc: attack Ana; 2; 15"
    table = cast("mirror image", "", lost, before, bo=knows("sanctuary"), orc={"attacks": 2})
    table.play("Orc: attack Ana; 15; 1; 15; 4").has(ana=96)


def test_sanctuary_is_no_help_against_the_area_of_a_slow():
    cast("sanctuary", "Bo", "until Orc; Orc: cast slow Bo", orc=knows("slow")).asks(bo="1d20")


def test_protection_from_poison_helps_to_shake_off_a_contagion():
    lines = "Orc: cast contagion Bo; 2 2; all 1; Bo: end"
    cast("protection from poison", "Bo", lines, orc=knows("contagion"), **REVISED).asks(bo="2d20 adv")


def test_a_statue_takes_nothing_from_the_pool_of_a_color_spray():
    stone = "gm: condition Orc petrified"
    table = cast("color spray", "Orc, Imp", "all 3", stone, orc={"hp": 10}, imp={"hp": 11})
    table.has(orc="-blinded", imp="blinded")


@pytest.mark.parametrize(
    ("word", "held", "state"), [("flee", "", "-prone"), ("flee", "grappled", "prone"), ("halt", "", "prone")]
)
def test_someone_who_is_commanded_to_flee_gets_up_if_they_can(word, held, state):
    before = "gm: condition Orc prone" + f"; gm: condition Orc {held}" * bool(held)
    cast("command", f"Orc {word}", "2; until Bo", before).has(orc=state)
