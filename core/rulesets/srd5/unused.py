"""Which of a creature's powers had no part in a fight."""

from collections.abc import Iterator
from functools import lru_cache

from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.shorthand import parts_of, within
from roundlog.core.rulesets.srd5.repertoire import Repertoire, repertoire_of
from roundlog.core.rulesets.srd5.sheet import LEFT
from roundlog.core.rulesets.srd5.use import Use


def unused(fighter: Creature) -> list[str]:
    """What it could have brought to bear and did not, and whatever on its sheet is not played at all."""
    repertoire = repertoire_of(fighter.own_sheet, fighter.rules.book)
    idle = [name for name, signs in _signs_of_use(repertoire).items() if signs.isdisjoint(fighter.used)]
    in_part = _played_in_part(repertoire)
    rest = [name for name in _actions_in_part(repertoire) if name not in repertoire.unplayed]
    left = [*rest, *repertoire.unplayed]
    return idle + [f"{name} (the GM's part)" if name in (*in_part, *rest) else name for name in left]


def note_way(use: Use) -> None:
    """That an attack was made in another way than its usual one."""
    way = f"{use.action.name} ({use.choice})"
    if use.choice and way in _other_ways(use.action) and way not in use.me.used:
        use.me.used += (way,)


@lru_cache(maxsize=1024)
def _played_in_part(repertoire: Repertoire) -> set[str]:
    """The traits of which only some sentences are left to the GM."""
    traits, own = repertoire.sheet.traits, {action.name for action in repertoire.sheet.actions}
    return {each.name for each in traits if each.left and (each.built_in != "none" or each.name in own)}


@lru_cache(maxsize=1024)
def _actions_in_part(repertoire: Repertoire) -> list[str]:
    return [action.name for action in repertoire.sheet.actions if LEFT in action.text]


@lru_cache(maxsize=1024)
def _signs_of_use(repertoire: Repertoire) -> dict[str, set[str]]:
    """For each power that waits on a choice, the actions whose use would bring it to bear."""
    actions = [power.action for power in repertoire.everything.values()]
    signs: dict[str, set[str]] = {}
    for action in actions:
        if action.key in repertoire.powers and (_is_chosen(action) or "self has" in action.if_):
            signs[action.name] = {each.name for each in actions if _brings_to_bear(each, action)}
            signs |= {way: {way} for way in _other_ways(action)}
        elif moves := set(_moves_that_it_serves(action)):
            spenders = {each.name for each in actions if action.uses and each.pool == action.supply}
            signs[action.name] = moves | spenders
    granted = [each for effect, _ in repertoire.passives for each in effect.actions if _is_chosen(each)]
    return {each.name: {each.name} for each in granted} | signs


def _brings_to_bear(deed: Action, power: Action) -> bool:
    """A legendary action may make an attack on the sheet, or cast a spell that is listed with its level."""
    is_a_listed_spell = power.level is not None and power.cost == "action" and bool(power.does)
    return power.name in (deed.name, deed.does) or (is_a_listed_spell and deed.does == power.does)


def _is_chosen(action: Action) -> bool:
    return not action.triggers or action.ask or action.cost != "action"


def _other_ways(action: Action) -> list[str]:
    """What an attack can do in place of the usual, such as grapple."""
    tests = " ".join([part.if_ for part in within(parts_of(action))]) if action.is_attack else ""
    return [f"{action.name} ({way})" for way in action.choices[1:] if f"chose {way}" in tests]


def _moves_that_it_serves(action: Action) -> Iterator[str]:
    """If all that it gives is a quicker move, or an edge in hiding."""
    passive = action.passive
    if not passive or passive.rolls or passive.resist or passive.immune or passive.actions:
        return
    is_quick = all(each.startswith("bonus ") for each in passive.can)
    if is_quick and all(each.on == "check" and "stealth" in each.if_ for each in passive.changes):
        yield from [each.removeprefix("bonus ") for each in passive.can]
        yield from ["hide"] * any(each.by != "disadvantage" for each in passive.changes)
