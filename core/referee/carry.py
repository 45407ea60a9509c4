"""Carrying later play over a ruling: which old answer, faces or word comes next."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from roundlog.core.referee.actions import Action, Turn, fits, is_loose_aside
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import aside, is_aside
from roundlog.projections.combat import Combat
from roundlog.projections.narration.rolls import as_written

A = TypeVar("A", ev.Decided, ev.Rolled)


class Amendment(NamedTuple):
    """The one input that is new. If it cannot be played it is refused, where later play would be dropped."""

    input: ev.Input
    answer: cmd.Answer | None = None  # for a decision: as typed, since only the decision can make sense of it


def inputs_among(events: Iterable[ev.AnyEvent]) -> list[ev.Input]:
    """What people, tactics and dice put in. The rules work out the rest."""
    return [
        event
        for event in events
        if isinstance(event, ev.Rolled | ev.Intervened)
        or (isinstance(event, ev.Decided) and event.automatic != "only")
    ]


class Carry:
    """The later play that is still to be used, oldest first."""

    def __init__(self, inputs: Iterable[ev.Input], amendment: Amendment | None = None) -> None:
        self.inputs = list(inputs)
        self.dropped: list[ev.Input] = []
        self.amendment = amendment

    def matching(self, kind: type[A], action: str, fighter: str, purpose: str) -> Iterator[A]:
        for old in self.inputs:
            if old.purpose == purpose and isinstance(old, kind) and _was_for(old, action, fighter):
                yield old

    def is_behind_a_word(self, old: ev.Input) -> bool:
        """Then even what is automatic must be asked for, so that the word has a prompt to be given at."""
        return next(each for each in self.inputs if each is old or isinstance(each, ev.Intervened)) is not old

    def next_for(self, combat: Combat) -> tuple[ev.Prompted | None, ev.Input] | None:
        """What to play now: an answer to an open prompt, or else the GM's next word if its time has come."""
        prompts: dict[str, list[ev.Prompted]] = {}
        for each in reversed(combat.prompts.values()):
            prompts.setdefault(each.fighter, []).append(each)
        rerolling, called_for = False, any(is_aside(each.action) for each in combat.prompts.values())
        for place, old in enumerate(self.inputs):
            # What the GM's word now calls for may change all that came after it.
            waits = called_for and old.first and not old.first.early and not is_aside(old.action)
            if isinstance(old, ev.Intervened):
                if rerolling or waits:
                    return None
                later = self.inputs[place + 1 :]
                due = _is_due(old, combat) or any(_answered_by(each, prompts) for each in later)
                return (None, old) if due else None
            if not waits and (prompt := _answered_by(old, prompts) or self._partly_answered_by(old, prompts)):
                if rerolling and isinstance(old, ev.Decided) and old.interrupts:
                    return None
                if not awaits_faces(old) or not _answered_by(old, prompts):
                    return prompt, old
                prompts[prompt.fighter].remove(prompt)
                rerolling = True  # neither a later roll nor a later word may get in ahead of it
        return None

    def _partly_answered_by(self, old: ev.Input, prompts: dict[str, list[ev.Prompted]]) -> ev.Prompted | None:
        """A prompt for this roll with other real dice, of which it has some. Format 1 asked for all again."""
        if not isinstance(old, ev.Rolled) or old.first is None:
            return None
        thrown = set(old.dice[: len(old.faces)])
        for prompt in _open_for(old, prompts):
            if not prompt.begun and thrown.intersection(prompt.dice):
                rivals = self.matching(ev.Rolled, prompt.action, prompt.fighter, prompt.purpose)
                return None if any(_answered_by(each, prompts) for each in rivals) else prompt
        return None

    def word_is_overdue(self, combat: Combat) -> bool:
        """Whether play has gone past the GM's next word and all before it, with no prompt to stop at."""
        for old in self.inputs:
            if not is_aside(old.action) and not Action.of(old.action).turn.has_passed(combat):
                return False
            if isinstance(old, ev.Intervened):
                return True
        return False

    def is_amendment(self, old: ev.Input) -> bool:
        return self.amendment is not None and old is self.amendment.input

    def answer_for(self, old: ev.Decided) -> cmd.Answer:
        amended = self.amendment.answer if self.amendment and self.is_amendment(old) else None
        return amended or cmd.Answer(old.fighter, old.option, old.values)

    def use(self, old: ev.Input) -> None:
        del self.inputs[next(place for place, each in enumerate(self.inputs) if each is old)]

    def drop(self, old: ev.Input) -> None:
        self.use(old)
        self.dropped.append(old)

    def supersede(self, old: ev.Rolled, stand_in: ev.Rolled) -> None:
        self.inputs = [stand_in if each is old else each for each in self.inputs]
        self.dropped += [old] if old.roll else []

    def move_tick(self, bearer: str, effect: ev.Condition, word: str, combat: Combat) -> None:
        """A new effect ticks with its `word` or at its bearer's next go, and a ruling can change which."""
        go = Turn(combat.round, bearer, combat.turns.get(bearer, 0))
        if effect.ticked != combat.round:
            was, due = word, _start_of(go._replace(nth=go.nth + 1))
        elif _is_choosing(_start_of(go), combat):
            was, due = _start_of(go), word
        else:
            return
        ticks = self.matching(ev.Rolled, was, bearer, effect.name)
        moved = {id(old) for old in ticks if old.fighter == bearer}
        self.inputs = [replace(old, action=due) if id(old) in moved else old for old in self.inputs]

    def drop_what_has_passed(self, combat: Combat) -> None:
        kept = list(dropwhile(lambda old: _began_the_open_turn(old, combat), self._still_wanted(combat)))
        wanted = set(map(id, kept))
        self.dropped += [old for old in self.inputs if id(old) not in wanted]
        self.inputs = kept

    def _still_wanted(self, combat: Combat) -> Iterator[ev.Input]:
        open_actions = {prompt.action for prompt in combat.prompts.values()}
        words = {aside(old.entry) for old in self.inputs if isinstance(old, ev.Intervened)}
        asides = words | set(filter(is_aside, open_actions))
        behind_a_word = False
        for old in self.inputs:
            behind_a_word |= isinstance(old, ev.Intervened)
            if isinstance(old, ev.Intervened) or old.action in open_actions:
                yield old
            elif is_aside(old.action):
                if any(fits(old.action, action) for action in asides):
                    yield old
            elif behind_a_word and old.first and Action.of(old.action).turn.is_yet_to_begin(combat):
                yield old  # that word may be what gives them a place in this round
            elif not (action := Action.of(old.action)).has_passed(combat):
                # Only the GM's word could bring back, for a later round, someone who has lost their place.
                fighter = combat.fighters.get(action.turn.fighter or old.fighter)
                if words or (fighter is not None and fighter.status in ("up", *combat.opened.keep_place)):
                    yield old


