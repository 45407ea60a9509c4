"""Dispelling, countering and curing."""

import pytest

from .arena import SWORD, arena, cast
from .props import REVISED, knows


@pytest.mark.parametrize(
    ("spell", "aim", "left"),
    [
        ("web", "Ana", "concentrating"),
        ("web", "Imp", "concentrating"),
        ("web", "Ana effect", "-concentrating"),
        ("web", "Imp effect", "-concentrating"),
        ("spirit guardians", "Ana", "-concentrating"),
        ("spirit guardians", "Imp", "concentrating"),
        ("hunter's mark", "Ana", "concentrating"),
        ("hunter's mark", "Imp", "-concentrating"),
    ],
)
def test_dispel_magic_ends_what_is_on_its_target(spell, aim, left):
    cast(spell, "Imp", f"until Orc; Orc: cast dispel magic {aim}", orc=knows("dispel magic")).has(ana=left)


def test_removing_a_hex_ends_the_spell():
    table = cast("hex", "Orc", "Ana: end; Orc: cast remove curse Orc", orc=knows("remove curse"), **REVISED)
    table.has(ana="-concentrating")


def test_dispelling_its_caster_leaves_a_flaming_sphere_to_be_steered():
    lines = "Ana: end; Orc: cast dispel magic Ana"
    cast("flaming sphere", "Imp", lines, orc=knows("dispel magic")).has(ana="steering a flaming sphere")


def test_no_counterspell_is_offered_from_another_plane():
    lines = "15; Orc: cast bless Imp"
    cast("blink", "", lines, ana=knows("blink", "counterspell"), orc=knows("bless")).has(imp="blessed")


def test_a_cure_takes_nobody_out_of_a_zone():
    lines = "until Bo; Bo: cast lesser restoration Orc deafened"
    cast("silence", "Orc", lines, bo=knows("lesser restoration")).has(orc="silence")


def test_what_an_instant_spell_leaves_cannot_be_dispelled():
    lines = "all 1; 2; until Imp; Imp: cast dispel magic Orc level=8"
    cast("feeblemind", "Orc", lines, imp=knows("dispel magic")).has(orc="feebleminded")


def test_restoring_a_statue_ends_the_whole_spell():
    lines = "2" + "; until Orc; Orc: end; 2" * 3 + "; Bo: cast greater restoration Orc"
    table = cast("flesh to stone", "Orc", lines, bo=knows("greater restoration"))
    table.has(orc="-petrified, -restrained", ana="-concentrating")


def test_counterspell_needs_to_see_the_caster():
    foe = {"spells": ["counterspell"], "actions": [SWORD]}
    cast("fireball", "Imp", "Orc: counterspell", orc=foe).has(imp=100, orc="level 3 slots=1")
    cast("fireball", "Imp", before="gm: condition Ana invisible", orc=foe).asks(imp="1d20")


@pytest.mark.parametrize(("spell", "edition"), [("wall of force", {}), ("forcecage", REVISED)])
def test_walls_of_force_cannot_be_dispelled(spell, edition):
    table = cast(spell, orc=knows("dispel magic"), **edition)
    table.play("until Orc; Orc: cast dispel magic Ana effect level=9").has(ana="concentrating")


def test_a_cure_for_blindness_frees_nobody_who_is_smothered():
    smother = {"name": "smother", "to_hit": 5, "condition": ["grappled", "blinded"], "escape": 13}
    before = "until Orc; Orc: attack Bo; 15; gm: condition Bo poisoned; until Ana"
    cast("lesser restoration", "Bo", before=before, orc={"actions": [smother]}).has(bo="grappled, -poisoned")


def test_the_minute_for_which_dispelling_fells_a_construct_ends_in_the_caster_s_turn():
    falls = {"save": "con", "dc": "dc", "fail": [{"apply": {"conditions": ["unconscious"], "rounds": 10}}]}
    armour = {"actions": [SWORD, {"name": "dispel magic", "when": "dispelled", "targets": 0, "do": [falls]}]}
    table = arena(orc=armour, bo=knows("dispel magic")).play("until Bo; Bo: cast dispel magic Orc; 2")
    table.play("until Ana;" * 10).has(orc="unconscious").play("Ana: end").has(orc="-unconscious")
    assert table.fight.status().prompts[0].fighter == "bo"  # the orc has lost its tenth turn


def test_breaking_an_enchantment_ends_every_charm():
    before = "until Orc; Orc: cast dominate person Bo; 2 2; gm: condition Bo charmed; until Ana"
    lines = "until Ana; Ana: use break enchantment Bo"
    table = cast("dispel evil and good", "", lines, before, orc=knows("dominate person", type="fiend"))
    table.has(bo="-charmed, -dominated")


VENOM = {"conditions": ["poisoned", "paralyzed"]}
CURSE = {"name": "cursed", "conditions": ["charmed", "poisoned"], "tags": ["curse"]}
ROAR = {"conditions": ["frightened", "deafened", "paralyzed"]}


@pytest.mark.parametrize(
    ("effect", "spell", "choice", "left", "next_up"),
    [
        (VENOM, "lesser restoration", "", "-poisoned, -paralyzed", "bo"),
        (VENOM, "lesser restoration", "paralyzed", "poisoned, -paralyzed", "bo"),
        (CURSE, "lesser restoration", "", "cursed, charmed, -poisoned", "bo"),
        (CURSE, "greater restoration", "", "-cursed, -charmed, -poisoned", "bo"),
        (ROAR, "lesser restoration", "", "frightened, deafened, -paralyzed", "bo"),
        (ROAR, "heal", "", "frightened, -deafened, paralyzed", "imp"),
    ],
)
def test_a_cure_ends_only_its_condition_and_what_hangs_on_that(effect, spell, choice, left, next_up):
    touch = {"name": "touch", "effect": effect}
    before = "until Orc; Orc: use touch Bo; until Ana"
    table = cast(spell, f"Bo {choice}", "until Orc; Orc: end", before, orc={"actions": [touch]}).has(bo=left)
    assert table.fight.status().prompts[0].fighter == next_up


COILS = {"conditions": ["grappled", "restrained"], "escape": 12}
GULLET = {"name": "swallowed", "conditions": ["blinded", "restrained"]}


@pytest.mark.parametrize(
    ("effect", "cleared", "left"),
    [
        (VENOM, "paralyzed", "poisoned, -paralyzed"),
        (VENOM, "poisoned", "-poisoned, -paralyzed"),
        (CURSE, "charmed", "cursed, -charmed, poisoned"),
        (CURSE, "cursed", "-cursed, -charmed, -poisoned"),
        (COILS, "restrained", "grappled, -restrained"),
        (COILS, "grappled", "-grappled, -restrained"),
        (GULLET, "blinded", "swallowed, -blinded, restrained"),
        (GULLET, "swallowed", "-swallowed, -blinded, -restrained"),
    ],
)
def test_the_gm_clears_only_a_condition_and_what_hangs_on_that(effect, cleared, left):
    table = arena(orc={"actions": [{"name": "touch", "effect": effect}]})
    table.play(f"until Orc; Orc: use touch Bo; gm: clear Bo {cleared}").has(bo=left)


def test_a_countered_spell_gives_back_no_slot_that_has_left_the_sheet():
    fight = cast("false life", orc={"spells": ["counterspell"]}, options={"edition": 2024})
    fight.fight.do({"type": "edit", "fighter": "ana", "values": {"slots": [0, 2]}})
    fight.play("Orc: counterspell; 2").has(ana="temp 0, level 2 slots=2, -level 1 slots=1")
