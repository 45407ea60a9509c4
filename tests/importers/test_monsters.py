"""Imported monsters in play. The Orc of each arena is made from a stat block, and acts second."""

import pytest
from rulesets.srd5.arena import arena

from roundlog import Refusal, importers

TOP = "Orc\nLarge monstrosity\nAC 12\nHP 100\nSTR 10 DEX 10 CON 10 INT 10 WIS 10 CHA 16\nCR 11\n"
JAB = "Jab. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 4 (1d8) piercing damage"
HITS = "Orc: attack Ana; 15; 4"


def imported(text):
    [orc] = importers.read_sheets((TOP + text).encode(), rules="srd5")
    return orc


def against(text, **others):
    orc = imported(text)
    assert not orc.warnings
    sheet = {"actions": [], "secret": False} | {
        key: value for key, value in orc.sheet.items() if key != "secret"
    }
    return arena(orc=sheet, **others).play("until Orc")


def refused(fight, line, why):
    with pytest.raises(Refusal, match=why):
        fight.play(line)
    return fight


def jab(rider, **others):
    return against(f"Actions\n{JAB}{rider}", **others)


def test_a_hold_can_be_escaped_and_takes_one_at_a_time():
    fight = jab(
        ", and the target is grappled (escape DC 14). While grappled, it is restrained, and the orc can't"
        " jab another target."
    )
    fight.play(HITS).has(ana="grappled, restrained").play("until Orc")
    refused(fight, "Orc: attack Bo", "cannot use Jab on Bo, since that holds Ana").asks(orc="+attack")
    fight.play("until Bo; Bo: end; Imp: end; Ana: escape; 14").has(ana="-grappled, -restrained")


@pytest.mark.parametrize(
    ("kind", "asked"), [("humanoid (elf)", {"bo": "+end"}), ("humanoid", {"ana": "1d20"})]
)
def test_a_rider_spares_whom_it_names(kind, asked):
    rider = ". If the target isn't an elf, it must succeed on a DC 9 Wisdom saving throw or be stunned."
    jab(rider, ana={"type": kind}).play(HITS).asks(**asked)


@pytest.mark.parametrize(
    ("face", "state"),
    [(13, "-poisoned, -unconscious"), (9, "poisoned, -unconscious"), (8, "poisoned, unconscious")],
)
def test_a_bad_failure_brings_more(face, state):
    jab(
        ". The target must succeed on a DC 13 Constitution saving throw or be poisoned for 2 hours. "
        "If the save fails by 5 or more, the target is also unconscious for the same duration."
    ).play(f"{HITS}; {face}").has(ana=state)


@pytest.mark.parametrize(("face", "state"), [(13, "-unconscious"), (2, "unconscious")])
def test_what_comes_with_a_poison_needs_the_poison(face, state):
    jab(
        ". The target must succeed on a DC 13 Constitution saving throw or be poisoned for 2 hours. "
        "While poisoned, the target is unconscious."
    ).play(f"{HITS}; {face}").has(ana=state)


def test_a_drain_feeds():
    rider = (
        ". Its hit point maximum decreases by an amount equal to the damage taken, and "
        "the orc regains hit points equal to that amount."
    )
    jab(rider).play(f"gm: hurt Orc 10; {HITS}").has(orc=94, ana="96, max 96")


def test_a_venom_leaves_its_victim_stable():
    jab(
        ", and the target must succeed on a DC 11 Constitution saving throw or take 4 (1d8) cold damage. "
        "If the cold damage reduces the target to 0 hit points, it becomes stable.",
        ana={"hp": 10},
    ).play(f"{HITS}; 2; 8").has(ana="0, stable")


@pytest.mark.parametrize(("face", "state"), [(2, "petrified, -restrained"), (12, "-petrified, -restrained")])
def test_a_second_save_settles_it(face, state):
    fight = against(
        "Actions\nStare. Constitution Saving Throw: DC 12, one creature within 9 feet. First Failure: The"
        " target has "
        "the Restrained condition and repeats the save at the end of its next turn. Second Failure: It is"
        " petrified."
    )
    fight.play("Orc: use stare Bo; 2").has(bo="restrained").asks(bo="-escape").play(f"Bo: end; {face}").has(
        bo=state
    )


def test_nobody_is_frightened_twice():
    fight = against(
        "Actions\nHowl. Each creature that can hear it must succeed on a DC 12 Wisdom saving throw or be "
        "frightened "
        "until the end of its next turn. If a creature's saving throw is successful or the effect ends "
        "for it, "
        "the creature is immune to the orc's Howl for 24 hours."
    )
    fight.play("Orc: use howl Ana, Bo; Ana: roll 2; Bo: roll 19").has(ana="frightened", bo="-frightened")
    fight.play("until Orc; Orc: use howl Ana, Bo").asks(bo="+end").has(ana="-frightened")


