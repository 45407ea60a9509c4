"""Live play: finding the prompt that an answer is for, or the action out of turn that it is."""

from roundlog.core.dice.drawing import Dice
from roundlog.core.language.names import find_keyword, keyword, listed
from roundlog.core.referee import Play, Referee
from roundlog.core.referee.binding import find_fighter
from roundlog.core.words import fight_over
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.projections.open_prompts import open_prompts
from roundlog.projections.record import Record, prompt_id
from roundlog.projections.sight import Sight
from roundlog.projections.status import OUT_OF_TURN

Opening = tuple[ev.PlayEvent, ...]  # the events that come from a fight file
Decidable = Opening | cmd.Resume | cmd.Sendable
_LONGEST_NAME = 8  # of an option, in words


def answer(
    command: cmd.Answer | cmd.Roll, referee: Referee, record: Record, sight: Sight, dice: Dice
) -> Play:
    """Play a choice or a roll, in the state that `sight` is of."""
    if isinstance(command, cmd.Answer) and (play := _out_of_turn(command, referee, record, sight, dice)):
        return play
    return referee.answer(command, _prompt_for(command, referee, record, sight), sight, dice, record.rolls)


def _out_of_turn(
    command: cmd.Answer, referee: Referee, record: Record, sight: Sight, dice: Dice
) -> Play | None:
    """An option at a fighter's own prompt comes before one of the same name out of turn."""
    if not referee.procedure.reactions.exist or command.prompt not in ("", OUT_OF_TURN):
        return None
    fighter = find_fighter(command.fighter, sight)
    asked = [name for p in sight.combat.prompts.values() if p.fighter == fighter for name in p.options]
    if not command.prompt and find_keyword(command.option, asked):
        return None
    return referee.cut_in(fighter, command, sight, dice, record.rolls)


def _prompt_for(
    command: cmd.Answer | cmd.Roll, referee: Referee, record: Record, sight: Sight
) -> ev.Prompted:
    combat = sight.combat
    prompts = open_prompts(combat)
    fighter = find_fighter(command.fighter, sight)
    name, own = combat.fighters[fighter].name, [p for p in prompts if p.fighter == fighter]
    if command.prompt:
        own = [p for p in own if prompt_id(record, p.prompt) == command.prompt]
        if not own:
            hint = "Look at the status, and answer what is open now."
            raise Refusal("stale_prompt", f"That prompt for {name} is no longer open.", hint)
    if own:  # of two at once, the one that fits, and then the first
        return next((p for p in own if bool(p.dice) == isinstance(command, cmd.Roll)), own[0])
    if combat.phase == "ended":
        raise fight_over()
    asked = dict.fromkeys(combat.fighters[p.fighter].name for p in prompts if sight.knows(p.fighter))
    near = _near_out_of_turn(command, referee.out_of_turn(fighter, sight))
    raise Refusal(
        "not_your_turn",
        f"{name} is not being asked: the table is waiting for {listed(asked, 'and') or 'the GM'}.",
        f"{near}Nothing was rolled or recorded. The status shows the open prompts.",
    )


def _near_out_of_turn(command: cmd.Answer | cmd.Roll, offered: list[str]) -> str:
    """A pointer to the option out of turn that may have been meant, with a space after it, or nothing."""
    if not isinstance(command, cmd.Answer):
        return ""
    typed = [command.option, *command.words[:_LONGEST_NAME]]
    for count in range(len(typed), 0, -1):
        said = f"-{keyword(' '.join(typed[:count]))}-"
        if near := [f"`{name}`" for name in offered if said in f"-{keyword(name)}-"]:
            return f"Out of turn, try {listed(near)}. "
    return ""
