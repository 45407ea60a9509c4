import csv
import io
import json
from pathlib import Path

import pytest

import roundlog
from roundlog import Refusal, campaign, importers, limits

SAMPLES = Path(__file__).parent / "stat_blocks"
PDF = (SAMPLES / "pdf.txt").read_text(encoding="utf-8")
TOP = "Imp\nTiny fiend\nArmor Class 12\nHit Points 7 (2d6)\nSTR 8 DEX 14 CON 10 INT 10 WIS 10 CHA 16\n"
HIT = "Jab. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) piercing damage"
JAB = {"name": "Jab", "to_hit": 4, "damage": "1d4+2 piercing"}
DRAKE = {
    "name": "Mire Drake",
    "hp": 60,
    "ac": 15,
    "secret": True,
    "hit_dice": "8d10",
    "cr": "4",
    "abilities": {"str": 18, "dex": 12, "con": 15, "int": 6, "wis": 10, "cha": 8},
    "saves": {"con": 4},
    "resist": ["fire", "nonmagical bludgeoning", "nonmagical slashing"],
    "immune": ["acid", "poisoned"],
    "traits": [{"name": "Reed Cloak", "text": "The drake is hard to spot in a marsh.", "built_in": "none"}],
    "multiattack": ["Bite", "Claw", "Claw"],
    "actions": [
        {"name": "Bite", "to_hit": 6, "damage": "2d6+4 piercing plus 1d6 fire"}
        | {"save": "str", "dc": 14, "condition": "prone"},
        {"name": "Claw", "to_hit": 6, "damage": "1d4+4 slashing"},
        {"name": "Bog Breath", "recharge": 5, "area": True}
        | {"save": "dex", "dc": 12, "damage": "4d6 acid", "half": True},
        {"name": "Rake", "cost": "legendary", "points": 2, "does": "Claw"},
    ],
}


def read(text, name=""):
    return importers.read_sheets(text.encode(), name, rules="srd5")


def without(fields, *keys):
    return {key: value for key, value in fields.items() if key not in keys}


def actions(imported):
    return [without(action, "text") for action in imported.sheet["actions"]]


@pytest.mark.parametrize("file", sorted(SAMPLES.iterdir()), ids=lambda file: file.name)
def test_every_source_gives_the_same_sheet(file):
    [drake] = importers.read_sheets(file, rules="srd5")
    assert without(drake.sheet, "about", "legendary", "type", "size") | {"actions": actions(drake)} == DRAKE
    assert (drake.sheet["legendary"], drake.warnings) == (3 if file.suffix == ".json" else 2, ())


def test_a_terminals_colours_are_not_read():
    assert read(PDF.replace("Reed Cloak.", "\x1b[1mReed Cloak.\x1b[0m")) == read(PDF)


def test_several_blocks_with_a_web_pages_line_for_each_label_and_value():
    page = "Huge Toad\nHuge beast\nArmor Class\n11\nHit Points\n13 (2d12)\n"
    page += "".join(f"{name}\n12\n(+1)\n" for name in ("STR", "DEX", "CON", "INT", "WIS", "CHA"))
    found = [each.sheet for each in read(PDF + page + TOP + TOP)]
    assert [(each["name"], each["ac"], each["abilities"]["cha"]) for each in found] == [
        ("Mire Drake", 15, 8),
        ("Huge Toad", 11, 12),
        ("Imp", 12, 16),
        ("Imp (2)", 12, 16),
    ]


