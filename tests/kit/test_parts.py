"""The parts of the kit that a richer game needs, through a small one that uses them all."""

import msgspec
import pytest
from skirmish import Skirmish

from roundlog import Seat, audit, chat, events
from roundlog.loading import systems
from roundlog.testing import check_corrections, check_rules

from support import asked, fighter, play, refused, sheet, shows

ANA = Seat("ana", "player", frozenset({"ana"}))


def skirmish(*, ana=None, orc=None, imp=None, **top):
    sheets = [
        sheet("Ana", "party", hero=True) | (ana or {}),
        sheet("Orc", "orcs") | (orc or {}),
        sheet("Bo", "party", hero=True),
        sheet("Imp", "orcs") | (imp or {}),
    ]
    return {"rules": "skirmish", "dice": "table", "fighters": sheets, **top}


@pytest.fixture
def start(log):
    """The order is Ana, Orc, Bo, Imp, and the rolls for it are r1 to r4."""

    def started(**changes):
        fight = log.start(skirmish(**changes), seed=1)
        play(fight, "Ana: roll 20; Orc: roll 15; Bo: roll 10; Imp: roll 5")
        return fight

    with systems.lent(Skirmish):
        yield started
        assert audit.verify(log).faults == ()


def hp(fight):
    return [each.hp for each in fight.status().fighters]


def happened(fight, kind):
    return [event for entry in fight.entries() for event in entry.events if isinstance(event, kind)]


def test_a_turn_with_two_attacks_goes_round_the_phases_for_each(start):
    fight = start(ana={"attacks": 2})
    before = len(happened(fight, events.PhaseEntered))
    play(fight, "Ana: attack Orc; Ana: roll 15; Ana: roll 3; Ana: roll 15; Ana: roll 4")
    phases = [event.phase for event in happened(fight, events.PhaseEntered)][before - 1 :]
    assert phases == [*["attack", "defend", "damage", "repeat"] * 2, "attack"]
    assert hp(fight) == [10, 3, 10, 10]


@pytest.mark.parametrize(
    "line",
    [
        "Ana: burn Orc, Imp",
        "Ana: burn orcs",
        "Ana: burn targets=orc,imp,Orc",
        {"type": "answer", "fighter": "ana", "option": "burn", "values": {"targets": ["orc", "imp"]}},
    ],
)
def test_several_fighters_are_one_value(start, line):
    fight = start(imp={"resists": "fire"})
    fight.do(line)
    assert happened(fight, events.Decided)[-1].text == "burns Orc, Imp"
    play(fight, "Imp: roll 2; Orc: roll 2")
    assert hp(fight) == [10, 6, 10, 8]


def test_too_many_fighters_or_an_illegal_one_are_refused(start):
    fight = start()
    with refused("illegal_value", "at most 3"):
        fight.do("Ana: burn party, orcs")
    fight.do("gm: kill Imp")
    with refused("illegal_value", "Imp"):
        fight.do("Ana: burn Orc, Imp")


def test_no_roster_names_a_hidden_fighter_to_a_player(start):
    fight = start(imp={"hidden": True})
    assert "imp" not in msgspec.json.encode(fight.status(viewer=ANA)).decode().lower()
    with refused("unknown_fighter") as caught:
        fight.do("Ana: burn Orc, Imp", seat=ANA)
    assert "Imp" not in caught.value.hint
    fight.do("Ana: burn orcs", seat=ANA)
    assert (asked(fight), fighter(fight, "imp").hidden) == ({"orc": [20]}, True)


@pytest.mark.parametrize("secret", [False, True])
def test_a_prompt_says_what_it_is_against_and_keeps_a_secret_number(start, secret):
    fight = start(orc={"secret": secret})
    play(fight, "Ana: pass; Orc: burn Ana")
    assert fight.status().prompts[0].context == "against Orc's fire (DC 13)"
    seen = fight.status(viewer=ANA)
    assert seen.prompts[0].context.startswith("against Orc's fire")
    assert shows("".join(chat.prompts(seen)), 13) is not secret


def test_the_gms_damage_and_healing_pass_through_the_hook_and_hp_have_a_floor(start):
    fight = start(ana={"resists": "fire"})
    play(fight, "gm: hurt Ana 6 fire; gm: hurt Bo 25")
    assert hp(fight) == [7, 10, 0, 10]
    fight.do("Ana: mend Bo")
    assert (fighter(fight, "bo").hp, fighter(fight, "bo").status) == (3, "up")


def test_the_fallen_keep_their_place_and_can_rise_in_it(start):
    fight = start()
    play(fight, "gm: hurt Bo 10; Ana: pass; Orc: pass")
    assert asked(fight) == {"bo": [20]}
    fight.do("Bo: roll 12")
    assert list(asked(fight)) == ["imp"]
    play(fight, "Imp: pass; Ana: pass; Orc: pass; Bo: roll 20")
    assert "attack" in asked(fight)["bo"]


