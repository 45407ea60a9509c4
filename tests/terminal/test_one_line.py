"""`roundlog play` with fewer keys: a choice and its dice in one line, and a log that goes by blows."""

import pytest

import roundlog
from roundlog import campaign
from roundlog.cli.interactive.session import Session

from support import asked, cli, fight_file, fighter, play, sheet


@pytest.fixture
def table(capsys):
    """Type lines at a fight, and give all that is printed."""

    def table(fight, *lines):
        session = Session(fight, None, None)
        for line in lines:
            session.obey(line)
        printed = capsys.readouterr()
        return printed.out + printed.err

    return table


@pytest.fixture
def casting(log):
    caster = sheet("Wiz", "party", spells=["chill touch", "sacred flame"], spell_attack=5, spell_dc=13)
    fight = log.start(fight_file("srd5", caster, sheet("Bo", "party"), sheet("Hag", "foes", 30)))
    play(fight, "Wiz: roll 19; Bo: roll 9; Hag: roll 2")
    return fight


@pytest.mark.parametrize(
    ("lines", "hp"),
    [
        (["cast chill touch Hag adv 10 18 2"], 28),
        (["cast sacred flame Hag 5", "3"], 25),
        (["dice Wiz totals", "cast chill touch Hag adv 23 7"], 23),
        (["dice Wiz totals", "cast chill touch Hag", "25 nat 20", "16"], 14),
    ],
)
def test_faces_or_totals_can_follow_a_spell(table, casting, lines, hp):
    table(casting, *lines)
    assert fighter(casting, "hag").hp == hp


def test_help_is_the_help_page_unless_it_names_an_ally(table, casting):
    assert "help gm" in table(casting, "help") and casting.status().turn == "wiz"
    table(casting, "help Bo")
    assert casting.status().turn == "bo"


def test_a_row_of_totals_answers_initiative_for_everyone(table, log):
    fight = log.start(fight_file("srd5", sheet("Ana", "a"), sheet("Bo", "b"), dice="totals"))
    table(fight, "7 23")
    assert fight.status().order == ("bo", "ana")


@pytest.fixture
def raid(log):
    ana = sheet("Ana", "crew", 20, speed=9, weapons=[{"name": "colt 45", "damage": "1d10!"}])
    goblins = sheet("Goblin 1", "mob", 30, speed=3), sheet("Goblin 2", "mob", 30, speed=2)
    return log.start(fight_file("nemisis", ana, *goblins, sheet("Ogre", "mob", 30, speed=1, dice="engine")))


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("a g2 14 6", "Ana hits Goblin 2 (14 against 11) for 6"),
        ("attack Goblin 2 14 6", "Ana hits Goblin 2 (14 against 11) for 6"),
        ("Ana: a 1 12 2", "Ana hits Goblin 1 (12 against 11) for 2"),
        ("a ogre 14 1", "Ana hits Ogre (14 against 11) for 1"),
        ("a g2 14 0 3", "for 13"),
        ("a g2 2 6", "Not used: Ana's 6"),
        ("a g2 14 6 7", "Not used: Ana's 7"),
        ("a g2 21 6", "A d20 has no 21"),
        ("a Goblin 3 14", "[illegal_value]"),
        ("move 14", "Ana moves 14 ft"),
        ("act opens door 2", "Ana acts: opens door 2"),
        ("pass 3", "Not used: Ana's 3"),
    ],
)
def test_a_choice_takes_its_faces(raid, table, line, told):
    raid.do("gm: always mob take")
    assert told in table(raid, line).partition("\n")[2]


def test_the_damage_waits_for_the_defence(raid, table):
    told = table(raid, "a g2 14 6", "block 3")
    assert "Kept until it is asked for: Ana's 6" in told
    assert "Ana hits Goblin 2 (14 against block 3) for 6: 30 → 24" in told


@pytest.mark.parametrize("between", [["block 20", "pass", "pass", "pass"], ["undo"]])
def test_a_kept_face_never_reaches_another_blow(raid, table, between):
    assert "Not used: Ana's 6" in table(raid, "a g2 14 6", *between, "a g1 15", "take")
    assert (raid.status().prompts[0].purpose, fighter(raid, "goblin-1").hp) == ("damage", 30)