@pytest.mark.parametrize(
    ("rider", "fields", "is_whole"),
    [
        (".", {}, True),
        (", or 5 (1d6 + 2) piercing damage if used with two hands.", {"versatile": "1d6+2 piercing"}, True),
        (
            " plus 2 (1d4) fire damage if the attack roll had Advantage.",
            {"do": [{"damage": "1d4 fire", "if": "advantage"}]},
            True,
        ),
        (". If the imp dived 20 feet, the target has the Prone condition.", {}, False),
        (", and the target is grappled (escape DC 12).", {"condition": "grappled", "escape": 12}, True),
        (", and the target is poisoned and forgets its own name.", {}, False),
        (
            ". Under a full moon, the target must succeed on a DC 9 Wisdom saving throw or be stunned.",
            {},
            False,
        ),
        (" plus 2 (1d4) fire damage if the target has lied today.", {}, False),
        (
            ", and the target has the Blinded condition until the start of the imp's next turn.",
            {"condition": "blinded", "until": "start"},
            True,
        ),
        (
            ". The target must succeed on a DC 9 Wisdom saving throw or be stunned for 1 minute.",
            {"save": "wis", "dc": 9, "condition": "stunned", "rounds": 10},
            True,
        ),
        (
            ", and the target must succeed on a DC 9 Constitution saving throw or take 7 (2d6) cold damage.",
            {"save": "con", "dc": 9, "save_damage": "2d6 cold"},
            True,
        ),
    ],
)
def test_what_follows_a_hit_is_played_or_owned_up_to(rider, fields, is_whole):
    [imp] = read(f"{TOP}Actions\n{HIT}{rider}")
    assert actions(imp) == [JAB | fields]
    sentence = rider[2:] if rider.startswith(". ") else f"Hit: 4 (1d4 + 2) piercing damage{rider}"
    assert imp.warnings == (() if is_whole else (f'Imp: played in part. Left to the GM: Jab: "{sentence}"',))


def test_breaths_that_slow_and_weaken_share_a_recharge():
    [imp] = read(
        f"{TOP}Actions\nBreath Weapons (Recharge 5-6). The imp uses one of the following breath weapons.\n"
        "Tar Breath. Each creature in a cone must succeed on a DC 11 Constitution saving throw. On a failed "
        "save, the creature can't use reactions, its speed is halved, and it can't make more than one attack "
        "on its turn. In addition, the creature can use either an action or a bonus action on its turn, but "
        "not both. These effects last for 1 minute. It can repeat the save at the end of each of its turns.\n"
        "Sour Breath. Each creature in a cone must succeed on a DC 11 Strength saving throw or have "
        "disadvantage on Strength-based attack rolls, Strength checks, and Strength saving throws "
        "for 2 rounds."
    )
    shared = {"recharge": 5, "pool": "Breath Weapons", "area": True, "dc": 11}
    slowed = {"cannot": ["react", "multiattack", "take both actions"], "text": "Its speed is halved."}
    weak = [{"on": on, "by": "disadvantage", "if": "str"} for on in ("attack", "check", "save")]
    assert actions(imp) == [
        shared | {"name": "Tar Breath", "save": "con", "effect": slowed | {"rounds": 10, "repeat": True}},
        shared | {"name": "Sour Breath", "save": "str", "effect": {"changes": weak, "turns": 2}},
    ]
    assert not imp.warnings


def test_a_multiattack_with_no_count_is_left_to_the_gm():
    text = "The imp makes as many Jab attacks as it has tails."
    [imp] = read(f"{TOP}Actions\nMultiattack. {text}\n{HIT}.")
    assert imp.sheet["traits"] == [{"name": "Multiattack", "text": text, "left": text}]
    assert imp.warnings == (f'Imp: played in part. Left to the GM: Multiattack: "{text}"',)


@pytest.mark.parametrize("dash", ["—", "--"])
def test_either_of_two_multiattacks_is_played(dash):
    ways = f"The imp makes either two melee attacks{dash}two with its jab{dash}or three with its jab."
    [imp] = read(f"{TOP}Actions\nMultiattack. {ways}\n{HIT}.")
    assert (imp.sheet["multiattack"], imp.sheet["multiattacks"]) == (["Jab"] * 2, [["Jab"] * 3])
    assert not imp.warnings


@pytest.mark.parametrize(
    ("file", "hp"),
    [
        ("Name,AC,HP,DEX\nImp,11,1 200,9\n", 1200),
        ("Name,AC,HP,DEX\nImp,11,1\u202f200,9\n", 1200),
        (TOP.replace("7 (2d6)", "1,045 (110d10 + 440)"), 1045),
    ],
)
def test_hit_points_may_have_their_thousands_set_apart(file, hp):
    assert [(each.sheet["hp"], each.warnings) for each in read(file)] == [(hp, ())]


