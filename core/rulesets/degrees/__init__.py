"""Degrees of success: step dice, where the margin of a hit is multiplied by the weapon."""

from roundlog.core.rulesets.degrees.rules import Degrees

__all__ = ["Degrees"]
