"""Reading a chain of entries as a tree. Fights and campaigns are both read this way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar

from roundlog.events.entry import ChainEntry, Row, damaged
from roundlog.events.refusal import Refusal
from roundlog.projections.record import Record
from roundlog.replay.snapshots import EVERY


class _Snapshot(Protocol):
    @property
    def record(self) -> Record: ...


E = TypeVar("E", bound=ChainEntry)
S = TypeVar("S", bound=_Snapshot)


class ChainReader(ABC, Generic[E]):
    @abstractmethod
    def rows(self, after: int, upto: int | None) -> Iterator[Row]: ...

    @abstractmethod
    def read(self, row: Row) -> E: ...

    def damaged(self, seq: int, fault: str) -> Refusal:
        return damaged(seq, fault)

    def entry(self, seq: int) -> E:
        return next(self._entries(seq - 1, seq))[1]

    def line(self, head: int) -> Iterator[E]:
        """The entries whose events add up to the state at `head`, latest first."""
        window: dict[int, Row] = {}
        while head:
            if head not in window:
                # One alone at first: it may be a ruling, which skips those before it.
                after = max(head - EVERY, 0) if window else head - 1
                window = {row.seq: row for row in self.rows(after, head)}
            if head not in window:
                raise self.damaged(head, "is missing")
            entry = self.read(window[head])
            if entry.onto is None or not 0 <= entry.onto < head:
                raise self.damaged(head, "is not on the timeline")
            yield entry
            head = entry.onto

    def _back_to_snapshot(self, head: int, nearest: Callable[[int], S]) -> tuple[S, list[E]]:
        """The nearest snapshot on the line that leads to `head`, and the entries since, oldest first."""
        if head < 0:
            raise self.damaged(head, "is not on the timeline")
        known, since, line = nearest(head), list[E](), self.line(head)
        while head != known.record.head:
            if head < known.record.head:  # that snapshot is of another branch
                known = nearest(head)
                continue
            since.append(next(line))
            head = since[-1].onto or 0
        return known, since[::-1]

    def _entries(self, after: int, upto: int | None) -> Iterator[tuple[Row, E]]:
        if after == upto:
            return
        for row in self.rows(after, upto):
            after += 1
            if row.seq != after:
                raise self.damaged(after, "is missing")
            yield row, self.read(row)
        if upto is not None and after < upto:
            raise self.damaged(after + 1, "is missing")
