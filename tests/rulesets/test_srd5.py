"""Fifth edition, beyond its cases. Ana acts first, and then the orc."""

import re
import tomllib
from math import sqrt

import icepool
import pytest
from icepool import d6, d8, d20

import roundlog
from roundlog import Seat
from roundlog.audit import verify
from roundlog.campaign import Bestiary, Party, journal
from roundlog.events import Rolled
from roundlog.odds import simulate

from support import asked, cli, fight_file, fighter, play, refused, sheet

SWORD = {"name": "sword", "to_hit": 5, "damage": "1d8 slashing"}
# Features as a sheet can write them in short, with no pack.
FLAT = """actions = [
  { name = "sneak attack", cost = "hit", damage = "3d6", uses = 1, per = "turn" },
  { name = "divine smite", cost = "hit", level = 1, damage = "2d8 radiant", upcast = "1d8" },
  { name = "rage", cost = "bonus", targets = 0, uses = 3, rolls = { damage = 2 }, resist = ["slashing"] },
  { name = "action surge", cost = "free", targets = 0, extra_action = true, uses = 1, per = "short" },
  { name = "bardic inspiration", cost = "bonus", uses = 3, rolls = { attack = "+1d8" }, once = true },
]"""
FEATURES = {each["name"]: each for each in tomllib.loads(FLAT)["actions"]}
SPELLS = [
    *("fire bolt", "bless", "magic missile", "shield", "hunter's mark", "hold person", "fireball"),
    "counterspell",
]
CASTER = {"slots": [2, 1, 1, 1], "spells": SPELLS, "spell_dc": 13, "spell_bonus": 3, "level": 5}


@pytest.fixture
def start(log):
    def start(ana=(), orc=(), *features, **top):
        actions = [SWORD, *[FEATURES[name] for name in features]]
        sheets = [
            sheet("Ana", "party", 30, hero=True, actions=actions) | dict(ana),
            sheet("Orc", "foes", 50, actions=[SWORD]) | dict(orc),
            sheet("Bo", "party", 30, hero=True),
            sheet("Imp", "foes", 50),
        ]
        fight = log.start(fight_file("srd5", *sheets, **top))
        play(fight, "Ana: roll 20; Orc: roll 15; Bo: roll 10; Imp: roll 5")
        return fight

    return start


def hp(fight, id):
    return fighter(fight, id).hp


def conditions(fight, id):
    return [condition.name for condition in fighter(fight, id).conditions]


def test_a_fireball_on_a_side_from_a_higher_slot(start):
    fight = start(CASTER, {"traits": [{"name": "Evasion"}]})
    play(fight, "Ana: cast fireball foes level=4; Imp: roll 1; Orc: roll 1")
    assert asked(fight) == {"ana": [6] * 9}
    play(fight, "Ana: roll 2 2 2 2 2 2 2 2 3")
    assert (hp(fight, "orc"), hp(fight, "imp")) == (41, 31)
    assert asked(fight).keys() == {"orc"}  # a spell of an action leaves none for a bonus action


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("cast firebal Orc", "illegal_option", "Did you mean cast fireball?"),
        ("cast fireball Orc level=2", "illegal_value", "3 or 4"),
        ("cast fire bolt Orc, Imp", "illegal_value", '"Imp" does not go with cast fire bolt'),
        ('attack Orc extra="lots"', "illegal_value", "2d6 piercing"),
    ],
)
def test_a_slip_is_refused(start, line, code, saying):
    with refused(code, saying):
        start(CASTER).do(f"Ana: {line}")


def test_bless_takes_the_slot_that_its_targets_need_and_ends_with_concentration(start):
    fight = start(CASTER)
    play(fight, "Ana: cast bless Ana, Bo, Orc, Imp")
    assert fighter(fight, "ana").gauges["level 2 slots left"] == 0
    play(fight, "Orc: attack Ana")
    assert asked(fight) == {"orc": [20, 4]}
    play(fight, "Orc: roll 19 1; Orc: roll 1; Ana: roll 5 4")
    assert conditions(fight, "bo") == conditions(fight, "ana") == []


