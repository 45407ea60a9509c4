"""Effects, temporary HP, and turns that move: the same in every rule system."""

from collections import Counter

import pytest

from roundlog import Seat, audit, events

from support import SYSTEMS, asked, fight_file, fighter, play, refused, sheet

ANA = Seat("ana", "player", frozenset({"ana"}))
NEW_ROUND = "Ana: roll 5; Orc: roll 2"


@pytest.fixture
def start(log):
    """Chimera, in the order Ana, Orc, Imp."""

    def started(imp=None, **top):
        sheets = sheet("Ana", "party"), sheet("Orc", "orcs"), sheet("Imp", "orcs") | (imp or {})
        fight = log.start(fight_file("chimera", *sheets, **top))
        play(fight, NEW_ROUND)
        return fight

    yield started
    assert audit.verify(log).faults == ()


@pytest.fixture
def brawl(log):
    """NEMISIS, where Mara has three attacks and then the thug has two."""
    return log.start(fight_file("nemisis", sheet("Mara", "crew", speed=9), sheet("Thug", "gang", speed=6)))


def pass_through(fight, round):
    """Who was asked for a turn in each round, with everyone passing."""
    turns = []
    while (status := fight.status()).round <= round:
        prompt = status.prompts[0]
        turns += [] if prompt.dice else [(status.round, prompt.fighter)]
        fight.do(f"{prompt.fighter}: {'roll engine' if prompt.dice else 'pass'}")
    return turns


def duel(log, rules, **top):
    return log.start(
        fight_file(rules, sheet("Ana", "party"), sheet("Orc", "orcs"), dice="engine", **top), seed=1
    )


@pytest.mark.parametrize("rules", SYSTEMS)
def test_an_effect_ticks_for_its_turns_and_ends(log, rules):
    fight = duel(log, rules, effects={"poisoned": {"turns": 2, "hurt": 2}})
    play(fight, "gm: condition Ana poisoned; gm: condition Ana Poisoned; gm: temp Ana 1")
    pass_through(fight, 3)
    ana = fighter(fight, "ana")
    assert (ana.hp + ana.temp_hp, ana.conditions) == (7, ())
    assert audit.verify(log).faults == ()


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_stun_costs_one_turn_even_if_it_is_being_asked_for(log, rules):
    fight = duel(log, rules)
    fight.do("gm: condition Ana stunned turns=1 skip=true")
    assert [round for round, id in pass_through(fight, 2) if id == "ana"] == [2]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_turn_can_be_spent_on_anything(log, rules):
    fight = duel(log, rules)
    first = fight.status().prompts[0].fighter
    fight.do(f'{first}: act "bars the door"')
    assert first not in asked(fight)


def test_with_several_goes_an_effect_ticks_at_the_first_and_ends_with_the_last(brawl):
    play(
        brawl, "gm: condition Thug burning turns=1 hurt=1d4; Mara: pass; Thug: roll 3; Thug: pass; Mara: pass"
    )
    assert [each.turns for each in fighter(brawl, "thug").conditions] == [0]
    brawl.do("Thug: pass")
    assert (fighter(brawl, "thug").hp, fighter(brawl, "thug").conditions, brawl.status().round) == (7, (), 1)


def test_a_stun_in_mid_round_costs_the_rest_of_that_round_only(brawl):
    play(brawl, "Mara: pass; Thug: pass; gm: condition Thug stunned turns=1 skip=true")
    assert Counter(pass_through(brawl, 2)) == {(1, "mara"): 2, (2, "mara"): 3, (2, "thug"): 2}


def test_whoever_falls_to_a_tick_gets_no_turn_and_the_roll_can_be_corrected(start):
    fight = start()
    play(fight, "gm: hurt Orc 7; gm: modifier Orc any +5; gm: condition Orc burning hurt=1d4; Ana: pass")
    fight.do("Orc: roll 3")
    assert (fighter(fight, "orc").status, list(asked(fight))) == ("dead", ["imp"])
    fight.do("gm: correct r3 2")
    assert (fighter(fight, "orc").hp, list(asked(fight))) == (1, ["orc"])


