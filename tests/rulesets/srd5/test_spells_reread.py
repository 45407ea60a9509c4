"""Spells at the edges of their text, in both editions, and what the story says of them."""

import pytest

import roundlog
from roundlog import campaign

from .arena import arena, cast

REVISED = {"options": {"edition": 2024}}
FIST = {"name": "fist", "to_hit": 5, "damage": "1d4 bludgeoning", "properties": ["unarmed"]}


def knows(*spells, **more):
    return {"spells": list(spells), **more}


def told(table):
    return "\n".join(blow.text for blow in table.fight.story().blows)


def test_nobody_flees_who_cannot_be_frightened():
    fiend = knows("fear", type="fiend")
    cast("protection from evil and good", "Bo", "Orc: cast fear Bo; 2 2", orc=fiend).has(bo="-fleeing")


def test_the_hasted_can_attack_before_they_cast():
    lines = "until Bo; Bo: attack Orc; 2; Bo: cast fire bolt Orc; 2"
    cast("haste", "Bo", lines, bo=knows("fire bolt")).asks(imp="+attack")


def test_a_grapple_is_the_one_attack_of_the_slowed():
    cast("slow", "Orc", "2; Orc: grapple Ana; 10; 2", orc={"attacks": 2}).asks(orc="1d20")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_webs_catch_someone_whom_something_else_restrains(edition):
    cast("web", "Orc", "2 2", before="gm: condition Orc restrained", **edition).has(orc="webbed")


def test_the_fifth_level_of_exhaustion_stops_dodging_and_standing():
    arena().play("gm: exhaustion Ana 5; Ana: dodge; Orc: attack Ana").asks(orc="1d20")
    arena().play("gm: exhaustion Ana 5; gm: condition Ana prone").asks(ana="-stand")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_zone_bites_on_the_first_entering_of_a_turn(edition):
    enter, leave = "gm: condition Orc spirit guardians", "gm: clear Orc spirit guardians"
    table = cast("spirit guardians", "Imp", f"{enter}; 2; all 1; {leave}; {enter}", **edition)
    table.asks(orc="+attack").has(orc=97).play("Orc: end").asks(bo="+attack")
    table.play(f"{leave}; {enter}; 2; all 1").has(orc=94)


def test_spikes_bite_on_every_entering():
    enter = "gm: condition Orc spike growth; 1 1"
    cast("spike growth", "Imp", f"{enter}; gm: clear Orc spike growth; {enter}").has(orc=96)


def test_the_save_at_a_casting_is_that_turns_one():
    lines = "2; all 1; Ana: zone cloudkill; Ana: zone cloudkill Orc"
    cast("cloudkill", "Orc", lines, ana={"features": ["potion of healing"]}, **REVISED).asks(ana="+end")


@pytest.mark.parametrize(
    ("spell", "aim", "left"),
    [
        ("web", "Ana", "concentrating"),
        ("web", "Imp", "concentrating"),
        ("web", "Ana effect", "-concentrating"),
        ("web", "Imp effect", "-concentrating"),
        ("spirit guardians", "Ana", "-concentrating"),
        ("spirit guardians", "Imp", "concentrating"),
        ("hunter's mark", "Ana", "concentrating"),
        ("hunter's mark", "Imp", "-concentrating"),
    ],
)
def test_dispel_magic_ends_what_is_on_its_target(spell, aim, left):
    cast(spell, "Imp", f"until Orc; Orc: cast dispel magic {aim}", orc=knows("dispel magic")).has(ana=left)


def test_removing_a_hex_ends_the_spell():
    table = cast("hex", "Orc", "Ana: end; Orc: cast remove curse Orc", orc=knows("remove curse"), **REVISED)
    table.has(ana="-concentrating")


@pytest.mark.parametrize(
    ("spell", "edition", "at_once"),
    [("hunter's mark", {}, "-"), ("hex", REVISED, "-"), ("hunter's mark", REVISED, "+")],
)
def test_when_a_mark_can_move(spell, edition, at_once):
    use = f"use {spell}".replace("'", "")
    table = cast(spell, "Orc", "Ana: end; until Ana; gm: kill Orc", **edition).asks(ana=at_once + use)
    table.play("Ana: end; until Ana").asks(ana=f"+{use}")


