"""Playing each recorded command again, with its recorded dice, to see that the same events come of it."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any

import msgspec

from roundlog.core.dice.drawing import SplitDice
from roundlog.core.kit import Choice, Decision, Option, OutOfTurn
from roundlog.core.language.names import listed, slug
from roundlog.core.referee import Referee
from roundlog.core.referee.actions import action_now
from roundlog.core.sheets import lineup, validation
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.entry import ENGINE, RELEASES, Entry, Revision
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lists import counted
from roundlog.projections.record import drawn
from roundlog.projections.sight import GM, Sight
from roundlog.replay.decide import decide
from roundlog.replay.situation import Draft, Situation
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Timeline, opening_of
from roundlog.replay.verify.dice import is_drawn
from roundlog.replay.verify.findings import Unchecked, Unsound
from roundlog.replay.verify.outcomes import ReplayedTimeline, outcomes, without_new_conditions

LoadRules = Callable[[str], lineup.AnyRules]

_encode = msgspec.json.Encoder(order="deterministic").encode
_PASSING_FAULTS = ("store_fault", "log_busy", "log_closed", "no_log", "no_rights")
_SHOWN = 400  # characters of an event, in a fault's detail


class _RulesAbsent(Exception):
    """The entry has been checked as far as it can be without a referee."""


class _Recording:
    """Stands in for the dice, and for the tactics, which may have changed since."""

    def __init__(self, events: Sequence[ev.AnyEvent] = ()) -> None:
        self._rolls = (e for e in events if isinstance(e, ev.Rolled) and is_drawn(e))
        self._choices = deque(
            e for e in events if isinstance(e, ev.Decided) and e.automatic == "tactic" and not e.carried
        )
        self.lacks_dice = False
        self._left: list[tuple[int, int]] = []  # of the last roll, the dice that its first ones called for
        self._draw = 0

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
        if not self._left and (roll := next(self._rolls, None)):
            self._left = list(zip(drawn(roll.dice, roll), drawn(roll.faces, roll), strict=False))
            self._draw = roll.draw or 0
        taken, self._left = self._left[: len(dice)], self._left[len(dice) :]
        if [sides for sides, _ in taken] != list(dice):
            self.lacks_dice = True
            return None
        return tuple([face for _, face in taken]), self._draw

    def choose(self) -> Choice:
        if not self._choices:
            raise Refusal("damaged_log", "A decision by the tactics is missing.", "Go back to a backup.")
        decided = self._choices.popleft()
        return Choice(decided.option, **decided.values)

    def cuts_in(self, fighter: str, action: str) -> bool:
        """Whether the tactics took this chance to act out of turn. Letting one go by leaves no event."""
        if not self._choices:
            return False
        first = self._choices[0]
        return (first.purpose, first.fighter, first.action) == (OutOfTurn.purpose, fighter, action)


class RulesCheck:
    """An entry of today's revisions must come out the same. One of any other need only be tried."""

    def __init__(self, timeline: Timeline, load: LoadRules) -> None:
        self._timeline = timeline
        self._load = load
        self._referee: Referee | None = None
        self._recording = _Recording()
        self._revision = Revision(0, 0)
        self._own, self._own_combat = ReplayedTimeline(timeline), Combat()
        self._absent: list[Unchecked] = []
        self._differing: dict[Revision, list[int]] = {}
        self._rules = ""

    @property
    def replays(self) -> bool:
        return self._referee is not None

    @property
    def unchecked(self) -> list[Unchecked]:
        return self._absent + [_left_to(self._rules, *each) for each in self._differing.items()]

    def check(self, moment: Moment, entry: Entry) -> None:
        """The entry that follows a moment."""
        if isinstance(entry.command, cmd.Start):
            self._open(opening_of(entry), entry.engine)
        revision = Revision(entry.engine, entry.rules or self._revision.rules)
        if revision != self._revision:
            if revision.engine < self._revision.engine or revision.rules < self._revision.rules:
                raise Unsound("timeline", "claims an earlier revision than the entry before it")
            self.check_resumes(moment)  # the later revision played on from what was recorded
            self._revision, self._own = revision, ReplayedTimeline(self._timeline)
        is_todays = revision.engine == ENGINE and (
            not self._referee or revision.rules == self._referee.version
        )
        try:
            self._replay(moment, entry, exactly=is_todays)
        except Unsound:
            if is_todays:
                raise
            self._take_on_trust(entry.seq)

    def check_resumes(self, moment: Moment) -> None:
        """Playing on from what is recorded should ask what the replay would ask."""
        if self._referee and self._own.replayed and not self._referee.must_migrate(moment.combat):
            try:
                same = self._referee.pending(moment.combat) == self._referee.pending(self._own_combat)
            except Refusal:
                same = False
            if not same:
                self._take_on_trust(moment.record.seq)

    def _replay(self, moment: Moment, entry: Entry, *, exactly: bool) -> None:
        if (draft := self._draft(moment, entry)) is None:
            return
        recorded = [e for e in entry.events if not isinstance(e, ev.EpochOpened | ev.SecretRevealed)]
        if _differ(recorded, draft.events):
            if exactly:
                _compare_events(recorded, draft.events)
            gauges = draft.after.opened.gauges
            played = without_new_conditions(self._after_migrating(moment, draft), recorded, gauges)
            _compare_events(outcomes(recorded, gauges), outcomes(played, gauges))
            self._own.replayed[entry.seq] = draft.events
        _compare_command(draft, entry)
        if self._recording.lacks_dice:
            raise Unsound("rules", "lacks an engine roll that the rules call for")
        self._own_combat = draft.after

    def _after_migrating(self, moment: Moment, draft: Draft) -> Sequence[ev.AnyEvent]:
        """Bringing a recorded state into today's terms is no part of what an old entry did."""
        if self._referee is None or not draft.events or not isinstance(draft.events[0], ev.Migrated):
            return draft.events
        migration = self._referee.migrated(moment.combat).events
        is_that = list(draft.events[: len(migration)]) == migration
        return draft.events[len(migration) :] if is_that else draft.events

    def _take_on_trust(self, seq: int) -> None:
        """The replay goes on from what was recorded."""
        self._differing.setdefault(self._revision, []).append(seq)
        self._own = ReplayedTimeline(self._timeline)

    def _draft(self, moment: Moment, entry: Entry) -> Draft | None:
        self._recording = recording = _Recording(entry.events)
        dice = SplitDice(recording, recording)
        timeline, combat = (
            (self._own, self._own_combat) if self._own.replayed else (self._timeline, moment.combat)
        )
        try:
            command = opening_of(entry) if isinstance(entry.command, cmd.Start) else entry.command
            if isinstance(command, tuple) and self._referee:
                _check_opening(self._load(self._rules), command)
            if self._referee:
                self._referee.keep_ids(entry.events)
            rules = self._referee or _RulesAbsent()
            person = "" if entry.via else entry.person
            now = Situation(timeline, moment.record, Sight(GM, combat), entry.by, dice, rules, person)
            draft = decide(command, now)
        except _RulesAbsent:
            return None
        except Refusal as refusal:
            if refusal.code in _PASSING_FAULTS:
                raise
            raise Unsound("rules", "records something that the rules refuse", refusal.message) from None
        if self._own.replayed:
            timeline.snapshots.offer(moment._replace(combat=combat))
        return draft

    def _tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        if isinstance(decision, OutOfTurn):
            assert self._referee
            action = action_now(self._referee.procedure.scene.combat, closing=True)
            if not self._recording.cuts_in(decision.fighter.id, action):
                return Choice("pass")
        return self._recording.choose()

    def _open(self, opening: Sequence[ev.PlayEvent], engine: int) -> None:
        fighters = [event for event in opening if isinstance(event, ev.FighterJoined)]
        if len(opening) != len(fighters) + 1 or not isinstance(opened := opening[0], ev.FightOpened):
            raise Unsound("timeline", "does not open one fight")
        self._rules, self._revision = opened.rules, Revision(0, opened.version)
        try:
            rules = self._load(opened.rules)
            if (engine, opened.version) == (ENGINE, rules.version):
                _check_opening(rules, opening)  # or forged house rules would pass for a broken rule system
            self._referee = Referee(rules, opened, self._tactic)
        except Refusal as refusal:
            why = f"{quoted(opened.rules)} is not installed, or does not load"
            if refusal.code == "rules_version":
                why = f"it is in version {opened.version} of {opened.rules}, which is not the one installed"
            self._absent.append(Unchecked("rules_absent", f"Whether the rules give these events: {why}."))


