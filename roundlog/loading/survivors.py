"""Fights that were kept in format 2 can name `survivors`, who come straight from an earlier fight."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.language.names import key_in, slug
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import vocabulary as ev
from roundlog.events.commands import DiceMode
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.combat import Combatant
from roundlog.replay.campaign.aftermath import Aftermath, arriving
from roundlog.replay.campaign.downtime import joining
from roundlog.replay.campaign.view import CampaignView


class Survivors(Struct, frozen=True):
    fight: str
    side: str | None = None
    names: tuple[str, ...] = ()
    entry: int | None = None


def take_survivors(written: dict[str, Any], roster: CampaignView | None) -> Survivors | None:
    """Take the field out of a fight file. Only what a kept fight already says is allowed."""
    if (asked := written.pop(key_in(written, "survivors"), None)) is None:
        return None
    kept = [plan.file for plan in roster.held.plans.values()] if roster else []
    if asked not in [file.get(key_in(file, "survivors")) for file in kept]:
        hint = "Adopt them from their fight into the party, and write `party = true`."
        raise Refusal("bad_fight_file", "survivors: fighters now go between fights on the roster.", hint)
    fields = asked if isinstance(asked, Mapping) else {"fight": asked}
    return msgspec.convert({slug(key): value for key, value in fields.items()}, Survivors, strict=False)


def bring(wanted: Survivors, roster: CampaignView, dice: DiceMode, rules: AnyRules) -> list[ev.FighterJoined]:
    """A character who has not moved on since is still the roster's, and takes back what happens next."""
    row = roster.store.fight_called(wanted.fight, slug(wanted.fight))
    if row is None or row.campaign != roster.name:
        message = f"survivors: this campaign has no fight {quoted(wanted.fight)}."
        raise Refusal("no_such_fight", message, "Import that fight, or keep this one without them.")
    after = Aftermath(roster.store, row, wanted.entry or 0)
    members = roster.held.members if after.place.entry == roster.store.last(row.id)[0] else {}

    def survivor(fighter: Combatant) -> ev.FighterJoined:
        member, state = members.get(fighter.id), after.state_of(fighter.id, rules)
        if member and member.fight == row.uid and not member.retired:
            return joining(replace(member, state=state), dice)
        joined = ev.FighterJoined(
            *(fighter.id, fighter.name, fighter.side, fighter.hp, fighter.max_hp, fighter.sheet),
            dice=dice if fighter.dice == after.combat.opened.dice else fighter.dice,
            hidden=fighter.hidden,
            secret=fighter.secret,
            auto=fighter.auto,
            origin=ev.Origin(row.id, after.place.entry, row.uid),
        )
        return arriving(joined, replace(state, conditions=(), modifiers=(), temp_hp=0))

    return list(map(survivor, after.survivors(wanted.names, wanted.side)))
