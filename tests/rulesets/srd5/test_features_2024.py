"""The class features, feats, traits and masteries that are new or different in 2024."""

import pytest

from roundlog import Refusal
from roundlog.importers import SheetWarning

from .arena import arena
from .props import BEAR, BOW, CHARMING, FIRE, ORC_BREATHES, ORC_HITS, SCARE, STRONG, UNDEAD, breath

WISE = {"abilities": {"wis": 16}}


def having(features, level=1, orc=(), bo=(), imp=(), **sheet):
    ana = {"features": features.split(", ") if features else [], "level": level, **sheet}
    return arena(ana, orc, bo, imp, options={"edition": 2024})


def mastering(weapon, *others, **more):
    return having("", weapons=[weapon, *others], masteries=[weapon], actions=[], **STRONG, **more)


def monk(level, features="", **others):
    return having(
        features, level, actions=[], abilities={"dex": 16, "wis": 14}, **{"class": "monk"}, **others
    )


def sorcerer(features, *spells, **others):
    return having(features, 7, spells=spells, **CHARMING, **others)


# Masteries


def test_cleave_strikes_a_second_foe_without_the_modifier():
    mastering("greataxe").play("Ana: attack Orc; 15; 6; Ana: use cleave Imp; 15; 6").has(orc=91, imp=94)


@pytest.mark.parametrize("feature", ["cleave", "horde breaker"])
def test_a_follow_through_is_for_a_second_creature(feature):
    fight = having("horde breaker", weapons=["greataxe"], masteries=["greataxe"], actions=[], **STRONG)
    fight.play("Ana: attack Orc; 15; 6")
    with pytest.raises(Refusal, match=f"must aim {feature} at a second creature"):
        fight.play(f"Ana: use {feature} Orc")
    fight.play(f"Ana: use {feature} Imp").asks(ana="1d20")


def test_a_magic_weapons_option_keeps_its_plus():
    fight = having("", weapons=["+1 greatsword"], actions=[])
    assert "use +1 greatsword" in [each.name for each in fight.fight.status().prompts[0].options]
    fight.play("Ana: use +1 greatsword Orc; 15 15; 1 1").has(orc=97)


def test_graze_needs_the_mastery_and_the_edition():
    mastering("greatsword").play("Ana: attack Orc; 2").has(orc=97)
    having("", weapons=["greatsword"], actions=[], **STRONG).play("Ana: attack Orc; 2").has(orc=100)
    old = {"weapons": ["greatsword"], "masteries": ["greatsword"], "actions": [], **STRONG}
    arena(old).play("Ana: attack Orc; 2").has(orc=100)


def test_a_nick_leaves_the_bonus_action_and_is_once_a_turn():
    fight = having("cunning action", weapons=["shortsword", "dagger"], masteries=["dagger"], actions=[])
    fight.play("Ana: attack Orc; 2; Ana: offhand Orc; 15; 4").has(orc=96).asks(ana="+dash -offhand")


def test_sap_spoils_the_next_attack_only():
    fight = (
        mastering("mace", orc={"attacks": 2})
        .play("Ana: attack Orc; 15; 1; Orc: attack Ana")
        .asks(orc="2d20 dis")
    )
    fight.play("2 2; Orc: attack Ana").asks(orc="1d20")


def test_slow_and_push():
    mastering("club").play("Ana: attack Orc; 15; 1").has(orc="hobbled")
    pushed = mastering("pike").fight
    for line in ("Ana: attack Orc", "Ana: roll 15"):
        pushed.do(line)
    assert "pushed 10 feet" in str(pushed.do("Ana: roll 1"))


def test_topple_is_against_the_wielders_dc():
    mastering("maul").play("Ana: attack Orc; 15; 1 1; 12").has(orc="prone")
    mastering("maul").play("Ana: attack Orc; 15; 1 1; 13").has(orc="-prone")


