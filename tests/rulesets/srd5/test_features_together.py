"""Features at the edges of their wording, and two of them at once. Ana has them, and acts first."""

import pytest

import roundlog
from roundlog.core.rulesets.srd5.language import prose

from .arena import arena
from .props import UNDEAD

REVISED = {"options": {"edition": 2024}}
SCARE = {"actions": [{"name": "roar", "save": "wis", "dc": 15, "condition": "frightened"}]}
SHOVE = {"actions": [{"name": "gust", "save": "str", "dc": 12, "damage": "10 force"}]}
BARD = {"features": ["bardic inspiration"]}


def hero(kind, level, *features, **sheet):
    return {"class": kind, "level": level, "features": features, **sheet}


def armed(kind, level, *features, weapons, **abilities):
    return hero(kind, level, *features, actions=[], weapons=weapons, abilities=abilities)


# Rage


def raging(level=1, **top):
    return arena(hero("barbarian", level), **top).play("Ana: use rage; Ana: attack Orc; 2; until Orc")


@pytest.mark.parametrize("top", [{}, REVISED])
def test_a_rage_ends_after_a_round_with_no_foe(top):
    fight = raging(**top).play("until Ana").has(ana="raging")
    fight.play("Ana: attack Orc; 2; until Orc; until Ana").has(ana="raging")
    fight.play("Ana: end").has(ana="-raging")


@pytest.mark.parametrize(("top", "then"), [({}, "raging"), (REVISED, "-raging")])
def test_a_wound_keeps_up_a_rage_only_in_2014(top, then):
    raging(**top).play("Orc: attack Ana; 15; 4; until Ana; Ana: end").has(ana=then)


@pytest.mark.parametrize(("top", "then"), [({}, "-raging"), (REVISED, "raging")])
def test_a_rage_needs_no_attack_in_its_first_turn_only_in_2024(top, then):
    arena(hero("barbarian", 1), **top).play("Ana: use rage; Ana: end").has(ana=then)


def test_a_bonus_action_or_a_settled_blow_keeps_up_a_rage():
    fight = raging(**REVISED).play("until Ana; Ana: use keep raging; Ana: end").has(ana="raging")
    fight.play("until Ana; Ana: miss Orc; Ana: end").has(ana="raging")
    fight.play("until Ana; Ana: end").has(ana="-raging")


@pytest.mark.parametrize("top", [{}, REVISED])
def test_a_persistent_rage_ends_only_with_unconsciousness(top):
    fight = arena({"features": ["rage", "persistent rage"]}, **top).play("Ana: use rage; Ana: end")
    fight.play("until Ana; Ana: end; gm: condition Ana stunned").has(ana="raging")
    fight.play("gm: condition Ana unconscious").has(ana="-raging")


@pytest.mark.parametrize(("top", "then"), [({}, "raging"), (REVISED, "-raging")])
def test_a_stun_ends_a_rage_only_in_2024(top, then):
    raging(**top).play("gm: condition Ana stunned").has(ana=then)


def test_relentless_endurance_waits_for_relentless_rage():
    ana = {"features": ["relentless endurance", "rage", "relentless rage"]}
    fight = arena(ana).play("Ana: use rage; gm: hurt Ana 100; 15").has(ana="1, relentless endurance=1")
    fight.play("gm: hurt Ana 5; 14").has(ana="1, up, relentless endurance=0")


# Weapons


@pytest.mark.parametrize(("weapon", "offered"), [("handaxe", False), ("dagger", True)])
def test_a_thrown_weapon_needs_finesse_for_a_sneak_attack(weapon, offered):
    fight = arena(armed("rogue", 1, weapons=[weapon])).play("Ana: attack Orc ranged; 15")
    fight.asks(ana="+add sneak attack" if offered else "1d6")


@pytest.mark.parametrize(("top", "then"), [({}, "1d6"), (REVISED, "+add divine smite")])
def test_a_thrown_javelin_smites_only_in_2024(top, then):
    arena(armed("paladin", 2, weapons=["javelin"]), **top).play("Ana: attack Orc ranged; 15").asks(ana=then)


def test_dueling_needs_the_other_hand_free_of_weapons():
    ana = armed("fighter", 1, "dueling", weapons=["shortsword", "dagger"], str=16)
    arena(ana).play("Ana: attack Orc; 15; 4").has(orc=91)
    fight = arena(ana).play("Ana: attack Orc two_weapons; 15; 4").has(orc=93)
    fight.play("Ana: offhand Orc; 15; 4").has(orc=89)


def test_a_penalty_counts_once_in_the_off_hand():
    ana = armed("fighter", 1, "two-weapon fighting", weapons=["handaxe"], str=8)
    arena(ana).play("Ana: attack Orc; 2; Ana: offhand Orc; 15; 4").has(orc=97)


