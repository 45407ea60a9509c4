"""Numbered fights from one or more positions, and the count of how they came out.

A fight's dice depend only on the seed and its number. So the count is the same however the numbers are
shared out, and the same number from two positions makes a pair that can be compared.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from hashlib import sha256
from typing import NamedTuple, TypeVar

from roundlog.core.dice.drawing import Dice, seeded_dice, seeded_secret
from roundlog.core.simulation import Midfight, Opening, Played, Position, Simulator
from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.loading import systems
from roundlog.odds.inference import chance
from roundlog.odds.results import Fate, Simulation
from roundlog.odds.tactics import Named, TacticsBySide
from roundlog.projections.combat import Combat
from roundlog.projections.record import Record, mixed

T = TypeVar("T")

MOST_FIGHTS = 100_000_000
MOST_ROUNDS = 10_000


class NoWinner(Enum):
    DRAW = "draw"
    STALEMATE = "stalemate"


Ending = str | NoWinner  # a string is the side that won


class Start(NamedTuple):
    """A position, and the record of the script that led to it if there was one."""

    position: Position
    script: Record | None = None

    @property
    def cast(self) -> dict[str, tuple[str, str]]:
        """Each fighter's name and side, by id."""
        if isinstance(self.position, Opening):
            return {each.fighter: (each.name, each.side) for each in self.position.fighters}
        return {id: (each.name, each.side) for id, each in self.position.combat.fighters.items()}

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(side for _, side in self.cast.values()))


class Trial(NamedTuple):
    starts: tuple[Start, ...]
    seed: int
    rounds: int
    tactics: Mapping[str, Named]


@dataclass
class Tally:
    """Its size does not grow with the number of fights. A `place` is one of the trial's starts."""

    fights: int = 0
    pairs: Counter[tuple[int, Ending, int, Ending]] = field(default_factory=Counter)
    endings: Counter[tuple[int, Ending]] = field(default_factory=Counter)
    rounds: Counter[tuple[int, int]] = field(default_factory=Counter)
    fallen: Counter[tuple[int, str, str]] = field(default_factory=Counter)
    firsts: dict[tuple[int, Ending], int] = field(default_factory=dict)
    unused: dict[tuple[int, str], list[str]] = field(default_factory=dict)  # by a fighter, in every fight

    def note_unused(self, unused: Mapping[tuple[int, str], list[str]]) -> None:
        for key, powers in unused.items():
            self.unused[key] = [each for each in self.unused.get(key, powers) if each in powers]

    def count(self, number: int, outcomes: list[Combat]) -> None:
        """Add one fight from each place."""
        self.fights += 1
        endings = list(map(ending_of, outcomes))
        for place, (combat, ending) in enumerate(zip(outcomes, endings, strict=True)):
            self.endings[place, ending] += 1
            self.firsts.setdefault((place, ending), number)
            if ending is not NoWinner.STALEMATE:
                self.rounds[place, combat.round] += 1
            for fighter in combat.fighters.values():
                if fighter.status not in ("up", "left"):
                    self.fallen[place, fighter.id, fighter.status] += 1
            for other in range(place):
                if endings[other] != ending:
                    self.pairs[other, endings[other], place, ending] += 1

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.pairs.update(other.pairs)
        self.endings.update(other.endings)
        self.rounds.update(other.rounds)
        self.fallen.update(other.fallen)
        self.note_unused(other.unused)
        for key, number in other.firsts.items():
            self.firsts[key] = min(number, self.firsts.get(key, number))

    def only_from(self, place: int, other: int, ending: Ending) -> int:
        """How many fights ended this way from one place, and did not from the other on the same dice."""
        return sum(
            count
            for (one, its, two, theirs), count in self.pairs.items()
            if (one, its, two) == (place, ending, other) or (two, theirs, one) == (place, ending, other)
        )


