"""A log of fights, in SQLite or PostgreSQL."""

import os
import secrets
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Self

from roundlog.core.language import lines as language
from roundlog.core.language.names import did_you_mean, slug
from roundlog.core.sheets.lineup import Lineup
from roundlog.events.entry import ENGINE, Entry
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import directory
from roundlog.events.stores.addresses import is_postgres
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.events.vocabulary import FighterJoined, FightOpened
from roundlog.library import fight_ids
from roundlog.library.arguments import checks_arguments
from roundlog.library.campaigns import set_out
from roundlog.library.fight import Fight
from roundlog.library.senders import THE_GM, Sender
from roundlog.library.typed_forms import parse, typed_form
from roundlog.library.viewers import seat_of
from roundlog.library.writer import Writer
from roundlog.loading import FightFile
from roundlog.projections.sight import Seat
from roundlog.replay.timeline import Frame

_FIGHTS_KEPT_WARM = 1024


def open(where: str | os.PathLike[str] = "roundlog.db", *, create: bool = True) -> "Log":
    """Open a path, `":memory:"` or a `postgresql://` URL. Without `create`, a missing log is refused."""
    place = os.fspath(where)
    if is_postgres(place):
        from roundlog.events.stores.postgres import PostgresStore  # its driver is an extra

        return Log(PostgresStore(place, create=create))
    return Log(SqliteStore(place, create=create))


