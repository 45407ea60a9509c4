"""Each class feature, feat and trait of 2014, in the game's own terms. Ana has it, and acts first."""

import pytest

from .arena import arena

STRONG = {"abilities": {"str": 16}}
UNDEAD = {"type": "undead"}


def breath(ability, **stakes):
    return {"actions": [{"name": "breath", "save": ability, "dc": 15, **stakes}]}


BOW = {"actions": [{"name": "bow", "to_hit": 5, "damage": "1d8 piercing", "ranged": True}]}
SCARE, FIRE = breath("wis", condition="frightened"), breath("dex", damage="20 fire", half=True)
ORC_HITS = "until Orc; Orc: attack Ana; 15"
ORC_BREATHES = "until Orc; Orc: use breath Ana"


def having(features, level=1, orc=(), bo=(), imp=(), **sheet):
    return arena({"features": features.split(", "), "level": level, **sheet}, orc, bo, imp)


def monk(level, *features, **others):
    sheet = {"class": "monk", "level": level, "actions": [], "features": features}
    return arena(sheet | {"abilities": {"dex": 16, "wis": 14}}, **others)


# Barbarian


@pytest.mark.parametrize(("level", "bonus"), [(1, 2), (9, 3), (16, 4)])
def test_rage_adds_to_a_blow_and_halves_one(level, bonus):
    fight = having("rage", level).play("Ana: use rage; Ana: attack Orc; 15; 4").has(orc=96 - bonus)
    fight.play(f"{ORC_HITS}; 7").has(ana=97)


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


# Cleric


def test_turning_ends_with_damage_and_spares_the_living():
    fight = having("turn undead", 2, orc=UNDEAD, imp={"type": "fiend"}).play(
        "Ana: use turn undead Orc, Imp; 12"
    )
    fight.has(orc="turned", imp="-turned", ana="channel divinity=0").asks(orc="-attack")
    fight.play("gm: hurt Orc 1").has(orc="-turned")


@pytest.mark.parametrize(
    ("level", "cr", "fate"), [(5, "1/2", "dead"), (5, "1", "turned"), (11, "2", "dead"), (17, None, "turned")]
)
def test_destroy_undead_goes_by_the_rating(level, cr, fate):
    having("turn undead, destroy undead", level, orc=UNDEAD | {"cr": cr}).play(
        "Ana: use turn undead Orc; 2"
    ).has(orc=fate)


def test_the_life_domains_healing():
    cure = "gm: hurt Ana 50; gm: hurt Bo 50; Ana: cast cure wounds Bo"
    having("disciple of life", spells=["cure wounds"]).play(f"{cure} level=2; 1 1").has(bo=59)
    having("blessed healer", spells=["cure wounds"]).play(f"{cure}; 1").has(bo=54, ana=53)
    having("supreme healing", spells=["cure wounds"]).play(cure).has(bo=61)


def test_preserve_life_heals_nobody_past_half():
    fight = having("preserve life", 4).play("gm: hurt Ana 60; gm: hurt Bo 65; Ana: use preserve life Ana, Bo")
    fight.has(bo=50, ana=45)


def test_divine_strike_is_once_a_turn():
    having("divine strike", 14, attacks=2).play("Ana: attack Orc; 15; 1; 2 2; Ana: attack Orc; 15; 1").has(
        orc=94
    ).asks(orc="+attack")


# Druid

BEAR = {"name": "moss bear", "hp": 20, "ac": 11, "type": "beast", "cr": "1/2", "actions": BOW["actions"]}


def test_wild_shape_lends_a_body_and_takes_the_voice():
    fight = having("wild shape", 4, forms=[BEAR], spells=["fire bolt"]).play(
        'Ana: use wild shape "moss bear"'
    )
    fight.has(ana="20, ac 11").play("until Ana").asks(ana="+use true form -cast fire bolt")
    fight.play("gm: hurt Ana 25").has(ana=95).asks(ana="+cast fire bolt")


def test_beast_spells():
    fight = having("wild shape, beast spells", 18, forms=[BEAR], spells=["fire bolt"])
    fight.play('Ana: use wild shape "moss bear"; until Ana').asks(ana="+cast fire bolt")


