"""Disputes, and the ruling that one may ask for."""

from msgspec.structs import replace

from roundlog.core.language.names import listed, slug
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, impossible
from roundlog.replay.rulings.edits import rule
from roundlog.replay.rulings.past import Past
from roundlog.replay.situation import Draft, Situation


def dispute(command: cmd.Dispute, now: Situation) -> Draft:
    """What it wants is not tried out: whether the rules allow it could tell a player what is hidden."""
    roll, wants = Past(now, within_reach=False).roll(command.roll)[1], command.wants
    if wants and wants.roll != roll.roll:
        hint = f"Have it name r{roll.roll}, or dispute the roll that it is about."
        raise Refusal("bad_command", "A dispute can only ask for a ruling on its own roll.", hint)
    return now.recorded(command, ev.Disputed(roll.roll, roll.fighter, now.by, command.reason, wants))


def accept(command: cmd.Accept, now: Situation) -> Draft:
    """It is stored as the ruling that was asked for."""
    asking = [each for each in now.record.open_disputes if each.roll == command.roll and each.wants]
    chosen = [each for each in asking if not command.sender or slug(each.by) == slug(command.sender)]
    if len(chosen) > 1:
        message = f"{listed([each.by for each in chosen], 'and')} each ask for something on r{command.roll}."
        raise Refusal("ambiguous_name", message, f"Say whose: `gm: accept r{command.roll} sender=NAME`.")
    if not chosen or not (wants := chosen[0].wants):
        whose = f" by {command.sender}" if command.sender else ""
        message = f"No open dispute of r{command.roll}{whose} asks for a ruling."
        raise impossible(message, "Make the ruling yourself, or uphold the roll.")
    return rule(replace(wants, reason=command.reason or wants.reason or chosen[0].reason), now)