def test_vex_helps_only_its_wielder():
    fight = mastering("rapier").play("Ana: attack Orc; 15; 1; until Bo; Bo: attack Orc").asks(bo="1d20")
    fight.play("2; until Ana; Ana: attack Orc").asks(ana="2d20 adv")


# Feats and species


def test_great_weapon_fighting_counts_a_low_die_as_three():
    having("great weapon fighting", weapons=["maul"], actions=[], **STRONG).play(
        "Ana: attack Orc; 15; 1 5"
    ).has(orc=89)


def test_a_savage_attacker_keeps_the_better_roll_once_a_turn():
    fight = having("savage attacker", attacks=2).play("Ana: attack Orc; 15; 2; 7").has(orc=93)
    fight.play("Ana: attack Orc; 15; 1").has(orc=92)


def test_the_boons():
    having("boon of combat prowess").play("Ana: attack Orc; 2; 4").has(orc=96)
    having("boon of fate").play("until Bo; Bo: attack Orc; 4; Ana: share fate; 2 2; 5").has(orc=95)
    having("boon of truesight").play("gm: condition Orc invisible; Ana: attack Orc").asks(ana="1d20")
    recall = having("boon of spell recall", spells=["mage armor"], slots=[1]).play(
        "Ana: cast mage armor Ana; 1"
    )
    recall.play("until Ana").asks(ana="+cast mage armor")


def test_dwarves_and_gnomes():
    having("dwarven resilience", orc=breath("con", damage="2 poison")).play(ORC_BREATHES).asks(ana="1d20")
    having("gnome cunning", orc=SCARE).play(ORC_BREATHES).asks(ana="2d20 adv")


@pytest.mark.parametrize("feature", ["resourceful", "heroic warrior"])
def test_heroic_inspiration_is_a_reroll(feature):
    having(feature).play(f"Ana: attack Orc; 2; Ana: {feature}; 15; 4").has(orc=96)


def test_a_breath_takes_the_place_of_one_attack():
    fight = having("breath weapon (cold)", 5, attacks=2).play("Ana: use breath weapon cold Orc; 2; 5 5")
    fight.play("Ana: attack Orc; 15; 1").has(orc=89, ana="breath weapon (cold)=2")


def test_wings_and_a_jaunt_are_bonus_actions():
    having("draconic flight").play("Ana: use draconic flight").has(ana="winged").asks(ana="+attack")
    having("cloud's jaunt").play("Ana: use clouds jaunt").has(ana="cloud's jaunt=1").asks(ana="+attack")


def test_a_giants_gifts():
    having("fire's burn").play("Ana: attack Orc; 15; Ana: add fires burn; 1; 9").has(orc=90)
    having("frost's chill").play("Ana: attack Orc; 15; Ana: add frosts chill; 1; 5").has(orc="94, numbed")
    having("hill's tumble").play("Ana: attack Orc; 15; Ana: add hills tumble; 1").has(orc="prone")
    having("stone's endurance").play(f"{ORC_HITS}; 8; Ana: stones endurance; 6").has(ana=98)
    having("storm's thunder").play(f"{ORC_HITS}; 8; Ana: storms thunder; 6").has(orc=94)


# Barbarian and fighter


def test_rage_adds_to_a_thrown_weapon():
    fight = having("rage", weapons=["javelin"], actions=[], **STRONG)
    fight.play("Ana: use rage; Ana: attack Orc ranged; 15; 1").has(orc=94)


def test_mindless_rage_ends_a_fear():
    having("rage, mindless rage").play("gm: condition Ana frightened; Ana: use rage").has(ana="-frightened")


def test_frenzy_adds_dice_to_the_first_reckless_hit():
    fight = having("rage, reckless attack, frenzy", 9).play("Ana: use rage; Ana: use reckless attack")
    fight.play("Ana: attack Orc; 15 15; 1").asks(ana="3d6")


def test_a_brutal_strike_trades_advantage_for_a_die():
    fight = having("reckless attack, brutal strike", 13, orc=STRONG).play("Ana: use reckless attack")
    fight.play("Ana: use brutal strike as=staggering; Ana: attack Orc; 15; 1; 10").has(orc="89, staggered")