def test_a_hex_adds_nothing_to_a_miss():
    lines = "Ana: end; until Ana; Ana: cast acid arrow Orc; 2; all 1"
    cast("hex", "Orc", lines, ana=knows("hex", "acid arrow"), **REVISED).has(orc=98).asks(orc="+attack")


def test_a_curse_adds_to_a_fireball_for_its_bearer_alone():
    lines = "2; until Ana; Ana: cast fireball Imp, Orc; 2; 2; all 1; 5"
    cast("bestow curse", "Orc wounds", lines, ana=knows("bestow curse", "fireball")).has(orc=87, imp=92)


def test_calm_gives_back_the_turns_of_the_entranced_while_it_lasts():
    lines = "2; until Imp; Imp: cast calm emotions Orc; Ana: end"
    table = cast("hypnotic pattern", "Orc", lines, imp=knows("calm emotions")).asks(orc="+attack")
    table.play("Orc: end; gm: clear Imp concentrating; until Ana; Ana: end").asks(bo="+attack")


@pytest.mark.parametrize("spell", ["divine favor", "magic weapon"])
def test_a_fist_is_no_weapon_in_2024(spell):
    how = "Ana" * (spell == "magic weapon")
    cast(spell, how, "Ana: attack Orc; 15; 1", ana={"actions": [FIST]}, **REVISED).has(orc=99)


def test_small_differences_of_2024():
    cast("entangle", "Orc, Ana", **REVISED).asks(orc="1d20")
    cast("vicious mockery", "Orc", before="gm: condition Orc invisible", **REVISED).asks(orc="1d20")
    cast("gaseous form", "Bo", "until Bo; Bo: use own shape", **REVISED).has(bo="-gaseous form")


def test_an_aura_of_life_comes_before_a_death_save():
    cast("aura of life", "Bo", "Orc: end", before="gm: hurt Bo 100", **REVISED).has(bo=1).asks(bo="+attack")


def test_no_rest_refills_a_potion():
    with roundlog.open(":memory:") as log:
        party = campaign.Party(log)
        party.add([{"name": "Ana", "hp": 30, "ac": 15, "features": ["potion of healing"]}], rules="srd5")
        party.do('spend Ana "potion of healing"')
        party.rest()
        assert party.character("Ana").gauges["potion of healing left"] == 0


@pytest.mark.parametrize(
    ("sense", "melee", "ranged"),
    [("blindsight", "1d20", "1d20"), ("truesight", "1d20", "1d20"), ("close blindsight", "1d20", "2d20 dis")],
)
@pytest.mark.parametrize(("spell", "how"), [("blur", ""), ("invisibility", "Ana")])
def test_senses_that_need_no_eyes(spell, how, sense, melee, ranged):
    for is_ranged, dice in ((False, melee), (True, ranged)):
        orc = {"features": [sense], "actions": [FIST | {"ranged": is_ranged}]}
        cast(spell, how, "Orc: attack Ana", orc=orc).asks(orc=dice)


def test_a_dragon_goes_by_the_slot_and_acts_after_its_caster():
    table = cast("summon dragon", "cold level=6", **REVISED).has(draconic_spirit="60, ac 20")
    table.play("Draconic Spirit: attack Orc; 7; 1; " * 3 + "Draconic Spirit: use breath Imp; 2; 3 3")
    table.has(orc=67, imp=94).asks(orc="+attack").play("gm: hurt Ana 10 cold").has(ana=95)
    table.play("1").has(draconic_spirit="left")


@pytest.mark.parametrize(
    ("spell", "how", "name", "figures", "dice", "orc"),
    [
        ("find steed", "celestial", "celestial steed", "25, ac 12", "1", 97),
        ("find steed", "fey level=4", "fey steed", "45, ac 14", "1", 95),
        ("find steed", "fiend", "fiend steed", "25, ac 12", "1", 97),
        ("giant insect", "spider", "conjured spider", "30, ac 15", "1; 1", 91),
        ("giant insect", "centipede", "conjured centipede", "30, ac 15", "1; 1", 91),
        ("giant insect", "wasp level=5", "conjured wasp", "40, ac 16", "1; 1", 90),
        ("animate objects", "level=6", "animated object", "10, ac 15", "1 1", 95),
        ("animate objects", "large", "large animated object", "20, ac 15", "1 1", 92),
        ("animate objects", "huge", "huge animated object", "40, ac 15", "1 1", 92),
    ],
)
def test_creatures_that_go_by_their_spell(spell, how, name, figures, dice, orc):
    table = cast(spell, how, f"{name}: attack Orc; 7; {dice}", **REVISED)
    table.has(orc=orc, **{name.replace(" ", "_"): figures})


