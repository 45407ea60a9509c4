"""Rolls: drawn by the engine, typed in at the table, or carried over a ruling."""

from typing import Any, NamedTuple

from roundlog.core.dice import notation
from roundlog.core.dice.drawing import Dice, NoDice
from roundlog.core.kit import Fighter, Next, Result, Roll, Throw
from roundlog.core.kit.effects import DEFENCE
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
    extra: notation.Expression | None = None  # the modifiers' dice, which end the expression
    own: int = 0  # how many dice come before those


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
        is_a_deed = scene.combat.phase != "initiative" and not roll._plain
        if is_a_deed and scene.anyone_hidden() and not is_aside(call.action):
            self.questions.reveal(involved(roll))
        scene.emit(
            ev.Rolled(
                roll=kept_number or self.highest,
                fighter=roll.fighter.id,
                purpose=roll.purpose,
                action=call.action,
                notation=call.expression.text,
                dice=call.expression.dice,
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
        if not roll._plain:
            roll.fighter.spend_modifiers(roll.purpose)
            if target := self._target(roll):
                target.spend_modifiers(DEFENCE)
        return roll.rolled(result)

    def _old(self, call: _Call) -> ev.Rolled | None:
        carry, roll = self.questions.carry, call.roll
        if not carry.inputs:
            return None
        return carry.matching(ev.Rolled, call.action, roll.fighter.id, roll.purpose, call.expression.dice)

    def _call(self, roll: Roll, action: str, prompt: int = 0) -> _Call:
        throw = roll.throw()
        expression, bonuses = notation.parse(throw.notation), throw.bonuses
        more = ""
        if not roll._plain and (modifiers := roll.fighter._modifiers(roll.purpose)):
            more = "".join([_term(each.dice) for each in modifiers])
            bonuses += tuple(ev.Bonus(each.name, each.plus) for each in modifiers if each.plus)
            if not roll.stepped and (steps := roll.fighter.steps(roll.purpose)):
                expression = notation.stepped(expression, steps, self.scene.rules.ladder)
        # Only the rule system knows the number to reach, so raising it is done by lowering the attack.
        if (target := self._target(roll)) and (guards := target._modifiers(DEFENCE)):
            bonuses += tuple(ev.Bonus(each.name, -each.plus, target.id) for each in guards if each.plus)
            more += "".join([_term(each.dice, negated=True) for each in guards])
        if not more:
            return _Call(roll, expression, bonuses, action, prompt)
        whole, extra = notation.parse(expression.text + more), notation.parse(f"0{more}")
        return _Call(roll, whole, bonuses, action, prompt, extra, len(expression.dice))

    def _target(self, roll: Roll) -> Fighter[Any] | None:
        """Of an attack, if there are modifiers on them: the second fighter among its fields."""
        if roll.purpose != "attack" or len(fighters := involved(roll)) < 2:
            return None
        target = fighters[1]
        return (
            target
            if self.scene.combat.fighters[target.id].modifiers and not self.scene.rolls_defence
            else None
        )

    def _is_the_engines(self, roll: Roll) -> bool:
        if isinstance(roll, FreeRoll) and roll.secret:
            return True  # asking the player to roll would give it away
        return self.scene.combat.fighters[roll.fighter.id].dice == "engine"


def _result(call: _Call, faces: tuple[int, ...]) -> Result:
    total = natural = call.expression.total(faces)
    for bonus in call.bonuses:
        total += bonus.value
    dice = call.expression.dice
    if call.extra is None:
        return Result(total, faces, dice, natural)
    # Rules turn on their own dice, as with a natural 20, so they are not shown a modifier's.
    start, end = call.own, call.own + len(call.extra.dice)
    natural -= call.extra.total(faces[start:end])
    return Result(total, faces[:start] + faces[end:], dice[:start] + dice[end:], natural)


def _term(dice: str, *, negated: bool = False) -> str:
    """A modifier's signed dice, ready to go on the end of an expression."""
    if not dice:
        return ""
    sign, rest = "-" if (dice[0] == "-") != negated else "+", dice[1:]
    return sign + (rest if rest.isalnum() else f"({rest})")
