import pytest

from roundlog import Change, Seat, campaign
from roundlog.events import Rolled

from support import SYSTEMS, asked, bundled, fight_file, fighter, play, refused, sheet

OPENING = "Ana: roll 5; Orc: roll 2; Ana: attack Orc"
HIT = f"{OPENING}; Ana: roll 15; Ana: roll 6; Orc: attack Ana; Orc: roll 14; Orc: roll 3"
MISS = f"{OPENING}; Ana: roll 7; Orc: attack Ana; Orc: roll 14; Orc: roll 3"


@pytest.fixture
def fight(log):
    return log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Orc", "orcs")))


def hp(fight):
    return [each.hp for each in fight.status().fighters]


def live_rolls(fight):
    return [e for entry in fight.entries(live=True) for e in entry.events if isinstance(e, Rolled)]


def test_a_dispute_shows_until_the_gm_rules_and_neither_moves_play_nor_clears_redo(fight):
    play(fight, f"{HIT}; undo")
    status = fight.do('dispute r3 "cocked"', seat=Seat("bob")).status
    assert [(d.roll, d.by, d.reason) for d in status.disputes] == [(3, "bob", "cocked")]
    assert fight.redo().status.disputes == status.disputes
    assert fight.do("gm: uphold r3").status.disputes == ()
    assert fight.undo().status.disputes == status.disputes
    assert hp(fight) == [7, 4]


def test_a_dispute_is_set_aside_while_its_roll_is_void(fight):
    play(fight, f"{HIT}; dispute r6 cocked")
    assert fight.undo().status.disputes == ()
    assert [dispute.roll for dispute in fight.redo().status.disputes] == [6]


def test_carried_rolls_keep_their_numbers_and_a_replacement_names_the_old(fight):
    play(fight, f"{HIT}; gm: correct r3 2")
    assert [(r.roll, r.replaces) for r in live_rolls(fight)] == [
        (1, None),
        (2, None),
        (7, 3),
        (5, None),
        (6, None),
    ]


def test_what_no_longer_applies_is_dropped_and_listed(fight):
    play(fight, HIT)
    told = fight.do("gm: correct r3 2 reason=misread").narration
    assert told == (
        'The GM corrects r3: 15 → 2, a hit becomes a miss; Orc 4 → 10 ("misread"); void: r3 r4',
        "Ana misses Orc (4 against 12) [r7]",
    )


@pytest.mark.parametrize("ruling", ["gm: uphold", "gm: reroll", "dispute"])
def test_a_void_roll_cannot_be_ruled_on(fight, ruling):
    play(fight, f"{HIT}; gm: correct r3 2")
    with refused("void_roll"):
        fight.do(f"{ruling} r4")
    with refused("no_such_roll"):
        fight.do(f"{ruling} r8")


def test_a_paused_ruling_survives_undo_redo_and_the_gms_word(fight):
    play(fight, f"{MISS}; gm: correct r3 17")
    assert fight.status().carrying
    with refused("void_roll", "waiting to be carried"):
        fight.do("gm: uphold r5")
    play(fight, "Ana: roll 1; undo; gm: hurt Ana 1; undo; redo; Ana: roll 5")
    assert hp(fight) == [6, 5]
    assert not fight.status().carrying


def test_rulings_stack_and_each_takes_one_undo(fight):
    play(fight, f"{HIT}; gm: correct r4 2; gm: correct r6 8; gm: correct r7 1")
    assert hp(fight) == [2, 9]
    assert [[f.hp for f in fight.undo().status.fighters] for _ in range(3)] == [[2, 8], [7, 8], [7, 4]]


def test_a_ruling_on_top_of_a_paused_one_keeps_the_play_that_was_waiting(fight):
    play(fight, f"{MISS}; gm: correct r3 17; gm: correct r6 8")
    assert hp(fight) == [7, 10]
    assert fight.status().round == 2


def test_a_ruling_can_reopen_a_fight_that_had_ended(fight):
    play(fight, f"{OPENING}; gm: hurt Orc 3; Ana: roll 15; Ana: roll 8")
    assert fight.status().winner == "party"
    assert fight.do("gm: correct r4 1").status.winner is None
    assert hp(fight) == [10, 6]


def test_the_gms_later_word_is_played_again_at_its_own_point(fight):
    play(fight, f"{MISS}; gm: heal Orc 4; gm: correct r3 17")
    assert hp(fight) == [10, 10]
    fight.do("Ana: roll 6")
    assert hp(fight) == [7, 8]


def test_a_word_that_is_no_longer_possible_is_dropped(fight):
    play(fight, f"{OPENING}; gm: hurt Orc 3; Ana: roll 15; Ana: roll 1; gm: heal Orc 1; gm: note later")
    told = fight.do("gm: correct r4 8").narration
    assert "Never happens: “The GM heals Orc for 1”" in told
    assert "The GM notes: later" in [blow.text for blow in fight.blows()]


def test_answers_are_matched_by_what_they_were_for_when_the_order_changes(fight):
    play(fight, f"{HIT}; gm: correct r1 1")
    assert [roll.roll for roll in live_rolls(fight)] == [7, 2, 5, 6, 3, 4]
    assert hp(fight) == [7, 4]


