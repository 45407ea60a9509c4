"""The qualifiers in a stat block that are easy to drop. Each Orc is made from one."""

import pytest
from importers.test_monsters import HITS, JAB, against, imported, jab

from roundlog import Refusal

GRAB = f"Actions\n{JAB}, and the target is grappled (escape DC 14)."
GULP = (
    f"{GRAB}\nGulp. The orc swallows a Large or smaller target it is grappling. While swallowed, the target "
    "has the Restrained condition and has Total Cover against attacks and other effects outside the orc."
)
SWALLOWS = f"{HITS}; until Orc; Orc: use gulp Ana"


def left_of(text):
    return imported(text).warnings[0].partition("Left to the GM")[2]


@pytest.mark.parametrize(
    ("wording", "place"), [("to hide in boggy terrain", "boggy terrain"), ("while underwater", "underwater")]
)
def test_camouflage_helps_it_to_hide_in_its_own_ground(wording, place):
    text = f"Mottled. The orc has advantage on Dexterity (Stealth) checks made {wording}."
    assert f'the condition "{place}"' in imported(text).sheet["actions"][0]["text"]
    against(text).play("Orc: hide").asks(orc="1d20")
    against(text).play(f'gm: condition Orc "{place}"; Orc: hide').asks(orc="2d20 adv")


def test_a_keen_sense_is_said_to_be_the_gms():
    text = "Nosy. The orc has advantage on Wisdom (Perception) checks that rely on hearing or smell."
    assert "The GM gives it that advantage." in imported(text).sheet["traits"][0]["text"]


def test_an_edge_in_some_other_case_is_left_to_the_gm():
    assert "cattle" in left_of("Sly. The orc has advantage on Dexterity (Stealth) checks made among cattle.")


def test_a_distance_in_feet_does_not_end_an_attack():
    fight = against("Actions\nJab. Melee Attack Roll: +5, reach 5 feet. 4 (1d8) Piercing damage.")
    fight.play(HITS).has(ana=96)


@pytest.mark.parametrize(("how", "dice"), [("", "1d8"), ("charging", "2d8")])
def test_a_charge_can_roll_other_dice(how, dice):
    rider = (
        ", or 9 (2d8) piercing damage if the orc moved 10+ feet straight toward the target immediately "
        "before the hit."
    )
    jab(rider).play(f"Orc: use jab Ana {how}; 15").asks(orc=dice)


def test_a_blow_that_bloodies_is_not_also_a_blow_at_the_bloodied():
    fight = jab(", or 9 (2d8) piercing damage if the target is Bloodied.")
    fight.play(f"gm: hurt Ana 48; {HITS}").has(ana=48).asks(bo="+end")


def test_a_full_mouth_cannot_bite():
    fight = against(f"{GULP} While swallowing the target, the orc can't use Jab.")
    fight.play(f"{SWALLOWS}; until Orc")
    with pytest.raises(Refusal):
        fight.play("Orc: attack Ana with jab")


def test_a_meal_is_digested_once_and_spat_out():
    fight = against(
        f"{GULP} At the end of the orc's next turn, the swallowed target takes 3 Acid damage. If that damage "
        "doesn't kill it, the orc disgorges it, causing it to exit Prone."
    )
    fight.play(f"{SWALLOWS}; until Orc").has(ana="96, swallowed")
    fight.play("Orc: end").has(ana="93, -swallowed, prone")


def test_escaping_the_grapple_ends_an_engulfing():
    fight = against(
        f"{GRAB}\nWrap. The orc engulfs a Large or smaller creature grappled by it. The engulfed target is "
        "blinded."
    )
    fight.play(f"{HITS}; until Orc; Orc: use wrap Ana; until Ana").has(ana="blinded")
    fight.play("Ana: escape; 19; until Bo").has(ana="-blinded")


def test_a_teleport_that_harms_also_breaks_a_hold():
    fight = against(
        "Actions\nBlink. The orc teleports up to 20 feet to an unoccupied space it can see, and each "
        "creature within 5 feet of the space it left takes 3 cold damage."
    )
    fight.play("gm: condition Orc grappled")
    assert fight.fight.suggest().option == "use blink"
    fight.play("Orc: use blink Ana").has(ana=97, orc="100, -grappled")


def test_an_aura_that_needs_water_does_nothing_on_land():
    fight = against(
        "Slimy. While underwater, the orc is surrounded by slime. At the end of each of the orc's turns, "
        "each creature within 5 feet of it takes 3 acid damage."
    )
    fight.play("Orc: zone slimy Ana; until Orc").has(ana=100)
    fight.play("gm: condition Orc underwater; Orc: end").has(ana=97)


def test_a_form_has_its_own_size():
    text = (
        f"Actions\n{JAB.replace('Jab', 'Jab (Mole or Giant Form Only)')}.\nShift. The orc shape-shifts into "
        "a Huge giant or a Tiny mole, or it returns to its true form."
    )
    fight = against(text).play("Orc: use shift giant; until Ana").has(orc="giant form")
    with pytest.raises(Refusal, match="large"):
        fight.play("Ana: grapple Orc")


