"""The docket: every ruling and request of a fight, which rulings stand, and which requests are open.

A ruling's id, and a request's, is the number of the entry that made it.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import vocabulary as ev


class Ruling(Struct, frozen=True):
    """An entry that ruled, or that went back to a blow, which has no `verdict`."""

    verdict: ev.Verdict | None
    after: int  # the latest such entry that had not been undone, or 0
    lifts: tuple[int, ...] = ()  # the rulings that it takes back


class Request(Struct, frozen=True):
    """A dispute, its roll and those that took that roll's place, and the rulings that have answered it."""

    dispute: ev.Disputed
    rolls: tuple[int, ...]
    answers: tuple[int, ...] = ()
    is_withdrawn: bool = False


class Docket(Struct, frozen=True):
    rulings: dict[int, Ruling] = {}
    requests: tuple[Request, ...] = ()
    void: frozenset[int] = frozenset()  # those of the requests' rolls that are out of play for now
    latest: tuple[tuple[int, int], ...] = ((0, 0),)  # from each of these entries on, the latest ruling

    def behind(self, seq: int | None = None) -> Iterator[int]:
        """The rulings that were not undone as of an entry, or now, latest first. Some may be taken back."""
        id = self.latest[-1 if seq is None else bisect_right(self.latest, (seq, seq)) - 1][1]
        while id:
            yield id
            id = self.rulings[id].after

    def standing(self, seq: int | None = None) -> frozenset[int]:
        behind = {id: self.rulings[id] for id in self.behind(seq)}
        lifted = {id for ruling in behind.values() for id in ruling.lifts}
        return (
            frozenset([id for id, ruling in behind.items() if ruling.verdict not in (None, "lift")]) - lifted
        )

    def answer_to(self, request: Request) -> int | None:
        """The standing ruling that has settled a request."""
        return max(self.standing().intersection(request.answers), default=None)

    def open_requests(self) -> Iterator[tuple[Request, int]]:
        """Each that is unanswered and about a roll in play, with that roll's present number."""
        standing = self.standing() if self.requests else frozenset()
        for request in self.requests:
            in_play = [roll for roll in request.rolls if roll not in self.void]
            if in_play and standing.isdisjoint(request.answers) and not request.is_withdrawn:
                yield request, in_play[-1]

    def after(self, event: ev.AnyEvent, seq: int) -> "Docket":
        """With one event of entry `seq` applied."""
        match event:
            case ev.Disputed():
                return self._asked(event, seq)
            case ev.RequestWithdrawn(request=id):
                asked = [replace(r, is_withdrawn=True) if r.dispute.id == id else r for r in self.requests]
                return replace(self, requests=tuple(asked))
            case ev.Ruled():
                ruled = self._made(seq, event.verdict, (event.entry,) if event.verdict == "lift" else ())
                return ruled._answered(event, seq)._moved(event.voided, event.restored)
            case ev.WentBack():
                return self._made(seq, None, event.lifted)._moved(event.voided)
            case ev.Undone() | ev.Redone():
                return self._from(seq, next(self.behind(event.to), 0))._moved(event.voided, event.restored)
            case ev.Dropped():
                return self._moved(each.roll for each in event.inputs if isinstance(each, ev.Rolled))
            case ev.Rolled(replaces=int(old)):
                heirs = [
                    replace(r, rolls=(*r.rolls, event.roll)) if old in r.rolls else r for r in self.requests
                ]
                return replace(self, requests=tuple(heirs))
        return self

    def _asked(self, dispute: ev.Disputed, seq: int) -> "Docket":
        requests = self.requests
        if not dispute.id:  # before requests had ids, one took the place of its sender's last on that roll
            requests = tuple(
                [r for r in requests if (r.dispute.roll, r.dispute.by) != (dispute.roll, dispute.by)]
            )
        return replace(self, requests=(*requests, Request(replace(dispute, id=seq), (dispute.roll,))))

    def _made(self, seq: int, verdict: ev.Verdict | None, lifts: tuple[int, ...]) -> "Docket":
        ruling = Ruling(verdict, self.latest[-1][1], lifts)
        return replace(self, rulings=self.rulings | {seq: ruling})._from(seq, seq)

    def _from(self, seq: int, latest: int) -> "Docket":
        return self if latest == self.latest[-1][1] else replace(self, latest=(*self.latest, (seq, latest)))

    def _answered(self, ruled: ev.Ruled, seq: int) -> "Docket":
        def is_settled(dispute: ev.Disputed) -> bool:
            return dispute.roll == ruled.roll if ruled.settles is None else dispute.id in ruled.settles

        requests = [
            replace(r, answers=(*r.answers, seq)) if is_settled(r.dispute) else r for r in self.requests
        ]
        return replace(self, requests=tuple(requests))

    def _moved(self, voided: Iterable[int], restored: Iterable[int] = ()) -> "Docket":
        asked_about = {roll for request in self.requests for roll in request.rolls}
        return replace(self, void=self.void.union(asked_about.intersection(voided)).difference(restored))
