"""The rulings of a fight, and which choice, roll or word each was on."""

from collections.abc import Hashable

from roundlog.core.referee.carry import inputs_among
from roundlog.events import vocabulary as ev
from roundlog.replay.situation import Situation

CHANGING_NOTHING = ("uphold", "refuse")


class RulingsMade:
    """The rulings that have not been undone, and which input each was on."""

    def __init__(self, now: Situation) -> None:
        docket = now.record.docket
        self.standing = docket.standing()
        self.entries = {id: now.timeline.entry(id) for id in reversed(list(docket.behind()))}
        self.ruled = {
            id: e for id, entry in self.entries.items() for e in entry.events if type(e) is ev.Ruled
        }
        self._replaced: dict[int, int] = {}
        for entry in self.entries.values():
            held = [old for e in entry.events if isinstance(e, ev.CarryHeld | ev.Dropped) for old in e.inputs]
            self.learn([*inputs_among(entry.events), *held])
        self.learn([ruled.was for ruled in self.ruled.values() if ruled.was])

    def learn(self, inputs: list[ev.Input]) -> None:
        """Note which rolls took the place of which."""
        self._replaced |= {
            e.roll: e.replaces for e in inputs if isinstance(e, ev.Rolled) and e.roll and e.replaces
        }

    def key(self, played: ev.Input) -> Hashable:
        """What an input is known by, however it has been carried, amended or rolled again."""
        if isinstance(played, ev.Rolled):
            return self._first_number(played.roll or played.replaces or 0)
        if isinstance(played, ev.Intervened):
            return "word", played.entry
        first = played.first or ev.FirstPlayed(0)
        return played.fighter, played.purpose, first.entry, first.place

    def subject(self, id: int) -> Hashable:
        """The key of the input that a ruling changed, put in or took out."""
        ruled = self.ruled[id]
        if ruled.verdict in CHANGING_NOTHING:
            return None
        played = ruled.was or ruled.now
        return self.key(played) if played else self._first_number(ruled.roll)

    def on(self, key: Hashable, *verdicts: str) -> list[int]:
        return [
            id for id, ruled in self.ruled.items() if ruled.verdict in verdicts and self.subject(id) == key
        ]

    def _first_number(self, roll: int) -> int:
        while self._replaced.get(roll, roll) < roll:
            roll = self._replaced[roll]
        return roll
