import pytest

from roundlog import Seat

from support import asked, fight_file, refused, sheet

DUEL = fight_file("nemisis", sheet("Mara", "crew", speed=6), sheet("Thug", "gang"), dice="engine")


@pytest.fixture
def fight(log):
    return log.start(DUEL)


def test_a_double_tap_acts_once(fight):
    [prompt] = fight.status().prompts
    first = fight.do("Mara: punch Thug", id="a", prompt=prompt.id)
    assert fight.do("Mara: punch Thug", id="a", prompt=prompt.id) == first
    with refused("stale_prompt"):
        fight.do("Mara: punch Thug", id="b", prompt=prompt.id)
    assert fight.status().entry == 2


def test_a_late_retry_gets_the_first_answer_and_leaves_the_present_alone(fight):
    first = fight.do("Mara: punch Thug", id="a", expect=1)
    now = fight.do("Thug: dodge").status
    assert fight.do("Mara: punch Thug", id="a", expect=1) == first
    assert fight.status() == now


def test_an_id_cannot_be_reused_for_another_request(fight):
    fight.do("gm: note one", id="a")
    with refused("id_reused"):
        fight.do("gm: note two", id="a")


def test_each_sender_has_ids_of_their_own(fight):
    bot = Seat("bot", "gm")
    for sender in ({}, {"by": "ann"}, {"seat": bot}, {"seat": bot, "by": "ann"}):
        fight.do("gm: note hello", id="a", **sender)
    assert [(e.by, e.via) for e in fight.entries(1)] == [("gm", ""), ("ann", ""), ("bot", ""), ("ann", "bot")]


def test_only_a_gms_seat_speaks_for_someone_else(fight):
    with refused("forbidden"):
        fight.do('cut "x"', seat=Seat("ann"), by="bob")


def test_a_refusal_uses_up_no_id(fight):
    with refused("not_your_turn"):
        fight.do("Thug: pass", id="a")
    assert fight.do("Mara: pass", id="a").status.entry == 2


def test_an_undo_that_expects_an_earlier_entry_is_refused(fight):
    fight.do("Mara: pass")
    fight.do("Thug: pass")
    with refused("stale_entry", "entry 3"):
        fight.undo(expect=2)


def test_a_prompt_opened_again_has_a_new_id(fight):
    ids = [
        fight.do(line).status.prompts[0].id for line in ("Mara: pass", "undo", "redo", "undo", "Mara: pass")
    ]
    assert len(set(ids)) == len(ids)


def test_two_answers_at_the_same_moment_are_both_recorded(log):
    fight = log.start(fight_file("stepdice", sheet("Ada", "north"), sheet("Ulf", "south")))
    ada, ulf = fight.status().prompts
    fight.do("Ulf: attack Ada", prompt=ulf.id)
    fight.do("gm: note meanwhile")
    fight.do("Ada: attack Ulf", prompt=ada.id)
    assert asked(fight) == {"ada": [6], "ulf": [6]}


def test_starting_a_fight_takes_an_id_too(log):
    assert log.start(DUEL, id="a").id == log.start(DUEL, id="a").id
    with refused("id_reused"):
        log.start(DUEL | {"title": "Another"}, id="a")
    assert log.start(DUEL, id="b").id == "a-nemisis-fight-2"
    assert len(log.fights()) == 2


def test_a_seat_can_name_its_fighters_as_people_do_but_needs_a_real_role(fight):
    with refused("bad_seat", "gm, player or spectator"):
        fight.do("Mara: pass", seat=Seat("ann", "playr"))
    assert fight.do("Mara: pass", seat=Seat("ann", plays=["MARA"])).status.entry == 2
