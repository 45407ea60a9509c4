"""Fights that release 1 left open play on.

In the first, Ana holds the orc, Cle has blessed Bo, and the imp has three levels of exhaustion. Bo has
marked the imp and missed it once, and his second attack has hit and waits for its damage. Those in `mid-
action.jsonl` have the example's fighters, and each stops in the middle of what it is named for.
"""

from pathlib import Path

import pytest

import roundlog
from roundlog import audit

from .arena import Arena


@pytest.fixture
def table(path):
    audit.import_(path, Path(__file__).with_name("first_version") / "half-played.jsonl")
    with roundlog.open(path, create=False) as log:
        yield Arena(log.fight())
        assert audit.verify(log).ok


def test_the_hit_gets_its_damage_and_a_new_attack_has_its_blessing_and_its_mark(table):
    table.play("gm: restore Bo action").asks(bo="1d8").play("4; 3").has(imp=33)
    table.play("Bo: attack Imp").asks(bo="1d20+1d4").play("15 1; 4; 3").has(imp=26)


def test_a_hold_still_gives_its_save_and_ends_with_its_concentration(table):
    table.play("4; 3; 13").has(orc="-paralyzed", ana="-concentrating", bo="blessed")
    table.play("gm: clear Cle concentrating").has(bo="-blessed")


def test_exhaustion_keeps_its_level(table):
    table.play("4; 3; 2; Imp: attack Bo").asks(imp="2d20 dis")


@pytest.fixture
def left_open():
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "mid-action.jsonl")
        yield lambda id: Arena(log.fight(id))
        assert audit.verify(log).ok


def test_only_the_rays_that_were_left_are_fired_and_a_ruling_keeps_their_dice(left_open):
    table = left_open("second-ray").play("2; 18; 5 5").has(fen_drake=136, yara="level 2 slots=2")
    table.play("gm: insert r7 note before the spell").has(fen_drake=136)


def test_a_bite_that_has_done_its_damage_waits_only_for_its_save(left_open):
    left_open("bite-save").asks(kit="1d20").play("2").has(kit="26, prone")


def test_a_sneak_attack_that_was_added_is_dealt(left_open):
    left_open("sneak-attack").play("4; 1 2 3").has(fen_drake=138)


def test_a_concentration_save_is_still_owed(left_open):
    left_open("concentration").play("2").has(oswin="-concentrating", kit="-blessed")


def test_the_save_at_the_end_of_a_turn_is_still_owed(left_open):
    left_open("end-of-turn").play("19").has(marsh_wolf="-paralyzed")


def test_a_ruling_on_a_roll_made_since_leaves_the_old_spell_as_it_was(left_open):
    """Today's hold person would not take on a wolf."""
    table = left_open("end-of-turn")
    table.fight.do("Marsh Wolf: roll 3")
    assert "earlier rules" not in table.fight.preview("gm: correct r8 4").detail
    table.play("gm: correct r8 4").has(marsh_wolf="paralyzed")


def test_a_preview_says_what_todays_rules_change_by_themselves(left_open):
    detail = left_open("end-of-turn").fight.preview("gm: correct r1 2").detail
    assert detail.endswith("Today's by themselves change Oswin's cast hold person on Marsh Wolf.")


def test_a_spell_keeps_the_level_that_was_paid_for(left_open):
    left_open("upcast").play("18").asks(oswin="6d6").has(oswin="level 3 slots=1")


def test_a_reaction_that_hit_does_its_damage(left_open):
    left_open("reaction").play("1 1; 2").has(yara=24)


@pytest.fixture
def half_rolled():
    """Each stops after some of an action's dice, which must not be asked for again."""
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "half-rolled.jsonl")
        yield lambda id: Arena(log.fight(id))
        assert audit.verify(log).ok


def test_a_critical_hit_that_waits_for_a_sneak_attack_stays_critical(half_rolled):
    table = half_rolled("critical").play("Kit: add sneak attack").asks(kit="2d8")
    table.play("2 2; 1 1 1 1 1 1").has(fen_drake=138)


def test_damage_that_was_rolled_waits_only_for_its_other_part(half_rolled):
    half_rolled("second-part").asks(kit="3d6").play("1 2 3").has(fen_drake=137)


@pytest.mark.parametrize("fight", ["shield", "darts"])
def test_a_shield_that_was_offered_still_turns_the_blow(half_rolled, fight):
    half_rolled(fight).play("Yara: shield").has(yara="32, level 1 slots=3")


def test_a_hit_that_is_not_shielded_lands(half_rolled):
    half_rolled("shield").play("Yara: take; 1 1; 1").has(yara=25)


def test_saves_that_were_made_against_a_breath_stand(half_rolled):
    table = half_rolled("bile").asks(oswin="1d20").play("5; 2 2 2 2 2 2 2")
    table.has(kit=26, brenna=30, oswin=24).play("gm: correct r6 1").has(kit=19, brenna=30, oswin=24)


def test_a_failed_save_waits_only_for_legendary_resistance(half_rolled):
    table = half_rolled("resistance")
    [told] = table.fight.do("Mage: take").narration
    assert told.count("fails") == 1
    table.has(mage="paralyzed")


def test_a_failed_save_can_still_be_resisted(half_rolled):
    half_rolled("resistance").play("Mage: resist").has(mage="-paralyzed")


