"""What the fault tests share. With ROUNDLOG_SOAK=1 each takes its long form."""

import os
import signal
import time
import traceback

import msgspec

from roundlog import audit
from roundlog.library.log import store_of

SOAK = os.environ.get("ROUNDLOG_SOAK") == "1"


def times(quick, long):
    return long if SOAK else quick


class Child:
    """Runs `work(tell)` in a fork, which starts far sooner than a new Python. Have no log open meanwhile."""

    def __init__(self, work):
        # A closed pool's threads still exit after `join`, and a fork could inherit their OpenSSL lock.
        time.sleep(0.02)
        heard, told = os.pipe()
        self.pid = os.fork()
        if self.pid:
            os.close(told)
            self._heard = os.fdopen(heard, "rb")
            return
        status = 1
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(600)  # so that none outlives a failed test for long
            work(lambda news: os.write(told, msgspec.json.encode(news) + b"\n"))
            status = 0
        except BaseException:
            os.write(told, msgspec.json.encode(traceback.format_exc()) + b"\n")
        finally:
            os._exit(status)

    def hear(self):
        return msgspec.json.decode(self._heard.readline())

    def finish(self, *, kill=False):
        """All that it has told and that has not been heard."""
        if kill:
            os.kill(self.pid, signal.SIGKILL)
        with self._heard:
            news = [msgspec.json.decode(line) for line in self._heard]
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        assert status == 0 or (kill and status == -signal.SIGKILL), news[-1:]
        return news


def together(*works):
    """Let go of several children at the same moment, and give what each told."""
    gate, opener = os.pipe()

    def held(work):
        return lambda tell: (os.read(gate, 1), work(tell))

    children = [Child(held(work)) for work in works]
    os.write(opener, bytes(len(works)))
    os.close(gate)
    os.close(opener)
    return [child.finish() for child in children]


def contents(log):
    """Every row that matters, to compare before and after."""
    tables = ("fights", "entries", "secrets", "snapshots")
    return {table: sorted(store_of(log).execute(f"SELECT * FROM {table}")) for table in tables}


def assert_sound(log, acknowledged):
    """Each acknowledged command id is there once, no other is there twice, and nothing is half-written."""
    found, store = audit.verify(log), store_of(log)
    assert found.faults == ()
    ids = [id for (id,) in store.execute("SELECT command_id FROM entries WHERE command_id IS NOT NULL")]
    assert len(ids) == len(set(ids)) and set(acknowledged) <= set(ids)
    chains = ["entries", *["campaign_entries"] * store.holds(2)]
    bodies = [body for table in chains for (body,) in store.execute(f"SELECT body FROM {table}")]
    epochs = sum(body.count('"type":"epoch_opened"') for body in bodies)
    assert store.execute("SELECT count(*) FROM secrets") == [(epochs,)]
    return ids
