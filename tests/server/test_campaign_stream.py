"""The stream of all a campaign's fights."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from parties import enrolled

from roundlog import seats

from live_server import Reader, following, problem, serving
from support import fight_file, sheet


def heard(stream, how_many):
    return [(event.data["fight"], event.data["seq"]) for event in islice(stream, how_many)]


def test_a_player_hears_of_a_new_fight_and_of_their_turn_but_not_of_another_campaign(new_table):
    table = new_table()
    with following(table.ana, None) as stream:
        new_table().start()
        table.start()
        [event] = islice(stream, 1)
        assert event.data.pop("status") == table.ana.get(table.url).json()
        assert (event.id, event.data.pop("fight")) == (1, table.id)
        assert [event.data] == table.ana.get(f"{table.url}/entries").json()["entries"]


def test_it_resumes_from_any_id_and_can_start_from_now(table):
    first, second = table.fight, table.start().fight
    with table.eve.stream("GET", "/v1/campaign/stream?after=now") as response:
        stream = Reader(response)
        assert (stream.block(), stream.last_id) == ("", "2")
        first.do("gm: note one")
        assert (heard(stream, 1), stream.last_id) == ([(first.id, 2)], "3")
    second.do("gm: note two")
    third = table.start().fight
    with following(table.eve, None, last=2) as stream:
        assert heard(stream, 3) == [(first.id, 2), (second.id, 2), (third.id, 1)]
        assert stream.last_id == "5"


def test_what_is_done_between_fights_comes_once_and_in_the_seats_view(table):
    with following(table.ana, None, last=1) as stream:
        party = enrolled(table.log, campaign=table.campaign)
        heard_of = list(islice(stream, 2))
    assert [each.data for each in heard_of] == table.ana.get("/v1/campaign/acts").json()["acts"]
    assert "Ana joins" in heard_of[0].data["lines"][0] and heard_of[1].data["lines"] == []  # the bestiary
    party.rename("Ana", "Anna")
    table.fight.do("gm: note x")
    with following(table.ana, None, last=stream.last_id) as stream:
        act, entry = islice(stream, 2)
        assert (act.data["lines"], entry.data["seq"], entry.id) == (["Ana is now called Anna"], 2, 5)


def test_an_id_that_is_not_this_campaigns_is_refused(table):
    for seen, status, code in (
        ("2", 404, "no_such_entry"),
        ("0.1", 400, "bad_request"),
        ("1,1", 400, "bad_request"),
    ):
        problem(table.ana.get("/v1/campaign/stream", headers={"Last-Event-ID": seen}), status, code)
        problem(table.ana.get("/v1/campaign/stream", params={"after": seen}), status, code)


@pytest.mark.parametrize("stride", [7, 1000])
def test_a_client_that_moves_between_servers_during_play_gets_each_entry_once(new_table, where, stride):
    fights, length = 6, 10
    with serving(where) as one, serving(where) as other, ThreadPoolExecutor(3) as room:
        table = new_table(one).start()
        token = one.token("Fay", campaign=table.campaign)
        file = fight_file("nemisis", sheet("Mara", "crew"), sheet("Thug", "gang"), campaign=table.campaign)

        def play(n):
            fight = (one, other)[n % 2].log.start(file) if n else table.fight
            for _ in range(length - 1):
                fight.do("gm: note x")
            return fight.id

        played, seen, last = room.map(play, range(fights)), [], None
        while left := fights * length - len(seen):
            with following((one, other)[len(seen) % 2].client(token), None, last) as stream:
                seen += heard(stream, min(stride, left))
                last = stream.last_id
        for id in played:
            assert [seq for fight, seq in seen if fight == id] == list(range(1, length + 1))
        with following(other.client(token), None, last) as stream:
            seats.revoke(one.log, "Fay", table.campaign)
            table.fight.do("gm: note too late")
            assert list(stream) == []
