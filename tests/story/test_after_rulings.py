"""Going back, previews and labels stay true once rulings have moved play into other entries."""

import pytest

from roundlog import Seat, audit

from support import fight_file, play, sheet

OPENING = "Ana: roll 20; Bo: roll 15; Orc: roll 5; Imp: roll 2"
ROUND = """
Ana: attack Orc; Ana: roll 3;  Bo: attack Orc; Bo: roll 15; Bo: roll 2
Orc: attack Bo; Orc: roll 3;  Imp: attack Bo; Imp: roll 3
"""


@pytest.fixture
def fight(log):
    party = sheet("Ana", "party", 30), sheet("Bo", "party", 30)
    fight = log.start(fight_file("srd5", *party, sheet("Orc", "foes", 17), sheet("Imp", "foes", 30)))
    play(fight, f"{OPENING}\n{ROUND * 3}")
    return fight


def roll(fight, id, nth=0):
    return f"r{next(blow for blow in fight.story().blows if blow.id == id).rolls[nth]}"


def hp(fight, id):
    return next(each.hp for each in fight.status().fighters if each.id == id)


def fates(preview):
    return {(fate.blow, fate.words) for case in preview.cases for fate in case.fates}


def test_undo_to_a_round_goes_to_its_start_and_keeps_the_rulings_before_it(fight):
    play(fight, f"gm: bonus {roll(fight, '1.bo.1', 1)} +1; gm: bonus {roll(fight, '2.bo.1', 1)} -1")
    assert fight.preview("undo to round 2").status.round == 2
    status = fight.do("undo to round 2").status
    assert (status.round, status.waiting, hp(fight, "orc")) == (2, ("ana",), 17 - 3)
    assert [blow.id for blow in fight.story().blows if blow.rulings] == ["1.bo.1"]
    assert fight.redo().status.round == 4


@pytest.mark.parametrize("round", [1, 2])
def test_undo_to_a_round_finds_it_among_the_turns_that_the_tactics_played(log, round):
    fighters = (sheet(name, name, 60, auto=True, dice="engine") for name in ("Al", "Bo"))
    fight = log.start(fight_file("nemisis", *fighters), seed=1)
    assert fight.status().round > 2
    assert fight.do(f"undo to round {round}").status.round == round
    assert audit.verify(log).ok


def test_a_ruling_whose_blow_is_gone_names_that_blow(fight):
    play(fight, f"gm: bonus {roll(fight, '3.orc.1')} +1; gm: bonus {roll(fight, '3.bo.1', 1)} +15")
    told = [each.was for blow in fight.story().blows for each in blow.rulings]
    assert "Its blow, Orc's attack on Bo, no longer happens." in told


def test_a_fireball_still_happens_when_the_save_that_was_ruled_on_does_not(log):
    bo = sheet("Bo", "party", 30, slots=[0, 0, 1], spells=["fireball"], spell_dc=13)
    foes = sheet("Orc", "foes", 4), sheet("Imp", "foes", 30)
    fight = log.start(fight_file("srd5", sheet("Ana", "party", 30), bo, *foes))
    play(fight, f"{OPENING}; Ana: attack Orc; Ana: roll 15; Ana: roll 1; Bo: cast fireball Orc, Imp")
    play(fight, "Orc: roll 3; Imp: roll 3; Bo: roll 1 1 1 1 1 1 1 1")
    play(fight, f"gm: bonus {roll(fight, '1.bo.1')} +1; gm: bonus {roll(fight, '1.ana.1', 1)} +5")
    [ruling] = next(blow.rulings for blow in fight.story().blows if blow.id == "1.bo.1")
    assert (ruling.was, ruling.gone, hp(fight, "imp")) == ("That roll no longer counts.", False, 22)


def test_an_attack_still_happens_when_the_damage_that_was_ruled_on_does_not(fight):
    play(fight, f"gm: bonus {roll(fight, '3.bo.1', 1)} +1; gm: correct {roll(fight, '3.bo.1')} 2")
    rulings = next(blow.rulings for blow in fight.story().blows if blow.id == "3.bo.1")
    assert [each.was for each in rulings] == ["That roll no longer counts.", "It was a hit."]


def test_a_preview_names_the_target_that_a_blow_goes_back_to(fight):
    ruling = fight.do(f"gm: bonus {roll(fight, '2.bo.1', 1)} +15").status.entry
    play(fight, "Ana: attack Imp; Bo: attack Imp")
    assert ("3.bo.1", "goes to Orc instead") in fates(fight.preview(f"gm: erase {ruling}"))


def test_a_preview_does_not_say_that_a_blow_fells_its_target_when_its_maker_falls(log):
    bo = sheet("Bo", "party", 30, slots=[2], spells=["hellish rebuke"], spell_dc=13)
    fight = log.start(fight_file("srd5", bo, sheet("Orc", "foes", 12), sheet("Imp", "foes", 30)))
    play(fight, "Bo: roll 20; Orc: roll 5; Imp: roll 2; Bo: attack Orc; Bo: roll 15; Bo: roll 1")
    play(fight, "Orc: attack Bo; Orc: roll 19; Orc: roll 1; Bo: hellish rebuke; Orc: roll 1; Bo: roll 3 3")
    preview = fight.preview(f"gm: bonus {roll(fight, '1.bo.1', 1)} +5")
    assert fates(preview) == {("1.orc.1", "Orc falls in it")}


