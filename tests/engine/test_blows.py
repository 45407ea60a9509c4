"""A fight told blow by blow."""

import tomllib

import pytest

import roundlog
from roundlog import Change, Seat, chat, kit
from roundlog.loading import systems

from support import SYSTEMS, bundled, fight_file, play, sheet

SPECTATOR = Seat("Sam", "spectator")


def texts(fight, viewer=None):
    return [blow.text for blow in fight.blows(viewer=viewer)]


def automatic(log, rules, seed=1):
    written = tomllib.loads(bundled(rules).read_text(encoding="utf-8"))
    written["fighters"] = [each | {"auto": True} for each in written["fighters"]]
    return log.start(written | {"dice": "engine"}, seed=seed)


def followed(entries):
    """What a live face is left with."""
    blows = {}
    for entry in entries:
        for id in (*entry.gone, *(blow.id for blow in entry.blows)):
            blows.pop(id, None)
        blows |= {blow.id: blow for blow in entry.blows}
    return blows


@pytest.fixture
def alley(log):
    sheets = sheet("Mara", "crew", 20, speed=6), sheet("Thug", "gang", 12, count=2, speed=1)
    fight = log.start(fight_file("nemisis", *sheets))
    play(fight, "Thug 1: roll 9; Thug 2: roll 5")
    return fight


def test_a_blow_that_spans_entries_is_one_line(alley):
    assert play(alley, "Mara: kick Thug 1; Mara: roll 15; Thug 1: block; Thug 1: roll 8; Mara: roll 3") == [
        "Mara aims a kick at Thug 1",
        "Mara aims a kick at Thug 1 and rolls 15 [r3]",
        "Mara aims a kick at Thug 1 and rolls 15; Thug 1 tries to block [r3]",
        "Mara kicks Thug 1 (15 against block 8) [r3 r4]",
        "Mara kicks Thug 1 (15 against block 8) for 3: 12 → 9 [r3 r4 r5]",
    ]
    start, initiative, kick = alley.blows()
    assert start.text == "A nemisis fight: Mara (crew) against Thug 1 and Thug 2 (gang)"
    assert initiative.text == "Round 1: Mara, Thug 1 (9), Thug 2 (5)"
    assert (kick.id, kick.actor, kick.option, kick.targets) == ("1.mara.1", "mara", "kick", ("thug-1",))
    assert (kick.entries, kick.before, kick.where, kick.done) == ((4, 5, 6, 7, 8), 3, "r3", True)
    assert kick.changes == (Change("thug-1", "hp", 12, 9),)
    assert [line.roll for line in kick.working if line.roll] == [3, 4, 5]


def test_a_prompt_says_what_it_answers_and_what_is_added(alley):
    def question(lines):
        play(alley, lines)
        return alley.status().prompts[0].question

    assert question("Mara: kick Thug 1") == "Roll 1d20 for attack on Thug 1."
    assert question("gm: modifier Mara attack +2 name=flank") == (
        "Roll 1d20 for attack on Thug 1 (+2 flank is added)."
    )
    assert question("Mara: roll 13") == "Mara aims a kick at you: 15. Block, dodge or take it?"
    assert question("Thug 1: dodge") == (
        "Mara aims a kick at you: 15. Roll 1d20 for dodge (+2 Dexterity is added)."
    )


def test_a_prompt_keeps_a_secret_foes_numbers_back(log):
    ogre = sheet("Ogre", "b", speed=6, secret=True, martial_arts={"judo": 3})
    fight = log.start(fight_file("nemisis", sheet("Al", "a"), ogre))
    play(fight, "Ogre: hold Al; Ogre: roll 15; Al: take; Al: escape")
    assert "-3 for the holder's judo" in fight.status().prompts[0].question
    assert fight.status(viewer="Al").prompts[0].question == (
        "Roll 1d20 for escape (+2 Dexterity and something unseen are added)."
    )


