"""Changing a sheet during a fight, under the same checks as a fight file."""

import copy
import tomllib
from collections.abc import Mapping
from typing import Any

from roundlog.core.kit import Fighter
from roundlog.core.kit.scene import Scene
from roundlog.core.language.lines import whole
from roundlog.core.language.names import find_keyword, keyword
from roundlog.core.sheets import lineup, validation
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted

_HINT = "Write FIELD=VALUE, such as `speed=7`, `weapon.die=d8` or `weapons.pistol.shots=8`."


def overridden(sheet: Mapping[str, Any], **fields: object) -> dict[str, Any]:
    """A written sheet with those of these fields that are set, however it spells their keys."""
    given = {name: value for name, value in fields.items() if value}
    return {key: value for key, value in sheet.items() if keyword(key) not in given} | given


def edit(scene: Scene, fighter: Fighter[Any], values: Mapping[str, Any]) -> None:
    if not values:
        raise Refusal("not_possible", "That edit changes nothing.", _HINT)
    rules = type(scene.rules)
    written = copy.deepcopy(scene.combat.fighters[fighter.id].sheet) | {"hp": fighter.max_hp}
    for key, value in values.items():
        key = "hp" if rules.hp_alias and keyword(key) == rules.hp_alias else key
        field = key.partition(".")[0]
        if keyword(field) != "hp" and validation.partition({field: value}, lineup.Common)[0]:
            hint = "Use `gm: side`, `gm: dice`, `gm: auto`, `gm: reveal` or `gm: copy`. A name is for good."
            raise Refusal("not_possible", f"{quoted(key)} cannot be edited.", hint)
        put(written, key, value)
    faults = validation.Faults()
    common, sheet = lineup.read_sheet(
        rules, written | {"name": fighter.name[:100], "side": "any"}, "", faults
    )
    faults.refuse(_HINT)
    assert common is not None and sheet is not None
    before = fighter.sheet
    scene.emit(ev.SheetEdited(fighter.id, validation.plain(sheet), common.hp))
    if fighter.hp > common.hp:
        scene.emit(ev.HpChanged(fighter.id, common.hp - fighter.hp, common.hp, working="the new full HP"))
    scene.rules.edited(fighter, before)


def put(table: dict[str, Any], key: str, value: Any) -> None:
    """Set a field of written data, reaching inside tables and lists by a dotted key."""
    _put(table, key.split("."), _inline(value), key)


def _inline(value: Any) -> Any:
    """In a line, a list or a table is written as TOML inside the quotes, and `none` clears a field."""
    if not isinstance(value, str):
        return value
    if value.lstrip()[:1] not in ("[", "{"):
        return None if keyword(value) == "none" else value
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        hint = """Write it as in a fight file, with single quotes inside: `powers="['flight']"`."""
        raise Refusal("bad_line", f"{quoted(value)} is not a list or a table.", hint) from None


def _put(inside: Any, path: list[str], value: Any, key: str) -> None:
    place: str | int | None = None
    if isinstance(inside, dict):
        place = find_keyword(path[0], inside) or path[0]
        if len(path) > 1 and inside.get(place) is None:
            inside[place] = {}
    elif isinstance(inside, list):
        names = [keyword(str(item.get("name") if isinstance(item, dict) else item)) for item in inside]
        number = whole(path[0])
        if keyword(path[0]) in names:
            place = names.index(keyword(path[0]))
        elif number is not None and 1 <= number <= len(inside):
            place = number - 1
    if place is None or len(path) > 8:
        raise Refusal("not_possible", f"The sheet has no {quoted(key)}.", _HINT)
    if len(path) > 1:
        _put(inside[place], path[1:], value, key)
    elif value is None and place in range(len(inside)):
        del inside[place]
    else:
        inside[place] = value
