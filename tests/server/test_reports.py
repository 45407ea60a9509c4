"""Odds are worked out once, and hold up no other report."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from roundlog import odds

from live_server import PATIENCE, eventually, serving


def test_reviews_share_one_working_of_the_odds_and_hold_up_nothing_else(new_table, monkeypatch):
    worked, may_finish, real = [], threading.Event(), odds.turning_points

    def slow(fight, view, **how):
        worked.append(fight.id)
        assert fight.campaign != busy.campaign or may_finish.wait(PATIENCE)
        return real(fight, "Mara")  # which is at once, for a player in mid-fight

    monkeypatch.setattr(odds, "turning_points", slow)
    with serving() as server, ThreadPoolExecutor(5) as room:
        busy, other = new_table(server), new_table(server).start()
        first, second = busy.start().url, busy.start().url
        urls = [f"{first}/review", f"{first}/page", f"{first}/turning-points", f"{second}/review"]
        waiting = [room.submit(busy.gm.get, url) for url in urls]
        eventually(lambda: worked)
        for table, report in (
            (busy, "stats"),
            (busy, "review?odds=false"),
            (other, "stats"),
            (other, "review"),
        ):
            assert table.gm.get(f"{table.url}/{report}").status_code == 200
        assert not any(each.done() for each in waiting)
        may_finish.set()
        assert [each.result().status_code for each in waiting] == [200] * 4
        assert busy.gm.get(f"{second}/review").json()["odds"]["fight"] == busy.id
        assert len(worked) == 3
        busy.ana.get(f"{second}/review")
        busy.fight.do("gm: hurt Thug 1")
        busy.gm.get(f"{second}/review")
        assert len(worked) == 5


def test_odds_come_as_they_sharpen_and_are_given_up_when_nobody_asks(new_table, monkeypatch):
    given_up = threading.Event()

    def endless(fight, view, workers, progress, seconds):
        try:
            for _ in range(100 * int(PATIENCE)):
                progress(odds.TurningPoints(fight.id, ("crew",), (), (), settled=False))
                time.sleep(0.01)
        except Exception:
            given_up.set()
            raise

    monkeypatch.setattr("roundlog.server.report_workers._PATIENCE", 0.2)
    with serving() as server:
        table = new_table(server).start()
        with monkeypatch.context() as patch:
            patch.setattr(odds, "turning_points", endless)
            found = table.gm.get(f"{table.url}/turning-points?wait=false").json()
            assert (found["sides"], found["settled"]) == (["crew"], False)
            assert given_up.wait(PATIENCE)
        assert table.gm.get(f"{table.url}/turning-points").json()["settled"]
