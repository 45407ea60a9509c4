"""The bases of everything that is stored in an entry."""

from msgspec import Meta, Struct


class Data(Struct, frozen=True, omit_defaults=True, gc=False):
    """Anything stored in an entry."""


class Event(Data, frozen=True):
    """Something that happened."""


def doc(text: str) -> Meta:
    """A field's description, for the OpenAPI document and the library's reference."""
    return Meta(description=text)
