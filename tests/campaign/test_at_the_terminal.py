"""A campaign, run from the terminal."""

import re

from parties import enrolled, fought

import roundlog

from support import ROOT, cli


def test_an_evening_at_the_terminal(tmp_path):
    header = "name;hp;speed;dexterity;endurance;defense\n"
    (tmp_path / "party.csv").write_text(f"{header}Ana;10;6;5;8;11\nSister Ivy;12;5;5;8;11\n")
    (tmp_path / "foes.csv").write_text(f"{header}Goblin;4;3;5;8;11\n")
    (tmp_path / "raid.toml").write_text(
        'rules="nemisis"\ndice="table"\nparty=true\n[[fighters]]\nfrom="Goblin"'
    )
    cli("party", "add", "party.csv", "--rules", "degrees", exit_code=2)
    assert not (tmp_path / "roundlog.db").exists()
    cli("party", "add", "party.csv", "--rules", "nemisis")
    cli("bestiary", "add", "foes.csv", "--rules", "nemisis")
    assert "Ana joins the party" in cli("audit")
    assert [sheet["hp"] for sheet in cli("bestiary", "list", "--json")["creatures"]] == [4]
    assert cli("simulate", "raid.toml", "--fights", "5", "--json")["fights"] == 5
    cli("plan", "keep", "tonight", "raid.toml")
    cli("plan", "start", "tonight")
    cli("do", "gm: hurt Sister 4")
    assert "tonight (not over)" in cli("party", "list")
    cli("do", "gm: kill Goblin")
    assert 'HP 8 → 9 ("a hot meal")' in cli("party", "heal", "Sister Ivy", "1", "reason=a hot meal")
    cli("party", "edit", "Ana", "hp=+5")
    cli("party", "rest", "Ana")
    listed = cli("party", "list", "--json")["characters"]
    assert [(each["hp"], each["max_hp"]) for each in listed] == [(15, 15), (9, 12)]
    assert "Worst wounds: 4 (tonight, round 1)" in cli("party", "history", "Sister")
    assert "The campaign main: no fault" in cli("verify")
    (tmp_path / "out.csv").write_text(cli("party", "list", "--csv"), "utf-8")
    cli("party", "add", "out.csv", "--rules", "nemisis", "--campaign", "again")
    again = cli("party", "list", "--campaign", "again", "--json")["characters"]
    assert [each["sheet"] for each in again] == [each["sheet"] for each in listed]
    cli("plan", "label", "tonight", "--put-away")
    assert cli("fights", "--json") == [] and len(cli("fights", "--all", "--json")) == 1


def test_the_campaigns_page_runs_as_written(tmp_path):
    pages = [
        (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("fight-files.md", "campaigns.md")
    ]
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", "".join(pages), re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    *_, listed, verified = (cli(*line.split()) for line in re.findall(r"\$ roundlog (.*)", pages[1]))
    assert re.search(r"Ana .* raid", listed) and "The campaign main: no fault" in verified


def test_the_terminal_says_when_an_old_fight_no_longer_reaches_someone(path):
    with roundlog.open(path) as log:
        party = enrolled(log)
        fought(log)
        party.do("hurt Ana 1")
    assert "otherwise: HP 10 → 8. If applied: HP 9 → 7" in cli("do", "gm: hurt Ana 2", "--log", path)
    assert "Ana has moved on" in cli("undo", "--to", 1, "--log", path)


def test_the_party_list_names_exhaustion_once_with_its_level(tmp_path):
    (tmp_path / "party.csv").write_text("name,hp,ac\nAna,20,12\n")
    cli("party", "add", "party.csv", "--rules", "srd5")
    cli("party", "do", "exhaustion Ana 2")
    listed = cli("party", "list")
    assert listed.count("exhaustion") == 1 and "2 exhaustion" in listed


def test_a_name_of_several_words_is_added_to_a_list():
    cli("hero", "Ana", "ranger", "5", "--add")
    cli("party", "edit", "Ana", "spells+=fog cloud", "features+=colossus slayer")
    cli("party", "edit", "Ana", 'spells+="cure wounds"')
    [ana] = cli("party", "list", "--json")["characters"]
    assert ana["sheet"]["spells"] == ["fog cloud", "cure wounds"]
    assert ana["sheet"]["features"] == ["colossus slayer"]


def test_the_rule_system_is_named_only_once(tmp_path):
    (tmp_path / "ana.csv").write_text("name,hp,ac\nAna,20,12\n")
    assert "has no rule system yet" in cli("party", "add", "ana.csv", exit_code=2)
    assert not (tmp_path / "roundlog.db").exists()
    cli("campaign", "options", "edition=2024", "--rules", "srd5")
    assert "Ana joins the party (20 of 20 HP)" in cli("party", "add", "ana.csv")
    assert cli("campaign", "options", "--json") == {"options": {"edition": 2024}}


def test_a_character_is_varied_from_the_partys_table(tmp_path):
    cli("hero", "Ana", "fighter", "1", "--armor", "chain mail", "--weapons", "longsword", "--add")
    fight = 'rules="srd5"\n{}\nfighters=[{{name="Orc", side="foes", hp=1, ac=1}}]'
    vary = "simulate", "road.toml", "--fights", "2", "--vary", "Ana.ac+=2"
    (tmp_path / "road.toml").write_text(fight.format("party=true"))
    assert "party.csv" in cli(*vary, exit_code=2)
    (tmp_path / "party.csv").write_text(cli("party", "list", "--csv"), "utf-8")
    (tmp_path / "road.toml").write_text(fight.format('include="party.csv"'))
    told = cli(*vary)
    assert "B: Ana.ac+=2" in told
    assert "noisy armor" not in cli(*vary[:4])  # a drawback is no power that the tactics left unused
