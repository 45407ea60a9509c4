"""Checking a fight from its first entry, trusting nothing but its rows."""

from roundlog.replay.verify.findings import CampaignCheck, Fault, FightCheck, Unchecked, Unsound
from roundlog.replay.verify.inspection import inspect_fight

__all__ = ["CampaignCheck", "Fault", "FightCheck", "Unchecked", "Unsound", "inspect_fight"]
