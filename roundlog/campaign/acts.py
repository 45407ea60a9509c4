"""A campaign's own entries: writing one for a seat, taking it back, and telling them."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.language.names import slug
from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal, past_damage
from roundlog.events.stores import campaigns, directory
from roundlog.events.stores.contract import Store
from roundlog.events.words import Rename
from roundlog.library import namesakes
from roundlog.library.campaigns import Decide, write
from roundlog.library.log import Log, store_of
from roundlog.library.senders import Sender
from roundlog.library.viewers import Viewer, seat_in
from roundlog.loading import systems
from roundlog.projections.campaign.narration import tell
from roundlog.projections.campaign.state import CampaignState
from roundlog.projections.sight import Seat
from roundlog.replay.campaign.finding import campaign_id
from roundlog.replay.campaign.timeline import CampaignFrame, CampaignTimeline
from roundlog.replay.campaign.view import CampaignView
from roundlog.replay.timeline import Timeline


class Act(Struct, frozen=True):
    """One entry of a campaign's own chain."""

    campaign: str
    """The campaign's id."""
    entry: int
    """Its number in that chain."""
    at: str
    """When it was made, in UTC."""
    by: str
    """Who made it."""
    lines: tuple[str, ...]
    """What it did. There are none if the viewer may hear nothing of it."""
    undone: bool = False
    """Whether it has been taken back, and not redone."""
    warnings: tuple[str, ...] = ()
    """What its sender should know, such as what a file held that was not read. They are not stored."""


class CampaignAccess:
    """Reads a campaign as a seat sees it, by default the GM's. Only a GM's seat can change it.

    Each change is one entry, made whole or not at all. Sent again with the same `id`, it is made once.
    """

    def __init__(
        self, log: Log, campaign: str = "main", *, seat: Viewer = None, by: str | None = None
    ) -> None:
        self.campaign = campaign_id(store_of(log), campaign)
        self._log, self._store, self._typed = log, store_of(log), campaign
        self._seat, self._by = seat_in(self.campaign, seat), by
        self._sender_seat = None if seat is None else self._seat

    def undo(self, entry: int | None = None, *, once: bool = False, id: str | None = None) -> Act:
        """Take back the campaign's latest change, as far back as the party's last setting out.

        Given the `entry` of the act that `undoable` showed, it takes back that one or nothing.
        With `once`, an undo straight after another must give it, so that a double tap takes back one change.
        """

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            last = _to_undo(view)
            _check_meant(entry, last, "undo")
            if last is None or last.back is None:
                hint = "What a fight has begun from stands. Make the opposite change instead."
                raise Refusal("nothing_to_undo", "There is no change to the campaign to undo.", hint)
            if once and entry is None:
                self._check_not_repeated(view, ev.Undone, last)
            return [ev.Undone(last.back)]

        return self._write(decide, id, "undo", entry)

    def redo(self, entry: int | None = None, *, once: bool = False, id: str | None = None) -> Act:
        """Bring back what `undo` took, with the same dice. `entry` and `once` are as for `undo`."""

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            undone = _to_redo(view)
            _check_meant(entry, undone, "redo")
            if undone is None:
                hint = "Redo works only until the next change."
                raise Refusal("nothing_to_redo", "There is no change to the campaign to redo.", hint)
            if once and entry is None:
                self._check_not_repeated(view, ev.Redone, undone)
            if recruits := {each.character: each for each in undone.events if isinstance(each, ev.Enrolled)}:
                for each in namesakes.plain_fighters(self._store, self.campaign):
                    if each.fighter in recruits:
                        namesakes.check_one_person(each, recruits[each.fighter].side)
            return [ev.Redone(view.moment.record.redo[-1])]

        return self._write(decide, id, "redo", entry)

    def _check_not_repeated(
        self, view: CampaignView, move: type[ev.Undone | ev.Redone], change: ev.CampaignEntry
    ) -> None:
        if any(isinstance(event, move) for event in view.timeline.entry(view.moment.record.seq).events):
            verb, done = ("undo", "undone") if move is ev.Undone else ("redo", "redone")
            lines = _lines(view.timeline, change, view.timeline.held_at(change.onto or 0), self._seat)
            raise Refusal(
                "stale_entry",
                f"A change has just been {done}, so a second {verb} must name its entry. Nothing was done.",
                f"To go on, {verb} entry {change.seq}: {'; '.join(lines)}.",
            )

    def undoable(self) -> Act | None:
        """What `undo` would take back, if this seat may."""
        view = self._view()
        return self._told(view, _to_undo(view))

    def redoable(self) -> Act | None:
        """What `redo` would bring back, if this seat may."""
        view = self._view()
        return (act := self._told(view, _to_redo(view))) and replace(act, undone=True)

    def _told(self, view: CampaignView, entry: ev.CampaignEntry | None) -> Act | None:
        if entry is None or self._seat.role != "gm":
            return None
        lines = _lines(view.timeline, entry, view.timeline.held_at(entry.onto or 0), self._seat)
        return Act(self.campaign, entry.seq, entry.at, entry.by, lines)

    def _view(self) -> CampaignView:
        return CampaignView(self._store, self.campaign, systems.load)

    def _write(self, decide: Decide, id: str | None, *request: object) -> Act:
        self._gm_only()
        return self._write_as_anyone(decide, id, *request)

    def _write_as_anyone(self, decide: Decide, id: str | None, *request: object) -> Act:
        sender = Sender.of(self._sender_seat, self._by, id).asking(*request)
        sender = sender.within(self._store, self.campaign)
        with self._store.writing(None):
            directory.register(self._store, self._typed, slug(self._typed))
            frame = write(self._store, self.campaign, sender, decide)
        act = _act(CampaignTimeline(self._store, self.campaign), frame, self._seat)
        return replace(act, warnings=tuple(self._pass_on_names(frame)))

    def _pass_on_names(self, frame: CampaignFrame) -> Iterator[str]:
        """Give a renamed character their new name in a fight that is going on, or else say why not."""
        for id, member in frame.after.held.members.items():
            if frame.before.held.members.get(id, member).name == member.name:
                continue
            view = self._view()
            now = view.held.members.get(id, member)  # a retry may come after further changes
            if view.is_busy(now) and (there := view.fight(now.fight)).combat.fighters[id].name != now.name:
                try:
                    self._log.fight(there.row.id).do(
                        Rename(id, now.name), seat=self._sender_seat, by=self._by
                    )
                except Refusal as refusal:
                    yield f"{now.name} keeps their old name in {there.row.id}. {refusal.message}"

    def _gm_only(self) -> None:
        if self._seat.role != "gm":
            raise Refusal("forbidden", "Only the GM can do that.", "Ask the GM.")


