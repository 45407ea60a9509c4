"""Rolls: drawn by the engine, typed in at the table, or carried over a ruling."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.dice.drawing import Dice, NoDice
from roundlog.core.kit import Fighter, Next, Result, Roll, Throw
from roundlog.core.kit.effects import DEFENCE
from roundlog.core.referee.actions import is_aside
from roundlog.core.referee.carry import awaits_faces
from roundlog.core.referee.questions import Asked, Questions, involved
from roundlog.events import vocabulary as ev
from roundlog.projections.questions import Throwing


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
    old: ev.Rolled | None = None  # what a ruling carries for it, which may have been with other dice

    @property
    def same(self) -> ev.Rolled | None:
        return self.old if self.old and self.old.dice == self.expression.dice else None

    @property
    def shown(self) -> tuple[int, ...]:
        """The faces that stand while the dice of a ruling's bonus are rolled."""
        return self.same.faces if self.same and awaits_faces(self.same) else ()

    @property
    def asked(self) -> tuple[int, ...]:
        return self.expression.dice[len(self.shown) :]


class _Fall(NamedTuple):
    """How the dice fell, and on whose word."""

    faces: tuple[int, ...]
    source: ev.Source
    draw: int | None = None
    kept: tuple[int, ...] = ()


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
        if not call.expression.dice:  # such as a fixed amount of damage
            return self._conclude(roll, _result(call, ()))
        if self._is_the_engines(roll):
            if (old := call.same) and not awaits_faces(old):
                if not self.questions.waits_for_a_word(old):
                    return self._carried(call, old)
            elif fall := self._draw(call):
                return self._fresh(call, fall)
        self.questions.open(Asked(roll, {}), action, call.asked)
        return None

    def throwing(self, roll: Roll, action: str) -> Throwing:
        call = self._thrown(roll, action, 0, None)
        return Throwing(call.expression.text, call.bonuses)

    def is_unchanged(self, prompt: ev.Prompted, roll: Roll) -> bool:
        """Whether asking again would open this same prompt."""
        return not self._is_the_engines(roll) and self._call(roll, prompt.action).asked == prompt.dice

    def answer(self, roll: Roll, prompt: ev.Prompted, faces: tuple[int, ...] | None) -> Next:
        """With faces from the table, or with None for the engine's."""
        call = self._call(roll, prompt.action, prompt.prompt)
        if faces is None:
            fall = self._draw(call)
            return self._fresh(call, fall) if fall else None
        notation.check_faces(call.asked, faces)
        return self._fresh(call, _Fall(call.shown + faces, "table", kept=tuple(range(len(call.shown)))))

    def carry_over(self, roll: Roll, prompt: ev.Prompted, old: ev.Rolled) -> Next:
        return self._carried(self._thrown(roll, prompt.action, prompt.prompt, old), old)

    def _draw(self, call: _Call) -> _Fall | None:
        """Where a ruling has changed a roll's dice, no new die is drawn for which an old one will do."""
        dice, old = call.expression.dice, call.old
        if old is None or (call.same and not call.shown):
            drawn = self.dice.draw(dice)
            return _Fall(drawn[0], "engine", drawn[1]) if drawn else None
        spare, kept = list(zip(old.dice, old.faces, strict=False)), dict[int, int]()
        for place, sides in enumerate(dice):
            if fitting := next((each for each in spare if each[0] == sides), None):
                spare.remove(fitting)
                kept[place] = fitting[1]
        if len(kept) == len(dice):
            return _Fall(tuple(kept.values()), old.source, kept=tuple(kept))
        if (
            drawn := self.dice.draw([sides for place, sides in enumerate(dice) if place not in kept])
        ) is None:
            return None
        faces = list(drawn[0])
        for place, face in kept.items():
            faces.insert(place, face)
        return _Fall(tuple(faces), "engine", drawn[1], tuple(kept))

    def _carried(self, call: _Call, old: ev.Rolled) -> Next:
        self.questions.carry.use(old)
        return self._record(call, _Fall(old.faces, old.source, old.draw, old.kept), old)

    def _fresh(self, call: _Call, fall: _Fall) -> Next:
        """New faces. They are a reroll's if one was waiting, and otherwise oust any old ones."""
        old = call.old if fall.kept else call.same
        if old and awaits_faces(old):
            self.questions.carry.use(old)
        elif old:
            self.questions.carry.drop(old)
            old = replace(old, roll=0, replaces=old.roll) if fall.kept else None
        return self._record(call, fall, old)

    def _record(self, call: _Call, fall: _Fall, old: ev.Rolled | None) -> Next:
        scene, roll, result = self.scene, call.roll, _result(call, fall.faces)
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
                faces=fall.faces,
                total=result.total,
                source=fall.source,
                bonuses=call.bonuses,
                draw=fall.draw,
                prompt=call.prompt,
                secret=isinstance(roll, FreeRoll) and roll.secret,
                carried=bool(kept_number),
                replaces=old.replaces if old else None,
                first=old.first if old else None,
                granted=call.old.granted if call.old else (),
                kept=fall.kept,
            )
        )
        return self._conclude(roll, result)

    def _conclude(self, roll: Roll, result: Result) -> Next:
        if not roll._plain:
            roll.fighter.spend_modifiers(roll.purpose)
            if target := self._target(roll):
                target.spend_modifiers(DEFENCE)
        return roll.rolled(result)

    def _call(self, roll: Roll, action: str, prompt: int = 0) -> _Call:
        carry, others = self.questions.carry, []
        for old in carry.matching(ev.Rolled, action, roll.fighter.id, roll.purpose) if carry.inputs else ():
            if (call := self._thrown(roll, action, prompt, old)).same:
                return call
            others.append(call)
        if len(others) == 1 and self.scene.format > 1:
            return others[0]
        return self._thrown(roll, action, prompt, None)

    def _thrown(self, roll: Roll, action: str, prompt: int, old: ev.Rolled | None) -> _Call:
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
        if old and old.granted:
            bonuses += tuple(ev.Bonus(each.name, each.plus) for each in old.granted if each.plus)
            more += "".join([_term(each.dice) for each in old.granted])
        if not more:
            return _Call(roll, expression, bonuses, action, prompt, old=old)
        whole, extra = notation.parse(expression.text + more), notation.parse(f"0{more}")
        return _Call(roll, whole, bonuses, action, prompt, extra, len(expression.dice), old)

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
