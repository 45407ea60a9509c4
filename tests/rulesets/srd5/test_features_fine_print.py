"""The clauses of features that are easy to miss, in both editions."""

import pytest

import roundlog
from roundlog import Refusal, campaign
from roundlog.importers import SheetWarning

from .arena import arena

REVISED = {"options": {"edition": 2024}}
UNWRITTEN = dict.fromkeys(("spell_dc", "spell_attack", "spell_bonus"))  # so that they are worked out
in_both = pytest.mark.parametrize("rules", [{}, REVISED], ids=["2014", "2024"])


def hero(name, level, *features, **sheet):
    return {"class": name, "level": level, "features": features, "actions": [], **sheet}


@in_both
def test_a_druid_who_falls_asleep_takes_their_own_form(rules):
    fight = arena(hero("druid", 8), **rules).play("Ana: use wild shape wolf; gm: condition Ana unconscious")
    fight.has(ana="100, unconscious, -wild shape")


def test_a_champion_keeps_their_criticals_in_a_wild_shape():
    sheet = {"classes": {"druid": 2, "fighter": 3}, "subclass": "champion"}
    arena(sheet, **REVISED).play("Ana: use wild shape wolf; Ana: attack Orc; 19 19").asks(ana="4d4")


@pytest.mark.parametrize(("kind", "hp"), [("fire", 93), ("cold", 97)])
def test_an_affinity_goes_by_the_kind_that_was_chosen(kind, hp):
    sheet = hero("sorcerer", 6, "elemental affinity (fire)", abilities={"cha": 18}, spells=["chromatic orb"])
    arena(sheet, **REVISED).play(f"Ana: cast chromatic orb Orc {kind}; 15; all 1").has(orc=hp)


@pytest.mark.parametrize(("mood", "dice"), [("frightened", "2d20 adv"), ("charmed", "1d20")])
def test_a_save_is_against_the_condition_that_was_chosen(mood, dice):
    fight = arena({"features": ["draconic presence"], "level": 18}, orc={"features": ["brave"]})
    fight.play(f"Ana: use draconic presence Orc {mood}").asks(orc=dice)


@in_both
@pytest.mark.parametrize(("sheet", "least"), [({"bonuses": {"saves": 1}}, 9), (hero("monk", 14), 5)])
def test_a_bonus_to_every_save_helps_a_death_save(sheet, least, rules):
    fight = arena(bo=sheet, **rules).play(f"gm: hurt Bo 100; until Bo; {least}")
    fight.has(bo="death saves made=1")


def test_a_twenty_is_only_a_success_for_one_who_cannot_be_healed():
    fight = arena({"spells": ["chill touch"]}, bo={"hp": 5})
    fight.play("Ana: cast chill touch Bo; 15; 8; until Bo; 20").has(bo="coma, death saves made=1")


@in_both
def test_a_thirsting_blade_is_only_the_pact_weapon(rules):
    sheet = hero("warlock", 5, "thirsting blade", weapons=["shortbow", "Thorn (rapier)", "mace"])
    fight = arena(sheet, **rules).play("Ana: attack Orc with=thorn; 2").asks(ana="+use thorn -use mace")
    fight.play("Ana: attack Orc; 2").asks(orc="+attack")
    arena(sheet, **rules).play("Ana: attack Orc with=shortbow; 2").asks(orc="+attack")


def test_a_pact_weapon_is_magical_in_2014_and_uses_charisma_in_2024():
    sheet = hero("warlock", 3, "pact of the blade", weapons=["mace"], abilities={"cha": 18})
    arena(sheet, {"immune": ["nonmagical bludgeoning"]}).play("Ana: attack Orc; 15; 3").has(orc=97)
    arena(sheet, **REVISED).play("Ana: attack Orc; 6; 3").has(orc=93)


def test_a_devouring_blade_strikes_three_times():
    fight = arena(hero("warlock", 12, "thirsting blade", "devouring blade", weapons=["mace"]), **REVISED)
    fight.play("Ana: attack Orc; 15; 1; " * 3).has(orc=97).asks(orc="+attack")


