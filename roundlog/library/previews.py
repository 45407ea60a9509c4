"""What a command would change, with nothing written and the live dice untouched."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import dropwhile, takewhile

from msgspec.structs import replace

from roundlog.core.dice.drawing import NoDice
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.library import preview_wording as wording
from roundlog.library.campaigns import check_brought_back
from roundlog.library.entries import Narrator
from roundlog.library.results import BlowFate, Case, Preview, Range
from roundlog.library.senders import Sender
from roundlog.library.writer import Writer, entry_of
from roundlog.projections.changes import Change, changes
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import narrate
from roundlog.projections.narration.lists import counted
from roundlog.projections.presenter import Presenter
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import GM, Sight
from roundlog.projections.story.blows import BlowView
from roundlog.projections.story.grouping import Group, in_order
from roundlog.projections.story.history import BlowHistory
from roundlog.projections.story.model import Blow
from roundlog.replay.decide import decide
from roundlog.replay.rulings.fates import Fates, Outcome
from roundlog.replay.rulings.forecasts import Ending, Forecast, forecast, raised
from roundlog.replay.situation import Draft, Situation
from roundlog.replay.undo import aimed


def preview(writer: Writer, narrator: Narrator, command: cmd.Sendable, sender: Sender) -> Preview:
    with writer.lock:
        record, combat, _ = writer.catch_up()
        now = writer.situation(sender, NoDice())
        draft = decide(aimed(command, now), now)
        check_brought_back(writer.store, writer.row, draft)
        ways = _Ways(draft, now)
        detail = ways.detail()
        combat = writer.playable(combat)  # converting an old fight is no change that the command makes
    presenter, entry = Presenter(writer.row.id, GM), entry_of(draft, now, sender)
    was, thens = (
        presenter.status(record, combat),
        [presenter.status(record, each.after) for each in ways.ends],
    )
    sure, ranges = _sorted_out([changes(was, then) for then in thens], ways.is_whole)
    standings = list(wording.standings(was, thens, ways.has_gaps, has_choosers=ways.has_choosers))
    cases, rest = ways.later_blows()
    voided, dropped = ways.sure_losses(sender.by)
    unsettled = [wording.line_of(each) for each, is_one in standings if not (is_one and ways.is_whole)]
    unsettled += [line for case in cases if case.when for line in wording.lines_of(case)]
    told = Preview(
        status=Presenter(writer.row.id, GM).status(record.copy().note(entry), draft.after),
        changes=sure,
        voided=voided,
        dropped=dropped,
        narration=tuple(
            [line.text for line in narrator.unwritten(GM, entry, draft.before, draft.after).lines]
        ),
        ranges=ranges,
        unsettled=tuple(filter(None, [ways.asks, *unsettled, "" if ways.is_whole else rest])),
        headline=ways.headline(),
        detail=detail,
        sure=ways.is_whole,
        standings=tuple([each for each, _ in standings]),
        cases=cases,
        rest=rest,
    )
    return replace(told, text=_in_lines(told))


class _Ways:
    """The ways that a command can turn out, and what becomes of the blows in play in each."""

    def __init__(self, draft: Draft, now: Situation) -> None:
        self._draft, self._now, command = draft, now, draft.command
        self._blow = command.blow if isinstance(command, cmd.Undo) else None
        self._ruled = next((event for event in draft.events if isinstance(event, ev.Ruled)), None)
        self._at_once = Ending(tuple(draft.events), draft.after)
        question = self._first_question()
        self._afresh = _engine_rolls(draft.after) if self._blow else None
        self._ahead = forecast(draft, now) if question else Forecast([self._at_once], not self._afresh)
        self.endings, self.is_whole = self._ahead.endings, self._ahead.is_whole
        self.ends = [] if self._ahead.is_unfinished else self.endings
        self.has_gaps, self.has_choosers = bool(self._ahead.gaps), bool(self._ahead.choosers)
        boards = (now.combat, *(ending.after for ending in self.endings))
        self._name = {id: each.name for board in boards for id, each in board.fighters.items()}.__getitem__
        self.asks = ""
        if question and (self.has_gaps or any(ending.forks for ending in self.endings)):
            terms = now.referee.describe_roll(question, draft.after) if question.dice else None
            self.asks = wording.asks(question, terms, self._name)
        onto = next((event.to for event in draft.events if isinstance(event, ev.Undone)), draft.onto or 0)
        self._fates = Fates(onto if self._ruled or self._blow else now.record.head, now)
        self._outcomes = list(map(self._fates.in_ending, self.endings))
        self._subject = self._fates.holding(self._ruled.was) if self._ruled else self._blow

    @cached_property
    def _in_play(self) -> dict[str, Group]:
        groups = BlowHistory(self._now.timeline).between(0, self._now.record.head)
        return {group.id: group for group in in_order(groups.values())}

    def headline(self) -> str:
        if self._blow:
            blow = BlowView(partial(Sight, GM)).blow(self._in_play[self._blow])
            return f"Play goes back to just after {blow.title if blow else 'that blow'}"
        own = [each[self._subject] for each in self._outcomes] if self._subject else []
        if self._ruled is None:
            return ""
        known = None
        if self._subject and self.has_gaps:
            known = self._fates.in_ending(self._at_once)[self._subject].now
        return wording.headline(self._ruled, own, self._name, sure=self.is_whole, known=known)

    def detail(self) -> str:
        if self._blow:
            held = "The later play that a ruling is holding is undone. " * bool(self._now.combat.carry)
            kept = wording.left_in_play(list(self._not_reached()))
            moves = (event for event in self._draft.events if isinstance(event, ev.WentBack | ev.Undone))
            lost = sum(len(move.lifted) for move in moves)
            undone = f"It undoes {counted(lost, 'ruling')} on later play." if lost else ""
            fresh = f"{held}What is played from there has new dice."
            told = "Rulings on it and before it stay.", undone, kept, fresh
            is_replayed = any(isinstance(event, ev.WentBack) for event in self._draft.events)
            return " ".join(filter(None, [*told, self._by_todays_rules() if is_replayed else ""]))
        if self._ruled is None or self._draft.onto == self._draft.back:
            return self.asks
        own = {self._ruled.roll} if self._ruled.verdict in ("reroll", "correct", "lift") else set()
        if self.has_gaps or any(_lost_rolls(each) - own for each in self.endings):
            dice = "Every die that is still needed stays as it fell."
        else:
            dice = f"Every {'other die' if own else 'die that has been rolled'} stays as it fell."
        figures = wording.new_figures(self._ruled, self._draft.events, self._name)
        returns = "Later play that it had dropped comes back." * self._brings_back(self._ruled)
        return " ".join(filter(None, [figures, self.asks, returns, dice, self._by_todays_rules()]))

    def _by_todays_rules(self) -> str:
        """What would change even if the ruling changed nothing, which may come before what it is on."""
        view, ids = BlowView(partial(Sight, GM)), list(self._fates.groups)
        own = ids.index(self._subject) if self._subject in ids else self._insertion_among(ids)
        staying = set(ids[: own + 1] if self._blow else ids)
        changed, asks = self._fates.under_todays_rules()
        blows = {id: view.blow(self._fates.groups[id]) for id in changed if id in staying}
        titles = {id: blow.title for id, blow in blows.items() if blow and blow.option != purposes.END}
        earlier, is_asked = len(titles.keys() & ids[:own]), asks and bool(self.asks)
        return wording.by_todays_rules(list(titles.values()), earlier=earlier, asks=is_asked)

    def _not_reached(self) -> Iterator[str]:
        """The titles of the blows with dice that follow the one gone back to, and yet stay as they are."""
        _, *later = dropwhile(lambda group: group.id != self._blow, self._in_play.values())
        view, [outcomes] = BlowView(partial(Sight, GM)), self._outcomes
        for group in later:
            stays = group.sort != "round" and not (group.id in outcomes and outcomes[group.id].befalls)
            if stays and (blow := view.blow(group)) and blow.rolls:
                yield blow.title

    def _brings_back(self, ruled: ev.Ruled) -> bool:
        """Whether void rolls of other actions than the one that is ruled on count again."""
        own = getattr(ruled.was or ruled.now, "action", None)
        rolls = (each for each in self._draft.events if isinstance(each, ev.Rolled))
        return ruled.verdict == "lift" and any(r.roll in ruled.restored and r.action != own for r in rolls)

    def later_blows(self) -> tuple[tuple[Case, ...], str]:
        """What becomes of those that may not stay as they are, and a word on the rest."""
        view, ids = BlowView(partial(Sight, GM)), list(self._fates.groups)
        since = ids.index(self._subject) + 1 if self._subject in ids else self._insertion_among(ids)
        at_once, cases, unchanged = self._fates.in_ending(self._at_once), dict[str, list[BlowFate]](), 0
        for place, id in enumerate(ids):
            if id != self._subject and (blow := view.blow(self._fates.groups[id])):
                fates = list(self._fates_of(blow, at_once[id]))
                unchanged += place >= since and not (fates or self._blow)
                for when, fate in fates if blow.option != purposes.END else ():  # a turn's end is no news
                    cases.setdefault(when, []).append(fate)
        if self._ahead.is_unfinished:
            return (), wording.TOO_FAR_TO_SEE
        choosers = map(self._name, self._ahead.choosers)
        rest = wording.the_rest(unchanged, others=bool(cases), choosers=choosers, ahead=self._ahead)
        if self._afresh:
            rest = wording.rolls_on(self._name(self._afresh.fighter), self._afresh.purpose)
        return tuple([Case(when, tuple(cases[when])) for when in sorted(cases, key=bool)]), rest

    def _insertion_among(self, ids: Sequence[str]) -> int:
        """How many of these blows come before what is inserted. It is 0 if nothing is."""
        if self._ruled is None or self._ruled.verdict != "insert":
            return 0
        added = self._ruled.now
        before = takewhile(lambda each: each != added, inputs_among(self._draft.events))
        return len(set(map(self._fates.holding, before)).intersection(ids))

    def _fates_of(self, blow: Blow, at_once: Outcome) -> Iterator[tuple[str, BlowFate]]:
        """Each thing that may become of a blow, and when. `at_once` is before any new die or answer."""
        title, words = wording.title_of(blow), partial(wording.fate_words, actor=blow.actor, name=self._name)
        outcomes = [each[blow.id] for each in self._outcomes]
        fates = [o.befalls and BlowFate(blow.id, title, o.befalls, words(o)) for o in outcomes]
        for fate in filter(None, dict.fromkeys(fates)):
            if not all(comes := [each == fate for each in fates]):
                yield wording.when(self._ahead, comes, self._name), fate
            elif self.is_whole or fate.fate == "open" or fate.fate == at_once.befalls != "changed":
                yield "", fate
            else:
                yield "Most likely", fate

    def _first_question(self) -> ev.Prompted | None:
        """The first that the command itself raises. Ordinary play that goes on from it is not its doing."""
        draft = self._draft
        if draft.onto is None or self._blow or (self._ruled and draft.onto == draft.back):
            return None
        question = raised(draft.after, self._now.combat)
        return (
            question
            if question and (self._ruled or draft.before.carry or is_aside(question.action))
            else None
        )

    def sure_losses(self, by: str) -> tuple[tuple[int, ...], tuple[str, ...]]:
        """The rolls that become void, and in words what is dropped, however it turns out."""
        endings = self.endings if self.is_whole else [self._at_once]
        voided = set.intersection(*[_void_rolls(each) for each in endings])
        first, *others = (_dropped(each) for each in endings)
        dropped = [old for old in first if all(old in each for each in others)]
        sight = Sight(GM, endings[0].after)
        lines = narrate([ev.Dropped(tuple(dropped))], sight, self._draft.before, by) if dropped else []
        return tuple(sorted(voided)), tuple([line.text for line in lines])


def _engine_rolls(combat: Combat) -> ev.Prompted | None:
    """A roll at which a preview stops, and play will not."""
    rolls = (each for each in combat.prompts.values() if each.dice)
    return next((each for each in rolls if combat.fighters[each.fighter].dice == "engine"), None)


def _void_rolls(ending: Ending) -> set[int]:
    listed = {roll for event in ending.events for roll in getattr(event, "voided", ())}
    return listed | rolls_among(old for e in ending.events if isinstance(e, ev.Dropped) for old in e.inputs)


def _lost_rolls(ending: Ending) -> set[int]:
    """A void roll is not lost if its faces stand in the one that takes its place."""
    rolls = (each for each in (*ending.events, *ending.after.carry) if isinstance(each, ev.Rolled))
    return _void_rolls(ending) - {roll.replaces for roll in rolls if roll.kept}


def _dropped(ending: Ending) -> list[ev.Input]:
    lost = _lost_rolls(ending)
    drops = (old for event in ending.events if isinstance(event, ev.Dropped) for old in event.inputs)
    return [old for old in drops if not isinstance(old, ev.Rolled) or old.roll in lost]


def _sorted_out(
    ways: Sequence[Iterable[Change]], is_whole: bool
) -> tuple[tuple[Change, ...], tuple[Range, ...]]:
    """The changes that are sure, and the rest. Nothing is sure unless every way has been tried."""
    before = {(each.fighter, each.what): each.before for way in ways for each in way}
    afters = [{(each.fighter, each.what): each.after for each in way} for way in ways]
    sure, ranges = [], []
    for key, was in before.items():
        values = sorted({after.get(key, was) for after in afters}, key=_in_order)
        if is_whole and len(values) == 1:
            sure.append(Change(*key, was, values[0]))
        else:
            ranges.append(Range(*key, was, tuple(values)))
    return tuple(sure), tuple(ranges)


def _in_order(value: int | str | None) -> tuple[int, str]:
    return (value, "") if isinstance(value, int) else (0, value or "")


def _in_lines(told: Preview) -> tuple[str, ...]:
    lines = [told.headline, told.detail] if told.headline else [*told.narration, told.detail]
    if told.standings:
        lines += [f"How things {'will' if told.sure else 'may'} stand:"]
        lines += [f"  {wording.line_of(each)}" for each in told.standings]
    elif told.headline and told.sure:
        lines += ["Nobody's health or standing changes."]
    lines += [line for case in told.cases for line in wording.lines_of(case)]
    return tuple(filter(None, [*lines, told.rest]))
