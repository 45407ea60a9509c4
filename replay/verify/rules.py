"""Playing each recorded command again, with its recorded dice, to see that the same events come of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest

import msgspec

from roundlog.core import forms, muster
from roundlog.core.kit import Choice, Decision, Option
from roundlog.core.names import slug
from roundlog.core.referee import Referee
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.sight import GM
from roundlog.replay.clerk import Clerk, Draft
from roundlog.replay.rulings import opening_of
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Timeline
from roundlog.replay.verify.dice import is_drawn
from roundlog.replay.verify.findings import Unchecked, Unsound, counted

LoadRules = Callable[[str], muster.AnyRules]

_encode = msgspec.json.Encoder(order="deterministic").encode
_PASSING_FAULTS = ("store_fault", "log_busy", "log_closed", "no_log")
_SHOWN = 400  # characters of an event, in a fault's detail


class _RulesAbsent(Exception):
    """The clerk has done all that it can without a referee."""


class _Recording:
    """Stands in for the dice, and for the tactics, which may have changed since."""

    def __init__(self, events: Sequence[ev.AnyEvent] = ()) -> None:
        self._rolls = (e for e in events if isinstance(e, ev.Rolled) and is_drawn(e))
        self._choices = (
            e for e in events if isinstance(e, ev.Decided) and e.automatic == "tactic" and not e.carried
        )
        self.lacks_dice = False

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
        roll = next(self._rolls, None)
        if roll is None or roll.dice != tuple(dice):
            self.lacks_dice = True
            return None
        return roll.faces, roll.draw or 0

    def choose(self) -> Choice:
        decided = next(self._choices, None)
        if decided is None:
            raise Refusal("damaged_log", "A decision by the tactics is missing.", "Go back to a backup.")
        return Choice(decided.option, **decided.values)


class RulesCheck:
    def __init__(self, timeline: Timeline, load: LoadRules) -> None:
        self._timeline = timeline
        self._load = load
        self._referee: Referee | None = None
        self._recording = _Recording()
        self.unchecked: list[Unchecked] = []

    @property
    def replays(self) -> bool:
        return self._referee is not None

    def check(self, moment: Moment, entry: Entry) -> None:
        """The entry that follows a moment."""
        self._recording = _Recording(entry.events)
        clerk = Clerk(self._timeline, moment, self._need_referee, self._recording, GM, entry.by)
        try:
            if isinstance(entry.command, cmd.Start):
                self._open(opening := opening_of(entry))
                draft = clerk.open(opening)
            else:
                draft = clerk.draft(entry.command)
        except _RulesAbsent:
            return
        except Refusal as refusal:
            if refusal.code in _PASSING_FAULTS:
                raise
            raise Unsound("rules", "records something that the rules refuse", refusal.message) from None
        _compare(draft, entry)
        if self._recording.lacks_dice:
            raise Unsound("rules", "lacks an engine roll that the rules call for")

    def _need_referee(self) -> Referee:
        if self._referee is None:
            raise _RulesAbsent
        return self._referee

    def _tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return self._recording.choose()

    def _open(self, opening: Sequence[ev.PlayEvent]) -> None:
        fighters = [event for event in opening if isinstance(event, ev.FighterJoined)]
        if len(opening) != len(fighters) + 1 or not isinstance(opened := opening[0], ev.FightOpened):
            raise Unsound("timeline", "does not open one fight")
        if any(fighter.origin for fighter in fighters):
            words = "The HP and state that survivors brought from an earlier fight."
            self.unchecked.append(Unchecked("survivors", words))
        try:
            rules = self._load(opened.rules)
        except Refusal:
            self._go_without(f"{quoted(opened.rules)} is not installed, or does not load")
            return
        if rules.version != opened.version:  # one that can play on from it may still have mended a rule
            self._go_without(f"it began in version {opened.version} of {rules.name}, not {rules.version}")
            return
        if fault := next(_opening_faults(rules, opened, fighters), None):
            raise Unsound("rules", "opens a fight that the rule system would not accept", fault)
        self._referee = Referee(rules, opened, self._tactic)

    def _go_without(self, why: str) -> None:
        self.unchecked.append(Unchecked("rules_absent", f"Whether the rules give these events: {why}."))


def _opening_faults(
    rules: muster.AnyRules, opened: ev.FightOpened, fighters: Sequence[ev.FighterJoined]
) -> Iterator[str]:
    if not len({fighter.fighter for fighter in fighters}) == len(fighters) <= limits.FIGHTERS:
        yield f"It has {counted(len(fighters), 'fighter')}: too many, or two with one id."
    if len({fighter.side for fighter in fighters if fighter.status == "up"}) < 2:
        yield "It lacks two sides with someone up."
    faults = forms.Faults()
    forms.read(rules.options_type, opened.options, "options", faults)
    forms.read(rules.setup_type, opened.setup, "", faults)
    for each in fighters:
        common = {"name": each.name[: limits.NAME_LENGTH], "side": each.side, "hp": each.max_hp}
        muster.read_sheet(rules, each.sheet | common, each.fighter, faults)
        fresh = (each.hp, each.status, each.facts) == (each.max_hp, "up", {})
        if each.fighter != slug(each.name) or each.hp > each.max_hp or not (fresh or each.origin):
            yield f"{quoted(each.name)} does not join as their sheet says."
    yield from faults.found


def _compare(draft: Draft, entry: Entry) -> None:
    recorded = [e for e in entry.events if not isinstance(e, ev.EpochOpened | ev.SecretRevealed)]
    if _encode(recorded) != _encode(draft.events):
        said, due = next(pair for pair in zip_longest(recorded, draft.events) if _differ(*pair))
        detail = f"It has {_shown(said)}, where the rules give {_shown(due)}."
        raise Unsound("rules", "records events that the rules do not give", detail)
    if _differ(entry.command, draft.command):
        detail = f"It has {_shown(entry.command)}, which the rules would record as {_shown(draft.command)}."
        raise Unsound("rules", "records its command in a form that the rules do not", detail)
    if (entry.onto, entry.back) != (draft.onto, draft.back):
        raise Unsound("timeline", "does not follow from where play stood")


def _differ(one: object, other: object) -> bool:
    return _encode(one) != _encode(other)


def _shown(stored: object) -> str:
    text = "nothing" if stored is None else _encode(stored).decode()
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."
