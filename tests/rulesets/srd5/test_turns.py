"""The rest of a turn, and what a table can say in place of a sheet."""

import pytest

from roundlog import Seat
from roundlog.campaign import Party
from roundlog.importers import SheetWarning

from .arena import SWORD, arena, cast
from support import refused

DAGGER = {"name": "dagger", "to_hit": 5, "damage": "1d4+3 piercing", "properties": ["light", "thrown"]}
KNIFER = {"actions": [DAGGER], "abilities": {"str": 16}}
SMITER = {"features": ["divine smite"], "slots": [4], "attacks": 3}


@pytest.mark.parametrize(("theirs", "state"), [(14, "grappled"), (15, "-grappled")])
def test_a_tied_contest_leaves_things_as_they_were(theirs, state):
    arena().play(f"Ana: grapple Orc; 15; {theirs}").has(orc=state)


def test_a_shove_takes_the_place_of_one_attack():
    arena({"attacks": 2}).play("Ana: shove Orc; 15; 3").has(orc="prone").asks(ana="+attack -dodge")


def test_nobody_grapples_what_is_two_sizes_larger():
    table = arena(orc={"size": "huge"})
    with refused("illegal_option", "too large"):
        table.play("Ana: grapple Orc")
    table.asks(ana="+attack").play("Ana: grapple Orc free; 15; 3").has(orc="grappled")


def test_a_grapple_ends_when_the_grappler_is_stunned():
    arena().play("Ana: grapple Orc; 15; 3; gm: condition Ana stunned").has(orc="-grappled")


def test_hiding_beats_passive_perception_and_ends_with_an_attack():
    arena(orc={"skills": {"perception": 4}}).play("Ana: hide; 13").has(ana="-hiding")
    table = arena().play("Ana: hide; 13; until Ana; Ana: attack Orc").asks(ana="2d20 adv")
    table.play("1 1").has(ana="-hiding")


def test_the_help_action_needs_an_ally():
    with refused("illegal_value", "needs its ally"):
        arena().play("Ana: help")
    arena().play("Ana: help Bo; until Bo; Bo: attack Orc").asks(bo="2d20 adv")


def test_the_off_hand_adds_no_modifier():
    arena(KNIFER).play("Ana: attack Orc; 10; 2; Ana: offhand Orc; 10; 2").has(orc=93).asks(orc="+attack")


def test_a_thrown_weapon_is_no_critical_hit_on_the_paralysed():
    arena(KNIFER).play("gm: condition Orc paralyzed; Ana: attack Orc ranged; 10 10").asks(ana="1d4")


def test_a_melee_blow_can_knock_out():
    arena(orc={"hp": 3}).play("Ana: attack Orc nonlethal; 10; 8").has(orc="0, stable")


def test_a_multiattack_may_be_either_of_two_routines():
    claw, bow = SWORD | {"name": "claw"}, SWORD | {"name": "bow", "ranged": True}
    beast = {
        "actions": [SWORD, claw, bow],
        "multiattack": ["sword", "claw"],
        "multiattacks": [["ranged"] * 3],
    }
    arena(beast).play("Ana: attack Orc with=claw; 2").asks(ana="+use sword -use claw -use bow")
    arena(beast).play("Ana: attack Orc with=bow; 2; Ana: attack Orc; 2").asks(ana="+use bow -use sword")


def test_rays_go_where_they_are_sent():
    cast("scorching ray", "Imp, Orc, Orc", "10; 1 1; 10; 2 2; 10; 3 3").has(imp=98, orc=90)
    cast("magic missile", "Imp, Orc, Orc", "1; 2 2").has(imp=98, orc=94)


@pytest.mark.parametrize(
    ("setting", "line", "reason"),
    [
        ("gm: condition Ana fleeing", "attack Orc", "Ana cannot attack with its action."),
        ("gm: condition Ana charmed from=Orc", "cast fire bolt Orc", "cannot bring itself to harm Orc"),
        ("gm: condition Ana dominated from=Imp", "attack Orc", "to harm Imp or anyone on that side"),
        ("Ana: cast misty step", "cast guiding bolt Orc", "only an action's cantrip"),
        ('gm: spend Ana "level 1 slots" 2', "cast guiding bolt Orc", None),
    ],
)
def test_what_is_forbidden_is_refused_with_its_reason_and_allowed_when_free(setting, line, reason):
    caster = {"spells": ["fire bolt", "misty step", "guiding bolt"], "slots": [2, 1] if reason else [2]}
    table = arena(caster).play(setting)
    with refused("illegal_option", reason or "has no slot for guiding bolt"):
        table.play(f"Ana: {line}")
    table.play(f"Ana: {line} free; 10; all 1")
    assert table.fighter("orc").hp < 100


