"""The spells that are new or different in 2024. Ana casts each; a 2 fails her DC, and a 19 passes it."""

import pytest

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import packs

from .arena import arena, cast
from .props import REVISED, told

UNDEAD = {"orc": {"type": "undead"}}
HURT_UNDEAD = {"bo": {"type": "undead"}, "before": "gm: hurt Bo 90"}
GLARE = {"actions": [{"name": "glare", "do": [{"hp": 0}]}]}
SMALL = {"orc": {"cr": "1"}}
HIT = "until Ana; Ana: attack Orc; 10"
ORC_HITS = "until Orc; Orc: attack Ana; 15"

# A spell, how it is cast, what follows, what must then hold, and anything unusual about the fighters.
PLAYED = [
    ("acid splash", "Orc, Imp, Bo", "2; 2; 2; 4", {"orc": 96, "imp": 96, "bo": 96}),
    ("chill touch", "Orc", "10; 10; until Ana", {"orc": "90, chilled, -daunted"}, UNDEAD),
    ("guidance", "Ana athletics", "until Ana; Ana: check athletics; 5 4", {"ana": "guided"}),
    ("poison spray", "Orc", "10; 12", {"orc": 88}),
    ("produce flame", "", "Ana: use produce flame Orc; 10; 8", {"orc": 92}),
    ("resistance", "Ana slashing", f"{ORC_HITS}; 8; 3", {"ana": 95}),
    (
        "shillelagh",
        "",
        "Ana: attack Orc with=shillelagh; 10; 10",
        {"orc": 87},
        {"ana": {"level": 5}, "orc": {"immune": ["bludgeoning"]}},
    ),
    ("shocking grasp", "Imp", "10; 4", {"imp": "96, shocked"}),
    ("sorcerous burst", "Orc cold", "10; 8; 3", {"orc": 89}),
    ("spare the dying", "Bo", "", {"bo": "stable"}, {"bo": {"type": "undead"}, "before": "gm: hurt Bo 100"}),
    ("starry wisp", "Orc", "10; 5", {"orc": "95, starlit"}),
    ("true strike", "Orc", "4; 4", {"orc": 93, "ana": "-striking true"}),
    ("true strike", "Orc", "3; 4; 6", {"orc": 86}, {"ana": {"level": 5, "abilities": {"str": 8, "dex": 8}}}),
    ("vicious mockery", "Orc", "2; 6", {"orc": "94, mocked"}),
    ("animal friendship", "Orc", "2", {"orc": "charmed"}, {"orc": {"type": "beast"}}),
    ("charm person", "Orc", "2 2; until Bo; Bo: attack Orc; 2", {"orc": "charmed"}),
    ("chromatic orb", "Orc acid level=2", "10; 1 2 3 4", {"orc": 90}),
    ("color spray", "Orc, Imp", "2; 19", {"orc": "blinded", "imp": "-blinded"}),
    ("command", "Imp", "2", {"imp": "commanded"}, {"imp": {"type": "undead"}}),
    ("cure wounds", "Bo level=2", "1 1 1 1", {"bo": 17}, HURT_UNDEAD),
    ("dissonant whispers", "Imp", "2; 2 2 2", {"imp": 94}),
    ("divine favor", "", "Ana: attack Orc; 10; 1; 4", {"orc": 95, "ana": "-concentrating"}),
    ("entangle", "Orc", "2; Orc: escape; 8", {"orc": "-restrained"}, {"orc": {"skills": {"athletics": 5}}}),
    ("false life", "", "1 2", {"ana": "temp 7"}),
    ("find familiar", "owl", "", {"owl": 1}),
    ("goodberry", "", "Ana: use goodberry Bo", {"bo": 11}, HURT_UNDEAD),
    ("healing word", "Bo", "1 1", {"bo": 15}, HURT_UNDEAD),
    ("hex", "Orc", "Ana: attack Orc; 10; 1; 6", {"orc": "93, hexed"}),
    (
        "hideous laughter",
        "Orc, Imp",
        "2; 2",
        {"imp": "prone, incapacitated"},
        {"imp": {"abilities": {"int": 1}}},
    ),
    ("hunter's mark", "Orc", "Ana: attack Orc; 10; 1; 6", {"orc": 94}, {"orc": {"immune": ["slashing"]}}),
    ("ice knife", "Orc", "10; 5; Ana: catch Orc, Imp; 2; 19; 3 3", {"orc": 89, "imp": 100}),
    ("ice knife", "Orc", "10; 5; Ana: catch Imp; 2; 2; 3 3", {"orc": 89, "imp": 94}),
    ("ice knife", "Orc", "2; Ana: pass; 2; 3 3", {"orc": 94, "imp": 100}),
    ("ice knife", "Orc level=2", "2; Ana: catch Orc; 2; 3 3 3", {"orc": 91}),
    ("inflict wounds", "Orc", "19; 5 5", {"orc": 95}),
    ("ray of sickness", "Orc", "10; 2 2", {"orc": "96, poisoned"}),
    (
        "sanctuary",
        "Ana",
        "until Orc; Orc: attack Ana; 2; until Ana; Ana: cast sanctuary Bo",
        {"ana": "100, -sanctuary", "bo": "sanctuary"},
    ),
    ("sleep", "Orc, Imp", "2; 2; 2; Bo: end; 19", {"orc": "unconscious", "imp": "-incapacitated"}),
    ("sleep", "Orc", "2; 2; gm: hurt Orc 1", {"orc": "-unconscious, -incapacitated, prone"}),
    ("alter self", "", 'until Ana; Ana: attack Orc with="natural weapon"; 7; 2', {"orc": 95}),
    ("barkskin", "Bo", "", {"bo": "ac 17", "ana": "-concentrating"}),
    ("calm emotions", "Orc indifferent", "2; until Bo; Bo: attack Orc; 2", {"orc": "indifferent"}),
    ("dragon's breath", "Bo cold", "until Bo; Bo: use dragons breath Orc; 12; 2 2 2", {"orc": 94}),
    ("enhance ability", "Bo dex", "until Bo; Bo: check stealth; 3 3", {"bo": "temp 0"}),
    ("flame blade", "level=3", "Ana: use flame blade Orc; 10; 1 1 1 1", {"orc": 93}),
    ("invisibility", "Bo", "until Bo; Bo: hit Orc 3", {"bo": "-invisible"}),
    ("lesser restoration", "Bo", "Ana: dodge", {"bo": "-poisoned"}, {"before": "gm: condition Bo poisoned"}),
    ("magic weapon", "Ana level=3", "Ana: attack Orc; 5; 1", {"orc": 97, "ana": "-concentrating"}),
    ("mind spike", "Orc", "2; 2 2 2", {"orc": "94, tracked", "ana": "concentrating"}),
    ("mirror image", "", f"{ORC_HITS}; 1 1 3; Bo: end; Imp: attack Ana; 15; 2 2; 5", {"ana": 95}),
    ("moonbeam", "Orc", "2; 2 2; Orc: end; 19; 2 2", {"orc": 94}),
    ("phantasmal force", "Orc", "2; 2 2; Orc: escape; 19", {"orc": "96, -deluded"}),
    ("ray of enfeeblement", "Orc", "2; Orc: attack Bo; 15 15; 8 3", {"bo": 95}),
    ("ray of enfeeblement", "Orc", "19; Orc: attack Bo; 15 2", {"bo": 100, "orc": "-unsteady"}),
    ("shatter", "Orc", "19 2; 2 2 2", {"orc": 94}, {"orc": {"type": "construct"}}),
    ("spiritual weapon", "Orc level=3", "10; 1 1", {"orc": 95, "ana": "concentrating"}),
    ("suggestion", "Orc", "2", {"orc": "charmed"}),
    ("web", "Orc", "2; Orc: escape; 8", {"orc": "-restrained"}, {"orc": {"skills": {"athletics": 5}}}),
    ("bestow curse", "Orc actions", "2; 2", {"orc": "dodging"}),
    ("blink", "", "4", {"ana": "ethereal"}),
    ("conjure animals", "Orc", "until Orc; Orc: end; 2; 2 2 2", {"orc": 94}),
    ("gaseous form", "Bo, Ana", "gm: condition Bo prone; gm: hurt Bo 10 slashing", {"bo": "95, -prone"}),
    ("haste", "Bo", "gm: clear Ana concentrating", {"bo": "incapacitated"}),
    ("mass healing word", "Bo", "1 1", {"bo": 15}, HURT_UNDEAD),
    ("sleet storm", "Orc", "2", {"orc": "prone"}),
    ("spirit guardians", "Orc", "until Orc; Orc: end; 2; 2 2 2", {"orc": 94}),
    (
        "spirit guardians",
        "",
        "until Orc; Ana: zone spirit guardians Orc; 2; 2 2 2; Orc: end; Bo: end",
        {"orc": 94},
    ),
    ("stinking cloud", "Orc", "2; Bo: end", {"orc": "-poisoned"}),
    (
        "aura of life",
        "Bo",
        "until Bo; gm: hurt Ana 10 necrotic",
        {"bo": "1, up", "ana": 95},
        {"before": "gm: hurt Bo 100"},
    ),
    ("black tentacles", "Orc", "2; 1 1 1; Orc: end; 2; 1 1 1", {"orc": "94, restrained"}),
    ("blight", "Orc", "all 1", {"orc": 92}, {"orc": {"type": "plant"}}),
    ("charm monster", "Orc", "2 2", {"orc": "charmed"}, UNDEAD),
    ("compulsion", "Orc", "2", {"orc": "charmed"}),
    ("confusion", "Orc", "2", {"orc": "confused"}),
    ("conjure minor elementals", "Orc", f"{HIT}; 1; 4 4", {"orc": 91}),
    ("conjure woodland beings", "Orc", "Ana: disengage; until Orc; Orc: end; 19; all 2", {"orc": 95}),
    ("death ward", "Bo", "Orc: use glare Bo", {"bo": "1, -death ward"}, {"orc": GLARE}),
    ("faithful hound", "", "Ana: use faithful hound Orc; 2; all 2", {"orc": 92}),
    ("freedom of movement", "Ana, Bo", "", {"bo": "freedom of movement"}),
    ("guardian of faith", "Orc", "2", {"orc": 80}),
    ("ice storm", "Orc level=5", "2; 10 10 10; all 1", {"orc": 66}),
    ("phantasmal killer", "Orc", "2; all 1; Orc: end; 2; all 1", {"orc": "92, haunted, -frightened"}),
    ("polymorph", "Orc wolf", "2; gm: hurt Orc 5", {"orc": "100, temp 6, polymorphed"}, SMALL),
    ("polymorph", "Orc wolf", "2; gm: hurt Orc 15", {"orc": "96, -polymorphed"}, SMALL),
    ("polymorph", "Orc wolf", "2; gm: clear Ana concentrating", {"orc": "100, temp 0"}, SMALL),
    ("stoneskin", "Bo", "until Orc; Orc: hit Bo 10 slashing magical", {"bo": 95}),
    ("vitriolic sphere", "Orc, Imp", "2; 19; all 2; Orc: end; all 1", {"orc": 75, "imp": 90}),
    ("arcane hand", "Orc", "10; all 2", {"orc": 90}),
    ("arcane hand", "Orc grasp", "2", {"orc": "grappled"}),
    ("cloudkill", "Orc", "2; all 1; Orc: end; 2; all 1", {"orc": 90}),
    (
        "conjure elemental",
        "Orc",
        "2; all 1; until Orc; Orc: end; until Orc; 2 2; all 1",
        {"orc": "88, restrained"},
    ),
    ("contagion", "Orc", "2; all 1", {"orc": "89, poisoned"}),
    ("dispel evil and good", "", "until Ana; Ana: use dismissal Orc; 2", {"orc": "left"}, UNDEAD),
    ("flame strike", "Orc level=6", "2; all 1; all 1", {"orc": 88}),
    ("greater restoration", "Bo", "", {"bo": "-befuddled"}, {"before": "gm: condition Bo befuddled"}),
    ("hold monster", "Orc", "2", {"orc": "paralyzed"}, UNDEAD),
    ("insect plague", "", "until Orc; Ana: zone insect plague Orc; 2; all 1; Orc: end; Bo: end", {"orc": 96}),
    ("mass cure wounds", "Bo", "all 1", {"bo": 18}, HURT_UNDEAD),
    ("mislead", "", "until Ana; Ana: hit Orc 3", {"ana": "-invisible"}),
    ("telekinesis", "Orc", "2", {"orc": "restrained"}),
    ("blade barrier", "Orc", "2; all 1", {"orc": 94}, {"orc": {"immune": ["slashing"]}}),
    ("circle of death", "Orc", "2; all 8", {"orc": 36}),
    ("conjure fey", "Orc", "10; all 12", {"orc": "61, frightened"}),
    ("eyebite", "Orc sickened", "2", {"orc": "poisoned"}),
    ("flesh to stone", "Orc", "", {"orc": "-restrained"}, {"orc": {"type": "construct"}}),
    (
        "globe of invulnerability",
        "",
        "until Orc; Orc: cast inflict wounds Ana level=6; 2; all 1; 19",
        {"ana": 93},
        {"orc": {"spells": ["inflict wounds"]}},
    ),
    ("harm", "Orc", "2; all 6", {"orc": "dead"}, {"before": "gm: hurt Orc 50"}),
    ("heal", "Bo", "", {"bo": "100, -poisoned"}, {"before": "gm: condition Bo poisoned"}),
    ("irresistible dance", "Orc", "2", {"orc": "dancing, charmed"}),
    ("mass suggestion", "Orc", "2", {"orc": "charmed"}),
    ("sunbeam", "Orc", "19; all 2", {"orc": 94}, UNDEAD),
    (
        "wall of thorns",
        "",
        "until Orc; Ana: zone wall of thorns Orc; 2; all 1; Orc: end; Bo: end",
        {"orc": 93},
    ),
    ("arcane sword", "Orc", "10; all 12", {"orc": 49}),
    ("conjure celestial", "Bo, Orc", "all 1; 2; all 1", {"bo": 17, "orc": 94}, HURT_UNDEAD),
    ("divine word", "Orc", "2", {"orc": "dead"}, {"before": "gm: hurt Orc 80; gm: condition Orc deafened"}),
    ("animal shapes", "Bo wolf", "", {"bo": "100, temp 11", "ana": "-concentrating"}),
    ("befuddlement", "Orc", "2; all 1", {"orc": "90, befuddled"}),
    ("earthquake", "Orc", "2", {"orc": "prone"}),
    (
        "holy aura",
        "Ana",
        f"{ORC_HITS} 15; 1; 19 19; 2",
        {"orc": "blinded"},
        {"orc": {"type": "undead", "attacks": 2}},
    ),
    (
        "incendiary cloud",
        "",
        "until Orc; Ana: zone incendiary cloud Orc; 2; all 1; Orc: end; Bo: end",
        {"orc": 90},
    ),
    ("maze", "Orc", "Orc: escape; 15", {"orc": "-in a maze"}, {"orc": {"skills": {"investigation": 5}}}),
    ("power word stun", "Orc", "", {"orc": "rooted, -stunned"}, {"orc": {"hp": 151}}),
    ("sunburst", "Orc", "19; all 2", {"orc": 88}, UNDEAD),
    ("tsunami", "Orc", "2; all 1", {"orc": 94}),
    ("mass heal", "Bo", "", {"bo": 100}, HURT_UNDEAD),
    (
        "power word heal",
        "Bo",
        "",
        {"bo": "100, -stunned"},
        {"before": "gm: hurt Bo 90; gm: condition Bo stunned"},
    ),
    ("power word kill", "Orc", "all 1", {"orc": "89, up"}, {"orc": {"hp": 101}}),
    ("power word kill", "Orc", "", {"orc": "dead"}),
    ("shapechange", "wolf", "", {"ana": "100, temp 11"}),
    ("true polymorph", "Orc wolf", "2; gm: hurt Orc 15", {"orc": "96, polymorphed"}, SMALL),
    ("weird", "Orc", "2; all 1; Orc: end; 2; all 1", {"orc": "85, frightened"}),
]
SMITES = [
    ("divine smite", "level=2; 1; 1 1 1", {"orc": 96}),
    ("ensnaring strike", "; 1; 2; 4", {"orc": "95, restrained"}),
    ("searing smite", "level=2; 1; 2 2; 3 3; 19", {"orc": "89, -seared"}),
    ("shining smite", "; 1; 2 2", {"orc": "95, shining", "ana": "concentrating"}),
]
# What each leaves on its caster, where the rest is the GM's.
NOT_PLAYED = [
    ("animate objects", "concentrating"),
    ("elementalism", "-concentrating"),
    ("enthrall", "concentrating"),
    ("find steed", "level 2 slots=1"),
    ("forcecage", "concentrating"),
    ("giant insect", "concentrating"),
    ("plane shift", "level 7 slots=1"),
    ("summon dragon", "concentrating"),
]
IN_2024 = {"options": {"edition": 2024}}