SWALLOW = (
    ", and the target is swallowed. While swallowed, it is blinded, has total cover against attacks and "
    "other effects "
    "outside the orc, and takes 2 (1d4) acid damage at the start of each of the orc's turns. If the orc "
    "takes 5 damage "
    "or more on a single turn from a creature inside it, the orc must succeed on a DC 14 Constitution "
    "saving throw at "
    "the end of that turn or regurgitate the creature, which falls prone."
)


def test_the_swallowed_are_out_of_reach_and_digested():
    fight = jab(SWALLOW).play(f"{HITS}; Bo: end").has(ana="96, swallowed, blinded")
    refused(fight, "Imp: attack Ana", "cannot reach Ana inside Orc").play("Imp: end")
    fight.play("Ana: attack Orc; 15 15; 4; 3").has(ana="93, swallowed", orc=96)


def test_enough_damage_from_within_brings_them_up():
    fight = jab(SWALLOW).play(f"{HITS}; Bo: end; Imp: end; Ana: attack Orc; 15 15; 5").asks(orc="1d20")
    fight.play("13").has(ana="-swallowed, prone")


def test_two_hands_keep_the_added_damage():
    fight = jab(", or 5 (1d10) piercing damage when wielded with two hands, plus 2 (1d4) fire damage.")
    fight.play("Orc: attack Ana two_handed; 15").asks(orc="1d10").play("10; 4").has(ana=86)


def test_a_melee_or_ranged_attack_from_afar_is_no_critical_hit():
    fight = against("Actions\n" + JAB.replace("Melee", "Melee or Ranged") + ".").play(
        "gm: condition Ana paralyzed"
    )
    fight.play("Orc: attack Ana ranged; 15 15").asks(orc="1d8")


def test_a_multiattack_takes_its_parts_in_any_order():
    fight = against(
        f"Actions\nMultiattack. The orc makes two Jab attacks and uses Glare.\n{JAB}.\n"
        "Glare. Wisdom Saving Throw: DC 9, one creature. Failure: The target has the Prone condition."
    )
    fight.play("Orc: attack Ana; 2; Orc: use glare Ana; 19").asks(orc="+attack -use glare")
    fight.play("Orc: attack Ana; 2").asks(bo="+end")


def test_a_charge_is_offered_and_a_pounce_follows_it():
    fight = against(
        "Rush. If the orc moves at least 15 feet straight toward a creature and then hits it with a jab "
        "attack on the "
        "same turn, the target takes an extra 2 (1d4) damage and is knocked prone. If the target is "
        "prone, the orc can "
        f"make one jab attack against it as a bonus action.\nActions\n{JAB}."
    )
    fight.play("Orc: attack Ana; 15; Orc: add rush; 4; 2").has(ana="94, prone").asks(orc="+use bonus jab")


def test_a_parry_turns_a_blow():
    fight = against("Reactions\nWard. The orc adds 3 to its AC against one attack that would hit it.")
    fight.play("Orc: end; Bo: attack Orc; 9; Orc: ward").has(orc=100).asks(imp="+end")


SPELLS = "Spellcasting. The orc casts one of the following spells, using Charisma (spell save DC 15):\n"


def test_a_spell_is_cast_at_its_printed_level():
    fight = against(f"Actions\n{SPELLS}1/Day Each: Fireball (level 5 version), Light")
    fight.play("Orc: cast fireball Ana; 2").asks(orc="10d6")


def test_a_reaction_casts_shield_and_a_legendary_action_a_cantrip():
    fight = against(
        f"Actions\n{SPELLS}At Will: Fire Bolt\nReactions\nWards (2/Day). The orc casts Counterspell or "
        "Shield.\n"
        "Legendary Actions\nThe orc can take 3 legendary actions.\nSpark. The orc casts a cantrip."
    )
    fight.play("Orc: end; Bo: attack Orc; 9; Orc: shield").has(orc="100, Wards=1")
    fight.play("Orc: cast spark Ana; 15").asks(orc="3d10")


def test_a_covens_spells_wait_for_the_gm():
    fight = against(
        "Shared Spellcasting (Coven Only). It casts these (spell save DC 15):\n3rd level (1 slot): fireball"
    )
    with pytest.raises(Refusal, match="coven"):
        fight.play("Orc: cast fireball Ana")
    fight.play("gm: condition Orc coven; Orc: cast fireball Ana; 2; all 1").has(ana=92, orc="level 3 slots=0")


