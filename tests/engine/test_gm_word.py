import pytest

from roundlog import Seat
from roundlog.events import Decided

from support import PLAIN_SHEETS, asked, fight_file, fighter, play, refused, sheet, worked

PISTOL = {"name": "pistol", "damage": "2d6", "ranged": True, "shots": 6}


@pytest.fixture
def fight(log):
    """The order is Al, Bo, Cy, Di. Al and Cy are one side."""
    speeds = {"Al": 9, "Bo": 6, "Cy": 3, "Di": 2}
    sheets = [sheet(name, "red" if name in ("Al", "Cy") else "blue", speed=n) for name, n in speeds.items()]
    return log.start(fight_file("nemisis", *sheets))


def turns(fight, count):
    taken = []
    for _ in range(count):
        [who] = asked(fight)
        taken.append(who)
        fight.do(f"{who}: pass")
    return " ".join(taken)


def conditions(fight, id):
    return [condition.name for condition in fighter(fight, id).conditions]


@pytest.mark.parametrize("word", ["remove Al", "copy Di", "flee Cy", "order Bo, Di", "edit Al speed=1"])
def test_the_turn_stays_with_whoever_has_it(fight, word):
    before = fight.do("Al: pass").status.prompts[0].id
    fight.do(f"gm: {word}")
    assert [(p.fighter, p.id) for p in fight.status().prompts] == [("bo", before)]
    assert fighter(fight, "bo").gauges == {"attacks": 2}


def test_a_fallen_fighter_gets_no_turn_and_a_woken_one_acts_from_the_next_round(fight):
    fight.do("gm: hurt Bo 10")
    assert turns(fight, 6) == "al cy di al al al"
    fight.do("gm: heal Bo 50")
    assert (fighter(fight, "bo").hp, fighter(fight, "bo").status) == (10, "up")
    assert turns(fight, 6) == "cy di al al al bo"


def test_one_who_joins_can_be_attacked_at_once_and_acts_from_the_next_round(fight):
    fight.do({"type": "join", "fighters": [PLAIN_SHEETS["nemisis"] | sheet("Ed", "BLUE", speed=12)]})
    assert fighter(fight, "ed").side == "blue"
    play(fight, "Al: punch Ed; Al: roll 1; Ed: take")
    assert turns(fight, 7) == "bo cy di al bo al ed"


def test_a_fighter_joins_from_a_file_but_never_for_a_seat(fight, tmp_path):
    fields = "side = 'blue'\nhp = 30\nspeed = 1\ndexterity = 1\nendurance = 1\ndefense = 1"
    (tmp_path / "zoo.toml").write_text(f"[[fighters]]\nname = 'Troll'\n{fields}")
    with refused("not_possible", "No sheets"):
        fight.do("gm: join zoo.toml", seat=Seat("bot", "gm"))
    with refused("bad_fight_file", "Did you mean Troll?"):
        fight.do("gm: join zoo.toml Trol")
    play(fight, "gm: join zoo.toml troll count=2 side=green; gm: join zoo.toml")
    joined = [(f.name, f.side) for f in fight.status().fighters[4:]]
    assert joined == [("Troll 1", "green"), ("Troll 2", "green"), ("Troll 3", "blue")]


@pytest.mark.parametrize("word", ["remove Bo", "kill Bo", "hurt Bo 10", "side Bo red", "flee Al"])
def test_an_attack_is_cancelled_when_either_fighter_is_taken_out_of_it(fight, word):
    play(fight, f"Al: punch Bo; Al: roll 20; gm: {word}")
    assert fight.status().phase == "attack"
    assert list(asked(fight)) == ["bo" if word in ("side Bo red", "flee Al") else "cy"]
    assert fighter(fight, "al").gauges == ({} if word == "flee Al" else {"attacks": 2})


def test_a_hold_ends_when_the_holder_leaves(fight):
    play(fight, "Al: hold Bo; Al: roll 20; Bo: take")
    assert conditions(fight, "bo") == ["held by Al"] and "escape" in asked(fight)["bo"]
    fight.do("gm: remove Al")
    assert conditions(fight, "bo") == [] and "escape" not in asked(fight)["bo"]