def test_a_brutal_strike_waits_for_an_attack_with_no_disadvantage():
    fight = having("reckless attack, brutal strike", 9, attacks=2).play("Ana: use reckless attack")
    fight.play("Ana: use brutal strike; Ana: attack Orc dis; 15; 1").has(orc=99)  # the two cancel out
    fight.play("Ana: attack Orc; 15; 1; 10").has(orc=88)


def sundered(**others):
    fight = having("reckless attack, brutal strike", 13, attacks=2, **others)
    return fight.play("Ana: use reckless attack; Ana: use brutal strike sundering; Ana: attack Orc; 15; 1; 1")


@pytest.mark.parametrize(("face", "hp"), [(5, 97), (4, 98)])
def test_a_sundering_blow_is_worth_five_to_the_next_attack_of_another(face, hp):
    bo = {"actions": [{"name": "club", "to_hit": 0, "damage": "1 bludgeoning"}]}
    fight = sundered(orc={"ac": 10}, bo=bo).play("Ana: attack Orc; 2 2").has(orc="98, sundered")
    fight.play(f"until Bo; Bo: attack Orc; {face}").has(orc=f"{hp}, -sundered")


def last_line(fight, line):
    return fight.fight.do(line).narration[0]


def test_a_bonus_die_is_not_told_as_the_total_of_its_check():
    fight = having("tactical mind", 4).play("Ana: hide; 6; Ana: tactical mind")
    assert "rolls 6 for check, uses tactical mind, rolls 9 for bonus, passes a Stealth check to hide and" in (
        last_line(fight, "Ana: roll 9")
    )


def test_a_stroke_of_luck_says_why_a_low_roll_hit():
    fight = having("stroke of luck").play("Ana: attack Orc; 2; Ana: stroke of luck")
    assert "critically hits Orc (turned into a hit, " in last_line(fight, "Ana: roll 1 1")


def test_damage_that_is_all_turned_away_is_not_told():
    fight = having("stone's endurance").play("until Orc; Orc: attack Ana; 15; 1; Ana: stone's endurance")
    assert "but does no harm [" in last_line(fight, "Ana: roll 12")


def test_temporary_hp_that_are_fewer_than_those_held_are_not_told_as_healing():
    fight = having("tireless", 10).play("gm: temp Ana 19; Ana: use tireless")
    assert "has 19 temporary HP" in last_line(fight, "Ana: roll 3")


def test_relentless_rage_leaves_twice_the_level():
    having("rage, relentless rage", 11).play("Ana: use rage; gm: hurt Ana 100; 10").has(ana=22)


def test_intimidating_presence_is_a_bonus_action_on_many():
    fight = having("intimidating presence", 14, **STRONG).play(
        "Ana: use intimidating presence Orc, Imp; 15; 16"
    )
    fight.has(orc="frightened", imp="-frightened").asks(ana="+attack")


def test_indomitable_adds_the_fighters_level():
    having("indomitable", 9, orc=FIRE).play(f"{ORC_BREATHES}; 2; Ana: indomitable; 6").has(ana=90)


def test_tactical_mind_spends_second_wind():
    having("tactical mind", 4).play("Ana: hide; 6; Ana: tactical mind; 9").has(ana="hiding, second wind=2")


def test_studied_attacks_and_a_remarkable_athlete():
    having("studied attacks", attacks=2).play("Ana: attack Orc; 2; Ana: attack Orc").asks(ana="2d20 adv")
    having("remarkable athlete").play("Ana: check athletics").asks(ana="2d20 adv")


def test_a_survivor_has_advantage_on_death_saves():
    having("survivor").play("gm: hurt Ana 100; until Ana").asks(ana="2d20 adv")


# Monk


