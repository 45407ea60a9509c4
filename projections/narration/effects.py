"""Effects, temporary HP and turns that move, in plain words."""

from collections.abc import Callable

from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lists import counted

Name = Callable[[str], str]

# Conditions that the games name by a noun, as they follow "is".
_STATES = {
    "exhaustion": "exhausted",
    "half cover": "behind half cover",
    "three-quarters cover": "behind three-quarters cover",
}
_LONG = 50  # rounds. Nobody counts to the end of what has more than this to run.
_SPANS = (("day", 86_400), ("hour", 3_600), ("minute", 60))


def tell_effect(event: object, name: Name) -> str:
    """Empty for any other event, and for one that its fighter's own choice has told."""
    match event:
        case ev.TempHpSet(fighter, temp_hp):
            return f"{name(fighter)} has {temp_hp} temporary HP"
        case ev.ConditionTicked(fighter, condition, int(turns)):
            left = f", with {counted(turns, 'turn')} to come" if turns else " for one last turn"
            return f"{name(fighter)} is {condition}{left}"
        case ev.TurnLost(fighter, condition):
            return f"{name(fighter)} loses the turn, being {condition}"
        case ev.Triggered(fighter):
            return f"{name(fighter)} stops waiting"
    return ""


def terms(condition: ev.Condition, name: Name, combat: Combat) -> str:
    """A condition with what is left of it: `poisoned for 2 turns (1d4 damage a turn)`."""
    does = ", ".join(doings(condition))
    given = " and ".join(condition.gives)
    if given and condition.cause.casefold() in ("", condition.name.casefold()):
        what = f"{given} by {condition.name}"
    else:  # its own name is a state too, as in `frightened and fleeing`
        what = " and ".join(filter(None, [state(condition), given]))
    return " ".join(filter(None, [what, duration(condition, name, combat), does and f"({does})"]))


def ending(event: ev.ConditionRemoved, name: Name) -> str:
    """Another effect may still give the same condition."""
    who, given = name(event.fighter), event.gave or (event.name,)
    if event.gave and event.cause.casefold() not in ("", event.name.casefold()):  # its name is a state too
        given = event.name, *given
    gone = " or ".join(each for each in given if each not in event.still)
    still = " and ".join(each for each in given if each in event.still)
    if not still:
        return f"{who} is no longer {gone if event.gave else state(event)}"
    if gone:
        return f"{who} is no longer {gone}, but is still {still}"
    ended = f"One {event.name}" if event.name in event.still else event.name.capitalize()
    return f"{ended} effect on {who} ends, but {who} is still {still}"


def state(effect: ev.Condition | ev.ConditionRemoved) -> str:
    """An effect that is named after its cause, as a spell's is, has no name that can follow "is"."""
    return _STATES.get(effect.name) or (
        f"under {effect.name}" if effect.name == effect.cause else effect.name
    )


def duration(condition: ev.Condition, name: Name, combat: Combat) -> str:
    left, seconds = (condition.until_round or 0) - combat.round, combat.opened.round_seconds
    if left > _LONG and seconds:
        return f"for {_span(left * seconds)}"
    if condition.until_turn is not None:
        turn = "next turn" if condition.until_round is None else f"turn in round {condition.until_round}"
        return f"until {'the end of ' if condition.at_end else ''}{name(condition.until_turn)}'s {turn}"
    if condition.until_round is not None:
        return f"until round {condition.until_round}"
    if condition.turns is not None:
        whose = f" of {name(condition.turns_of)}'s" if condition.turns_of else ""
        return f"for {counted(condition.turns, 'turn') if condition.turns else 'this turn'}{whose}"
    return ""


def doings(condition: ev.Condition) -> list[str]:
    """What it does to its bearer, and what ends it early."""
    possible = {
        f"{condition.hurt} {condition.kind or 'damage'} a turn": condition.hurt,
        f"heals {condition.heal} a turn": condition.heal,
        "loses turns": condition.skip,
        "ends on damage": condition.ends_on_damage,
    }
    return [text for text, applies in possible.items() if applies]


def change(modifier: ev.Modifier) -> str:
    """Such as `+1d4 every attack` or `advantage next save`."""
    steps = f"{modifier.steps:+} step{'s' * (abs(modifier.steps) > 1)}" if modifier.steps else ""
    how = " ".join(
        filter(None, [f"{modifier.plus:+}" if modifier.plus else "", steps, modifier.dice, modifier.tag])
    )
    if modifier.purpose == "defence" and modifier.during:
        return f"{how} defence"
    kind = "roll" if modifier.purpose == "any" else modifier.purpose
    return f"{how} {'every' if modifier.during else 'next'} {kind}"


def _span(seconds: int) -> str:
    """To the nearest whole unit, such as `8 hours`."""
    unit, length = next((each for each in _SPANS if seconds >= 0.95 * each[1]), _SPANS[-1])
    return counted(round(seconds / length), unit)
