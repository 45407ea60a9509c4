"""Telling a mistyped campaign from a new one, since a seat may be the first thing that a campaign has."""

import re

from roundlog.core.language.names import closest, slug
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import directory
from roundlog.events.stores.contract import Store

__all__: list[str] = []  # reached through `seats.add`

_NUMBERING = re.compile(r"\d+|\b[a-z]\b|-")  # `table-2` is no slip for `table-1`, nor `team-b` for `team-a`
_SHORTEST = 4  # letters. Shorter names are often one letter apart on purpose
_LIKE_AN_ID = 0.85
_GM_FIRST = "To begin a new campaign, seat its GM first."


def check_meant(store: Store, id: str, typed: str, *, is_gm: bool) -> None:
    """Refuse a seat that would begin a campaign, where one that is there was more likely meant."""
    if id == directory.MAIN or directory.exists(store, id):
        return
    others, wanted = directory.everything(store), slug(typed)
    missing = directory.no_such_campaign(typed)
    made = [each.id for each in others if each.name is None]
    if closest(wanted, made, _LIKE_AN_ID):
        raise missing  # with no suggestion, which could tell one group another's id
    if is_gm:
        return
    for each in others:
        if each.name and _is_slip(wanted, each.likeness):
            raise Refusal(missing.code, missing.message, f"Did you mean {quoted(each.name)}? {_GM_FIRST}")
    if made:
        raise Refusal(missing.code, missing.message, f"{missing.hint} {_GM_FIRST}")


def _is_slip(typed: str, name: str) -> bool:
    """One letter is wrong, missing or extra, or two have changed places."""
    short, long = sorted((_NUMBERING.sub("", each) for each in (typed, name)), key=len)
    if short == long or len(long) < _SHORTEST:
        return typed.replace("-", "") == name.replace("-", "")
    at = next((n for n, letter in enumerate(short) if letter != long[n]), len(short))
    short, long = short[at:], long[at:]
    return long[1:] in (short, short[1:]) or long == short[1::-1] + short[2:]