@pytest.mark.parametrize("case", PLAYED, ids=lambda case: case[0])
def test_a_spell(case):
    spell, how, lines, state, *sheets = case
    cast(spell, how, lines, **dict(*sheets), **IN_2024).has(**state)


@pytest.mark.parametrize(("spell", "lines", "state"), SMITES)
def test_a_spell_that_follows_a_hit(spell, lines, state):
    arena({"spells": [spell]}, **IN_2024).play(f"Ana: attack Orc; 10; Ana: add {spell} {lines}").has(**state)


@pytest.mark.parametrize(("spell", "state"), NOT_PLAYED)
def test_a_spell_that_is_left_to_the_gm(spell, state):
    cast(spell, **IN_2024).has(ana=state)


@pytest.mark.parametrize(
    ("save", "after"), [("2", "level 1 slots=2, temp 0"), ("19; 1 1", "level 1 slots=1, temp 6")]
)
def test_counterspell_is_a_save_and_spares_the_slot(save, after):
    cast("false life", "", f"Orc: counterspell; {save}", orc={"spells": ["counterspell"]}, **IN_2024).has(
        ana=after
    )


def test_jump_is_a_bonus_action():
    cast("jump", **IN_2024).asks(ana="+attack")


def test_confusion_takes_the_bonus_action():
    cast("confusion", "Orc", "2; 10", orc={"spells": ["misty step"]}, **IN_2024).asks(
        orc="+attack -cast misty step"
    )


