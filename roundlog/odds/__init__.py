"""Reviewing fights with numbers: who would win, what swung it, and whether the dice are fair."""

from roundlog.odds.results import Comparison, Point, Simulation, Swing, TurningPoints
from roundlog.odds.simulating import compare, simulate

__all__ = ["Comparison", "Point", "Simulation", "Swing", "TurningPoints", "compare", "simulate"]
