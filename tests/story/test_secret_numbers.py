"""No number of a secret sheet reaches a player.

An AC or a DC is too small to be a marker that no honest number matches. So each is planted in two fights that
go the same way and differ in every number of the secret sheet, and a player must see no difference.
"""

import re

import msgspec
import pytest

import roundlog
from roundlog import Seat
from roundlog.projections.sight import Sight

from support import fight_file, play, sheet

ANA = Seat("Ana", plays=frozenset({"ana"}))
SCRIPT = """
Hag: roll 20; Ana: roll 10; Bo: roll 5
Hag: attack Ana with=bite free; Hag: roll 10; Hag: roll 2; Ana: roll 8
Hag: use breath Ana, Bo free; Ana: roll 9; Bo: roll 7; Hag: roll 3
Hag: cast fire bolt Bo free; Hag: roll 10; Hag: roll 1
Hag: cast hold person Bo free; Bo: roll 11; gm: next
Ana: stand; Ana: cast sacred flame Hag free; Hag: roll 2
Ana: attack Hag free; Ana: roll 12
Ana: grapple Hag free; Ana: roll 15; Hag: roll 3; gm: next; Bo: roll 6
dispute r8; gm: bonus r8 +1; undo
"""


def hag(n):
    """Every number is `n` more than in the other fight, and is out of every die's reach in both."""
    bite = {
        "name": "bite",
        "to_hit": 40 + n,
        "damage": "1d4",
        "save": "str",
        "dc": 50 + n,
        "condition": "prone",
    }
    breath = {
        "name": "breath",
        "save": "dex",
        "dc": 55 + n,
        "damage": "1d6 fire",
        "area": True,
        "uses": 3 + n,
    }
    return sheet(
        *("Hag", "foes", 300 + n),
        secret=True,
        ac=60 + n,
        level=1 + n,
        speed=30 + n,
        initiative=20 + n,
        abilities=dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 14 + 2 * n),
        saves={"dex": 30 + n},
        skills={"athletics": 35 + n},
        slots=[2 + n, 2 + n],
        spells=["fire bolt", "hold person"],
        spell_attack=45 + n,
        spell_dc=65 + n,
        spell_bonus=5 + n,
        actions=[bite, breath],
    )


def all_that_ana_sees(n):
    heroes = sheet("Ana", "party", 50, spells=["sacred flame"], spell_dc=13), sheet("Bo", "party", 50)
    with roundlog.open(":memory:") as log:
        fight = log.start(fight_file("srd5", hag(n), *heroes))
        changes, seen = roundlog.Changes(fight, ANA), []
        for line in filter(str.strip, re.split("[;\n]", SCRIPT)):
            fight.do(line)
            seen += [fight.status(viewer=ANA), changes.next(fight.status().entry)]
        seen += [fight.story(viewer=ANA), fight.recap(viewer=ANA), fight.stat_blocks(viewer=ANA)]
        seen += [(entry.events, entry.lines, entry.blows) for entry in fight.entries(viewer=ANA)]
    return [re.sub("[0-9a-f]{12,}", "", msgspec.json.encode(each).decode()) for each in seen]


def test_two_secret_sheets_that_differ_in_every_number_look_the_same():
    one, other = all_that_ana_sees(0), all_that_ana_sees(1)
    assert one == other
    assert "Ana fails a Strength save" in "".join(one) and "Bo fails a Wisdom save" in "".join(one)


@pytest.mark.parametrize(
    ("guard", "careless"),
    [
        ("_happening", lambda sight, event: event),
        ("_attack", lambda sight, event: event),
        ("context", lambda sight, context: f"{context.text} ({context.working})" if context else ""),
    ],
)
def test_they_look_different_when_a_guard_is_taken_away(monkeypatch, guard, careless):
    monkeypatch.setattr(Sight, guard, careless)
    assert all_that_ana_sees(0) != all_that_ana_sees(1)


