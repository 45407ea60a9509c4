"""An action: one shape for a weapon, a breath, a class feature and a spell."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from roundlog.core.kit import Fields, between, described, slug
from roundlog.core.rulesets.srd5.damage import KINDS, NONMAGICAL, parts_of

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
Cost = Literal["action", "bonus", "reaction", "legendary", "free", "hit"]
Wording = Annotated[str, Meta(max_length=4_000)]
Positive = Annotated[int, between(1, 100)]

ABILITIES: dict[Ability, str] = {
    "str": "Strength", "dex": "Dexterity", "con": "Constitution",
    "int": "Intelligence", "wis": "Wisdom", "cha": "Charisma",
}  # fmt: skip
DEFENCES = (*KINDS, *[NONMAGICAL + kind for kind in KINDS])
_CHANGE = re.compile(r"[+-]?(\d{1,3}|[1-9]?d[1-9]\d?)|(dis)?advantage")


class Action(Fields, frozen=True, dict=True, omit_defaults=True):
    name: Annotated[str, described("What it is called.", "longsword")]
    text: Annotated[Wording, described("Its wording, or the part of it that is left to the GM.")] = ""

    cost: Annotated[Cost, described("What it takes. One that costs `hit` adds its damage to a hit.")] = (
        "action"
    )
    points: Annotated[Positive, described("How many legendary actions it takes.")] = 1
    does: Annotated[str, described("The name of another action, which this one makes at its own cost.")] = ""
    uses: Annotated[Positive | None, described("How often it can be used.")] = None
    per: Annotated[Literal["turn", "short", "long"], described("The turn or rest that restores them.")] = (
        "long"
    )
    recharge: Annotated[
        Annotated[int, between(2, 6)] | None, described("The least on a d6 that brings it back.")
    ] = None
    pool: Annotated[str, described("Actions that name the same pool share their uses or recharge.")] = ""

    targets: Annotated[Annotated[int, between(0, 100)], described("The most targets; 0 is oneself.")] = 1
    only: Annotated[str, described('A type, such as "humanoid". The tactics aim it at no other.')] = ""
    area: Annotated[bool, described("It takes any number of targets.")] = False
    to_hit: Annotated[int | Literal["spell"] | None, described("The attack's bonus.", 5)] = None
    ranged: Annotated[bool, described("It is made from beyond 5 feet.")] = False
    magical: Annotated[bool, described("It counts as magical, as every spell does.")] = False
    rays: Annotated[Positive, described("Rays or darts, shared out among the targets.")] = 1
    damage: Annotated[str, described('As in "1d8+3 slashing plus 1d6 fire".', "1d8+3 slashing")] = ""
    heal: Annotated[str, described("The HP that it restores: a number or dice.")] = ""
    temp_hp: Annotated[str, described("The temporary HP that it gives: a number or dice.")] = ""

    save: Annotated[Ability | None, described("The saving throw, which follows any hit.")] = None
    dc: Annotated[Positive | None, described("What the save must reach. A spell's is `spell_dc`.")] = None
    save_damage: Annotated[str, described("Damage from failing the save that follows a hit.")] = ""
    half: Annotated[bool, described("A successful save takes half the damage, and not none.")] = False

    condition: Annotated[
        str | tuple[str, ...], described("What it leaves on a target who is hit, and fails any save.")
    ] = ()
    rounds: Annotated[
        Annotated[int, between(1)] | None, described("It lasts through this many of the target's turns.")
    ] = None
    until: Annotated[
        Literal["start", "end"] | None, described("It lasts until this point of the user's next turn.")
    ] = None
    repeat: Annotated[bool, described("The target saves again at the end of each of its turns.")] = False
    escape: Annotated[Positive | None, described("The DC to break its grapple; `dc` by default.")] = None
    once: Annotated[bool, described("It ends with the first attack or save that it changes.")] = False
    rolls: Annotated[
        dict[Literal["attack", "save", "damage", "defence"], int | str],
        described('What it changes meanwhile, as in attack = "+1d4" or defence = 2.'),
    ] = {}
    resist: Annotated[tuple[str, ...], described("The kinds of damage that it resists meanwhile.")] = ()
    mark: Annotated[str, described("Damage added meanwhile to the user's hits on the target.")] = ""
    ends: Annotated[tuple[str, ...], described("The conditions that it ends.")] = ()
    extra_action: Annotated[bool, described("It gives another action this turn.")] = False

    level: Annotated[
        Annotated[int, between(0, 9)] | None, described("It is a spell of this level; 0 is a cantrip.")
    ] = None
    concentration: Annotated[bool, described("Its condition lasts only while the user concentrates.")] = False
    add_bonus: Annotated[bool, described("`spell_bonus` is added to its damage or healing.")] = False
    upcast: Annotated[
        str, described('What each higher slot or cantrip tier adds: dice, "ray" or "target".')
    ] = ""

    def __hash__(self) -> int:
        return hash(self.name)  # `rolls` has no hash

    @cached_property
    def key(self) -> str:
        return slug(self.name)

    @cached_property
    def conditions(self) -> tuple[str, ...]:
        named = (self.condition,) if isinstance(self.condition, str) else self.condition
        lingers = self.rolls or self.resist or self.mark
        return tuple([name.lower() for name in named if name]) or ((self.name.lower(),) if lingers else ())

    @cached_property
    def is_attack(self) -> bool:
        return self.to_hit is not None

    @cached_property
    def is_weapon(self) -> bool:
        """Whether it is one of the attacks that an Attack action is made of."""
        return self.to_hit is not None and self.level is None and self.cost == "action"

    @cached_property
    def is_limited(self) -> bool:
        return bool(self.uses or self.recharge)

    @cached_property
    def supply(self) -> str:
        """What a use of it is taken from, if it is limited."""
        return self.pool or self.name

    @cached_property
    def is_harmful(self) -> bool:
        return bool(self.is_attack or self.damage or self.save or self.mark)

    @cached_property
    def is_played(self) -> bool:
        """Whether it does more to its target than its `text` says."""
        return bool(self.is_harmful or self.heal or self.temp_hp or self.conditions or self.ends)

    def faults(self) -> Iterable[tuple[str, str]]:
        for field in ("damage", "save_damage", "mark"):
            if (written := getattr(self, field)) and not parts_of(written):
                kinds = ", ".join(KINDS)
                yield field, f'write it as "1d8+3 slashing plus 1d6 fire". The kinds are {kinds}.'
        for field in ("heal", "temp_hp", "upcast"):
            written = getattr(self, field)
            is_dice = [part.kind for part in parts_of(written)] == [""]
            if written and not is_dice and not (field == "upcast" and written in ("ray", "target")):
                yield field, 'it must be a number or dice, such as "1d8+3".'
        if self.save and self.dc is None and self.level is None:
            yield "dc", "it is missing. A save needs a number to reach."
        for field in ("dc", "save_damage", "half", "repeat"):
            if getattr(self, field) and not self.save:
                yield "save", f"it is missing, and `{field}` needs it. Name an ability, such as dex."
        if self.cost == "hit" and not (self.damage or self.conditions):
            yield "damage", "it is missing. An action that costs `hit` adds damage or a condition to one."
        if self.pool and not self.is_limited:
            yield "uses", "it is missing, and `pool` needs it or `recharge`."
        if self.rounds and self.until:
            yield "until", "there is `rounds` too. Keep one of them."
        for how in self.rolls.values():
            if not _CHANGE.fullmatch(str(how)):
                yield (
                    "rolls",
                    f'"{how}" cannot change a roll. Write 2, "-1d4", "advantage" or "disadvantage".',
                )
        yield from unknown_among("resist", self.resist, DEFENCES)


def unknown_among(field: str, names: Iterable[str], known: tuple[str, ...]) -> Iterable[tuple[str, str]]:
    for name in names:
        if name not in known:
            plain = ", ".join(each for each in known if not each.startswith(NONMAGICAL))
            yield (
                field,
                f'"{name}" is not allowed. It must be one of {plain}; or as in "nonmagical slashing".',
            )
