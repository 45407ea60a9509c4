"""Run the usual benchmarks, or those that are named: `reading`, or one part of it as `reading:srd5`."""

import os
import platform
import sqlite3
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.releases import PYTHONS

USUAL = (
    "writing",
    "sending",
    "reading",
    "simulation",
    "startup",
    "http_load",
    "rulings",
    "reports",
    "campaigns",
    "scaling",
    "waits",
)
NAMES = (*USUAL, "chances", "battle", "groups")  # these take minutes


def parts_of(asked: str) -> list[tuple[str, ...]]:
    """Each is a benchmark's name, and then the name of a part if it has them."""
    name, _, part = asked.partition(":")
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. They are {', '.join(NAMES)}.")
    parts = getattr(import_module(f"benchmarks.{name}"), "PARTS", ())
    if part and part not in parts:
        sys.exit(f"{name} has no part {part}. Its parts are: {', '.join(parts) or 'none'}.")
    return [(name, each) for each in ([part] if part else parts)] or [(name,)]


if sys.argv[1:] == ["--list"]:
    print(*(":".join(part) for name in NAMES for part in parts_of(name)), sep="\n")
    sys.exit()
wanted = [part for asked in sys.argv[1:] or USUAL for part in parts_of(asked)]
if "release" not in PYTHONS:
    print("To race a release too, set ROUNDLOG_RELEASE to the path of a Python that has it installed.")
elif not Path(PYTHONS["release"]).is_file():
    sys.exit(f"ROUNDLOG_RELEASE must be the path of a Python, and {PYTHONS['release']} is not a file.")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
for name, *part in wanted:
    began = time.monotonic()
    # Beside the project and not in /tmp, which may be in memory, where syncing costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        for figure in import_module(f"benchmarks.{name}").figures(Path(folder), *part):
            print(figure, flush=True)
    print(f"({':'.join([name, *part])} took {time.monotonic() - began:.0f} s)\n")
