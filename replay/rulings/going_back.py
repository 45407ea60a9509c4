"""Going back to just after a blow. Rulings on it and before it stay, however lately they were made."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse, takewhile

from roundlog.core.kit import OutOfTurn
from roundlog.core.referee.actions import Action, Turn
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat
from roundlog.replay import undo
from roundlog.replay.rulings.blows import places_of
from roundlog.replay.rulings.later import LaterPlay, gathered, line_after, turn_of
from roundlog.replay.rulings.made import RulingsMade
from roundlog.replay.situation import Draft, Situation


def go_back(command: cmd.Undo, now: Situation) -> Draft:
    assert command.blow is not None
    seq, place = places_of(command.blow, now)[-1]
    entries, docket = line_after(seq - 1, now.record.head, now), now.record.docket
    later, entry = gathered(entries, now), now.timeline.entry(seq)
    before = len(inputs_among(event for each in entries if each.seq < seq for event in each.events))
    kept, whole = (
        before + len(inputs_among(entry.events[: place + 1])),
        before + len(inputs_among(entry.events)),
    )
    while kept < whole and _comes_unasked(later.inputs[kept], now.combat):
        kept += 1
    if kept == len(later.inputs):
        hint = "Name an earlier blow."
        raise Refusal("nothing_to_undo", "Nothing has been played since that blow.", hint)
    is_latest = kept == len(later.inputs) - len(now.combat.carry)
    if is_latest and _is_halted(later.inputs[kept - 1], now.combat):
        hint = "Answer its open prompt first, so that it keeps its dice."
        raise Refusal("nothing_to_undo", "A ruling is still playing that blow again.", hint)
    is_ruled_on_since = next(docket.behind(), 0) >= seq
    if kept == whole and not (is_ruled_on_since or now.timeline.combat_at(seq).carry):
        return undo.move(command, ev.Undone, seq, now)
    staying = _unasked_behind_words(later, kept, now)
    draft = later.replayed(command, [*later.inputs[:kept], *staying], now, stops=True)
    cut = [each for each in later.inputs[kept:] if each not in staying]
    went = ev.WentBack(command.blow, later.voided_by(draft), _ruled_on(cut, now))
    return draft._replace(events=[went, *draft.events])


def _unasked_behind_words(later: LaterPlay, kept: int, now: Situation) -> list[ev.Input]:
    """A ruling can put a word just ahead of the engine's dice. Without it, play runs on into them."""
    rest = (e for e in later.inputs[kept:] if not (isinstance(e, ev.Intervened) or is_aside(e.action)))
    unasked = list(takewhile(lambda each: _comes_unasked(each, now.combat), rest))
    if not unasked:
        return []
    played = inputs_among(now.referee.rehearse(later.start, [*later.inputs[:kept], *unasked]).events)
    return [old for old in unasked if any(each.first is old.first for each in played)]


def _comes_unasked(played: ev.Input, combat: Combat) -> bool:
    """Play cannot stop short of it, so it stays, lest it be rolled or chosen afresh."""
    if isinstance(played, ev.Decided):
        return played.purpose == OutOfTurn.purpose and not played.interrupts
    if isinstance(played, ev.Intervened) or is_aside(played.action):
        return False
    return combat.fighters[played.fighter].dice == "engine" if played.fighter in combat.fighters else False


def _is_halted(last: ev.Input, combat: Combat) -> bool:
    """Whether a ruling waits in the midst of the deed that `last` is of, and holds rolls for that deed."""

    def deeds(actions: Iterable[str]) -> set[tuple[Turn, int | None]]:
        return {(each.turn, each.deed) for each in map(Action.of, filterfalse(is_aside, actions))}

    asking = deeds(prompt.action for prompt in combat.prompts.values())
    held = deeds(old.action for old in combat.carry if isinstance(old, ev.Rolled))
    return not isinstance(last, ev.Intervened) and any(turn == turn_of(last) for turn, _ in asking & held)


def _ruled_on(cut: Sequence[ev.Input], now: Situation) -> tuple[int, ...]:
    """The standing rulings that go with what is cut off. A refusal always stays."""
    made = RulingsMade(now)
    gone = set(map(made.key, cut))
    firsts = [each.first.entry for each in cut if each.first and each.first.entry not in made.ruled]

    def is_cut(id: int) -> bool:
        ruled = made.ruled[id]
        if ruled.verdict == "erase" and isinstance(ruled.was, ev.Intervened):
            return ruled.was.entry > min(firsts, default=ruled.was.entry)
        return made.subject(id) in gone

    return tuple(filter(is_cut, sorted(made.standing)))
