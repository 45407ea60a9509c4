"""Everything that a rule system is written with."""

from roundlog.core.kit import *  # noqa: F403
from roundlog.core.kit import __all__ as __all__
