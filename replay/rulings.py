"""Disputes and rulings: finding a roll on the live line, changing it, and playing the rest again."""

from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice.notation import check_faces
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal
from roundlog.projections.record import rolls_among
from roundlog.replay.situation import Draft, Situation


class Found(NamedTuple):
    roll: ev.Rolled
    since: list[Entry]  # from the entry that holds it to the head


def dispute(command: cmd.Dispute, now: Situation) -> Draft:
    roll = _find_roll(command.roll, now).roll
    return now.recorded(command, ev.Disputed(roll.roll, roll.fighter, now.by, command.reason))


def rule(ruling: cmd.Ruling, now: Situation) -> Draft:
    """Go back to before the roll's entry, change the roll, and play everything since again."""
    (roll, since), head = _find_roll(ruling.roll, now), now.record.head
    if isinstance(ruling, cmd.Uphold):
        upheld = ev.Ruled(roll.roll, roll.fighter, "uphold", ruling.reason)
        return Draft(ruling, [upheld], now.combat, now.combat, onto=head, back=head)
    faces: tuple[int, ...] = ()
    if isinstance(ruling, cmd.Correct):
        check_faces(roll.dice, faces := ruling.faces)
    stand_in = replace(roll, roll=0, faces=faces, source="gm", draw=None, replaces=roll.roll)
    played = [*inputs_among(event for entry in since for event in entry.events), *now.combat.carry]
    later = [stand_in if old is roll else old for old in played]
    onto = since[0].onto or 0
    before = now.timeline.combat_at(onto)
    if onto:
        play = now.referee.carry_over(ruling, before, later, now.dice, now.record.rolls)
    else:
        play = now.referee.open(opening_of(since[0]), now.dice, now.record.rolls, later)
    voided = rolls_among(played) - rolls_among([*play.events, *play.combat.carry])
    verdict: ev.Verdict = "reroll" if isinstance(ruling, cmd.Reroll) else "correct"
    ruled = ev.Ruled(roll.roll, roll.fighter, verdict, ruling.reason, tuple(sorted(voided)))
    return Draft(ruling, [ruled, *play.events], before, play.combat, onto=onto, back=head)


def _find_roll(number: int, now: Situation) -> Found:
    since, sight = [], now.sight
    if 1 <= number <= now.record.rolls:
        for entry in now.timeline.line(now.record.head):
            since.append(entry)
            for event in entry.events:
                if isinstance(event, ev.Rolled) and event.roll == number and sight.knows(event.fighter):
                    return Found(event, since[::-1])
    if not (sight.sees_all and 1 <= number <= now.record.rolls):
        # To a player, a hidden roll and a void one must look alike.
        hint = "`roundlog log` shows each roll's number."
        raise Refusal("no_such_roll", f"There is no roll r{number} in play.", hint)
    if number in rolls_among(now.combat.carry):
        hint = "Answer the open prompt, and rule on it once it is back in play."
        raise Refusal("void_roll", f"r{number} is waiting to be carried over an earlier ruling.", hint)
    hint = "Bring it back with redo or undo, or rule on the roll that took its place."
    raise Refusal("void_roll", f"r{number} is void: it was undone, replaced or dropped.", hint)


def opening_of(entry: Entry) -> tuple[ev.PlayEvent, ...]:
    """The events that came from the fight file, in an entry that folds onto nothing."""
    before_play = takewhile(lambda event: not isinstance(event, ev.RoundStarted), entry.events)
    return tuple(event for event in before_play if isinstance(event, ev.FightOpened | ev.FighterJoined))
