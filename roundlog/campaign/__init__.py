"""Looking back over fights: summaries, statistics, a journal and every roll.

Each is built from what its `viewer` may see, and from nothing else.
"""

from roundlog.campaign.journals import journal
from roundlog.campaign.roll_records import RollRecord, rolls, rolls_csv
from roundlog.campaign.statistics import DieStats, FighterStats, Stats, stats
from roundlog.campaign.summaries import Summary, summary

__all__ = [
    "DieStats",
    "FighterStats",
    "RollRecord",
    "Stats",
    "Summary",
    "journal",
    "rolls",
    "rolls_csv",
    "stats",
    "summary",
]