def test_the_held_take_criticals_and_save_again(start):
    fight = start(CASTER)
    play(fight, "Ana: cast hold person Orc; Orc: roll 1; Orc: roll 1; Bo: attack Orc; Bo: roll 1 15")
    assert asked(fight) == {"bo": [4, 4]}
    play(fight, "Bo: roll 1 1; Imp: end; Ana: end; Orc: roll 13")
    assert conditions(fight, "orc") == conditions(fight, "ana") == []


def test_darts_are_shared_out_and_a_shield_stops_them(start):
    fight = start(CASTER, CASTER)
    play(fight, "Ana: cast magic missile Imp, Orc; Orc: allow; Ana: roll 1 2; Orc: shield")
    assert (hp(fight, "orc"), hp(fight, "imp")) == (50, 45)


def slots(fight, id):
    return [fighter(fight, id).gauges[f"level {n} slots left"] for n in range(1, 5)]


def test_counterspell_stops_a_spell_of_its_level_and_both_slots_are_spent(start):
    fight = start(CASTER, CASTER)
    play(fight, "Ana: cast fireball foes; Orc: counterspell; Ana: allow")
    assert asked(fight).keys() == {"orc"} and (hp(fight, "orc"), hp(fight, "imp")) == (50, 50)
    assert slots(fight, "ana") == slots(fight, "orc") == [2, 1, 0, 1]
    assert "Orc counters Ana's fireball" in " ".join(blow.text for blow in fight.blows())


@pytest.mark.parametrize(("face", "next_asked"), [(11, {"orc"}), (10, {"orc", "imp"})])
def test_a_higher_spell_is_countered_on_a_check(start, face, next_asked):
    fight = start({"slots": [0, 0, 0, 1], "spells": ["fireball"]}, CASTER)
    play(fight, f"Ana: cast fireball foes; Orc: counterspell; Orc: roll {face}")
    assert asked(fight).keys() == next_asked


def test_a_counterspell_can_be_countered(start):
    fight = start(CASTER, CASTER)
    play(fight, "Ana: cast fireball Imp; Orc: counterspell; Ana: counterspell")
    assert asked(fight) == {"imp": [20]} and slots(fight, "ana") == [2, 1, 0, 0]


def test_a_hidden_mages_chance_to_counter_is_not_shown(start):
    fight = start(CASTER, CASTER | {"hidden": True})
    play(fight, "Ana: cast fireball Imp")
    pat = Seat("Pat", "player", ("ana",))
    assert "Orc" not in repr(fight.status(viewer=pat))
    play(fight, "Orc: allow")
    assert "Orc" not in " ".join(blow.text for blow in fight.blows(viewer=pat))


def test_the_slowed_have_one_attack_and_no_bonus_action_or_reaction(start):
    fight = start({"attacks": 2, "slots": [1], "spells": ["shield"]}, (), "rage")
    play(fight, "gm: condition Ana slowed; Ana: attack Orc; Ana: roll 2")
    play(fight, "Orc: attack Ana; Orc: roll 10")
    assert asked(fight) == {"orc": [8]}


@pytest.mark.parametrize(("abilities", "dice"), [({"str": 16}, [20, 20]), ({"dex": 16}, [20])])
def test_the_weakened_attack_badly_with_strength(start, abilities, dice):
    fight = start({"abilities": abilities})
    play(fight, "gm: condition Ana weakened; Ana: attack Orc")
    assert asked(fight) == {"ana": dice}


def test_breaths_of_one_pool_are_spent_and_recharged_together(start):
    breaths = [{"name": name, "damage": "1", "recharge": 5, "pool": "breath"} for name in ("fire", "gas")]
    fight = start({"actions": breaths})
    play(fight, "Ana: use fire Orc; Orc: end; Bo: end; Imp: end; Ana: roll 4")
    assert {"use fire", "use gas"}.isdisjoint(asked(fight)["ana"])
    play(fight, "Ana: end; Orc: end; Bo: end; Imp: end; Ana: roll 5")
    assert {"use fire", "use gas"} <= set(asked(fight)["ana"])
    with refused("bad_fight_file", "the same `uses`"):
        start({"actions": [breaths[0], breaths[1] | {"recharge": 6}]})


BRUTE = {"attacks": 3, "actions": [SWORD | {"damage": "2d8+4"}], "hp": 200}


