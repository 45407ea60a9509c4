"""Fifth edition: combat as in the System Reference Document 5.1 or 5.2. NOTICE has their credits."""

from roundlog.core.rulesets.srd5.rules import Srd5

__all__ = ["Srd5"]
