"""Simulated odds against values worked out without the referee."""

from fractions import Fraction
from itertools import product
from math import prod, sqrt

import icepool
import pytest
from icepool import d4, d6, d8, d20

from roundlog.core.simulation import Opening, Simulator
from roundlog.events import vocabulary as ev
from roundlog.kit import Choice
from roundlog.loading import systems
from roundlog.loading.fight_files import load_lineup
from roundlog.odds import simulate

from support import fight_file, sheet

FIGHTS = 1000
ROUNDS = 60


def by_the_book(decision, options):
    """Fixed answers, so that the sums below do not depend on the built-in tactics."""
    if decision.purpose == "turn":
        return Choice("attack" if "attack" in options else "punch", foe=next(iter(decision.fighter.foes())))
    return (
        Choice.first(options)
        if decision.purpose == "trade"
        else Choice("block" if "block" in options else "dodge")
    )


def blow(hits, damage):
    return hits.if_else(damage, 0)


def stopped_by(armour, weapon):
    return icepool.map(lambda weapon, armour: 0 if armour > weapon else weapon, weapon, armour)


def by_degrees(attack, dodge, multiplier):
    return (attack - dodge).map(lambda margin: 0 if margin < 0 else max(margin * multiplier, 1))


def still_up(hp, damage):
    """The chance of being up after 0, 1, 2… blows."""
    taken, chances = icepool.Die([0]), []
    for _ in range(ROUNDS):
        chances.append(float(taken.probability("<", hp)))
        taken = (taken + damage).clip(None, hp).simplify()
    return chances


# Ann's and Bob's sheets, what each one's attack does, and who wins when both would fall in the same round.
DUELS = {
    "nemisis": (
        {"hp": 3, "speed": 3},
        {"hp": 4, "speed": 1, "fighting": {"boxing": 1}},
        blow(d20 > d20 + 1, d4),
        blow(d20 + 1 > d20, d6),
        {"north": 1},
    ),
    "stepdice": (
        {"hp": 4, "shield": True},
        {"hp": 3, "combat": "d8", "armour": "light", "weapon": {"name": "mace", "die": "d6"}},
        blow(d6 >= 4, stopped_by(d4, d8)),
        blow(icepool.map(lambda attack, shield: attack >= 4 and shield < attack, d8, d6), d6),
        {None: 1},
    ),
    "degrees": (
        {"hp": 4, "melee": "d8", "awareness": "d4", "weapons": ["dagger"]},
        {"hp": 7, "coordination": "d4", "weapons": ["pike"]},
        by_degrees(d8, d4, 2),
        by_degrees(d6, d6, 3),
        {"north": float((d4 >= d6).probability(True)), "south": float((d4 < d6).probability(True))},
    ),
    "chimera": (
        {"hp": 3, "hand_to_hand": 6},
        {"hp": 4, "strength": "secondary", "hand_to_hand": 4, "armour": 1},
        blow(d20 + 6 >= 12, d8 - 1),
        blow(d20 + 4 >= 16, d8),
        {"north": 0.5, "south": 0.5},
    ),
}


@pytest.mark.parametrize("rules", DUELS)
def test_a_duel_comes_out_as_the_sums_say(rules):
    ann, bob, anns_blow, bobs_blow, in_a_tie = DUELS[rules]
    ann_up, bob_up = still_up(ann["hp"], bobs_blow), still_up(bob["hp"], anns_blow)
    exact, ends_in = dict.fromkeys(("north", "south", None), 0), {}
    for round in range(1, ROUNDS):
        ann_falls, bob_falls = ann_up[round - 1] - ann_up[round], bob_up[round - 1] - bob_up[round]
        exact["north"] += bob_falls * ann_up[round]
        exact["south"] += ann_falls * bob_up[round]
        for winner, share in in_a_tie.items():
            exact[winner] += ann_falls * bob_falls * share
        ends_in[round] = ann_up[round - 1] * bob_up[round - 1] - ann_up[round] * bob_up[round]
    assert sum(exact.values()) == pytest.approx(1)

    duel = fight_file(rules, sheet("Ann", "north", **ann), sheet("Bob", "south", **bob))
    found = simulate(duel, FIGHTS, seed=1, tactics=by_the_book)

    def near(chance):
        return pytest.approx(chance * FIGHTS, abs=3.3 * sqrt(FIGHTS * chance * (1 - chance)))

    assert found.wins == {"north": near(exact["north"]), "south": near(exact["south"])}
    assert found.draws.count == near(exact[None])
    assert found.fighters[0].falls.count == near(exact["south"] + exact[None])
    assert [found.rounds[round] for round in (1, 2, 3)] == [near(ends_in[round]) for round in (1, 2, 3)]


# The step-dice author's example, with every face of every die played through the referee.

BORIS = sheet(
    "Boris", "north", 12, level=2, strong=True, weapon={"name": "axe", "die": "d6", "two_handed": True}
)
CEDRIC = sheet("Cedric", "south", 12, level=3, quick=True, shield=True, armour="light") | {
    "class": "traveler"
}


class TheseFaces:
    def __init__(self, faces):
        self.faces, self.wanted = list(faces), None

    def draw(self, dice):
        if not self.faces:
            self.wanted = dice
            return None
        return tuple(self.faces.pop(0) for _ in dice), 0


def mean_of(measure, traded, faces=()):
    """The exact mean of `measure`, which is None until enough has happened, after these faces."""

    def as_in_the_example(decision, options):
        if decision.purpose == "turn":
            stance = "aggressive" if decision.fighter.id == "boris" else "defensive"
            return Choice("attack", foe=next(iter(decision.fighter.foes())), stance=stance)
        if "trade" in options:
            return Choice("trade", steps=traded)
        return Choice("reroll" if "reroll" in options else "brace")

    opened, fighters, *_ = load_lineup(fight_file("stepdice", BORIS, CEDRIC), None)
    simulator = Simulator(systems.load("stepdice"), Opening(opened, fighters), 1, as_in_the_example)

    def mean_after(faces):
        dice = TheseFaces(faces)
        if (value := measure(simulator.play(dice).events)) is not None:
            return value
        every = product(*(range(1, sides + 1) for sides in dice.wanted))
        return Fraction(sum(mean_after(faces + more) for more in every), prod(dice.wanted))

    return mean_after(faces)


def test_boris_gets_past_the_block_and_the_shield_67_times_in_128():
    def lands(events):
        return next(
            (e.hit for e in events if isinstance(e, ev.AttackResolved) and e.attacker == "boris"), None
        )

    assert mean_of(lands, traded=0) == Fraction(67, 128)


@pytest.mark.parametrize(("traded", "loss"), [(0, "59/12"), (1, "67/16"), (2, "7/2")])
def test_cedrics_mean_loss_for_each_trade(traded, loss):
    def lost(events):
        return next(
            (-e.change for e in events if isinstance(e, ev.HpChanged) and e.fighter == "cedric"), None
        )

    assert mean_of(lost, traded, faces=(1, 3, 6, 5)) == Fraction(loss)