def test_a_free_deed_is_carried_over_a_ruling():
    table = arena().play("gm: condition Ana fleeing; Ana: attack Orc free; 10; 4; gm: bonus r1 +1")
    table.has(orc=96)


def test_an_unknown_spell_is_a_warning_with_its_near_match():
    with pytest.warns(SheetWarning, match='Ana: The spell "firebal" .* Did you mean "fireball"'):
        arena({"spells": ["firebal"]}).asks(ana="+cast firebal")


def test_what_was_said_of_a_spell_can_be_kept():
    table = arena({"slots": [0, 2]})
    table.play('Ana: cast "acid rain" Orc level=2 save=dex damage="2d6 acid" half keep; 13; 4 4')
    table.play("until Ana; Ana: cast acid rain Orc, Imp; 2; 13; 4 4").has(
        orc=88, imp=96, ana="level 2 slots=0"
    )


def test_a_spell_known_only_by_name_keeps_its_level_and_concentration():
    table = cast("wind wall", 'Orc save=str damage="3d8 bludgeoning" half', "2; 1 2 3")
    table.has(orc=94, ana="level 3 slots=1, concentrating")


def test_a_spell_by_what_it_does_can_be_countered():
    table = arena({"slots": [1]}, {"spells": ["counterspell"]})
    table.play("Ana: cast hex Orc level=1 condition=hexed concentration; Orc: counterspell").has(orc="-hexed")


def test_a_slip_for_a_spell_on_the_sheet_is_not_cast_as_another():
    with refused("illegal_value", "firebal"):
        arena({"spells": ["fireball"]}).play("Ana: cast firebal Orc level=3")


def test_a_fight_file_has_spells_and_features_of_its_own():
    spells = {"frost lance": {"level": 1, "to_hit": "spell", "damage": "2d8 cold", "upcast": "1d8"}}
    features = {"thick hide": {"passive": {"resist": ["cold"]}}}
    table = cast(
        "frost lance",
        "Orc level=2",
        "10; 2 2 2",
        orc={"features": ["thick hide"]},
        spells=spells,
        features=features,
    )
    table.has(orc=97)
    [lance] = table.fight.stat_blocks("Ana")["ana"].sections[-1].entries
    assert lance.figures == "level 1 · +5 · 2d8 cold"


@pytest.mark.parametrize(
    ("entry", "saying"),
    [
        ({"damage": "2d8"}, "needs its `level`"),
        ({"level": 1, "do": [{"damage": "1d6", "heal": "2"}]}, "a part does one thing"),
        ({"level": 1, "only": "undaed"}, 'Did you mean "undead"?'),
        ({"level": 1, "effect": {"changes": [{"on": "save", "by": "lots"}]}}, "cannot change a roll of save"),
        ({"level": 1, "heal": "1d8+wisdom"}, "a number or dice"),
        ({"level": 1, "heal": "{level 1:2:3}"}, "a number or dice"),
    ],
)
def test_an_entry_of_ones_own_is_checked(entry, saying):
    with refused("bad_fight_file", saying):
        arena(spells={"mine": entry})


def test_a_rider_can_be_set_to_always_never_or_ask_from_its_own_prompt():
    table = arena(SMITER).play("Ana: attack Orc; 10; Ana: always divine smite; 1; 1 1").has(orc=97)
    table.play("Ana: never divine smite; Ana: attack Orc; 10; 1").has(orc=96, ana="level 1 slots=3")
    table.play("Ana: always ask divine smite; Ana: attack Orc; 10").asks(ana="+add divine smite +pass")


def test_setting_one_reaction_leaves_the_others():
    table = arena({"spells": ["shield", "counterspell"]}).play("Ana: always shield; Ana: never counterspell")
    assert set(table.fighter("ana").always) == {"shield", "never counterspell"}


@pytest.mark.parametrize(
    ("orc", "rolls"), [({}, "9"), ({"resist": ["fire"]}, "7; 4"), ({"secret": True}, "5; 4")]
)
def test_a_total_is_asked_for_once_unless_the_kinds_may_differ(orc, rolls):
    flaming = {"actions": [SWORD | {"damage": "1d8 slashing plus 1d6 fire"}]}
    arena(flaming, orc).play(f"gm: dice Ana totals; Ana: attack Orc; 17; {rolls}").has(orc=91)


