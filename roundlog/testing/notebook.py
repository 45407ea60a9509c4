"""What the judge of a ruling writes down: each answer and die, and what it meant at the table.

A question is known as a person would know it: whose turn it is, which thing they are doing, which attack on
whom, and what the prompt says that it is for. The labels that the referee matches by are never read.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from roundlog.core.referee.procedure import AGENDA
from roundlog.core.referee.turns import is_common_move
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.projections.combat import Combat
from roundlog.projections.status import Status

ENDING = -1  # in place of a deed, for what is asked as a turn ends


class Question(NamedTuple):
    turn: tuple[int, str | None, int | None]  # the round, whose turn, and which of theirs
    deed: int  # how many things they have chosen to do in it
    purpose: str
    fighter: str
    reactor: str = ""  # whose actions out of turn are under way, each cutting into the one before
    others: frozenset[str] = frozenset()
    attacks: int = 0  # how many have been rolled for that deed or reaction
    at_them: int = 0
    option: str = ""
    cause: str = ""
    dice: tuple[int, ...] = ()
    for_the_gm: bool = False
    side: str = ""  # if it is rolled for a whole side


class Jotting(NamedTuple):
    """Something that was said or rolled, the question that the table was at, and how things stood."""

    question: Question
    said: ev.Input
    combat: Combat
    status: Status
    loose: bool = False  # the choice that it followed from has been changed
    orphaned: bool = False  # that choice has become impossible, and no other has wanted its dice yet
    same_deed: bool = False  # that choice was only an answer to the deed, such as a counterspell

    @property
    def puts_off(self) -> bool:
        """The turn then begins afresh, even if nobody has had a say meanwhile."""
        return isinstance(self.said, ev.Decided) and self.said.option != "act" and is_common_move(self.said)

    @property
    def cuts_in(self) -> bool:
        return isinstance(self.said, ev.Decided) and bool(self.said.interrupts)

    @property
    def begins(self) -> str | None:
        """The `reactor` of what follows, if this is an action out of turn."""
        return (
            f"{self.question.reactor} {getattr(self.said, 'fighter', '')}".strip() if self.cuts_in else None
        )

    def belongs_to(self, asked: Question) -> bool:
        """Whether it was for that question, or for another part of the same roll."""
        was = self.question
        if self.orphaned or (was.turn, was.deed, was.purpose) != (asked.turn, asked.deed, asked.purpose):
            return False
        if isinstance(self.said, ev.Intervened):
            return was.attacks <= asked.attacks
        if (was.for_the_gm, was.reactor) != (asked.for_the_gm, asked.reactor):
            return False
        if not self.cuts_in and bool(was.dice) != bool(asked.dice):
            return False
        if self.cuts_in and was.dice and not self.loose and was.cause != asked.cause:
            return False  # it cut into another part of that roll
        is_particular = self.same_deed and was.purpose in ("save", "spell") if self.loose else not was.dice
        if is_particular and not self.cuts_in and was.cause != asked.cause:
            return False  # resisting one spell says nothing of another
        if self.loose:
            cuts_in = self.cuts_in and (not self.same_deed or was.cause == asked.cause)  # whoever rolls now
            is_theirs = was.for_the_gm or cuts_in or was.fighter == asked.fighter
            return is_theirs and was.attacks == asked.attacks
        same_foes = not (was.others and asked.others) or not was.others.isdisjoint(asked.others)
        # An action cuts in whoever is being asked, and anyone may roll for their side.
        same_moment = self.cuts_in or (was.side or was.fighter) == (asked.side or asked.fighter)
        return same_foes and same_moment and (was.option, was.at_them) == (asked.option, asked.at_them)

    def followed_from(self, choice: Question) -> bool:
        """Whether it was asked for the same deed, or for the same round if the choice was declared ahead."""
        asked = self.question
        if (
            isinstance(self.said, ev.Intervened)
            or asked.purpose == "turn"
            or asked.for_the_gm
            or choice.for_the_gm
        ):
            return False
        if choice.turn[1] is None:
            return asked.turn[0] == choice.turn[0] and choice.fighter in (asked.turn[1], asked.fighter)
        if choice.purpose != "turn" and asked.purpose == "damage" and not asked.attacks:
            return False  # a dart is still for its own target, whatever is answered to another
        deed = choice.deed + (choice.purpose == "turn")
        return (asked.turn, asked.deed, asked.reactor) == (choice.turn, deed, choice.reactor)


class Customs(NamedTuple):
    """What the judge must know of a rule system."""

    closes: bool  # whether it does anything as a turn ends
    for_sides: frozenset[str]  # the steps that one fighter rolls for their side


def question_at(
    prompt: ev.Prompted, combat: Combat, notebook: Sequence[Jotting], customs: Customs
) -> Question:
    turn, waiting = (
        (combat.round, combat.turn, combat.turns.get(combat.turn or "")),
        combat.facts.get(AGENDA, ()),
    )
    in_the_turn = list(takewhile(lambda j: j.question.turn == turn and not j.puts_off, reversed(notebook)))
    deed = sum(
        isinstance(j.said, ev.Decided) and (j.said.fighter, j.said.purpose) == (combat.turn, "turn")
        for j in in_the_turn
    )
    if prompt.purpose == "turn":
        return Question(turn, deed, "turn", prompt.fighter)
    if customs.closes and combat.turn and not any(step.get("step") == "TurnClose" for step in waiting):
        deed = ENDING
    under_way = [step["by"] for step in waiting if step.get("step") == "BackToPrompt"]
    reactor, actor = " ".join(under_way), under_way[-1] if under_way else combat.turn
    named = list(_named_in(prompt.step, combat))
    # Whoever is asked is their own target if the step names them again, and nobody else.
    others = frozenset(named) - {prompt.fighter} or frozenset(named[1:])
    if reactor:
        in_the_turn = list(takewhile(lambda j: j.begins != reactor, in_the_turn))
    attacks = [
        asked.others
        for asked, said, *_ in in_the_turn
        if isinstance(said, ev.Rolled) and not asked.for_the_gm
        if (asked.deed, asked.reactor, asked.fighter, asked.purpose) == (deed, reactor, actor, "attack")
    ]
    them = (others | {prompt.fighter}) - {actor}
    at_them = sum(bool(not targets or not them or targets & them) for targets in attacks)
    for_the_gm = is_aside(prompt.action)
    option = "" if for_the_gm or reactor or deed == ENDING else combat.deed
    side = combat.fighters[prompt.fighter].side if prompt.step["step"] in customs.for_sides else ""
    about = option, prompt.context.text if prompt.context else "", prompt.dice, for_the_gm, side
    return Question(
        turn, deed, prompt.purpose, prompt.fighter, reactor, others, len(attacks), at_them, *about
    )


def _named_in(stored: object, combat: Combat, depth: int = 0) -> Iterator[str]:
    """The fighters among a step's fields, alone or in a list."""
    if isinstance(stored, str) and stored in combat.fighters:
        yield stored
    elif isinstance(stored, list | tuple) or (isinstance(stored, dict) and not depth):
        for each in stored.values() if isinstance(stored, dict) else stored:
            yield from _named_in(each, combat, depth + 1)
