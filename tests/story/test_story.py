"""The story says what stands, however many rulings there have been."""

from random import Random

import pytest

from roundlog import Refusal, Seat, audit

from support import ROOT, SYSTEMS, bundled, fight_file, play, sheet

ANN = Seat("Ann", plays=frozenset({"ana"}))
BEN = Seat("Ben", plays=frozenset({"bo"}))
THREE_ROUNDS = """
Ana: roll 20; Bo: roll 15; Orc: roll 2
Ana: attack Orc; Ana: roll 10;  Bo: attack Orc; Bo: roll 15; Bo: roll 3;  Orc: attack Ana; Orc: roll 3
Ana: attack Orc; Ana: roll 18; Ana: roll 4;  Bo: attack Orc; Bo: roll 11
Orc: attack Bo; Orc: roll 19; Orc: roll 2
Ana: attack Orc; Ana: roll 5;  Bo: attack Orc; Bo: roll 17; Bo: roll 1
"""


@pytest.fixture
def fight(log):
    fight = log.start(
        fight_file("srd5", sheet("Ana", "party", 30), sheet("Bo", "party", 30), sheet("Orc", "foes", 23))
    )
    play(fight, THREE_ROUNDS)
    return fight


def blows(fight, viewer=None):
    return {blow.id: blow for blow in fight.story(viewer=viewer).blows}


def roll(fight, id, nth=0):
    return f"r{blows(fight)[id].rolls[nth]}"


def ruled(fight):
    return {id: [each.text for each in blow.rulings] for id, blow in blows(fight).items() if blow.rulings}


def test_a_blow_has_a_headline_and_small_print(fight):
    blow = blows(fight)["1.bo.1"]
    assert (blow.subject, blow.deed, blow.detail) == ("Bo", "hits Orc with their sword", "17 against AC 14")
    assert blows(fight)["1.ana.1"].deed == "misses Orc with their sword"
    assert [(each.label, each.faces) for each in blow.dice] == [("Bo's attack", (15,)), ("Bo's damage", (3,))]


def test_five_rulings_all_stand_each_at_its_blow_in_the_order_of_the_fight(fight):
    order, ids = list(blows(fight)), ["2.orc.1", "1.bo.1", "3.bo.1", "1.orc.1", "2.ana.1"]
    for id in ids:
        fight.do(f'gm: bonus {roll(fight, id)} +1 name="{id}"')
    assert list(blows(fight)) == order
    assert ruled(fight) == {id: [f"Put right by the GM: +1 for {id}"] for id in ids}


def test_a_blow_keeps_its_rulings_and_what_it_was_through_later_ones(fight):
    play(fight, f"gm: correct {roll(fight, '2.ana.1')} 2; gm: correct {roll(fight, '1.bo.1', 1)} 1")
    play(fight, f"gm: correct {roll(fight, '2.ana.1')} 3")
    blow = blows(fight)["2.ana.1"]
    assert (blow.kind, blow.was) == ("miss", "It was a hit.")
    assert [each.text[21:] for each in blow.rulings] == [
        "Ana's attack shows 2, not 18",
        "Ana's attack shows 3, not 2",
    ]
    assert blows(fight)["1.bo.1"].was == "It was: Bo hits Orc (17 against 14) for 3."


def test_going_back_to_a_blow_keeps_the_rulings_before_it(fight):
    play(fight, f"gm: bonus {roll(fight, '2.ana.1')} +1; undo to 3.ana.1")
    story = fight.story()
    assert story.blows[-1].id == "3.ana.1" and list(ruled(fight)) == ["2.ana.1"]
    assert story.notice.text == "The GM undoes Bo's attack on Orc: Orc 15 → 16"


def test_undoing_an_accepted_request_takes_its_ruling_out_and_says_so(fight):
    number = roll(fight, "2.ana.1", 1)
    fight.do(f'dispute {number} wants="bonus +2"', seat=ANN)
    fight.do(f"gm: accept {number}")
    assert (fight.story().undo, fight.story().requests) == ("Ana's +2", ())
    fight.undo()
    for viewer in (None, ANN, BEN):
        story = fight.story(viewer=viewer)
        assert story.notice.text == "The GM takes back Ana's +2: Orc 13 → 15"
        assert not any(blow.rulings for blow in story.blows) and len(story.requests) == 1
    assert fight.story().redo == "Ana's +2"
    fight.do("Orc: attack Bo")
    assert fight.story().notice is None


