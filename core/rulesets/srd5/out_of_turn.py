"""What a creature can do whoever's turn it is."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import MenuItem, Option, Step
from roundlog.core.rulesets.srd5 import deeds, economy, minor_moves, settled
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.deeds import action_option, attack_option, carry_out
from roundlog.core.rulesets.srd5.economy import why_not
from roundlog.core.rulesets.srd5.parts import Steps
from roundlog.core.rulesets.srd5.repertoire import IN_PLACE_OF_AN_ATTACK
from roundlog.core.rulesets.srd5.use import Use
from roundlog.core.rulesets.srd5.wielding import spares_a_foe
from roundlog.core.rulesets.srd5.zones import Zone, zones_of


def zone_option_name(zone: Zone) -> str:
    return f"zone {zone.use.action.key.replace('-', ' ')}"


def lair_and_zones(me: Creature, *afterwards: Step) -> Iterator[Option]:
    def lair(use: Use, **how: Any) -> Steps:
        return *_aside(use, **how), *afterwards

    def hold(zone: Zone, targets: tuple[Creature, ...] = (), pushed: bool = False) -> Steps:
        me.drawn_in += (zone.name,) * (zone.name not in me.drawn_in)
        return *zone.hold(targets, pushed=pushed), *afterwards

    for use in me.standing.uses.values():
        if use.action.cost == "lair" and not why_not(use):
            yield action_option(use, lair)
    for zone in zones_of(me) if me.effects or me.repertoire.auras else ():
        name = zone.use.action.name.replace("{", "(").replace("}", ")")
        params: dict[str, Any] = {"targets": me.anyone().several(required=False)}
        params |= {"pushed": deeds.FLAG} if zone.is_overtaking else {}
        option = Option(zone_option_name(zone), partial(hold, zone), f"says who is in {name}", **params)
        yield option.shown(partial(_zone_item, zone))


def _zone_item(zone: Zone) -> MenuItem:
    name, inside = zone.use.action.name, tuple([each.id for each in zone.members()])
    item = MenuItem(f"Who is in {name}…", group="Free", verb=f"In {name}:", ticked=inside)
    return replace(item, intent="helps") if zone.effect.helps else item


def options(me: Creature) -> Iterator[Option]:
    """Legendary and lair actions, zones, and a reaction: an attack, one of its own, or what was readied."""
    if me is me.rules.whose_turn or not me.can_act:
        return
    uses = me.standing.uses.values()
    for use in uses:
        if use.action.cost == "legendary" and not why_not(use):
            yield action_option(use, _aside)
    yield from lair_and_zones(me)
    if not me.can_react:
        return
    possible = [
        use for use in uses if use.action.cost in ("action", "reaction") and not why_not(use, cost="reaction")
    ]
    is_ready = "ready" in me.standing.conditions
    may_strike = is_ready or "make opportunity attacks" not in me.standing.cannot
    if may_strike and (weapons := [use for use in possible if use.action.is_weapon]):
        usual = min(weapons, key=lambda weapon: (weapon.action.ranged, spares_a_foe(weapon)))
        yield attack_option("react attack", weapons, usual, _react, "reacts, and attacks")
    if may_strike and me.rules.is_revised:
        yield from _unarmed_strikes(me)
    damaged = [use for use in me.standing.triggers.get("damaged", ()) if use.action.cost == "reaction"]
    for use in (*possible, *[use for use in damaged if not why_not(use)]):
        if not use.action.is_weapon and (is_ready or use.action.cost == "reaction"):
            yield action_option(use, _react, f"react {deeds.option_name(use)}")


def _unarmed_strikes(me: Creature) -> Iterator[Option]:
    """In 2024, an opportunity attack can be a grapple or a shove."""
    for name in IN_PLACE_OF_AN_ATTACK:
        if not why_not(move := me.standing.move(name), cost="reaction"):
            option = action_option(move, _react, f"react {name}", f"reacts, and {name}s")
            yield option.shown(partial(MenuItem, name.capitalize(), group="Reaction", rank="rare"))


def forbidden(me: Creature) -> Iterator[tuple[Option, str]]:
    """A legendary action, a lair action or an opportunity attack that it has no time for."""
    if me is me.rules.whose_turn or not me.can_act:
        return
    for option in (*settled.settled_blows(me), *minor_moves.letting_go(me)):
        yield option, ""  # allowed, but too rare for everyone's menu
    uses = me.standing.uses.values()
    for use in uses:
        if use.action.cost not in ("legendary", "lair"):
            continue
        if why := why_not(use):
            yield action_option(use, _aside), why
        if use.action.level is not None:  # the menu says `cast`, but a stat block lists it with the rest
            yield action_option(use, _aside, deeds.option_name(use).replace("cast", "use", 1)), why
    if not me.can_react and (weapons := [use for use in uses if use.action.is_weapon]):
        yield (
            attack_option("react attack", weapons, weapons[0], _react, "reacts, and attacks"),
            "has no reaction left",
        )


def missed_legends(me: Creature, afterwards: Step) -> Iterator[tuple[Option, str]]:
    """The turn before its own may have gone by with no pause, as a stunned foe's does."""

    def late(use: Use, **how: Any) -> Steps:
        return *_aside(use, **how), afterwards

    for use in me.standing.uses.values():
        if use.action.cost == "legendary":
            name = deeds.option_name(use)
            for each in dict.fromkeys((name, re.sub("^cast", "use", name))):
                yield action_option(use, late, each), "takes legendary actions only in the turns of others"


def _aside(use: Use, free: bool = False, **how: Any) -> Steps:
    if not free:
        economy.take_time(use)
    elif use.action.cost == "legendary" and use.me is not use.me.rules.whose_turn:
        economy.spend_legendary(use)  # one that is late for its own turn was due before the uses came back
    return carry_out(use, free=free, **how)


def _react(use: Use, free: bool = False, **how: Any) -> Steps:
    """Holding a readied spell takes concentration, so letting it go ends any other."""
    me = use.me
    if not free:
        economy.take_time(use, cost="reaction")
        me.remove_condition("ready")
    if use.action.level is not None and use.action.cost != "reaction" and (held := me.concentration):
        held.end()
    return carry_out(use, free=free, **how)
