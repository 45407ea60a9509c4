"""The features of barbarians, fighters, monks, rangers and rogues in 2014. Ana has each, and acts first."""

import pytest

from .arena import arena
from .props import BOW, FIRE, ORC_BREATHES, ORC_HITS, SCARE, STRONG, having


def monk(level, *features, **others):
    sheet = {"class": "monk", "level": level, "actions": [], "features": features}
    return arena(sheet | {"abilities": {"dex": 16, "wis": 14}}, **others)


# Barbarian


@pytest.mark.parametrize(("level", "bonus"), [(1, 2), (9, 3), (16, 4)])
def test_rage_adds_to_a_blow_and_halves_one(level, bonus):
    fight = having("rage", level).play("Ana: use rage; Ana: attack Orc; 15; 4").has(orc=96 - bonus)
    fight.play(f"{ORC_HITS}; 7").has(ana=97)


@pytest.mark.parametrize(
    ("blow", "dice", "orc"),
    [
        ("attack Orc", "15; 4", 92),
        ("attack Orc strength", "15 15; 4", 93),
        ("use rapier Orc strength", "15 15; 4", 93),
        ("use frenzied attack Orc strength", "15 15; 4", 93),
    ],
)
def test_a_nimble_barbarian_may_swing_a_rapier_with_strength(blow, dice, orc):
    sheet = {"class": "barbarian", "level": 3, "subclass": "berserker", "actions": [], "weapons": ["rapier"]}
    fight = arena(sheet | {"abilities": {"str": 12, "dex": 18}})
    fight.play("Ana: use frenzy; gm: restore Ana bonus; Ana: use reckless attack")
    fight.play(f"Ana: {blow}; {dice}").has(orc=orc)


def test_reckless_attack_cuts_both_ways():
    fight = having("reckless attack").play("Ana: use reckless attack; Ana: attack Orc").asks(ana="2d20 adv")
    fight.play("2 2; until Orc; Orc: attack Ana").asks(orc="2d20 adv")


def test_danger_sense_needs_the_senses():
    having("danger sense", orc=FIRE).play(ORC_BREATHES).asks(ana="2d20 adv")
    having("danger sense", orc=FIRE).play(f"gm: condition Ana deafened; {ORC_BREATHES}").asks(ana="1d20")


def test_feral_instinct_shakes_off_surprise():
    arena({"features": ["feral instinct"]}, surprised=["Ana"]).asks(ana="+attack")


@pytest.mark.parametrize(
    ("feature", "level", "dice"), [("brutal critical", 13, "4d8"), ("savage attacks", 1, "3d8")]
)
def test_more_dice_on_a_critical_hit(feature, level, dice):
    having(feature, level).play("Ana: attack Orc; 20").asks(ana=dice)


def test_relentless_rage_gets_harder_each_time():
    fight = (
        having("rage, relentless rage", 11).play("Ana: use rage; gm: hurt Ana 100; 10").has(ana="1, raging")
    )
    fight.play("gm: hurt Ana 5; 14").has(ana="coma")


def test_indomitable_might_is_a_floor_for_strength_checks():
    mighty = having("indomitable might", abilities={"str": 20})
    mighty.play("until Orc; Orc: grapple Ana; 20; 1").has(ana="-grappled")


def test_frenzy_gives_a_bonus_attack_and_ends_in_exhaustion():
    fight = having("rage, frenzy", 3).play("Ana: use frenzy").has(ana="raging, rage=2")
    fight.play("Ana: attack Orc; 2; until Orc; until Ana; Ana: use frenzied attack Orc; 15; 4").has(orc=94)
    fight.play("gm: clear Ana raging").has(ana="exhaustion, -frenzied")


def test_mindless_rage_holds_off_fear_only_while_it_lasts():
    fight = (
        having("rage, mindless rage", orc=SCARE)
        .play(f"Ana: use rage; Ana: attack Orc; 2; {ORC_BREATHES}; 2")
        .has(ana="-frightened")
    )
    fight.play("gm: clear Ana raging; gm: condition Ana frightened").has(ana="frightened")


def test_intimidating_presence():
    fight = having("intimidating presence", 10, abilities={"cha": 14})
    fight.play("Ana: use intimidating presence Orc; 13").has(orc="frightened")


def test_retaliation():
    having("retaliation").play(f"{ORC_HITS}; 3; Ana: retaliation; 15; 6").has(ana=97, orc=94)


# Fighter


def test_second_wind():
    having("second wind", 4).play("gm: hurt Ana 20; Ana: use second wind; 5").has(ana="89, second wind=0")


def test_action_surge_is_once_a_turn():
    fight = having("action surge", 17).play("Ana: attack Orc; 2; Ana: use action surge")
    fight.asks(ana="+attack -use action surge")


def test_indomitable_rerolls_a_save():
    having("indomitable", 9, orc=FIRE).play(f"{ORC_BREATHES}; 2; Ana: indomitable; 18").has(ana=90)


