"""Rerolls of one die, what gear brings with it, and the lesser moves, in both editions."""

import pytest

import roundlog

from .arena import Arena, arena

REVISED = {"options": {"edition": 2024}}
in_both = pytest.mark.parametrize("rules", [{}, REVISED], ids=["2014", "2024"])
HUMAN = {"features": ["resourceful"]}


def hero(name, level, *features, **sheet):
    return {"class": name, "level": level, "features": features, "actions": [], **sheet}


@in_both
def test_a_halfling_rerolls_only_one_of_two_ones(rules):
    lucky = {"features": ["halfling luck"]}
    arena(lucky, **rules).play("Ana: attack Orc adv; 1 1").asks(ana="1d20").play("15; 4").has(orc=96)
    arena(lucky, **rules).play("Ana: attack Orc dis; 1 1; 20").has(orc=100).asks(orc="+attack")


@pytest.mark.parametrize(
    ("edge", "faces", "again", "hp"),
    [("dis", "2 15", 12, 96), ("dis", "2 3", 20, 100), ("adv", "2 3", 12, 96), ("adv", "2 3", 20, 92)],
)
def test_heroic_inspiration_rerolls_one_die_and_the_other_stands(edge, faces, again, hp):
    fight = arena(HUMAN, **REVISED).play(f"Ana: attack Orc {edge}; {faces}; Ana: resourceful")
    fight.asks(ana="1d20").play(f"{again}; {'all 4' * (hp < 100)}").has(orc=hp)


@pytest.mark.parametrize(("again", "held"), [(8, "-prone"), (7, "prone")])
def test_a_blessing_and_a_modifier_count_once_in_a_save_that_is_rerolled(again, held):
    fight = arena(HUMAN, **REVISED).play("gm: condition Ana blessed; gm: modifier Ana save +1")
    fight.play("gm: save Ana dex 12 condition=prone; 2 3; Ana: resourceful").asks(ana="1d20")
    fight.play(str(again)).has(ana=held)


def test_one_die_of_a_death_save_can_be_rerolled():
    fight = arena(bo=HUMAN, **REVISED).play("gm: condition Bo blessed; gm: hurt Bo 100; Ana: end; Orc: end")
    fight.play("2 3; Bo: resourceful").asks(bo="1d20").play("20").has(bo="1, up")


@pytest.mark.parametrize(("weapon", "hp"), [("greatsword", 100), ("+1 greatsword", 97)])
def test_a_graze_is_resisted_as_its_weapon_would_be(weapon, hp):
    sheet = hero("fighter", 1, weapons=[weapon], masteries=["greatsword"], abilities={"str": 16})
    arena(sheet, orc={"immune": ["nonmagical slashing"]}, **REVISED).play("Ana: attack Orc; 2").has(orc=hp)


@in_both
@pytest.mark.parametrize(
    ("armor", "dice"), [("+1 half plate", "2d20 dis"), ("breastplate", "1d20"), ("mithral plate", "1d20")]
)
def test_noisy_armour_hampers_stealth(armor, dice, rules):
    arena(hero("fighter", 1, armor=[armor]), **rules).play("Ana: hide").asks(ana=dice)


def test_a_heavy_weapon_hampers_a_hero_who_is_written_as_small():
    arena(hero("fighter", 1, size="Small", weapons=["maul"])).play("Ana: attack Orc").asks(ana="2d20 dis")


def test_a_frenzied_attack_can_be_made_in_two_hands_and_with_advantage():
    fight = arena(hero("barbarian", 3, subclass="berserker", weapons=["battleaxe"]))
    fight.play("Ana: use frenzy; Ana: attack Orc; 2; until Ana; Ana: use frenzied attack Orc two_handed adv")
    fight.asks(ana="2d20 adv").play("15 2").asks(ana="1d10")


def test_the_deaf_are_not_inspired():
    fight = arena(hero("bard", 1)).play("gm: condition Bo deafened; Ana: use bardic inspiration Bo")
    fight.has(bo="-inspired")


def test_an_incapacitated_barbarian_is_surprised_after_all():
    plain = {"hp": 9, "ac": 9}
    sheets = [
        {"name": "Orc", "side": "foes"} | plain,
        hero("barbarian", 7, **plain, side="party") | {"name": "Bo"},
    ]
    fight = roundlog.open(":memory:").start(
        {"rules": "srd5", "dice": "table", "fighters": sheets, "surprised": ["Bo"]}
    )
    Arena(fight).play("gm: condition Bo stunned; Orc: roll final=20; Bo: roll final=1").has(bo="surprised")


def test_an_eldritch_smite_comes_once_a_turn_and_topples():
    sheet = hero("warlock", 5, "thirsting blade", "eldritch smite", weapons=["mace"])
    fight = arena(sheet, **REVISED).play("Ana: attack Orc; 15; Ana: add eldritch smite; 1; all 1")
    fight.has(orc="95, prone", ana="level 3 slots=1").play("Ana: attack Orc; 15 15").asks(ana="1d6")


@in_both
@pytest.mark.parametrize(("face", "status"), [(10, "stable"), (9, "coma")])
def test_first_aid_takes_an_action_and_a_check_of_10(face, status, rules):
    fight = arena(**rules).play(f"gm: hurt Bo 100; Ana: first aid Bo; {face}")
    fight.has(bo=f"0, {status}").asks(orc="+attack")


def test_first_aid_wakes_someone_who_was_knocked_out_in_2024():
    fight = arena(orc={"hp": 3}, **REVISED).play("Ana: attack Orc nonlethal; 15; 4").has(orc="1, stable")
    fight.play("Bo: first aid Orc; 10").has(orc="1, up, prone")


@pytest.mark.parametrize("wait", ["", "until Ana"], ids=["in another's turn", "in its own"])
def test_a_grappler_can_let_go_at_any_time(wait):
    fight = arena().play("Ana: grapple Orc; 15; 2").has(orc="grappled")
    fight.play(f"{wait}; Ana: release Orc").has(orc="-grappled")
    fight.asks(**{"ana" if wait else "orc": "+attack"})
    with pytest.raises(roundlog.Refusal):
        fight.play("Ana: release Orc")


def test_a_caster_can_stop_concentrating():
    fight = arena({"spells": ["bless"]}).play("Ana: cast bless Bo").has(bo="blessed")
    fight.play("Ana: stop concentrating").has(ana="-concentrating", bo="-blessed")


@pytest.mark.parametrize(
    ("line", "told", "stakes"),
    [
        (
            "save Ana int 12 condition=prone",
            "that Ana must make an Intelligence save against DC 12",
            " (condition: prone)",
        ),
        ("spend Ana, Bo reaction", "for Ana and Bo that each spends their reaction", ""),
    ],
)
def test_a_word_of_these_rules_is_told_plainly(line, told, stakes):
    fight = arena().play(f"gm: {line}").fight
    assert fight.story().blows[-1].text == f"The GM rules {told}{stakes}"
    assert fight.story(viewer="players").blows[-1].text == f"The GM rules {told}"
