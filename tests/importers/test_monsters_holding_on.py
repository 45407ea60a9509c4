"""Who counts as held, willing or harmed, and what a creature gives up by letting go. Each is the Orc."""

import json

import pytest
from importers.test_monsters import HITS, JAB, against, imported, refused

from roundlog import Refusal

SIP = (
    "Sip. Melee Weapon Attack: +5 to hit, reach 5 ft., one willing creature, or a creature that is grappled "
    "by the orc, incapacitated, or restrained. Hit: 4 (1d8) piercing damage."
)
WINK = (
    "Wink. One humanoid the orc can see within 20 feet of it must succeed on a DC 12 Wisdom saving throw or "
    "be charmed for 1 hour."
)
STICKY = (
    "Gluey (Object Form Only). A Huge or smaller creature adhered to the orc is grappled (escape DC 11). "
    f"Ability checks made to escape this grapple have disadvantage.\nActions\n{JAB}.\n"
    "Shift. The orc polymorphs into an object or back into its true form."
)


@pytest.mark.parametrize(
    ("before", "is_bitten"),
    [
        ("Orc: grapple Ana; 20; 1", True),
        ("Orc: use wink Ana; 1", True),
        ("until Imp; Imp: grapple Ana; 20; 1", False),
        ("gm: condition Ana charmed", False),
    ],
)
def test_a_bite_is_for_those_whom_it_holds_or_has_charmed(before, is_bitten):
    fight = against(f"Actions\n{SIP}\n{WINK}").play(f"{before}; until Orc")
    if is_bitten:
        fight.play("Orc: use sip Ana").asks(orc="1d20")
    else:
        refused(fight, "Orc: use sip Ana", "does not hold")


def test_a_shove_is_harm_to_the_charmed():
    fight = against(
        f"Actions\n{WINK} If the target suffers any harm or receives a suicidal command, it can repeat the "
        "saving throw, ending the effect on a success."
    )
    fight.play("Orc: use wink Ana; 1; until Imp; Imp: shove Ana; 20; 1; 12").has(ana="prone, -charmed")


def test_a_weapon_that_flies_is_not_also_in_hand():
    fight = against(
        f"Actions\n{JAB}.\nLoose. The orc releases its jab to hover in an unoccupied space within 5 feet "
        "of it."
    )
    fight.play("Orc: use loose; Orc: use bonus jab Ana; 15; 4; until Orc").has(ana=96)
    with pytest.raises(Refusal):
        fight.play("Orc: use jab Ana")
    fight.play(f"Orc: use recall jab; {HITS}").has(ana=92)


def test_glue_holds_whoever_wrestles_it():
    assert 'the condition "object form"' in imported(STICKY).sheet["traits"][0]["text"]
    fight = against(STICKY).play('gm: condition Orc "object form"; until Bo; Bo: shove Orc; 20; 1')
    fight.has(bo="grappled")


def test_glue_goes_with_the_form():
    fight = against(STICKY).play(f'gm: condition Orc "object form"; {HITS}; until Orc').has(ana="grappled")
    fight.play("Orc: use shift other; until Bo").has(ana="-grappled")


@pytest.mark.parametrize(("how", "dice"), [("", "1d20+1d4"), ("gm: condition Orc blinded", "1d20")])
def test_a_leader_must_see_whom_it_helps(how, dice):
    fight = against(
        "Actions\nRally. For 1 minute, the orc can utter a special command or warning whenever a nonhostile "
        "creature that it can see within 20 ft. of it makes an attack roll or a saving throw. The creature "
        "can add a d4 to its roll provided it can hear and understand the orc."
    )
    fight.play(f"Orc: use rally Imp; {how}; until Imp; Imp: attack Ana").asks(imp=dice)


@pytest.mark.parametrize(("form", "dice"), [("other", "1d6"), ("giant", "2d6")])
def test_a_weapon_shrinks_only_with_a_smaller_form(form, dice):
    fight = against(
        f"Actions\n{JAB.replace('Jab', 'Jab (Orc Form Only)')}.\nPole. Melee Weapon Attack: +5 to hit, reach "
        "5 ft., one target. Hit: 7 (2d6) slashing damage, or 3 (1d6) slashing damage in Small or Medium "
        "form.\nShift. The orc polymorphs into a Medium humanoid, into a Large giant, or back into its true "
        "form."
    )
    fight.play(f"Orc: use shift {form}; until Orc; Orc: use pole Ana; 15").asks(orc=dice)


def test_those_who_are_teleported_along_are_the_gms_to_free():
    text = "Actions\nHop. The orc teleports itself and up to two willing creatures up to 90 feet."
    assert "those whom it takes along" in imported(text).sheet["actions"][0]["text"]


def test_latecomers_that_are_always_invisible_arrive_so(tmp_path):
    sheet = imported("Unseen. The orc is invisible.").sheet | {"name": "Wisp", "side": "foes"}
    (path := tmp_path / "late.json").write_text(json.dumps({"fighters": [sheet]}))
    fight = against(f"Actions\n{JAB}.").play(f'gm: join "{path}" count=2; 10')
    fight.has(wisp_1="invisible", wisp_2="invisible")
