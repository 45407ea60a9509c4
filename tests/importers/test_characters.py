import json
from pathlib import Path

import msgspec
import pytest

import roundlog
from roundlog import Refusal, campaign, importers
from roundlog.core.rulesets.srd5.heroes.playing import played
from roundlog.core.rulesets.srd5.sheet import Sheet
from tests.rulesets.srd5.arena import arena

SAMPLES = Path(__file__).parent / "characters"


@pytest.fixture
def tamsin():
    return json.loads((SAMPLES / "foundry.json").read_bytes())


@pytest.fixture
def orrin():
    return json.loads((SAMPLES / "beyond.json").read_bytes())["data"]


def imported(document, rules="srd5"):
    [one] = importers.read_sheets(json.dumps(document).encode(), "hero.json", rules=rules)
    return one


def previewed(document):
    with roundlog.open(":memory:") as log:
        return campaign.Party(log).preview(json.dumps(document).encode(), rules="srd5")


def as_played(document):
    own = {key: value for key, value in imported(document).sheet.items() if key not in ("name", "hp")}
    return played(msgspec.convert(own, Sheet), 2014)


def attacks(document):
    return {each.name: (each.to_hit, each.damage) for each in as_played(document).actions}


def item(actor, name):
    return next(each for each in actor["items"] if each["name"] == name)


def test_a_foundry_actor_becomes_a_short_sheet(tamsin):
    assert imported(tamsin).sheet == {
        "name": "Tamsin",
        "hp": 43,  # 10 + 6 + 9 + 6 + 2, and 2 a level
        "ac": 20,
        "hero": True,
        "class": "paladin",
        "level": 5,
        "subclass": ["Oath of Devotion"],
        "species": "mountain dwarf",
        "edition": 2014,
        "origin": "foundry:Qx7Tamsin",
        "abilities": {"str": 16, "dex": 12, "con": 14, "int": 8, "wis": 10, "cha": 15},
        "armor": ["half plate", "shield"],
        "features": ["goat whisperer", "defense"],
        "proficient": ["athletics"],
        "bonuses": {"saves": 1},
        "weapons": ["+1 warhammer", "javelin"],
        "spells": ["bless"],
        "resist": ["poison"],
    }


def test_darts_do_not_come_before_a_real_weapon(tamsin):
    dart = json.loads(json.dumps(item(tamsin, "Javelin"))) | {"name": "Dart"}
    dart["system"]["type"]["baseItem"], dart["system"]["equipped"] = "dart", True
    tamsin["items"].insert(0, dart)
    assert "warhammer" in imported(tamsin).sheet["weapons"][0]
    assert "dart" in attacks(tamsin)


def test_it_plays_with_the_figures_that_foundry_shows(tamsin):
    sheet = as_played(tamsin)
    assert attacks(tamsin) == {"+1 warhammer": (7, "1d8+4 bludgeoning"), "javelin": (6, "1d6+3 piercing")}
    assert sheet.saves == {"str": 4, "dex": 2, "con": 3, "int": 0, "wis": 4, "cha": 6}
    assert (sheet.slots, sheet.attacks, sheet.spell_dc) == ((4, 2), 2, 13)


def test_whatever_was_not_understood_is_named(tamsin):
    told = " ".join(previewed(tamsin).warnings).lower()
    assert all(name in told for name in ("humming boots", "heroism", "goat whisperer"))
    assert "ring of protection" not in told


def test_an_item_that_is_not_attuned_gives_nothing(tamsin):
    item(tamsin, "Ring of Protection")["system"]["attuned"] = False
    sheet = imported(tamsin).sheet
    assert (sheet["ac"], sheet.get("bonuses")) == (19, None)


@pytest.mark.parametrize(
    ("written", "ac"),
    [
        ({"calc": "flat", "flat": 17}, 17),
        ({"calc": "natural", "flat": 13}, 17),
        ({"calc": "unarmoredBarb"}, 17),
        ({"calc": "custom", "formula": "12 + @abilities.cha.mod"}, 18),
    ],
)
def test_each_of_foundrys_ways_to_count_ac(tamsin, written, ac):
    tamsin["system"]["attributes"]["ac"] = written
    assert imported(tamsin).sheet["ac"] == ac