def test_a_lair_acts_once_a_round():
    fight = against(
        "Lair Actions\nOn initiative count 20, the orc picks one of these:\n"
        "Each creature within 20 feet of the orc must succeed on a DC 12 Dexterity saving throw or fall "
        "prone."
    )
    fight.play("Orc: use lair action 1 Ana; 2").has(ana="prone").asks(orc="-use lair action 1")


def test_a_trait_is_known_by_its_words_and_not_its_name():
    words = "The orc has advantage on saving throws against spells and other magical effects."
    fire = "Orc: end; Bo: cast fireball Orc"
    against(f"Thick Skull. {words}", bo={"spells": ["fireball"]}).play(fire).asks(orc="2d20 adv")
    other = imported("Magic Resistance. The orc takes half damage from every third spell.")
    arena(orc=other.sheet, bo={"spells": ["fireball"]}).play(f"until Orc; {fire}").asks(orc="1d20")
    assert "every third spell" in other.warnings[0]


def test_what_hangs_on_an_unread_sentence_is_left_with_it():
    later = "At dawn, the target must make a DC 9 Wisdom saving throw. On a failed save, it is blinded."
    orc = imported(
        f"Actions\n{JAB}, and the target must succeed on a DC 9 Strength saving throw or fall prone. {later}"
    )
    assert orc.warnings == (f'Orc: played in part. Left to the GM: Jab: "{later}"',)
    assert "blinded" not in str({**orc.sheet["actions"][0], "text": ""})
    text = orc.sheet["actions"][0]["text"]
    assert text.endswith(f"fall prone. [Left to the GM: {later}]") and text.count("At dawn") == 1


@pytest.mark.parametrize(("sword", "hp"), [({}, 100), ({"silvered": True}, 96)])
def test_silver_gets_through(sword, hp):
    block = TOP.replace("CR", "Immunities slashing from nonmagical attacks that aren't silvered\nCR")
    [orc] = importers.read_sheets(block.encode(), rules="srd5")
    ana = {"actions": [{"name": "sword", "to_hit": 5, "damage": "1d8 slashing"} | sword]}
    arena(ana=ana, orc=orc.sheet).play("Ana: attack Orc; 15; 4").has(orc=hp)


@pytest.mark.parametrize(("answer", "state"), [("pass; 4", "-prone"), ("add jab charge; 4; 2", "94, prone")])
def test_a_run_up_within_an_attack_is_asked_about(answer, state):
    jab(
        ". If the orc moved 10+ feet straight toward it immediately before the hit, the target takes "
        "an extra 2 (1d4) piercing damage and has the Prone condition."
    ).play(f"Orc: attack Ana; 15; Orc: {answer}").has(ana=state)


def test_a_proviso_that_names_no_rule_is_still_owned_up_to():
    orc = imported(f"Actions\n{JAB}. This works only at night.")
    assert orc.warnings == ('Orc: played in part. Left to the GM: Jab: "This works only at night."',)


def test_a_multiattack_may_shorten_a_name_and_keep_to_melee():
    bow = JAB.replace("Jab. Melee", "Sling. Ranged")
    against(f"Actions\nMultiattack. It makes two jab attacks.\nTail {JAB}.").play(HITS).asks(orc="+attack")
    fight = against(f"Actions\nMultiattack. It makes two melee attacks.\n{JAB}.\n{bow}.")
    fight.play("Orc: attack Ana with=sling; 2").asks(bo="+end")


def test_what_regenerates_gets_up():
    fight = against(
        "Mending Flesh. The orc regains 7 hit points at the start of each of its turns. "
        "The orc dies only if it starts its turn with 0 hit points and doesn't regenerate."
    )
    fight.play("Orc: end; gm: hurt Orc 100; until Orc").has(orc="7, up")


@pytest.mark.parametrize(("face", "hp"), [(12, 100), (11, 96)])
def test_a_rock_can_be_caught(face, hp):
    rock = {"name": "rock", "to_hit": 5, "damage": "1d8 bludgeoning", "ranged": True}
    against(
        "Reactions\nCatch. If a rock or similar object is hurled at the orc, the orc can, with a successful "
        "DC 12 Dexterity save, catch the missile and take no bludgeoning damage from it.",
        bo={"actions": [rock]},
    ).play(f"Orc: end; Bo: attack Orc; 15; 4; Orc: catch; {face}").has(orc=hp)


def test_a_weapon_that_hovers_strikes_as_a_bonus_action():
    fight = jab(".\nLoose. The orc releases its jab to hover in an unoccupied space within 10 feet of it.")
    fight.play("Orc: use loose; Orc: use bonus jab Ana; 15; 4").has(ana=96)
