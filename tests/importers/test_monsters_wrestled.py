"""What a grapple or a shove sets off in a stat block. Each Orc is made from one."""

import pytest
from importers.test_monsters import against, imported, refused

HOT = "Hot Skin. A creature that {} with a melee attack while within 5 feet of it takes 5 (1d10) fire damage."
TOUCH = HOT.format("touches the orc or hits it")
FADES = (
    "Actions\nFade. The orc magically turns invisible until it attacks or uses Hoot, or until its "
    "concentration ends (as if concentrating on a spell).\nHoot. The orc makes a Wisdom (Perception) check."
)
LURE = (
    "Actions\nLure. One creature must succeed on a DC 12 Wisdom saving throw or be charmed for 1 hour. "
    "Each time the orc or its allies do anything harmful to the target, it can repeat the saving throw, "
    "ending the effect on itself on a success."
)


@pytest.mark.parametrize("move", ["grapple", "shove"])
def test_whoever_wrestles_what_burns_to_the_touch_is_burned(move):
    against(TOUCH).play(f"until Ana; Ana: {move} Orc; 19; 2; 7").has(ana=93, orc=100)


def test_a_helpless_creature_still_burns_whoever_grapples_it():
    against(TOUCH).play("until Ana; gm: condition Orc stunned; Ana: grapple Orc; 5; 7").has(ana=93)


def test_a_grapple_that_fails_is_no_touch():
    against(TOUCH).play("until Ana; Ana: grapple Orc; 2; 19").has(ana=100).asks(orc="+end")
    assert "The GM deals this for any other." in imported(TOUCH).sheet["actions"][0]["text"]


def test_what_answers_only_a_hit_does_not_answer_a_grapple():
    fight = against(HOT.format("hits the orc")).play("until Ana; Ana: grapple Orc; 19; 2")
    fight.has(ana=100, orc="grappled").asks(orc="+end")


@pytest.mark.parametrize("deed", ["grapple Ana; 2; 19", "shove Ana; 19; 2", "use hoot"])
def test_wrestling_is_an_attack_that_ends_invisibility(deed):
    fight = against(FADES).play("Orc: use fade; until Orc").has(orc="invisible")
    fight.play(f"Orc: {deed}").has(orc="-invisible")


def test_a_grapple_is_harm_that_can_break_a_charm():
    fight = against(LURE).play("Orc: use lure Ana; 2; until Orc").has(ana="charmed")
    fight.play("Orc: grapple Ana; 19; 2; 15").has(ana="grappled, -charmed")


HOLDS = "the target has the Grappled condition (escape DC 12){}."
MAW = "Actions\nMaw. Melee Attack Roll: +5, reach 5 ft. Hit: 4 (1d8) Piercing damage, and " + HOLDS
COIL = (
    "Actions\nMaw. Strength Saving Throw: DC 12, one creature. Failure: 4 (1d8) Piercing damage, and " + HOLDS
)


@pytest.mark.parametrize(("block", "d20"), [(MAW, 15), (COIL, 2)])
def test_in_2024_what_holds_one_creature_cannot_be_used_on_another(block, d20):
    fight = against(block.format("")).play(f"Orc: use maw Ana; {d20}; 4").has(ana="grappled")
    refused(fight.play("until Orc"), "Orc: use maw Bo", "holds Ana")
    fight.play(f"Orc: use maw Ana; {d20}; 4").has(ana=92)
    fight.play(f"until Orc; Orc: use maw Bo free; {d20}; 4").has(ana="grappled", bo="96, grappled")


def test_a_block_that_counts_its_limbs_holds_that_many():
    fight = against(MAW.format(" from one of two heads")).play("Orc: use maw Ana; 15; 4")
    fight.play("until Orc; Orc: use maw Bo; 15; 4").has(ana="grappled", bo="grappled")


def test_barbs_hurt_once_someone_who_both_holds_and_is_held():
    barbs = (
        "Barbs. At the start of each of its turns, the orc deals 5 (1d10) Piercing damage to any creature "
        "it is grappling or any creature grappling it.\n"
    )
    fight = against(barbs + MAW.format("")).play("Orc: use maw Ana; 15; 4; until Ana")
    fight.play("Ana: grapple Orc; 19; 2; 7").has(ana=89).asks(orc="+end")


@pytest.mark.parametrize(("immune", "after"), [([], "max 97, drained"), (["acid"], "max 100, -drained")])
def test_a_drain_by_one_kind_of_damage_spares_whoever_is_immune_to_it(immune, after):
    slam = (
        "Actions\nSlam. Melee Attack Roll: +5, reach 5 ft. Hit: 4 (1d8) Bludgeoning damage plus 3 (1d6) Acid "
        "damage, and the target's Hit Point maximum decreases by an amount equal to the Acid damage taken."
    )
    against(slam, ana={"immune": immune}).play("Orc: use slam Ana; 15; 4; 3").has(ana=after)


def test_a_grab_holds_one_creature_in_each_hand():
    fight = against(MAW.replace("Maw", "Grab").format("")).play("Orc: use grab Ana; 15; 4")
    fight.play("until Orc; Orc: use grab Bo; 15; 4").has(ana="grappled", bo="grappled")
    refused(fight.play("until Ana; until Orc"), "Orc: use grab Imp", "holds Ana and Bo")


HASTENS = (
    "Actions\nMultiattack. The orc makes two Slam attacks, or it makes three Slam attacks if it used Hasten "
    "this turn.\nSlam. Melee Attack Roll: +5, reach 5 ft. Hit: 4 (1d8) Bludgeoning damage.\n"
    "Bonus Actions\nHasten (Recharge 5-6). The orc takes the Dash and Disengage actions."
)


@pytest.mark.parametrize("before", [0, 1, 2])
def test_hastening_makes_a_multiattack_one_longer(before):
    slam = "Orc: attack Ana; 15; 1;"
    fight = against(HASTENS).play(f"{slam * before} Orc: use hasten; {slam * (3 - before)}")
    fight.has(ana=97).asks(bo="+end")


@pytest.mark.parametrize(
    ("lines", "asked"), [("Orc: dodge", {"bo": "+end"}), ("Orc: attack Ana; 1", {"orc": "+attack -dodge"})]
)
def test_hastening_gives_no_attack_beside_another_action(lines, asked):
    against(HASTENS).play(f"Orc: use hasten; {lines}").asks(**asked)
