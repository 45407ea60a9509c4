"""Imported monsters against senses, surprise and the fine print. Each Orc is made from a stat block."""

import json

import pytest
from importers.test_monsters import HITS, JAB, SWALLOW, TOP, against, imported, jab, refused
from rulesets.srd5.arena import arena

from roundlog import Refusal, importers
from roundlog.importers.fifth.blocks import ABILITIES

GLARE = (
    "Actions\nGlare. The orc targets one creature within 60 feet of it. If the target can see the orc, it "
    "must succeed on a DC 11 Wisdom saving throw or be frightened for 1 minute."
)
CASTER = "Innate Spellcasting. The orc casts the following spells with Charisma (spell save DC 13):\n"


def test_echolocation_needs_ears():
    echo = "Senses blindsight 60 ft.\nClicks. The orc can't use its blindsight while deafened.\n"
    for deafness, dice in (("", "1d20"), ("gm: condition Orc deafened", "2d20 dis")):
        fight = against(f"{echo}Actions\n{JAB}.")
        fight.play(f"gm: condition Ana invisible; {deafness}; Orc: attack Ana").asks(orc=dice)


def test_an_ambush_lasts_the_round_though_its_victim_was_quicker():
    fight = arena(orc={"features": ["ambusher", "surprise attack"]}, surprised=["Ana"])
    fight.play("Orc: attack Ana").asks(orc="2d20 adv").play("15 15; 4; 1 1").has(ana=94)
    fight.play("until Orc; Orc: attack Ana").asks(orc="1d20")


def test_whoever_the_gm_lets_off_was_not_ambushed():
    fight = arena(orc={"features": ["ambusher"]}, surprised=["Bo"])
    fight.play("gm: clear Bo surprised; until Orc; Orc: attack Bo").asks(orc="1d20")


@pytest.mark.parametrize(("who", "what"), [("Ana", "obscured"), ("Orc", "obscured"), ("Orc", "invisible")])
def test_a_glare_needs_to_be_seen(who, what):
    against(GLARE).play("Orc: use glare Ana").asks(ana="1d20")
    against(GLARE).play(f"gm: condition {who} {what}; Orc: use glare Ana").asks(bo="+end")


@pytest.mark.parametrize("who", ["Bo", "Orc"])
@pytest.mark.parametrize("trait", ["petrifying gaze", "swift petrifying gaze", "horrific appearance"])
def test_no_gaze_is_met_in_fog(trait, who):
    inside = f'gm: condition Bo "{trait}"'
    arena(orc={"features": [trait]}).play(f"{inside}; until Bo").asks(bo="1d20")
    fight = arena(orc={"features": [trait]}).play(f"{inside}; gm: condition {who} obscured; until Bo")
    fight.asks(bo="+end")


def test_a_lone_sneak_needs_advantage():
    orc = imported(
        "Sly (1/Turn). The orc deals an extra 7 (2d6) damage when it hits a target with a weapon attack and "
        "has advantage on the attack roll, or when the target is within 5 feet of an ally of the orc that "
        f"isn't incapacitated and the orc doesn't have disadvantage on the attack roll.\nActions\n{JAB}."
    ).sheet
    arena(orc=orc, imp={"side": "party"}).play("until Orc; Orc: attack Ana; 15").asks(orc="1d8")
    arena(orc=orc, imp={"side": "party"}).play("until Orc; Orc: attack Ana adv; 15 15").asks(orc="+pass")
    arena(orc=orc).play("until Orc; Orc: attack Ana; 15").asks(orc="+pass")


def test_cold_iron_is_no_kind_of_damage():
    orc = imported("Damage Resistances fire, piercing from attacks not made with cold iron weapons")
    assert orc.sheet["resist"] == ["fire"]
    assert "cold iron" in orc.warnings[0]


def test_a_grip_that_takes_every_limb_holds_one():
    fight = jab(", and the target is grappled (escape DC 14) from both claws.")
    fight.play(f"{HITS}; until Orc; Orc: attack Bo; 15; 4").has(ana="grappled", bo="96, -grappled")


