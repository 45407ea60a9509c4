"""Verifying a fight, a campaign or a whole log."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from roundlog.audit.checkpoints import Checkpoint, Mark, fault_against, marks_in, marks_within
from roundlog.audit.scope import Scope, unreadable
from roundlog.events.refusal import Refusal, past_damage
from roundlog.events.stores import campaigns
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library.log import Log, store_of
from roundlog.loading import systems
from roundlog.replay.campaign.verifying import RosterCheck, newcomers
from roundlog.replay.verify import CampaignCheck, Fault, FightCheck, inspect_fight

Progress = Callable[[int, int], None]
Check = TypeVar("Check", FightCheck, CampaignCheck)

_STRIDE = 256  # entries between reports of progress


class Verification(Struct, frozen=True):
    """What checking a log found."""

    ok: bool
    """Whether there was no fault."""
    faults: tuple[Fault, ...]
    """The fights' faults, the campaigns', and then those of what is gone and of the database."""
    fights: tuple[FightCheck, ...]
    """How far each fight was checked."""
    campaigns: tuple[CampaignCheck, ...] = ()
    """How far each campaign's own chain was checked."""

    def for_players(self) -> "Verification":
        """The same findings, without the details that could name a hidden fighter or a secret number."""
        fights = tuple(replace(fight, faults=_bare(fight.faults)) for fight in self.fights)
        chains = tuple(replace(campaign, faults=_bare(campaign.faults)) for campaign in self.campaigns)
        return Verification(self.ok, _bare(self.faults), fights, chains)


def verify(
    log: Log,
    *,
    fight: str | None = None,
    campaign: str | None = None,
    checkpoint: Checkpoint | str | bytes | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Check the chain, the dice and the rules, and say what could not be checked. It writes nothing.

    `checkpoint` is one that was kept, or its text. `progress` is told the entries done and their total.
    """
    store, scope = store_of(log), Scope.of(store_of(log), fight, campaign)
    kept = None if checkpoint is None else marks_in(checkpoint)
    checks: list[FightCheck] = []
    chains: list[CampaignCheck] = []
    others: list[Fault] = []
    try:
        rows, lengths = scope.chains(store)
        others += scope.orphans(store)
        marks: dict[str, list[Mark]] = {}
        for mark in [] if kept is None else marks_within(scope, store, kept):
            marks.setdefault(mark.uid, []).append(mark)
        rosters = RosterCheck(store, systems.load)
        spans = {chain: (0, length) for chain, length in lengths.items()}
        for chain, (first, last) in (spans if scope.fight is None else _leading_to(store, rows)).items():
            found = rosters.inspect(chain, last, first)
            chains.append(_against(marks.pop(chain.uid, []), found, store, chain))
        meter = _Meter(store, rows, progress)
        for row in rows:
            check = inspect_fight(store, row, systems.load, meter.step)
            if check.entries:
                wrong, doubts = rosters.arrivals(row)
                check = replace(check, faults=(*wrong, *check.faults), unchecked=(*check.unchecked, *doubts))
            checks.append(_against(marks.pop(row.uid, []), check, store, row))
        meter.finish()
        others += filter(None, (fault_against(gone[-1], store, None) for gone in marks.values()))
    except Refusal as refusal:
        if refusal.code != "damaged_log":
            raise
        others.append(unreadable(refusal.message))
    # Only for a whole log, as it reads the whole file.
    if (
        scope == (None, None)
        and all(fault.fight or fault.campaign for fault in others)
        and (damage := store.damage())
    ):
        others.append(unreadable(damage))
    if not (checks or chains or others) and scope != (None, None):
        raise scope.nothing_there(store)
    faults = (
        *(fault for check in checks for fault in check.faults),
        *(f for c in chains for f in c.faults),
        *others,
    )
    return Verification(not faults, faults, tuple(checks), tuple(chains))


def _leading_to(store: Store, rows: list[FightRow]) -> dict[CampaignRow, tuple[int, int]]:
    """For a fight checked alone, the first and last of its campaign's entries that send anyone into it."""
    spans = {}
    for row in rows:
        origins = [each.origin for _, each in newcomers(store, row) if each.origin]
        for chain in campaigns.rows_of(store, row.campaign):
            length = campaigns.last(store, chain.name)[0]
            if sent := [each.entry for each in origins if each.uid == chain.uid and 0 < each.entry <= length]:
                spans[chain] = min(sent), max(sent)
    return spans


def _against(marks: list[Mark], check: Check, store: Store, row: FightRow | CampaignRow) -> Check:
    for mark in sorted(marks, key=lambda mark: mark.entries):
        if fault := fault_against(mark, store, row):
            return replace(check, faults=(*check.faults, fault))
        if mark.entries <= check.entries:
            check = replace(check, vouched=mark.entries)
    return check


def _bare(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    return tuple(replace(fault, detail="") for fault in faults)


class _Meter:
    def __init__(self, store: Store, rows: list[FightRow], progress: Progress | None) -> None:
        self._progress = progress
        self._done = self._total = 0
        for row in rows if progress else ():
            with past_damage(), suppress(TypeError):  # the check itself will name it
                self._total += store.last(row.id)[0]

    def step(self) -> None:
        self._done += 1
        if self._progress and self._done % _STRIDE == 0:
            self._progress(min(self._done, self._total), self._total)

    def finish(self) -> None:
        if self._progress:
            self._progress(self._total, self._total)