def test_full_hp_that_was_typed_into_foundry_wins(tamsin):
    tamsin["system"]["attributes"]["hp"]["max"] = 50
    assert imported(tamsin).sheet["hp"] == 50


def test_a_formula_that_cannot_be_read_is_named(tamsin):
    tamsin["system"]["bonuses"] = {"mwak": {"damage": "1d4"}}
    assert any('"1d4"' in warning for warning in imported(tamsin).warnings)


def test_a_feature_that_we_play_does_not_count_twice(tamsin):
    change = {"key": "system.bonuses.mwak.damage", "mode": 2, "value": "2"}
    dueling = {"name": "Dueling", "type": "feat", "effects": [{"transfer": True, "changes": [change]}]}
    tamsin["items"].append(dueling)
    assert attacks(tamsin)["+1 warhammer"] == (7, "1d8+6 bludgeoning")


def test_a_weapon_keeps_its_own_name_and_its_extra_damage(tamsin):
    hammer = item(tamsin, "Warhammer +1")
    hammer["name"] = "Cinder"
    fire = {"number": 2, "denomination": 6, "types": ["fire"]}
    hammer["system"]["activities"]["a1"]["damage"]["parts"] = [fire]
    assert attacks(tamsin)["cinder"] == (7, "1d8+4 bludgeoning plus 2d6 fire")


def test_a_weapon_that_is_not_the_tables_becomes_an_action(tamsin):
    item(tamsin, "Warhammer +1")["system"]["activities"]["a1"]["attack"]["ability"] = "cha"
    assert attacks(tamsin)["warhammer +1"] == (6, "1d8+3 bludgeoning")


def test_a_weapon_without_proficiency_lacks_the_bonus(tamsin):
    tamsin["system"]["traits"]["weaponProf"]["value"] = ["sim"]
    assert attacks(tamsin)["warhammer +1"] == (4, "1d8+4 bludgeoning")


def test_an_enchantment_counts_but_a_spell_on_a_weapon_does_not(tamsin):
    def enchantment(name, bonus):
        changes = [{"key": "system.magicalBonus", "mode": 4, "value": bonus}]
        return {"name": name, "type": "enchantment", "origin": "Item.x", "changes": changes}

    item(tamsin, "Javelin")["effects"] = [enchantment("Weapon +2", "2"), enchantment("Bless", "3")]
    assert attacks(tamsin)["+2 javelin"] == (8, "1d6+5 piercing")


def test_a_class_that_we_lack_keeps_its_figures(tamsin):
    item(tamsin, "Paladin")["name"] = "Lamplighter"
    sheet = as_played(tamsin)
    assert (sheet.hit_dice, sheet.slots, sheet.spell_dc, sheet.saves["cha"]) == ("5d10", (4, 2), 13, 6)
    assert any('"lamplighter" is not built in' in warning for warning in previewed(tamsin).warnings)


def test_a_character_from_beyond_is_added_up_from_their_modifiers(orrin):
    sheet, full = imported(orrin).sheet, as_played(orrin)
    assert (sheet["name"], sheet["hp"], sheet["ac"]) == ("Orrin", 43, 14)
    assert list(sheet["classes"].items()) == [("fighter", 2), ("wizard", 3)]
    assert (sheet["features"], sheet["origin"]) == (["archery"], "dndbeyond:4711")
    assert sheet["spells"] == ["fire bolt", "magic missile", "hideous laughter"]
    assert attacks(orrin) == {"+1 light crossbow": (8, "1d8+3 piercing")}
    assert (full.saves, full.slots, full.spell_dc) == ({"str": 2, "con": 5}, (4, 2), 14)


