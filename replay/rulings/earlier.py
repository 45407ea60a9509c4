"""Play that an earlier engine or earlier rules recorded, put into the terms that a ruling matches it by."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from roundlog.core.referee.actions import CLOSING, Action, Turn, anywhere_in_its_turn, loosened
from roundlog.core.referee.carry import inputs_among
from roundlog.core.referee.referee import Start
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.entry import ENGINE, Entry
from roundlog.events.migrations import choice_today, purpose_today
from roundlog.replay.rulings.rehearsal import deed_by_deed
from roundlog.replay.situation import Situation


def in_present_terms(
    inputs: Sequence[ev.Input], start: Start, now: Situation, *, other_rules: bool
) -> list[ev.Input]:
    """Learn what today's rules ask each old answer and die for, by playing them unchanged and in order."""
    rules = now.combat.opened.rules
    # Each gets a `first` of its own, to know it by.
    inputs = [replace(_renamed(old, rules), first=replace(old.first or ev.FirstPlayed(0))) for old in inputs]
    loose = [replace(old, action=_loosely(old)) for old in inputs]
    if other_rules:
        today = deed_by_deed(now.referee, start, loose)
    else:
        today = {id(each.first): each for each in inputs_among(now.referee.rehearse(start, loose).events)}
    broken = set[Turn]()  # where a deed fell away, the rehearsal miscounts those that follow it
    for old in filter(_is_asked_for, inputs):
        if (turn := Action.of(old.action).turn) in broken:
            today.pop(id(old.first), None)
        elif old.purpose == "turn" and turn.fighter and id(old.first) not in today:
            broken.add(turn)
    return [_as_asked(old, today.get(id(old.first))) for old in inputs]


def _is_asked_for(old: ev.Input) -> bool:
    return not isinstance(old, ev.Intervened) and not is_aside(old.action)


def _renamed(old: ev.Input, rules: str) -> ev.Input:
    if isinstance(old, ev.Decided):
        option, values = choice_today(rules, old.option, old.values)
        return replace(old, option=option, values=values)
    purpose = purpose_today(rules, old.purpose)
    if purpose == old.purpose or not isinstance(old, ev.Rolled) or is_aside(old.action):
        return old
    return replace(old, purpose=purpose, action=loosened(_loosely(old)))


def _loosely(old: ev.Input) -> str:
    if not _is_asked_for(old) or Action.of(old.action).deed == CLOSING:
        return old.action
    cut_into = old.interrupts if isinstance(old, ev.Decided) else ""
    if purposes.FAILED_SAVE in (old.purpose, cut_into):  # it named the caster, and no longer does
        return loosened(anywhere_in_its_turn(old.action))
    return anywhere_in_its_turn(old.action)


def _as_asked(old: ev.Input, new: ev.Input | None) -> ev.Input:
    if new is None:  # the ruling, or the answer to a new question, may yet give it a place
        return replace(old, action=_loosely(old)) if _is_asked_for(old) and _is_of_no_attack(old) else old
    if isinstance(old, ev.Decided) and isinstance(new, ev.Decided) and new.purpose != old.purpose:
        old = replace(old, purpose=new.purpose, option=new.option, values=new.values, interrupts="")
    return replace(old, action=new.action)


def _is_of_no_attack(old: ev.Input) -> bool:
    """Such as a save to concentrate. An attack's dice keep their counts, so that no other takes them."""
    if not isinstance(old, ev.Rolled) or old.purpose in ("attack", "damage", purposes.EXTRA_DAMAGE):
        return False
    was = Action.of(old.action)
    return bool(was.turn.fighter) and (old.fighter == was.turn.fighter or old.purpose == purposes.DEATH_SAVE)


def with_closings_marked(inputs: Iterable[ev.Input], entries: Iterable[Entry]) -> list[ev.Input]:
    """The `inputs` of these entries, with each save that ends a turn and each deed between turns so named.

    An earlier engine counted them as a part of the turn's last deed.
    """
    marks = _closings(entries)
    return [_closing(old) if closes else old for old, closes in zip(inputs, marks, strict=True)]


def _closings(entries: Iterable[Entry]) -> list[bool]:
    marks, just_hurt = list[bool](), set[str]()
    between: Turn | None = None  # the last to be followed by a choice between turns
    at_themselves: Turn | None = None  # one whose present deed has its own fighter for a target
    for entry in entries:
        for event in entry.events:
            if isinstance(event, ev.HpChanged) and event.change < event.absorbed:
                just_hurt.add(event.fighter)
            if not isinstance(event, ev.Input) or not inputs_among([event]):
                continue
            if entry.engine >= ENGINE or isinstance(event, ev.Intervened) or is_aside(event.action):
                marks.append(False)
                continue
            was = Action.of(event.action)
            if isinstance(event, ev.Decided) and event.purpose == "turn":
                at_themselves = was.turn if _targets_its_fighter(event) else None
            elif (
                isinstance(event, ev.Decided)
                and event.purpose == purposes.OUT_OF_TURN
                and not event.interrupts
            ):
                between = was.turn
            # Their other saves against themselves are to concentrate, or against their own spell.
            shakes_off = (
                event.purpose == purposes.SAVE
                and event.fighter == was.turn.fighter == was.others
                and event.fighter not in just_hurt
                and was.turn != at_themselves
            )
            resists_that = event.purpose == purposes.FAILED_SAVE and marks[-1:] == [True]
            marks.append(was.turn == between or shakes_off or resists_that)
            just_hurt.clear()
    return marks


def _targets_its_fighter(choice: ev.Decided) -> bool:
    return any(choice.fighter in (v if isinstance(v, tuple | list) else (v,)) for v in choice.values.values())


def _closing(old: ev.Input) -> ev.Input:
    was = Action.of(old.action)
    return replace(old, action=str(Action(was.turn, was.option if was.reactor else "", was.others, CLOSING)))
