"""What an importer is given, and what it gives back."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from roundlog.core.sheets.lineup import AnyRules
from roundlog.events.refusal import Refusal
from roundlog.loading.files import parse_document, text_in


class Imported(Struct, frozen=True):
    """One creature from a file."""

    sheet: dict[str, Any]  # as a fight file would have it
    place: str  # in its file, such as "row 4"
    warnings: tuple[str, ...] = ()  # what it lacks, or what could not be brought over
    kind: Literal["character", "creature"] | None = None  # if its file says which
    secret_by_default: bool = False  # `secret` is on its sheet only because it reads as a monster


class SheetWarning(UserWarning):
    """One of an `Imported`'s warnings, when a fight takes it straight from its file."""


@dataclass(frozen=True)
class Upload:
    """A file, and the rule system that its sheets are wanted for."""

    data: bytes
    name: str
    rules: AnyRules

    @cached_property
    def text(self) -> str:
        return text_in(self.data, self.name)

    @cached_property
    def is_a_document(self) -> bool:
        """Whether it is TOML or JSON, or is named as if it were."""
        with suppress(Refusal):
            return self.document is not None
        return self.name.lower().endswith((".toml", ".json"))

    @cached_property
    def document(self) -> dict[str, Any] | list[Any]:
        """As TOML or JSON, parsed once for all the importers that look."""
        return parse_document(self.data, self.name)
