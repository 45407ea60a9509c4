"""A campaign's own entries: writing one for a seat, and telling them."""

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import Store
from roundlog.library.campaigns import Decide, write
from roundlog.library.log import Log, store_of
from roundlog.library.senders import Sender
from roundlog.library.viewers import Viewer, seat_of
from roundlog.loading import systems
from roundlog.projections.campaign.narration import tell
from roundlog.projections.campaign.state import CampaignMoment
from roundlog.projections.sight import Seat
from roundlog.replay.campaign.chain import beginning, campaign_id, frames, latest_moment
from roundlog.replay.campaign.view import CampaignView


class Act(Struct, frozen=True):
    """One entry of a campaign's own chain. `lines` is empty if the viewer may hear none of it."""

    campaign: str
    entry: int
    at: str
    by: str
    lines: tuple[str, ...]
    undone: bool = False
    warnings: tuple[str, ...] = ()  # about a file that it read; they are not stored


class CampaignAccess:
    """Reads a campaign as a seat sees it, by default the GM's. Only a GM's seat can change it.

    Each change is one entry, made whole or not at all. Sent again with the same `id`, it is made once.
    """

    def __init__(
        self, log: Log, campaign: str = "main", *, seat: Viewer = None, by: str | None = None
    ) -> None:
        self.campaign = campaign_id(store_of(log), campaign)
        self._log, self._store = log, store_of(log)
        self._seat, self._by = seat_of(seat), by
        self._sender_seat = None if seat is None else self._seat

    def undo(self, *, id: str | None = None) -> Act:
        """Take back the campaign's latest change, as far back as the party's last setting out."""

        def decide(roster: CampaignView) -> list[ev.CampaignEvent]:
            if not roster.moment.undoable:
                hint = "What a fight has begun from stands. Make the opposite change instead."
                raise Refusal("nothing_to_undo", "There is no change to the campaign to undo.", hint)
            return [ev.TakenBack(roster.moment.undoable[-1][0])]

        act = self._write(decide, id, "undo")
        return acts_in(self._store, self.campaign, self._seat)[act.entry - 1]

    def undoable(self) -> Act | None:
        """What `undo` would take back, if this seat may."""
        moment = latest_moment(self._store, self.campaign)
        if self._seat.role != "gm" or not moment.undoable:
            return None
        seq, held = moment.undoable[-1]
        [(before, entry, _)] = frames(self._store, replace(moment, seq=seq - 1, held=held), seq)
        return _act(self._store, before, entry, self._seat)

    def _roster(self) -> CampaignView:
        return CampaignView(self._store, self.campaign, systems.load)

    def _write(self, decide: Decide, id: str | None, *request: object) -> Act:
        self._gm_only()
        sender = Sender.of(self._sender_seat, self._by, id).asking(*request)
        return _act(self._store, *write(self._store, self.campaign, sender, decide), self._seat)

    def _gm_only(self) -> None:
        if self._seat.role != "gm":
            raise Refusal("forbidden", "Only the GM can do that.", "Ask the GM.")


def acts(log: Log, campaign: str | None = "main", viewer: Viewer = None) -> list[Act]:
    """All that has been done to a campaign between its fights, oldest first, whether or not it was undone.

    With None for a campaign, those of every campaign in the log.
    """
    store = store_of(log)
    rows = campaigns.rows_of(store, campaign and campaign_id(store, campaign))
    return [act for row in rows for act in acts_in(store, row.name, seat_of(viewer))]


def count_acts(log: Log, campaign: str = "main") -> int:
    """How many `acts` a campaign has. It reads none of them."""
    return campaigns.last(store_of(log), campaign_id(store_of(log), campaign))[0]


def acts_in(store: Store, campaign: str, seat: Seat, only: str = "") -> list[Act]:
    told: dict[int, Act] = {}
    for before, entry, _ in frames(store, beginning(store, campaign), latest_moment(store, campaign).seq):
        told[entry.seq] = act = _act(store, before, entry, seat, only)
        for event in entry.events:
            if isinstance(event, ev.TakenBack):
                told[event.entry] = old = replace(told[event.entry], undone=True)
                told[entry.seq] = replace(act, lines=tuple(f"Undone: {line}" for line in old.lines))
    return list(told.values())


def _act(store: Store, before: CampaignMoment, entry: ev.CampaignEntry, seat: Seat, only: str = "") -> Act:
    def fight_id(uid: str) -> str:
        return row.id if (row := store.fight_with_uid(uid)) else "a fight that is gone"

    return Act(
        before.name, entry.seq, entry.at, entry.by, tuple(tell(entry, before.held, seat, fight_id, only))
    )
