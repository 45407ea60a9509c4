"""Where engine dice come from."""

import hmac
from collections.abc import Callable, Sequence
from hashlib import sha256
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
        self._keyed: hmac.HMAC | None = None

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        self._keyed, first, faces = self._keyed or keyed(self._secret()), self._counter, []
        for sides in dice:
            faces.append(keyed_face(self._keyed, self._mix, self._counter, sides))
            self._counter += 1
        return tuple(faces), first


def face(secret: bytes, mix: str, counter: int, sides: int) -> int:
    return keyed_face(keyed(secret), mix, counter, sides)


def keyed(secret: bytes) -> hmac.HMAC:
    """Taking in the secret is half the work of a die, so it is done once for many."""
    return hmac.new(secret, digestmod="sha256")


def keyed_face(key: hmac.HMAC, mix: str, counter: int, sides: int, attempt: int = 0) -> int:
    """One die. A number from the uneven top of the range is drawn again, so no face is favoured."""
    mac = key.copy()
    mac.update(f"{mix}:{counter}:{attempt}".encode())
    number = int.from_bytes(mac.digest()[:8])
    if number < _SPAN - _SPAN % sides:
        return number % sides + 1
    return keyed_face(key, mix, counter, sides, attempt + 1)


def commitment_to(secret: bytes) -> str:
    return sha256(secret).hexdigest()


def seeded_secret(seed: int) -> bytes:
    return sha256(f"roundlog seed {seed}".encode()).digest()
