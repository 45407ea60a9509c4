"""Filtering the bestiary by a sheet's `type` and `cr`, in any rule system whose sheets have them."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from re import fullmatch
from typing import Any

from msgspec import Struct

from roundlog.core.language.names import slug
from roundlog.events.refusal import Refusal, quoted

Sheet = Mapping[str, Any]

_RATING = r"[0-9]{1,3}(?:/[1-9]|\.[0-9]{1,3})?"


class Filters(Struct, frozen=True):
    """What a bestiary can be filtered by."""

    types: tuple[str, ...]
    """The creature types that it has, in alphabetical order."""
    challenges: tuple[str, ...]
    """The challenge ratings that it has, lowest first."""


def filters_of(sheets: Sequence[Sheet]) -> Filters:
    types = {str(sheet.get("type") or "").partition("(")[0].strip().lower() for sheet in sheets}
    ratings = {rating for sheet in sheets if (rating := _rating(sheet.get("cr"))) is not None}
    return Filters(tuple(sorted(types - {""})), tuple(map(str, sorted(ratings))))


def filter_for(type: str, challenge: str) -> Callable[[Sheet], bool]:
    ends = [_rating(end) for end in challenge.replace("–", "-").split("-")] if challenge.strip() else []
    bounds = [end for end in ends if end is not None]
    if len(bounds) != len(ends) or len(bounds) > 2:
        hint = "Give one such as 1/4 or 5, or a range such as 2-5."
        raise Refusal("bad_usage", f"{quoted(challenge)} is not a challenge rating.", hint)
    words = set(slug(type).split("-")) - {""}

    def fits(sheet: Sheet) -> bool:
        rating = _rating(sheet.get("cr"))
        in_range = not bounds or (rating is not None and min(bounds) <= rating <= max(bounds))
        return in_range and words <= set(slug(str(sheet.get("type") or "")).split("-"))

    return fits


def _rating(written: object) -> Fraction | None:
    text = str(written).strip()
    return Fraction(text) if fullmatch(_RATING, text) else None