def awaits_faces(old: ev.Input) -> bool:
    """A reroll stands in the carry as a roll with no faces, and one that has gained dice lacks theirs."""
    return isinstance(old, ev.Rolled) and not old.roll and len(old.faces) < len(old.dice) and not old.is_total


def _start_of(turn: Turn) -> str:
    return str(Action(turn, option="", others="", deed=0))


def _began_the_open_turn(old: ev.Input, combat: Combat) -> bool:
    """Such as an effect's tick, which is past once its bearer is asked what to do. Format 1 held on to it."""
    if not (isinstance(old, ev.Rolled) and old.first and combat.turn):
        return False
    return _is_choosing(old.action, combat)


def _is_choosing(action: str, combat: Combat) -> bool:
    return any((p.purpose, p.action) == ("turn", action) for p in combat.prompts.values())


def _asked_for(old: ev.Rolled) -> tuple[int, ...]:
    return old.dice[len(old.faces) :] if awaits_faces(old) else as_written(old.dice, old)


def _was_for(old: ev.Decided | ev.Rolled, action: str, fighter: str) -> bool:
    return (old.fighter == fighter or is_loose_aside(old.action)) and fits(old.action, action)


def _answered_by(old: ev.Input, prompts: dict[str, list[ev.Prompted]]) -> ev.Prompted | None:
    if isinstance(old, ev.Intervened):
        return None
    if isinstance(old, ev.Decided) and old.interrupts:
        cut = (p for own in prompts.values() for p in own if p.purpose == old.interrupts)
        return next((prompt for prompt in cut if fits(old.action, prompt.action)), None)
    dice = () if isinstance(old, ev.Decided) else _asked_for(old)
    for prompt in _open_for(old, prompts):
        if (prompt.begun.dice if prompt.begun else prompt.dice) == dice:
            return prompt
    return None


def _open_for(old: ev.Decided | ev.Rolled, prompts: dict[str, list[ev.Prompted]]) -> Iterator[ev.Prompted]:
    for fighter in prompts if is_loose_aside(old.action) else (old.fighter,):
        for prompt in prompts.get(fighter, ()):
            if prompt.purpose == old.purpose and fits(old.action, prompt.action):
                yield prompt


def _is_due(word: ev.Intervened, combat: Combat) -> bool:
    given = Action.of(word.action)
    if not combat.prompts or given.has_passed(combat):
        return True
    if given.turn != Turn.now(combat) or all(p.purpose != word.purpose for p in combat.prompts.values()):
        return False
    if given.deed is None:
        return True
    # Whether an earlier attack was rolled at all may have changed, so a choice goes by its deed alone.
    return given.deed == combat.deeds and (word.purpose == "turn" or given.attacks <= len(combat.aimed))
