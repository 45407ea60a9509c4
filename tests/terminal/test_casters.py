"""The table at a terminal, with fifth-edition casters at it."""

import click
import pytest

import roundlog
from roundlog.cli.interactive import screen
from roundlog.cli.interactive.session import Session

SPELLS = ["fire bolt", "chill touch", "magic missile", "shield", "mage armor", "scorching ray", "misty step"]
SPELLS += ["hold person", "web", "fireball", "counterspell", "haste"]
HERO = {"side": "party", "hp": 30, "ac": 12, "level": 5}
CRYPT = {
    "rules": "srd5",
    "dice": "table",
    "fighters": [
        HERO | {"name": "Wiz", "class": "wizard", "spells": SPELLS},
        HERO | {"name": "Ana", "class": "paladin", "weapons": ["longsword", "javelin"], "spells": ["bless"]},
        {"name": "Orc", "side": "foes", "count": 5, "hp": 15, "ac": 13},
        {"name": "Hag", "side": "foes", "hp": 80, "ac": 12},
    ],
}


@pytest.fixture
def table():
    with roundlog.open(":memory:") as log:
        session = Session(log.start(CRYPT), None, None)
        assert session.obey("20 15 5 1")
        yield session


def hp(table, id):
    return next(fighter.hp for fighter in table.status.fighters if fighter.id == id)


@pytest.mark.parametrize(
    ("lines", "needed"),
    [
        ([], ["slots L1 4/4 L2 3/3 L3 2/2", "fireball", "Bonus action  cast misty step"]),
        (["next"], ["attack (longsword, javelin)", "lay on hands 25/25", "bless"]),
    ],
)
def test_the_board_has_everyone_and_the_turn_in_80_by_24(table, lines, needed):
    for line in ["condition Hag prone", "always Ana divine smite", *lines]:
        assert table.obey(line)
    drawn = [click.unstyle(line) for line in screen.draw(table.status, 79, 15)]
    assert len(drawn) <= 15 and max(map(len, drawn)) <= 79
    for text in [*needed, "prone", "AC 13", *(fighter.name for fighter in table.status.fighters)]:
        assert text in "\n".join(drawn)


def test_an_option_is_explained_by_name(table, capsys):
    assert table.obey("help fireball") and table.obey("options")
    told = capsys.readouterr().out
    assert "8d6 fire, half on a success" in told and "disengage" in told


@pytest.mark.parametrize("line", ["cast chill touch Hag adv 10 18 2 3", "cast chi Hag 18 2 3"])
def test_faces_can_follow_a_spell(table, line):
    assert table.obey(line)
    assert hp(table, "hag") == 75


def test_a_number_that_could_be_a_level_or_a_face_is_refused(table, capsys):
    assert not table.obey("cast scorching ray Hag 3")
    assert "3 could be the level or a roll" in capsys.readouterr().err
    assert table.obey("cast scorching ray Hag level=2 3")
    assert "misses (6 against 12)" in capsys.readouterr().out


def test_a_bare_end_never_ends_the_fight(table):
    assert table.obey("cast fire bolt Hag")
    assert not table.obey("end")
    assert table.status.phase != "ended"


def test_a_late_end_does_not_cost_the_next_fighter_their_turn(table):
    assert table.obey("cast scorching ray Hag") and all(table.obey("1") for _ in range(3))
    assert table.status.turn == "ana"
    assert table.obey("end") and table.status.turn == "ana"
    assert table.obey("end") and table.status.turn == "orc-1"


def test_never_is_for_whoever_is_asked(table):
    for line in ("next", "attack Hag 15 4", "never divine smite"):
        assert table.obey(line)
    assert hp(table, "hag") == 76


def test_a_natural_can_follow_a_deed_with_its_totals(table, capsys):
    for line in ("dice Wiz totals", "cast fire bolt Hag 23 nat 20 31"):
        assert table.obey(line)
    assert "critically hits" in capsys.readouterr().out and hp(table, "hag") == 49
