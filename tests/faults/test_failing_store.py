"""The store's first operation fails, then its second, and so on, until the work gets through."""

from itertools import count

import pytest

import roundlog
from roundlog import audit
from roundlog.library.log import store_of
from roundlog.loading.files import read_table

from forgery import brawl, rolls_of
from mishaps import SOAK, assert_sound, contents, times
from postgres_server import where  # noqa: F401
from support import SYSTEMS, bundled

FAULTS = [roundlog.Refusal("store_fault", "The disk failed.", "Try again."), KeyboardInterrupt()]


def despite_each_failure(log, work, unchanged=contents):
    """Give the work's result, having seen each failure before it come out as it is and change nothing."""
    store, before = store_of(log), unchanged(log)
    execute, due = store.execute, -1
    while True:
        due += 1
        for fault in FAULTS if SOAK or due % 3 == 0 else FAULTS[:1]:
            calls = count()

            def failing(sql, values=(), due=due, fault=fault, calls=calls):
                if next(calls) == due:
                    raise fault
                return execute(sql, values)

            store.execute = failing
            try:
                result = work()
            except (roundlog.Refusal, KeyboardInterrupt) as raised:
                assert "The disk failed" in str(raised) or raised is fault
                if getattr(raised, "code", "") == "commit_unknown":  # only the telling failed, and it says so
                    written = unchanged(log)
                    result = work()
                    assert before != written == unchanged(log)
                    return result
            else:
                assert next(calls) <= due, f"the failure of operation {due} was swallowed"
                assert due > 1
                return result
            finally:
                del store.execute
            assert unchanged(log) == before


@pytest.mark.parametrize("rules", times(SYSTEMS[:1], SYSTEMS))
def test_a_fight_played_through_failures_is_the_fight_played_without(where, log, rules):  # noqa: F811
    file = read_table(bundled(rules)) | {"script": "cut a\n" + "gm: note n\n" * times(1, 28)}
    twin = log.start(file, seed=1)
    with roundlog.open(where) as shaky:
        fight = despite_each_failure(shaky, lambda: shaky.start(file, seed=1, id="start"))
        while twin.status().entry < 30:  # so that a snapshot falls due
            fight.do("gm: note n"), twin.do("gm: note n")
        who = twin.status().fighters[0].id
        lines = [f"gm: roll {who} d6", None, f"gm: reroll r{len(rolls_of(twin)) + 1}", "undo", "redo"]
        lines += [None] * times(1, 8)
        for number, line in enumerate(lines):
            command = line or (twin.suggest() if twin.status().prompts else "gm: note over")
            outcome = despite_each_failure(shaky, lambda: fight.do(command, id=str(number)))  # noqa: B023
            assert outcome == twin.do(command)  # the same dice, too
        for line in ("gm: close", f"gm: roll {who} d6 secret"):
            despite_each_failure(shaky, lambda: fight.do(line, id=line))  # noqa: B023
        assert len(assert_sound(shaky, ["start", "0", "gm: close"])) == len(lines) + 3


def test_a_failed_import_leaves_nothing(where, log):  # noqa: F811
    fight = log.start(bundled("nemisis"))
    with roundlog.open(where) as shaky:
        audit.import_(shaky, audit.export(log))
        for _ in range(times(2, 40)):
            fight.do("gm: note n")
        log.start(bundled("nemisis"))
        lines = list(audit.export(log))
        despite_each_failure(shaky, lambda: audit.import_(shaky, lines))
        assert list(audit.export(shaky)) == lines


def test_a_passing_fault_is_never_taken_for_damage(where, tmp_path):  # noqa: F811
    (out := tmp_path / "out").mkdir()
    with roundlog.open(where) as shaky:
        fight = (
            brawl(shaky) if SOAK else shaky.start(read_table(bundled("nemisis")) | {"script": "cut a\n" * 31})
        )
        for line in ("gm: roll Mara d6", "gm: reroll r1", "undo"):
            fight.do(line)
        assert despite_each_failure(shaky, lambda: audit.verify(shaky)).ok
        done = despite_each_failure(
            shaky, lambda: audit.export_to(shaky, out / "x"), lambda _: list(out.iterdir())
        )
        assert (done.entries, done.left_out) == (fight.status().entry, ())


def test_telling_an_ordinary_command_asks_nothing_of_the_store_after_its_commit(log):
    fight, store, statements = log.start(bundled("nemisis"), seed=1), store_of(log), []
    fight.do(fight.suggest())
    store.connection.set_trace_callback(statements.append)
    for _ in range(5):
        answer = fight.suggest()
        fight.do(answer, seat=roundlog.Seat("Ann", plays=frozenset([answer.fighter])))
        assert [each for each in statements if "SELECT" in each or each == "COMMIT"][-1] == "COMMIT"