def test_open5e_is_read_or_named():
    imp = {"name": "Imp", "hit_points": 7, "armor_class": 12, "damage_immunities": "fire", "dexterity": 14}
    imp |= {"dexterity_save": 4, "reactions": None, "actions": [{"name": "Jab", "desc": HIT[5:]}]}
    [found] = read(json.dumps({"count": 1, "results": [imp]}))
    assert (actions(found), found.sheet["immune"], found.sheet["saves"]) == ([JAB], ["fire"], {"dex": 4})
    with pytest.raises(Refusal, match=r"^The file is in the second version of Open5e's format, .*$"):
        read(json.dumps([{"model": "api_v2.creature", "fields": {}}]))


def test_a_trackers_oddities_are_read_or_named():
    [drake] = json.loads((SAMPLES / "tracker.json").read_bytes())
    export = {
        "Creatures.a": drake | {"Name": "Note", "HP": {"Value": 0}},
        "Creatures.b": drake | {"InitiativeSpecialRoll": "advantage"},
        "PersistentCharacters.c": {"CurrentHP": 9, "StatBlock": drake | {"Name": "Ana"}},
    }
    quick, ana = read(json.dumps(export))
    assert quick.warnings == ("Note has 0 HP, so it is left out.",)
    assert quick.sheet["actions"][-1]["passive"] == {"changes": [{"on": "initiative", "by": "advantage"}]}
    assert "it has 9 of its 60 HP" in ana.warnings[0]


def test_an_average_that_its_dice_do_not_give_is_a_warning():
    [imp] = read(f"{TOP}Actions\n{HIT}.".replace("7 (", "9 (").replace("4 (1d4", "6 (1d4"))
    assert (imp.sheet["hp"], actions(imp)) == (9, [JAB])
    assert imp.warnings == (
        "Imp: hit points: 9 is printed for 2d6, whose average is 7. The printed number is used.",
        "Imp: Jab: 6 is printed for 1d4 + 2, whose average is 4. The dice are used.",
    )


def test_spells_that_are_not_built_in_are_named():
    [imp] = read(
        f"{TOP}Spellcasting. It is a 3rd-level spellcaster, using Charisma (spell save DC 13).\n"
        "Cantrips (at will): fire bolt, soot\n1st level (4 slots): magic\nmissile\nEvasion. It is nimble."
    )
    figures = [imp.sheet[field] for field in ("spells", "slots", "level", "spell_attack", "spell_bonus")]
    assert figures == [["fire bolt", "magic missile"], [4], 3, 5, 3]
    assert imp.warnings == (
        "Imp: Evasion: it names no rule, so the built-in trait of that name is played.",
        'Imp: played in part. Left to the GM: Spellcasting: "soot"',
    )


def test_a_table_may_spread_an_attack_over_columns():
    [imp] = read(
        "Name,AC,HP,DEX,CR,Attack,To hit,Damage,Side,Page\nImp,12,7,14,0.25,Jab,4,1d4+2 piercing,pit,9"
    )
    assert (actions(imp), imp.sheet["cr"], imp.sheet["side"]) == ([JAB], "1/4", "pit")
    assert imp.warnings == ('The file: these columns are not read: "Page".',)


def test_a_tables_formatted_numbers_are_whole_and_its_total_is_no_creature():
    [imp] = read("Name,AC,HP,DEX\nImp,1.2E+01,7.0,14.00\nTotal,12,7,14")
    assert (imp.sheet["ac"], imp.sheet["hp"], imp.sheet["abilities"]) == (12, 7, {"dex": 14})


def test_the_order_of_a_tables_columns_does_not_change_its_sheets():
    [row] = csv.DictReader(io.StringIO((SAMPLES / "table.csv").read_text(encoding="utf-8")))
    csv.writer(mirrored := io.StringIO()).writerows([reversed(row), reversed(row.values())])
    assert read(mirrored.getvalue()) == read((SAMPLES / "table.csv").read_text(encoding="utf-8"))


