"""The engine's property tests, for any rule system. It needs the `testing` extra.

def test_my_rules():
    check_rules("mine")
    check_corrections("mine")
"""

try:
    import hypothesis  # noqa: F401
except ModuleNotFoundError as error:
    error.add_note("roundlog.testing needs hypothesis: install roundlog with its `testing` extra.")
    raise

from roundlog.testing.checks import check_corrections, check_rules
from roundlog.testing.findings import Reach

__all__ = ["Reach", "check_corrections", "check_rules"]