def test_natures_ward_is_proof_against_the_fey():
    having("nature's ward", orc=SCARE | {"type": "fey"}).play(f"{ORC_BREATHES}; 2").has(ana="-frightened")
    having("nature's ward", orc=SCARE).play(f"{ORC_BREATHES}; 2").has(ana="frightened")


def test_natures_sanctuary_stays_a_beast():
    having("nature's sanctuary", orc={"type": "beast"}).play("until Orc; Orc: attack Ana; 12").asks(
        bo="+attack"
    )


# Paladin

CHARMING = {"abilities": {"cha": 16}}


def test_lay_on_hands_heals_or_cures():
    having("lay on hands", 2).play("gm: hurt Bo 9; Ana: use lay on hands Bo amount=7").has(
        bo=98, ana="lay on hands=3"
    )
    cured = having("lay on hands", 2).play("gm: condition Bo poisoned; Ana: use cleansing hands Bo")
    cured.has(bo="-poisoned", ana="lay on hands=5")


def test_divine_smite_stops_at_five_dice():
    having("divine smite", slots=[0, 0, 0, 0, 1]).play("Ana: attack Orc; 15; Ana: add divine smite; 1").asks(
        ana="5d8"
    )


def test_improved_divine_smite():
    having("improved divine smite").play("Ana: attack Orc; 15; 1; 8").has(orc=91)


def test_the_auras_cover_an_ally_while_the_paladin_is_conscious():
    def near(features, orc):
        return having(features, orc=orc, **CHARMING).play("Ana: zone aura of protection Bo; until Orc")

    near("aura of protection", SCARE).play("Orc: use breath Bo; 12").has(bo="-frightened")
    near("aura of protection", SCARE).play("gm: hurt Ana 100; Orc: use breath Bo; 12").has(bo="frightened")
    near("aura of protection, aura of courage", SCARE).play("Orc: use breath Bo; 1").has(bo="-frightened")
    charm = breath("wis", condition="charmed")
    near("aura of protection, aura of devotion", charm).play("Orc: use breath Bo; 1").has(bo="-charmed")


def test_cleansing_touch_ends_a_foes_spell_and_not_a_friends():
    fight = having("cleansing touch", orc={"spells": ["bane"]}, bo={"spells": ["bless"]})
    fight.play("until Orc; Orc: cast bane Bo; 2; Bo: cast bless Bo; until Ana; Ana: use cleansing touch Bo")
    fight.has(bo="concentrating", orc="-concentrating")


def test_a_sacred_weapon_hits_more_and_is_magical():
    fight = having("sacred weapon", orc={"immune": ["nonmagical slashing"]}, **CHARMING)
    fight.play("Ana: use sacred weapon; until Ana; Ana: attack Orc; 4; 5").has(orc=95)


def test_turn_the_unholy():
    having("turn the unholy", orc={"type": "fiend"}).play("Ana: use turn the unholy Orc; 12").has(
        orc="turned"
    )


def test_purity_of_spirit():
    having("purity of spirit", orc=UNDEAD).play("until Orc; Orc: attack Ana").asks(orc="2d20 dis")


def test_a_holy_nimbus_burns_only_foes():
    having("holy nimbus").play("Ana: use holy nimbus Orc, Bo; until Ana").has(orc=90, bo=100, ana=100)


# Bard


def test_inspiration_grows_with_the_bard():
    fight = having("bardic inspiration", 10).play("Ana: use bardic inspiration Bo; until Bo")
    fight.play("Bo: attack Orc; 4; Bo: inspiration").asks(bo="1d10")


def test_cutting_words_turn_a_hit_or_blunt_it():
    having("cutting words").play("until Orc; Orc: attack Bo; 8; Ana: cutting words; 2").has(
        ana="bardic inspiration=0"
    ).asks(bo="+attack")
    having("cutting words").play("until Orc; Orc: attack Bo; 19; 7; Ana: cutting words; 5").has(bo=98)


