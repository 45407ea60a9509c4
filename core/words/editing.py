"""Changing a sheet during a fight, under the same checks as a fight file."""

import copy
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, structs

from roundlog.core.kit import Fighter
from roundlog.core.language.names import find_keyword, keyword, listed
from roundlog.core.language.tokens import whole
from roundlog.core.sheets import lineup, validation
from roundlog.core.words.speaking import Gm, each
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, impossible, quoted

_HINT = "Write FIELD=VALUE, such as `speed=7`, `weapon.die=d8` or `weapons+=axe weapons.axe.damage=1d8`."


def overridden(sheet: Mapping[str, Any], **fields: object) -> dict[str, Any]:
    """A written sheet with those of these fields that are set, however it spells their keys."""
    given = {name: value for name, value in fields.items() if value}
    return {key: value for key, value in sheet.items() if keyword(key) not in given} | given


@each(cmd.Edit)
def edit(word: cmd.Edit, fighter: Fighter[Any], gm: Gm) -> None:
    if not word.values:
        raise impossible("That edit changes nothing.", _HINT)
    scene, rules = gm.scene, type(gm.rules)
    lent = scene.rules.lent_hp(fighter)  # the sheet's `hp` is without it, or it would outlast its effect
    own = max(fighter.max_hp - lent, 1)
    written = copy.deepcopy(gm.combat.fighters[fighter.id].sheet) | {"hp": own}
    for signed, value in word.values.items():
        key, sign = unsigned(signed)
        key = "hp" if rules.hp_alias and keyword(key) == rules.hp_alias else key
        field = key.partition(".")[0]
        if keyword(field) != "hp" and validation.partition({field: value}, lineup.Common)[0]:
            hint = "Use `gm: side`, `gm: dice`, `gm: auto`, `gm: reveal`, `gm: rename` or `gm: copy`."
            raise impossible(f"{quoted(key)} cannot be edited.", hint)
        change(written, key + sign, value, rules, fighter)
    common, sheet = _read(written, rules, fighter.name, faults := validation.Faults())
    faults.refuse(_HINT)
    before = fighter.sheet
    scene.emit(ev.SheetEdited(fighter.id, validation.plain(sheet), fighter.max_hp + common.hp - own))
    if lent and common.hp != own:
        scene.rules.reckon(fighter, in_full=True)
        fighter.set_hp(max_hp=fighter.max_hp, working="the new full HP")  # which is never below 1
    if fighter.hp > (full := fighter.max_hp):
        scene.emit(ev.HpChanged(fighter.id, full - fighter.hp, full, working="the new full HP"))
    scene.rules.edited(fighter, before)


def change(
    written: dict[str, Any],
    key: str,
    value: Any,
    rules: lineup.AnyRules | None = None,
    fighter: Fighter[Any] | None = None,
) -> None:
    """Set a field of written data by a dotted key, or add to it or take from it if the key ends in a sign."""
    key, sign = unsigned(key)
    if not sign and rules and _is_a_change(value, key, written, rules):
        sign = "+"
    if sign:
        now = _get(written, key)
        value = _changed(_unwritten(key, value, fighter) if now is None else now, sign, value, key)
    _put(written, key.split("."), _inline(value), key)


def unsigned(key: str) -> tuple[str, str]:
    """The field and the sign of a key such as `hp+`, which is how `hp+=3` arrives."""
    return (key[:-1], key[-1]) if key.endswith(("+", "-")) else (key, "")


def _read(
    written: dict[str, Any], rules: lineup.AnyRules, name: str, faults: validation.Faults
) -> tuple[Any, Any]:
    return lineup.read_sheet(rules, written | {"name": name[:100], "side": "any"}, "", faults)


def _is_a_change(value: Any, key: str, written: dict[str, Any], rules: lineup.AnyRules) -> bool:
    """On a field that cannot be negative, a sign can only mean a change."""
    if not (isinstance(value, str) and value[:1] in ("+", "-", "−") and whole(value) is not None):
        return False
    if type(_get(written, key)) not in (int, type(None)):
        return False

    def faults_with(figure: int) -> int:  # a sheet that builds on another has faults whatever the figure
        change(tried := copy.deepcopy(written), key, figure)
        _read(tried, rules, "any", faults := validation.Faults())
        return len(faults.found)

    return faults_with(-1) > min(faults_with(1), faults_with(_get(written, key) or 10))


