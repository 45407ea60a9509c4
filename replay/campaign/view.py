"""A campaign's characters as they now stand, and its creatures, for a fight to start from."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace

from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import campaign as ev
from roundlog.events.commands import DiceMode
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import Store
from roundlog.events.vocabulary import FighterJoined
from roundlog.projections.campaign.state import CampaignState, Member
from roundlog.replay.campaign.aftermath import Aftermath
from roundlog.replay.campaign.dice import CampaignDice
from roundlog.replay.campaign.downtime import joining
from roundlog.replay.campaign.finding import ADD_SOME, find_member
from roundlog.replay.campaign.timeline import CampaignTimeline


class CampaignView:
    """One look at a campaign. Whoever has not been needed since their last fight is read from that fight.

    So an undo or a ruling there reaches them by itself, until they move on.
    """

    def __init__(self, store: Store, campaign: str, load: Callable[[str], AnyRules]) -> None:
        """`load` finds a rule system by its name."""
        self.store = store
        self.load = load
        self.name = campaign
        self.timeline = CampaignTimeline(store, campaign)
        self.moment = self.timeline.latest()
        self.held = self.moment.held
        self._fights: dict[str, Aftermath] = {}

    @cached_property
    def dice(self) -> CampaignDice:
        """Only for whoever is writing the next entry."""
        return CampaignDice(self.store, self.name, self.moment.record.epoch)

    def lengths(self) -> dict[str, int]:
        return campaigns.lengths(self.store, self.name)

    def fight(self, uid: str) -> Aftermath:
        if uid not in self._fights:
            self._fights[uid] = Aftermath.of(self.store, uid)
        return self._fights[uid]

    def rules_of(self, member: Member) -> AnyRules | None:
        """A roster can be read without its rule system."""
        with suppress(Refusal):
            return self.load(member.enrolled.rules)
        return None

    def now(self, member: Member) -> Member:
        if not self.is_out(member):
            return member
        return replace(member, state=self.fight(member.fight).state_of(member.id, self.rules_of(member)))

    def named(self, names: Iterable[str]) -> list[Member]:
        found = (find_member(self.held, name) for name in names)
        return list({member.id: self.now(member) for member in found}.values())

    def living(self) -> list[Member]:
        return [member for member in map(self.now, self.held.party) if member.state.status != "dead"]

    def is_out(self, member: Member) -> bool:
        return bool(member.fight) and self.fight(member.fight).has_character(member.id)

    def is_busy(self, member: Member) -> bool:
        return self.is_out(member) and not self.fight(member.fight).ended

    def returns(self, ids: Iterable[str], *, unfinished: bool = False) -> list[ev.Returned]:
        """The events that bring these characters back from their fights, which must be over."""
        out = [member for id in ids if (member := self.held.members[id]).fight]
        if (busy := list(filter(self.is_busy, out))) and not unfinished:
            names = [member.name for member in busy if member.fight == busy[0].fight]
            raise Refusal(
                "character_busy",
                f"{listed(names, 'and')} {'are' if names[1:] else 'is'} still in "
                f"{self.fight(busy[0].fight).row.id}, which is not over.",
                "Finish that fight, or recall them from it as they stand.",
            )
        for member in out:
            self.load(member.enrolled.rules)  # only they can say what lasts
        return [ev.Returned(each.id, self.fight(each.fight).place, self.now(each).state) for each in out]

    def party(self, wanted: bool | Sequence[str], dice: DiceMode, rules: AnyRules) -> list[FighterJoined]:
        """Those that a fight file's `party` names."""
        members = self.living() if wanted is True else self.named(wanted or ())
        if wanted is True and not members:
            hint = "Revive someone, or add characters." if self.held.party else ADD_SOME
            raise _refusal(f"the campaign {self.name} has nobody to send.", hint)
        for member in members:
            who = member.enrolled
            if member.retired or member.state.status == "dead":
                gone = "has retired" if member.retired else "is dead"
                raise _refusal(f"{member.name} {gone}.", "Leave them out, or bring them back first.")
            if who.rules != rules.name or not rules.plays(who.version):
                message = f"{member.name}'s sheet is for version {who.version} of {who.rules}."
                raise _refusal(message, "Use those rules, or another campaign.")
        return [joining(member, dice) for member in members]

    def creature(self, name: str, rules: AnyRules) -> dict[str, Any]:
        kept = self.held.creatures.get(rules.name, {})
        return kept[creature_id(kept, name, f"The bestiary of {self.name}, for {rules.name},")]


def rules_revision(held: CampaignState, load: Callable[[str], AnyRules]) -> int:
    """The installed version of the party's rule system, or 0 if there is none."""
    with suppress(Refusal):
        for member in held.party or held.members.values():
            return load(member.enrolled.rules).version
    return 0


def as_written(character: FighterJoined) -> dict[str, Any]:
    """For `Join.characters`, just as the log will give it back."""
    return msgspec.json.decode(msgspec.json.encode(character), type=dict[str, Any])


def creature_id(kept: dict[str, dict[str, Any]], name: str, where: str) -> str:
    wanted = slug(name)
    for id, sheet in kept.items():
        if id == name or wanted in (id, slug(sheet["name"])):
            return id
    near = did_you_mean(name, [sheet["name"] for sheet in kept.values()])
    hint = f"{near}Look through the bestiary, or add the creature to it."
    raise Refusal("no_such_creature", f"{where} has no {quoted(name)}.", hint)


def _refusal(message: str, hint: str) -> Refusal:
    return Refusal("bad_fight_file", f"party: {message}", hint)
