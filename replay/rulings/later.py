"""Later play: the choices, rolls and words from some entry on, gathered so that they can be played again."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.referee import Play
from roundlog.core.referee.actions import Action, Turn
from roundlog.core.referee.carry import Amendment, inputs_among
from roundlog.core.referee.referee import Start
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.entry import ENGINE, Entry
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat, fold
from roundlog.projections.record import rolls_among
from roundlog.projections.secrecy import first_played, lineups
from roundlog.replay.rulings.earlier import in_present_terms, with_closings_marked
from roundlog.replay.rulings.past import EventAt
from roundlog.replay.situation import Draft, Situation
from roundlog.replay.timeline import opening_of


class LaterPlay(NamedTuple):
    """Every input since the state of entry `onto`, with any that a ruling still holds."""

    onto: int
    start: Start
    inputs: list[ev.Input]

    def replayed(
        self,
        command: cmd.Stored,
        inputs: Sequence[ev.Input],
        now: Situation,
        amendment: Amendment | None = None,
        *,
        stops: bool = False,
    ) -> Draft:
        """The entry that plays other `inputs` in place of these."""
        play = now.referee.carry_over(
            command, self.start, inputs, now.dice, now.record.rolls, amendment, stops=stops
        )
        events, before = _without_passing_prompts(play.events), self.start.combat
        return Draft(command, events, before, fold(before.copy(), events), self.onto, now.record.head)

    def voided_by(self, draft: Draft) -> tuple[int, ...]:
        return tuple(sorted(rolls_among(self.inputs) - rolls_among([*draft.events, *draft.after.carry])))


class Since(NamedTuple):
    """Later play, and the one input in it that is ruled on."""

    later: LaterPlay
    at: int
    then: Combat  # the state just before that input

    @property
    def wrong(self) -> ev.Input:
        return self.later.inputs[self.at]

    def putting(self, *inputs: ev.Input) -> list[ev.Input]:
        """Later play, with these in place of the wrong input."""
        return [*self.later.inputs[: self.at], *inputs, *self.later.inputs[self.at + 1 :]]

    def rehearsed(self, now: Situation, at: int | None = None) -> Play:
        """Play as far as the wrong input, or another, so that the questions then open can be read."""
        return now.referee.rehearse(self.later.start, self.later.inputs[: self.at if at is None else at])


def since(place: EventAt, now: Situation, *, from_entry: int | None = None) -> Since:
    """The play since an event on the live line. `from_entry` takes in more of what came before it."""
    entries = line_after((from_entry or place.entry.seq) - 1, now.record.head, now)
    later, earlier = gathered(entries, now), place.entry.events[: place.at]
    before = [event for entry in entries if entry.seq < place.entry.seq for event in entry.events]
    at = len(inputs_among([*before, *earlier]))
    check_reach(len(later.inputs) - at - 1)
    return Since(later, at, fold(later.start.combat.copy(), [*before, *earlier]))


def with_spare_dice(since: Since, now: Situation) -> Since:
    """Add the engine's dice that a ruling dropped from that turn, so that ruling twice wins no new ones."""
    later = since.later
    waiting = list(_spare_dice(line_after(later.onto, now.record.head, now), since.wrong, later.inputs))
    inputs = list[ev.Input]()
    for old in reversed(later.inputs[since.at + 1 :]):
        # One that a word came just ahead of stays behind that word, which may still prevent it.
        behind = [roll for roll in waiting if _comes_just_ahead(old, roll)]
        waiting = [roll for roll in waiting if roll not in behind]
        inputs[:0] = [old, *behind]
    return since._replace(later=later._replace(inputs=[*later.inputs[: since.at + 1], *waiting, *inputs]))


def _comes_just_ahead(word: ev.Input, roll: ev.Rolled) -> bool:
    if not isinstance(word, ev.Intervened) or word.purpose != roll.purpose:
        return False
    given, asked = Action.of(word.action), Action.of(roll.action)
    return (given.turn, given.deed, given.attacks) == (asked.turn, asked.deed, asked.attacks)


def check_reach(inputs: int) -> None:
    if inputs > limits.RULING_REACH:
        raise Refusal(
            "over_limit",
            f"That is too far back: {inputs:,} choices, rolls and words have come since, "
            f"and a ruling can play {limits.RULING_REACH:,} again.",
            "Put its effects right with the GM's word, such as `heal`, or go back to its entry with undo.",
        )


def line_after(seq: int, head: int, now: Situation) -> list[Entry]:
    """The entries after one, on the line to `head`, oldest first.

    Dice that earlier rules rolled need not fit a resumed step, so for those it goes back to an open choice.
    Play that today's rules took up is taken up there again, and what came before stands.
    """
    entries = list[Entry]()
    for entry in now.timeline.line(head):
        if entry.seq <= seq:
            if entry.rules == now.referee.version or (entries and is_todays(entries[-1], now)):
                break
            then = now.timeline.combat_at(entry.seq)
            if not now.referee.must_migrate(then) or all(p.purpose == "turn" for p in then.prompts.values()):
                break
        entries.append(entry)
    return entries[::-1]


