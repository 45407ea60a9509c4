"""Options described for clients that know no rule system."""

from collections.abc import Mapping

from msgspec.structs import replace

from roundlog.core.kit import Amount, Flag, Number, OneOf, Option, Targets, Text
from roundlog.core.kit.options import Move, Param, Several
from roundlog.core.kit.stat_blocks import heading
from roundlog.core.referee.binding import visible
from roundlog.events import limits
from roundlog.projections.descriptions import MenuItem, Note
from roundlog.projections.sight import Sight
from roundlog.projections.status import Lists, Offer, Parameter

_COMMON_MOVES = {"act": MenuItem("Something else…", rank="minor")}

Menus = dict[str, tuple[MenuItem, ...]]  # by option, as the rule system words them for anyone


def describe(
    options: Mapping[str, Option], sight: Sight, lists: Lists, menus: Menus | None = None
) -> tuple[Offer, ...]:
    """`menus` has any that are already worded for these options, and gains the rest."""
    menus = {} if menus is None else menus
    offers = []
    described: dict[tuple[str, int], Parameter | None] = {}  # many options share one list of foes
    for option in visible(options, sight).values():
        params = []
        for name, param in option.params.items():
            if (key := (name, id(param))) not in described:
                described[key] = _parameter(name.rstrip("_"), param, sight, lists)
            if parameter := described[key]:
                params.append(parameter)
        if (items := menus.get(option.name)) is None:
            items = menus[option.name] = _menu(option)
        if not sight.sees_all:
            items = tuple([_as_seen(item, sight) for item in items])
        offers.append(Offer(option.name, tuple(params), isinstance(option, Move), items))
    return tuple(offers)


def _menu(option: Option) -> tuple[MenuItem, ...]:
    described = option.menu() if option.menu else ()
    return (described,) if isinstance(described, MenuItem) else tuple(described) or (_plain_item(option),)


def _plain_item(option: Option) -> MenuItem:
    """For an option that its rule system has not described."""
    label = heading(option.name)
    if isinstance(option, Move):
        return _COMMON_MOVES.get(option.name, MenuItem(label, rank="rare"))
    if option.name in ("pass", "end") and not option.params:
        return MenuItem(label, rank="minor", ends_turn=True)
    target_lists = [param for param in option.params.values() if isinstance(param, Targets)]
    return MenuItem(label, intent="harms" if target_lists and target_lists[0].key.startswith("foes:") else "")


def _as_seen(item: MenuItem, sight: Sight) -> MenuItem:
    """Without notes on fighters whom the viewer does not know, or from sheets that they may not read."""
    if not (item.notes or item.beside or item.ticked):
        return item

    def readable(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple([note for note in notes if note.of is None or sight.reads(note.of)])

    beside = {id: seen for id, notes in item.beside.items() if sight.knows(id) and (seen := readable(notes))}
    ticked = tuple(filter(sight.knows, item.ticked))
    return replace(item, notes=readable(item.notes), beside=beside, ticked=ticked)


def _parameter(name: str, param: Param, sight: Sight, lists: Lists) -> Parameter | None:
    """None for an optional one that has no legal value."""
    match param:
        case Targets():
            if param.key not in lists:
                known = tuple(param.members if sight.sees_all else filter(sight.knows, param.members))
                if not known:
                    return None
                lists[param.key] = known
            without = tuple(filter(sight.knows, param.excluded))
            if len(without) == len(lists[param.key]):
                return None
            if isinstance(param, Several):
                return Parameter(name, "fighters", param.required, param.key, without, max=param.most)
            return Parameter(name, "fighter", param.required, among=param.key, without=without)
        case OneOf():
            if not param.values:
                return None
            return Parameter(name, "choice", param.required, values=param.values, default=param.default)
        case Number():
            return Parameter(name, "number", param.required, min=param.low, max=min(param.high, limits.WHOLE))
        case Text():
            examples = (param.example,) if param.example else ()
            return Parameter(
                name,
                "text",
                param.required,
                values=examples,
                max=limits.NOTE_LENGTH,
                amount=isinstance(param, Amount),
            )
        case Flag():
            fighters = sight.combat.fighters
            not_with = {
                other.rstrip("_"): tuple(v for v in barred if v not in fighters or sight.knows(v))
                for other, barred in param.not_with.items()
            }
            return Parameter(name, "flag", False, not_with={k: v for k, v in not_with.items() if v})
