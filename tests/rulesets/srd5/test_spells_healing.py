"""Spells that heal, and what adds to them."""

import pytest

from .arena import arena, cast
from .props import REVISED

LIFE = {"features": ["disciple of life", "blessed healer"]}
HURT = "gm: hurt Ana 50; gm: hurt Bo 50"


@pytest.mark.parametrize(
    ("edition", "how", "ana", "bo"), [({}, "free", 53, 57), (REVISED, "", 53, 58), (REVISED, "free", 50, 55)]
)
def test_the_life_domain_needs_a_slot_in_2024(edition, how, ana, bo):
    cast("cure wounds", f"Bo {how}", "all 1", HURT, ana=LIFE, **edition).has(ana=ana, bo=bo)


def test_a_spell_that_is_cast_by_its_own_uses_is_from_no_slot():
    gift = {"actions": [{"name": "gift", "does": "cure wounds", "uses": 1}]}
    arena(LIFE | gift, **REVISED).play(f"{HURT}; Ana: cast gift Bo; all 1").has(ana=50, bo=55)


def test_a_goodberry_heals_no_more_for_the_life_domain_in_2024():
    cast("goodberry", "", "Ana: use goodberry Bo", HURT, ana=LIFE, **REVISED).has(ana=50, bo=51)


@pytest.mark.parametrize("death", ["gm: hurt Bo 200", "gm: kill Bo", "gm: hurt Bo 100; gm: hurt Bo 100"])
def test_the_revived_are_on_the_ground_however_they_died(death):
    cast("revivify", "Bo", before=death).has(bo="1, up, prone")


@pytest.mark.parametrize(("edition", "full"), [({}, 86), (REVISED, 100)])
def test_greater_restoration_mends_one_loss_of_full_hp_or_in_2024_all(edition, full):
    harm = "until Orc; Orc: cast harm Bo; 1; all 1; until Ana"
    before = f"{harm}; {harm}"
    cast("greater restoration", "Bo", before=before, orc={"spells": ["harm"]}, **edition).has(
        bo=f"max {full}"
    )


@pytest.mark.parametrize(("name", "hp"), [("heal", 86), ("mass heal", 100)])
def test_a_cure_for_harm_heals_past_the_full_hp_that_harm_had_left(name, hp):
    before = "until Orc; Orc: cast harm Bo; 1; all 6; until Ana"
    cast(name, "Bo", before=before, orc={"spells": ["harm"]}).has(bo=f"{hp}, max 100, -harmed")


def test_someone_healed_at_full_hp_is_not_called_unharmed():
    fight = cast("cure wounds", "Bo", "4").fight
    assert "Bo stays at 100 HP" in list(fight.blows())[-1].text
