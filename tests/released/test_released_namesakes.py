"""A campaign in format 2, where foes had heroes' names and kept fights named `survivors`."""

import pytest

import roundlog
from roundlog import Seat, audit, seats
from roundlog.campaign import Party, Plans
from roundlog.library.log import store_of

from released.freezing import HERE
from support import fight_file, sheet


@pytest.fixture
def log():
    with roundlog.open(":memory:") as log:
        audit.import_(log, HERE / "format-2-more" / "namesakes.jsonl")
        yield log
        assert audit.verify(log).faults == ()


def test_a_player_does_not_get_a_foe_who_has_their_heros_name(log):
    raven = seats.add(log, "Pat", plays=["Raven"]).booking.seat
    ana, bo = (Seat(name, plays=frozenset([name])) for name in ("ana", "bo"))
    for fight, seat in ((log.fight("lair"), raven), (log.fight("mirror"), ana)):
        assert fight.sheets(viewer=seat) == {}
        assert list(fight.entries(viewer=seat)) == list(fight.entries(viewer="Nobody"))
        with pytest.raises(roundlog.Refusal):
            fight.do(f"{min(seat.plays)}: roll 7", seat=seat)
    for fight, seat in (("ford", raven), ("lair", ana), ("mirror", bo)):
        assert log.fight(fight).sheets(viewer=seat).keys() == seat.plays


def test_a_kept_fight_still_brings_its_survivors(log):
    plans = Plans(log)
    plans.keep("Camp", plans.prepared()[0].file | {"title": "Night camp"})
    camp = plans.start("Camp")
    assert {each.id: each.hp for each in camp.status().fighters} == {"raven": 9, "ana": 7, "bear": 10}
    camp.do("gm: hurt Raven 2")
    assert [(each.id, each.hp) for each in Party(log).characters()] == [("raven", 7)]
    assert {each.id for each in plans.start("Rematch").status().fighters} == {"orc", "bear"}


def test_the_hero_plays_on_after_such_a_foe(log):
    seat = seats.add(log, "Pat", plays=[]).booking.seat
    store_of(log).execute("UPDATE seats SET plays = '[\"ana\"]'")  # as format 2 allowed
    seats.renew(log, seat.name)
    seat = seats.edit(log, seat.name, plays=["Ana", "Bo"]).seat
    fight = log.start(fight_file("nemisis", sheet("Ana", "party"), sheet("Rat", "foes")))
    assert fight.sheets(viewer=seat).keys() == {"ana"}
