"""Fifth edition's questions and blows, in the words of its table."""

import pytest

from roundlog import chat

from support import fight_file, play, sheet

SWORD = {"name": "sword", "to_hit": 5, "damage": "1d8 slashing"}
BREATH = {"name": "breath", "area": True, "save": "dex", "dc": 13, "damage": "2d6 fire", "half": True}


@pytest.fixture
def fight(log):
    sheets = [
        sheet("Drake", "foes", 50, actions=[SWORD, BREATH], traits=[{"name": "Amphibious"}]),
        sheet("Ana", "party", 10, hero=True, saves={"dex": 2}),
        sheet("Bo", "party", 10, hero=True, immune=["fire"]),
    ]
    fight = log.start(fight_file("srd5", *sheets))
    play(fight, "Drake: roll 20; Ana: roll 10; Bo: roll 5")
    return fight


def question(fight):
    return fight.status().prompts[0].question


def test_a_phrase_leads_into_its_question(fight):
    assert question(fight) == "With traits for the GM to judge (Amphibious), what do you do?"
    assert fight.status().prompts[0].detail == question(fight)


def test_a_pool_says_which_of_its_dice_count(log):
    fight = log.start(fight_file("nemisis", sheet("Ana", "a", 10, speed=9), sheet("Orc", "b", 10)))
    fight.do("gm: hurt Orc 13")
    assert "Roll the highest of 3d20." in [prompt.detail for prompt in fight.status().prompts]


@pytest.mark.parametrize(("edge", "which"), [("adv", "higher"), ("dis", "lower")])
def test_two_d20s_are_asked_for_without_notation(fight, edge, which):
    fight.do(f"Drake: attack Ana {edge}")
    assert question(fight) == f"Roll 2d20 for attack on Ana: sword (the {which} counts; +5 to hit is added)."


def test_a_save_has_its_figures_in_one_bracket(fight):
    fight.do("Drake: use breath Ana")
    assert question(fight) == (
        "Drake uses breath at you."
        " Roll 1d20 for save: Dexterity, against breath (DC 13; +2 Dexterity is added)."
    )


def test_a_blow_says_why_it_did_no_harm(fight):
    play(fight, "Drake: use breath Bo; Bo: roll 1; Drake: roll 3 4")
    assert "Bo (fails with 1) is unharmed (immune to fire)" in list(fight.blows())[-1].text


def test_a_hero_at_no_hp_is_dying(fight):
    told = fight.do("gm: hurt Ana 10").narration
    assert "Ana is dying" in " ".join(told)
    assert "Fallen: Ana (dying)." in fight.recap().text
    assert "Ana: 0/10 HP, dying" in "".join(chat.status(fight.status()))


def test_a_ruling_says_who_is_no_longer_dying(fight):
    play(fight, "Drake: use breath Ana; Ana: roll 10; Drake: roll 6 6")
    assert "Ana 0 → 4 (dying → up)" in " ".join(fight.do("gm: bonus r4 +2").narration)


def test_a_preview_says_who_may_be_dying(fight):
    play(fight, "gm: hurt Ana 5; Drake: attack Ana; Drake: roll 2")
    assert "Ana: 5 HP → 1 to 4, or dying" in fight.preview("gm: bonus r4 +10").unsettled


def test_shield_keeps_its_slot_level_among_the_rare_choices(log):
    mage = sheet("Ana", "party", 10, ac=12, spells=["shield"], slots=[2, 1])
    fight = log.start(fight_file("srd5", sheet("Drake", "foes", actions=[SWORD]), mage))
    play(fight, "Drake: roll 20; Ana: roll 1; Drake: attack Ana; Drake: roll 8")
    shield = fight.status().prompts[0].options[0]
    assert "level" in [param.name for param in shield.params] and "level" in shield.items[0].rare