def test_a_flurry_needs_no_attack_first_and_grows_to_three():
    monk(2).asks(ana="+use flurry of blows +use martial arts")
    fight = monk(10).play("Ana: use flurry of blows" + "; Ana: attack Orc; 2" * 5)
    fight.has(ana="focus=9").asks(orc="+attack")


def test_heightened_patient_defense_gives_temporary_hp():
    monk(10).play("Ana: use patient defense; 3 4").has(ana="dodging, temp 7")


def test_deflecting_works_on_any_weapon_and_later_on_energy():
    monk(3).play(f"{ORC_HITS}; Ana: deflect attacks; 1; 8").has(ana=99)
    monk(13, orc={"spells": ["fire bolt"]}).play("until Orc; Orc: cast fire bolt Ana; 15").asks(
        ana="+deflect energy"
    )


def test_a_stunning_strike_is_once_a_turn_and_does_something_on_a_save():
    fight = monk(5).play("Ana: attack Orc; 15; Ana: add stunning strike; 1; 20").has(orc="reeling")
    fight.play("Ana: attack Orc; 15 15").asks(ana="1d8")


def test_empowered_strikes_are_force():
    monk(6, orc={"immune": ["bludgeoning"]}).play("Ana: attack Orc; 15; Ana: pass; 1").has(orc=96)


def test_a_monks_later_defences():
    monk(10).play("gm: condition Ana poisoned; Ana: end").has(ana="-poisoned")
    monk(14, orc=SCARE).play(f"{ORC_BREATHES}; 2; Ana: disciplined survivor; 8").has(ana="-frightened")
    monk(18).play("Ana: use superior defense; gm: hurt Ana 10 fire").has(ana="95, focus=15")


def test_the_open_hand():
    monk(6, "wholeness of body").play("gm: hurt Ana 30; Ana: use wholeness of body; 5").has(ana=77)
    palm = monk(17, "quivering palm").play("Ana: attack Orc; 15; Ana: add quivering palm; Ana: pass; 1")
    palm.play("Ana: use end the quivering Orc; 20; all 2").has(orc=86, ana="focus=13")


# Ranger and rogue


def test_a_ranger_marks_without_a_slot():
    fight = (
        having("", 17, **{"class": "ranger"}).play("Ana: cast hunters mark Orc").has(ana="hunter's mark=5")
    )
    fight.play("gm: hurt Ana 60").has(ana="concentrating").play("Ana: attack Orc").asks(ana="2d20 adv")


def test_a_rangers_own_defences():
    having("tireless", **WISE).play("Ana: use tireless; 4").has(ana="temp 7")
    having("nature's veil").play("Ana: use natures veil").has(ana="invisible")
    having("superior hunter's defense").play(f"{ORC_HITS}; 8; Ana: superior hunters defense").has(ana=96)
    having("multiattack defense", orc={"attacks": 2}).play(f"{ORC_HITS}; 1; Orc: attack Ana").asks(
        orc="2d20 dis"
    )
    having("feral senses").play("gm: condition Ana blinded; Ana: attack Orc").asks(ana="1d20")


def test_steady_aim():
    having("steady aim").play("Ana: use steady aim; Ana: attack Orc").asks(ana="2d20 adv")
    fight = having("steady aim", attacks=2).play("Ana: attack Orc; 2; Ana: use steady aim; Ana: attack Orc")
    fight.asks(ana="2d20 adv")


@pytest.mark.parametrize(("wis", "face", "gain"), [(6, 1, 1), (6, 2, 1), (6, 5, 3), (14, 1, 3)])
def test_wholeness_of_body_and_tireless_give_at_least_one(wis, face, gain):
    monk = having("wholeness of body", 6, abilities={"wis": wis})
    monk.play(f"gm: hurt Ana 30; Ana: use wholeness of body; {face}").has(ana=70 + gain)
    having("tireless", 10, abilities={"wis": wis}).play(f"Ana: use tireless; {face}").has(ana=f"temp {gain}")


