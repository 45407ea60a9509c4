"""An option that is typed by its short name, as `use breath weapon` is for `use breath weapon fire`."""

from collections.abc import Iterable

from msgspec.structs import replace

from roundlog.core.kit import Option
from roundlog.core.language.names import keyword
from roundlog.events.commands import Answer


def lengthened(answer: Answer, options: Iterable[Option]) -> Answer | None:
    """With the whole name. None if it has one already, or if the short one fits several or none."""
    known = {each.name: keyword(each.short or each.name) for each in options}
    for count in range(min(len(answer.words), 8), -1, -1):
        typed = keyword(" ".join([answer.option, *answer.words[:count]]))
        if typed in map(keyword, known):
            return None
        if len(found := [name for name, short in known.items() if short == typed]) == 1:
            return replace(answer, option=found[0], words=answer.words[count:])
    return None
