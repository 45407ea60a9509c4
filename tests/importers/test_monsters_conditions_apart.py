"""Conditions that come together and end apart. Each monster is the Orc."""

import pytest
from importers.test_monsters import against

BOOM = "Actions\nBoom. One creature must succeed on a DC 12 Wisdom saving throw or be "
ROAR = (
    f"{BOOM}deafened and frightened for 1 minute. A frightened creature is paralyzed and can repeat the "
    "saving throw at the end of each of its turns, ending the effect on itself on a success."
)
FLASH = (
    f"{BOOM}blinded and deafened for 1 minute. The target can repeat the saving throw at the end of each of "
    "its turns, ending the effect on itself on a success."
)


def test_deafness_outlasts_the_fear_that_came_with_it_by_its_whole_minute():
    fight = against(ROAR).play("Orc: use boom Ana; 1; gm: clear Ana frightened")
    fight.has(ana="deafened, -frightened, -paralyzed").play("until Ana; Ana: end").asks(orc="+end")
    fight.play("until Ana; until Orc; " * 8 + "until Ana").has(ana="deafened")
    fight.play("until Orc").has(ana="-deafened")


def test_the_save_ends_all_of_a_roar():
    fight = against(ROAR).play("Orc: use boom Bo; 1; 20")
    fight.has(bo="-deafened, -frightened, -paralyzed")


@pytest.mark.parametrize(("cleared", "kept"), [("blinded", "deafened"), ("deafened", "blinded")])
def test_either_of_two_outlasts_the_other_and_keeps_its_save(cleared, kept):
    fight = against(FLASH).play(f"Orc: use boom Bo; 1; gm: clear Bo {cleared}").has(bo=f"{kept}, -{cleared}")
    fight.play("Bo: end; 20").has(bo=f"-{kept}")


def test_immunity_to_one_of_two_leaves_the_other():
    against(FLASH, bo={"immune": ["blinded"]}).play("Orc: use boom Bo; 1").has(bo="deafened, -blinded")
