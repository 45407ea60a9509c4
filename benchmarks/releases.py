"""Racing an earlier release: `ROUNDLOG_RELEASE` is the path to a Python that has one installed."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PYTHONS = {"ours": sys.executable}
if release := os.environ.get("ROUNDLOG_RELEASE"):
    PYTHONS["release"] = str(Path(release).absolute())

# The clone goes last on the path, so that its `roundlog` folder cannot stand in for the installed one.
_RUN = (
    f"import runpy, sys, roundlog; sys.path.append({str(Path(__file__).parent.parent)!r});"
    "runpy.run_module('benchmarks.contestant', run_name='__main__')"
)


@contextmanager
def contestant(python: str) -> Iterator[Callable[..., Any]]:
    """A function that has one of the jobs in `contestant.py` done by that Python's roundlog."""
    pipe = subprocess.PIPE
    with subprocess.Popen([python, "-P", "-c", _RUN], stdin=pipe, stdout=pipe, text=True) as process:

        def do(*job: object) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps(job), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield do
