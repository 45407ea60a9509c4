"""A fight's blows along its timeline: as of any entry, and on either side of an undo or a ruling."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator

from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.projections.blows.grouping import Group, Grouping, Played
from roundlog.projections.combat import Combat, fold
from roundlog.replay.timeline import Frame, Timeline

Groups = dict[str, Group]

_KEPT = 8  # groupings, each of which holds on to a round's entries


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
        """`combat` is the state there, if it is known: a log that was restored may differ from memory."""
        if (kept := self._kept.get(head)) and (kept[0].after is combat or kept[0].after == combat):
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
        since = []
        for entry in self.timeline.line(head):
            if entry.seq <= start:
                break
            since.append(entry)
        grouping, groups = self.at(start), Groups()
        for played in self._played(since[::-1]):
            grouping = grouping.after(played)
            groups |= grouping.changed
        return groups

    def apart(self, one: int, other: int) -> tuple[Groups, Groups]:
        """The blows that two lines of play do not share, as each line has them."""
        heads, lines = [one, other], (self.timeline.line(one), self.timeline.line(other))
        while heads[0] != heads[1]:
            later = int(heads[1] > heads[0])
            heads[later] = next(lines[later]).onto or 0
        first, second = self.between(heads[0], one), self.between(heads[0], other)
        shared = self.begun_by(heads[0], first | second)
        return shared | first, shared | second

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
        return next(self._played([entry]))

    def replaced_by(self, ruling: Entry, left: Combat) -> Groups:
        """The blows that a ruling set out to play again, with those still held in the state that it left."""
        head = ruling.back or 0
        groups = self.between(ruling.onto or 0, head)
        if left.carry and (earlier := self.ruling_behind(self.timeline.entry(head))):
            held = self.replaced_by(earlier, self.timeline.combat_at(earlier.back or 0))
            played = self.between(earlier.onto or 0, head)
            return {id: each for id, each in held.items() if id not in played or id in groups} | groups
        return groups

    def whole(self, upto: int) -> Iterator[tuple[list[Frame], list[Group]]]:
        """The line in play at an entry, a round or so at a time: further frames, and the blows now over."""
        grouping, frames, groups = Grouping(), list[Frame](), Groups()
        for frame in self.timeline.live_frames(upto):
            grouping = grouping.after(played_in(frame))
            frames.append(frame)
            groups |= grouping.changed
            if len(groups) > len(grouping.groups):
                yield frames, [groups.pop(id) for id in list(groups) if id not in grouping.groups]
                frames = []
        yield frames, list(groups.values())

    def _played(self, line: Iterable[Entry]) -> Iterator[Played]:
        combat = None
        for entry in line:
            before = combat or self.timeline.combat_at(entry.onto or 0)
            combat = fold(before.copy(), entry.events)
            yield Played(entry, before, combat)

    def _keep(self, played: Played, grouping: Grouping) -> None:
        with self._lock:
            self._kept[played.entry.seq] = played, grouping
            while len(self._kept) > _KEPT:
                self._kept.popitem(last=False)


def rewrites(entry: Entry) -> bool:
    """Whether it plays an earlier part of the fight again, as a ruling does."""
    return entry.onto is not None and entry.back is not None and entry.onto < entry.back


def played_in(frame: Frame) -> Played:
    return Played(frame.entry, frame.before, frame.after.combat)
