"""Bringing what earlier formats stored into today's shapes, as it is read. The stored bytes never change.

A migration changes one event's decoded JSON in place. One for the tag "entry" is given the whole entry.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec

FORMAT = 3

E = TypeVar("E")
Json = dict[str, Any]
Migration = Callable[[Json], None]

_MIGRATIONS: defaultdict[str, list[Migration]] = defaultdict(list)
_RENAMED_ROLLS = {("srd5", "escape"): "check", ("srd5", "counterspell"): "check"}


def migration(*tags: str) -> Callable[[Migration], Migration]:
    def register(migrate: Migration) -> Migration:
        for tag in tags:
            _MIGRATIONS[tag].append(migrate)
        return migrate

    return register


def read_entry(body: bytes, kind: type[E]) -> E:
    """An entry of a fight or a campaign, in any format. A damaged one raises `msgspec.DecodeError`."""
    try:
        entry: Any = _decoder(kind)(body)  # type: ignore[arg-type]  # a class is hashable
        if entry.format >= FORMAT:
            return entry  # type: ignore[no-any-return]
    except msgspec.ValidationError:
        pass  # an earlier format's shapes may not fit until they are migrated
    stored = msgspec.json.decode(body, type=Json)
    try:
        return msgspec.convert(_migrated(stored) if stored.get("format", 1) < FORMAT else stored, kind)
    except (LookupError, AttributeError, TypeError) as error:
        raise msgspec.ValidationError(f"not an entry: {error!r}") from error


def purpose_today(rules: str, purpose: str) -> str:
    """What a rule system now asks an old roll for. Its entry keeps the old purpose, which the story tells."""
    return _RENAMED_ROLLS.get((rules, purpose), purpose)


def choice_today(rules: str, option: str, values: Json) -> tuple[str, Json]:
    """How an old choice is now made. Help that named nobody took the action and did no more."""
    if (rules, option) == ("srd5", "help") and not values.get("ally"):
        return "act", {"text": "help"} | {name: value for name, value in values.items() if name != "ally"}
    return option, values


@cache
def _decoder(kind: type) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(kind).decode


def _migrated(entry: Json) -> Json:
    """An entry of format 1 or 2, as format 3 would hold it."""
    for migrate in _MIGRATIONS["entry"]:
        migrate(entry)
    for event in entry["events"]:
        for migrate in _MIGRATIONS.get(event["type"], ()):
            migrate(event)
    return entry


@migration("entry")
def _name_the_engine(entry: Json) -> None:
    """The engine's revision went by the format."""
    entry["engine"] = entry.get("format", 1)


@migration("entry")
def _mark_lasting_conditions(entry: Json) -> None:
    """Only a condition that the GM put on, with no end, outlasted its fight."""
    said = None
    for event in entry["events"]:
        match event:
            case {"type": "intervened", "command": {"type": "condition", "name": name}}:
                said = _letters(name)
            case {"type": "intervened" | "decided"}:
                said = None
            case {"type": "condition_added", "condition": condition}:
                condition["lasting"] = _is_endless(condition) and _letters(condition["name"]) == said


@migration("condition_added")
def _identify_an_added_condition(event: Json) -> None:
    """A fighter had one condition of each name, so its name serves as its id."""
    event["condition"]["id"] = event["condition"]["name"]


@migration("condition_ticked", "condition_removed")
def _identify_a_condition(event: Json) -> None:
    event["id"] = event["name"]


@migration("entry", "intervened", "fighter_joined", "enrolled", "returned", "tended", "settled")
def _identify_the_rosters_conditions(event: Json) -> None:
    for state in _states_in(event):
        for condition in state.get("conditions", ()):
            condition["id"] = condition["name"]
            if _is_endless(condition):
                condition["lasting"] = True


def _states_in(event: Json) -> Iterable[Json]:
    joining = event.get("command", {}).get("characters", ())
    return filter(
        None, [event, event.get("state"), event.get("left"), *event.get("states", {}).values(), *joining]
    )


def _is_endless(condition: Json) -> bool:
    return all(condition.get(end) is None for end in ("until_round", "until_turn", "turns"))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
