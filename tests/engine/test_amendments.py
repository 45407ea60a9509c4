"""Bonus, amend, insert and erase, and what they do to disputes and previews."""

import pytest

from roundlog import Change, Range, Seat, audit, commands
from roundlog.events import Rolled, limits

from support import SYSTEMS, asked, bundled, fight_file, fighter, play, refused, sheet

OPENING = "Ana: roll 5; Orc: roll 2; Ana: attack Orc"
REPLY = "Orc: attack Ana; Orc: roll 14; Orc: roll 3; Imp: pass"
HIT = f"{OPENING}; Ana: roll 15; Ana: roll 6; {REPLY}"
MISS = f"{OPENING}; Ana: roll 8; {REPLY}"
ANA = Seat("ana", "player", frozenset({"ana"}))


def trio(orc=10, **top):
    return fight_file(
        "chimera", sheet("Ana", "party"), sheet("Orc", "orcs", orc), sheet("Imp", "orcs"), **top
    )


@pytest.fixture
def fight(log):
    yield log.start(trio())
    assert audit.verify(log).faults == ()


def hp(fight):
    return [each.hp for each in fight.status().fighters]


def rolls(fight):
    return [e for entry in fight.entries(live=True) for e in entry.events if isinstance(e, Rolled)]


def test_a_bonus_keeps_the_roll_and_outlasts_later_rulings(fight):
    told = play(fight, f"{MISS}; gm: bonus r3 +2 name=bless; Ana: roll 4; gm: correct r1 6")
    assert "The GM adds +2 (bless) to r3: 10 → 12, a miss becomes a hit" in "\n".join(told)
    [attack] = [roll for roll in rolls(fight) if roll.roll == 3]
    assert (attack.faces, attack.total, hp(fight)) == ((8,), 12, [7, 6, 10])


def test_a_bonus_of_real_dice_asks_for_those_alone(fight):
    assert "The GM adds +1d4 to r3" in "\n".join(play(fight, f"{MISS}; gm: bonus r3 +1d4"))
    assert asked(fight) == {"ana": [4]}
    play(fight, "Ana: roll 3; Ana: roll 4")
    assert [(r.faces, r.kept) for r in rolls(fight) if r.replaces == 3] == [((8, 3), (0,))]
    assert hp(fight) == [7, 6, 10]
    play(fight, "gm: correct r6 8 1")
    assert hp(fight) == [7, 10, 10] and not fight.status().carrying


def test_engine_dice_stand_when_a_ruling_adds_or_takes_away_others(log):
    fight = log.start(trio(dice="engine"), seed=3)
    while not (attacks := [roll for roll in rolls(fight) if roll.purpose == "attack"]):
        fight.do(fight.suggest())
    [attack] = attacks
    entry = fight.do(f"gm: insert r{attack.roll} modifier {attack.fighter} attack +1d4").entry
    [blessed] = [roll for roll in rolls(fight) if roll.purpose == "attack"]
    assert (blessed.dice, blessed.faces[:1], blessed.replaces) == ((20, 4), attack.faces, attack.roll)
    assert not blessed.carried
    play(fight, f"gm: erase {entry}; gm: close")
    assert [roll.faces for roll in rolls(fight) if roll.purpose == "attack"] == [attack.faces]
    assert audit.verify(log).faults == ()


def test_amending_away_and_back_wins_no_new_dice(log):
    fight = log.start(trio(dice="engine"), seed=3)
    while not (attacks := [roll for roll in rolls(fight) if roll.purpose == "attack"]):
        entry = fight.do(fight.suggest()).entry
    [blow] = [each for each in fight.blows() if attacks[0].roll in each.rolls]
    faces, before = [roll.faces for roll in rolls(fight)], hp(fight)
    told = play(fight, f"gm: amend {entry} pass; gm: amend {entry} pass")
    told += play(fight, f"gm: amend {entry} attack {blow.targets[0]}; gm: close")
    assert ([roll.faces for roll in rolls(fight)], hp(fight)) == (faces, before)
    assert "r0" not in " ".join(told) and audit.verify(log).faults == ()


def test_an_entry_keeps_its_number_however_often_it_is_amended(fight):
    play(fight, f"{HIT}; gm: hurt Orc 1; gm: amend 4 attack Imp; gm: amend 11 hurt Imp 2")
    assert hp(fight) == [7, 10, 2]
    play(fight, "gm: amend 4 attack Orc; gm: amend 11 hurt Ana 3")
    assert hp(fight) == [4, 4, 10]
    play(fight, "gm: erase 11")
    assert hp(fight) == [7, 4, 10]
    assert [roll.roll for roll in rolls(fight)] == [1, 2, 3, 4, 5, 6]