def test_an_effect_changes_rolls_and_the_number_to_reach(start):
    fight = start(effects={"blessed": {"turns": 1, "rolls": {"attack": "+1d4"}}, "covered": {"defence": 3}})
    play(
        fight,
        "gm: condition Ana blessed; gm: condition Ana blessed; gm: condition Orc covered; Ana: attack Orc",
    )
    assert asked(fight) == {"ana": [20, 4]}
    fight.do("Ana: roll 10 2")  # with 2 for skill, against 12
    assert (list(asked(fight)), fighter(fight, "ana").modifiers) == (["orc"], ())
    fight.do("gm: correct r3 10 3")
    assert asked(fight) == {"ana": [8]}


@pytest.mark.parametrize(
    ("effect", "saying"),
    [
        ({"rolls": {"atack": 2}}, 'no "atack" roll'),
        ({"rolls": {"attack": "lots"}}, "cannot change a roll"),
        ({"rolls": {"attack": "+1 step"}}, "changes size"),
        ({"hurt": "-2"}, "a number or dice"),
        ({"turn": 2}, "turns"),
    ],
)
def test_a_faulty_effect_is_named(log, effect, saying):
    with refused("bad_fight_file", saying):
        duel(log, "chimera", effects={"odd": effect})


def test_players_see_no_numbers_of_a_secret_fighters_effects(start):
    fight = start(imp={"secret": True})
    play(fight, "gm: temp Imp 7; gm: condition Imp mending heal=4 turns=3")
    imp = fight.status(viewer=ANA).fighters[2]
    assert (imp.temp_hp, imp.conditions) == (None, (events.Condition("mending", turns=3),))


@pytest.mark.parametrize(("line", "order"), [("delay", "orc ana imp"), ("delay Imp", "orc imp ana")])
def test_a_delay_is_for_this_round_only(start, line, order):
    fight = start()
    fight.do(f"Ana: {line}")
    assert fight.status().order == tuple(order.split())
    play(fight, ";".join([*(f"{id}: pass" for id in order.split()), NEW_ROUND]))
    assert fight.status().order == ("ana", "orc", "imp")


def test_a_delay_spends_no_attack(brawl):
    brawl.do("Mara: delay")
    assert [id for _, id in pass_through(brawl, 1)] == ["thug", "mara", "thug", "mara", "mara"]


def test_being_able_to_delay_does_not_give_a_hidden_fighter_away(start):
    fight = start(imp={"hidden": True})
    fight.do("Ana: pass")
    assert "delay" not in asked(fight)["orc"]


@pytest.mark.parametrize(("before", "order"), [("", "ana orc imp"), ("Orc: attack Ana", "ana imp")])
def test_the_gm_sets_off_a_held_turn(start, before, order):
    fight = start()
    play(fight, f'Ana: wait "the door opens"; {before}')
    assert fighter(fight, "ana").trigger == "the door opens"
    play(fight, f"gm: trigger Ana; {before and 'Orc: roll 1'}")
    assert [id for _, id in pass_through(fight, 1)] == order.split()


def test_a_held_turn_lasts_into_the_next_round_until_its_fighters_own(start):
    fight = start()
    play(fight, 'Ana: pass; Orc: wait "she moves"; Imp: wait "she falls"')
    play(fight, f"{NEW_ROUND}; gm: trigger Orc")
    assert [id for _, id in pass_through(fight, 2)] == ["orc", "ana", "orc", "imp"]
    assert fighter(fight, "imp").trigger == ""


