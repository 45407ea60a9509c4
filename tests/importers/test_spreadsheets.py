import csv
import datetime
import io
import json
import tomllib
import zipfile

import openpyxl
import pytest
from odf import opendocument, table, text

from roundlog import importers, rules

from support import SYSTEMS, bundled, refused

ROWS = [
    ["name", "side", "hp", "weapon", "damage", "weapons.2.name", "weapons.2.damage", "weapons.2.ranged"],
    ["Zoë", "party", 12, "sword", "1d8", "bow, long", "1d6+1", True],
    ["Orc", "orcs", 7, "club", "1d6", "", "", ""],
]
BOW = {"name": "bow, long", "damage": "1d6+1", "ranged": True}
SHEETS = [
    {"name": "Zoë", "side": "party", "hp": 12, "weapons": [{"name": "sword", "damage": "1d8"}, BOW]},
    {"name": "Orc", "side": "orcs", "hp": 7, "weapons": [{"name": "club", "damage": "1d6"}]},
]
UNTIDY = [
    ["Our party; spring, 1204"],
    [],
    *(["", *row, ""] for row in [[*map(str.upper, ROWS[0])], ROWS[1], [], ROWS[2]]),
]


def delimited(rows, separator=",", encoding="utf-8"):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(rows)
    return out.getvalue().encode(encoding)


def xlsx(*tabs, **cells):
    book = openpyxl.Workbook()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append([None if cell == "" else cell for cell in row])
    for address, value in cells.items():
        tab[address] = value
    book.save(out := io.BytesIO())
    return out.getvalue()


def ods(rows, repeats=1):
    book, tab = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Party")
    for values in rows:
        tab.addElement(row := table.TableRow(numberrowsrepeated=repeats))
        for value in values:
            kind = {"valuetype": "float", "value": value} if type(value) is int else {"valuetype": "string"}
            row.addElement(cell := table.TableCell(**kind))
            cell.addElement(text.P(text=str(value)))
        row.addElement(table.TableCell(numbercolumnsrepeated=1000))
    tab.addElement(rest := table.TableRow(numberrowsrepeated=1_000_000))  # as LibreOffice fills out a tab
    rest.addElement(table.TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(tab)
    book.save(out := io.BytesIO())
    return out.getvalue()


def read(data, name="party.csv", system="chimera"):
    return [each.sheet for each in importers.read_sheets(data, name, rules=system)]


@pytest.mark.parametrize("rows", [ROWS, UNTIDY], ids=["clean", "untidy"])
@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("party.csv", delimited),
        ("PARTY.CSV", lambda rows: delimited(rows, ";", "utf-8-sig")),
        ("party.tsv", lambda rows: delimited(rows, "\t")),
        ("party.txt", lambda rows: delimited(rows, "\t", "utf-16")),
        ("party.xlsx", lambda rows: xlsx([["Notes"]], rows)),
        ("pasted.csv", lambda rows: b"```csv\n" + delimited(rows) + b"```"),
        ("party.ods", ods),
        ("", xlsx),
        ("party.json", lambda rows: json.dumps(SHEETS).encode()),
    ],
)
def test_every_format_as_people_save_it_gives_the_same_sheets(name, save, rows):
    assert read(save(rows), name) == SHEETS


@pytest.mark.parametrize(
    ("system", "lines", "fields"),
    [
        ("degrees", "weapon,damage\nRevolver,", {"weapons": ["revolver"]}),
        ("degrees", "weapon,damage\nhook,3", {"weapons": [{"name": "hook", "multiplier": 3}]}),
        ("degrees", 'Weapons\n"pike, sling"', {"weapons": ["pike", "sling"]}),
        (
            "stepdice",
            "weapon,damage,shield\naxe,1D8,x",
            {"weapon": {"name": "axe", "die": "d8"}, "shield": True},
        ),
        (
            "nemisis",
            "skills,skills.St. Elmo\nclub 2; long bow: 1,3",
            {"skills": {"club": 2, "long bow": 1, "St. Elmo": 3}},
        ),
        ("chimera", "Weapon 2,Damage 2,# notes\naxe,4,rusty", {"weapons": [{"name": "axe", "damage": "4"}]}),
    ],
)
def test_columns_reach_inside_a_field(system, lines, fields):
    header, row = lines.split("\n")
    data = f"Name,Hit Points,{header}\nAna,5,{row}".encode()
    assert read(data, system=system) == [{"name": "Ana", "hp": 5, **fields}]


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("hp", "armuor", 'party.csv, row 1: the column "armuor" is unknown. Did you mean armour?'),
        ("2.ranged", "2.range", "Did you mean ranged?"),
        ("weapons.2.name", "Weapons.1.Name", "are the same field"),
        (",7,", ",seven,", 'party.csv, row 3, hp: "seven" is not allowed'),
        (",7,", ",1.000,", "row 3, hp"),
        (",7,", ",,", "row 3: Orc, hp: it is missing"),
        ("Orc", "", "row 3: name: it is missing"),
        ("1d8", "", "row 2: Zoë, weapons 1, damage: it is missing"),
        ("True", "True,4", 'row 2: "4" is in column 9, which has no header'),
        ("Orc", '"Orc', "row 3 cannot be read"),
        ("name,", "who,", "has no header"),
    ],
)
def test_a_fault_is_named_with_its_row(old, new, saying):
    with refused("bad_fight_file", saying):
        read(delimited(ROWS).decode().replace(old, new).encode())


