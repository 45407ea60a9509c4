import tomllib
from pathlib import Path

from support import cli

TAMSIN = Path(__file__).parents[1] / "importers" / "characters" / "foundry.json"


def test_a_hero_is_written_from_a_class_and_a_level():
    printed = cli(
        "hero", "Ana", "paladin", "2", "/", "sorcerer", "3", "--abilities", "16,10,14,8,10,15", "--json"
    )
    assert (printed["sheet"]["classes"], printed["sheet"]["hp"]) == ({"paladin": 2, "sorcerer": 3}, 38)
    written = cli("hero", "Bo", "fighter", "--armor", "chain mail, shield", "--hp", "13").partition(
        "By the book"
    )
    [sheet] = tomllib.loads(written[0])["fighters"]
    assert (sheet["level"], sheet["hp"], sheet["ac"]) == (1, 13, 18)


def test_a_hero_joins_the_roster_and_gains_a_level(path):
    cli("hero", "Ana", "fighter", "4", "--add", "--log", path)
    told = " ".join(cli("party", "level", "Ana", "--log", path).split())
    assert "full HP 28 → 34" in told and "extra attack" in told


def test_an_import_is_shown_with_its_attacks_before_it_is_kept(path):
    shown = cli("party", "add", TAMSIN, "--rules", "srd5", "--preview", "--log", path)
    assert "+7 · 1d8+4 bludgeoning" in shown and "Humming Boots" in shown
    assert not path.exists()