def numbered(entries: Sequence[int]) -> str:
    """Such as `entries 2 to 4 and 7`."""
    runs = [[seq for _, seq in run] for _, run in groupby(enumerate(entries), lambda at: at[1] - at[0])]
    spans = [str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    return f"entr{'y' if len(entries) == 1 else 'ies'} {listed(spans, 'and', most=len(spans))}"


def _left_to(rules: str, revision: Revision, entries: list[int]) -> Unchecked:
    release = RELEASES.get(revision.engine, "a later roundlog")
    copy = ", in a copy of the log from before it was upgraded" if revision.engine < ENGINE else ""
    return Unchecked(
        "other_revision",
        f"Whether the rules of the time gave {numbered(entries)}, which today's rules play differently. "
        f"To check, use {release} with version {revision.rules} of {rules}{copy}.",
    )


def _check_opening(rules: lineup.AnyRules, opening: Sequence[Any]) -> None:
    if fault := next(_opening_faults(rules, opening[0], opening[1:]), None):
        raise Unsound("rules", "opens a fight that the rule system would not accept", fault)


def _opening_faults(
    rules: lineup.AnyRules, opened: ev.FightOpened, fighters: Sequence[ev.FighterJoined]
) -> Iterator[str]:
    if not len({fighter.fighter for fighter in fighters}) == len(fighters) <= limits.FIGHTERS:
        yield f"It has {counted(len(fighters), 'fighter')}: too many, or two with one id."
    if len({fighter.side for fighter in fighters if fighter.status == "up"}) < 2:
        yield "It lacks two sides with someone up."
    faults = validation.Faults()
    validation.read(rules.options_type, opened.options, "options", faults)
    validation.read(rules.setup_type, opened.setup, "", faults)
    validation.read(lineup.TableRules, {"effects": opened.effects}, "", faults)
    if opened.keep_place not in ((), rules.keep_place):
        yield f"It gives turns to fallen fighters who have none in {rules.name}."
    for each in fighters:
        common = {"name": each.name[: limits.NAME_LENGTH], "side": each.side, "hp": each.max_hp}
        lineup.read_sheet(rules, each.sheet | common, each.fighter, faults)
        fresh = (each.hp, each.status) == (each.max_hp, "up") and not (
            each.facts or each.conditions or each.modifiers
        )
        # Beyond ASCII, what a name folds to depends on the version of Unicode, so a stored id stands.
        misnamed = not each.origin and each.name.isascii() and each.fighter != slug(each.name)
        if misnamed or each.hp > each.max_hp or not (fresh or each.origin):
            yield f"{quoted(each.name)} does not join as their sheet says."
    yield from faults.found


def _compare_events(recorded: Sequence[object], replayed: Sequence[object]) -> None:
    for said, due in zip_longest(recorded, replayed):
        if _differ(said, due):
            detail = f"It has {_shown(said)}, where the rules give {_shown(due)}."
            raise Unsound("rules", "records events that the rules do not give", detail)


def _compare_command(draft: Draft, entry: Entry) -> None:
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
