"""A JSON Schema of a whole fight file.

It is not msgspec's own, because a fight file is read by our own code: several types share one table,
a lone name may stand for a list, and the limits apply everywhere.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import inspect as types

from roundlog.core.sheets.lineup import AnyRules, Common
from roundlog.core.sheets.validation import in_natural_order as in_natural_order
from roundlog.events import limits
from roundlog.loading.systems import load
from roundlog.rules.catalogue import summary_of
from roundlog.rules.shapes import TOP_LEVEL, choices_in, default_of, fields_of, plain

Schema = dict[str, Any]


def schema(name: str) -> Schema:
    """A JSON Schema (draft 7, with no `$ref`) of a fight file, in the spellings that the docs use.

    Rules that span several fields, such as no shield with a two-handed weapon, are not in it.
    """
    rules = load(name)
    whole = _table(fields_of(*TOP_LEVEL, rules.setup_type))
    whole["properties"]["rules"]["const"] = rules.name
    whole["properties"]["options"] = {"description": "House rules."} | _table(fields_of(rules.options_type))
    whole["properties"]["fighters"] = {
        "description": "The sheets, in file order.",
        "type": "array",
        "items": _sheet(rules),
        "maxItems": limits.FIGHTERS,
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"A {rules.name} fight",
        "description": summary_of(rules),
        **whole,
    }


def _sheet(rules: AnyRules) -> Schema:
    sheet = _table(fields_of(Common, rules.fighter_type.sheet_type))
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


def _table(fields: Sequence[types.Field]) -> Schema:
    return {
        "type": "object",
        "properties": {field.encode_name: _field(field) for field in fields},
        "required": [field.encode_name for field in fields if field.required],
        "additionalProperties": False,
    }


def _field(field: types.Field) -> Schema:
    default = default_of(field)
    return _value(field.type) | ({} if default is None else {"default": default})


def _value(shape: types.Type) -> Schema:
    match shape:
        case types.Metadata(extra={"dice": True}):
            dice = {"type": ["string", "integer"], "maxLength": limits.EXPRESSION_LENGTH}
            return dice | dict(plain(shape.extra_json_schema))
        case types.Metadata():
            return _value(shape.type) | dict(plain(shape.extra_json_schema or {}))
        case types.UnionType():
            choices = list(map(_value, choices_in(shape)))
            return choices[0] if len(choices) == 1 else {"anyOf": choices}
        case types.BoolType():
            return {"type": "boolean"}
        case types.IntType():
            return {
                "type": "integer",
                "minimum": -limits.WHOLE if shape.ge is None else shape.ge,
                "maximum": limits.WHOLE if shape.le is None else shape.le,
            }
        case types.StrType(max_length=int(longest)):
            return {"type": "string", "maxLength": longest}
        case types.StrType():
            return {"type": "string", "minLength": 1, "maxLength": limits.NAME_LENGTH}
        case types.LiteralType():
            return {"enum": in_natural_order(shape.values)}
        case types.CollectionType():
            items = _value(shape.item_type)
            kind = ["array", "string"] if items.get("type") == "string" else "array"
            return {"type": kind, "items": items, "minItems": shape.min_length or 0}
        case types.DictType():
            return {"type": "object", "additionalProperties": _value(shape.value_type)}
        case types.StructType():
            return _table(shape.fields)
        case _:
            return {}