def test_the_dice_of_the_gms_word_go_to_whoever_was_meant(fight):
    play(fight, "gm: hurt Orc 2d4; Orc: roll 3 4; gm: amend 2 hurt Imp 2d4")
    assert hp(fight) == [10, 10, 3]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_word_goes_in_before_an_automatic_choice_of_a_fight_that_has_ended(log, rules):
    fight = log.start(bundled(rules), seed=1)
    sides = {each.side for each in fight.status().fighters}
    assert fight.do(f"gm: auto {','.join(sides)}").status.phase == "ended"
    before, attack = hp(fight), next(roll for roll in rolls(fight)[::-1] if roll.purpose == "attack")
    outcome = fight.do(f'gm: insert r{attack.roll} note "a gong sounds"')
    assert hp(fight) == before and outcome.status.phase == "ended"
    assert not [e for e in outcome.events if isinstance(e, Rolled) and not e.carried]
    order = [blow.text if blow.kind == "gm" else blow.rolls for blow in fight.blows()]
    gong = next(place for place, each in enumerate(order) if "gong" in each)
    assert not any(attack.roll in each for each in order[:gong] if isinstance(each, tuple))
    assert audit.verify(log).faults == ()


def test_an_automatic_choice_is_amended_and_its_options_can_be_listed(log):
    fight = log.start(trio(dice="engine"), seed=3)
    play(fight, "gm: auto party, orcs")
    attack = next(roll for roll in rolls(fight) if (roll.purpose, roll.fighter) == ("attack", "ana"))
    [choice] = fight.choices(f"r{attack.roll}")
    assert "attack" in [option.name for option in choice.prompt.options]
    other = "imp" if choice.chosen.values["foe"] == "orc" else "orc"
    fight.do(commands.Amend(f"r{attack.roll}", commands.Answer("ana", "attack", {"foe": other})))
    assert [blow.targets for blow in fight.blows() if attack.roll in blow.rolls] == [(other,)]
    assert fight.choices(f"r{attack.roll}", viewer="orc") == ()
    assert audit.verify(log).faults == ()


def test_an_action_out_of_turn_is_put_right_apart_from_the_one_that_it_cut_into(log):
    armed = {"hp": 60, "ac": 5, "actions": [{"name": "sword", "to_hit": 5, "damage": "1d6"}]}
    sides = {"Ana": "party", "Bo": "party", "Orc": "orcs", "Imp": "orcs"}
    fight = log.start(fight_file("srd5", *({"name": k, "side": v} | armed for k, v in sides.items())))
    play(
        fight,
        """Ana: roll 20; Bo: roll 15; Orc: roll 10; Imp: roll 5; Ana: attack Imp; Ana: roll 11
        Orc: react attack Ana; Orc: roll 10; Orc: roll 1; Imp: react attack Ana; Imp: roll 12; Imp: roll 2
        Ana: roll 5""",
    )
    for roll in rolls(fight)[4:]:
        [choice] = fight.choices(f"r{roll.roll}")
        assert choice.chosen.fighter == roll.fighter
        assert choice.chosen.option in [option.name for option in choice.prompt.options]
    assert [choice.chosen.option for choice in fight.choices("r8", viewer="imp")] == ["react attack"]
    with refused("illegal_option", "Imp cannot"):  # though Ana could
        fight.do("gm: amend r8 attack Orc")
    play(fight, "gm: amend r8 react attack Bo; gm: insert r8 note gong")
    assert hp(fight) == [59, 58, 60, 55]
    told = [blow.actor or blow.text for blow in fight.blows()]
    assert told.index("orc") < next(n for n, each in enumerate(told) if "gong" in each) < told.index("imp")
    assert audit.verify(log).faults == ()


def test_a_roll_names_its_defence_too(log):
    fight = log.start(fight_file("nemisis", sheet("Ana", "party"), sheet("Orc", "orcs")))
    for _ in range(8):
        prompt = fight.status().prompts[0]
        if "block" in [option.name for option in prompt.options]:
            break
        fight.do(
            f"{prompt.fighter}: roll {max(prompt.dice) - (prompt.fighter == 'orc')}"
            if prompt.dice
            else fight.suggest()
        )
    roll = rolls(fight)[-1].roll
    play(fight, f"{prompt.fighter}: block; gm: amend r{roll} dodge")
    assert [choice.chosen.option for choice in fight.choices(f"r{roll}")][-1] == "dodge"


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("gm: amend r3 attack Ana", "illegal_value", "Orc"),
        ("gm: amend r3 dance", "illegal_option", "attack"),
        ("gm: amend r1 attack Imp", "not_possible", "Nobody chose"),
        ("gm: amend r3", "bad_line", "should have been said"),
        ("gm: amend attack Imp", "bad_line", "where"),
        ("gm: amend 99 pass", "no_such_entry", "99"),
        ("gm: erase 4", "not_possible", "neither the GM's word nor a ruling"),
        ("gm: insert r3 revive Orc", "not_possible", "Orc is up"),
        ("gm: insert r3 correct r1 2", "not_possible", "Only the GM's word"),
        ("gm: bonus r3 0", "not_possible", "changes nothing"),
        ("gm: bonus r3 lots", "bad_line", "neither"),
        ("gm: correct r3 +2", "impossible_face", "gm: bonus r3 +2"),
        ('dispute r3 wants="bonus r5 +2"', "bad_command", "its own roll"),
        ("gm: accept r3", "not_possible", "No open dispute"),
    ],
)
def test_what_cannot_be_done_is_refused_and_previewed_as_such(fight, line, code, saying):
    play(fight, HIT)
    for attempt in (fight.do, fight.preview):
        with refused(code, saying):
            attempt(line)
    assert fight.status().entry == 10


