"""Each of the monsters' traits, in play. Ana has it, and acts first."""

import pytest

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import packs

from .arena import SWORD, arena

HIT, IS_HIT = "Ana: attack Orc; 15", "Ana: end; Orc: attack Ana; 15; 4"
SUN, SPELL = "gm: condition Ana sunlight", "Ana: end; Orc: cast"
ADVANTAGE, DISADVANTAGE = {"ana": "2d20 adv"}, {"ana": "2d20 dis"}
CLAWS = {"resist": ["nonmagical slashing"]}


def hexes(save, condition):
    """An Orc whose `hex` calls for that save."""
    return {"actions": [SWORD, {"name": "hex", "save": save, "dc": 12, "condition": condition}]}


def blast(kind):
    return {"actions": [{"name": "blast", "damage": f"1d8 {kind}"}]}


def within(aura):
    return f"Ana: zone {aura} Orc; Ana: end"


HEX, BLAST = "Ana: end; Orc: use hex Ana", "gm: hurt Ana 10; Ana: end; Orc: use blast Ana; 4"
MENDER = {"actions": [{"name": "mend", "heal": "1d8", "temp_hp": "5"}]}
TURNER = {"class": "cleric", "level": 2}

# The trait; what is played; then what is asked, or what everyone has; and what the Orc's sheet needs.
ASKS = [
    (
        "devil's sight",
        f"{SPELL} darkness Orc; until Imp; Imp: end; Ana: attack Orc",
        ADVANTAGE,
        {"spells": ["darkness"]},
    ),
    ("blindsight", "gm: condition Ana blinded; Ana: attack Orc", {"ana": "1d20"}, {}),
    ("eyeless", "Ana: attack Orc", {"ana": "2d20 dis"}, {}),
    ("close blindsight", "gm: condition Orc obscured; Ana: attack Orc", ADVANTAGE, {}),
    ("truesight", "gm: condition Orc invisible; Ana: attack Orc", {"ana": "1d20"}, {}),
    ("legendary resistance", f"{HEX}; 2", {"ana": "+resist"}, hexes("wis", "stunned")),
    ("magic resistance", f"{SPELL} fireball Ana", ADVANTAGE, {"spells": ["fireball"]}),
    ("pack tactics", "Ana: attack Orc", ADVANTAGE, {}),
    ("blood frenzy", "gm: hurt Orc 1; Ana: attack Orc", ADVANTAGE, {}),
    ("assassinate", "Ana: attack Orc", ADVANTAGE, {}),
    ("ambusher", "gm: condition Orc surprised; Ana: attack Orc", ADVANTAGE, {}),
    ("grappler", "gm: condition Orc grappled from=ana; Ana: attack Orc", ADVANTAGE, {}),
    ("reckless", "Ana: use reckless; Ana: attack Orc", ADVANTAGE, {}),
    ("sunlight sensitivity", f"{SUN}; Ana: attack Orc", DISADVANTAGE, {}),
    ("light sensitivity", 'gm: condition Ana "bright light"; Ana: attack Orc', DISADVANTAGE, {}),
    ("sunlight weakness", f"{SUN}; {HEX}", DISADVANTAGE, hexes("wis", "stunned")),
    ("dark devotion", HEX, ADVANTAGE, hexes("wis", "charmed")),
    ("two-headed", HEX, ADVANTAGE, hexes("con", "blinded")),
    ("two heads", HEX, ADVANTAGE, hexes("con", "stunned")),
    ("sure-footed", HEX, ADVANTAGE, hexes("str", "prone")),
    ("duergar resilience", HEX, ADVANTAGE, hexes("con", "poisoned")),
    ("turn resistance", "Ana: end; Orc: use turn undead Ana", ADVANTAGE, TURNER),
    ("turn defiance", "Ana: end; Orc: use turn undead Ana", ADVANTAGE, TURNER),
    ("shadow stealth", "Ana: attack Orc; 2", {"ana": "+hide -disengage"}, {}),
    ("nimble escape", "Ana: attack Orc; 2", {"ana": "+hide +disengage -dash"}, {}),
    ("pounce", f"{HIT}; Ana: add pounce; 4; 2", {"ana": "+use maul the fallen"}, {}),
    ("trampling charge", f"{HIT}; Ana: add trampling charge; 4; 2", {"ana": "+use trample"}, {}),
    ("rampage", f"{HIT}; 4", {"ana": "+use rampage"}, {"hp": 4}),
    ("invisibility", "Ana: end; Orc: attack Ana", {"orc": "2d20 dis"}, {}),
    (
        "aversion of fire",
        f"{BLAST}; until Bo; Bo: end; Imp: end; Ana: attack Orc",
        DISADVANTAGE,
        blast("fire"),
    ),
    ("reactive", "Ana: end; Ana: react attack Orc; 2; Orc: end; Ana: react attack Orc", {"ana": "1d20"}, {}),
    ("reactive heads", "Ana: end; Ana: react attack Orc; 2; Ana: react attack Orc", {"ana": "1d20"}, {}),
    ("death throes", "gm: hurt Ana 100; Ana: catch Orc; 2", {"ana": "20d6"}, {}),
    ("shapechanger", "Ana: use shapechanger", {"orc": "+end"}, {}),
]
HAS = [
    ("magic weapons", f"{HIT}; 4", {"orc": 96}, CLAWS),
    ("angelic weapons", f"{HIT}; 4", {"orc": 96}, CLAWS),
    ("hellish weapons", f"{HIT}; 4", {"orc": 96}, CLAWS),
    ("heated weapons", f"{HIT}; 4", {"orc": 96}, {}),
    ("brute", f"{HIT}; 4", {"orc": 96}, {}),
    ("tail spike regrowth", "", {"ana": "tail spike regrowth=24"}, {}),
    ("charge", f"{HIT}; Ana: add charge; 4; 3 3; 2", {"orc": "90, prone"}, {}),
    ("sneak attack", f"{HIT}; Ana: add sneak attack; 4; 3 3", {"orc": 90}, {}),
    ("martial advantage", f"{HIT}; Ana: add martial advantage; 4; 3 3", {"orc": 90}, {}),
    ("surprise attack", f"gm: condition Orc surprised; {HIT}; 4; 3 3", {"orc": 90}, {}),
    ("divine eminence", f"Ana: cast divine eminence level=2; {HIT}; 4; 1 1 1 1", {"orc": 92}, {}),
    ("berserk", "gm: hurt Ana 50; until Imp; Imp: end; 6", {"ana": "gone berserk"}, {}),
    ("vampire weaknesses", f"{SUN}; until Imp; Imp: end", {"ana": 80}, {}),
    ("water susceptibility", "gm: condition Ana water; Ana: end", {"ana": 99}, {}),
    ("swarm", "gm: hurt Ana 10; Ana: end; Orc: use mend Ana; 4", {"ana": "90, temp 0"}, MENDER),
    ("steadfast", f"{HEX}; 2", {"ana": "-frightened"}, hexes("wis", "frightened")),
    ("limited magic immunity", f"{SPELL} magic missile Ana", {"ana": 100}, {"spells": ["magic missile"]}),
    ("reflective carapace", f"{SPELL} magic missile Ana", {"ana": 100}, {"spells": ["magic missile"]}),
    ("freedom of movement", f"{SPELL} entangle Ana; 2", {"ana": "-restrained"}, {"spells": ["entangle"]}),
    ("immutable form", f"{SPELL} polymorph Ana form=wolf; 2",
     {"ana": "100, -polymorphed"}, {"spells": ["polymorph"]}),
    ("relentless", f"gm: hurt Ana 97; {IS_HIT}", {"ana": "1, up"}, {}),
    ("undead fortitude", f"gm: hurt Ana 97; {IS_HIT}; 9", {"ana": "1, up"}, {}),
    ("undead fortitude", f"gm: hurt Ana 97; {IS_HIT}; 8", {"ana": "dead"}, {}),
    ("misty escape", f"gm: hurt Ana 97; {IS_HIT}", {"ana": "left"}, {}),
    ("damage transfer", f"gm: condition Imp grappled from=ana; {IS_HIT}", {"ana": 98, "imp": 98}, {}),
    ("acid absorption", BLAST, {"ana": 94}, blast("acid")),
    ("fire absorption", BLAST, {"ana": 94}, blast("fire")),
    ("lightning absorption", BLAST, {"ana": 94}, blast("lightning")),
    ("web walker", f"{SPELL} web Ana; until Imp; Imp: end; 2", {"ana": "-restrained"}, {"spells": ["web"]}),
    ("freeze", BLAST, {"ana": "partly frozen"}, blast("cold")),
    ("heated body", f"{IS_HIT}; 10", {"orc": 90}, {}),
    ("corrosive form", f"{IS_HIT}; 8", {"orc": 92}, {}),
    ("fire form", f"{IS_HIT}; 10", {"orc": 90}, {}),
    ("barbed hide", "gm: condition Ana grappled from=orc; until Imp; Imp: end; 10", {"orc": 90}, {}),
    ("adhesive", f'gm: condition Ana "object form"; {HIT}; 4', {"orc": "grappled"}, {}),
    ("death burst", "gm: hurt Ana 100; Ana: catch Orc; 2; 3 3", {"orc": 94}, {}),
    ("consume life", "gm: hurt Ana 10; gm: hurt Bo 100; Ana: use consume life Bo; 2; 1 1 1",
     {"ana": 93, "bo": "dead"}, {}),
    ("fire aura", f"{within('fire aura')}; until Imp; Imp: end; 1 2 3", {"orc": 94}, {}),
    ("stench", f"{within('stench')}; 12", {"orc": "poisoned"}, {}),
    ("fear aura", f"{within('fear aura')}; 12", {"orc": "frightened"}, {}),
    ("horrific appearance", f"{within('horrific appearance')}; 12", {"orc": "frightened"}, {}),
    ("petrifying gaze", f"{within('petrifying gaze')}; 2; Orc: end; until Orc; Orc: end; 2",
     {"orc": "petrified"}, {}),
    ("swift petrifying gaze", f"{within('swift petrifying gaze')}; 8", {"orc": "petrified"}, {}),
    ("gibbering", f"{within('gibbering')}; 2; 7", {"orc": "lashing out, distracted"}, {}),
    ("aberrant ground", f"{within('aberrant ground')}; 2", {"orc": "mired"}, {}),
    ("mucous cloud", f"gm: condition Ana underwater; {IS_HIT}; 2", {"orc": "water-breathing"}, {}),
]  # fmt: skip
IN_2024 = [
    ("blood frenzy", "gm: hurt Orc 1; Ana: attack Orc with=bow", ADVANTAGE),
    ("sunlight sensitivity", f"{SUN}; Ana: check arcana", DISADVANTAGE),
    ("bloodied fury", "gm: hurt Ana 50; Ana: attack Orc", ADVANTAGE),
    ("bloodied frenzy", "gm: hurt Ana 50; gm: save Ana wis 12", ADVANTAGE),
    ("fire aura", within("fire aura"), {"ana": "1d10"}),
    ("light sensitivity", f"{SUN}; Ana: check perception", {"ana": "1d20"}),
    ("water susceptibility", "gm: condition Ana water; Ana: end", {"ana": "1d6"}),
    ("fire form", IS_HIT, {"bo": "+end"}),
    ("barbed hide", "gm: condition Orc grappled from=ana; until Imp; Imp: end", {"ana": "1d10"}),
    ("aberrant ground", "Ana: check athletics; 5", {"ana": "-zone"}),
]


