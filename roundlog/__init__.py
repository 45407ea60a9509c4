"""A referee and flight recorder for tabletop RPG combat.

with roundlog.open("campaign.db") as log:
    fight = log.start("ambush.toml")
    print(*fight.do("Mara: punch Thug").narration, sep="\\n")
"""

from pathlib import Path

if Path(__path__[0], "core").is_file():  # a clone without symbolic links, as on Windows
    __path__.append(str(Path(__path__[0]).parent))

from roundlog import commands, events
from roundlog.events.refusal import FieldFault, Refusal
from roundlog.library.changes import Changes, Link, Update
from roundlog.library.fight import Fight
from roundlog.library.log import Log, open
from roundlog.library.results import (
    BlowFate,
    Case,
    LogEntry,
    News,
    Outcome,
    PastChoice,
    Preview,
    Range,
    Standing,
)
from roundlog.projections.changes import Change
from roundlog.projections.descriptions import (
    Chip,
    Feature,
    Figure,
    MenuItem,
    Note,
    Reminder,
    Resource,
    Section,
    StatBlock,
)
from roundlog.projections.narration.lines import Line, condensed
from roundlog.projections.sight import Seat
from roundlog.projections.status import FighterStatus, Offer, Parameter, Prompt, Status
from roundlog.projections.story.model import Blow, BlowRoll, Notice, Request, Ruling, Story
from roundlog.projections.story.recap import Recap

__all__ = [
    "Blow",
    "BlowFate",
    "BlowRoll",
    "Case",
    "Change",
    "Changes",
    "Chip",
    "Feature",
    "FieldFault",
    "Fight",
    "FighterStatus",
    "Figure",
    "Line",
    "Link",
    "Log",
    "LogEntry",
    "MenuItem",
    "News",
    "Note",
    "Notice",
    "Offer",
    "Outcome",
    "Parameter",
    "PastChoice",
    "Preview",
    "Prompt",
    "Range",
    "Recap",
    "Refusal",
    "Reminder",
    "Request",
    "Resource",
    "Ruling",
    "Seat",
    "Section",
    "Standing",
    "StatBlock",
    "Status",
    "Story",
    "Update",
    "commands",
    "condensed",
    "events",
    "open",
]
