"""Carrying fighters from one fight into the next, with their wounds, ammunition and levels."""

from typing import Annotated

from roundlog.core.kit import Fields, between, described
from roundlog.core.kit.facts import facts_of
from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.core.referee.binding import find_fighter
from roundlog.core.sheets.lineup import AnyRules, Header
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import Store
from roundlog.projections.combat import Combat, Combatant
from roundlog.projections.sight import GM, Sight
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
    fight = _fight_in(store, header.campaign_id, wanted.fight)
    last = store.last(fight)[0]
    entry = wanted.entry or last
    check_entry(entry, last)
    combat = Timeline(store, fight).at(entry).combat
    if combat.opened.rules != rules.name or not rules.plays(combat.opened.version):
        played = f"version {combat.opened.version} of {combat.opened.rules}"
        raise _refusal(f"{fight} was played in {played}.", "Write their sheets afresh for these rules.")
    lasting = {name for name, fact in facts_of(rules.fighter_type).items() if fact.lasting}
    return [
        ev.FighterJoined(
            fighter=fighter.id,
            name=fighter.name,
            side=fighter.side,
            hp=fighter.hp,
            max_hp=fighter.max_hp,
            sheet=fighter.sheet,
            dice=header.dice if fighter.dice == combat.opened.dice else fighter.dice,
            hidden=fighter.hidden,
            secret=fighter.secret,
            auto=fighter.auto,
            status=fighter.status if fighter.status != "left" else "up" if fighter.hp > 0 else rules.fallen,
            facts={key: value for key, value in fighter.facts.items() if key in lasting},
            origin=ev.Origin(fight, entry),
        )
        for fighter in _chosen(wanted, combat, fight)
    ]


def _fight_in(store: Store, campaign: str, typed: str) -> str:
    ids = [row.id for row in store.fights(campaign)]
    if slug(typed) not in ids:
        hint = f"{did_you_mean(typed, ids)}It must be in the same log. `roundlog fights` lists them."
        raise Refusal(
            "no_such_fight", f"survivors: the campaign {campaign} has no fight {quoted(typed)}.", hint
        )
    if typed not in ids:  # a title, which later fights may have too
        alike = [id for id in ids if id.startswith(slug(typed))]
        namesakes = [id for id in alike if slug(Timeline(store, id).at(1).combat.opened.title) == slug(typed)]
        if len(namesakes) > 1:
            hint = f"Name one by its id, oldest first: {listed(namesakes)}."
            raise _refusal(f"{len(namesakes)} fights are called {quoted(typed)}.", hint)
    return slug(typed)


def _chosen(wanted: Survivors, combat: Combat, fight: str) -> list[Combatant]:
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
    chosen = [f for f in everyone if slug(f.side) == slug(side) and f.status not in ("dead", "left")]
    if not chosen:
        raise _refusal(f"nobody of {quoted(side)} is left in {fight}.", hint)
    return chosen


def _refusal(message: str, hint: str) -> Refusal:
    return Refusal("bad_fight_file", f"survivors: {message}", hint)
