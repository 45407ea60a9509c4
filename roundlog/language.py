"""Command lines: reading one without a fight, and describing each word for help, completion and forms."""

from roundlog.core.language import lines
from roundlog.core.language.grammar import Field, Word, words
from roundlog.core.language.lines import is_blank, whole
from roundlog.events.commands import Sendable

__all__ = ["Field", "Word", "is_blank", "parse", "whole", "words"]


def parse(line: str) -> Sendable:
    """A line's typed form, guessing where a name ends by its capitals. `Fight.parse` need not guess."""
    return lines.parse(line)
