"""The types as JSON Schemas from which client generators can make code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import msgspec

from roundlog.reference import described_fields, structs_within

Schema = dict[str, Any]

REF = "#/components/schemas/"


def schemas_of(
    shapes: Sequence[Any], taken: Sequence[Any] = ()
) -> tuple[Sequence[Schema], dict[str, Schema]]:
    """A schema for each shape, and the named ones that they refer to. Clients send the shapes in `taken`."""
    schemas, components = msgspec.json.schema_components(shapes, ref_template=REF + "{name}")
    sent = structs_within(taken)
    for cls in structs_within(shapes):
        schema = components.get(re.sub(r"[^\w.-]", "_", f"{cls.__module__}.{cls.__qualname__}"))
        if "properties" in (schema := schema or components.get(cls.__name__, {})):
            _describe(schema, cls)
            if cls not in sent:
                _require_written(schema, cls)
    names = _names(components)
    for schema in _within([schemas, list(components.values())]):
        if "$ref" in schema:
            schema["$ref"] = _renamed(schema["$ref"], names)
        if mapping := schema.get("discriminator", {}).get("mapping"):
            mapping.update({tag: _renamed(ref, names) for tag, ref in mapping.items()})
        match schema:
            case {"enum": [str(tag)]}:  # so that it is plain text to a client, and not a class of one value
                del schema["enum"]
                schema.update(type="string", const=tag)
        if schema.get("type") == "object" and "properties" not in schema:
            schema.setdefault("additionalProperties", True)  # or else TypeScript allows none
        if schema.get("type") == "array" and "prefixItems" not in schema:
            schema.setdefault("items", {})  # or else a Python client drops the type that holds it
    named = {names[key]: schema | {"title": names[key]} for key, schema in components.items()}
    for name, schema in named.items():
        for field, shape in schema.get("properties", {}).items():
            _tidy(shape, taken=name + _camel(field) in named)
    return schemas, dict(sorted(named.items()))


def _describe(schema: Schema, cls: type[msgspec.Struct]) -> None:
    for field in described_fields(cls):
        if field.description:
            schema["properties"][field.key]["description"] = field.description
    if isinstance(tag := cls.__struct_config__.tag_field, str):
        schema["properties"][tag]["description"] = "Which kind of object this is."


def _require_written(schema: Schema, cls: type[msgspec.Struct]) -> None:
    """A field with a default is always in an answer, unless its struct leaves defaults out."""
    if not cls.__struct_config__.omit_defaults:
        unset = {each.encode_name for each in msgspec.structs.fields(cls) if each.default is msgspec.UNSET}
        schema["required"] = sorted({*schema["required"], *schema["properties"]} - unset)


def _names(components: dict[str, Schema]) -> dict[str, str]:
    """Each is its class's name. Namesakes take as much of their modules' paths as tells them apart."""
    paths = {key: re.split(r"__|\.", key) for key in components}
    names: dict[str, str] = {}
    for parts in count(1):
        tried = {key: _camel("_".join(path[-parts:])) for key, path in paths.items() if key not in names}
        if not tried:
            break
        uses = Counter([*names.values(), *tried.values()])
        for key, name in tried.items():
            if uses[name] == 1:
                names[key] = name
            elif parts > len(paths[key]):
                names[key] = f"{name}{len(names)}"
    return names


def _tidy(field: Schema, *, taken: bool) -> None:
    """Generators take a field with a default to be always there, and name a type after its field."""
    if default := field.pop("default", None):
        said = f"By default {msgspec.json.encode(default).decode()}."
        field["description"] = f"{field.get('description', '')} {said}".lstrip()
    if taken and "$ref" not in field:
        field["title"] = "Value"


def _within(value: Any) -> Iterator[Schema]:
    """Every schema, however deep. A field may have a keyword's name, so `properties` is not taken for one."""
    if isinstance(value, list | tuple):
        for each in value:
            yield from _within(each)
    elif isinstance(value, dict):
        yield value
        yield from _within(list(value.get("properties", {}).values()))
        yield from _within([value.get(k) for k in ("anyOf", "items", "prefixItems", "additionalProperties")])


def _renamed(ref: str, names: dict[str, str]) -> str:
    key = ref.removeprefix(REF)
    return REF + names.get(key, key)


def _camel(words: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", words))
