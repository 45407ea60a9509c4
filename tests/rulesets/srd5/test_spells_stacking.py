"""A second casting, and spells that bear on the same number."""

import pytest

from .arena import arena, cast
from .props import REVISED, knows
from support import refused


def test_one_attack_spends_two_mockeries():
    lines = "2; 1; until Bo; Bo: cast vicious mockery Imp; 2; 1; Imp: attack Ana; 2 2; Imp: attack Ana"
    cast("vicious mockery", "Imp", lines, bo=knows("vicious mockery"), imp={"attacks": 2}).asks(imp="1d20")


def test_mirror_image_cast_again_is_rolled_for_once():
    table = cast("mirror image", "", "until Ana; Ana: cast mirror image; Orc: attack Ana; 2; 10")
    table.asks(orc="1d8")


def test_fire_shield_cast_again_replaces_the_first():
    cast("fire shield", "warm", "until Ana; Ana: cast fire shield chill; gm: hurt Ana 10 cold").has(ana=90)


def test_the_better_of_two_magic_weapons_counts_alone():
    lines = "Ana: end; until Bo; Bo: cast magic weapon Bo level=4; Bo: attack Orc; 10; 4"
    cast("magic weapon", "Bo", lines, bo=knows("magic weapon")).has(orc=94)


def test_two_enlargings_make_one_size():
    lines = "until Bo; Bo: cast enlarge reduce Ana; until Ana"
    table = cast("enlarge/reduce", "Ana", lines, bo=knows("enlarge/reduce"), orc={"size": "gargantuan"})
    with refused("illegal_option", "too large"):
        table.play("Ana: grapple Orc")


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


def test_barkskin_is_a_floor_under_every_bonus_and_penalty():
    before = "gm: condition Bo half cover"
    cast("barkskin", "Bo", before=before).has(bo="ac 16")
    cast("barkskin", "Bo", before=before, bo={"ac": 15}).has(bo="ac 17")
    cast("barkskin", "Bo", "Orc: cast slow Bo; 2", orc=knows("slow")).has(bo="ac 16")


def test_mage_armor_takes_bonuses_and_a_shield_on_top():
    cast("mage armor", "Bo", before="gm: condition Bo half cover").has(bo="ac 15")
    cast("mage armor", "Bo", bo={"armor": ["shield"]}).has(bo="ac 15")


def test_one_blow_breaks_every_charm_that_it_betrays():
    mage = {"spells": ["suggestion"]}
    table = cast("charm person", "Imp", "2 2; until Bo", bo=mage, options={"edition": 2024})
    table.play("Bo: cast suggestion Imp; 2; until Ana; Ana: attack Imp; 15; 1")
    table.has(imp="99, -charmed, -under a suggestion", bo="-concentrating")


def test_the_acid_of_two_vitriolic_spheres_burns_in_the_same_turn():
    mage = {"spells": ["vitriolic sphere"]}
    table = cast("vitriolic sphere", "Imp", "2; all 1; until Bo", bo=mage, options={"edition": 2024})
    table.play("Bo: cast vitriolic sphere Imp; 2; all 1; Imp: end; all 1; all 1")
    table.has(imp="70, -drenched in acid")


@pytest.mark.parametrize(("first", "second", "full"), [(2, 2, 105), (3, 2, 105), (2, 3, 110)])
def test_a_second_aid_counts_in_full_once_the_first_has_run_out(first, second, full):
    brief = {"aid": {"level": 2, "rounds": 10, "effect": {"max_hp": "5+5*up"}}}
    table = arena({"spells": ["aid"]}, bo={"spells": ["aid"]}, spells=brief)
    table.play(f"Ana: cast aid Imp level={first}; until Bo; Bo: cast aid Imp level={second}")
    table.play("until Ana;" * 10).has(imp=f"{full}, max {full}").play("until Bo").has(imp="100, max 100")