@pytest.mark.parametrize(
    ("spell", "how", "lines", "words"),
    [
        ("mage armor", "Ana", "", "under mage armor for 8 hours"),
        ("feeblemind", "Imp", "all 1; 2", "feebleminded for 30 days"),
        ("moonbeam", "Orc", "2; Orc: take; 1 1", "Orc (fails with 2) loses 2 HP (moonbeam)"),
        ("fireball", "Orc", "2; Orc: resist; all 1", "Orc (saves, by legendary resistance) loses 4 HP"),
        ("hold person", "Orc", "2; Orc: take", "at Orc; Orc fails a Wisdom save (2 against DC 13)"),
        ("ice storm", "Bo, Imp", "2; 15; 3 3; all 1", "rolls 6 + 4 damage"),
        ("command", "Imp flee", "2; Orc: end; Bo: end", "spends the turn obeying the command"),
    ],
)
def test_the_story_of_a_spell(spell, how, lines, words):
    assert words in told(cast(spell, how, lines, orc={"legendary_resistance": 3}))


def test_the_story_of_exhaustion():
    story = told(cast("greater restoration", "Bo", before="gm: exhaustion Bo 3"))
    assert "Bo is now exhausted" in story
    assert "Bo is now at exhaustion level 2" in story


def test_a_burst_is_told_apart_from_the_hit_before_it():
    story = told(cast("ice knife", "Orc", "15; 1; Ana: catch Orc; 2; 1 1", **REVISED))
    assert "for 1: 100 → 99; Orc (fails with 2) loses 2 HP: 99 → 97" in story


@pytest.mark.parametrize("spell", ["summon dragon", "giant insect", "animate objects"])
def test_the_tactics_call_a_creature_that_goes_by_its_spell(spell):
    table = arena(ana=knows(spell), **REVISED).play("gm: auto Ana")
    assert f"Ana casts {spell}" in told(table)


def test_an_unknown_spirit_is_refused():
    with pytest.raises(roundlog.Refusal, match="is not allowed"):
        arena(spells={"call": {"level": 1, "do": [{"summon": 1, "spirit": "goose"}]}})


# Two spells at once, or a spell and where its target is.


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_zone_goes_on_without_its_caster(edition):
    lines = "Ana: end; Orc: cast maze Ana; until Imp; Imp: end"
    cast("flaming sphere", "Imp", lines, orc=knows("maze"), **edition).asks(imp="1d20")


def test_spirit_guardians_leave_with_their_caster():
    cast("spirit guardians", "Imp", "Orc: cast maze Ana; until Imp", orc=knows("maze")).asks(imp="+attack")


def test_nobody_is_caught_in_their_own_zone_from_another_plane():
    lines = "Orc: cast maze Ana; until Ana"
    cast("cloudkill", "Ana", lines, orc={"features": ["blindsight"], **knows("maze")}).asks(ana="+escape")


def test_one_attack_spends_two_mockeries():
    lines = "2; 1; until Bo; Bo: cast vicious mockery Imp; 2; 1; Imp: attack Ana; 2 2; Imp: attack Ana"
    cast("vicious mockery", "Imp", lines, bo=knows("vicious mockery"), imp={"attacks": 2}).asks(imp="1d20")


def test_freedom_of_movement_lifts_a_magical_hold_and_no_other():
    held = "Ana: end; Orc: cast hold person Bo; 2; 2; until Ana"
    cast("freedom of movement", "Bo", "until Bo", held, orc=knows("hold person")).asks(bo="+attack")
    cast("freedom of movement", "Bo", "Orc: end", "gm: condition Bo paralyzed").asks(imp="+attack")


@pytest.mark.parametrize(
    ("spell", "how", "grappled"),
    [
        ("misty step", "", "Ana"),
        ("maze", "Orc", "Bo"),
        ("maze", "Bo", "Bo"),
        ("resilient sphere", "Bo", "Bo"),
    ],
)
def test_a_grapple_ends_when_either_party_is_spirited_away(spell, how, grappled):
    table = arena(ana=knows(spell)).play(f"Ana: end; Orc: grapple {grappled}; 20; 2; until Ana")
    table.has(**{grappled.lower(): "grappled"})
    table.play(f"Ana: cast {spell} {how}").has(**{grappled.lower(): "-grappled"})