def test_a_natural_20_with_a_total_is_a_critical_hit():
    arena().play("Ana: attack Orc; Ana: roll final=25 natural=20").asks(ana="2d8")


def test_a_settled_blow_is_an_attack_that_spends_nothing():
    table = arena(orc={"immune": ["unsilvered slashing"]})
    table.play("Ana: hit Orc 9 slashing; Ana: hit Orc 7 slashing silvered; Ana: miss Imp")
    table.has(orc=93).asks(ana="+attack")


def reminders(table):
    return " ".join(each.text for each in table.fight.status().reminders)


def test_the_gm_is_reminded_of_legendary_actions_until_one_is_taken():
    drake = {"legendary": 3, "actions": [SWORD, {"name": "swipe", "cost": "legendary", "does": "sword"}]}
    table = arena(orc=drake)
    assert "Orc has 3 legendary actions left" in reminders(table)
    assert reminders(table.play("Orc: use swipe Ana; 2")) == ""


def test_a_lair_acts_once_a_round_after_initiative_20():
    table = arena(orc={"actions": [{"name": "tremor", "cost": "lair", "damage": "3"}]})
    assert reminders(table) == ""
    assert "lair acts" in reminders(table.play("until Imp"))
    assert reminders(table.play("Orc: use tremor Ana").has(ana=97)) == ""


def test_a_zone_holds_whom_its_owner_names_and_the_gm_is_reminded_of_the_rest():
    table = cast("spirit guardians", "Imp")
    [reminder] = table.fight.status().reminders
    table.play(f"{reminder.command}; 2; all 1").has(orc="97, spirit guardians")
    table.play("Ana: zone spirit guardians Orc").has(imp="-spirit guardians", orc=97)


def test_a_shape_and_a_summons_do_not_follow_a_hero_into_the_next_fight(log):
    party = Party(log)
    caster = {"name": "Ana", "hp": 30, "ac": 12, "level": 5, "slots": [0, 0, 1, 1], "initiative": 99}
    party.add([caster | {"spells": ["polymorph", "animate dead"]}], rules="srd5")
    foes = [{"name": "Orc", "side": "foes", "hp": 9, "ac": 9, "initiative": -99}]
    fight = log.start({"rules": "srd5", "party": True, "fighters": foes}, seed=1)
    for line in (
        "gm: hurt Ana 4",
        "Ana: cast animate dead zombie free",
        "Ana: cast polymorph Ana wolf",
        "gm: kill Orc",
    ):
        fight.do(line)
    [ana] = party.characters()
    assert (ana.hp, ana.max_hp, ana.conditions) == (26, 30, ())


def test_what_follows_a_hit_gains_no_second_rage_or_extra():
    bite = SWORD | {"do": [{"say": "reels"}, {"damage": "1d4 acid"}]}
    table = arena({"actions": [bite], "features": ["rage"]})
    table.play('Ana: use rage; Ana: attack Orc extra="1d6"; 10; 1; 1; 1').has(orc=95).asks(orc="+attack")


def test_a_spells_own_attack_is_no_weapon_for_an_attack_action():
    table = cast("vampiric touch", "Orc", "2; until Ana; Ana: attack Orc; 2", ana={"attacks": 2})
    table.asks(ana="+attack -use vampiric touch")


def test_a_second_reaction_is_refused_with_its_reason_unless_it_is_free():
    table = arena().play("Orc: react attack Ana; 2")
    with refused("illegal_option", "Orc has no reaction left"):
        table.play("Orc: react attack Ana")
    table.play("Orc: react attack Ana free; 10; 4; gm: bonus r1 +1").has(ana=96)


def test_no_menu_or_reminder_tells_a_player_of_someone_hidden():
    table = cast(
        "spirit guardians",
        "Orc",
        "13; all 1; until Imp",
        imp={"hidden": True},
        before="gm: condition Imp prone",
    )
    pat = Seat("Pat", "player", ("ana",))
    assert "'imp" not in repr(table.fight.status(viewer=pat)).lower()
    assert "'imp" not in repr(table.play("Imp: end").fight.status(viewer=pat)).lower()


def test_a_zone_cannot_reach_the_banished():
    cast("spirit guardians", "Imp", "gm: condition Imp banished; until Ana").has(imp=100).asks(ana="+attack")


def test_a_ward_against_spells_does_not_stop_a_save_to_end_one():
    wards = {"ward": {"effect": {"changes": [{"on": "action", "by": "none", "if": "spell"}]}}}
    table = cast(
        "hold person",
        "Orc",
        "2; 2; Bo: use ward Orc; Imp: end; Ana: end",
        bo={"features": ["ward"]},
        features=wards,
    )
    table.play("13").has(orc="-paralyzed")


