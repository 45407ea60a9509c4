"""What a question is asked for. Old answers and faces are matched by this *action*, never by position.

    round:fighter:n.d.a.t#k/part:option:others   in that fighter's nth turn of the round
    round::0.0.0.0::others                       in that round, before its first turn
    gm:entry                                     called for by the GM's word in that entry

`d` counts the turn's deeds, which are its choices of what to do, and `option` is the latest. `#k` and `/part`
are the question's `attack_number` and `part`, if it has them. Without a number it goes by the count of attack
rolls: `a` for the deed so far, `t` of them at `others`, who are whoever else the step involves.

What closes a turn, such as a save against poison, is of no deed: its `d` is `CLOSING`. What belongs to an
action out of turn has `@` and its fighter's id for an option. Format 1 has `n` alone, which fits any deed.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.actions import ANY, SET_ASIDE, aside, is_aside
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat

CLOSING = 9999
_PUTTING_OFF = ("delay", "wait")  # the turn begins afresh after these, so they are no deed of it
_ASIDE = re.compile(r"gm:[0-9]{1,12}(:\*)?")
_IN_PLAY = re.compile(
    r"([0-9]{1,12}):([^:]*):([0-9]{1,12}(?:\.[0-9]{1,12}){0,3})(?:#([0-9]{1,12}))?(?:/([^:]*))?:(.*):([^:]*)",
    re.DOTALL,
)


class Turn(NamedTuple):
    """`fighter` is empty before the round's first turn."""

    round: int
    fighter: str
    nth: int

    @classmethod
    def now(cls, combat: Combat) -> "Turn":
        return cls(combat.round, combat.turn or "", combat.turns.get(combat.turn or "", 0))

    def has_passed(self, combat: Combat) -> bool:
        if combat.phase == "ended" or self.round != combat.round:
            return combat.phase == "ended" or self.round < combat.round
        if not self.fighter:
            return combat.turn is not None
        begun = combat.turns.get(self.fighter, 0)
        if begun == self.nth:
            return combat.turn != self.fighter
        return begun > self.nth or self.fighter not in combat.order

    def is_yet_to_begin(self, combat: Combat) -> bool:
        is_this_round = self.round == combat.round and combat.phase != "ended"
        return is_this_round and combat.turns.get(self.fighter, 0) < self.nth


class Action(NamedTuple):
    """The action that a question belongs to, leaving out what the GM has called for."""

    turn: Turn
    option: str
    others: str
    deed: int | None = None
    attacks: int = 0
    at_them: int = 0
    number: int | None = None
    part: str = ""

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(action: str) -> "Action":
        if not (parts := _IN_PLAY.fullmatch(action)):
            raise Refusal("damaged_log", "An event does not say which turn it is of.", "Go back to a backup.")
        round, fighter, counts, number, part, option, others = parts.groups()
        nth, *within = map(int, counts.split("."))
        attacks, at_them = [*within[1:], 0, 0][:2]
        turn, deed = Turn(int(round), fighter, nth), within[0] if within else None
        return Action(
            turn, option, others, deed, attacks, at_them, int(number) if number else None, part or ""
        )

    def __str__(self) -> str:
        within = "" if self.deed is None else f".{self.deed}.{self.attacks}.{self.at_them}"
        within += _label(self.number, self.part)
        return "{}:{}:{}".format(*self.turn) + f"{within}:{self.option}:{self.others}"

    @property
    def reactor(self) -> str:
        """Whose action out of turn it belongs to, if anyone's."""
        return self.option[1:] if self.option.startswith("@") else ""

    @property
    def is_loose(self) -> bool:
        return self.option == ANY or (self.others == ANY and bool(self.reactor))

    @property
    def is_set_aside(self) -> bool:
        return self.option == SET_ASIDE

    def has_passed(self, combat: Combat) -> bool:
        """What is set aside waits for the whole turn, whatever is done first."""
        if self.deed is not None and self.deed < combat.deeds and self.turn == Turn.now(combat):
            return not self.is_set_aside
        return self.turn.has_passed(combat)


def is_action(text: str) -> bool:
    return bool(_IN_PLAY.fullmatch(text) or _ASIDE.fullmatch(text))