def _unwritten(key: str, value: Any, fighter: Fighter[Any] | None) -> Any:
    """What a change starts from where a sheet leaves out a default, or something that its class gives."""
    now = None
    if fighter and whole(str(value)) is None:
        now = _get(_in_full(fighter.written), key)
    elif fighter:
        played = _in_full(fighter.sheet)
        table = find_keyword(key.rpartition(".")[0], played)
        if (now := _get(played, key)) is None and table and isinstance(played[table], dict):
            now = fighter.sheet.unlisted(table)
    if now is None:
        hint = f"Give its whole new value, as in `{key}=VALUE`."
        raise impossible(f"The sheet has no {quoted(key)} to add to or take from.", hint)
    return now


def _in_full(value: Any) -> Any:
    if isinstance(value, Struct):
        return {field.encode_name: _in_full(getattr(value, field.name)) for field in structs.fields(value)}
    if isinstance(value, dict):
        return {key: _in_full(each) for key, each in value.items()}
    return [_in_full(each) for each in value] if isinstance(value, tuple | list) else value


def _changed(now: Any, sign: str, value: Any, key: str) -> Any:
    """A number with another added or taken away, or a list with an item."""
    if isinstance(now, list):
        item = _inline(value)
        if sign == "+":
            return [*now, item]
        if (place := _place_in(now, str(item))) is None:
            hint = f"It has {listed(map(_name_of, now), 'and') or 'nothing'}."
            raise impossible(f"There is no {quoted(item)} in {quoted(key)}.", hint)
        return now[:place] + now[place + 1 :]
    # A file may have a number in quotes.
    figure = int(now) if isinstance(now, int) and not isinstance(now, bool) else whole(str(now))
    if figure is None or (number := whole(str(value))) is None:
        raise impossible(f"{quoted(value)} cannot be added to {quoted(key)}, or taken from it.", _HINT)
    return figure + (number if sign == "+" else -number)


def _get(inside: Any, key: str) -> Any:
    for part in key.split("."):
        place = _place_in(inside, part)
        inside = None if place is None else inside[place]
    return inside


def _place_in(inside: Any, part: str) -> Any:
    """A table's key, or the place in a list of the item with that name or number."""
    if not isinstance(inside, list):
        return find_keyword(part, inside) if isinstance(inside, dict) else None
    names, number = [keyword(_name_of(item)) for item in inside], whole(part)
    if keyword(part) in names:
        return names.index(keyword(part))
    return number - 1 if number is not None and 1 <= number <= len(inside) else None


def _name_of(item: Any) -> str:
    return str(item.get("name") if isinstance(item, dict) else item)


def _inline(value: Any) -> Any:
    """In a line, a list or a table is written as TOML inside the quotes, and `none` clears a field."""
    if not isinstance(value, str):
        return value
    if value.lstrip()[:1] not in ("[", "{"):
        return None if keyword(value) == "none" else value
    import tomllib  # here, because few commands need it

    try:
        return tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        hint = """Write it as in a fight file, with single quotes inside: `powers="['flight']"`."""
        raise Refusal("bad_line", f"{quoted(value)} is not a list or a table.", hint) from None


def _put(inside: Any, path: list[str], value: Any, key: str) -> None:
    place = _place_in(inside, path[0])
    if isinstance(inside, dict):
        place = place or path[0]
        if len(path) > 1 and inside.get(place) is None:
            inside[place] = {}
    elif place is not None and len(path) > 1 and isinstance(inside[place], str):
        inside[place] = {"name": inside[place]}  # just added by its name
    if place is None or len(path) > 8:
        raise impossible(f"The sheet has no {quoted(key)}.", _HINT)
    if len(path) > 1:
        _put(inside[place], path[1:], value, key)
    elif value is None and place in range(len(inside)):
        del inside[place]
    else:
        inside[place] = value
