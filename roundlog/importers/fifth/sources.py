"""Telling which source a file is from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import MsgspecError
from msgspec.structs import replace

from roundlog.core.language.names import slug
from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.importers.fifth import database, improved_initiative, open5e, pasted
from roundlog.importers.fifth.blocks import RULES, StatBlock
from roundlog.importers.fifth.conversion import converted
from roundlog.importers.uploads import Imported, Upload

_MOST_FORMS = 6


def read(upload: Upload) -> list[Imported] | None:
    if not upload.is_a_document and upload.text.count("\n") > limits.PASTED_LINES:
        raise limits.over_limit(upload.name, limits.PASTED_LINES, "lines")
    blocks = _from_json(upload) if upload.is_a_document else pasted.blocks_in(upload.text)
    found = list(islice(blocks, limits.CREATURES + 1))
    if not found:
        if upload.rules.name == RULES and not upload.is_a_document and not _may_be_ours(upload.text):
            hint = 'Begin with its name, and keep its "Armor Class" and "Hit Points" lines, or "AC" and "HP".'
            raise Refusal("bad_fight_file", f"{upload.name} has no stat block.", hint)
        return None
    if upload.rules.name != RULES:
        message = f"{upload.name} holds fifth-edition stat blocks, which {upload.rules.name} cannot play."
        raise Refusal("bad_fight_file", message, f"Use the rule system {RULES}.")
    if len(found) > limits.CREATURES:
        raise limits.over_limit(upload.name, limits.CREATURES, "creatures")
    _link_forms(found)
    return _without_the_lifeless(list(map(converted, _told_apart(found))))


def _link_forms(blocks: list[StatBlock]) -> None:
    """5e-database has a block for each shape, as in "Werewolf, Wolf Form"."""
    shapes: dict[str, list[StatBlock]] = {}
    for block in blocks:
        if block.name.endswith(" Form") and ", " in block.name:
            shapes.setdefault(block.name.rpartition(", ")[0], []).append(block)
    for forms in shapes.values():
        for block in forms if 1 < len(forms) <= _MOST_FORMS else ():
            block.forms = forms


def _without_the_lifeless(found: list[Imported]) -> list[Imported]:
    """A tracker keeps notes and traps as creatures with 0 HP, and these must not keep the rest out."""
    kept = [each for each in found if each.sheet.get("hp") != 0]
    if not kept:
        return found
    names = [each.sheet.get("name", each.place) for each in found if each.sheet.get("hp") == 0]
    warnings = [f"{name} has 0 HP, so it is left out." for name in names]
    return [replace(kept[0], warnings=(*warnings, *kept[0].warnings)), *kept[1:]]


def _may_be_ours(text: str) -> bool:
    """TOML or JSON with a slip in it, which its own parser describes best."""
    return " = " in text or text.lstrip()[:1] in "[{"


def _from_json(upload: Upload) -> Iterator[StatBlock]:
    document = upload.document
    page = document.get("results") if isinstance(document, dict) else document
    each = page if isinstance(page, list) else [document]
    places = {f"creature {number}": written for number, written in enumerate(each, 1)}
    if any(map(open5e.is_of_the_second_version, each)):
        message = f"{upload.name} is in the second version of Open5e's format, which cannot be read."
        raise Refusal(
            "bad_fight_file", message, "Use its first, from /v1/monsters, or paste the stat blocks."
        )
    if any(map(open5e.is_monster, each)):
        block_of = open5e.block_of
    elif any(map(database.is_monster, each)):
        block_of = database.block_of
    elif any(map(improved_initiative.is_creature, each)):
        block_of = improved_initiative.block_of
    else:
        block_of, places = improved_initiative.block_of, improved_initiative.exported(document)
    for place, written in places.items():
        try:
            yield block_of(written, place)
        except (MsgspecError, RecursionError, UnicodeError) as error:
            message = f"{upload.name}, {place[:100]}: {str(error)[:200]}."
            raise Refusal("bad_fight_file", message, "Mend that, or export the file again.") from None


def _told_apart(blocks: Iterable[StatBlock]) -> Iterator[StatBlock]:
    seen = Counter[str]()
    for block in blocks:
        seen[slug(block.name)] += 1
        if block.name and (copy := seen[slug(block.name)]) > 1:
            block.doubts.append(f"the file has another {block.name}, so this one is renamed.")
            block.name += f" ({copy})"
        yield block