def test_a_ruling_past_its_reach_is_refused(fight, monkeypatch):
    play(fight, HIT)
    monkeypatch.setattr(limits, "RULING_REACH", 3)
    with refused("over_limit", "a ruling can play 3 again"):
        fight.do("gm: correct r1 1")
    play(fight, "gm: uphold r1; gm: correct r6 1")


def test_a_dispute_asks_for_a_ruling_and_opens_again_when_that_is_undone(fight):
    play(fight, HIT)
    fight.do('dispute r3 "I meant the imp" wants="amend attack Imp"', seat=ANA)
    [dispute] = fight.status().disputes
    assert dispute.wants == commands.Amend("r3", "attack Imp")
    assert [each.wants for each in fight.status(viewer="orc").disputes] == [None]
    with refused("forbidden"):
        fight.do("gm: accept r3", seat=ANA)
    assert fight.do("gm: accept r3").status.disputes == () and hp(fight) == [7, 10, 4]
    assert fight.undo().status.disputes == (dispute,)
    assert fight.redo().status.disputes == ()
    asking, ruling = [act for act in audit.report([fight]).acts if act.reason == "I meant the imp"]
    assert (asking.by, ruling.kind) == ("ana", "amend") and 'asks for "attack Imp" instead' in asking.text
    assert "amends r3, so that Ana attacks Imp with sword (was: attacks Orc with sword)" in ruling.text


def test_a_request_to_aim_a_spell_again_names_its_targets_and_the_move(log):
    ana = sheet("Ana", "party", level=7, spells=["fireball"], **{"class": "wizard"})
    fight = log.start(fight_file("srd5", ana, sheet("Orc", "foes", 90), sheet("Imp", "foes", 90)))
    play(fight, "Ana: roll 19; Orc: roll 12; Imp: roll 3; Ana: cast fireball Orc; Orc: roll 4")
    both = commands.Answer("ana", "cast", {"spell": "fireball", "targets": ("orc", "imp"), "level": 4})
    fight.do(commands.Dispute(4, wants=commands.Amend("r4", both)), seat=ANA)
    [request] = fight.story().requests
    assert request.text == (
        'ana asks for "cast fireball Orc, Imp (level 4)" '
        "instead of the move that led to Orc's save in round 1"
    )


def test_a_preview_gives_the_range_once_later_play_is_back(log):
    fight = log.start(trio(orc=6))
    play(fight, MISS)
    preview = fight.preview("gm: correct r3 17")
    assert Range("orc", "hp", 6, (-2, -1, 0, 1, 2, 3, 4, 5)) in preview.ranges
    assert (preview.changes, preview.dropped, preview.voided) == ((), (), (3,))
    assert preview.text == (
        "The miss becomes a hit",
        "Ana's attack: 8 → 17. Ana will roll 1d8 for damage. "
        "Every die that is still needed stays as it fell.",
        "How things will stand:",
        "  Ana: 7 HP → 7 or 10",
        "  Orc: 6 HP → 1 to 5, or dead",
        "If Ana rolls 6 or more:",
        "  Orc hits Ana with their sword: never happens",
        "The other blow since then stays as it is.",
    )
    assert fight.preview("gm: correct r5 1").changes == (Change("ana", "hp", 7, 9),)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_reroll_comes_out_within_its_preview_which_leaves_the_dice_alone(log, rules):
    fight, twin = (log.start(bundled(rules), seed=5) for _ in range(2))
    for _ in range(12):
        twin.do(twin.suggest())
        fight.do(fight.suggest())
    line = f"gm: reroll r{next(roll.roll for roll in rolls(fight) if roll.purpose == 'attack')}"
    preview, before = fight.preview(line), fight.status()
    assert fight.do(line).events == twin.do(line).events
    while fight.status().carrying:
        fight.do(fight.suggest())
    assert preview.unsettled
    for was in before.fighters:
        sure = [c.after for c in preview.changes if (c.fighter, c.what) == (was.id, "hp")] or [was.hp]
        span = next((r.after for r in preview.ranges if (r.fighter, r.what) == (was.id, "hp")), sure)
        assert span[0] <= fighter(fight, was.id).hp <= span[-1]


def test_a_choice_made_while_an_erased_word_awaited_its_dice_waits_for_an_inserted_one(fight):
    play(fight, "Ana: roll 5; Orc: roll 2; gm: hurt Imp 1d4; Ana: attack Orc; Imp: roll 2; gm: erase 4")
    fight.do("gm: insert 5 hurt Orc 2d6")
    assert asked(fight) == {"orc": [6, 6]} and fight.status().carrying
    play(fight, "Orc: roll 1 1")
    assert asked(fight) == {"ana": [20]}
