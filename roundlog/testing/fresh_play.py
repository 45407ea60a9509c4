"""The judge of a ruling: the same fight, played that way from the start.

It is played forwards only, with table dice, and never sees a ruling. It answers from a notebook, by what each
question means, and shares no code with the referee's carrying over.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal
from roundlog.library.log import Log
from roundlog.library.typed_forms import Sent
from roundlog.projections.combat import Combat
from roundlog.projections.status import OUT_OF_TURN
from roundlog.testing.answers import written
from roundlog.testing.findings import hold
from roundlog.testing.notebook import ENDING, Customs, Jotting, Question, question_at
from roundlog.testing.table import combat_of


class Unclear(Exception):
    """No fight could be played so: the moment for a word never came, or one of several targets fell."""


class FreshPlay:
    def __init__(self, log: Log, file: Mapping[str, Any], customs: Customs) -> None:
        self._customs = customs
        self.fight = log.start(with_dice(file, "table"))
        self.combat = combat_of(self.fight)
        self.notebook: list[Jotting] = []

    def play(self, old: list[Jotting], new: list[ev.Input]) -> None:
        """Answer from the `old` notebook where it has the question, and otherwise with what is `new`."""
        while True:
            self._take_in_any_order(new)
            if found := self._first_to_apply(old, new):
                jotting = old.pop(found[0])
                if jotting.cuts_in:
                    _forget_earlier_reaction(old, found[0], jotting)
                if not self._say(jotting.said, found[1]):
                    self._refused(jotting, old, found[0])
            elif new and (prompt := self._prompt_for(new[0])) and self._say(new[0], prompt):
                if isinstance(said := new.pop(0), ev.Rolled):
                    _oust(old, self.notebook[-1].question, said)
            else:
                break
        if any(isinstance(jotting.said, ev.Intervened) for jotting in old):
            raise Unclear
        hold(not new, f"a ruling asks again only what is new, but it took {new[:1]}")

    def _take_in_any_order(self, new: list[ev.Input]) -> None:
        """Those who rolled together answer for their rolls in an order that goes by how the dice came in."""
        for place, said in enumerate(new):
            if not isinstance(said, ev.Decided) or said.interrupts or said.purpose == "turn":
                return
            if isinstance(new[0], ev.Decided) and said.purpose != new[0].purpose:
                return
            if self._prompt_for(said):
                new.insert(0, new.pop(place))
                return

    def _first_to_apply(self, old: list[Jotting], new: list[ev.Input]) -> tuple[int, ev.Prompted] | None:
        asked = [(prompt, self._question(prompt)) for prompt in self.combat.prompts.values()]
        dice = {prompt.prompt: _die_for(question, old, _is_for(new, prompt)) for prompt, question in asked}
        ends = {prompt.prompt: len(_within_reach(question, old)) for prompt, question in asked}
        for place, jotting in enumerate(old):
            if _gm_is_waiting(self.combat) and not _gm_is_waiting(jotting.combat):
                continue
            for prompt, question in asked:
                if place >= ends[prompt.prompt]:
                    continue
                is_a_roll = isinstance(jotting.said, ev.Rolled)
                if jotting is dice[prompt.prompt] if is_a_roll else jotting.belongs_to(question):
                    if any(isinstance(earlier.said, ev.Intervened) for earlier in old[:place]):
                        raise Unclear
                    return place, prompt
        return None

    def _refused(self, jotting: Jotting, old: list[Jotting], place: int) -> None:
        """An old choice is no longer legal, so its dice wait for what is chosen instead."""
        choice, said = jotting.question, jotting.said
        if not isinstance(said, ev.Decided):
            return
        if any(isinstance(value, tuple) and len(value) > 1 for value in said.values.values()):
            raise Unclear
        rest = {at: each for at, each in enumerate(old[place:], place) if each.question.turn == choice.turn}
        if _is_a_mere_lead_up(jotting, list(rest.values())):
            for at, each in rest.items():
                if each.question.deed != ENDING:
                    old[at] = each._replace(question=each.question._replace(deed=each.question.deed - 1))
        elif said.purpose == "turn" or said.sealed:
            for later, each in enumerate(old[place:], place):
                if each.followed_from(choice):
                    old[later] = each._replace(loose=True, orphaned=choice.turn[1] is not None)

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
        return question_at(prompt, self.combat, self.notebook, self._customs)


def _is_a_mere_lead_up(deed: Jotting, rest_of_turn: list[Jotting]) -> bool:
    """Whether it is a choice that asked for nothing, ahead of another that had dice."""
    choice = deed.question
    if choice.purpose != "turn" or deed.cuts_in or deed.puts_off or choice.turn[1] != choice.fighter:
        return False
    rolls = [each.question for each in rest_of_turn if isinstance(each.said, ev.Rolled)]
    is_alone = not any(each.followed_from(choice) for each in rest_of_turn)
    return is_alone and any(roll.deed > choice.deed + 1 and not roll.for_the_gm for roll in rolls)


def _gm_is_waiting(combat: Combat) -> bool:
    return any(is_aside(prompt.action) for prompt in combat.prompts.values())


def _is_for_a_word(said: ev.Input) -> bool:
    return not isinstance(said, ev.Intervened) and is_aside(said.action)


def _is_for(new: list[ev.Input], prompt: ev.Prompted) -> ev.Rolled | None:
    """The next new roll, if the table was asked for it at this very prompt."""
    roll = next((said for said in new if is_aside(prompt.action) or not _is_for_a_word(said)), None)
    is_for_it = isinstance(roll, ev.Rolled) and (roll.fighter, roll.purpose) == (
        prompt.fighter,
        prompt.purpose,
    )
    return roll if isinstance(roll, ev.Rolled) and is_for_it and roll.action == prompt.action else None


def _die_for(asked: Question, old: list[Jotting], fresh: ev.Rolled | None) -> Jotting | None:
    """The old roll that was for this very thing. One for another cause serves only if nothing else does."""
    if asked.dice and not _rolls_for(asked, old) and (fresh is None or fresh.kept):
        _adopt_orphans(asked, old)
    rolls = _rolls_for(asked, old)
    same_cause = [each for each in rolls if each.question.cause == asked.cause]
    if asked.cause and same_cause:
        return same_cause[0] if same_cause[0].question.dice == asked.dice else None
    fitting = (each for each in same_cause + ([] if fresh else rolls) if each.question.dice == asked.dice)
    return next(fitting, None)


def _rolls_for(asked: Question, old: list[Jotting]) -> list[Jotting]:
    return [e for e in _within_reach(asked, old) if isinstance(e.said, ev.Rolled) and e.belongs_to(asked)]


def _within_reach(asked: Question, old: list[Jotting]) -> list[Jotting]:
    """What follows a fighter's next action out of turn is not for the one that is under way."""
    return list(takewhile(lambda each: (each.begins, each.question.turn) != (asked.reactor, asked.turn), old))


