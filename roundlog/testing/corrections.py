"""Correcting a roll must give what playing with that face from the start would have given.

The second fight here is the judge. It is played forwards only, with table dice, and never sees a
ruling. It knows a question by where it is in the fight, as a person with a notebook would, and shares
no code with the referee's carrying over.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.library.fight import Sent
from roundlog.library.log import Log
from roundlog.projections.combat import Combat
from roundlog.testing.answers import answerable, faces_for, legal_answer
from roundlog.testing.findings import Reach, hold, hold_same, tally
from roundlog.testing.random_words import RandomGm
from roundlog.testing.table import combat_of


class Jotting(NamedTuple):
    """Something that was said or rolled, and the question that the table was at."""

    question: tuple[object, ...]
    said: ev.Input


class Unclear(Exception):
    """The moment of one of the GM's words never came, so "the same later play" has no one meaning."""


class FreshPlay:
    def __init__(self, log: Log, file: Mapping[str, Any]) -> None:
        self.fight = log.start(with_dice(file, "table"))
        self.combat = combat_of(self.fight)
        self.notebook: list[Jotting] = []

    def play(self, old: list[Jotting], new: list[ev.Input]) -> None:
        """Answer from the `old` notebook where it has the question, and otherwise with what is `new`."""
        while True:
            if jotting := self._first_to_apply(old):
                old.remove(jotting)
                self._say(jotting.said)  # an answer that is no longer legal is simply refused
            elif new and self._say(new[0]):
                del new[0]
            else:
                break
        if any(isinstance(jotting.said, ev.Intervened) for jotting in old):
            raise Unclear
        hold(not new, f"a ruling asks again only what is new, but it took {new[:1]}")

    def _first_to_apply(self, old: list[Jotting]) -> Jotting | None:
        prompts = self.combat.prompts.values()
        asked = {self._question(prompt) for prompt in prompts} | {self._moment(prompt) for prompt in prompts}
        for place, jotting in enumerate(old):
            if jotting.question in asked:
                if any(isinstance(earlier.said, ev.Intervened) for earlier in old[:place]):
                    raise Unclear
                return jotting
        return None

    def _say(self, said: ev.Input) -> bool:
        prompts = list(self.combat.prompts.values())
        command: cmd.Command
        if isinstance(said, ev.Intervened):
            question, command, id = self._moment(prompts[-1]), said.command, None
        else:
            dice = said.dice if isinstance(said, ev.Rolled) else ()
            asked = [
                p for p in prompts if (p.fighter, p.purpose, p.dice) == (said.fighter, said.purpose, dice)
            ]
            if not asked:
                return False
            question, id = self._question(asked[0]), self.fight.status().prompts[prompts.index(asked[0])].id
            command = _command_for(said)
        try:
            self.fight.do(command, prompt=id)
        except Refusal as refusal:
            hold(refusal.code != "broken_rules", f"the rules never fail: {refusal.message}")
            return False
        self.combat = combat_of(self.fight)
        self.notebook.append(Jotting(question, said))
        return True

    def _moment(self, prompt: ev.Prompted) -> tuple[object, ...]:
        combat = self.combat
        return combat.round, combat.turn, combat.turns.get(combat.turn or ""), prompt.purpose

    def _question(self, prompt: ev.Prompted) -> tuple[object, ...]:
        fighters = [v for v in prompt.step.values() if isinstance(v, str) and v in self.combat.fighters]
        deed = "" if prompt.purpose == "turn" else self.combat.deed
        return *self._moment(prompt), deed, prompt.dice, *fighters


