"""The parts that we read of an actor from Foundry's dnd5e system, in versions 4 and 5."""

from typing import Any

from msgspec import Struct, field

Formula = int | str


class Change(Struct):
    key: str = ""
    mode: int = 0
    type: str = ""  # which takes the place of `mode` from Foundry 14
    value: Any = ""

    @property
    def how(self) -> str:
        return self.type or {2: "add", 4: "upgrade", 5: "override"}.get(self.mode, "")


class EffectSystem(Struct):
    changes: list[Change] = []


class Effect(Struct):
    name: str = ""
    type: str = "base"
    origin: str = ""
    transfer: bool = False
    disabled: bool = False
    changes: list[Change] = []
    system: EffectSystem = field(default_factory=EffectSystem)

    @property
    def all_changes(self) -> list[Change]:
        return self.changes or self.system.changes


class Custom(Struct):
    enabled: bool = False
    formula: str = ""


class Dice(Struct):
    number: int = 0
    denomination: int = 0
    bonus: Formula = ""
    types: list[str] = []
    custom: Custom = field(default_factory=Custom)


class Damage(Struct):
    base: Dice = field(default_factory=Dice)
    parts: list[Any] = []


class Attack(Struct):
    ability: str = ""
    bonus: Formula = ""
    flat: bool = False


class Activity(Struct):
    type: str = ""
    attack: Attack = field(default_factory=Attack)
    damage: Damage = field(default_factory=Damage)


class Kind(Struct, rename="camel"):
    value: str = ""
    base_item: str = ""


class Armor(Struct, rename="camel"):
    value: int = 0
    dex: int | None = None
    magical_bonus: Formula = ""


class Advancement(Struct):
    type: str = ""
    value: Any = None


class Spellcasting(Struct):
    progression: str = "none"
    ability: str = ""


class Preparation(Struct):
    mode: str = ""
    prepared: bool = False


class ItemSystem(Struct, rename="camel"):
    identifier: str = ""
    source: dict[str, Any] | str = ""
    type: Kind = field(default_factory=Kind)
    properties: list[str] = []
    activities: dict[str, Activity] = {}
    uses: dict[str, Any] = {}
    # A class or a subclass.
    levels: int = 1
    hit_dice: str = ""
    hd: dict[str, Any] = {}
    class_identifier: str = ""
    advancement: list[Advancement] | dict[str, Advancement] = []
    spellcasting: Spellcasting = field(default_factory=Spellcasting)
    # A species.
    movement: dict[str, Any] = {}
    # Equipment.
    quantity: int = 1
    equipped: bool = False
    attunement: Formula = ""
    attuned: bool = False
    armor: Armor = field(default_factory=Armor)
    damage: Damage = field(default_factory=Damage)
    magical_bonus: Formula = ""
    proficient: float | None = None
    # A spell. Version 5.1 put `method` and `prepared` in the place of `preparation`.
    level: int = 0
    ability: str = ""
    source_class: str = ""
    preparation: Preparation = field(default_factory=Preparation)
    method: str = ""
    prepared: int = 0


class Item(Struct):
    name: str
    type: str
    id: str = field(default="", name="_id")
    system: ItemSystem = field(default_factory=ItemSystem)
    effects: list[Effect] = []
    flags: dict[str, Any] = {}

    @property
    def is_attuned_if_it_must_be(self) -> bool:
        return self.system.attuned or self.system.attunement != "required"

    @property
    def is_in_use(self) -> bool:
        is_carried = self.type in ("weapon", "equipment", "consumable", "tool", "loot", "container")
        return not is_carried or (self.system.equipped and self.is_attuned_if_it_must_be)


class Actor(Struct):
    name: str
    type: str
    system: dict[str, Any]  # read by dotted keys, since that is how effects name what they change
    items: list[Item]
    id: str = field(default="", name="_id")
    effects: list[Effect] = []
    stats: dict[str, Any] = field(default_factory=dict, name="_stats")
