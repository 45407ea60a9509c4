"""What raises AC against one foe counts against an attack that is given as a total."""

import pytest

from .arena import cast
from .props import ORC_BREATHES, ORC_HITS, breath, having

EDITIONS = pytest.mark.parametrize("edition", [2014, 2024])
AC = {"ac": 15}


def interposed(edition, lines="", **sheets):
    return cast("arcane hand", "Orc interpose", lines, ana=AC, options={"edition": edition}, **sheets)


def swing(name, total):
    return f"until {name}; {name}: attack Ana; {name}: roll final={total}"


@EDITIONS
@pytest.mark.parametrize("cover", ["", "gm: condition Ana half cover"])
def test_the_arcane_hand_is_half_cover_and_adds_nothing_to_other_cover(edition, cover):
    interposed(edition, f"{cover}; {swing('Orc', 16)}").asks(bo="+attack")
    interposed(edition, f"{cover}; {swing('Orc', 17)}").asks(orc="1d8")


@EDITIONS
def test_the_arcane_hand_is_no_cover_from_another_foe(edition):
    interposed(edition, swing("Imp", 15)).asks(imp="1d8")


@EDITIONS
def test_another_order_ends_the_arcane_hands_cover(edition):
    table = interposed(edition, "until Orc; until Ana; Ana: use arcane hand Imp fist; 2")
    table.play(swing("Orc", 15)).has(orc="-behind the hand").asks(orc="1d8")


@EDITIONS
@pytest.mark.parametrize(("face", "outcome"), [(10, "prone"), (11, "-prone")])
def test_the_arcane_hand_helps_dexterity_saves(edition, face, outcome):
    gust = breath("dex", condition="prone")
    gust["actions"][0]["dc"] = 13
    interposed(edition, f"{ORC_BREATHES}; {face}", orc=gust).has(ana=outcome)


@pytest.mark.parametrize(("total", "asked"), [(18, {"bo": "+attack"}), (19, {"orc": "1d8"})])
def test_multiattack_defense_raises_ac_by_4(total, asked):
    table = having("multiattack defense", orc={"attacks": 2}, **AC)
    table.play(f"{ORC_HITS}; 1; Orc: attack Ana; Orc: roll final={total}").asks(**asked)
