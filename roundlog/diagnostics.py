"""A host's own records, among those of the `roundlog` logger and in the same structured form."""

from roundlog.events.diagnostics import report

__all__ = ["report"]
