"""Degrees of success, rule by rule. Every die is rolled at the table, so each face is in the test."""

import pytest

from support import asked, fight_file, fighter, play, refused, sheet, worked

WEAPON_TABLE = {
    1: ["claws", "foil", "hands", "short bow"],
    2: [
        *(
            "blade",
            "club",
            "cudgel",
            "cutlass",
            "dagger",
            "hooves",
            "horns",
            "long bow",
            "repeating crossbow",
        ),
        *("short sword", "sling", "spear", "sporting bow", "teeth", "thrasher"),
    ],
    3: [
        *(
            "bastard sword",
            "bayonet",
            "carbine",
            "halberd",
            "military crossbow",
            "pike",
            "pistol",
            "revolver",
        ),
        *("rifle", "stinger", "sub-machine gun"),
    ],
    4: ["broadsword", "laser carbine", "shotgun"],
    5: ["laser rifle"],
}
RANGED = ("bow", "sling", "carbine", "pistol", "revolver", "rifle", "gun")


@pytest.fixture
def duel(log):
    """Jaun against Bili, with Jaun to act."""

    def start(bili=(), options=(), **jaun):
        sheets = sheet("Jaun", "east") | jaun, sheet("Bili", "west", 20) | dict(bili)
        fight = log.start(fight_file("degrees", *sheets, options=dict(options)))
        play(fight, "Jaun: roll 2; Bili: roll 1")
        return fight

    return start


def test_everyone_rolls_awareness_each_round_and_ties_go_in_file_order(log):
    sheets = sheet("Jaun", "east"), sheet("Bili", "west", awareness="d10"), sheet("Cora", "east")
    fight = log.start(fight_file("degrees", *sheets))
    assert asked(fight) == {"jaun": [6], "bili": [10], "cora": [6]}
    play(fight, "Cora: roll 3; Jaun: roll 3; Bili: roll 9")
    assert fight.status().order == ("bili", "jaun", "cora")
    play(fight, "Bili: pass; Jaun: pass; Cora: pass; Cora: roll 5; Jaun: roll 3; Bili: roll 3")
    assert fight.status().order == ("cora", "jaun", "bili")


@pytest.mark.parametrize(
    ("armour", "choices"), [("none", ["take", "dodge"]), ("d8", ["take", "dodge", "armour"])]
)
def test_the_target_chooses_a_defence_before_any_roll(duel, armour, choices):
    fight = duel(bili={"armour": armour})
    play(fight, "Jaun: attack Bili")
    assert asked(fight) == {"bili": choices}


@pytest.mark.parametrize(("face", "loss"), [(3, 0), (4, 1), (5, 2), (7, 6)])
def test_with_no_defence_each_point_over_four_is_a_degree_and_a_hit_does_at_least_one(duel, face, loss):
    fight = duel(melee="d8", weapons=["short sword"])
    play(fight, f"Jaun: attack Bili; Bili: take; Jaun: roll {face}")
    assert fighter(fight, "bili").hp == 20 - loss


@pytest.mark.parametrize(("face", "loss"), [(3, 0), (4, 1), (5, 3), (7, 7)])
def test_house_rule_the_least_point_is_added_to_every_hit(duel, face, loss):
    fight = duel(melee="d8", weapons=["short sword"], options={"minimum": "added"})
    play(fight, f"Jaun: attack Bili; Bili: take; Jaun: roll {face}")
    assert fighter(fight, "bili").hp == 20 - loss


@pytest.mark.parametrize(("defence", "die"), [("dodge", 8), ("armour", 10)])
@pytest.mark.parametrize(("attack", "number", "loss"), [(3, 1, 2), (6, 7, 0), (5, 5, 1)])
def test_a_rolled_defence_replaces_four_even_if_lower(duel, defence, die, attack, number, loss):
    fight = duel(bili={"coordination": "d8", "armour": "d10"})
    play(fight, f"Jaun: attack Bili; Bili: {defence}")
    assert asked(fight) == {"jaun": [6], "bili": [die]}
    play(fight, f"Bili: roll {number}; Jaun: roll {attack}")
    assert fighter(fight, "bili").hp == 20 - loss


