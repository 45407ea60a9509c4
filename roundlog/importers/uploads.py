"""What an importer is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Struct

from roundlog.core.sheets.lineup import AnyRules
from roundlog.loading.files import parse_document


class Imported(Struct, frozen=True):
    """One creature from a file."""

    sheet: dict[str, Any]  # as a fight file would have it
    place: str  # in its file, such as "row 4"
    warnings: tuple[str, ...] = ()  # what it lacks, or what could not be brought over


@dataclass(frozen=True)
class Upload:
    """A file, and the rule system that its sheets are wanted for."""

    data: bytes
    name: str
    rules: AnyRules

    @cached_property
    def document(self) -> dict[str, Any] | list[Any]:
        """As TOML or JSON, parsed once for all the importers that look."""
        return parse_document(self.data, self.name)
