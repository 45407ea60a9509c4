"""Filling a word's fields from a line: names, amounts and reasons are read the same way for every word."""

import re
from contextlib import suppress
from itertools import takewhile
from math import ceil
from typing import Any

from roundlog.core.dice import notation
from roundlog.core.language import naming
from roundlog.core.language.grammar import Field, Word
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import closest, find_keyword, keyword, listed, slug
from roundlog.core.language.tokens import Token, bad_line, split, text_of, truth, whole, with_commas_apart
from roundlog.events.refusal import Refusal, quoted

_DICE = re.compile(r"[-+−(]*\d*d[\d%]", re.IGNORECASE)
_SIGNS = tuple("+-−–*/×÷")
_NUMBERS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DURATION = re.compile(
    rf"(?!a \w+ \w)(?:for )?(\d+|{'|'.join(_NUMBERS)}) (round|turn|second|minute|hour)s?\b",
    re.IGNORECASE,  # `a second blow` is no duration
)
_TEMPORARY = re.compile(r"^(as |of )?(temp|temporary|thp|temphp|tmp)\b", re.IGNORECASE)
_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600}
_MOST_DICE_WORDS = 40
_LONGEST_EFFECT = 5  # words
_PLAIN_WORDS = ("from", "kind", "reason")  # fields whose names can well start a reason
_NEW_NAMES = ("during", "name", "side")
_OPEN_ENDED = ("condition", "effect", "side")  # names that can be any words
_ONE_WORD = ("number", "roll", "entry", "choice", "purpose", "file", "fighter")


def fill(word: Word, tokens: list[Token], lexicon: Lexicon) -> dict[str, Any]:
    """`key=value` and flags go by name and the rest in order. What is left over is the reason."""
    reader = _Reader(word, lexicon)
    tokens = reader.with_whole_names(tokens)
    bare, named = split(tokens)
    given = reader.by_name(named)
    wanted = [field for field in word.fields if field.in_order and field.name not in given]
    while len(bare) > max(sum(field.required for field in wanted), 1) and (flag := reader.flag(bare[-1])):
        if word.verb == "condition":
            break  # in `condition Sister Ivy skip`, the last word is the condition
        if word.verb == "note" and not bare[0].in_quotes:
            raise bad_line("It is not clear whether `secret` is part of the note.", "Put the note in quotes.")
        given[flag] = bool(bare.pop())
    if not (bare and wanted and wanted[0].kind == "fighters"):
        return reader.in_order(wanted, bare, given)
    group, failures, with_a_reason = wanted.pop(0), [], None
    readings = list(naming.readings(with_commas_apart(bare), lexicon, spaces=word.verb == "order"))
    if wanted and wanted[0].kind == "amount":
        readings += naming.ending_in_an_amount(*readings[0], lexicon)
    if wanted and wanted[0].kind in _OPEN_ENDED:
        readings = [each for each in readings if not naming.overreaches(*each, lexicon)] or readings
    for names, rest in readings:
        try:
            reader.check_names_end(names[-1], rest, wanted)
            value = tuple(names) if len(names) > 1 or word.verb == "order" else names[0]
            values = reader.in_order(wanted, rest, given | {group.name: value})
        except Refusal as refusal:
            failures.append(refusal)
            continue
        # With an Orc and an Orc Boss, `copy orc b 2` is two bosses, and "b 2" is no reason.
        if values.get("reason") != given.get("reason"):
            with_a_reason = with_a_reason or (values, len(rest))
        elif not with_a_reason or (len(rest) < with_a_reason[1] and lexicon.fitting(names[-1])):
            return values
    if with_a_reason:
        return with_a_reason[0]
    raise failures[0]


def faces(text: str, hint: str) -> tuple[int, ...]:
    numbers = []
    for each in text.replace(",", " ").split():
        if (face := whole(each)) is None:
            raise Refusal("impossible_face", f"{quoted(each)} is not a die's face.", hint)
        numbers.append(face)
    return tuple(numbers)


