"""What becomes of each blow in play, in one of the ways that a ruling can turn out."""

from collections.abc import Hashable, Iterable
from itertools import takewhile
from typing import Literal, NamedTuple

from roundlog.core.referee.actions import Action, Turn
from roundlog.core.referee.carry import inputs_among
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.entry import ENGINE
from roundlog.events.happenings import Saved
from roundlog.projections.story.grouping import Group, in_order
from roundlog.projections.story.history import BlowHistory
from roundlog.replay.rulings.forecasts import Ending
from roundlog.replay.rulings.later import gathered, is_todays, line_after, turn_of
from roundlog.replay.situation import Situation

Befalls = Literal["gone", "chosen again", "changed", "open"]


class BlowResult(NamedTuple):
    """What came of a blow, leaving out the running totals that an earlier change would shift."""

    hits: tuple[bool, ...] = ()
    saves: tuple[bool, ...] = ()
    harm: tuple[tuple[str, int], ...] = ()  # to each fighter; healing is less than 0
    statuses: tuple[tuple[str, str], ...] = ()
    conditions: tuple[tuple[str, str], ...] = ()
    targets: tuple[str, ...] = ()  # of its attacks

    @property
    def fallen(self) -> set[str]:
        return {fighter for fighter, status in self.statuses if status != "up"}

    @property
    def damage(self) -> int:
        return sum(amount for _, amount in self.harm)


class Outcome(NamedTuple):
    befalls: Befalls | None  # None if the blow stays as it is
    was: BlowResult
    now: BlowResult
    dice_kept: int = 0  # for the new choice


class Fates:
    """The blows that are in play after entry `onto`, each known by the choices, rolls and words in it."""

    def __init__(self, onto: int, now: Situation) -> None:
        self._onto, self._now = onto, now
        entries = takewhile(lambda entry: entry.seq > onto, now.timeline.line(now.record.head))
        keys: dict[tuple[int, int], Hashable] = {}
        events: list[tuple[ev.AnyEvent, Hashable]] = []
        for entry in reversed(list(entries)):
            nth = 0
            for place, event in enumerate(entry.events):
                if isinstance(event, ev.Input) and inputs_among([event]):
                    keys[entry.seq, place], nth = (
                        _key(event, event.first or ev.FirstPlayed(entry.seq, place=nth)),
                        nth + 1,
                    )
                events.append((event, keys.get((entry.seq, place))))
        self._were = _by_cause(events)
        self.groups: dict[str, Group] = {}
        self._keys: dict[str, list[Hashable]] = {}
        self._begun: set[str] = set()  # before `onto`, and so never wholly gone
        for group in in_order(BlowHistory(now.timeline).between(onto, now.record.head).values()):
            own = [keys[at] for part in group.parts if (at := (part.played.entry.seq, part.place)) in keys]
            if own and group.sort != "round":
                self.groups[group.id], self._keys[group.id] = group, own
                if any(part.played.entry.seq <= onto for part in group.parts):
                    self._begun.add(group.id)

    def holding(self, played: ev.Input | None) -> str | None:
        key = _key(played, played.first) if played and played.first else None
        return next((id for id, keys in self._keys.items() if key in keys), None)

    def in_ending(self, ending: Ending) -> dict[str, Outcome]:
        are = _by_cause((event, _key_in(event)) for event in ending.events)
        dropped = _dropped_in(ending.events)
        held = set(map(_key_in, ending.after.carry)) - dropped  # some is held only until it lapses
        asked = {(fork.prompt.fighter, fork.prompt.action) for fork in ending.forks}
        asked |= {(e.fighter, e.action) for e in ending.events if isinstance(e, ev.Decided) and not e.first}
        asked |= {(prompt.fighter, prompt.action) for prompt in ending.after.prompts.values()}
        outcomes, chosen_again = {}, set[Turn]()
        for id, keys in self._keys.items():
            was, now = (_result(e for key in keys for e in each.get(key, ())) for each in (self._were, are))
            if _is_of_an_earlier_engine(self.groups[id]):
                now = _as_then_recorded(now, was, [e for key in keys for e in self._were.get(key, ())])
            choice = next(
                (part.event for part in self.groups[id].parts if type(part.event) is ev.Decided), None
            )
            if ending.forks and keys[0] in held and keys[0] not in are:
                outcomes[id] = Outcome(None, was, was)  # the try gave up short of it
            elif keys[0] in are or keys[0] in held or id in self._begun:
                outcomes[id] = Outcome(None if was == now else "changed", was, now)
            elif (
                choice
                and keys[0] in dropped
                and (choice.fighter, choice.action) in asked
                and not choice.interrupts
            ):
                chosen_again |= set(filter(None, [self._turn_of(id)]))
                rolls = [p.event for p in self.groups[id].parts if type(p.event) is ev.Rolled]
                outcomes[id] = Outcome(
                    "chosen again", was, now, sum(len(r.dice) for r in rolls if r.fighter == choice.fighter)
                )
            elif self._turn_of(id) in chosen_again and not any(key in are for key in keys):
                outcomes[id] = Outcome("open", was, now)  # it is gone only if the new choice is to pass
            else:
                outcomes[id] = Outcome("changed" if any(key in are for key in keys) else "gone", was, now)
        return outcomes

    def under_todays_rules(self) -> tuple[list[str], bool]:
        """The blows that earlier rules played, and that come out otherwise merely by being played again.

        With them comes whether today's rules stop on the way, for a die or an answer that is new.
        """
        now = self._now
        entries = line_after(self._onto, now.record.head, now)
        if all(is_todays(entry, now) for entry in entries):
            return [], False
        later = gathered(entries, now)
        again = now.referee.rehearse(later.start, later.inputs)
        waiting = set(map(_key_in, again.combat.carry))  # for a new question, so their results are unknown
        outcomes = self.in_ending(Ending(tuple(again.events), again.combat))
        dropped = _dropped_in(again.events)
        changed = [
            id
            for id, keys in self._keys.items()
            if outcomes[id].befalls and (waiting.isdisjoint(keys) or keys[0] in dropped)
        ]
        return changed, bool(waiting - dropped - set(map(_key_in, now.combat.carry)))

    def _turn_of(self, id: str) -> Turn | None:
        """None before the round's first turn, where each fighter declares for themselves."""
        turn = turn_of(inputs_among(part.event for part in self.groups[id].parts)[0])
        return turn if turn and turn.fighter else None


