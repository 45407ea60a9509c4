"""The attacks of one turn each keep their own dice over a ruling."""

import shutil

import pytest

import roundlog
from roundlog import audit, kit
from roundlog.events import Decided, Rolled
from roundlog.loading import systems
from roundlog.testing import check_corrections

from released.freezing import HERE
from support import SYSTEMS, fighter, play, sheet


class Brawler(kit.Fighter[kit.Fields]):
    pass


class Turn(kit.Decision, frozen=True):
    phase, purpose = "attack", "turn"
    fighter: Brawler

    def options(self):
        yield kit.Option("flurry", self.flurry, "sets about {foe}", foe=self.fighter.foes())
        yield kit.Option("pass", lambda: None, "passes")

    def flurry(self, foe):
        return [Swing(self.fighter, foe), Swing(self.fighter, foe)]


class Swing(kit.Roll, frozen=True):
    phase, purpose = "attack", "attack"
    fighter: Brawler
    foe: Brawler

    def throw(self):
        return kit.Throw("1d20")

    def rolled(self, result):
        return Damage(self.fighter, self.foe) if result.total > 10 else None


class Damage(kit.Roll, frozen=True):
    phase, purpose = "damage", "damage"
    fighter: Brawler
    foe: Brawler

    def throw(self):
        return kit.Throw("1d8")

    def rolled(self, result):
        return self.foe.wound(result.total, by=self.fighter)


class Flurry(kit.Rules[Brawler, kit.Fields]):
    name = "flurry"
    steps = (Turn, Swing, Damage)

    def initiative(self):
        return None

    def next_turn(self):
        return Turn(fighter) if (fighter := self.next_up()) else None


FILE = {
    "rules": "flurry",
    "fighters": [sheet("Ana", "party", 40), sheet("Orc", "orcs", 40), sheet("Imp", "orcs", 40)],
}


@pytest.mark.parametrize(
    ("ruling", "orc", "imp"),
    [("correct r1 2", 32, 40), ("correct r3 2", 39, 40), ("amend r3 flurry Imp; gm: correct r1 2", 40, 32)],
)
def test_a_ruling_on_one_attack_leaves_the_other_its_damage(log, ruling, orc, imp):
    with systems.lent(Flurry):
        fight = log.start(FILE | {"dice": "table"})
        play(fight, f"Ana: flurry Orc; Ana: roll 15; Ana: roll 1; Ana: roll 16; Ana: roll 8; gm: {ruling}")
        assert (fighter(fight, "orc").hp, fighter(fight, "imp").hp) == (orc, imp)
        assert audit.verify(log).ok


def test_the_law_holds_with_two_attacks_a_turn():
    reach = check_corrections(Flurry, FILE, runs=8, moves=24)
    assert {"correct", "bonus", "amend"} <= reach.words.keys()


@pytest.mark.parametrize("rules", [name for name in SYSTEMS if name != "srd5"])  # it came with the second
def test_a_log_of_the_first_format_can_be_amended(path, rules):
    shutil.copy(HERE / "format-1" / f"{rules}.db", path)
    with roundlog.open(path, create=False) as log:
        fight = log.fight()
        events = [event for entry in fight.entries(live=True) for event in entry.events]
        attack = next(e for e in events if isinstance(e, Rolled) and e.purpose == "attack")
        before = fight.status()
        for ruling in (
            f"insert r{attack.roll} note hark",
            f"correct r{attack.roll} {' '.join(map(str, attack.faces))}",
        ):
            outcome = fight.do(f"gm: {ruling}")
            assert (outcome.status.fighters, outcome.status.round) == (before.fighters, before.round)
            assert all(e.carried for e in outcome.events if isinstance(e, Decided) and e.automatic != "only")
        assert audit.verify(log).faults == ()
