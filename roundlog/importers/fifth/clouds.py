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


@phrase(
    r"^a \d+-foot radius of magical darkness extends out from ME moves with it and spreads around corners$",
    r"^magical darkness fills a \d+-foot emanation originating from ME$",
)
def _darkens(draft: Draft, found: Found) -> None:
    if draft.parts:
        raise Unread
    draft.zone = {"cannot": ["be lit"], "helps": True}  # it is at the centre wherever it goes


@phrase(
    r"^(?:the <word>|this effect) lasts (?:(?:as long as|while) ME maintains concentration(?: on it)?|until "
    r"ME's concentration on it ends)(?: up to (?P<minutes>\d{1,2}) minutes?)?"
    r"(?: \(as if concentrating on a spell\))?$"
)
def _while_it_concentrates(draft: Draft, found: Found) -> None:
    if draft.parts:
        raise Unread
    draft.zone = draft.zone or {}
    draft.fields |= {"concentration": True} | (
        {"rounds": 10 * int(found["minutes"])} if found["minutes"] else {}
    )


@phrase(r"be restrained by it$")
def _held_by_it(draft: Draft, found: Found) -> None:
    if draft.zone is None:
        raise Unread
    draft.lasting(conditions=["restrained"], inner=True)


@phrase(r"^the <word> ends if ME loses sight of it$")
def _while_it_sees(draft: Draft, found: Found) -> None:
    if not draft.fields.get("concentration"):
        raise Unread
    test = f"self sightless, self keeps {draft.key}"
    draft.always_answer(draft.trigger("turn start", {"ends": ["concentrating"]}, whose="any", **{"if": test}))