@pytest.mark.parametrize(
    ("spell", "ana", "orc", "choice"),
    [
        ("hold person", {}, BRUTE | {"about": "Medium humanoid (orc)"}, "cast hold person"),
        ("hold person", {}, BRUTE | {"about": "Large giant"}, "attack"),
        ("hold person", {}, BRUTE | {"about": "Medium humanoid", "legendary_resistance": 1}, "attack"),
        ("bless", {}, {"hp": 200}, "attack"),
        ("bless", BRUTE, {"hp": 200}, "cast bless"),
        ("bless", BRUTE, {"hp": 1}, "attack"),
    ],
)
def test_the_tactics_cast_a_spell_of_no_damage_when_it_is_worth_more_than_a_blow(
    log, spell, ana, orc, choice
):
    sheets = (
        sheet("Cleric", "party", initiative=99, actions=[SWORD], slots=[1, 1], spells=[spell], spell_dc=15),
        sheet("Ana", "party") | ana,
        sheet("Orc", "foes") | orc,
    )
    assert log.start(fight_file("srd5", *sheets, dice="engine"), seed=1).suggest().option == choice


def test_a_critical_doubles_a_mark_a_sneak_attack_and_a_smite(start):
    fight = start(CASTER, (), "sneak attack", "divine smite")
    play(fight, "Ana: cast hunter's mark Orc; Ana: attack Orc; Ana: roll 20")
    play(fight, "Ana: add sneak attack; Ana: add divine smite level=2")
    play(fight, "Ana: roll 1 1; Ana: roll 1 1; Ana: roll 1 1 1 1 1 1; Ana: roll 1 1 1 1 1 1")
    assert hp(fight, "orc") == 34
    assert fighter(fight, "ana").gauges["sneak attack left"] == 1  # it is the orc's turn


def test_rage_and_action_surge(start):
    fight = start((), (), "rage", "action surge")
    play(fight, "Ana: use rage; Ana: attack Orc; Ana: roll 15; Ana: roll 1; Ana: use action surge")
    play(fight, "Ana: attack Orc; Ana: roll 1; Orc: attack Ana; Orc: roll 15; Orc: roll 7")
    assert (hp(fight, "orc"), hp(fight, "ana")) == (47, 27)


def test_inspiration_is_good_for_one_roll(start):
    fight = start((), (), "bardic inspiration")
    play(fight, "Ana: use bardic inspiration Bo; Ana: end; Orc: end; Bo: attack Orc")
    assert asked(fight) == {"bo": [20, 8]}
    play(fight, "Bo: roll 1 1")
    assert conditions(fight, "bo") == []


def test_legendary_actions_and_resistance(start):
    swipe = {"name": "swipe", "cost": "legendary", "does": "sword", "points": 2}
    fight = start(CASTER, {"legendary": 3, "legendary_resistance": 1, "actions": [SWORD, swipe]})
    play(fight, "Orc: use swipe Ana; Orc: roll 19; Orc: roll 4; Ana: cast hold person Orc; Orc: roll 1")
    assert fighter(fight, "orc").gauges["legendary actions left"] == 1
    play(fight, "Orc: resist")
    assert (hp(fight, "ana"), conditions(fight, "orc")) == (26, [])
    assert fighter(fight, "orc").gauges == {"legendary actions left": 3, "legendary resistances left": 0}


def test_a_fight_verifies_though_the_tactics_let_chances_out_of_turn_go_by(log):
    swipe = {"name": "swipe", "cost": "legendary", "does": "sword", "points": 2}
    drake = sheet("Drake", "foes", 60, legendary=3, actions=[SWORD, swipe], auto=True)
    fight = log.start(fight_file("srd5", drake, sheet("Ana", "party", 30, count=3), dice="engine"), seed=1)
    play(fight, "gm: condition Ana 2 stunned; gm: auto party")
    assert sum("swipe" in blow.text for blow in fight.blows()) > 1
    assert not verify(log).faults


@pytest.mark.parametrize(
    ("harm", "left"), [("10 fire", 40), ("10 cold", 43), ("10 acid", 48), ("10 slashing", 43)]
)
def test_regeneration_and_resistance_to_the_gms_damage(start, harm, left):
    troll = {
        "regeneration": 3,
        "regeneration_stopped_by": ["fire"],
        "resist": ["acid", "nonmagical slashing"],
    }
    fight = start((), troll)
    play(fight, f"gm: hurt Orc {harm}; Ana: end")
    assert hp(fight, "orc") == left