def test_a_survivor_heals_only_below_half():
    having("survivor", abilities={"con": 14}).play("gm: hurt Ana 50; until Ana").has(ana=57).play(
        "until Ana"
    ).has(ana=57)


def test_great_weapon_fighting_rerolls_only_in_two_hands():
    fighter = {"weapons": ["longsword"], "actions": []}
    having("great weapon fighting", **fighter).play("Ana: attack Orc two_handed; 15; 2; 9").has(orc=91)
    having("great weapon fighting", **fighter).play("Ana: attack Orc; 15; 2").has(orc=98)


def test_protection_spoils_an_attack_on_an_ally():
    having("protection").play("until Orc; Orc: attack Bo; Ana: protection").asks(orc="2d20 dis")


def test_two_weapon_fighting_adds_the_modifier():
    fight = having("two-weapon fighting", weapons=["scimitar"], actions=[], **STRONG)
    fight.play("Ana: attack Orc; 2; Ana: offhand Orc; 15; 4").has(orc=93)


def test_a_grappler_has_advantage_on_whom_they_hold():
    having("grappler", attacks=2).play("Ana: grapple Orc; 18; 2; Ana: attack Orc").asks(ana="2d20 adv")


# Monk


def test_martial_arts_follows_the_attack_action():
    fight = monk(1).asks(ana="-use martial arts")
    fight.play("Ana: attack Orc; 2; Ana: use martial arts; Ana: attack Orc; 15; 4").has(orc=93)


def test_a_flurry_of_blows_is_two_strikes_for_one_ki():
    fight = monk(2).play("Ana: attack Orc; 2; Ana: use flurry of blows")
    fight.play("Ana: attack Orc; 15; 1; Ana: attack Orc; 15; 1").has(orc=92, ana="ki=1").asks(orc="+attack")


def test_patient_defense_and_step_of_the_wind_cost_ki():
    monk(2).play("Ana: use patient defense").has(ana="dodging, ki=1")
    monk(2).play("Ana: use step of the wind").has(ana="ki=1").asks(ana="+attack")


def test_a_ki_feature_brings_its_pool():
    having("patient defense", 3).has(ana="ki=3")


def test_deflect_missiles_is_only_for_missiles():
    monk(3, orc=BOW).play(f"{ORC_HITS}; Ana: deflect missiles; 1; 8").has(ana=99)
    monk(3).play(ORC_HITS).asks(orc="1d8")


def test_stunning_strike_lasts_through_the_monks_next_turn():
    fight = (
        monk(5).play("Ana: attack Orc; 15; Ana: add stunning strike; 1; 12").has(orc="stunned", ana="ki=4")
    )
    fight.play("until Ana").has(orc="stunned").play("Ana: end").has(orc="-stunned")


def test_stillness_of_mind_and_purity_of_body():
    monk(7).play("gm: condition Ana charmed; Ana: use stillness of mind").has(ana="-charmed")
    monk(10).play("gm: hurt Ana 10 poison; gm: condition Ana poisoned").has(ana="100, -poisoned")


def test_diamond_soul_rerolls_for_ki():
    monk(14, orc=SCARE).play(f"{ORC_BREATHES}; 2; Ana: diamond soul; 8").has(ana="-frightened, ki=13")


def test_an_empty_body_resists_all_but_force():
    fight = monk(18).play("Ana: use empty body; gm: hurt Ana 10 fire; gm: hurt Ana 10 force")
    fight.has(ana="85, empty body, ki=14")


def test_open_hand_technique_is_only_for_a_flurry():
    fight = monk(3, "open hand technique").play("Ana: attack Orc; 15").asks(ana="1d4")
    fight.play("1; Ana: use flurry of blows; Ana: attack Orc; 15; Ana: add open hand technique; 1; 11").has(
        orc="prone"
    )


def test_wholeness_of_body():
    monk(6, "wholeness of body").play("gm: hurt Ana 30; Ana: use wholeness of body").has(ana=88)


def test_quivering_palm():
    struck = "Ana: attack Orc; 15; Ana: add quivering palm; Ana: pass; 1"
    struck += "; until Ana; Ana: use end the quivering Orc"
    monk(17, "quivering palm").play(f"{struck}; 15").has(orc="dead")
    monk(17, "quivering palm").play(f"{struck}; 16; all 1").has(orc="86, -quivering")


GLARE = {"actions": [{"name": "glare", "cost": "free", "do": [{"hp": 0}]}]}


@pytest.mark.parametrize(
    ("victim", "after"),
    [
        ({"regeneration": 10, "regeneration_revives": True}, "stable"),
        ({"features": ["relentless endurance"]}, 1),
        ({"features": ["misty escape"]}, "left"),
        ({"features": ["undead fortitude"]}, "dead"),
        ({"features": ["relentless"]}, "dead"),
    ],
)
def test_a_drop_to_0_hp_is_answered_by_whatever_needs_no_damage(victim, after):
    having("evasion", orc=victim, **GLARE).play("Ana: use glare Orc").has(orc=after)