def test_only_the_fallen_are_trampled():
    fight = against(
        "Rush. If the orc moves at least 20 feet straight toward a creature and then hits it with a jab "
        "attack on the same turn, that target must succeed on a DC 14 Strength saving throw or be knocked "
        "prone. If the target is prone, the orc can make one jab attack against it as a bonus action."
        f"\nActions\n{JAB}."
    )
    fight.play("Orc: attack Ana; 15; Orc: add rush; 4; 2")
    refused(fight, "Orc: use bonus jab Bo", "who is not prone")


def test_a_breath_passes_over_those_whom_it_already_holds():
    fight = against(
        "Actions\nReek. Constitution Saving Throw: DC 12, each creature that isn't currently affected by "
        "this breath in a 15-foot Cone. Failure: The target has the Poisoned condition for 1 minute."
    )
    fight.play("Orc: use reek Ana; 2; until Orc; Orc: use reek Ana, Bo").asks(bo="1d20")


def test_feeding_on_two_kinds_of_damage_is_left_to_the_gm():
    orc = imported(
        f"Actions\n{JAB} plus 3 (1d6) cold damage. The orc regains hit points equal to the damage dealt."
    )
    assert "The orc regains" in orc.warnings[0]


def test_a_spell_for_itself_only_is_for_nobody_else():
    spell = f"{CASTER}2/day: invisibility (self only)"
    against(spell).play("Orc: cast invisibility").has(orc="invisible, invisibility=1")
    with pytest.raises(Refusal):
        against(spell).play("Orc: cast invisibility Imp")


def test_a_summons_of_one_kind_calls_that():
    fight = against(f"{CASTER}1/day: conjure elemental (air elemental only)")
    with pytest.raises(Refusal):
        fight.play('Orc: cast conjure elemental form="earth elemental"')
    fight.play('Orc: cast conjure elemental form="air elemental"').has(air_elemental="up")


def test_a_note_on_a_spell_that_is_not_understood_is_named():
    [warning] = imported(f"{CASTER}At will: hold person (dwarves only), light (torches only)").warnings
    assert warning.endswith('"hold person (dwarves only)"')


def test_a_lone_spell_has_the_daily_limit_of_its_own_record():
    scores = dict.fromkeys(ABILITIES, 10)
    trait = {
        "name": "Innate Spellcasting",
        "desc": "The wisp can innately cast sleep. Its spellcasting ability is Charisma.",
        "spellcasting": {"spells": [{"name": "Sleep", "usage": {"type": "per day", "times": 1}}]},
    }
    wisp = {"name": "Wisp", "hit_points": 9, "armor_class": 12, "special_abilities": [trait]} | scores
    [read] = importers.read_sheets(json.dumps(wisp).encode(), rules="srd5")
    assert read.sheet["innate"] == {"sleep": 1}


@pytest.mark.parametrize(("immune", "asked"), [([], {"ana": "1d20"}), (["frightened"], {"orc": "1d20"})])
def test_the_tactics_frighten_only_those_who_can_fear(immune, asked):
    roar = {"name": "roar", "cost": "bonus", "save": "wis", "dc": 12, "condition": "frightened"}
    sword = {"name": "sword", "to_hit": 5, "damage": "1d8 slashing"}
    orc = {"actions": [sword, roar], "auto": True}
    fight = arena(orc=orc, ana={"immune": immune}, bo={"side": "foes"})
    fight.play("Ana: end").asks(**asked)


LEGENDARY = "\nLegendary Actions\nThe orc can take 3 legendary actions.\nSnap. The orc makes one jab attack."


def test_a_legendary_attack_makes_no_second_hold():
    fight = jab(f", and the target is grappled (escape DC 14).{LEGENDARY}")
    fight.play(f"{HITS}; Orc: use snap Ana; 15; 4; Bo: end; Imp: end; Ana: escape; 14").has(ana="-grappled")


