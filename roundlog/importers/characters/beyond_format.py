"""The parts that we read of a character as D&D Beyond's service gives them."""

from msgspec import Struct, field


class _Part(Struct, rename="camel"):
    pass


class Dice(_Part):
    dice_string: str = ""


class Modifier(_Part):
    type: str = ""
    sub_type: str = ""
    value: int = 0
    stat_id: int = 0
    dice: Dice = field(default_factory=Dice)
    restriction: str = ""
    component_id: int = 0
    available_to_multiclass: bool = True


class Named(_Part):
    name: str = ""
    id: int = 0
    required_level: int = 1
    level: int = 0  # of a spell


class Defined(_Part):
    definition: Named = field(default_factory=Named)


class Stat(_Part):
    id: int
    value: int | None = None


class Source(_Part):
    source_id: int = 0


class SpellRules(_Part):
    multi_class_spell_slot_divisor: int = 1


class ClassDefinition(_Part):
    name: str = ""
    hit_dice: int = 8
    can_cast_spells: bool = False
    spell_casting_ability_id: int = 0
    spell_prepare_type: int = 0
    spell_rules: SpellRules = field(default_factory=SpellRules)
    sources: list[Source] = []


class ClassTaken(_Part):
    level: int
    definition: ClassDefinition
    id: int = 0
    is_starting_class: bool = False
    subclass_definition: ClassDefinition = field(default_factory=ClassDefinition)
    class_features: list[Defined] = []


class Speeds(_Part):
    normal: dict[str, int] = {}


class Race(_Part):
    full_name: str = ""
    racial_traits: list[Defined] = []
    weight_speeds: Speeds = field(default_factory=Speeds)


class ItemDefinition(_Part):
    name: str = ""
    type: str = ""
    filter_type: str = ""
    magic: bool = False
    can_attune: bool = False
    is_consumable: bool = False
    granted_modifiers: list[Modifier] = []
    armor_class: int = 0
    armor_type_id: int = 0
    base_armor_name: str = ""
    attack_type: int = 0
    category_id: int = 0
    damage: Dice = field(default_factory=Dice)
    fixed_damage: int = 0
    damage_type: str = ""
    properties: list[Named] = []


class Item(_Part):
    definition: ItemDefinition
    equipped: bool = False
    is_attuned: bool = False
    quantity: int = 1

    @property
    def modifiers(self) -> list[Modifier]:
        """Those that it has for an owner who is, or is not, attuned to it."""
        definition = self.definition
        works = not definition.is_consumable and (self.is_attuned or not definition.can_attune)
        return definition.granted_modifiers if works else []


class Uses(_Part):
    max_uses: int = 0


class Spell(Defined):
    prepared: bool = False
    always_prepared: bool = False
    uses_spell_slot: bool = True
    spell_casting_ability_id: int = 0
    limited_use: Uses = field(default_factory=Uses)


class ClassSpells(_Part):
    character_class_id: int = 0
    spells: list[Spell] = []


class Customised(_Part):
    type_id: int = 0
    value: bool | int | float | str = 0


class Sheet(_Part):
    name: str
    stats: list[Stat]
    classes: list[ClassTaken]
    base_hit_points: int
    id: int = 0
    bonus_hit_points: int = 0
    override_hit_points: int = 0
    bonus_stats: list[Stat] = []
    override_stats: list[Stat] = []
    race: Race = field(default_factory=Race)
    inventory: list[Item] = []
    feats: list[Defined] = []
    options: dict[
        str, list[Defined]
    ] = {}  # these three go by where each comes from, such as "race" or "item"
    modifiers: dict[str, list[Modifier]] = {}
    spells: dict[str, list[Spell]] = {}
    class_spells: list[ClassSpells] = []
    character_values: list[Customised] = []
    custom_actions: list[Named] = []
    custom_speeds: list[Named] = []
