"""The parts of a blow's line, and the grammar that joins them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from roundlog.projections.narration.lists import listed, with_ranges

_MOST_CLAUSES = 10  # the working has the rest
_MOST_DETAILS = 4


class Clause(Struct):
    """One thing that happened, worded for reading aloud and for a headline with small print."""

    subject: str  # a fighter's name, or nothing if `spoken` is a whole sentence
    spoken: str  # what follows the subject, with its figures
    brief: str  # the same for the headline, or nothing to leave it out
    detail: str = ""
    hp: str = ""  # such as "16 → 12", which differs from one playing of a blow to the next


class Phrase(Struct, frozen=True, gc=False):
    """A blow in words."""

    text: str
    outcome: str  # the text, less the HP that it happened to start and end at
    subject: str = ""
    deed: str = ""
    detail: str = ""


class _Part(Struct, frozen=True, gc=False):
    subject: str
    words: str
    has_hp: bool = False


def joined(clauses: Sequence[Clause], reason: str = "") -> Phrase:
    spoken = steady = _shortened([_Part(each.subject, each.spoken) for each in clauses if each.spoken])
    if any(each.hp for each in clauses):
        spoken = _shortened([_with_hp(each) for each in clauses if each.spoken or each.hp])
    brief = _shortened([_Part(each.subject, each.brief) for each in clauses if each.brief]) or steady
    subject = brief[0].subject if brief else ""
    details = [each.detail for each in clauses if each.detail]
    if len(details) > _MOST_DETAILS + 1:
        details[_MOST_DETAILS:] = [f"and {len(details) - _MOST_DETAILS} more"]
    detail, aside = " · ".join(filter(None, [*details, reason])), f" ({reason})" if reason else ""
    outcome = _sentence(steady) + aside
    return Phrase(
        text=outcome if spoken is steady else _sentence(spoken) + aside,
        outcome=outcome,
        subject=subject,
        deed=_sentence([_Part("", brief[0].words), *brief[1:]]) if brief else "",
        detail=detail[:1].upper() + detail[1:],
    )


def _with_hp(clause: Clause) -> _Part:
    return _Part(
        clause.subject, f"{clause.spoken}: {clause.hp}" if clause.hp else clause.spoken, bool(clause.hp)
    )


def _sentence(parts: Sequence[_Part]) -> str:
    return "; ".join([f"{part.subject} {part.words}" if part.subject else part.words for part in parts])


def _shortened(parts: list[_Part]) -> list[_Part]:
    if len(parts) < 2:
        return parts
    if len({part.subject for part in parts}) < len(parts):
        parts = list(_runs(parts))
    if len({part.words for part in parts}) < len(parts):
        parts = _shared(parts)
    if len(parts) > _MOST_CLAUSES + 1:
        parts[_MOST_CLAUSES:] = [_Part("", f"and {len(parts) - _MOST_CLAUSES} more")]
    return parts


def _runs(parts: Sequence[_Part]) -> Iterator[_Part]:
    """One fighter's deeds in a row, as one: `Dex falls into a coma and clings to life`."""
    for subject, alike in groupby(parts, lambda part: part.subject):
        run = list(alike)
        if subject:
            joint = ", and" if any(_needs_comma(part) for part in run[:-1]) else "and"
            yield _Part(subject, listed([part.words for part in run], joint, len(run)))
        else:
            yield from run


def _needs_comma(part: _Part) -> bool:
    """Whether it ends in figures or an aside, into which a bare `and` would run."""
    return part.has_hp or ", being " in part.words or ", but " in part.words


def _shared(parts: Sequence[_Part]) -> list[_Part]:
    """What is so of several fighters in a row, as one: `Ana and Tam are now prone`."""
    shared: list[_Part] = []
    for words, run in groupby(parts, lambda part: part.words):
        alike = list(run)
        is_shared = len(alike) > 1 and all(part.subject for part in alike)
        whom = listed(with_ranges(part.subject for part in alike), "and") if is_shared else ""
        verb, _, rest = words.partition(" ")
        if is_shared and verb == "is" and "and" not in rest.split():
            shared.append(_Part(whom, f"are {rest}"))
        elif is_shared and len(alike) > 2:
            shared.append(_Part(f"{'each' if shared else 'Each'} of {whom}", words))
        else:
            shared += alike
    return shared