def test_taking_back_the_earlier_of_two_rulings_leaves_the_later(fight):
    play(fight, f"gm: bonus {roll(fight, '1.bo.1', 1)} +2; gm: bonus {roll(fight, '2.ana.1')} +1")
    [earlier] = blows(fight)["1.bo.1"].rulings
    assert blows(fight, ANN)["1.bo.1"].rulings[0].take_back == ""
    fight.do(earlier.take_back)
    assert list(ruled(fight)) == ["2.ana.1"]
    assert fight.story().notice.text == "The GM takes back Bo's +2: Orc 13 → 15"
    assert [act.entry for act in audit.report([fight]).acts if act.taken_back] == [earlier.id]


def test_a_player_sees_what_they_asked_about_which_blow_and_a_plain_answer(fight):
    number = roll(fight, "2.bo.1")
    [told] = fight.do(f'dispute {number} wants="bonus +5"', seat=BEN).narration
    assert told == f"Ben asks for +5 on Bo's attack against Orc in round 2 ({number})"
    [told] = fight.do(f'gm: refuse {number} reason="no flank"').narration
    assert told == f"""The GM says no to Ben about Bo's roll ({number}): "no flank\""""
    [request] = blows(fight, BEN)["2.bo.1"].requests
    assert request.text == "Ben asks for +5 on Bo's attack against Orc in round 2"
    assert (request.state, request.answer) == ("refused", 'The GM says no: "no flank"')


def test_each_request_is_its_own_and_is_answered_by_itself(fight):
    number = roll(fight, "1.bo.1", 1)
    for seat, line in ((ANN, 'wants="bonus +1"'), (BEN, 'wants="bonus +3"'), (BEN, '"cocked"')):
        fight.do(f"dispute {number} {line}", seat=seat)
    first, second, third = fight.story().requests
    play(fight, f"gm: refuse {number} request={first.id}; gm: accept {number} request={second.id}")
    answers = [(each.state, each.answer) for each in blows(fight)["1.bo.1"].requests]
    assert answers == [("refused", "The GM says no"), ("granted", "The GM says yes"), ("open", "")]
    assert [each.id for each in fight.story().requests] == [third.id]


def test_a_wish_to_amend_is_between_its_sender_and_the_gm(fight):
    fight.do(f'dispute {roll(fight, "1.ana.1")} wants="amend attack Bo"', seat=ANN)
    asked = [fight.story(viewer=viewer).requests[0].text for viewer in (None, ANN, BEN)]
    assert ["attack Bo" in text for text in asked] == [True, True, False]


def test_an_inserted_word_and_an_erased_one_are_told_where_they_belong(fight):
    inserted = fight.do(f"gm: insert {roll(fight, '2.bo.1')} hurt Orc 2").entry
    word = fight.do("gm: hurt Ana 1").entry
    fight.do(f"gm: erase {word}")
    assert ruled(fight) == {
        f"e{inserted}": ["Put right by the GM: “the GM hurts Orc for 2” is added"],
        "3.bo.1": ["Put right by the GM: “the GM hurts Ana for 1” is erased"],
    }


def test_undo_is_labelled_by_what_it_would_take_back(fight):
    labels = []
    for line in ("Orc: attack Ana", "Orc: roll 19", "Orc: roll 1", "gm: heal Ana 1"):
        fight.do(line)
        labels.append(fight.story().undo)
    assert labels == ["Orc's attack", "Orc's hit", "Orc's damage", "the GM's healing"]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_story_that_is_kept_up_is_the_one_told_afresh(log, rules):
    fight, chance, kept = log.start(bundled(rules), seed=1), Random(rules), {}
    for _ in range(30):
        number, luck = chance.randint(1, fight.status().entry + 3), chance.random()
        odd = [f"gm: reroll r{number}", f"dispute r{number}", f"gm: erase {number}", "undo", "redo"]
        try:
            fight.do(fight.suggest() if luck < 0.6 else chance.choice(odd))
        except Refusal:
            continue
        kept[fight.status().entry] = fight.story()
        assert [each.text for each in fight.story().blows] == [each.text for each in fight.blows()]
    assert any(blow.rulings or blow.requests for story in kept.values() for blow in story.blows)
    assert kept == {entry: fight.story(at=entry) for entry in kept}


