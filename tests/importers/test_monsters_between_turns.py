"""What a monster does, or keeps doing, when somebody has no turn."""

import pytest
from importers.test_monsters import HITS, JAB, against, imported, jab, refused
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


FIRE_FORM = (
    "Fire Form. The first time it enters a creature's space on a turn, that creature takes 5 (1d10) fire "
    "damage and catches fire; until someone takes an action to douse the fire, the creature takes 5 (1d10) "
    f"fire damage at the start of each of its turns.\nActions\n{JAB}."
)


def told(fight, line):
    return " ".join(fight.fight.do(line).narration)


def test_a_walking_fire_burns_each_creature_once_in_a_turn():
    fight = against(FIRE_FORM).play("Orc: use fire form Ana; 5; Orc: use fire form Ana, Bo; 3")
    fight.has(ana="95, on fire", bo="97, on fire")
    fight.play("Orc: end; 1; Bo: end; Imp: end; 1; Ana: end; Orc: use fire form Ana; 4").has(ana=90)


def test_the_tactics_walk_a_fire_through_the_party_once_in_a_turn():
    fight = against(FIRE_FORM).play("gm: dice Orc engine; gm: auto Orc")
    assert " ".join(blow.text for blow in fight.fight.blows()).count("uses Fire Form") == 1


def test_an_ally_on_fire_is_doused_and_not_woken():
    fight = against(FIRE_FORM).play("Orc: use fire form Ana; 5; Orc: end").asks(bo="+douse -wake")
    assert "Bo puts out the fire on Ana" in told(fight, "Bo: douse Ana")
    fight.has(ana="-on fire")


@pytest.mark.parametrize("ending", ["gm: end", "gm: hurt foes 999"])
def test_the_end_of_a_fight_says_which_harm_is_left_to_the_gm(ending):
    fight = against(FIRE_FORM).play("Orc: use fire form Ana, Imp; 5; gm: condition Ana bleeding hurt=2")
    fight.play(f"gm: condition Bo poisoned; {ending}")
    story = list(fight.fight.blows())[-1].text
    assert "Ana has harm still to come (on fire, bleeding), which is left to the GM" in story
    assert story.count("still to come") == 1


@pytest.mark.parametrize(
    ("size", "rolls", "left"), [("medium", "", "100, grappled"), ("large", "4", "96, -grappled")]
)
def test_one_too_big_to_smother_takes_the_damage(size, rolls, left):
    rider = (
        ". If the target is a Medium or smaller creature, the orc can give it the Grappled condition "
        "(escape DC 13) instead of dealing damage."
    )
    jab(rider, ana={"size": size}).play(f"Orc: use jab Ana as=grapple; 15; {rolls}").has(ana=left)


def test_invisibility_for_up_to_an_hour_lasts_600_rounds():
    [fade] = imported(
        "Actions\nFade. The orc magically turns invisible until it attacks or until its concentration is "
        "broken, up to 1 hour (as if concentrating on a spell)."
    ).sheet["actions"]
    assert (fade.get("effect") or fade)["rounds"] == 600


def test_a_late_legendary_action_spends_a_use_and_leaves_room_for_the_next():
    fight = against(LEGENDS).play("gm: condition Bo stunned; Orc: end; Orc: use swipe Ana free; 2")
    fight.has(orc="legendary actions=2").play("Orc: use swipe Ana; 2").has(orc="legendary actions=1")
    fight.play("Orc: use swipe Ana free; 2; Orc: use swipe Ana free; 2").has(orc="legendary actions=0")
