"""A ruling on play that an earlier release recorded keeps each die with what it was rolled for."""

import shutil
from pathlib import Path

import pytest

import roundlog
from roundlog import audit
from roundlog.campaign import rolls

from support import fighter

HERE = Path(__file__).parent
LOGS = sorted(log for log in HERE.glob("format-[12]/*.db") if log.stem != "campaign")


@pytest.fixture(params=LOGS, ids=lambda log: f"{log.parent.name}/{log.stem}")
def fight(request, path):
    shutil.copy(request.param, path)
    with roundlog.open(path, create=False) as log:
        yield log.fight()
        assert audit.verify(log).faults == ()


def board(fight):
    return [(each.id, each.hp, each.status) for each in fight.status().fighters]


def faces(fight):
    return sorted((each.roll.fighter, each.roll.faces) for each in rolls(fight) if not each.void)


@pytest.mark.parametrize(
    ("name", "ruling", "hp"),
    [("rays", "gm: correct r5 5 5", 38), ("mark", "gm: insert r3 clear Ana concentrating", 87)],
)
def test_an_old_die_stays_with_its_ray_and_its_part(log, name, ruling, hp):
    audit.import_(log, HERE / "format-2-more" / f"{name}.jsonl")
    log.fight().do(ruling)
    assert fighter(log.fight(), "orc").hp == hp
    assert audit.verify(log).faults == ()


@pytest.mark.parametrize("ruling", ["gm: bonus r4 +1", "gm: correct r6 19"])
def test_an_old_legendary_resistance_stays_with_its_save(log, ruling):
    """The drake let both spells land, then resisted the hold and stayed blind."""
    audit.import_(log, HERE / "format-2-more" / "resisted.jsonl")
    status = log.fight().do(ruling).status
    assert (status.round, status.turn) == (2, "ana")
    assert [each.name for each in fighter(log.fight(), "drake").conditions] == ["blinded"]


def test_a_preview_does_not_take_an_old_save_for_a_change(log):
    audit.import_(log, HERE / "format-2" / "srd5.jsonl")
    preview = log.fight().preview("gm: correct r11 12 16")
    assert preview.cases == () and "earlier rules" not in preview.detail


def test_a_preview_does_not_take_an_old_open_roll_for_the_rulings_doing(log):
    audit.import_(log, HERE / "format-2-more" / "rays.jsonl")
    fight = log.fight()
    while not any(prompt.dice == (6, 6) for prompt in fight.status().prompts):
        fight.undo()
    preview = fight.preview("gm: bonus r1 +1")
    assert preview.sure and (preview.changes, preview.ranges, preview.cases) == ((), (), ())


def test_a_ruling_on_the_first_attack_and_its_erasing_come_to_nothing(fight):
    before = board(fight), faces(fight)
    attack = next(each.roll for each in rolls(fight) if each.roll.purpose == "attack" and not each.void)
    ruling = fight.do(f"gm: insert r{attack.roll} kill {attack.fighter}").entry
    fight.do(f"gm: erase {ruling}")
    assert (board(fight), faces(fight)) == before
