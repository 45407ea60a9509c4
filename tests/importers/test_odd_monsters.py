"""Imported monsters whose paragraphs are easy to misread. Each Orc is made from a stat block."""

import pytest
from importers.test_monsters import HITS, JAB, against, imported, jab
from rulesets.srd5.arena import arena

from roundlog import Refusal
from roundlog.importers import SheetWarning

SAVE = "Constitution saving throw"
AGAIN = "until Orc; Orc: attack Ana; 15; 4"


def test_being_spared_a_curse_is_not_being_spared_the_blow():
    fight = jab(
        ". The target is subjected to the following effect. Constitution Saving Throw: DC 12. Failure: The "
        "target is cursed. Success: The target is immune to this orc's curse for 24 hours."
    )
    fight.play(f"{HITS}; 19; {AGAIN}").has(ana="92, -cursed").asks(bo="+end")


def test_what_follows_one_damage_follows_the_other():
    jab(
        ", or 2 (1d4) piercing damage if the orc is bloodied. If this damage reduces the target to 0 hit "
        "points, it becomes stable.",
        ana={"hp": 4},
    ).play(f"gm: hurt Orc 60; {HITS}").has(ana="0, stable")


def test_a_second_hit_makes_no_second_hold():
    fight = jab(", and the target is grappled (escape DC 14).").play(f"{HITS}; {AGAIN}")
    fight.play("Bo: end; Imp: end; Ana: escape; 14").has(ana="-grappled")


def test_a_poison_that_is_given_twice_burns_once():
    fight = jab(
        ", and the target is poisoned for 1 minute. A poisoned creature takes 3 (1d6) poison damage at the "
        "start of each of its turns."
    )
    fight.play(f"{HITS}; Bo: end; Imp: end; 3; {AGAIN}; Bo: end; Imp: end; 3").has(ana=86).asks(ana="+end")


def test_what_is_said_of_the_frightened_ends_with_the_fear():
    fight = jab(
        ", and the target is frightened until the end of its next turn. A frightened creature is deafened."
    )
    fight.play(HITS).has(ana="frightened, deafened").play("until Orc").has(ana="-deafened")


def test_a_later_save_gives_the_same_immunity():
    fight = against(
        "Actions\nHowl. One creature must succeed on a DC 12 Wisdom saving throw or be frightened for 1 "
        "minute. It can repeat the saving throw at the end of each of its turns, ending the effect on itself "
        "on a success. A target that successfully saves is immune to this orc's Howl for 24 hours."
    )
    fight.play("Orc: use howl Bo; 2; Bo: end; 19").has(bo="-frightened, immune to howl")


def test_an_aura_spares_whoever_is_used_to_it():
    fight = against(
        f"Reek. Any creature that starts its turn within 5 feet of the orc must succeed on a DC 12 {SAVE} or "
        "be poisoned until the start of its next turn. On a successful save, the creature is immune to the "
        "orc's Reek for 24 hours."
    )
    fight.play("gm: condition Bo reek; Orc: end; 19; Bo: end; until Bo").asks(bo="+end")


def test_a_trait_is_not_played_as_its_namesake():
    harmless = imported(
        "Aberrant Ground. The ground in a 10-foot radius around the orc is difficult terrain."
    )
    assert (harmless.sheet["traits"][0]["built_in"], harmless.warnings) == ("none", ())


def test_a_heading_does_not_double_the_weaknesses_under_it():
    fight = against(
        "Vampire Weaknesses. The orc has the following flaws:\n"
        "Sunburn. The orc takes 20 radiant damage when it starts its turn in sunlight."
    )
    fight.play("gm: condition Orc sunlight; Orc: end; until Orc").has(orc=80)


@pytest.mark.parametrize(
    "sentence",
    [
        "Its victims catch fire.",
        "Onlookers lose heart.",
        "Everyone's speed is halved.",
        "It can't be flanked.",
    ],
)
def test_a_rule_in_strange_words_is_named(sentence):
    assert sentence in imported(f"Actions\n{JAB}. {sentence}").warnings[0]


def test_an_aura_sets_fire_to_those_in_it():
    fight = against(
        "Heat. At the end of each of the orc's turns, each creature in a "
        "5-foot Emanation originating from the "
        "orc takes 2 (1d4) Fire damage. Creatures and flammable objects in the Emanation start burning."
    )
    fight.play("gm: condition Ana heat; Orc: end; 2").has(ana="98, burning")
    fight.play("Bo: end; Imp: end; 1; Ana: end; Orc: end; 2; Bo: end; Imp: end; 1; Ana: use douse")
    fight.has(ana="94, -burning")