def test_a_cleave_keeps_a_penalty():
    ana = armed("fighter", 1, weapons=["greataxe"], str=8) | {"masteries": ["greataxe"]}
    arena(ana, **REVISED).play("Ana: attack Orc; 15 15; 4; Ana: use cleave Imp; 15 15; 4").has(imp=97)


# Rolls that are answered


def inspired(ana, **others):
    return arena(ana, bo=BARD, **others).play("until Bo; Bo: use bardic inspiration Ana; until Ana")


def test_one_save_takes_two_answers_and_neither_twice():
    fight = inspired(hero("fighter", 13), orc=SCARE).play("until Orc; Orc: use roar Ana; 10")
    fight.play("Ana: inspiration; 1").asks(ana="+indomitable -inspiration")
    fight.play("Ana: indomitable; 3").has(ana="frightened, indomitable=1")
    fight = inspired(hero("fighter", 13), orc=SCARE).play("until Orc; Orc: use roar Ana; 2")
    fight.play("Ana: indomitable; 12").asks(ana="+inspiration -indomitable")
    fight.play("Ana: inspiration; 3").has(ana="-frightened")


def test_a_miss_takes_two_answers():
    fight = inspired({"features": ["resourceful"]}, **REVISED).play("Ana: attack Orc; 1; Ana: resourceful; 5")
    fight.play("Ana: inspiration; 2; 4").has(orc=96)


def test_a_death_save_is_a_save():
    fight = inspired({}).play("gm: hurt Ana 100; until Ana; 8; Ana: inspiration; 2")
    fight.has(ana="death saves made=1, death saves failed=0")
    fight = arena(hero("fighter", 9)).play("gm: hurt Ana 100; until Ana; 1")
    fight.play("Ana: indomitable; 20").has(ana="1, up")
    fight = inspired({}).play("gm: hurt Ana 100; until Ana; 1").has(ana="death saves failed=2, inspired")


@pytest.mark.parametrize("feature", ["indomitable", "indomitable might"])
def test_nothing_is_rolled_again_when_a_save_fails_with_no_roll(feature):
    fight = arena({"features": [feature], "abilities": {"str": 20}}, SHOVE, **REVISED)
    fight.play("until Orc; gm: condition Ana paralyzed; Orc: use gust Ana").has(ana=90)


def test_nobody_holds_two_inspirations():
    fight = arena(bo=BARD | {"abilities": {"cha": 16}})
    fight.play("until Bo; Bo: use bardic inspiration Ana; until Ana; " * 2)
    fight.play("Ana: attack Orc; 6; Ana: inspiration; 1; 4").has(ana="-inspired")


def test_the_stronger_of_two_auras_counts():
    weak, strong = (hero("paladin", 6, abilities={"cha": cha}, saves={"wis": 0}) for cha in (12, 20))
    fight = arena(weak, SCARE, strong).play("Bo: zone aura of protection Ana; until Orc")
    fight.play("Orc: use roar Ana; 10").has(ana="-frightened")
    fight.play("until Ana; until Orc; Orc: use roar Ana; 9").has(ana="frightened")


# Magic and shapes


@pytest.mark.parametrize(
    "ana",
    [hero("paladin", 3), hero("monk", 10), hero("druid", 10, subclass="land")],
    ids=lambda s: s["class"],
)
def test_some_never_sicken(ana):
    fight = arena(ana, {"spells": ["contagion"]}).play("until Orc; Orc: cast contagion Ana; 15")
    fight.has(ana="-diseased")


def sorcerer(*features, **top):
    return arena(hero("sorcerer", 5, *features, spells=["burning hands"], abilities={"cha": 14}), **top)


def test_a_spell_takes_one_kind_of_metamagic():
    fight = sorcerer("quickened spell", "subtle spell").play("Ana: use quickened spell")
    fight.asks(ana="+cast burning hands -use subtle spell")
    with pytest.raises(roundlog.Refusal, match="all the metamagic that one spell can take"):
        fight.play("Ana: use subtle spell")


def test_a_deed_sent_out_of_turn_points_to_the_legendary_action_of_that_name():
    tail = {"name": "tail (legendary)", "to_hit": 5, "damage": "1d6", "cost": "legendary"}
    with pytest.raises(roundlog.Refusal, match="Orc is not being asked") as refused:
        arena({}, {"actions": [tail], "legendary": 1}).play("Orc: use tail Ana")
    assert "try `use tail legendary`" in refused.value.hint


@pytest.mark.parametrize(("faces", "again", "hp"), [("3 1 2", "6 6", 85), ("3 6 6", "1", 87)])
def test_an_empowered_spell_rerolls_its_lowest_dice(faces, again, hp):
    fight = sorcerer("empowered spell").play(f"Ana: cast burning hands Orc; 2; {faces}")
    fight.play(f"Ana: empowered spell; {again}").has(orc=hp, ana="sorcery points=4")