def with_trait(name, orc=(), more=(), **top):
    ana = {"traits": [{"name": name}], "hero": False, "type": "undead", "slots": [1, 1]} | dict(more)
    return arena(ana=ana, orc={"type": "humanoid"} | dict(orc), **top)


@pytest.mark.parametrize(("name", "lines", "asked", "orc"), ASKS, ids=[each[0] for each in ASKS])
def test_what_a_trait_asks(name, lines, asked, orc):
    with_trait(name, orc).play(lines).asks(**asked)


@pytest.mark.parametrize(("name", "lines", "state", "orc"), HAS, ids=[each[0] for each in HAS])
def test_what_a_trait_does(name, lines, state, orc):
    with_trait(name, orc).play(lines).has(**state)


@pytest.mark.parametrize(("name", "lines", "asked"), IN_2024, ids=[each[0] for each in IN_2024])
def test_a_trait_in_2024(name, lines, asked):
    armed = {"actions": [SWORD, SWORD | {"name": "bow", "ranged": True}]}
    with_trait(name, more=armed, options={"edition": 2024}).play(lines).asks(**asked)


def test_a_golem_of_2024_is_calm_once_it_is_not_bloodied():
    fight = with_trait("berserk", options={"edition": 2024}).play("gm: hurt Ana 60; until Imp; Imp: end; 6")
    fight.play("gm: heal Ana 10; until Imp; Imp: end").has(ana="gone berserk")
    fight.play("gm: heal Ana 1; until Imp; Imp: end").has(ana="-gone berserk")


