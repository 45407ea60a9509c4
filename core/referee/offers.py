"""Options described for clients that know no rule system."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Amount, Flag, Number, Option, Targets, Text
from roundlog.core.kit.options import Move, Param, Several
from roundlog.core.kit.stat_blocks import heading
from roundlog.core.referee.binding import visible
from roundlog.events import limits, purposes
from roundlog.projections.descriptions import MenuItem, Note
from roundlog.projections.sight import Sight
from roundlog.projections.status import Lists, Offer, Parameter

_shared = lru_cache(maxsize=4096)(Parameter)  # the same few come round in every turn of every fight

Menus = dict[str, tuple[MenuItem, ...]]  # by option, as the rule system words them for anyone


def describe(
    options: Mapping[str, Option], sight: Sight, lists: Lists, menus: Menus | None = None
) -> tuple[Offer, ...]:
    """`menus` has any that are already worded for these options, and gains the rest."""
    menus = {} if menus is None else menus
    offers = []
    described: dict[tuple[str, Param], Parameter | None] = {}  # many options share one list of foes
    for option in visible(options, sight).values():
        if (items := menus.get(option.name)) is None:
            items = menus[option.name] = _menu(option)
        asked = option.params
        if any(item.barred for item in items):
            asked, items = _narrowed(asked, items, sight)
            if not items:
                continue
        params = []
        for key in asked.items():
            if key not in described:
                described[key] = _parameter(*key, sight, lists)
            if parameter := described[key]:
                params.append(parameter)
        if not sight.sees_all:
            items = tuple([_as_seen(item, sight) for item in items])
        offers.append(Offer(option.name, tuple(params), isinstance(option, Move), items))
    return tuple(offers)


def _menu(option: Option) -> tuple[MenuItem, ...]:
    described = option.menu() if option.menu else ()
    return (described,) if isinstance(described, MenuItem) else tuple(described) or (_plain_item(option),)


def _narrowed(
    params: dict[str, Param], items: tuple[MenuItem, ...], sight: Sight
) -> tuple[dict[str, Param], tuple[MenuItem, ...]]:
    """Without the items that have nobody left to aim at, or the targets whom no item can take."""
    for name, aim in params.items():
        if isinstance(aim, Targets):
            known = {each.id for each in aim if sight.knows(each.id)}
            items = tuple([item for item in items if not (aim.required and known.issubset(item.barred))])
            barred = [set(item.barred) for item in items]
            rest = aim.where(lambda each: not all(each.id in ids for ids in barred))  # noqa: B023
            if isinstance(aim, Several):
                rest = rest.several(aim.most, required=aim.required, repeats=aim.repeats)
            return params | {name: rest}, items
    return params, items


def _plain_item(option: Option) -> MenuItem:
    """For an option that its rule system has not described."""
    if isinstance(option, Move):
        return _move_item(option.name)
    label = heading(option.name)
    if option.name in (purposes.PASS, purposes.END) and not option.params:
        return MenuItem(label, rank="minor", ends_turn=True)
    target_lists = [param for param in option.params.values() if isinstance(param, Targets)]
    return MenuItem(label, intent="harms" if target_lists and target_lists[0].key.startswith("foes:") else "")


@lru_cache(maxsize=64)
def _move_item(name: str) -> MenuItem:
    return (
        MenuItem("Something else…", rank="minor") if name == "act" else MenuItem(heading(name), rank="rare")
    )


def _as_seen(item: MenuItem, sight: Sight) -> MenuItem:
    """Without notes on fighters whom the viewer does not know, or from sheets that they may not read."""
    if not (item.notes or item.beside or item.ticked or item.barred):
        return item

    def readable(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple([note for note in notes if note.of is None or sight.reads(note.of)])

    beside = {id: seen for id, notes in item.beside.items() if sight.knows(id) and (seen := readable(notes))}
    ticked, barred = tuple(filter(sight.knows, item.ticked)), tuple(filter(sight.knows, item.barred))
    return replace(item, notes=readable(item.notes), beside=beside, ticked=ticked, barred=barred)


def _parameter(name: str, param: Param, sight: Sight, lists: Lists) -> Parameter | None:
    """None for an optional one that has no legal value."""
    name = name.rstrip("_")
    if isinstance(param, Flag):
        return _flag(name, param, sight) if param.not_with else _shared(name, "flag", False)
    if isinstance(param, Targets):
        return _fighters(name, param, sight, lists)
    if isinstance(param, Text):
        examples, is_amount = (param.example,) if param.example else (), isinstance(param, Amount)
        return _shared(
            name, "text", param.required, values=examples, max=limits.NOTE_LENGTH, amount=is_amount
        )
    if isinstance(param, Number):
        return _shared(name, "number", param.required, min=param.low, max=min(param.high, limits.WHOLE))
    if not param.values:
        return None
    return _shared(name, "choice", param.required, values=param.values, default=param.default)


def _fighters(name: str, param: Targets[Any], sight: Sight, lists: Lists) -> Parameter | None:
    if param.key not in lists:
        known = tuple(param.members if sight.sees_all else filter(sight.knows, param.members))
        if not known:
            return None
        lists[param.key] = known
    without = param.excluded and tuple(filter(sight.knows, param.excluded))
    if len(without) == len(lists[param.key]):
        return None
    if isinstance(param, Several):
        return _shared(name, "fighters", param.required, param.key, without, max=param.most)
    return _shared(name, "fighter", param.required, param.key, without)


def _flag(name: str, param: Flag, sight: Sight) -> Parameter:
    fighters = sight.combat.fighters
    not_with = {
        other.rstrip("_"): tuple(v for v in barred if v not in fighters or sight.knows(v))
        for other, barred in param.not_with.items()
    }
    return Parameter(name, "flag", False, not_with={k: v for k, v in not_with.items() if v})
