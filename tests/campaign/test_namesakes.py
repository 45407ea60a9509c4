"""A seat never gains a fighter by a likeness of names."""

import pytest
from parties import GOBLIN, HEROES, next_fight

import roundlog
from roundlog import audit, seats
from roundlog.campaign import Party

from support import refused

RAVEN = GOBLIN | {"name": "Raven"}
ANA, ORC = HEROES[0] | {"side": "party"}, GOBLIN | {"name": "Orc", "side": "foes"}


def fight_of(log, *fighters):
    return log.start({"rules": "nemisis", "dice": "table", "fighters": list(fighters)})


@pytest.mark.parametrize("foe", [{"hidden": True}, {"secret": True}, {}])
@pytest.mark.parametrize("typed", ["Raven", "raven"])
def test_a_new_character_is_not_a_foe_of_the_same_name(log, party, foe, typed):
    fight = fight_of(log, ORC | {"side": "town"}, RAVEN | {"side": "foes", "hp": 77} | foe)
    party.add([RAVEN], rules="nemisis")
    seat = seats.add(log, "Pat", plays=[typed]).booking.seat
    assert fight.sheets(viewer=seat) == {}
    assert fight.status(viewer=seat).fighters == fight.status(viewer="Nobody").fighters
    [own] = log.start(next_fight(["Raven"])).sheets(viewer=seat).values()
    assert own["name"] == "Raven"


def test_nor_one_whose_joining_was_undone(log, party):
    fight = fight_of(log, ORC, GOBLIN | {"side": "town"})
    fight.do({"type": "join", "fighters": [RAVEN | {"side": "foes", "hidden": True}]})
    fight.undo()
    party.add([RAVEN], rules="nemisis")
    fight.redo()
    assert fight.sheets(viewer=seats.add(log, "Pat", plays=["Raven"]).booking.seat) == {}


def test_nor_one_who_came_while_their_enrolment_was_undone(log, party):
    party.add([RAVEN], rules="nemisis")
    party.undo()
    fight_of(log, ORC | {"side": "town"}, RAVEN | {"side": "foes", "hidden": True})
    with refused("name_taken"):
        party.redo()


def test_a_hero_from_plain_sheets_keeps_their_id_on_the_roster(log):
    fight_of(log, ANA, ORC)
    Party(log).add([HEROES[0]], rules="nemisis")
    assert Party(log).character("Ana").id == "ana"


def test_with_no_roster_a_foe_cannot_have_a_players_name(log):
    seats.add(log, "Pat", plays=["Ana"])
    fight_of(log, ANA, ORC)
    foe = ANA | {"side": "gang"}
    with refused("name_taken", "Pat's own fighter"):
        fight_of(log, foe, ORC)
    other = fight_of(log, RAVEN | {"side": "party"}, ORC)
    with refused("name_taken"):
        other.do({"type": "join", "fighters": [foe]})
    fight_of(log, ANA | {"hidden": True}, ORC)


@pytest.mark.parametrize(
    "foe", [{"side": "gang", "hidden": True}, {"side": "gang", "secret": True}, {"side": "foes"}]
)
def test_a_fighter_that_was_given_in_advance_is_not_a_foe(log, foe):
    seats.add(log, "Pat", plays=["Raven"])
    with refused("name_taken", "yet to fight"):
        fight_of(log, ANA, RAVEN | foe)


def test_a_seat_is_not_given_an_earlier_fights_hidden_foe(log):
    fight_of(log, ANA, RAVEN | {"side": "foes", "hidden": True})
    later = fight_of(log, RAVEN | {"side": "party"}, ORC)
    with refused("name_taken", "party"):
        seats.add(log, "Pat", plays=["Raven"])
    with refused("name_taken"):
        Party(log).adopt(later.id, ["Raven"])


def test_nor_a_hidden_foe_from_an_imported_fight(log, party):
    seats.add(log, "Pat", plays=["Ana"])
    with roundlog.open(":memory:") as elsewhere:
        fight_of(elsewhere, RAVEN | {"side": "town"}, ANA | {"side": "foes", "hidden": True})
        with refused("name_taken", "Nothing was imported"):
            audit.import_(log, audit.export(elsewhere))
    assert log.fights() == []


def test_a_new_name_reaches_a_fight_that_is_going_on(log, party):
    seat = seats.add(log, "Pat", plays=["Ana"]).booking.seat
    fight = log.start(next_fight())
    party.rename("Ana", "Zora the Bold")
    assert "Ana is now called Zora the Bold" in repr(list(fight.entries(viewer=seat))[-1].lines)
    fight.do("Zora the Bold: pass", seat=seat)
    party.undo()
    assert fight.status().fighters[0].name == "Ana"
    assert "keeps their old name" in party.rename("Ana", "Goblin").warnings[0]
    fight.do("gm: rename Goblin Big Sal")
    assert fight.status().fighters[-1].name == "Big Sal"


@pytest.mark.parametrize(
    ("side", "later"), [("foes", {}), ("foes", {"hidden": True}), ("gang", {"secret": True, "hp": 77})]
)
def test_a_goblin_that_was_lent_to_a_player_brings_no_later_goblins(log, side, later):
    fight_of(log, ANA, GOBLIN | {"side": side})
    seats.add(log, "Pat", plays=["Goblin"])
    with refused("name_taken", "from an earlier fight"):
        fight_of(log, ANA, GOBLIN | {"side": side} | later)
    seats.edit(log, "Pat", plays=[])
    fight_of(log, ANA, GOBLIN | {"side": side} | later)


def test_nor_earlier_ones_that_were_secret(log):
    fight_of(log, ANA, GOBLIN | {"side": "foes", "secret": True})
    fight_of(log, ANA, GOBLIN | {"side": "foes"})
    with refused("name_taken"):
        seats.add(log, "Pat", plays=["Goblin"])


@pytest.mark.parametrize("veil", ["hidden", "secret"])
@pytest.mark.parametrize("on_roster", [False, True])
def test_a_seat_that_a_program_makes_itself_gets_no_veiled_namesake(log, veil, on_roster):
    seat, foe = roundlog.Seat("Pat", "player", frozenset({"raven"})), RAVEN | {"side": "foes", veil: True}
    fight = fight_of(log, ANA, ORC)
    assert fight.sheets(viewer=seat) == {}
    fight.do({"type": "join", "fighters": [foe]})
    assert list(fight.sheets(viewer=seat)) == ["raven"]  # lent, since no hero has that name
    if on_roster:
        Party(log).add([RAVEN], rules="nemisis")
    else:
        assert list(fight_of(log, RAVEN | {"side": "party"}, ORC).sheets(viewer=seat)) == ["raven"]
    for viewer in seat, "Raven":
        assert fight.sheets(viewer=viewer) == {}
        assert fight.status(viewer=viewer).fighters == fight.status(viewer="Nobody").fighters


def test_a_seat_that_is_made_late_is_not_given_a_foe_who_came_after_the_hero(log):
    fight_of(log, RAVEN | {"side": "party"}, ORC)
    fight_of(log, ANA, ORC, RAVEN | {"side": "foes", "hidden": True})
    with refused("name_taken", "hidden or secret fighter of the side foes"):
        seats.add(log, "Pat", plays=["Raven"])