def test_hurt_calls_for_endurance_while_everyone_else_stays_where_they_were(fight):
    play(fight, "Al: punch Bo; gm: hurt Di 12")
    assert asked(fight) == {"al": [20], "di": [20, 20]}
    play(fight, "Al: roll 15; Di: roll 1 9")
    assert fighter(fight, "di").status == "dead"
    assert asked(fight) == {"bo": ["block", "dodge", "take"]}


def test_the_fight_ends_only_after_the_last_endurance_roll(fight):
    play(fight, "gm: remove Bo; gm: hurt Di 11; gm: note still waiting")
    assert asked(fight) == {"di": [20]}
    assert fight.do("Di: roll 3").status.winner == "red"


def test_stable_is_a_coma_that_new_damage_ends_and_only_revive_raises_the_dead(fight):
    play(fight, "gm: hurt Bo 10; gm: stabilise Bo")
    assert fighter(fight, "bo").status == "stable"
    play(fight, "gm: hurt Bo 1; Bo: roll 1")
    assert fighter(fight, "bo").status == "coma"
    fight.do("gm: kill Bo")
    with refused("not_possible", "gm: revive"):
        fight.do("gm: heal Bo 5")
    fight.do("gm: revive Bo 4")
    assert (fighter(fight, "bo").hp, fighter(fight, "bo").status) == (4, "up")


def test_the_gm_ends_a_stalemate_with_no_winner_and_can_still_tend_the_wounded(fight):
    play(fight, "gm: hurt Al 4; gm: end reason=truce; gm: heal Al 1")
    status = fight.status()
    assert (status.phase, status.winner, status.prompts, status.fighters[0].hp) == ("ended", None, (), 7)
    for line in ("Al: pass", "gm: end", "gm: copy Al"):
        with refused("fight_over"):
            fight.do(line)


def test_a_condition_until_a_turn_holds_through_others_and_ends_as_that_one_starts(fight):
    play(fight, "Al: pass; Bo: pass; gm: condition Al dazed until=Bo; Cy: pass; Di: pass")
    assert (list(asked(fight)), conditions(fight, "al")) == (["al"], ["dazed"])
    fight.do("Al: pass")
    assert (list(asked(fight)), conditions(fight, "al")) == (["bo"], [])


def test_a_condition_lasts_its_rounds_or_until_cleared(fight):
    play(fight, "gm: condition Al dazed rounds=2; gm: condition Al prone; gm: condition Al shy until=Di")
    fight.do("gm: remove Di")
    turns(fight, 6)
    assert (fight.status().round, conditions(fight, "al")) == (2, ["dazed", "prone"])
    turns(fight, 6)
    assert conditions(fight, "al") == ["prone"]
    fight.do("gm: clear Al PRONE")
    assert conditions(fight, "al") == []


def test_a_modifier_is_for_the_next_roll_of_its_kind_or_for_as_long_as_its_condition(fight):
    def swing():
        working = worked(fight, "Al: punch Bo; Al: roll 5")[1].partition(": ")[2]
        play(fight, "Bo: take")
        return working

    play(fight, "gm: modifier Al attack +2 name=flank; gm: modifier Al attack -1 during=prone")
    play(fight, "gm: modifier Al dodge 9; Bo: always pass; Cy: always pass; Di: always pass")
    assert swing() == "d20 [5] + 2 flank - 1 prone = 6 (table dice)"
    assert swing() == "d20 [5] - 1 prone = 4 (table dice)"
    fight.do("gm: clear Al prone")
    assert swing() == "d20 [5] (table dice)"


def test_steps_change_the_die_at_a_prompt_that_is_already_open(log):
    fight = log.start(fight_file("degrees", sheet("Jaun", "east"), sheet("Bili", "west")))
    fight.do("gm: modifier Jaun any steps=2")
    assert asked(fight) == {"jaun": [10], "bili": [6]}


def test_a_free_roll_is_asked_beside_the_open_prompt_and_names_itself(fight):
    play(fight, "Al: punch Bo; gm: roll Al 2d6+1")
    prompts = [(p.fighter, p.purpose, p.dice) for p in fight.status().prompts]
    assert prompts == [("al", "the GM", (6, 6)), ("al", "attack", (20,))]
    assert play(fight, "Al: roll 3 4") == ["Al rolls for the GM: 2d6+1 [3, 4] = 8 (table dice) [r1]"]
    assert asked(fight) == {"al": [20]}


