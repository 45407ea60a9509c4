"""Moving play on."""

from msgspec.structs import replace

from roundlog.core.referee.turns import TurnClose
from roundlog.core.words.speaking import Gm, once, refines
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import impossible


@refines(cmd.Next)
def _with_whose_turn(word: cmd.Next, gm: Gm) -> cmd.Next:
    """So that it ends nobody else's when a ruling plays it again."""
    return word if word.whose or gm.rules.simultaneous else replace(word, whose=gm.combat.turn)


@once(cmd.Next)
def end_the_turn(word: cmd.Next, gm: Gm) -> None:
    gm.must_be_running()
    combat, procedure = gm.combat, gm.procedure
    prompts = [prompt for prompt in combat.prompts.values() if not is_aside(prompt.action)]
    choosing = [prompt for prompt in prompts if prompt.purpose == "turn" and not prompt.dice]
    if not choosing and (not prompts or combat.phase == "initiative" or gm.rules.simultaneous):
        raise impossible("It is nobody's turn just now.", "Answer the open prompts first.")
    if word.whose and word.whose != combat.turn:
        raise impossible(
            f"It is not {gm.fighter(word.whose).name}'s turn.", "See whose it is, and say it again."
        )
    offered = [procedure.asked_at(prompt, combat).options for prompt in choosing]
    if not gm.rules.simultaneous:
        procedure.agenda.keep(lambda step: isinstance(step, TurnClose))
    for prompt in prompts:
        gm.scene.emit(ev.PromptWithdrawn(prompt.prompt))
        if prompt not in choosing:
            gm.fighter(prompt.fighter).remark(f"is no longer asked for {prompt.purpose}")
    for options in offered:  # passing may cost something, such as one of the round's attacks
        if passing := next((options[name] for name in gm.rules.passing if name in options), None):
            procedure.agenda.queue(passing.then())
