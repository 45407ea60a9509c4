"""Spells and the turn: haste, slowness, holds, and what can be repeated later."""

import pytest

import roundlog
from roundlog import Refusal, campaign

from .arena import SWORD, arena, cast
from .props import REVISED, knows


def test_the_hasted_can_attack_before_they_cast():
    lines = "until Bo; Bo: attack Orc; 2; Bo: cast fire bolt Orc; 2"
    cast("haste", "Bo", lines, bo=knows("fire bolt")).asks(imp="+attack")


def test_a_grapple_is_the_one_attack_of_the_slowed():
    cast("slow", "Orc", "2; Orc: grapple Ana; 10; 2", orc={"attacks": 2}).asks(orc="1d20")


def test_the_fifth_level_of_exhaustion_stops_dodging_and_standing():
    arena().play("gm: exhaustion Ana 5; Ana: dodge; Orc: attack Ana").asks(orc="1d20")
    arena().play("gm: exhaustion Ana 5; gm: condition Ana prone").asks(ana="-stand")


@pytest.mark.parametrize(
    ("spell", "edition", "at_once"),
    [("hunter's mark", {}, "-"), ("hex", REVISED, "-"), ("hunter's mark", REVISED, "+")],
)
def test_when_a_mark_can_move(spell, edition, at_once):
    use = f"use {spell}".replace("'", "")
    table = cast(spell, "Orc", "Ana: end; until Ana; gm: kill Orc", **edition).asks(ana=at_once + use)
    table.play("Ana: end; until Ana").asks(ana=f"+{use}")


def test_no_rest_refills_a_potion():
    with roundlog.open(":memory:") as log:
        party = campaign.Party(log)
        party.add([{"name": "Ana", "hp": 30, "ac": 15, "features": ["potion of healing"]}], rules="srd5")
        party.do('spend Ana "potion of healing"')
        party.rest()
        assert party.character("Ana").gauges["potion of healing left"] == 0


@pytest.mark.parametrize(
    ("spell", "how", "grappled"),
    [
        ("misty step", "", "Ana"),
        ("maze", "Orc", "Bo"),
        ("maze", "Bo", "Bo"),
        ("resilient sphere", "Bo", "Bo"),
    ],
)
def test_a_grapple_ends_when_either_party_is_spirited_away(spell, how, grappled):
    table = arena(ana=knows(spell)).play(f"Ana: end; Orc: grapple {grappled}; 20; 2; until Ana")
    table.has(**{grappled.lower(): "grappled"})
    table.play(f"Ana: cast {spell} {how}").has(**{grappled.lower(): "-grappled"})


def test_the_fleeing_can_cast_with_anything_but_their_action():
    mage = knows("shield", "misty step", "cure wounds")
    table = cast("fear", "Orc", "2", orc=mage)
    with pytest.raises(roundlog.Refusal, match="with its action"):
        table.play("Orc: cast cure wounds Orc")
    table.play("Orc: cast misty step; until Bo; Bo: attack Orc; 8").asks(orc="+shield")


@pytest.mark.parametrize(
    "line", ["Orc: use kick Ana", "until Bo; Orc: react attack Ana", "until Bo; Orc: use tail Ana"]
)
def test_the_fleeing_can_attack_with_anything_but_their_action(line):
    blows = [SWORD, SWORD | {"name": "kick", "cost": "bonus"}, SWORD | {"name": "tail", "cost": "legendary"}]
    table = cast("fear", "Orc", "2", orc={"actions": blows, "legendary": 1}).asks(
        orc="-attack -use sword -grapple +dash"
    )
    table.play(f"{line}; 15 15; 4").has(ana=96)


@pytest.mark.parametrize(("name", "lines"), [("heat metal", "1 1"), ("arcane hand", "2")])
def test_some_spells_are_repeated_only_on_later_turns(name, lines):
    table = cast(name, "Orc", lines).asks(orc="+attack")
    table.play("until Ana").asks(ana=f"+use {name}")


def test_the_arcane_hand_does_one_thing_at_a_time():
    cast("arcane hand", "Orc grasp", "10 10; 2; until Ana; Ana: use arcane hand Imp fist; 2").has(
        orc="-grappled"
    )


def test_telekinesis_is_contested_even_by_the_stunned():
    cast("telekinesis", "Orc", "10", before="gm: condition Orc stunned").asks(orc="1d20")


def test_haste_that_ends_on_its_bearers_turn_costs_the_next_too():
    table = cast("haste", "Bo", "until Bo; gm: clear Ana concentrating; until Orc; Orc: end")
    table.asks(imp="+attack")


def test_the_slowed_attack_once_even_when_hasted():
    table = cast("haste", "Bo", "Orc: cast slow Bo; 2; Bo: attack Orc; 2", orc=knows("slow"))
    table.asks(bo="1d20")  # the save that ends the turn


@pytest.mark.parametrize(
    ("name", "level", "state"), [("misty step", 2, "-concentrating"), ("fly", 3, "concentrating")]
)
def test_a_spell_of_movement_takes_its_slot_and_any_concentration(name, level, state):
    cast(name).has(ana=f"level {level} slots=1, {state}")


def test_heat_metal_stays_with_its_metal():
    table = cast("heat metal", "Orc", "1 1; until Ana")
    with pytest.raises(Refusal, match="only at whoever it still affects"):
        table.play("Ana: use heat metal Imp")
    table.play("Ana: use heat metal Orc; 2 2; Ana: use heat metal Imp free; 3 3")
    table.has(orc="94, -touching hot metal", imp="94, touching hot metal")


