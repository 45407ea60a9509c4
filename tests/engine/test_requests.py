"""Each request is its own, and is answered by itself."""

import pytest

from roundlog import Seat, audit, commands, limits

from support import fight_file, fighter, play, refused, sheet

ANA, BO = (Seat(name, "player", frozenset({name.lower()})) for name in ("Ana", "Bo"))


@pytest.fixture
def fight(log):
    """Ana has hit for 4 (r4). Entries 7 and 8 ask for +2 and +5 on that."""
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), sheet("Bo", "a"), sheet("Orc", "b", 30)))
    play(fight, "Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 4")
    fight.do('dispute r4 wants="bonus +2"', seat=ANA)
    fight.do('dispute r4 wants="bonus +5"', seat=BO)
    yield fight
    assert audit.verify(log).faults == ()


def open_ids(fight):
    return [each.id for each in fight.status().disputes]


@pytest.mark.parametrize("line", ["gm: refuse r4 sender=Bo", "gm: refuse r4 request=8"])
def test_refusing_one_request_leaves_the_other_open(fight, line):
    fight.do(line)
    assert open_ids(fight) == [7]
    fight.do("gm: accept r4")
    assert (open_ids(fight), fighter(fight, "orc").hp) == ([], 24)


@pytest.mark.parametrize("verb", ["accept", "refuse"])
def test_an_answer_that_could_mean_several_is_refused_with_their_ids(fight, verb):
    with refused("ambiguous_name", "7 by Ana and 8 by Bo"):
        fight.do(f"gm: {verb} r4")
    with refused("not_possible", "7 by Ana and 8 by Bo"):
        fight.do(f"gm: {verb} r4 request=6")


def test_a_second_request_by_one_player_does_not_replace_the_first(fight):
    fight.do("dispute r4 cocked", seat=ANA)
    fight.do(commands.Accept(4, request=7))
    assert open_ids(fight) == [8, 9]
    fight.do("gm: uphold r4")
    assert open_ids(fight) == []


def test_asking_the_same_twice_or_without_end_is_refused(fight):
    with refused("not_possible", "as request 7"):
        fight.do('dispute r4 wants="bonus +2"', seat=ANA)
    for count in range(1, limits.OPEN_REQUESTS):
        fight.do(f"dispute r4 doubt {count}", seat=ANA)
    with refused("over_limit"):
        fight.do("dispute r4 once more", seat=ANA)


def test_a_request_follows_its_roll_through_a_correction(fight):
    fight.do("gm: correct r4 8")
    assert [(each.id, each.roll) for each in fight.status().disputes] == [(7, 5), (8, 5)]
    fight.do("gm: accept r4 request=7")
    assert fighter(fight, "orc").hp == 20


def test_making_the_ruling_that_was_asked_for_answers_only_that_request(fight):
    fight.do("gm: bonus r4 +5 reason=fine")
    assert open_ids(fight) == [7]


def test_an_answer_that_is_taken_back_leaves_its_request_open(fight):
    play(fight, "gm: refuse r4 request=8; gm: accept r4 request=7; gm: erase 9")
    assert open_ids(fight) == [8]
    fight.do("gm: erase 10")
    assert (open_ids(fight), fighter(fight, "orc").hp) == ([7, 8], 26)
    fight.undo()
    assert open_ids(fight) == [8]


def test_going_back_to_a_blow_leaves_settled_requests_settled(fight):
    play(fight, "Bo: attack Orc; Bo: roll 15; Bo: roll 1; gm: refuse r4 request=8; gm: accept r4")
    fight.do("undo to 1.ana.1")
    assert (open_ids(fight), fighter(fight, "orc").hp) == ([], 24)


def test_only_the_gm_answers_or_goes_back(fight):
    for line in ("gm: refuse r4 request=8", "undo to 1.ana.1"):
        with refused("forbidden"):
            fight.do(line, seat=ANA)


@pytest.mark.parametrize("dice", ["table", "totals"])
@pytest.mark.parametrize("ruling", ["accept r1", "correct r1 13"])
def test_a_correction_that_is_made_as_asked_is_a_yes(log, dice, ruling):
    fight = log.start(fight_file("srd5", sheet("Ana", "a"), sheet("Orc", "b"), dice=dice))
    play(fight, f'Ana: roll 12; Orc: roll 2; dispute r1 wants="correct 13"; gm: {ruling}')
    assert [each.answer for blow in fight.story().blows for each in blow.requests] == ["The GM says yes"]


def test_a_request_still_says_what_was_asked_once_its_roll_has_another_target(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), sheet("Orc", "b", 30), sheet("Imp", "b")))
    play(fight, "Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 4")
    fight.do('dispute r3 wants="bonus +2"', seat=ANA)
    fight.do("gm: amend r3 attack Imp")
    asked = "Ana asks for +2 on Ana's attack against Orc in round 1"
    assert fight.story().requests[0].text == f"{asked} (now Ana's attack against Imp in round 1)"
    fight.do("gm: refuse r3")
    assert [each.text for blow in fight.story().blows for each in blow.requests] == [asked]


@pytest.mark.parametrize(
    ("wish", "told"),
    [
        (commands.Amend("r4", 'attack with="long bow" foe=orc'), '"attack Orc with long bow" instead'),
        (commands.Insert("r4", "ana: use second wind"), "Ana to use second wind before"),
        (commands.Insert("r4", "hurt orc 3"), '"hurt Orc 3" before'),
        (
            commands.Insert(
                "r4", commands.Answer("bo", "attack", {"foe": "orc", "stance": "low", "x": False})
            ),
            "Bo to attack Orc (stance: low) before",
        ),
    ],
)
def test_a_request_for_another_move_is_told_in_words(fight, wish, told):
    fight.do(commands.Dispute(4, wants=wish), seat=ANA)
    assert f"Ana asks for {told}" in fight.story().requests[-1].text


def test_a_player_withdraws_their_own_request_and_no_other(fight):
    with refused("not_possible", "no open request numbered 8"):
        fight.do("withdraw r4 request=8", seat=ANA)
    fight.do("dispute r4 cocked", seat=ANA)
    with refused("ambiguous_name", "7 by Ana and 9 by Ana"):
        fight.do("withdraw r4", seat=ANA)
    fight.do(commands.Withdraw(4, 7), seat=ANA)
    assert open_ids(fight) == [8, 9]
    [first, *_] = [each for blow in fight.story(viewer=BO).blows for each in blow.requests]
    assert (first.state, first.answer) == ("withdrawn", "Ana withdraws it")
    with refused("not_possible"):
        fight.do("gm: accept r4 request=7")
    assert fighter(fight, "orc").hp == 26
