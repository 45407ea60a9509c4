"""What a player may take back: their own last choice, and a sealed one until it is shown."""

import random

import pytest

from roundlog import Refusal, Seat, audit

from support import SYSTEMS, asked, bundled, fight_file, play, sheet

ANA, BEN = Seat("Ana", plays=frozenset({"mara"})), Seat("Ben", plays=frozenset({"dex"}))


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_player_is_offered_undo_exactly_when_it_works(log, rules):
    fight, chance = log.start(bundled(rules), seed=2), random.Random(1)
    everyone = frozenset(each.id for each in fight.status().fighters)
    play(fight, "; ".join(f"gm: dice {id} table" for id in sorted(everyone)))
    seats = [Seat("Ana", plays=everyone), Seat("Ben", plays=everyone), Seat("Sam", "spectator")]
    offers = set()
    for _ in range(16):
        fight.do(fight.suggest(), seat=chance.choice(seats[:2]))
        for seat in seats:
            offers.add(offered := fight.status(viewer=seat).can_undo)
            if offered:
                assert not fight.undo(seat=seat).status.can_redo
                fight.redo()
            else:
                with pytest.raises(Refusal):
                    fight.undo(seat=seat)
    assert offers == {True, False}


def test_a_sealed_choice_is_changed_until_it_is_shown_and_others_play_stands(log):
    sheets = sheet("Mara", "crew", 30), sheet("Dex", "crew", 30), sheet("Imp", "gang", 30, count=2)
    fight = log.start(fight_file("stepdice", *sheets))
    fight.do("Mara: attack Imp 1", seat=ANA)
    fight.do("Dex: attack Imp 1", seat=BEN)
    play(fight, "gm: hurt Imp 1 4; Imp 1: attack Dex")
    blows = [blow for blow in fight.blows() if blow.kind == "action"]
    assert [blow.text for blow in blows] == ["Mara declares", "Dex declares", "Imp 1 attacks Dex"]
    assert [line.text for line in blows[0].working] == ["Mara declares (sealed)"] and not blows[0].targets
    assert [each.chosen.values["foe"] for each in fight.choices(blows[0].id)] == ["imp-1"]  # the GM can ask
    assert [fight.status(viewer=seat).sealed for seat in (ANA, BEN)] == [("mara",), ("dex",)]
    with pytest.raises(Refusal, match="You do not play Mara"):
        fight.do("Mara: retract", seat=BEN)

    told = fight.do("Mara: retract", seat=ANA).narration
    assert not [line for line in told if "attacks" in line]
    assert (set(asked(fight)), fight.status().sealed) == ({"mara", "imp-2"}, ("dex", "imp-1"))
    assert fight.status().fighters[2].hp == 26

    fight.do("Mara: pass", seat=ANA)
    shown = next(event for event in fight.do("Imp 2: pass").events if hasattr(event, "decisions"))
    assert {each.fighter: each.option for each in shown.decisions} == {
        "mara": "pass", "dex": "attack", "imp-1": "attack", "imp-2": "pass"
    }  # fmt: skip
    with pytest.raises(Refusal, match="no choice that is still sealed"):
        fight.do("Mara: retract", seat=ANA)
    assert audit.verify(log).faults == ()
