"""Copies sharing one initiative roll, in any rule system that asks for its rolls together."""

from collections.abc import Sequence
from typing import Any

from roundlog.core.kit import Fighter, Next, Question, Result, Roll, Throw
from roundlog.core.referee.agenda import in_order


class SharedInitiative(Roll, frozen=True):
    """The first copy's roll, whose result every copy is given."""

    purpose = "initiative"

    fighter: Fighter[Any]
    rolls: tuple[dict[str, Any], ...]  # as stored, being of the rule system's own type

    def throw(self) -> Throw:
        return self._each()[0].throw()

    def rolled(self, result: Result) -> Next:
        return [step for roll in self._each() if roll.applies() for step in in_order(roll.rolled(result))]

    def _each(self) -> list[Roll]:
        scene = self.fighter._scene
        kind = next(step for step in scene.rules.steps if step.__name__ == self.rolls[0]["step"])
        return [scene.typed(roll, kind) for roll in self.rolls]


def shared(questions: Sequence[Question]) -> Sequence[Question]:
    groups: dict[object, list[Question]] = {}
    for place, question in enumerate(questions):
        sharable = isinstance(question, Roll) and question.purpose == "initiative"
        me = question.fighter
        key = (type(question), me._scene.original_of(me.id)) if sharable else place
        groups.setdefault(key, []).append(question)
    if len(groups) == 1:  # copies rolling off a tie among themselves would never break it
        return questions
    return [
        SharedInitiative(first.fighter, tuple(first.fighter._scene.stored([first, *rest]))) if rest else first
        for first, *rest in groups.values()
    ]