def test_it_sees_through_magical_darkness():
    fight = against(
        f"Night Eyes. Magical darkness doesn't impede the orc's darkvision.\nActions\n{JAB}.",
        bo={"spells": ["darkness"]},
    )
    fight.play("until Bo; Bo: cast darkness Ana; until Orc; Orc: attack Ana").asks(orc="2d20 adv")


@pytest.mark.parametrize(("level", "asked"), [(6, {"bo": "+end"}), (7, {"orc": "2d20"})])
def test_a_spell_from_a_high_slot_pierces_an_immunity_to_low_ones(level, asked):
    fight = against(
        "Proof. The orc can't be affected or detected by spells of 6th level "
        "or lower unless it wishes to be. "
        "It has advantage on saving throws against all other spells and magical effects.",
        ana={"spells": ["fireball"]},
    )
    fight.play(f"Orc: end; until Ana; Ana: cast fireball Orc level={level}")
    (fight if level == 7 else fight.play("until Bo")).asks(**asked)


FADE = (
    "Fade. As a bonus action, the orc can shift from the Material Plane to the Ethereal Plane, or vice versa."
)


def test_nothing_reaches_the_ethereal():
    fight = against(FADE).play("Orc: use fade; Orc: end; Bo: attack Orc").has(orc=100)
    fight.play("until Orc; Orc: use leave the ethereal").has(orc="-ethereal")


def test_the_tactics_do_not_leave_the_fight():
    against(f"{FADE}\nActions\n{JAB}.").play("gm: auto Orc").has(orc="-ethereal")


def test_missiles_run_out():
    fight = against(
        "Quiver. The orc has twenty-two darts.\nActions\nDart. Ranged Weapon Attack: +5 to hit, range 20/60 "
        "ft., one target. Hit: 2 (1d4) piercing damage."
    )
    fight.play("Orc: attack Ana; 2").has(orc="Dart=21")


WOUND = (
    f". The target must succeed on a DC 12 {SAVE} or lose 2 (1d4) hit points at the start of each of its "
    "turns due to an infernal wound. Each time the orc hits the wounded target with this attack, the damage "
    "dealt by the wound increases by 2 (1d4). Any creature can take an action to stanch the wound with a "
    "successful DC 12 Wisdom (Medicine) check. The wound also closes if the target receives magical healing."
)


def test_a_wound_deepens():
    jab(WOUND).play(f"{HITS}; 2; Bo: end; Imp: end; 1; {AGAIN}; Bo: end; Imp: end").asks(orc="2d4")


@pytest.mark.parametrize(
    ("help", "state"),
    [("rescue Ana; 11", "wounded"), ("rescue Ana; 12", "-wounded"), ("cast cure wounds Ana; 1", "-wounded")],
)
def test_a_friend_can_close_a_wound(help, state):
    jab(WOUND, bo={"spells": ["cure wounds"]}).play(f"{HITS}; 2; Bo: {help}").has(ana=state)


CLOCKWORK = (
    "Clockwork. The orc is incapacitated while in the area of an antimagic field. If targeted by dispel "
    f"magic, the orc must succeed on a {SAVE} against the caster's spell save DC or fall unconscious for 1 "
    "minute."
)


@pytest.mark.parametrize(("face", "state"), [(16, "unconscious"), (17, "-unconscious")])
def test_dispelling_fells_what_magic_moves(face, state):
    fight = against(CLOCKWORK, bo={"spells": ["dispel magic"], "spell_dc": 17})
    fight.play(f"Orc: end; Bo: cast dispel magic Orc; {face}").has(orc=state)


def test_it_stops_where_there_is_no_magic():
    fight = against(CLOCKWORK).play('gm: condition Orc "antimagic field"; Orc: end').has(orc="incapacitated")
    fight.play('gm: clear Orc "antimagic field"; Bo: end').has(orc="-incapacitated")


