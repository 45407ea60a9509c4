"""A hero from a class and a level."""

import msgspec
import pytest

from roundlog import Refusal, heroes
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.heroes import names, tables
from roundlog.core.rulesets.srd5.heroes.playing import played
from roundlog.core.rulesets.srd5.sheet import Sheet
from roundlog.kit import slug


def hero(class_=None, level=1, fight=2014, **fields):
    return played(msgspec.convert({"ac": 10, "class": class_, "level": level, **fields}, Sheet), fight)


def weapon(name, class_="fighter", level=1, **fields):
    fields.setdefault("abilities", {"str": 16, "dex": 14})
    return hero(class_, level, weapons=[name], **fields).actions[0]


def draft(**fields):
    return heroes.draft({"name": "Ana", **fields})


def test_a_class_and_a_level_give_the_rest():
    sheet = hero("Paladin", 5, abilities={"str": 16, "cha": 14}, subclass=["Oath of Devotion"])
    assert (sheet.saves, sheet.hit_dice, sheet.attacks, sheet.slots) == (
        {"wis": 3, "cha": 5},
        "5d10",
        2,
        (4, 2),
    )
    assert (sheet.spell_attack, sheet.spell_dc, sheet.spell_bonus) == (5, 13, 2)
    assert {"divine smite", "lay on hands", "sacred weapon"} <= sheet.feature_levels.keys()
    assert "aura of protection" not in sheet.feature_levels
    assert "lesser restoration" in sheet.spells


def test_a_written_field_wins():
    axe = {"name": "Greataxe", "to_hit": 9, "damage": "3 slashing"}
    sheet = hero(
        "paladin", 5, attacks=1, slots=[1], spell_dc=10, saves={"wis": 9}, weapons=["greataxe"], actions=[axe]
    )
    assert (sheet.attacks, sheet.slots, sheet.spell_dc, sheet.saves) == (1, (1,), 10, {"wis": 9, "cha": 3})
    assert [each.to_hit for each in sheet.actions] == [9]


@pytest.mark.parametrize(
    ("classes", "edition", "slots"),
    [
        ({"wizard": 1}, 2014, (2,)),
        ({"cleric": 20}, 2014, (4, 3, 3, 3, 3, 2, 2, 1, 1)),
        ({"ranger": 1}, 2014, ()),
        ({"ranger": 1}, 2024, (2,)),
        ({"paladin": 5, "fighter": 3}, 2014, (4, 2)),
        ({"paladin": 2, "sorcerer": 3}, 2014, (4, 3)),
        ({"paladin": 3, "ranger": 3}, 2014, (3,)),
        ({"paladin": 3, "ranger": 3}, 2024, (4, 3)),
        ({"warlock": 11}, 2014, (0, 0, 0, 0, 3)),
        ({"warlock": 3, "bard": 3}, 2014, (4, 4)),
    ],
)
def test_spell_slots(classes, edition, slots):
    assert hero(classes=classes, fight=edition).slots == slots


def test_of_several_classes_the_first_gives_saves_and_each_scales_its_own_features():
    sheet = hero(classes={"rogue": 3, "fighter": 5, "warlock": 1})
    assert (sheet.level, sheet.saves, sheet.hit_dice) == (9, {"dex": 4, "int": 4}, "5d10+4d8")
    assert (sheet.feature_levels["sneak attack"], sheet.feature_levels["second wind"]) == (3, 5)
    assert sheet.pact_slots == (1,)


def test_extra_attack_from_two_classes_does_not_add_up():
    assert [hero("fighter", level).attacks for level in (4, 5, 11, 20)] == [1, 2, 3, 4]
    assert hero(classes={"fighter": 5, "ranger": 5}).attacks == 2


def test_a_sheets_own_edition_wins_over_the_fights():
    assert "disciple of life" in hero("cleric", subclass=["life"], edition=2014, fight=2024).feature_levels
    assert "disciple of life" not in hero("cleric", subclass=["life"], fight=2024).feature_levels


