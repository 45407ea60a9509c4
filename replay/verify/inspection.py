"""One pass over a fight, putting each entry through every check before the next is read."""

from collections.abc import Callable

from roundlog.events.entry import Entry
from roundlog.events.refusal import past_damage
from roundlog.events.stores.contract import FightRow, Store
from roundlog.replay.snapshots import FOLD_VERSION, Moment, OwnSnapshots, beginning, thaw
from roundlog.replay.timeline import Timeline
from roundlog.replay.verify.chain import Stored, links
from roundlog.replay.verify.dice import DiceCheck, revealed_secrets
from roundlog.replay.verify.findings import Fault, FightCheck, Unsound
from roundlog.replay.verify.rules import LoadRules, RulesCheck
from roundlog.replay.verify.shape import check_phases, place


def inspect_fight(store: Store, fight: FightRow, load: LoadRules, step: Callable[[], None]) -> FightCheck:
    """`load` finds a rule system by its name, and `step` is called after each sound entry."""
    timeline = Timeline(store, fight.id, OwnSnapshots())
    dice = DiceCheck(timeline, revealed_secrets(store, fight.id))
    rules = RulesCheck(timeline, load)
    snapshots = _SnapshotCheck(store, fight.id)
    moment, faults = beginning(), []
    try:
        for stored, entry in links(store, fight):
            frame = place(timeline, moment, stored.row, entry)
            _check_columns(fight, stored, entry, frame.after)
            dice.check(moment, entry)
            dice.mixed.note(frame)
            check_phases(frame)
            rules.check(moment, entry)
            moment = frame.after
            timeline.snapshots.offer(moment)
            snapshots.check(moment)
            step()
    except Unsound as unsound:
        faults.append(unsound.at(fight.id, moment.record.seq + 1))
    else:
        try:
            rules.check_resumes(moment)
        except Unsound as unsound:
            faults.append(unsound.at(fight.id, moment.record.seq))
    return FightCheck(
        fight=fight.id,
        entries=moment.record.seq,
        rolls=dice.confirmed,
        replayed=rules.replays,
        faults=(*faults, *snapshots.faults),
        unchecked=(*dice.unchecked(), *rules.unchecked),
    )


def _check_columns(fight: FightRow, stored: Stored, entry: Entry, after: Moment) -> None:
    if (stored.sender, stored.command_id) != ((entry.sender, entry.id) if entry.id else (None, None)):
        raise Unsound("storage", "is filed under another sender or command id than its own")
    if after.combat.opened.campaign != fight.campaign:
        raise Unsound("storage", "opens a fight of another campaign than the one it is filed under")


class _SnapshotCheck:
    """Stored snapshots are no evidence, but one that is well formed and false would mislead `status`."""

    def __init__(self, store: Store, fight: str) -> None:
        self._store = store
        self._fight = fight
        self._next = self._after(0)
        self.faults: list[Fault] = []

    def check(self, moment: Moment) -> None:
        seq = moment.record.seq
        if seq != self._next:
            return
        self._next = self._after(seq)
        if self._stored(seq) not in (None, moment):
            message = (
                f"The snapshot at entry {seq} is not what the entries add up to, so the status may be false. "
                "Emptying the `snapshots` table mends that, and loses nothing."
            )
            self.faults.append(Fault(self._fight, seq, "snapshot", message))
            self._next = None

    def _after(self, seq: int) -> int | None:
        sql = "SELECT min(seq) FROM snapshots WHERE fight = ? AND version = ? AND seq > ?"
        following = None
        with past_damage():  # what cannot be read misleads nobody
            following = self._store.execute(sql, (self._fight, FOLD_VERSION, seq))[0][0]
        return following if isinstance(following, int) else None

    def _stored(self, seq: int) -> Moment | None:
        snapshot = None
        with past_damage():
            snapshot = self._store.snapshot(self._fight, seq, FOLD_VERSION)
        return thaw(snapshot) if snapshot and snapshot.seq == seq else None
