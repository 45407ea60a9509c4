import pytest

from roundlog import commands as cmd
from roundlog.core.language.lines import parse

from support import asked, fight_file, fighter, play, refused, sheet


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("Mara: punch Thug", cmd.Answer("Mara", "punch", words=("Thug",))),
        ("  mara :punch   foe = Thug  # why not", cmd.Answer("mara", "punch", {"foe": "Thug"})),
        ("Mara: act “kicks the door”", cmd.Answer("Mara", "act", words=("kicks the door",))),
        (r'Mara: act "says \"no\": twice"', cmd.Answer("Mara", "act", words=('says "no": twice',))),
        ('"Dr: No": pass', cmd.Answer("Dr: No", "pass")),
        ("太郎：pass", cmd.Answer("太郎", "pass")),
        ("Cut Throat: pass", cmd.Answer("Cut Throat", "pass")),
        ("Mara: ROLL 3, 5", cmd.Roll("Mara", (3, 5))),
        ("Mara: roll engine", cmd.Roll("Mara", engine=True)),
        ("Mara: always block dodge", cmd.Always("Mara", ("block", "dodge"))),
        ("Mara: always ask", cmd.Always("Mara")),
        ('gm: note "she said “no” twice"', cmd.Note("she said “no” twice")),
        ('gm: note “he is 6" tall”', cmd.Note('he is 6" tall')),
        ('gm: note “mixed marks"', cmd.Note("mixed marks")),
        ("gm: note door #3 opens", cmd.Note("door #3 opens")),
        ("Undo", cmd.Undo()),
        ("undo to 12", cmd.Undo(12)),
        ("gm: undo", cmd.Undo()),
        ("redo", cmd.Redo()),
        ('dispute r4 "the die was cocked"', cmd.Dispute(4, "the die was cocked")),
        ("dispute R4 look: it was cocked", cmd.Dispute(4, "look: it was cocked")),
        ('cut "any: words"', cmd.Cut("any: words")),
        ('GM: correct r4 3 5 reason="misread"', cmd.Correct(4, (3, 5), reason="misread")),
        ("gm: heal Big Tom 3", cmd.Heal("Big Tom", 3)),
        ("gm: hurt Goblin 2 3", cmd.Hurt("Goblin 2", 3)),
        ("gm: hurt Goblin 2 3 falling rock", cmd.Hurt("Goblin 2", 3, reason="falling rock")),
        ("gm: always Goblin 2 block dodge", cmd.Always("Goblin 2", ("block", "dodge"))),
        ("gm: remove Goblin 2", cmd.Remove("Goblin 2")),
        ("gm: stabilize Mara", cmd.Stabilise("Mara")),
        ("gm: note it starts to rain", cmd.Note("it starts to rain")),
        ('gm: note "a trap" secret', cmd.Note("a trap", secret=True)),
        ("gm: condition Goblin 2 knocked down rounds=2", cmd.Condition("Goblin 2", "knocked down", 2)),
        ("gm: modifier Mara attack -2 during=prone", cmd.Modifier("Mara", "attack", -2, during="prone")),
        ("gm: roll Mara 2d6 + 1 secret", cmd.FreeRoll("Mara", "2d6 + 1", secret=True)),
        ("gm: order Goblin 2, Mara", cmd.Order(("Goblin 2", "Mara"))),
        ("gm: copy Goblin 2 count=3 hidden", cmd.Copy("Goblin 2", 3, hidden=True)),
        ("gm: edit Mara speed=7 reason=potion", cmd.Edit("Mara", {"speed": "7"}, reason="potion")),
        ("gm: dice Big Tom TABLE", cmd.Dice("Big Tom", "table")),
        ("gm: join bestiary.toml Cave Troll count=2", cmd.Join("bestiary.toml", "Cave Troll", 2)),
        ("gm: level Ana hit-dice", cmd.Special("level", "Ana", words=("hit-dice",))),
    ],
)
def test_a_line_has_a_typed_form(line, command):
    assert parse(line) == command


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("", "bad_line", "empty"),
        ("punch Thug", "bad_line", "who is speaking"),
        ("Mara:", "bad_line", "who does what"),
        ("heal Mara 3", "bad_line", "gm: heal FIGHTERS AMOUNT"),
        ('Mara: act "unfinished', "bad_line", "not closed"),
        ("Mara: punch foe=a FOE=b", "bad_line", "twice"),
        ("Mara: roll three", "impossible_face", "three"),
        ("gm: heal Mara", "bad_line", "needs its amount"),
        ("gm: auto", "bad_line", "needs its fighter"),
        ("gm: heal Mara lots", "bad_line", "whole number"),
        ("gm: heal Mara -3", "bad_command", "amount must be 1 or more"),
        ("gm: heal Mara 3 why=x", "bad_line", "takes no"),
        ("gm: uphold four", "bad_line", "r4"),
        ("gm: note nobody knows the secret", "bad_line", "in quotes"),
        ("redo 3", "bad_line", "too many"),
        ("gm: note \ud800", "bad_command", ""),
    ],
)
def test_a_bad_line_is_refused_with_the_way_to_write_it(line, code, saying):
    with refused(code, saying):
        parse(line)


