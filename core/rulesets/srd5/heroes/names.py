"""The names of features: other ways to write them, and those that need no entry in a pack."""

from functools import lru_cache
from itertools import chain

from roundlog.core.kit import slug

# These change only the sheet's own numbers.
WORKED_OUT = frozenset({
    "archery", "defense", "draconic resilience", "dueling", "dwarven toughness",
    "extra attack", "fast movement", "improved critical", "ki-empowered strikes",
    "pact magic", "roving", "slippery mind", "spellcasting", "superior critical",
    "three extra attacks", "tough", "two extra attacks", "unarmored defense", "unarmored movement",
    "faithful steed", "infernal legacy",
})  # fmt: skip

# The player picks something, and this is where on the sheet it goes.
CHOICES = {
    "subclass": "subclass",
    "ability score improvement": "abilities",
    "primal champion": "abilities",
    "body and mind": "abilities",
    **dict.fromkeys(("expertise", "deft explorer", "scholar"), "expertise"),
    "bonus proficiencies": "proficient",
    **dict.fromkeys(("divine order", "primal order"), "features"),
    "weapon mastery": "masteries",
    "mystic arcanum": "innate",
    **dict.fromkeys(("additional magical secrets", "circle spells", "magical discoveries"), "spells"),
    **dict.fromkeys(("magical secrets", "bonus cantrip", "magic initiate"), "spells"),
    **dict.fromkeys(("spell mastery", "signature spells"), "innate"),
    **dict.fromkeys(("elven lineage", "fiendish legacy"), "innate"),
    **dict.fromkeys(("fighting style", "additional fighting style", "epic boon", "metamagic"), "features"),
    **dict.fromkeys(("eldritch invocations", "pact boon", "hunter's prey", "defensive tactics"), "features"),
    **dict.fromkeys(("multiattack", "blessed strikes", "elemental fury", "giant ancestry"), "features"),
}

# What can be picked, where a choice is among features that are built in.
_STYLES = ("archery", "defense", "dueling", "great weapon fighting", "protection", "two-weapon fighting")
_BREATHS = ("acid", "cold", "fire", "lightning", "poison")
OPTIONS = {
    "fighting style": _STYLES,
    "hunter's prey": ("colossus slayer", "giant killer", "horde breaker"),
    "defensive tactics": ("escape the horde", "multiattack defense", "steel will"),
    "multiattack": ("volley", "whirlwind attack"),
    "divine order": ("protector", "thaumaturge"),
    "primal order": ("magician", "warden"),
    "blessed strikes": ("divine strike", "potent spellcasting"),
    "elemental fury": ("potent spellcasting", "primal strike"),
    "elemental affinity": tuple(f"elemental affinity ({kind})" for kind in _BREATHS),
    "giant ancestry": (
        "cloud's jaunt", "fire's burn", "frost's chill", "hill's tumble", "stone's endurance",
        "storm's thunder",
    ),
}  # fmt: skip

# These have no part in a fight that has no map.
PEACEFUL = frozenset({
    "acrobatic movement", "artificer's lore", "aura expansion", "aura improvements",
    "bonus proficiency", "contact patron", "darkvision",
    "divine sense", "draconic ancestry", "dragon ancestor", "druidic", "evocation savant",
    "gnomish lineage", "halfling nimbleness", "hellish resistance",
    "instinctive pounce", "keen senses", "memorize spell", "menacing",
    "natural explorer", "naturally stealthy", "otherworldly presence", "protector",
    "primeval awareness", "ritual adept", "second-story work", "skilled", "skillful",
    "stonecunning", "tactical shift", "thieves' cant", "timeless body", "tinker",
    "tongue of the sun and moon", "trance", "use magic device", "versatile", "warden", "wild companion",
})  # fmt: skip

_OTHER_NAMES = {
    "archery style": "archery",
    "defense style": "defense",
    "defence": "defense",
    "duelling": "dueling",
    "dueling style": "dueling",
    "great weapon style": "great weapon fighting",
    "protection style": "protection",
    "two-weapon style": "two-weapon fighting",
    "unarmoured defence": "unarmored defense",
    "armor of shadows": "armor of shadows",
    "armour of shadows": "armor of shadows",
    "gnomish cunning": "gnome cunning",
}
_BY_SLUG = {slug(name): name for name in (*WORKED_OUT, *CHOICES, *PEACEFUL, *chain(*OPTIONS.values()))} | {
    slug(other): name for other, name in _OTHER_NAMES.items()
}
_HEADINGS = (*map(slug, OPTIONS), "channel-divinity", "metamagic", "eldritch-invocation")


@lru_cache(maxsize=1024)
def feature_name(written: str) -> str:
    """As the tables and packs have it, so that "Fighting Style: Archery" is "archery"."""
    heading, colon, option = written.partition(":")
    name = option if colon and option.strip() and slug(heading).startswith(_HEADINGS) else written
    return _BY_SLUG.get(slug(name), " ".join(name.lower().replace("’", "'").split()))


def needs_no_entry(name: str) -> bool:
    return name in WORKED_OUT or name in CHOICES or name in PEACEFUL
