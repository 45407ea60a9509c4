"""A fight's blows in play, each with the position that it left for the tactics to take over from.

One entry can hold many blows, and a fight on automatic is a single entry. The log keeps no state from
inside an entry, so the referee plays that entry's inputs again as far as is needed.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice.drawing import NoDice
from roundlog.core.referee import Referee
from roundlog.core.referee.carry import inputs_among
from roundlog.core.referee.referee import Start
from roundlog.core.simulation import Midfight, Opening, Position, controlled
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.loading import systems
from roundlog.projections.combat import Combat
from roundlog.projections.sight import GM, Seat, Sight
from roundlog.projections.story.blows import BlowView
from roundlog.projections.story.history import by_round
from roundlog.projections.story.model import Blow
from roundlog.replay.timeline import Timeline, opening_of


class _Mark(NamedTuple):
    """Where a blow ends: so many inputs into an entry."""

    entry: Entry
    inputs: int
    is_last: bool  # the entry has no more


class Positions:
    """`blows` are the GM's, and each is known here by its place among them.

    `seen` has those that the seat saw, in its own words and with their place among its own.
    """

    def __init__(self, timeline: Timeline, upto: int, seat: Seat) -> None:
        self._timeline = timeline
        self.blows: list[Blow] = []
        self._marks: list[_Mark] = []
        self.seen: dict[int, tuple[int, Blow]] = {}
        for blow, as_seen, mark in _marked(timeline, upto, seat):
            if as_seen:
                self.seen[len(self.blows)] = len(self.seen), as_seen
            self.blows.append(blow)
            self._marks.append(mark)
        opened, *joined = opening_of(self._marks[0].entry)
        assert isinstance(opened, ev.FightOpened)
        self._opening = Opening(opened, tuple(each for each in joined if isinstance(each, ev.FighterJoined)))
        self._referee = Referee(systems.load(opened.rules), opened)
        self._reached: dict[int, dict[int, Combat]] = defaultdict(dict)  # by entry, then by inputs played

    def entry(self, place: int) -> int:
        return self._marks[place].entry.seq

    def repeats(self, place: int) -> bool:
        """Whether nothing was rolled, chosen or ruled since the blow before, so that the chances stand."""
        if place == 0 or self._marks[place].entry is not self._marks[place - 1].entry:
            return False
        return self._marks[place].inputs == self._marks[place - 1].inputs

    def position(self, place: int) -> Position:
        """Without standing answers or later play held over, so that only the state of the fight counts."""
        entry, inputs, is_last = self._marks[place]
        if not entry.onto and not inputs:
            return self._opening
        if is_last:
            combat = self._timeline.combat_at(entry.seq)
        else:
            combat = self._part_way(entry, inputs_among(entry.events)[:inputs])
        return Midfight(replace(controlled(combat, always=()), carry=()))

    def _part_way(self, entry: Entry, inputs: list[ev.Input]) -> Combat:
        """With nobody on automatic and no dice, play stops where the inputs do."""
        reached = self._reached[entry.seq]
        if not reached:
            reached[0] = self._before(entry)
        nearest = max(count for count in reached if count <= len(inputs))
        if nearest < len(inputs):
            before = controlled(reached[nearest], auto=False, always=())
            later = [*(before.carry if nearest else ()), *inputs[nearest:]]
            reached[len(inputs)] = self._referee.rehearse(Start(before), later).combat
        return reached[len(inputs)]

    def _before(self, entry: Entry) -> Combat:
        if entry.onto:
            return self._timeline.combat_at(entry.onto)
        joined = [replace(fighter, auto=False) for fighter in self._opening.fighters]
        return self._referee.open([self._opening.opened, *joined], NoDice()).combat


def _marked(timeline: Timeline, upto: int, seat: Seat) -> Iterator[tuple[Blow, Blow | None, _Mark]]:
    inputs: dict[int, list[int]] = {}  # by entry, how many there have been as of each event
    for groups in by_round(frame.played for frame in timeline.live_frames(upto)):
        whole, view = BlowView(partial(Sight, GM)), BlowView(partial(Sight, seat))
        for group in groups:
            as_seen = view.blow(group)
            if blow := (seat.role != "gm" and whole.blow(group)) or as_seen:
                last = group.parts[-1]
                entry = last.played.entry
                if entry.seq not in inputs:
                    inputs[entry.seq] = list(accumulate(len(inputs_among([each])) for each in entry.events))
                so_far = inputs[entry.seq]
                yield blow, as_seen, _Mark(entry, so_far[last.place], so_far[last.place] == so_far[-1])
