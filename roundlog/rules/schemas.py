"""A JSON Schema of a whole fight file.

It is not msgspec's own, because a fight file is read by our own code: several types share one table,
a lone name may stand for a list, and the limits apply everywhere.
"""

from roundlog.core.sheets.lineup import AnyRules, Common
from roundlog.core.sheets.shapes import FieldsShape, Nested, Several, plain, shape_of
from roundlog.core.sheets.values import Schema
from roundlog.events import limits
from roundlog.loading.fight_files import TOP_LEVEL
from roundlog.loading.systems import load
from roundlog.rules.catalogue import summary_of


def schema(name: str) -> Schema:
    """A JSON Schema (draft 7, with no `$ref`) of a fight file, in the spellings that the docs use.

    Rules that span several fields, such as no shield with a two-handed weapon, are not in it. A table that
    may hold its own kind, such as an effect, has only a `title`, under which `definitions` has its fields.
    """
    rules = load(name)
    whole = shape_of(*TOP_LEVEL, rules.setup_type).schema()
    whole["properties"]["rules"]["const"] = rules.name
    whole["properties"]["options"] = {"description": "House rules."} | shape_of(rules.options_type).schema()
    whole["properties"]["fighters"] = {
        "description": "The sheets, in file order.",
        "type": "array",
        "items": _sheet(rules),
        "maxItems": limits.FIGHTERS,
    }
    if definitions := _definitions(shape_of(Common, rules.fighter_type.sheet_type)):
        whole["definitions"] = definitions
    head = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"A fight file for {rules.name}",
        "description": summary_of(rules),
    }
    return dict(plain(head | whole))  # a copy, which the caller may change


def _definitions(sheet: FieldsShape) -> dict[str, Schema]:
    """The nested tables that a sheet holds at any depth, each in full, by its title."""
    found, met, waiting = {}, {sheet.title}, [sheet]
    while waiting:
        for field in waiting.pop().fields.values():
            shape = field.shape.item if isinstance(field.shape, Several) else field.shape
            table = shape.inner.table if isinstance(shape, Nested) else shape.table
            if table and isinstance(shape, Nested):
                found[table.title] = table
            if table and table.title not in met:
                met.add(table.title)
                waiting.append(table)
    return {title: table.schema() for title, table in found.items()}


def _sheet(rules: AnyRules) -> Schema:
    sheet = shape_of(Common, rules.fighter_type.sheet_type).schema()
    sheet["properties"]["count"] |= {"minimum": 1, "maximum": limits.FIGHTERS}
    sheet["properties"]["from"] = {
        "description": "A file, or FILE#NAME, with a sheet that gives whatever this one leaves out.",
        "type": "string",
    }
    needed: Schema = {"required": sheet.pop("required")}
    if alias := rules.hp_alias:
        sheet["properties"][alias] = sheet["properties"]["hp"] | {"description": "Another word for hp."}
        needed["required"].remove("hp")
        needed["oneOf"] = [{"required": ["hp"]}, {"required": [alias]}]
    return sheet | {"if": {"required": ["from"]}, "else": needed}
