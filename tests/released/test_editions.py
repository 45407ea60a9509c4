"""A first release's rule system may have a helper or a setting of its own under any name added since."""

import tomllib

import pytest

from roundlog import audit, kit, odds
from roundlog.campaign import Party
from roundlog.loading import systems
from roundlog.rules import describe
from roundlog.testing import check_corrections, check_rules

from released.freezing import HERE
from support import fighter, play, refused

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
    with pytest.warns(UserWarning, match="no edition=2 on its class line, .* ignores .*turn_started"):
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


@pytest.mark.parametrize("context", [lambda self, foe: None, lambda self: self.fighter.wound(1)])
def test_a_steps_own_context_is_left_alone(d20, log, monkeypatch, context):
    [turn] = [step for step in d20.steps if step.__name__ == "Turn"]
    monkeypatch.setattr(turn, "context", context, raising=False)
    with systems.lent(d20):
        assert all(each.hp == each.max_hp for each in log.start(BRIDGE, seed=1).status().fighters)
    with pytest.warns(UserWarning, match="ignores its Turn.context"):
        check_rules(d20, BRIDGE, runs=1, moves=1)


@pytest.mark.parametrize(
    "helper",
    [
        {"keep_place": True},
        {"damage_kinds": "fire"},
        {"shared_initiative": kit.Fact(0)},
        {"rest": 3},
        {"turn_started": lambda self: None},
    ],
)
def test_moving_up_an_edition_names_a_helper_that_is_in_the_way(d20, helper):
    [name] = helper
    with pytest.raises(TypeError, match=f"another meaning for its {name}: rename"):
        check_rules(type("MovedUp", (d20,), helper, edition=2), BRIDGE)


def test_a_context_that_is_plain_text_is_not_dropped_in_silence(d20, log, monkeypatch):
    [turn] = [step for step in d20.steps if step.__name__ == "Turn"]
    monkeypatch.setattr(turn, "context", lambda self: "on the bridge", raising=False)
    with systems.lent(type("MovedUp", (d20,), {}, edition=2)), refused("broken_rules", "return a Context"):
        log.start(BRIDGE, seed=1)


def test_its_own_top_level_field_is_described_in_place_of_a_later_common_one(d20):
    class Setup(kit.Fields, frozen=True):
        effects: int = 0

    with systems.lent(type("Staged", (d20,), {"setup_type": Setup})):
        described = describe("d20")
    assert [each.default for each in described.setup + described.common_setup if each.name == "effects"] == [
        0
    ]


def test_an_edition_that_is_yet_to_come_is_refused(d20):
    with pytest.raises(TypeError, match="editions 1 and 2 of the kit, and not 3"):
        type("Later", (d20,), {}, edition=3)
