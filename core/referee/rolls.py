"""Rolls: drawn by the engine, typed in at the table, or carried over a ruling."""

from typing import Any, NamedTuple

from roundlog.core.dice import notation
from roundlog.core.dice.drawing import Dice, NoDice
from roundlog.core.kit import Fighter, Next, Result, Roll, Throw
from roundlog.core.referee.carry import awaits_faces, is_aside
from roundlog.core.referee.questions import Asked, Questions, involved
from roundlog.events import vocabulary as ev


class FreeRoll(Roll, frozen=True):
    """A roll that the GM called for. The GM reads the result."""

    fighter: Fighter[Any]
    notation: str
    label: str
    secret: bool = False

    @property
    def purpose(self) -> str:  # type: ignore[override]  # the GM names each one
        return self.label

    def throw(self) -> Throw:
        return Throw(self.notation)

    def rolled(self, result: Result) -> None:
        return None


class _Call(NamedTuple):
    """A roll that has been called for, with the GM's modifiers."""

    roll: Roll
    expression: notation.Expression
    bonuses: tuple[ev.Bonus, ...]
    action: str
    prompt: int


class Rolls:
    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        self.scene = questions.scene
        self.begin(NoDice(), 0)

    def begin(self, dice: Dice, highest: int) -> None:
        self.dice = dice
        self.highest = highest  # roll number

    def ask(self, roll: Roll, action: str) -> Next:
        call = self._call(roll, action)
        dice = call.expression.dice
        if not dice:  # such as a fixed amount of damage
            return self._conclude(roll, _result(call, ()))
        if self._is_the_engines(roll):
            if (old := self._old(call)) and old.faces:
                return self._carried(call, old)
            if drawn := self.dice.draw(dice):
                return self._fresh(call, *drawn)
        self.questions.open(Asked(roll, {}), action, dice)
        return None

    def is_unchanged(self, prompt: ev.Prompted, roll: Roll) -> bool:
        """Whether asking again would open this same prompt."""
        return not self._is_the_engines(roll) and self._call(roll, "").expression.dice == prompt.dice

    def answer(self, roll: Roll, prompt: ev.Prompted, faces: tuple[int, ...] | None) -> Next:
        """With faces from the table, or with None for the engine's."""
        call = self._call(roll, prompt.action, prompt.prompt)
        if faces is None:
            drawn = self.dice.draw(call.expression.dice)
            return self._fresh(call, *drawn) if drawn else None
        notation.check_faces(call.expression.dice, faces)
        return self._fresh(call, faces, None)

    def carry_over(self, roll: Roll, prompt: ev.Prompted, old: ev.Rolled) -> Next:
        return self._carried(self._call(roll, prompt.action, prompt.prompt), old)

    def _carried(self, call: _Call, old: ev.Rolled) -> Next:
        self.questions.carry.use(old)
        return self._record(call, old.faces, old.source, old.draw, old)

    def _fresh(self, call: _Call, faces: tuple[int, ...], draw: int | None) -> Next:
        """New faces. They are a reroll's if one was waiting, and otherwise oust any old ones."""
        old = self._old(call)
        if old and awaits_faces(old):
            self.questions.carry.use(old)
        elif old:
            self.questions.carry.drop(old)
            old = None
        return self._record(call, faces, "table" if draw is None else "engine", draw, old)

    def _record(
        self, call: _Call, faces: tuple[int, ...], source: ev.Source, draw: int | None, old: ev.Rolled | None
    ) -> Next:
        scene, roll, result = self.scene, call.roll, _result(call, faces)
        kept_number = old.roll if old else 0  # a replacement has none yet
        self.highest += not kept_number
        if scene.anyone_hidden() and scene.combat.phase != "initiative" and not is_aside(call.action):
            self.questions.reveal(involved(roll))
        scene.emit(
            ev.Rolled(
                roll=kept_number or self.highest,
                fighter=roll.fighter.id,
                purpose=roll.purpose,
                action=call.action,
                notation=call.expression.text,
                dice=result.dice,
                faces=faces,
                total=result.total,
                source=source,
                bonuses=call.bonuses,
                draw=draw,
                prompt=call.prompt,
                secret=isinstance(roll, FreeRoll) and roll.secret,
                carried=bool(kept_number),
                replaces=old.replaces if old else None,
            )
        )
        return self._conclude(roll, result)

    def _conclude(self, roll: Roll, result: Result) -> Next:
        roll.fighter.spend_modifiers(roll.purpose)
        return roll.rolled(result)

    def _old(self, call: _Call) -> ev.Rolled | None:
        carry, roll = self.questions.carry, call.roll
        if not carry.inputs:
            return None
        return carry.matching(ev.Rolled, call.action, roll.fighter.id, roll.purpose, call.expression.dice)

    def _call(self, roll: Roll, action: str, prompt: int = 0) -> _Call:
        throw = roll.throw()
        expression, bonuses = notation.parse(throw.notation), throw.bonuses
        if modifiers := roll.fighter._modifiers(roll.purpose):
            bonuses += tuple(ev.Bonus(each.name, each.plus) for each in modifiers if each.plus)
            if not roll.stepped and (steps := roll.fighter.steps(roll.purpose)):
                expression = notation.stepped(expression, steps, self.scene.rules.ladder)
        return _Call(roll, expression, bonuses, action, prompt)

    def _is_the_engines(self, roll: Roll) -> bool:
        if isinstance(roll, FreeRoll) and roll.secret:
            return True  # asking the player to roll would give it away
        return self.scene.combat.fighters[roll.fighter.id].dice == "engine"


def _result(call: _Call, faces: tuple[int, ...]) -> Result:
    total = natural = call.expression.total(faces)
    for bonus in call.bonuses:
        total += bonus.value
    return Result(total, faces, call.expression.dice, natural)
