"""The weapon table."""

from typing import Annotated

from roundlog.core.kit import Fields, between, described


class Weapon(Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "maul")]
    multiplier: Annotated[int, between(1), described("Damage for each degree of success.", 3)]
    ranged: Annotated[bool, described("Whether it takes Coordination in place of Melee.")] = False


_MELEE = {
    1: "claws, foil, hands",
    2: "blade, club, cudgel, cutlass, dagger, hooves, horns, short sword, spear, teeth, thrasher",
    3: "bastard sword, bayonet, halberd, pike, stinger",
    4: "broadsword",
}
_RANGED = {
    1: "short bow",
    2: "long bow, repeating crossbow, sling, sporting bow",
    3: "carbine, military crossbow, pistol, revolver, rifle, sub-machine gun",
    4: "laser carbine, shotgun",
    5: "laser rifle",
}

TABLE = {
    name: Weapon(name, multiplier, ranged=rows is _RANGED)
    for rows in (_MELEE, _RANGED)
    for multiplier, names in rows.items()
    for name in names.split(", ")
}