def test_a_twenty_on_a_death_save_gives_the_turn_back(start):
    fight = start()
    play(fight, "gm: hurt Bo 30; gm: hurt Bo 1; Ana: end; Orc: end")
    assert fighter(fight, "bo").gauges["death saves failed"] == 1
    play(fight, "Bo: roll 20; Bo: stand")
    assert hp(fight, "bo") == 1 and "attack" in asked(fight)["bo"]


def test_the_last_death_saves_are_blows_of_their_own(start):
    fight = start({"hp": 1})
    play(fight, "gm: kill Bo; Ana: end; Orc: attack Ana; Orc: roll 19; Orc: roll 1; Ana: roll 12")
    *_, fall, save = [blow.text for blow in fight.blows()]
    assert "death save" not in fall and save.startswith("Ana makes a death save (rolled 12")


def test_a_player_is_told_what_their_fireball_came_to(start):
    fight = start(CASTER, {"secret": True, "hp": 5})
    play(fight, "gm: hurt Imp 40")
    play(fight, "Ana: cast fireball foes; Imp: roll 20; Orc: roll 1; Ana: roll 2 2 2 2 2 2 2 3")
    pat = Seat("Pat", "player", ("ana",))
    text = next(each.text for each in fight.blows(viewer=pat) if "fireball" in each.text)
    assert "Ana rolls 17 damage" in text and text.count("Orc is dead") == 1 and "looks down" not in text


def test_a_blow_is_told_in_full_though_hp_stop_at_zero(start):
    fight = start({"attacks": 2}, {"hp": 7, "hero": True})
    play(fight, "Ana: attack Orc; Ana: roll 15; Ana: roll 8")
    play(fight, "Ana: attack Orc; Ana: roll 15 15; Ana: roll 1 2; gm: hurt Imp 60")
    story = " ".join(blow.text for blow in fight.blows())
    assert "for 8: 7 → 0" in story and "for 3: 0 → 0" in story and "Imp for 60: 50 → 0" in story
    assert "Orc takes 8 slashing damage: 7 → 0" in [
        line.text for each in fight.blows() for line in each.working
    ]


def test_whoever_joins_the_party_makes_death_saves_unless_their_sheet_says_not(log):
    ana = {"name": "Ana", "hp": 9, "ac": 10}
    Party(log).add([ana, ana | {"name": "Mule", "hero": False}], rules="srd5")
    Party(log).do("hurt party 9")
    assert [each.status == "dead" for each in Party(log).characters()] == [False, True]


def test_the_journal_calls_a_coma_dying():
    with roundlog.open("roundlog.db") as log:
        Party(log).add([{"name": "Ana", "hp": 9, "ac": 10}, {"name": "Bo", "hp": 9, "ac": 10}], rules="srd5")
        log.start(fight_file("srd5", sheet("Orc", "foes"), party=True)).do("gm: hurt Ana 9")
        assert "| Ana | party | 0 of 9 | dying |" in journal(log.fights())


def test_the_surprised_lose_a_turn_and_the_gms_order_is_for_one_round(start):
    fight = start(surprised=["Orc"])
    play(fight, "Ana: end; Bo: end; Imp: end; gm: order Imp, Bo, Orc, Ana")
    play(fight, "Imp: end; Bo: end; Orc: end; Ana: end")
    assert asked(fight).keys() == {"ana"}


def test_a_monster_answers_to_any_word_of_its_name(log):
    foes = [sheet(name, "foes") for name in ("Young Red Dragon", "Dire Wolf", "Winter Wolf", "Big Ana")]
    ana = sheet("Ana", "party", initiative=99)
    fight = log.start(fight_file("srd5", ana, *foes, dice="engine"), seed=1)
    with refused("ambiguous_name", "Dire Wolf or Winter Wolf"):
        fight.do("gm: hurt wolf 1")
    with refused("unknown_fighter", "rag"):
        fight.do("gm: hurt rag 1")
    play(fight, "gm: condition dragon, ana prone")
    assert [each.id for each in fight.status().fighters if each.conditions] == ["ana", "young-red-dragon"]
    fight.do("Ana: attack dragon")
    assert any(re.match("Ana (hits|misses) Young Red Dragon", blow.text) for blow in fight.blows())