@pytest.mark.parametrize("rules", ["degrees", "nemisis"])
def test_copies_can_share_one_initiative_roll(log, rules):
    sheets = sheet("Ana", "party"), sheet("Goblin", "orcs", count=3)
    fight = log.start(fight_file(rules, *sheets, shared_initiative=True))
    assert list(asked(fight)) == ["ana", "goblin-1"]
    play(fight, "Ana: roll 2; Goblin 1: roll 4")
    assert fight.status().order == ("goblin-1", "goblin-2", "goblin-3", "ana")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_tactics_share_out_their_foes(log, rules):
    party = sheet("Ana", "party", 300), sheet("Bo", "party", 300), sheet("Healer", "party", 200)
    goblins = sheet("Goblin", "orcs", count=6, auto=True)
    fight = log.start(fight_file(rules, *party, goblins, dice="engine"), seed=1)
    while (status := fight.status()).round == 1:
        prompt = status.prompts[0]
        fight.do(f"{prompt.fighter}: {'pass' if prompt.purpose == 'turn' else 'take'}")
    decided = [e for entry in fight.entries() for e in entry.events if isinstance(e, events.Decided)]
    foes = {e.fighter: e.values["foe"] for e in decided if "foe" in e.values}
    assert Counter(foes.values()) == {"ana": 2, "bo": 2, "healer": 2}


ORCS_BLOW = "Orc: attack Ana; Orc: roll 14; Orc: roll 3"


@pytest.mark.parametrize(
    ("played", "ruling"),
    [
        (f'Ana: wait "a door"; gm: trigger Ana; Ana: pass; {ORCS_BLOW}', "erase 5"),
        (f'Ana: wait "a door"; gm: trigger Ana; Ana: pass; {ORCS_BLOW}', "amend 4 pass"),
        (f"gm: order Orc; {ORCS_BLOW}; Ana: pass", "erase 4"),
        (f"Ana: pass; {ORCS_BLOW}", "insert 4 order Orc"),
        (f"Ana: delay; {ORCS_BLOW}; Ana: pass", "amend 4 pass"),
    ],
)
def test_a_turn_that_was_put_off_is_the_same_turn_to_a_ruling(start, played, ruling):
    fight = start()
    play(fight, played)
    preview = fight.preview(f"gm: {ruling}")
    fight.do(f"gm: {ruling}")
    assert (fighter(fight, "ana").hp, list(asked(fight))) == (7, ["imp"])
    assert (preview.changes, preview.ranges, preview.unsettled) == ((), (), ())


def test_a_preview_says_what_will_lapse_and_does_not_play_the_future_to_find_out(start):
    fight = start()
    play(fight, 'Ana: wait "a door"; gm: trigger Ana; Ana: attack Orc; Ana: roll 15; Ana: roll 6')
    preview = fight.preview("gm: erase 5")
    assert [(each.fighter, each.after) for each in preview.changes] == [("orc", 10)]
    assert (preview.voided, preview.ranges, preview.unsettled) == ((3, 4), (), ())


@pytest.mark.parametrize(
    ("before", "ruling", "faces"),
    [
        ("gm: note a", "insert 5 hurt Orc 1d12", "12"),
        ("gm: hurt Orc 1d4; Orc: roll 1", "amend 4 hurt Orc 1d12", "12"),
        ("gm: hurt Orc 1d12; Orc: roll 1", "reroll r3", "12"),
    ],
)
def test_later_play_waits_for_the_dice_that_a_word_now_calls_for(start, before, ruling, faces):
    fight = start()
    play(fight, f"{before}; Ana: attack Orc; Ana: roll 15; Ana: roll 2; gm: {ruling}; Orc: roll {faces}")
    assert (fighter(fight, "orc").status, list(asked(fight))) == ("dead", ["ana"])


def test_play_that_did_not_wait_for_the_gms_dice_does_not_wait_after_a_ruling(start):
    fight = start()
    play(fight, "gm: hurt Imp 1; gm: roll Orc d20; gm: hurt Ana 2; Ana: attack Orc; gm: amend 4 hurt Imp 3")
    assert (fighter(fight, "imp").hp, fighter(fight, "ana").hp, fight.status().carrying) == (7, 8, False)