def test_every_spell_that_plays_differently_is_tried_here():
    def playing(key, edition):
        entry = packs.written("spells", key, edition) or {}
        return {field: value for field, value in entry.items() if field not in ("summary", "text", "school")}

    tried = {slug(case[0]) for case in (*PLAYED, *SMITES, *NOT_PLAYED)} | {"counterspell", "jump"}
    assert {key for key in packs.keys("spells", 2024) if playing(key, 2024) != playing(key, 2014)} <= tried


@pytest.mark.parametrize("smite", ["divine smite", "searing smite", "shining smite"])
def test_a_smite_follows_a_thrown_melee_weapon_and_not_a_bow(smite):
    javelin = {"name": "javelin", "to_hit": 5, "damage": "1d6 piercing", "properties": ["thrown"]}
    bow = {"name": "bow", "to_hit": 5, "damage": "1d8 piercing", "ranged": True}
    sheets = {"ana": {"spells": [smite], "actions": [javelin, bow]}, "options": {"edition": 2024}}
    arena(**sheets).play("Ana: attack Orc with=javelin ranged; 15").asks(ana=f"+add {smite}")
    arena(**sheets).play("Ana: attack Orc with=bow; 15").asks(ana="1d8")


ROAMING = ["spirit guardians", "conjure animals", "conjure woodland beings", "conjure celestial"]


