"""The types that describe sheets and options."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

DiceText = Annotated[str, Meta(extra={"dice": True}, examples=["1d6"])]


class Fields(Struct, frozen=True, forbid_unknown_fields=True):
    """A sheet, a part of one, or a set of house rules. Fight files are checked against its types."""

    def faults(self) -> Iterable[tuple[str, str]]:
        """Each field that breaks a rule involving other fields, with what is wrong and what is allowed."""
        return ()

    def unlisted(self, field: str) -> int | None:
        """What a number counts as when that field's table leaves it out. None if no one figure says."""
        return 0


def described(text: str, example: object = None) -> Meta:
    """What a field means. A required field's `example` goes in the starter fight file."""
    return Meta(description=text, examples=None if example is None else [example])


def between(low: int | None = None, high: int | None = None) -> Meta:
    return Meta(ge=low, le=high)
