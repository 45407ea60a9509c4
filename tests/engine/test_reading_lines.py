"""Names, lists, amounts and reasons are read one way, and a line never silently means something else."""

import pytest

import roundlog
from roundlog import kit
from roundlog.core.rulesets.chimera.rules import Chimera
from roundlog.events import Intervened, SheetEdited
from roundlog.events import commands as cmd

from .openings import crew_and_horde
from support import asked, fight_file, fighter, play, refused, sheet

GOBLINS = ("goblin-1", "goblin-2", "goblin-3")


@pytest.fixture
def fight(log):
    return crew_and_horde(log)


def stored(fight, line):
    return next(event.command for event in fight.do(line).events if isinstance(event, Intervened))


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("hurt Ana,Cy 2", cmd.Hurt(("ana", "cy"), 2)),
        ("hurt Ana and Sister Ivy 2 fell 10 feet", cmd.Hurt(("ana", "sister-ivy"), 2, reason="fell 10 feet")),
        ('hurt "Sister Ivy", cy, and an 2', cmd.Hurt(("sister-ivy", "cy", "ana"), 2)),
        ("hurt Goblin 1-3 2", cmd.Hurt(GOBLINS, 2)),
        ("hurt g1-3 2", cmd.Hurt(GOBLINS, 2)),
        ("hurt Goblin 1, 3 2 fire, and lots", cmd.Hurt(("goblin-1", "goblin-3"), 2, reason="fire, and lots")),
        ("hurt HORDE, Ana 1+1", cmd.Hurt(("horde", "ana"), 2)),
        ("hurt Ana 1d4 poison", cmd.Hurt("ana", "1d4", reason="poison")),
        ("hurt Ana 2d6 + 1 - it burns from=Orc", cmd.Hurt("ana", "2d6 + 1", "orc", reason="- it burns")),
        ("hurt Ana 5 (2d6)", cmd.Hurt("ana", 5, reason="(2d6)")),
        ("hurt Ana 3 kind of fell", cmd.Hurt("ana", 3, reason="kind of fell")),
        ("roll Ana 12 (2d6 + 5)", cmd.FreeRoll("ana", "12 (2d6 + 5)")),
        ("roll Ana d20 adv stealth", cmd.FreeRoll("ana", "d20 adv", label="stealth")),
        ("roll Ana 4d6 kh3", cmd.FreeRoll("ana", "4d6 kh3")),
        ("hurt Ana 5 from the fall", cmd.Hurt("ana", 5, reason="from the fall")),
        ("hurt Ana 3 from=Goblin 2", cmd.Hurt("ana", 3, "goblin-2")),
        ("hurt Ana from=gob 2 3", cmd.Hurt("ana", 3, "goblin-2")),
        ("hurt Ana from=Orc 2", cmd.Hurt("ana", 2, "orc")),
        ("hurt Ana 3 from=Orc Boss a kick", cmd.Hurt("ana", 3, "orc-boss", reason="a kick")),
        ("condition Cy prone until=Sister Ivy", cmd.Condition("cy", "prone", until="sister-ivy")),
        ("modifier Ana during=fog attack 2", cmd.Modifier("ana", "attack", 2, during="fog")),
        ("hurt Orc Bo 5", cmd.Hurt("orc-boss", 5)),
        ("heal Ana 7 temple blessing", cmd.Heal("ana", 7, reason="temple blessing")),
        ("heal Ana 7 reason=temp", cmd.Heal("ana", 7, reason="temp")),
        ("remove Goblin 1 ran off", cmd.Remove("goblin-1", reason="ran off")),
        ("remove Goblin 1 to 3", cmd.Remove(GOBLINS)),
        ("remove Orc a coward", cmd.Remove("orc", reason="a coward")),
        ("kill Orc Bos", cmd.Kill("orc-boss")),
        ("condition Goblin 1, Cy prone", cmd.Condition(("goblin-1", "cy"), "prone")),
        ("condition Cy slowed for 2 rounds", cmd.Condition("cy", "slowed", 2)),
        ("condition Cy held fast for a turn webs", cmd.Condition("cy", "held fast", turns=1, reason="webs")),
        ("condition Cy shy until Ana's next turn", cmd.Condition("cy", "shy", until="ana")),
        ("condition Cy asleep until dawn", cmd.Condition("cy", "asleep until dawn")),
        ("condition Cy prone because of ice", cmd.Condition("cy", "prone", reason="because of ice")),
        (
            "condition Cy prone turns=1 because ice",
            cmd.Condition("cy", "prone", turns=1, reason="because ice"),
        ),
        ("condition Cy asleep skip", cmd.Condition("cy", "asleep", skip=True)),
        ("condition Sister Ivy skip", cmd.Condition("sister-ivy", "skip")),
        ("condition Cy shy skip turns=1", cmd.Condition("cy", "shy", turns=1, skip=True)),
        ("condition Cy shy for 2 rounds skip", cmd.Condition("cy", "shy", 2, skip=True)),
        ('condition Cy "shy" skip', cmd.Condition("cy", "shy", skip=True)),
        ("condition Cy orc bite", cmd.Condition("cy", "orc bite")),
        ("condition Sister i see", cmd.Condition("sister-ivy", "i see")),
        ("condition Sister ivory", cmd.Condition("sister-ivy", "ivory")),
        ("side Sister I team", cmd.Side("sister-ivy", "I team")),
        ("modifier Ana attack +1d4", cmd.Modifier("ana", "attack", "+1d4")),
        ("modifier Sister Ivy attack -2 smoke", cmd.Modifier("sister-ivy", "attack", -2, reason="smoke")),
        ("side Orc crew two", cmd.Side("orc", "crew two")),
        ("side Orc crew because bribed", cmd.Side("orc", "crew", reason="because bribed")),
        ("side Orc to crew", cmd.Side("orc", "crew")),
        ("side Orc to arms", cmd.Side("orc", "to arms")),
        ("side Orc top crew", cmd.Side("orc", "top crew")),
        (
            "condition Cy shy rounds=2 a cold, hard look",
            cmd.Condition("cy", "shy", 2, reason="a cold, hard look"),
        ),
        ("condition Cy rounds=2 held fast", cmd.Condition("cy", "held fast", 2)),
        ("side Orc night watch", cmd.Side("orc", "night watch")),
        ("order Sister Ivy", cmd.Order(("sister-ivy",))),
        ("order g3, g1", cmd.Order(("goblin-3", "goblin-1"))),
        (
            "order Sister Ivy Orc Boss Cy surprise",
            cmd.Order(("sister-ivy", "orc-boss", "cy"), reason="surprise"),
        ),
        ("copy Orc 2 hidden below stairs", cmd.Copy("orc", 2, hidden=True, reason="below stairs")),
        ("roll Ana 1D20+4 perception", cmd.FreeRoll("ana", "1D20+4", label="perception")),
        ("roll crew d20 secret keen eyes", cmd.FreeRoll("crew", "d20", secret=True, label="keen eyes")),
        ("always Ana, Cy block too slow", cmd.Always(("ana", "cy"), ("block",), reason="too slow")),
        ("dice Goblin 1-2 table", cmd.Dice(GOBLINS[:2], "table")),
        ("edit Ana speed=3 a sprain", cmd.Edit("ana", {"speed": "3"}, reason="a sprain")),
        ("end a truce", cmd.End(reason="a truce")),
        ("modifier orc b attack plus=2", cmd.Modifier("orc-boss", "attack", 2)),
        ("copy orc b 2", cmd.Copy("orc-boss", 2)),
        ('condition Ana very "tired"', cmd.Condition("ana", "very tired")),
        ('side Orc blue "team"', cmd.Side("orc", "blue team")),
        ("condition Ana owed a second chance", cmd.Condition("ana", "owed a second chance")),
        ("hurt Ana 3 a second blow", cmd.Hurt("ana", 3, reason="a second blow")),
        ("roll Ana 1 d 6", cmd.FreeRoll("ana", "1 d 6")),
        ("roll Goblin 1 d 6", cmd.FreeRoll("goblin-1", "d 6")),
        ('roll Ana 1d6 "+ 2"', cmd.FreeRoll("ana", "1d6 + 2")),
    ],
)
def test_a_line_is_read_by_who_is_there(fight, line, command):
    assert stored(fight, f"gm: {line}") == command


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("hurt Gobiln 5", 'called "Gobiln"'),
        ("hurt Ana, Cyy 5", 'called "Cyy"'),
        ("hurt Goblin 7 3", 'called "Goblin 7"'),
        ("hurt Goblin 1-4 3", 'called "Goblin 4"'),
        ("hurt Goblin 1-9999 3", "limit of 500"),
        ("hurt Ana Cy 5", "comma between names"),
        ("hurt Ana lots", '"lots" is not a whole number or dice'),
        ("hurt Ana 5 10", '"10" is one number too many'),
        ("hurt Ana 2d6 + x", '"+ x" does not go with hurt'),
        ("roll Ana 2d6 + x", "2d6 + x"),
        ("dice Ana tabel", '"tabel" is not engine, table or totals'),
        ("heal Ana 7 temp", "gm: temp"),
        ("heal Ana 2d6 temporary HP", "gm: temp"),
        ("hurt Ana 1d0", "1d0"),
        ("hurt Ana 2 for 3 rounds", "does not go with hurt"),
        ("hurt Ana 2 from=Zed", 'called "Zed"'),
        ("remove Gobiln ran off", 'called "Gobiln"'),
        ("remove Goblin ran off", "could be Goblin 1, Goblin 2 or Goblin 3"),
        ("remove Ana Cy", "comma between names"),
        ("kill Orc Bsos", 'called "Orc Bsos"'),
        ("kill Sister Ivey", 'called "Sister Ivey"'),
        ("copy Orc hiden", '"hiden"'),
        ("condition Ana Cy prone", "comma between names"),
        ("condition Sister Ivey prone", 'called "Sister Ivey"'),
        ("hurt Ana 3 d6", '"d6" is one number too many'),
        ("modifier Ana attack +2 during bless", '"during bless"'),
        ("modifier Ana attack +2 during=thick smoke", 'Write during="thick smoke"'),
        ("hurt Goblin 2", "needs its amount"),
        ("modifier Ana attack lots", '"lots" cannot change a roll'),
        ("order Ana Orcc", 'called "Orcc"'),
        ("always Ana block dodg", '"dodg" cannot be'),
        ("correct r3 +2", "gm: bonus"),
        ("end turn", "does not go with end"),
        ("haeal", "Did you mean heal?"),
        ("undo twice", '"twice" is not a whole number'),
        ("undo to round 7", "no round 7"),
        ("edit Ana weapons-=axe", 'no "axe"'),
    ],
)
def test_a_slip_is_refused_at_the_word_that_is_wrong(fight, line, saying):
    with pytest.raises(roundlog.Refusal) as caught:
        fight.do(f"gm: {line}")
    assert saying in f"{caught.value.message} {caught.value.hint}"
    assert fight.status().entry == 1