class Corrections:
    """One fight that is played, corrected and played on, and checked against a fresh play each time."""

    def __init__(
        self,
        log: Log,
        rules: AnyRules,
        file: Mapping[str, Any],
        luck: Random,
        chosen: Counter[str],
        reach: Reach,
    ) -> None:
        self.log, self.rules, self.luck, self.reach = log, rules, luck, reach
        self.file, self.seed = with_dice(file, luck.choice(["table", "engine"])), luck.randrange(1000)
        self.sent: list[Sent] = []
        self.new: list[ev.Input] = []
        self.chosen = chosen

    def check(self, answers: int) -> None:
        luck = self.luck
        self.fight = self.log.start(self.file, seed=self.seed)
        self._note(next(self.fight.entries()).events)
        self._play(luck.randint(answers // 3, answers), gm_chance=luck.choice([0, 0.1]))
        notebook = self._play_afresh([])
        for _ in range(3):
            rolls = [jotting for jotting in notebook if isinstance(jotting.said, ev.Rolled)]
            if not rolls or self.fight.status().carrying:
                return
            wrong = luck.choice(rolls)
            assert isinstance(wrong.said, ev.Rolled)
            self._send(f"gm: correct r{wrong.said.roll} {faces_for(wrong.said.dice, luck)}")
            right = [said for said in self.new if isinstance(said, ev.Rolled) and said.replaces]
            hold(right, "a correction records the roll that takes the old one's place")
            self.new.remove(right[0])
            notebook[notebook.index(wrong)] = wrong._replace(said=right[0])
            self._play(luck.choice([0, answers // 4, answers]))
            try:
                notebook = self._play_afresh(notebook)
            except Unclear:
                return

    def _play(self, answers: int, gm_chance: float = 0) -> None:
        for _ in range(answers):
            status = self.fight.status()
            if not status.prompts:
                return
            if self.luck.random() >= gm_chance:
                self._send(
                    legal_answer(self.luck.choice(answerable(status)), status.lists, self.luck, self.chosen)
                )
                continue
            try:
                self._send(
                    RandomGm(self.rules, self.file, combat_of(self.fight), self.luck).word(
                        about_control=False
                    )
                )
            except Refusal as refusal:
                hold(refusal.code != "broken_rules", f"the rules never fail: {refusal.message}")
                self.sent.pop()

    def _send(self, command: Sent) -> None:
        self.sent.append(command)
        outcome = self.fight.do(command)
        tally(self.reach, outcome.status.entry, outcome.events)
        self._note(outcome.events)

    def _note(self, events: Iterable[object]) -> None:
        for event in events:
            match event:
                case ev.Rolled(secret=False) | ev.Decided(automatic="") | ev.Intervened() if (
                    not event.carried
                ):
                    self.new.append(event)

    def _play_afresh(self, old: list[Jotting]) -> list[Jotting]:
        fresh = FreshPlay(self.log, self.file)
        fresh.play(old, self.new)
        promise = "a correction gives what that face would have given from the start"
        hold_same(_essence(combat_of(self.fight)), _essence(fresh.combat), promise)
        return fresh.notebook


def with_dice(file: Mapping[str, Any], mode: str) -> dict[str, Any]:
    """And with nobody on automatic: tactics would think again where a ruling keeps their answers."""
    sheets = [
        {key: value for key, value in sheet.items() if key not in ("dice", "auto")}
        for sheet in file["fighters"]
    ]
    return {**file, "dice": mode, "fighters": sheets}


def _command_for(said: ev.Decided | ev.Rolled) -> cmd.Command:
    if isinstance(said, ev.Rolled):
        return cmd.Roll(said.fighter, said.faces)
    return cmd.Answer(said.fighter, said.option, said.values)


def _essence(combat: Combat) -> dict[str, object]:
    """A state, without how its dice are rolled or how its prompts and rolls are numbered."""
    asked = [(p.fighter, p.purpose, p.options, p.dice, p.step) for p in combat.prompts.values()]
    return {
        "moment": (combat.round, combat.phase, combat.turn, combat.winner, combat.order, combat.to_come),
        "fighters": {id: replace(fighter, dice="table") for id, fighter in combat.fighters.items()},
        "facts": combat.facts,
        "prompts": sorted(asked, key=lambda prompt: prompt[:4]),
    }
