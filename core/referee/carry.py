"""Carrying later play over a ruling: which old answer, faces or word comes next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from roundlog.core.referee.actions import (
    CLOSING,
    Action,
    Turn,
    deed_beside,
    fits,
    followed_from,
    is_loose_aside,
    loosened,
    reactor_within,
    renumbered,
    set_aside,
)
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import aside, is_aside
from roundlog.events.purposes import serves
from roundlog.projections.combat import Combat
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.open_prompts import awaits_faces

A = TypeVar("A", ev.Decided, ev.Rolled)


class Amendment(NamedTuple):
    """The one input that is new. If it cannot be played it is refused, where later play would be dropped."""

    input: ev.Input
    answer: cmd.Answer | None = None  # for a decision: as typed, since only the decision can make sense of it


def inputs_among(events: Iterable[ev.AnyEvent]) -> list[ev.Input]:
    """What people, tactics and dice put in. The rules work out the rest."""
    return [
        event
        for event in events
        if isinstance(event, ev.Rolled | ev.Intervened)
        or (isinstance(event, ev.Decided) and event.automatic != "only")
    ]


class Carry:
    """The later play that is still to be used, oldest first."""

    def __init__(self, inputs: Iterable[ev.Input], amendment: Amendment | None = None) -> None:
        self.inputs = list(inputs)
        self.dropped: list[ev.Input] = []
        self.amendment = amendment

    def matching(self, kind: type[A], action: str, fighter: str, purpose: str) -> Iterator[A]:
        for old in self.inputs:
            if serves(old.purpose, purpose) and isinstance(old, kind) and _was_for(old, action, fighter):
                yield old
            elif _begins_another_reaction(old, action):
                return

    def is_behind_a_word(self, old: ev.Input) -> bool:
        """Then even what is automatic must be asked for, so that a word or a reaction has its prompt."""
        for each in self.inputs:
            if each is old:
                break
            if isinstance(each, ev.Intervened) or (_cuts_in(each) and each.action == old.action):
                return True
        return False

    def has_a_word_for(self, purpose: str, combat: Combat) -> bool:
        """Whether the GM's next word was given at such a question, and so may yet do away with it."""
        word = next((each for each in self.inputs if isinstance(each, ev.Intervened)), None)
        return word is not None and word.purpose == purpose and _is_its_moment(word, combat)

    def next_for(self, combat: Combat) -> tuple[ev.Prompted | None, ev.Input] | None:
        """What to play now: an answer to an open prompt, or else the GM's next word if its time has come."""
        prompts: dict[str, list[ev.Prompted]] = {}
        for each in reversed(combat.prompts.values()):
            prompts.setdefault(each.fighter, []).append(each)
        called_for = any(is_aside(each.action) for each in combat.prompts.values())
        for place, old in enumerate(self.inputs):
            if _cuts_in(old) and any(
                _begins_another_reaction(old, p.action) for p in combat.prompts.values()
            ):
                return None  # what follows is not for the reaction that is under way
            # What the GM's word now calls for may change all that came after it.
            waits = called_for and old.first and not old.first.early and not is_aside(old.action)
            if isinstance(old, ev.Intervened):
                if waits or _may_yet_be_called(old, islice(self.inputs, place), combat):
                    return None
                later = self.inputs[place + 1 :]
                due = _is_due(old, combat) or any(_answered_by(each, prompts) for each in later)
                return (None, old) if due else None
            if not waits and (prompt := _answered_by(old, prompts) or self._partly_answered_by(old, prompts)):
                # Nothing gets in ahead of a roll that lacks faces: what follows goes by how the dice came in.
                return None if awaits_faces(old) and _answered_by(old, prompts) else (prompt, old)
        return None

    def _partly_answered_by(self, old: ev.Input, prompts: dict[str, list[ev.Prompted]]) -> ev.Prompted | None:
        """A prompt for this roll with other real dice, of which it has some. Format 1 asked for all again."""
        if not isinstance(old, ev.Rolled) or old.first is None:
            return None
        thrown = set(old.dice[: len(old.faces)])
        for prompt in _open_for(old, prompts):
            if not prompt.begun and thrown.intersection(prompt.dice):
                rivals = self.matching(ev.Rolled, prompt.action, prompt.fighter, prompt.purpose)
                return None if any(_answered_by(each, prompts) for each in rivals) else prompt
        return None

    def word_is_overdue(self, combat: Combat) -> bool:
        """Whether play has gone past the GM's next word and all before it, with no prompt to stop at."""
        for old in self.inputs:
            if not is_aside(old.action) and not Action.of(old.action).turn.has_passed(combat):
                return False
            if isinstance(old, ev.Intervened):
                return True
        return False

    def is_amendment(self, old: ev.Input) -> bool:
        return self.amendment is not None and old is self.amendment.input

    def answer_for(self, old: ev.Decided) -> cmd.Answer:
        amended = self.amendment.answer if self.amendment and self.is_amendment(old) else None
        return amended or cmd.Answer(old.fighter, old.option, old.values)

    def use(self, old: ev.Input) -> None:
        del self.inputs[next(place for place, each in enumerate(self.inputs) if each is old)]

    def drop(self, old: ev.Input) -> None:
        self.use(old)
        self.dropped.append(old)

    def drop_choice(self, choice: ev.Decided) -> None:
        """One that is no longer legal. Its dice wait for whatever its fighter chooses instead.

        With no dice of its own it just falls away, or a new choice would get fresh dice for the next deed.
        """
        at = next(place for place, each in enumerate(self.inputs) if each is choice) + 1
        if _only_leads_up_to_rolls(choice, self.inputs[at:]):
            self.inputs[at:] = renumbered(self.inputs[at:], choice, by=-1)
        elif not is_aside(choice.action) and (choice.purpose == "turn" or choice.sealed):
            free = set_aside if Action.of(choice.action).turn.fighter else loosened
            self.inputs = freeing_what_followed(choice, self.inputs, free)
        self.drop(choice)

    def take_up_dice(self, action: str, fighter: str, purpose: str) -> None:
        """If a deed has no die for this roll, give it those of the first dropped choice that has."""
        if is_aside(action) or any(self.matching(ev.Rolled, action, fighter, purpose)):
            return
        now, lost = Action.of(action), None

        def moved(old: ev.Input) -> ev.Input:
            return replace(old, action=loosened(str(Action.of(old.action)._replace(deed=now.deed))))

        def deed_of(old: ev.Input) -> int | None:
            was = None if is_aside(old.action) else Action.of(old.action)
            return was.deed if was and was.is_set_aside and was.turn == now.turn else None

        if now.attacks == 0 and not now.reactor and now.deed != CLOSING:
            rolls = (old for old in self.inputs if isinstance(old, ev.Rolled) and deed_of(old) is not None)
            own = (old for old in rolls if (old.fighter, old.purpose) == (fighter, purpose))
            lost = next((deed_of(old) for old in own if fits(moved(old).action, action)), None)
        if lost is not None:
            self.inputs = [moved(old) if deed_of(old) == lost else old for old in self.inputs]

    def hand_over(self, action: str, fighter: str, purpose: str, combat: Combat) -> None:
        """A side keeps its dice when a ruling changes who rolls for it."""
        side = combat.fighters[fighter].side
        allies = {id for id, each in combat.fighters.items() if each.side == side and id != fighter}

        def is_an_allys(old: ev.Rolled) -> bool:
            return old.fighter in allies and old.purpose == purpose and fits(old.action, action)

        self.inputs = [
            replace(old, fighter=fighter) if isinstance(old, ev.Rolled) and is_an_allys(old) else old
            for old in self.inputs
        ]

    def drop_earlier_reaction(self, choice: ev.Decided) -> None:
        """What is left of a fighter's last action out of turn is not for their next.

        One whose moment never came goes too, or it would stand between the next and its dice.
        """
        for old in list(takewhile(lambda old: old is not choice, self.inputs)):
            if _cut_in_alike(old, choice) if _cuts_in(old) else followed_from(choice, old):
                self.drop(old)

    def numbers_its_attacks(self, choice: ev.Decided) -> bool:
        return any(followed_from(choice, old) and Action.of(old.action).number for old in self.inputs)

    def supersede(self, old: ev.Rolled, stand_in: ev.Rolled) -> None:
        self.inputs = [stand_in if each is old else each for each in self.inputs]
        self.dropped += [old] if old.roll else []

    def move_tick(self, bearer: str, effect: ev.Condition, word: str, combat: Combat) -> None:
        """A new effect ticks with its `word` or at its bearer's next go, and a ruling can change which."""
        go = Turn(combat.round, bearer, combat.turns.get(bearer, 0))
        if effect.ticked != combat.round:
            was, due = word, _start_of(go._replace(nth=go.nth + 1))
        elif _is_choosing(_start_of(go), combat):
            was, due = _start_of(go), word
        else:
            return
        ticks = self.matching(ev.Rolled, was, bearer, effect.name)
        moved = {id(old) for old in ticks if old.fighter == bearer}
        self.inputs = [replace(old, action=due) if id(old) in moved else old for old in self.inputs]

    def drop_what_has_passed(self, combat: Combat) -> None:
        def is_left_over(old: ev.Input) -> bool:
            return _began_the_open_turn(old, combat) or _is_of_the_finished_deed(old, combat)

        kept = list(dropwhile(is_left_over, self._still_wanted(combat)))
        wanted = set(map(id, kept))
        self.dropped += [old for old in self.inputs if id(old) not in wanted]
        self.inputs = kept

    def _still_wanted(self, combat: Combat) -> Iterator[ev.Input]:
        open_actions = {prompt.action for prompt in combat.prompts.values()}
        words = {aside(old.entry) for old in self.inputs if isinstance(old, ev.Intervened)}
        asides = words | set(filter(is_aside, open_actions))
        behind_a_word = False
        for place, old in enumerate(self.inputs):
            behind_a_word |= isinstance(old, ev.Intervened)
            if isinstance(old, ev.Intervened) or old.action in open_actions:
                yield old
            elif is_aside(old.action):
                if any(fits(old.action, action) for action in asides):
                    yield old
            elif behind_a_word and old.first and Action.of(old.action).turn.is_yet_to_begin(combat):
                yield old  # that word may be what gives them a place in this round
            elif _may_yet_be_called(old, islice(self.inputs, place), combat):
                yield old
            elif (action := Action.of(old.action)).has_passed(combat):
                continue
            elif old.purpose == "initiative" and action.turn.round > combat.round:
                yield old  # it may be a side's, which outlives whoever rolled it
            else:
                # Only the GM's word could bring back, for a later round, someone who has lost their place.
                fighter = combat.fighters.get(action.turn.fighter or old.fighter)
                has_a_place = fighter is not None and fighter.status in ("up", *combat.opened.keep_place)
                if words or has_a_place or action.turn == Turn.now(combat):  # others may still act in it
                    yield old


