"""What a table says in its own words is told in them, and can be put right."""

import pytest

import roundlog

ANA = {"name": "Ana", "side": "party", "hp": 24}
BO = {"name": "Bo", "side": "party", "hp": 20}
IMP, TROLL = {"name": "Imp", "side": "foes", "hp": 5}, {"name": "Troll", "side": "foes", "hp": 40}
SWORD = {"name": "sword", "to_hit": 5, "damage": "1d8+3 slashing plus 1d6 fire"}


@pytest.fixture
def start():
    with roundlog.open(":memory:") as log:

        def started(rules, *lines, dice="totals"):
            more = {"ac": 12, "actions": [SWORD]} if rules == "srd5" else {}
            fighters = [each | more for each in (ANA, BO, IMP, TROLL)]
            fight = log.start({"rules": rules, "dice": dice, "fighters": fighters})
            for line in ("Ana: roll 17", "Bo: roll 12", "Imp: roll 9", "Troll: roll 3", *lines):
                fight.send(line)
            return fight

        yield started


def hp(fight):
    return {fighter.id: fighter.hp for fighter in fight.status().fighters}


@pytest.mark.parametrize("rules", ["tracker", "srd5"])
def test_a_settled_hit_is_told_as_a_hit_in_anyones_turn(start, rules):
    fight = start(rules, "Ana: hit Troll 14")
    assert fight.story().blows[-1].text == "Ana hits Troll for 14: 40 → 26"
    assert fight.do("Troll: hit Ana 7").narration == ("Troll hits Ana for 7: 24 → 17 [r6]",)
    assert fight.do("gm: correct r5 10").status.turn == "ana"
    assert (hp(fight)["troll"], hp(fight)["ana"]) == (30, 17)


def test_a_player_with_engine_dice_cannot_settle_a_blow_out_of_turn(start):
    fight = start("srd5", "gm: dice Bo engine")
    with pytest.raises(roundlog.Refusal) as refused:
        fight.do("Bo: hit Troll 40", seat=roundlog.Seat("Bo", "player", frozenset({"bo"})))
    assert refused.value.code == "forbidden"


def test_in_the_tracker_a_blow_at_someone_whom_a_ruling_fells_is_chosen_again(start):
    fight = start("tracker", "Ana: hit Imp 3", "Ana: end", "Bo: hit Imp 2d6", "Bo: roll 4", "Bo: end")
    assert fight.do("gm: correct r5 6").status.waiting == ("bo",)
    fight.do("Bo: hit Troll 2d6")
    assert hp(fight)["troll"] == 36


def test_one_total_for_several_kinds_names_every_die_and_kind(start):
    [prompt] = start("srd5", "Ana: attack Troll", "Ana: roll 20").status().prompts
    assert "1d8 + 3 + 1d6" in prompt.question and "slashing and fire" in prompt.question


def test_a_preview_says_what_the_roll_becomes(start):
    fight = start("srd5", "Ana: attack Troll", "Ana: roll 2", dice="table")
    assert fight.preview("gm: correct r5 3").detail.startswith("Ana's attack: 2 → 3.")
    assert fight.preview("gm: bonus r5 +2").detail.startswith("Ana's attack: 7 → 9.")


def test_the_story_names_the_later_blows_while_a_ruling_waits(start):
    later = ("Bo: hit Imp 2", "Bo: end", "gm: hurt Bo 1", "Imp: miss Ana")
    fight = start("srd5", "Ana: attack Troll", "Ana: roll 11", *later)
    fight.do("gm: bonus r5 +2")
    assert [title.split()[0] for title in fight.story().held] == ["Bo's", "“The", "Imp's"]
    fight.do("Ana: roll 9")
    assert fight.story().held == ()


def test_a_deed_with_no_dice_falls_away_and_the_next_keeps_its_own(start):
    turn = ("Ana: stand", "Ana: attack Troll", "Ana: roll 20", "Ana: roll 9", "Bo: end")
    fight = start("srd5", "gm: save Ana str 12 condition=prone", "Ana: roll 3", *turn)
    told = [blow.text for blow in fight.story().blows]
    assert fight.preview("gm: correct r5 15").sure
    ruled = fight.do("gm: correct r5 15")
    assert (ruled.status.turn, ruled.status.carrying, hp(fight)["troll"]) == ("imp", False, 31)
    assert [line for line in ruled.narration if "Never" in line] == ["Never happens: Ana's stand"]
    fight.do(f"gm: erase {ruled.entry}")
    assert [blow.text for blow in fight.story().blows] == told


