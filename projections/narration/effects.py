"""Effects, temporary HP and turns that move, in plain words."""

from collections.abc import Callable

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lists import counted
from roundlog.projections.narration.states import is_named_for_its_cause, is_only_a_cause, state, states

Name = Callable[[str], str]

_LONG = 50  # rounds. Nobody counts to the end of what has more than this to run.
_SPANS = (("day", 86_400), ("hour", 3_600), ("minute", 60))


def tell_effect(event: object, name: Name, combat: Combat) -> str:
    """Empty for any other event, and for one that its fighter's own choice has told."""
    match event:
        case ev.TempHpSet(fighter, temp_hp):
            return f"{name(fighter)} has {temp_hp} temporary HP"
        case ev.ConditionTicked(fighter, condition, int(turns)):
            left = f", with {counted(turns, 'turn')} to come" if turns else " for one last turn"
            return f"{name(fighter)} is {_being(condition, fighter, combat)}{left}"
        case ev.TurnLost(fighter, condition):
            return f"{name(fighter)} loses the turn, being {_being(condition, fighter, combat)}"
        case ev.Triggered(fighter):
            return f"{name(fighter)} stops waiting"
    return ""


def _being(condition: str, fighter: str, combat: Combat) -> str:
    """For an event that gives only an effect's name."""
    held = combat.fighters[fighter].effects if fighter in combat.fighters else ()
    own = (each for each in held if each.name == condition and is_named_for_its_cause(each))
    return state(next(own, ev.Condition(condition)))


def terms(condition: ev.Condition, name: Name, combat: Combat) -> str:
    """A condition with what is left of it: `poisoned for 2 turns (1d4 damage a turn)`."""
    does = ", ".join(doings(condition))
    what = " and ".join(states(condition).values())
    if condition.gives and is_only_a_cause(condition):
        what += f" by {condition.name}"
    return " ".join(filter(None, [what, duration(condition, name, combat), does and f"({does})"]))


def ending(event: ev.ConditionRemoved, name: Name) -> str:
    """Another effect may still give the same condition."""
    who, given = name(event.fighter), states(event)
    gone = " or ".join(words for each, words in given.items() if each not in event.still)
    still = " and ".join(words for each, words in given.items() if each in event.still)
    if not still:
        return f"{who} is no longer {gone}"
    if gone:
        return f"{who} is no longer {gone}, but is still {still}"
    which = "one" if event.name in event.still else "the"
    return f"{who} loses {which} {event.name} effect, but is still {still}"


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
    if modifier.purpose == purposes.DEFENCE and modifier.during:
        return f"{how} defence"
    kind = "roll" if modifier.purpose == "any" else modifier.purpose
    return f"{how} {'every' if modifier.during else 'next'} {kind}"


def _span(seconds: int) -> str:
    """To the nearest whole unit, such as `8 hours`."""
    unit, length = next((each for each in _SPANS if seconds >= 0.95 * each[1]), _SPANS[-1])
    return counted(round(seconds / length), unit)
