"""The host's key and routes, people's ids, and retries on every route."""

from itertools import islice

import pytest

import roundlog
from roundlog import audit, hosting, odds, seats
from roundlog.campaign import Party, Proposals
from roundlog.server.routes import OPERATIONS

from live_server import Reader, following, problem, serving
from support import PLAIN_SHEETS, cli, fight_file, refused, sheet

ALLEY = fight_file("nemisis", sheet("Mara", "crew", speed=5), sheet("Thug", "gang"), title="Alley")


@pytest.fixture
def site(where):
    with serving(where) as server:
        server.host = server.client(hosting.new_key(server.log))
        yield server


def sign_up(site, title="Night Owls"):
    created = site.host.post("/v1/campaigns", json={"title": title}).json()
    assert set(created) == {"id", "token"}
    return created["id"], site.client(created["token"])


def test_there_is_no_key_until_one_is_made_and_it_opens_only_the_hosts_routes(path, new_table):
    with serving(path) as server:
        table = new_table(server).start()
        problem(server.client("rl_guess").get("/v1/campaigns"), 401, "bad_token")
        old, host = (server.client(cli("host-key", "--json", "--log", path)["token"]) for _ in range(2))
        problem(old.get("/v1/campaigns"), 401, "bad_token")
        assert [each["id"] for each in host.get("/v1/campaigns").json()["campaigns"]] == [table.campaign]
        for each in OPERATIONS:
            url = each.path.replace("{id}", table.id)
            if each.who != "anyone":
                problem(
                    (table.gm if each.who == "host" else host).request(each.method, url), 403, "forbidden"
                )


def test_two_groups_with_one_title_are_two_and_erasing_one_ends_only_its_streams(site):
    (one, gil), (two, gus) = sign_up(site), sign_up(site)
    first, second = (gm.post("/v1/fights", json=ALLEY).json()["fight"] for gm in (gil, gus))
    listed = site.host.get("/v1/campaigns").json()["campaigns"]
    assert [(c["id"], c["title"], c["fights"]) for c in listed] == [
        (one, "Night Owls", 1),
        (two, "Night Owls", 1),
    ]
    with (
        following(gil, first, 1) as fight,
        following(gil, None, 1) as home,
        following(gus, second, 1) as kept,
    ):
        assert site.host.delete(f"/v1/campaigns/{one}").json() == {"fights": 1}
        assert list(fight) == list(home) == []
        gus.post(f"/v1/fights/{second}/commands", json={"line": "gm: note still here"})
        assert [event.id for event in kept.upto(2)] == [2]
    problem(gil.get("/v1/me"), 401, "bad_token")
    for id in (one, "Night Owls", "%00"):
        problem(site.host.delete(f"/v1/campaigns/{id}"), 404, "no_such_campaign")


def test_the_host_hears_whom_each_fight_waits_for_and_resumes_on_another_server(site, where):
    id, gil = sign_up(site)
    gil.post("/v1/seats", json={"name": "Ana", "plays": ["Mara"], "person": "u42"})
    with site.host.stream("GET", "/v1/campaigns/stream?after=now") as response:
        stream = Reader(response)
        fight = site.log.fight(gil.post("/v1/fights", json=ALLEY).json()["fight"])
        [move] = islice(stream, 1)
        asked = [prompt.id for prompt in fight.status().prompts]
        waiting = [{"name": "Ana", "role": "player", "person": "u42", "prompts": asked, "sent_last": False}]
        told = {"campaign": id, "fight": fight.id, "entry": 1, "ended": False, "waiting": waiting}
        assert move.data == {"number": move.id, **told}
        key = hosting.new_key(site.log)
        assert list(stream) == []
    fight.send("Mara: punch Thug")
    fight.send("Mara: roll 15")
    with serving(where) as other:
        resuming = {"Last-Event-ID": str(move.id)}
        with other.client(key).stream("GET", "/v1/campaigns/stream", headers=resuming) as response:
            stream = iter(Reader(response))
            move = next(stream).data
            assert (move["entry"], [each["name"] for each in move["waiting"]]) == (3, ["The GM"])
            fight.send("gm: end")
            move = next(stream).data
            assert (move["entry"], move["ended"], move["waiting"]) == (4, True, [])