def test_the_gms_word_in_the_middle_of_a_blow_is_told_first_so_that_hp_run_on(alley):
    play(alley, "Mara: kick Thug 1; Mara: roll 15; Thug 1: take; gm: hurt Thug 1 2; Mara: roll 3")
    assert texts(alley)[2:] == [
        "The GM hurts Thug 1 for 2: 12 → 10",
        "Mara kicks Thug 1 (15 against 11) for 3: 10 → 7",
    ]
    assert [blow.where for blow in alley.blows()][2:] == ["7", "r3"]


def test_an_undo_says_who_took_back_what(alley):
    play(alley, "Mara: kick Thug 1; Mara: roll 15")
    assert alley.undo(by="Gil").narration == ("Gil undoes a roll in Mara's kick at Thug 1; void: r3",)
    outcome = alley.undo(by="Gil")
    assert (outcome.narration, outcome.gone) == (("Gil undoes Mara's kick at Thug 1",), ("1.mara.1",))
    assert alley.redo().narration == ("The GM redoes Mara's kick at Thug 1",)


def test_a_ruling_tells_what_changed_and_not_what_it_merely_carried(alley):
    play(alley, "Mara: kick Thug 1; Mara: roll 7; Thug 1: take")
    play(alley, "Thug 1: punch Mara; Thug 1: roll 15; Mara: take; Thug 1: roll 1; gm: hurt Thug 1 1")
    names = [blow.id for blow in alley.blows()]
    assert play(alley, "gm: correct r3 17; Mara: roll 2") == [
        "The GM corrects r3: 7 → 17, a miss becomes a hit; void: r3",
        "Mara kicks Thug 1 (17 against 11) [r6]",
        "Later play is kept, and carries on once this is answered",
        "Mara kicks Thug 1 (17 against 11) for 2: 12 → 10 [r6 r7]",
    ]
    assert [blow.id for blow in alley.blows()] == names
    assert play(alley, "gm: correct r7 4")[0] == "The GM corrects r7: 2 → 4; Thug 1 9 → 7; void: r7"
    assert alley.undo().narration == (
        "The GM takes back the correction of Mara's damage: Thug 1 7 → 9; void: r8; back in play: r7",
    )
    assert list(followed(alley.entries()).values()) == list(alley.blows())


def test_a_ruling_names_the_blows_that_fell_away(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), sheet("Orc", "b", 5)))
    play(fight, "Ana: roll 6; Orc: roll 1; Ana: attack Orc; Ana: roll 15; Ana: roll 1")
    play(fight, "Orc: attack Ana; Orc: roll 15; Orc: roll 3")
    told = play(fight, "gm: correct r4 8")
    assert told[0].startswith("The GM corrects r4: 1 → 8; Ana 7 → 10; Orc 4 → -3 (up → dead)")
    assert told[-1] == "Never happens: Orc's attack on Ana"


def test_sealed_choices_are_blows_that_others_see_only_once_they_are_shown(log):
    fight = log.start(fight_file("stepdice", sheet("Al", "a"), sheet("Bo", "b")))
    play(fight, "Al: attack Bo aggressive")
    *_, sealed = fight.blows(viewer="Bo")
    assert (sealed.text, sealed.targets, sealed.option, sealed.done) == ("Al declares", (), "", False)
    assert fight.do("Bo: pass").narration == ("Al attacks Bo (aggressive)", "Bo passes")
    assert play(fight, "Al: roll 1")[0] == "Al misses Bo (1 against 4) [r1]"