def test_a_secret_roll_asks_nobody_and_players_see_no_face(fight):
    assert "(secret)" in fight.do("gm: roll Al d20 secret").narration[-1]
    [entry] = fight.entries(1, viewer="Al")
    assert [line.text for line in entry.lines] == ["Al rolls for the GM: unseen (secret) [r1]"]


def test_reordering_takes_a_turn_that_has_not_begun_and_leaves_one_that_has(fight):
    play(fight, "Al: pass; gm: order Di Al")
    assert turns(fight, 4) == "di bo cy al"
    play(fight, "undo to 2; Bo: punch Al; gm: order Di Al; Bo: roll 1; Al: take")
    assert turns(fight, 3) == "di cy al"


def test_an_edit_is_checked_like_a_sheet_and_reaches_the_open_prompt(fight):
    with refused("bad_fight_file", "Did you mean speed?"):
        fight.do("gm: edit Al sped=3")
    fight.do({"type": "edit", "fighter": "al", "values": {"weapons": [PISTOL]}})
    assert "attack" in asked(fight)["al"]
    fight.do("""gm: edit Al weapons.pistol.shots=2 martial_arts.judo=1 hp=6 powers="['flight']" """)
    assert {"chop", "power"} <= set(asked(fight)["al"])
    assert (fighter(fight, "al").hp, fighter(fight, "al").gauges["pistol shots"]) == (6, 2)


def test_switching_to_engine_dice_rolls_the_open_prompt(fight):
    play(fight, "Al: punch Bo; gm: dice red engine")
    assert list(asked(fight)) == ["bo"]


def test_a_side_can_be_handed_to_the_tactics_and_taken_back(fight):
    play(fight, "gm: dice blue engine; gm: auto blue")
    made = [event for event in fight.do("Al: pass").events if isinstance(event, Decided)]
    assert [(event.fighter, event.automatic) for event in made] == [("al", ""), ("bo", "tactic")]
    play(fight, "undo; gm: manual blue; Al: pass")
    assert list(asked(fight)) == ["bo"]


def test_a_standing_answer_is_given_when_it_is_offered_and_logged_as_automatic(fight):
    fight.do("Bo: always block", seat=Seat("bob", plays=frozenset({"bo"})))
    assert worked(fight, "Al: punch Bo; Al: roll 9")[-1] == "Bo tries to block (standing answer)"
    play(fight, "undo; Bo: always ask; Al: roll 9")
    assert asked(fight) == {"bo": ["block", "dodge", "take"]}


def test_automatic_play_stops_at_the_round_limit_and_says_so(log):
    fight = log.start(fight_file("nemisis", sheet("Al", "red", speed=2), sheet("Bo", "blue", speed=1)))
    told = play(fight, "Al: always pass; Bo: always pass")
    assert told[-1] == "Automatic play stops here, after 200 rounds"
    assert list(asked(fight)) == ["al"]


@pytest.mark.parametrize(
    ("word", "saying"),
    [
        ("stabilise Al", "Only someone who is dying"),
        ("revive Al", "gm: heal"),
        ("reveal Al", "nothing to reveal"),
        ("side Al RED", "another side"),
        ("clear Al prone", "nothing to clear"),
        ("condition Al x rounds=1 until=Bo", "not both"),
        ("modifier Al atack 1", "Did you mean attack?"),
        ("modifier Al attack steps=1", "do not change size"),
        ("edit Al side=blue", "gm: side"),
    ],
)
def test_a_word_that_makes_no_sense_is_refused(fight, word, saying):
    with refused("not_possible", saying):
        fight.do(f"gm: {word}")
    assert fight.status().entry == 1


def test_the_tactics_do_not_flush_out_a_hidden_foe(log):
    lurker = sheet("Lurker", "blue", 1, speed=1, hidden=True)
    fight = log.start(fight_file("nemisis", sheet("Al", "red", speed=9), sheet("Bo", "blue"), lurker))
    assert fight.suggest().values == {"foe": "bo"}
    fight.do("gm: remove Bo")
    assert fight.suggest().option == "pass"