def test_full_jaws_are_full_for_a_legendary_attack_too():
    rider = ", and the target is grappled (escape DC 14). The orc can grapple only one target at a time."
    refused(jab(rider + LEGENDARY).play(HITS), "Orc: use snap Bo", "holds Ana")


def test_an_immunity_holds_against_a_legendary_use():
    fight = against(
        f"{GLARE} A target that succeeds on the saving throw is immune to the orc's Glare for 24 hours."
        + LEGENDARY.replace("makes one jab attack", "uses its Glare")
    )
    fight.play("Orc: use glare Ana; 19; Orc: use snap Ana").asks(bo="+end")


@pytest.mark.parametrize(("hp", "fate"), [(7, "0, stable, paralyzed"), (4, "dead")])
def test_a_venom_that_spares_its_victim_spares_anyone_whom_the_bite_did_not_kill(hp, fate):
    fight = jab(
        ", and the target must succeed on a DC 11 Constitution saving throw or take 3 (1d6) poison damage. "
        "If the poison damage reduces the target to 0 hit points, the target is stable but poisoned for 1 "
        "hour, and is paralyzed while poisoned in this way.",
        ana={"hp": hp, "hero": False},
    )
    fight.play(HITS + "; 2; 5" * (hp > 4)).has(ana=fate)


def test_a_sticky_hold_hinders_the_escape_and_no_other_check():
    sticky = (
        ", and it is grappled (escape DC 13). Ability checks made to escape this grapple have disadvantage."
    )
    jab(sticky).play(f"{HITS}; until Bo; until Ana; Ana: escape").asks(ana="2d20 dis")
    fight = jab(sticky).play(f"{HITS}; until Bo; until Ana; Ana: shove Imp")
    assert fight._asked() == {"ana": "1d20"}


def test_whoever_is_dominated_is_charmed_by_the_caster():
    kiss = "Kiss. Wisdom Saving Throw: DC 15, one creature Charmed by the orc. Failure: 4 Psychic damage."
    fight = against(f"{CASTER}At will: dominate person\nActions\n{kiss}")
    fight.play("Orc: cast dominate person Ana; 2 2; until Bo; until Orc; Orc: use kiss Ana").asks(ana="1d20")


@pytest.mark.parametrize(
    ("hurt", "blow", "rampages"), [(5, 8, True), (5, 1, True), (4, 1, False), (4, 8, False)]
)
def test_a_rampage_goes_by_the_hp_before_the_blow(hurt, blow, rampages):
    frenzy = (
        "Frenzy (1/Day). Immediately after dealing damage to a creature that was already Bloodied, the orc "
        "can move up to half its Speed, and it makes one Jab attack."
    )
    fight = against(f"Actions\n{JAB}.\nBonus Actions\n{frenzy}", ana={"hp": 10})
    fight.play(f"gm: hurt Ana {hurt}; Orc: attack Ana; 15; {blow}")
    fight.asks(orc="+frenzy") if rampages else fight.asks(bo="+end")


def test_a_count_of_limbs_limits_its_grapples_or_is_quoted():
    hold = ", and the target is grappled (escape DC 13). The orc has "
    fight = jab(f"{hold}two long jabs.").play(f"{HITS}; until Orc; Orc: attack Bo; 15; 4; until Orc")
    refused(fight.has(ana="grappled", bo="grappled"), "Orc: use jab Imp", "holds Ana and Bo")
    assert "The orc has two hands." in imported(f"Actions\n{JAB}{hold}two hands.").warnings[0]


BLEEDS = ", and the target loses 4 (1d8) hit points at the start of each of its turns."


def test_lost_hp_are_not_resisted_and_break_no_concentration():
    fight = jab(BLEEDS, bo={"resist": ["all"], "spells": ["bless"]})
    fight.play("Orc: attack Bo; 15; 4; 8").has(bo=90).play("Bo: cast bless Bo; until Ana; until Bo; 8")
    fight.has(bo="82, concentrating").asks(bo="+end")


