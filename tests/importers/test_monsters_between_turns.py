"""What a monster does, or keeps doing, when somebody has no turn."""

import pytest
from importers.test_monsters import HITS, JAB, against, jab, refused
from importers.test_monsters_afterwards import STONE

LEGENDS = (
    f"Actions\n{JAB}.\nLegendary Actions\nThe orc can take 3 legendary actions.\n"
    "Swipe. The orc makes one jab attack.\nBlink. The orc teleports up to 60 feet to an unoccupied space it "
    "can see, and each creature within 10 feet of the space it left takes 11 (2d10) Necrotic damage."
)


def test_a_creature_that_clings_stays_on_until_it_drops():
    fight = jab(", and the orc attaches to the target.").play(f"{HITS}; gm: condition Orc stunned")
    fight.has(ana="attached").play("gm: hurt Orc 999").has(ana="-attached")


def test_a_legendary_action_that_a_lost_turn_passed_over_can_be_taken_late():
    fight = against(LEGENDS)
    refused(fight, "Orc: use swipe Ana", "only in the turns of others")
    fight.play("Orc: use swipe Ana free; 15; 4").has(ana=96).asks(orc="+attack")


def test_a_teleport_that_harms_those_nearby_needs_nobody_there():
    fight = against(LEGENDS).play("until Ana; gm: condition Orc grappled; Orc: use blink")
    fight.has(orc="-grappled", ana=100).asks(ana="+end")


@pytest.mark.parametrize(("roll", "left"), [(1, "petrified"), (20, "-petrified")])
def test_a_victory_does_not_spare_the_second_save_against_stone(roll, left):
    fight = jab(STONE).play(f"{HITS}; 1; gm: hurt foes 999").asks(ana="1d20").play(str(roll))
    fight.has(ana=f"{left}, -restrained")


def test_what_an_aura_has_done_outlasts_its_owner():
    block = (
        "Reek. Any creature that starts its turn within 5 feet of the orc must succeed on a DC 13 "
        f"Constitution saving throw or be poisoned for 1 minute.\nActions\n{JAB}."
    )
    fight = against(block).play("Orc: zone reek Bo; Orc: end; 1; gm: hurt Orc 999")
    fight.has(bo="poisoned, -Reek, -reek")
