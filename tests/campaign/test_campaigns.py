import csv
import io
import json

import pytest

from roundlog import campaign

from support import PLAIN_SHEETS, asked, cli, fight_file, play, refused, sheet

PISTOL = {"name": "pistol", "damage": "2d6", "ranged": True, "shots": 6}
HIT = "Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 6; Orc: attack Ana; Orc: roll 4"


def write(path, **data):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(data), encoding="utf-8")
    return path


@pytest.fixture
def shelf(tmp_path):
    folder = tmp_path / "tonight"
    write(folder / "party.json", rules="degrees", fighters=[sheet("Ana", "party"), sheet("Bo", "party")])
    write(folder / "zoo.json", fighters=[{"name": "Goblin", "HP": 4}, {"name": "Troll", "hp": 30}])
    return folder


def test_a_fight_takes_fighters_from_party_and_bestiary_files_beside_it(log, shelf):
    goblins = {"from": "zoo.json", "name": "goblin", "side": "horde", "count": 2}
    chief = {"from": "zoo.json#Goblin", "name": "Snag", "side": "horde", "hp": 9}
    fight = log.start(
        write(shelf / "cave.json", rules="degrees", include="party.json", fighters=[goblins, chief])
    )
    expected = [("ana", 10), ("bo", 10), ("goblin-1", 4), ("goblin-2", 4), ("snag", 9)]
    assert [(f.id, f.hp) for f in fight.status().fighters] == expected


def test_a_party_file_must_be_there_and_for_these_rules(log, shelf):
    with refused("no_such_file", "friends.json"):
        log.start(write(shelf / "cave.json", rules="degrees", include="friends.json"))
    with refused("bad_fight_file", 'for the rule system "degrees"'):
        log.start(write(shelf / "cave.json", rules="chimera", include="party.json"))


@pytest.mark.parametrize(
    "fields",
    [
        {"include": "tonight/party.json"},
        {"fighters": [{"from": "tonight/party.json", "name": "Ana"}]},
        {"fighters": [sheet("A", "a"), sheet("B", "b")], "script": "gm: join tonight/party.json"},
    ],
)
def test_a_fight_given_as_data_never_reads_a_file(log, shelf, fields):
    with pytest.raises(Exception, match=r"cannot name a file|No sheets"):
        log.start({"rules": "degrees", **fields})


@pytest.fixture
def alley(log):
    crew = [sheet(name, "crew", speed=n) for name, n in {"Dex": 3, "Kit": 2, "Lou": 1}.items()]
    mara = sheet("Mara", "crew", 20, speed=9, weapons=[PISTOL])
    fight = log.start(fight_file("nemisis", mara, *crew, sheet("Thug", "gang", 5, speed=4), title="Alley"))
    play(fight, "gm: hurt Mara 7; gm: hurt Dex 10; gm: kill Kit; gm: flee Lou")
    play(fight, "Mara: attack Thug; Mara: roll 20; Thug: take; Mara: roll 2 3")
    return fight


def test_a_file_that_asks_for_survivors_is_pointed_to_the_roster(log, alley):
    with refused("bad_fight_file", "Adopt them"):
        log.start(fight_file("nemisis", sheet("Boss", "gang"), survivors="alley"))


