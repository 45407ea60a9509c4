"""The rules that differ in 2024, beside those of 2014 where that shows the difference."""

import pytest

import roundlog
from roundlog import campaign

from .arena import arena

MAGE = {"spells": ["misty step", "magic missile", "fire bolt", "shield"]}


def revised(ana=(), orc=(), bo=(), **top):
    return arena(ana, orc, bo, options={"edition": 2024}, **top)


def test_the_surprised_lose_no_turn():
    revised(surprised=["Ana"]).has(ana="-surprised").asks(ana="+attack")


def test_exhaustion_takes_two_from_each_d20_and_no_hp():
    fight = revised().play("gm: exhaustion Ana 4; Ana: attack Orc; 14; gm: save Ana con 10 damage=3; 17")
    fight.has(orc=100, ana="97, max 100")


def test_the_revived_have_one_less_level_of_exhaustion():
    fight = revised({"spells": ["revivify"]}).play(
        "gm: exhaustion Bo 1; gm: hurt Bo 200; Ana: cast revivify Bo"
    )
    fight.has(bo="1, -exhaustion")


@pytest.mark.parametrize(("roll", "state"), [(8, "grappled"), (9, "-grappled")])
def test_a_grapple_is_met_by_the_better_save(roll, state):
    fight = revised({"abilities": {"str": 16}}, {"abilities": {"dex": 18}})
    fight.play(f"Ana: grapple Orc; {roll}").has(orc=state)


def test_an_escape_is_against_the_same_dc():
    fight = (
        revised({"abilities": {"str": 16}}).play("Ana: grapple Orc; 2; Orc: escape; 12").has(orc="grappled")
    )
    fight.play("until Orc; Orc: escape; 13").has(orc="-grappled")


@pytest.mark.parametrize(("foe", "dice"), [("Ana", "1d20"), ("Bo", "2d20 dis")])
def test_the_grappled_attack_others_with_disadvantage(foe, dice):
    revised().play(f"Ana: grapple Orc; 2; Orc: attack {foe}").asks(orc=dice)


def test_a_monk_shoves_in_a_flurry_and_with_dexterity():
    fight = revised({"class": "monk", "level": 2, "abilities": {"dex": 18}})
    fight.play("Ana: use flurry of blows; Ana: shove Orc; 13; Ana: shove Imp; 14").has(
        orc="prone", imp="-prone"
    )
    fight.asks(ana="+attack")


def test_an_opportunity_attack_can_be_a_grapple():
    revised().play("Orc: react grapple Ana; 2").has(ana="grappled")


def test_the_shocked_lose_only_their_opportunity_attacks():
    fight = revised(orc=MAGE).play("gm: condition Orc shocked")
    with pytest.raises(roundlog.Refusal):
        fight.play("Orc: react attack Ana")
    fight.play("Ana: attack Orc; 10").asks(orc="+shield")


def test_one_slot_in_a_turn():
    fight = revised(MAGE).play("Ana: cast misty step").asks(ana="+cast fire bolt -cast magic missile")
    with pytest.raises(roundlog.Refusal, match="has spent a spell slot in this turn"):
        fight.play("Ana: cast magic missile Orc")
    fight.play("Ana: end; Orc: attack Ana; 10").asks(ana="+shield")


def test_a_spell_with_no_slot_leaves_room_for_one_with():
    revised(MAGE | {"innate": {"barkskin": 1}}).play("Ana: cast barkskin Bo").asks(ana="+cast magic missile")


def test_a_smite_is_the_turns_slot():
    paladin = {"class": "paladin", "level": 5, "spells": ["shield"]}
    fight = revised(paladin).play(
        "Ana: attack Orc; 10; Ana: add divine smite; 1; 1 1; Orc: react attack Ana; 10"
    )
    fight.asks(orc="1d8")


@pytest.mark.parametrize(("roll", "state"), [(14, "-invisible"), (15, "hiding")])
def test_hiding_needs_fifteen(roll, state):
    revised(orc={"skills": {"perception": 9}}).play(f"Ana: hide; {roll}").has(ana=state)


