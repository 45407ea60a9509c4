"""Spells that call a creature, or change one's shape."""

import pytest

import roundlog

from .arena import arena, cast
from .props import REVISED, knows, told


def test_a_dragon_goes_by_the_slot_and_acts_after_its_caster():
    table = cast("summon dragon", "cold level=6", **REVISED).has(draconic_spirit="60, ac 20")
    table.play("Draconic Spirit: attack Orc; 7; 1; " * 3 + "Draconic Spirit: use breath Imp; 2; 3 3")
    table.has(orc=67, imp=94).asks(orc="+attack").play("gm: hurt Ana 10 cold").has(ana=95)
    table.play("1").has(draconic_spirit="left")


@pytest.mark.parametrize(
    ("spell", "how", "name", "figures", "dice", "orc"),
    [
        ("find steed", "celestial", "celestial steed", "25, ac 12", "1", 97),
        ("find steed", "fey level=4", "fey steed", "45, ac 14", "1", 95),
        ("find steed", "fiend", "fiend steed", "25, ac 12", "1", 97),
        ("giant insect", "spider", "conjured spider", "30, ac 15", "1; 1", 91),
        ("giant insect", "centipede", "conjured centipede", "30, ac 15", "1; 1", 91),
        ("giant insect", "wasp level=5", "conjured wasp", "40, ac 16", "1; 1", 90),
        ("animate objects", "level=6", "animated object", "10, ac 15", "1 1", 95),
        ("animate objects", "large", "large animated object", "20, ac 15", "1 1", 92),
        ("animate objects", "huge", "huge animated object", "40, ac 15", "1 1", 92),
    ],
)
def test_creatures_that_go_by_their_spell(spell, how, name, figures, dice, orc):
    table = cast(spell, how, f"{name}: attack Orc; 7; {dice}", **REVISED)
    table.has(orc=orc, **{name.replace(" ", "_"): figures})


@pytest.mark.parametrize("spell", ["summon dragon", "giant insect", "animate objects"])
def test_the_tactics_call_a_creature_that_goes_by_its_spell(spell):
    table = arena(ana=knows(spell), **REVISED).play("gm: auto Ana")
    assert f"Ana casts {spell}" in told(table)


def test_an_unknown_spirit_is_refused():
    with pytest.raises(roundlog.Refusal, match="is not allowed"):
        arena(spells={"call": {"level": 1, "do": [{"summon": 1, "spirit": "goose"}]}})


@pytest.mark.parametrize(
    ("rating", "form", "changes"),
    [("1/4", "ape", False), ("1/4", "wolf", True), ("1/8", "wolf", False), ("0", "rat", True)],
)
def test_polymorph_minds_a_fraction_of_challenge(rating, form, changes):
    table = cast("polymorph", f"Orc {form}", orc={"cr": rating})
    table.asks(orc="1d20" if changes else "+attack")