def gazed():
    return against(
        "Stare. If a creature starts its turn within 9 feet of the orc and the "
        "two of them can see each other, "
        f"the orc can force the creature to make a DC 12 {SAVE} if the orc isn't incapacitated. On a failed "
        "save, the creature is restrained. It must repeat the saving throw at the end of its next turn. On a "
        "failure, it is petrified. A creature that isn't surprised can avert its eyes to avoid the saving "
        "throw at the start of its turn. If it does so, it can't see the orc until the start of its next "
        "turn, when it can avert its eyes again. If it looks at the orc in the meantime, it must immediately "
        "make the save."
    ).play("gm: condition Bo stare; Orc: end")


def test_whoever_looks_away_makes_no_save_and_strikes_blind():
    fight = gazed().play("Bo: look away; Bo: attack Orc").asks(bo="2d20 dis")
    fight.play("1 1; Bo: end; until Bo").asks(bo="+look away")


@pytest.mark.parametrize("how", ["Bo: pass", "Bo: look away; Bo: use look back"])
def test_whoever_meets_a_gaze_saves(how):
    gazed().play(f"{how}; 2").has(bo="restrained, -looking away")


def twice(rule, more=""):
    return against(f"Actions\nMultiattack. The orc makes two jab attacks. {rule}\n{JAB}.\n{more}")


def test_two_attacks_that_must_have_two_targets():
    rule = "It can't make both attacks against the same target."
    with pytest.raises(Refusal, match="attacked already"):
        twice(rule).play(f"{HITS}; Orc: attack Ana")
    twice(rule).play(f"{HITS}; Orc: attack Bo; 15; 4").has(bo=96)


@pytest.mark.parametrize(("second", "state"), [("15; 4", "grappled, engulfed"), ("2", "-grappled")])
def test_two_hits_bring_a_hold(second, state):
    twice(
        "If both attacks hit the same target, the target is grappled (escape DC 14), and the orc uses its "
        "Smother on it.",
        "Smother. The orc engulfs a creature grappled by it. The engulfed target is blinded.",
    ).play(f"{HITS}; Orc: attack Ana; {second}").has(ana=state)


def test_each_bellow_does_something_else():
    fight = against(
        "Actions\nBellow (3/Day). Each creature that can hear it must make a saving throw.\n"
        "First Bellow. Each creature that fails a DC 12 Wisdom saving throw is deafened for 1 round.\n"
        "Second Bellow. Each creature that fails a DC 12 Wisdom saving throw is poisoned for 1 minute.\n"
        f"Third Bellow. Each creature makes a DC 12 {SAVE}. On a failed save, a creature is knocked prone."
    )
    for state in ("deafened, -poisoned", "poisoned, -prone", "prone"):
        fight.play("Orc: use bellow Bo; 2").has(bo=state).play("until Orc")


@pytest.mark.parametrize(("answer", "state"), [("keep singing", "charmed"), ("pass", "-charmed")])
def test_a_song_holds_only_while_it_is_kept_up(answer, state):
    fight = against(
        "Actions\nCroon. Each humanoid that can hear it must succeed on a DC 12 Wisdom saving throw or be "
        "charmed until the song ends. The orc must take a bonus action on its subsequent turns to continue "
        "singing."
    )
    fight.play("Orc: use croon Bo; 2; until Orc").has(bo="charmed")
    fight.play(f"Orc: {answer}; Orc: end").has(bo=state)


@pytest.mark.parametrize("calming", ["Orc: end; Bo: rescue Orc; 15", "gm: heal Orc 70; Orc: end"])
def test_a_berserk_creature_can_be_calmed_or_mended(calming):
    fight = against(
        "Fury. Whenever the orc starts its turn with 40 hit points or fewer, roll a d6. On a 6, the orc goes "
        "berserk. Once the orc goes berserk, it remains so until it is destroyed or regains all its hit "
        "points. The orc must be able to hear its creator, who must take an action to make a DC 15 Charisma "
        "(Persuasion) check."
    )
    fight.play("gm: hurt Orc 70; Orc: end; until Orc; 6").has(orc="gone berserk").play(calming).has(
        orc="-gone berserk"
    )


def test_a_clinger_blinds_only_with_advantage_and_can_be_pulled_off():
    rider = (
        ", and the orc attaches to the target. If the orc had advantage on the attack roll, it covers the "
        "target, which is blinded and is suffocating while the orc is "
        "attached. A creature can detach the orc "
        "by making a successful DC 13 Strength check as an action."
    )
    jab(rider).play(HITS).has(ana="attached, -blinded")
    fight = jab(rider).play("Orc: attack Ana adv; 15 15; 4").has(ana="blinded")
    fight.play("Bo: rescue Ana; 13").has(ana="-attached, -blinded")