@pytest.mark.parametrize(
    ("was", "faces", "now", "lacking", "then"),
    [
        ("2d4", "1 2", "3d4", (4,), (1, 2, 3)),
        ("1d4+1d6", "1 2", "2d4+1d6", (4,), (1, 3, 2)),
        ("1d4", "1", "2d4", (4,), (1, 3)),
        ("1d4!", "4 1", "1d4!+1d6", (6,), (4, 3, 1)),
        ("1d4+1d6", "1 2", "1d6", (), (2,)),
        ("1d4", "1", "1d6", (6,), (3,)),
    ],
)
def test_a_ruling_asks_only_for_the_real_dice_that_a_roll_now_lacks(start, was, faces, now, lacking, then):
    fight = start()
    play(fight, f"gm: hurt Orc {was}; Orc: roll {faces}; Ana: pass; gm: amend 4 hurt Orc {now}")
    assert tuple(die for prompt in fight.status().prompts for die in prompt.dice) == lacking
    if lacking:
        fight.do("Orc: roll 3")
    rolls = [e for entry in fight.entries(live=True) for e in entry.events if isinstance(e, events.Rolled)]
    assert (rolls[-1].faces, list(asked(fight)), fight.status().carrying) == (then, ["orc"], False)


def test_a_forgotten_blessing_keeps_the_real_d20_and_so_does_erasing_it(start):
    fight = start(effects={"blessed": {"rolls": {"attack": "+1d4"}}})
    play(fight, f"Ana: attack Orc; Ana: roll 9; {ORCS_BLOW}; gm: insert r3 condition Ana blessed")
    blessing = fight.status().entry
    play(fight, "Ana: roll 4; Ana: roll 5")
    assert (fighter(fight, "orc").hp, fighter(fight, "ana").hp, list(asked(fight))) == (5, 7, ["imp"])
    fight.do(f"gm: erase {blessing}")
    assert (fighter(fight, "orc").hp, fighter(fight, "ana").hp, list(asked(fight))) == (10, 7, ["imp"])


def test_play_that_falls_away_does_not_keep_a_later_word_from_its_dice(start):
    fight = start()
    play(fight, f"Ana: pass; {ORCS_BLOW}; gm: hurt Ana 1d4; Ana: roll 2; gm: insert 5 remove Orc")
    assert (fighter(fight, "ana").hp, list(asked(fight)), fight.status().carrying) == (8, ["imp"], False)


@pytest.mark.parametrize(
    "dealing",
    ["gm: hurt Thug 12", "gm: hurt Thug 2d6; Thug: roll 6 6", "gm: hurt Thug 2d6; Thug: roll total=12"],
)
def test_a_fall_by_the_gms_word_calls_for_its_real_dice_however_the_amount_came(brawl, dealing):
    play(brawl, f"{dealing}; Thug: roll 20 20")
    assert fighter(brawl, "thug").status == "dead"


def test_a_fall_by_the_engines_dice_calls_for_the_real_dice_of_the_fallen(brawl):
    play(brawl, "gm: dice Mara engine; gm: hurt Thug 1d1+11 from=Mara; Thug: roll 20 20")
    assert fighter(brawl, "thug").status == "dead"


def test_an_amended_effect_is_told_with_the_terms_that_changed_but_not_to_players(start):
    fight = start()
    fight.do("gm: condition Orc poisoned hurt=1d4")
    told = fight.do("gm: amend 4 condition Orc poisoned turns=2 hurt=3").narration[0]
    assert "instead marks Orc as poisoned, turns 2, hurt 3 (was: marks Orc as poisoned, hurt 1d4)" in told
    assert "1d4" not in list(fight.entries(viewer=ANA))[-1].lines[0].text


