"""Characters who join a fight that has begun."""

from itertools import product

import pytest
from msgspec.structs import replace
from parties import GOBLIN, check_export, enrolled, fought, hp, next_fight

import roundlog
from roundlog import Seat, audit
from roundlog.campaign import Bestiary, Party

from support import fighter, play, refused


def test_a_character_joins_in_mid_fight_as_they_stand_and_takes_back_what_happens(where):
    with roundlog.open(where) as log:
        party = enrolled(log)
        fought(log, "hurt Sister 2", "condition Sister cursed")
        fight = log.start(next_fight(["Ana"]))
        first = fight.do("gm: join sister ivy", id="late")
        ivy = fighter(fight, "sister-ivy")
        assert (ivy.hp, ivy.side, [each.name for each in ivy.conditions]) == (10, "party", ["cursed"])
        fight.do("gm: hurt Sister 3")
        assert fight.do("gm: join sister ivy", id="late").entry == first.entry
        with refused("character_busy"):
            party.rest("Sister")
        play(fight, "gm: insert 2 hurt Ana 1; gm: kill Goblin")
        assert hp(party)["sister-ivy"] == 7
        fought(log)
        for found in audit.verify(log), audit.verify(log, fight=fight.id):
            assert found.ok and "survivors" not in [u.reason for f in found.fights for u in f.unchecked]
        check_export(audit.export(log))


def test_a_joining_can_be_undone_before_or_after_they_move_on(log, party):
    fight = log.start(next_fight(["Ana"]))
    play(fight, "gm: join Sister Ivy; gm: hurt Sister 3")
    fight.undo(to=1)
    [_, ivy] = Party(log, seat=Seat("Pat", "player", frozenset({"ana"}))).characters()
    assert (ivy.hp, ivy.busy) == (12, False)
    party.do("hurt Sister 1")
    play(fight, "gm: join Sister Ivy; gm: hurt Sister 4; gm: kill Goblin")
    party.do("heal Sister 2")
    assert hp(party)["sister-ivy"] == 9 and party.differences() == []
    fight.undo(to=1)
    fight.redo()  # they came back from the fight as this leaves it
    fight.undo(to=1)
    assert [each.then for each in party.differences()] == [("HP 7 → 11",)]
    party.settle(apply=True)
    assert hp(party)["sister-ivy"] == 12


def test_a_joining_that_was_undone_does_not_come_back_over_a_rest(log, party):
    party.do("hurt Sister 5")
    fight = log.start(next_fight(["Ana"]))
    fight.do("gm: join Sister Ivy")
    fight.undo()
    party.rest("Sister")
    for attempt, line in product((fight.do, fight.preview), ("redo", "undo to 2")):
        with refused("not_possible", "gm: join sister-ivy"):
            attempt(line)
    party.undo()
    fight.redo()
    assert fighter(fight, "sister-ivy").hp == 7
    fight.undo()
    party.rest("Sister")
    play(fight, "gm: join sister-ivy; undo; redo")
    assert fighter(fight, "sister-ivy").hp == 12


def test_a_fighter_adopted_from_a_joining_that_is_then_undone_stays_as_they_are(log, party):
    fight = log.start(next_fight())
    fight.do({"type": "join", "fighters": [GOBLIN | {"name": "Snag", "side": "party"}]})
    party.adopt(fight.id, ["Snag"])
    fight.undo()
    assert party.differences() == [] and hp(party)["snag"] == 4


def test_a_joining_that_is_refused_leaves_both_chains_as_they_were(log, party):
    fight = log.start(next_fight(["Ana"]))
    before = audit.checkpoint(log).text
    for line in "join Ana", "join Sister Ivy count=2", "join Sister Ivy hidden", "insert 1 join Sister Ivy":
        with refused("not_possible"):
            fight.do(f"gm: {line}")
    with refused("forbidden"):
        fight.do("gm: join Sister Ivy", seat=Seat("Pat", "player", frozenset({"sister-ivy"})))
    with refused("no_such_creature", "Did you mean Sister Ivy?"):
        fight.do("gm: join Sister Ivvy")
    fight.preview("gm: join Sister Ivy")
    assert audit.checkpoint(log).text == before
    log.start(next_fight(["Sister"]))
    with refused("character_busy"):
        fight.do("gm: join Sister Ivy")


def test_a_joining_takes_its_state_from_the_roster_or_is_a_fault(log, monkeypatch):
    enrolled(log).do("hurt Sister 5")
    fight = log.start(next_fight(["Ana"]))
    fight.do({"type": "join", "characters": [{"fighter": "sister-ivy", "hp": 12}]})
    assert fighter(fight, "sister-ivy").hp == 7 and audit.verify(log).ok
    fight.undo()
    monkeypatch.setattr("roundlog.library.campaigns.arriving", lambda fighter, _: replace(fighter, hp=12))
    fight.do("gm: join Sister Ivy")
    [fault] = audit.verify(log).faults
    assert (fault.check, fault.entry, fault.detail) == ("roster", 4, "Sister Ivy: HP 7 → 12.")


@pytest.mark.parametrize("since", ["", "undo", "gm: kill Goblin"])
def test_a_joining_from_before_a_rest_stays_undone_after_they_join_again(log, party, since):
    fought(log, "hurt Sister 5")
    fight = log.start(next_fight(["Ana"]))
    play(fight, "gm: join Sister Ivy; undo")
    party.rest("Sister Ivy")
    play(fight, f"gm: join Sister Ivy; {since}")
    if fight.status().phase == "ended":
        party.do("hurt Sister 1")
    before = hp(party)
    with refused("not_possible", "Sister Ivy has moved on"):
        fight.undo(to=2)
    assert hp(party) == before


def test_an_earlier_joining_comes_back_if_they_set_out_no_different(log, party):
    fight = log.start(next_fight(["Ana"]))
    play(fight, "gm: join Sister Ivy; gm: hurt Sister 2; undo to 1; gm: join Sister Ivy; undo to 3")
    assert hp(party)["sister-ivy"] == 10


@pytest.mark.parametrize(("line", "side"), [("Wolf", "foes"), ("Bear", "foes"), ("Wolf side=wild", "wild")])
def test_a_creature_joins_the_side_that_its_kind_is_on(log, line, side):
    beasts = [{"name": name, "side": "raiders", "hp": 9} for name in ("Wolf", "Bear")]
    Bestiary(log).add(beasts, rules="tracker")
    Party(log).add([{"name": "Ana", "hp": 9}], rules="tracker")
    wolves = {"name": "Wolf", "side": "foes", "hp": 9, "count": 2}
    fight = log.start({"rules": "tracker", "party": True, "fighters": [wolves]})
    assert fight.do(f"gm: join {line}").status.fighters[-1].side == side


def test_a_creature_joins_the_foes_of_heroes_who_are_on_no_roster(log):
    Bestiary(log).add([{"name": "Bear", "side": "raiders", "hp": 9, "ac": 9}], rules="srd5")
    ana, orc = {"name": "Ana", "side": "party", "hero": True}, {"name": "Orc", "side": "foes"}
    fight = log.start({"rules": "srd5", "fighters": [each | {"hp": 9, "ac": 9} for each in (ana, orc)]})
    assert fight.do("gm: join Bear").status.fighters[-1].side == "foes"