def test_a_preview_gets_past_a_tie_for_initiative(log):
    thugs = (sheet(name, "gang", 4, speed=1) for name in ("Thug", "Tough", "Boss"))
    fight = log.start(fight_file("nemisis", sheet("Al", "crew", 30, speed=2), *thugs))
    play(fight, "Thug: roll 9; Tough: roll 8; Boss: roll 7; Al: pass")
    word = fight.do("gm: remove Thug, Tough").status.entry
    play(fight, "Boss: pass; Al: pass; Boss: pass; Al: pass")
    preview = fight.preview(f"gm: erase {word}")
    assert "The fight" not in [each.name for each in preview.standings]
    assert fates(preview) == set()


def test_an_answer_is_not_named_for_the_later_play_that_it_lets_go_on(fight):
    play(fight, "Ana: attack Orc; Ana: roll 19; Ana: roll 1")
    play(fight, f"gm: reroll {roll(fight, '1.ana.1')}; Ana: roll 2")
    assert fight.story().undo == "Ana's miss"


def test_a_preview_tells_of_a_declaration_that_falls_away_while_others_have_yet_to_declare(log):
    sides = sheet("Ada", "a", 10), sheet("Ulf", "b", 6), sheet("Vig", "b", 10)
    fight = log.start(fight_file("stepdice", *sides))
    play(fight, "Ada: attack Ulf; Ulf: pass; Vig: pass; Ada: roll 5; Ada: roll 2; Ulf: attack Ada")
    ruling = f"gm: bonus {roll(fight, '1.ada.1', 1)} +4"
    assert fates(fight.preview(ruling)) == {("2.ulf.1", "never happens")}
    assert "Never happens: Ulf's attack on Ada" in play(fight, f"{ruling}; Ada: pass; Vig: pass")


def test_a_blow_is_still_to_be_played_again_when_an_inserted_action_has_its_id(fight):
    play(fight, 'gm: edit Bo features+="second wind"; gm: hurt Bo 9; Ana: end')
    play(fight, "Bo: attack Orc; Bo: roll 3; Bo: end; Orc: attack Bo; Orc: roll 3")
    fight.do(f"gm: insert {roll(fight, '4.bo.1')} Bo: use second wind")
    assert fight.story().held == ("Bo's attack on Orc", "Orc's attack on Bo")


def test_the_end_of_a_turn_is_not_among_what_never_happens(fight):
    play(fight, f"Ana: end; gm: bonus {roll(fight, '3.imp.1')} +15")
    assert not [line for line in play(fight, "gm: end") if "Never happens" in line]


def test_an_erased_condition_is_told_as_a_state(fight):
    entry = fight.do("gm: condition Bo exhaustion").entry
    assert "marks Bo as exhausted" in fight.do(f"gm: erase {entry}").narration[0]


def test_going_back_says_how_many_later_rulings_go_too(fight):
    play(fight, f"gm: bonus {roll(fight, '1.orc.1')} +1; gm: bonus {roll(fight, '3.orc.1')} +1")
    assert "It undoes 1 ruling on later play." in fight.preview("undo to 2.bo.1").detail
    assert "undoes" not in fight.preview("undo to 3.orc.1").detail


def test_a_preview_does_not_guess_the_round_by_ending_the_turn_of_someone_who_chooses_again(log):
    party = sheet("Bo", "party", 30), sheet("Ana", "party", 30, attacks=2)
    fight = log.start(fight_file("srd5", *party, sheet("Orc", "foes", 30), sheet("Imp", "foes", 1)))
    play(fight, "Bo: roll 20; Orc: roll 15; Imp: roll 10; Ana: roll 2; Bo: attack Imp; Bo: roll 11")
    play(fight, "Orc: dodge; Imp: dodge; Ana: attack Imp; Ana: roll 19 19; Ana: roll 2")
    ruling = f"gm: bonus {roll(fight, '1.bo.1')} +2"
    assert "The fight" not in [each.name for each in fight.preview(ruling).standings]
    play(fight, f"{ruling}; Bo: roll 2; Ana: attack Orc")
    assert fight.status().round == 1


def test_undo_is_labelled_by_the_answer_and_not_by_a_later_attack_that_it_lets_through(log):
    bo = sheet("Bo", "party", 30, features=["second wind"])
    fight = log.start(fight_file("srd5", bo, sheet("Orc", "foes", 30)))
    play(fight, "Bo: roll 20; Orc: roll 5; gm: hurt Bo 9; Bo: attack Orc; Bo: roll 15; Bo: roll 2; Bo: end")
    play(fight, f"gm: insert {roll(fight, '1.bo.1')} Bo: use second wind; Bo: roll 4")
    seats = None, Seat("Bo", "player", ("bo",))
    assert [fight.story(viewer=seat).undo for seat in seats] == ["Bo's healing"] * 2