def test_each_route_that_writes_is_done_once_for_one_id(site):
    def twice(client, method, url, **body):
        headers = {"Idempotency-Key": f"{method} {url}"}
        first, again = (client.request(method, url, headers=headers, **body) for _ in range(2))
        assert first.is_success and (again.status_code, again.json()) == (first.status_code, first.json())
        return first.json()

    created = twice(site.host, "POST", "/v1/campaigns", json={"title": "Owls"})
    gil = site.client(created["token"])
    alley = twice(gil, "POST", "/v1/fights", json=ALLEY)["fight"]
    twice(gil, "POST", "/v1/fights/alley/commands", json={"line": "gm: hurt Thug 1"})
    twice(gil, "PATCH", "/v1/fights/alley", json={"title": "Lane"})
    assert twice(gil, "POST", "/v1/campaign/close") == {"fights": [alley]}
    twice(gil, "POST", "/v1/seats", json={"name": "Ana"})
    token = twice(gil, "POST", "/v1/seats/Ana/renewal")["token"]
    assert (
        seats.find(site.log, token)
        and token.encode() not in repr(site.log._store.execute("SELECT * FROM receipts")).encode()
    )
    twice(gil, "PATCH", "/v1/seats/Ana", json={"name": "Anna"})
    twice(gil, "DELETE", "/v1/seats/Anna")
    assert len(hosting.campaigns(site.log)) == 1 and site.log.lengths() == {alley: 3}
    reused = {"Idempotency-Key": "POST /v1/seats"}
    problem(gil.post("/v1/seats", json={"name": "Bo"}, headers=reused), 409, "id_reused")
    problem(
        gil.post("/v1/fights/alley/commands", json={"id": "x", "line": "undo"}, headers=reused),
        400,
        "bad_request",
    )
    twice(site.host, "DELETE", f"/v1/campaigns/{created['id']}")


def test_people_with_ids_may_have_like_names_and_keep_their_retries_through_a_rename(log):
    fight = log.start(ALLEY)
    bob = seats.add(log, "bob_1", plays=["Mara"], person="u1")
    seats.add(log, "bob1", person="u2")
    for name, person in (("bob1", None), ("Zed", "u1"), ("Bob 1", None), ("u2", "u4")):
        with refused("seat_taken"):
            seats.add(log, name, person=person)
    entry = fight.send("Mara: punch Thug", id="1", seat=bob.booking.seat)
    seats.edit(log, "u1", rename="Robert")
    seats.edit(log, "u2", rename="bob_1")
    renamed = seats.find(log, bob.token)
    assert renamed == seats.of_person(log, "u1") and (renamed.name, renamed.plays) == ("Robert", ("mara",))
    assert fight.send("Mara: punch Thug", id="1", seat=renamed.seat) == entry == fight.status().entry
    assert fight.send("cut tails", id="1", seat=seats.of_person(log, "u2").seat) == entry + 1
    assert seats.renew(log, "u1").booking.person == "u1"


def test_two_people_may_have_one_name_and_are_never_taken_for_each_other(log):
    fight = log.start(ALLEY | {"dice": "table"})
    one, two = (seats.add(log, "Sam", plays=[who], person=who).booking.seat for who in ("mara", "thug"))
    with refused("ambiguous_name", "thug"):
        seats.revoke(log, "Sam")
    for line, seat in (("punch Thug", one), ("roll 15", one)):
        fight.do(f"Mara: {line}", seat=seat)
    fight.do("gm: roll Thug d20"), fight.do("Thug: roll 4", seat=two)
    assert [each.person for each in odds.fairness(fight).table] == ["Sam", "Sam (2)"]
    for seat in (one, two):
        fight.do("dispute r1 It was cocked", seat=seat)
    assert len(fight.story().requests) == 2
    assert {each.person for each in fight.status(viewer=two).disputes} == {""}
    Proposals(log, seat=one).propose([sheet("Hero", "party") | PLAIN_SHEETS["nemisis"]], rules="nemisis")
    one = seats.edit(log, "mara", rename="Samuel").seat
    [proposal] = Proposals(log, seat=one).waiting()
    assert Proposals(log, seat=two).waiting() == []
    Proposals(log).accept(proposal.id)
    assert [each.plays for each in seats.list(log)] == [("mara", "hero"), ("thug",)]
    assert audit.verify(log).ok