class _Reader:
    def __init__(self, word: Word, lexicon: Lexicon) -> None:
        self.word = word
        self.lexicon = lexicon
        self.fields = {field.name: field for field in word.fields}
        self.hint = f"Write `{word.usage}`."
        self.after_keys: set[int] = set()  # how many bare words follow each `key=value`
        self.new_names: dict[str, Token] = {}  # given by key, under the bare words that follow each

    def with_whole_names(self, tokens: list[Token]) -> list[Token]:
        """`from=Goblin 2` needs no quotes. Nothing can tell where a new name ends, so that does."""
        joined, rest = list[Token](), tokens
        while rest:
            token, rest = rest[0], rest[1:]
            field = None if token.in_quotes else self.fields.get(keyword(token.key or ""))
            if field and field.kind == "fighter":
                count = naming.more_of(token.text, rest, self.lexicon)
                token, rest = token._replace(text=text_of([token, *rest[:count]])), rest[count:]
            elif field and field.name in _NEW_NAMES and not field.in_order:
                self.new_names[text_of(takewhile(lambda each: each.key is None, rest))] = token
            if token.key is not None:
                self.after_keys.add(len(with_commas_apart(each for each in rest if each.key is None)))
            joined.append(token)
        return joined

    def by_name(self, named: dict[str, str]) -> dict[str, Any]:
        given: dict[str, Any] = {}
        if "values" in self.fields:
            given["values"] = {key: named.pop(key) for key in list(named) if keyword(key) != "reason"}
        for key, text in named.items():
            name = find_keyword(key, self.fields)
            if name is None or key[-1] in "+-" or self.fields[name].kind in ("words", "faces", "sheets"):
                raise bad_line(f"{quoted(self.word.verb)} takes no {quoted(key)}.", self.hint)
            given[name] = self.value(self.fields[name], text)
        return given

    def flag(self, token: Token) -> str | None:
        field = None if token.in_quotes else self.fields.get(keyword(token.text))
        return field.name if field and field.kind == "flag" else None

    def check_names_end(self, last: str, rest: list[Token], wanted: list[Field]) -> None:
        """What is still a name must not be taken for a condition or a reason."""
        needed = [field.kind for field in wanted if field.required]
        spare = needed in ([], ["condition"], ["amount"]) and len(rest) > len(needed)
        other = naming.first_fighter(rest, self.lexicon) if spare else None
        if other and not (needed == ["condition"] and self.is_named_after(other, last, rest)):
            hint = "Put a comma between names, or quotes around words that are no name."
            raise bad_line(f"It is not clear whether {quoted(rest[0].text)} is one of those meant.", hint)
        unsure = rest and not _is_numeric(rest[0].text) and not (needed and self.lexicon.is_whole(last))
        if unsure and needed and needed[0] in _OPEN_ENDED and len(self.lexicon.fitting(last)) == 1:
            unsure = len(rest) > 1 and naming.looks_like_a_name(rest[0].text)
        if unsure and not self.flag(rest[0]) and naming.goes_on(last, rest, self.lexicon):
            self.lexicon.fighter(f"{last} {rest[0].text}")
            raise bad_line(f"It is not clear where the name {quoted(last)} ends.", "Put it in quotes.")
        if self.word.verb == "order" and rest and _is_near(rest[0].text, self.lexicon.ids):
            self.lexicon.fighter(rest[0].text)

    def is_named_after(self, other: str, bearer: str, rest: list[Token]) -> bool:
        """`condition Ana spider web` names a foe, where `condition Ana Cy prone` lacks a comma."""
        fighters, bearers = self.lexicon.sight.combat.fighters, self.lexicon.fitting(bearer)
        is_a_foe = len(bearers) == 1 and fighters[bearers[0]].side != fighters[other].side
        return is_a_foe and not self.is_an_effect(rest[-1:])

    def in_order(self, wanted: list[Field], rest: list[Token], given: dict[str, Any]) -> dict[str, Any]:
        given = dict(given)
        for field in wanted:
            while field.name == "label" and rest and (flag := self.flag(rest[0])):
                given[flag], rest = True, rest[1:]
            if count := self.extent(field, rest, given) if rest else 0:
                taken, rest = rest[:count], rest[count:]
                if field.name == "label" and _is_more_dice(taken[0]):
                    given["dice"] += f" {text_of(taken)}"
                    notation.parse(given["dice"])
                elif field.kind == "words":
                    given[field.name] = tuple(token.text for token in taken if token.text != ",")
                else:
                    given[field.name] = self.value(field, text_of(taken))
            elif field.required:
                lacking = "fighter" if field.kind == "fighters" else field.name
                raise bad_line(f"{quoted(self.word.verb)} needs its {lacking}.", self.hint)
        if "rounds" in self.fields:
            rest = self.duration(rest, given)
        while rest and (flag := self.flag(rest[0])):
            given[flag], rest = True, rest[1:]
        if rest := _after_commas(rest):
            given["reason"] = self.reason(rest, given)
        return given

    def extent(self, field: Field, rest: list[Token], given: dict[str, Any]) -> int:
        """How many words belong to a field. One that is optional takes none that cannot be its own."""
        first = rest[0]
        if field.kind in ("amount", "number") and not field.required and not _is_numeric(first.text):
            return 0
        if field.kind == "change" and not _is_numeric(first.text):
            return "steps" not in given  # a word such as `advantage`
        if field.kind in _ONE_WORD or (
            first.in_quotes and field.kind != "words" and self.has_a_reason(field)
        ):
            return 1
        if field.kind in ("amount", "change") and whole(first.text) is not None:
            is_a_sum = text_of(rest[1:2]).startswith(_SIGNS)  # but in `5 (2d6)`, the dice are rolled already
            return _dice_extent(rest) if is_a_sum else 1
        if field.kind in ("amount", "change") or (field.kind == "dice" and _is_numeric(first.text)):
            return _dice_extent(rest)
        if field.kind == "faces":
            return len(list(takewhile(lambda token: re.fullmatch(r"[-+−\d,]+", token.text), rest))) or 1
        if field.kind == "effect" or not self.has_a_reason(field):
            return len(rest)  # an effect is cut from its reason later, by what its bearer has
        ends = (at for at in range(1, len(rest)) if self.ends_at(at, rest, field))
        name = rest[: next(ends, len(rest))]
        if field.kind == "condition" and not self.is_an_effect(name):
            self.check_hides_no_effect(name)
        return len(name)

    def check_hides_no_effect(self, name: list[Token]) -> None:
        """As a name of its own, `stunned until dawn` would stun nobody."""
        for end in range(min(len(name) - 1, _LONGEST_EFFECT), 0, -1):
            if self.is_an_effect(name[:end]):
                more = quoted(text_of(name[end:]))
                hint = f"{self.hint} Start a reason with `because`, or put a new name in quotes."
                raise bad_line(f"It is not clear what {more} means after {text_of(name[:end])}.", hint)

    def ends_at(self, at: int, words: list[Token], field: Field) -> bool:
        """Whether a name of any length ends before the word at this place."""
        rest = words[at:]
        if field.kind == "condition" and len(rest) in self.after_keys:
            return True
        return self.starts_a_clause(rest, field)

    def is_an_effect(self, words: list[Token]) -> bool:
        return bool(find_keyword(text_of(words), self.lexicon.effects()))

    def has_a_reason(self, field: Field) -> bool:
        """Whether a reason can follow this field. None follows a note, whose words are all its own."""
        return self.word.topic != "The table" and field.name != "text"

    def starts_a_clause(self, rest: list[Token], field: Field) -> bool:
        if field.name == "label" and (rest[0].in_quotes or self.flag(rest[0])):
            return True
        if "rounds" in self.fields and (_DURATION.match(text_of(rest[:3])) or self.until(rest)):
            return True
        if field.kind == "condition" and len(rest) == 1 and self.flag(rest[0]):
            return True
        return keyword(rest[0].text) == "because" and not rest[0].in_quotes

    def duration(self, rest: list[Token], given: dict[str, Any]) -> list[Token]:
        """Take `for 2 rounds` or `until Ana's turn` for the field that it means."""
        if (said := _DURATION.match(text_of(rest[:3]))) and not rest[0].in_quotes:
            name, number = f"{said[2].lower()}s", said[1].lower()
            count = (whole(number) or 0) if number.isdecimal() else _NUMBERS.index(number) or 1
            if name in _SECONDS and (seconds := self.lexicon.sight.combat.opened.round_seconds):
                name, count = "rounds", ceil(count * _SECONDS[name] / seconds)
            if name not in self.fields or name in given:
                raise bad_line(f"A condition cannot last {quoted(said[0])} here.", self.hint)
            given[name] = count
            return rest[len(said[0].split()) :]
        if "until" not in given and (until := self.until(rest)):
            given["until"], rest = until
        return rest

    def until(self, rest: list[Token]) -> tuple[str, list[Token]] | None:
        if not rest or rest[0].in_quotes or keyword(rest[0].text) != "until":
            return None
        for end in range(min(len(rest), self.lexicon.longest + 3), 1, -1):
            name = re.sub(r"['’]s( next)? turn$", "", text_of(rest[1:end]))
            if self.lexicon.sight.knows(slug(name)):
                return name, rest[end:]
        return None

    def reason(self, rest: list[Token], given: dict[str, Any]) -> str:
        """Words left over, unless they look like a value that has missed its place."""
        first, text = rest[0], text_of(rest)
        if "reason" in given or "reason" not in self.fields or self.word.topic == "The table":
            raise bad_line(f"{quoted(first.text)} is one word too many.", self.hint)
        if first.in_quotes or keyword(first.text) == "because":
            return text
        hint = f'{self.hint} If it is the reason, write reason="…".'
        is_working = first.text[0] == "("  # as in `7 (2d6 fire)`
        if whole(first.text) is not None or (_DICE.match(first.text) and not is_working):
            raise bad_line(f"{quoted(first.text)} is one number too many.", hint)
        if self.word.verb == "heal" and _TEMPORARY.search(text):
            hint = f'Give temporary HP with `gm: temp`. If it is the reason, write reason="{text}".'
            raise bad_line("`heal` gives back real HP, and not temporary ones.", hint)
        if name := self.new_names.get(text):
            hint = f'Write {name.key}="{name.text} {text}", or start a reason with `because`.'
            raise bad_line(f"It is not clear whether {quoted(text)} is part of the name.", hint)
        if (
            first.text[0] in "+*/×"
            or _DURATION.match(text)
            or (self.word.verb == "end" and keyword(text) in ("turn", "round"))
        ):
            raise bad_line(f"{quoted(text)} does not go with {self.word.verb}.", hint)
        unsaid = [
            f.name for f in self.word.fields if f.name not in (*given, *_PLAIN_WORDS) and not f.in_order
        ]
        if _is_near(first.text, unsaid) or any(map(self.flag, rest)):
            raise bad_line(f"It is not clear what {quoted(text)} means here.", hint)
        return text

    def value(self, field: Field, text: str) -> object:
        value: object = text
        match field.kind:
            case "faces":
                if text.lstrip()[:1] in ("+", "-", "−"):
                    hint = f"Give the face that the die showed, or add to the roll: `gm: bonus ROLL {text}`."
                    raise bad_line(f"{quoted(text)} is a bonus, and no die's face.", hint)
                return faces(text, self.hint)
            case "choice":
                value, expected = find_keyword(text, field.values), listed(field.values)
            case "side" if slug(text) not in self.lexicon.sides and keyword(text[:3]) == "to":
                return text[3:] if slug(text[3:]) in self.lexicon.sides else text
            case "fighters" if self.word.verb == "order":
                return (text,)
            case "change":
                return text if (number := whole(text)) is None else number
            case "amount":
                value, expected = _amount(text), "a whole number or dice"
            case "number" | "entry":
                value, expected = whole(text), "a whole number"
            case "roll":
                value, expected = whole(text.lstrip("rR")), "a roll, such as r4"
            case "flag":
                value, expected = truth(text), "true or false"
        if value is None:
            raise bad_line(f"{quoted(text)} is not {expected}.", self.hint)
        return value


def _is_numeric(text: str) -> bool:
    return bool(re.match(r"[-+−(]*\d", text) or _DICE.match(text))


def _is_more_dice(token: Token) -> bool:
    """Where a label could start."""
    return bool(re.match(r"[-+*/×] ?\d" if token.in_quotes else r"[+*/×0-9]", token.text))


def _amount(text: str) -> int | str | None:
    if (number := whole(text)) is not None or not _is_numeric(text):
        return number
    if re.search("[dD]", text):
        notation.parse(text)
        return text
    return notation.parse(text).total(()) if re.fullmatch(r"[\d\W]+", text) else None


def _dice_extent(rest: list[Token]) -> int:
    """The most words that are dice notation, which can have spaces in it."""
    bare = list(takewhile(lambda token: not token.in_quotes, rest[:_MOST_DICE_WORDS]))
    for count in range(len(bare), 1, -1):
        with suppress(Refusal):
            notation.parse(text_of(bare[:count]))
            return count
    return 1


def _after_commas(tokens: list[Token]) -> list[Token]:
    return tokens[len(list(takewhile(lambda token: token.text == ",", tokens))) :]


def _is_near(text: str, words: list[str]) -> bool:
    return bool(closest(keyword(text[:100]), words, 0.75))