def test_a_drop_to_0_hp_only_ends_a_wild_shape():
    fight = having("wild shape", 2, orc=GLARE).play("Ana: use wild shape wolf; until Orc; Orc: use glare Ana")
    fight.has(ana="100, up, -wild shape, -prone")


def test_a_death_ward_answers_only_damage():
    fight = arena({"spells": ["death ward"]}, GLARE)
    fight.play("Ana: cast death ward Bo free; until Orc; Orc: use glare Bo").has(bo=0)


# Ranger


def test_lands_stride_helps_against_entangle():
    having("land's stride", orc={"spells": ["entangle"]}).play("until Orc; Orc: cast entangle Ana").asks(
        ana="2d20 adv"
    )


@pytest.mark.parametrize("feature", ["vanish", "cunning action"])
def test_hiding_as_a_bonus_action(feature):
    having(feature).play("Ana: hide; 15").has(ana="hiding").asks(ana="+attack")


def test_feral_senses_find_the_unseen():
    having("feral senses").play("gm: condition Orc invisible; Ana: attack Orc").asks(ana="1d20")


def test_foe_slayer_adds_to_the_roll_or_to_the_damage():
    wise = {"abilities": {"wis": 16}}
    having("foe slayer", **wise).play("Ana: attack Orc; 15; Ana: add foe slayer; 4").has(orc=93)
    having("foe slayer", **wise).play("Ana: attack Orc; 5; Ana: foe slayers aim; 4").has(orc=96)


def test_colossus_slayer_needs_a_wounded_foe_and_is_once_a_turn():
    fight = having("colossus slayer", attacks=3).play("Ana: attack Orc; 15; 1").has(orc=99)
    fight.play("Ana: attack Orc; 15; 1; 8; Ana: attack Orc; 15; 1").has(orc=89).asks(orc="+attack")


def test_giant_killer_answers_only_the_large():
    having("giant killer", orc={"size": "huge"}).play(
        "until Orc; Orc: attack Ana; 2; Ana: giant killer; 15; 4"
    ).has(orc=96)
    having("giant killer").play("until Orc; Orc: attack Ana; 2").asks(bo="+attack")


def test_horde_breaker():
    having("horde breaker").play("Ana: attack Orc; 2; Ana: use horde breaker Imp; 15; 4").has(imp=96)


def test_horde_breaker_follows_a_volley_in_that_turn_alone():
    sheet = {"features": ["volley", "horde breaker"], **BOW}
    fight = arena(sheet).play("Ana: use volley Orc; 2; Ana: use horde breaker Imp; 15; 4").has(imp=96)
    fight.play("until Orc; until Ana").asks(ana="-use horde breaker")


def test_multiattack_defense_turns_the_second_blow():
    having("multiattack defense", orc={"attacks": 2}).play(f"{ORC_HITS}; 1; Orc: attack Ana; 10").has(
        ana=99
    ).asks(bo="+attack")


@pytest.mark.parametrize("feature", ["steel will", "brave"])
def test_courage_helps_only_against_fear(feature):
    having(feature, orc=SCARE).play(ORC_BREATHES).asks(ana="2d20 adv")
    having(feature, orc=FIRE).play(ORC_BREATHES).asks(ana="1d20")


@pytest.mark.parametrize(("feature", "sheet"), [("volley", BOW), ("whirlwind attack", {})])
def test_an_attack_on_each_of_many(feature, sheet):
    having(feature, **sheet).play(f"Ana: use {feature} Orc, Imp; 15; 1; 15; 2").has(orc=99, imp=98)


# Rogue


def test_sneak_attack_grows_with_the_rogue():
    having("sneak attack", 5, **BOW).play("Ana: attack Orc; 15; Ana: add sneak attack; 1").asks(ana="3d6")


def test_uncanny_dodge_and_evasion():
    having("uncanny dodge").play(f"{ORC_HITS}; Ana: uncanny dodge; 7").has(ana=97)
    having("evasion", orc=FIRE).play(f"{ORC_BREATHES}; 2").has(ana=90)


def test_reliable_talent_is_only_for_the_rogues_own_skills():
    having("reliable talent", proficient=["stealth"]).play("Ana: hide; 1").has(ana="hiding")
    having("reliable talent").play("Ana: hide; 1").has(ana="-hiding")


def test_nobody_has_advantage_on_the_elusive():
    having("elusive").play("until Orc; Orc: attack Ana adv").asks(orc="1d20")


def test_a_stroke_of_luck_turns_a_miss():
    having("stroke of luck").play("Ana: attack Orc; 1; Ana: stroke of luck; 4").has(orc=96)
