"""Dice notation, outside any fight."""

from roundlog.core.dice.notation import as_shown, describe, parse_labelled
from roundlog.projections.narration.rolls import shown_faces

__all__ = ["as_shown", "describe", "parse_labelled", "shown_faces"]
