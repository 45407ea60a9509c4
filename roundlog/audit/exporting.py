"""Writing fights out as JSON Lines. No secret goes with them but those that an entry reveals."""

import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from roundlog.audit.lines import CampaignEntryLine, CampaignLine, End, EntryLine, FightLine, Header, Title
from roundlog.audit.outfile import whole_file
from roundlog.audit.scope import Scope
from roundlog.events.entry import FORMAT
from roundlog.events.refusal import past_damage
from roundlog.events.stores import directory
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library.log import Log, store_of
from roundlog.replay.campaign.links import CampaignChain
from roundlog.replay.verify import Fault, Unsound
from roundlog.replay.verify.chain import links

_encode = msgspec.json.Encoder().encode


class Exported(Struct, frozen=True):
    """An export that was written."""

    fights: int
    """How many fights it has."""
    entries: int
    """How many entries they have."""
    left_out: tuple[Fault, ...]
    """The damage, if any, at which a fight had to stop short."""
    campaign_entries: int = 0
    """How many entries its campaigns' own chains have."""


def export(log: Log, *, fight: str | None = None, campaign: str | None = None) -> Iterator[bytes]:
    """The lines of an export, each with its newline. They show all that the GM sees.

    Of a damaged fight it gives the entries before the damage, and the last line says so.
    """
    return (_encode(line) + b"\n" for line in _lines_for(log, fight, campaign))


def export_to(
    log: Log,
    file: str | os.PathLike[str] | BinaryIO,
    *,
    fight: str | None = None,
    campaign: str | None = None,
    force: bool = False,
) -> Exported:
    """Export to a stream, or to a path that gets the whole file or nothing. Only `force` overwrites."""
    lines = _lines_for(log, fight, campaign)
    if not isinstance(file, str | os.PathLike):
        return _write(lines, file)
    with whole_file(file, force=force) as draft, draft.open("wb") as stream:
        return _write(lines, stream)


def _write(lines: Iterator[Struct], stream: BinaryIO) -> Exported:
    for line in lines:
        stream.write(_encode(line) + b"\n")
    assert isinstance(line, End)
    return Exported(line.fights, line.entries, line.left_out, line.campaign_entries)


def _lines_for(log: Log, fight: str | None, campaign: str | None) -> Iterator[Struct]:
    """Not a generator, so that a wrong name is refused before any line is asked for."""
    store, scope = store_of(log), Scope.of(store_of(log), fight, campaign)
    (rows, chains), orphans = scope.chains(store), scope.orphans(store)
    if not (rows or chains or orphans) and scope != (None, None):
        raise scope.nothing_there(store)
    return _lines(store, rows, chains, orphans)


def _lines(
    store: Store, fights: list[FightRow], chains: dict[CampaignRow, int], left_out: list[Fault]
) -> Iterator[Struct]:
    yield Header(FORMAT)
    begun = entries = 0
    for fight in fights:
        seq = 0
        try:
            for (row, _, _), _ in links(store, fight):
                if not seq:
                    begun += 1
                    yield FightLine(*fight)
                seq, entries = row.seq, entries + 1
                yield EntryLine(fight.id, seq, row.hash, row.body.decode())
        except Unsound as unsound:
            left_out.append(unsound.at(fight.id, seq + 1))
    between = 0
    for campaign, length in chains.items():
        seq = 0
        try:
            for row, _ in CampaignChain(store, campaign).links(length):
                if not seq:
                    yield CampaignLine(*campaign)
                seq, between = row.seq, between + 1
                yield CampaignEntryLine(campaign.name, seq, row.hash, row.body.decode())
        except Unsound as unsound:
            left_out.append(unsound.in_campaign(campaign.name, seq + 1))
    ids = dict.fromkeys([*(each.campaign for each in fights), *(each.name for each in chains)])
    yield End(
        begun, entries, tuple(replace(fault, detail="") for fault in left_out), between, _titles(store, ids)
    )


def _titles(store: Store, campaigns: Iterable[str]) -> tuple[Title, ...]:
    with past_damage():
        listings = [directory.listing(store, id) for id in campaigns]
        return tuple(Title(each.id, each.title, each.name) for each in listings if each.title != each.id)
    return ()
