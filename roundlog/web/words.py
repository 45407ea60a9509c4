"""The GM's word as JSON Schemas, from which the table builds its forms."""

from typing import get_args

import msgspec

from roundlog.events import commands as cmd


def words_schema() -> bytes:
    """Each word's schema, by its tag. `Special` is left to the command line, having no fixed fields."""
    words = [word for word in get_args(cmd.Word) if word is not cmd.Special]
    _, schemas = msgspec.json.schema_components(words)
    return msgspec.json.encode({cmd.tag_of(word): schemas[word.__name__] for word in words})
