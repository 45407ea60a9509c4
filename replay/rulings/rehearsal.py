"""Playing what earlier rules recorded, to learn which of today's questions each answer and die is for."""

from collections.abc import Sequence

from msgspec.structs import replace

from roundlog.core.referee import Referee
from roundlog.core.referee.actions import CLOSING, Action, Turn, fits
from roundlog.core.referee.carry import inputs_among
from roundlog.core.referee.referee import Start
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.projections.combat import Combat
from roundlog.projections.open_prompts import awaits_faces


def deed_by_deed(referee: Referee, start: Start, inputs: Sequence[ev.Input]) -> dict[int, ev.Input]:
    """The inputs that today's rules have a use for, as they are then played, by the id of each one's `first`.

    Each deed has only its own, so a die that is no longer needed cannot pass to the next.
    A question that is new today gets a mild answer, only so that what lies beyond it is reached.
    """
    held, today = list[ev.Input](), dict[int, ev.Input]()
    for deed in _deeds(inputs):
        held, answered = [*filter(_is_the_gms, held), *deed], set[tuple[str, str, str]]()
        while True:
            play = referee.rehearse_idly(start, held)
            today |= {id(each.first): each for each in inputs_among(play.events) if each.first}
            start, held = Start(play.combat), list(play.combat.carry)
            new = _new_question(play.combat)
            if new is None or (new.fighter, new.purpose, new.action) in answered:
                break
            answered.add((new.fighter, new.purpose, new.action))
            if own := next((old for old in held if _is_of_the_reaction(old, new)), None):
                held = [replace(old, action=new.action) if old is own else old for old in held]
            elif not new.dice:
                held = _with_an_answer(new, held)
            elif own := next((old for old in deed if _was_borrowed(old, today, new)), None):
                held = [replace(own, action=new.action), *held]
            else:
                held = _with_faces(new, held)
    return today


def _deeds(inputs: Sequence[ev.Input]) -> list[list[ev.Input]]:
    deeds: list[list[ev.Input]] = [[]]
    for old in inputs:
        if _begins_a_deed(old):
            deeds.append([])
        deeds[-1].append(old)
    return deeds


def _begins_a_deed(old: ev.Input) -> bool:
    return isinstance(old, ev.Decided) and old.purpose == "turn"


def _is_the_gms(old: ev.Input) -> bool:
    return isinstance(old, ev.Intervened) or is_aside(old.action)


def _new_question(combat: Combat) -> ev.Prompted | None:
    """A choice of what to do is one only if old play has gone on beyond that turn."""
    to_come = (Action.of(old.action) for old in combat.carry if not is_aside(old.action))
    is_behind = any(each.turn != Turn.now(combat) or each.deed == CLOSING for each in to_come)
    asked = (each for each in combat.prompts.values() if not is_aside(each.action))
    return next((each for each in asked if each.purpose != "turn" or is_behind), None)


def _is_of_the_reaction(old: ev.Input, prompt: ev.Prompted) -> bool:
    """One that cut into an action between turns, whose dice and answers were not told from that action's."""
    if isinstance(old, ev.Intervened) or is_aside(old.action) or awaits_faces(old):
        return False
    unnamed = str(Action.of(prompt.action)._replace(option=""))
    return Action.of(old.action).deed == CLOSING and _is_for(old, replace(prompt, action=unnamed))


def _was_borrowed(old: ev.Input, today: dict[int, ev.Input], prompt: ev.Prompted) -> bool:
    """Whether it has a prompt's very dice, though some went to an earlier part of the damage that is new."""
    taken = today.get(id(old.first))
    if not (isinstance(old, ev.Rolled) and isinstance(taken, ev.Rolled)):
        return False
    return (
        old.purpose == purposes.EXTRA_DAMAGE
        and taken.dice != old.dice == prompt.dice
        and _is_for(old, prompt)
    )


def _with_an_answer(prompt: ev.Prompted, held: Sequence[ev.Input]) -> list[ev.Input]:
    """The same choice may have been asked for in other terms, or made unasked. Otherwise they decline."""
    declining = purposes.END if prompt.purpose == "turn" else prompt.options[-1]
    answer = ev.Decided(prompt.fighter, prompt.purpose, prompt.action, declining, "")
    for old in held if prompt.purpose != "turn" else ():
        if isinstance(old, ev.Decided) and old.fighter == prompt.fighter and not _is_the_gms(old):
            option, values = old.option.removeprefix("react cast "), dict(old.values)
            asked = Action.of(prompt.action)
            is_alike = values.pop("target", asked.others) == asked.others and "free" not in values
            # Its dice could not follow it into another turn.
            if option in prompt.options and is_alike and Action.of(old.action).turn == asked.turn:
                answer = replace(answer, option=option, values=values, first=old.first)
                return [answer, *(each for each in held if each is not old)]
    return [answer, *held]


def _with_faces(prompt: ev.Prompted, held: Sequence[ev.Input]) -> list[ev.Input]:
    """Faces that change little: a save is made, an attack misses, and a die beside an old one is its like."""
    for old in held:
        if isinstance(old, ev.Rolled) and awaits_faces(old) and _is_for(old, prompt):
            shown = dict(zip(old.dice, old.faces, strict=False))
            faces = (*old.faces, *[shown.get(sides, 1) for sides in old.dice[len(old.faces) :]])
            return [replace(old, faces=faces) if each is old else each for each in held]
    faces = tuple([sides if prompt.purpose == purposes.SAVE else 1 for sides in prompt.dice])
    mild = ev.Rolled(0, prompt.fighter, prompt.purpose, prompt.action, "", prompt.dice, faces, 0, "gm")
    return [mild, *held]


def _is_for(old: ev.Rolled | ev.Decided, prompt: ev.Prompted) -> bool:
    return (old.fighter, old.purpose) == (prompt.fighter, prompt.purpose) and fits(old.action, prompt.action)