def test_lost_hp_can_fell_a_hero_but_fail_no_death_save():
    fight = jab(BLEEDS, bo={"hp": 5}).play("Orc: attack Bo; 15; 4; 8").has(bo="0, coma")
    fight.play("until Ana; until Bo").asks(bo="1d20").play("2; until Ana; until Bo; 2").has(bo="coma")


def test_a_lone_rogue_needs_advantage():
    rogue = {"ana": {"class": "rogue", "level": 1, "weapons": ["dagger"], "actions": []}}
    arena(**rogue, bo={"side": "foes"}).play("Ana: attack Orc; 15").asks(ana="1d4")
    arena(**rogue, bo={"side": "foes"}).play("Ana: attack Orc adv; 15 15").asks(ana="+add sneak attack")
    arena(**rogue).play("Ana: attack Orc; 15").asks(ana="+add sneak attack")


def test_a_drinker_lets_go_once_enough_hp_are_lost():
    fight = jab(
        ", and the orc attaches to the target. While attached, the orc doesn't attack. Instead, at the start "
        "of each of the orc's turns, the target loses 4 (1d8) hit points due to blood loss. It does so after "
        "it drains 10 hit points of blood from the target or the target dies.",
        ana={"resist": ["all"]},
    )
    fight.play(f"{HITS}; until Orc; 6").has(ana="92, attached")
    fight.play("Orc: end; until Orc; 4").has(ana="88, -attached")


def test_an_unread_multiattack_keeps_the_turn_open():
    orc = imported(f"Actions\nMultiattack. The orc jabs once for each moon in the sky.\n{JAB}.").sheet
    fight = arena(orc=orc).play(f"until Orc; {HITS}").asks(orc="+use another attack +end")
    fight.play(f"Orc: use another attack; {HITS}; Orc: end").has(ana=92).asks(bo="+end")


def test_a_creature_attacks_once_for_each_limb_that_it_starts_with():
    orc = imported(
        "Many Arms. The orc has three arms.\n"
        f"Actions\nMultiattack. The orc makes as many jab attacks as it has arms.\n{JAB}."
    )
    assert "as it has arms" in orc.warnings[0]
    fight = arena(orc=orc.sheet).play(f"until Orc; {HITS}; {HITS}; {HITS}")
    fight.has(ana=88).asks(orc="-attack +use another attack")


def test_the_swallowed_reach_nobody_outside():
    fight = jab(SWALLOW).play(f"{HITS}; Bo: end; Imp: end")
    refused(fight, "Ana: attack Imp", "from inside Orc").asks(ana="+attack")


def test_the_tactics_strike_at_whoever_swallowed_them():
    fight = jab(SWALLOW, imp={"hp": 1}).play(f"{HITS}; gm: auto Ana; Bo: end; Imp: end; 15 15; 4")
    fight.has(imp=1, orc=96)


@pytest.mark.parametrize(
    ("rider", "dropped"),
    [
        (". The target dies if it is reduced to 0 hit points by this attack.", "dead"),
        (". If this damage reduces the target to 0 hit points, it becomes stable.", "stable"),
    ],
)
def test_whoever_is_at_0_hp_is_not_reduced_to_it(rider, dropped):
    jab(rider).play(f"gm: hurt Ana 98; {HITS}").has(ana=dropped)
    jab(rider).play("gm: hurt Ana 100; Orc: attack Ana; 15 15; 1 1").has(ana="coma")


@pytest.mark.parametrize("verb", ["use", "cast"])
def test_a_legendary_spell_is_used_or_cast(verb):
    spark = {"name": "spark", "cost": "legendary", "does": "magic missile", "level": 1}
    fight = arena(orc={"legendary": 3, "actions": [spark]}).play(f"Orc: {verb} spark Bo; all 1").has(bo=94)
    with pytest.raises(Refusal, match="legendary"):
        fight.play(f"Orc: {verb} spark Bo")


