"""The stream that the table reads, and streams that follow an edit to their seat."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

from roundlog import seats

from live_server import Reader, following


@contextmanager
def changes(client, table):
    with client.stream("GET", f"{table.url}/changes") as response:
        assert response.status_code == 200, response.read()
        yield iter(Reader(response))


def applied(status, update):
    if update.get("fresh"):
        return update["status"]
    for (*path, last), *value in update.get("patch", ()):
        inside = status
        for key in path:
            inside = inside[key]
        if isinstance(inside, list):
            inside[last : last + 1 if value else None] = value
        elif value:
            inside[last] = value[0]
        else:
            del inside[last]
    return status


def test_readers_who_join_during_play_all_end_with_their_own_status(table):
    def watch(client):
        status = None
        with changes(client, table) as stream:
            for event in stream:
                if (status := applied(status, event.data))["entry"] == 41:
                    break
        return status

    clients = [table.gm, table.ana, table.eve, table.bo] * 2
    with ThreadPoolExecutor(len(clients)) as room:
        watchers = []
        for n in range(40):
            watchers += [room.submit(watch, clients[n // 5])] if n % 5 == 0 else []
            table.fight.send(("gm: hurt Thug 2", "gm: heal Thug 2", "gm: hurt Dex 1", "undo")[n % 4])
    assert [each.result() for each in watchers] == [client.get(table.url).json() for client in clients]


def test_after_the_first_event_only_changes_come_until_the_fight_is_renamed(table):
    with changes(table.gm, table) as stream:
        assert next(stream).data["fresh"]
        table.fight.send("gm: hurt Thug 1")
        next(stream)  # which is whole too, if the entry came before the server began to follow
        table.fight.send("gm: hurt Thug 1")
        assert [["fighters", 2, "hp"], 8] in next(stream).data["patch"]
        table.gm.patch(table.url, json={"title": "Alley"})
        assert next(stream).data["status"]["title"] == "Alley"


def test_open_streams_follow_an_edit_to_their_seat_at_once(table):
    with changes(table.ana, table) as ana, following(table.bo, table.id, 1) as bo:
        assert [each["fighter"] for each in next(ana).data["status"]["prompts"]] == ["mara"]
        table.gm.patch("/v1/seats/Ana", json={"plays": ["Dex"], "name": "Anna"})
        seats.edit(table.log, "Bo", table.campaign, plays=["Mara"])
        seat, update = islice(ana, 2)
        assert (seat.kind, seat.data["name"], seat.data["plays"]) == ("seat", "Anna", ["dex"])
        assert (
            update.data["status"] == table.ana.get(table.url).json() and not update.data["status"]["prompts"]
        )
        [seat] = islice(bo, 1)
        assert [each["fighter"] for each in seat.data["status"]["prompts"]] == ["mara"]
        table.do(table.bo, "Mara: punch Thug")
        assert bo.upto(2)[-1].data["status"] == table.bo.get(table.url).json()
