"""Phrases for what a creature leaves hanging in the air or the water. Each is a zone."""

from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import Draft, Found, phrase

_DISPERSED = (
    r"(?:or until|although) a (?:strong|significant) (?:wind|current)(?: or similar effect)? "
    r"(?:can )?disperses? (?:it|the ink)"
)


@phrase(rf"^it lasts for 1 minute {_DISPERSED}$")
def _lingers(draft: Draft, found: Found) -> None:
    if draft.parts:
        raise Unread
    draft.zone = {}
    draft.fields["rounds"] = 10


@phrase(rf"^the (?:area|cube) is heavily obscured for 1 minute {_DISPERSED}$")
def _obscures(draft: Draft, found: Found) -> None:
    _lingers(draft, found)
    draft.zone = {"conditions": ["obscured"]}
