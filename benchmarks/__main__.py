"""Run the benchmarks: all of them, or those that are named."""

import os
import platform
import sqlite3
import sys
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = (
    "writing",
    "reading",
    "rulings",
    "reports",
    "scaling",
    "startup",
    "simulation",
    "chances",
    "http_load",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. They are {', '.join(NAMES)}.")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
for name in sys.argv[1:] or NAMES:
    # Beside the project and not in /tmp, which may be in memory, where syncing costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        for figure in import_module(f"benchmarks.{name}").figures(Path(folder)):
            print(figure, flush=True)
