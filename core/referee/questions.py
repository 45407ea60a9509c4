"""What decisions and rolls have in common: each is answered on the spot if it can be, or opens a prompt."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import astuple

from roundlog.core.kit import Context, Fighter, Option, Question, Step
from roundlog.core.kit.scene import Scene
from roundlog.core.referee.carry import Amendment, Carry
from roundlog.events import vocabulary as ev


class Asked(NamedTuple):
    """The step behind an open prompt, and its options if it is a decision."""

    question: Question
    options: Mapping[str, Option]


def involved(step: Step) -> list[Fighter[Any]]:
    """The fighters among a step's fields. Whoever is asked comes first."""
    return [value for value in astuple(step) if isinstance(value, Fighter)]


class Questions:
    """Those of one command: the prompts that it has opened, and the old answers that it may use."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.begin(())

    def begin(self, later: Iterable[ev.Input], amendment: Amendment | None = None) -> None:
        self.carry = Carry(later, amendment)
        self.opened: dict[int, Asked] = {}

    def open(
        self, asked: Asked, action: str, dice: tuple[int, ...] = (), begun: ev.Begun | None = None
    ) -> None:
        scene, (question, options) = self.scene, asked
        number, stored = scene.combat.asked + 1, scene.stored(question)
        asking = number, question.fighter.id, question.purpose, action, stored
        scene.emit(ev.Prompted(*asking, tuple(options), dice, self.context(question), begun))
        self.opened[number] = asked

    def context(self, question: Question) -> ev.Remarked | None:
        if (context := question.context()) is None:
            return None
        if not isinstance(context, Context):
            raise TypeError(f"{type(question).__name__}.context must return a Context or None")
        return ev.Remarked(context.text, tuple([each.id for each in involved(question)]), context.working)

    def waits_for_a_word(self, question: Question, old: ev.Input | None) -> bool:
        """Whether a carried word comes before the `old` answer, or before a new one if there is none."""
        if old is not None:
            return self.carry.is_behind_a_word(old)
        return bool(self.carry.inputs) and self.carry.has_a_word_for(question.purpose, self.scene.combat)

    def reveal(self, fighters: list[Fighter[Any]]) -> None:
        """Acting, or being acted on, gives a hidden fighter away."""
        for fighter in fighters:
            combatant = self.scene.combat.fighters[fighter.id]
            if combatant.hidden:
                self.scene.emit(ev.Revealed(fighter.id, combatant.secret))
