"""A run that records nothing ends as the recording one does, on the same dice."""

import tomllib
from random import Random

import pytest
from msgspec.structs import replace
from skirmish import Skirmish

from roundlog import Refusal
from roundlog.core.dice.drawing import seeded_secret
from roundlog.core.kit.options import offered, without_moves
from roundlog.core.simulation import Midfight, Opening, Simulator, at_random
from roundlog.kit import Choice, OutOfTurn, Step
from roundlog.library.internals import timeline_of
from roundlog.loading import systems
from roundlog.loading.fight_files import load_lineup
from roundlog.odds.tactics import TacticsBySide
from roundlog.testing.random_words import RandomGm

from support import ROOT, bundled, fight_file, refused, sheet

FILES = {path.stem: tomllib.loads(path.read_text()) for path in (ROOT / "roundlog" / "fights").glob("*.toml")}
del FILES["tracker"]  # it has no tactics
FILES["skirmish"] = {
    "rules": "skirmish",
    "fighters": [sheet("Ana", "a", attacks=2), sheet("Bo", "a"), sheet("Orc", "b"), sheet("Imp", "b")],
}


@pytest.fixture(params=sorted(FILES))
def file(request):
    with systems.lent(Skirmish):
        yield FILES[request.param] | {"script": ""}


class Noted:
    """Dice that note every throw, and run out after so many."""

    def __init__(self, dice, most):
        self.dice, self.most, self.thrown = dice, most, []

    def draw(self, dice):
        if len(self.thrown) == self.most:
            return None
        self.thrown.append((tuple(dice), drawn := self.dice.draw(dice)))
        return drawn


def both_ways(position, seeds, tactics="built-in", rounds=12, rolls=None):
    tactic = TacticsBySide({"*": tactics})
    simulator = Simulator(systems.load(position.opened.rules), position, rounds, tactic)

    def ending(play, seed):
        tactic.begin(seed)
        combat = play(dice := Noted(simulator.turn_dice(seeded_secret(seed)), rolls))
        fighters = [replace(each, facts={}) for each in combat.fighters.values()]
        return dice.thrown, fighters, combat.round, combat.phase, combat.winner, combat.order

    for seed in seeds:
        assert ending(simulator.outcome, seed) == ending(lambda dice: simulator.play(dice).combat, seed)


def present(fight):
    return timeline_of(fight).at(fight.status().entry).combat


def opening(file):
    lineup = load_lineup(file, None)
    return Opening(lineup.opened, tuple(lineup.fighters))


@pytest.mark.parametrize("tactics", ["built-in", "random"])
def test_from_the_opening(file, tactics):
    both_ways(opening(file), range(8), tactics)


def test_when_the_rounds_or_the_dice_run_out(file):
    both_ways(opening(file), range(3), rounds=1)
    both_ways(opening(file), range(3), rolls=9)


def test_with_a_hidden_fighter(file):
    *others, last = file["fighters"]
    both_ways(opening(file | {"fighters": [*others, last | {"hidden": True}]}), range(4))


@pytest.mark.parametrize(
    "word",
    [
        "modifier {} attack +1d4",
        "modifier {} defence +3",
        "condition {} dazed turns=3 skip=true",
        "condition {} burning turns=3 hurt=1d4",
        "always {} {standing}",
    ],
)
def test_with_something_on_all_but_one(file, log, word):
    fight, standing = log.start(file | {"dice": "engine"}, seed=1), systems.load(file["rules"]).standing
    for fighter in fight.status().fighters[1:] if standing or "always" not in word else ():
        fight.do("gm: " + word.format(fighter.id, standing=next(iter(standing), "")))
    both_ways(Midfight(present(fight)), range(3))


@pytest.mark.parametrize("seed", range(3))
def test_from_wherever_the_gms_words_have_led(file, log, seed):
    fight, luck = log.start(file | {"dice": "engine"}, seed=seed), Random(seed)
    for step in range(12):
        combat = present(fight)
        if not combat.prompts:
            break
        both_ways(Midfight(combat), [step], luck.choice(["built-in", "random"]), rounds=4)
        fight.do(fight.suggest())
        try:
            fight.do(RandomGm(systems.load(file["rules"]), file, combat, luck).word())
        except Refusal:
            continue


def test_options_that_are_built_as_they_are_needed_are_the_same_options(file):
    luck, names = Random(1), {"dance", "cast"}

    def shape(option):
        return option and (option.says, list(option.params))

    def tactic(decision, options):
        if isinstance(decision, OutOfTurn):  # to which the referee adds a pass
            return Choice("pass")
        every = without_moves(offered(decision.options()))
        names.update(every)
        assert {name: shape(options.get(name)) for name in names} == {n: shape(every.get(n)) for n in names}
        assert list(options) == list(every)
        return at_random(options, luck)

    simulator = Simulator(systems.load(file["rules"]), opening(file), 6, tactic)
    for seed in range(3):
        simulator.outcome(simulator.turn_dice(seeded_secret(seed)))


class Wear(Step, frozen=True):
    def play(self, rules):
        first = rules.fighters[0]
        first.edit_sheet(attacks=first.sheet.attacks + 1)


class Spin(Step, frozen=True):
    def play(self, rules):
        return self


def beginning_with(step):
    class Rules(Skirmish):
        steps = (*Skirmish.steps, type(step))

        def turn_started(self, fighter):
            return step

    return systems.lent(Rules)


def test_a_sheet_that_one_fight_edits_is_fresh_in_the_next():
    with beginning_with(Wear()):
        both_ways(opening(FILES["skirmish"]), range(3))


def test_steps_that_never_end_are_stopped():
    with beginning_with(Spin()), refused("broken_rules", "a round went on"):
        simulator = Simulator(systems.load("skirmish"), opening(FILES["skirmish"]), 5)
        simulator.outcome(simulator.turn_dice(b"secret"))


@pytest.mark.parametrize(
    "wrong",
    [
        lambda me: Choice("attack"),
        lambda me: Choice("attack", foe=me),
        lambda me: Choice("attack", foe=next(iter(me.foes())), with_="a fish"),
        lambda me: Choice("attack", foe=next(iter(me.foes())), twice=True),
        lambda me: Choice("dance"),
    ],
)
def test_a_tactics_illegal_answer_is_still_refused(wrong):
    position = opening(bundled("chimera"))
    simulator = Simulator(systems.load("chimera"), position, 5, lambda decision, _: wrong(decision.fighter))
    with refused("broken_rules", "a tactic gave an illegal answer"):
        simulator.outcome(simulator.turn_dice(b"secret"))


@pytest.mark.parametrize(
    "whom", [lambda me: [], lambda me: [me], lambda me: list(me.foes())], ids=["nobody", "itself", "too many"]
)
def test_so_are_targets_that_are_not_among_several(whom):
    wizard = sheet("Wiz", "a", 100, spells=["scorching ray"], slots=[0, 1])
    position = opening(fight_file("srd5", wizard, sheet("Orc", "b", count=4)))

    def tactic(decision, options):
        is_armed = "cast scorching ray" in options
        return Choice("cast scorching ray", targets=whom(decision.fighter)) if is_armed else Choice("end")

    simulator = Simulator(systems.load("srd5"), position, 5, tactic)
    with refused("broken_rules", "a tactic gave an illegal answer"):
        simulator.outcome(simulator.turn_dice(b"secret"))