@pytest.mark.parametrize(("before", "dice"), [("", "2d20 dis"), ("Orc: cast see invisibility free", "1d20")])
def test_the_hidden_are_only_invisible(before, dice):
    revised(orc={"spells": ["see invisibility"]}).play(f"Ana: hide; 15; {before}; Orc: attack Ana").asks(
        orc=dice
    )


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        ("Ana: cast hold person Orc", "-hiding"),
        ("Ana: cast hypnotic pattern Orc", "hiding"),
        ("Ana: use subtle spell; Ana: cast hold person Orc", "hiding"),
    ],
)
def test_only_a_spell_with_words_gives_a_hider_away(lines, state):
    spells = ["hold person", "hypnotic pattern"]
    sorcerer = {"class": "sorcerer", "level": 5, "spells": spells, "features": ["subtle spell"]}
    revised(sorcerer).play(f"Ana: hide free; 15; {lines}; 20").has(ana=state)


def test_a_blow_that_strikes_a_mirror_image_is_no_miss_to_study():
    fight = revised({"features": ["studied attacks"]}, {"spells": ["mirror image"]})
    fight.play("Ana: end; Orc: cast mirror image; until Ana; Ana: attack Orc; 19; 6 6 6").has(
        orc="100, -studied"
    )


@pytest.mark.parametrize(("edition", "state"), [(2014, "1, up"), (2024, "1, stable")])
def test_relentless_endurance_resists_a_knockout_only_if_that_is_a_drop(edition, state):
    fight = arena(orc={"hp": 5, "features": ["relentless endurance"]}, options={"edition": edition})
    fight.play("Ana: attack Orc nonlethal; 10; 8").has(orc=state)


def test_a_knockout_earns_no_dark_ones_blessing():
    fight = revised({"features": ["dark one's blessing"]}, {"hp": 5})
    fight.play("Ana: attack Orc nonlethal; 10; 8; gm: hurt Ana 1").has(ana=99)


def test_someone_knocked_out_has_one_hp_until_they_are_healed():
    fight = revised(orc={"hp": 5}).play("Ana: attack Orc nonlethal; 10; 8").has(orc="1, stable")
    fight.play("gm: heal Orc 1").has(orc="2, up")


@pytest.mark.parametrize(("edition", "asked"), [(2014, {"orc": "+attack"}), (2024, {"ana": "+attack"})])
def test_a_potion_takes_an_action_or_a_bonus_action(edition, asked):
    fight = arena({"features": ["potion of healing"]}, options={"edition": edition})
    fight.play("gm: hurt Ana 10; Ana: use potion of healing Ana; 1 2").has(ana=95).asks(**asked)


@pytest.mark.parametrize(("edition", "state"), [(2014, "-concentrating"), (2024, "concentrating")])
def test_the_dc_to_concentrate_stops_at_thirty(edition, state):
    fight = arena({"spells": ["blur"], "saves": {"con": 11}}, options={"edition": edition})
    fight.play("Ana: cast blur; gm: hurt Ana 90; 19").has(ana=state)


@pytest.mark.parametrize(("edition", "hp"), [(2014, 100), (2024, 95)])
def test_stone_can_take_poison_damage(edition, hp):
    arena(options={"edition": edition}).play("gm: condition Imp petrified; gm: hurt Imp 10 poison").has(
        imp=hp
    )


@pytest.mark.parametrize(("edition", "sign"), [(2014, "-"), (2024, "+")])
def test_a_light_crossbow_can_be_in_the_off_hand(edition, sign):
    fight = arena({"weapons": ["dagger", "hand crossbow"], "attacks": 2}, options={"edition": edition})
    fight.play('Ana: attack Orc with="hand crossbow"; 2').asks(ana=f"{sign}offhand")


@pytest.mark.parametrize(("edition", "left"), [(2014, 4), (2024, 8)])
def test_a_long_rest_gives_back_half_of_the_hit_dice_or_all(edition, left):
    with roundlog.open(":memory:") as log:
        campaign.Rulebook(log).set_options({"edition": edition}, rules="srd5")
        party = campaign.Party(log)
        party.add([{"name": "Ana", "hp": 30, "ac": 15, "class": "fighter", "level": 8}], rules="srd5")
        party.do('spend Ana "hit dice" count=8')
        party.rest()
        assert party.character("Ana").gauges["hit dice left"] == left


def test_a_polymorphed_creature_keeps_its_type():
    fight = revised(
        {"spells": ["polymorph", "hold person"]}, {"type": "humanoid", "cr": "1"}, {"spells": ["hold person"]}
    )
    fight.play("Ana: cast polymorph Orc wolf; 2; until Bo; Bo: cast hold person Orc; 2").has(orc="paralyzed")


