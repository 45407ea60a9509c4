"""A first release's rule system may have a helper or a setting of its own under any name added since."""

import tomllib

import pytest

from roundlog import audit, kit, odds
from roundlog.campaign import Party
from roundlog.loading import systems
from roundlog.rules import describe
from roundlog.testing import check_corrections, check_rules

from released.freezing import HERE
from support import fighter, play

FROZEN = HERE / "plugin-1"
BRIDGE = tomllib.loads((FROZEN / "d20_released" / "d20.toml").read_text(encoding="utf-8"))
RELEASED = {
    *("name", "steps", "version", "also_plays", "plays", "setup_type", "fighter_type", "options_type"),
    *("hp_alias", "fallen", "round_seconds", "simultaneous", "ladder", "standing", "setup", "initiative"),
    *("next_turn", "faults", "first_round", "end_round", "joined", "edited", "wounded", "disengage"),
    *("named_rolls", "gm_words", "tactic", "round", "fighters", "order", "set_order", "next_up"),
}
ADDED = sorted(name for name in vars(kit.Rules) if name not in RELEASED and not name.startswith("_"))


class Unrelated:
    """It cannot be called, searched, compared or stored."""

    def __bool__(self):
        raise AssertionError


@pytest.fixture
def d20(monkeypatch):
    monkeypatch.syspath_prepend(FROZEN)
    return __import__("d20_released").D20


@pytest.fixture
def clashing(d20):
    return type("Clashing", (d20,), {name: Unrelated() for name in ADDED})


def test_the_checks_pass_and_say_what_is_ignored(clashing):
    with pytest.warns(UserWarning, match="d20 does not say edition=2, so the referee ignores .*turn_started"):
        assert check_rules(clashing, BRIDGE, runs=3).options["attack"]
        assert check_corrections(clashing, BRIDGE, runs=2).carried


def test_it_is_described_simulated_and_played_in_a_campaign(clashing, log):
    with systems.lent(clashing):
        assert describe("d20").short_rests is False
        assert odds.simulate(BRIDGE, fights=5, seed=1, workers=1).fights == 5
        party = Party(log)
        party.add([BRIDGE["fighters"][0]], rules="d20")
        fight = log.start({"rules": "d20", "party": ["Brenna"], "fighters": BRIDGE["fighters"][1:]}, seed=1)
        assert fight.words()
        play(fight, "gm: heal Brenna 20; gm: hurt Brenna 5; gm: condition Brenna prone; gm: end")
        assert party.character("Brenna").hp == 15
        party.rest()
        assert party.character("Brenna").hp == 20
        assert audit.verify(log).ok


@pytest.mark.parametrize(("edition", "calls"), [({}, 1), ({"edition": 2}, 2)])
def test_its_own_code_reaches_its_helper_and_only_a_later_edition_makes_it_a_hook(d20, log, edition, calls):
    class Bleeding(d20, **edition):
        def next_turn(self):
            if turn := super().next_turn():
                turn.fighter.rules.turn_started(turn.fighter)
            return turn

        def turn_started(self, hero):
            hero.wound(1)

    with systems.lent(Bleeding):
        fight = log.start(BRIDGE, seed=1)
        first = fighter(fight, fight.status().prompts[0].fighter)
    assert first.hp == first.max_hp - calls


def test_an_edition_that_is_yet_to_come_is_refused(d20):
    with pytest.raises(TypeError, match="editions 1 and 2 of the kit, and not 3"):
        type("Later", (d20,), {}, edition=3)
