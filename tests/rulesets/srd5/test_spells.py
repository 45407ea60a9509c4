"""Every spell that is played, in the game's own terms. Ana casts it; `arena.py` says who the others are."""

import pytest

from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language.shorthand import parts_of

from .arena import cast

UNDEAD, BEAST, FIEND = {"type": "undead"}, {"type": "beast"}, {"type": "fiend"}
SCENES = {}


def spell(name, how="", lines="", *, has=(), asks=(), **sheets):
    """After the casting and some further lines, fighters stand as `has` says and are asked as `asks` says."""
    SCENES.setdefault(name, []).append((how, lines, dict(has), dict(asks), sheets))


# A spell attack that hits, with every die a 2: the spell, its slot, and the damage.
for name, how, dealt in [
    ("fire bolt", "", 2), ("produce flame", "", 2), ("ray of frost", "", 2), ("eldritch blast", "", 2),
    ("inflict wounds", "", 6), ("inflict wounds", "level=3", 10), ("guiding bolt", "level=2", 10),
    ("arcane sword", "", 6), ("spiritual weapon", "level=3", 5), ("spiritual weapon", "level=4", 7),
]:  # fmt: skip
    spell(name, f"Orc {how}", "10; all 2", has={"orc": 100 - dealt})

# The orc fails and the imp saves, with every die a 2: the damage to the orc, which is halved for the imp.
for name, how, rolls, dealt in [
    ("burning hands", "level=2", 1, 8), ("thunderwave", "", 1, 4), ("shatter", "", 1, 6),
    ("fireball", "level=5", 1, 20), ("lightning bolt", "", 1, 16), ("call lightning", "", 1, 6),
    ("call lightning", "as=storm", 1, 8), ("ice storm", "level=5", 2, 14), ("cone of cold", "", 1, 16),
    ("flame strike", "level=6 as=radiant", 2, 18), ("chain lightning", "", 1, 20),
    ("circle of death", "level=7", 1, 20), ("freezing sphere", "", 1, 20), ("fire storm", "", 1, 14),
    ("meteor swarm", "", 2, 80), ("sunbeam", "", 1, 12), ("sunburst", "", 1, 24), ("wall of fire", "", 1, 10),
    ("insect plague", "", 1, 8), ("wall of ice", "level=7", 1, 24), ("wall of thorns", "", 1, 14),
    ("incendiary cloud", "", 1, 20),
]:  # fmt: skip
    spell(
        name,
        f"Orc, Imp {how}",
        "12; 13" + "; all 2" * rolls,
        has={"orc": 100 - dealt, "imp": 100 - dealt // 2},
    )

# A zone that bites as the orc's turn starts, and as the imp enters it. Both fail, and every die is a 2.
for name, how, dealt in [
    ("moonbeam", "level=3", 6), ("spirit guardians", "level=4", 8), ("cloudkill", "", 10),
    ("blade barrier", "", 12),
]:  # fmt: skip
    lines = f"until Orc; 2; all 2; gm: condition Imp {name}; 2; all 2"
    spell(name, f"Orc {how}", lines, has={"orc": 100 - dealt, "imp": 100 - dealt})

# Bo is at 10 HP, and every die is a 2. None of them heals the undead.
for name, how, healed in [
    ("cure wounds", "level=2", 7), ("healing word", "", 5), ("mass healing word", "level=4", 7),
    ("mass cure wounds", "", 9),
]:  # fmt: skip
    spell(name, f"Bo {how}", "all 2", before="gm: hurt Bo 90", has={"bo": 10 + healed})
    spell(
        name, "Orc", "until Orc", before="gm: hurt Orc 90", orc=UNDEAD, has={"orc": 10}, asks={"orc": "+end"}
    )

# The orc fails its save, and is left so.
for name, state in [
    ("bane", "baned"), ("entangle", "restrained"), ("grease", "prone"), ("hold monster", "paralyzed"),
    ("hideous laughter", "incapacitated, prone"), ("blindness/deafness", "blinded"), ("fear", "frightened"),
    ("suggestion", "under a suggestion"), ("mass suggestion", "under a suggestion"),
    ("compulsion", "compelled"),
]:  # fmt: skip
    spell(name, "Orc", "12", has={"orc": state})
    spell(name, "Orc", "13", has={"orc": f"-{state.partition(',')[0]}"})

# So many of a form come, and go when the caster's concentration does.
for name, how, last in [
    ("conjure animals", "wolf", "wolf_8"), ("conjure animals", "dire wolf level=5", "dire_wolf_4"),
    ("conjure minor elementals", "gargoyle", "gargoyle"), ("conjure woodland beings", "satyr", "satyr_4"),
    ("giant insect", "giant spider", "giant_spider_3"), ("animate objects", "large object", "large_object_2"),
    ("conjure elemental", "earth elemental", "earth_elemental"), ("conjure fey", "elephant", "elephant"),
    ("conjure celestial", "pegasus", "pegasus"),
]:  # fmt: skip
    spell(name, how, "5", has={last: "up", "ana": "concentrating"}, last=last)
    spell(name, how, "5; gm: clear Ana concentrating", has={last: "left"})
for name, how, last in [
    ("find familiar", "owl", "owl"), ("find steed", "warhorse", "warhorse"),
    ("animate dead", "skeleton level=4", "skeleton_3"), ("create undead", "ghoul", "ghoul_3"),
]:  # fmt: skip
    spell(name, how, "5", has={last: "up", "ana": "-concentrating"}, last=last)

for name, sheet in [("dominate beast", BEAST), ("dominate person", {}), ("dominate monster", FIEND)]:
    spell(name, "Orc", "2 2; until Orc; Orc: attack Imp", orc=sheet, asks={"orc": "1d20"})
    spell(name, "Orc", "2 2; gm: hurt Orc 1; 13", orc=sheet, has={"orc": "-dominated"})
for name in ("fog cloud", "darkness"):  # those inside neither see nor are seen, which cancels out
    spell(name, "Orc", "gm: condition Bo prone; until Orc; Orc: attack Bo", asks={"orc": "1d20"})
for name in ("invisibility", "mislead"):
    how = "Ana" * (name == "invisibility")
    spell(name, how, "until Orc; Orc: attack Ana", asks={"orc": "2d20 dis"})
    spell(name, how, "until Ana; Ana: attack Orc; 1 1", has={"ana": "-invisible"})
for name in ("phantasmal killer", "weird"):
    spell(name, "Orc", "2; until Orc; 2; all 2", has={"orc": "92, frightened"})
    spell(name, "Orc", "2; until Orc; 13", has={"orc": "100, -frightened", "ana": "-concentrating"})
for name in ("polymorph", "true polymorph"):
    spell(name, "Orc wolf", "2", has={"orc": "11, max 11, ac 13"})
    spell(name, "Orc wolf", "2; gm: hurt Orc 15", has={"orc": "96, max 100, ac 12", "ana": "-concentrating"})
    spell(name, "Bo giant ape", has={"bo": "100, -polymorphed"})

spell("acid splash", "Orc, Imp", "12; 13; 4", has={"orc": 96, "imp": 100})
spell("chill touch", "Orc", "10; 4; Orc: heal Orc 3", has={"orc": "96, chilled"})
spell("eldritch blast", "Orc, Imp", "10; 1; 10; 2; 10; 3", ana={"level": 11}, has={"orc": 96, "imp": 98})
spell("fire bolt", "Orc", "10", ana={"level": 17}, asks={"ana": "4d10"})
spell("guidance", "Bo", "Orc: grapple Bo; 12; 10; Bo: guidance; 2", has={"bo": "-grappled, -guided"})
spell("poison spray", "Orc", "12; 12", has={"orc": 88})
spell("resistance", "Bo", "gm: save Bo dex 12 damage=5; 10; Bo: resistance; 2", has={"bo": "100, -steadied"})
spell("resistance", "Bo", "gm: hurt Bo 100; Orc: end; 8; Bo: resistance; 2", has={"bo": "0, -steadied"})
spell("sacred flame", "Orc", "12; 8", before="gm: condition Orc half cover", has={"orc": 92})
spell(
    "shillelagh",
    "",
    "Ana: attack Orc with=shillelagh; 7; 4",
    orc={"resist": ["nonmagical all"]},
    has={"orc": 93},
)
spell("shocking grasp", "Imp", "10; 4; until Imp", has={"imp": "96, -shocked"})
spell("shocking grasp", "Imp", "10; 4", has={"imp": "shocked"})
spell("spare the dying", "Bo", before="gm: hurt Bo 100", has={"bo": "stable"})
spell("true strike", "Orc", "until Ana; Ana: attack Orc", asks={"ana": "2d20 adv"})
spell("vicious mockery", "Orc", "2; 3; Orc: attack Bo", has={"orc": 97}, asks={"orc": "2d20 dis"})

spell("animal friendship", "Orc", "2", orc=BEAST | {"abilities": {"int": 3}}, has={"orc": "charmed"})
spell("animal friendship", "Orc", orc=BEAST, asks={"orc": "+attack"})
spell("bane", "Orc", "2; Orc: attack Bo; 8 2", has={"bo": 100}, asks={"bo": "+attack"})
spell("bless", "Ana, Bo", "until Bo; Bo: attack Orc; 16 4", asks={"bo": "1d8"})  # 16 + 4 is no natural 20
spell("charm person", "Orc", asks={"orc": "2d20 adv"})
spell("charm person", "Orc", "2 2; until Bo; Bo: hit Orc 1", has={"orc": "-charmed"})
spell("color spray", "Orc, Imp", "all 2", imp={"hp": 12}, has={"imp": "blinded", "orc": "-blinded"})
spell("command", "Orc grovel", "2", has={"orc": "prone, -commanded"}, asks={"bo": "+attack"})
spell("divine favor", "", "Ana: attack Orc; 10; 4; 3", has={"orc": 93})
spell("entangle", "Orc", "2; Orc: escape; 13", has={"orc": "-restrained"})
spell("expeditious retreat", "", "until Ana; Ana: dash", asks={"ana": "+attack"})
spell("faerie fire", "Orc", "2; until Bo; Bo: attack Orc", asks={"bo": "2d20 adv"})
spell("false life", "level=2", "2", has={"ana": "temp 11"})
spell("goodberry", "", "gm: hurt Bo 5; until Ana; Ana: use goodberry Bo", has={"bo": 96})
spell("grease", "Orc", "13; Orc: end; 2", has={"orc": "prone"})
spell("guiding bolt", "Orc", "10; all 1; until Bo; Bo: attack Orc; 1 1", has={"orc": "96, -glowing"})
spell("heroism", "Bo", "gm: condition Bo frightened; until Bo", has={"bo": "temp 3, -frightened"})
spell("hideous laughter", "Orc", "2; 2; gm: hurt Orc 1; 2 13", has={"orc": "-incapacitated, prone"})
spell(
    "hunter's mark",
    "Orc",
    "Ana: attack Orc; 10; 4; 6; until Ana",
    has={"orc": 90},
    asks={"ana": "-use hunters mark"},
)
spell("mage armor", "Bo", bo={"abilities": {"dex": 14}}, has={"bo": "ac 15"})
spell("magic missile", "Orc, Imp level=2", "1 2; 3 4", has={"orc": 95, "imp": 91})
spell("protection from evil and good", "Bo", "Orc: attack Bo", orc=FIEND, asks={"orc": "2d20 dis"})
spell("protection from evil and good", "Bo", "Orc: attack Bo", orc=BEAST, asks={"orc": "1d20"})
spell("sanctuary", "Bo", "Ana: end; Orc: attack Bo; 12", has={"bo": 100}, asks={"bo": "+attack"})
spell("sanctuary", "Ana", "Ana: attack Orc", has={"ana": "-sanctuary"})
spell("shield of faith", "Bo", has={"bo": "ac 14"})
spell("sleep", "Orc, Imp", "all 2; Orc: wake Imp", imp={"hp": 10}, has={"imp": "-unconscious, prone"})
spell("sleep", "Imp", "until Orc", imp=UNDEAD | {"hp": 1}, has={"imp": "-unconscious"})

spell("acid arrow", "Orc", "10; all 2; Orc: end; all 2", has={"orc": "88, -burning with acid"})
spell("acid arrow", "Orc", "2; all 2; Orc: end", has={"orc": 96}, asks={"bo": "+attack"})
spell("aid", "Ana, Bo level=3", has={"ana": "max 110", "bo": "110, max 110"})
spell("aid", "Bo", "gm: clear Bo aid", has={"bo": "100, max 100"})
spell("alter self", "", "until Ana; Ana: attack Orc with=natural; 9; 4", has={"orc": 95})
spell("barkskin", "Bo", has={"bo": "ac 16"})
spell("blindness/deafness", "Orc deafened", "2; Orc: end; 13", has={"orc": "-deafened, -blinded"})
spell("blur", "", "Orc: attack Ana", asks={"orc": "2d20 dis"})
spell("branding smite", "level=3", "Ana: attack Orc; 10; 4; 1 1 1", has={"orc": "93, branded"})
spell("calm emotions", "Orc indifferent", "2", asks={"orc": "-attack +dodge"})
spell(
    "calm emotions",
    "Bo",
    "until Bo; Bo: attack Orc",
    before="gm: condition Bo frightened",
    asks={"bo": "1d20"},
)
spell("enhance ability", "Bo str", "until Bo; Bo: check athletics", asks={"bo": "2d20 adv"})
spell("enlarge/reduce", "Bo", "until Bo; Bo: attack Orc; 10; 4; 4", has={"orc": 92})
spell("enlarge/reduce", "Orc reduce", "2; Orc: attack Bo; 10; 6 2", has={"bo": 96})
spell("flame blade", "level=4", "Ana: use flame blade Orc; 10; all 2", has={"orc": 92})
spell(
    "flaming sphere",
    "Orc",
    "Ana: use flaming sphere Imp; 2; 2 2; Orc: end; 13; 3 3",
    has={"imp": 96, "orc": 97},
)
spell("heat metal", "Orc", "2 2; until Orc; Orc: attack Bo", has={"orc": 96}, asks={"orc": "2d20 dis"})
spell("hold person", "Orc", "2; 2; Bo: attack Orc; 10 10", asks={"bo": "2d8"})
spell("lesser restoration", "Bo", before="gm: condition Bo poisoned", has={"bo": "-poisoned"})
spell(
    "magic weapon",
    "Ana level=4",
    "Ana: attack Orc; 5; 4",
    orc={"immune": ["nonmagical all"]},
    has={"orc": 94},
)
spell("mirror image", "", "Orc: attack Ana; 6; 5; until Imp; Imp: attack Ana; 7; 10; 4", has={"ana": 96})
spell("misty step", "", before="gm: condition Ana grappled", has={"ana": "-grappled"})
spell(
    "protection from poison",
    "Bo",
    "gm: hurt Bo 10 poison",
    before="gm: condition Bo poisoned",
    has={"bo": "95, -poisoned"},
)
spell("ray of enfeeblement", "Orc", "10; Orc: attack Bo; 10; 7; 13", has={"bo": 97, "orc": "-enfeebled"})
spell("scorching ray", "Orc", "10; 1 1; 2; 10; 2 2", has={"orc": 94})
spell("see invisibility", "", "gm: condition Orc invisible; until Ana; Ana: attack Orc", asks={"ana": "1d20"})
spell(
    "silence",
    "Orc",
    "gm: hurt Orc 9 thunder",
    orc={"spells": ["fire bolt"]},
    has={"orc": 100},
    asks={"orc": "-cast fire bolt"},
)
spell(
    "spike growth", "", "gm: condition Orc spike growth; 1 2; Orc: use 5 feet of spikes; 3 4", has={"orc": 90}
)
spell(
    "spiritual weapon",
    "Orc",
    "2; until Ana; Ana: use spiritual weapon Imp; 10; 4",
    has={"imp": "93", "ana": "level 2 slots=1"},
)
spell("suggestion", "Orc", "2; until Bo; Bo: hit Orc 1", has={"orc": "-under a suggestion"})
spell("warding bond", "Bo", "gm: hurt Bo 10 fire", has={"bo": "95, ac 13", "ana": 95})
spell("web", "Orc", "2", has={"orc": "restrained"}, asks={"orc": "+escape"})

spell("beacon of hope", "Bo", "gm: hurt Bo 50; until Bo; Bo: heal Bo 2d6; 1 1", has={"bo": 62})
spell("bestow curse", "Orc wounds", "2; until Ana; Ana: attack Orc; 10; 1; 8", has={"orc": 91})
spell("bestow curse", "Orc wis", "2; gm: save Orc wis 10", asks={"orc": "2d20 dis"})
spell("bestow curse", "Orc actions", "2; 2", asks={"bo": "+attack"})
spell("blink", "", "11; Orc: attack Ana", has={"ana": "100, ethereal"}, asks={"bo": "+attack"})
spell("call lightning", "Orc", "2; all 1; until Ana", asks={"ana": "+use call lightning"})
spell(
    "dispel magic",
    "Orc",
    before="Ana: end; Orc: cast blur; until Ana",
    orc={"spells": ["blur"]},
    has={"orc": "-blurred, -concentrating"},
)
spell(
    "dispel magic",
    "Orc",
    "10",
    before="Ana: end; Orc: cast stoneskin Orc; until Ana",
    orc={"spells": ["stoneskin"]},
    has={"orc": "stone-skinned"},
)
spell(
    "dispel magic",
    "Orc",
    "11",
    before="Ana: end; Orc: cast stoneskin Orc; until Ana",
    orc={"spells": ["stoneskin"]},
    has={"orc": "-stone-skinned"},
)
spell("gaseous form", "Bo", "gm: hurt Bo 10 fire; until Bo", has={"bo": 95}, asks={"bo": "-attack"})
spell(
    "haste", "Bo", "gm: clear Ana concentrating; Orc: end", has={"bo": "-lethargic"}, asks={"imp": "+attack"}
)
spell("haste", "Ana", "Ana: attack Orc; 10; 4", has={"orc": 96, "ana": "ac 14"})
spell("hypnotic pattern", "Orc, Imp", "2; 2; gm: hurt Imp 1", has={"orc": "entranced", "imp": "-entranced"})
spell("hypnotic pattern", "Orc", "2", orc={"immune": ["charmed"]}, asks={"orc": "+attack"})
spell("protection from energy", "Bo cold", "gm: hurt Bo 10 cold; gm: hurt Bo 10 fire", has={"bo": 85})
spell("remove curse", "Bo", before="gm: condition Bo cursed", has={"bo": "-cursed"})
spell("revivify", "Bo", before="gm: kill Bo", has={"bo": "1, up"})
spell("sleet storm", "Orc", "2", has={"orc": "prone, obscured"})
spell("slow", "Orc", "2; Orc: attack Bo; 2", orc={"attacks": 2}, has={"orc": "ac 10"}, asks={"orc": "1d20"})
spell("stinking cloud", "Orc", "2", asks={"bo": "+attack"})
spell("vampiric touch", "Orc", "10; 3 3 3", before="gm: hurt Ana 10", has={"orc": 91, "ana": 94})

spell("banishment", "Orc", "2; Bo: attack Orc", has={"orc": "100, banished"}, asks={"imp": "+attack"})
spell("black tentacles", "Orc", "2; all 1; until Bo; until Orc; all 2", has={"orc": "91, restrained"})
spell("blight", "Orc", "2 2", orc={"type": "plant"}, has={"orc": 36})
spell("confusion", "Orc", "2; 4; 13", has={"orc": "-confused"}, asks={"bo": "+attack"})
spell("death ward", "Bo", "gm: hurt Bo 300", has={"bo": "1, up, -death ward"})
spell(
    "faithful hound", "", "Ana: use faithful hound Orc; 10; all 2", has={"orc": 92}, asks={"orc": "+attack"}
)
spell("dimension door", before="gm: condition Ana grappled", has={"ana": "-grappled"})
spell("fire shield", "chill", "Orc: attack Ana; 10; 4; 2 2; gm: hurt Ana 10 fire", has={"ana": 91, "orc": 96})
spell(
    "freedom of movement",
    "Bo",
    "Orc: cast hold person Bo; 2",
    orc={"spells": ["hold person"]},
    has={"bo": "-paralyzed"},
)
spell("greater invisibility", "Bo", "until Bo; Bo: attack Orc; 1 1", has={"bo": "invisible"})
spell("guardian of faith", "", "gm: condition Orc guardian of faith; 13", has={"orc": 90})
spell("resilient sphere", "Bo", "Orc: attack Bo", has={"bo": "100, in a sphere"}, asks={"bo": "+end"})
spell("stoneskin", "Bo", "Orc: attack Bo; 10; 7", has={"bo": 97})
spell("wall of fire", "Orc", "13; all 2; Orc: end; all 2", has={"orc": 85})

spell(
    "arcane hand",
    "Orc grasp",
    "10 10; 2; until Ana; Ana: use arcane hand Orc crush; 2 2",
    has={"orc": "93, grappled"},
)
spell("arcane hand", "Orc level=6", "10; all 1", has={"orc": 94})
spell("contagion", "Orc wis", "10" + "; until Orc; Orc: end; 13" * 3, has={"orc": "-diseased, -blinded"})
spell("contagion", "Orc cha", "10; gm: hurt Orc 5 fire", has={"orc": 90})
spell(
    "dispel evil and good",
    "",
    "until Ana; Ana: use dismissal Orc; 10; 2",
    orc=FIEND,
    has={"orc": "left", "ana": "-concentrating"},
)
spell("greater restoration", "Bo", before="gm: exhaustion Bo 4", has={"bo": "50, max 100, exhaustion"})
spell("telekinesis", "Orc", "10; 12", has={"orc": "restrained"})

spell("disintegrate", "Bo", "2; all 6", has={"bo": "dead"})
spell("disintegrate", "Orc", "13", has={"orc": 100})
spell(
    "eyebite",
    "Orc",
    "2; Bo: end; Imp: end; Ana: use eyebite Imp sickened; 2",
    has={"orc": "unconscious", "imp": "sickened"},
)
spell("flesh to stone", "Orc", "2" + "; until Orc; Orc: end; 2" * 3, has={"orc": "petrified"})
spell("flesh to stone", "Orc", "2" + "; until Orc; Orc: end; 13" * 3, has={"orc": "-restrained"})
spell(
    "globe of invulnerability",
    "Bo",
    "Orc: cast fireball Ana, Bo level=9",
    orc={"spells": ["fireball"]},
    asks={"bo": "+attack"},
)
spell("harm", "Orc", "2; all 2", has={"orc": "72, max 72"})
spell("harm", "Orc", "13; all 6", orc={"hp": 20}, has={"orc": "1, max 20"})
spell("heal", "Bo level=7", before="gm: hurt Bo 90; gm: condition Bo blinded", has={"bo": "90, -blinded"})
spell(
    "irresistible dance", "Orc", "Orc: use stop dancing; 13", has={"orc": "-dancing"}, asks={"bo": "+attack"}
)
spell("sunbeam", "Orc", "2 2; all 1", orc=UNDEAD, has={"orc": "blinded"})
spell("true seeing", "Bo", "gm: condition Orc invisible; until Bo; Bo: attack Orc", asks={"bo": "1d20"})

spell(
    "delayed blast fireball",
    "",
    "Ana: end; until Ana; Ana: use detonate; Ana: catch Orc; 2; all 1",
    has={"orc": 87},
)
spell(
    "divine word",
    "Orc, Imp",
    "2; 2",
    orc={"hp": 35},
    imp={"hp": 20},
    has={"orc": "blinded, -stunned", "imp": "dead"},
)
spell("finger of death", "Orc", "13; all 2", has={"orc": 78})
spell("plane shift", "Orc", "10; 2", has={"orc": "left"})
spell("animal shapes", "Bo form=wolf", has={"bo": "11, max 11"})
spell("earthquake", "Orc", "13; 2", has={"orc": "prone"})
spell(
    "feeblemind",
    "Orc",
    "all 1; 2",
    orc={"spells": ["fire bolt"]},
    has={"orc": 96},
    asks={"orc": "-cast fire bolt"},
)
spell("holy aura", "Bo", "Orc: attack Bo; 10 10; 4; 2", orc=UNDEAD, has={"bo": 96, "orc": "blinded"})
spell("maze", "Orc", "Orc: escape; 20", has={"orc": "-in a maze"})
spell("mind blank", "Bo", "gm: hurt Bo 9 psychic; gm: condition Bo charmed", has={"bo": "100, -charmed"})
spell("power word stun", "Orc", "13", has={"orc": "-stunned"}, asks={"bo": "+attack"})
spell("power word stun", "Orc", orc={"hp": 151}, asks={"orc": "+attack"})
spell("foresight", "Bo", "Orc: attack Bo", asks={"orc": "2d20 dis"})
spell(
    "mass heal",
    "Ana, Bo",
    before="gm: hurt Bo 700; gm: hurt Ana 50",
    bo={"hp": 800},
    has={"ana": 100, "bo": 750},
)
spell("power word kill", "Orc", has={"orc": "dead"})
spell("power word kill", "Orc", orc={"hp": 101}, has={"orc": 101})
spell(
    "shapechange",
    "giant ape",
    "until Ana",
    ana={"level": 17},
    has={"ana": 157},
    asks={"ana": "+use fist +cast shapechange"},
)


@pytest.mark.parametrize(
    ("name", "how", "lines", "has", "asks", "sheets"),
    [pytest.param(name, *scene, id=name) for name, scenes in SCENES.items() for scene in scenes],
)
def test_a_spell(name, how, lines, has, asks, sheets):
    last = sheets.get("last")
    table = cast(name, how, lines, **{key: value for key, value in sheets.items() if key != "last"}).has(
        **has
    )
    if asks:
        table.asks(**asks)
    if last:
        assert table.fight.status().fighters[-1].id == last.replace("_", "-")


def test_every_spell_that_is_played_has_a_test():
    spells = [packs.action("spells", key) for key in packs.keys("spells")]
    played = {each.name for each in spells if parts_of(each) or each.zone}
    assert played - SCENES.keys() == {"shield", "hellish rebuke", "counterspell"}
    assert len(spells) == 319
