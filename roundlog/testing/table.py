"""One fight under watch: every command goes through here, and is held to the engine's promises."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

import roundlog
from roundlog import audit
from roundlog.core.referee.phases import may_follow
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.internals import timeline_of
from roundlog.library.log import store_of
from roundlog.library.results import Outcome
from roundlog.library.typed_forms import Sent
from roundlog.projections.combat import Combat
from roundlog.projections.sight import Seat
from roundlog.projections.status import Offer, Status
from roundlog.replay.snapshots import NoSnapshots
from roundlog.replay.timeline import Timeline
from roundlog.testing.answers import answerable, legal_answer, unasked
from roundlog.testing.findings import Reach, hold, hold_same, tally

_FAULTS = ("broken_rules", "damaged_log", "store_fault")  # no command, however wrong, may bring these


class Table:
    """A twin fight is sent every command too, each time through a referee that has just been made."""

    def __init__(self, path: Path, reach: Reach) -> None:
        self.path = path
        self.reach = reach
        self.log = roundlog.open(path)
        self.twin = roundlog.open(":memory:")
        self.sent: list[Sent] = []
        self.shown: dict[int, Status] = {}
        self.chosen: Counter[str] = Counter()
        self.rolls: dict[int, ev.Rolled] = {}

    def start(self, fight: Mapping[str, Any], seed: int) -> None:
        self.fight = self.log.start(fight, seed=seed)
        self.twin.start(fight, seed=seed)
        self._note()

    def close(self) -> None:
        self.log.close()
        self.twin.close()

    def reopen(self) -> None:
        self.log.close()
        self.log = roundlog.open(self.path)
        self.fight = self.log.fight()
        hold_same(self.fight.status(), self.status, "a fight is the same after its log is opened again")

    # Sending

    def send(self, command: Sent, seat: Seat | None = None) -> Outcome | Refusal:
        self.sent.append(command)
        last = store_of(self.log).last(self.fight.id)
        try:
            outcome = self.fight.do(command, seat=seat)
        except Refusal as refusal:
            if refusal.code in _FAULTS:
                raise AssertionError(refusal.message) from refusal
            hold_same(store_of(self.log).last(self.fight.id), last, "a refusal writes nothing")
            hold_same(self.fight.status(), self.status, "a refusal changes nothing")
            self.sent.pop()
            return refusal
        promise = "a fight goes on alike in a new process: keep state in facts, and use no chance but rolls"
        try:
            afresh = self.twin.fights()[0].do(command, seat=seat)
        except Refusal as refusal:
            raise AssertionError(f"It does not hold that {promise}. {refusal.message}") from refusal
        hold_same(outcome, afresh, promise)
        self._note()
        return outcome

    def must_accept(self, command: Sent, seat: Seat | None = None) -> Status:
        outcome = self.send(command, seat)
        if isinstance(outcome, Refusal):
            self.sent.append(command)
            raise AssertionError(f"{command} is legal, but was refused: {outcome.message}") from outcome
        return self.status

    def answer(self, luck: Random) -> None:
        """Answer one prompt: as the GM, as its player from their own view, or as the tactics would."""
        prompt, way = luck.choice(answerable(self.status)), luck.random()
        if way > 0.85 and (offers := unasked(self.status)):
            self.must_accept(legal_answer(luck.choice(offers), self.status.lists, luck, self.chosen))
            return
        if way < 0.2:
            self.must_accept(replace(self.fight.suggest(prompt.id), prompt=""))
            return
        if way < 0.4:
            seat = Seat(prompt.fighter, "player", frozenset({prompt.fighter}))
            view = self.fight.status(viewer=seat)
            own = next((each for each in view.prompts if each.id == prompt.id), None)
            if own is not None and (own.dice or own.options):  # or else only the GM knows of a target
                self.must_accept(legal_answer(own, view.lists, luck, self.chosen), seat)
                return
        self.must_accept(legal_answer(prompt, self.status.lists, luck, self.chosen))

    def _note(self) -> None:
        self.status = status = self.fight.status()
        self.shown[status.entry] = status
        events = timeline_of(self.fight).entry(status.entry).events
        tally(self.reach, status.entry, events)
        self.rolls |= {event.roll: event for event in events if isinstance(event, ev.Rolled)}
        hold(status.prompts or status.phase == "ended", "an unfinished fight always has a prompt")
        up = {fighter.id for fighter in status.fighters if fighter.status == "up"}
        for prompt in status.prompts:
            hold(prompt.dice or prompt.options, "a prompt offers something")
            hold(prompt.purpose != "turn" or prompt.fighter in up, "only a fighter who is up gets a turn")
        hold(all((f.hp or 0) <= (f.max_hp or 0) for f in status.fighters), "nobody has more than full HP")

    # Looking back

    def check_folds(self) -> None:
        entry, id = self.status.entry, self.fight.id
        from_nothing = Timeline(store_of(self.log), id, NoSnapshots()).at(entry)
        hold_same(self.fight._writer.catch_up(), from_nothing, "the live state is the fold of the log")
        hold_same(timeline_of(self.fight).at(entry), from_nothing, "snapshot plus tail is the whole fold")

    def check_past(self, entry: int) -> None:
        then, past = map(_without_the_rules, (self.shown[entry], self.fight.at(entry)))
        hold_same(past, then, f"at({entry}) is what was shown then")

    def check_whole_log(self) -> None:
        for entry in list(self.shown)[::-5]:
            self.check_past(entry)
        for frame in timeline_of(self.fight).frames():
            phase = frame.before.phase
            for event in frame.entry.events:
                if isinstance(event, ev.PhaseEntered):
                    hold(may_follow(phase, event.phase), f"the phase after {phase} is never {event.phase}")
                    phase = event.phase
        onlooker = Seat("onlooker", "spectator")
        hold(len(list(self.fight.entries(viewer=onlooker))) == self.status.entry, "anyone can read the log")
        self.must_accept("gm: close")
        found = audit.verify(self.log)
        hold(found.ok, f"the log verifies: {found.faults}")


def combat_of(fight: Fight) -> Combat:
    """The live state, as the referee holds it."""
    return fight._writer.catch_up().combat


def play_alone(status: Status) -> Status:
    """A status without what undo and redo do not take back."""
    prompts = tuple(replace(prompt, id="") for prompt in status.prompts)
    return replace(status, entry=0, prompts=prompts, disputes=(), can_redo=False)


def _without_the_rules(status: Status) -> Status:
    """As a past status has it: no legal values or terms of a roll, which its questions are worded from."""
    unasked: dict[str, Any] = {"question": "", "title": "", "detail": ""}
    unasked |= dict.fromkeys(("sealed", "takes_total", "has_natural"), False)
    prompts = [replace(p, options=tuple(Offer(o.name) for o in p.options), **unasked) for p in status.prompts]
    return replace(status, prompts=tuple(prompts), lists={}, out_of_turn=(), reminders=())