def test_countercharm_lasts_through_the_bards_next_turn():
    fight = (
        having("countercharm", orc=SCARE)
        .play("Ana: use countercharm Bo; Orc: use breath Bo")
        .asks(bo="2d20 adv")
    )
    fight.play("20 20; until Ana; Ana: end; Orc: use breath Bo").asks(bo="1d20")


def test_peerless_skill():
    having("peerless skill", 15).play("Ana: hide; 2; Ana: peerless skill; 8").has(ana="hiding")


# Sorcerer


def sorcerer(features, *spells, **others):
    return having(features, 6, spells=spells, **CHARMING, **others)


def test_a_font_of_magic_trades_slots_and_points():
    fight = sorcerer("font of magic", "shatter").asks(ana="-use make a level 2 slot")
    fight.play("Ana: cast shatter Orc; 20; all 1; Ana: use make a level 2 slot").has(ana="sorcery points=3")
    fight.play("until Ana; Ana: use burn a level 1 slot").has(ana="sorcery points=4")


def test_careful_spell():
    sorcerer("careful spell", "fireball").play(
        "Ana: use careful spell; Ana: cast fireball Orc, Bo; 2; all 1"
    ).has(orc=92, bo=96)


def test_heightened_spell():
    fight = sorcerer("heightened spell", "fireball").play(
        "Ana: use heightened spell Orc; Ana: cast fireball Orc, Imp"
    )
    fight.asks(orc="2d20 dis", imp="1d20").has(ana="sorcery points=3")


def test_a_quickened_spell_leaves_the_action_for_a_cantrip():
    fight = sorcerer("quickened spell", "fireball", "fire bolt")
    fight.play("Ana: use quickened spell; Ana: cast fireball Orc; 2; all 1").asks(
        ana="+cast fire bolt -cast fireball"
    )


def test_a_subtle_spell_cannot_be_countered():
    fight = sorcerer("subtle spell", "fire bolt", orc={"spells": ["counterspell"]})
    fight.play("Ana: use subtle spell; Ana: cast fire bolt Orc").asks(ana="1d20")


def test_a_twinned_spell_has_two_targets():
    fight = sorcerer("twinned spell", "fire bolt").play(
        "Ana: use twinned spell amount=1; Ana: cast fire bolt Orc, Imp"
    )
    fight.play("15; 1 1; 15; 2 2").has(orc=98, imp=96, ana="sorcery points=5")


@pytest.mark.parametrize("kind", ["distant", "extended"])
def test_other_metamagic_costs_its_point(kind):
    sorcerer(f"{kind} spell").play(f"Ana: use {kind} spell").has(ana="sorcery points=5")


def test_elemental_affinity_adds_to_one_roll_of_its_own_kind():
    rays = sorcerer("elemental affinity (fire)", "scorching ray").play("Ana: cast scorching ray Orc")
    rays.play("2; 15; 1 1; 15; 1 1").has(orc=93)
    sorcerer("elemental affinity (cold)", "fire bolt").play("Ana: cast fire bolt Orc; 15; 1 1").has(orc=98)


def test_dragon_wings_and_draconic_presence():
    sorcerer("dragon wings").play("Ana: use dragon wings").has(ana="winged")
    sorcerer("draconic presence").play("Ana: use draconic presence Orc; 12").has(
        orc="frightened", ana="sorcery points=1"
    )


# Warlock


def test_agonizing_blast_adds_to_each_beam():
    fight = having("agonizing blast, repelling blast", 5, spells=["eldritch blast"], **CHARMING)
    fight.play("Ana: cast eldritch blast Orc; 15; 1; 15; 1").has(orc=92)


def test_lifedrinker():
    having("lifedrinker", **CHARMING).play("Ana: attack Orc; 15; 1").has(orc=96)


def test_dark_ones_blessing_and_luck():
    having("dark one's blessing", 4, orc={"hp": 1}, **CHARMING).play("Ana: attack Orc; 15; 1").has(
        ana="temp 7"
    )
    having("dark one's own luck", orc=FIRE).play(f"{ORC_BREATHES}; 8; Ana: dark ones own luck; 7").has(ana=90)


