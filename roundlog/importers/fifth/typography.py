"""Plain lines and paragraphs, from text that was set for a page."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator

from roundlog.importers.fifth.blocks import Feature, Section

_PLAIN = str.maketrans("‐‑‒–−⁄’‘“”|", "-----/''\"\" ") | str.maketrans("", "", "*`\u200b\ufeff")
_CLEANING = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"(?i)<(?:br|/p|/div|/h\d|/li|/tr) ?/?>", "\n"),
        (r"(?i)</?t[dh]\b[^<>]{0,200}+>", " "),
        (r"</?[A-Za-z][^<>]{0,200}+>", ""),
        (r"\[([^][\n]{0,100}+)\]\([^()\n]{0,300}+\)", r"\1"),  # a Markdown link
        (r"\x1b\[[\d;]{0,20}+m", ""),  # a terminal's colours
        (r"[\xad\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]", ""),
        (r"(?<=[a-z])--(?=[a-z])", "—"),
        (r"-{2,}+", "-"),
        (r"_++|::", " "),
        (r"[^\S\n]++", " "),
        (r" (?=[.,:](?!\w))", ""),
        (r"(?<=f[il]) (?=[a-z])", ""),  # a ligature often leaves a gap: "fi re"
    )
]
_DECORATION = re.compile(r"(?:[>#•: ]|-(?!\d)|\{\{[\w,]*+|\}\}|\\(?:page|column)\w*+)*+")
_BROKEN_WORD = re.compile(r"(?<![\w-])[A-Za-z]{2,30}+-$")

_WORD = r"[^\W\d_a-z][\w'/-]{0,30}+"
_SMALL_WORD = r"(?:of|the|and|or|an?|in|to|from|with|on|by|for)\b"
_BRACKETS = r"(?: \([^()]{1,80}+\)){0,2}+"
_TITLE = re.compile(rf"({_WORD}(?:,? (?:{_WORD}|{_SMALL_WORD})){{0,6}}+{_BRACKETS})[.!](?: |$)")
# What follows marks these as titles, however they are capitalised or punctuated.
_SURE_TITLE = re.compile(
    r"([^\W\d_][\w' -]{0,40}?(?: \([^()]{1,80}+\))?)[.:] (?=(?:Melee|Ranged) [\w ]{0,25}Attack)"
    r"|([^\W\d_a-z][\w' -]{0,40}\((?:Recharge|Costs|\d/[Dd]ay)[^()]{0,60}+\)|Multiattack)[.:](?: |$)"
)
SPELL_LIST = re.compile(
    r"(?i)(?:cantrips(?: \(at will\))?|(?P<will>at will)|(?P<uses>[1-9]) ?/ ?day(?: each)?"
    r"|(?P<level>[1-9])(?:st|nd|rd|th)[ -]level \((?P<slots>\d) slots?\)) ?:"
)
FOOTNOTE = "†"  # stands for an asterisk after a spell, since the others are markup
_STARRED = re.compile(r"(?<=[a-z])\\?\*(?=,|\s*+$)")
_EMPHASIS = re.compile(r"\*\w")


def lines_in(text: str) -> Iterator[tuple[int, str]]:
    """Those that say something, with their numbers, and without markup."""
    for number, written in enumerate(text.split("\n"), 1):
        cleaned = unicodedata.normalize("NFKC", html.unescape(written[:20_000]))
        if "*" in cleaned and SPELL_LIST.search(cleaned) and not _EMPHASIS.search(cleaned):
            cleaned = _STARRED.sub(FOOTNOTE, cleaned)
        cleaned = cleaned.translate(_PLAIN)
        if cleaned.endswith("\xad"):
            cleaned = cleaned[:-1] + "-"
        for pattern, plain in _CLEANING:
            cleaned = pattern.sub(plain, cleaned)
        for line in cleaned.splitlines():
            decoration = _DECORATION.match(line)
            if words := line[decoration.end() if decoration else 0 :].strip():
                yield number, words


def plain(text: str) -> str:
    return joined(line for _, line in lines_in(text))


def joined(lines: Iterable[str]) -> str:
    """As one line, with the words that were broken across two made whole."""
    pieces: list[str] = []
    for line in lines:
        if pieces and pieces[-1].endswith("-") and not pieces[-1].endswith(" -"):
            if line[0].islower() and _BROKEN_WORD.search(pieces[-1][-33:]):
                pieces[-1] = pieces[-1][:-1]
        elif pieces:
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


def title_at(lines: list[str], index: int) -> str:
    """The bold name that this line would begin with, if a paragraph began there."""
    start = joined(line[:200] for line in lines[index : index + 2])
    title = _SURE_TITLE.match(start) or _TITLE.match(start)
    # Only its brackets can run on to the next line.
    if title is None or len(title[0].partition("(")[0].strip()) > len(lines[index]):
        return ""
    return title[title.lastindex or 1]


def paragraphs(lines: list[str], section: Section, title: str = "") -> list[Feature]:
    """A feature for each bold name. Whatever comes before the first has `title`."""
    found: list[tuple[str, list[str]]] = [("", [])]
    in_a_list = False  # of spells, which has no full stop at its end
    for index, line in enumerate(lines):
        before = lines[index - 1] if index else "."
        may_begin = before.endswith((".", ":", "!", '."', ".)")) or (in_a_list and not before.endswith(","))
        if (may_begin or _is_sure(line, before)) and (name := title_at(lines, index)):
            found.append((name, []))
            in_a_list = False
        found[-1][1].append(line)
        in_a_list = in_a_list or bool(SPELL_LIST.search(line))
    return [
        Feature(section, name or title, joined(text)[len(name) + bool(name) :].strip())
        for name, text in found
        if text
    ]


def _is_sure(line: str, before: str) -> bool:
    return line[0].isupper() and not before.endswith("-") and bool(_SURE_TITLE.match(line))


def feature(section: Section, title: str, text: str) -> list[Feature]:
    """One whose name is given apart, then any that its text lists, such as a dragon's two breaths."""
    lines = [line for _, line in lines_in(text)]
    first, *others = paragraphs(["…:", *lines], section)
    return [Feature(section, plain(title).rstrip("."), first.text.removeprefix("…:").strip()), *others]
