"""What a campaign holds, and the fold that builds it from the campaign's own entries."""

from collections.abc import Mapping
from typing import Any, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import asdict, replace

from roundlog.events import campaign as ev
from roundlog.events.entry import GENESIS, sender_of

V = TypeVar("V")

UNDO_DEPTH = 100
_RETRIES_KNOWN = 256


class Stay(Struct, frozen=True):
    """How a fight left a character, when last looked at, and whether they have had a full rest since.

    `took` is how they set out for it, unless they were enrolled from it.
    """

    place: ev.Bookmark
    left: ev.State
    took: ev.State | None = None
    rested: bool = False


class Member(Struct, frozen=True):
    """One character. While they are out in a `fight`, `state` is what they took into it."""

    enrolled: ev.Enrolled
    name: str
    state: ev.State
    fight: str = ""
    stays: tuple[Stay, ...] = ()
    retired: bool = False

    @property
    def id(self) -> str:
        return self.enrolled.character


class Plan(Struct, frozen=True):
    file: dict[str, Any]
    fight: str
    entry: int
    at: str


class CampaignState(Struct, frozen=True):
    """It is replaced, never changed, so undo only has to keep the old one."""

    members: dict[str, Member] = {}
    creatures: dict[str, dict[str, dict[str, Any]]] = {}  # by rule system, then by id
    effects: dict[str, dict[str, Any]] = {}
    plans: dict[str, Plan] = {}
    labels: dict[str, ev.Labelled] = {}

    @property
    def party(self) -> list[Member]:
        return [member for member in self.members.values() if not member.retired]

    def after(self, event: ev.CampaignEvent, entry: ev.CampaignEntry) -> "CampaignState":
        match event:
            case ev.Enrolled():
                stays: tuple[Stay, ...] = (Stay(event.place, event.state),) if event.place else ()
                new = Member(event, event.name, event.state, stays=stays)
                return replace(self, members=self.members | {new.id: new})
            case ev.SetOut():
                # Someone whose joining was undone can join again, and has one stay for each fight.
                others = {
                    id: tuple([stay for stay in self.members[id].stays if stay.place.fight != event.fight])
                    for id in event.characters
                }
                return self._change({id: {"fight": event.fight, "stays": others[id]} for id in others})
            case ev.Returned(character=id):
                stays = (*self.members[id].stays, Stay(event.place, event.state, self.members[id].state))
                return self._change({id: {"state": event.state, "fight": "", "stays": stays}})
            case ev.DowntimePlayed():
                tended: dict[str, dict[str, object]] = {id: {"state": s} for id, s in event.states.items()}
                for id in tended if event.rest and event.rest.long else ():
                    stays = self.members[id].stays
                    tended[id]["stays"] = tuple([s if s.rested else replace(s, rested=True) for s in stays])
                return self._change(tended)
            case ev.Settled(character=id, place=place):
                member = self.members[id]
                stays = tuple(
                    replace(stay, place=place, left=event.left) if stay.place.fight == place.fight else stay
                    for stay in member.stays
                )
                return self._change({id: {"stays": stays, "state": event.state or member.state}})
            case ev.Renamed():
                return self._change({event.character: {"name": event.name}})
            case ev.Arranged(character=id):
                enrolled = replace(self.members[id].enrolled, **asdict(event))
                return self._change({id: {"enrolled": enrolled}})
            case ev.Retired():
                return self._change({event.character: {"retired": event.retired}})
            case ev.CreaturesKept():
                kept = _merged(self.creatures.get(event.rules, {}), event.sheets)
                return replace(self, creatures=_merged(self.creatures, {event.rules: kept or None}))
            case ev.EffectsDefined():
                return replace(self, effects=_merged(self.effects, event.effects))
            case ev.Planned():
                plan = None if event.file is None else Plan(event.file, event.fight, entry.seq, entry.at)
                return replace(self, plans=_merged(self.plans, {event.plan: plan}))
            case ev.Labelled():
                return replace(self, labels=self.labels | {event.fight: event})
            case ev.TakenBack():
                return self
            case _:
                assert_never(event)

    def _change(self, fields: Mapping[str, Mapping[str, object]]) -> "CampaignState":
        changed = {id: replace(self.members[id], **own) for id, own in fields.items()}
        return replace(self, members=self.members | changed)


class CampaignMoment(Struct, frozen=True):
    """A campaign just after one of its entries."""

    name: str
    uid: str = ""
    seq: int = 0
    hash: str = GENESIS
    held: CampaignState = CampaignState()
    undoable: tuple[tuple[int, CampaignState], ...] = ()  # entries, each with what was held before it
    sent: tuple[tuple[str, str, int], ...] = ()  # the latest senders' command ids, and their entries

    def after(self, entry: ev.CampaignEntry, hash: str) -> "CampaignMoment":
        """Raises `LookupError` if it names a character, or an entry to undo, that is not there."""
        held, undoable = self.held, (*self.undoable, (entry.seq, self.held))[-UNDO_DEPTH:]
        for event in entry.events:
            held = held.after(event, entry)
            match event:
                case ev.TakenBack():
                    held, undoable = dict(self.undoable[-1:])[event.entry], self.undoable[:-1]
                case ev.SetOut() | ev.Planned() if event.fight:  # a fight has been built on what was held
                    undoable = ()
        sent = (*self.sent, (sender_of(entry.by, entry.via), entry.id, entry.seq)) if entry.id else self.sent
        return CampaignMoment(self.name, self.uid, entry.seq, hash, held, undoable, sent[-_RETRIES_KNOWN:])


def _merged(old: Mapping[str, V], changes: Mapping[str, V | None]) -> dict[str, V]:
    return {key: value for key, value in {**old, **changes}.items() if value is not None}
