"""One word of the GM's for several fighters: a list, a range or a side."""

import pytest

from roundlog import Seat, audit
from roundlog.events import HpChanged, Intervened, Rolled
from roundlog.events import commands as cmd

from .openings import crew_and_horde
from support import fight_file, fighter, play, refused, sheet

GOBLINS = ("goblin-1", "goblin-2", "goblin-3")


@pytest.fixture
def fight(log):
    return crew_and_horde(log)


def hp(fight, *ids):
    return [fighter(fight, id).hp for id in ids]


def test_a_side_or_a_range_passes_over_those_whom_the_word_does_not_fit(fight):
    play(fight, "gm: kill g2; gm: hurt Goblin 1-3 1; gm: hurt horde 2")
    assert hp(fight, *GOBLINS, "orc") == [7, 10, 7, 8]
    with refused("not_possible", "Goblin 2 is dead"):
        fight.do("gm: hurt g1, g2 1")
    play(fight, "gm: condition Orc prone; gm: clear horde prone got up")
    assert fighter(fight, "orc").conditions == ()
    with refused("not_possible", "Only someone who is dying"):
        fight.do("gm: stabilise crew")


def test_dice_are_one_numbered_roll_for_all_that_takes_no_modifier_and_can_be_corrected(log, fight):
    play(fight, "gm: modifier Ana any +5; gm: hurt Orc, Cy 2d6 from=Ana")
    assert [p.dice for p in fight.status().prompts if p.kind == "roll"] == [(6, 6)]
    events = fight.do("Ana: roll 2 3").events
    [roll] = [event for event in events if isinstance(event, Rolled)]
    assert [(e.fighter, e.change, e.by) for e in events if isinstance(e, HpChanged)] == [
        ("orc", -5, "ana"),
        ("cy", -5, "ana"),
    ]
    fight.do(f"gm: correct r{roll.roll} 1 1 misread")
    assert hp(fight, "orc", "cy") == [8, 8] and fighter(fight, "ana").modifiers
    assert audit.verify(log).ok


def test_one_who_dies_while_the_dice_are_in_the_air_does_not_spare_the_rest(fight):
    play(fight, "gm: hurt Cy, Orc, Ana 1d4 from=Sister; gm: kill Orc; Sister: roll 3")
    assert hp(fight, "cy", "orc", "ana") == [7, 10, 7]


def test_healing_reviving_and_temporary_hp_take_dice_too(fight):
    play(fight, "gm: hurt Cy 10; gm: heal Cy 2d4; Cy: roll 1 2; gm: kill Orc; gm: revive Orc d6; Orc: roll 4")
    play(fight, "gm: temp crew 1d4+1; Ana: roll 2")
    assert [(f.hp, f.temp_hp, f.status) for f in (fighter(fight, "cy"), fighter(fight, "orc"))] == [
        (3, 3, "up"),
        (4, 0, "up"),
    ]


def test_a_group_is_one_entry_and_a_surrender_is_told_as_one(fight):
    outcome = fight.do("gm: surrender horde")
    assert (outcome.status.entry, outcome.status.winner) == (2, "crew")
    assert "surrender" in outcome.narration[0]
    assert {f.status for f in fight.undo().status.fighters} == {"up"}


def test_a_retry_is_known_though_the_first_try_changed_what_its_line_means(fight):
    assert fight.do("gm: copy Orc 2", id="once").entry == fight.do("gm: copy Orc 2", id="once").entry == 2


def test_players_are_told_of_a_group_only_those_whom_they_may_know(log):
    foes = sheet("Orc", "b"), sheet("Lurker", "b", hidden=True), sheet("Boss", "c", secret=True)
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), *foes))
    play(fight, "gm: hurt Orc, Lurker, Boss 2; gm: hurt b 1; gm: hurt c 1; gm: hurt Ana 1 from=Lurker")
    play(
        fight,
        "gm: condition Ana shy until=Lurker; gm: copy Orc hidden; gm: edit Orc hp=20; gm: level Orc other",
    )
    seen = [
        e.command for entry in fight.entries(1, viewer="Ana") for e in entry.events if type(e) is Intervened
    ]
    assert seen == [
        cmd.Hurt("orc", 2),
        cmd.Hurt("b", 1),
        cmd.Condition("ana", "shy"),
        cmd.Special("level", "orc"),
    ]


def test_a_player_speaks_for_a_group_only_if_all_are_theirs(fight):
    seat = Seat("ann", plays=frozenset({"ana", "cy"}))
    fight.do("gm: always Ana, Cy block", seat=seat)
    assert fighter(fight, "cy").always == ("block",)
    for line in ("gm: auto Ana, Orc", "undo to round 1"):
        with refused("forbidden"):
            fight.do(line, seat=seat)
