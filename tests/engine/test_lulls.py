"""Play that could go round for ever comes back to the table."""

import pytest

from roundlog import audit, odds

from support import SYSTEMS, fight_file, play, refused, sheet


def still(log, rules, condition):
    fight = log.start(fight_file(rules, sheet("Ana", "party"), sheet("Orc", "foes"), dice="engine"), seed=1)
    fight.do(f"gm: condition Ana, Orc {condition}")
    while fight.status().prompts[0].purpose != "lull" and fight.status().round < 2:
        fight.do(fight.suggest())
    return fight


@pytest.mark.parametrize(
    ("rules", "condition"), [*((name, "frozen skip=true") for name in SYSTEMS), ("srd5", "petrified")]
)
def test_when_nobody_can_act_the_table_is_asked_and_can_free_someone(log, rules, condition):
    fight = still(log, rules, condition)
    [prompt] = fight.status().prompts
    assert (prompt.purpose, [each.name for each in prompt.options]) == ("lull", ["pass"])
    lulled = fight.status().round
    play(fight, f"gm: clear Ana {condition.split()[0]}; Ana: pass")
    assert (fight.status().round, fight.status().prompts[0].fighter) == (lulled, "ana")
    assert audit.verify(log).ok


def test_the_tactics_give_up_on_a_fight_in_which_nobody_can_act(log):
    fight = still(log, "srd5", "petrified")
    assert odds.odds(fight, fights=2).outlook.stalemates.count == 2
    assert fight.play_out(rounds=8).phase != "ended"


def test_a_feature_that_sets_itself_off_is_refused(log):
    echo = {"when": "would be damaged", "damage": "1 fire"}
    fighters = [sheet(name, name, features=["echo"]) for name in ("Ana", "Orc")]
    fight = log.start(fight_file("srd5", *fighters, dice="engine", features={"echo": echo}), seed=1)
    first, second = fight.status().order
    with refused("not_possible", "without end"):
        fight.do(f"{first}: hit {second} 1")
