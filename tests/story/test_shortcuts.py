"""What is kept or skipped for speed must come to the same as working it out afresh."""

import tomllib

import pytest

from roundlog import Seat, web
from roundlog.library.internals import narrator_of, timeline_of
from roundlog.projections.sight import GM
from roundlog.rules import example

WATCHER = Seat("Eve", "spectator")


@pytest.fixture
def ruled(log):
    written = tomllib.loads(example("nemisis"))
    for each in written["fighters"]:
        each.pop("stamina", None)
        each.update(hp=1000, auto=False)
    fight = log.start(written, seed=1)
    for _ in range(12):
        fight.send(fight.suggest())
    attack = next(roll for blow in fight.blows() for roll in blow.dice if roll.label.endswith("attack"))
    for line in (f'gm: bonus r{attack.roll} -20 "slipped"', "undo", "redo"):
        fight.send(line)
    return fight


@pytest.mark.parametrize("seat", [GM, WATCHER])
def test_steps_are_the_entries_with_the_status_at_each(ruled, seat):
    expected = [(entry, ruled.at(entry.seq, viewer=seat)) for entry in ruled.entries(viewer=seat)]
    assert list(ruled.steps(viewer=seat)) == expected


def test_a_notice_alone_is_that_of_the_whole_telling(ruled):
    narrator, frames = narrator_of(ruled), list(timeline_of(ruled).frames())
    notices = [narrator.notice(GM, frame)[0] for frame in frames]
    assert notices == [narrator.view(GM, frame).notice for frame in frames]
    assert all(notices[-3:])


def test_a_review_without_its_checks_has_all_the_rest(ruled):
    whole, quick = web.review(ruled, odds=False), web.review(ruled, odds=False, checks=False)
    assert whole.verification.ok and quick.verification is None
    assert (quick.steps, quick.blows, quick.story) == (whole.steps, whole.blows, whole.story)


def test_a_kept_card_follows_a_change_to_its_effects_source(log):
    priest = {"name": "Priest", "side": "foes", "hp": 9, "ac": 9, "abilities": {"dex": 30}, "auto": False}
    priest |= {"slots": [2], "spells": ["guiding bolt"], "spell_attack": 30, "spell_dc": 15}
    ogre = {"name": "Ogre", "side": "party", "hp": 99, "ac": 5, "abilities": {"dex": 1}, "auto": False}
    fight = log.start({"rules": "srd5", "fighters": [priest, ogre]}, seed=1)
    fight.send("Priest: cast guiding bolt Ogre")

    def sources():
        return [fight.status(viewer=seat).fighters[1].chips[0].source for seat in (GM, WATCHER)]

    assert sources() == ["Priest", "Priest"]
    fight.send("gm: rename Priest Bishop")
    assert sources() == ["Bishop", "Bishop"]
