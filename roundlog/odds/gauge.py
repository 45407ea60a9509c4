"""Simulating from the steps of a logged fight, within an allowance of work."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from roundlog.core.dice.drawing import Dice, seeded_secret
from roundlog.core.simulation import Position, Simulator
from roundlog.events import limits
from roundlog.loading import systems
from roundlog.odds.steps import Steps
from roundlog.odds.trial import Ending, ending_of, fight_seed

_EVENTS_A_ROLL = 6  # about, in the built-in rule systems
_SETTING_UP = 10  # the work of starting a fight, in events
_CROWD = 100  # with this many fighters, an event takes about twice the work


class Gauge:
    """Work is in events. `endings` counts every fight that has been played from each step."""

    def __init__(self, steps: Steps, crowd: int) -> None:
        self.endings: dict[int, Counter[Ending]] = defaultdict(Counter)
        self.allowance = 0.0
        self._steps = steps
        self._weight = 1 + crowd / _CROWD
        self._positions: dict[int, Position] = {}
        self._simulators: dict[int, Simulator] = {}

    def position(self, step: int) -> Position:
        if step not in self._positions:
            self._positions[step] = self._steps.position(step)
        return self._positions[step]

    def share(self, step: int, side: str) -> float:
        return self.endings[step][side] / self.endings[step].total()

    def cost(self, step: int, most: float) -> float:
        """The work of one fight from a step, roughly. Past `most`, it is not worth finding out."""
        simulator, trials, spent = self._simulator(step), 4, 0.0
        for number in range(trials):
            ending, work = self._fight(simulator, -1 - number, trials * most - spent)
            spent += work
            if ending is None:
                return max(spent / trials, most + 1)
        return spent / trials

    def play(self, step: int, numbers: range) -> list[Ending]:
        """How each of these fights ends: all of them, or none if the allowance runs out."""
        if self.allowance <= 0:
            return []
        simulator, endings = self._simulator(step), []
        for number in numbers:
            ending, work = self._fight(simulator, number, self.allowance)
            self.allowance -= work
            if ending is None or self.allowance <= 0:
                return []
            endings.append(ending)
        self.endings[step].update(endings)
        return endings

    def _simulator(self, step: int) -> Simulator:
        if step not in self._simulators:
            position = self.position(step)
            self._simulators[step] = Simulator(
                systems.load(position.opened.rules), position, limits.AUTO_ROUNDS
            )
        return self._simulators[step]

    def _fight(self, simulator: Simulator, number: int, most: float) -> tuple[Ending | None, float]:
        secret = seeded_secret(fight_seed(0, number))
        dice = _RationedDice(simulator.turn_dice(secret), most / self._weight / _EVENTS_A_ROLL)
        combat, events = simulator.play(dice)
        return None if dice.ran_out else ending_of(combat), (len(events) + _SETTING_UP) * self._weight


class _RationedDice:
    """Play stops when they run out, so not even one fight can go far past the allowance."""

    def __init__(self, dice: Dice, rolls: float) -> None:
        self._dice = dice
        self._rolls = rolls
        self.ran_out = False

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
        self._rolls -= 1
        self.ran_out = self._rolls < 0
        return None if self.ran_out else self._dice.draw(dice)