def test_good_dice_need_no_empowering():
    sorcerer("empowered spell").play("Ana: cast burning hands Orc; 2; 4 5 6").has(orc=85)


def test_a_beast_uses_the_druids_training_with_its_own_body():
    ana = {"classes": {"druid": 2, "fighter": 5}, "species": "tiefling", "proficient": ["athletics"]}
    fight = arena(ana | {"abilities": {"str": 6}}).play("Ana: use wild shape wolf; gm: hurt Ana 4 fire")
    fight.has(ana=9).play("until Ana; Ana: grapple Orc; 10; 13").has(orc="grappled").asks(ana="+attack")


def test_a_stun_ends_a_wild_shape_of_2024():
    fight = arena(hero("druid", 2), **REVISED).play("Ana: use wild shape wolf").has(ana="wild shape")
    fight.play("gm: condition Ana stunned").has(ana="-wild shape")


def test_a_shove_is_an_attack_to_a_flurry_and_a_rage():
    fight = arena(hero("monk", 2, actions=[])).play("Ana: shove Orc; 15; 2")
    fight.play("Ana: use flurry of blows").has(ana="ki=1")
    arena(hero("barbarian", 1)).play("Ana: use rage; Ana: shove Orc; 15 15; 2; until Bo").has(ana="raging")


def test_a_rage_allows_no_smite_of_2024():
    fight = arena({"classes": {"paladin": 2, "barbarian": 1}}, **REVISED)
    fight.play("Ana: use rage; Ana: end; until Ana; Ana: attack Orc; 15").asks(ana="1d8")


def test_a_blessed_healer_gains_nothing_from_healing_the_unhurt():
    fight = arena(hero("cleric", 6, subclass="life"))
    fight.play("gm: hurt Ana 50; Ana: cast cure wounds Bo; 1").has(ana=50)


def test_an_addled_foe_makes_no_opportunity_attack():
    fight = arena(hero("monk", 3, subclass="open hand", actions=[]), **REVISED)
    fight.play("Ana: use flurry of blows; Ana: attack Orc; 15; Ana: add open hand technique as=addle; 3")
    with pytest.raises(roundlog.Refusal):
        fight.play("Orc: react attack Ana")


@pytest.mark.parametrize(
    ("before", "why"),
    [("", "is not prone"), ("gm: condition Ana prone; gm: condition Ana restrained", "while restrained")],
)
def test_standing_up_is_refused_with_its_reason(before, why):
    with pytest.raises(roundlog.Refusal, match=why):
        arena().play(f"{before}; Ana: stand")


# In words


def test_a_stat_block_says_when_and_how_often_in_plain_words():
    features = ["relentless rage", "ki", "song of rest", "dark one's own luck", "subtle spell"]
    block = arena({"features": features, "level": 5}).fight.stat_blocks("Ana")["ana"]
    said = {each.name: (each.figures, each.tag) for section in block.sections for each in section.entries}
    assert said["Relentless rage"][0].startswith("when about to drop to 0 HP · ")
    assert said["Ki"] == ("5 per short rest", "")
    assert said["Song of rest"] == ("", "yours to judge")
    assert said["Dark one's own luck"][0] == "1 per short rest · when about to fail · adds 1d10"
    assert said["Subtle spell"][0].startswith("1 sorcery point · ")


@pytest.mark.parametrize(
    ("test", "said"),
    [
        (
            "melee, weapon, target not undead",
            "the roll is melee and with a weapon, and the other is not undead",
        ),
        ("target size <= large", "the other's size is at most large"),
        (
            "self not left ki, self attacked",
            "it has no ki left and has made an attack roll in its Attack action",
        ),
    ],
)
def test_a_test_reads_as_a_sentence(test, said):
    assert prose.test(test) == said


def test_the_offer_of_a_smite_says_who_was_hit():
    [prompt] = arena(hero("paladin", 2)).play("Ana: attack Orc; 15").fight.status().prompts
    assert prompt.title == "You hit Orc"


def test_each_class_casts_with_its_own_ability():
    sheet = {"classes": {"wizard": 3, "cleric": 2}, "abilities": {"int": 16, "wis": 12}, "spell_dc": 14}
    sheet |= {"spells": ["bane", "grease"], "cast_with": {"bane": "wis"}}
    arena(sheet).play("Ana: cast grease Orc; 13").has(orc="prone")
    arena(sheet).play("Ana: cast bane Orc; 12").has(ana="-concentrating")
    arena(sheet, UNDEAD).play("Ana: use turn undead Orc; 12").has(orc="-turned")
