"""New sheets and levels between fights."""

import pytest

import roundlog
from roundlog.campaign import Party

ANA = {"name": "Ana", "hp": 40, "ac": 15, "class": "cleric", "level": 4, "spells": ["aid"]}


@pytest.fixture
def log():
    with roundlog.open(":memory:") as log:
        Party(log).add([ANA], rules="srd5")
        yield log


def hp(party):
    return party.character("Ana").hp, party.character("Ana").max_hp


def aided(log):
    rat = {"name": "Rat", "side": "foes", "hp": 1, "ac": 10}
    fight = log.start({"rules": "srd5", "dice": "table", "party": True, "fighters": [rat]})
    for line in ("Ana: roll 20", "Rat: roll 1", "Ana: cast aid Ana", "gm: kill Rat"):
        fight.do(line)
    return Party(log)


def test_aid_stays_on_top_of_a_new_sheet(log):
    party = aided(log)
    party.add([ANA | {"hp": 47}], rules="srd5", update=True)
    assert hp(party) == (52, 52)
    party.rest()
    assert hp(party) == (47, 47)


def test_a_sheet_that_is_read_and_sent_back_gains_nothing_from_aid(log):
    party = aided(log)
    party.add([party.character("Ana").sheet | {"ac": 16}], rules="srd5", update=True)
    party.rest()
    assert hp(party) == (40, 40)


@pytest.mark.parametrize("full", [60, 10])
def test_exhaustion_halves_a_new_sheets_hp(log, full):
    party = Party(log)
    party.do("exhaustion Ana 4")
    party.add([ANA | {"hp": full}], rules="srd5", update=True)
    assert hp(party) == (full // 2, full // 2)
    party.do("exhaustion Ana 0")
    assert hp(party) == (full // 2, full)


def test_a_level_for_the_party_names_whom_it_passes_over(log):
    party = Party(log)
    party.add([{"name": "Bo", "hp": 20, "ac": 12, "classes": {"rogue": 2, "bard": 1}}], rules="srd5")
    told = " ".join(party.do("level party").lines)
    assert "Ana gains a level" in told and "Bo is passed over" in told


def test_a_level_names_a_written_attack_that_should_have_grown(log):
    party = Party(log)
    party.add([ANA | {"actions": [{"name": "net", "to_hit": 4}]}], rules="srd5", update=True)
    assert "written on the sheet (net)" in " ".join(party.do("level Ana").lines)


def test_a_renamed_character_who_is_imported_again_is_pointed_out_and_then_updated_by_name():
    with roundlog.open(":memory:") as log:
        party, first = Party(log), ANA | {"origin": "foundry:a1", "hp": 40}
        party.add([first], rules="srd5")
        renamed = first | {"name": "Ana the Wise"}
        [warning] = party.add([renamed], rules="srd5").warnings
        assert "the same character as Ana," in warning
        party.add([renamed | {"hp": 50}], rules="srd5", update=True)
        assert [party.character(name).sheet["hp"] for name in ("ana", "ana-the-wise")] == [40, 50]


def caster(log, **classes):
    party = Party(log)
    party.add([{"name": "Wyl", "hp": 30, "ac": 12, "classes": classes}], rules="srd5")
    return party


def slots(party):
    left = party.character("Wyl").gauges
    return {int(name.split()[1]): count for name, count in left.items() if " slots" in name}


@pytest.mark.parametrize("by_a_new_sheet", [True, False])
def test_a_spent_pact_slot_is_still_spent_when_it_rises_in_level(log, by_a_new_sheet):
    party = caster(log, warlock=4)
    party.do('spend Wyl "level 2 slots" 1')
    if by_a_new_sheet:
        party.add([{"name": "Wyl", "hp": 37, "ac": 12, "classes": {"warlock": 5}}], rules="srd5", update=True)
    else:
        party.do("level Wyl")
    assert slots(party) == {3: 1}
    party.rest(short=True)
    assert slots(party) == {3: 2}


def test_only_the_pact_slots_of_two_classes_rise_in_level(log):
    party = caster(log, sorcerer=3, warlock=2)
    party.do('spend Wyl "level 1 slots" 3')
    party.do('spend Wyl "level 2 slots" 1')
    party.do("level Wyl class=warlock")
    assert slots(party) == {1: 3, 2: 1}
    party.rest(short=True)
    party.rest(short=True)
    assert slots(party) == {1: 3, 2: 3}


def test_short_rests_never_restore_another_classs_slots(log):
    party = caster(log, sorcerer=3, warlock=3)
    party.do('spend Wyl "level 2 slots" 4')
    party.rest(short=True)
    party.rest(short=True)
    assert slots(party)[2] == 2
    party.do('spend Wyl "level 2 slots" 1')
    party.rest(short=True)
    assert slots(party)[2] == 2
    party.rest()
    party.do('spend Wyl "level 2 slots" 2')
    party.rest(short=True)
    assert slots(party)[2] == 4


def test_a_level_says_when_a_new_feature_would_raise_ac(log):
    party = Party(log)
    sheet = {"name": "Sor", "hp": 16, "ac": 12, "class": "sorcerer", "level": 2, "subclass": "draconic"}
    party.add([sheet | {"edition": 2024, "abilities": {"dex": 14, "cha": 16}}], rules="srd5")
    assert "keeps AC 12, and could now have 15" in " ".join(party.do("level Sor").lines)
    assert "AC" not in " ".join(party.do("level Sor").lines)
