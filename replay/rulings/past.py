"""Finding a roll, an action or a word on the live line, and gathering the play since."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeGuard

from msgspec.structs import replace

from roundlog.core.referee.actions import Action, Turn, action_now
from roundlog.core.referee.carry import inputs_among
from roundlog.core.referee.referee import Start
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal, impossible
from roundlog.projections.combat import Combat, fold
from roundlog.projections.record import rolls_among
from roundlog.projections.secrecy import first_played, lineups
from roundlog.projections.sight import Sight
from roundlog.projections.story.grouping import is_out_of_turn, takes_up
from roundlog.replay.situation import Situation
from roundlog.replay.timeline import check_entry, opening_of


class EventAt(NamedTuple):
    """Where an event is stored."""

    entry: Entry
    at: int

    @property
    def event(self) -> ev.AnyEvent:
        return self.entry.events[self.at]


class Since(NamedTuple):
    """The play from one entry to the head, ready to be played again."""

    entry: Entry
    before: Combat  # the state that the entry folds onto
    inputs: list[ev.Input]
    at: int  # among them, the one that is ruled on
    then: Combat  # the state just before that one

    def putting(self, *inputs: ev.Input) -> list[ev.Input]:
        """With these in place of the wrong one."""
        return [*self.inputs[: self.at], *inputs, *self.inputs[self.at + 1 :]]

    @property
    def start(self) -> Start:
        return Start(self.before, () if self.entry.onto else opening_of(self.entry))

    @property
    def wrong(self) -> ev.Input:
        return self.inputs[self.at]


class Past:
    """The live line, read backwards only as far as is needed."""

    def __init__(self, now: Situation, *, within_reach: bool) -> None:
        self._now = now
        self._line = now.timeline.line(now.record.head)
        self._entries: list[Entry] = []  # the latest first
        self._events = 0
        self._within_reach = within_reach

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
            hint = "`roundlog log` shows each roll's number."
            raise Refusal("no_such_roll", f"There is no roll r{number} in play.", hint)
        if number in rolls_among(now.combat.carry):
            hint = "Answer the open prompt, and rule on it once it is back in play."
            raise Refusal("void_roll", f"r{number} is waiting to be carried over an earlier ruling.", hint)
        hint = "Bring it back with redo or undo, or rule on the roll that took its place."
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
        hint = "Name a roll, or the entry of a choice or of the GM's word. Undo takes back a ruling."
        raise impossible(f"Entry {seq} holds no choice, roll or word that is in play.", hint)

    def of(self, event: ev.AnyEvent) -> EventAt:
        return next(place for place in self._backwards() if place.event == event)

    def where(self, where: int | str) -> EventAt:
        """A roll, such as `r5`, or an entry's number."""
        roll, entry = cmd.roll_or_entry(where)
        return self.entry(entry) if roll is None else self.roll(roll)[0]

    def choices(self, place: EventAt) -> list[EventAt]:
        """Those behind a roll, such as a blow and its defence. Anything else is itself the choice."""
        return self.action(place, place.event)[1] if isinstance(place.event, ev.Rolled) else [place]

    def action(self, place: EventAt, roll: ev.Rolled) -> tuple[EventAt, list[EventAt]]:
        """Where a roll's action begins, and the choices made for it, the one that began it first."""
        if is_aside(roll.action):
            word = self.entry(int(roll.action.split(":")[1]))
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

    def since(self, place: EventAt) -> Since:
        entries = [entry for entry in reversed(self._entries) if entry.seq >= place.entry.seq]
        combat = before = self._now.timeline.combat_at(place.entry.onto or 0)
        inputs: list[ev.Input] = []
        for entry in entries:
            after = fold(combat.copy(), entry.events)
            inputs += _inputs_of(entry, combat, after)
            combat = after
        earlier = place.entry.events[: place.at]
        then = fold(before.copy(), earlier)
        inputs, at = [*inputs, *combat.carry], len(inputs_among(earlier))
        inputs[at + 1 : at + 1] = _spare_dice(entries, inputs[at], inputs)
        return Since(place.entry, before, inputs, at, then)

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
            self._events += len(entry.events)
            if self._within_reach and self._events > limits.CARRIED_EVENTS:
                raise Refusal(
                    "over_limit",
                    f"A ruling reaches back {limits.CARRIED_EVENTS:,} events, and that is not among them.",
                    "Put its effects right with the GM's word, or go back there with undo.",
                )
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