def test_hot_metal_that_is_dropped_burns_nobody():
    cast("heat metal", "Orc held", "1 1; 2; until Ana").has(ana="concentrating").asks(ana="-use heat metal")


@pytest.mark.parametrize(("how", "bo"), [("", "restrained"), ("Bo", "-restrained")])
def test_a_dimension_door_leads_out_of_holds(how, bo):
    before = "until Orc; Orc: cast entangle Ana, Bo; 2; 2; until Ana; gm: condition Ana grappled from=Orc"
    table = cast("dimension door", how, before=before, orc=knows("entangle"))
    table.has(ana="-restrained, -grappled", bo=bo)


def test_a_misty_step_lets_go_of_a_grapple_and_not_of_a_spell():
    cast("misty step", before="gm: condition Orc grappled from=Ana").has(orc="-grappled")
    table = arena(knows("arcane hand", "misty step")).play("Ana: cast arcane hand Orc grasp; 20 20; 2")
    table.play("until Ana; Ana: cast misty step").has(orc="grappled")


@pytest.mark.parametrize("edition", [2014, 2024])
@pytest.mark.parametrize("first", ["shillelagh", "sword"])
def test_a_shillelagh_can_make_any_attack_of_an_attack_action(first, edition):
    table = cast("shillelagh", ana={"attacks": 2}, options={"edition": edition})
    table.play(f"Ana: attack Orc with={first}; 2; Ana: attack Orc; 15; 4").has(orc=93)
    table.asks(orc="+attack")


@pytest.mark.parametrize(("edition", "hp"), [(2014, 98), (2024, 94)])
def test_the_slowed_loose_only_one_ray_in_2014(edition, hp):
    table = cast("slow", "Orc", "2", orc=knows("scorching ray"), options={"edition": edition})
    table.play("Orc: cast scorching ray Bo; " + "15; 1 1; " * ((100 - hp) // 2)).has(bo=hp)
    table.play("19").has(orc="-slowed")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_the_hasted_can_attack_twice_and_then_disengage(edition):
    table = cast(
        "haste", "Bo", "until Bo; Bo: attack Orc; 2; Bo: attack Orc; 2", bo={"attacks": 2}, **edition
    )
    table.asks(bo="+attack +disengage -dodge").play("Bo: disengage").asks(imp="+attack")


def test_haste_gives_only_one_move():
    lines = "until Bo; Bo: attack Orc; 2; Bo: attack Orc; 2; Bo: dash"
    cast("haste", "Bo", lines, bo={"attacks": 3}).asks(bo="+attack -dash")
    cast("haste", "Bo", "until Bo; Bo: dash; Bo: attack Orc; 2", bo={"attacks": 2}).asks(bo="+attack -dash")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_lethargy_waits_for_the_last_of_two_hastes(edition):
    table = cast("haste", "Bo", "Orc: cast haste Bo; Ana: stop concentrating", orc=knows("haste"), **edition)
    table.has(bo="hasted, -lethargic").play("Orc: stop concentrating").has(bo="-hasted, lethargic")


def test_the_fleeing_spend_their_action_on_a_dash():
    table = cast("fear", "Orc", "2").asks(orc="+dash -dodge -hide -disengage -help -ready")
    with pytest.raises(Refusal, match="getting away"):
        table.play("Orc: dodge")
    table.play("gm: condition Orc restrained; Orc: dodge").has(orc="dodging")


def _with_legendary(**action):
    return arena(imp={"legendary": 3, "actions": [{"name": "decree", "cost": "legendary"} | action]})


def test_a_legendary_command_before_its_target_acts_costs_one_turn():
    table = _with_legendary(does="command", level=1).play("until Bo; Imp: use decree Bo grovel; 1")
    table.has(bo="prone, -commanded")
    assert table.fight.status().prompts[0].fighter == "imp"


@pytest.mark.parametrize(("first", "left"), [("", "-blinded"), ("Bo: check athletics; 10", "blinded")])
def test_a_legendary_effect_counts_the_open_turn_only_if_nothing_was_done_in_it(first, left):
    table = _with_legendary(effect={"conditions": ["blinded"], "until": "target end"})
    table.play(f"until Bo; {first}; Imp: use decree Bo").has(bo="blinded").play("Bo: end").has(bo=left)


@pytest.mark.parametrize(("turns", "then"), [(1, "-blinded"), (2, "blinded")])
def test_the_open_turn_is_the_first_of_a_legendary_effects_turns(turns, then):
    table = _with_legendary(effect={"conditions": ["blinded"], "turns": turns})
    table.play("until Bo; Imp: use decree Bo").has(bo="blinded").play("Bo: end; until Bo").has(bo=then)
    table.play("Bo: end").has(bo="-blinded")


def test_a_legendary_stun_for_a_turn_costs_one_turn():
    table = _with_legendary(effect={"conditions": ["stunned"], "turns": 1})
    table.play("until Bo; Imp: use decree Bo").has(bo="-stunned")
    assert table.fight.status().prompts[0].fighter == "imp"


@pytest.mark.parametrize(("first", "left"), [("", "-blinded"), ("Bo: check athletics; 10", "blinded")])
def test_a_legendary_effect_is_over_as_the_turn_that_follows_it_starts(first, left):
    table = _with_legendary(effect={"conditions": ["blinded"], "until": "target start"})
    table.play(f"until Bo; {first}; Imp: use decree Bo").has(bo=left)