def test_a_champions_criticals():
    assert [hero("fighter", n, subclass=["champion"]).critical for n in (2, 3, 15)] == [20, 19, 18]


@pytest.mark.parametrize(
    ("name", "features", "to_hit", "damage"),
    [
        ("longsword", [], 5, "1d8+3 slashing"),
        ("Long Sword +2", [], 7, "1d8+5 slashing"),
        ("untrained maul", [], 3, "2d6+3 bludgeoning"),
        ("crossbow, heavy", [], 4, "1d10+2 piercing"),
        ("Ember (+1 rapier plus 2d6 fire)", [], 6, "1d8+4 piercing plus 2d6 fire"),
        ("longbow", ["Fighting Style: Archery"], 6, "1d8+2 piercing"),
        ("javelin", ["archery"], 5, "1d6+3 piercing"),
        ("longsword", ["dueling"], 5, "1d8+5 slashing"),
        ("greatsword", ["dueling"], 5, "2d6+3 slashing"),
    ],
)
def test_a_weapon_from_the_table(name, features, to_hit, damage):
    action = weapon(name, features=features)
    assert (action.to_hit, action.damage) == (to_hit, damage)


def test_a_versatile_weapon_needs_a_free_hand_and_then_gains_nothing_from_dueling():
    assert weapon("longsword", features=["dueling"]).versatile == "1d10+3 slashing"
    assert not weapon("longsword", armor=["shield"]).versatile


def test_a_weapons_qualities():
    action = weapon("silvered +1 dagger", abilities={"dex": 18}, masteries=["dagger"])
    assert (action.magical, action.silvered, action.ability, action.mastery) == (True, True, "dex", "nick")
    assert not weapon("dagger").mastery


@pytest.mark.parametrize(
    ("level", "edition", "die"), [(1, 2014, 4), (5, 2014, 6), (17, 2014, 10), (5, 2024, 8)]
)
def test_a_monks_fists(level, edition, die):
    [fist] = hero("monk", level, edition, abilities={"dex": 16}).actions
    assert (fist.damage, fist.magical) == (f"1d{die}+3 bludgeoning", level == 17)


def test_a_monk_in_armour_loses_martial_arts():
    assert weapon("spear", "monk", 11, abilities={"dex": 16}).damage == "1d8+3 piercing"
    assert weapon("spear", "monk", 11, abilities={"dex": 16}, armor=["leather"]).damage == "1d6 piercing"


def test_a_species_gives_its_traits():
    sheet = hero("wizard", species="Gnome, Rock")
    assert (sheet.size, sheet.speed, sheet.type) == ("small", "25 ft.", "humanoid (gnome)")
    assert "gnome cunning" in sheet.feature_levels
    assert hero(species="white dragonborn").resist == ("cold",)
    assert "savage attacks" in hero(species="half-orc").feature_levels


def test_skills_saves_and_initiative():
    bard = hero("bard", 5, proficient=["athletics", "con"], expertise=["stealth"])
    assert (bard.skills["athletics"], bard.skills["stealth"], bard.skills["arcana"]) == (3, 6, 1)
    assert (bard.saves["con"], bard.initiative) == (3, 1)
    assert len(hero("monk", 14).saves) == 6
    assert hero("rogue", 15, 2024, features=["alert"]).initiative == 5


@pytest.mark.parametrize(
    ("fields", "hp", "ac"),
    [
        (
            {"class": "fighter", "level": 3, "armor": ["chain mail", "shield"], "features": ["defense"]},
            28,
            19,
        ),
        ({"class": "barbarian", "species": "hill dwarf"}, 15, 15),
        ({"class": "monk"}, 10, 14),
        ({"class": "sorcerer", "level": 2, "subclass": "draconic"}, 16, 16),
        ({"classes": {"wizard": 1, "fighter": 1}, "armor": "+1 half plate"}, 16, 18),
    ],
)
def test_hp_and_ac_are_suggested(fields, hp, ac):
    drafted = draft(abilities={"dex": 16, "con": 14, "wis": 12}, **fields)
    assert (drafted.sheet["hp"], drafted.sheet["ac"]) == (hp, ac)