def _spare_dice(
    entries: Sequence[Entry], wrong: ev.Input, in_play: Sequence[ev.Input]
) -> Iterator[ev.Rolled]:
    """The engine's dice that a ruling dropped from the same turn, so that ruling twice wins no new ones.

    Each stays void, and stands ready to give its faces to a roll that replaces it.
    """
    if is_aside(wrong.action):
        return

    def need(roll: ev.Rolled) -> object:
        asked = Action.of(roll.action)
        return roll.fighter, roll.purpose, roll.dice, asked.turn, asked.deed, asked.attacks

    turn = Action.of(wrong.action).turn
    drops = (event for entry in entries for event in entry.events if isinstance(event, ev.Dropped))
    lost = list(_rolls_in(turn, (each for drop in drops for each in drop.inputs)))
    met = {need(roll) for roll in _rolls_in(turn, in_play)} if lost else set()
    replaced = {each.replaces for each in in_play if isinstance(each, ev.Rolled)}
    for roll in lost:
        number = roll.roll or roll.replaces
        if roll.source == "engine" and need(roll) not in met and number not in replaced:
            met.add(need(roll))
            everything = tuple(range(len(roll.dice)))
            yield replace(roll, roll=0, draw=None, replaces=number, kept=everything, typed=())


def _rolls_in(turn: Turn, inputs: Iterable[ev.Input]) -> Iterator[ev.Rolled]:
    rolls = (each for each in inputs if isinstance(each, ev.Rolled) and not is_aside(each.action))
    return (roll for roll in rolls if Action.of(roll.action).turn == turn)


def _is_declared_by(choice: ev.Decided, *fighters: str) -> bool:
    return choice.fighter in fighters and not Action.of(choice.action).turn.fighter


def _inputs_of(entry: Entry, before: Combat, after: Combat) -> Iterator[ev.Input]:
    """Each notes where it was first played, and what was kept from the players then."""
    events = _in_present_terms(entry.events, before) if entry.format == 1 else entry.events
    asking = before
    for at, (event, lineup) in enumerate(zip(events, lineups(events, before, after), strict=True)):
        if isinstance(event, ev.Input) and inputs_among([event]):
            if event.first and event.first.early:  # a ruling may have taken away what it came ahead of
                early = _is_early(event, fold(before.copy(), events[:at]))
                event = replace(event, first=replace(event.first, early=early))
            yield event if event.first else with_origin(event, entry.seq, lineup, asking)
            asking = after  # what follows by itself is early only for what the entry leaves unanswered


def with_origin(played: ev.Input, entry: int, lineup: Combat, asking: Combat) -> ev.Input:
    """`asking` has the prompts that were open as it was played."""
    return replace(
        played, first=replace(first_played(played, entry, lineup), early=_is_early(played, asking))
    )


def _is_early(played: ev.Input, asking: Combat) -> bool:
    return any(is_aside(each.action) and each.action != played.action for each in asking.prompts.values())


def _in_present_terms(events: Sequence[ev.AnyEvent], before: Combat) -> list[ev.AnyEvent]:
    """The actions of format 1 do not tell the attacks of one turn apart."""
    combat, present = before.copy(), list[ev.AnyEvent]()
    for event in events:
        if isinstance(event, ev.Decided | ev.Rolled) and not is_aside(event.action):
            was = Action.of(event.action)
            involved = [event.fighter, *filter(None, was.others.split(","))]
            action = action_now(combat, involved, choosing=event.purpose == "turn")
            # Questions that were asked together are answered in any order, so their place cannot be told.
            if len(combat.prompts) <= 1 and Action.of(action)[:3] == was[:3]:
                event = replace(event, action=action)
        present.append(event)
        fold(combat, [event])
    return present
