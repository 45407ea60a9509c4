"""One fight played out by tactics and engine dice, with nothing stored."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from roundlog.core.dice.drawing import Dice, Key, keyed_face
from roundlog.core.kit import Tactic
from roundlog.core.kit.table import check_has_tactics
from roundlog.core.referee import Play, Referee
from roundlog.core.referee.turns import overrides
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.sight import GM, Sight


class Opening(NamedTuple):
    """A fight before its first die."""

    opened: ev.FightOpened
    fighters: tuple[ev.FighterJoined, ...]


class Midfight(NamedTuple):
    """A fight at its open prompts. `answer`, if any, is given to one of them before the tactics take over."""

    combat: Combat
    answer: tuple[ev.Prompted, cmd.Answer] | None = None

    @property
    def opened(self) -> ev.FightOpened:
        return self.combat.opened


Position = Opening | Midfight


class Played(NamedTuple):
    """How a fight came out. If its phase is not `ended`, it ran out of rounds or of dice."""

    combat: Combat
    events: list[ev.PlayEvent]


class Simulator:
    """Plays on from one position, again and again, for at most `rounds` rounds counting the present one."""

    def __init__(
        self, rules: AnyRules, position: Position, rounds: int, tactic: Tactic | None = None
    ) -> None:
        check_has_tactics(rules)
        self._recording = Referee(rules, position.opened, tactic)
        self._rules, self._tactic = rules, tactic
        self._playing = self._recording
        self._last_round = rounds
        if isinstance(position, Opening):
            joined = [replace(fighter, dice="engine", auto=True) for fighter in position.fighters]
            self._opening: list[ev.PlayEvent] = [position.opened, *joined]
        else:
            self._last_round += max(position.combat.round - 1, 0)
            position = position._replace(combat=_unattended(self._recording.migrated(position.combat).combat))
        self._position = position

    @cached_property
    def _unrecorded(self) -> Referee:
        return Referee(self._rules, self._position.opened, self._tactic, recording=False)

    def turn_dice(self, secret: bytes) -> Dice:
        return _TurnDice(secret, lambda: self._playing.procedure.scene.combat)

    def play(self, dice: Dice) -> Played:
        """A fight with all its events."""
        return self._play(self._recording, dice)

    def outcome(self, dice: Dice) -> Combat:
        """How `play` would leave the round, the winner and each fighter but for their facts, only sooner."""
        return self._play(self._recording if self._needs_events else self._unrecorded, dice).combat

    def unused(self) -> dict[str, list[str]]:
        """Each fighter's powers that had no part in the fight just played."""
        rules = self._playing.procedure.rules
        return (
            {each.id: list(rules.unused(each)) for each in rules.fighters}
            if overrides(rules, "unused")
            else {}
        )

    @cached_property
    def _needs_events(self) -> bool:
        """A ruling's later play is matched by what is recorded, and that is also what reveals the hidden."""
        if isinstance(position := self._position, Opening):
            return any(each.hidden for each in position.fighters)
        return bool(position.combat.carry) or any(each.hidden for each in position.combat.fighters.values())

    def _play(self, referee: Referee, dice: Dice) -> Played:
        position, self._playing = self._position, referee
        referee.procedure.decisions.simulated = True
        if isinstance(position, Opening):
            referee.procedure.decisions.round_limit = self._last_round
            _, events, combat = referee.open(self._opening, dice)
        elif position.answer:
            _, events, combat = self._answer(position.combat, *position.answer, dice)
        else:
            events, combat = [], position.combat
        while combat.prompts and combat.round <= self._last_round:
            combat, prompt = _unattended(combat), next(iter(combat.prompts.values()))
            rolls = referee.procedure.rolls.highest
            _, more, combat = self._answer(combat, prompt, referee.suggest(prompt, combat), dice)
            events += more
            has_rolled = referee.procedure.rolls.highest > rolls or ev.Rolled in map(type, more)
            if prompt.dice and not has_rolled:  # the dice have run out
                break
        return Played(combat, events)

    def _answer(self, combat: Combat, prompt: ev.Prompted, answer: cmd.Answer | cmd.Roll, dice: Dice) -> Play:
        procedure = self._playing.procedure
        procedure.decisions.round_limit = self._last_round - combat.round
        return self._playing.answer(answer, prompt, Sight(GM, combat), dice, procedure.rolls.highest)


class _TurnDice:
    """Dice drawn afresh for each turn, so that fights from two positions share their luck in later turns.

    Each fight alone is as random as ever, but the difference between the two is far less noisy.
    """

    def __init__(self, secret: bytes, now: Callable[[], Combat]) -> None:
        self._key = Key(secret)
        self._now = now
        self._drawn: dict[str, int] = {}

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        combat, faces = self._now(), []
        for sides in dice:
            key = f"{combat.round}:{combat.turn}:{combat.turns.get(combat.turn or '')}:{sides}"
            self._drawn[key] = count = self._drawn.get(key, 0) + 1
            faces.append(keyed_face(self._key, key, count, sides))
        return tuple(faces), 0


def controlled(combat: Combat, **control: Any) -> Combat:
    """The same state with everyone's `dice`, `auto` or `always` changed."""
    return replace(combat, fighters={id: replace(each, **control) for id, each in combat.fighters.items()})


def _unattended(combat: Combat) -> Combat:
    # What a ruling has still to carry over is slotted in between prompts, so those must go on opening.
    if combat.carry or all(each.auto and each.dice == "engine" for each in combat.fighters.values()):
        return combat
    return controlled(combat, dice="engine", auto=True)
