"""Every way that a command can turn out once later play is back, tried without touching the live dice."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roundlog.core.dice.drawing import NoDice
from roundlog.core.referee.actions import Action, anywhere_in_its_turn, fits
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.migrations import purpose_today
from roundlog.projections.combat import Combat
from roundlog.projections.open_prompts import open_prompts
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import GM, Sight
from roundlog.replay.situation import Draft, Situation

_MOST_EVENTS = 15_000  # over all tries, during which the fight waits
_EVENTS_IF_UNSURE = 5_000  # once it is plain that not every way can be tried
_MOST_TOTALS = 64  # tried for one roll
_MOST_ANSWERS = 60  # in one try, once the events are spent
_COST_OF_AN_ANSWER = 12  # in events
_A_PLAIN_SUM = re.compile(r"\d*d\d+(?:\+\d*d\d+|[+-]\d+)*")
_ONE_OF_TWO = re.compile(r"2d\d+k[hl]?1(?:[+-]\d+)*")


class Fork(NamedTuple):
    """A new question, and its answer: an option, the dice that count, or a total if one is given."""

    prompt: ev.Prompted
    answer: int | str


class Ending(NamedTuple):
    """One way that it can go: the command's events with those of each answer, and the state after them."""

    events: tuple[ev.AnyEvent, ...]
    after: Combat
    forks: tuple[Fork, ...] = ()


class Forecast(NamedTuple):
    endings: list[Ending]
    is_whole: bool  # True only if no other ending is possible
    choosers: tuple[str, ...] = ()  # who may be free to choose anything. They are taken to pass if they can
    gaps: tuple[tuple[Fork, ...], ...] = ()  # the answers that lead to each question with some left untried
    is_unfinished: bool = False  # no try reached its end, so the one ending is only how play starts out


def forecast(draft: Draft, now: Situation) -> Forecast:
    """`draft` was decided with no dice, so it stops at the first that it needs."""
    return _Search(now).of(Ending(tuple(draft.events), draft.after))


def raised(combat: Combat, present: Combat) -> ev.Prompted | None:
    """A question that later play waits for, or that a blow or a word needs and was not asking already."""
    asked: dict[tuple[str, str], list[str]] = {}
    for each in present.prompts.values():
        purpose = purpose_today(present.opened.rules, each.purpose)
        asked.setdefault((each.fighter, purpose), []).append(each.action)

    def is_owed(prompt: ev.Prompted) -> bool:
        if any(_is_the_same(was, prompt.action) for was in asked.get((prompt.fighter, prompt.purpose), ())):
            return False
        is_the_engines = bool(prompt.dice) and combat.fighters[prompt.fighter].dice == "engine"
        return (
            is_the_engines
            or is_aside(prompt.action)
            or not (combat.phase == "initiative" or _is_free(prompt, combat))
        )

    return next((each for each in open_prompts(combat) if combat.carry or is_owed(each)), None)


def _is_the_same(open_now: str, asked: str) -> bool:
    """A question that an earlier engine left open has none of today's numbers to be known by."""
    if open_now == asked or is_aside(open_now) or is_aside(asked):
        return open_now == asked
    was, now = Action.of(open_now), Action.of(asked)
    is_earlier = was.deed is None or (was.number is None and now.number is not None)
    return is_earlier and fits(anywhere_in_its_turn(open_now), asked)


def _is_free(prompt: ev.Prompted, combat: Combat) -> bool:
    """Whether it asks what to do, in a turn or for a whole round."""
    return not prompt.dice and (prompt.purpose == "turn" or combat.phase == "initiative")


class _Branch(NamedTuple):
    so_far: Ending
    prompt: ev.Prompted
    answer: cmd.Answer | cmd.Roll