def test_faces_are_refused_for_whom_the_engine_rolls(raid, table):
    assert "The engine rolls for Ogre" in table(raid, "a ogre 14", "block 3")
    assert "block" in asked(raid)["ogre"]


def test_a_sole_target_can_go_unsaid(raid, table):
    play(raid, "Ana: pass; gm: always Ana take")
    assert "Goblin 1 punches Ana (12 against 11) for 2" in table(raid, "punch 12 2")


def test_each_declaration_keeps_its_own_faces(log, table):
    fight = log.start(fight_file("stepdice", sheet("Ana", "a"), sheet("Bo", "b")))
    table(fight, "attack 4 3", "attack 1 2")
    assert [fighter(fight, id).hp for id in ("ana", "bo")] == [10, 7]


def test_a_sum_for_a_handful_is_told_how_to_be_given(raid, table):
    assert "roll total=7" in table(raid, "hurt Ana 2d6", "7")


def test_a_held_turn_is_set_off_like_any_word(raid, table):
    table(raid, 'wait "a bell"', "trigger Ana")
    assert raid.status().prompts[0].fighter == "ana"


@pytest.mark.parametrize(
    "line", ['dispute r1 by=Big Ben wants="bonus +1"', 'dispute r1 wants="bonus +1" by="Big Ben"']
)
def test_whose_doubt_it_is_can_be_said_anywhere(raid, table, line):
    table(raid, "a g2 14", line)
    [dispute] = raid.status().disputes
    assert dispute.by == "Big Ben" and dispute.wants


def test_the_log_goes_by_blows_and_forgets_what_was_only_waiting(raid, table):
    table(raid, "a g2 14 6", "take", "pass", "reroll r1", "16", "pass", "undo")
    assert [line.split(maxsplit=1)[1] for line in table(raid, "log 3").splitlines()[1:]] == [
        "Round 1: Ana, Goblin 1, Goblin 2, Ogre",
        "Ana hits Goblin 2 (16 against 11) for 6: 30 → 24 [r2 r3]",
        "Put right by the GM: Ana's attack is rolled again",
        "Goblin 1 passes",
        "The GM undoes Goblin 2's pass",
    ]
    assert "undoes" in table(raid, "log all")


def test_a_ruling_leaves_a_rounds_heading_where_it_was(write):
    script = "Ana: pass\nBo: pass\ngm: hurt Bo 1\nAna: attack Bo\nBo: pass\nAna: roll 1\ngm: bonus r1 +1"
    cli("run", write(fight_file("stepdice", sheet("Ana", "a"), sheet("Bo", "b"), script=script)))
    told = cli("log")
    assert told.index("Round 1") < told.index("Bo passes") < told.index("Round 2") < told.index("hurts Bo")


def test_the_table_warns_when_a_hero_has_moved_on(write):
    with roundlog.open("roundlog.db") as log:
        party = campaign.Party(log, "main")
        party.add(
            write({"fighters": fight_file("nemisis", sheet("Ana", "crew"))["fighters"]}), rules="nemisis"
        )
        log.start(fight_file("nemisis", sheet("Rat", "rats", speed=1), party=True, script="gm: end"))
        party.do("hurt Ana 1")
    assert "otherwise: HP 10 → 8" in cli("play", input="hurt Ana 2\n")
    assert "Ana has moved on" in cli("play", input="undo to 1\n")


def test_one_undo_takes_back_a_choice_with_its_faces(raid, table):
    assert "undoes Ana's attack on Goblin 2" in table(raid, "always mob take", "a g2 14 6", "undo")
    assert "attack" in asked(raid)["ana"]
    table(raid, "redo", "pass", "undo")
    assert (raid.status().turn, fighter(raid, "goblin-2").hp) == ("goblin-1", 24)


def test_a_ruling_stands_by_the_blow_that_it_changed(raid, table):
    table(raid, "always mob take", "a g2 14 6", "punch 3", "take", "insert last condition Ana shy")
    told = table(raid, "log")
    assert told.index("Ana hits") < told.index("marks Ana as shy") < told.index("Goblin 1 misses")


def test_a_log_in_memory_is_not_said_to_be_saved(write, brawl):
    assert "Nothing is kept" in cli("play", write(brawl), "--log", ":memory:", input="")