def test_a_workbook_that_is_unclear_or_damaged_says_so():
    with refused("bad_fight_file", "several tabs"):
        read(xlsx(ROWS, ROWS))
    with refused("bad_fight_file", "row 6, HP"):
        read(xlsx(UNTIDY, D6=datetime.date(2020, 1, 2)))
    with refused("bad_fight_file", "damaged"):
        read(xlsx(ROWS)[:900])


def test_a_small_workbook_cannot_unfold_into_a_large_one():
    with zipfile.ZipFile(bomb := io.BytesIO(xlsx(ROWS)), "a", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/padding.xml", " " * 20_000_001)
    for data, limit in [
        (bomb.getvalue(), "20,000,000 bytes"),
        (xlsx(ROWS, XFD1048576=1), "200,000 cells"),
        (ods(ROWS, repeats=300_000), "200,000 cells"),
        (ods([["x" * 9_000]], repeats=100_000), "characters"),
    ]:
        with refused("over_limit", limit):
            read(data)


def test_what_a_creature_lacks_is_a_warning_and_what_is_wrong_refuses_the_file():
    [imp] = importers.read_sheets(b"name,weapon,damage\nImp,claw,1d4", "imps.csv", rules="chimera")
    assert (imp.place, imp.warnings) == (
        "row 2",
        ("hp: it is missing. It must be a whole number, 1 or more.",),
    )
    with refused("bad_fight_file", "imps.json, fighter 1: Imp, hp"):
        read(b'[{"name": "Imp", "hp": 0}]', "imps.json")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_written_table_reads_back_the_same(log, system):
    def joined(sheets):
        opening = next(iter(log.start({"rules": system, "fighters": sheets}, seed=1).entries()))
        return [event for event in opening.events if hasattr(event, "sheet")]

    written = joined(tomllib.loads(bundled(system).read_text())["fighters"])
    sheets = [{"name": each.name, "side": each.side, "hp": each.hp, **each.sheet} for each in written]
    assert joined(read(importers.write_table(sheets, rules=system).encode(), system=system)) == written
    [model] = importers.read_sheets(rules.starter_table(system).encode(), rules=system)
    assert (model.sheet["name"], model.warnings) == ("Mara", ())


@pytest.mark.parametrize("name", ["=cmd()", "+a", "-a", "@a", "＝a", "a;=b", "'=a", "'Tis", "#1", "🧙‍♀️"])
def test_text_in_a_written_table_is_never_a_formula(name):
    sheets = [SHEETS[1] | {"name": name}]
    written = importers.write_table(sheets, rules="chimera")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
        assert not any(cell.startswith(tuple("=+-@＝")) for cell in cells)
    assert read(written.encode()) == sheets


def test_a_spreadsheet_is_taken_wherever_a_party_or_bestiary_is(log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "party.xlsx").write_bytes(xlsx(ROWS[:2]))
    (tmp_path / "foes.csv").write_bytes(delimited([ROWS[0], ROWS[2]], ";"))
    (tmp_path / "more.json").write_text(json.dumps([SHEETS[1] | {"name": "Imp"}]))
    (tmp_path / "f.toml").write_text(
        'rules = "chimera"\ndice = "table"\ninclude = "party.xlsx"\n'
        '[[fighters]]\nfrom = "foes.csv#Orc"\nname = "Snag"'
    )
    fight = log.start("f.toml")
    fight.do("gm: join foes.csv Orc")
    fight.do("gm: join more.json")
    assert {each.name: each.hp for each in fight.status().fighters} == {
        "Zoë": 12,
        "Snag": 7,
        "Orc": 7,
        "Imp": 7,
    }
    with refused("bad_fight_file", "`include`"):
        log.start("foes.csv")


def test_a_row_of_totals_is_no_fighter():
    rows = [["name", "side", "hp"], ["Total", "orcs", 7], ["Ana", "party", 12], ["Total:", "", 19]]
    for data in (delimited(rows), xlsx(rows)):
        assert [(each["name"], each["hp"]) for each in read(data)] == [("Total", 7), ("Ana", 12)]
