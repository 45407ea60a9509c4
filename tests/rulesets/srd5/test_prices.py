"""An action's `points` and `extra_action` are played as written, or refused."""

from support import fight_file, fighter, play, refused, sheet

JAB = {"name": "jab", "to_hit": 5, "damage": "1", "points": 2}


def started(log, *actions, **fields):
    ana = sheet("Ana", "a", actions=list(actions), **fields)
    fight = log.start(fight_file("srd5", ana, sheet("Bo", "a"), sheet("Orc", "b")))
    play(fight, "Ana: roll 19; Bo: roll 9; Orc: roll 2")
    return fight


def test_points_are_taken_from_an_actions_uses(log):
    fight = started(log, JAB | {"uses": 3})
    play(fight, "Ana: use jab Orc; Ana: roll 2; Bo: end; Orc: end")
    assert fighter(fight, "ana").gauges["jab left"] == 1
    with refused("illegal_option"):
        fight.do("Ana: use jab Orc")


def test_points_with_nothing_to_take_them_from_are_refused(log):
    with refused("bad_fight_file", "points"):
        started(log, JAB)


def test_an_extra_action_goes_to_the_target_and_not_the_caster(log):
    fight = started(log, {"name": "spur", "level": 1, "extra_action": True, "targets": 1}, slots=[1])
    fight.do("Ana: cast spur Bo")
    assert fight.status().turn == "bo"
    fight.do("Bo: dodge")
    assert fight.status().turn == "bo"
    fight.do("Bo: dash")
    assert fight.status().turn == "orc"


def test_a_spell_that_we_lack_is_told_with_its_targets(log):
    fight = started(log, spells=["acid rain"], slots=[1])
    [line] = fight.do('Ana: cast acid rain Orc level=1 save=dex damage="1d6 acid"').narration
    assert line == "Ana casts acid rain at Orc (level: 1, save: dex, damage: 1d6 acid)"


def test_an_extra_action_that_one_gives_oneself_comes_at_once(log):
    fight = started(log, {"name": "spur", "level": 1, "extra_action": True}, slots=[1])
    fight.do("Ana: cast spur Ana")
    assert fight.status().turn == "ana" and not fighter(fight, "ana").conditions
