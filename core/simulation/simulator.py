"""One fight played out by tactics and engine dice, with nothing stored."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from roundlog.core.dice.drawing import Dice, face
from roundlog.core.kit import Tactic
from roundlog.core.kit.scene import Scene
from roundlog.core.referee import Play, Referee, phases
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.sight import GM, Sight

# The machine is asked once about each change of phase. Asking every time would take a third of the run.
_remembered_advance = cache(phases.advance)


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
        self._referee = Referee(rules, position.opened, tactic)
        self._referee.procedure.advance = _remembered_advance
        self._referee.procedure.decisions.recorded = False
        self._position = position
        self._last_round = rounds
        if isinstance(position, Opening):
            joined = [replace(fighter, dice="engine", auto=True) for fighter in position.fighters]
            self._opening: list[ev.PlayEvent] = [position.opened, *joined]
        else:
            self._last_round += max(position.combat.round - 1, 0)

    def turn_dice(self, secret: bytes) -> Dice:
        return _TurnDice(secret, self._referee.procedure.scene)

    def play(self, dice: Dice) -> Played:
        position = self._position
        if isinstance(position, Opening):
            self._referee.procedure.decisions.round_limit = self._last_round
            _, events, combat = self._referee.open(self._opening, dice)
        elif position.answer:
            _, events, combat = self._answer(_unattended(position.combat), *position.answer, dice)
        else:
            events, combat = [], position.combat
        while combat.prompts and combat.round <= self._last_round:
            combat, prompt = _unattended(combat), next(iter(combat.prompts.values()))
            _, more, combat = self._answer(combat, prompt, self._referee.suggest(prompt, combat), dice)
            events += more
            if prompt.dice and ev.Rolled not in map(type, more):  # the dice have run out
                break
        return Played(combat, events)

    def _answer(self, combat: Combat, prompt: ev.Prompted, answer: cmd.Answer | cmd.Roll, dice: Dice) -> Play:
        procedure = self._referee.procedure
        procedure.decisions.round_limit = self._last_round - combat.round
        return self._referee.answer(answer, prompt, Sight(GM, combat), dice, procedure.rolls.highest)


class _TurnDice:
    """Dice drawn afresh for each turn, so that fights from two positions share their luck in later turns.

    Each fight alone is as random as ever, but the difference between the two is far less noisy.
    """

    def __init__(self, secret: bytes, scene: Scene) -> None:
        self._secret = secret
        self._scene = scene
        self._drawn: dict[str, int] = {}

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        combat, faces = self._scene.combat, []
        for sides in dice:
            key = f"{combat.round}:{combat.turn}:{combat.turns.get(combat.turn or '')}:{sides}"
            self._drawn[key] = count = self._drawn.get(key, 0) + 1
            faces.append(face(self._secret, key, count, sides))
        return tuple(faces), 0


def controlled(combat: Combat, **control: Any) -> Combat:
    """The same state with everyone's `dice`, `auto` or `always` changed."""
    return replace(combat, fighters={id: replace(each, **control) for id, each in combat.fighters.items()})


def _unattended(combat: Combat) -> Combat:
    # What a ruling has still to carry over is slotted in between prompts, so those must go on opening.
    return combat if combat.carry else controlled(combat, dice="engine", auto=True)
