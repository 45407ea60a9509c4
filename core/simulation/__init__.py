"""Playing fights to their end in memory, through the real referee."""

from roundlog.core.simulation.answers import answers_to, at_random, check_legal
from roundlog.core.simulation.simulator import Midfight, Opening, Played, Position, Simulator, controlled

__all__ = [
    "Midfight",
    "Opening",
    "Played",
    "Position",
    "Simulator",
    "answers_to",
    "at_random",
    "check_legal",
    "controlled",
]
