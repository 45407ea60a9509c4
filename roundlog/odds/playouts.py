"""Playing a fight out from two of its positions on the same dice, so that their difference is sharp."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from roundlog.core.dice.drawing import Dice, seeded_secret
from roundlog.core.simulation import Position, Simulator
from roundlog.events import limits
from roundlog.loading import systems
from roundlog.odds.trial import Ending, ending_of, fight_seed
from roundlog.projections.combat import Combat

Link = tuple[int, int]  # the places of an earlier blow and a later one
Pairs = Counter[tuple[Ending, Ending]]  # how the fight ended from each of the two

_SETTING_UP = 2  # the work of starting a playout, in rolls


class Playout(NamedTuple):
    ending: Ending
    work: int  # in rolls
    judged: bool  # it was cut short, and its winner drawn by the HP left


class Paired(NamedTuple):
    """So many more pairs for every link."""

    fights: int
    pairs: list[Pairs]
    judged: list[int]  # the place that each judged playout began from


class Playouts:
    """None may take more than a `ration` of rolls, or last much beyond the fight's own `last_round`."""

    def __init__(self, positions: Mapping[int, Position], last_round: int, ration: int) -> None:
        self.positions = positions
        self._rounds = limits.AUTO_ROUNDS + last_round
        self._ration = ration

    def play(self, place: int, seeds: Sequence[int]) -> list[Playout]:
        simulator = self._simulator(place)
        return [self._play(simulator, seed) for seed in seeds]

    def paired(self, links: Sequence[Link], batch: int, numbers: range) -> Iterator[Paired]:
        """A pair on every link for each number. No two links share dice, and no two batches."""
        simulators = {place: self._simulator(place) for link in links for place in link}
        for number in numbers:
            seeds = [fight_seed(batch, number * len(links) + n) for n in range(len(links))]
            played = [
                (self._play(simulators[before], seed), self._play(simulators[after], seed))
                for (before, after), seed in zip(links, seeds, strict=True)
            ]
            pairs = [Pairs([(before.ending, after.ending)]) for before, after in played]
            ends = zip(chain(*links), chain(*played), strict=True)
            yield Paired(1, pairs, [place for place, each in ends if each.judged])

    def _simulator(self, place: int) -> Simulator:
        position = self.positions[place]
        return Simulator(systems.load(position.opened.rules), position, self._rounds)

    def _play(self, simulator: Simulator, seed: int) -> Playout:
        dice = _RationedDice(simulator.turn_dice(seeded_secret(seed)), self._ration)
        combat = simulator.outcome(dice)
        judged = dice.rolls > self._ration
        ending = _drawn(combat, seed) if judged else ending_of(combat)
        return Playout(ending, dice.rolls + _SETTING_UP, judged)


def _drawn(combat: Combat, seed: int) -> Ending:
    """By Lanchester's law, a side's strength is the square of its size."""
    hp = Counter[str]()
    for fighter in combat.fighters.values():
        if fighter.status == "up":
            hp[fighter.side] += max(fighter.hp, 1)
    return Random(seed).choices(list(hp), [left**2 for left in hp.values()])[0] if hp else ending_of(combat)


class _RationedDice:
    """Play stops when they run out."""

    def __init__(self, dice: Dice, ration: int) -> None:
        self._dice = dice
        self._ration = ration
        self.rolls = 0

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int] | None:
        self.rolls += 1
        return None if self.rolls > self._ration else self._dice.draw(dice)