def _is_of_an_earlier_engine(blow: Group) -> bool:
    return any(part.played.entry.engine < ENGINE for part in blow.parts)


def _as_then_recorded(now: BlowResult, was: BlowResult, events: Iterable[ev.AnyEvent]) -> BlowResult:
    """An earlier engine showed saves only in what came of them, and kept some conditions as facts."""
    facts = {(each.fighter, each.key) for each in events if type(each) is ev.FactSet}
    conditions = [each for each in now.conditions if each in was.conditions or each not in facts]
    return now._replace(saves=now.saves if was.saves else (), conditions=tuple(conditions))


def _key(played: ev.Input, first: ev.FirstPlayed) -> Hashable:
    if isinstance(played, ev.Intervened):
        return played.entry
    return (
        first.entry,
        first.place,
        played.purpose,
        None if is_aside(played.action) else Action.of(played.action).turn,
    )


def _key_in(event: ev.AnyEvent) -> Hashable:
    return _key(event, event.first) if isinstance(event, ev.Input) and event.first else None


def _dropped_in(events: Iterable[ev.AnyEvent]) -> set[Hashable]:
    return {_key_in(old) for event in events if isinstance(event, ev.Dropped) for old in event.inputs}


def _by_cause(events: Iterable[tuple[ev.AnyEvent, Hashable]]) -> dict[Hashable, list[ev.AnyEvent]]:
    """The events that follow each old input. Those of a new roll or answer go with the last old one.

    Where attacks are all rolled before any is settled, each result goes back to its own roll.
    """
    found: dict[Hashable, list[ev.AnyEvent]] = {}
    following: list[ev.AnyEvent] = []
    unsettled: dict[str, list[ev.AnyEvent]] = {}  # what follows each attacker's roll
    for event, key in events:
        if key is not None:
            following = found.setdefault(key, [])
        elif isinstance(event, ev.TurnStarted | ev.RoundStarted | ev.Migrated) or (
            type(event) is ev.Decided and event.purpose == "turn"
        ):
            following = []
        elif type(event) is ev.AttackResolved:
            is_anothers = any(following is each for each in unsettled.values())
            following = unsettled.pop(event.attacker, [] if is_anothers else following)
        elif type(event) is ev.StatusChanged and _has_closed(following):
            following = []  # such as falling as the round ends, of a wound from earlier in it
        if type(event) is ev.Rolled and event.purpose == "attack":
            own = following if key else unsettled.get(event.fighter, following)  # it may be a reroll
            following = unsettled[event.fighter] = own
        elif type(event) is ev.Decided and event.purpose == "turn":
            unsettled.pop(event.fighter, None)
        following.append(event)
    return found


def _has_closed(events: list[ev.AnyEvent]) -> bool:
    """Whether nothing but bookkeeping has come since the end of a go."""
    last = next((each for each in reversed(events) if type(each) is not ev.FactSet), None)
    return type(last) is ev.PhaseEntered and last.phase == "repeat"


def _result(events: Iterable[ev.AnyEvent]) -> BlowResult:
    all_of_them = list(events)
    return BlowResult(
        tuple([each.hit for each in all_of_them if isinstance(each, ev.AttackResolved)]),
        tuple([each.passed for each in all_of_them if isinstance(each, Saved)]),
        tuple(
            [
                (e.fighter, e.absorbed + e.excess - e.change)
                for e in all_of_them
                if isinstance(e, ev.HpChanged)
            ]
        ),
        tuple([(e.fighter, e.status) for e in all_of_them if isinstance(e, ev.StatusChanged)]),
        tuple(sorted([(e.fighter, e.condition.name) for e in all_of_them if type(e) is ev.ConditionAdded])),
        tuple([each.target for each in all_of_them if isinstance(each, ev.AttackResolved)]),
    )
