"""The worked example, on a real server and either store."""

import queue
import runpy

from live_server import PATIENCE, serving
from support import ROOT, fight_file, sheet

SITE = runpy.run_path(str(ROOT / "examples" / "play_by_post.py"))["site"]
AMBUSH = fight_file(
    "nemisis",
    sheet("Mara", "crew", speed=5),
    sheet("Thug", "gang"),
    sheet("Lurker", "gang", hidden=True, speed=1),
)


def test_two_groups_sign_up_play_by_post_and_one_leaves(where, monkeypatch):
    monkeypatch.setenv("ROUNDLOG_LOG", where)
    mail = queue.Queue()
    with serving(site=SITE(lambda *letter: mail.put(letter))) as server:
        client = server.client()

        def ask(user, method, path, /, **body):
            return client.request(method, path, json=body, headers={"X-User": user})

        owls, others = (
            f"/groups/{ask(gm, 'POST', '/groups', title='Owls').json()['group']}" for gm in ("gil", "gus")
        )
        ask("gil", "POST", f"{owls}/players", name="Ana", user="ana", plays=["Mara"])
        ask("gil", "POST", f"{owls}/fights", **AMBUSH)
        assert mail.get(timeout=PATIENCE) == ("ana", f"It is your turn: {owls}")
        for id, line in enumerate(("Mara: punch Thug", "Mara: roll 15")):
            answers = [ask("ana", "POST", f"{owls}/posts", line=line, id=str(id)).json() for _ in range(2)]
            assert answers == [{"entry": id + 2}] * 2
        assert mail.get(timeout=PATIENCE) == ("gil", f"It is your turn: {owls}")
        hers, his = (ask(user, "GET", owls).text for user in ("ana", "gil"))
        assert "rolls 15" in hers and "Lurker" not in hers and "Lurker" in his
        assert "Only the GM" in ask("ana", "POST", f"{owls}/posts", line="gm: kill Thug", id="x").text
        assert [ask(user, "DELETE", owls).status_code for user in ("gus", "ana", "gil")] == [404, 403, 200]
        assert ask("ana", "GET", owls).json()["error"].startswith("There is no campaign")
        assert ask("gus", "POST", f"{others}/fights", **AMBUSH).is_success
