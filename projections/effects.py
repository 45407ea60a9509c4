"""The conditions and modifiers that a fighter's live effects add up to."""

from math import inf

from roundlog.events import vocabulary as ev


def conditions_from(effects: tuple[ev.Condition, ...], round: int) -> tuple[ev.Condition, ...]:
    """One for each name, on the terms of whichever effect gives it for longest."""
    longest: dict[str, ev.Condition] = {}
    for effect in effects:
        for each in (effect, *[_given(name, effect) for name in effect.gives]):
            rival = longest.get(each.name)
            if rival is None or _last_round(each, round) >= _last_round(rival, round):
                longest[each.name] = each
    return tuple(longest.values())


def modifiers_from(
    effects: tuple[ev.Condition, ...], own: tuple[ev.Modifier, ...]
) -> tuple[ev.Modifier, ...]:
    """Modifiers of one name do not add up: the fighter's own counts, or else the newest effect's."""
    given = {(each.name.casefold(), each.purpose): each for effect in effects for each in effect.modifiers}
    for each in own:
        given.pop((each.name.casefold(), each.purpose), None)
    return (*given.values(), *own)


def _given(name: str, effect: ev.Condition) -> ev.Condition:
    ends = effect.until_round, effect.until_turn, effect.source, effect.turns, effect.turns_of
    return ev.Condition(name, *ends, id=effect.id, cause=effect.name, at_end=effect.at_end)


def _last_round(effect: ev.Condition, round: int) -> float:
    if effect.until_round is not None:
        return effect.until_round
    if effect.turns is not None:
        return round + effect.turns
    return round if effect.until_turn else inf
