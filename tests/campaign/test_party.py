"""Characters who last from fight to fight."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from parties import GOBLIN, HEROES, PISTOL, enrolled, fought, hp, next_fight

import roundlog
from roundlog import Seat, audit, campaign, events, odds, seats
from roundlog.campaign import Bestiary, Party, Plans
from roundlog.library.log import store_of

from released.freezing import HERE
from support import PLAIN_SHEETS, fighter, play, refused


def test_whoever_missed_a_night_comes_back_as_they_were(where):
    with roundlog.open(where) as log, roundlog.open(where) as elsewhere:
        party = enrolled(log)
        fought(log, "hurt Ana 3", "hurt Sister 2", "edit Ana speed=9")
        fought(elsewhere, "hurt Sister 4", party=["Sister Ivy"])
        assert hp(party) == {"ana": 7, "sister-ivy": 6}
        assert party.character("Ana").sheet["speed"] == 9
        third = log.start(next_fight())
        assert [(each.id, each.hp) for each in third.status().fighters] == [*hp(party).items(), ("goblin", 4)]
        found = audit.verify(elsewhere)
        assert found.ok and not any(fight.unchecked for fight in found.fights)


def test_an_act_tells_what_was_done_and_not_who_came_back_for_it(log, party):
    fought(log, "hurt Ana 6")
    party.rest("Ana")
    assert party.undo().lines == ("Undone: Ana has a long rest: HP 4 → 10",)
    with refused("name_taken"):
        party.rename("Ana", "Party")
    with refused("bad_usage", "`to` must be str"):
        party.rename("Ana", 5)


def test_ammunition_lasts_until_a_full_rest(log):
    party = enrolled(log, [HEROES[0] | {"weapons": [PISTOL], "ready": "pistol"}])
    fight = log.start(next_fight())
    play(fight, "Ana: attack Goblin; Ana: roll 1; gm: kill Goblin")
    assert party.character("Ana").gauges == {"pistol shots": 5}
    assert fighter(fought(log), "ana").gauges["pistol shots"] == 5
    assert party.rest().lines[-1] == "Ana has a long rest: pistol shots 5 → 6"
    assert audit.verify(log).ok


CLERIC = {"name": "Oda", "hp": 30, "ac": 15, "level": 4, "hit_dice": "4d8", "slots": [3]}


def test_a_character_has_their_supplies_before_their_first_fight(log):
    party = Party(log)
    party.add([CLERIC], rules="srd5")
    assert party.character("Oda").gauges == {"level 1 slots left": 3, "hit dice left": 4}
    assert party.rest().lines == ("Oda has a long rest: no change",)
    party.do("hurt Oda 9")
    party.do('spend Oda "level 1 slots"')
    party.rest(short=True, dice=1, faces=[5])
    oda = party.character("Oda")
    assert (oda.hp, oda.gauges) == (26, {"level 1 slots left": 2, "hit dice left": 3})
    assert audit.verify(log).ok


def test_a_fall_between_fights_leaves_nobody_prone_unless_the_gm_says_so(log):
    party = Party(log)
    party.add([CLERIC], rules="srd5")
    party.do("hurt Oda 30")
    party.rest()
    assert party.character("Oda").conditions == ()
    party.do("condition Oda prone")
    party.do("hurt Oda 1")
    assert party.character("Oda").conditions == ("prone",) and audit.verify(log).ok


def test_the_gm_is_told_the_reason_for_a_word_about_several(log, party):
    assert all("a rockfall" in line for line in party.do('hurt party 1 reason="a rockfall"').lines)
    assert "rockfall" not in repr(campaign.acts(log, viewer=Seat("Pat", plays=frozenset({"ana"}))))


def test_an_effect_brought_into_a_fight_does_its_work_there(log, party):
    party.do("condition Ana poisoned hurt=2 turns=3")
    fight = log.start(next_fight(["Ana"], dice="engine"), seed=1)
    fight.play_out(rounds=1)
    changes = (e for entry in fight.entries() for e in entry.events if isinstance(e, events.HpChanged))
    assert [(each.fighter, each.change) for each in changes if each.working == "poisoned"][:1] == [
        ("ana", -2)
    ]


def test_a_guard_brought_into_a_fight_counts_against_attacks(log):
    sheet = PLAIN_SHEETS["chimera"] | {"hp": 50}
    Party(log).add([sheet | {"name": "Ana"}], rules="chimera")
    file = {"rules": "chimera", "party": True, "fighters": [sheet | {"name": "Goblin", "side": "foes"}]}
    play(log.start(file), "gm: condition Ana warded; gm: modifier Ana defence +3 during=warded; gm: end")
    fight = log.start(file, seed=1)
    fight.play_out(rounds=1)
    rolls = (e for entry in fight.entries() for e in entry.events if isinstance(e, events.Rolled))
    attack = next(each for each in rolls if (each.fighter, each.purpose) == ("goblin", "attack"))
    assert [each.value for each in attack.guards] == [3]


def test_only_the_gms_conditions_with_no_end_last(log, party):
    fought(log, "condition Ana cursed", "modifier Ana attack -2 during=cursed", "condition Ana prone",
           "condition Ana dazed turns=5")  # fmt: skip
    for _ in range(2):
        ana = fighter(fought(log), "ana")
        assert [c.name for c in ana.conditions] == ["cursed"] and [m.plus for m in ana.modifiers] == [-2]
    party.do("clear Ana cursed")
    assert not fighter(fought(log), "ana").modifiers


def test_rests_and_words_between_fights_can_be_undone(log, party):
    fought(log, "hurt Ana 6", "kill Sister")
    assert party.do("heal Ana 1d4", faces=[2]).lines[-1].startswith("Ana, by the GM's heal: HP 4 → 6")
    party.rest()
    assert [(each.hp, each.status) for each in party.characters()] == [(10, "up"), (12, "dead")]
    assert party.undo().lines == ("Undone: Ana has a long rest: HP 6 → 10",)
    party.undo()
    assert hp(party)["ana"] == 4
    with refused("nothing_to_undo"):
        party.undo()
    assert [act.undone for act in campaign.acts(log)][-4:] == [True, True, False, False]


def test_a_d10s_zero_is_its_ten_between_fights_too(party):
    party.do("hurt Sister 1d10", faces=[0])
    assert hp(party)["sister-ivy"] == 2


def test_a_rule_systems_own_word_gives_a_level(log):
    party = Party(log)
    party.add([PLAIN_SHEETS["chimera"] | {"name": "Cy", "hp": 6}], rules="chimera")
    party.do("level Cy award=hit-dice", faces=[3])
    assert (party.character("Cy").max_hp, party.character("Cy").sheet["level"]) == (9, 2)
    [chain] = audit.verify(log).campaigns
    assert not chain.faults and [doubt.reason for doubt in chain.unchecked] == ["between_fights"]


@pytest.mark.parametrize(
    ("code", "attempt"),
    [
        ("name_taken", lambda party: party.add([GOBLIN, HEROES[0]], rules="nemisis")),
        ("bad_fight_file", lambda party: party.add([GOBLIN, {"name": "Bo"}], rules="nemisis")),
        ("not_possible", lambda party: party.add([{"name": "Bo", "hp": 3}], rules="degrees")),
        ("no_such_character", lambda party: party.rest(["Ana", "Anna"])),
        ("not_possible", lambda party: party.rest(short=True)),
        ("not_possible", lambda party: party.do("flee Ana")),
        ("not_possible", lambda party: party.do("condition Ana slow rounds=2")),
        ("impossible_face", lambda party: party.do("hurt Ana 1d4", faces=[5])),
        ("impossible_face", lambda party: party.do("hurt Ana 1", faces=[1])),
        ("name_taken", lambda party: party.rename("Ana", "sister ivy")),
    ],
)
def test_a_slip_writes_nothing(log, party, code, attempt):
    with refused(code):
        attempt(party)
    assert len(campaign.acts(log)) == 2


def test_nobody_is_in_two_unfinished_fights_unawares(log, party):
    first = log.start(next_fight(["Ana"], title="First"))
    first.do("gm: hurt Ana 2")
    for attempt in (lambda: log.start(next_fight()), party.rest, lambda: party.do("heal Ana 1")):
        with refused("character_busy", "Ana is still in first"):
            attempt()
    assert len(log.fights()) == 1 and party.character("Ana").busy
    party.recall()
    assert fighter(log.start(next_fight()), "ana").hp == 8


def test_of_two_starts_at_once_one_gets_the_party(where):
    def start(_):
        with roundlog.open(where) as log:
            try:
                return log.start(next_fight()).id
            except roundlog.Refusal as refusal:
                return refusal.code

    with roundlog.open(where) as log:
        enrolled(log)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(start, range(2))) == ["a-nemisis-fight", "character_busy"]


def test_a_retry_is_done_once(log, party):
    fight = log.start(next_fight(), id="start")
    play(fight, "gm: hurt Ana 5; gm: kill Goblin")
    assert log.start(next_fight(), id="start") is fight
    assert party.do("heal Ana 1", id="heal") == party.do("heal Ana 1", id="heal")
    assert hp(party)["ana"] == 6
    with refused("id_reused"):
        party.do("heal Ana 2", id="heal")


def test_a_renamed_character_keeps_their_id_player_and_history(log, party):
    fought(log, "hurt Goblin 3 from=Ana")
    party.rename("Ana", "Zora the Bold")
    seat = seats.add(log, "Pat", plays=["Zora the Bold"]).booking
    assert seat.plays == ("ana",) and not seats.strangers(log, seat)
    fight = log.start(next_fight())
    fight.do("gm: hurt Zora the Bold 4 from=Goblin")
    fight.do("Zora the Bold: pass", seat=seat.seat)
    history = party.history("Zora")
    assert len(history.fights) == history.totals.fights == 2
    assert [(w.damage, w.other) for w in history.best_blows + history.worst_wounds] == [
        (3, "Goblin"),
        (4, "Goblin"),
    ]


@pytest.mark.parametrize("foe", [{"name": "Sister Ivy"}, {"name": "Ana", "secret": True}, {"name": "Ana"}])
def test_a_foe_cannot_have_the_id_by_which_a_player_knows_a_character(log, party, foe):
    party.add([GOBLIN | {"name": "Ox"}], rules="nemisis")
    party.rename("Sister Ivy", "Mother Ivy")
    sheet = GOBLIN | {"side": "foes"} | foe
    with refused("name_taken"):
        log.start(next_fight(["Ox"], fighters=[sheet]))
    assert log.fights() == []
    fight = log.start(next_fight(["Ox"]))
    with refused("name_taken"):
        fight.do({"type": "join", "fighters": [sheet]})
    assert fight.status().entry == 1


def test_nor_can_a_copy_of_a_foe_or_one_who_joins_in_the_past(log, party):
    party.add([GOBLIN | {"name": "Goblin 2"}], rules="nemisis")
    fight = log.start(next_fight(["Sister Ivy"]))
    fight.do("gm: note here")
    joining = {"type": "join", "fighters": [GOBLIN | {"name": "Ana", "side": "foes"}]}
    for command in ("gm: copy Goblin", {"type": "insert", "where": 2, "word": joining}):
        with refused("name_taken"):
            fight.do(command)


def test_a_plain_sheet_on_a_characters_own_side_is_taken_for_them(log, party):
    fight = log.start(
        next_fight(["Sister Ivy"], fighters=[{"from": "Goblin"}, HEROES[0] | {"side": "Party"}])
    )
    assert list(fight.sheets(viewer="Ana")) == ["ana"]


def test_an_amendment_reaches_whoever_has_not_moved_on_and_is_offered_for_the_rest(log, party):
    old = fought(log, "hurt Ana 3", title="Old")
    fought(log, "hurt Ana 2", party=["Ana"])
    play(old, "gm: hurt Ana 1; gm: hurt Sister 5; gm: close")
    assert hp(party) == {"ana": 5, "sister-ivy": 7}
    assert party.differences() == [campaign.Difference("ana", "Ana", "old", ("HP 7 → 6",), ("HP 5 → 4",))]
    party.settle(apply=False)
    assert hp(party)["ana"] == 5 and not party.differences()
    party.undo()
    party.settle(apply=True)
    assert hp(party)["ana"] == 4 and not party.differences()
    party.rest()
    play(old, "gm: hurt Ana 1")
    assert party.differences() == []
    play(old, "gm: kill Ana")
    party.settle(apply=True)
    assert party.character("Ana").status == "dead"


def test_the_dead_and_the_retired_stay_at_home(log, party):
    party.retire("Sister")
    assert [each.id for each in fought(log).status().fighters] == ["ana", "goblin"]
    party.do("kill Ana")
    for wanted in (True, ["Ana"], ["Sister Ivy"]):
        with refused("bad_fight_file", "party:"):
            log.start(next_fight(wanted))


def test_who_rolls_and_chooses_for_a_character_can_change_between_fights(log, party):
    assert party.do("dice Ana engine").lines == ("Ana now rolls engine dice",)
    party.do("auto party")
    party.do("manual Ana")
    party.undo()
    party.do("manual Sister")
    with refused("not_possible", "changes nothing"):
        party.do("dice Ana engine")
    heroes = log.start(next_fight(dice="table")).status().fighters[:2]
    assert [(each.dice, each.auto) for each in heroes] == [("engine", True), ("table", False)]
    with refused("character_busy", "Ana"):
        party.do("dice Ana table")


def test_a_character_is_revealed_in_two_steps_as_in_a_fight(log, party):
    party.add([HEROES[0] | {"name": "Spy", "hidden": True, "secret": True}], rules="nemisis")
    seen = Party(log, seat=Seat("Pat", "player", ("ana",)))
    assert party.do("reveal Spy").lines == ("Spy is no longer hidden",)
    assert seen.character("Spy").hp is None
    assert party.do("reveal Spy").lines == ("Spy is no longer secret",)
    assert seen.character("Spy").hp == HEROES[0]["hp"]


def test_a_simulation_takes_the_party_as_it_stands_and_leaves_it_so(log, party):
    fought(log, "hurt Ana 9")
    chance = odds.chance(next_fight(), 20, log=log)
    assert chance.fights == 20 and [fate.id for fate in chance.fighters] == ["ana", "sister-ivy", "goblin"]
    assert hp(party)["ana"] == 1 and len(campaign.acts(log)) == 3


def test_players_see_no_hidden_character_secret_number_or_bestiary(log):
    party = enrolled(
        log,
        [
            *HEROES,
            GOBLIN | {"name": "Spy", "hidden": True},
            GOBLIN | {"name": "Ox", "hp": 777, "secret": True},
        ],
    )
    party.do("hurt Ox, Spy 1")
    party.do("edit Sister speed=888")
    Plans(log).keep("ambush", next_fight())
    seat = Seat("Pat", plays=frozenset({"ana"}))
    theirs = Party(log, seat=seat)
    seen = repr([theirs.characters(), theirs.table(), theirs.history("Ox"), campaign.acts(log, viewer=seat)])
    assert "Ox" in seen and not any(
        word in seen for word in ("Spy", "=777", " 777", "888 ", "=888", "Goblin", "ambush")
    )
    with refused("no_such_character") as caught:
        theirs.history("Spi")
    assert "Spy" not in caught.value.hint
    for attempt in (
        theirs.rest,
        theirs.undo,
        Bestiary(log, seat=seat).creatures,
        Plans(log, seat=seat).prepared,
    ):
        with refused("forbidden"):
            attempt()


def test_a_released_campaign_starts_a_roster_from_a_fight(path):
    with roundlog.open(shutil.copy(HERE / "format-1" / "nemisis.db", path)) as log:
        fight = log.fight()
        party, first = Party(log, fight.campaign), fight.status().fighters[0]
        assert party.characters() == [] and store_of(log).format == 1
        party.adopt(fight.id, [first.name])
        assert hp(party) == {first.id: first.hp} and audit.verify(log).ok


def test_reports_keep_what_finished_fights_add_up_to(where, monkeypatch):
    def reports(viewer=None):
        return campaign.stats(log.fights(), viewer), campaign.journal(log.fights(), viewer)

    with roundlog.open(where) as log:
        enrolled(log, [HEROES[0], HEROES[1] | {"secret": True}])
        old, _ = fought(log, "hurt Sister 3"), fought(log)
        first, players = reports(), reports("Ana")
        with monkeypatch.context() as patched:
            patched.setattr(roundlog.Fight, "entries", None)
            assert (reports(), reports("Ana")) == (first, players) and first != players
        store_of(log).execute("UPDATE summaries SET body = ?", (b"garbled",))
        assert reports() == first
        old.do("gm: hurt Ana 1")
        assert reports()[0].fighters[0].damage_taken == 1


def test_the_history_names_a_fight_by_its_title_and_a_fall_in_the_tables_words(log, party):
    play(log.start(next_fight() | {"title": "The Old Mill"}), "gm: hurt Ana 10; gm: end")
    assert 'Ana goes into "The Old Mill" (10 of 10 HP)' in campaign.acts(log)[-1].lines
    assert party.rest("Ana").lines == ("Ana has a long rest: HP 0 → 10, back on their feet",)


def test_a_dict_is_not_taken_for_a_list_of_sheets(log):
    with refused("bad_usage", "[sheet]"):
        Party(log).add({"name": "Zed", "hp": 9}, rules="tracker")