@pytest.mark.parametrize("name", ["format-1/nemisis", "format-2/srd5", "format-2/stepdice"])
def test_a_released_log_has_its_rulings_in_its_story(log, name):
    audit.import_(log, ROOT / "tests" / "released" / f"{name}.jsonl")
    fight = log.fight()
    stories = [fight.story(at=entry) for entry in range(1, fight.status().entry + 1, 4)]
    assert any(blow.rulings for story in stories for blow in story.blows)
    assert all(blow.deed for story in stories for blow in story.blows)


def test_a_blow_that_a_spell_turns_aside_is_still_called_an_attack(log):
    wizard = sheet("Wiz", "party", spells=["shield"], slots=[1])
    fight = log.start(fight_file("srd5", sheet("Orc", "foes"), wizard))
    play(fight, "Orc: roll 20; Wiz: roll 1; Orc: attack Wiz; Orc: roll 13; Wiz: shield")
    blow = blows(fight)["1.orc.1"]
    assert (blow.title, blow.subject, blow.deed) == (
        "Orc's attack on Wiz",
        "Wiz",
        "casts shield; Orc misses Wiz with their sword",
    )


def test_a_request_stays_in_the_story_when_its_roll_is_void(fight):
    damage, attack = roll(fight, "2.orc.1", 1), roll(fight, "2.orc.1")
    fight.do(f'dispute {damage} wants="bonus -1"', seat=BEN)
    fight.do(f"gm: refuse {damage}")
    fight.do(f"dispute {attack}", seat=BEN)
    fight.do(f"gm: insert {roll(fight, '2.bo.1')} condition Orc slow turns=1 skip=true")
    told = [(id, each.text, each.answer) for id, blow in blows(fight, BEN).items() for each in blow.requests]
    assert told == [
        ("2.bo.1", "Ben asks for -1 on Orc's damage against Bo in round 2", "The GM says no"),
        ("2.bo.1", "Ben disputes Orc's attack against Bo in round 2", "That roll no longer counts"),
    ]
    fight.do("undo to round 2")
    assert sum(len(blow.requests) for blow in blows(fight).values()) == 2


def test_a_notice_gives_no_hp_while_a_ruling_waits_for_an_answer(fight):
    def notice(line):
        fight.do(line)
        return fight.story().notice.text

    fight.do(f"gm: bonus {roll(fight, '1.ana.1')} +2")
    assert notice("undo") == "The GM takes back Ana's +2"
    assert notice("redo") == "The GM brings back Ana's +2"
    fight.do("Ana: roll 1")
    assert notice("undo") == "The GM undoes a roll in Ana's attack on Orc"
    assert notice("redo") == "The GM redoes a roll in Ana's attack on Orc"


def test_it_is_the_ray_that_falls_away_which_never_happens(log):
    wiz = sheet("Wiz", "a", slots=[0, 1], spells=["scorching ray"], spell_attack=5)
    fight = log.start(fight_file("srd5", wiz, sheet("Orc", "b"), sheet("Imp", "b")))
    play(fight, "Wiz: roll 20; Orc: roll 2; Imp: roll 1; Wiz: cast scorching ray Imp, Orc, Imp")
    play(fight, "Wiz: roll 2; Wiz: roll 3; Wiz: roll 4")
    ruling = fight.do("gm: insert r4 kill Imp")
    assert [line for line in ruling.narration if line.startswith("Never")] == [
        "Never happens: Wiz's scorching ray at Imp",
        "Never happens: Wiz's attack on Imp",
    ]
    assert (
        "Later play that it had dropped comes back."
        in fight.preview(f"gm: erase {ruling.status.entry}").detail
    )


def test_going_back_while_a_ruling_waits_names_the_first_blow_that_is_lost(fight):
    assert fight.do("gm: insert 1.bo.1 modifier Ana attack advantage").status.carrying
    fight.do("undo to 1.bo.1")
    assert fight.story().notice.text.startswith("The GM undoes Orc's attack on Ana and the 5 blows since")