def test_a_long_list_of_void_rolls_is_cut_short(start):
    fight = start()
    play(fight, "gm: condition Ana singed hurt=1d2-1; Ana: roll 1")
    for _ in range(14):
        play(fight, f"Ana: pass; Orc: pass; Imp: pass; {NEW_ROUND}; Ana: roll 1")
    assert fight.do("gm: erase 4").narration[0].endswith("r27 r30 … r45 (15 in all)")


def test_a_defence_is_told_in_the_number_to_reach_and_not_in_the_attack(start):
    fight = start(effects={"covered": {"defence": 3}})
    play(fight, "gm: condition Orc covered; Ana: attack Orc")
    [blow, *_] = fight.do("Ana: roll 12").blows
    assert blow.text == "Ana misses Orc (14 against 15)"
    assert "= 14 against target number 15 (with +3 covered), a miss" in str(blow.working)


def test_a_secret_foes_defence_neither_shows_nor_hides_a_players_own_roll(start):
    fight = start(imp={"secret": True})
    play(fight, "gm: modifier Imp defence +3 name=ward; Ana: attack Imp; Ana: roll 12")
    seen = list(fight.entries(viewer=ANA))[-1]
    assert [(e.faces, e.total) for e in seen.events if isinstance(e, events.Rolled)] == [((12,), 14)]
    assert "ward" not in str(seen)


def test_erasing_an_effect_that_has_just_ticked_leaves_nothing_to_carry(start):
    fight = start()
    play(fight, "gm: condition Orc burning hurt=1d4; Ana: pass; Orc: roll 3")
    outcome = fight.do("gm: erase 4")
    assert outcome.narration[0].endswith("Orc 7 → 10; void: r3") and not outcome.status.carrying


def test_a_latecomers_turn_outlasts_a_ruling_that_pauses_before_they_join(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party", attacks=2), sheet("Orc", "orcs")))
    play(fight, "Ana: roll 20; Orc: roll 2; Ana: attack Orc; Ana: roll 3; gm: copy Orc; Orc 2: roll 10")
    play(fight, "Ana: end; Orc 2: dodge; gm: correct r3 15; Ana: roll 1")
    assert (list(asked(fight)), fight.status().carrying) == (["orc"], False)


@pytest.mark.parametrize("dice", ["table", "engine"])
@pytest.mark.parametrize(
    "played",
    [
        "gm: condition Orc burning hurt=1d4; Ana: pass; Orc: roll 3; Orc: pass; Imp: pass",
        "gm: condition Ana burning hurt=1d4; Ana: roll 3; Ana: pass; Orc: pass; Imp: pass",
        "gm: condition Ana burning hurt=1d4; Ana: roll 3; Ana: pass; Orc: pass",
    ],
)
def test_a_tick_keeps_its_die_when_a_new_order_moves_the_word_that_began_it(log, played, dice):
    sheets = sheet("Ana", "party"), sheet("Orc", "orcs"), sheet("Imp", "orcs")
    fight = log.start(fight_file("chimera", *sheets, dice=dice), seed=1)  # Ana 5, and Orc 4
    for line in f"{NEW_ROUND}; {played}".split("; "):
        if dice == "table" or "roll" not in line:
            fight.do(line)
    play(fight, "gm: correct r1 1" if "Imp" in played else "gm: correct r1 1; Imp: pass")
    live = [event for entry in fight.entries(live=True) for event in entry.events]
    tick = next(e for e in live if isinstance(e, events.Rolled) and e.purpose == "burning")
    assert (tick.roll, tick.carried) == (3, True)
    assert audit.verify(log).faults == ()


def test_renewing_an_effect_just_before_its_roll_keeps_the_die(start):
    fight = start()
    play(fight, "gm: condition Orc burning hurt=1d4; Ana: pass; Orc: roll 3")
    play(fight, "gm: insert 6 condition Orc burning hurt=1d4 turns=2")
    assert fighter(fight, "orc").hp == 7 and "attack" in asked(fight)["orc"]
