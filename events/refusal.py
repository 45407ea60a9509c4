"""The one exception that bad input raises, in every layer."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct


class FieldFault(Struct, frozen=True):
    """What is wrong with one field of a fight file."""

    path: tuple[str | int, ...]
    """The keys, and indexes from 0, that lead to it, such as `["fighters", 2, "hp"]`."""
    message: str
    """What is wrong."""


class Refusal(Exception):
    """Something was not done, and nothing was written (but for `commit_unknown`, where it may have been).

    `code` is stable and meant for programs. `message` names the cause and `hint` the way out.
    For a fight file, `faults` has each field that is wrong.
    """

    def __init__(self, code: str, message: str, hint: str, faults: Iterable[FieldFault] = ()) -> None:
        # Both may repeat someone's text, and half of a character could not be printed or sent.
        message, hint = _printable(message), _printable(hint)
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint
        self.faults = tuple(
            FieldFault(
                tuple(_printable(key) if isinstance(key, str) else key for key in fault.path),
                _printable(fault.message),
            )
            for fault in faults
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Refusal, (self.code, self.message, self.hint, self.faults)


def impossible(message: str, hint: str) -> Refusal:
    return Refusal("not_possible", message, hint)


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def quoted(text: object) -> str:
    """Someone's own words, short enough to repeat in a message."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


@contextmanager
def past_damage() -> Iterator[None]:
    """Step round damage, but never round a passing fault, which says nothing of the log."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "damaged_log":
            raise