def test_a_whirlwind_holds_those_who_enter_it():
    fight = against(
        "Actions\nTwister. The twister lasts as long as the orc maintains "
        "concentration. Any creature but the "
        "orc that enters the twister must succeed on a DC 12 Strength saving throw or be restrained by it."
    )
    fight.play("Orc: use twister; gm: condition Bo twister; 2").has(bo="restrained")
    fight.play("gm: clear Orc concentrating").has(bo="-restrained")


def test_a_routine_casts_at_its_own_level_and_from_the_revised_rules():
    orc = imported(
        "Actions\nMultiattack. The orc makes two Jab attacks. It can replace one attack with a use of "
        f"Spellcasting to cast Mind Spike (level 4 version).\n{JAB}.\nSpellcasting. The orc casts one of the "
        "following spells, using Charisma as the spellcasting ability (spell "
        "save DC 15):\nAt Will: Mind Spike"
    )
    assert not orc.warnings
    with pytest.warns(SheetWarning, match="rules of 2024"):
        fight = arena(orc=orc.sheet | {"secret": False})
    fight.play(f"until Orc; {HITS}; Orc: cast mind spike level 4 Ana; 2").asks(orc="5d8")


def test_a_parry_that_works_is_answered_with_a_blow():
    fight = against(
        f"Actions\n{JAB}.\nReactions\nRiposte. Trigger: The orc is hit by a "
        "melee attack roll. Response: The orc "
        "adds 3 to its AC against that attack, possibly causing it to miss. On a miss, the orc makes one Jab "
        "attack against the triggering creature if within range."
    )
    fight.play("Orc: end; Bo: attack Orc; 8; Orc: riposte; 15; 4").has(orc=100, bo=96)


@pytest.mark.parametrize(("face", "state"), [(2, "at a loss"), (7, "lashing out, -at a loss")])
def test_a_die_says_what_the_confused_do(face, state):
    fight = against(
        "Babble. Wisdom Saving Throw: DC 12, any creature that starts its turn within 9 feet of the orc. "
        "Failure: The target rolls 1d8 to determine what it does during the "
        "current turn: 1-6: The target does "
        "nothing. 7-8: The target makes a melee attack against a randomly "
        "determined creature within its reach "
        "or does nothing if it can't."
    )
    fight.play(f"gm: condition Bo babble; gm: condition Bo prone; Orc: end; 2; {face}").has(bo=state)


def test_an_aura_that_spares_its_owner_spares_nobody_else():
    fight = against(
        "Chill. Each creature other than the orc that starts its turn within 5 "
        "feet of it takes 3 cold damage."
    )
    fight.play("gm: condition Bo chill; Orc: end").has(bo=97)


def test_a_flier_lets_its_prey_fall():
    fight = jab(
        ", and the target is grappled (escape DC 14).\nBonus Actions\nLet Go. If the orc has a creature "
        "grappled, the orc flies up to 10 feet and drops that creature."
    )
    fight.play(HITS).has(ana="grappled").play("Orc: use let go").has(ana="-grappled")


def test_what_is_said_of_the_restrained_needs_the_failed_save():
    fight = jab(
        f". The target must succeed on a DC 12 {SAVE} or be restrained for 1 minute. The restrained "
        "creature takes 3 cold damage at the start of each of its turns."
    )
    fight.play(f"{HITS}; 19; until Orc").has(ana=96)


BRAVE = "The orc has advantage on saving throws against being frightened."
PROOF = "The orc has advantage on saving throws against spells and other magical effects."


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"Actions\n{JAB}, and the target is poisoned for 1 minute. It is also blinded.", "also blinded"),
        ("Actions\nMend (1/Day, Only While Calm). The orc regains 5 hit points.", "(Only While Calm)"),
        (f"Bold (1/Day). {BRAVE}", "(1/Day)"),
        (f"Bold (Bear Form Only). {BRAVE}", "(Bear Form Only)"),
        (f"Bold. {BRAVE} This works only by moonlight.", "moonlight"),
        (f"Warded (1/Day). {PROOF}", "(1/Day)"),
        (f"Warded. {PROOF} This works only by moonlight.", "moonlight"),
    ],
)
def test_a_limit_that_is_not_played_is_named(text, left):
    assert left in imported(text).warnings[0].partition("Left to the GM")[2]