def test_a_cunning_strike_is_a_sneak_attack_with_fewer_dice():
    fight = having("sneak attack, cunning strike", 5, **BOW).play(
        "Ana: attack Orc; 15; Ana: add cunning strike; 1"
    )
    fight.asks(ana="2d6").play("1 1; 10").has(orc="97, prone")


def test_a_devious_knock_out_survives_its_own_damage():
    fight = having("sneak attack, devious strikes", 15, **BOW)
    fight.play('Ana: attack Orc; 15; Ana: add devious strikes as="knock out"; 1; 1 1; 2').has(
        orc="97, unconscious"
    )


def test_a_stroke_of_luck_is_a_twenty():
    having("stroke of luck").play("Ana: attack Orc; 2; Ana: stroke of luck").asks(ana="2d8")
    having("stroke of luck", orc=FIRE).play(f"{ORC_BREATHES}; 2; Ana: stroke of luck; 1").has(ana=90)


# Cleric, druid and paladin


def test_searing_does_not_end_the_turning():
    fight = having("turn undead, sear undead", 5, orc=UNDEAD, **WISE).play(
        "Ana: use turn undead Orc; 2; 2 2 2"
    )
    fight.has(orc="94, turned", ana="channel divinity=1")


def test_a_divine_spark_heals_or_harms():
    having("divine spark", 7, **WISE).play("gm: hurt Bo 20; Ana: use divine spark Bo; 1 1").has(bo=85)
    having("divine spark", **WISE).play("Ana: use divine spark Orc as=radiant; 20; 7").has(orc=95)


def test_potent_spellcasting_and_primal_strike():
    having("potent spellcasting", spells=["fire bolt"], **WISE).play("Ana: cast fire bolt Orc; 15; 1").has(
        orc=96
    )
    having("primal strike", orc={"resist": ["fire"]}).play(
        "Ana: attack Orc; 15; Ana: add primal strike as=cold; 1; 8"
    ).has(orc=91)


def test_a_wild_shape_keeps_the_druids_own_hp():
    fight = having("wild shape", 4, forms=[BEAR]).play('gm: hurt Ana 10; Ana: use wild shape "moss bear"')
    fight.has(ana="90, temp 4, ac 11").play("gm: hurt Ana 34").has(ana="60, wild shape")
    fight.play("until Ana; Ana: use true form").has(ana="60, ac 12")
    fight.play('until Ana; Ana: use wild shape "moss bear"; gm: hurt Ana 70').has(ana="coma, -wild shape")


def test_wild_resurgence_buys_a_shape_with_a_slot():
    fight = having("wild shape, wild resurgence", 5, slots=[1]).play('gm: spend Ana "wild shape" count=2')
    fight.play("Ana: use wild resurgence").has(ana="wild shape=1")


def test_the_lands_aid_and_sanctuary():
    having("land's aid", 3).play("gm: hurt Bo 9; Ana: use lands aid Bo, Orc; 2 2; 2; 3 3").has(bo=95, orc=94)
    having("nature's sanctuary", 14).play("Ana: use natures sanctuary Bo").has(bo="ac 14")


def test_lay_on_hands_is_a_bonus_action():
    having("lay on hands").play("gm: hurt Bo 9; Ana: use lay on hands Bo amount=5").has(bo=96).asks(
        ana="+attack"
    )
    having("restoring touch", 14).play(
        "gm: condition Bo stunned; Ana: use restoring touch Bo as=stunned"
    ).has(bo="-stunned")


def test_a_smite_takes_the_bonus_action():
    fight = having("divine smite", slots=[2], attacks=2).play(
        "Ana: attack Orc; 15; Ana: add divine smite; 1; 2 2"
    )
    fight.has(orc=95).play("Ana: attack Orc; 15").asks(ana="1d8")
    having("paladin's smite").play("Ana: attack Orc; 15; Ana: add paladins smite; 1").asks(ana="2d8")


