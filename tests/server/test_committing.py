"""Commands that want only a receipt, which share commits."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from parties import enrolled, next_fight

import roundlog
from roundlog import audit
from roundlog.hosting import Sending, send_together
from roundlog.library.internals import writer_of
from roundlog.library.log import store_of
from roundlog.server.committing import Committer

from live_server import PATIENCE, eventually, problem, serving
from support import bundled

MINIMAL = {"Prefer": "wait=5, return=minimal"}


def sending(fight, line, **how):
    return Sending(fight, partial(fight.send, line, **how))


def test_send_gives_the_entry_that_do_would_and_the_same_one_again(log):
    fight = log.start(bundled("nemisis"))
    entry = fight.send("gm: note one", id="a")
    assert (
        entry
        == fight.status().entry
        == fight.send("gm: note one", id="a")
        == fight.do("gm: note one", id="a").entry
    )


def test_a_refusal_among_them_takes_back_only_itself(where):
    with roundlog.open(where) as log, roundlog.open(where) as other:
        one, two = log.start(bundled("nemisis")), log.start(bundled("degrees"))
        first, second, seen = *log.lengths().values(), []

        def writes_then_fails():
            store_of(log).keep_secret(one.id, "stray", b"x")
            seen.append(other.lengths())
            raise ZeroDivisionError

        sendings = [sending(one, "gm: note a", id="a"), sending(two, "gm: hurt Nobody 1")]
        sendings += [Sending(one, writes_then_fails), sending(two, "gm: note b"), sendings[0]]
        a, refused, failed, b, again = send_together(log, sendings)
        assert (a, refused.code, type(failed), b, again) == (
            first + 1,
            "unknown_fighter",
            ZeroDivisionError,
            second + 1,
            a,
        )
        assert seen == [{one.id: first, two.id: second}] and other.lengths() == {one.id: a, two.id: b}
        assert store_of(other).secret(one.id, "stray") is None and audit.verify(other).ok


def test_if_the_commit_fails_none_is_acknowledged_or_remembered(log, monkeypatch):
    fight, store = log.start(bundled("nemisis")), store_of(log)
    before, execute = fight.status(), store.execute

    def full_disk(sql, values=()):
        if sql == "COMMIT":
            raise roundlog.Refusal("store_fault", "The disk is full.", "Make room.")
        return execute(sql, values)

    with monkeypatch.context() as patch:
        patch.setattr(store, "execute", full_disk)
        results = send_together(log, [sending(fight, "gm: note a"), sending(fight, "gm: note b")])
    assert [each.code for each in results] == ["store_fault"] * 2 and fight.status() == before
    assert fight.send("gm: note c") == before.entry + 1 and audit.verify(log).ok


def test_a_busy_fight_and_a_characters_joining_are_left_to_go_alone(log):
    enrolled(log)
    busy, joined = log.start(bundled("nemisis")), log.start(next_fight(["Ana"]))
    before = log.lengths()
    with writer_of(busy).lock, ThreadPoolExecutor(1) as other:
        sendings = [sending(busy, "gm: note x"), sending(joined, "gm: join Sister Ivy")]
        assert other.submit(send_together, log, sendings).result() == [None, None]
    assert log.lengths() == before


def test_requests_that_come_during_a_commit_share_the_next(where, new_table, monkeypatch):
    groups, go, commit = [], threading.Event(), Committer._commit

    def held(committer, group):
        groups.append((committer, len(group)))
        assert go.wait(PATIENCE)
        return commit(committer, group)

    monkeypatch.setattr(Committer, "_commit", held)
    with serving(where) as server, ThreadPoolExecutor(7) as room:
        table = new_table(server).start()
        post = partial(table.gm.post, f"{table.url}/commands", headers=MINIMAL)
        answers = [room.submit(post, json={"line": "gm: note first"})]
        [(committer, _)] = eventually(lambda: groups)
        answers += [room.submit(post, json={"line": f"gm: note {n}"}) for n in range(5)]
        refused = room.submit(table.eve.post, f"{table.url}/commands", headers=MINIMAL, json={"line": "undo"})
        eventually(lambda: len(committer._queue) == 6)
        go.set()
        assert sorted(each.result().json()["entry"] for each in answers) == list(range(2, 8))
        assert answers[0].result().headers["preference-applied"] == "return=minimal"
        problem(refused.result(), 403, "forbidden")
        assert [size for _, size in groups] == [1, 6] and audit.verify(server.log).ok


def test_a_command_that_must_go_alone_still_gets_its_receipt(new_table):
    table = new_table()
    enrolled(table.log, campaign=table.campaign)
    table.start(next_fight(["Ana"]))
    answer = table.gm.post(f"{table.url}/commands", headers=MINIMAL, json={"line": "gm: join Sister Ivy"})
    assert answer.json() == {"entry": 2} and len(table.fight.status().fighters) == 3