def test_an_effect_can_deal_damage_as_a_round_starts():
    burst = {"name": "burst", "when": "ended", "damage": "5"}
    fuse = {"name": "fuse", "effect": {"rounds": 1, "actions": [burst]}}
    table = arena({"actions": [fuse]}).play("Ana: use fuse Orc; gm: remove Ana; Orc: end; Bo: end; Imp: end")
    table.has(orc=95).asks(orc="+attack")


def test_a_hero_whom_the_gm_fells_in_mid_blast_cannot_dodge_it():
    table = arena(orc={"spells": ["fireball"]}, bo={"hp": 8}).play("Ana: end; Orc: cast fireball Ana, Bo")
    table.play("gm: hurt Bo 8; 13; all 1").has(ana=96, bo="dead")


def test_a_side_saves_against_a_hazard_at_once():
    arena().play('gm: save party dex 13 damage="2d6 fire"; 3 4').asks(ana="1d20", bo="1d20")


def test_a_confused_creature_can_lash_out_at_its_own_side():
    cast("confusion", "Orc", "2; 7; Orc: attack Imp; 15; 4").has(imp=96)


def test_a_dominated_ally_can_be_struck_to_its_senses():
    lines = "2 2; Orc: end; Bo: end; Imp: attack Orc; 15; 4; 20"
    cast("dominate person", "Orc", lines).has(orc="96, -dominated")


@pytest.mark.parametrize(
    "lapse",
    [
        "gm: condition Ana stunned; gm: clear Ana stunned",
        "gm: condition Ana grappled; gm: clear Ana grappled",
        "gm: hurt Ana 100; gm: heal Ana 5; gm: clear Ana prone",
    ],
)
def test_a_dodge_that_is_lost_does_not_come_back(lapse):
    table = arena().play(f"Ana: dodge; {lapse}").has(ana="-dodging")
    table.play("Orc: attack Ana").asks(orc="1d20")


@pytest.mark.parametrize(
    ("lines", "question"),
    [
        ("Ana: grapple Orc", "Roll 1d20 for check: Athletics, to grapple."),
        ("Ana: shove Orc; 15", "Roll 1d20 for check: Athletics, against shove (DC 15)."),
        ("Ana: hide", "Roll 1d20 for check: Stealth, to hide (DC 10)."),
        ("Ana: cast sleep Orc", "Roll 5d8 for sleep."),
        ("Ana: cast guidance Ana; until Ana; Ana: hide; 8", "About to fail a check, guidance or take it?"),
        ("Ana: cast false life", "Roll 1d4 for temporary HP: false life (+4"),
    ],
)
def test_a_question_says_what_the_roll_is_for(lines, question):
    table = arena({"spells": ["sleep", "guidance", "false life"]}).play(lines)
    assert question in table.fight.status().prompts[0].question


@pytest.mark.parametrize("line", ["until Orc; Orc: attack Ana", "Orc: react attack Ana"])
@pytest.mark.parametrize("routine", [{}, {"multiattack": ["bite or claws", "claws"]}])
def test_a_bare_attack_passes_over_a_bite_that_needs_a_held_victim(line, routine):
    bite = {"name": "bite", "to_hit": 5, "damage": "1d6 piercing", "only": "grappled"}
    claws = {"name": "claws", "to_hit": 5, "damage": "2d4 slashing"}
    arena(orc={"actions": [bite, claws], **routine}).play(f"{line}; 15").asks(orc="2d4")


def test_a_grapple_alone_opens_no_martial_arts():
    table = arena({"class": "monk", "level": 5}).play("Ana: grapple Orc; 20; 1")
    with refused("illegal_option", "only if it has made an attack roll in its Attack action"):
        table.play("Ana: use martial arts")


def test_a_feature_that_takes_a_slot_answers_to_use():
    table = arena({"features": ["divine eminence"], "slots": [1]})
    table.play("Ana: use divine eminence; Ana: attack Orc; 15; 4; 1 1 1").has(orc=93)


def test_a_feature_that_takes_a_slot_is_not_countered_and_leaves_room_for_a_spell():
    priest = {"features": ["divine eminence"], "slots": [2], "spells": ["bless"]}
    table = arena(priest, orc={"spells": ["counterspell"], "slots": [0, 0, 1]})
    table.play("Ana: use divine eminence").has(ana="divine eminence").asks(ana="+cast bless")