def test_a_paladins_free_smite_is_a_spell():
    fight = having("paladin's smite", slots=[2], orc={"spells": ["counterspell"], "slots": [0, 0, 1]})
    fight.play("Ana: attack Orc; 15; Ana: add paladins smite; Orc: counterspell; 1; 4")
    fight.has(orc=96, ana="level 1 slots=2")
    having("paladin's smite, rage").play("Ana: use rage free; Ana: attack Orc; 15").asks(ana="1d8")


def test_a_weapon_of_several_words_needs_no_quotes():
    for line in "Orc with=+1 greatsword", "with=+1 greatsword Orc nonlethal":
        fight = having("", weapons=["dagger", "+1 greatsword"], actions=[], **STRONG)
        fight.play(f"Ana: attack {line}; 15; 1 1").has(orc=94)


def test_a_paladins_channel_divinity():
    having("abjure foes", 9, **CHARMING).play("Ana: use abjure foes Orc, Imp; 2; 2").has(
        orc="frightened", imp="frightened"
    )
    having("sacred weapon", 3, **CHARMING).play("Ana: use sacred weapon; Ana: attack Orc; 4; 5").has(orc=95)


def test_radiant_strikes_and_a_holy_nimbus():
    having("radiant strikes").play("Ana: attack Orc; 15; 1; 8").has(orc=91)
    having("holy nimbus", 20, **CHARMING).play("Ana: use holy nimbus Orc; Ana: end").has(orc=91)


# Bard, sorcerer, warlock and wizard


def test_countercharm_is_a_reroll_with_advantage():
    having("countercharm", orc=SCARE).play("until Orc; Orc: use breath Bo; 2; Ana: countercharm").asks(
        bo="2d20 adv"
    )


def test_words_of_creation_and_peerless_skill():
    having("words of creation", spells=["power word kill"]).play("Ana: cast power word kill Orc, Imp").has(
        orc="dead", imp="dead"
    )
    having("peerless skill", 14).play("Ana: attack Orc; 2; Ana: peerless skill; 8; 4").has(orc=96)


def test_innate_sorcery():
    sorcerer("innate sorcery", "fire bolt").play("Ana: use innate sorcery; Ana: cast fire bolt Orc").asks(
        ana="2d20 adv"
    )
    sorcerer("innate sorcery", "fireball").play(
        "Ana: use innate sorcery; Ana: cast fireball Orc; 13; all 1"
    ).has(orc=92)
    spent = sorcerer("innate sorcery, sorcery incarnate").play('gm: spend Ana "innate sorcery" count=2')
    spent.play("Ana: use sorcery incarnate").has(ana="unleashed, sorcery points=5")


def test_the_new_metamagic():
    sorcerer("careful spell", "fireball").play(
        "Ana: use careful spell; Ana: cast fireball Orc, Bo; 2; all 1"
    ).has(bo=100)
    sorcerer("seeking spell", "fire bolt").play(
        "Ana: cast fire bolt Orc; 2; Ana: seeking spell; 15; 1 1"
    ).has(orc=98)
    twin = sorcerer("twinned spell", "hold person", slots=[0, 1]).play("Ana: use twinned spell")
    twin.play("Ana: cast hold person Orc, Imp; 2; 2").has(
        orc="paralyzed", imp="paralyzed", ana="sorcery points=6"
    )


@pytest.mark.parametrize("first", ["quickened spell", "heightened spell Orc", "transmuted spell"])
def test_a_spell_takes_one_kind_of_metamagic_or_two_from_a_sorcerer_incarnate(first):
    kinds = f"{first.removesuffix(' Orc')}, subtle spell, distant spell, innate sorcery"
    lines = f"Ana: use innate sorcery free; Ana: use {first}"
    sorcerer(kinds, "fire bolt").play(lines).asks(ana="-use subtle spell")
    incarnate = f"{kinds}, sorcery incarnate"
    sorcerer(incarnate, "fire bolt").play(f"Ana: use {first}").asks(ana="-use subtle spell")
    fight = sorcerer(incarnate, "fire bolt").play(f"{lines}; Ana: use subtle spell")
    fight.asks(ana="-use distant spell").play("Ana: cast fire bolt Orc; 2 2").asks(ana="+use distant spell")