def freeing_what_followed(
    choice: ev.Decided | ev.Intervened, inputs: Sequence[ev.Input], free: Callable[[str], str] = loosened
) -> list[ev.Input]:
    """Let what followed from one of these inputs serve another in its place, whoever that is aimed at."""
    at = next(place for place, each in enumerate(inputs) if each is choice) + 1
    later = [
        replace(old, action=free(old.action)) if followed_from(choice, old) else old for old in inputs[at:]
    ]
    return [*inputs[:at], *later]


def _only_leads_up_to_rolls(choice: ev.Decided, later: Sequence[ev.Input]) -> bool:
    """Whether nothing followed from a deed, such as standing up, but a later deed of its turn has dice."""
    own = deed_beside(choice, choice)
    later = [old for old in later if not isinstance(old, ev.Rolled) or old.dice]  # a bare number is no die
    if own is None or any(followed_from(choice, old) for old in later):
        return False
    return any(isinstance(old, ev.Rolled) and (deed_beside(choice, old) or 0) > own + 1 for old in later)


def _may_yet_be_called(old: ev.Input, earlier: Iterable[ev.Input], combat: Combat) -> bool:
    """Whether it is of the turn of a creature that the open deed, or one that is held, may still summon."""
    if is_aside(old.action):
        return False
    turn, prompts = Action.of(old.action).turn, combat.prompts.values()
    if not turn.fighter or turn.round < combat.round:
        return False
    if turn.fighter in combat.fighters:
        return any((p.fighter, p.purpose) == (turn.fighter, "initiative") for p in prompts)

    def is_to_come(choice: ev.Input) -> bool:
        was = Action.of(choice.action)
        return was.turn.fighter in combat.fighters and not was.has_passed(combat)

    choices = (each for each in earlier if isinstance(each, ev.Decided) and not is_aside(each.action))
    return any(p.purpose != "turn" for p in prompts) or any(map(is_to_come, choices))