@in_both
@pytest.mark.parametrize(("face", "hp"), [(20, 100), (2, 97)])
def test_evasion_answers_a_potent_cantrip(face, hp, rules):
    fight = arena(
        {"features": ["potent cantrip"], "spells": ["sacred flame"]}, {"features": ["evasion"]}, **rules
    )
    fight.play(f"Ana: cast sacred flame Orc; {face}" + "; 6" * (face < 20)).has(orc=hp)


@pytest.mark.parametrize("first", ["heightened spell Orc", "distant spell", "extended spell"])
def test_a_spell_takes_one_kind_of_metamagic(first):
    kinds = "heightened spell", "distant spell", "extended spell", "subtle spell"
    fight = arena(hero("sorcerer", 9, *kinds, spells=["fire bolt"])).play(f"Ana: use {first}")
    fight.asks(ana=" ".join(f"-use {kind}" for kind in kinds))
    fight.play("Ana: cast fire bolt Orc; 2").asks(ana="+use subtle spell")


@pytest.mark.parametrize(("face", "is_cast"), [(14, False), (13, True)])
def test_a_jack_of_all_trades_is_better_at_countering(face, is_cast):
    fight = arena({"spells": ["cone of cold"]}, hero("bard", 5, spells=["counterspell"], spell_bonus=0))
    fight.play(f"Ana: cast cone of cold Imp; Orc: counterspell; {face}")
    fight.asks(**{"imp": "1d20"} if is_cast else {"orc": "+end"})


@pytest.mark.parametrize(
    ("sheet", "check", "total"),
    [
        (hero("bard", 5), "int", 11),
        (hero("bard", 5), "arcana", 11),
        (hero("fighter", 7, subclass="champion"), "str", 12),
        (hero("fighter", 7, subclass="champion"), "athletics", 12),
        ({"classes": {"bard": 2, "fighter": 7}, "subclass": "champion"}, "con", 12),
        (hero("fighter", 1, species="wood elf"), "perception", 12),
        (hero("fighter", 1, species="half-orc"), "intimidation", 12),
    ],
)
def test_what_is_added_to_a_check(sheet, check, total):
    fight = arena(sheet).play(f"Ana: check {check}").fight
    assert f"rolls {total} " in "\n".join(fight.do("Ana: roll 10").narration)


def test_nobody_has_two_heroic_inspirations():
    fight = arena(hero("fighter", 10, subclass="champion", species="human", weapons=["mace"]), **REVISED)
    fight.play("Ana: attack Orc; 2; Ana: heroic warrior; 2").asks(ana="+attack -resourceful")
    fight.has(ana="heroic inspiration=0").play("until Ana").has(ana="heroic inspiration=1")


@pytest.mark.parametrize("feature", ["divine strike", "primal strike", "colossus slayer"])
def test_a_fist_is_no_weapon_in_2024(feature):
    fight = arena({"features": [feature], "weapons": ["unarmed strike"], "actions": []}, **REVISED)
    fight.play("gm: hurt Orc 1; Ana: attack Orc; 15").has(orc=98)


@in_both
def test_a_thrown_spear_is_in_one_hand(rules):
    fight = arena(hero("fighter", 1, weapons=["spear"]), **rules)
    fight.play("Ana: attack Orc ranged two_handed; 15").asks(ana="1d6")


@in_both
def test_an_off_hand_attack_follows_any_light_weapon_of_the_action(rules):
    fight = arena(hero("fighter", 5, weapons=["longsword", "dagger", "scimitar"]), **rules)
    fight.play("Ana: attack Orc with=dagger; 2; Ana: attack Orc with=longsword; 2").asks(ana="+offhand")


@pytest.mark.parametrize("check", ["int", "perception"])
def test_less_is_added_to_a_check_in_2024(check):
    fight = arena(hero("bard", 5, species="wood elf"), **REVISED).play(f"Ana: check {check}").fight
    assert f"rolls {11 if check == 'perception' else 10} " in "\n".join(fight.do("Ana: roll 10").narration)