@pytest.fixture
def ruled(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Orc", "orcs"), title="Ford"))
    play(fight, f'{HIT}; dispute r4 "it was a 2"; gm: correct r4 2 reason=agreed; Ana: roll 1; undo')
    return fight


def test_statistics_count_the_live_line_and_void_rolls_apart(ruled):
    ana, orc = campaign.stats([ruled]).fighters
    assert (ana.damage_dealt, ana.damage_taken, ana.hit_rate, ana.defence_rate) == (2, 0, 1.0, None)
    assert (orc.damage_dealt, orc.damage_taken, orc.attacks, orc.hits) == (0, 2, 1, 0)
    assert (ana.rolls, [(die.sides, die.faces) for die in ana.dice]) == (3, [(6, {5: 1}), (20, {15: 1})])
    assert (ana.void_rolls, [(die.sides, die.mean) for die in ana.void_dice]) == (2, [(6, 1), (8, 6)])


def test_a_defence_rate_counts_only_attacks_that_were_defended(log):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", speed=9), sheet("Thug", "gang")))
    play(fight, "Thug: always pass; Mara: punch Thug; Mara: roll 1; Thug: take")
    play(fight, "Mara: punch Thug; Mara: roll 9; Thug: block; Thug: roll 9")
    play(fight, "Mara: punch Thug; Mara: roll 9; Thug: block; Thug: roll 8")
    mara, thug = campaign.stats([fight, fight]).fighters
    assert (mara.fights, mara.attacks, mara.hits, thug.defences, thug.defence_rate) == (2, 6, 2, 4, 0.5)


def test_rolls_waiting_to_be_carried_over_are_not_void(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Orc", "orcs")))
    play(fight, f"{HIT}; gm: reroll r4")
    assert asked(fight) == {"ana": [8]}
    assert [each.roll.roll for each in campaign.rolls(fight) if each.void] == [4]


def test_the_csv_has_every_roll_once(ruled):
    rows = list(csv.DictReader(io.StringIO(campaign.rolls_csv([ruled]))))
    assert [
        (row["roll"], row["faces"], row["total"], row["void"], row["replaced_by"]) for row in rows[2:]
    ] == [
        ("3", "[15]", "17", "no", ""),
        ("4", "[6]", "6", "yes", "6"),
        ("5", "[4]", "6", "no", ""),
        ("6", "[2]", "2", "no", ""),
        ("7", "[1]", "1", "yes", ""),
    ]


@pytest.mark.parametrize("name", ["=cmd|calc", "+a1", "-a1", "@SUM(a1)", "＝a1", "x;=a1"])
def test_no_cell_of_the_csv_is_a_formula(log, name):
    fight = log.start(fight_file("degrees", sheet(name, "a"), sheet("B", "b"), dice="engine"), by=name)
    for separator in ",;":
        cells = [
            c
            for row in csv.reader(io.StringIO(campaign.rolls_csv([fight])), delimiter=separator)
            for c in row
        ]
        assert any(name[-2:] in cell for cell in cells)
        assert not any(cell.startswith(tuple("=＝+-@")) for cell in cells)


def test_the_journal_tells_each_fight_as_it_stands_with_its_rulings(alley, ruled):
    text = campaign.journal([alley, ruled])
    headings = [line for line in text.splitlines() if line.startswith("#")]
    assert headings == [
        "# Campaign: main",
        "## Alley",
        "### Round 1",
        "## Ford",
        "### Round 1",
    ]
    assert "crew won in round 1" in text and "| Dex | crew | 0 of 10 | in a coma |" in text
    assert "for 2: 10 → 8" in text and "for 6: 10 → 4" not in text
    assert text.index("- Victory to crew") < text.index("| Fighter |")
    lines = text.splitlines()
    place = next(n for n, line in enumerate(lines) if line.startswith("  - "))
    blow, request, ruling = lines[place - 1 : place + 2]
    assert "for 2: 10 → 8" in blow and request.endswith('"it was a 2". The GM puts it right')
    assert ruling.startswith("""  - Put right by the GM: Ana's damage shows 2, not 6 ("agreed"). It was: """)


def test_names_stay_text_in_the_journal(log):
    name = "<b>x</b> | [a](http://b) *c* \x1b"
    fight = log.start(fight_file("degrees", sheet(name, "a"), sheet("B", "b")))
    assert r"| \<b\>x\</b\> \| [a\](http\://b) \*c\* | a |" in campaign.journal([fight])


@pytest.mark.parametrize("name", ["علی\u200cرضا", "Mara 🧙\u200d♀️"])
def test_joiners_in_names_are_kept_in_the_journal_and_the_csv(log, name):
    fight = log.start(fight_file("degrees", sheet(name, "a"), sheet("B", "b"), dice="engine"))
    assert name in campaign.journal([fight]) and name in campaign.rolls_csv([fight])


def test_the_verbs_list_count_and_tell_a_campaign(path, tmp_path):
    for title, name in (("One", "Spring"), ("Two", "Spring"), ("Three", "Autumn")):
        sheets = [PLAIN_SHEETS["chimera"] | sheet(who, who) for who in ("Zoë", "Orc")]
        file = write(tmp_path / "fight.json", rules="chimera", title=title, campaign=name, fighters=sheets)
        cli("run", file, "--auto", "--log", path)
    spring = ("--log", path, "--campaign", "Spring")
    assert [fight["id"] for fight in cli("fights", *spring, "--json")] == ["one", "two"]
    assert "won in round" in cli("fights", "--log", path).splitlines()[-1]
    assert cli("stats", *spring, "--json")["fights"] == ["one", "two"]
    assert cli("stats", "--log", path).startswith("three\n")
    assert cli("stats", *spring, "--csv").startswith("\ufefffight,roll,")
    assert cli("journal", *spring).count("\n## ") == 2
    assert (
        cli("fights", "--log", path, "--campaign", "winter", "--json", exit_code=2)["code"] == "no_such_fight"
    )
