import json
import tomllib

import pytest

from support import SYSTEMS, bundled, fight_file, refused, sheet

CLEAN = """rules = "nemisis"
title = "Duel"
dice = "table"
script = '''
Zoë: attack Thug
Zoë: roll 12
'''

[options]
dodge_debt = "forgive"

[[fighters]]
name = "Zoë"
side = "crew"
hp = 20
speed = 6
dexterity = 7
endurance = 10
defense = 10
weapons = [{ name = "pistol", damage = "2d6", ranged = true }]

[[fighters]]
name = "Thug"
side = "gang"
hp = 12
speed = 3
dexterity = 5
endurance = 8
defense = 11
"""


def told(log, source):
    return [entry.events for entry in log.start(source, seed=1).entries()]


def saved(tmp_path, data, name="fight.toml"):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("speed", "SPEED").replace("[[fighters]]", "[[Fighters]]").replace("rules", "Rules"),
        CLEAN.replace('"nemisis"', '" NEMISIS"').replace('"table"', '"Table"').replace("forgive", "FORGIVE"),
        CLEAN.replace('"Thug"', '"  Thug "').replace("2d6", " 2 D6 ").replace("dodge_debt", '"dodge debt"'),
        CLEAN.replace("hp = 20", 'hp = " 20"').replace("hp = 12", "hp = 12.0").replace("true", '"TRUE"'),
        CLEAN.replace("defense", "defence"),
        CLEAN.replace(" = ", "\xa0=\xa0"),
        f"```toml\n{CLEAN}```\n",
        CLEAN.replace("Zoë: attack Thug", "# she fires\n\n  ZOE\u0308:  Attack  “thug”  "),
        json.dumps(tomllib.loads(CLEAN)).encode("utf-16"),
    ],
    ids=lambda _: "",
)
def test_a_file_as_people_save_it_gives_the_same_fight(log, tmp_path, data):
    assert told(log, saved(tmp_path, data)) == told(log, tomllib.loads(CLEAN))


def test_american_spellings_work_in_sheets_options_and_lines(log):
    def duel(armour, manoeuvre):
        ada, ulf = sheet("Ada", "north"), sheet("Ulf", "south", **{armour: "light"})
        script = f"Ada: attack Ulf {manoeuvre}=trip\nUlf: pass"
        return fight_file("stepdice", ada, ulf, options={f"{armour}_mode": "reduce"}, script=script)

    assert told(log, duel("armor", "maneuver")) == told(log, duel("armour", "manoeuvre"))


def test_names_can_be_in_any_script(log):
    names = ["Ярослав", "孫悟空", "सीता", "عنترة", "🐉"]
    fight = log.start(fight_file("degrees", *(sheet(name, name) for name in names)))
    assert [fighter.id for fighter in fight.status().fighters] == [name.lower() for name in names]
    for name in names:
        fight.do(f"{name.upper()}: roll 3")
    assert fight.status().phase == "attack"


def test_every_fault_is_reported_at_once_with_its_fighter_and_field(log, tmp_path):
    text = CLEAN.replace("speed = 6", "sped = 6").replace("hp = 12", "hp = 0").replace("2d6", "2x6")
    with refused("bad_fight_file") as caught:
        log.start(saved(tmp_path, text.replace("forgive", "forgiv").replace("title", "titel")))
    faults = caught.value.message.splitlines()
    starts = [
        '"titel" is not a field. Did you mean title?',
        'options, dodge_debt: "forgiv" is not allowed. Did you mean forgive?',
        'Zoë: "sped" is not a field. Did you mean speed?',
        'Zoë, weapons 1, damage: The dice expression "2x6"',
        "Zoë, speed: it is missing.",
        'Thug, hp: "0" is not allowed. It must be a whole number, 1 or more.',
    ]
    assert [fault[: len(start)] for fault, start in zip(faults, starts, strict=True)] == starts
    assert log.fights() == []


