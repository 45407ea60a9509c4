"""The steps that wait behind the open prompts."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from roundlog.core.kit import Next, Question, Step, Together


class Agenda(list[Step | Together]):
    """The next step is last."""

    def queue(self, following: Next) -> None:
        """Put steps ahead of all that are waiting."""
        if type(following) is tuple or type(following) is list:
            self += following[::-1]
        elif isinstance(following, Struct):
            self.append(following)
        elif following is not None:
            self += in_order(following)[::-1]

    def keep(self, stands: Callable[[Step], bool]) -> None:
        self[:] = filter(None, [_only(stands, step) for step in self])

    def steps(self) -> list[Step]:
        return [each for step in self for each in (step.questions if isinstance(step, Together) else (step,))]


def in_order(following: Next) -> list[Step | Together]:
    if following is None:
        return []
    return [following] if isinstance(following, Struct) else list(following)


def in_turn(followings: Iterable[Next]) -> list[Step | Together]:
    """What follows several things, as one list."""
    return [step for following in followings for step in in_order(following)]


def is_for_the_fallen(step: Step) -> bool:
    """Once the fight is decided, only they still have anything to settle."""
    return isinstance(step, Question) and not step.fighter.up


def _only(stands: Callable[[Step], bool], step: Step | Together) -> Step | Together | None:
    if isinstance(step, Together):
        questions = [question for question in step.questions if stands(question)]
        return Together(questions) if questions else None
    return step if stands(step) else None