@pytest.mark.parametrize("edition", [2014, 2024])
def test_one_who_lashes_out_at_the_gibbering_can_hit_an_ally(edition):
    fight = with_trait("gibbering", options={"edition": edition})
    fight.play(f"{within('gibbering')}; 2; 7; Orc: attack Imp").asks(orc="1d20")


def test_gibbering_in_2024_leaves_reactions_alone():
    fight = with_trait("gibbering", options={"edition": 2024})
    fight.play(f"{within('gibbering')}; 2; 7").has(orc="lashing out, -distracted")


@pytest.mark.parametrize("edition", [2014, 2024])
def test_a_sheet_gives_an_aura_its_own_damage(edition):
    balor = {"traits": [{"name": "fire aura", "damage": "3d8 fire"}]}
    fight = arena(ana=balor, options={"edition": edition}).play(within("fire aura"))
    (fight.play("until Imp; Imp: end") if edition == 2014 else fight).asks(ana="3d8")


@pytest.mark.parametrize(("sense", "asked"), [("truesight", {"ana": "1d20"}), ("echolocation", DISADVANTAGE)])
def test_only_echolocation_needs_ears(sense, asked):
    fight = arena(ana={"features": ["blindsight", sense]})
    fight.play("gm: condition Ana deafened; gm: condition Orc invisible; Ana: attack Orc").asks(**asked)


def test_every_trait_is_tried():
    tried = {slug(each[0]) for each in (*ASKS, *HAS, *IN_2024)} | {"echolocation"}
    assert tried == set(packs.keys("traits", 2024))


def test_a_shapechanger_by_its_trait_shrugs_off_polymorph():
    fight = with_trait("shapechanger", {"spells": ["polymorph"]}, {"cr": "1"})
    fight.play(f"{SPELL} polymorph Ana rat").has(ana="-polymorphed").asks(bo="+end")


@pytest.mark.parametrize("form", ["giant centipede", "giant spider", "giant scorpion"])
def test_a_built_in_shape_has_its_blindsight(form):
    fight = arena(ana={"spells": ["polymorph"], "level": 7})
    fight.play(f'Ana: cast polymorph Ana "{form}"; gm: condition Orc invisible; until Orc; until Ana')
    fight.play("Ana: attack Orc").asks(ana="1d20")
