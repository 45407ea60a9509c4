"""The lines of an export: a header, each fight and then each campaign followed by its entries, and an end."""

from typing import Annotated

from msgspec import Meta, Struct

from roundlog.events.commands import Who
from roundlog.replay.verify import Fault


class _Line(Struct, frozen=True, omit_defaults=True):
    pass


class Header(_Line, frozen=True, tag="roundlog_export"):
    """The first line."""

    format: Annotated[int, Meta(ge=1)]
    """The format of the export."""


class FightLine(_Line, frozen=True, tag="fight", forbid_unknown_fields=True):
    """A fight, whose entries follow."""

    id: Who
    """The fight's id."""
    uid: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    """Its uid, which never changes."""
    campaign: Who
    """The id of its campaign."""


class EntryLine(_Line, frozen=True, tag="entry", forbid_unknown_fields=True):
    """`body` is a string, so that any JSON library gives back the very bytes that were hashed."""

    fight: str
    """The fight's id."""
    seq: int
    """The entry's number."""
    hash: str
    """Its hash."""
    body: str
    """Its JSON, as a string whose UTF-8 is the bytes that were hashed."""


class CampaignLine(_Line, frozen=True, tag="campaign", forbid_unknown_fields=True):
    """A campaign's own chain, whose entries follow. An export of one fight has none."""

    name: Who
    """The campaign's id."""
    uid: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    """Its uid, which never changes."""


class CampaignEntryLine(_Line, frozen=True, tag="campaign_entry", forbid_unknown_fields=True):
    """An entry of a campaign's own chain."""

    campaign: str
    """The campaign's id."""
    seq: int
    """The entry's number."""
    hash: str
    """Its hash."""
    body: str
    """Its JSON, as a string whose UTF-8 is the bytes that were hashed."""


class Title(Struct, frozen=True, forbid_unknown_fields=True):
    """What a campaign is called, if that is not just its id."""

    campaign: Who
    """The campaign's id."""
    title: str
    """Its title."""
    name: str | None = None
    """The name that also finds it. One that a host created has none."""


class End(_Line, frozen=True, tag="end", forbid_unknown_fields=True):
    """The last line. Without it, a file that was cut short between two lines would look whole."""

    fights: int
    """How many fights the file has."""
    entries: int
    """How many entries they have."""
    left_out: tuple[Fault, ...] = ()
    """The faults at which a damaged log stopped the export."""
    campaign_entries: int = 0
    """How many entries its campaigns' own chains have."""
    titles: tuple[Title, ...] = ()
    """What its campaigns are called."""


Line = FightLine | EntryLine | CampaignLine | CampaignEntryLine | End
