"""Whom the host is told that a fight is waiting for."""

import roundlog
from roundlog import hosting, seats

from postgres_server import where  # noqa: F401
from support import fight_file, refused, sheet


def test_a_change_of_seats_is_a_move_if_someone_else_is_then_awaited(where):  # noqa: F811
    with roundlog.open(where) as log:
        owls = hosting.create_campaign(log, "Owls", person="gwen").id
        log.start(fight_file("nemisis", sheet("Mara", "crew", speed=5), sheet("Thug", "gang"), campaign=owls))
        heard = 0

        def news():
            nonlocal heard
            page = hosting.moves(log, heard)
            heard = page.upto
            return [[seat.person for seat in move.waiting] for move in page.moves]

        asked = log.fight().status().waiting[0]
        seats.add(log, "Ana", plays=[asked], campaign=owls, person="ana")
        assert "ana" in news()[0] and len(hosting.moves(log).moves) == 1
        seats.add(log, "Cy", "spectator", campaign=owls)
        seats.renew(log, "ana", owls)
        seats.edit(log, "ana", owls, rename="Anna")
        assert news() == []
        seats.revoke(log, "ana", owls)
        assert news() == [["gwen"]]
        log.fight().do("gm: note Onward")
        assert [move.entry for move in hosting.moves(log).moves] == [2]


def test_a_summoned_fighter_waits_for_its_summoners_player(log):
    seats.add(log, "Gwen", "gm")
    seats.add(log, "Pat", plays=["Ana"])
    caster = sheet("Ana", "party", ac=12, initiative=99, spells=["animate dead"], slots=[0, 0, 1])
    fight = log.start(
        fight_file("srd5", caster, sheet("Orc", "foes", ac=9, initiative=-99), dice="engine"), seed=1
    )
    fight.do("Ana: cast animate dead zombie free")
    while fight.status().turn in ("ana", "orc"):
        fight.do("gm: next")
    [move] = hosting.moves(log).moves
    assert (fight.status().waiting, [seat.name for seat in move.waiting]) == (("zombie",), ["Pat"])


def test_a_turn_that_has_come_round_again_is_told_from_one_that_still_waits(log):
    ana = seats.add(log, "Ana", plays=["Mara"], person="ana").booking.seat
    sheets = sheet("Mara", "party", ac=12, initiative=99), sheet("Orc", "foes", ac=9, initiative=-99)
    fight = log.start(fight_file("srd5", *sheets, dice="engine"))

    def awaited():
        [seat] = hosting.moves(log).moves[0].waiting
        assert seat.prompts == tuple(prompt.id for prompt in fight.status(viewer=ana).prompts)
        return seat

    first = awaited()
    fight.do("gm: note Take your time")
    assert awaited() == first
    fight.do("Mara: end", seat=ana)
    fight.do("Orc: end")
    assert awaited().prompts != first.prompts and not awaited().sent_last
    fight.do("Mara: end", seat=ana)
    fight.do("undo", seat=ana)
    assert awaited().sent_last


def test_a_move_number_as_text_is_refused(log):
    with refused("bad_usage", "`after` must be int"):
        next(hosting.follow(log, "0"))
