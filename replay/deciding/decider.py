"""From a command to the draft of its entry. Live play, previews and verification all come through here."""

from roundlog.core.language.names import find_keyword, listed
from roundlog.core.referee import Play
from roundlog.core.referee.binding import find_fighter
from roundlog.core.words import fight_over
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.projections.record import prompt_id
from roundlog.projections.status import OUT_OF_TURN
from roundlog.replay.deciding import disputes, retracting, rulings, undo
from roundlog.replay.deciding.situation import Draft, Situation

Opening = tuple[ev.PlayEvent, ...]  # the events that come from a fight file
Request = Opening | cmd.Resume | cmd.Sendable


def decide(command: Request, now: Situation) -> Draft:
    record, sight, dice = now.record, now.sight, now.dice
    match command:
        case cmd.Answer() if fighter := _retracting(command, now):
            return retracting.retract(fighter, now)
        case cmd.Answer() if play := _out_of_turn(command, now):
            return now.played(play)
        case cmd.Answer() | cmd.Roll():
            return now.played(
                now.referee.answer(command, _prompt_for(command, now), sight, dice, record.rolls)
            )
        case tuple():
            return now.played(now.referee.open(command, dice))._replace(back=None)
        case cmd.Resume():
            return _resume(command, now)
        case cmd.Undo():
            return undo.undo(command, now)
        case cmd.Redo():
            return undo.redo(command, now)
        case cmd.Dispute():
            return disputes.dispute(command, now)
        case cmd.Accept():
            return disputes.accept(command, now)
        case (
            cmd.Uphold()
            | cmd.Reroll()
            | cmd.Correct()
            | cmd.Bonus()
            | cmd.Amend()
            | cmd.Insert()
            | cmd.Erase()
        ):
            return rulings.rule(command, now)
        case cmd.Cut():
            return now.recorded(command, ev.DiceCut(command.words))
        case cmd.Close():
            return now.recorded(command)
        case _:
            return now.played(now.referee.speak(command, now.by, record.seq + 1, sight, dice, record.rolls))


def _resume(command: cmd.Resume, now: Situation) -> Draft:
    if now.record.head != command.after or not now.combat.paused:
        raise Refusal("stale_entry", "Play has moved on since it paused.", "Look at the status.")
    draft = now.played(now.referee.resume(command, now.combat, now.dice, now.record.rolls))
    return draft._replace(
        back=now.timeline.entry(command.after).back or command.after
    )  # one undo for the lot


def _retracting(command: cmd.Answer, now: Situation) -> str | None:
    """Who takes back a sealed choice. At an open prompt, the word is the rule system's."""
    if command.option.casefold() != retracting.RETRACT:
        return None
    fighter = find_fighter(command.fighter, now.sight)
    return None if any(prompt.fighter == fighter for prompt in now.combat.prompts.values()) else fighter


def _out_of_turn(command: cmd.Answer, now: Situation) -> Play | None:
    """An option at a fighter's own prompt comes before one of the same name out of turn."""
    if not now.referee.procedure.reactions.exist or command.prompt not in ("", OUT_OF_TURN):
        return None
    fighter = find_fighter(command.fighter, now.sight)
    asked = [name for p in now.combat.prompts.values() if p.fighter == fighter for name in p.options]
    if not command.prompt and find_keyword(command.option, asked):
        return None
    return now.referee.cut_in(fighter, command, now.sight, now.dice, now.record.rolls)


def _prompt_for(command: cmd.Answer | cmd.Roll, now: Situation) -> ev.Prompted:
    combat, sight = now.combat, now.sight
    prompts = list(combat.prompts.values())
    fighter = find_fighter(command.fighter, sight)
    name, own = combat.fighters[fighter].name, [p for p in prompts if p.fighter == fighter]
    if command.prompt:
        own = [p for p in own if prompt_id(now.record, p.prompt) == command.prompt]
        if not own:
            hint = "Look at the status, and answer what is open now."
            raise Refusal("stale_prompt", f"That prompt for {name} is no longer open.", hint)
    if own:  # of two at once, the one that fits, and then the first
        return next((p for p in own if bool(p.dice) == isinstance(command, cmd.Roll)), own[0])
    if combat.phase == "ended":
        raise fight_over()
    asked = dict.fromkeys(combat.fighters[p.fighter].name for p in prompts if sight.knows(p.fighter))
    raise Refusal(
        "not_your_turn",
        f"{name} is not being asked: the table is waiting for {listed(asked, 'and') or 'the GM'}.",
        "Nothing was rolled or recorded. `roundlog status` shows the open prompts.",
    )
