"""Spells and what can be seen."""

import pytest

from roundlog import Refusal

from .arena import arena, cast
from .props import REVISED, knows

FIST = {"name": "fist", "to_hit": 5, "damage": "1d4 bludgeoning", "properties": ["unarmed"]}


@pytest.mark.parametrize(
    ("sense", "melee", "ranged"),
    [("blindsight", "1d20", "1d20"), ("truesight", "1d20", "1d20"), ("close blindsight", "1d20", "2d20 dis")],
)
@pytest.mark.parametrize(("spell", "how"), [("blur", ""), ("invisibility", "Ana")])
def test_senses_that_need_no_eyes(spell, how, sense, melee, ranged):
    for is_ranged, dice in ((False, melee), (True, ranged)):
        orc = {"features": [sense], "actions": [FIST | {"ranged": is_ranged}]}
        cast(spell, how, "Orc: attack Ana", orc=orc).asks(orc=dice)


def test_what_must_be_seen_does_nothing_in_fog():
    fog = "gm: condition Orc obscured"
    cast("mirror image", "", "Orc: attack Ana", fog).asks(orc="1d20")
    for spell in ("hypnotic pattern", "color spray"):
        cast(spell, "Orc", "", fog).asks(orc="+attack")


def test_faerie_fire_helps_only_an_attacker_who_sees_it():
    lines = "2; gm: condition Orc hiding; until Bo; Bo: attack Orc"
    cast("faerie fire", "Orc", lines).asks(bo="2d20 dis")


def test_what_strikes_at_an_image_neither_splashes_nor_grazes_its_caster():
    cast("mirror image", "", "Orc: cast acid arrow Ana; 20; 2", orc=knows("acid arrow")).asks(bo="+attack")
    orc = {"weapons": ["greatsword"], "masteries": ["greatsword"], "abilities": {"str": 18}}
    cast("mirror image", "", "Orc: attack Ana with=greatsword; 15; 6 6 6", orc=orc, **REVISED).has(ana=100)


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


def test_a_shove_gives_away_a_hiding_place():
    arena().play("gm: condition Ana hiding; Ana: shove Orc; 10; 2").has(ana="-hiding")