def with_armour(*armour):
    orc = {"name": "Orc", "hit_points": 100, "armor_class": armour} | dict.fromkeys(ABILITIES, 10)
    [read] = importers.read_sheets(json.dumps(orc).encode(), rules="srd5")
    return read.sheet


@pytest.mark.parametrize(("kind", "ac"), [("armor", 15), ("spell", 13)])
def test_a_shield_is_carried_but_a_spell_must_be_cast(kind, ac):
    assert with_armour({"type": "natural", "value": 13}, {"type": kind, "value": 15})["ac"] == ac


def test_a_soft_belly_counts_while_it_lies_on_its_back():
    belly = {"type": "condition", "value": 11, "condition": {"name": "Prone"}}
    orc = with_armour({"type": "natural", "value": 14}, belly) | {"secret": False}
    arena(orc=orc).play("Ana: attack Orc; 6").asks(orc="+end")
    arena(orc=orc).play("gm: condition Orc prone; Ana: attack Orc; 6 6; 4").has(orc=96)


def test_an_armour_class_for_another_form_is_left_to_the_gm():
    block = TOP.replace("AC 12", "AC 12 in humanoid form, 14 (thick fur) in bear form")
    [orc] = importers.read_sheets(block.encode(), rules="srd5")
    assert orc.sheet["ac"] == 12
    assert "Left to the GM: Armor Class" in orc.warnings[0]


def test_magic_resistance_helps_against_a_plain_bite_s_magic():
    fight = jab(
        ", and the target must succeed on a DC 11 Constitution saving throw against being magically "
        "petrified. On a failed save, the creature is restrained. It must repeat the saving throw at the end "
        "of its next turn. On a success, the effect ends. On a failure, the creature is petrified.",
        ana={"features": ["magic resistance"], "resist": ["nonmagical piercing"]},
    )
    fight.play(HITS).has(ana=98).asks(ana="2d20 adv")
    fight.play("2 2; Bo: end; Imp: end; Ana: end").asks(ana="2d20 adv")


@pytest.mark.parametrize(
    ("kind", "read"),
    [
        ("fiend", "fiend (shapechanger)"),
        ("humanoid (human)", "humanoid (human, shapechanger)"),
        ("undead (shapechanger)", "undead (shapechanger)"),
    ],
)
def test_a_shapechanger_fears_moonbeam_though_its_type_lacks_the_tag(kind, read):
    block = (
        f"Orc\nMedium {kind}, evil\nArmor Class 12\nHit Points 100\n"
        "Shapechanger. The orc can use its action to polymorph into a newt, or back into its true form."
    )
    [orc] = importers.read_sheets(block.encode(), rules="srd5")
    assert orc.sheet["type"] == read
    fight = arena(ana={"spells": ["moonbeam"]}, orc={"type": read})
    fight.play("Ana: cast moonbeam Orc; until Orc").asks(orc="2d20 dis")


@pytest.mark.parametrize(
    ("snare", "state"), [("restrained by webbing", "-restrained"), ("restrained", "restrained")]
)
@pytest.mark.parametrize("webs", ["webbing", "webs"])
def test_a_web_walker_is_held_by_anything_but_a_web(webs, snare, state):
    walker = imported(f"Light Feet. The orc ignores movement restrictions caused by {webs}.")
    assert not walker.warnings
    fight = jab(f". The target is {snare}.", ana={"traits": walker.sheet["traits"]})
    fight.play(HITS).has(ana=state)


@pytest.mark.parametrize("gear", ["", ", along with any equipment it is wearing or carrying,"])
def test_a_teleport_leaves_a_grapple_behind(gear):
    fight = against(f"Actions\nHop. The orc teleports{gear} up to 25 feet to an unoccupied space it can see.")
    fight.play("gm: condition Orc grappled from=ana; Orc: use hop").has(orc="-grappled")
