"""The installed rule systems, and what a fight file for each may hold. All of it comes from their types."""

from roundlog.rules.catalogue import Description, Field, System, describe, systems
from roundlog.rules.schemas import schema
from roundlog.rules.starters import example, example_sheets, starter, starter_table
from roundlog.rules.stat_blocks import stat_block

__all__ = [
    "Description",
    "Field",
    "System",
    "describe",
    "example",
    "example_sheets",
    "schema",
    "starter",
    "starter_table",
    "stat_block",
    "systems",
]
