"""Clients that the usual generators make from the API's description."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from roundlog.server.routes import OPERATIONS

from live_server import serving
from support import fight_file, sheet

HERE = Path(__file__).parent
TYPESCRIPT = "npx", "--yes", "--package", "typescript@5", "--package", "openapi-typescript@7"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def server():
    with serving() as running:
        Path("openapi.json").write_bytes(running.client().get("/openapi.json").content)
        yield running


@pytest.mark.generator
def test_the_python_client_has_every_route_and_type_and_plays_a_turn(server):
    Path("no-hooks.json").write_text('{"post_hooks": []}')  # they only format the code
    said = run(
        *("openapi-python-client", "generate", "--path", "openapi.json", "--config", "no-hooks.json"),
        *("--meta", "none", "--output-path", "roundlog_client"),
    )
    warnings = re.findall(r"^(?:WARNING|ERROR|Unable).*\n\n(.*)", said, re.MULTILINE)
    assert [each for each in warnings if not re.search("Unsupported content.type", each)] == [], said
    made = {each.stem for each in Path("roundlog_client/api/default").glob("[a-z]*.py")}
    assert made == {each.handler.__name__ for each in OPERATIONS}

    file = fight_file("nemisis", sheet("Mara", "crew", speed=5), sheet("Thug", "gang"))
    Path("fight.json").write_bytes(msgspec.json.encode(file))
    arguments = server.url, server.token("Gil", "gm"), "fight.json"
    played = run(
        sys.executable, shutil.copy(HERE / "turn.py", "."), *arguments, env=os.environ | {"NO_PROXY": "*"}
    )
    assert played.split() == ["True", "prone", "stale_prompt", "7"]


@pytest.mark.npm
def test_a_typescript_program_checks_against_the_generated_types(server):
    shutil.copy(HERE / "turn.ts", ".")
    check = "tsc --strict --noEmit --target es2022 --moduleResolution bundler --lib es2022 turn.ts"
    run(*TYPESCRIPT, "--call", f"openapi-typescript openapi.json --output roundlog.ts && {check}")