def test_a_second_grease_leaves_the_first():
    lines = "19; until Imp; 19; until Ana; Ana: cast grease Imp; 19"
    cast("grease", "Orc", lines).has(orc="grease", imp="grease")


def test_a_death_ward_stops_all_of_a_divine_word_that_would_kill():
    lines = "Orc: cast divine word Bo; 2"
    cast("death ward", "Bo", lines, orc=knows("divine word"), bo={"hp": 15}).has(bo="15, -stunned, -blinded")


def test_a_warding_bond_shares_a_killing_blow():
    cast("warding bond", "Bo", "Orc: hit Bo 60", bo={"hp": 10}).has(bo="dead", ana=70)


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_fist_is_no_magic_weapon(edition):
    cast("magic weapon", "Ana", "Ana: attack Orc; 10; 2", ana={"actions": [FIST]}, **edition).has(orc=98)


def test_resistance_comes_off_what_a_save_has_left():
    lines = "Orc: cast fireball Bo; 19; all 3; 4"
    cast("resistance", "Bo fire", lines, orc=knows("fireball"), **REVISED).has(bo=92)


def test_the_webs_of_2024_catch_only_on_a_turns_first_entering():
    lines = "gm: condition Orc web; 19; gm: clear Orc web; gm: condition Orc web"
    cast("web", "Imp", lines, **REVISED).asks(orc="+attack")


def test_a_blow_that_ends_a_shape_is_told_as_two_wounds_which_add_up():
    lines = "2; Orc: end; Bo: attack Orc extra=12; 19; 8"
    story = told(cast("polymorph", "Orc wolf", lines, orc={"cr": 2}).has(orc=91))
    assert "for 11: 11 → 0" in story
    assert "loses 9 HP: 100 → 91" in story


def test_the_fleeing_can_cast_with_anything_but_their_action():
    mage = knows("shield", "misty step", "cure wounds")
    table = cast("fear", "Orc", "2", orc=mage)
    with pytest.raises(roundlog.Refusal, match="with its action"):
        table.play("Orc: cast cure wounds Orc")
    table.play("Orc: cast misty step; until Bo; Bo: attack Orc; 8").asks(orc="+shield")


def test_what_must_be_seen_does_nothing_in_fog():
    fog = "gm: condition Orc obscured"
    cast("mirror image", "", "Orc: attack Ana", fog).asks(orc="1d20")
    for spell in ("hypnotic pattern", "color spray"):
        cast(spell, "Orc", "", fog).asks(orc="+attack")


def test_faerie_fire_helps_only_an_attacker_who_sees_it():
    lines = "2; gm: condition Orc hiding; until Bo; Bo: attack Orc"
    cast("faerie fire", "Orc", lines).asks(bo="2d20 dis")


def test_what_strikes_at_an_image_neither_splashes_nor_grazes_its_caster():
    cast("mirror image", "", "Orc: cast acid arrow Ana; 20; 2", orc=knows("acid arrow")).asks(bo="+attack")
    orc = {"weapons": ["greatsword"], "masteries": ["greatsword"], "abilities": {"str": 18}}
    cast("mirror image", "", "Orc: attack Ana with=greatsword; 15; 6 6 6", orc=orc, **REVISED).has(ana=100)


def test_dispelling_its_caster_leaves_a_flaming_sphere_to_be_steered():
    lines = "Ana: end; Orc: cast dispel magic Ana"
    cast("flaming sphere", "Imp", lines, orc=knows("dispel magic")).has(ana="steering a flaming sphere")


@pytest.mark.parametrize(
    ("spell", "status"), [("power word kill Bo", "coma"), ("disintegrate Bo; all 1", "dead")]
)
def test_a_death_ward_saves_the_dying_from_a_word_but_not_from_damage(spell, status):
    orc = knows("power word kill", "disintegrate")
    cast("death ward", "Bo", f"Orc: cast {spell}", "gm: hurt Bo 100", orc=orc).has(bo=status)


def test_no_counterspell_is_offered_from_another_plane():
    lines = "15; Orc: cast bless Imp"
    cast("blink", "", lines, ana=knows("blink", "counterspell"), orc=knows("bless")).has(imp="blessed")