class _Search:
    """Each try runs to its ending. The other answers wait, and the most telling of them are tried first."""

    def __init__(self, now: Situation) -> None:
        self._now = now
        self._spent = 0
        self._telling, self._middling = deque[_Branch](), deque[_Branch]()
        self._is_whole = True
        self._choosers: dict[str, None] = {}
        self._gaps: list[tuple[Fork, ...]] = []

    def of(self, start: Ending) -> Forecast:
        tries = [self._to_its_end(start)]
        while (waiting := self._telling or self._middling) and self._may_go_on():
            tries.append(self._to_its_end(self._after(waiting.popleft())))
        gaps = *self._gaps, *(each.so_far.forks for each in (*self._telling, *self._middling))
        endings, is_whole = list(filter(None, tries)), self._is_whole and not waiting
        return Forecast(endings or [start], is_whole, tuple(self._choosers), gaps, not endings)

    def _may_go_on(self) -> bool:
        return self._spent < (_MOST_EVENTS if self._is_whole else _EVENTS_IF_UNSURE)

    def _to_its_end(self, so_far: Ending) -> Ending | None:
        """None if it is given up, since where it stopped is no way for the fight to stand."""
        while prompt := raised(so_far.after, self._now.combat):
            if len(so_far.forks) >= _MOST_ANSWERS and not self._may_go_on():
                self._leave_gap(so_far)
                return None
            if _is_free(prompt, so_far.after) and (lapsed := self._lapsing(so_far)) is not None:
                return so_far._replace(events=(*so_far.events, *lapsed))
            self._note_doubt(prompt, so_far)
            first, *others = (_Branch(so_far, prompt, each) for each in self._answers(prompt, so_far))
            is_first_roll = not any(fork.prompt.dice for fork in so_far.forks)
            telling = len(others) if is_first_roll or not prompt.dice else 1
            self._telling += others[:telling]
            self._middling += others[telling:]
            so_far = self._after(first)
        return so_far

    def _lapsing(self, so_far: Ending) -> list[ev.Dropped] | None:
        """If what is still held only lapses as play goes on, the ruling is over, and this is what lapses."""
        actions = [Action.of(old.action) for old in so_far.after.carry if not is_aside(old.action)]
        if any(action.is_set_aside or action.is_loose for action in actions):
            return None  # these dice wait for the new choice
        ahead = Ending((), so_far.after)
        while ahead.after.carry and ahead.after.prompts and len(ahead.forks) < _MOST_ANSWERS:
            prompt = next(iter(ahead.after.prompts.values()))
            ahead = self._after(_Branch(ahead, prompt, self._answers(prompt, ahead)[0]))
            if any(each.first for each in inputs_among(ahead.events)):
                return None
        return None if ahead.after.carry else [each for each in ahead.events if isinstance(each, ev.Dropped)]

    def _after(self, branch: _Branch) -> Ending:
        (events, combat, forks), prompt, answer = branch
        rolls = max([self._now.record.rolls, *rolls_among(events)])
        play = self._now.referee.answer(answer, prompt, Sight(GM, combat), NoDice(), rolls)
        self._spent += len(play.events) + len(combat.fighters) // 4 + _COST_OF_AN_ANSWER
        made = next((e for e in play.events if isinstance(e, ev.Rolled) and e.prompt == prompt.prompt), None)
        fork = Fork(prompt, _as_said(answer, made, combat.fighters[prompt.fighter].dice == "totals"))
        return Ending((*events, *play.events), play.combat, (*forks, fork))

    def _answers(self, prompt: ev.Prompted, so_far: Ending) -> Sequence[cmd.Answer | cmd.Roll]:
        referee, combat = self._now.referee, so_far.after
        if prompt.dice:
            lowest, *others = _spread(prompt.dice)
            tries = [lowest, *others[::-1]]
            tries.insert(0, tries.pop(_times_round(prompt, so_far.forks) % len(tries)))
            return [cmd.Roll(prompt.fighter, faces, by_face=True) for faces in tries]
        offers = referee.describe(prompt, Sight(GM, combat), {})
        plain = [cmd.Answer(prompt.fighter, o.name) for o in offers if not any(p.required for p in o.params)]
        if _is_free(prompt, combat):
            plain = [each for each in plain if each.option in referee.procedure.rules.passing][:1]
        return plain or [referee.suggest(prompt, combat)]

    def _note_doubt(self, prompt: ev.Prompted, so_far: Ending) -> None:
        """Whether a question has answers that `_answers` leaves out, and that could matter."""
        referee, combat = self._now.referee, so_far.after
        if _is_free(prompt, combat):
            self._is_whole, self._choosers[prompt.fighter] = False, None
        elif not prompt.dice:
            if any(offer.params for offer in referee.describe(prompt, Sight(GM, combat), {})):
                self._leave_gap(so_far)
        elif sum(prompt.dice) - len(prompt.dice) >= _MOST_TOTALS:
            self._leave_gap(so_far)
        elif len(prompt.dice) > 1:  # rules read more than the sum of a d20 and its fellows
            terms = referee.describe_roll(prompt, combat)
            if prompt.dice == (20, 20) or _ONE_OF_TWO.fullmatch(terms.notation):
                self._is_whole = False  # each face is tried as the one that counts, but not each pair
            elif not (terms.takes_total and 20 not in prompt.dice and _A_PLAIN_SUM.fullmatch(terms.notation)):
                self._leave_gap(so_far)

    def _leave_gap(self, so_far: Ending) -> None:
        self._is_whole = False
        self._gaps.append(so_far.forks)


def _times_round(prompt: ev.Prompted, forks: Sequence[Fork]) -> int:
    """How often a roll that comes round again, as after a tie, was made. The same face would never end it."""
    asked = prompt.action, prompt.purpose, prompt.dice
    rollers = [each.fighter for each, _ in forks if (each.action, each.purpose, each.dice) == asked]
    return len(rollers) if prompt.fighter in rollers else 0


def _as_said(answer: cmd.Answer | cmd.Roll, made: ev.Rolled | None, gives_totals: bool) -> int | str:
    """An answer as the table would say it. `made` is None while a roll waits for further dice."""
    if isinstance(answer, cmd.Answer):
        return answer.option
    if made is None:
        return sum(answer.faces)
    if gives_totals and made.total is not None:
        return made.total
    return sum(face for place, face in enumerate(made.faces) if place not in made.dropped)


def _spread(dice: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Faces for every total from the lowest up, or for evenly spaced ones if there are too many."""
    span = sum(dice) - len(dice)
    steps = min(span, _MOST_TOTALS - 1)
    for step in range(steps + 1):
        left, room, faces = span * step // max(steps, 1), span, []
        for sides in dice:
            share = left * (sides - 1) // room if room else 0
            faces.append(1 + share)
            left, room = left - share, room - (sides - 1)
        yield tuple(faces)
