"""A state machine that does to a fight everything that a table could.

Hypothesis picks the moves, and a number for each. What a move may send depends on the status, so
that is left to chance, seeded by the number.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from roundlog.core.sheets.lineup import AnyRules
from roundlog.events.refusal import Refusal
from roundlog.projections.status import Status
from roundlog.replay.snapshots import EVERY
from roundlog.testing import answers
from roundlog.testing.findings import Reach, hold, hold_same, retrace
from roundlog.testing.random_words import RandomGm
from roundlog.testing.table import Table, combat_of, play_alone

NUMBERS = st.integers(0, 999)


@dataclass
class Series:
    """What the runs of one check share.

    Hypothesis makes many runs as near copies of others, which would play one fight over and over. So
    the `seed` moves on with each run that passes, until one fails and must be repeated to be shrunk.
    """

    rules: AnyRules
    fights: Sequence[Mapping[str, Any]]
    seed: int
    reach: Reach
    failed: bool = False


def move(act: Callable[["Fights", Random], None]) -> Callable[..., None]:
    """A rule of the machine. Play goes on after each, as hypothesis leaves some out of every run."""

    def make_move(self: "Fights", number: int) -> None:
        luck = Random(f"{self.series.seed}:{number}:{act.__name__}")
        act(self, luck)
        self.play_on(luck, most=3)

    make_move.__name__ = act.__name__
    return rule(number=NUMBERS)(make_move)


class Fights(RuleBasedStateMachine):
    def __init__(self, series: Series) -> None:
        super().__init__()
        self.series = series
        self.folder = TemporaryDirectory(prefix="roundlog-")
        self.table = Table(Path(self.folder.name) / "log.db", series.reach)
        self.file: dict[str, Any] = {}
        self.seed = 0

    @initialize(number=NUMBERS)
    def start(self, number: int) -> None:
        luck = Random(f"{self.series.seed}:{number}")
        fight = luck.choice(self.series.fights)
        modes = luck.choice([["table"], ["engine"], ["table", "engine"]])
        sheets = [sheet | {"dice": luck.choice(modes)} for sheet in fight["fighters"]]
        self.file, self.seed = {**fight, "fighters": sheets}, luck.randrange(1000)
        self.table.start(self.file, self.seed)
        self.play_on(luck, most=EVERY)

    def play_on(self, luck: Random, most: int) -> None:
        """Answers, with a word or a ruling now and then: faults live where those meet."""
        table = self.table
        if table.status.phase == "ended" and luck.random() < 0.6:
            self.go_back(luck)
        for _ in range(luck.randint(0, most)):
            chance = luck.random()
            if chance < 0.2:
                self.say_a_word(luck)
            elif chance < 0.27:
                self.give_a_ruling(luck)
            elif table.status.prompts:
                table.answer(luck)

    def say_a_word(self, luck: Random) -> bool:
        word = RandomGm(self.series.rules, self.file, combat_of(self.table.fight), luck).word()
        return not isinstance(self.table.send(word), Refusal)

    def give_a_ruling(self, luck: Random) -> bool:
        table = self.table
        if not table.rolls:
            return False
        roll = luck.choice(list(table.rolls.values())[-luck.choice((4, 20, 200)) :])
        if luck.random() < 0.3:
            table.send(f'dispute r{roll.roll} "it was cocked"')
        correct = f"correct r{roll.roll} {answers.faces_for(roll.dice, luck)}"
        ruling = luck.choice([correct, correct, correct, f"reroll r{roll.roll}", f"uphold r{roll.roll}"])
        if isinstance(outcome := table.send(f"gm: {ruling}"), Refusal):
            hold(outcome.code == "void_roll", f"any roll in play can be ruled on: {outcome.message}")
        return not isinstance(outcome, Refusal)

    def go_back(self, luck: Random) -> None:
        entry = luck.choice(list(self.table.shown))
        self.table.send(f"undo to {entry}")  # refused only if that is how things stand
        then = self.table.shown[entry]
        hold_same(play_alone(self.table.status), play_alone(then), "`undo to` goes back to that entry")

    @move
    def play(self, luck: Random) -> None:
        self.play_on(luck, most=12)

    @move
    def try_every_option(self, luck: Random) -> None:
        table = self.table
        for prompt in [*answers.answerable(table.status), *answers.unasked(table.status)]:
            for offer in prompt.options:
                line = answers.answer_with(
                    prompt, offer, answers.legal_values(offer, table.status.lists, luck)
                )
                try:
                    table.fight.preview(line)
                except Refusal as refusal:
                    table.sent.append(line)
                    raise AssertionError(f"{line} is offered, but refused: {refusal.message}") from refusal
        hold_same(table.fight.status(), table.status, "a preview changes nothing")

    @move
    def break_the_rules(self, luck: Random) -> None:
        lines = list(answers.illegal_answers(self.table.status, luck))
        for line in luck.sample(lines, min(len(lines), 5)):
            hold(isinstance(self.table.send(line), Refusal), f"{line} is refused")

    @move
    def give_the_gms_word(self, luck: Random) -> None:
        for _ in range(luck.randint(1, 4)):
            self.say_a_word(luck)

    @move
    def dispute(self, luck: Random) -> None:
        if self.table.rolls:
            self.table.send(f'dispute r{luck.choice(list(self.table.rolls))} "it hit the floor"')
        self.give_a_ruling(luck)

    @move
    def ask_and_answer(self, luck: Random) -> None:
        table = self.table
        if table.rolls:
            table.send(
                f'dispute r{luck.choice(list(table.rolls))} wants="bonus {luck.choice(("+9", "-1d4"))}"'
            )
        for asked in table.status.disputes[-1:]:
            table.send(f"gm: {luck.choice(('accept', 'refuse'))} r{asked.roll} request={asked.id}")

    @move
    def take_a_ruling_back(self, luck: Random) -> None:
        if rulings := [ruling.id for blow in self.table.fight.story().blows for ruling in blow.rulings]:
            self.table.send(f"gm: erase {luck.choice(rulings)}")

    @move
    def undo_to_a_blow(self, luck: Random) -> None:
        table, before = self.table, self.table.status
        if blows := [blow.id for blow in table.fight.blows() if blow.actor]:
            went_back = not isinstance(table.send(f"undo to {luck.choice(blows)}"), Refusal)
            if went_back and luck.random() < 0.5:
                after = table.must_accept("redo")
                hold_same(play_alone(after), play_alone(before), "redo takes back an undo to a blow")

    @move
    def think_again(self, luck: Random) -> None:
        before = self.table.status
        if luck.choice([self.say_a_word, self.give_a_ruling])(luck):
            after = self.table.must_accept("undo")
            hold_same(play_alone(after), play_alone(before), "one undo takes back a word or a ruling")

    @move
    def undo_and_redo(self, luck: Random) -> None:
        table, left = self.table, list[Status]()
        while table.status.can_undo and (not left or luck.random() < 0.6):
            left.append(table.status)
            table.must_accept("undo")
        while left and luck.random() < 0.85:
            before, after = left.pop(), table.must_accept("redo")
            hold_same(play_alone(after), play_alone(before), "undo and then redo changes nothing")
            hold_same(after.disputes, before.disputes, "undo and then redo leaves disputes as they were")

    @move
    def undo_to(self, luck: Random) -> None:
        self.go_back(luck)

    @move
    def reopen(self, luck: Random) -> None:
        self.table.reopen()
        self.table.check_past(luck.choice(list(self.table.shown)))
        if luck.random() < 0.3:
            self.table.must_accept('cut "once more for luck"')

    @invariant()
    def state_is_the_fold_of_the_log(self) -> None:
        self.table.check_folds()

    def teardown(self) -> None:
        """Hypothesis calls it after a failure too, and then nothing here may hide that one."""
        fault = sys.exception()
        try:
            if fault is None and self.table.shown:
                self.table.check_whole_log()
        except Exception as found:
            fault = found
            raise
        finally:
            self.table.close()
            self.folder.cleanup()
            if isinstance(fault, Exception):
                fault.add_note(retrace(self.file, self.seed, self.table.sent))
                self.series.failed = True
            elif not self.series.failed:
                self.series.seed += 1