def test_a_rolled_defence_serves_for_one_attack(duel):
    fight = duel()
    play(fight, "Jaun: attack Bili; Bili: dodge; Bili: roll 6; Jaun: roll 5; Bili: pass")
    play(fight, "Jaun: roll 2; Bili: roll 1; Jaun: attack Bili; Bili: take; Jaun: roll 5")
    assert fighter(fight, "bili").hp == 19


@pytest.mark.parametrize(("weapon", "times"), [(name, n) for n, row in WEAPON_TABLE.items() for name in row])
def test_the_weapon_table(duel, weapon, times):
    fight = duel(melee="d8", coordination="d10", weapons=[weapon])
    play(fight, "Jaun: attack Bili; Bili: take")
    assert asked(fight) == {"jaun": [10 if weapon.endswith(RANGED) else 8]}
    play(fight, "Jaun: roll 7")
    assert fighter(fight, "bili").hp == 20 - 3 * times


def test_a_weapon_of_your_own_gives_its_multiplier(duel):
    fight = duel(coordination="d20", weapons=["foil", {"name": "harpoon", "multiplier": 6, "ranged": True}])
    play(fight, "Jaun: attack Bili with=harpoon; Bili: take")
    assert asked(fight) == {"jaun": [20]}
    assert "Bili loses 12 HP (2 degrees × 6): 20 → 8" in worked(fight, "Jaun: roll 6")


def test_a_fighter_with_no_weapons_has_hands(duel):
    assert play(duel(weapons=[]), "Jaun: attack Bili") == ["Jaun attacks Bili with hands"]


def test_a_fighter_is_out_at_zero(duel):
    fight = duel(bili={"hp": 2})
    play(fight, "Jaun: attack Bili; Bili: take; Jaun: roll 6")
    assert (fighter(fight, "bili").status, fight.status().winner) == ("out", "east")


@pytest.mark.parametrize(
    "attribute", ["melee", "coordination", "brawn", "fortitude", "intellect", "awareness", "willpower"]
)
def test_the_gm_can_call_for_a_roll_of_any_attribute(duel, attribute):
    fight = duel(bili={attribute: "d12"})
    play(fight, f"gm: roll Bili {attribute}")
    assert asked(fight)["bili"] == [12]


@pytest.mark.parametrize(("melee", "steps", "die"), [("d6", 1, 8), ("d12", 1, 12), ("d20", -1, 12)])
def test_the_gm_can_step_a_die(duel, melee, steps, die):
    fight = duel(melee=melee)
    play(fight, f"gm: modifier Jaun attack steps={steps}; Jaun: attack Bili; Bili: take")
    assert asked(fight) == {"jaun": [die]}


def test_armour_that_is_lost_before_its_roll_leaves_four_to_reach(duel):
    fight = duel(bili={"armour": "d10"})
    play(fight, "Jaun: attack Bili; Bili: armour; Jaun: roll 6; gm: edit Bili armour=none")
    assert fighter(fight, "bili").hp == 18


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"melee": "d7"}, "Jaun, melee: .*d4, d6, d8, d10, d12 or d20"),
        ({"armour": "plate"}, "Jaun, armour: .*none"),
        ({"weapons": ["shotgnu"]}, "Jaun, weapons 1: .*Did you mean shotgun.*thrasher.*multiplier"),
        ({"weapons": [{"name": "maul"}]}, "Jaun, weapons 1, multiplier: it is missing"),
        ({"weapons": ["club", {"name": "Club", "multiplier": 3}]}, "Jaun, weapons: each needs a name"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_fighter_the_field_and_what_is_allowed(duel, fields, fault):
    with refused("bad_fight_file") as caught:
        duel(**fields)
    caught.match(fault)
