"""Characters who last from fight to fight."""

import json
import re
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from msgspec.structs import replace
from parties import GOBLIN, HEROES, PISTOL, enrolled, fought, hp, next_fight

import roundlog
from roundlog import Seat, audit, campaign, events, odds, seats
from roundlog.campaign import Bestiary, Party, Plans
from roundlog.library.log import store_of

from released.freezing import HERE
from support import PLAIN_SHEETS, ROOT, cli, fighter, play, refused

check_export = runpy.run_path(str(ROOT / "examples" / "verify_export.py"))["check"]


@pytest.fixture
def party(log):
    """Whatever a test does with it, both verifiers must find honest."""
    yield enrolled(log)
    assert audit.verify(log).faults == ()
    check_export(audit.export(log))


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


def test_a_character_joins_in_mid_fight_as_they_stand_and_takes_back_what_happens(where):
    with roundlog.open(where) as log:
        party = enrolled(log)
        fought(log, "hurt Sister 2", "condition Sister cursed")
        fight = log.start(next_fight(["Ana"]))
        first = fight.do("gm: join sister ivy", id="late")
        ivy = fighter(fight, "sister-ivy")
        assert (ivy.hp, ivy.side, [each.name for each in ivy.conditions]) == (10, "party", ["cursed"])
        fight.do("gm: hurt Sister 3")
        assert fight.do("gm: join sister ivy", id="late").entry == first.entry
        with refused("character_busy"):
            party.rest("Sister")
        play(fight, "gm: insert 2 hurt Ana 1; gm: kill Goblin")
        assert hp(party)["sister-ivy"] == 7
        fought(log)
        for found in audit.verify(log), audit.verify(log, fight=fight.id):
            assert found.ok and "survivors" not in [u.reason for f in found.fights for u in f.unchecked]
        check_export(audit.export(log))


def test_a_joining_can_be_undone_before_or_after_they_move_on(log, party):
    fight = log.start(next_fight(["Ana"]))
    play(fight, "gm: join Sister Ivy; gm: hurt Sister 3")
    fight.undo(to=1)
    [_, ivy] = Party(log, seat=Seat("Pat", "player", frozenset({"ana"}))).characters()
    assert (ivy.hp, ivy.busy) == (12, False)
    party.do("hurt Sister 1")
    play(fight, "gm: join Sister Ivy; gm: hurt Sister 4; gm: kill Goblin")
    party.do("heal Sister 2")
    assert hp(party)["sister-ivy"] == 9 and party.differences() == []
    fight.undo(to=1)
    fight.redo()  # they came back from the fight as this leaves it
    fight.undo(to=1)
    assert [each.then for each in party.differences()] == [("HP 7 → 11",)]
    party.settle(apply=True)
    assert hp(party)["sister-ivy"] == 12


def test_a_joining_that_was_undone_does_not_come_back_over_a_rest(log, party):
    party.do("hurt Sister 5")
    fight = log.start(next_fight(["Ana"]))
    fight.do("gm: join Sister Ivy")
    fight.undo()
    party.rest("Sister")
    for attempt, line in product((fight.do, fight.preview), ("redo", "undo to 2")):
        with refused("not_possible", "gm: join sister-ivy"):
            attempt(line)
    party.undo()
    fight.redo()
    assert fighter(fight, "sister-ivy").hp == 7
    fight.undo()
    party.rest("Sister")
    play(fight, "gm: join sister-ivy; undo; redo")
    assert fighter(fight, "sister-ivy").hp == 12


def test_a_fighter_adopted_from_a_joining_that_is_then_undone_stays_as_they_are(log, party):
    fight = log.start(next_fight())
    fight.do({"type": "join", "fighters": [GOBLIN | {"name": "Snag", "side": "party"}]})
    party.adopt(fight.id, ["Snag"])
    fight.undo()
    assert party.differences() == [] and hp(party)["snag"] == 4


