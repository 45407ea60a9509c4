"""What the analyses give back. Chances are from 0 to 1, and every interval is at 95%."""

from typing import Literal

from msgspec import Struct

from roundlog.events.commands import Answer
from roundlog.projections.narration.lines import Line


class Chance(Struct, frozen=True):
    """How often something happened, with its Wilson interval."""

    count: int
    share: float
    low: float
    high: float


class Fate(Struct, frozen=True):
    """A fighter's chances of ending the fight fallen, which includes dead, and dead."""

    id: str
    name: str
    side: str
    falls: Chance
    dies: Chance
    unused: tuple[str, ...] = ()
    """The powers on their sheet that had no part in any of the fights."""


class Simulation(Struct, frozen=True):
    """Each fight is a win, a draw (it ended with no winner) or a stalemate (it reached the round limit)."""

    title: str
    rules: str
    seed: int
    fights: int
    from_round: int | None  # None if the fights were played from their opening
    wins: dict[str, int]
    chances: dict[str, Chance]  # of each side's winning
    draws: Chance
    stalemates: Chance
    first_wins: dict[str, int]  # the number of the first fight that ended so, for `keep`
    first_draw: int | None
    first_stalemate: int | None
    rounds: dict[int, int]  # how many fights ended in each round
    mean_rounds: float | None  # of those that ended
    fighters: tuple[Fate, ...]


class Difference(Struct, frozen=True):
    """The second variant's chance of one outcome, less the first's."""

    outcome: Literal["win", "draw", "stalemate"]
    side: str | None
    change: float
    low: float
    high: float
    p: float  # corrected for the number of outcomes
    beyond_noise: bool


class Comparison(Struct, frozen=True):
    first: Simulation
    second: Simulation
    differences: tuple[Difference, ...]
    beyond_noise: bool


class AnswerOdds(Struct, frozen=True):
    """One legal answer. `command` can be sent as it is, and `text` is how it reads in a line."""

    command: Answer
    text: str
    wins: Chance  # for the side of whoever is asked
    falls: Chance  # for whoever is asked
    worse: bool  # than the best answer, beyond noise


class PromptOdds(Struct, frozen=True):
    """The answers to one open decision, best first."""

    prompt: str
    fighter: str
    name: str
    side: str
    purpose: str
    answers: tuple[AnswerOdds, ...]


class Odds(Struct, frozen=True):
    fight: str
    entry: int
    outlook: Simulation
    decision: PromptOdds | None


class Point(Struct, frozen=True):
    """Each side's chance just after a blow, whose place in `Fight.blows` is `step`, counting from 0."""

    step: int
    entry: int
    round: int
    chances: dict[str, float]
    margin: float  # the widest of their intervals, each way; 0 once the fight has ended
    blow: str = ""  # its id


class Swing(Struct, frozen=True):
    """A blow, or a stretch of them, that raised a side's chance beyond noise, to the point at `step`."""

    step: int
    entry: int
    round: int
    side: str
    before: float
    after: float
    rolls: tuple[int, ...]
    lines: tuple[Line, ...]  # one for each blow
    blow: str = ""  # the id of the last


class TurningPoints(Struct, frozen=True):
    """With no `points`, `note` says why. `swings` are largest first."""

    fight: str
    sides: tuple[str, ...]
    points: tuple[Point, ...]
    swings: tuple[Swing, ...]
    note: str = ""
    settled: bool = True  # False while it is being sharpened, when it has no swings yet
    done: float = 1  # the share of its work or its time that has gone


Finding = Literal["too few", "fair", "high", "low", "uneven"]


class Luck(Struct, frozen=True):
    """One person's rolls of one size of die. With no `person`, it is everyone's."""

    person: str | None
    sides: int
    rolls: int
    faces: dict[int, int]  # how often each came up, for those that did
    expected: float  # of each face
    mean: float
    p: float  # corrected for every test in the report
    finding: Finding
    verdict: str


class Fairness(Struct, frozen=True):
    """`false_alarms` is the most that fair dice would have anything at all flagged."""

    fights: tuple[str, ...]
    engine: tuple[Luck, ...]
    table: tuple[Luck, ...]
    false_alarms: float
    flagged: bool
    verdict: str