def test_a_tables_heroes_go_to_the_party_and_its_creatures_to_the_bestiary(log):
    table = b"Name,AC,HP,Class,CR\nAna,15,20,Fighter,\nNewt,11,4,,1/8\n"
    party, bestiary = campaign.Party(log), campaign.Bestiary(log)
    party.add(table, rules="srd5")
    bestiary.add(table, rules="srd5")
    assert [each.name for each in party.characters()] == ["Ana"]
    assert [each["name"] for each in bestiary.creatures()] == ["Newt"]


@pytest.mark.parametrize(
    ("file", "is_secret"),
    [(TOP, False), ("Name,AC,HP,CR\nImp,11,4,1\n", False), ("Name,AC,HP,CR,Secret\nImp,11,4,1,yes\n", True)],
)
def test_a_monster_that_joins_the_party_is_secret_only_if_its_file_says_so(log, file, is_secret):
    campaign.Party(log).add(file.encode(), rules="srd5")
    assert campaign.Party(log).character("Imp").sheet.get("secret", False) == is_secret


def test_an_exports_characters_go_to_the_party_and_its_creatures_to_the_bestiary():
    [drake] = json.loads((SAMPLES / "tracker.json").read_bytes())
    ana = drake | {"Name": "Ana", "Player": "player", "InitiativeModifier": 5}
    export = {
        "ImprovedInitiative.Creatures": '["a"]',
        "ImprovedInitiative.Creatures.a": json.dumps(drake),
        "PersistentCharacters.b": {"Name": "Ana", "StatBlock": ana},
    }
    hero = read(json.dumps(export))[1].sheet
    assert (hero["hero"], hero["level"], hero["initiative"], "secret" in hero) == (True, 4, 6, False)
    with roundlog.open(":memory:") as log:
        party, bestiary = campaign.Party(log, "spring"), campaign.Bestiary(log, "spring")
        for keeper in (party, bestiary):
            assert "leaves out 1 of 2" in keeper.add(json.dumps(export).encode(), rules="srd5").warnings[0]
        assert [each.name for each in party.characters()] == ["Ana"]
        assert [each["name"] for each in bestiary.creatures()] == ["Mire Drake"]


def test_a_fight_warns_of_those_that_it_takes_from_a_file(tmp_path):
    (tmp_path / "book.txt").write_text(f"{PDF}{TOP}Sly. It steals a spell.", encoding="utf-8")
    fighters = [{"name": "Ana", "side": "party", "hp": 9, "ac": 9}]
    fighters.append({"name": "Mire Drake", "side": "foes", "from": "book.txt"})
    (file := tmp_path / "fight.json").write_text(json.dumps({"rules": "srd5", "fighters": fighters}))
    with roundlog.open(":memory:") as log, pytest.warns(importers.SheetWarning) as caught:
        log.start(file, seed=1).do("gm: join book.txt Imp side=foes")
    assert [str(each.message) for each in caught] == [
        'Imp: played in part. Left to the GM: Sly: "It steals a spell."',
    ]


@pytest.mark.parametrize(
    ("text", "rules", "cause"),
    [
        ("An imp, small and cross.", "srd5", "has no stat block"),
        (TOP, "chimera", "fifth-edition stat blocks"),
        (TOP.removeprefix("Imp\n"), "srd5", "name: it is missing"),
        ('{"name": "Imp", "hit_points": "few", "armor_class": 9}', "srd5", "creature 1.*hit_points"),
        (TOP * (2_000 + 1), "srd5", "2,000 creatures"),
        ("a\n" * 200_001, "srd5", "200,000 lines"),
        (" " * (limits.SHEETS_BYTES + 1), "srd5", "5,000,000 bytes"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause(text, rules, cause):
    with pytest.raises(Refusal, match=cause):
        importers.read_sheets(text.encode(), rules=rules)


@pytest.mark.parametrize(
    ("senses", "features"),
    [
        ("blindsight 60 ft., darkvision 120 ft.", ["blindsight"]),
        ("Blindsight 10 ft., Truesight 120 ft.", ["close blindsight", "truesight"]),
        ("darkvision 60 ft.", None),
    ],
)
def test_senses_that_bear_on_a_fight_are_played(senses, features):
    [imp] = read(f"{TOP}Senses {senses}\nActions\n{HIT}.")
    assert imp.sheet.get("features") == features
