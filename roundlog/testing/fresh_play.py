"""The judge of a ruling: the same fight, played that way from the start.

It is played forwards only, with table dice, and never sees a ruling. It knows a question by where it is in
the fight, as a person with a notebook would, and shares no code with the referee's carrying over.
"""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from roundlog.core.referee.turns import is_common_move
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal
from roundlog.library.log import Log
from roundlog.library.typed_forms import Sent
from roundlog.projections.combat import Combat
from roundlog.projections.status import OUT_OF_TURN, Status
from roundlog.testing.answers import written
from roundlog.testing.findings import hold
from roundlog.testing.table import combat_of


class Question(NamedTuple):
    turn: tuple[int, str | None, int | None]  # the round, whose turn, and which of theirs
    deed: int  # how many things they have chosen to do in it
    purpose: str
    attacks: int = 0  # how many they have rolled for the latest
    at_them: int = 0
    option: str = ""
    dice: tuple[int, ...] = ()
    fighters: tuple[str, ...] = ()
    for_the_gm: bool = False


class Jotting(NamedTuple):
    """Something that was said or rolled, the question that the table was at, and how things stood."""

    question: Question
    said: ev.Input
    combat: Combat
    status: Status
    loose: bool = False  # the choice that it followed from has been amended

    @property
    def puts_off(self) -> bool:
        """The turn then begins afresh, even if nobody has had a say meanwhile."""
        return isinstance(self.said, ev.Decided) and self.said.option != "act" and is_common_move(self.said)

    def answers(self, asked: Question) -> bool:
        was = self.question
        if (was.turn, was.deed, was.purpose) != (asked.turn, asked.deed, asked.purpose):
            return False
        if isinstance(self.said, ev.Intervened):
            return was.attacks <= asked.attacks
        if isinstance(self.said, ev.Decided) and self.said.interrupts:  # whatever dice it cuts in on
            asked = asked._replace(dice=was.dice)
        if not self.loose:
            return was._replace(attacks=asked.attacks) == asked
        same_fighter = was.for_the_gm or was.fighters[0] == asked.fighters[0]
        return same_fighter and (was.attacks, was.dice, was.for_the_gm) == (
            asked.attacks,
            asked.dice,
            asked.for_the_gm,
        )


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
            if found := self._first_to_apply(old):
                self._say(old.pop(found[0]).said, found[1])  # one that is no longer legal is simply refused
            elif new and (prompt := self._prompt_for(new[0])) and self._say(new[0], prompt):
                if isinstance(new.pop(0), ev.Rolled):
                    _oust(old, self.notebook[-1].question)
            else:
                break
        if any(isinstance(jotting.said, ev.Intervened) for jotting in old):
            raise Unclear
        hold(not new, f"a ruling asks again only what is new, but it took {new[:1]}")

    def _first_to_apply(self, old: list[Jotting]) -> tuple[int, ev.Prompted] | None:
        asked = [(prompt, self._question(prompt)) for prompt in self.combat.prompts.values()]
        for place, jotting in enumerate(old):
            if _gm_is_waiting(self.combat) and not _gm_is_waiting(jotting.combat):
                continue
            for prompt, question in asked:
                if jotting.answers(question):
                    if any(isinstance(earlier.said, ev.Intervened) for earlier in old[:place]):
                        raise Unclear
                    return place, prompt
        return None

    def _prompt_for(self, said: ev.Input) -> ev.Prompted | None:
        prompts = list(self.combat.prompts.values())
        if isinstance(said, ev.Intervened):
            return prompts[-1] if prompts else None
        if isinstance(said, ev.Decided) and said.interrupts:
            return prompts[0] if prompts else None
        dice = said.dice if isinstance(said, ev.Rolled) else ()
        own = (p for p in prompts if (p.fighter, p.purpose) == (said.fighter, said.purpose))
        return next((p for p in own if p.dice == dice[: len(p.dice)] and bool(p.dice) == bool(dice)), None)

    def _say(self, said: ev.Input, prompt: ev.Prompted) -> bool:
        jotting = Jotting(self._question(prompt), said, self.combat, self.fight.status())
        id: str | None = jotting.status.prompts[list(self.combat.prompts).index(prompt.prompt)].id
        command: Sent
        if isinstance(said, ev.Intervened):
            command, id = said.command, None
        elif isinstance(said, ev.Decided):
            command = cmd.Answer(said.fighter, said.option, said.values)
            id = OUT_OF_TURN if said.interrupts else id
        else:
            command = cmd.Roll(prompt.fighter, said.faces)
            for number, bonus in enumerate(said.granted):  # as it would have been given in time
                change = bonus.dice or f"{bonus.plus:+}"
                self.fight.do(
                    f"gm: modifier {prompt.fighter} {written(said.purpose)} {change} name=no{number}"
                )
                id = None if bonus.dice else id
        try:
            self.fight.do(command, prompt=id)
        except Refusal as refusal:
            hold(refusal.code != "broken_rules", f"the rules never fail: {refusal.message}")
            return False
        self.combat = combat_of(self.fight)
        self.notebook.append(jotting)
        return True

    def _question(self, prompt: ev.Prompted) -> Question:
        combat, actor = self.combat, self.combat.turn
        turn = combat.round, actor, combat.turns.get(actor or "")
        fighters = tuple(v for v in prompt.step.values() if isinstance(v, str) and v in combat.fighters)
        in_the_turn = takewhile(lambda j: j.question.turn == turn and not j.puts_off, reversed(self.notebook))
        own = [j for j in in_the_turn if not isinstance(j.said, ev.Intervened) and j.said.fighter == actor]
        deed = sum(j.said.purpose == "turn" for j in own)
        if prompt.purpose == "turn":
            return Question(turn, deed, "turn", fighters=fighters)
        attacks = [
            set(j.question.fighters) - {actor}
            for j in own
            if isinstance(j.said, ev.Rolled) and (j.question.deed, j.said.purpose) == (deed, "attack")
            if not j.question.for_the_gm
        ]
        them = set(fighters) - {actor}
        at_them = sum(bool(not targets or not them or targets & them) for targets in attacks)
        for_the_gm = is_aside(prompt.action)
        about = "" if for_the_gm else combat.deed, prompt.dice, fighters, for_the_gm
        return Question(turn, deed, prompt.purpose, len(attacks), at_them, *about)


def _gm_is_waiting(combat: Combat) -> bool:
    return any(is_aside(prompt.action) for prompt in combat.prompts.values())


def _oust(old: list[Jotting], asked: Question) -> None:
    """A roll that shares dice with an old one is the same roll, which then waits for no later one like it."""
    for place, each in enumerate(old):
        dice = each.question.dice if isinstance(each.said, ev.Rolled) else ()
        if set(dice) & set(asked.dice) and each.answers(asked._replace(dice=dice)):
            del old[place]
            return


def with_dice(file: Mapping[str, Any], mode: str) -> dict[str, Any]:
    """And with nobody on automatic: tactics would think again where a ruling keeps their answers."""
    sheets = [
        {key: value for key, value in sheet.items() if key not in ("dice", "auto")}
        for sheet in file["fighters"]
    ]
    return {**file, "dice": mode, "fighters": sheets}
