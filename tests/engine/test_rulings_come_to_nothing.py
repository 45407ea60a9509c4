"""However rulings, undos and going back are mixed, taking every ruling back restores the first story."""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from roundlog import Refusal, audit
from roundlog.testing.answers import answerable, faces_for, legal_answer

from support import bundled

SEEDS = range(int(os.environ.get("ROUNDLOG_RULING_SEEDS", "1")))  # more, for a longer search
RULES = ["nemisis", "stepdice", "degrees", "chimera", "srd5", "tracker"]


class Muddle:
    def __init__(self, log, rules, seed):
        self.luck, self.sent, self.rules = Random(seed), [], rules
        self.fight = log.start(bundled(rules), seed=seed)
        for each in self.fight.status().fighters:
            self.send(f"gm: dice {each.id} {self.luck.choice(['table', 'engine'])}")
        for _ in range(self.luck.randint(12, 24)):
            if self.fight.status().prompts:
                self.answer()

    def send(self, line):
        entry = self.fight.do(line).status.entry
        self.sent.append((entry, line))

    def attempt(self, line):
        try:
            self.send(line)
        except Refusal as refusal:
            assert refusal.code not in ("broken_rules", "damaged_log"), refusal.message
            return False
        return True

    def answer(self):
        status, luck = self.fight.status(), self.luck
        if self.rules != "tracker" and luck.random() < 0.7:
            self.send(self.fight.suggest())
        else:
            self.send(legal_answer(luck.choice(answerable(status)), status.lists, luck, Counter()))

    def blows(self):
        return [blow for blow in self.fight.story().blows if blow.kind != "round"]

    def told(self, among=None):
        blows = [blow for blow in self.blows() if blow.done and (among is None or blow.id in among)]
        return [(blow.id, blow.round, blow.text, sorted(die.faces for die in blow.dice)) for blow in blows]

    def standing(self):
        return sorted(self.fight._writer.catch_up()[0].docket.standing())

    def rule(self, near):
        """Rulings gather on a few blows, since it is there that they get in each other's way."""
        luck, blows = self.luck, self.blows()
        blow = blows[min(near + luck.randrange(3), len(blows) - 1)]
        whom = luck.choice(self.fight.status().fighters).id
        lines = [f"insert {blow.id} hurt {whom} {luck.choice(['2', '1d6', '40'])}"]
        for die in luck.sample(blow.dice, k=bool(blow.dice)):
            changes = f"bonus r{die.roll} {luck.choice(['+9', '-9', '+1d4'])}", f"reroll r{die.roll}"
            lines += [luck.choice([*changes, f"correct r{die.roll} {faces_for(die.dice, luck)}"])] * 2
        with suppress(Refusal):
            for past in self.fight.choices(blow.id)[:1]:
                other = legal_answer(past.prompt, past.lists, luck, Counter())
                lines += [f"amend {blow.id} {other.partition(': ')[2]}", f"insert {blow.id} {other}"]
        self.attempt(f"gm: {luck.choice(lines)}")

    def stir(self, near):
        luck, roll = self.luck, self.luck.random()
        if roll < 0.6 or not self.standing():
            self.rule(near)
        elif roll < 0.8:
            self.send(f"gm: erase {luck.choice(self.standing())}")
        elif roll < 0.9:
            self.send("undo")
        elif self.attempt(f"undo to {luck.choice(self.blows()).id}"):
            self.send("redo")
        for _ in range(luck.choice([0, 2, 20, 20])):  # a ruling may be left waiting
            if self.fight.status().carrying:
                self.answer()


def muddle(log, rules, seed, stirs=6):
    table = Muddle(log, rules, seed)
    first, near = table.told(), table.luck.randrange(len(table.blows()))
    for _ in range(stirs):
        if table.blows():
            table.stir(near)
    if table.luck.random() < 0.3 and (blows := table.blows()):
        blow = table.luck.choice(blows)
        if table.attempt(f"undo to {blow.id}"):  # for good, so only the rounds before it are still owed
            first = [each for each in first if each[1] < blow.round]
    while standing := table.standing():
        table.send(f"gm: erase {table.luck.choice(standing)}")
    return table, first


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rules", RULES)
def test_taking_back_every_ruling_restores_the_first_story(log, rules, seed):
    table, first = muddle(log, rules, seed)
    assert table.told({id for id, *_ in first}) == first, table.sent
    assert audit.verify(log).faults == ()
