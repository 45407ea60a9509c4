"""What a check reached, and how it tells of a fault."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct, field

from roundlog.core.referee.turns import is_common_move
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.library.typed_forms import Sent

_MOST_DIFFERENCES = 6


class Reach(Struct):
    """How much of a rule system a check played. What is missing here was not tested."""

    options: Counter[str] = field(default_factory=Counter)  # those chosen, by name
    rolls: Counter[str] = field(default_factory=Counter)  # by purpose
    words: Counter[str] = field(default_factory=Counter)  # the GM's, and rulings
    ended: int = 0  # times that a fight came to its end
    carried: int = 0  # answers and rolls that rulings carried over
    dropped: int = 0  # and those that they dropped
    longest: int = 0  # the most entries in one fight
    moves: Counter[str] = field(default_factory=Counter)  # those that the engine adds, such as `delay`


def tally(reach: Reach, entry: int, events: Iterable[object]) -> None:
    reach.longest = max(reach.longest, entry)
    for event in events:
        match event:
            case ev.Decided(carried=True) | ev.Rolled(carried=True):
                reach.carried += 1
            case ev.Decided():
                (reach.moves if is_common_move(event) else reach.options)[event.option] += 1
            case ev.Rolled():
                reach.rolls[event.purpose] += 1
            case ev.Intervened(command=word):
                reach.words[word.word if isinstance(word, cmd.Special) else cmd.tag_of(word)] += 1
            case ev.Ruled():
                reach.words[event.verdict] += 1
            case ev.Dropped():
                reach.dropped += len(event.inputs)
            case ev.FightEnded():
                reach.ended += 1


def hold(kept: object, promise: str) -> None:
    """Not `assert`, which -O would take away."""
    if not kept:
        raise AssertionError(f"It does not hold that {promise}.")


def hold_same(one: object, other: object, promise: str) -> None:
    if one != other:
        found = list(_differences(msgspec.to_builtins(one), msgspec.to_builtins(other), ""))
        raise AssertionError("\n  ".join([f"It does not hold that {promise}.", *found[:_MOST_DIFFERENCES]]))


def _differences(one: Any, other: Any, place: str) -> Iterator[str]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _differences(one.get(key), other.get(key), f"{place}.{key}")
    elif isinstance(one, list | tuple) and isinstance(other, list | tuple) and len(one) == len(other):
        for number, pair in enumerate(zip(one, other, strict=True)):
            yield from _differences(pair[0], pair[1], f"{place}[{number}]")
    elif one != other:
        yield f"{place.lstrip('.') or 'all'}: {str(one)[:300]} against {str(other)[:300]}"


def retrace(fight: Mapping[str, Any], seed: int, sent: Iterable[Sent]) -> str:
    """Python that plays the same fight again, up to the command at fault."""
    lines = [
        f"fight.do({each if isinstance(each, str) else json.loads(msgspec.json.encode(each))!r})"
        for each in sent
    ]
    start = f'fight = roundlog.open(":memory:").start({dict(fight)!r}, seed={seed})'
    return "\n".join(["To see it again:", start, *lines])
