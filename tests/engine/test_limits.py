"""Each stated limit, just below and just above, in a process with capped memory and processor time."""

import json
import os
import resource
from pathlib import Path

import pytest

import roundlog
from roundlog.core.dice import notation

from support import fight_file, sheet


def duel(log, **fields):
    return log.start(fight_file("degrees", sheet("A", "a") | fields, sheet("B", "b")))


def padded_file(log, size):
    text = json.dumps(fight_file("degrees", sheet("A", "a"), sheet("B", "b")))
    Path("padded.json").write_text(text.ljust(size))
    return log.start("padded.json")


def joining(log, count):
    return duel(log).do(f"gm: copy A count={count - 2}")


LIMITS = {
    "fight file": (1_000_000, padded_file),
    "fighters": (500, lambda log, n: duel(log, count=n - 1)),
    "fighters joining": (500, joining),
    "dice": (1_000, lambda log, n: duel(log).do(f"gm: roll A 1d4+{n - 1}d6")),
    "sides": (10_000, lambda log, n: notation.parse(f"d{n}")),
    "expression": (200, lambda log, n: notation.parse("1d6".ljust(n))),
    "nesting": (20, lambda log, n: notation.parse("(" * n + "1" + ")" * n)),
    "minus signs": (20, lambda log, n: notation.parse("-" * n + "1")),
    "name": (100, lambda log, n: duel(log, name="x" * n)),
    "sender": (100, lambda log, n: duel(log).do("gm: end", by="x" * n)),
    "command id": (100, lambda log, n: duel(log).do("gm: end", id="x" * n)),
    "note": (4_000, lambda log, n: duel(log).do(f"gm: note {'x' * n}")),
    "reason": (4_000, lambda log, n: duel(log).do(f"gm: end reason={'x' * n}")),
    "line": (10_000, lambda log, n: duel(log).do("gm: end".ljust(n))),
    "number on a sheet": (1_000_000, lambda log, n: duel(log, hp=n)),
    "number in a line": (1_000_000, lambda log, n: duel(log).do(f"gm: hurt A {n}")),
    "negative number": (1_000_000, lambda log, n: duel(log).do(f"gm: modifier A any -{n}")),
    "number in dice": (1_000_000, lambda log, n: notation.parse(f"1d6+{n}")),
}
ENORMOUS = {
    "dice": lambda log: notation.parse("9999999d999999999"),
    "digits": lambda log: notation.parse("9" * 5000 + "d6"),
    "product": lambda log: notation.parse("*".join(["1000000"] * 20)),
    "copies": lambda log: duel(log, count=1_000_000),
    "number": lambda log: duel(log, hp=10**5000),
    "request": lambda log: duel(log).do({"type": "edit", "fighter": "a", "values": {"x": "x" * 1_000_000}}),
    "endless file": lambda log: log.start("/dev/zero"),
}


def capped(attempt):
    """The refusal's code, or "done"."""
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
            attempt(roundlog.open(":memory:"))
            os.write(write, b"done")
        except roundlog.Refusal as refusal:
            os.write(write, refusal.code.encode())
        finally:
            os._exit(0)
    os.close(write)
    os.waitpid(child, 0)
    with os.fdopen(read) as answer:
        return answer.read()


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_can_be_reached_but_not_passed(name):
    limit, attempt = LIMITS[name]
    assert capped(lambda log: attempt(log, limit)) == "done"
    assert capped(lambda log: attempt(log, limit + 1)) == "over_limit"


@pytest.mark.parametrize("name", ENORMOUS)
def test_something_enormous_is_refused_at_once(name):
    assert capped(ENORMOUS[name]) == "over_limit"
