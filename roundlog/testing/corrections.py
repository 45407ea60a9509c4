"""Every kind of ruling must give what playing that way from the start would have given."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import takewhile
from random import Random
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Roll, Rules
from roundlog.core.language.lines import parse
from roundlog.core.referee.procedure import ASIDES
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.internals import timeline_of
from roundlog.library.log import Log
from roundlog.library.typed_forms import Sent
from roundlog.projections.combat import Combat
from roundlog.testing.answers import answerable, faces_for, legal_answer, unasked
from roundlog.testing.findings import Reach, hold, hold_same, tally
from roundlog.testing.fresh_play import FreshPlay, Unclear, with_dice
from roundlog.testing.notebook import ENDING, Customs, Jotting, Question
from roundlog.testing.random_words import RandomGm
from roundlog.testing.table import combat_of

_RULINGS = 4  # in one fight, each on what the others left


class Corrections:
    """One fight that is played, put right and played on, and checked against a fresh play each time."""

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
        self.notebook: list[Jotting] = []
        self.chosen = chosen
        # The tactics attack and add riders far more often than chance would, among so many options.
        self._presses_on = rules.has_tactics and luck.random() < 0.5
        self.rulings: list[int] = []

    def check(self, answers: int) -> None:
        luck = self.luck
        self.fight = self.log.start(self.file, seed=self.seed)
        self._note(next(self.fight.entries()).events, 1)
        self._play(luck.randint(answers // 3, answers), gm_chance=luck.choice([0, 0.1]))
        self._play_afresh()
        for _ in range(_RULINGS):
            if not self.notebook or self.fight.status().carrying:
                return
            notebook, made = self.notebook.copy(), len(self.rulings)
            self._put_right(luck.choices(range(len(notebook)), list(map(self._interest, notebook)))[0])
            if len(self.rulings) > made and luck.random() < 0.2:
                self._take_back(notebook)
            else:
                self._play(luck.choice([0, answers // 4, answers]))
            try:
                self._play_afresh()
            except Unclear:
                return

    def _interest(self, jotting: Jotting) -> int:
        """Dice go astray where one deed has many: with several targets, riders and critical hits."""
        rolls = self._rolls_beside(jotting)
        return 1 + min(len(rolls), 6) ** 2 * (5 if self._has_several_targets(jotting) else 1)

    def _rolls_beside(self, jotting: Jotting) -> list[Question]:
        asked, questions = jotting.question, (each.question for each in self.notebook)
        deed = asked.turn, asked.deed, asked.reactor
        return [q for q in questions if asked.turn[1] and q.dice and (q.turn, q.deed, q.reactor) == deed]

    def _has_several_targets(self, jotting: Jotting) -> bool:
        return len({each.others for each in self._rolls_beside(jotting) if each.purpose == "attack"}) > 1

    def _take_back(self, notebook: list[Jotting]) -> None:
        """A ruling and its erasing come to nothing, whatever was answered for it meanwhile."""
        self._send(f"gm: erase {self.rulings[-1]}")
        self.notebook, self.new = notebook, []

    def _put_right(self, place: int) -> None:
        """Rule on one jotting, and change the notebook to match."""
        luck, wrong = self.luck, self.notebook[place]
        said, entry = wrong.said, wrong.said.first.entry if wrong.said.first else 0
        is_typed = isinstance(said, ev.Rolled) and said.source == "table"  # and so has an entry of its own
        if (
            is_typed
            and wrong.question.others
            and luck.random() < (0.7 if self._has_several_targets(wrong) else 0.1)
        ):
            if now := self._try(cmd.Insert(entry, cmd.Kill(luck.choice(sorted(wrong.question.others))))):
                self.notebook.insert(place, wrong._replace(said=now))  # a target falls in mid-action
        elif isinstance(said, ev.Rolled):
            self._change_the_roll(place, said)
        elif luck.random() < 0.3:
            if now := self._try(cmd.Insert(entry, self._word(wrong.combat))):
                self.notebook.insert(place, wrong._replace(said=now))
        elif isinstance(said, ev.Decided):
            asked = wrong.status.prompts
            if said.interrupts:  # the notebook cannot tell which later rolls were for an action out of turn
                return
            prompt = next(
                p for p in asked if (p.fighter, p.purpose) == (said.fighter, said.purpose) and p.options
            )
            answer = legal_answer(prompt, wrong.status.lists, luck, self.chosen).partition(": ")[2]
            if said.purpose == "turn" and wrong.question.turn[1] and luck.random() < 0.3:
                self._inserted(place, self._rule(f"gm: insert {entry} {said.fighter}: {answer}"))
            else:
                self._amended(place, self._rule(f"gm: amend {entry} {answer}"))
        elif (
            luck.random() < 0.5 and entry not in self.rulings
        ):  # erasing a ruling brings back what it dropped
            self._rule(f"gm: erase {entry}")
            del self.notebook[place : place + 1 + len(self._called_for(place))]
        else:
            self._amended(place, self._try(cmd.Amend(entry, self._word(wrong.combat))))

    def _change_the_roll(self, place: int, roll: ev.Rolled) -> None:
        luck, wrong = self.luck, self.notebook[place]
        asked = {p.step["step"] for p in wrong.combat.prompts.values() if p.fighter == roll.fighter}
        steps = [step for step in self.rules.steps if issubclass(step, Roll) and step.__name__ in asked]
        purposes = {step.purpose for step in steps if not step._plain}
        sides = {fighter.side for fighter in wrong.combat.fighters.values() if fighter.status == "up"}
        if roll.purpose in purposes and len(sides) > 1 and luck.random() < 0.5:  # the judge needs a modifier
            now = self._rule(f"gm: bonus r{roll.roll} {luck.choice(['+9', '-9', '+2', '+1d4', '-1d6'])}")
            while not (isinstance(now, ev.Rolled) and now.roll):  # it waits for real dice
                [prompt] = [p for p in self.fight.status().prompts if p.fighter == roll.fighter][:1]
                self._send(f"{roll.fighter}: roll {faces_for(prompt.dice, luck)}")
                now = next((e for e in self.new if isinstance(e, ev.Rolled) and e.replaces), None)
        else:
            highest = " ".join(map(str, roll.dice))  # for a critical hit, or a fall
            faces = highest if not roll.further and luck.random() < 0.4 else faces_for(roll.dice, luck)
            now = self._rule(f"gm: correct r{roll.roll} {faces}")
        hold(
            isinstance(now, ev.Rolled) and now.roll,
            "a correction records the roll that takes the old one's place",
        )
        assert isinstance(now, ev.Rolled)
        self.new = [said for said in self.new if not (isinstance(said, ev.Rolled) and said.roll == now.roll)]
        self.notebook[place] = wrong._replace(said=now)

    def _inserted(self, place: int, now: ev.Input | None) -> None:
        assert now is not None
        new = self.notebook[place]._replace(said=now)
        for later, each in enumerate(self.notebook[place:], place):
            asked = each.question
            if asked.turn == new.question.turn and asked.deed != ENDING and not new.puts_off:
                self.notebook[later] = each._replace(question=asked._replace(deed=asked.deed + 1))
        self.notebook.insert(place, new)

    def _amended(self, place: int, now: ev.Input | None) -> None:
        if now is None:
            return
        wrong = self.notebook[place]
        same_deed = isinstance(now, ev.Decided) and now.purpose != "turn" and not now.sealed
        for later in self._called_for(place) if isinstance(now, ev.Intervened) else self._following(place):
            self.notebook[later] = self.notebook[later]._replace(loose=True, same_deed=same_deed)
        self.notebook[place] = wrong._replace(said=now)

    def _called_for(self, place: int) -> list[int]:
        def is_for_the_word(later: int) -> bool:
            said = self.notebook[later].said
            return not isinstance(said, ev.Intervened) and is_aside(said.action)

        return list(takewhile(is_for_the_word, range(place + 1, len(self.notebook))))

    def _following(self, place: int) -> Iterable[int]:
        """What was asked for the same deed, or for the same round if it was declared ahead."""
        choice = self.notebook[place].question
        return [n for n in range(place + 1, len(self.notebook)) if self.notebook[n].followed_from(choice)]

    def _word(self, combat: Combat) -> cmd.Word:
        word = RandomGm(self.rules, self.file, combat, self.luck).word(about_control=False)
        typed = parse(word) if isinstance(word, str) else cmd.checked(word)
        assert isinstance(typed, cmd.Word)
        return typed

    def _play(self, answers: int, gm_chance: float = 0) -> None:
        for _ in range(answers):
            status = self.fight.status()
            if not status.prompts:
                return
            if self.luck.random() < gm_chance:
                self._try(self._word(combat_of(self.fight)))
            elif self._presses_on and status.prompts[0].options and self.luck.random() < 0.7:
                self._send(replace(self.fight.suggest(), prompt=""))
            else:
                cuts_in = status.out_of_turn and self.luck.random() < 0.15
                prompts = (cuts_in and unasked(status)) or answerable(status)
                self._send(legal_answer(self.luck.choice(prompts), status.lists, self.luck, self.chosen))

    def _try(self, command: Sent) -> ev.Input | None:
        try:
            return self._rule(command)
        except Refusal as refusal:
            hold(refusal.code != "broken_rules", f"the rules never fail: {refusal.message}")
            self.sent.pop()
            return None

    def _rule(self, command: Sent) -> ev.Input | None:
        """What took the old input's place."""
        return next((event.now for event in self._send(command) if isinstance(event, ev.Ruled)), None)

    def _send(self, command: Sent) -> Iterable[object]:
        self.sent.append(command)
        outcome = self.fight.do(command)
        tally(self.reach, outcome.status.entry, outcome.events)
        self._note(outcome.events, outcome.entry)
        if any(isinstance(event, ev.Ruled) for event in outcome.events):
            self.rulings.append(outcome.entry)
        return outcome.events

    def _note(self, events: Iterable[object], entry: int) -> None:
        for event in events:
            match event:
                case ev.Rolled(dice=()):
                    pass  # a number that came with its choice
                case ev.Rolled(secret=False) | ev.Decided(automatic="") | ev.Intervened() if (
                    not event.carried
                ):
                    self.new.append(replace(event, first=ev.FirstPlayed(entry)))

    def _play_afresh(self) -> None:
        fresh = FreshPlay(self.log, self.file, _customs_of(self.rules))
        fresh.play(self.notebook, self.new)
        promise = "a ruling gives what playing that way from the start would have given"
        hold_same(_essence(combat_of(self.fight)), _essence(fresh.combat), promise)
        hold_same(
            _dice(self.fight), _dice(fresh.fight), "a ruling leaves each die with what it was rolled for"
        )
        self.notebook = fresh.notebook


