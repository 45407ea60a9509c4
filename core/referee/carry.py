"""Carrying later play over a ruling.

Old answers and faces are matched by what they were for, never by position. That is their *action*:

    round:fighter:n:option:others     in that fighter's nth turn of the round, once they chose that option
    round::0::others                  in that round, before its first turn
    gm:entry                          called for by the GM's word in that entry

`others` are the ids of whoever else the step involves.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat

A = TypeVar("A", ev.Decided, ev.Rolled)


class _Turn(NamedTuple):
    """When an action was: `fighter` is empty before the round's first turn."""

    round: int
    fighter: str
    nth: int

    @classmethod
    def of(cls, action: str) -> "_Turn":
        round, fighter, nth = action.split(":")[:3]
        return cls(int(round), fighter, int(nth))

    def has_passed(self, combat: Combat) -> bool:
        if combat.phase == "ended" or self.round != combat.round:
            return combat.phase == "ended" or self.round < combat.round
        if not self.fighter:
            return combat.turn is not None
        begun = combat.turns.get(self.fighter, 0)
        if begun == self.nth:
            return combat.turn != self.fighter
        return begun > self.nth or self.fighter not in combat.order


def action_now(combat: Combat, others: str = "", *, with_deed: bool = True) -> str:
    turn = combat.turn or ""
    return f"{combat.round}:{turn}:{combat.turns.get(turn, 0)}:{combat.deed if with_deed else ''}:{others}"


def aside(entry: int) -> str:
    return f"gm:{entry}"


def is_aside(action: str) -> bool:
    return action.startswith("gm:")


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

    def __init__(self, inputs: Iterable[ev.Input]) -> None:
        self.inputs = list(inputs)
        self.dropped: list[ev.Input] = []

    def matching(
        self, kind: type[A], action: str, fighter: str, purpose: str, dice: tuple[int, ...] = ()
    ) -> A | None:
        for old in self.inputs:
            if isinstance(old, kind) and _asked_for(old) == (action, fighter, purpose, dice):
                return old
        return None

    def next_for(self, combat: Combat) -> tuple[ev.Prompted | None, ev.Input] | None:
        """What to play now: an answer to an open prompt, or else the GM's next word if its time has come."""
        prompts = {(p.action, p.fighter, p.purpose, p.dice): p for p in combat.prompts.values()}
        rerolling = False
        for place, old in enumerate(self.inputs):
            if isinstance(old, ev.Intervened):
                overtaken = any(_asked_for(later) in prompts for later in self.inputs[place + 1 :])
                return (None, old) if not rerolling and (overtaken or _is_due(old, combat)) else None
            if isinstance(old, ev.Decided) and old.interrupts:
                cut = (p for p in prompts.values() if (p.action, p.purpose) == (old.action, old.interrupts))
                if not rerolling and (prompt := next(cut, None)):
                    return prompt, old
            elif prompt := prompts.pop(_asked_for(old), None):
                if not awaits_faces(old):
                    return prompt, old
                rerolling = True  # neither a later roll nor a later word may get in ahead of it
        return None

    def word_is_overdue(self, combat: Combat) -> bool:
        """Whether play has gone past the GM's next word and all before it, with no prompt to stop at."""
        for old in self.inputs:
            if not is_aside(old.action) and not _Turn.of(old.action).has_passed(combat):
                return False
            if isinstance(old, ev.Intervened):
                return True
        return False

    def use(self, old: ev.Input) -> None:
        self.inputs.remove(old)

    def drop(self, old: ev.Input) -> None:
        self.use(old)
        self.dropped.append(old)

    def drop_what_has_passed(self, combat: Combat) -> None:
        kept = list(self._still_wanted(combat))
        wanted = set(map(id, kept))
        self.dropped += [old for old in self.inputs if id(old) not in wanted]
        self.inputs = kept

    def _still_wanted(self, combat: Combat) -> Iterator[ev.Input]:
        open_actions = {prompt.action for prompt in combat.prompts.values()}
        words = {aside(old.entry) for old in self.inputs if isinstance(old, ev.Intervened)}
        for old in self.inputs:
            if isinstance(old, ev.Intervened) or old.action in words or old.action in open_actions:
                yield old
            elif not is_aside(old.action) and not (turn := _Turn.of(old.action)).has_passed(combat):
                # Only the GM's word could bring a fallen fighter back for a later round.
                fighter = combat.fighters.get(turn.fighter or old.fighter)
                if words or (fighter is not None and fighter.status == "up"):
                    yield old


def awaits_faces(old: ev.Input) -> bool:
    """A reroll stands in the carry as a roll with no faces."""
    return isinstance(old, ev.Rolled) and not old.faces


def _asked_for(old: ev.Input) -> tuple[str, str, str, tuple[int, ...]]:
    if isinstance(old, ev.Intervened):
        return old.action, "gm", old.purpose, ()
    return old.action, old.fighter, old.purpose, old.dice if isinstance(old, ev.Rolled) else ()


def _is_due(word: ev.Intervened, combat: Combat) -> bool:
    turn = _Turn.of(word.action)
    if not combat.prompts or turn.has_passed(combat):
        return True
    same_question = any(prompt.purpose == word.purpose for prompt in combat.prompts.values())
    return same_question and turn == _Turn.of(action_now(combat))
