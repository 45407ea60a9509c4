"""The tactics choose from the packs' data, and never cast what cannot work."""

import pytest

from roundlog.odds import simulate

from .arena import SWORD, arena
from support import fight_file, sheet

BRUTE = {"attacks": 3, "actions": [SWORD | {"damage": "2d8+4"}]}


@pytest.mark.parametrize(
    ("spell", "foe", "is_cast"),
    [
        ("fireball", {}, True),
        ("fireball", {"immune": ["fire"]}, False),
        ("blight", {}, True),
        ("blight", {"type": "construct"}, False),
        ("power word kill", {}, True),
        ("power word kill", {"hp": 101}, False),
        ("spirit guardians", {}, True),
        ("conjure animals", {}, True),
        ("hold monster", BRUTE, True),
        ("hold monster", BRUTE | {"immune": ["paralyzed"]}, False),
        ("hypnotic pattern", BRUTE | {"immune": ["charmed"]}, False),
        ("web", BRUTE, True),
        ("fly", {}, False),
    ],
)
def test_a_spell_is_cast_when_it_can_work(spell, foe, is_cast):
    choice = arena({"spells": [spell]}, foe, imp=foe).fight.suggest()
    assert choice.option == (f"cast {spell}" if is_cast else "attack")


def test_a_spell_of_ones_own_needs_no_code():
    spells = {
        "nova": {"level": 1, "area": True, "do": [{"save": "con", "fail": [{"damage": "9d6 radiant"}]}]}
    }
    assert arena({"spells": ["nova"]}, spells=spells).fight.suggest().values["targets"] == ("orc", "imp")


def test_a_granted_action_is_used_and_its_spell_is_not_cast_again():
    table = arena({"spells": ["spiritual weapon"]}).play("Ana: cast spiritual weapon Orc; 2; until Ana")
    assert table.play("Ana: attack Orc; 2").fight.suggest().option == "use spiritual weapon"


def test_nobody_wastes_healing_on_the_undead():
    table = arena({"spells": ["cure wounds"]}, bo={"type": "undead"}).play("gm: hurt Bo 100")
    assert table.fight.suggest().option == "attack"


@pytest.mark.filterwarnings("ignore::roundlog.importers.SheetWarning")
def test_a_simulation_says_which_powers_had_no_part_in_it():
    wizard = sheet("Wiz", "party", 30, slots=[0, 0, 2], spells=["fireball", "fly", "hex"], actions=[])
    found = simulate(
        fight_file("srd5", wizard, sheet("Orc", "foes", traits=[{"name": "Keen Smell"}])), 20, seed=1
    )
    assert [each.unused for each in found.fighters] == [("fly", "hex"), ("Keen Smell",)]


def test_what_is_free_and_unlimited_is_not_done_for_ever():
    table = arena({"actions": [SWORD, {"name": "glare", "cost": "free", "damage": "1"}]})
    assert table.play("Ana: attack Orc; 2").fight.suggest().option == "end"


def test_nobody_takes_a_form_that_only_bars_their_attacks():
    forms = [{"if": f"chose {form}", "apply": {"name": f"{form} form"}} for form in ("man", "wolf")]
    shift = {"name": "shift", "cost": "bonus", "targets": 0, "choices": ["man", "wolf"], "do": forms}
    assert arena({"actions": [SWORD, shift]}).fight.suggest().option == "attack"


HOLD = {"if": "chose grapple", "apply": {"conditions": ["grappled"], "escape": 12}}
HUG = SWORD | {"name": "hug", "choices": ["damage", "grapple"], "do": [HOLD]}


def test_a_simulation_names_what_needs_hiding_a_grapple_or_another_form():
    mottled = {
        "name": "mottled",
        "passive": {"changes": [{"on": "check", "by": "advantage", "if": "stealth"}]},
    }
    traits = [{"name": name} for name in ("nimble escape", "adhesive", "magic resistance")]
    orc = sheet("Orc", "foes", actions=[HUG, mottled], traits=traits)
    found = simulate(fight_file("srd5", sheet("Ana", "party"), orc), 5, seed=1)
    assert set(found.fighters[1].unused) == {"hug (grapple)", "mottled", "nimble escape", "adhesive"}


