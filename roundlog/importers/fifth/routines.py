"""Wording that names other actions: a multiattack, or a legendary action that makes an attack."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from roundlog.core.language.names import slug

Actions = list[dict[str, Any]]

_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: count for count, name in enumerate(_WORDS, 1) for word in (name, str(count))} | {
    "a": 1,
    "an": 1,
}
_VERB = re.compile(r"\b(?:makes?|uses?|attacks)\b")
_ANOTHER_WAY = re.compile(r"[ —]or |,? (?:only one|each of which|each one|using)\b")
_LIST = re.compile(r"[:—]")
_UNCOUNTED = re.compile(r"\dd\d|as many|number of")
_SENTENCE = re.compile(r"\. (?!(?:It|He|She|They) then )")
_DOES = re.compile(r"The [\w' -]{1,40}? (?:makes (?:one|an?)|uses) ")


class Routine(NamedTuple):
    fields: dict[str, Any]  # none, if it cannot be played
    is_whole: bool = False


def multiattack(text: str, actions: Actions) -> Routine:
    """Of several ways to make it, the first."""
    first, *others = _SENTENCE.split(text.rstrip("."))
    verb = _VERB.search(first)
    if verb is None or _UNCOUNTED.search(first):
        return Routine({})
    routine, *alternatives = _ANOTHER_WAY.split(first[verb.start() :], maxsplit=1)
    lead, *listed = _LIST.split(routine, maxsplit=1)
    made, total = _named(lead, actions)
    if listed:
        each, unknown = _named(listed[0], actions)
        if unknown or (total and len(each) != total):
            return Routine({})
        made, total = made + each, 0
    weapons = [action["name"] for action in actions if "to_hit" in action and not action.get("ranged")]
    if total and not made and alternatives:
        if "only one" in first and (once := _named(alternatives[0], actions)[0][:1]):
            made = once + [name for name in weapons if name not in once][:1] * (total - 1)
        elif "different weapon" in first:
            made = weapons[:total]
        total -= len(made)
    if (
        total > 1
        and not made
        and re.search(r"\b(?:melee|ranged|weapon|" + "|".join(_COUNTS) + ") attacks", lead)
    ):
        return Routine({"attacks": total}, not others and (not alternatives or "any combination" in first))
    if total or not 1 < len(made) <= 20:
        return Routine({})
    return Routine({"multiattack": made}, not (others or alternatives))


def made_by(text: str, actions: Actions) -> Routine:
    """As in "The dragon makes a tail attack"."""
    first, *others = _SENTENCE.split(text.rstrip("."))
    if not (verb := _DOES.match(first)) or not (made := _named(first[verb.end() :], actions)[0]):
        return Routine({})
    spare = set(_stems(first[verb.end() :])) - {*_stems(made[0]), "attack", "with", "it", "her", "hi"}
    return Routine({"does": made[0]}, not (others or spare))


def _named(text: str, actions: Actions) -> tuple[list[str], int]:
    """Each action as often as it is made, and a count that was left with no action to its name."""
    known = {_stems(action["name"]): action["name"] for action in actions}
    words, made, count, unnamed, place = _stems(text), list[str](), 0, 0, 0
    while place < len(words):
        name = _longest_at(words, place, known)
        if name:
            made += [known[name]] * (count or 1)
            count = 0
        elif words[place] == "twice" and made:
            made.append(made[-1])
        elif words[place] in _COUNTS:
            unnamed, count = unnamed + count, _COUNTS[words[place]]
        place += len(name) or 1
    return made, unnamed + count


def _longest_at(words: tuple[str, ...], place: int, known: Mapping[tuple[str, ...], str]) -> tuple[str, ...]:
    return next((name for size in range(5, 0, -1) if (name := words[place : place + size]) in known), ())


def _stems(text: str) -> tuple[str, ...]:
    """So that "its claws" finds "Claw"."""
    return tuple(word.removesuffix("s") for word in slug(text).split("-"))