def test_a_stat_block_counts_the_beams_of_the_heros_level():
    block = arena(hero("warlock", 11, spells=["eldritch blast"])).fight.stat_blocks("Ana")["ana"]
    said = {each.name: each.figures for section in block.sections for each in section.entries}
    assert said["Eldritch blast"].endswith("3 at this level")


@in_both
def test_a_heightened_spell_waits_for_a_save_in_the_targets_turn(rules):
    fight = arena(hero("sorcerer", 9, "heightened spell", spells=["web"]), **rules)
    fight.play("Ana: use heightened spell Orc; Ana: cast web Orc; Ana: end").asks(orc="2d20 dis")


def test_a_countered_spell_uses_up_its_metamagic_and_its_affinity():
    features = "quickened spell", "elemental affinity (fire)"
    sheet = hero("sorcerer", 6, *features, abilities={"cha": 18}, spells=["fireball", "ray of frost"])
    fight = arena(sheet, {"spells": ["counterspell"]})
    fight.play("Ana: use quickened spell; Ana: cast fireball Orc; Orc: counterspell")
    fight.play("Ana: cast ray of frost Orc; 15; 1 1").has(orc=98)


def test_a_countered_spell_still_ends_invisibility():
    seer = {"spells": ["counterspell"], "features": ["truesight"]}
    fight = arena({"spells": ["invisibility", "fireball"]}, seer)
    fight.play("Ana: cast invisibility Ana; Orc: allow; until Ana").has(ana="invisible")
    fight.play("Ana: cast fireball Orc; Orc: counterspell").has(ana="-invisible")


def test_a_slot_that_a_counterspell_gives_back_is_not_recalled_too():
    sheet = {"features": ["boon of spell recall"], "spells": ["fireball"]}
    fight = arena(sheet, {"spells": ["counterspell"]}, **REVISED)
    fight.play("Ana: cast fireball Orc; Orc: counterspell; 1").asks(orc="+attack")


@pytest.mark.parametrize("name", ["fighter", "wizard"])
@pytest.mark.parametrize(("face", "hp"), [(13, 88), (14, 94)])
def test_a_tieflings_rebuke_is_of_the_second_level_and_goes_by_charisma(name, face, hp):
    sheet = hero(name, 5, species="tiefling", abilities={"cha": 16})
    fight = arena(sheet | UNWRITTEN).play("until Orc; Orc: attack Ana; 15; 3; Ana: hellish rebuke")
    fight.play(f"{face}; 4 4 4").has(orc=hp, ana="hellish rebuke=0, darkness=1")


@pytest.mark.parametrize("how", [{"spellcasting": "wis"}, {"cast_with": {"faerie fire": "wis"}}])
@pytest.mark.parametrize(("face", "is_lit"), [(13, True), (14, False)])
def test_an_elfs_lineage_spell_needs_no_slot_and_no_casting_class(how, face, is_lit):
    sheet = hero("fighter", 5, species="drow elf", abilities={"wis": 16}, innate={"faerie fire": 1}, **how)
    fight = arena(sheet | UNWRITTEN, **REVISED).play(f"Ana: cast faerie fire Orc; {face}; until Bo")
    fight.has(ana="faerie fire=0").play("Bo: attack Orc").asks(bo="2d20 adv" if is_lit else "1d20")


def test_a_hero_whose_class_casts_nothing_is_asked_for_the_ability_of_their_spells():
    with pytest.warns(SheetWarning, match=r"Name the ability.*DC is 10 and their attacks get \+0"):
        arena(hero("fighter", 5, innate={"faerie fire": 1}) | UNWRITTEN)


def test_a_goliaths_lineage_gives_its_boon():
    fight = arena(hero("fighter", 1, species="fire goliath", weapons=["mace"]), **REVISED)
    fight.play("Ana: attack Orc; 15; Ana: add fires burn; 3; 7").has(orc=90)