def caster(spell, edition=2024):
    return arena({"spells": [spell], "slots": [1] * 7}, options={"edition": edition})


@pytest.mark.parametrize("spell", ROAMING)
def test_a_caster_can_still_move_a_roaming_zone_once_the_action_is_spent(spell):
    fight = caster(spell).play(f"Ana: cast {spell}").asks(ana=f"+zone {spell}")
    fight.play(f"Ana: zone {spell}")
    fight.play("until Ana; Ana: dodge").asks(ana=f"+zone {spell}")


def test_a_foe_whom_the_cleric_walks_up_to_saves_then_and_again_as_its_own_turn_ends():
    fight = caster("spirit guardians").play("Ana: cast spirit guardians")
    fight.play("Ana: zone spirit guardians Orc; 2; 2 2 2").has(orc=94)
    fight.play("Orc: end; 2; 2 2 2").has(orc=88)


@pytest.mark.parametrize(("spell", "edition"), [("spirit guardians", 2014), ("cloudkill", 2024)])
def test_a_zone_that_does_not_roam_keeps_no_turn_waiting(spell, edition):
    caster(spell, edition).play(f"Ana: cast {spell}").asks(orc="+attack")


def test_a_goliaths_jaunt_slips_a_grapple():
    ana = {"features": ["cloud's jaunt"]}
    table = cast(
        "fire bolt", "Orc", "2", "gm: condition Ana grappled; Ana: use clouds jaunt", ana=ana, **REVISED
    )
    assert "no longer grappled" in told(table)


