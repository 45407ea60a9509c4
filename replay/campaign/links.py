"""The checks on a campaign's chain that need no rules: its hashes, its tree and its dice."""

from collections.abc import Iterator

from roundlog.core.dice.drawing import commitment_to
from roundlog.events import campaign as ev
from roundlog.events.entry import ENGINE, FORMAT, Row
from roundlog.events.refusal import Refusal
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import Store
from roundlog.replay.campaign.dice import dice_of
from roundlog.replay.campaign.timeline import CampaignFrame, CampaignTimeline, beginning
from roundlog.replay.verify.chain import Chain
from roundlog.replay.verify.findings import Unsound

_FIRST_FORMAT = 2  # in which a campaign had a chain


class CampaignChain:
    """One campaign's rows, taken one at a time. Entries up to `since` are taken on trust."""

    def __init__(self, store: Store, campaign: CampaignRow, since: int = 0) -> None:
        self.timeline = CampaignTimeline(store, campaign.name, snapshots=bool(since))
        self._moment = self.timeline.at(since) if since else beginning()
        self._chain = Chain(campaign.uid, ev.entry_in, since, self._moment.hash)
        self._format = _FIRST_FORMAT

    @property
    def length(self) -> int:
        return self._moment.record.seq

    def add(self, row: Row) -> CampaignFrame:
        """The entry in a row, if that row is the next link."""
        entry = self._chain.add(row)
        earliest = max(self._moment.record.revision.engine, entry.format)
        if not (self._format <= entry.format <= FORMAT and earliest <= entry.engine <= ENGINE):
            raise Unsound("chain", "is not a well-formed entry")
        try:
            self._check_place(entry)
            frame = self.timeline.advance(self._moment, row, entry)
        except Refusal as refusal:
            raise Unsound("roster", "names a character or an entry that is not there") from refusal
        self._moment, self._format = frame.after, entry.format
        return frame

    def links(self, upto: int | None = None) -> Iterator[tuple[Row, CampaignFrame]]:
        """The stored entries, for as long as the chain holds."""
        try:
            for row in self.timeline.rows(self.length, upto):
                yield row, self.add(row)
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            raise Unsound("storage", "cannot be read from the database", refusal.message) from None
        if not self.length:
            raise Unsound("chain", "is missing")

    def _check_place(self, entry: ev.CampaignEntry) -> None:
        record = self._moment.record
        changes = [each for each in entry.events if not isinstance(each, ev.EpochOpened | ev.SecretRevealed)]
        if not any(isinstance(each, ev.TakenBack | ev.Undone | ev.Redone) for each in changes):
            if (entry.onto, entry.back) != ev.position(changes, record.head):
                raise Unsound("timeline", "does not follow from where the campaign stood")
            return
        allowed: list[list[ev.CampaignEvent]] = [[ev.Redone(to)] for to in record.redo[-1:]]
        if (last := self.timeline.change_at(record.head)) and last.back is not None:
            allowed.append([ev.Undone(last.back) if entry.format > _FIRST_FORMAT else ev.TakenBack(last.seq)])
        if changes not in allowed or (entry.onto is not None) != ev.is_old_undo(entry):
            raise Unsound("timeline", "is no undo or redo that could be made just then")


def check_dice(frame: CampaignFrame) -> int:
    """How many of the entry's rolls have to be taken on trust."""
    entry, epoch = frame.entry, frame.before.record.epoch
    rolls = [roll for each in entry.events if isinstance(each, ev.DowntimePlayed) for roll in each.rolls]
    drawn = [roll for roll in rolls if roll.source == "engine"]
    if entry.format == _FIRST_FORMAT or not drawn:
        return len(rolls)
    first, revealed = (
        entry.events[0],
        next((e for e in entry.events if isinstance(e, ev.SecretRevealed)), None),
    )
    promised = first if isinstance(first, ev.EpochOpened) else epoch
    try:
        secret = bytes.fromhex(revealed.secret if revealed else "")
    except ValueError:
        secret = b""
    if not (promised and revealed) or not commitment_to(secret) == promised.commitment == revealed.commitment:
        raise Unsound("dice", "rolls without revealing the secret that was committed to")
    dice = dice_of(secret)
    if any(dice.draw(roll.dice)[0] != roll.faces for roll in drawn):
        raise Unsound("dice", "has faces that its secret does not give")
    return len(rolls) - (len(drawn) if promised is epoch else 0)