class Arena:
    """Plays a trial's fights in this process."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._tactics = TacticsBySide(trial.tactics)
        tactic = self._tactics if self._tactics.is_needed else None
        self._simulators = [
            Simulator(systems.load(start.position.opened.rules), start.position, trial.rounds, tactic)
            for start in trial.starts
        ]

    def play(self, number: int) -> Played:
        return self._fight(Simulator.play, number, place=0)

    def outcomes(self, number: int) -> list[Combat]:
        return [self._fight(Simulator.outcome, number, place) for place in range(len(self._simulators))]

    def unused(self) -> dict[tuple[int, str], list[str]]:
        """What each fighter from each place did not use in the last `outcomes`."""
        return {
            (n, id): powers for n, each in enumerate(self._simulators) for id, powers in each.unused().items()
        }

    def _fight(self, play: Callable[[Simulator, Dice], T], number: int, place: int) -> T:
        seed = self._trial.seed
        self._tactics.begin(fight_seed(seed, number))
        try:
            return play(self._simulators[place], self._dice(number, place))
        except Refusal as refusal:
            message = f"In simulated fight {number} of seed {seed}: {refusal.message}"
            raise Refusal(refusal.code, message, refusal.hint) from refusal

    def _dice(self, number: int, place: int) -> Dice:
        """A fight file's dice are ones that a log can repeat: by a seed, and after a script by a cut."""
        seed, (position, script) = self._trial.seed, self._trial.starts[place]
        if script:
            return seeded_dice(seed, mixed(script.mix, cut_for(number)), script.draws, script.hidden_draws)
        if isinstance(position, Opening):
            return seeded_dice(fight_seed(seed, number))
        return self._simulators[place].turn_dice(seeded_secret(fight_seed(seed, number)))


def fight_seed(seed: int, number: int) -> int:
    """The seed of one fight, small enough for JavaScript."""
    return int.from_bytes(sha256(f"simulated fight {number} of {seed}".encode()).digest()[:6])


def cut_for(number: int) -> str:
    return f"simulated fight {number}"


def ending_of(combat: Combat) -> Ending:
    if combat.phase != "ended":
        return NoWinner.STALEMATE
    return NoWinner.DRAW if combat.winner is None else combat.winner


def summarise(trial: Trial, tally: Tally, place: int) -> Simulation:
    start, fights = trial.starts[place], tally.fights
    winners = sorted(end for at, end in tally.endings if at == place and isinstance(end, str))
    wins = {side: tally.endings[place, side] for side in (*start.sides, *winners)}
    rounds = {round: count for (at, round), count in sorted(tally.rounds.items()) if at == place}
    ended = sum(rounds.values())

    def fate(id: str, name: str, side: str) -> Fate:
        falls = sum(tally.fallen[place, id, status] for status in ("coma", "stable", "out", "dead"))
        dies, unused = tally.fallen[place, id, "dead"], tuple(tally.unused.get((place, id), ()))
        return Fate(id, name, side, chance(falls, fights), chance(dies, fights), unused)

    return Simulation(
        title=start.position.opened.title,
        rules=start.position.opened.rules,
        seed=trial.seed,
        fights=fights,
        from_round=start.position.combat.round if isinstance(start.position, Midfight) else None,
        wins=wins,
        chances={side: chance(count, fights) for side, count in wins.items()},
        draws=chance(tally.endings[place, NoWinner.DRAW], fights),
        stalemates=chance(tally.endings[place, NoWinner.STALEMATE], fights),
        first_wins={side: tally.firsts[place, side] for side, count in wins.items() if count},
        first_draw=tally.firsts.get((place, NoWinner.DRAW)),
        first_stalemate=tally.firsts.get((place, NoWinner.STALEMATE)),
        rounds=rounds,
        mean_rounds=sum(round * count for round, count in rounds.items()) / ended if ended else None,
        fighters=tuple(fate(id, *who) for id, who in start.cast.items()),
    )


def check_count(what: str, count: object, most: int) -> None:
    if type(count) is not int or count < 1:
        raise Refusal("bad_usage", f"The {what} must be a whole number, 1 or more.", f"Give 1 to {most:,}.")
    if count > most:
        raise limits.over_limit(f"The {what}", most)