def test_a_joining_that_is_refused_leaves_both_chains_as_they_were(log, party):
    fight = log.start(next_fight(["Ana"]))
    before = audit.checkpoint(log).text
    for line in "join Ana", "join Sister Ivy count=2", "join Sister Ivy hidden", "insert 1 join Sister Ivy":
        with refused("not_possible"):
            fight.do(f"gm: {line}")
    with refused("forbidden"):
        fight.do("gm: join Sister Ivy", seat=Seat("Pat", "player", frozenset({"sister-ivy"})))
    with refused("no_such_creature", "Did you mean Sister Ivy?"):
        fight.do("gm: join Sister Ivvy")
    fight.preview("gm: join Sister Ivy")
    assert audit.checkpoint(log).text == before
    log.start(next_fight(["Sister"]))
    with refused("character_busy"):
        fight.do("gm: join Sister Ivy")


def test_a_joining_takes_its_state_from_the_roster_or_is_a_fault(log, monkeypatch):
    enrolled(log).do("hurt Sister 5")
    fight = log.start(next_fight(["Ana"]))
    fight.do({"type": "join", "characters": [{"fighter": "sister-ivy", "hp": 12}]})
    assert fighter(fight, "sister-ivy").hp == 7 and audit.verify(log).ok
    fight.undo()
    monkeypatch.setattr("roundlog.library.roster.arriving", lambda fighter, _: replace(fighter, hp=12))
    fight.do("gm: join Sister Ivy")
    [fault] = audit.verify(log).faults
    assert (fault.check, fault.entry, fault.detail) == ("roster", 4, "Sister Ivy: HP 7 → 12.")


def test_a_fight_is_called_after_its_plan_and_then_by_its_new_name_everywhere(log, party):
    plans = Plans(log)
    plans.keep("The Ford", next_fight())
    fight = plans.start("the-ford")
    assert (fight.id, fight.do("gm: kill Goblin").status.title) == ("the-ford", "The Ford")
    fought(log)
    assert "The Ford" in campaign.journal(log.fights()) and party.history("Ana").fights[0].title == "The Ford"
    plans.label(fight.id, title="Ambush")
    statuses = [fight.status(), fight.at(1), next(fight.replay())[1], party.history("Ana").fights[0]]
    assert {each.title for each in statuses} == {"Ambush"} and fight.recap().text.startswith("Ambush: Ana")
    assert "The Ford" not in campaign.journal(log.fights())


def test_an_act_tells_what_was_done_and_not_who_came_back_for_it(log, party):
    fought(log, "hurt Ana 6")
    party.rest("Ana")
    assert party.undo().lines == ("Undone: Ana has a full rest: HP 4 → 10",)
    with refused("name_taken"):
        party.rename("Ana", "Party")
    with refused("bad_usage", "`to` must be str"):
        party.rename("Ana", 5)


def test_the_list_of_fights_shows_a_new_title():
    with roundlog.open("roundlog.db") as log:
        enrolled(log)
        fight = fought(log, title="The ford")
        assert "Title" not in cli("fights")
        Plans(log).label(fight.id, title="Ambush")
    assert cli("fights").splitlines()[1].endswith("Ambush")


def test_ammunition_lasts_until_a_full_rest(log):
    party = enrolled(log, [HEROES[0] | {"weapons": [PISTOL], "ready": "pistol"}])
    fight = log.start(next_fight())
    play(fight, "Ana: attack Goblin; Ana: roll 1; gm: kill Goblin")
    assert party.character("Ana").gauges == {"pistol shots": 5}
    assert fighter(fought(log), "ana").gauges["pistol shots"] == 5
    assert party.rest().lines[-1] == "Ana has a full rest: pistol shots 5 → 6"
    assert audit.verify(log).ok


CLERIC = {"name": "Oda", "hp": 30, "ac": 15, "level": 4, "hit_dice": "4d8", "slots": [3]}


