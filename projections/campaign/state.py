"""What a campaign holds, and the fold that builds it from the campaign's own entries.

It holds nothing about past fights, so its cost does not grow with them. `careers.py` has those.
"""

from collections.abc import Mapping
from typing import Any, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import asdict, replace

from roundlog.events import campaign as ev
from roundlog.events.entry import identity

V = TypeVar("V")
Definitions = dict[str, dict[str, Any]]  # by name or id


class Member(Struct, frozen=True):
    """One character. While they are out in a `fight`, `state` is what they took into it."""

    enrolled: ev.Enrolled
    name: str
    state: ev.State
    fight: str = ""
    latest_fight: str = ""
    retired: bool = False

    @property
    def id(self) -> str:
        return self.enrolled.character


class Plan(Struct, frozen=True):
    """Once it has been started, it has a `fight` and no more need of its `file`."""

    file: dict[str, Any]
    fight: str
    entry: int
    at: str


class CampaignState(Struct, frozen=True):
    """It is replaced, never changed. `creatures`, `house_rules` and `homebrew` are by rule system."""

    members: dict[str, Member] = {}
    creatures: dict[str, Definitions] = {}
    effects: Definitions = {}
    plans: dict[str, Plan] = {}
    labels: dict[str, ev.Labelled] = {}
    house_rules: dict[str, dict[str, Any]] = {}
    homebrew: dict[str, dict[str, Definitions]] = {}
    proposals: dict[int, ev.Proposed] = {}

    @property
    def party(self) -> list[Member]:
        return [member for member in self.members.values() if not member.retired]

    def following(self, entry: ev.CampaignEntry) -> "CampaignState":
        held = self
        for event in entry.events:
            held = held.after(event, entry.seq, entry.at)
        return held

    def after(self, event: ev.CampaignEvent, seq: int = 0, at: str = "") -> "CampaignState":
        """Raises `LookupError` if the event names a character who is not there."""
        match event:
            case ev.Enrolled(place=place):
                new = Member(event, event.name, event.state, latest_fight=place.fight if place else "")
                return replace(self, members=self.members | {new.id: new})
            case ev.SetOut(fight=fight):
                return self._change({id: {"fight": fight, "latest_fight": fight} for id in event.characters})
            case ev.Returned():
                return self._change({event.character: {"state": event.state, "fight": ""}})
            case ev.DowntimePlayed():
                return self._change({id: {"state": state} for id, state in event.states.items()})
            case ev.Settled(character=id):
                return self._change({id: {"state": event.state} if event.state else {}})
            case ev.Renamed():
                return self._change({event.character: {"name": event.name}})
            case ev.Arranged(character=id):
                return self._change({id: {"enrolled": replace(self.members[id].enrolled, **asdict(event))}})
            case ev.Retired():
                return self._change({event.character: {"retired": event.retired}})
            case ev.Proposed():
                sender = identity(event.seat, event.person)
                others = {
                    n: each
                    for n, each in self.proposals.items()
                    if identity(each.seat, each.person) != sender
                }
                return replace(self, proposals=others | {event.proposal: event})
            case ev.ProposalAnswered():
                waiting = dict(self.proposals)
                del waiting[event.proposal]
                return replace(self, proposals=waiting)
            case ev.CreaturesKept():
                return replace(self, creatures=_within(self.creatures, event.rules, event.sheets))
            case ev.EffectsDefined():
                return replace(self, effects=merged(self.effects, event.effects))
            case ev.HouseRulesSet():
                return replace(self, house_rules=_within(self.house_rules, event.rules, event.options))
            case ev.HomebrewKept(rules=rules):
                tables = _within(self.homebrew.get(rules, {}), event.kind, event.definitions)
                return replace(self, homebrew=merged(self.homebrew, {rules: tables or None}))
            case ev.Planned(file=file, fight=fight):
                plan = None if file is None else Plan({} if fight else file, fight, seq, at)
                return replace(self, plans=merged(self.plans, {event.plan: plan}))
            case ev.Labelled():
                return replace(self, labels=self.labels | {event.fight: event})
            case ev.TakenBack() | ev.Undone() | ev.Redone() | ev.EpochOpened() | ev.SecretRevealed():
                return self
            case _:
                assert_never(event)

    def _change(self, fields: Mapping[str, Mapping[str, object]]) -> "CampaignState":
        changed = {id: replace(self.members[id], **own) for id, own in fields.items()}
        return replace(self, members=self.members | changed)


def merged(old: Mapping[str, V], changes: Mapping[str, V | None]) -> dict[str, V]:
    """None drops a key."""
    return {key: value for key, value in {**old, **changes}.items() if value is not None}


def _within(
    groups: Mapping[str, dict[str, V]], group: str, changes: Mapping[str, V | None]
) -> dict[str, dict[str, V]]:
    return merged(groups, {group: merged(groups.get(group, {}), changes) or None})
