"""The campaign's undo does what its label says, once, and can be redone."""

import shutil

import pytest
from parties import GOBLIN, enrolled, fought, hp, next_fight

import roundlog
from roundlog import audit, campaign
from roundlog.campaign import Bestiary, Party, Plans
from roundlog.library.log import store_of

from released.freezing import HERE
from support import refused


def test_an_undo_of_a_wound_does_not_restore_a_fight_that_was_discarded_since(log, party):
    Plans(log).keep("raid", next_fight())
    party.do("hurt Ana 3")
    label = party.undoable()
    Plans(log).drop("raid")
    with refused("stale_entry", "Nothing was done"):
        party.undo(label.entry)
    assert Plans(log).prepared() == [] and hp(party)["ana"] == 7
    assert party.undoable().lines == ('The fight "raid" is dropped',)


def test_a_kept_fight_with_another_title_is_told_by_its_name_too(log, party):
    Plans(log).keep("wolves", next_fight() | {"title": "b"})
    Plans(log).drop("wolves")
    assert party.undoable().lines == ('The fight "wolves", titled "b", is dropped',)


def test_a_double_tap_takes_back_one_change(party):
    party.do("hurt Ana 3")
    entry = party.do("hurt Ana 2").entry
    party.undo(entry)
    with refused("stale_entry"):
        party.undo(entry)
    assert hp(party)["ana"] == 7
    party.redo(entry)
    with refused("stale_entry"):
        party.redo(entry)


def test_redo_brings_back_the_same_dice_until_the_next_change(log, party):
    party.do("hurt Ana 1")
    rolled = party.do("hurt Sister 2d4")
    wounded = hp(party)
    party.undo()
    party.undo()
    assert party.redoable().lines == ("Ana, by the GM's hurt: HP 10 → 9",)
    party.redo()
    assert party.redo().lines == (f"Redone: {rolled.lines[0]}",)
    assert hp(party) == wounded and not any(act.undone for act in campaign.acts(log))
    party.undo()
    party.do("hurt Ana 1")
    with refused("nothing_to_redo"):
        party.redo()


def test_a_long_chain_is_undone_and_told_from_its_snapshots(where):
    with roundlog.open(where) as log:
        party = enrolled(log)
        for speed in range(7, 77):
            party.do(f"edit Ana speed={speed}")
        for _ in range(45):
            party.undo()
        everything = campaign.acts(log)
    with roundlog.open(where) as log:
        assert Party(log).character("Ana").sheet["speed"] == 31
        assert campaign.acts(log, latest=50) == everything[-50:] == campaign.acts(log, after=67)
        assert audit.verify(log).ok
        store_of(log).execute("UPDATE snapshots SET body = ?", (b"garbled",))
    with roundlog.open(where) as log:
        assert campaign.acts(log, latest=50) == everything[-50:] and audit.verify(log).ok


def test_a_retry_is_known_however_long_ago_it_was(log, party):
    first = party.do("hurt Ana 1", id="once")
    for n in range(260):
        Bestiary(log).define({"slow": {"hurt": n + 1}}, id=str(n))
    assert party.do("hurt Ana 1", id="once") == first and hp(party)["ana"] == 9


def test_one_fight_is_checked_without_the_campaigns_early_entries(log):
    enrolled(log)
    fights = [fought(log) for _ in range(12)]
    [chain] = audit.verify(log, fight=fights[-1].id).campaigns
    assert not chain.faults and [doubt.reason for doubt in chain.unchecked] == ["earlier_entries"]


@pytest.fixture
def released(path):
    with roundlog.open(shutil.copy(HERE / "format-2" / "campaign.db", path)) as log:
        yield log


def test_a_released_chain_is_undone_and_redone(released):
    name = released.fight().campaign
    party, told = Party(released, name), campaign.acts(released, name)
    before = party.characters(retired=True)
    Bestiary(released, name).add([GOBLIN | {"name": "Newt"}], rules="nemisis")
    undone = 0
    while party.undoable():
        assert party.undoable().lines[0] in party.undo().lines[0]
        undone += 1
    for _ in range(undone):
        party.redo()
    assert party.characters(retired=True) == before and campaign.acts(released, name)[: len(told)] == told
    assert audit.verify(released).faults == ()


def test_a_guarded_undo_or_redo_straight_after_another_must_name_its_entry(party):
    first = party.do("hurt Ana 1").entry
    party.do("hurt Ana 2")
    party.undo(once=True)
    with refused("stale_entry", f"undo entry {first}: Ana, by the GM's hurt: HP 10 → 9"):
        party.undo(once=True)
    party.undo(first, once=True)
    party.redo(once=True)
    with refused("stale_entry", "a second redo"):
        party.redo(once=True)
    assert party.characters()[0].hp == 9