def test_the_services_wrapper_makes_no_difference(orrin):
    assert importers.read_sheets(SAMPLES / "beyond.json", rules="srd5")[0].sheet == imported(orrin).sheet


def test_an_attuned_item_from_beyond_counts_once(orrin):
    orrin["inventory"][3]["isAttuned"] = True
    assert (imported(orrin).sheet["ac"], as_played(orrin).saves["con"]) == (15, 6)


def test_what_was_overridden_on_beyond_wins(orrin):
    orrin |= {"overrideHitPoints": 60, "overrideStats": [{"id": 1, "value": 19}]}
    orrin["characterValues"] = [{"typeId": 1, "value": 18}]
    sheet = imported(orrin).sheet
    assert (sheet["hp"], sheet["ac"], sheet["abilities"]["str"]) == (60, 18, 19)


def test_a_subclass_that_casts_has_its_slots_written_out(orrin):
    fighter = orrin["classes"][1]
    casts = {"name": "Spell Knight", "canCastSpells": True, "spellCastingAbilityId": 4}
    orrin["classes"] = [fighter | {"level": 7, "subclassDefinition": casts}]
    assert (as_played(orrin).slots, as_played(orrin).spell_dc) == ((4, 2), 14)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"type": "npc"}, "only characters"),
        ({"items": []}, "no class yet"),
        ({"items": [{"name": "Bard", "type": "class", "system": {"levels": "many"}}]}, "levels"),
    ],
)
def test_an_actor_that_cannot_be_read_is_refused_with_the_cause(tamsin, change, cause):
    with pytest.raises(Refusal, match=cause):
        imported(tamsin | change)


def test_a_private_character_is_refused_with_the_way_out():
    with pytest.raises(Refusal) as refused:
        imported({"success": False, "message": "Unauthorized", "data": None})
    assert "Public" in refused.value.hint


def test_another_rule_system_cannot_take_them(tamsin):
    with pytest.raises(Refusal, match="fifth-edition character"):
        imported(tamsin, rules="chimera")


def test_importing_again_keeps_the_character_and_their_wounds(tamsin):
    with roundlog.open(":memory:") as log:
        party = campaign.Party(log)
        party.add(json.dumps(tamsin).encode(), rules="srd5")
        party.do("hurt Tamsin 10")
        item(tamsin, "Paladin")["system"]["levels"] = 6
        party.add(json.dumps(tamsin).encode(), rules="srd5", update=True)
        [her] = party.characters()
    assert (her.hp, her.max_hp, her.sheet["level"]) == (41, 51, 6)


def test_imported_characters_fight_to_an_end(tamsin, orrin):
    sides = [
        imported(each).sheet | {"side": side, "auto": True} for side, each in (("a", tamsin), ("b", orrin))
    ]
    with roundlog.open(":memory:") as log:
        assert log.start({"rules": "srd5", "fighters": sides}, seed=1).status().phase == "ended"


def test_a_score_may_have_a_decimal_point_but_must_be_there(tamsin):
    tamsin["system"]["abilities"]["str"]["value"] = 16.0
    assert imported(tamsin).sheet["abilities"]["str"] == 16
    tamsin["system"]["abilities"]["str"]["value"] = None
    with pytest.raises(Refusal, match="Strength"):
        imported(tamsin)


def test_a_choice_that_the_file_does_not_make_is_named(tamsin):
    tamsin["items"].remove(item(tamsin, "Fighting Style: Defense"))
    assert any("fighting style" in warning for warning in imported(tamsin).warnings)


def test_a_spell_with_an_ability_of_its_own_keeps_it(tamsin):
    item(tamsin, "Bless")["system"]["ability"] = "int"
    assert imported(tamsin).sheet["cast_with"] == {"bless": "int"}