def test_a_character_has_their_supplies_before_their_first_fight(log):
    party = Party(log)
    party.add([CLERIC], rules="srd5")
    assert party.character("Oda").gauges == {"level 1 slots left": 3, "hit dice left": 4}
    assert party.rest().lines == ("Oda has a full rest: no change",)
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
    assert party.undo().lines == ("Undone: Ana has a full rest: HP 6 → 10",)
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


@pytest.mark.parametrize("since", ["", "undo", "gm: kill Goblin"])
def test_a_joining_from_before_a_rest_stays_undone_after_they_join_again(log, party, since):
    fought(log, "hurt Sister 5")
    fight = log.start(next_fight(["Ana"]))
    play(fight, "gm: join Sister Ivy; undo")
    party.rest("Sister Ivy")
    play(fight, f"gm: join Sister Ivy; {since}")
    if fight.status().phase == "ended":
        party.do("hurt Sister 1")
    before = hp(party)
    with refused("not_possible", "Sister Ivy has moved on"):
        fight.undo(to=2)
    assert hp(party) == before


def test_an_earlier_joining_comes_back_if_they_set_out_no_different(log, party):
    fight = log.start(next_fight(["Ana"]))
    play(fight, "gm: join Sister Ivy; gm: hurt Sister 2; undo to 1; gm: join Sister Ivy; undo to 3")
    assert hp(party)["sister-ivy"] == 10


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
    assert party.differences()[0].now == ()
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


def test_survivors_who_are_characters_stay_on_the_roster(log, party):
    first = fought(log, "hurt Ana 3")
    fought(log, "hurt Ana 1", party=False, survivors=first.id)
    assert hp(party)["ana"] == 6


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


def test_the_bestiary_is_searched_and_a_file_of_the_same_name_wins(log, party, tmp_path):
    bestiary = Bestiary(log)
    bestiary.add([GOBLIN | {"name": name} for name in ("Hobgoblin", "Goblin Boss", "Imp")], rules="nemisis")
    assert [sheet["name"] for sheet in bestiary.creatures("gob")] == ["Goblin", "Goblin Boss", "Hobgoblin"]
    with refused("no_such_creature", "Did you mean Imp"):
        log.start(next_fight(fighters=[{"from": "Impp"}]))
    (tmp_path / "Imp").write_text(json.dumps([GOBLIN | {"name": "Imp", "hp": 99, "side": "foes"}]))
    (tmp_path / "f.toml").write_text(
        'rules="nemisis"\nparty=true\nfighters=[{from="Imp", name="Imp"}, {from="goblin", count=2, hp=2}]'
    )
    fighters = log.start(tmp_path / "f.toml").status().fighters[2:]
    assert [(each.name, each.hp) for each in fighters] == [("Imp", 99), ("Goblin 1", 2), ("Goblin 2", 2)]


def test_only_the_gm_brings_a_creature_into_a_fight(log, party):
    Bestiary(log).add([GOBLIN | {"name": "Cave Troll"}], rules="nemisis")
    fight = log.start(next_fight())
    fight.do("gm: join Cave Troll count=2", seat=Seat("Gil", "gm"))
    fight.do("gm: join goblin")
    assert [each.name for each in fight.status().fighters[3:]] == ["Cave Troll 1", "Cave Troll 2", "Goblin 2"]
    with refused("forbidden"):
        fight.do("gm: join Cave Trol", seat=Seat("Pat"))


def test_a_fight_knows_the_campaigns_effects_unless_it_has_its_own(log, party):
    Bestiary(log).define({"burning": {"hurt": 2, "turns": 3}, "stunned": {"skip": True}})
    fight = log.start(next_fight(effects={"Burning": {"turns": 9}}))
    play(fight, "gm: condition Goblin burning; gm: condition Goblin stunned")
    assert [(c.turns, c.hurt, c.skip) for c in fighter(fight, "goblin").conditions] == [
        (9, "", False),
        (None, "", True),
    ]


