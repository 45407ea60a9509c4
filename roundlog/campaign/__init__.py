"""A campaign: its party, bestiary and plans, and summaries, statistics and a journal of its fights.

Each is built from what its `viewer` or `seat` may see, and from nothing else.
"""

from roundlog.campaign.acts import Act, acts, count_acts
from roundlog.campaign.amendments import Difference
from roundlog.campaign.bestiary import Bestiary, Creature
from roundlog.campaign.browsing import Filters
from roundlog.campaign.characters import Character, HeroRead, PartyPreview
from roundlog.campaign.party import Party
from roundlog.campaign.plans import Plan, Plans
from roundlog.campaign.proposals import Proposal, Proposals
from roundlog.campaign.reports.histories import History, Outing, Wound
from roundlog.campaign.reports.journals import journal
from roundlog.campaign.reports.roll_records import RollRecord, rolls, rolls_csv
from roundlog.campaign.reports.statistics import DieStats, FighterStats, Stats, stats
from roundlog.campaign.reports.summaries import Summary, summary
from roundlog.campaign.rulebook import PrintedSheet, Rulebook

__all__ = [
    "Act",
    "Bestiary",
    "Character",
    "Creature",
    "DieStats",
    "Difference",
    "FighterStats",
    "Filters",
    "HeroRead",
    "History",
    "Outing",
    "Party",
    "PartyPreview",
    "Plan",
    "Plans",
    "PrintedSheet",
    "Proposal",
    "Proposals",
    "RollRecord",
    "Rulebook",
    "Stats",
    "Summary",
    "Wound",
    "acts",
    "count_acts",
    "journal",
    "rolls",
    "rolls_csv",
    "stats",
    "summary",
]