def test_an_attack_that_is_made_only_as_a_legendary_action_is_used():
    tail = {"name": "tail", "to_hit": 0, "damage": "1"}
    actions = [SWORD, tail, {"name": "swipe", "cost": "legendary", "does": "tail"}]
    orc = sheet("Orc", "foes", 50, actions=actions, legendary=3)
    assert simulate(fight_file("srd5", sheet("Ana", "party", 50), orc), 5, seed=1).fighters[1].unused == ()


@pytest.mark.parametrize(("immune", "way"), [([], "radiant"), (["radiant"], "necrotic")])
def test_what_can_heal_or_harm_is_used_to_harm_a_foe(immune, way):
    cleric = {"class": "cleric", "level": 8, "abilities": {"wis": 18}, "actions": None}
    foe = {"immune": immune, "type": "humanoid"}
    choice = arena(cleric, foe, imp=foe, options={"edition": 2024}).fight.suggest()
    assert (choice.option, choice.values["as"]) == ("use divine spark", way)


def test_a_quick_cure_goes_to_a_dying_ally_before_its_owner():
    table = arena({"class": "paladin", "level": 2}, options={"edition": 2024})
    choice = table.play("gm: hurt Ana 60; gm: hurt Bo 100").fight.suggest()
    assert (choice.option, choice.values["target"]) == ("use lay on hands", "bo")


SHAKY = {"level": 1, "rounds": 10, "rolls": {"attack": "-1d4"}}


@pytest.mark.parametrize(("spell", "is_cast"), [("haste", True), ("gaseous form", False), ("shaky", False)])
def test_an_ally_is_given_nothing_that_holds_them_back(spell, is_cast):
    table = arena({"spells": [spell]}, bo=BRUTE, spells={"shaky": SHAKY})
    assert table.fight.suggest().option == (f"cast {spell}" if is_cast else "attack")


@pytest.mark.parametrize(
    ("spell", "edition", "is_cast"),
    [
        ("conjure elemental", 2014, False),
        ("conjure elemental", 2024, True),
        ("create undead", 2024, False),
        ("tsunami", 2024, False),
        ("heat metal", 2014, False),
        ("spike growth", 2014, False),
    ],
)
def test_nothing_is_cast_that_needs_minutes_or_metal_or_a_foe_to_move(spell, edition, is_cast):
    choice = arena({"spells": [spell]}, options={"edition": edition}).fight.suggest()
    assert choice.option == (f"cast {spell}" if is_cast else "attack")


FIREPROOF = {"immune": ["fire"]}
ABSORBING = {
    "name": "fire absorption",
    "when": "would be damaged",
    "if": "fire",
    "targets": 0,
    "passive": {"immune": ["fire"]},
    "do": [{"heal": "dealt_fire", "to": "self"}],
}
GOLEM = {"actions": [SWORD, ABSORBING]}


@pytest.mark.parametrize("spell", ["fireball", "wall of fire", "flaming sphere"])
@pytest.mark.parametrize(("fireproof", "other"), [("orc", "imp"), ("imp", "orc")])
def test_an_area_leaves_out_whoever_is_immune_to_it(spell, fireproof, other):
    choice = arena({"spells": [spell], "actions": []}, **{fireproof: FIREPROOF}).fight.suggest()
    assert (choice.option, choice.values["targets"]) == (f"cast {spell}", (other,))


def test_a_zone_is_not_brought_to_bear_on_one_whom_it_heals():
    table = arena({"spells": ["flaming sphere"]}, GOLEM).play("Ana: cast flaming sphere; until Ana")
    assert table.fight.suggest().values["targets"] == ("imp",)


@pytest.mark.parametrize(("foe", "answer"), [({}, "hellish rebuke"), (FIREPROOF, "take")])
def test_no_slot_is_spent_to_rebuke_the_immune(foe, answer):
    table = arena({"spells": ["hellish rebuke"]}, foe).play("Ana: end; Orc: attack Ana; 15; 4")
    assert table.fight.suggest().option.endswith(answer)


def test_a_weapon_is_turned_on_a_foe_whom_it_can_hurt():
    assert arena(orc={"immune": ["nonmagical slashing"]}).fight.suggest().values["foe"] == "imp"