def test_the_fallen_are_settled_before_the_fight_ends(start):
    fight = start()
    play(fight, "gm: hurt party 10; Ana: roll 12; Ana: roll 1")
    assert asked(fight) == {"bo": [20]}
    fight.do("Bo: roll 1")
    assert fight.status().winner == "orcs"


def test_a_latecomer_rolls_and_acts_if_their_place_is_still_to_come(start):
    fight = start()
    fight.do("gm: copy Imp")
    play(fight, "Imp 2: roll 17; Ana: pass")
    assert list(asked(fight)) == ["imp-2"]


def test_a_condition_has_a_source_data_and_a_duration_in_anothers_turns(start):
    fight = start()
    play(fight, "Ana: curse Orc; Orc: pass; Bo: pass; Imp: pass")
    assert fight.status(viewer=ANA).fighters[1].conditions == (
        events.Condition("afraid", source="ana", turns=0, turns_of="ana"),
    )
    told = play(fight, "Ana: attack Orc; Ana: roll 10; Ana: roll 1")
    assert (hp(fight)[1], fighter(fight, "orc").conditions) == (9, ())
    assert "takes heart" in " ".join(told)


def test_a_system_can_be_immune_to_the_gms_condition(start):
    fight = start(orc={"fearless": True})
    fight.do("gm: condition Orc afraid")
    assert fighter(fight, "orc").conditions == ()


@pytest.mark.parametrize("word", ["modifier Ana attack advantage", "condition Orc prone"])
def test_a_system_defines_modifiers_and_effects_of_its_own(start, word):
    fight = start()
    play(fight, f"gm: {word}; Ana: attack Orc")
    assert asked(fight) == {"ana": [20, 20]}


def test_a_modifiers_dice_are_no_part_of_a_natural_roll(start):
    fight = start()
    play(fight, "gm: modifier Ana attack +1d4; Ana: attack Orc; Ana: roll 17 3")
    assert asked(fight) == {"ana": [6]}


def test_a_delayed_turn_starts_and_ends_once_and_a_lost_one_does_both(start):
    fight = start()
    play(fight, "gm: condition Bo dazed skip=true; Ana: delay; Orc: pass; Ana: pass")
    assert [fighter(fight, id).gauges for id in ("ana", "bo")] == [{"begun": 1, "ended": 1}] * 2


def test_an_action_out_of_turn_holds_up_nobody_and_the_prompt_comes_back(start):
    fight = start()
    status = fight.status()
    assert (status.waiting, [offer.fighter for offer in status.out_of_turn]) == (
        ("ana",),
        ["orc", "bo", "imp"],
    )
    assert fight.status(viewer=ANA).out_of_turn == ()
    play(fight, "Ana: attack Orc; Ana: roll 15; Orc: react Ana; Orc: roll 15; Orc: roll 2")
    assert (hp(fight)[0], asked(fight), fight.status().phase) == (8, {"ana": [6]}, "damage")
    with refused("not_your_turn"):
        fight.do("Orc: react Ana")


def test_a_player_acts_out_of_turn_for_their_own_fighter_only(start):
    fight = start()
    with refused("forbidden"):
        fight.do("Orc: react Ana", seat=ANA)
    fight.do("Ana: pass")
    [offer] = fight.status(viewer=ANA).out_of_turn
    fight.do("Ana: react Orc", seat=ANA, prompt=offer.id)
    assert asked(fight) == {"ana": [20]}


def test_someone_felled_out_of_turn_does_not_go_on(start):
    fight = start(orc={"hp": 1})
    play(fight, "Ana: pass; Orc: attack Bo; Ana: react Orc; Ana: roll 15; Ana: roll 2")
    assert "attack" in asked(fight)["bo"]


def test_an_action_out_of_turn_is_carried_over_a_ruling(start):
    fight = start()
    play(
        fight, "Ana: attack Orc; Ana: roll 15; Ana: roll 2; Bo: react Orc; Bo: roll 15; Bo: roll 4; Orc: pass"
    )
    fight.do("gm: correct r6 5")
    assert (hp(fight)[1], list(asked(fight))) == (1, ["bo"])
    fight.do("gm: correct r7 2")
    assert (hp(fight)[1], list(asked(fight))) == (5, ["bo"])


def test_the_tactics_act_out_of_turn_after_a_turn(start):
    fight = start(imp={"auto": True})
    fight.do("Ana: pass")
    assert (happened(fight, events.Decided)[-1].option, asked(fight)) == ("react", {"imp": [20]})


def test_it_keeps_the_engines_promises():
    effects = {"poisoned": {"turns": 2, "hurt": "1d4"}}
    fight = skirmish(ana={"attacks": 2}, imp={"count": 2}, shared_initiative=True, effects=effects)
    assert check_rules(Skirmish, fight, runs=3).options["react"]
    reach = check_corrections(Skirmish, fight, runs=4)
    assert reach.carried and {"react", "burn"} <= set(reach.options)