def test_what_was_hidden_at_the_time_stays_out_of_the_blows(log):
    fight = log.start(fight_file("degrees", sheet("Al", "a"), sheet("Spy", "b", hidden=True)))
    play(fight, "Al: roll 6; Spy: roll 1")
    play(fight, 'gm: hurt Spy 2 reason="by the duke"; gm: reveal Spy; gm: correct r1 5')
    assert "duke" in repr(list(fight.blows()))
    assert "duke" not in repr([*fight.blows(viewer="Al"), *fight.entries(viewer="Al")])


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_fight_in_one_entry_is_replayed_blow_by_blow(log, rules):
    fight, hp = automatic(log, rules), {}
    steps = list(fight.replay())
    assert [blow for blow, _ in steps] == list(fight.blows())
    assert len({blow.id for blow, _ in steps}) == len(steps) > 10
    for blow, board in steps:
        hp = hp or {each.id: each.hp for each in board.fighters}
        for change in blow.changes:
            if change.what == "hp":
                assert hp[change.fighter] == change.before
                hp[change.fighter] = change.after
        assert blow.done and hp == {each.id: each.hp for each in board.fighters}
    assert board.fighters == fight.status().fighters
    rolls = [
        e.roll for entry in fight.entries() for e in entry.events if isinstance(e, roundlog.events.Rolled)
    ]
    assert sorted(roll for blow, _ in steps for roll in blow.rolls) == rolls


@pytest.mark.parametrize("viewer", [None, SPECTATOR])
@pytest.mark.parametrize("rules", SYSTEMS)
def test_following_entries_from_any_point_gives_the_same_blows(path, rules, viewer):
    with roundlog.open(path) as log:
        fight = log.start(bundled(rules), seed=3)
        for line in ("undo", "gm: reroll r2", "undo to 9", "gm: note a pause", "gm: reroll r1"):
            fight.play_out(1)
            fight.do(line)
        entries = list(fight.entries(viewer=viewer))
        assert followed(entries) == {blow.id: blow for blow in fight.blows(viewer=viewer)}
    for entry in entries[::7]:
        with roundlog.open(path) as log:
            assert next(log.fight().entries(entry.seq - 1, viewer=viewer)) == entry


def test_a_recap_has_the_moments_the_deeds_and_the_end(alley):
    play(alley, 'Mara: act "slams the gate"; gm: side Thug 2 crew; gm: hurt Thug 1 12')
    assert alley.recap().text.splitlines() == [
        "A nemisis fight: Mara (crew) against Thug 1 and Thug 2 (gang)",
        "Round 1: Mara acts: slams the gate",
        "Round 1: Thug 2 goes over to crew",
        "Round 1: The GM hurts Thug 1 for 12: 12 → 0; Thug 1 falls into a coma",
        "Fallen: Thug 1 (in a coma).",
        "Victory to crew, after 1 round. Standing: Mara (20/20) and Thug 2 (12/12).",
    ]


def test_a_recap_of_any_fight_is_one_chat_message(log):

    sheets = [sheet(f"{'🐉' * 80} {side}", side, 2, count=20) for side in "ab"]
    fight = log.start(fight_file("degrees", *sheets, dice="engine", title="🐉" * 100), seed=1)
    for number in range(1, 7):
        fight.do(roundlog.commands.Side(fight.status().fighters[number].id, "b"))
    play(fight, "gm: auto a; gm: auto b")
    [message] = chat.recap(fight.recap())
    assert "2 more such deeds" in message and "Victory to b" in message


class Turn(kit.Decision, frozen=True):
    phase, purpose = "attack", "turn"
    fighter: kit.Fighter

    def options(self):
        me = self.fighter
        yield kit.Option("claw", lambda foe: [Claw(me, foe)] * 2, "claws at {foe}", foe=me.foes())
        yield kit.Option("breathe", self.breathe, "breathes fire on {foes}", foes=me.foes().several())

    def breathe(self, foes):
        return kit.Together([Save(foe, self.fighter) for foe in foes]), Burn(self.fighter, foes)


class Claw(kit.Roll, frozen=True):
    phase, purpose = "attack", "attack"
    fighter: kit.Fighter
    foe: kit.Fighter

    def throw(self):
        return kit.Throw("1d20")

    def rolled(self, result):
        self.fighter.resolve_attack(self.foe, "claws", hit=result.total >= 10, number=10)
        return Wound(self.fighter, self.foe) if result.total >= 10 else None


