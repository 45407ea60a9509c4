import hmac
from collections import Counter

import pytest

import roundlog
from roundlog.core.dice import drawing

from support import asked, bundled, fight_file, play, refused, sheet


def duel(**top):
    return fight_file("nemisis", sheet("Mara", "crew", 500, speed=6), sheet("Thug", "gang", 500), **top)


def rolls(fight):
    return [e for entry in fight.entries() for e in entry.events if isinstance(e, roundlog.events.Rolled)]


def faces(fight):
    return [roll.faces for roll in rolls(fight)]


def test_the_dice_do_not_restart_with_the_process(log, path):
    straight = log.start(duel(dice="engine"), seed=7)
    play(straight, "gm: roll Mara d1000;" * 10)
    with roundlog.open(path) as before:
        play(before.start(duel(dice="engine"), seed=7), "gm: roll Mara d1000;" * 5)
    with roundlog.open(path) as after:
        play(after.fight(), "gm: roll Mara d1000;" * 5)
        assert faces(after.fight()) == faces(straight)
    assert len(set(faces(straight))) == 10


def test_without_a_seed_no_two_fights_roll_alike(log):
    one, other = (log.start(duel(dice="engine", script="gm: roll Mara 20d20")) for _ in range(2))
    assert faces(one) != faces(other)


def test_acting_again_after_undo_draws_new_dice_and_redo_does_not(log):
    fight = log.start(duel(dice="engine"), seed=1)
    play(fight, "gm: roll Mara 10d20; undo; redo")
    assert len(rolls(fight)) == 1
    play(fight, "undo; gm: roll Mara 10d20")
    first, second = rolls(fight)
    assert (first.roll, first.draw, second.roll, second.draw) == (1, 0, 2, 10)
    assert first.faces != second.faces


def test_a_cut_changes_later_dice_and_outlasts_undo(log):
    uncut, cut, undone = (log.start(duel(dice="engine"), seed=1) for _ in range(3))
    play(uncut, "gm: roll Mara 10d20")
    play(cut, 'cut "my words"; gm: roll Mara 10d20')
    play(undone, 'gm: note x; cut "my words"; undo; gm: roll Mara 10d20')
    assert faces(uncut) != faces(cut) == faces(undone)


def test_closing_reveals_the_secret_and_playing_on_opens_a_new_epoch(log):
    fight = log.start(duel(dice="engine"))
    epoch, _ = [e for e in next(fight.entries()).events if isinstance(e, roundlog.events.EpochOpened)]
    play(fight, "gm: roll Mara d20")
    [revealed] = fight.do("gm: close").events
    secret = bytes.fromhex(revealed.secret)
    assert drawing.commitment_to(secret) == epoch.commitment
    assert faces(fight) == [(drawing.face(secret, "", 0, 20),)]
    with refused("not_possible", "gm: unveil"):
        fight.do("gm: close")
    reopened = fight.do("gm: roll Mara d20").events[0]
    assert isinstance(reopened, roundlog.events.EpochOpened) and reopened.commitment != epoch.commitment


def test_ending_a_fight_does_not_reveal_the_secret(log):
    fight = log.start(bundled("nemisis"))
    assert fight.play_out().phase == "ended"
    assert not any(isinstance(e, roundlog.events.SecretRevealed) for x in fight.entries() for e in x.events)


def test_a_sheet_can_override_the_fights_dice(log):
    file = duel()
    file["fighters"][0]["dice"] = "engine"
    fight = log.start(file)
    play(fight, "Mara: punch Thug; Thug: block")
    assert asked(fight) == {"thug": [20]}
    fight.do("Thug: roll engine")
    assert [roll.source for roll in rolls(fight)][:2] == ["engine", "engine"]


@pytest.mark.parametrize("length", [0, 32, 64, 65, 200])
def test_a_die_is_the_standard_librarys_hmac_for_a_secret_of_any_length(length):
    secret = bytes(range(length))
    number = int.from_bytes(hmac.digest(secret, b"mix:7:0", "sha256")[:8])
    assert drawing.face(secret, "mix", 7, 2**64) == number + 1


def test_a_number_from_the_uneven_top_of_the_range_is_drawn_again():
    sides = 2**63 + 2**62  # with no second draw, the lowest third of the faces would come up half the time
    thirds = Counter((drawing.face(b"secret", "", n, sides) - 1) // 2**62 for n in range(3000))
    assert all(900 < count < 1100 for count in thirds.values())
