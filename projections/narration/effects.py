"""Effects, temporary HP and turns that move, in plain words."""

from collections.abc import Callable

from roundlog.events import vocabulary as ev

Name = Callable[[str], str]


def tell_effect(event: object, name: Name) -> str:
    """Empty for any other event, and for one that its fighter's own choice has told."""
    match event:
        case ev.TempHpSet(fighter, temp_hp):
            return f"{name(fighter)} has {temp_hp} temporary HP"
        case ev.ConditionTicked(fighter, condition, int(turns)):
            left = f", with {_turns(turns)} to come" if turns else " for one last turn"
            return f"{name(fighter)} is {condition}{left}"
        case ev.TurnLost(fighter, condition):
            return f"{name(fighter)} loses the turn, being {condition}"
        case ev.Triggered(fighter):
            return f"{name(fighter)} stops waiting"
    return ""


def terms(condition: ev.Condition, name: Name) -> str:
    """A condition with what is left of it: `poisoned for 2 turns (1d4 damage a turn)`."""
    lasting = ""
    if condition.until_turn is not None:
        lasting = f" until {name(condition.until_turn)}'s next turn"
    elif condition.until_round is not None:
        lasting = f" until round {condition.until_round}"
    elif condition.turns is not None:
        whose = f" of {name(condition.turns_of)}'s" if condition.turns_of else ""
        lasting = f" for {_turns(condition.turns) if condition.turns else 'this turn'}{whose}"
    doings = {
        f"{condition.hurt} {condition.kind or 'damage'} a turn": condition.hurt,
        f"heals {condition.heal} a turn": condition.heal,
        "loses turns": condition.skip,
    }
    does = ", ".join(text for text, applies in doings.items() if applies)
    return condition.name + lasting + (f" ({does})" if does else "")


def _turns(count: int) -> str:
    return f"{count} turn{'' if count == 1 else 's'}"