def test_a_condition_is_cleared_by_its_name_without_its_reason(fight):
    play(fight, "gm: condition Cy prone because of ice; gm: condition Cy shy")
    assert stored(fight, "gm: clear Cy prone") == cmd.Clear("cy", "prone")
    assert stored(fight, "gm: clear Cy shy because cured") == cmd.Clear("cy", "shy", reason="because cured")


def test_the_name_of_an_effect_takes_no_further_words(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes")))
    prone = cmd.Condition("orc", "prone", reason="because of ice")
    assert stored(fight, "gm: condition Orc prone because of ice") == prone
    assert stored(fight, "gm: amend 2 condition Orc prone because of ice") == prone
    assert stored(fight, "gm: condition Orc prone skip") == cmd.Condition("orc", "prone", skip=True)
    assert stored(fight, "gm: condition Orc prone for 1 minute") == cmd.Condition("orc", "prone", 10)
    with refused("bad_line", "comma between names"):
        fight.do("gm: condition Ana Orc prone")


@pytest.mark.parametrize("more", ["until end of next turn", "by the blast"])
def test_an_effect_is_not_lost_in_a_longer_name(log, more):
    fight = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes")))
    with refused("bad_line", f'"{more}" means after stunned'):
        fight.do(f"gm: condition Orc stunned {more}")
    assert stored(fight, f'gm: condition Orc "stunned {more}"').name == f"stunned {more}"


def test_a_new_side_is_called_so_by_whoever_knew_of_nobody_on_it(log):
    sheets = sheet("Ana", "crew"), sheet("Orc", "horde", count=3), sheet("Spy", "watch", hidden=True)
    fight = log.start(fight_file("nemisis", *sheets))
    play(fight, "gm: side Orc 1 crew; gm: side Orc 2 watch; gm: side Ana wach")

    def called_new(viewer):
        return ["a new side" in entry.lines[0].text for entry in fight.entries(1, viewer=viewer)]

    assert (called_new(None), called_new("Ana")) == ([False, False, True], [False, True, True])


def test_a_hidden_latecomers_place_in_the_order_is_not_told(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes"), dice="engine"), seed=1)
    entry = fight.do({"type": "join", "fighters": [sheet("Spy", "foes", ac=9, hidden=True)]}).entry
    assert next(fight.entries(entry - 1, viewer="Ana")).lines == ()


def test_a_start_that_fits_only_one_can_be_followed_by_their_own_number(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Tom 2", "foes")))
    play(fight, "gm: hurt Tom 2; gm: hurt Tom 2 3")
    assert fighter(fight, "tom-2").hp == 5


def test_undo_goes_to_the_start_of_a_round_and_takes_a_reason(log):
    fight = log.start(fight_file("nemisis", sheet("Al", "a", speed=2), sheet("Bo", "b", speed=1)))
    while fight.status().round < 3:
        fight.do(f"{next(iter(asked(fight)))}: pass")
    status = fight.do('undo to round 2 reason="wrong foe"').status
    assert (status.round, status.waiting) == (2, ("al",))
    told = [list(fight.entries(viewer=viewer))[-1].lines[0].text for viewer in (None, "Al")]
    assert ["wrong foe" in text for text in told] == [True, False]
    assert fight.undo().status.round == 1


def test_a_sign_changes_a_field_that_cannot_be_negative_and_a_weapon_comes_and_goes(fight):
    play(fight, "gm: edit Ana hp=+5; gm: edit Ana hp=-2; gm: edit Ana hp+=1")
    assert fighter(fight, "ana").max_hp == 14
    play(
        fight,
        "gm: edit Ana weapons+=axe weapons.axe.damage=1d8; gm: edit Ana weapons+=bat weapons.bat.damage=d4",
    )
    [edited] = [event for event in fight.do("gm: edit Ana weapons-=axe").events if type(event) is SheetEdited]
    assert [(weapon["name"], weapon["damage"]) for weapon in edited.sheet["weapons"]] == [("bat", "d4")]


@pytest.mark.parametrize(
    ("change", "field", "value"),
    [
        ("abilities.dex+=2", "abilities", {"dex": 12}),
        ("abilities.dex=+2", "abilities", {"dex": 12}),
        ("attacks+=1", "attacks", 3),
        ("critical-=1", "critical", 19),
        ("spell_dc+=1", "spell_dc", 12),
        ("bonuses.saves+=1", "bonuses", {"saves": 1}),
        ("features+=dueling", "features", ["dueling"]),
    ],
)
def test_a_change_to_a_field_that_is_not_written_starts_from_what_is_played(log, change, field, value):
    paladin = sheet("Ana", "party", level=5, **{"class": "paladin"})
    fight = log.start(fight_file("srd5", paladin, sheet("Orc", "foes")))
    fight.do(f"gm: edit Ana {change}")
    assert fight.sheets()["ana"][field] == value


def test_a_change_needs_a_figure_to_start_from_and_a_new_skill_starts_from_nothing(log, fight):
    fight.do("gm: edit Ana martial_arts.judo+=1")
    assert fight.sheets()["ana"]["martial_arts"] == {"judo": 1}
    fifth = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes")))
    for change in ("speed+=10", "saves.str+=1"):
        with refused("not_possible"):
            fifth.do(f"gm: edit Orc {change}")


def test_a_rule_systems_own_word_takes_groups_and_reasons_and_is_described(log):
    fight = log.start(fight_file("chimera", sheet("Big Tom", "a"), sheet("Al", "a"), sheet("Orc", "b")))
    assert stored(fight, "gm: level Big Tom, Al other won the duel") == cmd.Special(
        "level", ("big-tom", "al"), words=("other",), reason="won the duel"
    )
    words = {word.verb: word for word in fight.words()}
    assert words["level"].usage == "gm: level FIGHTERS AWARD [reason=…]"
    assert words["level"].fields[1].values == ("hit-dice", "other")
    assert words["level"].meaning == "Raise a character by a level."
    assert "attack" in words["modifier"].fields[1].values
    fifth = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes")))
    [save] = [word for word in fifth.words() if word.verb == "save"]
    assert [each.name for each in save.fields if each.kind == "flag"] == ["half", "repeat", "magical"]


def test_a_rule_systems_word_wins_over_a_newer_common_one_and_takes_values_in_order(log, monkeypatch):
    def gm_words(rules, me):
        yield kit.Option("temp", lambda degrees: me.remark(f"is at {degrees}"), degrees=kit.Number(0, 50))

    monkeypatch.setattr(Chimera, "gm_words", gm_words)
    fight = log.start(fight_file("chimera", sheet("Wiz", "a"), sheet("Orc", "b")))
    assert stored(fight, "gm: temp Wiz 5") == cmd.Special("temp", "wiz", words=("5",))
    assert [word.type for word in fight.words() if word.verb == "temp"] == ["special"]


def test_a_plus_before_a_d20_is_told_as_one_die(fight):
    assert "one die; for advantage write `d20 adv`" in fight.do("gm: roll g1 +d20+5").narration[0]


def test_the_gm_sets_off_a_held_turn(fight):
    fight.do('Ana: wait "the door opens"')
    assert "ana" not in asked(fight) and "trigger" in [word.verb for word in fight.words()]
    fight.do("gm: trigger Ana it opens")
    assert "punch" in asked(fight)["ana"]


def test_a_scripts_lines_are_read_by_who_is_there_too(log):
    sheets = sheet("old tom", "a"), sheet("Orc", "b")
    fight = log.start(fight_file("chimera", *sheets, script="gm: copy Orc 2\ngm: condition old tom shy"))
    assert len(fight.status().fighters) == 4 and fighter(fight, "old-tom").conditions[0].name == "shy"


def test_a_sheet_is_for_the_gm_and_its_own_player(log):
    foes = sheet("Orc", "b"), sheet("Lurker", "b", hidden=True)
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), *foes))
    fight.do("gm: edit Ana hp=12")
    assert list(fight.sheets("b")) == ["orc", "lurker"]
    [own] = fight.sheets(viewer="Ana").values()
    assert (own["hp"], own["weapons"][0]["damage"]) == (12, "1d8")
    assert log.start({"rules": "chimera", "fighters": [own, own | {"name": "Twin", "side": "b"}]})
    for name, code in (("Orc", "forbidden"), ("b", "forbidden"), ("Lurker", "unknown_fighter")):
        with refused(code):
            fight.sheets(name, viewer="Ana")


def test_denying_a_condition_points_to_clear(fight):
    fight.do("gm: condition Cy prone")
    with refused("not_possible", "gm: clear cy prone"):
        fight.do("gm: condition Cy no longer prone")
    assert stored(fight, "gm: condition Cy not amused") == cmd.Condition("cy", "not amused")
