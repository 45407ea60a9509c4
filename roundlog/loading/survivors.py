"""Carrying fighters from one fight into the next, with their wounds, ammunition and levels."""

from typing import Annotated

from msgspec.structs import replace

from roundlog.core.kit import Fields, between, described
from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.core.referee.binding import find_fighter
from roundlog.core.sheets.lineup import AnyRules, Header
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import FightRow, Store
from roundlog.projections.combat import Combat, Combatant
from roundlog.projections.sight import GM, Sight
from roundlog.replay.campaign.aftermath import Aftermath, arriving
from roundlog.replay.campaign.chain import latest_moment
from roundlog.replay.campaign.downtime import joining
from roundlog.replay.timeline import Timeline, check_entry


class Survivors(Fields, frozen=True):
    fight: Annotated[str, described("The earlier fight's id.", "alley-ambush")]
    side: Annotated[str | None, described("Whose survivors; default the winners'.")] = None
    names: Annotated[tuple[str, ...], described("Just these fighters, even if they fled.")] = ()
    entry: Annotated[
        Annotated[int, between(1)] | None, described("As they were at this entry; default the latest.")
    ] = None


def bring_survivors(
    wanted: str | Survivors, header: Header, rules: AnyRules, store: Store | None
) -> list[ev.FighterJoined]:
    wanted = Survivors(wanted) if isinstance(wanted, str) else wanted
    if store is None:
        hint = "Name the log that holds it with --log."
        raise Refusal("no_such_fight", f"survivors: there is no log to find {quoted(wanted.fight)} in.", hint)
    row = _fight_in(store, store.campaign_called(header.campaign, header.campaign_id), wanted.fight)
    fight, last = row.id, store.last(row.id)[0]
    entry = wanted.entry or last
    check_entry(entry, last)
    after = Aftermath(store, row, entry)
    combat = after.combat
    if combat.opened.rules != rules.name or not rules.plays(combat.opened.version):
        played = f"version {combat.opened.version} of {combat.opened.rules}"
        raise _refusal(f"{fight} was played in {played}.", "Write their sheets afresh for these rules.")
    # A character who has not moved on since is still the roster's, and takes back what happens next.
    members = latest_moment(store, row.campaign).held.members if entry == last else {}

    def survivor(fighter: Combatant) -> ev.FighterJoined:
        member, state = members.get(fighter.id), after.state_of(fighter.id, rules)
        if member and member.fight == row.uid and not member.retired:
            return joining(replace(member, state=state), header.dice)
        joined = ev.FighterJoined(
            *(fighter.id, fighter.name, fighter.side, fighter.hp, fighter.max_hp, fighter.sheet),
            dice=header.dice if fighter.dice == combat.opened.dice else fighter.dice,
            hidden=fighter.hidden,
            secret=fighter.secret,
            auto=fighter.auto,
            origin=ev.Origin(fight, entry, row.uid),
        )
        return arriving(joined, replace(state, conditions=(), modifiers=()))

    return list(map(survivor, chosen(wanted, combat, fight)))


def _fight_in(store: Store, campaign: str, typed: str) -> FightRow:
    row = store.fight_called(typed, slug(typed))
    if row is None or row.campaign != campaign:
        near = did_you_mean(typed, [each.id for each in store.fights(campaign)])
        hint = f"{near}It must be in the same log. `roundlog fights` lists them."
        raise Refusal(
            "no_such_fight", f"survivors: the campaign {campaign} has no fight {quoted(typed)}.", hint
        )
    if typed != row.id:  # a title, which later fights may have too
        alike = [each.id for each in store.fights(campaign) if each.id.startswith(row.id)]
        namesakes = [id for id in alike if slug(Timeline(store, id).at(1).combat.opened.title) == slug(typed)]
        if len(namesakes) > 1:
            hint = f"Name one by its id, oldest first: {listed(namesakes)}."
            raise _refusal(f"{len(namesakes)} fights are called {quoted(typed)}.", hint)
    return row


def chosen(wanted: Survivors, combat: Combat, fight: str) -> list[Combatant]:
    everyone = combat.fighters.values()
    if wanted.names:
        ids = {find_fighter(name, Sight(GM, combat)) for name in wanted.names}
        if dead := [f.name for f in everyone if f.id in ids and f.status == "dead"]:
            raise _refusal(f"{listed(dead, 'and')} did not survive.", "Leave them out, or revive them there.")
        return [fighter for fighter in everyone if fighter.id in ids]
    side, sides = wanted.side or combat.winner, listed(dict.fromkeys(f.side for f in everyone))
    hint = f'Write `survivors = {{ fight = "{fight}", side = "…" }}` with {sides}.'
    if side is None:
        raise _refusal(f"{fight} has no winner.", hint)
    left = [f for f in everyone if slug(f.side) == slug(side) and f.status not in ("dead", "left")]
    if not left:
        raise _refusal(f"nobody of {quoted(side)} is left in {fight}.", hint)
    return left


def _refusal(message: str, hint: str) -> Refusal:
    return Refusal("bad_fight_file", f"survivors: {message}", hint)
