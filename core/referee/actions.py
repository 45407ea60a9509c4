"""What a question is asked for. Old answers and faces are matched by this *action*, never by position.

    round:fighter:n.d.a.t:option:others   in that fighter's nth turn of the round, after d choices of what
                                          to do, the last being `option`, and a attack rolls for that one,
                                          t of them at `others`
    round::0.0.0.0::others                in that round, before its first turn
    gm:entry                              called for by the GM's word in that entry

`others` are the ids of whoever else the step involves. Format 1 has `n` alone, which fits any `d.a.t`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat

_ANY = "*"
_ASIDE = re.compile(r"gm:[0-9]{1,12}(:\*)?")
_IN_PLAY = re.compile(r"([0-9]{1,12}):([^:]*):([0-9]{1,12}(?:\.[0-9]{1,12}){0,3}):(.*):([^:]*)", re.DOTALL)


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
    """One that is no aside."""

    turn: Turn
    option: str
    others: str
    deed: int | None = None
    attacks: int = 0
    at_them: int = 0

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(action: str) -> "Action":
        if not (parts := _IN_PLAY.fullmatch(action)):
            raise Refusal("damaged_log", "An event does not say which turn it is of.", "Go back to a backup.")
        round, fighter, counts, option, others = parts.groups()
        nth, *within = map(int, counts.split("."))
        return Action(Turn(int(round), fighter, nth), option, others, *within)

    def __str__(self) -> str:
        within = "" if self.deed is None else f".{self.deed}.{self.attacks}.{self.at_them}"
        return "{}:{}:{}".format(*self.turn) + f"{within}:{self.option}:{self.others}"

    def has_passed(self, combat: Combat) -> bool:
        if self.deed is not None and self.deed < combat.deeds and self.turn == Turn.now(combat):
            return True
        return self.turn.has_passed(combat)


def is_action(text: str) -> bool:
    return bool(_IN_PLAY.fullmatch(text) or _ASIDE.fullmatch(text))


def action_now(combat: Combat, involved: Sequence[str] = (), *, choosing: bool = False) -> str:
    """For a question to the first of those `involved`. `choosing` what to do begins a new deed."""
    turn = combat.turn or ""
    deed, aimed = ("", ()) if choosing else (combat.deed, combat.aimed)
    at_them = len(aimed)
    if at_them and (them := set(involved) - {turn}):
        at_them = sum(not targets or not them.isdisjoint(targets.split(",")) for targets in aimed)
    within = f".{combat.deeds}.{len(aimed)}.{at_them}"
    return f"{combat.round}:{turn}:{combat.turns.get(turn, 0)}{within}:{deed}:{','.join(involved[1:])}"


def loosened(action: str) -> str:
    """The same action, whatever is chosen for it and whoever that is aimed at."""
    if is_aside(action):
        return action if is_loose_aside(action) else f"{action}:{_ANY}"
    return str(Action.of(action)._replace(option=_ANY, others=_ANY))


def is_loose_aside(action: str) -> bool:
    return action.endswith(_ANY) and is_aside(action)


def fits(old: str, asked: str) -> bool:
    if old == asked:
        return True
    if is_aside(old) or is_aside(asked):
        return old == f"{asked}:{_ANY}"
    was, now = Action.of(old), Action.of(asked)
    loose = was.option == _ANY
    if was.turn != now.turn or not (loose or (was.option, was.others) == (now.option, now.others)):
        return False
    if was.deed is None or now.deed is None:
        return True
    return was.deed == now.deed and (was.attacks == now.attacks if loose else was.at_them == now.at_them)
