"""Chimera: a d20 against a target number, and damage less resistance."""

from roundlog.core.rulesets.chimera.rules import Chimera

__all__ = ["Chimera"]
