"""The lines of an export: a header, each fight and then each campaign followed by its entries, and an end."""

from typing import Annotated

from msgspec import Meta, Struct

from roundlog.events.commands import Who
from roundlog.replay.verify import Fault


class _Line(Struct, frozen=True, omit_defaults=True):
    pass


class Header(_Line, frozen=True, tag="roundlog_export"):
    format: Annotated[int, Meta(ge=1)]


class FightLine(_Line, frozen=True, tag="fight", forbid_unknown_fields=True):
    id: Who
    uid: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    campaign: Who


class EntryLine(_Line, frozen=True, tag="entry", forbid_unknown_fields=True):
    """`body` is a string, so that any JSON library gives back the very bytes that were hashed."""

    fight: str
    seq: int
    hash: str
    body: str


class CampaignLine(_Line, frozen=True, tag="campaign", forbid_unknown_fields=True):
    name: Who
    uid: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]


class CampaignEntryLine(_Line, frozen=True, tag="campaign_entry", forbid_unknown_fields=True):
    campaign: str
    seq: int
    hash: str
    body: str


class End(_Line, frozen=True, tag="end", forbid_unknown_fields=True):
    """Without it, a file that was cut short between two lines would look whole."""

    fights: int
    entries: int
    left_out: tuple[Fault, ...] = ()
    campaign_entries: int = 0


Line = FightLine | EntryLine | CampaignLine | CampaignEntryLine | End
