"""From a command to the draft of an entry: who may send it, whether it is stale, and what comes of it.

Live play, previews and verification all go through here. Nothing here writes.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.dice import Dice
from roundlog.core.names import listed
from roundlog.core.referee import Play, Referee
from roundlog.core.referee.binding import find_fighter
from roundlog.core.referee.words import fight_over
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat
from roundlog.projections.record import prompt_id, rolls_among
from roundlog.projections.sight import Seat, Sight
from roundlog.replay import rulings
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Timeline

_TELLING = (ev.Rolled, ev.Unsealed, ev.Revealed)  # once seen, a player cannot take these back
_DISPUTE = "Challenge a roll with `dispute rN`, or ask the GM to undo."


class Draft(NamedTuple):
    command: cmd.Start | cmd.Sendable  # with its names resolved
    events: Sequence[ev.AnyEvent]
    before: Combat
    after: Combat
    onto: int | None = None
    back: int | None = None


class Clerk:
    """Serves one command. `referee` is called only if the rules are needed, so undo works without them."""

    def __init__(
        self,
        timeline: Timeline,
        moment: Moment,
        referee: Callable[[], Referee],
        dice: Dice,
        seat: Seat,
        by: str,
    ) -> None:
        self._timeline = timeline
        self._moment = moment
        self._record, self._combat = moment.record, moment.combat
        self._referee = referee
        self._dice = dice
        self._sight = Sight(seat, moment.combat)
        self._by = by

    def open(self, opening: Sequence[ev.PlayEvent]) -> Draft:
        play = self._referee().open(opening, self._dice)
        return Draft(play.command, play.events, self._combat, play.combat, onto=0)

    def draft(self, command: cmd.Sendable) -> Draft:
        command, record = self._permitted(command), self._record
        match command:
            case cmd.Answer() | cmd.Roll():
                prompt = self._prompt_for(command)
                return self._played(
                    self._referee().answer(command, prompt, self._sight, self._dice, record.rolls)
                )
            case cmd.Undo():
                return self._undo(command)
            case cmd.Redo():
                if not record.redo:
                    hint = "Redo works only until the next command. `undo to N` reaches any entry."
                    raise Refusal("nothing_to_redo", "There is nothing to redo.", hint)
                return self._move(command, ev.Redone, record.redo[-1])
            case cmd.Dispute():
                roll = rulings.find_roll(self._timeline, self._moment, command.roll, self._sight).roll
                return self._recorded(command, ev.Disputed(roll.roll, roll.fighter, self._by, command.reason))
            case cmd.Cut():
                return self._recorded(command, ev.DiceCut(command.words))
            case cmd.Close():
                return self._recorded(command)
            case cmd.Uphold() | cmd.Reroll() | cmd.Correct():
                return self._rule(command)
            case _:
                speak = self._referee().speak
                return self._played(
                    speak(command, self._by, record.seq + 1, self._sight, self._dice, record.rolls)
                )

    def _played(self, play: Play) -> Draft:
        head = self._record.head
        return Draft(play.command, play.events, self._combat, play.combat, onto=head, back=head)

    def _recorded(self, command: cmd.Sendable, *events: ev.RecordEvent) -> Draft:
        return Draft(command, events, self._combat, self._combat)

    def _permitted(self, command: cmd.Sendable) -> cmd.Sendable:
        sight = self._sight
        if sight.sees_all:
            return command
        if sight.seat.role == "spectator":
            raise Refusal("forbidden", "A spectator only watches.", "Ask the GM for a player's seat.")
        match command:
            case cmd.Undo(to=None) | cmd.Dispute() | cmd.Cut():
                return command
            case (
                cmd.Answer(fighter=name) | cmd.Roll(fighter=name) | cmd.Always(fighter=name)
                | cmd.Auto(who=name) | cmd.Manual(who=name)
            ):  # fmt: skip
                fighter = find_fighter(name, sight, sight.plays)
                if not sight.plays(fighter):
                    whose = self._combat.fighters[fighter].name
                    raise Refusal("forbidden", f"You do not play {whose}.", "Answer for your own fighters.")
                if isinstance(command, cmd.Auto | cmd.Manual):  # by id, so that it cannot be taken for a side
                    return replace(command, who=fighter)
                return replace(command, fighter=fighter)
            case _:
                raise Refusal("forbidden", "Only the GM can do that.", _DISPUTE)

    def _prompt_for(self, command: cmd.Answer | cmd.Roll) -> ev.Prompted:
        combat, sight = self._combat, self._sight
        prompts = list(combat.prompts.values())
        fighter = find_fighter(command.fighter, sight)
        name, own = combat.fighters[fighter].name, [p for p in prompts if p.fighter == fighter]
        if command.prompt:
            own = [p for p in own if prompt_id(self._record, p.prompt) == command.prompt]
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

    def _undo(self, command: cmd.Undo) -> Draft:
        record = self._record
        if command.to is None:
            entry = self._timeline.entry(record.head)
            if entry.back is None:
                raise Refusal("nothing_to_undo", "There is nothing to undo.", "A fight's opening stays.")
            if not self._sight.sees_all:
                if entry.by != self._by or not self._might_have_sent(entry.command):
                    raise Refusal("forbidden", "The latest command is not yours to undo.", _DISPUTE)
                if any(isinstance(event, _TELLING) for event in entry.events):
                    raise Refusal("forbidden", "That command rolled or revealed something.", _DISPUTE)
            return self._move(command, ev.Undone, entry.back)
        check_entry(command.to, record.seq)
        to = self._timeline.at(command.to).record.head
        if to == record.head:
            hint = "`roundlog log` shows each entry's number."
            raise Refusal("nothing_to_undo", f"Things already stand as they did at entry {command.to}.", hint)
        return self._move(command, ev.Undone, to)

    def _might_have_sent(self, command: cmd.Command) -> bool:
        """A GM's seat can send anything in a player's name."""
        match command:
            case cmd.Answer(fighter=id) | cmd.Always(fighter=id) | cmd.Auto(who=id) | cmd.Manual(who=id):
                return self._sight.plays(id)
            case _:
                return isinstance(command, cmd.Roll)

    def _move(self, command: cmd.Undo | cmd.Redo, kind: type[ev.Undone | ev.Redone], to: int) -> Draft:
        after = self._timeline.combat_at(to)
        left, reached = self._timeline.rolls_apart(self._record.head, to)
        left |= rolls_among(self._combat.carry)
        reached |= rolls_among(after.carry)
        moved = kind(to, voided=tuple(sorted(left - reached)), restored=tuple(sorted(reached - left)))
        return Draft(command, [moved], self._combat, after)

    def _rule(self, ruling: cmd.Ruling) -> Draft:
        found = rulings.find_roll(self._timeline, self._moment, ruling.roll, self._sight)
        fighter, head = found.roll.fighter, self._record.head
        if isinstance(ruling, cmd.Uphold):
            upheld = ev.Ruled(ruling.roll, fighter, "uphold", ruling.reason)
            return Draft(ruling, [upheld], self._combat, self._combat, onto=head, back=head)
        play, onto, before, voided = rulings.replay_with(
            ruling, found, self._timeline, self._moment, self._referee(), self._dice
        )
        verdict: ev.Verdict = "reroll" if isinstance(ruling, cmd.Reroll) else "correct"
        ruled = ev.Ruled(ruling.roll, fighter, verdict, ruling.reason, voided)
        return Draft(ruling, [ruled, *play.events], before, play.combat, onto=onto, back=head)


def check_entry(seq: int, last: int) -> None:
    if not 1 <= seq <= last:
        shown = seq if abs(seq) < 10**20 else "of that number"
        raise Refusal("no_such_entry", f"There is no entry {shown}.", f"Name an entry from 1 to {last}.")
