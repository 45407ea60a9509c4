"""The features of clerics, druids and paladins in 2014. Ana has each, and acts first."""

import pytest

from .props import BEAR, CHARMING, ORC_BREATHES, SCARE, UNDEAD, breath, having

# Cleric


def test_turning_ends_with_damage_and_spares_the_living():
    fight = having("turn undead", 2, orc=UNDEAD, imp={"type": "fiend"}).play(
        "Ana: use turn undead Orc, Imp; 12"
    )
    fight.has(orc="turned", imp="-turned", ana="channel divinity=0").asks(orc="-attack")
    fight.play("gm: hurt Orc 1").has(orc="-turned")


@pytest.mark.parametrize(
    ("level", "cr", "fate"), [(5, "1/2", "dead"), (5, "1", "turned"), (11, "2", "dead"), (17, None, "turned")]
)
def test_destroy_undead_goes_by_the_rating(level, cr, fate):
    having("turn undead, destroy undead", level, orc=UNDEAD | {"cr": cr}).play(
        "Ana: use turn undead Orc; 2"
    ).has(orc=fate)


def test_the_life_domains_healing():
    cure = "gm: hurt Ana 50; gm: hurt Bo 50; Ana: cast cure wounds Bo"
    having("disciple of life", spells=["cure wounds"]).play(f"{cure} level=2; 1 1").has(bo=59)
    having("blessed healer", spells=["cure wounds"]).play(f"{cure}; 1").has(bo=54, ana=53)
    having("supreme healing", spells=["cure wounds"]).play(cure).has(bo=61)


def test_a_goodberry_eaten_later_does_not_heal_a_blessed_healer():
    fight = having("blessed healer", spells=["goodberry"]).play("gm: hurt Ana 50; gm: hurt Bo 50")
    fight.play("Ana: cast goodberry; Orc: end; until Ana; Ana: use goodberry Bo").has(bo=51, ana=50)


def test_preserve_life_heals_nobody_past_half():
    fight = having("preserve life", 4).play("gm: hurt Ana 60; gm: hurt Bo 65; Ana: use preserve life Ana, Bo")
    fight.has(bo=50, ana=45)


def test_preserve_life_does_not_call_the_wounded_unharmed():
    fight = having("preserve life", 4).play("gm: hurt Ana 10; gm: hurt Bo 65")
    told = " ".join(fight.fight.do("Ana: use preserve life Ana, Bo").narration)
    assert "regains no HP" in told
    assert "unharmed" not in told


def test_divine_strike_is_once_a_turn():
    having("divine strike", 14, attacks=2).play("Ana: attack Orc; 15; 1; 2 2; Ana: attack Orc; 15; 1").has(
        orc=94
    ).asks(orc="+attack")


# Druid


def test_wild_shape_lends_a_body_and_takes_the_voice():
    fight = having("wild shape", 4, forms=[BEAR], spells=["fire bolt"]).play(
        'Ana: use wild shape "moss bear"'
    )
    fight.has(ana="20, ac 11").play("until Ana").asks(ana="+use true form -cast fire bolt")
    fight.play("gm: hurt Ana 25").has(ana=95).asks(ana="+cast fire bolt")


def test_beast_spells():
    fight = having("wild shape, beast spells", 18, forms=[BEAR], spells=["fire bolt"])
    fight.play('Ana: use wild shape "moss bear"; until Ana').asks(ana="+cast fire bolt")


def test_natures_ward_is_proof_against_the_fey():
    having("nature's ward", orc=SCARE | {"type": "fey"}).play(f"{ORC_BREATHES}; 2").has(ana="-frightened")
    having("nature's ward", orc=SCARE).play(f"{ORC_BREATHES}; 2").has(ana="frightened")


def test_natures_sanctuary_stays_a_beast():
    having("nature's sanctuary", orc={"type": "beast"}).play("until Orc; Orc: attack Ana; 12").asks(
        bo="+attack"
    )


# Paladin


def test_lay_on_hands_heals_or_cures():
    having("lay on hands", 2).play("gm: hurt Bo 9; Ana: use lay on hands Bo amount=7").has(
        bo=98, ana="lay on hands=3"
    )
    cured = having("lay on hands", 2).play("gm: condition Bo poisoned; Ana: use cleansing hands Bo")
    cured.has(bo="-poisoned", ana="lay on hands=5")


def test_divine_smite_stops_at_five_dice():
    having("divine smite", slots=[0, 0, 0, 0, 1]).play("Ana: attack Orc; 15; Ana: add divine smite; 1").asks(
        ana="5d8"
    )


def test_improved_divine_smite():
    having("improved divine smite").play("Ana: attack Orc; 15; 1; 8").has(orc=91)


def test_the_auras_cover_an_ally_while_the_paladin_is_conscious():
    def near(features, orc):
        return having(features, orc=orc, **CHARMING).play("Ana: zone aura of protection Bo; until Orc")

    near("aura of protection", SCARE).play("Orc: use breath Bo; 12").has(bo="-frightened")
    near("aura of protection", SCARE).play("gm: hurt Ana 100; Orc: use breath Bo; 12").has(bo="frightened")
    near("aura of protection, aura of courage", SCARE).play("Orc: use breath Bo; 1").has(bo="-frightened")
    charm = breath("wis", condition="charmed")
    near("aura of protection, aura of devotion", charm).play("Orc: use breath Bo; 1").has(bo="-charmed")


def test_cleansing_touch_ends_a_foes_spell_and_not_a_friends():
    fight = having("cleansing touch", orc={"spells": ["bane"]}, bo={"spells": ["bless"]})
    fight.play("until Orc; Orc: cast bane Bo; 2; Bo: cast bless Bo; until Ana; Ana: use cleansing touch Bo")
    fight.has(bo="concentrating", orc="-concentrating")


def test_a_sacred_weapon_hits_more_and_is_magical():
    fight = having("sacred weapon", orc={"immune": ["nonmagical slashing"]}, **CHARMING)
    fight.play("Ana: use sacred weapon; until Ana; Ana: attack Orc; 4; 5").has(orc=95)


def test_turn_the_unholy():
    having("turn the unholy", orc={"type": "fiend"}).play("Ana: use turn the unholy Orc; 12").has(
        orc="turned"
    )


def test_purity_of_spirit():
    having("purity of spirit", orc=UNDEAD).play("until Orc; Orc: attack Ana").asks(orc="2d20 dis")


def test_a_holy_nimbus_burns_only_foes():
    having("holy nimbus").play("Ana: use holy nimbus Orc, Bo; until Ana").has(orc=90, bo=100, ana=100)