@pytest.mark.parametrize("feature", ["heightened spell", "bardic inspiration"])
def test_what_is_only_for_another_needs_a_target(feature):
    with pytest.raises(Refusal, match="needs its target"):
        sorcerer(feature).play(f"Ana: use {feature}")


def test_elemental_affinity_brings_resistance():
    sorcerer("elemental affinity (acid)").play("gm: hurt Ana 10 acid").has(ana=95)


def test_a_warlocks_invocations_and_patron():
    having("eldritch mind", spells=["bless"]).play(f"Ana: cast bless Bo; {ORC_HITS}; 1").asks(ana="2d20 adv")
    having("lifedrinker").play("Ana: attack Orc; 15; 1; 6").has(orc=93)
    having("hurl through hell").play("Ana: attack Orc; 15; Ana: add hurl through hell; 1; 2; all 1").has(
        orc="91, banished"
    )


def test_a_potent_cantrip_does_half_on_a_miss():
    having("potent cantrip", spells=["fire bolt"]).play("Ana: cast fire bolt Orc; 2; 9").has(orc=96)


def test_a_hero_of_2024_keeps_their_features_in_an_older_fight():
    with pytest.warns(SheetWarning, match="made for the rules of 2024, and these are the rules of 2014"):
        arena({"class": "fighter", "edition": 2024}).has(ana="second wind=2")


@pytest.mark.parametrize("edition", [2014, 2024])
@pytest.mark.parametrize("innate", [{}, {"bless": 1}])
def test_no_points_go_on_quickening_after_a_spell_above_a_cantrip(edition, innate):
    ana = {"features": ["quickened spell"], "level": 5, "spells": ["bless", "fire bolt"], "innate": innate}
    ana["features"] += ["cunning action"]  # or the turn would be over, with nothing left to do
    fight = arena(ana, options={"edition": edition}).play("Ana: cast bless Bo")
    with pytest.raises(Refusal, match="cannot quicken a spell"):
        fight.play("Ana: use quickened spell")
    fight = arena(ana, options={"edition": edition}).play("Ana: cast fire bolt Orc; 2")
    fight.play("Ana: use quickened spell; Ana: cast bless Bo").has(ana="sorcery points=3")


def test_an_eldritch_smite_leaves_the_turns_slot_for_a_spell():
    fight = having("eldritch smite", spells=["hex"]).play("Ana: attack Orc; 15; Ana: add eldritch smite")
    fight.play("all 1; all 1; Ana: cast hex Orc").has(orc="hexed", ana="level 1 slots=0")


def test_invocations_cast_their_spells_at_will():
    fight = having("armour of shadows, fiendish vigor", abilities={"dex": 14})
    fight.play("Ana: use armor of shadows").has(ana="ac 15")
    fight.play("until Orc; until Ana; Ana: use fiendish vigor").has(ana="ac 15, temp 12")


def test_a_drow_is_an_elf():
    having("", species="drow", orc={"spells": ["sleep"]}).play("until Orc; Orc: cast sleep Ana").asks(
        bo="+attack"
    )
    with pytest.warns(SheetWarning, match="only the traits of every elf"):
        arena({"species": "drow"})


def test_a_stat_block_names_the_level_of_a_warlocks_slots():
    block = having("", 3, **{"class": "warlock"}).fight.stat_blocks("Ana")["ana"]
    assert {each.label: each.value for each in block.figures}["Slots"] == "2 of level 2"


def test_a_sanctuary_does_not_stop_a_spell_with_no_damage():
    orc = {"spells": ["blindness/deafness"], "slots": [0, 1], "spell_dc": 15}
    fight = having("alert", spells=["sanctuary"], orc=orc).play("Ana: cast sanctuary Ana; until Orc")
    fight.play("Orc: cast blindness deafness Ana; 2").has(ana="blinded")
