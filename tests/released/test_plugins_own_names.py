"""A first release's fighter may override its methods as they were then, and use any name added since."""

import tomllib

import pytest

from roundlog import kit
from roundlog.loading import systems

from released.freezing import HERE
from support import fighter, play

FROZEN = HERE / "plugin-1"


@pytest.fixture
def start(log, monkeypatch):
    monkeypatch.syspath_prepend(FROZEN)
    plugin = __import__("d20_released")
    file = tomllib.loads((FROZEN / "d20_released" / "d20.toml").read_text(encoding="utf-8"))

    def with_members(**members):
        for name, member in members.items():
            monkeypatch.setattr(plugin.Hero, name, member, raising=False)
        return log.start(file | {"shared_initiative": True}, seed=1)

    with systems.lent(plugin.D20):
        yield with_members


def test_overrides_with_the_released_parameters_still_take_the_gms_words(start):
    def wound(self, damage, *, by=None, working=""):
        return kit.Fighter.wound(self, damage * 2, by=by, working=working)

    def heal(self, amount):
        kit.Fighter.heal(self, amount // 2)

    def add_condition(self, name):
        kit.Fighter.add_condition(self, name)

    fight = start(wound=wound, heal=heal, add_condition=add_condition)
    play(fight, "gm: hurt Brenna 5; gm: heal Brenna 4; gm: condition Brenna sore rounds=2 hurt=1 heal=2")
    while not fighter(fight, "brenna").conditions[0].ticked:
        fight.do(f"{fight.status().prompts[0].fighter}: pass")
    brenna = fighter(fight, "brenna")
    assert (brenna.hp, brenna.conditions[0].until_round) == (20 - 10 + 2 - 2 + 1, 3)


def test_the_engine_leaves_a_fighters_own_members_alone(start):
    def unrelated(self):
        raise AssertionError

    fight = start(add_modifier=unrelated, give_temp_hp=unrelated, original=property(unrelated))
    play(fight, "gm: modifier Brenna attack +2; gm: temp Brenna 3")
    brenna = fighter(fight, "brenna")
    assert ([each.plus for each in brenna.modifiers], brenna.temp_hp) == ([2], 3)
