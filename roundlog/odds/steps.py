"""A fight's live line cut into steps: one for each turn, start of a round, or GM's word.

One entry can hold many steps, and a fight on automatic is a single entry. The log keeps no state from
inside an entry, so the referee plays that entry's inputs again as far as is needed.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice.drawing import NoDice
from roundlog.core.referee import Referee
from roundlog.core.referee.carry import inputs_among
from roundlog.core.simulation import Midfight, Opening, Position, controlled
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.loading import systems
from roundlog.projections.combat import Combat, fold
from roundlog.projections.narration import Line, narrate
from roundlog.projections.sight import Seat, Sight
from roundlog.replay.rulings import opening_of
from roundlog.replay.timeline import Timeline


class Mark(NamedTuple):
    """The end of a step: so many events into the entry at this place on the line."""

    place: int
    events: int
    round: int
    harm: float  # roughly how many fighters' worth of HP and standing changed hands in the step


class Steps:
    """Step 0 is the opening, before any die. The last is the state at the head."""

    def __init__(self, timeline: Timeline, head: int) -> None:
        self._timeline = timeline
        self._entries = list(timeline.line(head))[::-1]
        opened, *joined = opening_of(self._entries[0])
        assert isinstance(opened, ev.FightOpened)
        self._opening = Opening(opened, tuple(each for each in joined if isinstance(each, ev.FighterJoined)))
        self._referee = Referee(systems.load(opened.rules), opened)
        self._reached: dict[int, dict[int, Combat]] = defaultdict(dict)  # by entry, then by inputs played
        self.marks = [Mark(0, len(joined) + 1, 0, 0.0), *self._cut()]

    def entry(self, step: int) -> int:
        return self._entries[self.marks[step].place].seq

    def position(self, step: int) -> Position:
        """Without standing answers or later play held over, so that only the state of the fight counts."""
        if step == 0:
            return self._opening
        place, events, *_ = self.marks[step]
        entry = self._entries[place]
        if inputs_among(entry.events[events:]):
            combat = self._part_way(entry, inputs_among(entry.events[:events]))
        else:
            combat = self._timeline.combat_at(entry.seq)
        return Midfight(replace(controlled(combat, always=()), carry=()))

    def lines(self, step: int, seat: Seat) -> tuple[Line, ...]:
        """A step's narration, with each entry as that seat saw it."""
        start, end = self.marks[step - 1], self.marks[step]
        lines: list[Line] = []
        for place in range(start.place, end.place + 1):
            entry = self._entries[place]
            first, last = start.events * (place == start.place), end.events if place == end.place else None
            before = fold(self._timeline.combat_at(entry.onto or 0), entry.events[:first])
            sight = Sight(seat, fold(before.copy(), entry.events[first:last]))
            lines += narrate(sight.events(entry.events[first:last], before), sight, before, entry.by)
        return tuple(line for line in lines if line.kind != "record")

    def _part_way(self, entry: Entry, inputs: list[ev.Input]) -> Combat:
        """With nobody on automatic and no dice, play stops where the inputs do."""
        reached = self._reached[entry.seq]
        if not reached:
            reached[0] = self._before(entry)
        nearest = max(count for count in reached if count <= len(inputs))
        before = controlled(reached[nearest], auto=False, always=())
        later = [*(before.carry if nearest else ()), *inputs[nearest:]]
        reached[len(inputs)] = self._referee.carry_over(cmd.Uphold(0), before, later, NoDice(), 0).combat
        return reached[len(inputs)]

    def _before(self, entry: Entry) -> Combat:
        if entry.onto:
            return self._timeline.combat_at(entry.onto)
        joined = [replace(fighter, auto=False) for fighter in self._opening.fighters]
        return self._referee.open([self._opening.opened, *joined], NoDice()).combat

    def _cut(self) -> Iterator[Mark]:
        """A step needs a roll, a choice or a word, and ends where the next turn, round or word begins."""
        full: dict[str, int] = {}
        round, harm, has_input, after_word, end = 0, 0.0, False, False, (0, 0)
        for place, entry in enumerate(self._entries):
            for index, event in enumerate(entry.events):
                is_input = bool(inputs_among([event]))
                begins = isinstance(event, ev.TurnStarted | ev.RoundStarted | ev.Intervened)
                if has_input and (begins or (after_word and index == 0)):
                    yield Mark(*end, round, harm)
                    harm, has_input, after_word = 0.0, False, False
                has_input, end = has_input or is_input, (place, index + 1)
                match event:
                    case ev.RoundStarted():
                        round = event.round
                    case ev.Intervened():
                        after_word = True
                    case ev.FighterJoined():
                        full[event.fighter] = event.max_hp
                        harm += bool(round)
                    case ev.HpChanged():
                        harm += min(abs(event.change) / full[event.fighter], 1)
                    case ev.StatusChanged() | ev.SideChanged():
                        harm += 1
        if has_input:
            yield Mark(*end, round, harm)
