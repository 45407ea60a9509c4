"""Reading an export into a scratch store, so that all of it is known to be sound before any is used."""

import codecs
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from roundlog.audit.lines import CampaignEntryLine, CampaignLine, End, EntryLine, FightLine, Header, Line
from roundlog.events import limits
from roundlog.events.entry import FORMAT, Row, could_be_id, entry_in
from roundlog.events.refusal import Refusal
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import FightRow, Store
from roundlog.replay.campaign.links import CampaignChain
from roundlog.replay.snapshots import beginning
from roundlog.replay.timeline import Timeline
from roundlog.replay.verify import Unsound
from roundlog.replay.verify.chain import Chain
from roundlog.replay.verify.shape import place

_decode = msgspec.json.Decoder(Line).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class Staged(NamedTuple):
    """A fight as the file names it. The scratch store files it under its uid."""

    fight: FightRow
    lines: list[int]  # the number of its own line, then of each entry's


def stage(lines: Iterable[bytes], name: str, scratch: Store) -> tuple[list[Staged], End]:
    """The file's fights, and its last line. The rules are left to `verify`."""
    reader = _Reader(iter(lines), name)
    reader.read_header()
    fights, entries = [], 0
    with scratch.writing(None):
        line = reader.read()
        while isinstance(line, FightLine):
            fights.append(Staged(FightRow(line.id, line.uid, line.campaign), [reader.number]))
            line = _stage_fight(fights[-1], reader, scratch)
            entries += len(fights[-1].lines) - 1
        while isinstance(line, CampaignLine):
            line = _stage_campaign(campaigns.CampaignRow(line.name, line.uid), reader, scratch)
    between = sum(campaigns.last(scratch, row.name)[0] for row in campaigns.rows_of(scratch))
    if not isinstance(line, End):
        raise reader.bad("this entry belongs to no fight")
    if (line.fights, line.entries, line.campaign_entries) != (len(fights), entries, between):
        raise reader.bad("the file does not hold as many fights and entries as this line says")
    reader.read_to_end()
    return fights, line


def _stage_fight(staged: Staged, reader: "_Reader", scratch: Store) -> Line:
    """Gives the line that follows the fight's entries."""
    fight = staged.fight
    if not (could_be_id(fight.id) and could_be_id(fight.campaign)):
        raise reader.bad("that is not a fight's id and campaign")
    if scratch.fight(fight.uid):
        raise reader.bad("this fight is in the file twice")
    scratch.add_fight(fight._replace(id=fight.uid))
    chain, timeline, moment = Chain(fight.uid, entry_in), Timeline(scratch, fight.uid), beginning()
    while isinstance(line := reader.read(), EntryLine):
        staged.lines.append(reader.number)
        row = Row(line.seq, line.body.encode(), line.hash)
        try:
            entry = chain.add(row)
            moment = place(timeline, moment, row, entry).after
        except Unsound as unsound:
            raise reader.bad(f"entry {moment.record.seq + 1} of {fight.id} {unsound.problem}") from None
        if (line.fight, moment.combat.opened.campaign) != (fight.id, fight.campaign):
            raise reader.bad(f"this entry is not of {fight.id}, in the campaign {fight.campaign}")
        scratch.append(fight.uid, row, entry)
        timeline.snapshots.offer(moment)
    if not chain.length:
        raise reader.bad(f"entry 1 of {fight.id} is missing")
    return line


def _stage_campaign(campaign: campaigns.CampaignRow, reader: "_Reader", scratch: Store) -> Line:
    if not could_be_id(campaign.name):
        raise reader.bad("that is not a campaign's name")
    if any(row.name == campaign.name or row.uid == campaign.uid for row in campaigns.rows_of(scratch)):
        raise reader.bad("this campaign is in the file twice")
    campaigns.add(scratch, campaign)
    chain = CampaignChain(scratch, campaign)
    while isinstance(line := reader.read(), CampaignEntryLine) and line.campaign == campaign.name:
        row = Row(line.seq, line.body.encode(), line.hash)
        try:
            entry = chain.add(row).entry
        except Unsound as unsound:
            raise reader.bad(
                f"entry {chain.length + 1} of the campaign {campaign.name} {unsound.problem}"
            ) from None
        campaigns.append(scratch, campaign.name, row, entry)
    if not chain.length:
        raise reader.bad(f"entry 1 of the campaign {campaign.name} is missing")
    return line


class _Reader:
    def __init__(self, lines: Iterator[bytes], name: str) -> None:
        self._lines = lines
        self._name = name
        self.number = 0

    def read_header(self) -> None:
        first = self._next() or b""
        try:
            header = msgspec.json.decode(first, type=Header)
        except _UNREADABLE:
            raise self.bad("this is not how a roundlog export begins") from None
        if header.format > FORMAT:
            message = f"{self._name} is in format {header.format}, and this roundlog reads up to {FORMAT}."
            raise Refusal("newer_format", message, "Upgrade roundlog. Nothing was imported.")

    def read(self) -> Line:
        text = self._next()
        if text is None:
            raise self.bad("the file is cut short here")
        if len(text) > limits.EXPORT_LINE_BYTES:
            raise limits.over_limit(f"{self._name}, line {self.number},", limits.EXPORT_LINE_BYTES, "bytes")
        try:
            line: Line = _decode(text)
        except _UNREADABLE as error:
            cause = f"it cannot be read ({str(error)[:200]})"
            raise self.bad(cause if text.endswith(b"\n") else "the file is cut short here") from None
        return line

    def read_to_end(self) -> None:
        if self._next() is not None:
            raise self.bad("there is more after the last line")

    def _next(self) -> bytes | None:
        """The next line that is not blank."""
        for line in self._lines:
            self.number += 1
            if (text := line.removeprefix(codecs.BOM_UTF8)).strip():
                return text
        self.number += 1
        return None

    def bad(self, problem: str) -> Refusal:
        hint = "Nothing was imported. Get the file again, as it was exported."
        return Refusal("bad_export", f"{self._name}, line {self.number}: {problem}.", hint)
