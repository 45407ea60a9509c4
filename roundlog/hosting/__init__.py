"""One log as the backend for many groups: making and erasing campaigns, and learning whose turn it is.

created = hosting.create_campaign(log, "Night Owls")
for move in hosting.follow(log):
    print(move.fight, [seat.name for seat in move.waiting])
"""

from roundlog.hosting.campaigns import (
    FIRST_SEAT,
    Campaign,
    Created,
    campaign,
    campaigns,
    create_campaign,
    erase_campaign,
    erased_at,
)
from roundlog.hosting.following import Touched, Written, last_position, lost_entries, watch, written
from roundlog.hosting.keys import holds_key, is_hosted, new_key
from roundlog.hosting.moves import Awaited, Move, Moves, follow, last_move, moves
from roundlog.hosting.receipts import once
from roundlog.library.together import Sending, send_together

__all__ = [
    "FIRST_SEAT",
    "Awaited",
    "Campaign",
    "Created",
    "Move",
    "Moves",
    "Sending",
    "Touched",
    "Written",
    "campaign",
    "campaigns",
    "create_campaign",
    "erase_campaign",
    "erased_at",
    "follow",
    "holds_key",
    "is_hosted",
    "last_move",
    "last_position",
    "lost_entries",
    "moves",
    "new_key",
    "once",
    "send_together",
    "watch",
    "written",
]