def gathered(entries: Sequence[Entry], now: Situation) -> LaterPlay:
    onto = entries[0].onto or 0
    combat = now.timeline.combat_at(onto)
    start, inputs = Start(combat, () if onto else opening_of(entries[0])), list[ev.Input]()
    other_rules = False
    for entry in entries:
        before, combat = combat, fold(combat.copy(), entry.events)
        other_rules = other_rules or now.referee.must_migrate(combat)
        inputs += _inputs_of(entry, before, combat)
    if not all(is_todays(entry, now) for entry in entries):
        # What a ruling holds is left out, or the question that it waits on would take the next die.
        inputs = in_present_terms(with_closings_marked(inputs, entries), start, now, other_rules=other_rules)
    return LaterPlay(onto, start, [*inputs, *combat.carry])


def is_todays(entry: Entry, now: Situation) -> bool:
    return (entry.engine, entry.rules) == (ENGINE, now.referee.version)


def with_origin(played: ev.Input, entry: int, lineup: Combat, asking: Combat, place: int = 0) -> ev.Input:
    """Note where an input was first played. `asking` has the prompts that were open then."""
    first = replace(first_played(played, entry, lineup), early=_is_early(played, asking), place=place)
    return replace(played, first=first)


def turn_of(played: ev.Input) -> Turn | None:
    """None for what the GM called for."""
    return None if is_aside(played.action) else Action.of(played.action).turn


def _without_passing_prompts(events: Sequence[ev.PlayEvent]) -> list[ev.PlayEvent]:
    """Leave out the prompts that old answers closed at once. Nobody saw them, and they are bulky.

    The last stays, since the next is numbered from it. So do those that `retract` and the GM's words go by.
    """
    opened = [e.prompt for e in events if isinstance(e, ev.Prompted) and not is_aside(e.action)]
    answers = (e for e in events if isinstance(e, ev.Rolled) or (isinstance(e, ev.Decided) and not e.sealed))
    passing = {each.prompt for each in answers}.intersection(opened[:-1])
    return [
        replace(e, prompt=0) if isinstance(e, ev.Decided | ev.Rolled) and e.prompt in passing else e
        for e in events
        if not (isinstance(e, ev.Prompted) and e.prompt in passing)
    ]


def _inputs_of(entry: Entry, before: Combat, after: Combat) -> Iterator[ev.Input]:
    """Each notes where it was first played, and what was kept from the players then."""
    events, asking, place = entry.events, before, 0
    for at, (event, lineup) in enumerate(zip(events, lineups(events, before, after), strict=True)):
        if isinstance(event, ev.Input) and inputs_among([event]):
            if event.first and event.first.early:  # a ruling may have taken away what it came ahead of
                early = _is_early(event, fold(before.copy(), events[:at]))
                event = replace(event, first=replace(event.first, early=early))
            yield event if event.first else with_origin(event, entry.seq, lineup, asking, place)
            asking = after  # what follows by itself is early only for what the entry leaves unanswered
            place += 1


def _is_early(played: ev.Input, asking: Combat) -> bool:
    return any(is_aside(each.action) and each.action != played.action for each in asking.prompts.values())


def _spare_dice(
    entries: Sequence[Entry], wrong: ev.Input, in_play: Sequence[ev.Input]
) -> Iterator[ev.Rolled]:
    """Each stays void, and stands ready to give its faces to a roll that replaces it."""

    def need(roll: ev.Rolled) -> object:
        asked = Action.of(roll.action)
        attack = asked.attacks if asked.number is None else asked.number
        return asked.turn, roll.fighter, roll.purpose, roll.dice, asked.deed, attack, asked.part

    def hangs_on_it(other: Turn | None) -> bool:
        """What is declared or rolled for a whole round bears on each of its turns."""
        if not (turn and other):
            return False
        is_for_the_round = not turn.fighter and wrong.purpose != "initiative"
        return other.round == turn.round if is_for_the_round else other == turn

    def in_the_turn(inputs: Iterable[ev.Input]) -> Iterator[ev.Rolled]:
        return (each for each in inputs if isinstance(each, ev.Rolled) and hangs_on_it(turn_of(each)))

    turn = turn_of(wrong)
    drops = (event for entry in entries for event in entry.events if isinstance(event, ev.Dropped))
    lost = list(in_the_turn(each for drop in drops for each in drop.inputs))
    met = set(map(need, in_the_turn(in_play))) if lost else set()
    taken = {
        number for each in in_play if isinstance(each, ev.Rolled) for number in (each.roll, each.replaces)
    }
    for roll in lost:
        number = roll.roll or roll.replaces
        if roll.source == "engine" and need(roll) not in met and number not in taken:
            met.add(need(roll))
            everything = tuple(range(len(roll.dice)))
            yield replace(roll, roll=0, draw=None, hidden=False, replaces=number, kept=everything, typed=())
