"""A character as one seat sees them."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from roundlog.campaign import sheets
from roundlog.core.kit.facts import facts_of
from roundlog.core.sheets.lineup import Common
from roundlog.events.vocabulary import CombatantStatus
from roundlog.projections.campaign.narration import plays, reads
from roundlog.projections.campaign.state import Member
from roundlog.projections.cards import standing
from roundlog.projections.sight import Health, Seat, Sight, health
from roundlog.projections.status import gauges_of
from roundlog.replay.campaign import downtime
from roundlog.replay.campaign.view import CampaignView


class Character(Struct, frozen=True):
    """A character on the roster, as they now stand."""

    id: str
    """Their id in every fight."""
    name: str
    """Their name."""
    side: str
    """Their side."""
    rules: str
    """The name of their rule system."""
    hp: int | None
    """Their HP, or None if those are secret."""
    max_hp: int | None
    """Their full HP, or None if those are secret."""
    health: Health
    """Their health band, which everyone sees."""
    status: CombatantStatus
    """Whether they are up, and if not, how they have fallen."""
    conditions: tuple[str, ...]
    """The names of their conditions."""
    gauges: dict[str, int]
    """Their supplies, such as slots or shots, by label."""
    sheet: dict[str, Any] | None
    """Their sheet as a fight file would have it, for the GM and whoever plays them. Its `hp` leaves out
    whatever an effect has added to their full HP or taken from them."""
    fight: str | None
    """The id of their latest fight."""
    busy: bool
    """Whether that fight has yet to end."""
    retired: bool
    """Whether they are kept out of fights and rests."""
    temp_hp: int | None = None
    """Their temporary HP."""
    standing: str = ""
    """The table's word for `status`, such as `dying`. Empty if they are up."""


class HeroRead(Struct, frozen=True):
    """One hero of a file, as it was understood."""

    sheet: dict[str, Any]
    """The sheet, as a fight file would have it."""
    updates: str | None = None
    """The id of the character on the roster whose sheet this is."""
    changes: tuple[str, ...] = ()
    """What updating that character would change."""


class PartyPreview(Struct, frozen=True):
    """What was read from a file of characters."""

    heroes: tuple[HeroRead, ...]
    """In the file's order."""
    warnings: tuple[str, ...]
    """Whatever was not understood."""


def as_seen(roster: CampaignView, member: Member, seat: Seat) -> Character:
    who, state, own = member.enrolled, member.state, plays(seat, member)
    row, rules = roster.store.fight_with_uid(member.latest_fight), roster.rules_of(member)
    numbers = reads(seat, member)
    if roster.is_out(member) and not own:
        sight = Sight(seat, roster.fight(member.fight).combat)
        numbers = numbers and sight.reads(member.id)
        state = state if sight.knows(member.id) else roster.held.members[member.id].state
    if rules:
        state = downtime.as_today(rules, replace(member, state=state), roster.held)
    labels = {name: f.gauge for name, f in facts_of(rules.fighter_type).items() if f.gauge} if rules else {}
    hp = downtime.own_hp(rules, state, roster.held) if rules and own else state.max_hp
    common = Common(member.name, who.side, hp, None, who.dice, who.hidden, who.secret, who.auto)
    return Character(
        id=member.id,
        name=member.name,
        side=who.side,
        standing=standing(state.status, rules.keep_place if rules else ()),
        rules=who.rules,
        hp=state.hp if numbers else None,
        max_hp=state.max_hp if numbers else None,
        health=health(state.hp, state.max_hp),
        status=state.status,
        conditions=tuple(dict.fromkeys([name for condition in state.conditions for name in condition.names])),
        gauges=gauges_of(state.facts, labels) if numbers else {},
        sheet=sheets.written(common, state.sheet) if own else None,
        fight=row.id if row else None,
        busy=roster.is_busy(member),
        retired=member.retired,
        temp_hp=state.temp_hp if numbers else None,
    )
