"""Dice notation, outside any fight."""

from roundlog.core.dice.notation import check_faces, describe, parse, parse_labelled
from roundlog.projections.rolls import caution, shown_faces

__all__ = ["caution", "check_faces", "describe", "parse", "parse_labelled", "shown_faces"]
