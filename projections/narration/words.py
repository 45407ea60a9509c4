"""The GM's word in plain words."""

from collections.abc import Callable

from msgspec.structs import replace

from roundlog.events import commands as cmd
from roundlog.events.spoken import Names
from roundlog.projections.narration.lists import listed, with_ranges
from roundlog.projections.narration.states import worded

_MOST_NAMED = 8


def tell_word(word: cmd.Word, by: str, name: Callable[[str], str], text: str = "") -> str:
    """`name` gives a fighter's name for their id, and leaves a side's as it is. `text` is its event's."""
    named = list(dict.fromkeys(word._named()))
    whom = listed(with_ranges(map(name, named)), "and", _MOST_NAMED)
    one = len(named) == 1 and whom != named[0]
    if text:
        return f"{by} rules that {whom} {text}" if one else f"{by} rules for {whom} that each {text}"
    if isinstance(word, cmd.Condition):
        word = replace(word, name=worded(word.name))
    return f"{by} {word._tell(Names(whom, one, name))}"
