"""Telling which source a file is from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import MsgspecError

from roundlog.core.language.names import slug
from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.importers.fifth import database, improved_initiative, pasted
from roundlog.importers.fifth.blocks import RULES, StatBlock
from roundlog.importers.fifth.conversion import converted
from roundlog.importers.uploads import Imported, Upload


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
    return list(map(converted, _told_apart(found)))


def _may_be_ours(text: str) -> bool:
    """TOML or JSON with a slip in it, which its own parser describes best."""
    return " = " in text or text.lstrip()[:1] in "[{"


def _from_json(upload: Upload) -> Iterator[StatBlock]:
    document = upload.document
    each = document if isinstance(document, list) else [document]
    places = {f"creature {number}": written for number, written in enumerate(each, 1)}
    if any(map(database.is_monster, each)):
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