def test_a_second_weapon_is_not_swung_at_the_banished():
    knives = [SWORD | {"name": name, "properties": ["light"]} for name in ("dirk", "knife")]
    table = arena({"actions": knives}).play("Ana: attack Imp; 2; gm: condition Orc banished")
    assert table.fight.suggest().values["foe"] == "imp"
    assert table.play("gm: condition Imp banished").fight.suggest().option == "end"


@pytest.mark.parametrize("is_dead", [False, True])
def test_jaws_let_go_of_the_fallen_to_bite_someone_who_is_up(is_dead):
    bite = SWORD | {"name": "bite", "only": "others_held < 1", "condition": "grappled", "escape": 12}
    table = arena(orc={"actions": [bite]}).play("Ana: end; Orc: attack Bo; 15; 4; until Orc")
    table.play("gm: kill Bo" if is_dead else "gm: hurt Bo 96")
    if not is_dead:
        table.fight.do(table.fight.suggest())
    choice = table.fight.suggest()
    assert (choice.option, choice.values["foe"]) == ("attack", "ana")


@pytest.mark.parametrize(("edition", "option"), [(2014, "attack"), (2024, "cast command")])
def test_a_command_is_given_only_where_it_needs_no_shared_language(edition, option):
    table = arena({"spells": ["command"]}, BRUTE, options={"edition": edition})
    assert table.fight.suggest().option == option


def test_no_blow_is_struck_that_would_heal_a_foe():
    torch = SWORD | {"damage": "1d8 fire"}
    assert arena({"actions": [torch]}, GOLEM, imp=GOLEM).fight.suggest().option == "end"


@pytest.mark.filterwarnings("ignore::roundlog.importers.SheetWarning")
def test_what_had_a_part_in_a_simulation_is_not_called_unused():
    monk = sheet("Ana", "party", 200, level=2, weapons=["unarmed strike"], **{"class": "monk"})
    spike = {"name": "spike (level 2)", "does": "magic missile", "level": 2, "uses": 1}
    jab = spike | {"name": "jab", "cost": "legendary"}
    mist = {"name": "Misty Escape", "left": "It must reach its tomb."}
    actions = [SWORD | {"damage": "20"}, spike, jab]
    vampire = sheet("Vlad", "foes", 30, traits=[mist], actions=actions, legendary=1)
    found = simulate(fight_file("srd5", monk, vampire) | {"options": {"edition": 2024}}, 3, seed=1)
    assert "monk's focus" not in found.fighters[0].unused
    assert found.fighters[1].unused == ("Misty Escape (the GM's part)",)


BERSERKER = {"class": "barbarian", "level": 3, "subclass": "berserker"}
DRAGONBORN = {"class": "barbarian", "level": 5, "species": "red dragonborn"}
PROOF = {"immune": ["slashing"]}


def test_a_bite_goes_to_a_foe_whom_it_can_wound_and_not_only_trip():
    bite = SWORD | {"save": "str", "dc": 11, "condition": "prone"}
    assert arena({"actions": [bite]}, PROOF).fight.suggest().values["foe"] == "imp"


def test_a_mark_goes_on_the_foe_who_will_be_attacked():
    table = arena({"spells": ["hunter's mark"]}, PROOF)
    table.fight.do(table.fight.suggest())
    table.has(imp="marked", orc="-marked")


def test_a_rage_is_not_thrown_away_for_a_breath():
    breath = {"name": "breath", "area": True, "save": "dex", "dc": 15, "damage": "9d6 fire"}
    table = arena(BERSERKER | {"actions": [SWORD, breath]})
    assert table.play("Ana: use rage").fight.suggest().option == "attack"


def test_nobody_rages_with_no_foe_in_reach():
    table = arena(BERSERKER, bo={"spells": ["banishment"]})
    table.play("gm: hurt Imp 100; until Bo; Bo: cast banishment Orc; 1; until Ana")
    assert table.fight.suggest().option == "end"


def test_a_frenzy_is_paid_for_with_its_attack():
    table = arena(BERSERKER).play("Ana: use frenzy; Ana: attack Orc; 2; until Ana; Ana: attack Orc; 2")
    assert table.fight.suggest().option == "use frenzied attack"


