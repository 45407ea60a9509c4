"""Verifying a fight, a campaign or a whole log."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from roundlog.audit.checkpoints import Checkpoint, Mark, fault_against, marks_in, marks_within
from roundlog.audit.scope import Scope, unreadable
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library.log import Log, store_of
from roundlog.loading import systems
from roundlog.replay.verify import Fault, FightCheck, inspect_fight
from roundlog.replay.verify.findings import past_damage

Progress = Callable[[int, int], None]

_STRIDE = 256  # entries between reports of progress


class Verification(Struct, frozen=True):
    """`faults` holds every fight's own, then those of fights that are gone and of the database."""

    ok: bool
    faults: tuple[Fault, ...]
    fights: tuple[FightCheck, ...]

    def for_players(self) -> "Verification":
        """The same findings, without the details that could name a hidden fighter or a secret number."""
        fights = tuple(replace(fight, faults=_bare(fight.faults)) for fight in self.fights)
        return Verification(self.ok, _bare(self.faults), fights)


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
    store, scope = store_of(log), Scope.of(fight, campaign)
    kept = None if checkpoint is None else marks_in(checkpoint)
    checks: list[FightCheck] = []
    others: list[Fault] = []
    try:
        rows = scope.rows(store)
        others += scope.orphans(store)
        marks: dict[str, list[Mark]] = {}
        for mark in [] if kept is None else marks_within(scope, store, kept):
            marks.setdefault(mark.uid, []).append(mark)
        meter = _Meter(store, rows, progress)
        for row in rows:
            check = inspect_fight(store, row, systems.load, meter.step)
            checks.append(_against(marks.pop(row.uid, []), check, store, row))
        meter.finish()
        others += filter(None, (fault_against(gone[-1], store, None) for gone in marks.values()))
    except Refusal as refusal:
        if refusal.code != "damaged_log":
            raise
        others.append(unreadable(refusal.message))
    # Only for a whole log, as it reads the whole file.
    if scope == (None, None) and all(fault.fight for fault in others) and (damage := store.damage()):
        others.append(unreadable(damage))
    if not (checks or others) and scope != (None, None):
        raise scope.nothing_there(store)
    faults = (*(fault for check in checks for fault in check.faults), *others)
    return Verification(not faults, faults, tuple(checks))


def _against(marks: list[Mark], check: FightCheck, store: Store, row: FightRow) -> FightCheck:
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