def test_old_exhaustion_is_not_told_as_news(half_rolled):
    fight = half_rolled("weary").fight
    assert [(each.fighter, each.what) for each in fight.preview("gm: hurt Oswin 1").changes] == [
        ("oswin", "hp")
    ]
    assert fight.do("gm: hurt Oswin 1").narration == ("The GM hurts Oswin for 1: 38 → 37",)


@pytest.fixture
def ruled_on():
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "ruled-on.jsonl")
        yield lambda id: Arena(log.fight(id))
        assert audit.verify(log).ok


def test_a_hit_that_a_ruling_left_waiting_does_not_take_the_next_attacks_damage(ruled_on):
    """Ana's first attack has become a hit. Her second keeps the 8 that it rolled."""
    table = ruled_on("waiting").play("gm: bonus r3 +1").asks(ana="1d8").has(orc=50)
    table.play("1").has(orc=41)


def test_a_preview_names_an_attack_that_todays_rules_do_not_allow(ruled_on):
    """Ana bit twice, with a multiattack of a bite and a claw."""
    detail = ruled_on("two-bites").fight.preview("gm: correct r4 1 2").detail
    assert detail.endswith("Today's by themselves change Ana's attack on Orc.")


def test_a_mark_outlasts_its_quarry_and_can_move(table):
    table.play("4; 3; 2; gm: kill Imp").has(bo="concentrating").play("until Bo")
    table.play("Bo: use hunters mark Orc").has(orc="marked", imp="-marked")


@pytest.fixture
def carried():
    """In each, `r4` is the ogre's initiative, which leaves the order as it is when it becomes a 6."""
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "carried.jsonl")
        yield lambda id: Arena(log.fight(id))
        assert audit.verify(log).ok


def test_a_save_that_ended_a_hold_is_kept_beyond_a_question_that_is_new_today(carried):
    carried("rebuke").play("gm: correct r4 6; Cle: take").has(ogre="-paralyzed", wiz="-concentrating", cle=35)


def test_an_escape_keeps_its_die_over_a_ruling(carried):
    carried("escape").play("gm: correct r4 6").has(orc="-restrained")


def test_a_counterspell_keeps_its_check_over_a_ruling(carried):
    table = carried("counter").play("gm: correct r4 6").has(ogre=60)
    assert [prompt.fighter for prompt in table.fight.status().prompts] == ["cle"]


def test_an_old_save_is_told_once(carried):
    told = [blow.text for blow in carried("rebuke").fight.blows()]
    assert told[2].startswith("Wiz casts hold person at Ogre; Ogre fails a save (rolled 2) and is now")


def test_a_preview_does_not_show_the_same_conditions_in_another_order_as_a_change(carried):
    table = carried("escape").play("gm: condition Cle prone; gm: condition Cle deafened")
    preview = table.fight.preview("gm: insert r6 condition Cle deafened")
    assert "Cle" not in [row.name for row in preview.standings]


@pytest.fixture
def closing():
    """In each, `r4` is the last fighter's initiative, which leaves the order as it is when it becomes a 6."""
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "closing.jsonl")
        yield lambda id: Arena(log.fight(id))
        assert audit.verify(log).ok


def test_a_legendary_action_keeps_its_dice_beyond_a_question_that_is_new_today(closing):
    closing("legend").play("gm: correct r4 6; Cle: take").has(cle=53)


def test_the_save_that_ended_a_turn_is_not_given_to_a_new_one_at_its_start(closing):
    closing("webbed").play("gm: correct r4 6; 2").has(orc="restrained").has(orc="-blinded")


def test_a_turn_keeps_its_dice_and_its_last_save_when_standing_up_falls_away(closing):
    closing("stand").play("gm: erase 6; Cle: take").has(wiz=55, ogre="-blinded")


def test_a_preview_warns_of_earlier_rules_when_all_that_differs_is_a_new_question(closing):
    assert "earlier rules" in closing("legend").fight.preview("gm: correct r4 6").detail


@pytest.fixture
def running():
    """Ana is raging (+2), is inspired (+1d8) and has baned the orc. It is Bo's turn, and he is warded."""
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "running.jsonl")
        yield Arena(log.fight())
        assert audit.verify(log).ok


def test_an_old_inspiration_and_an_old_rage_count_once_and_the_inspiration_is_spent(running):
    running.play("until Ana; Ana: attack Orc").asks(ana="1d20+1d8")
    running.play("15 1; 4").has(orc=54, ana="-inspired")


def test_an_old_inspiration_and_an_old_rage_are_not_added_to_new_ones(running):
    running.play("Bo: use song Ana; until Ana; Ana: use rage; Ana: attack Orc").asks(ana="1d20+1d8")
    running.play("15 1; 4").has(orc=54)


def test_an_old_bane_is_not_added_to_a_new_one(running):
    running.play("Bo: cast bane Orc free; 2 1; until Orc; Orc: attack Ana; 6 2")
    assert "misses Ana (9 against 10)" in list(running.fight.blows())[-1].text


def test_an_old_shield_of_faith_is_not_added_to_a_new_one(running):
    running.play("until Ana; Ana: cast shield of faith Bo; Ana: use sword Bo free; 6 1; 4").has(bo=54)


def test_of_two_bards_dice_only_the_greater_is_added(running):
    running.play("gm: edit Bo actions.song.rolls.attack=1d10; Bo: use song Ana; until Ana")
    running.play("Ana: attack Orc").asks(ana="1d20+1d10")
