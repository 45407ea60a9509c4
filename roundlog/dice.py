"""Dice notation, outside any fight."""

from roundlog.core.dice.notation import check_faces, describe, parse, parse_labelled
from roundlog.projections.rolls import shown_faces

__all__ = ["check_faces", "describe", "parse", "parse_labelled", "shown_faces"]