def _cuts_in(old: ev.Input) -> bool:
    return isinstance(old, ev.Decided) and bool(old.interrupts)


def _cut_in_alike(one: ev.Input, other: ev.Decided) -> bool:
    """Whether one fighter's two actions out of turn are known by the same name."""
    was, now = Action.of(one.action), Action.of(other.action)
    is_theirs = isinstance(one, ev.Decided) and one.fighter == other.fighter
    names = {reactor_within(each.reactor, other.fighter) for each in (was, now)}
    return is_theirs and was.turn == now.turn and len(names) == 1


def _begins_another_reaction(old: ev.Input, action: str) -> bool:
    """Whether it is a further action out of turn, by the fighter whose present one `action` belongs to."""
    if not (isinstance(old, ev.Decided) and old.interrupts) or is_aside(action):
        return False
    was, now = Action.of(old.action), Action.of(action)
    return was.turn == now.turn and now.reactor == reactor_within(was.reactor, old.fighter)


def _start_of(turn: Turn) -> str:
    return str(Action(turn, option="", others="", deed=0))


def _began_the_open_turn(old: ev.Input, combat: Combat) -> bool:
    """Such as an effect's tick, which is past once its bearer is asked what to do. Format 1 held on to it."""
    if not (isinstance(old, ev.Rolled) and old.first and combat.turn):
        return False
    return _is_choosing(old.action, combat)


