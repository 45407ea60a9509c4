"""The one exception that bad input raises, in every layer."""

from typing import Any


class Refusal(Exception):
    """Something was not done, and nothing was written (but for `commit_unknown`, where it may have been).

    `code` is stable and meant for programs. `message` names the cause and `hint` the way out.
    """

    def __init__(self, code: str, message: str, hint: str) -> None:
        # Both may repeat someone's text, and half of a character could not be printed or sent.
        message, hint = (text.encode(errors="replace").decode() for text in (message, hint))
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint

    def __reduce__(self) -> tuple[Any, ...]:
        return Refusal, (self.code, self.message, self.hint)


def quoted(text: object) -> str:
    """Someone's own words, short enough to repeat in a message."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'
