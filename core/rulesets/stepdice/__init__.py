"""Step dice: simultaneous rounds, sealed declarations, and dice that grow and shrink."""

from roundlog.core.rulesets.stepdice.rules import StepDice

__all__ = ["StepDice"]