def _adopt_orphans(asked: Question, old: list[Jotting]) -> None:
    """A new deed takes the dice of the first lost one that began with the same kind of roll."""
    if asked.attacks or asked.reactor or asked.deed == ENDING:
        return

    def adopted(each: Jotting) -> Jotting:
        return each._replace(question=each.question._replace(deed=asked.deed), orphaned=False)

    lost = next((e.question for e in old if e.orphaned and _rolls_for(asked, [adopted(e)])), None)
    for place, each in enumerate(old):
        if lost and each.orphaned and (each.question.turn, each.question.deed) == (lost.turn, lost.deed):
            old[place] = adopted(each)


def _forget_earlier_reaction(old: list[Jotting], place: int, choice: Jotting) -> None:
    reactor = choice.begins
    old[:place] = [
        e
        for e in old[:place]
        if isinstance(e.said, ev.Intervened) or (e.begins or e.question.reactor) != reactor
    ]


def _oust(old: list[Jotting], asked: Question, roll: ev.Rolled) -> None:
    """The same roll with more or fewer dice, as for a critical hit, must keep the faces that it had."""
    sharing = [each for each in _rolls_for(asked, old) if set(each.question.dice) & set(asked.dice)]
    same = next((each for each in sharing if each.question.cause == asked.cause), None)
    if same and asked.cause and isinstance(was := same.said, ev.Rolled) and was.faces and roll.faces:
        had, has = (Counter(zip(each.dice, each.faces, strict=False)) for each in (was, roll))
        kept = (Counter(was.dice) & Counter(roll.dice)).total()
        hold((had & has).total() == kept, f"a roll keeps its faces, but {was.faces} became {roll.faces}")
    if ousted := same or (sharing[0] if sharing and roll.kept else None):
        old[:] = [each for each in old if each is not ousted]


def with_dice(file: Mapping[str, Any], mode: str) -> dict[str, Any]:
    """And with nobody on automatic: tactics would think again where a ruling keeps their answers."""
    sheets = [
        {key: value for key, value in sheet.items() if key not in ("dice", "auto")}
        for sheet in file["fighters"]
    ]
    return {**file, "dice": mode, "fighters": sheets}
