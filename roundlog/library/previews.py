"""What a command would change, with nothing written and the live dice untouched."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msgspec.structs import astuple

from roundlog.core.dice.drawing import NoDice
from roundlog.core.dice.notation import describe
from roundlog.core.language.names import listed
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.library.campaigns import check_brought_back
from roundlog.library.entries import Narrator
from roundlog.library.results import Preview, Range
from roundlog.library.senders import Sender
from roundlog.library.writer import Writer, entry_of
from roundlog.projections.changes import TEMP_HP, Change, changes
from roundlog.projections.narration.lines import becoming, narrate
from roundlog.projections.presenter import Presenter
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import GM, Sight
from roundlog.replay.decide import decide
from roundlog.replay.rulings.forecasts import Ending, Forecast, forecast, raised
from roundlog.replay.situation import Draft

_MOST_LINES = 12
_UNCHANGED: dict[Any, str] = {"up": "stays up", None: "never joins"}


class _Result(NamedTuple):
    """One way that it can go, set against the present."""

    first: int | str | None
    changes: tuple[Change, ...]
    voided: frozenset[int]
    dropped: tuple[str, ...]  # each answer, roll or word
    lost: tuple[str, ...]  # the titles of whole blows


def preview(writer: Writer, narrator: Narrator, command: cmd.Sendable, sender: Sender) -> Preview:
    with writer.lock:
        record, combat, _ = writer.catch_up()
        now = writer.situation(sender, NoDice())
        draft = decide(command, now)
        check_brought_back(writer.store, writer.row, draft)
        question = raised(draft.after, combat)
        if question and not (_reopens_the_past(draft) or is_aside(question.action)):
            question = None  # ordinary play goes on from there, and that is not this command's doing
        ahead = forecast(command, now) if question else Forecast([Ending(draft, None)], True)
        question = question if any(ending.hangs for ending in ahead.endings) else None
    presenter = Presenter(writer.row.id, GM)
    was, lost = presenter.status(record, combat), dict[tuple[str, ...], tuple[str, ...]]()

    def result(ending: Ending) -> _Result:
        events, before, after = ending.draft[1:4]
        drops = [event for event in events if isinstance(event, ev.Dropped)]
        dropped = tuple([line.text for line in narrate(drops, Sight(GM, after), before, sender.by)])
        if dropped not in lost:
            lost[dropped] = (
                narrator.lost(entry_of(ending.draft, now, sender), before, after) if question else ()
            )
        voided = rolls_among(each for event in drops for each in event.inputs)
        voided.update(roll for event in events for roll in getattr(event, "voided", ()))
        changed = changes(was, presenter.status(record, after))
        return _Result(ending.first, changed, frozenset(voided), dropped, lost[dropped])

    results, entry = list(map(result, ahead.endings)), entry_of(draft, now, sender)
    would, ranges = (
        Presenter(writer.row.id, GM).status(record.copy().note(entry), draft.after),
        _ranges(results),
    )
    names = {id: each.name for end in ahead.endings for id, each in end.draft.after.fighters.items()}
    names |= {fighter.id: fighter.name for fighter in was.fighters}
    return Preview(
        status=would,
        changes=tuple([each for each in results[0].changes if all(each in r.changes for r in results)]),
        voided=tuple(sorted(frozenset.intersection(*(each.voided for each in results)))),
        dropped=tuple([each for each in results[0].dropped if all(each in r.dropped for r in results)]),
        narration=tuple(
            [line.text for line in narrator.unwritten(GM, entry, draft.before, draft.after).lines]
        ),
        ranges=ranges,
        unsettled=_unsettled(question, results, ranges, names, combat.opened, ahead.is_whole)
        if question
        else (),
    )


def _reopens_the_past(draft: Draft) -> bool:
    return isinstance(draft.command, cmd.Ruling) or bool(draft.before.carry and draft.onto is not None)


def _ranges(results: Sequence[_Result]) -> tuple[Range, ...]:
    before = {(each.fighter, each.what): each.before for result in results for each in result.changes}
    afters = [{(each.fighter, each.what): each.after for each in result.changes} for result in results]
    ranges = []
    for key, was in before.items():
        if len(values := {after.get(key, was) for after in afters}) > 1:
            in_order = sorted(
                values, key=lambda value: (value, "") if isinstance(value, int) else (0, value or "")
            )
            ranges.append(Range(*key, was, tuple(in_order)))
    return tuple(ranges)


def _unsettled(
    question: ev.Prompted,
    results: Sequence[_Result],
    ranges: Sequence[Range],
    names: dict[str, str],
    opened: ev.FightOpened,
    is_whole: bool,
) -> tuple[str, ...]:
    """Such as `Thug: 12 → 6 to 11`, and `On a 6, Thug is dead; Thug's kick at Mara falls away`."""
    thing = f"new {describe(question.dice)}" if question.dice else "answer"
    lines = [
        f"{names[each.fighter]}: {each.before} → {each.after[0]} to {each.after[-1]}"
        for each in ranges
        if each.fighter and each.what == "hp"
    ] + [
        f"{names[each.fighter]}: {each.before} → {each.after[0]} to {each.after[-1]} temporary HP"
        for each in ranges
        if each.fighter and each.what == TEMP_HP
    ]
    happenings = [dict.fromkeys(_happenings(result, names, opened)) for result in results]
    cases: dict[str, list[str]] = {}
    for happening in dict.fromkeys(each for own in happenings for each in own):
        if not all(comes := [happening in own for own in happenings]):
            cases.setdefault(_when(results, comes), []).append(happening)
    lines += [f"{when}: {listed(those, 'and', 4)}" for when, those in cases.items()]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"And {len(lines) - _MOST_LINES + 1} more"]
    if not is_whole:
        lines.append("There are too many ways to try them all, so it may go further than this")
    hangs = f"{names[question.fighter]}'s {thing} for {question.purpose}"
    return (f"The rest hangs on {hangs}" if lines else f"It asks for {hangs}, which changes no more", *lines)


def _happenings(result: _Result, names: dict[str, str], opened: ev.FightOpened) -> Iterator[str]:
    for fighter, what, _, after in map(astuple, result.changes):
        if fighter and what == "status":
            yield f"{names[fighter]} {_UNCHANGED.get(after) or becoming(after, opened)}"
        elif fighter and what == "conditions":
            yield f"{names[fighter]} is {after}" if after else f"{names[fighter]} has no condition"
        elif fighter and what not in ("hp", TEMP_HP):
            yield f"{names[fighter]} has {after or 'none'} for {what}"
        elif what == "winner":
            yield f"victory goes to {after}" if after else "the fight is not won"
    yield from (f"{title} falls away" for title in result.lost)


def _when(results: Sequence[_Result], comes: Sequence[bool]) -> str:
    """In terms of the first new roll or answer, where that is enough to tell."""
    possible = {result.first for result, does in zip(results, comes, strict=True) if does}
    doubtful = {result.first for result, does in zip(results, comes, strict=True) if not does}
    tried = list(dict.fromkeys(result.first for result in results))
    if len(possible) == len(tried):
        return "Perhaps"
    if all(isinstance(each, int) for each in tried):
        tried.sort(key=lambda total: total or 0)
        on = listed(_runs(tried, possible))
    else:
        on = listed(str(each) for each in tried if each in possible)
    return f"On {on}" if possible.isdisjoint(doubtful) else f"On {on}, perhaps"


def _runs(tried: Iterable[object], possible: set[int | str | None]) -> Iterator[str]:
    for is_in, run in groupby(tried, lambda total: total in possible):
        if is_in:
            lowest, *others = run
            yield f"{lowest} to {others[-1]}" if others else str(lowest)
