"""A line cut into its words, and the plain values that a word can spell."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from roundlog.core.language.names import find_keyword
from roundlog.events.refusal import Refusal, quoted

QUOTES = '"“”„«»'
# A matched pair of marks can hold those of another style. Failing that, any mark closes any other.
_PAIRS = (('"', '"'), ("“", "”"), ("„", "“”"), ("«", "»"), (QUOTES, QUOTES))
PHRASE = "({})".format("|".join(rf"[{start}](?:[^{end}\\]|\\.)*[{end}]" for start, end in _PAIRS))
_TOKEN = re.compile(rf"\s*(?:([\w.-]+(?:\s*[-+](?==))?)\s*=\s*)?(?:{PHRASE}|([^\s{QUOTES}]+))", re.DOTALL)
_WHOLE = re.compile(r"[-+−]?\d{1,30}")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


class Token(NamedTuple):
    key: str | None
    text: str
    in_quotes: bool = False
    spaced: bool = True  # False where it was cut from the one before


def tokens_of(text: str) -> list[Token]:
    tokens, at, text = [], 0, text.rstrip()
    while at < len(text):
        found = _TOKEN.match(text, at)
        if found is None:
            raise bad_line(
                "A quotation mark is not closed.", 'Close it, or write \\" for one inside a phrase.'
            )
        key, phrase, bare = found.groups()
        if bare and not key and re.match(r"#(?!\d)", bare):  # "door #3" is no comment
            break
        key = key and "".join(key.split())
        tokens.append(Token(key, bare) if phrase is None else Token(key, unescape(phrase), True))
        at = found.end()
    return tokens


def unescape(phrase: str) -> str:
    return re.sub(rf"\\([{QUOTES}\\])", r"\1", phrase[1:-1])


def split(tokens: list[Token]) -> tuple[list[Token], dict[str, str]]:
    """The bare words, and the values that are given by name."""
    values: dict[str, str] = {}
    for token in tokens:
        if token.key is not None:
            alike = (key for key in values if key.endswith(("+", "-")) == token.key.endswith(("+", "-")))
            twin = find_keyword(token.key, alike)
            if twin and {twin[-1], token.key[-1]} != {"+", "-"}:
                raise bad_line(f"{quoted(token.key)} is given twice.", "Give it once.")
            values[token.key] = token.text
    return [token for token in tokens if token.key is None], values


def with_commas_apart(tokens: Iterable[Token]) -> list[Token]:
    return [
        token._replace(text=piece, spaced=not place)
        for token in tokens
        for place, piece in enumerate([token.text] if token.in_quotes else re.findall("[^,]+|,", token.text))
    ]


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(" " * (token.spaced and place > 0) + token.text for place, token in enumerate(tokens))


def whole(text: str) -> int | None:
    text = text.strip()
    return int(text.replace("−", "-")) if _WHOLE.fullmatch(text) else None


def truth(text: str) -> bool | None:
    return _TRUTH.get(text.strip().lower())


def bad_line(
    message: str, hint: str = "Write it like `Mara: punch Thug`, `gm: heal Mara 3` or `undo`."
) -> Refusal:
    return Refusal("bad_line", message, hint)
