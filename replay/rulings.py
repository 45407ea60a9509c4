"""Finding a roll on the live line, and working out what a ruling on it must play again."""

from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice import Dice
from roundlog.core.notation import check_faces
from roundlog.core.referee import Play, Referee
from roundlog.core.referee.carry import inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import Sight
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Timeline


class Found(NamedTuple):
    roll: ev.Rolled
    since: list[Entry]  # from the entry that holds it to the head


class Replayed(NamedTuple):
    play: Play
    onto: int
    before: Combat
    voided: tuple[int, ...]


def find_roll(timeline: Timeline, moment: Moment, number: int, sight: Sight) -> Found:
    since = []
    if 1 <= number <= moment.record.rolls:
        for entry in timeline.line(moment.record.head):
            since.append(entry)
            for event in entry.events:
                if isinstance(event, ev.Rolled) and event.roll == number and sight.knows(event.fighter):
                    return Found(event, since[::-1])
    if not (sight.sees_all and 1 <= number <= moment.record.rolls):
        # To a player, a hidden roll and a void one must look alike.
        hint = "`roundlog log` shows each roll's number."
        raise Refusal("no_such_roll", f"There is no roll r{number} in play.", hint)
    if number in rolls_among(moment.combat.carry):
        hint = "Answer the open prompt, and rule on it once it is back in play."
        raise Refusal("void_roll", f"r{number} is waiting to be carried over an earlier ruling.", hint)
    hint = "Bring it back with redo or undo, or rule on the roll that took its place."
    raise Refusal("void_roll", f"r{number} is void: it was undone, replaced or dropped.", hint)


def replay_with(
    ruling: cmd.Reroll | cmd.Correct,
    found: Found,
    timeline: Timeline,
    moment: Moment,
    referee: Referee,
    dice: Dice,
) -> Replayed:
    """Go back to before the roll's entry, change the roll, and play everything since again."""
    faces: tuple[int, ...] = ()
    if isinstance(ruling, cmd.Correct):
        check_faces(found.roll.dice, faces := ruling.faces)
    stand_in = replace(found.roll, roll=0, faces=faces, source="gm", draw=None, replaces=ruling.roll)
    played = [*inputs_among(event for entry in found.since for event in entry.events), *moment.combat.carry]
    later = [stand_in if old is found.roll else old for old in played]
    onto, rolls = found.since[0].onto or 0, moment.record.rolls
    before = timeline.combat_at(onto)
    if onto:
        play = referee.carry_over(ruling, before, later, dice, rolls)
    else:
        play = referee.open(opening_of(found.since[0]), dice, rolls, later)._replace(command=ruling)
    kept = rolls_among([*play.events, *play.combat.carry])
    return Replayed(play, onto, before, tuple(sorted(rolls_among(played) - kept)))


def opening_of(entry: Entry) -> list[ev.PlayEvent]:
    """The events that came from the fight file, in an entry that folds onto nothing."""
    before_play = takewhile(lambda event: not isinstance(event, ev.RoundStarted), entry.events)
    return [event for event in before_play if isinstance(event, ev.FightOpened | ev.FighterJoined)]
