"""Matching names and words as roundlog does, and putting them in a message."""

from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed, slug
from roundlog.events.refusal import quoted
from roundlog.events.stores.addresses import may_hold_password
from roundlog.projections.narration.lists import with_ranges

__all__ = [
    "did_you_mean",
    "find_keyword",
    "keyword",
    "listed",
    "may_hold_password",
    "quoted",
    "slug",
    "with_ranges",
]