@pytest.fixture
def fight(log):
    heroine = sheet("Zoë O’Neil", "crew", speed=9)
    foes = sheet("Goblin", "horde", count=3, speed=1, dice="engine"), sheet("Gorm", "crew", speed=2)
    return log.start(fight_file("nemisis", heroine, *foes))


@pytest.mark.parametrize("name", ["zoë-oneil", "ZOË O'NEIL", "Zoe\u0308 O`Neil", "zo"])
def test_a_name_matches_by_id_case_form_apostrophe_or_prefix(fight, name):
    fight.do(f"{name}: punch goblin 2")
    assert asked(fight) == {"zoë-oneil": [20]}


def test_numbered_copies_are_never_mixed_up(fight):
    play(fight, "gm: remove Goblin 2; gm: copy Goblin 1")
    assert [f.name for f in fight.status().fighters][-1] == "Goblin 4"
    with refused("ambiguous_name", "Goblin 1, Goblin 3 or Goblin 4"):
        fight.do("Zoë: punch Goblin")
    assert fighter(fight, "goblin-2").status == "left"


def test_a_prefix_need_only_tell_the_legal_targets_apart(fight):
    play(fight, "gm: remove Goblin 1; gm: remove Goblin 2")
    assert fight.do("Zoë: punch g").narration == ("Zoë O’Neil aims a punch at Goblin 3",)


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("Gorm: pass", "not_your_turn", "waiting for Zoë O’Neil"),
        ("Goblin: pass", "ambiguous_name", "Goblin 1, Goblin 2 or Goblin 3"),
        ("Grom: pass", "unknown_fighter", "Did you mean Gorm?"),
        ("Zoë: pnuch Goblin 1", "illegal_option", "Did you mean punch?"),
        ("Zoë: block", "illegal_option", "can choose punch"),
        ("Zoë: roll 4", "illegal_option", "nothing to roll"),
        ("Zoë: punch", "illegal_value", "Goblin 1, Goblin 2 or Goblin 3"),
        ("Zoë: punch Gorm", "illegal_value", "Gorm"),
        ("Zoë: punch Goblin 1 hard", "illegal_value", "punch FOE"),
        ("Zoë: move 28", "illegal_value", "1 to 27"),
        ("gm: haeal Gorm 3", "bad_line", "Did you mean heal?"),
    ],
)
def test_an_illegal_answer_is_refused_and_writes_nothing(fight, line, code, saying):
    before = fight.status()
    with refused(code, saying):
        fight.do(line)
    assert fight.status() == before


def test_a_typed_command_can_be_a_struct_or_a_dict_and_is_checked(fight):
    fight.do(cmd.Answer("zoë-oneil", "move", {"feet": 3}))
    fight.do({"type": "hurt", "fighter": "gorm", "amount": 2})
    assert fighter(fight, "gorm").hp == 8
    for wrong in (cmd.Hurt("gorm", "2"), {"type": "hurt", "fighter": "gorm", "amount": 2, "x": 1}, 7, None):
        with refused("bad_command"):
            fight.do(wrong)