def _customs_of(rules: AnyRules) -> Customs:
    closes = any(getattr(rules, hook) is not getattr(Rules, hook) for hook in ("turn_ended", "out_of_turn"))
    for_sides = [step.__name__ for step in rules.steps if issubclass(step, Roll) and step.for_side]
    return Customs(closes, frozenset(for_sides))


def _dice(fight: Fight) -> dict[tuple[str, str], list[tuple[int, ...]]]:
    """The faces in play, in order, of each fighter's rolls of each kind."""
    found: dict[tuple[str, str], list[tuple[int, ...]]] = {}
    for frame in timeline_of(fight).live_frames(fight.status().entry):
        for event in frame.entry.events:
            if isinstance(event, ev.Rolled) and not event.secret and not is_aside(event.action):
                found.setdefault((event.fighter, event.purpose), []).append(event.faces)
    return found


def _essence(combat: Combat) -> dict[str, object]:
    """A state, without how its dice are rolled or how its entries, prompts and rolls are numbered."""
    # A step tells its dice, where a prompt may ask for only those that a ruling added.
    asked = [(p.fighter, p.purpose, p.options, bool(p.dice), p.step) for p in combat.prompts.values()]
    return {
        "moment": (combat.round, combat.phase, combat.turn, combat.winner, combat.order, combat.to_come),
        "fighters": {id: replace(fighter, dice="table") for id, fighter in combat.fighters.items()},
        "facts": combat.facts | {ASIDES: list(combat.facts.get(ASIDES, {}).values())},
        "prompts": sorted(asked, key=lambda prompt: prompt[:4]),
    }
