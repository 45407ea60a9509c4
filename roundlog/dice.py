"""Dice notation, outside any fight."""

from roundlog.core.dice.notation import check_faces, describe, parse

__all__ = ["check_faces", "describe", "parse"]