def test_a_weapon_with_its_owners_figures_is_still_that_weapon(tamsin):
    weapon = next(each for each in tamsin["items"] if each["type"] == "weapon")
    weapon["name"] = "Oathkeeper"
    weapon["system"] = {
        "type": {"value": "martialM", "baseItem": "greatsword"},
        "proficient": 1,
        "damage": {"base": {"number": 2, "denomination": 6, "types": ["slashing"], "bonus": "1"}},
        "activities": {"a": {"type": "attack", "attack": {"ability": "cha"}}},
    }
    tamsin["system"]["traits"]["weaponProf"]["mastery"] = {"value": ["greatsword"]}
    [own] = [each for each in as_played(tamsin).actions if each.name == "oathkeeper"]
    assert (own.to_hit, own.damage, own.mastery) == (5, "2d6+3 slashing", "graze")
    assert "two-handed" in own.properties


def test_a_foundry_actors_own_slots_and_skill_bonuses_are_named(tamsin):
    tamsin["system"]["spells"] = {"spell1": {"override": 6}}
    tamsin["system"]["skills"]["ath"] = {"value": 1, "bonuses": {"check": "3"}}
    told = " ".join(previewed(tamsin).warnings)
    assert "bonus to Athletics" in told and "number of level 1 slots" in told


@pytest.mark.parametrize(
    ("own", "species", "speed"),
    [
        ({}, {"walk": 25}, None),
        ({"walk": 40}, {"walk": 25}, "40 ft."),
        ({"walk": "12", "units": "m"}, {}, "40 ft."),
        ({"walk": None, "swim": "20"}, {"walk": "35", "fly": 50}, "35 ft., fly 50 ft., swim 20 ft."),
    ],
)
def test_an_actor_keeps_a_speed_that_the_tables_would_not_give(tamsin, own, species, speed):
    tamsin["system"]["attributes"]["movement"] = own
    item(tamsin, "Mountain Dwarf")["system"] = {"movement": species}
    assert imported(tamsin).sheet.get("speed") == speed


def test_a_speed_that_cannot_be_read_is_named(tamsin, orrin):
    tamsin["system"]["attributes"]["movement"] = {"walk": "@scale.pace"}
    orrin["customSpeeds"] = [{"movementId": 1, "distance": 45}]
    assert "its walk speed" in " ".join(imported(tamsin).warnings)
    assert "its customised speed" in " ".join(imported(orrin).warnings)


@pytest.mark.filterwarnings("ignore::roundlog.importers.SheetWarning")
def test_healing_potions_come_in_ready_to_drink(tamsin, orrin):
    for name, count in ("Potion of Healing", 2), ("Potion of Healing", 1), ("Potion of Healing (Greater)", 0):
        system = {"quantity": count, "properties": ["mgc"]}
        tamsin["items"].append({"name": name, "type": "consumable", "system": system})
    potion = {"name": "Potion of Healing (Greater)", "magic": True, "isConsumable": True}
    orrin["inventory"].append({"definition": potion, "quantity": 2, "equipped": True})
    assert imported(orrin).sheet["traits"] == [{"name": "potion of greater healing", "uses": 2}]
    assert "Potion" not in " ".join([*imported(tamsin).warnings, *imported(orrin).warnings])
    fight = arena(imported(tamsin).sheet | {"name": "Ana", "actions": []})
    fight.play("gm: hurt Ana 20; Ana: use potion of healing; 3 4").has(ana="32, potion of healing=2")


@pytest.mark.parametrize(("counted", "left"), [(3, 2), (2, 2), (5, 5)])
def test_a_potion_that_was_drunk_is_not_taken_off_twice_by_an_update(tamsin, counted, left):
    potion = {"name": "Potion of Healing", "type": "consumable", "system": {"quantity": 3}}
    tamsin["items"].append(potion)
    with roundlog.open(":memory:") as log:
        party = campaign.Party(log)
        party.add(json.dumps(tamsin).encode(), rules="srd5")
        party.do("spend Tamsin potion of healing")
        potion["system"]["quantity"] = counted
        party.add(json.dumps(tamsin).encode(), rules="srd5", update=True)
        assert party.character("Tamsin").gauges["potion of healing left"] == left