class Wound(kit.Roll, frozen=True):
    phase, purpose = "damage", "damage"
    fighter: kit.Fighter
    foe: kit.Fighter

    def throw(self):
        return kit.Throw("1d6")

    def rolled(self, result):
        return self.foe.wound(result.total, by=self.fighter)


class Save(kit.Roll, frozen=True):
    phase, purpose = "defend", "save"
    fighter: kit.Fighter
    caster: kit.Fighter

    def throw(self):
        return kit.Throw("1d20")

    def rolled(self, result):
        self.fighter.saved = result.total >= 10


class Burn(kit.Roll, frozen=True):
    phase, purpose = "damage", "damage"
    fighter: kit.Fighter
    foes: tuple[kit.Fighter, ...]

    def throw(self):
        return kit.Throw("1d6")

    def rolled(self, result):
        for foe in self.foes:
            foe.wound(result.total // (1 + foe.saved), by=self.fighter)


class Beast(kit.Fighter[kit.Fields]):
    saved: kit.Fact[bool] = kit.Fact(False)


class Lair(kit.Rules[Beast, kit.Fields]):
    name = "lair"
    steps = (Turn, Claw, Wound, Save, Burn)

    def initiative(self):
        return None

    def next_turn(self):
        return Turn(fighter) if (fighter := self.next_up()) else None

    def out_of_turn(self, me):
        yield kit.Option("react", lambda foe: Claw(me, foe), "lashes out at {foe}", foe=me.foes())


@pytest.fixture
def lair(log, monkeypatch):
    monkeypatch.setattr(systems, "load", lambda name: Lair)
    fighters = [sheet("Drake", "lair", 30), sheet("Ana", "party"), sheet("Bo", "party")]
    return log.start({"rules": "lair", "dice": "table", "fighters": fighters})


def test_each_attack_of_a_turn_is_a_blow(lair):
    play(lair, "Drake: claw Ana; Drake: roll 3; Drake: roll 12; Drake: roll 4")
    assert texts(lair)[2:] == [
        "Drake misses Ana (3 against 10)",
        "Drake claws Ana (12 against 10) for 4: 10 → 6",
    ]


def test_an_area_is_one_blow_with_each_targets_save(lair):
    play(lair, "Drake: breathe Ana, Bo; Bo: roll 3; Ana: roll 14; Drake: roll 6")
    *_, breath = lair.blows()
    assert breath.targets == ("ana", "bo")
    assert breath.text == (
        "Drake breathes fire on Ana, Bo; Ana (save 14) loses 3 HP: 10 → 7; Bo (save 3) loses 6 HP: 10 → 4"
    )


def test_an_action_out_of_turn_leaves_the_blow_that_it_cut_into_whole(lair):
    play(lair, "Drake: claw Ana; Drake: roll 12; Bo: react Drake; Bo: roll 15; Bo: roll 2; Drake: roll 4")
    assert texts(lair)[2:] == [
        "Bo claws Drake (15 against 10) for 2: 30 → 28",
        "Drake claws Ana (12 against 10) for 4: 10 → 6",
    ]


def test_an_effect_that_ticks_is_a_blow_of_its_own(lair):
    play(lair, "gm: condition Ana poisoned hurt=1d4 turns=2; Drake: claw Bo; Drake: roll 1; Drake: roll 1")
    assert play(lair, "Ana: roll 3") == ["Ana loses 3 HP (poisoned): 10 → 7 [r3]"]


def test_a_prompt_counts_what_a_ruling_granted(alley):
    play(alley, "Mara: punch Thug 1; Mara: roll 7; gm: bonus r3 +2 name=bless; gm: reroll r3")
    assert alley.status().prompts[0].question == "Roll 1d20 for attack on Thug 1 (+2 bless is added)."
    play(alley, "Mara: roll 9; gm: bonus r4 +1d4")
    assert alley.status().prompts[0].question == (
        "Roll 1d4 for attack on Thug 1 (it is read as 1d20+1d4, with the 9 that fell; +2 bless is added)."
    )


def test_what_befalls_a_crowd_alike_is_told_once(log):
    goblins = sheet("Goblin", "mob", count=5, speed=1)
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", speed=6), goblins))
    fight.do("Goblin 2: roll 4")
    assert texts(fight)[0].endswith("Mara (crew) against Goblin 1–5 (mob)")
    assert texts(fight)[1] == "Round 1: Goblin 2 (4) so far"
    play(
        fight, "gm: hurt Goblin 2-5 2d6 from=Mara; Mara: roll 1 2; gm: temp Goblin 1-3 1d4; Goblin 1: roll 2"
    )
    assert texts(fight)[-2:] == [
        "The GM hurts Goblin 2–5 for 2d6, from Mara; each of Goblin 2–5 loses 3 HP: 10 → 7",
        "The GM gives Goblin 1, Goblin 2 and Goblin 3 1d4 temporary HP; "
        "each of Goblin 1, Goblin 2 and Goblin 3 has 2 temporary HP",
    ]


def test_a_prompt_recalls_the_real_die_that_a_ruling_has_added_to(alley):
    play(alley, "Mara: punch Thug 1; Mara: roll 7; gm: insert r3 modifier Mara attack +1d4")
    assert "(it is read as 1d20+1d4, with the 7 that fell" in alley.status().prompts[0].question


def test_a_condition_put_on_in_its_bearers_turn_is_told_once(alley):
    assert alley.do("gm: condition Mara shy turns=2").narration == ("Mara is now shy for 2 turns",)


def test_an_open_prompt_quotes_an_attack_that_is_rolled_beside_it(log):
    fight = log.start(fight_file("degrees", sheet("Wolf", "pack"), sheet("Ana", "party")))
    play(fight, "Wolf: roll 6; Ana: roll 1; Wolf: attack Ana; Ana: dodge; Wolf: roll 2")
    assert fight.status().prompts[0].question.startswith("Wolf attacks you with hands: 2.")


def test_a_delay_says_whom_it_waits_for(alley):
    assert alley.do("Mara: delay Thug 2").narration == ("Mara puts off the turn until after Thug 2",)


def test_what_an_undone_word_quotes_is_in_single_marks(alley):
    alley.do('gm: hurt Mara 3 reason="an arrow"')
    [told] = alley.undo().narration
    assert told.startswith("The GM undoes “The GM hurts Mara") and "‘an arrow’" in told and '"' not in told


@pytest.mark.parametrize(("line", "kind"), [("gm: auto Mara", "remark"), ("Mara: plan hands", "action")])
def test_a_plan_is_told_quietly_if_the_tactics_made_it(log, line, kind):
    mara = sheet("Mara", "crew", 20, speed=6, weapons=[{"name": "twig", "damage": "1"}])
    fight = log.start(fight_file("nemisis", mara, sheet("Thug", "gang", 12, speed=1)))
    fight.do(line)
    assert [blow.kind for blow in fight.blows() if blow.option == "plan"] == [kind]


def test_a_players_recap_names_a_foe_who_came_into_sight(log):
    sheets = (
        sheet("Mara", "crew", 20, speed=6),
        sheet("Thug", "gang", speed=2),
        sheet("Spy", "gang", speed=1, hidden=True),
    )
    fight = log.start(fight_file("nemisis", *sheets))
    assert "Spy" not in fight.recap(viewer=SPECTATOR).text
    play(fight, "gm: copy Thug; gm: reveal Spy")
    assert fight.recap(viewer=SPECTATOR).lines[0].text.endswith("against Thug (gang); Spy came into sight")
    assert "came into sight" not in fight.recap().text
