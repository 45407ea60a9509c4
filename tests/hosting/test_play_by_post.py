"""The worked example, on a real server and either store."""

import queue
import runpy
from functools import partial

from roundlog import hosting, seats

from live_server import PATIENCE, serving
from support import ROOT, fight_file, sheet

EXAMPLE = runpy.run_path(str(ROOT / "examples" / "play_by_post.py"))
AMBUSH = fight_file(
    "nemisis",
    sheet("Mara", "crew", speed=5),
    sheet("Thug", "gang"),
    sheet("Lurker", "gang", hidden=True, speed=1),
)


def test_two_groups_sign_up_play_by_post_and_one_leaves(where, monkeypatch):
    monkeypatch.setenv("ROUNDLOG_LOG", where)
    mail = queue.Queue()
    with serving(site=EXAMPLE["site"](lambda *letter: mail.put(letter))) as server:
        client = server.client()

        def ask(user, method, path, /, **body):
            return client.request(method, path, json=body, headers={"X-User": user})

        owls, others = (
            f"/groups/{ask(gm, 'POST', '/groups', title='Owls').json()['group']}" for gm in ("gil", "gus")
        )
        ask("gil", "POST", f"{owls}/players", name="Ana", user="ana", plays=["Mara"])
        for path in ("/groups", f"{owls}/players", f"{owls}/fights", f"{owls}/posts"):
            for bad in (b"", b"{", b"\xff", b"[]", b"{}", b'{"file": 3, "id": "f"}'):
                assert client.post(path, content=bad, headers={"X-User": "gil"}).status_code == 400
        for plays in ([3], [None], [["Mara"]]):
            assert ask("gil", "POST", f"{owls}/players", name="Bo", user="bo", plays=plays).status_code == 400
        [fight] = {ask("gil", "POST", f"{owls}/fights", file=AMBUSH, id="f").json()["fight"] for _ in "12"}

        def post(line, id):
            return ask("ana", "POST", f"{owls}/posts", fight=fight, line=line, id=id).json()

        assert mail.get(timeout=PATIENCE) == ("ana", f"It is your turn: {owls}")
        for id, line in enumerate(("Mara: punch Thug", "Mara: roll 15")):
            assert [post(line, str(id))["entry"] for _ in range(2)] == [id + 2] * 2
        assert mail.get(timeout=PATIENCE) == ("gil", f"It is your turn: {owls}")
        hers, his = (ask(user, "GET", owls).text for user in ("ana", "gil"))
        assert "rolls 15" in hers and "Lurker" not in hers and "Lurker" in his
        assert "Only the GM" in post("gm: kill Thug", "x")["error"]
        ask("gil", "POST", f"{owls}/fights", file=AMBUSH, id="g")
        before = ask("ana", "GET", owls).json()
        assert post("Mara: punch Thug", "0")["entry"] == 2 and ask("ana", "GET", owls).json() == before
        assert [ask(user, "DELETE", owls).status_code for user in ("gus", "ana", "gil")] == [404, 403, 200]
        assert ask("ana", "GET", owls).json()["error"].startswith("There is no campaign")
        assert ask("gus", "POST", f"{others}/fights", file=AMBUSH, id="f").is_success


def test_a_player_is_told_of_a_turn_that_came_round_while_the_mail_was_slow(log, monkeypatch):
    ana = seats.add(log, "Ana", plays=["Mara"], person="ana").booking.seat
    sheets = sheet("Mara", "party", ac=12, initiative=99), sheet("Orc", "foes", ac=9, initiative=-99)
    fight, told = log.start(fight_file("srd5", *sheets, dice="engine")), []

    def mail(user, text):
        told.append((user, fight.status().round))
        if len(told) == 1:
            fight.do("Mara: end", seat=ana)
            fight.do("Orc: end")
        else:
            fight.do("gm: note Take your time")

    monkeypatch.setattr(hosting, "follow", partial(hosting.follow, timeout=1))
    EXAMPLE["announce"](log, 0, mail)
    assert told == [("ana", 1), ("ana", 2)]
