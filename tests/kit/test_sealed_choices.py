"""Choices that everyone makes at once, under a rule system with its own word for passing."""

import pytest

from roundlog import kit
from roundlog.loading import systems

from support import play, sheet


class Declare(kit.Decision, frozen=True):
    purpose, sealed = "turn", True
    fighter: kit.Fighter

    def options(self):
        return [kit.Option("lurk", lambda: None), kit.Option("shout", lambda: None)]


class Ambush(kit.Rules[kit.Fighter, kit.Fields]):
    name = "ambush"
    steps, passing = (Declare,), ("lurk",)

    def initiative(self):
        return kit.Together([Declare(each) for each in self.fighters])

    def next_turn(self):
        return None


@pytest.mark.parametrize(("option", "seen"), [("lurk", ["Ana"]), ("shout", ["Ana", "Bo"])])
def test_unsealing_reveals_a_hidden_fighter_unless_they_passed(log, option, seen):
    fighters = [sheet("Ana", "party"), sheet("Bo", "gang", hidden=True)]
    with systems.lent(Ambush):
        fight = log.start({"rules": "ambush", "fighters": fighters})
        play(fight, f"Bo: {option}; Ana: lurk")
        assert [each.name for each in fight.status(viewer="Ana").fighters] == seen