def acts(
    log: Log,
    campaign: str | None = "main",
    viewer: Viewer = None,
    *,
    after: int = 0,
    latest: int | None = None,
) -> list[Act]:
    """What has been done to a campaign between its fights, oldest first, whether or not it was undone.

    That is all of it, or what came `after` an entry, or only the `latest` few. With None for a campaign,
    it is of every campaign in the log.
    """
    store, found = store_of(log), list[Act]()
    names = (
        [row.name for row in campaigns.rows_of(store)] if campaign is None else [campaign_id(store, campaign)]
    )
    for name in names:
        start = after if latest is None else max(after, campaigns.last(store, name)[0] - latest)
        found += acts_in(store, name, seat_in(name, viewer), after=max(start, 0))
    return found


def count_acts(log: Log, campaign: str = "main") -> int:
    """How many `acts` a campaign has. It reads none of them."""
    return campaigns.last(store_of(log), campaign_id(store_of(log), campaign))[0]


def acts_in(store: Store, campaign: str, seat: Seat, only: str = "", after: int = 0) -> Iterator[Act]:
    """With `only`, each tells just what it did to that character."""
    timeline = CampaignTimeline(store, campaign)
    record = timeline.latest().record
    if after >= record.seq:
        return
    standing = {entry.seq for entry in takewhile(lambda each: each.seq > after, timeline.line(record.head))}
    for frame in timeline.frames(timeline.at(after), record.seq):
        entry = frame.entry
        undone = entry.onto is not None and entry.seq not in standing and not ev.is_old_undo(entry)
        yield replace(_act(timeline, frame, seat, only), undone=undone)


def _to_undo(view: CampaignView) -> ev.CampaignEntry | None:
    last = view.timeline.change_at(view.moment.record.head)
    return last if last and last.back is not None else None


def _to_redo(view: CampaignView) -> ev.CampaignEntry | None:
    redo = view.moment.record.redo
    return view.timeline.change_at(redo[-1]) if redo else None


def _check_meant(meant: int | None, change: ev.CampaignEntry | None, verb: str) -> None:
    if meant is not None and meant != (change and change.seq):
        message = (
            f"The campaign has moved on, so entry {meant} is not the change to {verb}. Nothing was done."
        )
        raise Refusal(
            "stale_entry", message, f"Look at what {verb} would do now, and ask again if you mean it."
        )


def _act(timeline: CampaignTimeline, frame: CampaignFrame, seat: Seat, only: str = "") -> Act:
    entry, before, after = frame
    if entry.onto is not None and not ev.is_old_undo(entry):
        lines = _lines(timeline, entry, before.held, seat, only)
    else:
        redone = any(isinstance(event, ev.Redone) for event in entry.events)
        verb, stood, gone = ("Redone", after, before) if redone else ("Undone", before, after)
        change = timeline.change_at(stood.record.head)
        told = _lines(timeline, change, gone.held, seat, only) if change else ()
        lines = tuple(f"{verb}: {line}" for line in told)
    return Act(timeline.name, entry.seq, entry.at, entry.by, lines)


def _lines(
    timeline: CampaignTimeline, entry: ev.CampaignEntry, held: CampaignState, seat: Seat, only: str = ""
) -> tuple[str, ...]:
    return tuple(tell(entry, held, seat, cache(partial(_fight_name, timeline.store, held)), only))


def _fight_name(store: Store, held: CampaignState, uid: str) -> str:
    """Its title at the time, or its id if its first entry cannot be read."""
    if (row := store.fight_with_uid(uid)) is None:
        return "a fight that is gone"
    title = held.labels.get(uid, ev.Labelled(uid)).title
    with past_damage():
        title = title or Timeline(store, row.id).at(1).combat.opened.title
    return f'"{title or row.id}"'
