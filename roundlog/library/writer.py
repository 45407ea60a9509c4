"""The one path by which a command reaches the log."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from roundlog.core.authority import authorise
from roundlog.core.dice.drawing import Dice
from roundlog.core.play import Decidable
from roundlog.core.referee import Referee
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.diagnostics import report
from roundlog.events.entry import ENGINE, Entry, row_for
from roundlog.events.refusal import Refusal
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library.campaigns import check_brought_back, label_of, sent_in
from roundlog.library.dice_box import DiceBox
from roundlog.library.namesakes import check_newcomers
from roundlog.library.senders import Sender
from roundlog.loading import systems
from roundlog.projections.combat import Combat
from roundlog.projections.sight import Sight
from roundlog.replay.decide import decide
from roundlog.replay.situation import Draft, Situation
from roundlog.replay.snapshots import Moment, beginning
from roundlog.replay.timeline import Frame, Timeline, erased
from roundlog.replay.undo import aimed

_BATCH_BYTES = 500_000
_BREATH_SECONDS = 0.01  # longer than a waiting writer sleeps between its tries at the lock
_SHARING_PATIENCE_SECONDS = 0.02  # for a reader to let go of a fight


class MustGoAlone(Exception):
    """A command cannot share a commit with others."""


class Writer:
    """Keeps one fight's latest moment, title and referee, which only the holder of `lock` may use."""

    def __init__(self, store: Store, row: FightRow, opened: ev.FightOpened | None = None) -> None:
        """`opened` is given for a fight whose first entry is yet to be written."""
        self.store = store
        self.row = row
        self.timeline = Timeline(store, row.id)
        self.lock = threading.RLock()
        self.moment = beginning()
        self.title = ""  # any new one, which is on the campaign's chain and adds no entry to the fight
        self._campaign_hash: str | None = None
        self._opened = opened
        self._sharing = False
        self._referee: Referee | None = None
        self._secrets: dict[str, bytes] = {}
        self.recent: deque[Frame] = deque(maxlen=4)  # so that followers need not fold them again

    def write(
        self, command: Decidable, sender: Sender, expect: int | None = None, seed: int | None = None
    ) -> Frame:
        """The command's entry: a new one, or the first one again if this is a retry."""
        store, fight = self.store, self.row.id
        from_roster = command if isinstance(command, cmd.Join) and command.characters else None
        with self.lock:
            if self._sharing and from_roster:  # it needs the lock on new fights, which must be taken first
                raise MustGoAlone
            with store.writing(None) if from_roster else nullcontext(), store.writing(fight):
                record, _, previous = self.catch_up()
                if sender.id and (seq := store.sent(fight, sender.key, sender.id)):
                    first = next(self.timeline.frames(seq - 1, seq))
                    sender.check_retry(first.entry.request)
                    if self._sharing and first.after.combat.paused:
                        raise MustGoAlone
                    return first
                _check_fresh(expect, record.seq)
                if from_roster:
                    command = sent_in(store, self.row, from_roster, sender)
                box = DiceBox(store, fight, record, self._secrets, seed)
                now = self.situation(sender, box.dice)
                allowed = authorise(command, now.sight, now.by, lambda: self.entry(record.head))
                draft = decide(aimed(allowed, now), now)
                if self._sharing and draft.after.paused:
                    raise MustGoAlone
                check_newcomers(store, self.row, draft.events, now.combat.fighters)
                check_brought_back(store, self.row, draft)
                entry = entry_of(draft._replace(events=box.around(draft.command, draft.events)), now, sender)
                row = row_for(entry, self.row.uid, previous)
                after = Moment(record.copy().note(entry), draft.after, row.hash)
                store.append(fight, row, entry)
                self.timeline.snapshots.offer(after)
            self.moment = after  # only once it is durable, unless `sharing` hides it until then
            self.recent.append(frame := Frame(row, entry, draft.before, after))
        report(
            logging.INFO,
            "command",
            fight=fight,
            entry=entry.seq,
            command=cmd.tag_of(entry.command),
            by=entry.by,
        )
        return frame

    @contextmanager
    def sharing(self) -> Iterator[bool]:
        """Hold the lock around a commit that several commands share. False says that it is busy."""
        if not self.lock.acquire(timeout=_SHARING_PATIENCE_SECONDS):
            yield False
            return
        self._sharing = True
        try:
            yield True
        finally:
            self._sharing = False
            self.lock.release()

    def play_on(self, frame: Frame, sender: Sender) -> Iterator[Frame]:
        """The further entries of automatic play that paused in this one, until someone else moves it on."""
        while frame.after.combat.paused and frame.entry.onto is not None:
            time.sleep(_BREATH_SECONDS)
            seq = frame.entry.seq
            # No id that a client sends can hold a newline. With one, a retry finds these entries too.
            again = sender._replace(id=sender.id and f"{sender.id}\n{seq}")
            try:
                yield (frame := self.write(cmd.Resume(seq), again))
            except Refusal as refusal:
                if refusal.code != "stale_entry":
                    raise
                return

    def catch_up(self) -> Moment:
        """The latest moment, whoever wrote it."""
        seq, hash, campaign_hash = campaigns.last_beside(self.store, self.row)
        if not seq and self.timeline.is_erased():
            raise erased()
        if campaign_hash is None or campaign_hash != self._campaign_hash:
            self.title, self._campaign_hash = label_of(self.store, self.row).title, campaign_hash
        if hash != self.moment.hash or not (seq or self._opened):
            self.moment = self.timeline.at(max(seq, 1))
            self.recent.clear()
            self._secrets.clear()  # the log may be another, such as a backup
        return self.moment

    def entry(self, seq: int) -> Entry:
        for frame in self.recent:
            if frame.entry.seq == seq:
                return frame.entry
        return self.timeline.entry(seq)

    def frames(self, after: int, upto: int) -> list[Frame]:
        """Some entries, or as many of them as come to half a megabyte."""
        recent = [frame for frame in self.recent if after < frame.entry.seq <= upto]
        frames, size = [], 0
        for frame in recent if len(recent) >= upto - after else self.timeline.frames(after, upto):
            frames.append(frame)
            if (size := size + len(frame.row.body)) > _BATCH_BYTES:
                break
        return frames

    def situation(self, sender: Sender, dice: Dice) -> Situation:
        record, combat, _ = self.moment
        try:
            rules: Referee | Refusal = self.referee()
        except Refusal as refusal:
            rules = refusal
        person = "" if sender.via else sender.seat.person
        return Situation(self.timeline, record, Sight(sender.seat, combat), sender.by, dice, rules, person)

    def playable(self, combat: Combat) -> Combat:
        """A state with the prompts that its next command will find open, which a migration may change."""
        with suppress(Refusal):
            return self.referee().migrated(combat).combat
        return combat

    def referee(self) -> Referee:
        if self._referee is None:
            opened = self._opened or self.moment.combat.opened
            self._referee = Referee(systems.load(opened.rules), opened)
        return self._referee


def entry_of(draft: Draft, now: Situation, sender: Sender) -> Entry:
    return Entry(
        **sender.stamp(now.record.seq + 1),
        command=draft.command,
        events=tuple(draft.events),
        onto=draft.onto,
        back=draft.back,
        rules=_rules_revision(draft, now),
    )


def _rules_revision(draft: Draft, now: Situation) -> int:
    """Revisions never go backwards. What needs no rules, such as an undo, keeps the last entry's."""
    engine, last = now.record.revision
    if engine > ENGINE:
        raise Refusal("newer_format", "A later roundlog has played this fight.", "Upgrade to play on in it.")
    installed = last if isinstance(now.rules, Exception) else now.rules.version
    if installed < last and draft.onto is not None:
        name = now.combat.opened.rules
        message = f"Version {last} of {name} has played this fight, and version {installed} is installed."
        raise Refusal("rules_version", message, f"Install version {last} or a later one to play on.")
    return max(installed, last)


def _check_fresh(expect: int | None, latest: int) -> None:
    if expect is not None and expect != latest:
        hint = "Look at what has happened since, and send it again if you still mean it."
        raise Refusal("stale_entry", f"The fight has moved on: it is at entry {latest}.", hint)
