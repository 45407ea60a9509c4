"""What a campaign plays, and how a sheet reads under its own rules."""

from roundlog import Seat
from roundlog.campaign import Bestiary, Party, Rulebook

from support import fight_file, sheet

FROSTBITE = {"spells": {"frostbite": {"level": 0, "save": "con", "damage": "2d6 cold"}}}
WITCH = {"name": "Ana", "hp": 9, "ac": 12, "class": "wizard", "spells": ["frostbite"]}


def test_the_game_is_the_partys_or_else_whatever_tells(log):
    gm, player = Rulebook(log), Rulebook(log, seat=Seat("Bo", "player"))
    assert gm.game() is None
    log.start(fight_file("nemisis", sheet("Ann", "a"), sheet("Bob", "b")))
    Bestiary(log).add([{"name": "Rat", "hp": 3}], rules="tracker")
    assert (gm.game(), player.game()) == ("tracker", "nemisis")
    gm.set_options({"edition": 2014}, rules="srd5")
    assert player.game() == "srd5"
    Party(log).add([{"name": "Mara", "hp": 9}], rules="degrees")
    assert gm.game() == "degrees"


def test_a_player_reads_only_the_homebrew_that_their_character_has(log):
    def reads(seat):
        printed = Rulebook(log, seat=seat).printed(WITCH, rules="srd5")
        return "2d6 cold" in str(printed.block), any("frostbite" in each for each in printed.warnings)

    Rulebook(log).define(FROSTBITE, rules="srd5")
    Party(log).add([WITCH], rules="srd5")
    assert reads(None) == reads(Seat("Al", "player", frozenset({"ana"}))) == (True, False)
    assert reads(Seat("Bo", "player")) == (False, True)
