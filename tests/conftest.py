import pytest
from hypothesis import HealthCheck, settings

import roundlog

pytest.register_assert_rewrite("support")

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
def _away_from_real_logs(tmp_path, monkeypatch):
    monkeypatch.delenv("ROUNDLOG_LOG", raising=False)
    monkeypatch.chdir(tmp_path)