def test_a_fight_is_prepared_started_once_renamed_and_put_away(log, party):
    plans = Plans(log)
    plans.keep("Night raid", next_fight(title="Raid"))
    party.do("hurt Ana 2")
    fight = plans.start("night-raid")
    assert plans.start("Night raid") is fight and plans.prepared() == [] and fighter(fight, "ana").hp == 8
    plans.label("raid", title="The rout", put_away=True)
    summary = campaign.summary(fight, "Ana")
    assert (summary.title, summary.put_away, summary.yours, summary.entry) == ("The rout", True, True, 1)
    assert "## The rout" in campaign.journal([fight]) and not party.character("Ana").busy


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


def test_an_evening_at_the_terminal(tmp_path):
    header = "name;hp;speed;dexterity;endurance;defense\n"
    (tmp_path / "party.csv").write_text(f"{header}Ana;10;6;5;8;11\nSister Ivy;12;5;5;8;11\n")
    (tmp_path / "foes.csv").write_text(f"{header}Goblin;4;3;5;8;11\n")
    (tmp_path / "raid.toml").write_text(
        'rules="nemisis"\ndice="table"\nparty=true\n[[fighters]]\nfrom="Goblin"'
    )
    cli("party", "add", "party.csv", "--rules", "degrees", exit_code=2)
    assert not (tmp_path / "roundlog.db").exists()
    cli("party", "add", "party.csv", "--rules", "nemisis")
    cli("bestiary", "add", "foes.csv", "--rules", "nemisis")
    assert "Ana joins the party" in cli("audit")
    assert [sheet["hp"] for sheet in cli("bestiary", "list", "--json")["creatures"]] == [4]
    assert cli("simulate", "raid.toml", "--fights", "5", "--json")["fights"] == 5
    cli("plan", "keep", "tonight", "raid.toml")
    cli("plan", "start", "tonight")
    cli("do", "gm: hurt Sister 4")
    assert "raid (not over)" in cli("party", "list")
    cli("do", "gm: kill Goblin")
    assert 'HP 8 → 9 ("a hot meal")' in cli("party", "heal", "Sister Ivy", "1", "reason=a hot meal")
    cli("party", "edit", "Ana", "hp=+5")
    cli("party", "rest", "Ana")
    listed = cli("party", "list", "--json")["characters"]
    assert [(each["hp"], each["max_hp"]) for each in listed] == [(15, 15), (9, 12)]
    assert "Worst wounds: 4 (raid, round 1)" in cli("party", "history", "Sister")
    assert "The campaign main: no fault" in cli("verify")
    (tmp_path / "out.csv").write_text(cli("party", "list", "--csv"))
    cli("party", "add", "out.csv", "--rules", "nemisis", "--campaign", "again")
    again = cli("party", "list", "--campaign", "again", "--json")["characters"]
    assert [each["sheet"] for each in again] == [each["sheet"] for each in listed]
    cli("plan", "label", "raid", "--put-away")
    assert cli("fights", "--json") == [] and len(cli("fights", "--all", "--json")) == 1


def test_the_campaigns_page_runs_as_written(tmp_path):
    pages = [
        (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("fight-files.md", "campaigns.md")
    ]
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", "".join(pages), re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    *_, listed, verified = (cli(*line.split()) for line in re.findall(r"\$ roundlog (.*)", pages[1]))
    assert re.search(r"Ana .* raid", listed) and "The campaign main: no fault" in verified


def test_the_terminal_says_when_an_old_fight_no_longer_reaches_someone(path):
    with roundlog.open(path) as log:
        party = enrolled(log)
        fought(log)
        party.do("hurt Ana 1")
    assert "otherwise: HP 10 → 8. If applied: HP 9 → 7" in cli("do", "gm: hurt Ana 2", "--log", path)
    assert "Ana has moved on" in cli("undo", "--to", 1, "--log", path)