@pytest.mark.parametrize(
    ("old", "new", "code", "saying"),
    [
        ('rules = "nemisis"', "", "bad_fight_file", "does not name its rule system"),
        ("nemisis", "nemesis", "unknown_rules", "Did you mean nemisis?"),
        ('"gang"', '"Crew"', "bad_fight_file", "two sides"),
        ('"Thug"', '"ZOË"', "bad_fight_file", "another fighter has it"),
        ('"Thug"', '"GM"', "bad_fight_file", "reserved"),
        ("hp = 12", "hp = 12\nHP = 13", "bad_fight_file", "Thug, hp: it is given twice"),
        ("hp = 12", "hp = true", "bad_fight_file", "Thug, hp"),
        ("hp = 12", "hp = 1.5", "bad_fight_file", "Thug, hp"),
        ("hp = 12", "hp = nan", "bad_fight_file", "Thug, hp"),
        ("hp = 12", "hp = ", "bad_fight_file", "line 25"),
        ("2d6", "6/(1d2-1)", "bad_fight_file", "divide by zero"),
        ("title", 'surprise = "nobody"\ntitle', "bad_fight_file", "crew, gang"),
        ("roll 12", "roll 21", "impossible_face", 'Script line 2, "Zoë: roll 21"'),
    ],
)
def test_a_bad_file_is_refused_and_writes_nothing(log, tmp_path, old, new, code, saying):
    with refused(code, saying):
        log.start(saved(tmp_path, CLEAN.replace(old, new)))
    assert log.fights() == []


@pytest.mark.parametrize("fighters", [[], None, "Mara", [["Mara"]]])
def test_a_fight_with_nobody_is_refused(log, fighters):
    with refused("bad_fight_file", "fighters"):
        log.start({"rules": "nemisis", "fighters": fighters})


def test_a_file_that_cannot_be_read_says_why(log, tmp_path):
    with refused("no_such_file", "missing.toml"):
        log.start("missing.toml")
    with refused("bad_fight_file", "Save it as UTF-8"):
        log.start(saved(tmp_path, CLEAN.encode("cp1252")))
    with refused("bad_fight_file", '"rules" is given twice'):
        log.start(saved(tmp_path, '{"rules": "degrees", "rules": "chimera"}'))


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_opening_pins_a_sheet_that_can_be_used_again_as_it_is(log, rules):
    joined = [event for event in told(log, bundled(rules))[0] if hasattr(event, "sheet")]
    sheets = [event.sheet | sheet(event.name, event.side, event.hp) for event in joined]
    again = told(log, {"rules": rules, "fighters": sheets})[0]
    assert [event.sheet for event in again if hasattr(event, "sheet")] == [event.sheet for event in joined]


@pytest.mark.parametrize(
    "text",
    ["a" + ".a" * 20_000 + " = 1", "[a" + '."b"' * 20 + "]", "a = " + "[" * 21 + "]" * 21, '{"a":' * 100_000],
    ids=lambda _: "",
)
def test_deep_nesting_is_refused_before_it_is_parsed(log, tmp_path, text):
    with refused("over_limit", "20 levels"):
        log.start(saved(tmp_path, text))


def test_dots_and_brackets_in_text_and_comments_are_not_nesting(log, tmp_path):
    noise = "[.{" * 30
    text = f"# {noise}\n" + CLEAN.replace("Duel", f"Duel{noise}").replace("Zoë: roll 12", f"# it's {noise}")
    assert log.start(saved(tmp_path, text)).status().title == f"Duel{noise}"


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ('// ours\n{"rules": "degrees"}', "not JSON: line 1 has a comment"),
        ('{\n"rules": "degrees" /* ours */}', "not JSON: line 2 has a comment"),
        ('// ours\nrules = "degrees"', "not TOML: line 1 has a comment"),
    ],
)
def test_a_comment_from_another_language_is_named_as_the_cause(log, tmp_path, text, saying):
    with refused("bad_fight_file", saying):
        log.start(saved(tmp_path, text))


def test_a_refusal_tells_a_program_which_field_each_fault_is_at(log):
    text = CLEAN.replace("speed = 6", "sped = 6").replace("2d6", "2x6").replace("forgive", "forgiv")
    with refused("bad_fight_file") as caught:
        log.start(tomllib.loads(text.replace('"Thug"', '"Zoë"')))
    assert [fault.path for fault in caught.value.faults] == [
        ("options", "dodge_debt"),
        ("fighters", 0, "sped"),
        ("fighters", 0, "weapons", 0, "damage"),
        ("fighters", 0, "speed"),
        ("fighters", 1, "name"),
    ]
    assert caught.value.faults[-1].message.startswith("another fighter has it.")