def test_whoever_loses_their_target_chooses_again_and_keeps_the_dice(log):
    fight = log.start(
        fight_file("chimera", sheet("Ana", "a"), sheet("Bo", "a"), sheet("Orc", "b", 5, count=2))
    )
    play(fight, "Ana: roll 5; Orc 1: roll 2; Ana: attack Orc 1; Ana: roll 15; Ana: roll 1")
    play(fight, "Bo: attack Orc 1; Bo: roll 20; Bo: roll 2; gm: correct r4 8; Bo: attack Orc 2")
    last = list(fight.blows())[-1]
    assert (last.actor, last.targets, last.rolls) == ("bo", ("orc-2",), (5, 6))


def test_an_endurance_roll_called_for_by_the_gm_is_carried_too(log):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", speed=6), sheet("Thug", "gang")))
    play(fight, "Mara: punch Thug; Mara: roll 15; Thug: take; Mara: roll 2; gm: hurt Thug 9; Thug: roll 20")
    fight.do("gm: correct r1 16")
    assert fighter(fight, "thug").status == "dead"
    fight.do("gm: correct r3 2")
    assert fighter(fight, "thug").status == "coma"


@pytest.mark.parametrize("rules", SYSTEMS)
def test_correcting_any_engine_roll_to_its_own_faces_changes_nothing_else(log, rules):
    fight = log.start(bundled(rules), seed=3)
    end = fight.play_out()
    made = live_rolls(fight)
    for roll in made[:: len(made) // 8]:
        outcome = fight.do(f"gm: correct r{roll.roll} {' '.join(map(str, roll.faces))}")
        assert (outcome.status.fighters, outcome.status.winner) == (end.fighters, end.winner)
        assert outcome.events[0].voided == (roll.roll,)
    assert [roll.faces for roll in live_rolls(fight)] == [roll.faces for roll in made]


def test_an_engine_reroll_draws_a_new_die_and_carries_the_rest(log):
    fight = log.start(
        fight_file("chimera", sheet("Ana", "party"), sheet("Orc", "orcs"), dice="engine"), seed=1
    )
    drawn = len(live_rolls(fight))
    fight.do("gm: reroll r1")
    [again] = [roll for roll in live_rolls(fight) if roll.replaces]
    assert (again.roll, again.draw, again.source) == (drawn + 1, drawn, "engine")
    first = campaign.rolls(fight)[0]
    assert (first.void, first.replaced_by) == (True, again.roll)


def test_a_preview_shows_what_would_change_and_writes_nothing(fight):
    play(fight, f"gm: hurt Orc 2; {HIT}")
    before = fight.status()
    preview = fight.preview("gm: correct r4 8")
    assert set(preview.changes) >= {
        Change("ana", "hp", 7, 10),
        Change("orc", "status", "up", "dead"),
        Change(None, "winner", None, "party"),
    }
    assert (preview.voided, len(preview.dropped)) == ((4, 5, 6), 3)
    assert Change("ana", "hp", 7, 10) in fight.preview("undo").changes
    assert fight.status() == before


def test_a_preview_stops_at_the_first_engine_die(log):
    file = fight_file("nemisis", sheet("Mara", "crew", speed=6), sheet("Thug", "gang"), dice="engine")
    looked, blind = log.start(file, seed=1), log.start(file, seed=1)
    assert [prompt.dice for prompt in looked.preview("Mara: punch Thug").status.prompts] == [(20,)]
    assert looked.do("Mara: punch Thug").narration == blind.do("Mara: punch Thug").narration


def test_two_moments_on_different_branches_can_be_compared(fight):
    play(fight, f"{HIT}; gm: correct r4 2")
    assert fight.compare(9, 10) == (Change("orc", "hp", 4, 8),)


def test_a_reroll_is_not_answered_by_a_later_roll_of_the_same_kind(fight):
    play(fight, "Ana: roll 3; Orc: roll 3; Ana: roll 6; Orc: roll 1; gm: reroll r2")
    assert asked(fight) == {"orc": [6]}
    assert fight.status().carrying
    fight.do("Orc: roll 5")
    assert fight.status().order == ("orc", "ana")
    assert [roll.roll for roll in live_rolls(fight)] == [1, 5]


@pytest.mark.parametrize(("word", "then"), [("stabilise Thug", "stable"), ("heal Thug 1", "up")])
def test_a_word_given_after_the_end_waits_for_a_reroll(log, word, then):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", speed=6), sheet("Thug", "gang", 3)))
    play(fight, f"Mara: punch Thug; Mara: roll 15; Thug: take; Mara: roll 3; gm: {word}; gm: reroll r2")
    assert fight.do("Mara: roll 3").status.winner == "crew"
    assert fighter(fight, "thug").status == then


def test_a_modifier_given_after_a_roll_does_not_land_on_its_reroll(log):
    fight = log.start(fight_file("degrees", sheet("A", "a"), sheet("B", "b")))
    play(fight, "A: roll 5; B: roll 1; A: attack B; B: dodge; A: roll 3; gm: modifier A attack +2; B: roll 4")
    play(fight, "gm: reroll r3; A: roll 3")
    assert (fighter(fight, "b").hp, len(fighter(fight, "a").modifiers)) == (10, 1)


def test_an_automatic_fighter_does_not_act_ahead_of_a_carried_word(log):
    orc = sheet("Orc", "orcs", auto=True, dice="engine", hand_to_hand=30)
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Gob", "orcs"), orc))
    play(fight, "Ana: roll 6; Gob: roll 1; gm: order Ana Orc; Ana: attack Gob; Ana: roll 20")
    play(fight, "gm: remove Orc; Ana: roll 2; gm: correct r3 1")
    assert hp(fight) == [10, 10, 10]
    assert list(asked(fight)) == ["gob"]
