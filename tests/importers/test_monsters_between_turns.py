"""What a monster does, or keeps doing, when somebody has no turn."""

from importers.test_monsters import HITS, JAB, against, jab, refused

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
