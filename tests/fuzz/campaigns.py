"""Fuzz each target with atheris: `python tests/fuzz/campaigns.py [SECONDS [TARGET…]]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["roundlog"]):
    from targets import TARGETS


def fuzz(name, seconds, corpus):
    target, seeds = TARGETS[name]
    for number, seed in enumerate(seeds()):
        Path(corpus, str(number)).write_bytes(seed)
    flags = [
        f"-max_total_time={seconds}",
        "-seed=1",
        "-timeout=60",
        f"-artifact_prefix={tempfile.gettempdir()}/",
    ]
    atheris.Setup([sys.argv[0], corpus, *flags, "-verbosity=0", "-print_final_stats=1"], target)
    atheris.Fuzz()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:  # libFuzzer ends the process, so each target needs its own
        fuzz(*sys.argv[2:])
    seconds = sys.argv[1] if sys.argv[1:] else "600"
    for name in sys.argv[2:] or TARGETS:
        print(f"Fuzzing {name} for {seconds} s", flush=True)
        with tempfile.TemporaryDirectory() as corpus:
            subprocess.run([sys.executable, __file__, "--one", name, seconds, corpus], check=True)
