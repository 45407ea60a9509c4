"""A party for the campaign's tests."""

import pytest
from parties import check_export, enrolled

from roundlog import audit


@pytest.fixture
def party(log):
    """Whatever a test does with it, both verifiers must find honest."""
    yield enrolled(log)
    assert audit.verify(log).faults == ()
    check_export(audit.export(log))
