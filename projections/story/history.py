"""A fight's blows along its timeline: as of any entry, and on either side of an undo or a ruling."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Protocol

from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.projections.combat import Combat, fold
from roundlog.projections.story.grouping import Group, Grouping, Played, in_order

Groups = dict[str, Group]

_KEPT = 8  # groupings, each of which holds on to a round's entries


class Timeline(Protocol):
    """What a story needs of a fight's tree of play."""

    def entry(self, seq: int) -> Entry: ...
    def line(self, head: int) -> Iterator[Entry]: ...
    def head_at(self, seq: int) -> int: ...
    def combat_at(self, head: int) -> Combat: ...


class BlowHistory:
    """It remembers the latest few entries, so that following a fight costs one step for each."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._kept: OrderedDict[int, tuple[Played, Grouping]] = OrderedDict()
        self._lock = threading.Lock()

    def after(self, played: Played, *, written: bool = True) -> Grouping:
        """The round's blows as of an entry on the timeline."""
        entry = played.entry
        if (kept := self._kept.get(entry.seq)) and kept[0].entry.nonce == entry.nonce:
            return kept[1]
        grouping = self.at(entry.onto or 0, played.before).after(played)
        if written:
            self._keep(played, grouping)
        return grouping

    def at(self, head: int, combat: Combat | None = None) -> Grouping:
        """`combat` is the state there, if it is known."""
        if kept := self._recall(head, combat):
            return kept[1]
        since = []
        for entry in self.timeline.line(head):
            since.append(entry)
            if any(type(event) is ev.RoundStarted for event in entry.events):
                break
        grouping = Grouping()
        for played in self._played(since[::-1]):
            grouping = grouping.after(played)
        return grouping

    def between(self, start: int, head: int) -> Groups:
        """The blows begun or changed after `start` on the line to `head`, as they stand there."""
        if (kept := self._recall(head)) and kept[0].entry.onto == start:
            return kept[1].changed.copy()
        since = list(takewhile(lambda entry: entry.seq > start, self.timeline.line(head)))
        grouping, groups = self.at(start), Groups()
        for played in self._played(since[::-1]):
            grouping = grouping.after(played)
            groups |= grouping.changed
            if played.entry.seq == head:
                self._keep(played, grouping)
        return groups

    def fork(self, one: int, other: int) -> int:
        """The latest entry that two lines of play share."""
        heads, lines = [one, other], (self.timeline.line(one), self.timeline.line(other))
        while heads[0] != heads[1]:
            later = int(heads[1] > heads[0])
            heads[later] = next(lines[later]).onto or 0
        return heads[0]

    def apart(self, one: int, other: int) -> tuple[Groups, Groups]:
        """The blows that two lines of play do not share, as each line has them."""
        fork = self.fork(one, other)
        first, second = self.between(fork, one), self.between(fork, other)
        shared = self.begun_by(fork, first | second)
        return shared | first, shared | second

    def holding(self, head: int, is_wanted: Callable[[ev.AnyEvent], bool]) -> Group | None:
        """The blow with the latest such event on the line to `head`."""
        end = head  # no blow outlasts its round
        for entry in self.timeline.line(head):
            if any(is_wanted(event) for event in entry.events):
                groups = self.between(entry.onto or 0, end).values()
                return next((g for g in groups if any(is_wanted(p.event) for p in g.parts)), None)
            if any(type(event) is ev.RoundStarted for event in entry.events):
                end = entry.seq
        return None

    def with_roll(self, head: int, roll: int) -> Group | None:
        return self.holding(head, lambda event: type(event) is ev.Rolled and event.roll == roll)

    def ruled_on(self, ruling: Entry, ruled: ev.Ruled) -> Group | None:
        """The blow that a ruling changes, as it was just before."""
        was, head = ruled.was, ruling.back or 0

        def is_it(event: ev.AnyEvent) -> bool:
            if isinstance(was, ev.Intervened):
                return type(event) is ev.Intervened and event.entry == was.entry
            if type(event) is not ev.Decided or not isinstance(was, ev.Decided):
                return False
            return (event.fighter, event.action, event.option) == (was.fighter, was.action, was.option)

        if ruled.verdict == "insert":
            return None
        return (
            self.holding(head, is_it)
            if isinstance(was, ev.Decided | ev.Intervened)
            else self.with_roll(head, ruled.roll)
        )

    def played(self, seq: int) -> Played:
        """An entry on the timeline, with the states on either side of it."""
        kept = self._recall(seq)
        return kept[0] if kept else next(self._played([self.timeline.entry(seq)]))

    def begun_by(self, head: int, later: Groups) -> Groups:
        """Those of some later blows that had begun by an entry, as they stood there."""
        return {id: group for id, group in self.at(head).groups.items() if id in later}

    def ruling_behind(self, entry: Entry) -> Entry | None:
        """The latest entry up to this one that rewrote play."""
        if rewrites(entry):
            return entry
        return next(filter(rewrites, self.timeline.line(entry.onto or 0)), None)

    def ruling_between(self, one: int, other: int) -> Played | None:
        """The ruling that is the only step from one of two heads to the other, if that is so."""
        entry = self.timeline.entry(max(one, other))
        if entry.back != min(one, other) or not any(type(event) is ev.Ruled for event in entry.events):
            return None
        return self.played(entry.seq)

    def replaced_by(self, ruling: Entry, left: Combat) -> Groups:
        """The blows that a ruling set out to play again, with those still held in the state that it left."""
        head = ruling.back or 0
        groups = self.between(ruling.onto or 0, head)
        if left.carry and (earlier := self.ruling_behind(self.timeline.entry(head))):
            held = self.replaced_by(earlier, self.timeline.combat_at(earlier.back or 0))
            played = self.between(earlier.onto or 0, head)
            return {id: each for id, each in held.items() if id not in played or id in groups} | groups
        return groups

    def _played(self, line: Iterable[Entry]) -> Iterator[Played]:
        combat = None
        for entry in line:
            if combat is None:
                kept = self._recall(entry.onto or 0)
                combat = kept[0].after if kept else self.timeline.combat_at(entry.onto or 0)
            before, combat = combat, fold(combat.copy(), entry.events)
            yield Played(entry, before, combat)

    def _recall(self, head: int, combat: Combat | None = None) -> tuple[Played, Grouping] | None:
        """It is checked against the log, which may have been restored from a backup since."""
        if (kept := self._kept.get(head)) is None:
            return None
        is_sound = kept[0].after is combat or kept[0].entry.nonce == self.timeline.entry(head).nonce
        return kept if is_sound else None

    def _keep(self, played: Played, grouping: Grouping) -> None:
        with self._lock:
            self._kept[played.entry.seq] = played, grouping
            while len(self._kept) > _KEPT:
                self._kept.popitem(last=False)


def rewrites(entry: Entry) -> bool:
    """Whether it plays an earlier part of the fight again, as a ruling does."""
    return entry.onto is not None and entry.back is not None and entry.onto < entry.back


def by_round(line: Iterable[Played]) -> Iterator[list[Group]]:
    """The blows of a whole line of play in order, given out as each round is over."""
    grouping, groups = Grouping(), Groups()
    for played in line:
        grouping = grouping.after(played)
        groups |= grouping.changed
        if len(groups) > len(grouping.groups):
            yield in_order([groups.pop(id) for id in list(groups) if id not in grouping.groups])
    yield in_order(groups.values())