def test_fiendish_resilience():
    having("fiendish resilience").play("Ana: use fiendish resilience as=cold; gm: hurt Ana 10 cold").has(
        ana=95
    )


def test_one_hurled_through_hell_comes_back_reeling():
    fight = (
        having("hurl through hell")
        .play("Ana: attack Orc; 15; Ana: add hurl through hell; 1")
        .has(orc="99, banished")
    )
    fight.play("until Ana; Ana: end; all 2").has(orc="79, -banished")


# Wizard


def test_sculpt_spells_spares_an_ally():
    having("sculpt spells", spells=["fireball"]).play("Ana: cast fireball Orc, Bo; 2; all 1").has(
        orc=92, bo=100
    )


def test_a_potent_cantrip_does_half_on_a_save():
    having("potent cantrip", spells=["sacred flame"]).play("Ana: cast sacred flame Orc; 20; 8").has(orc=96)


def test_empowered_evocation():
    fight = having("empowered evocation", spells=["fireball"], abilities={"int": 18})
    fight.play("Ana: cast fireball Orc, Imp; 2; 2; all 1").has(orc=88, imp=88)


def test_overchannel_is_free_only_once():
    blast = "Ana: cast burning hands Orc; Ana: overchannel; 2"
    fight = having("overchannel", spells=["burning hands"]).play(blast).has(orc=82, ana=100)
    fight.play(f"until Ana; {blast}").asks(ana="2d12")


# Species


def test_dwarven_resilience():
    fight = (
        having("dwarven resilience", orc=breath("con", damage="20 poison"))
        .play(ORC_BREATHES)
        .asks(ana="2d20 adv")
    )
    fight.play("1 1").has(ana=90)


def test_fey_ancestry_and_gnome_cunning():
    having("fey ancestry", orc=breath("wis", condition="charmed")).play(ORC_BREATHES).asks(ana="2d20 adv")
    having("gnome cunning", orc={"spells": ["bane"]}).play("until Orc; Orc: cast bane Ana").asks(
        ana="2d20 adv"
    )
    having("gnome cunning", orc=SCARE).play(ORC_BREATHES).asks(ana="1d20")


def test_a_halfling_rerolls_a_one():
    having("halfling luck").play("Ana: attack Orc; 1; 15; 4").has(orc=96)


def test_relentless_endurance_does_not_stop_an_outright_death():
    having("relentless endurance").play("gm: hurt Ana 150").has(ana="1, up").play("gm: hurt Ana 1").has(
        ana="coma"
    )
    having("relentless endurance").play("gm: hurt Ana 200").has(ana="dead")


def test_adrenaline_rush_large_form_and_powerful_build():
    having("adrenaline rush", 5).play("Ana: use adrenaline rush").has(ana="temp 3, adrenaline rush=2")
    having("large form").play("Ana: use large form; Ana: check athletics").asks(ana="2d20 adv")
    having("powerful build").play("until Orc; Orc: grapple Ana; 20; 1; until Ana; Ana: escape").asks(
        ana="2d20 adv"
    )


@pytest.mark.parametrize("kind", ["acid", "cold", "fire", "lightning", "poison"])
def test_a_breath_weapon(kind):
    fight = having(f"breath weapon ({kind})", 6, imp={"resist": [kind]})
    fight.play(f"Ana: use breath weapon {kind} Orc, Imp; 11; 10; 4 4 4").has(orc=94, imp=94)


# Several classes


def test_each_class_casts_with_its_own_ability():
    sheet = {"classes": {"wizard": 3, "cleric": 2}, "abilities": {"int": 16, "wis": 12}, "spell_dc": 14}
    sheet |= {"spells": ["bane", "grease"], "cast_with": {"bane": "wis"}}
    arena(sheet).play("Ana: cast grease Orc; 13").has(orc="prone")
    arena(sheet).play("Ana: cast bane Orc; 12").has(ana="-concentrating")
    arena(sheet, UNDEAD).play("Ana: use turn undead Orc; 12").has(orc="-turned")