def test_wings_do_not_take_the_place_of_a_rage_and_a_breath_takes_that_of_a_harmless_blow():
    table = arena(DRAGONBORN, PROOF, imp=PROOF, options={"edition": 2024})
    assert table.fight.suggest().option == "use rage"
    assert table.play("Ana: use rage").fight.suggest().option.startswith("use breath weapon")


def test_a_zone_is_not_moved_onto_someone_whom_the_spell_cannot_affect():
    table = arena({"spells": ["cloudkill"]}, imp={"features": ["limited magic immunity"]})
    table.play("Ana: cast cloudkill Orc; gm: hurt Orc 100; until Bo; until Ana")
    assert table.fight.suggest().option == "attack"


def test_a_tendril_is_not_spent_on_someone_who_is_held_already():
    tendril = {"name": "tendril", "to_hit": 5, "effect": {"conditions": ["grappled"], "escape": 15}}
    table = arena({"actions": [tendril], "attacks": 3}).play("Ana: attack Orc; 15")
    assert table.fight.suggest().values["foe"] == "imp"
    assert table.play("Ana: attack Imp; 15").fight.suggest().option == "end"


@pytest.mark.parametrize(
    ("edition", "kind", "is_cast"),
    [(2014, "construct", False), (2024, "construct", False), (2024, "giant", True)],
)
def test_flesh_to_stone_is_not_cast_at_a_golem(edition, kind, is_cast):
    foe = {"type": kind, "attacks": 3, "actions": [SWORD | {"damage": "6d8"}]}
    table = arena({"spells": ["flesh to stone"]}, foe, imp=foe, options={"edition": edition})
    assert table.fight.suggest().option == ("cast flesh to stone" if is_cast else "attack")


def test_an_evoker_overchannels_only_while_it_does_them_no_harm():
    evoker = {"class": "wizard", "level": 14, "subclass": "evocation", "spells": ["magic missile"]}
    table = arena(evoker).play("Ana: cast magic missile Orc")
    assert "overchannel" in table.fight.suggest().option
    table.fight.do(table.fight.suggest())
    table.play("until Bo; until Ana; Ana: cast magic missile Orc")
    assert table.fight.suggest().option == "allow"


def test_a_simulation_names_the_part_of_an_attack_that_is_left_to_the_gm():
    drain = SWORD | {"name": "Drain", "text": "It chills. [Left to the GM: The target grows weaker.]"}
    sides = sheet("Ana", "party", 90, actions=[SWORD]), sheet("Shade", "foes", 30, actions=[drain])
    found = simulate(fight_file("srd5", *sides), 2, seed=1)
    assert found.fighters[1].unused == ("Drain (the GM's part)",)


@pytest.mark.parametrize(
    ("spell", "is_cast"), [("hold monster", False), ("disintegrate", False), ("harm", True)]
)
def test_a_foe_who_always_saves_draws_only_spells_that_hurt_on_a_success(spell, is_cast):
    proof = {"name": "proof", "passive": {"changes": [{"on": "save", "by": "succeed", "if": "magical"}]}}
    foe = BRUTE | {"actions": [*BRUTE["actions"], proof]}
    choice = arena({"spells": [spell]}, foe, imp=foe).fight.suggest()
    assert choice.option == (f"cast {spell}" if is_cast else "attack")


def _with_bo_dominated(ana=(), bo=()):
    table = arena(ana, {"spells": ["dominate person"]}, bo)
    return table.play("until Orc; Orc: cast dominate person Bo; all 1; until Bo")


def test_a_dominated_evoker_throws_no_fireball_that_would_spare_its_target():
    table = _with_bo_dominated(bo={"spells": ["fireball"], "features": ["sculpt spells"]})
    assert table.fight.suggest().option == "attack"


@pytest.mark.parametrize("spell", ["bless", "conjure animals"])
def test_the_dominated_do_not_help_their_old_side(spell):
    table = _with_bo_dominated({"attacks": 4, "actions": [SWORD | {"damage": "6d8"}]}, {"spells": [spell]})
    assert table.fight.suggest().option == "attack"


def test_a_dominated_friend_is_not_hasted():
    table = _with_bo_dominated({"spells": ["haste"]}, {"attacks": 4, "actions": [SWORD | {"damage": "6d8"}]})
    assert table.play("until Ana").fight.suggest().values == {"target": "ana"}