def test_a_renamed_seat_with_no_person_keeps_what_it_sent_from_whoever_takes_its_name(log):
    fight, sam = log.start(ALLEY), seats.add(log, "Sam", plays=["Mara"]).booking.seat
    Proposals(log, seat=sam).propose([sheet("Hero", "party") | PLAIN_SHEETS["nemisis"]], rules="nemisis")
    first = fight.send("cut heads", id="1", seat=sam)
    samuel, newcomer = seats.edit(log, "Sam", rename="Samuel").seat, seats.add(log, "Sam").booking.seat
    assert [fight.send("cut heads", id="1", seat=each) for each in (samuel, newcomer)] == [first, first + 1]
    assert [len(Proposals(log, seat=each).waiting()) for each in (samuel, newcomer)] == [1, 0]
    assert seats.edit(log, "samuel", rename="Sammy").person == samuel.person == "seat:Sam"
    with refused("seat_taken"):
        seats.add(log, "SAMMY", person="u1")
    with refused("bad_seat", "roundlog's own"):
        seats.add(log, "Eve", person="seat:Sam")
    assert audit.verify(log).ok


def test_an_id_that_is_another_seats_name_is_refused_with_a_way_out_that_works(log):
    seats.add(log, "sam", person="u1")
    with refused("seat_taken", "would find either seat. Rename that seat first."):
        seats.add(log, "Samuel", person="sam")
    seats.edit(log, "u1", rename="Sammy")
    assert seats.add(log, "Samuel", person="sam").booking.person == "sam"
    with refused("seat_taken", 'The name "sam" is another person'):
        seats.edit(log, "u1", rename="sam")


def test_a_shared_title_does_not_lead_the_host_to_the_first_group_that_had_it(log):
    first, _ = (hosting.create_campaign(log, "Night Owls").id for _ in range(2))
    with refused("name_taken", "only its id finds it") as refusal:
        seats.add(log, "Gil", "gm", campaign="Night Owls")
    assert first not in refusal.value.hint


def test_players_are_never_told_that_a_persons_id_did_something(site):
    id, gm = sign_up(site)
    ana = "ana@example.org"
    gm.post("/v1/seats", json={"name": "Ana", "person": ana, "plays": ["Mara"]})
    bo = site.client(gm.post("/v1/seats", json={"name": "bo", "person": "bo"}).json()["token"])
    gm.post("/v1/fights", json=ALLEY)
    note = {"line": "gm: note It rains"}
    for answer in (
        gm.post("/v1/fights/alley/commands", json=note | {"by": ana}),
        gm.post("/v1/fights/alley/preview", json=note | {"by": ana}),
        gm.post("/v1/fights", params={"by": ana}, json=ALLEY),
    ):
        assert answer.json()["hint"] == 'Give their name, "Ana".'
    with refused("bad_command", "shown to every player"):
        Party(site.log, id, by=ana).undo()
    guess = bo.post("/v1/fights/alley/commands", json=note | {"by": ana})
    assert guess.status_code == 403 and "Ana" not in guess.text
    for name in ("Ana", "bo"):
        told = gm.post("/v1/fights/alley/commands", json=note | {"by": name}).json()["narration"]
        assert told == [f"{name} notes: It rains"]
    assert ana not in bo.get("/v1/fights/alley/entries").text


def test_a_missing_user_id_does_not_find_the_gms_seat(log):
    id = hosting.create_campaign(log, "Night Owls").id
    seats.add(log, "Ana", campaign=id, person="42")
    for person in (None, 42):
        with pytest.raises(TypeError, match="person"):
            seats.of_person(log, person, id)
    with pytest.raises(TypeError, match="person"):
        seats.add(log, "Bo", campaign=id, person=43)


def test_the_hosts_stream_resumes_after_a_restore_and_goes_on(where, tmp_path):
    with roundlog.open(tmp_path / "lost.db") as log:
        key, id = hosting.new_key(log), hosting.create_campaign(log, "Owls").id
        fight = log.start(ALLEY | {"campaign": id})
        audit.backup(log, tmp_path / "copy.db")
        fight.send("Mara: punch Thug")
        heard = hosting.last_move(log)
    audit.restore(where, tmp_path / "copy.db")
    with serving(where) as server:
        for entry in (1, 2):
            resuming = {"Last-Event-ID": str(heard)}
            with server.client(key).stream("GET", "/v1/campaigns/stream", headers=resuming) as response:
                stream = iter(Reader(response))
                move = next(stream)
                assert move.id > heard and (move.data["fight"], move.data["entry"]) == (fight.id, entry)
                heard = move.id
                server.log.fight(fight.id).send("gm: note Onward")
                assert next(stream).data["entry"] == entry + 1
