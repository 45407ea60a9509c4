"""A character's career: every fight, rest and word that has made them what they are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from roundlog.events import campaign as ev
from roundlog.projections.campaign.state import CampaignState


class Step(NamedTuple):
    """One event of a career. `taken` is, for a settling, what each earlier stay counted as just then."""

    event: ev.Enrolled | ev.Returned | ev.DowntimePlayed | ev.Settled
    before: CampaignState
    state: ev.State
    taken: dict[int, ev.State]


class Stay:
    """A character's time in one fight. `took` is how they set out, unless they were enrolled from it."""

    def __init__(self, step: int, place: ev.Bookmark, took: ev.State | None, left: ev.State) -> None:
        self.step = step
        self.place = place  # how far the fight had got when it was last looked at
        self.took = took
        self.taken = left  # what the roster has taken from the fight
        self._seen = [(left, left)]
        self._places = [(left, place)]

    def counts_as(self, left: ev.State) -> ev.State:
        """A fight that is back at an outcome which the GM has settled counts as it did then."""
        return next((taken for seen, taken in reversed(self._seen) if seen == left), left)

    def place_of(self, left: ev.State) -> ev.Bookmark | None:
        """Where the fight first left them so, if the roster has seen that."""
        return next((place for seen, place in self._places if seen == left), None)

    def settle(self, event: ev.Settled) -> None:
        self.place = event.place
        self._places.append((event.left, event.place))
        if event.state:
            self.taken = self.counts_as(event.left)
        self._seen.append((event.left, self.taken))


class Career:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.stays: dict[str, Stay] = {}  # those that can still be amended, by their fights' uids
        self._all_stays: list[Stay] = []

    def taken(self) -> dict[int, ev.State]:
        """What each stay counts as, by its step."""
        return {stay.step: stay.taken for stay in self._all_stays}

    def stay_at(self, step: int) -> Stay:
        return next(stay for stay in self._all_stays if stay.step == step)

    def stay(self, place: ev.Bookmark, took: ev.State | None, left: ev.State) -> None:
        self.stays[place.fight] = stay = Stay(len(self.steps), place, took, left)
        self._all_stays.append(stay)


class Careers:
    """Everyone's, folded from the events on the campaign's live line."""

    def __init__(self, events: Iterable[ev.CampaignEvent] = ()) -> None:
        self.held = CampaignState()
        self.of: dict[str, Career] = defaultdict(Career)
        self.note(events)

    def note(self, events: Iterable[ev.CampaignEvent]) -> None:
        for event in events:
            before, self.held = self.held, self.held.after(event)
            match event:
                case ev.SetOut():  # someone whose joining was undone can join the same fight again
                    for id in event.characters:
                        self.of[id].stays.pop(event.fight, None)
                case ev.Enrolled(character=id) | ev.Returned(character=id):
                    if event.place:
                        took = before.members[id].state if isinstance(event, ev.Returned) else None
                        self.of[id].stay(event.place, took, event.state)
                    self.of[id].steps.append(Step(event, before, event.state, {}))
                case ev.DowntimePlayed():
                    for id, state in event.states.items():
                        self.of[id].steps.append(Step(event, before, state, {}))
                case ev.Settled(character=id) if stay := self.of[id].stays.get(event.place.fight):
                    stay.settle(event)
                    state = self.held.members[id].state
                    self.of[id].steps.append(Step(event, before, state, self.of[id].taken()))