def test_a_second_save_is_as_magical_as_the_first():
    rider = (
        ", and the target must succeed on a DC 12 Constitution saving throw against being magically "
        "petrified. On a failed save, the target is restrained. It must repeat the saving throw at the end "
        "of its next turn. On a failure, the target is petrified."
    )
    fight = jab(rider, ana={"traits": [{"name": "magic resistance"}]})
    fight.play(f"{HITS}; 1 1; until Orc").asks(ana="2d20 adv")


def test_a_light_ends_its_spell():
    fight = against(
        "Actions\nHaze. The orc casts Mirror Image, using Wisdom as the spellcasting ability. The spell "
        "ends early if the orc starts or ends its turn in sunlight."
    )
    fight.play("Orc: cast mirror image; until Orc").has(orc="among mirror images")
    fight.play("gm: condition Orc sunlight; Orc: end").has(orc="-among mirror images")


@pytest.mark.parametrize(("who", "asked"), [("Imp", "orc"), ("Orc", "orc"), ("Bo", "")])
def test_it_adds_to_a_save_that_its_own_side_narrowly_fails(who, asked):
    fight = against(
        "Reactions\nNudge. Trigger: The orc or another creature within 10 feet makes an ability check or a "
        "saving throw. Response: The orc adds 2 to the roll.",
        ana={"actions": [{"name": "zap", "save": "dex", "dc": 12, "damage": "5"}]},
    )
    fight.play(f"until Ana; Ana: use zap {who}; 10")
    if asked:
        fight.play("Orc: nudge")
    fight.has(**{who.lower(): 100 if asked else 95})


@pytest.mark.parametrize(("kind", "asked"), [("fey", {"bo": "+end"}), ("humanoid", {"ana": "1d20"})])
def test_some_fail_a_save_with_no_roll(kind, asked):
    fight = against(
        "Actions\nPry. Wisdom Saving Throw: DC 9, one creature within 5 feet (Fey and Fiends automatically "
        "fail the save). Failure: The orc knows the target's alignment.",
        ana={"type": kind},
    )
    fight.play("Orc: use pry Ana").asks(**asked)


def test_a_save_after_a_long_rest_is_not_made_in_the_fight():
    rider = (
        ", and the target has the Poisoned condition. Whenever the Poisoned target finishes a Long Rest, it "
        "is subjected to the following effect. Wisdom Saving Throw: DC 9. Success: The poison ends."
    )
    jab(rider).play(HITS).has(ana="poisoned").asks(bo="+end")


def test_all_of_a_paragraph_that_is_not_played_is_quoted():
    left = left_of("Reactions\nBud. When it is hit, the orc splits in two. New orcs are one size smaller.")
    assert "splits in two. New orcs are one size smaller." in left


CLINGS = (
    ", and the orc attaches to the target. While attached, the orc can't make Jab attacks, and the target "
    "takes 3 Acid damage at the start of each of the orc's turns."
)


@pytest.mark.parametrize("parting", ["Orc: release Ana", "gm: condition Ana banished"])
def test_what_clings_lets_go_when_it_likes_or_its_prey_is_gone(parting):
    jab(CLINGS).play(HITS).has(ana="96, attached").play(parting).has(ana="96, -attached")


def test_bolts_can_share_a_target_who_saves_against_each():
    fight = against(
        "Actions\nSquall. The orc creates three bolts of frost, each of which can strike a target it can see."
        " A target must make a DC 12 Dexterity saving throw, taking 4 (1d8) cold damage on a failed save, or"
        " half as much damage on a successful one."
    )
    fight.play("Orc: use squall Ana, Ana, Bo; 2; 8; 19; 6; 2; 5").has(ana=89, bo=95)


def test_the_gm_is_told_what_a_disguise_does_to_a_dreadful_face():
    text = (
        "Ghastly. Wisdom Saving Throw: DC 9, any Humanoid that starts its turn within 10 feet of the orc and "
        "can see the orc's true form. Failure: The target has the Prone condition."
    )
    assert "While it is disguised, the GM" in imported(text).sheet["actions"][0]["text"]


def test_the_gm_is_told_to_clear_what_holy_water_ends():
    fight = jab(
        ", and the target is poisoned. Emptying a vial of holy water on the target ends the effect early."
    )
    assert "holy water" in str(fight.play(HITS).fighter("ana").conditions)


def test_the_gm_is_told_how_holy_water_stops_one_turn_of_regeneration():
    text = (
        "Mending. The orc regains 5 hit points at the start of its turn. If the orc takes fire damage or "
        "damage from holy water, this trait doesn't function at the start of the orc's next turn."
    )
    assert 'the condition "not regenerating"' in imported(text).sheet["traits"][0]["text"]
    fight = against(text).play('gm: hurt Orc 20; gm: condition Orc "not regenerating"')
    fight.play("until Bo; until Orc").has(orc=80).play("until Bo; until Orc").has(orc=85)


def test_a_spell_that_is_cast_on_another_does_nothing_for_its_caster():
    text = "Actions\nBoon. The orc touches another creature with its tusk and casts Cure Wounds."
    fight = against(text).play("gm: hurt Orc 20; gm: hurt Imp 20; Orc: cast cure wounds Orc")
    fight.has(orc=80).asks(bo="+end").play("until Orc; Orc: cast cure wounds Imp").asks(orc="1d8")