def test_a_blow_that_the_table_settled_out_of_turn_can_be_inserted(start):
    fight = start("srd5", "Ana: hit Troll 14", "Ana: end")
    fight.do("gm: insert r5 Troll: hit Ana 7")
    assert (hp(fight)["ana"], hp(fight)["troll"], fight.status().turn) == (17, 26, "bo")


@pytest.mark.parametrize("rules", ["tracker", "srd5"])
def test_a_settled_hit_is_told_with_its_kind(start, rules):
    fight = start(rules, "Ana: hit Troll 14 fire", "Ana: hit Troll 3")
    told = [blow.text.partition(":")[0] for blow in fight.story().blows[-2:]]
    assert told == ["Ana hits Troll for 14 fire", "Ana hits Troll for 3"]


def test_a_preview_says_when_its_damage_is_to_several(start):
    fight = start("tracker", "Ana: hit Imp, Troll 2")
    assert fight.preview("gm: bonus r5 +1").headline == "It does 6 damage in all, where it did 4"


def test_a_request_about_a_secret_foe_is_told_in_full_to_its_sender_alone(log):
    file = {"rules": "tracker", "dice": "totals", "fighters": [ANA, TROLL | {"secret": True}]}
    fight = log.start(file)
    amy, ben = (roundlog.Seat(name, "player", frozenset({"ana"})) for name in ("Amy", "Ben"))
    for line in ("Ana: roll 3", "Troll: roll 9", "Troll: hit Ana 12"):
        fight.send(line)
    asked = fight.do('dispute r3 wants="correct 8"', seat=amy)
    assert asked.narration == ("Amy asks for Troll's damage against Ana in round 1 (r3) to show 8",)
    [own], [other] = (list(fight.entries(asked.entry - 1, viewer=seat)) for seat in (amy, ben))
    assert "to show 8" in own.lines[0].text
    assert other.lines[0].text == "Amy disputes Troll's damage against Ana in round 1 (r3)"
    fight.send("gm: accept r3")
    for seat in (amy, ben):
        assert [each.answer for each in fight.story(viewer=seat).blows[-1].requests] == ["The GM says yes"]


@pytest.mark.parametrize(("erased", "lifted"), [(a, b) for a in ((6, 7), (7, 6)) for b in ((8, 9), (9, 8))])
def test_erased_words_come_back_in_their_own_order(start, erased, lifted):
    fight = start("tracker", "gm: temp Ana 5", "gm: hurt Ana 4")
    for entry in (*erased, *lifted):
        fight.send(f"gm: erase {entry}")
    ana = fight.status().fighters[0]
    assert (ana.hp, ana.temp_hp) == (24, 1)


@pytest.mark.parametrize(
    ("blow", "rulings"),
    [
        (("Ana: miss Bo", "Ana: hit Troll 14"), ("gm: amend r5 miss Troll",)),
        (("Ana: attack Troll", "Ana: roll 15", "Ana: roll 6"), ("gm: correct r5 14", "gm: correct r7 3")),
    ],
)
def test_an_answered_request_stays_at_a_hit_that_becomes_a_miss(start, blow, rulings):
    fight = start("srd5", "Ana: miss Imp", *blow)
    damage = fight.story().blows[-1].rolls[-1]
    for line in (f"dispute r{damage}", f"gm: refuse r{damage}", *rulings):
        fight.send(line)
    [asked_about] = [each for each in fight.story().blows if each.requests]
    assert asked_about.text.startswith("Ana misses Troll")


def test_a_request_about_a_held_blow_is_not_told_at_another(start):
    fight = start("srd5", "Ana: attack Imp", "Ana: roll 2", "Ana: end", "Bo: hit Troll 3")
    for line in ("dispute r6", "gm: refuse r6", "gm: correct r5 15"):
        fight.send(line)
    assert fight.story().held and not any(blow.requests for blow in fight.story().blows)
    fight.send("Ana: roll 4")
    assert [blow.actor for blow in fight.story().blows if blow.requests] == ["bo"]


def test_a_hit_that_becomes_a_miss_holds_nothing_while_the_turn_goes_on(start):
    fight = start("srd5", "gm: edit Ana attacks=2", "Ana: attack Troll", "Ana: roll 15", "Ana: roll 6")
    ruled = fight.do("gm: correct r5 3")
    assert ruled.narration[0].endswith("a hit becomes a miss; Troll 34 → 40; void: r5 r6")
    assert (ruled.status.turn, ruled.status.carrying) == ("ana", False)
