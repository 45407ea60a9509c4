"""From a command to the draft of its entry. Live play, previews and verification all come through here."""

from roundlog.core import play
from roundlog.core.play import Decidable
from roundlog.core.referee.binding import find_fighter
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.purposes import END
from roundlog.events.refusal import Refusal
from roundlog.replay import undo
from roundlog.replay.rulings import requests, retracting
from roundlog.replay.rulings.going_back import go_back
from roundlog.replay.rulings.ruling import rule
from roundlog.replay.situation import Draft, Situation


def decide(command: Decidable, now: Situation) -> Draft:
    record, dice = now.record, now.dice
    match command:
        case cmd.Answer() if fighter := _retracting(command, now):
            return retracting.retract(fighter, now)
        case cmd.Answer(option=option) if option.casefold() == END and (
            fighter := _ended_unasked(command, now)
        ):
            return now.recorded(cmd.Answer(fighter, END))
        case cmd.Answer() | cmd.Roll():
            return now.playing(lambda sight: play.answer(command, now.referee, record, sight, dice))
        case tuple():
            return now.playing(lambda _: now.referee.open(command, dice))._replace(back=None)
        case cmd.Resume():
            return _resume(command, now)
        case cmd.Undo():
            undo.check_one_goal(command)
            return undo.undo(command, now) if command.blow is None else go_back(command, now)
        case cmd.Redo():
            return undo.redo(command, now)
        case cmd.Dispute():
            return requests.dispute(command, now)
        case cmd.Withdraw():
            return requests.withdraw(command, now)
        case _ if isinstance(command, cmd.Ruling):
            return rule(command, now)
        case cmd.Cut():
            return now.recorded(command, ev.DiceCut(command.words))
        case cmd.Close():
            return now.recorded(command)
        case _:
            return now.playing(
                lambda sight: now.referee.speak(command, now.by, record.seq + 1, sight, dice, record.rolls)
            )


def _has_an_attack_open(now: Situation) -> bool:
    asked = now.combat.prompts.values()
    return any(each.purpose in ("attack", "defence", "damage") for each in asked)


def _resume(command: cmd.Resume, now: Situation) -> Draft:
    if now.record.head != command.after or not now.combat.paused:
        raise Refusal("stale_entry", "Play has moved on since it paused.", "Look at the status.")
    draft = now.playing(lambda sight: now.referee.resume(command, sight.combat, now.dice, now.record.rolls))
    return draft._replace(
        back=now.timeline.entry(command.after).back or command.after
    )  # one undo for the lot


def _ended_unasked(command: cmd.Answer, now: Situation) -> str | None:
    """Who says `end` when their turn has just ended by itself, and nobody has chosen anything since."""
    fighter = find_fighter(command.fighter, now.sight)
    if any(each.fighter == fighter and END in each.options for each in now.combat.prompts.values()):
        return None
    for entry in now.timeline.line(now.record.head):
        for event in reversed(entry.events):
            if isinstance(event, ev.Decided) and event.purpose == "turn":
                is_mid_turn = now.combat.turn == fighter and _has_an_attack_open(now)
                ended = event.fighter == fighter and event.option != END and not is_mid_turn
                return fighter if ended else None
    return None


def _retracting(command: cmd.Answer, now: Situation) -> str | None:
    """Who takes back a sealed choice. At an open prompt, the word is the rule system's."""
    if command.option.casefold() != retracting.RETRACT:
        return None
    fighter = find_fighter(command.fighter, now.sight)
    return None if any(prompt.fighter == fighter for prompt in now.combat.prompts.values()) else fighter
