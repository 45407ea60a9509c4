"""What the analyses give back. Chances are from 0 to 1, and every interval is at 95%."""

from typing import Literal

from msgspec import Struct

from roundlog.events.commands import Answer
from roundlog.projections.narration.lines import Line


class Chance(Struct, frozen=True):
    """How often something happened, with its Wilson interval."""

    count: int
    """The number of fights in which it happened."""
    share: float
    """Their share of all the fights, from 0 to 1."""
    low: float
    """The lower end of the 95% interval."""
    high: float
    """The upper end."""


class Fate(Struct, frozen=True):
    """How the simulated fights ended for one fighter."""

    id: str
    """Their id."""
    name: str
    """Their name."""
    side: str
    """Their side."""
    falls: Chance
    """The chance that they end the fight fallen, which includes dead."""
    dies: Chance
    """The chance that they end it dead."""
    unused: tuple[str, ...] = ()
    """The powers on their sheet that had no part in any of the fights."""


class Simulation(Struct, frozen=True):
    """How a fight went, played many times by the tactics."""

    title: str
    """The fight's title."""
    rules: str
    """The name of its rule system."""
    seed: int
    """The seed that gives these figures again."""
    fights: int
    """How many fights were played."""
    from_round: int | None
    """The round that they were played from, or None if from their opening."""
    wins: dict[str, int]
    """How many each side won."""
    chances: dict[str, Chance]
    """Each side's chance of winning."""
    draws: Chance
    """The chance that it ends with no winner."""
    stalemates: Chance
    """The chance that it reaches the round limit."""
    first_wins: dict[str, int]
    """The number of the first fight that each side won, for `keep`."""
    first_draw: int | None
    """The number of the first draw."""
    first_stalemate: int | None
    """The number of the first stalemate."""
    rounds: dict[int, int]
    """How many fights ended in each round."""
    mean_rounds: float | None
    """The mean length of those that ended."""
    fighters: tuple[Fate, ...]
    """How they ended for each fighter."""


class Difference(Struct, frozen=True):
    """The second variant's chance of one outcome, less the first's."""

    outcome: Literal["win", "draw", "stalemate"]
    """The outcome."""
    side: str | None
    """The side that wins."""
    change: float
    """The difference in its chance."""
    low: float
    """The lower end of the 95% interval."""
    high: float
    """The upper end."""
    p: float
    """The p-value, corrected for the number of outcomes."""
    beyond_noise: bool
    """Whether chance alone would do this at most 1 time in 20."""


class Comparison(Struct, frozen=True):
    """Two variants of a fight, played from the same dice."""

    first: Simulation
    """The first variant's results."""
    second: Simulation
    """The second's."""
    differences: tuple[Difference, ...]
    """How the chance of each outcome differs."""
    beyond_noise: bool
    """Whether any of those differences is beyond noise."""


class AnswerOdds(Struct, frozen=True):
    """One legal answer, and how things go after it."""

    command: Answer
    """The answer, ready to send."""
    text: str
    """How it reads in a line."""
    wins: Chance
    """The chance that the side of whoever is asked wins."""
    falls: Chance
    """The chance that whoever is asked falls."""
    worse: bool
    """Whether it is behind the best answer, beyond noise."""


class PromptOdds(Struct, frozen=True):
    """The answers to one open decision."""

    prompt: str
    """The prompt's id."""
    fighter: str
    """The id of the fighter who is asked."""
    name: str
    """Their name."""
    side: str
    """Their side."""
    purpose: str
    """What the decision is for."""
    answers: tuple[AnswerOdds, ...]
    """The answers that were tried, best first."""


class Odds(Struct, frozen=True):
    """The chances from one moment of a fight."""

    fight: str
    """The fight's id."""
    entry: int
    """The entry's number."""
    outlook: Simulation
    """How the fight goes from there, if the tactics take over."""
    decision: PromptOdds | None
    """The chances after each answer to the open decision."""


class Point(Struct, frozen=True):
    """Each side's chance just after a blow."""

    step: int
    """The blow's place in `Fight.blows`, counting from 0."""
    entry: int
    """The entry's number."""
    round: int
    """The round."""
    chances: dict[str, float]
    """Each side's chance of winning, from 0 to 1."""
    margin: float
    """The widest of their 95% intervals, each way. It is 0 once the fight has ended."""
    blow: str = ""
    """The blow's id."""


class Swing(Struct, frozen=True):
    """A blow, or a stretch of blows, that raised a side's chance beyond noise."""

    step: int
    """The `step` of the point at which it ends."""
    entry: int
    """The entry's number."""
    round: int
    """The round."""
    side: str
    """The side that gained."""
    before: float
    """Its chance before."""
    after: float
    """Its chance afterwards."""
    rolls: tuple[int, ...]
    """The numbers of the rolls in it."""
    lines: tuple[Line, ...]
    """A line for each blow."""
    blow: str = ""
    """The id of its last blow."""


class TurningPoints(Struct, frozen=True):
    """Each side's chance through a fight, and what swung it."""

    fight: str
    """The fight's id."""
    sides: tuple[str, ...]
    """The sides."""
    points: tuple[Point, ...]
    """The chances after each blow."""
    swings: tuple[Swing, ...]
    """The blows that moved them most, largest first."""
    note: str = ""
    """Why there are no points, or why they are rough."""
    settled: bool = True
    """False while the chances are being sharpened. There are no swings until then."""
    done: float = 1
    """The share of the work that has been done, or of the time allowed that has gone."""


Finding = Literal["too few", "fair", "high", "low", "uneven"]


class Luck(Struct, frozen=True):
    """One person's rolls of one size of die."""

    person: str | None
    """Whose rolls they are, or None for everyone's."""
    sides: int
    """The die's sides."""
    rolls: int
    """How many were rolled."""
    faces: dict[int, int]
    """How often each face came up, for those that did."""
    expected: float
    """How often a fair die would show each face."""
    mean: float
    """The mean face."""
    p: float
    """The p-value, corrected for every test in the report."""
    finding: Finding
    """What was found."""
    verdict: str
    """The same, in words."""


class Fairness(Struct, frozen=True):
    """A test of everyone's dice."""

    fights: tuple[str, ...]
    """The ids of the fights that were counted."""
    engine: tuple[Luck, ...]
    """The results for the engine's dice."""
    table: tuple[Luck, ...]
    """The results for real dice."""
    false_alarms: float
    """The most often that fair dice would have anything at all flagged."""
    flagged: bool
    """Whether anything was flagged."""
    verdict: str
    """The conclusion, in words."""
