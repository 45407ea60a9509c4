"""Menus leave out whoever a hold puts beyond an attack. The monster is the Orc."""

import pytest
from importers.test_monsters import HITS, JAB, SWALLOW, against, jab, refused

HOLD = (
    ", and the target is grappled (escape DC 14). Until this grapple ends, the orc can't jab another target."
)
KICK = JAB.replace("Jab", "Kick")


def offers(fight, fighter="orc"):
    """For each option that is aimed, whom each of its ways can be aimed at."""
    status, found = fight.fight.status(), {}
    prompt = next(each for each in (*status.prompts, *status.out_of_turn) if each.fighter == fighter)
    for offer in prompt.options:
        if aim := next((each for each in offer.params if each.among), None):
            ids = [id for id in status.lists[aim.among] if id not in aim.without]
            found[offer.name] = [[id for id in ids if id not in item.barred] for item in offer.items]
    return found


def test_full_jaws_are_offered_only_their_prey():
    menu = offers(jab(HOLD).play(f"{HITS}; until Orc"))
    assert menu["attack"] == menu["use jab"] == [["ana"]]


def test_another_weapon_can_still_take_anyone():
    fight = against(f"Actions\n{JAB}{HOLD}\n{KICK}.").play(f"{HITS}; until Orc")
    assert offers(fight)["attack"] == [["ana", "bo"], ["ana"]]  # the kick, and then the jab


def test_an_attack_with_nobody_to_take_is_not_offered():
    fight = against(f"Actions\n{JAB}.\n{KICK.replace('one target', 'one prone creature')}.")
    assert "use kick" not in offers(fight) and offers(fight)["attack"] == [["ana", "bo"]]
    assert offers(fight.play("gm: condition Bo prone"))["use kick"] == [["bo"]]


def test_the_table_can_still_allow_it():
    jab(HOLD).play(f"{HITS}; until Orc; Orc: attack Bo free; 15; 4").has(bo=96)


def test_an_opportunity_attack_follows_the_hold():
    fight = jab(HOLD).play(HITS)
    assert offers(fight)["react attack"] == [["ana"]]
    assert offers(fight.play("gm: clear Ana grappled"))["react attack"] == [["ana", "bo"]]


def test_nothing_is_offered_across_a_stomach_wall():
    fight = jab(SWALLOW).play(f"{HITS}; Bo: end")
    assert offers(fight, "imp")["attack"] == [["bo"]]
    assert offers(fight.play("Imp: end"), "ana")["attack"] == [["orc"]]


@pytest.mark.parametrize(
    ("routine", "rider", "why"),
    [
        (" It can't make both attacks against the same target.", "", "whom it has attacked already"),
        (
            "",
            ", and the target has the Grappled condition (escape DC 14). While Grappled, the target has the "
            "Restrained condition and can't be targeted by the orc's Kick",
            "whom it has grappled",
        ),
    ],
)
def test_an_attack_that_the_first_rules_out_is_kept_for_someone_else(routine, rider, why):
    both = f"Multiattack. The orc makes two attacks: one with its jab and one with its kick.{routine}"
    fight = against(f"Actions\n{both}\n{JAB}{rider}.\n{KICK}.").play(HITS)
    assert offers(fight)["use kick"] == [["bo", "imp"]]
    refused(fight, "Orc: attack Ana", why)
    fight.play("Orc: attack Ana with=kick free; 15" + " 15" * bool(rider) + "; 4").has(ana=92)
    fight.play("Orc: attack Bo; 15; 4").has(bo=96)