def test_words_in_a_sealed_declaration_do_not_unmask_a_hidden_namesake(log):
    foes = sheet("Orc", "b"), sheet("Lurker", "b", hidden=True)
    fight = log.start(fight_file("stepdice", sheet("Ana", "a"), *foes))
    play(fight, "Ana: attack Orc manoeuvre=lurker; Orc: pass; Lurker: pass")
    assert fighter(fight, "lurker").hidden
    play(fight, "undo; Lurker: attack Ana")
    assert not fighter(fight, "lurker").hidden


def test_a_player_cannot_undo_the_gms_word_that_a_bot_sent_in_their_name(fight):
    fight.do("gm: hurt Al 3", seat=Seat("bot", "gm"), by="ann")
    with refused("forbidden"):
        fight.undo(seat=Seat("ann", plays=frozenset({"al"})))


def test_a_one_off_step_spent_on_one_open_roll_leaves_the_other(log):
    fight = log.start(fight_file("degrees", sheet("Jaun", "east"), sheet("Bili", "west")))
    play(fight, "gm: modifier Jaun any steps=1; gm: roll Jaun brawn")
    first = next(p for p in fight.status().prompts if (p.fighter, p.purpose) == ("jaun", "initiative"))
    prompts = fight.do("Jaun: roll 8", prompt=first.id).status.prompts
    assert [(p.purpose, p.dice) for p in prompts if p.fighter == "jaun"] == [("brawn", (6,))]


def test_an_attack_on_someone_who_dies_of_the_gms_hurt_is_cancelled(fight):
    play(fight, "gm: hurt Bo 10; Al: punch Bo; gm: hurt Bo 1; Bo: roll 20")
    assert (fighter(fight, "bo").status, list(asked(fight))) == ("dead", ["cy"])


def test_everyone_keeps_their_place_if_a_fight_is_decided_only_for_a_moment(fight):
    play(fight, "gm: remove Bo; gm: hurt Di 11")
    assert asked(fight) == {"di": [20]}
    fight.do("gm: heal Di 5")
    assert turns(fight, 4) == "al cy al al"


def test_a_name_of_two_words_needs_no_quotes_in_any_word(log):
    fight = log.start(fight_file("chimera", sheet("Big Tom", "a"), sheet("Big Al", "a"), sheet("Orc", "b")))
    play(fight, "gm: side Big Tom night watch; gm: condition Big Tom knocked down; gm: condition Big Tom shy")
    play(
        fight,
        "gm: clear Big Tom shy; gm: modifier Big Tom attack +2; gm: copy Big Tom 2; gm: level Big Tom other",
    )
    tom = fighter(fight, "big-tom")
    assert (tom.side, conditions(fight, "big-tom"), tom.modifiers[0].plus) == (
        "night watch",
        ["knocked down"],
        2,
    )
    assert [f.name for f in fight.status().fighters[3:]] == ["Big Tom 2", "Big Tom 3"]


@pytest.mark.parametrize(
    ("latecomer", "dice"),
    [
        ({"name": "Wolf", "side": "Orcs"}, "engine"),
        ({"name": "Wolf", "side": "orcs", "dice": "table"}, "table"),
        ({"name": "Rat", "side": "vermin"}, "engine"),
        ({"name": "Bat", "side": "vermin"}, "totals"),
        ({"name": "Bo", "side": "party"}, "totals"),
    ],
)
def test_a_latecomers_dice_are_rolled_as_those_of_their_kind_or_their_side_are(log, latecomer, dice):
    fighters = [
        {"name": "Ana", "side": "party", "hp": 9},
        {"name": "Orc", "side": "orcs", "hp": 9, "dice": "engine"},
        {"name": "Rat", "side": "vermin", "hp": 9, "dice": "engine", "count": 2},
        {"name": "Rat King", "side": "vermin", "hp": 9},
    ]
    fight = log.start({"rules": "tracker", "dice": "totals", "fighters": fighters})
    fight.do({"type": "join", "fighters": [latecomer | {"hp": 5}]})
    [joined] = [each for each in fight.status().fighters if each.max_hp == 5]
    assert joined.dice == dice
