"""Playing on from an answer: one that has just been given, or one that a ruling carries over."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from roundlog.core import words
from roundlog.core.kit import Decision, Next, OutOfTurn, Roll
from roundlog.core.referee.procedure import Procedure
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal


def follow(procedure: Procedure, prompt: ev.Prompted, answer: Callable[[], Next]) -> None:
    """Answer a prompt, and queue what comes of it."""
    if is_aside(prompt.action):
        with procedure.interrupted():
            procedure.follow(answer(), prompt.action)
        return
    procedure.follow(answer(), prompt.action)
    if prompt.dice:  # it may have spent a modifier that another roll of theirs was counting on
        for other in [p for p in procedure.scene.combat.prompts.values() if p.fighter == prompt.fighter]:
            procedure.ask_afresh_if_changed(other)


def play_on(procedure: Procedure) -> None:
    """Finish a command: play until a prompt is open that nothing carried over can answer."""
    scene, later = procedure.scene, procedure.questions.carry
    procedure.run()
    while later.inputs and (due := later.next_for(scene.combat)):
        _give_again(procedure, *due)
        procedure.run()
    procedure.finish()
    if later.inputs or later.dropped or scene.combat.carry:
        later.drop_what_has_passed(scene.combat)
        if later.dropped:
            scene.emit(ev.Dropped(tuple(later.dropped)))
        if tuple(later.inputs) != scene.combat.carry:
            scene.emit(ev.CarryHeld(tuple(later.inputs)))


def _give_again(procedure: Procedure, prompt: ev.Prompted | None, old: ev.Input) -> None:
    if isinstance(old, ev.Intervened):
        _speak_again(procedure, old)
    elif isinstance(old, ev.Decided) and old.interrupts:
        _cut_in_again(procedure, old)
    else:
        assert prompt is not None
        _answer_again(procedure, prompt, old)


def _speak_again(procedure: Procedure, old: ev.Intervened) -> None:
    later, events, combat = procedure.questions.carry, procedure.scene.events, procedure.scene.combat
    later.use(old)
    told, is_new = len(events), later.is_amendment(old)
    is_overdue = not combat.prompts and combat.phase != "ended"
    try:
        words.speak(old.command, old.by, old.entry, procedure, carried=not is_new)
    except Refusal:
        if is_new or len(events) != told:  # or the word was accepted, and its dice then failed
            raise
        later.dropped.append(old)
    else:
        events[told] = replace(events[told], carried=True, first=old.first)
        if is_overdue:  # no prompt marks this moment, so the next ruling finds it as this one did
            events[told] = replace(events[told], action=old.action, purpose=old.purpose)


def _cut_in_again(procedure: Procedure, old: ev.Decided) -> None:
    scene, reactions, unasked = procedure.scene, procedure.reactions, {}
    procedure.questions.carry.drop_earlier_reaction(old)
    if old.fighter in scene.combat.fighters and reactions.may_cut_in():
        unasked = reactions.options(old.fighter)
        unlisted = OutOfTurn(scene.fighter(old.fighter)).forbidden()
        unasked |= {each.name: each for each, why in unlisted if old.values.get("free") or not why}
    if legal := procedure.decisions.take_if_legal(old, unasked):
        reactions.cut_in(old.fighter, unasked[legal.option], legal.values, legal)


def _answer_again(procedure: Procedure, prompt: ev.Prompted, old: ev.Rolled | ev.Decided) -> None:
    fresh = procedure.just_asked().get(prompt.prompt)
    question, options = fresh or procedure.asked_at(prompt, procedure.scene.combat)
    if isinstance(old, ev.Rolled):
        assert isinstance(question, Roll)
        follow(procedure, prompt, partial(procedure.rolls.carry_over, question, prompt, old))
        return
    assert isinstance(question, Decision)
    if old.values.get("free"):
        options = {**options, **{each.name: each for each, _ in question.forbidden()}}
    if legal := procedure.decisions.take_if_legal(old, options):
        decide = partial(procedure.decisions.decide, question, options[legal.option], legal.values)
        follow(procedure, prompt, partial(decide, prompt.action, prompt=prompt.prompt, old=legal))
