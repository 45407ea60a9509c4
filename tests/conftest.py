import os
import shutil
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import roundlog

from postgres_server import postgres, postgres_url, where  # noqa: F401

pytest.register_assert_rewrite("support")

# No test may reach the real file, even one that calls every route or every verb.
os.environ["ROUNDLOG_SRD_URL"] = (Path(__file__).parent / "no-such-file.json").as_uri()

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def log():
    with roundlog.open(":memory:") as opened:
        yield opened


@pytest.fixture
def path(tmp_path):
    """Where a log on disk can go."""
    return tmp_path / "campaign.db"


@pytest.fixture(autouse=True)
def _away_from_real_logs_and_settings(tmp_path, monkeypatch):
    for name in ("ROUNDLOG_LOG", "ROUNDLOG_DEBUG", "COLUMNS", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _with_few_playouts(monkeypatch):
    """A chart of the chances takes seconds. A test that needs a sharp one asks for its `fights`."""
    monkeypatch.setattr("roundlog.odds.turning.FIGHTS", 20)


@pytest.fixture(autouse=True)
def _with_repeatable_secrets(monkeypatch, request):
    """Even a seeded fight draws a new secret once it is closed, and a test must go the same way each time."""
    repeatable = SimpleNamespace(token_bytes=Random(request.node.nodeid).randbytes)
    for module in ("roundlog.library.dice_box", "roundlog.replay.campaign.dice"):
        monkeypatch.setattr(f"{module}.secrets", repeatable)


def _has_postgres():
    found = shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found and os.name == "posix"


# Under CI nothing is left out, so there a missing program fails its tests.
_NEEDS = {
    "posix": ("A POSIX system", os.name == "posix"),
    "postgres": ("PostgreSQL", _has_postgres()),
    "browser": ("Chromium", shutil.which("chromium")),
    "firefox": ("Firefox", shutil.which("firefox-esr") or shutil.which("firefox")),
    "nginx": ("nginx", shutil.which("nginx")),
    "npm": ("npm", shutil.which("npx")),
    "generator": ("openapi-python-client", shutil.which("openapi-python-client")),
}
_ABSENT = {mark: name for mark, (name, found) in _NEEDS.items() if not found and not os.environ.get("CI")}


# These cannot even be imported without `fork`, resource limits or a pseudo-terminal.
collect_ignore = [] if os.name == "posix" else [
    "engine/test_limits.py",
    "faults/test_campaign_kills.py",
    "faults/test_hostile_disks.py",
    "faults/test_kills.py",
    "terminal/test_pseudo_terminal.py",
]  # fmt: skip


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not any(map(item.get_closest_marker, _ABSENT))]
    # The longest tests go first, so that no worker ends alone on one.
    items.sort(key=lambda item: item.path.name != "test_crossings.py")


def pytest_terminal_summary(terminalreporter):
    for name in _ABSENT.values():
        terminalreporter.write_line(f"{name} is missing, so its tests were NOT run.", yellow=True)
