"""A client that comes back after a restore must not miss the play that took the lost entries' place."""

from itertools import islice

import roundlog
from roundlog import audit, hosting

from live_server import Reader, following, problem, serving
from support import fight_file, refused, sheet

ALLEY = fight_file("nemisis", sheet("Mara", "crew", speed=5), sheet("Thug", "gang"), title="Alley")


def test_a_late_resume_is_refused_and_a_sound_one_goes_on(where, tmp_path):
    with roundlog.open(tmp_path / "lost.db") as log:
        owls = hosting.create_campaign(log, "Owls")
        fight = log.start(ALLEY | {"campaign": owls.id})
        audit.backup(log, tmp_path / "copy.db")
        fight.send("gm: hurt Thug 1")
        (kept, lost), heard = fight.entries(), hosting.last_position(log, owls.id)
    audit.restore(where, tmp_path / "copy.db")
    with serving(where) as server:
        gm, url = server.client(owls.token), f"/v1/fights/{fight.id}/stream"
        for line in ("gm: hurt Mara 2", "gm: note Onward"):
            server.log.fight(fight.id).send(line)

        problem(gm.get(url, params={"after": 2, "hash": lost.hash}), 404, "no_such_entry")
        problem(gm.get(url, params={"after": 9, "hash": lost.hash}), 404, "no_such_entry")
        with gm.stream("GET", url, params={"after": 1, "hash": kept.hash}) as response:
            assert "Mara" in next(iter(Reader(response))).data["lines"][0]["text"]

        problem(gm.get("/v1/campaign/stream", headers={"Last-Event-ID": str(heard)}), 404, "no_such_entry")
        with following(gm, None) as stream:
            events = list(islice(stream, 3))
        assert [each.data["seq"] for each in events] == [1, 2, 3]
        with following(gm, None, last=events[1].id) as stream:
            assert next(iter(stream)) == events[2]


def test_no_position_outlives_any_restore_even_of_a_campaign_that_was_empty(tmp_path):
    path, heard = tmp_path / "log.db", []
    with roundlog.open(path) as log:
        id = hosting.create_campaign(log, "Owls").id
    for night, goes_back_to in enumerate((0, 1, 2, 0)):
        with roundlog.open(path) as log:
            audit.backup(log, tmp_path / f"{night}.db")
            log.start(ALLEY | {"campaign": id})
            for position in heard:
                with refused("no_such_entry"):
                    hosting.written(log, id, position)
            heard += [each.position for each in hosting.written(log, id)]
        audit.restore(path, tmp_path / f"{goes_back_to}.db")
    with roundlog.open(path) as log:
        assert (hosting.last_position(log, id), hosting.written(log, id)) == (0, [])


def test_a_lost_entrys_id_is_refused_though_its_number_is_used_again(where, tmp_path):
    path = tmp_path / "log.db"
    with roundlog.open(path) as log:
        owls = hosting.create_campaign(log, "Owls")
        alley = log.start(ALLEY | {"campaign": owls.id})
        audit.backup(log, tmp_path / "copy.db")
        alley.send("gm: hurt Thug 1")
        dock = log.start(ALLEY | {"campaign": owls.id, "title": "Dock"})
    audit.restore(path, tmp_path / "copy.db")
    audit.restore(where, path)  # as a PostgreSQL log goes back to a backup
    with serving(where) as server:
        gm, url = server.client(owls.token), f"/v1/fights/{alley.id}"
        for line in ("gm: hurt Mara 2", "gm: note Onward"):
            server.log.fight(alley.id).send(line)
        assert server.log.start(ALLEY | {"campaign": owls.id, "title": "Dock"}).id == dock.id

        for fight, heard in ((alley.id, "2"), (dock.id, "1")):
            with gm.stream("GET", f"/v1/fights/{fight}/stream", headers={"Last-Event-ID": heard}) as answer:
                assert answer.status_code == 404
        with following(gm, alley.id, last=1) as stream:
            assert [(each.id, stream.last_id) for each in islice(stream, 2)] == [(2, "02"), (3, "3")]
        with following(gm, alley.id, last="02") as stream:
            assert next(iter(stream)).id == 3
        with gm.stream("GET", f"{url}/changes", headers={"Last-Event-ID": "2"}) as response:
            assert next(iter(Reader(response))).data["fresh"]


def test_each_restore_notes_what_it_lost_from_where_the_two_logs_part(tmp_path):
    path = tmp_path / "log.db"
    with roundlog.open(path) as log:
        fight = log.start(ALLEY)
        audit.backup(log, tmp_path / "early.db")
        fight.send("gm: hurt Thug 1")
        audit.backup(log, tmp_path / "late.db")
    audit.restore(path, tmp_path / "early.db")
    with roundlog.open(path) as log:
        log.fight().send("gm: hurt Mara 2")
        log.fight().send("gm: note Onward")
    for _ in range(2):  # the second loses nothing
        audit.restore(path, tmp_path / "late.db")
    with roundlog.open(path) as log:
        assert hosting.lost_entries(log, fight.id) == [range(2, 3), range(2, 4)]


def test_a_follower_of_an_erased_campaign_is_not_told_of_a_restore():
    with roundlog.open(":memory:") as log:
        owls = hosting.create_campaign(log, "Owls")
        log.start(ALLEY | {"campaign": owls.id})
        hosting.erase_campaign(log, owls.id)
        with refused("no_such_campaign"):
            hosting.written(log, owls.id, 1)
