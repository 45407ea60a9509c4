"""Run the usual benchmarks, or those that are named."""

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
)
NAMES = (*USUAL, "chances", "battle", "groups")  # these take minutes

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. They are {', '.join(NAMES)}.")
if "release" not in PYTHONS:
    print("To race a release too, set ROUNDLOG_RELEASE to the path of a Python that has it installed.")
elif not Path(PYTHONS["release"]).is_file():
    sys.exit(f"ROUNDLOG_RELEASE must be the path of a Python, and {PYTHONS['release']} is not a file.")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
for name in sys.argv[1:] or USUAL:
    began = time.monotonic()
    # Beside the project and not in /tmp, which may be in memory, where syncing costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        for figure in import_module(f"benchmarks.{name}").figures(Path(folder)):
            print(figure, flush=True)
    print(f"({name} took {time.monotonic() - began:.0f} s)\n")
