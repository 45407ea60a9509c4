"""NEMISIS: d20 brawls with several attacks a round, blocks, dodges and holds."""

from roundlog.core.rulesets.nemisis.rules import Nemisis

__all__ = ["Nemisis"]
