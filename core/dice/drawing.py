"""Where engine dice come from."""

import hmac
from collections.abc import Callable, Sequence
from hashlib import sha256
from itertools import count
from typing import Protocol

ALGORITHM = "hmac-sha256/1"
_SPAN = 2**64


class Dice(Protocol):
    """The referee's only source of chance."""

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
        """A face for each die, and the counter at the first. None means that someone must be asked."""


class NoDice:
    """For looking ahead without rolling: play stops at the first die that is needed."""

    def draw(self, dice: Sequence[int]) -> None:
        return None


class SecretDice:
    """Dice derived from a committed secret, which is fetched only once a die is needed."""

    def __init__(self, secret: Callable[[], bytes], mix: str, counter: int) -> None:
        self._secret = secret
        self._mix = mix
        self._counter = counter

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        secret, first = self._secret(), self._counter
        self._counter += len(dice)
        return tuple([face(secret, self._mix, first + n, sides) for n, sides in enumerate(dice)]), first


def face(secret: bytes, mix: str, counter: int, sides: int) -> int:
    """One die. A number from the uneven top of the range is drawn again, so no face is favoured."""
    fair = _SPAN - _SPAN % sides
    for attempt in count():
        number = int.from_bytes(hmac.digest(secret, f"{mix}:{counter}:{attempt}".encode(), "sha256")[:8])
        if number < fair:
            break
    return number % sides + 1


def commitment_to(secret: bytes) -> str:
    return sha256(secret).hexdigest()


def seeded_secret(seed: int) -> bytes:
    return sha256(f"roundlog seed {seed}".encode()).digest()