def test_saves_that_are_failed_against_a_disease_bring_nobody_nearer_to_stone():
    before = "Ana: cast contagion Orc str; 15" + "; until Orc; Orc: end; 2" * 3 + "; until Ana"
    lines = "2; until Orc; Orc: end; 2"
    table = cast("flesh to stone", "Orc", lines, before, ana=knows("contagion", "flesh to stone"))
    table.has(orc="restrained, -petrified")


FAIL = "; until Orc; Orc: end; 2"


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_each_flesh_to_stone_counts_its_own_failures(edition):
    lines = f"2 {FAIL}; until Bo; Bo: cast flesh to stone Orc; 2 {FAIL}; 2"
    table = cast("flesh to stone", "Orc", lines, bo=knows("flesh to stone"), **edition).has(orc="-petrified")
    table.play(f"{FAIL}; 2").has(orc="petrified")
    table.play("Ana: stop concentrating").has(orc="-petrified, restrained")


def test_a_disease_that_has_set_in_does_not_stop_the_saves_against_another():
    lines = f"15 {FAIL * 3}; until Ana; Ana: cast contagion Orc wis; 15" + "; until Orc; Orc: end; 13" * 3
    cast("contagion", "Orc str", lines).has(orc="diseased, -blinded")


@pytest.mark.parametrize(("first", "second"), [(1, 2), (2, 1)])
def test_the_worse_of_two_harms_lowers_full_hp_alone(first, second):
    lines = f"2; all {first}; until Ana; Ana: cast harm Orc; 2; all {second}; until Bo"
    table = cast("harm", "Orc", lines, bo=knows("lesser restoration")).has(orc="58, max 72")
    table.play("Bo: cast lesser restoration Orc").has(orc=f"max {100 - 14 * second}")


def test_exhaustion_halves_what_aid_adds():
    table = cast("aid", "Bo", before="gm: exhaustion Bo 4").has(bo="52, max 52")
    table.play("gm: clear Bo aid").has(bo="50, max 50").play("gm: exhaustion Bo 3").has(bo="max 100")
    cast("aid", "Bo", "gm: exhaustion Bo 4; gm: clear Bo aid").has(bo="max 50")


def test_exhaustion_halves_a_shape_and_the_body_that_it_goes_back_to():
    wolf = {"name": "wolf", "hp": 12, "ac": 13, "type": "beast", "cr": "1/4"}
    ana = {"forms": [wolf], "level": 7}
    table = cast("polymorph", "Ana form=wolf", before="gm: exhaustion Ana 4", ana=ana).has(ana="6, max 6")
    table.play("Ana: stop concentrating").has(ana="50, max 50")


@pytest.mark.parametrize(("edition", "full"), [({}, 50), (REVISED, 100)])
@pytest.mark.parametrize("revival", ["Ana: cast revivify Bo", "gm: revive Bo"])
def test_whoever_dies_of_exhaustion_comes_back_one_level_short_of_it(edition, full, revival):
    table = arena(knows("revivify"), **edition).play(f"gm: exhaustion Bo 6; {revival}")
    table.has(bo=f"up, exhaustion, max {full}").play("gm: condition Bo exhaustion").has(bo="dead")


def test_holy_aura_blinds_for_as_long_as_the_spell_though_the_one_who_was_hit_dies():
    table = cast("holy aura", "Ana, Bo", "Orc: attack Bo; 10 10; 4; 2; gm: kill Bo", orc={"type": "undead"})
    table.has(orc="blinded").play("Ana: stop concentrating").has(orc="-blinded")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_holy_aura_answers_the_hit_that_kills_its_bearer(edition):
    sheets = {"orc": {"type": "undead", "attacks": 2}, "bo": {"hp": 2, "hero": False, "spell_dc": 8}}
    table = cast("holy aura", "Ana, Bo", "Orc: attack Bo; 10 10; 4; 12", **sheets, **edition)
    table.has(bo="dead", orc="blinded").play("Ana: stop concentrating").has(orc="-blinded")
