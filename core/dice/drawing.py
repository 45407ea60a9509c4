"""Where engine dice come from."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from struct import Struct
from typing import Protocol

ALGORITHM = "hmac-sha256/1"
TWO_SECRETS_SINCE = 3  # the log format. Before it, hidden rolls came from the open secret
_SPAN = 2**64
_first_eight_bytes = Struct(">Q").unpack_from
_BLOCK = 64  # bytes, in SHA-256
_INNER, _OUTER = (bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C))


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
        self._key: Key | None = None

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        self._key, first, faces = self._key or Key(self._secret()), self._counter, []
        for sides in dice:
            faces.append(keyed_face(self._key, self._mix, self._counter, sides))
            self._counter += 1
        return tuple(faces), first


class SplitDice:
    """A second source, for what players cannot see, so that checking the open dice gives none of it away."""

    def __init__(self, open: Dice, hidden: Dice) -> None:
        self.open, self.hidden = open, hidden

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
        return self.open.draw(dice)


def seeded_dice(seed: int, mix: str = "", draws: int = 0, hidden_draws: int = 0) -> SplitDice:
    """The dice of a fight that was started with this seed."""
    return SplitDice(
        SecretDice(partial(seeded_secret, seed), mix, draws),
        SecretDice(partial(seeded_secret, seed, hidden=True), mix, hidden_draws),
    )


def face(secret: bytes, mix: str, counter: int, sides: int) -> int:
    return keyed_face(Key(secret), mix, counter, sides)


class Key:
    """HMAC's two hashes with the secret already taken in. Through `hmac`, a die takes twice as long."""

    __slots__ = ("inner", "outer")

    def __init__(self, secret: bytes) -> None:
        block = (secret if len(secret) <= _BLOCK else sha256(secret).digest()).ljust(_BLOCK, b"\0")
        self.inner, self.outer = sha256(block.translate(_INNER)), sha256(block.translate(_OUTER))


def keyed_face(key: Key, mix: str, counter: int, sides: int, attempt: int = 0) -> int:
    """One die. A number from the uneven top of the range is drawn again, so no face is favoured."""
    inner, outer = key.inner.copy(), key.outer.copy()
    inner.update(f"{mix}:{counter}:{attempt}".encode())
    outer.update(inner.digest())
    number: int = _first_eight_bytes(outer.digest())[0]
    if number < _SPAN - _SPAN % sides:
        return number % sides + 1
    return keyed_face(key, mix, counter, sides, attempt + 1)


def commitment_to(secret: bytes) -> str:
    return sha256(secret).hexdigest()


def seeded_secret(seed: int, *, hidden: bool = False) -> bytes:
    return sha256(f"roundlog {'hidden ' if hidden else ''}seed {seed}".encode()).digest()
