"""The tracker: an order, HP and effects for any game, whose blows the table settles."""

from roundlog.core.rulesets.tracker.rules import Tracker

__all__ = ["Tracker"]