@pytest.mark.parametrize(
    ("rules", "size", "is_pushed"), [({}, "huge", True), (REVISED, "large", True), (REVISED, "huge", False)]
)
def test_whom_a_repelling_blast_can_push(rules, size, is_pushed):
    fight = arena(hero("warlock", 2, "repelling blast", spells=["eldritch blast"]), {"size": size}, **rules)
    fight.play("Ana: cast eldritch blast Orc; 15")
    assert ("may be pushed" in " ".join(fight.fight.do("Ana: roll 5").narration)) == is_pushed


@pytest.mark.parametrize(("rules", "dice", "hp"), [({}, "", 90), (REVISED, "; 5", 85)], ids=["2014", "2024"])
def test_a_lifedrinker_drinks_through_a_blade_and_not_a_bow(rules, dice, hp):
    sheet = hero("warlock", 12, "thirsting blade", "lifedrinker", weapons=["mace", "shortbow"])
    sheet["abilities"] = {"cha": 18}
    fight = arena(sheet, **rules).play(f"Ana: attack Orc; 15; 1{dice}; Ana: attack Orc; 15; 1")
    fight.has(orc=hp)
    arena(sheet, **rules).play("Ana: attack Orc with=shortbow; 15; 1").has(orc=99).asks(orc="+attack")


@pytest.mark.parametrize(("features", "dice"), [([], "2d20 dis"), (["boon of truesight"], "1d20")])
def test_a_boon_of_truesight_sees_through_a_blur(features, dice):
    fight = arena({"features": features}, {"spells": ["blur"]}, **REVISED)
    fight.play("until Orc; Orc: cast blur; until Ana; Ana: attack Orc").asks(ana=dice)


@pytest.mark.parametrize(
    ("how", "left"),
    [
        ("", "hunter's mark=2, level 1 slots=4, level 2 slots=2"),
        ("level=1", "hunter's mark=3, level 1 slots=3, level 2 slots=2"),
        ("level=2", "hunter's mark=3, level 1 slots=4, level 2 slots=1"),
    ],
)
def test_a_ranger_who_names_a_slot_keeps_their_free_marks(how, left):
    arena(hero("ranger", 5), **REVISED).play(f"Ana: cast hunters mark Orc {how}").has(ana=left)


def test_a_free_casting_is_no_way_to_a_second_slot_in_a_turn():
    fight = arena(hero("ranger", 5, spells=["cure wounds"]), **REVISED).play("Ana: cast cure wounds Bo; 1 1")
    with pytest.raises(Refusal):
        fight.play("Ana: cast hunters mark Orc level=1")
    fight.play("Ana: cast hunters mark Orc").has(ana="hunter's mark=2, level 1 slots=3")


def test_a_tiefling_warlock_can_rebuke_from_a_pact_slot_first():
    fight = arena(hero("warlock", 5, species="tiefling", spells=["hellish rebuke"]))
    fight.play("until Orc; Orc: attack Ana; 15; 3; Ana: hellish rebuke level=3; 1; all 1")
    fight.has(orc=96, ana="hellish rebuke=1, level 3 slots=1")


@in_both
def test_a_quickened_spell_can_spare_its_free_casting_too(rules):
    sheet = hero("sorcerer", 5, "quickened spell", spells=["bless"], innate={"bless": 1})
    fight = arena(sheet, **rules).play("Ana: use quickened spell; Ana: cast bless Bo level=2")
    fight.has(ana="bless=1, level 2 slots=2")


@pytest.mark.parametrize(
    "spell", ["hold person Orc, Imp", "scorching ray Orc, Orc, Imp, Imp", "invisibility Ana, Bo"]
)
def test_a_named_slot_buys_no_more_targets_than_its_level_has(spell):
    fight = arena(hero("wizard", 5, spells=["hold person", "scorching ray", "invisibility"]))
    assert "casts it at level 3" in " ".join(fight.fight.do(f"Ana: cast {spell} level=2").narration)
    fight.has(ana="level 2 slots=3, level 3 slots=1")


