"""How a ruling may turn out once later play is back, tried with made-up dice and never the live ones."""

from collections import deque
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.projections.combat import Combat
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import GM, Sight
from roundlog.replay.decide import decide
from roundlog.replay.situation import Draft, Situation

T = TypeVar("T")

_MOST_EVENTS = 40_000  # over all tries, which takes about half a second
_MOST_TOTALS = 20  # tried for the first roll; later ones are tried at their lowest and highest
_MOST_FORKS = 6  # past these in one try, dice fall at random
_MOST_ANSWERS = 200


class Ending(NamedTuple):
    """One way that it can go. `first` is the total or the option at the first fork, if there is one."""

    draft: Draft
    first: int | str | None
    hangs: bool = False  # on a new die or answer


class Forecast(NamedTuple):
    endings: list[Ending]
    is_whole: bool  # False if there were too many ways to try them all


def forecast(command: cmd.Sendable, now: Situation) -> Forecast:
    endings, paths, budget, is_whole = [], deque[tuple[int, ...]]([()]), _MOST_EVENTS, True
    while paths and budget > 0:
        way = _Way(path := paths.popleft())
        draft = way.follow(command, now)
        endings.append(Ending(draft, way.first, way.hangs))
        budget -= way.events + len(draft.after.fighters) + 50
        is_whole &= way.is_whole
        for fork in range(len(path), len(way.widths)):
            so_far = (*path, *[0] * (fork - len(path)))
            paths += [(*so_far, other) for other in reversed(range(1, way.widths[fork]))]
    return Forecast(endings, is_whole and not paths)


class _Way:
    """One try. At each fork it takes the branch that `path` gives, and after that the first."""

    def __init__(self, path: Sequence[int]) -> None:
        self.widths: list[int] = []
        self.first: int | str | None = None
        self.is_whole = True
        self.hangs = False
        self.events = 0
        self._path = path
        self._luck = Random(str(path))

    def follow(self, command: cmd.Sendable, now: Situation) -> Draft:
        """The ruling and the answers to what it raises, as if they were one entry.

        It ends where later play was last put back. Beyond that is the future, in which the rest only lapses.
        """
        draft = decide(command, now._replace(dice=self))
        events, combat, rolls = list(draft.events), draft.after, now.record.rolls
        settled, lapsed = draft, list[ev.AnyEvent]()
        self.hangs = bool(self.widths)
        for _ in range(_MOST_ANSWERS):
            if (prompt := raised(combat, now.combat)) is None:
                break
            rolls = max([rolls, *rolls_among(events)])
            answer = self._answer(prompt, combat, now)
            play = now.referee.answer(answer, prompt, Sight(GM, combat), self, rolls)
            events = [*(e for e in events if not isinstance(e, ev.CarryHeld)), *play.events]
            drops = [event for event in play.events if isinstance(event, ev.Dropped)]
            put_back = len(combat.carry) - len(play.combat.carry) - sum(len(each.inputs) for each in drops)
            if put_back or (settled.after is combat and _is_owed(prompt, combat, now.combat)):
                settled, lapsed, self.hangs = draft._replace(events=events, after=play.combat), [], True
            else:
                lapsed += drops
            combat = play.combat
        else:
            self.is_whole = False
        self.events = len(events)
        return settled._replace(events=[*settled.events, *lapsed])

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        is_first = not self.widths
        if len(self.widths) >= _MOST_FORKS:
            self.is_whole = False
            return tuple([self._luck.randint(1, sides) for sides in dice]), 0
        faces = self._take(list(_spread(dice, _MOST_TOTALS if is_first else 2)))
        self.first = sum(faces) if is_first else self.first
        return faces, 0

    def _answer(self, prompt: ev.Prompted, combat: Combat, now: Situation) -> cmd.Answer | cmd.Roll:
        if prompt.dice:
            return cmd.Roll(prompt.fighter, self.draw(prompt.dice)[0])
        likely, is_first = now.referee.suggest(prompt, combat), not self.widths
        assert isinstance(likely, cmd.Answer)
        offers = now.referee.describe(prompt, Sight(GM, combat), {})
        plain = [each.name for each in offers if each.name != likely.option and not each.params]
        self.is_whole &= not any(each.params for each in offers) and len(self.widths) < _MOST_FORKS
        if len(self.widths) >= _MOST_FORKS:
            return likely
        answer = self._take([likely, *(cmd.Answer(prompt.fighter, name) for name in plain)])
        self.first = answer.option if is_first else self.first
        return answer

    def _take(self, branches: Sequence[T]) -> T:
        fork = len(self.widths)
        self.widths.append(len(branches))
        return branches[self._path[fork] if fork < len(self._path) else 0]


def raised(combat: Combat, present: Combat) -> ev.Prompted | None:
    """A question that later play waits for, or that a blow needs and was not asking already."""
    prompts = combat.prompts.values()
    return next((each for each in prompts if combat.carry or _is_owed(each, combat, present)), None)


def _is_owed(prompt: ev.Prompted, combat: Combat, present: Combat) -> bool:
    """Whether a blow or a word needs it, and was not asking it already."""
    asked = {(each.action, each.fighter, each.purpose) for each in present.prompts.values()}
    in_a_blow = combat.phase in ("defend", "damage") or (bool(prompt.dice) and combat.phase == "attack")
    is_new = (prompt.action, prompt.fighter, prompt.purpose) not in asked
    return is_new and (in_a_blow or is_aside(prompt.action))


def _spread(dice: Sequence[int], most: int) -> Iterator[tuple[int, ...]]:
    """Faces for evenly spaced totals, from the lowest to the highest."""
    span = sum(dice) - len(dice)
    steps = min(span, most - 1)
    for step in range(steps + 1):
        left, room, faces = span * step // max(steps, 1), span, []
        for sides in dice:
            share = left * (sides - 1) // room if room else 0
            faces.append(1 + share)
            left, room = left - share, room - (sides - 1)
        yield tuple(faces)
