"""A paragraph as sentences, each also in a plain form that is the same for both editions.

The plain form is in lower case, with no commas. `ME` is the creature itself and `T` is its target, so that
"The target has the Prone condition, and the ogre regains 7 (2d6) Hit Points" is "T is prone and ME regains
2d6 hp".
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from roundlog.core.dice.notation import average
from roundlog.core.rulesets.srd5.language.amounts import harms
from roundlog.core.rulesets.srd5.language.words import ABILITIES, CONDITIONS, KINDS, SIZES, TYPES

DICE = r"\d{1,3}d[1-9]\d{0,2}(?: ?[+-] ?\d{1,3}(?:d[1-9]\d{0,2})?){0,3}"
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {word: count for count, name in enumerate(_NUMBERS, 1) for word in (name, str(count))}
COUNTS |= {"a": 1, "an": 1}

_LONGEST = 700  # characters of a sentence that is read; this bounds the work of every pattern
_CONDITION = f"(?:{'|'.join(CONDITIONS)})"
_AMOUNT = r"(?:\d{1,3}d[1-9]\d{0,2}(?:[+-]\d{1,3}(?:d[1-9]\d{0,2})?){0,3}|\d{1,4})"
_HARM = rf"{_AMOUNT}(?: (?:{'|'.join(KINDS)}))? damage"
# What a pattern can name in angle brackets.
_TERMS = {
    "ability": f"(?:{'|'.join(ABILITIES)})",
    "amount": _AMOUNT,
    "condition": _CONDITION,
    "conditions": rf"{_CONDITION}(?: (?:and )?{_CONDITION}){{0,5}}",
    "count": rf"(?:{'|'.join(COUNTS)})\b",
    "damage": rf"{_HARM}(?: (?:plus|and) {_HARM}(?! (?:if|when|while|at the|for every)\b)){{0,3}}",
    "dc": r"dc (?P<dc>[1-9]\d?)",
    "feet": r"\d{1,4} feet",
    "it": r"(?:it|T)",
    "kind": f"(?:{'|'.join(KINDS)})",
    "size": f"(?:{'|'.join(SIZES)})",
    "type": f"(?:{'|'.join(TYPES)})",
    "word": r"[a-z'-]{1,20}",
    "words": r"[a-z'-]{1,20}(?: [a-z'-]{1,20}){0,3}?",
}

_END = re.compile(
    r"(?:(?<!\bft)[.!] ++(?!point\b|(?<=feet\. )\d+ \()|(?<=\bft)\. (?=[A-Z])|\.(?=[A-Z][a-z]))"
)
_PRINTED = re.compile(rf"\b(\d{{1,4}}) ?\(({DICE})\)")
_DICE = re.compile(DICE)
_SUBJECT = re.compile(
    r"(?:^|\. )The ([a-z-]{2,20}(?: [a-z-]{2,20})??)(?:'s (?:innate|spell|weapon)| makes | casts )"
)
_NOT_ITSELF = frozenset({"target", "creature", "attack", "the", "of", "form", "save", "damage", "spell"})
_PLAIN = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\bft\b\.?", "feet"),
        (r"[,;—.]| - ", " "),
        (r" {2,}+| (?=')", lambda gap: " " * (len(gap[0]) > 1)),
        (r"saving throw", "save"),
        (r"hit +points?", "hp"),
        (r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)\b", r"\1"),
        (rf"\b(?:has|have|gains) the ({_TERMS['conditions']}) conditions?", r"is \1"),
        (r"\bsun light\b", "sunlight"),
        (rf"doesn't is ({_CONDITION})", r"isn't \1"),
        (r"(?<!against being )\bmagically ", ""),
        (r"\bcannot\b", "can't"),
        (r"\b(?:she|he|him)\b", "it"),
        (r"\b(?:herself|himself)\b", "itself"),
        (r"\b(?:her|his)\b", "its"),
        (rf"^((?:melee|ranged)[a-z ]* attack roll: [^:]+ feet) (?={_HARM})", r"\1 hit: "),
        (  # it lasts as long as that condition does
            rf"^(?:an?|the) (?!prone)({_CONDITION}) (?:target|creature) "
            rf"(?=is (?:also )?{_CONDITION}|can't|has (?:dis)?advantage|takes \d)",
            r"while \1 T ",
        ),
        (
            rf"\b(?:the|that) (?:(?:{_CONDITION}|swallowed|engulfed|cursed|diseased|wounded|triggering) )?"
            r"(?:target|creature)\b(?! (?:thrown|with the))",
            "T",
        ),
        (rf"^an? (?:{_CONDITION}|swallowed|engulfed) (?:target|creature)\b", "T"),
    )
]


class Sentence(NamedTuple):
    written: str
    plain: str


@cache
def pattern(written: str) -> re.Pattern[str]:
    """One for plain sentences, compiled when it is first needed. It ends where a word does."""
    spelt = re.sub(r"(?<!\?P)<([a-z]+)>", lambda term: _TERMS[term[1]], written)
    return re.compile(rf"(?:{spelt})(?![\w'])")


class Speaker:
    """Splits the paragraphs of one stat block, knowing by which nouns it speaks of itself."""

    def __init__(self, name: str, paragraphs: Iterable[str], kind: str = "") -> None:
        subjects = [noun for text in paragraphs for noun in _SUBJECT.findall(text)][:20]
        words = set(re.findall(r"[^\W\d][\w'-]{1,30}", " ".join([name[:100], *subjects]).lower()))
        words |= {
            word[cut:] for word in words for cut in range(2, len(word) - 3)
        }  # a warhorse is "the horse"
        words |= set(re.findall("|".join(TYPES), kind.lower())[:1])
        nouns = "|".join(map(re.escape, sorted(words - _NOT_ITSELF))) or "$^"
        # "The wolf", "the dire wolf" or "this wolf"; and someone's own name needs no article.
        self._itself = re.compile(
            rf"\b(?:the|this) (?:{nouns})(?: (?:of )?(?:{nouns})){{0,3}}(?![\w-])(?! (?:damage|condition))"
        )
        first = re.escape(name.partition(" ")[0][:30].rstrip(",")) or "$^"
        self._by_name = re.compile(
            rf"(?<![Tt]he )\b(?:{re.escape(name[:100]) or first}|{first})(?='s | "
            r"(?:makes|can|uses|casts|has|regains) )"
        )

    def sentences(self, text: str) -> list[Sentence]:
        starts = [0, *[end.end() for end in _END.finditer(text)], len(text)]
        written = filter(None, [text[start:end].strip() for start, end in pairwise(starts)])
        return [
            Sentence(each, self._plain(each) if len(each) <= _LONGEST else "too long: attack")
            for each in written
        ]

    def _plain(self, written: str) -> str:
        text = _DICE.sub(lambda dice: dice[0].replace(" ", ""), _PRINTED.sub(r"\2", written))
        text = self._itself.sub("ME", self._by_name.sub("\0", text).lower()).replace("\0", "ME")
        for wording, plain in _PLAIN:
            text = wording.sub(plain, text)
        return text.strip(" !")


def damage_in(plain: str) -> str:
    """What `<damage>` matched, as a sheet writes it."""
    return plain.replace(" damage", "").replace(" and ", " plus ")


def conditions_in(plain: str) -> list[str]:
    return [word for word in plain.split() if word in CONDITIONS]


def misprints_in(text: str) -> list[str]:
    return [doubt for printed, dice in _PRINTED.findall(text) if (doubt := misprint(int(printed), dice))]


def misprint(printed: int, dice: str) -> str:
    """What to say of an average that its dice do not give, or nothing."""
    if not harms(dice):
        return ""
    expected = max(1, int(average(dice.lower())))
    return "" if printed == expected else f"{printed} is printed for {dice}, whose average is {expected}."