def test_typed_hp_is_kept_beside_the_suggestion():
    drafted = draft(hp=99, **{"class": "wizard"}, abilities={"con": 8})
    assert (drafted.sheet["hp"], drafted.hp) == (
        99,
        heroes.Suggested(5, "6 from hit dice − 1 from Constitution"),
    )


def test_what_we_lack_is_kept_as_text_and_said_to_be():
    drafted = draft(**{"class": "palladin"}, subclass="crown", features=["goat whisperer"])
    told = " ".join(drafted.warnings)
    assert 'Did you mean "paladin"?' in told and '"crown"' in told and "goat whisperer" in told


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"weapons": ["longswrod"]}, 'Did you mean "longsword"'),
        ({"armor": ["barrel"]}, "not in the armour table"),
        ({"class": "bard", "classes": {"monk": 1}}, "Keep one"),
        ({"classes": {"monk": 2, "bard": 2}, "level": 5}, "come to 4"),
        ({"class": "bard", "level": 21}, "20 at most"),
    ],
)
def test_a_slip_is_refused_with_its_cause(fields, cause):
    with pytest.raises(Refusal, match=cause):
        draft(**fields)


def test_a_form_is_offered_only_the_features_that_are_chosen():
    offered = heroes.options(2024)
    assert offered.classes["monk"] == ("open hand",) and offered.spells["fireball"] == 3
    assert {"archery", "fire's burn"} <= set(offered.features) and "rage" not in offered.features


@pytest.mark.parametrize("edition", [2014, 2024])
def test_every_feature_of_the_tables_is_known(edition):
    entries = {*packs.keys("features", edition), *packs.keys("traits", edition)}
    given = tables.given_features(edition)
    assert [
        name for name in sorted(given) if slug(name) not in entries and not names.needs_no_entry(name)
    ] == []


def test_a_heavy_weapon_needs_size_in_2014_and_strength_in_2024():
    assert weapon("maul", species="gnome").changes[0].by == "disadvantage"
    assert not weapon("maul", species="gnome", edition=2024).changes
    assert weapon("maul", abilities={"str": 12}, edition=2024).changes[0].by == "disadvantage"


def test_a_choice_is_asked_for_until_it_is_made_and_grows_with_its_class():
    priest = {"classes": {"cleric": 7, "fighter": 7}, "edition": 2024}
    assert "blessed strikes (features)" in draft(**priest).to_choose
    assert "blessed strikes (features)" not in draft(features=["divine strike"], **priest).to_choose
    assert hero(features=["Blessed Strikes: Divine Strike"], **priest).feature_levels["divine strike"] == 7


@pytest.mark.parametrize(
    ("species", "asked"),
    [
        ("wood elf", ["elven lineage (innate)"]),
        ("tiefling", ["fiendish legacy (innate)"]),
        ("goliath", ["giant ancestry (features)"]),
        ("stone goliath", []),
    ],
)
def test_what_a_species_leaves_to_the_player_is_asked_for(species, asked):
    rogue = {"class": "rogue", "level": 3, "edition": 2024}
    plain = draft(**rogue).to_choose
    assert draft(species=species, **rogue).to_choose == (*plain, *asked)


@pytest.mark.parametrize(
    ("species", "is_warned"),
    [("stout halfling", True), ("lightfoot halfling", False), ("Halfling", False), ("Elf, High", False)],
)
def test_a_lineage_that_we_lack_is_said_to_be(species, is_warned):
    assert any("lineage" in each for each in draft(species=species).warnings) == is_warned
