"""Adding an export's fights to a log, byte for byte: all of them, or nothing."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

from msgspec import Struct

from roundlog.audit.copying import copy_chain, copy_entries
from roundlog.audit.outfile import unwritable
from roundlog.audit.staging import Staged, stage
from roundlog.core.language.names import slug
from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.events.stores import campaigns, directory
from roundlog.events.stores.companions import refuse_log
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.library.log import Log, store_of
from roundlog.library.log import open as open_log
from roundlog.library.namesakes import check_imported
from roundlog.loading.files import cannot_read
from roundlog.replay.verify import Fault

Source = str | os.PathLike[str] | Iterable[bytes]

_HEADER_BYTES = 1_000  # so that a file of another kind is refused at once


class ImportedFight(Struct, frozen=True):
    """One fight of an import."""

    fight: str
    """Its id in this log."""
    exported_as: str
    """Its id in the export, which differs if another fight here had that id."""
    entries: int
    """How many entries it now has in this log."""
    added: int
    """How many of those are new."""


class Imported(Struct, frozen=True):
    """What an import added to the log."""

    fights: tuple[ImportedFight, ...]
    """Each fight of the export."""
    left_out: tuple[Fault, ...]
    """The damage that the export itself had to stop at."""
    campaign_entries: int = 0
    """How many entries were added to campaigns' own chains."""


def import_(log: Log | str | os.PathLike[str], source: Source) -> Imported:
    """Import from a path, a binary stream or lines. A log given by its place is made only if all is sound.

    A fight that is here already gains the entries that it lacks. One that has gone another way is refused.
    """
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "The export"
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(TemporaryDirectory(prefix="roundlog-import-"))
        except OSError as error:
            raise unwritable("A temporary file", error) from None
        scratch = stack.enter_context(closing(SqliteStore(str(Path(folder) / "scratch.db"))))
        staged, end = stage(_lines_of(source, name), name, scratch)
        store = store_of(log if isinstance(log, Log) else stack.enter_context(open_log(log)))
        wanted = {each.fight.id for each in staged}
        with store.writing(None):
            fights = tuple([_adopt(each, scratch, store, wanted, name) for each in staged])
            between = sum(_adopt_campaign(each, scratch, store, name) for each in campaigns.rows_of(scratch))
            ids = {each.fight.campaign for each in staged} | {row.name for row in campaigns.rows_of(scratch)}
            for each in end.titles:
                if each.campaign in ids:
                    directory.adopt(store, each.campaign, each.title, each.name, slug(each.title))
            grown = {each.fight for each in fights if each.added}
            check_imported(store, [row for id in grown if (row := store.fight(id))])
        return Imported(fights, end.left_out, between)


def _adopt_campaign(campaign: campaigns.CampaignRow, scratch: Store, store: Store, name: str) -> int:
    here = [row for row in campaigns.rows_of(store) if row.name == campaign.name or row.uid == campaign.uid]
    had = campaigns.last(store, campaign.name)[0]
    shared = min(had, campaigns.last(scratch, campaign.name)[0])
    hashes = {campaigns.hash_at(each, campaign.name, shared) for each in (store, scratch)}
    if here not in ([], [campaign]) or len(hashes) > 1:
        message = f"{name} has another history of the campaign {campaign.name} than this log has."
        raise Refusal("diverged", message, "Nothing was imported. Import it into another log.")
    if not here:
        campaigns.add(store, campaign)
    return copy_chain(scratch, store, campaign.name, after=had)


def _adopt(staged: Staged, scratch: Store, store: Store, wanted: set[str], name: str) -> ImportedFight:
    fight = staged.fight
    here = store.fight_with_uid(fight.uid) or _add_fight(fight, store, wanted)
    with store.writing(here.id):
        had = store.last(here.id)[0]
        for ours, theirs in zip(store.rows(here.id), scratch.rows(fight.uid), strict=False):
            if ours != theirs:
                raise Refusal(
                    "diverged",
                    f"{name}, line {staged.lines[theirs.seq]}: entry {theirs.seq} of {here.id} is not the "
                    "one that this log has.",
                    "Nothing was imported. Two copies that were played on apart cannot be joined: import "
                    "this one into another log.",
                )
        added = copy_entries(scratch, fight.uid, store, here.id, after=had)
    return ImportedFight(here.id, fight.id, had + added, added)


def _add_fight(fight: FightRow, store: Store, wanted: set[str]) -> FightRow:
    """Under its own id if that is free, and else under one that no other fight in the file will want."""
    others = (id for n in count(2) if (id := f"{fight.id}-{n}") not in wanted)
    free = next(id for id in chain([fight.id], others) if store.is_free(id, fight.uid))
    store.add_fight(row := fight._replace(id=free))
    return row


def _lines_of(source: Source, name: str) -> Iterator[bytes]:
    try:
        if isinstance(source, str | os.PathLike):
            refuse_log(source)
            with Path(source).expanduser().open("rb") as file:
                yield from _bounded(file)
        else:
            yield from _bounded(cast(IO[bytes], source)) if isinstance(source, io.IOBase) else source
    except (OSError, ValueError, RuntimeError) as error:
        raise cannot_read(name, error) from None


def _bounded(file: IO[bytes]) -> Iterator[bytes]:
    longest = _HEADER_BYTES
    while line := file.readline(longest):
        yield line
        if line.strip():
            longest = limits.EXPORT_LINE_BYTES + 1