def test_more_targets_than_a_free_casting_has_take_a_higher_slot():
    fight = arena(hero("wizard", 5, spells=["hold person"], innate={"hold person": 1}))
    fight.play("Ana: cast hold person Orc, Imp").has(ana="hold person=1, level 3 slots=1")


@pytest.mark.parametrize(("how", "hp", "slots"), [("", 94, 3), ("level=2", 92, 2)])
def test_a_mastered_spell_takes_a_slot_only_to_be_cast_higher(how, hp, slots):
    fight = arena(hero("wizard", 18, spells=["magic missile"], innate={"magic missile": 0}))
    fight.play(f"Ana: cast magic missile Orc {how}; all 1")
    fight.has(orc=hp, ana=f"level 1 slots=4, level 2 slots={slots}")


@pytest.mark.parametrize(("level", "left"), [(19, 0), (20, 1)])
def test_a_signature_spell_comes_back_on_a_short_rest(level, left):
    with roundlog.open(":memory:") as log:
        party = campaign.Party(log)
        wizard = hero("wizard", level, hp=80, ac=12, innate={"fireball": 1, "misty step": 1})
        party.add([wizard | {"name": "Ana"}], rules="srd5")
        for line in ("spend Ana fireball", 'spend Ana "misty step"'):
            party.do(line)
        party.rest(short=True)
        uses = party.character("Ana").gauges
    assert (uses["fireball left"], uses["misty step left"]) == (left, 0)


@pytest.mark.parametrize(
    ("name", "order", "skill", "is_added"),
    [
        ("cleric", "Divine Order: Thaumaturge", "religion", True),
        ("cleric", "thaumaturge", "nature", False),
        ("druid", "magician", "nature", True),
        ("druid", "warden", "nature", False),
    ],
)
def test_a_learned_order_adds_wisdom_to_its_lore(name, order, skill, is_added):
    fight = arena(hero(name, 1, order, abilities={"wis": 16}), **REVISED).play(f"Ana: check {skill}")
    assert ("13" in " ".join(fight.fight.do("Ana: roll 10").narration)) == is_added


def test_an_attack_called_unarmed_strike_is_one():
    fist = {"name": "unarmed strike", "to_hit": 5, "damage": "1d6 bludgeoning"}
    monk = {"features": ["ki", "flurry of blows", "open hand technique"], "level": 3, "actions": [fist]}
    table = arena(ana=monk).play("Ana: attack Orc; 2; Ana: use flurry of blows; Ana: attack Orc; 15")
    table.asks(ana="+add open hand technique")


@in_both
def test_a_holy_nimbus_is_sunlight_to_whoever_is_in_it(rules):
    fight = arena({"features": ["holy nimbus"]}, {"features": ["sunlight sensitivity"]}, **rules)
    fight.play("Ana: use holy nimbus Orc; until Orc; Orc: attack Ana").asks(orc="2d20 dis").play("2 2")
    fight.play("gm: clear Orc holy nimbus; until Ana; until Orc; Orc: attack Ana").asks(orc="1d20")


def test_a_holy_nimbus_burns_a_vampire_twice():
    fight = arena({"features": ["holy nimbus"]}, {"features": ["vampire weaknesses"]})
    fight.play("Ana: use holy nimbus Orc; until Orc").has(orc=70)


@pytest.mark.parametrize(("resists", "hp"), [([], 92), (["slashing"], 94), (["slashing", "fire"], 96)])
def test_transferred_damage_can_be_resisted(resists, hp):
    fight = arena(orc={"features": ["damage transfer"]}, bo={"resist": resists})
    fight.play('gm: condition Bo grappled from=orc; Ana: attack Orc extra="1d8 fire"; 15; 8; 8')
    fight.has(orc=92, bo=hp)


def test_a_blessed_healer_gains_nothing_from_one_who_cannot_be_healed():
    fight = arena(hero("cleric", 6, subclass="life")).play("gm: hurt Ana 50; gm: hurt Bo 50")
    fight.play("gm: condition Bo chilled; Ana: cast cure wounds Bo; 1").has(ana=50, bo=50)