def test_the_gm_calls_for_a_save(start):
    fight = start()
    play(fight, 'gm: save Bo dex 13 damage="2d6 fire" half; Bo: roll 13; Bo: roll 4 5')
    assert hp(fight, "bo") == 26


def test_the_ready_heroes_fight_and_rest(tmp_path):
    where = tmp_path / "campaign.db"
    cli("party", "add", "--rules", "srd5", "--example", "--log", where)
    cli("bestiary", "add", "--rules", "srd5", "--example", "--log", where)
    with roundlog.open(where) as log:
        assert len(Bestiary(log).creatures(rules="srd5")) == 3
        fight = log.start({"rules": "srd5", "party": True, "fighters": [{"from": "Goblin"}]}, seed=1)
        play(fight, 'gm: spend Yara "level 3 slots"; gm: hurt Yara 20; gm: kill Goblin')

        def yara():
            return Party(log).character("Yara")

        Party(log).rest(short=True, dice=2)
        assert 18 <= yara().hp <= 28
        assert (yara().gauges["hit dice left"], yara().gauges["level 3 slots left"]) == (3, 1)
        Party(log).rest()
        assert (yara().hp, yara().gauges["hit dice left"], yara().gauges["level 3 slots left"]) == (32, 5, 2)


def test_a_duel_has_its_exact_odds():
    def falls_by_round(hp, needs, die, bonus, attacks):
        blow = d20.map(lambda face: 2 @ die + bonus if face == 20 else die + bonus if face >= needs else 0)
        dealt, chances = icepool.Die([0]), [0.0]
        for _ in range(40):
            dealt = (dealt + attacks @ blow).clip(None, hp)
            chances.append(float(dealt.probability(hp)))
        return chances

    orc, ana = falls_by_round(30, 8, d8, 3, 1), falls_by_round(26, 12, d6, 2, 2)
    first = float((d20 + 2 >= d20).probability(True))
    exact = sum((orc[n] - orc[n - 1]) * (1 - first * ana[n - 1] - (1 - first) * ana[n]) for n in range(1, 41))
    sheets = (
        sheet("Ana", "party", 26, ac=16, initiative=2, actions=[SWORD | {"damage": "1d8+3"}]),
        sheet("Orc", "foes", 30, ac=13, attacks=2, actions=[SWORD | {"to_hit": 4, "damage": "1d6+2"}]),
    )
    simulated = simulate(fight_file("srd5", *sheets), 2000, seed=1)
    assert simulated.wins["party"] == pytest.approx(2000 * exact, abs=3 * sqrt(2000 * exact * (1 - exact)))


def test_two_death_saves_in_a_row_are_told_apart(start):
    fight = start({"hp": 1})
    play(
        fight, "gm: kill Bo; Ana: end; Orc: attack Ana; Orc: roll 19; Orc: roll 1; Ana: roll 12; Ana: roll 4"
    )
    assert [blow.text for blow in fight.blows()][-2:] == [
        "Ana makes a death save (rolled 12 · 1 passed, 0 failed)",
        "Ana fails a death save (rolled 4 · 1 passed, 1 failed)",
    ]


@pytest.mark.parametrize("dice", ["table", "engine"])
@pytest.mark.parametrize("last", [4, 6])
def test_a_hit_corrected_to_a_critical_keeps_the_dice_of_every_part(log, start, dice, last):
    fight = start({"actions": [SWORD | {"damage": f"1d8 slashing plus 1d6 fire plus 1d{last} cold"}]})
    play(fight, "Ana: attack Orc; Ana: roll 15")
    play(fight, "Ana: roll 7; Ana: roll 5; Ana: roll 3" if dice == "table" else "gm: dice Ana engine")
    before = damage_rolls(fight)
    fight.do("gm: correct r5 20")
    for sides in (8, 6, last) if dice == "table" else ():
        assert asked(fight) == {"ana": [sides]}
        fight.do("Ana: roll 1")
    assert len(before) == 3
    assert [(r.replaces, r.faces[:1], len(r.faces)) for r in damage_rolls(fight)] == [
        (r.roll, r.faces, 2) for r in before
    ]
    assert verify(log).faults == ()


def damage_rolls(fight):
    events = (event for entry in fight.entries(live=True) for event in entry.events)
    return [event for event in events if isinstance(event, Rolled) and "damage" in event.purpose]
