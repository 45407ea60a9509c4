"""Dice notation, outside any fight."""

from roundlog.core.dice.notation import as_shown, check_faces, describe, parse, parse_labelled
from roundlog.projections.narration.rolls import shown_faces

__all__ = ["as_shown", "check_faces", "describe", "parse", "parse_labelled", "shown_faces"]