def test_a_countered_spell_is_told_by_its_own_name():
    fight = cast("hunter's mark", "Orc", "Orc: counterspell; 2", orc={"spells": ["counterspell"]}, **REVISED)
    assert "counters Ana's hunter's mark" in told(fight)


def test_sleep_passes_over_the_tireless():
    assert "immune to exhaustion" in told(cast("sleep", "Orc", orc={"immune": ["exhaustion"]}, **REVISED))


def test_advantage_counts_in_the_choice_of_a_save_or_a_skill_against_a_grapple():
    fight = arena({"features": ["rage"], "abilities": {"str": 14, "dex": 16}}, **REVISED)
    fight.play("Ana: use rage; until Orc; Orc: grapple Ana").asks(ana="2d20 adv")
    fight.play("2 2; until Ana; Ana: escape").asks(ana="2d20 adv")


def test_contagion_only_wounds_a_creature_that_cannot_be_poisoned():
    fight = cast("contagion", "Orc", "2; all 1; Orc: end", orc={"immune": ["poisoned"]}, **REVISED)
    fight.has(orc="89, -poisoned").asks(bo="+attack")


def test_three_saves_end_a_contagion_and_three_failures_make_it_last():
    passed, failed = "; until Orc; Orc: end; 19" * 3, "; until Orc; Orc: end; 2" * 3
    cast("contagion", "Orc", f"2; all 1 {passed}", **REVISED).has(orc="-poisoned")
    fight = cast("contagion", "Orc", f"2; all 1 {failed}; until Orc; Orc: end", **REVISED)
    fight.has(orc="poisoned").asks(bo="+attack")