def test_a_quickened_spell_leaves_room_only_for_a_cantrip():
    sorcerer = {"class": "sorcerer", "level": 5, "features": ["quickened spell"]} | MAGE
    fight = revised(sorcerer).play("Ana: use quickened spell; Ana: cast fire bolt Orc; 2")
    fight.asks(ana="+cast fire bolt -cast magic missile")


def test_a_hero_who_was_knocked_out_fails_no_death_save_by_dropping():
    fight = revised(bo={"hp": 5}).play("Ana: end; Orc: attack Bo nonlethal; 10; 8; gm: hurt Bo 2")
    fight.has(bo="0, coma").play("until Bo; 1").has(bo="coma")


def test_a_foe_slayers_mark_is_a_d10():
    fight = revised({"spells": ["hunter's mark"], "features": ["foe slayer"]})
    fight.play("Ana: cast hunters mark Orc; Ana: attack Orc; 10; 1; 10").has(orc=89)


def test_one_who_is_in_an_arcane_hand_attacks_its_caster_with_disadvantage():
    fight = revised({"spells": ["arcane hand"]}).play("Ana: cast arcane hand Orc grasp; 2; until Orc")
    fight.play("Orc: attack Ana").asks(orc="2d20 dis")


@pytest.mark.parametrize("hp", [1, 3])
def test_a_knockout_is_never_told_as_a_drop_to_no_hp(hp):
    table = revised(orc={"hp": hp}).play("Ana: attack Orc nonlethal; 10")
    story = " ".join(table.fight.do("Ana: roll 8").narration)
    assert "knocked out" in story
    assert "→ 0" not in story
    table.has(orc="1, stable, prone")


def test_heat_metal_needs_sight_only_as_it_is_cast():
    fight = revised({"spells": ["heat metal"]}).play("gm: condition Imp invisible")
    with pytest.raises(roundlog.Refusal, match="must see"):
        fight.play("Ana: cast heat metal Imp")
    fight.play("Ana: cast heat metal Orc; 1 1; gm: condition Orc invisible; until Orc; until Ana")
    fight.play("Ana: use heat metal Orc; 2 2").has(orc=94)


def test_a_graze_knocks_out_one_whom_the_attack_was_to_spare():
    fighter = {"class": "fighter", "level": 1, "abilities": {"str": 16}, "actions": None}
    armed = fighter | {"weapons": ["greatsword"], "masteries": ["greatsword"]}
    revised(armed, {"hp": 3}).play("Ana: attack Orc nonlethal; 2").has(orc="1, stable")
    revised(armed, {"hp": 3}).play("Ana: attack Orc; 2").has(orc="0, dead")


@pytest.mark.parametrize(("ac", "roll", "is_offered"), [(12, 12, False), (14, 13, True), (14, 14, False)])
def test_shield_is_offered_under_barkskin_only_if_it_would_turn_the_hit(ac, roll, is_offered):
    fight = revised({"spells": ["barkskin", "shield"], "ac": ac})
    fight.play(f"Ana: cast barkskin Ana; Ana: end; Orc: attack Ana; {roll}")
    if is_offered:
        fight.play("Ana: shield").has(ana="100, shielded")
    else:
        fight.play("4").has(ana=96)


def slowed_fighter():
    fight = revised({"features": ["action surge", "second wind"], "level": 2})
    return fight.play("gm: hurt Ana 20; gm: condition Ana slowed")


@pytest.mark.parametrize("lines", ["Ana: dodge; Ana: use action surge", "Ana: use action surge; Ana: dodge"])
def test_a_surge_gives_the_slowed_no_bonus_action_after_an_action(lines):
    slowed_fighter().play(lines).asks(ana="+attack -use second wind")


def test_the_slowed_cannot_waste_a_surge_after_a_bonus_action():
    slowed_fighter().play("Ana: use second wind; 5").asks(orc="+attack")


def test_one_who_escapes_the_tentacles_can_leave_before_their_turn_ends():
    def struggle(roll):
        fight = revised({"spells": ["black tentacles"]})
        return fight.play(f"Ana: cast black tentacles Orc; 2; all 1; until Orc; Orc: escape; {roll}")

    struggle(20).play("gm: clear Orc black tentacles").has(orc="97, -restrained").asks(bo="+attack")
    struggle(20).play("Orc: end; 2; all 1").has(orc="94, restrained")
    struggle(2).play("2; all 1").has(orc="94, restrained")