def test_a_remark_keeps_its_working_from_players_while_any_sheet_is_secret(log):
    """Older logs told a save as a remark about whoever made it, with the caster's DC as its working."""
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Hag", "foes", secret=True)))
    assert "level 2" in str(fight.do("gm: level Ana other").blows)
    assert "level 2" not in str(fight.story(viewer=ANA))


def test_delaying_until_after_a_hidden_fighter_does_not_reveal_them(log):
    sheets = [
        sheet(name, side, speed=speed) for name, side, speed in (("Thug", "gang", 9), ("Ana", "crew", 6))
    ]
    fight = log.start(fight_file("nemisis", *sheets, sheet("Lurker", "gang", speed=3, hidden=True)))
    assert play(fight, "Thug: delay after=Lurker") == ["Thug puts off the turn until after Lurker"]
    assert fight.status().order == ("ana", "lurker", "thug") and fight.status().fighters[2].hidden
    seen = [fight.status(viewer=ANA), fight.story(viewer=ANA), *fight.entries(viewer=ANA)]
    assert "lurker" not in str(seen).lower() and seen[1].blows[-1].text == "Thug chooses to delay"


def test_a_players_sealed_choice_is_in_nothing_that_the_gms_page_is_sent(log):
    fight = log.start(fight_file("stepdice", sheet("Ana", "crew"), sheet("Imp", "gang")))
    fight.do('Ana: attack Imp manoeuvre="plugh"', seat=ANA)
    assert "plugh" not in str(roundlog.Changes(fight).next()) and fight.story().undo == "Ana's declaration"
    assert "plugh" in str(fight.choices("1.ana.1"))


def test_a_blow_reads_plainly_though_a_secret_sheet_keeps_figures_back(log):
    paladin = sheet("Ana", "party", 40, level=2, initiative=9, weapons=["mace"], **{"class": "paladin"})
    ogre = sheet(
        "Ogre", "foes", 90, ac=9, secret=True, actions=[{"name": "club", "to_hit": 0, "damage": "1"}]
    )
    fight = log.start(fight_file("srd5", paladin, ogre))
    play(
        fight, "Ana: roll 20; Ogre: roll 1; Ana: attack Ogre; Ana: roll 15; Ana: pass; Ana: roll 4; Ana: end"
    )
    play(fight, "Ogre: attack Ana; Ogre: roll 2; gm: copy Ogre")
    told = [(f"{blow.subject} {blow.deed}", blow.detail) for blow in fight.story(viewer=ANA).blows]
    assert ("Ana hits Ogre with their mace", "17 · 4 damage") in told
    assert ("Ogre misses Ana with their club", "") in told
    assert not any("Order:" in headline for headline, _ in told)


@pytest.mark.parametrize(("face", "figures"), [(19, "15 against block 19"), (3, "15 against block 3")])
def test_a_player_sees_their_own_block_against_a_secret_attacker(log, face, figures):
    thug = sheet("Thug", "gang", speed=9, secret=True)
    fight = log.start(fight_file("nemisis", sheet("Ana", "party", speed=1), thug))
    play(fight, f"Thug: punch Ana; Thug: roll 15; Ana: block; Ana: roll {face}")
    assert fight.story(viewer=ANA).blows[-1].detail == figures


@pytest.mark.parametrize(("hp", "outcome"), [(99, ""), (12, "; Hag looks wounded"), (6, "; Hag is dead")])
def test_a_player_is_told_their_own_damage_however_the_foe_then_looks(hp, outcome):
    club = {"name": "club", "to_hit": 5, "damage": "1d6"}
    pair = sheet("Ana", "party", 50, actions=[club]), sheet("Hag", "foes", hp, secret=True)
    with roundlog.open(":memory:") as log:
        fight = log.start(fight_file("srd5", *pair))
        play(fight, "Ana: roll 20; Hag: roll 1; Ana: attack Hag; Ana: roll 15; Ana: roll 6")
        told = [blow.text for blow in fight.blows(viewer=ANA)]
    assert f"Ana hits Hag (20) and rolls 6 damage{outcome}" in told
