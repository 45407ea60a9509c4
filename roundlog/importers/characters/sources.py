"""Telling which program a character's file is from."""

from msgspec import MsgspecError

from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.importers.characters import beyond, foundry
from roundlog.importers.characters.conversion import converted
from roundlog.importers.fifth.blocks import RULES
from roundlog.importers.uploads import Imported, Upload


def read(upload: Upload) -> list[Imported] | None:
    """One character, or a list of them."""
    if not upload.is_a_document:
        return None
    each = upload.document if isinstance(upload.document, list) else [upload.document]
    if beyond.is_a_refusal(upload.document):
        hint = "Set the character's privacy to Public on D&D Beyond, and save their JSON again."
        raise Refusal("bad_fight_file", f"{upload.name} is an error from D&D Beyond, not a character.", hint)
    if not any(foundry.is_actor(one) or beyond.is_character(one) for one in each):
        return None
    if upload.rules.name != RULES:
        message = f"{upload.name} holds a fifth-edition character, whom {upload.rules.name} cannot play."
        raise Refusal("bad_fight_file", message, f"Use the rule system {RULES}.")
    if len(each) > limits.FIGHTERS:
        raise limits.over_limit(upload.name, limits.FIGHTERS, "characters")
    return [_imported(one, upload, f"character {number}") for number, one in enumerate(each, 1)]


def _imported(document: object, upload: Upload, place: str) -> Imported:
    source = foundry if foundry.is_actor(document) else beyond
    try:
        return converted(source.character_of(document), place)
    except (MsgspecError, ValueError) as error:
        cause = str(error)[:200].encode(errors="replace").decode()
        hint = "Mend that, or export the character again."
        raise Refusal("bad_fight_file", f"{upload.name}, {place}: {cause}.", hint) from None