def _is_of_the_finished_deed(old: ev.Input, combat: Combat) -> bool:
    """Such as the damage of what is now a miss, which is past once its fighter is asked what to do next."""
    if isinstance(old, ev.Intervened) or is_aside(old.action) or old.purpose == "turn" or _cuts_in(old):
        return False
    was = Action.of(old.action)
    if not (was.deed and was.option) or was.reactor or was.is_set_aside:
        return False
    return _is_choosing(str(Action(was.turn, option="", others="", deed=was.deed)), combat)


def _is_choosing(action: str, combat: Combat) -> bool:
    return any((p.purpose, p.action) == ("turn", action) for p in combat.prompts.values())


def _asked_for(old: ev.Rolled) -> tuple[int, ...]:
    return old.dice[len(old.faces) :] if awaits_faces(old) else as_written(old.dice, old)


def _was_for(old: ev.Decided | ev.Rolled, action: str, fighter: str) -> bool:
    return (old.fighter == fighter or is_loose_aside(old.action)) and fits(old.action, action)


def _answered_by(old: ev.Input, prompts: dict[str, list[ev.Prompted]]) -> ev.Prompted | None:
    if isinstance(old, ev.Intervened):
        return None
    if isinstance(old, ev.Decided) and old.interrupts:
        cut = (p for own in prompts.values() for p in own if p.purpose == old.interrupts)
        return next((prompt for prompt in cut if fits(old.action, prompt.action)), None)
    dice = () if isinstance(old, ev.Decided) else _asked_for(old)
    for prompt in _open_for(old, prompts):
        if (prompt.begun.dice if prompt.begun else prompt.dice) == dice:
            return prompt
    return None


def _open_for(old: ev.Decided | ev.Rolled, prompts: dict[str, list[ev.Prompted]]) -> Iterator[ev.Prompted]:
    for fighter in prompts if is_loose_aside(old.action) else (old.fighter,):
        for prompt in prompts.get(fighter, ()):
            if serves(old.purpose, prompt.purpose) and fits(old.action, prompt.action):
                yield prompt


def _is_due(word: ev.Intervened, combat: Combat) -> bool:
    if not combat.prompts or Action.of(word.action).has_passed(combat):
        return True
    return any(p.purpose == word.purpose for p in combat.prompts.values()) and _is_its_moment(word, combat)


def _is_its_moment(word: ev.Intervened, combat: Combat) -> bool:
    given = Action.of(word.action)
    if given.turn != Turn.now(combat):
        return False
    if given.deed is None:
        return True
    # Whether an earlier attack was rolled at all may have changed, so a choice goes by its deed alone.
    return given.deed == combat.deeds and (word.purpose == "turn" or given.attacks <= len(combat.aimed))
