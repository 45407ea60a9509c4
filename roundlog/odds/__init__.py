"""Reviewing fights with numbers: who would win, what swung it, and whether the dice are fair."""

from roundlog.odds.keeping import keep
from roundlog.odds.luck import fairness
from roundlog.odds.outlook import odds
from roundlog.odds.results import (
    AnswerOdds,
    Chance,
    Comparison,
    Difference,
    Fairness,
    Fate,
    Luck,
    Odds,
    Point,
    PromptOdds,
    Simulation,
    Swing,
    TurningPoints,
)
from roundlog.odds.simulating import chance, compare, simulate
from roundlog.odds.turning import REPLAY_SECONDS, turning_points

__all__ = [
    "REPLAY_SECONDS",
    "AnswerOdds",
    "Chance",
    "Comparison",
    "Difference",
    "Fairness",
    "Fate",
    "Luck",
    "Odds",
    "Point",
    "PromptOdds",
    "Simulation",
    "Swing",
    "TurningPoints",
    "chance",
    "compare",
    "fairness",
    "keep",
    "odds",
    "simulate",
    "turning_points",
]
