"""Finding a roll, an action or a word on the live line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeGuard

from roundlog.core.referee.actions import Action
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import entry_of, is_aside
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal, impossible
from roundlog.projections.record import rolls_among
from roundlog.projections.secrecy import lineups
from roundlog.projections.sight import Sight
from roundlog.projections.story.grouping import is_out_of_turn, takes_up
from roundlog.replay.rulings.blows import places_of
from roundlog.replay.situation import Situation
from roundlog.replay.timeline import check_entry


class EventAt(NamedTuple):
    """Where an event is stored."""

    entry: Entry
    at: int

    @property
    def event(self) -> ev.AnyEvent:
        return self.entry.events[self.at]


class Past:
    """The live line, read backwards only as far as is needed."""

    def __init__(self, now: Situation) -> None:
        self._now = now
        self._line = now.timeline.line(now.record.head)
        self._entries: list[Entry] = []  # the latest first

    def roll(self, number: int) -> tuple[EventAt, ev.Rolled]:
        now, sight = self._now, self._now.sight
        made = 1 <= number <= now.record.rolls
        for place in self._backwards() if made else ():
            if isinstance(roll := place.event, ev.Rolled) and roll.roll == number:
                if sight.sees_all or (sight.knows(roll.fighter) and self._then(place).knows(roll.fighter)):
                    return place, roll
                break
        if not (sight.sees_all and made):
            # To a player, a hidden roll and a void one must look alike.
            hint = "The fight's log shows each roll's number."
            if now.combat.carry:
                hint = "A ruling is waiting for an answer. If the roll came later, try again after that."
            raise Refusal("no_such_roll", f"There is no roll r{number} in play.", hint)
        if number in rolls_among(now.combat.carry):
            hint = "Answer the open prompt, and rule on it once it is back in play."
            raise Refusal("void_roll", f"r{number} is waiting to be carried over an earlier ruling.", hint)
        rolls = (place.event for place in self._backwards() if isinstance(place.event, ev.Rolled))
        heir = next((f"r{roll.roll}, which" for roll in rolls if roll.replaces == number), "any roll that")
        hint = f"Bring it back with redo or undo, or rule on {heir} took its place."
        raise Refusal("void_roll", f"r{number} is void: it was undone, replaced or dropped.", hint)

    def _then(self, place: EventAt) -> Sight:
        """The sender's sight when an event was played, since a reveal does not reach back."""
        entry, timeline = place.entry, self._now.timeline
        before, after = timeline.combat_at(entry.onto or 0), timeline.combat_at(entry.seq)
        return Sight(self._now.sight.seat, next(islice(lineups(entry.events, before, after), place.at, None)))

    def entry(self, seq: int) -> EventAt:
        """What was sent in an entry, wherever rulings have carried it since."""
        check_entry(seq, self._now.record.seq)
        found = None
        for place in self._backwards(downto=seq):
            event = place.event
            if isinstance(event, ev.Intervened) and event.entry == seq:
                return place
            if isinstance(event, ev.Decided | ev.Rolled) and inputs_among([event]):
                first = event.first.entry if event.first else 0 if event.carried else place.entry.seq
                found = place if first == seq else found
        if found:
            return found
        if any(old.first and old.first.entry == seq for old in self._now.combat.carry):
            hint = "Answer the open prompt, and amend it once it is back in play."
            raise impossible(f"Entry {seq} is waiting to be carried over a ruling.", hint)
        hint = "Name a roll, or the entry of a choice or of the GM's word."
        raise impossible(f"Entry {seq} holds no choice, roll or word that is in play.", hint)

    def of(self, event: ev.AnyEvent) -> EventAt:
        return next(place for place in self._backwards() if place.event == event)

    def where(self, where: int | str) -> EventAt:
        """A roll, such as `r5`, a blow's id or an entry's number."""
        if re.fullmatch(cmd.BLOW_ID, str(where)):
            return self._blow(str(where))
        roll, entry = cmd.roll_or_entry(where)
        return self.entry(entry) if roll is None else self.roll(roll)[0]

    def _blow(self, id: str) -> EventAt:
        """The first thing that was chosen, rolled or said in it."""
        for seq, at in places_of(id, self._now):
            place = next(each for each in self._backwards() if (each.entry.seq, each.at) == (seq, at))
            if inputs_among([place.event]):
                return place
        raise impossible("Nothing was chosen, rolled or said in that blow.", "Name the blow after it.")

    def choice_before(self, place: EventAt) -> EventAt | None:
        """The latest choice of what to do in a turn."""
        earlier = self._backwards(before=place)
        return next(
            (e for e in earlier if isinstance(e.event, ev.Decided) and e.event.purpose == "turn"), None
        )

    def choices(self, place: EventAt) -> list[EventAt]:
        """Those behind a roll, such as a blow and its defence. Anything else is itself the choice."""
        return self.action(place, place.event)[1] if isinstance(place.event, ev.Rolled) else [place]

    def action(self, place: EventAt, roll: ev.Rolled) -> tuple[EventAt, list[EventAt]]:
        """Where a roll's action begins, and the choices made for it, the one that began it first."""
        if is_aside(roll.action):
            word = self.entry(entry_of(roll.action))
            return word, [word]
        turn, before, declared = Action.of(roll.action).turn, list[EventAt](), list[EventAt]()
        for earlier in self._backwards(before=place):
            event = earlier.event
            if isinstance(event, ev.RoundStarted):
                break
            if not _is_in_play(event):
                continue
            if turn.fighter and Action.of(event.action).turn == turn:
                before.insert(0, earlier)
                if isinstance(event, ev.Decided) and event.purpose == "turn":
                    break
            elif isinstance(event, ev.Decided) and _is_declared_by(event, turn.fighter, roll.fighter):
                declared.insert(0 if event.fighter == turn.fighter else len(declared), earlier)
        own = _own_to(place, [*before, place, *(self._rest_of_deed(place) if turn.fighter else ())])
        chosen = [each for each in own if isinstance(each.event, ev.Decided)]
        return own[0], chosen if is_out_of_turn(own[0].event) else declared + chosen

    def _rest_of_deed(self, place: EventAt) -> Iterator[EventAt]:
        """Such as the defence against an attack that has been rolled."""
        for entry in reversed(self._entries):
            if entry.seq < place.entry.seq:
                continue
            for at in range(place.at + 1 if entry is place.entry else 0, len(entry.events)):
                event = entry.events[at]
                if isinstance(event, ev.TurnStarted | ev.RoundStarted):
                    return
                if _is_in_play(event):
                    if isinstance(event, ev.Decided) and event.purpose == "turn":
                        return
                    yield EventAt(entry, at)

    def _backwards(self, *, before: EventAt | None = None, downto: int = 0) -> Iterator[EventAt]:
        for entry in self._read():
            if entry.seq < downto:
                return
            if before is None or entry.seq <= before.entry.seq:
                end = before.at if before and entry is before.entry else len(entry.events)
                yield from (EventAt(entry, at) for at in reversed(range(end)))

    def _read(self) -> Iterator[Entry]:
        yield from self._entries.copy()
        for entry in self._line:
            self._entries.append(entry)
            yield entry


def _is_in_play(event: ev.AnyEvent) -> TypeGuard[ev.Decided | ev.Rolled]:
    """A choice or a roll that the rules asked for, and not the GM."""
    is_answer = isinstance(event, ev.Decided | ev.Rolled) and not is_aside(event.action)
    return is_answer and bool(inputs_among([event]))


def _own_to(place: EventAt, deed: Iterable[EventAt]) -> list[EventAt]:
    """An action out of turn, and the one that it cuts into, each have choices and rolls of their own."""
    under_way: list[list[EventAt]] = [[]]
    own = under_way[0]
    for each in deed:
        if is_out_of_turn(each.event):
            under_way.append([])
        while len(under_way) > 1 and under_way[-1] and _resumes(each.event, under_way[-1][0].event):
            under_way.pop()
        under_way[-1].append(each)
        own = under_way[-1] if each is place else own
    return own


def _resumes(event: ev.AnyEvent, cut: ev.AnyEvent) -> bool:
    return isinstance(cut, ev.Decided) and _is_in_play(event) and takes_up(event, cut)


def _is_declared_by(choice: ev.Decided, *fighters: str) -> bool:
    return choice.fighter in fighters and not Action.of(choice.action).turn.fighter