def action_now(
    combat: Combat,
    involved: Sequence[str] = (),
    *,
    choosing: bool = False,
    closing: bool = False,
    reactor: str = "",
    number: int | None = None,
    part: str = "",
) -> str:
    """For a question to the first of those `involved`. `choosing` what to do begins a new deed."""
    turn, option = combat.turn or "", f"@{reactor}" if reactor else "" if choosing or closing else combat.deed
    aimed = () if choosing or closing or reactor else combat.aimed
    at_them = len(aimed)
    if at_them and (them := set(involved) - {turn}):
        at_them = sum(not targets or not them.isdisjoint(targets.split(",")) for targets in aimed)
    within = f".{CLOSING if closing else combat.deeds}.{len(aimed)}.{at_them}{_label(number, part)}"
    return f"{combat.round}:{turn}:{combat.turns.get(turn, 0)}{within}:{option}:{','.join(involved[1:])}"


def _label(number: int | None, part: str) -> str:
    return ("" if number is None else f"#{number}") + (part and f"/{part.replace(':', ' ')}")


def reactor_within(outer: str, fighter: str) -> str:
    """What a fighter's action out of turn is known by. One that cuts into their own has a `+` more."""
    return f"{outer}+" if outer.rstrip("+") == fighter else fighter


def loosened(action: str) -> str:
    """The same action, whatever is chosen for it and whoever that is aimed at. A reaction stays its own."""
    if is_aside(action):
        return action if is_loose_aside(action) else f"{action}:{ANY}"
    was = Action.of(action)
    return str(was._replace(option=was.option if was.reactor else ANY, others=ANY))


def set_aside(action: str) -> str:
    """One that fits no question until a deed takes it up."""
    return str(Action.of(action)._replace(option=SET_ASIDE))


def anywhere_in_its_turn(action: str) -> str:
    """For an action that an earlier engine wrote, whose counts and labels were not today's."""
    was = Action.of(action)
    return str(Action(was.turn, ANY, was.others))


def is_loose_aside(action: str) -> bool:
    return action.endswith(ANY) and is_aside(action)


def fits(old: str, asked: str) -> bool:
    """Whether something that was given for the `old` action serves the one that is `asked` now."""
    if old == asked:
        return True
    if is_aside(old) or is_aside(asked):
        return old == f"{asked}:{ANY}"
    was, now = Action.of(old), Action.of(asked)
    loose = was.is_loose and was.reactor in ("", now.reactor)
    if was.turn != now.turn or not (loose or (was.option, was.others) == (now.option, now.others)):
        return False
    if was.deed is None or now.deed is None:
        return was.others in (ANY, "", now.others) or not now.others
    if was.deed != now.deed:
        return False
    if was.number is not None and now.number is not None:
        return (was.number, was.part) == (now.number, now.part)
    if was.number == now.number and was.part != now.part:
        return False
    return was.attacks == now.attacks if loose else was.at_them == now.at_them


def followed_from(choice: ev.Decided | ev.Intervened, later: ev.Input) -> bool:
    """Whether a later answer or roll was asked for because of this choice or word."""
    if isinstance(later, ev.Intervened):
        return False
    if isinstance(choice, ev.Intervened):
        return later.action == aside(choice.entry)
    if is_aside(choice.action) or is_aside(later.action) or later.purpose == "turn":
        return False
    if isinstance(later, ev.Decided) and later.interrupts == "turn":
        return False
    chosen, asked = Action.of(choice.action), Action.of(later.action)
    if not chosen.turn.fighter:  # it was declared for the whole round
        is_theirs = choice.fighter in (asked.turn.fighter, later.fighter)
        return asked.turn.round == chosen.turn.round and is_theirs
    reactor = reactor_within(chosen.reactor, choice.fighter) if choice.interrupts else chosen.reactor
    if (asked.turn, asked.reactor) != (chosen.turn, reactor):
        return False
    if asked.is_loose and asked.deed is None and chosen.deed is not None:
        return False  # it may be of any deed in the turn, so it is not lost with this one
    return None in (chosen.deed, asked.deed) or asked.deed == (chosen.deed or 0) + (choice.purpose == "turn")


def deed_beside(choice: ev.Decided, other: ev.Input) -> int | None:
    """Which deed another input is of, if the choice is a deed and they are of the same turn."""
    if choice.purpose != "turn" or choice.option in _PUTTING_OFF:
        return None
    if is_aside(choice.action) or is_aside(other.action):
        return None
    turn, was = Action.of(choice.action).turn, Action.of(other.action)
    return was.deed if turn.fighter == choice.fighter and was.turn == turn and was.deed != CLOSING else None


def renumbered(later: Iterable[ev.Input], choice: ev.Decided, *, by: int) -> Iterator[ev.Input]:
    """What came after a choice in its turn, once that choice has been put in or taken out."""
    for old in later:
        if (deed := deed_beside(choice, old)) is not None:
            old = replace(old, action=str(Action.of(old.action)._replace(deed=max(deed + by, 0))))
        yield old
