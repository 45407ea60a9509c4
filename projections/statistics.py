"""Counting what happened: blows and damage along one line of play, and rolls across them all."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from roundlog.events import vocabulary as ev
from roundlog.events.actions import aside
from roundlog.events.entry import Entry
from roundlog.events.purposes import Gift
from roundlog.projections.sight import Seen

_DEALT = get_args(Gift)


def counted_in(event: Seen) -> Iterator[tuple[str, str, int]]:
    """What an event adds, and to which figure of which fighter."""
    if isinstance(event, ev.AttackResolved):
        yield event.attacker, "attacks", 1
        yield event.attacker, "hits", event.hit
        yield event.target, "defences", event.defended
        yield event.target, "stopped", event.defended and not event.hit
    elif (
        isinstance(event, ev.HpChanged) and not event.outright and (damage := event.excess - event.change) > 0
    ):
        yield event.fighter, "damage_taken", damage
        if event.by is not None:
            yield event.by, "damage_dealt", damage


def nobodys_rolls(events: Iterable[Seen]) -> Iterator[int]:
    """Those of amounts that the GM dealt from nobody, which the log files under their first victim."""
    words = set()
    for event in events:
        if isinstance(event, ev.Intervened) and not getattr(event.command, "from_", None):
            words.add(aside(event.entry))
        elif isinstance(event, ev.Rolled) and event.action in words and event.purpose in _DEALT:
            yield event.roll


class BookedRoll(NamedTuple):
    entry: int
    round: int
    roll: ev.Rolled
    void: bool = True
    replaced_by: int | None = None


class RollBook:
    """Fold every entry into it, in the order written."""

    def __init__(self) -> None:
        self._onto: dict[int, int] = {}
        self._rolls: dict[int, list[BookedRoll]] = {}  # by entry
        self._carried: dict[int, list[int]] = {}  # the numbers of those that each carried over, seen or not

    def note(self, entry: Entry, round: int, events: Iterable[Seen]) -> bool:
        """Whether the viewer's `events` hold a roll. `round` is that of the state that they fold onto."""
        seq = entry.seq
        if entry.onto is not None:
            self._onto[seq] = entry.onto
        self._carried[seq] = [e.roll for e in entry.events if isinstance(e, ev.Rolled) and e.carried]
        for event in events:
            if isinstance(event, ev.RoundStarted):
                round = event.round
            elif isinstance(event, ev.Rolled):
                self._rolls.setdefault(seq, []).append(BookedRoll(seq, round, event))
        return seq in self._rolls

    def as_of(self, head: int) -> list[BookedRoll]:
        """Each roll once, with the entry that first made it, when play stands at `head`."""
        booked: dict[int, BookedRoll] = {}
        for each in (each for rolls in self._rolls.values() for each in rolls):
            booked.setdefault(each.roll.roll, each)
        replacements = {each.roll.replaces: number for number, each in booked.items()}
        while head:
            # A roll that was made in the open still stands when a ruling hides its maker.
            for number in booked.keys() & self._carried[head]:
                booked[number] = booked[number]._replace(void=False)
            for live in self._rolls.get(head, ()):
                number = live.roll.roll
                booked[number] = live._replace(entry=booked[number].entry, void=False)
                replacements[live.roll.replaces] = number
            head = self._onto[head]
        return [
            each._replace(replaced_by=replacements.get(number) if each.void else None)
            for number, each in sorted(booked.items())
        ]
