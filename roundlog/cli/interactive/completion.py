"""What could come next in a half-typed line."""

import re
from collections.abc import Iterable, Iterator

from roundlog import Offer, Status, language
from roundlog.cli.asking import as_word, in_quotes, legal
from roundlog.cli.interactive.manual import OWN_WORDS
from roundlog.cli.interactive.shorthand import GM_WORDS, TABLE_WORDS, offers_like, split_speaker, split_word
from roundlog.names import keyword, slug

_COMMON = language.words()
_COMMON_VERBS = {word.verb for word in _COMMON}


def completions(
    text: str, status: Status, known: Iterable[language.Word] = _COMMON
) -> Iterator[tuple[str, int]]:
    """Each word or name that fits, and how many of the last characters it takes the place of."""
    text = re.sub(r"^\s*preview\s+", "", text, flags=re.IGNORECASE)
    speaker, rest = split_speaker(text, status)
    verb, tail = split_word(rest)
    described = {keyword(word.verb): word for word in known}
    decision = next((p for p in status.prompts if p.options and speaker in (None, p.fighter)), None)
    if verb == rest:
        options = [offer.name for offer in decision.options] if decision else []
        options = [word.verb for word in described.values()] if speaker == "gm" else options
        own = [each for each in described if each not in _COMMON_VERBS] if speaker is None and verb else []
        return _fitting([*_first_words(speaker, options, status, begun=bool(verb)), *own], verb)
    if keyword(verb) in described:
        words = _after_word(described[keyword(verb)], tail, status)
    elif keyword(verb) == "help":
        words = iter(["gm", *described])
    else:
        offers = offers_like(verb, decision) if decision else []
        words = _values(offers[0], tail, status) if len(offers) == 1 else iter(())
    return _fitting(words, tail)


def _fitting(words: Iterable[str], typed: str) -> Iterator[tuple[str, int]]:
    """A name of several words is matched against the last few typed, and the longest match wins."""
    words = list(dict.fromkeys(words))
    starts = [0, *(gap.end() for gap in re.finditer(r"\s+", typed))]
    for start in starts[-5:]:
        begun = typed[start:]
        found = [word for word in words if _folded(word).startswith(_folded(begun)) and word != begun]
        if found:
            return ((word, len(begun)) for word in found)
    return iter(())


def _folded(text: str) -> str:
    return slug(text) + ("-" if text[-1:] in (" ", "=") else "")


def _first_words(speaker: str | None, offers: Iterable[str], status: Status, *, begun: bool) -> Iterator[str]:
    yield from offers
    if speaker is None and begun:
        yield from (*TABLE_WORDS, *OWN_WORDS, "gm:", *GM_WORDS)
        yield from (f"{as_word(f.name)}:" for f in status.fighters if f.id in status.waiting)


def _values(offer: Offer, tail: str, status: Status) -> Iterator[str]:
    """What must be given, until it has been; and then what may be."""
    done = slug(tail[: tail.rfind(" ") + 1])
    for param in offer.params:
        values = legal(param, status)
        if param.required and (not done or any(slug(value).startswith(f"{done}-") for value in values)):
            yield from map(as_word, values)
            return
    for param in offer.params:
        values = legal(param, status)
        said = (param.name, *values) if param.kind == "choice" else (param.name,)
        if param.required or any(f"-{slug(word)}-" in f"-{done}-" for word in said):
            continue
        if param.kind == "choice" and "=" not in tail.rpartition(" ")[2]:
            yield from map(as_word, values)
        elif values:
            yield from (f"{param.name}={in_quotes(value)}" for value in values)
        else:
            yield param.name if param.kind == "flag" else f"{param.name}="


def _after_word(word: language.Word, tail: str, status: Status) -> Iterator[str]:
    done = slug(tail[: tail.rfind(" ") + 1].rpartition(",")[2])
    sides = [as_word(fighter.side) for fighter in status.fighters]
    said_of = next((f for f in status.fighters if f"{done}-".startswith(f"{f.id}-")), None)
    named = said_of or any(f"{done}-".startswith(f"{slug(side)}-") for side in sides)
    for field in word.fields:
        if field.kind == "fighters" and (word.verb == "order" or not named):
            yield from (*(as_word(fighter.name) for fighter in status.fighters), *sides)
            return
        if field.kind == "roll" and not done:
            yield from (f"r{dispute.roll}" for dispute in status.disputes)
        elif field.kind == "effect" and said_of:
            yield from (as_word(condition.name) for condition in said_of.conditions)
            yield from (modifier.purpose for modifier in said_of.modifiers)
        elif field.in_order:
            yield from sides if field.kind == "side" else map(as_word, field.values)
        elif tail[-1:].strip() and field.kind != "sheets":  # unasked, they would crowd out what comes first
            yield field.name if f"[{field.name}]" in word.usage else f"{field.name}="