@checks_arguments
class Log:
    """Get one from `roundlog.open`. It is safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._warm: OrderedDict[str, Fight] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def start(
        self,
        source: FightFile,
        *,
        seed: int | None = None,
        id: str | None = None,
        by: str | None = None,
        seat: Seat | None = None,
    ) -> Fight:
        """Open a fight from a file or a dict, and play its script: all of it, or nothing is written.

        A `seed` makes the engine's dice repeatable, and marks them as predictable. A repeated `id` gives
        the same fight again. With a `seat`, the fight goes into that seat's campaign.
        """
        if seat_of(seat).role != "gm":
            raise Refusal("forbidden", "Only the GM can start a fight.", "Ask the GM.")
        from roundlog.loading.fight_files import load_lineup  # the file readers slow every start-up

        folder = None if isinstance(source, Mapping) else Path(source).parent
        lineup = load_lineup(source, self._store, within=seat_of(seat).campaign)
        sender = Sender.of(seat, by, id).within(self._store, lineup.opened.campaign)
        return open_fight(self, lineup, sender, seed=seed, folder=folder, for_real=True)

    def fight(self, id: str | None = None, *, campaign: str | None = None) -> Fight:
        """A fight by its id, or else the one that was started last. With a `campaign`, only one of that."""
        with self._lock:
            if id is not None and id in self._warm and campaign in (None, self._warm[id].campaign):
                self._warm.move_to_end(id)
                return self._warm[id]
        campaign = None if campaign is None else self._campaign(campaign)
        if id is None:
            row = self._store.latest_fight(campaign)
        elif campaign is None:
            row = fight_ids.fight_anywhere(self._store, id)
        else:
            row = fight_ids.fight_in(self._store, campaign, id)
        if row is not None:
            return self._fight(Writer(self._store, row))
        if id is None:
            place = "This log" if campaign is None else f"The campaign {quoted(campaign)}"
            raise Refusal("no_such_fight", f"{place} has no fights.", "Start one from a fight file.")
        hint = did_you_mean(id, [row.id for row in self._store.fights(campaign)])
        raise Refusal(
            "no_such_fight", f"There is no fight {quoted(id)}.", f"{hint}List the fights for their ids."
        )

    def fights(self, campaign: str | None = None) -> list[Fight]:
        """Every fight, or those of one campaign, oldest first."""
        rows = self._store.fights(None if campaign is None else self._campaign(campaign))
        return [Fight(Writer(self._store, row)) for row in rows]

    def lengths(self, campaign: str | None = None) -> dict[str, int]:
        """The latest entry of each fight that `fights` would give, by id. It reads none of them."""
        return self._store.lengths(None if campaign is None else self._campaign(campaign))

    def watch(self, callback: Callable[[str | None], object]) -> Callable[[], None]:
        """Have `callback` woken after any process writes, until the function returned is called.

        It is called on another thread, with the id of a fight that has grown, or with None if anything may
        have changed. One call may stand for many entries or none, so read on from the last entry seen.
        """
        return self._store.watch(callback)

    def _campaign(self, typed: str) -> str:
        return self._store.campaign_called(typed, slug(typed))

    def _add_fight(self, lineup: Lineup, seat: Seat) -> FightRow:
        campaign, uid = lineup.opened.campaign, secrets.token_hex(16)
        row = FightRow(fight_ids.new_id(self._store, campaign, lineup.opened.title, uid, seat), uid, campaign)
        self._store.add_fight(row)
        return row

    def _fight(self, writer: Writer) -> Fight:
        with self._lock:
            fight = self._warm.setdefault(writer.row.id, Fight(writer))
            if len(self._warm) > _FIGHTS_KEPT_WARM:
                self._warm.popitem(last=False)
            return fight


def open_fight(
    log: Log,
    lineup: Lineup,
    sender: Sender = THE_GM,
    *,
    seed: int | None = None,
    folder: Path | None = None,
    for_real: bool = False,
) -> Fight:
    """Start a checked fight, whose script reads files from `folder`. It is not part of the public surface.

    Only in one that is `for_real` do the campaign's characters take back what happens.
    """
    store = log._store
    # A retry finds the party changed by the first try, so only who they are counts.
    asked = [each.fighter if each.origin and each.origin.character else each for each in lineup.fighters]
    sender = sender.asking((lineup.opened, asked, lineup.script), None if seed is None else str(seed))
    with store.writing(None):
        if sender.id and (row := store.started(lineup.opened.campaign, sender.key, sender.id)):
            writer, last = Writer(store, row), None
            if not _opened_before_upgrade(first := writer.timeline.entry(1), lineup):
                sender.check_retry(first.request)
        else:
            if lineup.campaign_name is not None:
                directory.register(store, lineup.campaign_name, slug(lineup.campaign_name))
            writer = Writer(store, log._add_fight(lineup, sender.seat), lineup.opened)
            fighters = set_out(store, writer.row, lineup.fighters, sender) if for_real else lineup.fighters
            last = writer.write((lineup.opened, *fighters), sender, seed=seed)
            sender = sender._replace(id="", request="")
            last = _play_script(writer, last, lineup.script, sender, folder)
    if last:
        deque(writer.play_on(last, sender), maxlen=0)
    return log._fight(writer)


def _opened_before_upgrade(first: Entry, lineup: Lineup) -> bool:
    """An earlier release read the same file into other sheets, so its digest cannot be matched."""
    joined = {event.fighter for event in first.events if isinstance(event, FighterJoined)}
    terms = {(event.title, event.rules) for event in first.events if isinstance(event, FightOpened)}
    return (
        first.engine < ENGINE
        and terms == {(lineup.opened.title, lineup.opened.rules)}
        and joined == {each.fighter for each in lineup.fighters}
    )


def _play_script(writer: Writer, last: Frame, script: str, sender: Sender, folder: Path | None) -> Frame:
    for number, line in enumerate(script.split("\n"), 1):
        if not language.is_blank(line):
            try:
                deque(writer.play_on(last, sender), maxlen=0)
                read = partial(parse, writer=writer, seat=sender.seat)
                last = writer.write(typed_form(line, None, folder, writer, read), sender)
            except Refusal as refusal:
                message = f"Script line {number}, {quoted(line.strip())}: {refusal.message}"
                raise Refusal(refusal.code, message, refusal.hint) from None
    return last


def store_of(log: Log) -> Store:
    """For the library's own modules. It is not part of the public surface."""
    return log._store


def forget(log: Log, campaign: str) -> None:
    """Let go of an erased campaign's fights. It is not part of the public surface."""
    with log._lock:
        log._warm = OrderedDict((id, fight) for id, fight in log._warm.items() if fight.campaign != campaign)
