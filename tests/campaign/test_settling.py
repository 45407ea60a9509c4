"""Settling an amended fight obeys the same law as a ruling."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from parties import check_export

import roundlog
from roundlog import audit, campaign
from roundlog.campaign import Party

from support import fighter

ANA = {
    "name": "Ana", "hp": 30, "ac": 15, "level": 4, "hit_dice": "4d8", "slots": [2], "pact_magic": True,
    "spells": ["bless"], "spell_dc": 13,
}  # fmt: skip
ORC = {"name": "Orc", "side": "foes", "hp": 5, "ac": 10}
SLOT = 'spend Ana "level 1 slots"'


@pytest.fixture
def party(log):
    party = Party(log)
    party.add([ANA], rules="srd5")
    yield party
    found = audit.verify(log)
    assert found.faults == () and "other_revision" not in [u.reason for u in found.campaigns[0].unchecked]
    check_export(audit.export(log))


def started(log):
    return log.start({"rules": "srd5", "party": True, "fighters": [ORC]}, seed=1)


def fought(log, *words):
    fight = started(log)
    for word in (*words, "kill Orc"):
        fight.do(f"gm: {word}")
    return fight


def ana(party):
    return party.character("Ana")


def test_spells_learnt_since_are_kept(log, party):
    old = fought(log)
    party.do('edit Ana spells+="cure wounds"')
    fought(log, "edit Ana spells+=shield")
    old.do("gm: insert 2 edit Ana spells+=fireball")
    party.settle(apply=True)
    assert sorted(ana(party).sheet["spells"]) == ["bless", "cure wounds", "fireball", "shield"]


def test_exhaustion_from_a_later_fight_is_kept(log, party):
    old = fought(log, "exhaustion Ana 1")
    fought(log, "exhaustion Ana 3")
    old.do("gm: erase 2")
    party.settle(apply=True)
    assert ana(party).gauges["exhaustion"] == 2


@pytest.mark.parametrize(
    ("first", "then", "ruling", "level", "hp"),
    [
        (3, 4, "erase 2", 1, 30),
        (1, 3, "amend 2 exhaustion Ana 2", 4, 15),
        (4, 5, "amend 2 exhaustion Ana 1", 2, 30),
    ],
)
def test_full_hp_follow_the_exhaustion_that_is_settled_on(log, party, first, then, ruling, level, hp):
    old = fought(log, f"exhaustion Ana {first}")
    fought(log, f"exhaustion Ana {then}")
    assert ana(party).max_hp != hp
    old.do(f"gm: {ruling}")
    party.settle(apply=True)
    assert (ana(party).gauges["exhaustion"], ana(party).hp, ana(party).max_hp) == (level, hp, hp)
    assert "exhaustion" in [each.name for each in fighter(started(log), "ana").conditions]


@pytest.mark.parametrize(
    ("first", "later", "ruling", "hp"),
    [
        ("exhaustion Ana 3", "hurt Ana 8; exhaustion Ana 4; hurt Ana 3", "erase 2", 19),
        ("exhaustion Ana 3", "hurt Ana 20; exhaustion Ana 4", "erase 2", 10),
        ("exhaustion Ana 3", "hurt Ana 8; exhaustion Ana 4; hurt Ana 3", "insert 2 hurt Ana 1", 12),
        ("exhaustion Ana 3", "hurt Ana 8; exhaustion Ana 4; hurt Ana 3", "insert 2 hurt Ana 10", 9),
        ("exhaustion Ana 1", "hurt Ana 8; exhaustion Ana 3; hurt Ana 3", "amend 2 exhaustion Ana 2", 12),
        ("exhaustion Ana 4", "hurt Ana 5; exhaustion Ana 3", "amend 2 exhaustion Ana 2", 25),
    ],
)
def test_a_later_fights_wounds_are_told_apart_from_halved_hp(log, party, first, later, ruling, hp):
    old = fought(log, first)
    fought(log, *later.split("; "))
    before = ana(party)
    old.do(f"gm: {ruling}")
    party.settle(apply=True)
    assert ana(party).hp == hp
    old.undo()
    party.settle(apply=True)
    assert ana(party) == before


def test_erased_exhaustion_does_not_outlast_a_rest(log, party):
    old = fought(log, "exhaustion Ana 4")
    party.rest()
    old.do("gm: erase 2")
    party.settle(apply=True)
    assert not ana(party).gauges.get("exhaustion")


def test_a_pact_slot_that_a_short_rest_restored_is_not_taken(log, party):
    old = fought(log)
    party.rest(short=True)
    before = ana(party)
    old.do(f"gm: insert 2 {SLOT}")
    assert party.differences() == []
    party.settle(apply=True)
    assert ana(party) == before


@pytest.mark.parametrize("apply", [True, False])
def test_a_ruling_that_is_settled_undone_and_settled_again_comes_to_nothing(log, party, apply):
    old = fought(log, "hurt Ana 28")
    party.do("heal Ana 28")
    old.do("gm: erase 2")
    party.settle(apply=apply)
    old.undo()
    assert party.differences() == []  # the healing makes up for the wound either way
    if apply:
        party.settle(apply=True)
    assert ana(party).hp == 30 and party.differences() == []


def test_a_ruling_that_was_let_be_stays_so_through_a_later_one_and_its_undoing(log, party):
    old = fought(log)
    party.do("hurt Ana 1")
    old.do("gm: insert 2 hurt Ana 10")
    party.settle(apply=False)
    old.do("gm: hurt Ana 2")
    party.settle(apply=True)
    old.undo()
    party.settle(apply=True)
    assert ana(party).hp == 29


def test_a_word_is_played_again_with_its_own_dice(log, party):
    old = fought(log, "hurt Ana 2")
    party.do("heal Ana 1d8", faces=[7])
    old.do("gm: hurt Ana 10")
    assert party.differences()[0].now == ("HP 30 → 25",)
    party.settle(apply=True)
    assert ana(party).hp == 25


def test_a_word_that_did_nothing_for_someone_may_now(log, party):
    party.add([ANA | {"name": "Bo"}], rules="srd5")
    old = fought(log, "hurt Bo 9")
    assert party.do("heal party 5").lines == ("Bo, by the GM's heal: HP 21 → 26",)
    old.do("gm: hurt Ana 8")
    party.settle(apply=True)
    assert ana(party).hp == 27


def test_a_hit_die_that_is_no_longer_needed_is_not_spent_and_none_is_rolled_afresh(log, party):
    old = fought(log, "hurt Ana 4")
    party.rest(short=True, dice=3, faces=[6])
    old.do("gm: erase 2")
    party.settle(apply=True)
    assert (ana(party).hp, ana(party).gauges["hit dice left"]) == (30, 4)
    old.do("gm: hurt Ana 20")
    party.settle(apply=True)
    assert (ana(party).hp, ana(party).gauges["hit dice left"]) == (16, 3)


def test_someone_who_never_died_needs_no_reviving(log, party):
    old = fought(log)
    old.do("gm: kill Ana")
    party.do("revive Ana")
    old.undo()
    party.settle(apply=True)
    assert (ana(party).hp, ana(party).status) == (30, "up")


def test_temporary_hp_last_until_a_full_rest(log, party):
    fought(log, "temp Ana 7", "hurt Ana 2")
    assert ana(party).temp_hp == 5
    party.rest(short=True)
    assert fighter(fought(log), "ana").temp_hp == 5
    assert party.rest().lines == ("Ana has a long rest: temporary HP 5 → 0",)
    party.do("temp Ana 3")
    assert fighter(fought(log), "ana").temp_hp == 3


def test_a_later_fights_damage_falls_first_on_temporary_hp_that_a_ruling_gives(log, party):
    old = fought(log)
    fought(log, "hurt Ana 6")
    old.do("gm: insert 2 temp Ana 4")
    party.settle(apply=True)
    assert (ana(party).hp, ana(party).temp_hp) == (28, 0)


WORDS = st.sampled_from(
    [
        "hurt Ana 4", "hurt Ana 9", "heal Ana 6", "temp Ana 5", SLOT, "edit Ana spells+=shield",
        "edit Ana hp=36", "condition Ana cursed", "clear Ana cursed", "exhaustion Ana 2",
    ]
)  # fmt: skip
LATER = st.lists(WORDS | st.sampled_from(["short", "long"]) | st.lists(WORDS, max_size=2), max_size=4)


def attempt(deed, *arguments, **keywords):
    try:
        deed(*arguments, **keywords)
    except roundlog.Refusal as refusal:
        assert refusal.code in ("not_possible", "bad_fight_file"), refusal
        return False
    return True


def career(log, first, later, in_time="note nothing"):
    """The first fight, after which Ana moves on."""
    party = Party(log)
    party.add([ANA], rules="srd5")
    old = started(log)
    for word in (*first, "kill Orc", in_time):
        attempt(old.do, f"gm: {word}")
    party.do("edit Ana ac=16")
    for step in later:
        if isinstance(step, list):
            fight = started(log)
            for word in (*step, "end"):
                attempt(fight.do, f"gm: {word}")
        elif step in ("short", "long"):
            attempt(party.rest, short=step == "short", dice=2)
        else:
            attempt(party.do, step)
    return party, old


@settings(max_examples=40)
@given(st.lists(WORDS, max_size=2), LATER, WORDS | st.just("kill Ana"), st.booleans())
def test_a_ruling_and_its_undoing_come_to_nothing(first, later, ruling, apply):
    with roundlog.open(":memory:") as log:
        party, old = career(log, first, later)
        before = ana(party)
        if not attempt(old.do, f"gm: insert 2 {ruling}"):
            return
        previewed = [change for each in party.differences() for change in each.now]
        if party.differences():
            told = party.settle(apply=apply).lines
            assert not apply or all(change in told[-1] for change in previewed)
        old.undo()
        if party.differences():
            party.settle(apply=True)
        assert ana(party) == before and party.differences() == []
        assert audit.verify(log).faults == ()


@settings(max_examples=25)
@given(st.lists(WORDS, max_size=2), st.lists(WORDS | st.just("long"), max_size=4), WORDS)
def test_settling_gives_what_would_have_come_of_the_ruling_being_made_in_time(first, later, ruling):
    with roundlog.open(":memory:") as log, roundlog.open(":memory:") as twin:
        party, old = career(log, first, later)
        assume(
            campaign.count_acts(log) == 3 + len(later)
        )  # a word that was refused is not there to be played again
        attempt(old.do, f"gm: {ruling}")
        if party.differences():
            party.settle(apply=True)
        assert ana(party) == ana(career(twin, first, later, in_time=ruling)[0])


def test_a_fight_that_a_ruling_has_half_played_again_is_not_settled(log, party):
    old = log.start({"rules": "srd5", "party": True, "dice": "table", "fighters": [ORC]})
    for line in (
        "Ana: roll 15",
        "Orc: roll 3",
        "gm: hurt Ana 1d6",
        "Ana: roll 2",
        "gm: hurt Ana 20",
        "gm: end",
    ):
        old.do(line)
    fought(log)
    old.do("gm: reroll r3")
    assert party.differences() == []
    with pytest.raises(roundlog.Refusal, match="is waiting for an answer"):
        party.settle(apply=True)
    old.do("Ana: roll 5")
    party.settle(apply=True)
    assert ana(party).hp == 30 - 5 - 20


def test_hp_that_exhaustion_halved_are_no_wound_in_a_history(log, party):
    fought(log, "exhaustion Ana 4", "hurt Ana 2")
    assert [wound.damage for wound in party.history("Ana").worst_wounds] == [2]


def test_settling_says_when_a_rest_has_made_up_for_it(log, party):
    old = fought(log, "hurt Ana 2")
    party.rest()
    old.do("gm: amend 2 hurt Ana 6")
    [line] = party.settle(apply=True).lines
    assert line.endswith("makes no difference to Ana now")
