"""Command lines and dice, as a shell hands them over."""

import re
from collections.abc import Sequence

import click

from roundlog import Refusal, language
from roundlog.cli.asking import in_quotes
from roundlog.names import quoted

_FOR_A_PLAYER = re.compile(
    r'((?:dispute|withdraw|cut) (?:[^"]|"[^"]*")*?) by=(?:"([^"]+)"|([^"=]+?))((?: \w+=.*)?)', re.IGNORECASE
)


def refuse_options_among(words: Sequence[str]) -> None:
    """Where any word is let through, a mistyped --preview must not end up in the log as part of a note."""
    context = click.get_current_context()
    known = [name for param in context.command.params for name in param.opts if name.startswith("--")]
    for word in words:
        if mistyped := re.match(r"--[a-z]{2}[\w-]*", word, re.IGNORECASE):
            raise click.NoSuchOption(mistyped[0], possibilities=known, ctx=context)


def as_line(words: Sequence[str]) -> str:
    """Several arguments as one line, with the quotes that the shell took off put back."""
    refuse_options_among(words)
    first, *rest = words
    if first.endswith(":") and len(rest) == 1:  # no command's first word holds a space
        return f"{first} {rest[0]}"
    return " ".join([first, *map(_requoted, rest)])


def _requoted(word: str) -> str:
    if not re.search(r"[\s#]", word) or re.fullmatch(r'([\w.-]+\+?=)?".*"', word):
        return word
    key = re.match(r"[\w.-]+\+?=", word)
    return key[0] + in_quotes(word[key.end() :]) if key else in_quotes(word)


def with_sender(line: str, by: str | None) -> tuple[str, str | None]:
    """The GM has the keyboard, but with `by=Ben` the record says whose doubt or cut it was."""
    if whose := _FOR_A_PLAYER.fullmatch(line):
        return whose[1] + whose[4], whose[2] or whose[3]
    return line, by


def faces_in(typed: str) -> list[int]:
    faces = []
    for word in typed.replace(",", " ").split():
        if (face := language.whole(word)) is None:
            hint = "Write them like --faces 4,2,2."
            raise Refusal("impossible_face", f"{quoted(word)} is not a die's face.", hint)
        faces.append(face)
    return faces
