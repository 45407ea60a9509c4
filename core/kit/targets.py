"""Whom the tactics strike at."""

from typing import Any, TypeVar

from roundlog.core.kit.fighter import Fighter

F = TypeVar("F", bound=Fighter[Any])
_NEARBY = 4


def pick_foe(fighter: F) -> F:
    """Whom a sensible fighter would go for, with no map.

    The sides line up in file order and share each other out, so blows are spread. A fighter takes the
    weakest of their own share, unless the next foe along is weaker still and nearly done for.
    """
    scene = fighter._scene
    if fighter.id not in scene.facing or scene.anyone_hidden():
        scene.facing[fighter.id] = _facing(fighter)
    share, beside = scene.facing[fighter.id]
    own: F = share[0] if len(share) == 1 else min(share, key=_hp)
    next_along = scene.combat.fighters[beside.id]
    return beside if 3 * next_along.hp <= next_along.max_hp and next_along.hp < own.hp else own


def _facing(fighter: F) -> tuple[list[F], F]:
    """The nearest of a fighter's share of the foes, and the next foe along."""
    scene, theirs = fighter._scene, list(fighter.foes().members.values())
    if len(theirs) == 1:
        return theirs, theirs[0]
    ours = list(scene.targets(fighter.side, "side", ("up",)).members)
    if scene.anyone_hidden():  # making room for a hidden fighter would tell that one is there
        everyone = scene.combat.fighters
        theirs = [foe for foe in theirs if not everyone[foe.id].hidden] or theirs
        ours = [id for id in ours if id == fighter.id or not everyone[id].hidden]
    place = ours.index(fighter.id) if fighter.up else 0
    first = place * len(theirs) // (len(ours) or 1)
    end = max((place + 1) * len(theirs) // (len(ours) or 1), first + 1)
    return theirs[first : min(end, first + _NEARBY)], theirs[end % len(theirs)]


def _hp(fighter: Fighter[Any]) -> int:
    return fighter.hp
