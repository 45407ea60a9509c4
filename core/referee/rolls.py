"""Rolls: drawn by the engine, typed in at the table, or carried over a ruling."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.dice.drawing import Dice, NoDice, SplitDice
from roundlog.core.kit import Fighter, Next, Result, Roll, Throw
from roundlog.core.kit.effects import DEFENCE
from roundlog.core.kit.table import AmountRoll
from roundlog.core.referee import totals
from roundlog.core.referee.carry import Carry
from roundlog.core.referee.faces import Thrown, fits, get_faces, stand_in
from roundlog.core.referee.questions import Asked, Questions, involved
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import Refusal
from roundlog.projections.narration.questions import RollTerms
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.open_prompts import awaits_faces

_new_result: Callable[[tuple[Any, ...]], Result] = partial(tuple.__new__, Result)  # twice as fast as a call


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


class _Call(Struct):
    """A roll that has been called for, with the GM's modifiers."""

    roll: Roll
    expression: notation.Expression
    bonuses: tuple[ev.Bonus, ...]
    action: str
    prompt: int
    own: notation.Expression | None = None  # the part before the modifiers' dice, if there are any
    old: ev.Rolled | None = None  # what a ruling carries for it, which may have been with other dice
    guards: tuple[ev.Bonus, ...] = ()
    total: totals.Total | None = None  # one to which a ruling has added dice, which are then all it has

    @property
    def takes_total(self) -> bool:
        granted = self.old.granted if self.old else ()
        return not (self.roll.needs_faces or self.shown or any(each.dice for each in granted))

    @property
    def same(self) -> ev.Rolled | None:
        old = self.old
        if old is None:
            return None
        if (dice := as_written(old.dice, old)) != self.expression.dice:
            return old if awaits_faces(old) and sorted(dice) == sorted(self.expression.dice) else None
        if old.summed is not None and self.own:
            return None  # the rules could not tell their own dice from a modifier's
        return old if awaits_faces(old) or fits(old, self.expression) else None

    @property
    def shares_dice(self) -> bool:
        return self.old is not None and not set(self.old.dice).isdisjoint(self.expression.dice)

    @property
    def shown(self) -> tuple[int, ...]:
        """The faces that stand while the dice that a ruling added are rolled."""
        return as_written(old.faces, old) if (old := self.same) and awaits_faces(old) else ()

    @property
    def asked(self) -> tuple[int, ...]:
        return self.old.dice[len(self.old.faces) :] if self.old and self.shown else self.expression.dice

    @property
    def replaces(self) -> int | None:
        return old.replaces if (old := self.same) and awaits_faces(old) else None

    def typed_in(self, faces: tuple[int, ...], dice: Dice) -> Thrown:
        return get_faces(self.expression, self.old if self.shown else None, faces, dice)


class Rolls:
    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        self.scene = questions.scene
        self.begin(NoDice(), 0)

    def begin(self, dice: Dice, highest: int) -> None:
        self.dice = dice
        self.highest = highest  # roll number

    def ask(self, roll: Roll, action: str) -> Next:
        if self.questions.carry.inputs:
            if roll.for_side:
                self.questions.carry.hand_over(action, roll.fighter.id, roll.purpose, self.scene.combat)
            self.questions.carry.take_up_dice(action, roll.fighter.id, roll.purpose)
            call = self._call(roll, action)
        else:
            call = self._thrown(roll, action, 0, None)
        if not call.expression.dice and isinstance(roll, AmountRoll):
            return self._state(call)
        if not call.expression.dice:  # such as a fixed amount of damage
            return self._conclude(call, _result(call, Thrown((), "table"))[0])
        if self._is_the_engines(roll):
            if call.old and (old := call.same) and not awaits_faces(old):
                if not self.questions.waits_for_a_word(roll, old):
                    return self._carried(call, old)
            elif call.old is None and self.questions.waits_for_a_word(roll, None):
                pass
            elif not (fell := self._draw(call, call.old)).wanted:
                return self._fresh(call, fell) if call.old else self._record(call, fell, None)
        self.questions.open(Asked(roll, {}), action, call.asked)
        return None

    def _state(self, call: _Call) -> Next:
        """Record a number that the table has settled. A ruling on it stands until the number is amended."""
        if (old := call.same) and old.is_total and old.notation == call.expression.text:
            return self._carried(call, old)
        total = totals.Total(call.expression.total(()))
        return self._fresh(call, Thrown((), "table", total=total))

    def terms(self, roll: Roll, action: str) -> RollTerms:
        call = self._call(roll, action, carry=Carry(self.scene.combat.carry))
        expected = self._expected(call)
        on_top = call.bonuses[len(expected.bonuses) :]
        has_natural = expected.has_natural and roll.heeds_natural and roll.purpose != "initiative"
        return RollTerms(
            call.expression.text, call.bonuses, call.shown, call.takes_total, has_natural, on_top
        )

    def is_unchanged(self, prompt: ev.Prompted, roll: Roll) -> bool:
        """Whether asking again would open this same prompt."""
        call, begun = self._call(roll, prompt.action), prompt.begun
        if self._is_the_engines(roll) or call.asked != (begun.dice if begun else prompt.dice):
            return False
        if begun is None:
            return True
        try:
            return (
                call.replaces == begun.replaces and call.typed_in(begun.faces, NoDice()).wanted == prompt.dice
            )
        except Refusal:  # its notation has changed, and no longer takes those faces
            return False

    def answer(self, roll: Roll, prompt: ev.Prompted, given: cmd.Roll) -> Next:
        """With faces or a sum from the table, or with the engine's. Faces may call for more of them."""
        call, so_far = (
            self._call(roll, prompt.action, prompt.prompt),
            prompt.begun.faces if prompt.begun else (),
        )
        takes_total = call.takes_total and not so_far
        by_habit = takes_total and self.scene.combat.fighters[prompt.fighter].dice == "totals"
        if total := totals.total_in(given, by_habit=by_habit):
            if not takes_total:
                raise totals.needs_faces()
            self._expected(call).check(total)
            return self._fresh(call, Thrown((), "table", total=total))
        if given.total is not None:
            if given.faces or given.engine:
                raise Refusal("bad_command", "A total stands in place of faces.", "Give only one of them.")
            if len(prompt.dice) > 1:
                if so_far or call.shown or call.own:
                    raise Refusal(
                        "impossible_face", "That roll turns on more than a sum.", "Give each die's face."
                    )
                return self._fresh(call, Thrown((), "table", summed=given.total))
        faces = given.faces if given.total is None else (given.total,)
        if given.engine and not faces:
            fell = self._draw(call, call.old if call.shown or not so_far else None, so_far)
            return None if fell.wanted else self._fresh(call, fell)
        could_be_a_sum = call.expression.takes_a_sum and not (so_far or call.shown or call.own)
        if len(faces) == 1 < len(prompt.dice) and could_be_a_sum:
            hint = f"Give each die's face, or their sum before any bonus as `roll total={faces[0]}`."
            raise Refusal("impossible_face", f"That roll takes {len(prompt.dice)} faces, not 1.", hint)
        if len(faces) < (1 if so_far else len(prompt.dice)):
            notation.check_faces(prompt.dice, faces)
        if not so_far:
            faces = notation.as_shown(prompt.dice, faces[: len(prompt.dice)]) + faces[len(prompt.dice) :]
        if not (fell := call.typed_in(so_far + faces, NoDice())).wanted:
            return self._fresh(call, fell)
        self.scene.emit(ev.PromptWithdrawn(prompt.prompt))
        begun = ev.Begun(call.asked, so_far + faces, call.replaces)
        self.questions.open(Asked(roll, {}), prompt.action, fell.wanted, begun)
        return None

    def carry_over(self, roll: Roll, prompt: ev.Prompted, old: ev.Rolled) -> Next:
        call = self._thrown(roll, prompt.action, prompt.prompt, old)
        if call.same and not awaits_faces(old):
            return self._carried(call, old)
        # It has other dice now, or reads the same ones another way: they explode, or no longer do.
        if not (fell := get_faces(call.expression, old, (), NoDice())).wanted:
            return self._fresh(call, fell)
        if not awaits_faces(waiting := stand_in(old, call.expression.dice)) or waiting == old:
            self.questions.carry.drop(old)
            return None
        self.questions.carry.supersede(old, waiting)
        self.scene.emit(ev.PromptWithdrawn(prompt.prompt))
        return self.ask(roll, prompt.action)

    def _draw(self, call: _Call, old: ev.Rolled | None, typed: tuple[int, ...] = ()) -> Thrown:
        """Have the engine throw whatever dice are still wanted."""
        dice = self.dice
        if type(dice) is not SplitDice:
            return get_faces(call.expression, old, typed, dice)
        if not self._is_unseen(call):
            return get_faces(call.expression, old, typed, dice.open)
        fell = get_faces(call.expression, old, typed, dice.hidden)
        return replace(fell, hidden=fell.draw is not None)

    def _is_unseen(self, call: _Call) -> bool:
        """Whether any player is kept from the faces of a roll."""
        roll, first = call.roll, call.old.first if call.old else None
        if (type(roll) is FreeRoll and roll.secret) or (first and (first.hidden or first.secret)):
            return True
        if not (self.scene.anyone_hidden() or self.scene.anyone_secret()):
            return False
        sheets = [roll.fighter.id, *[bonus.of for bonus in call.bonuses if bonus.of]]
        return any(each.hidden or each.secret for each in map(self.scene.combat.fighters.__getitem__, sheets))

    def _expected(self, call: _Call) -> totals.Expected:
        usual = self._thrown(call.roll, call.action, call.prompt, None)
        return totals.Expected(usual.own or usual.expression, usual.expression, usual.bonuses)

    def _carried(self, call: _Call, old: ev.Rolled) -> Next:
        self.questions.carry.use(old)
        return self._record(call, Thrown.of(old), old)

    def _fresh(self, call: _Call, fell: Thrown) -> Next:
        """New faces. They are a reroll's if one was waiting, and otherwise oust any old ones."""
        keeps = len(fell.kept) > len(fell.typed)
        old = call.old if keeps else call.same
        if old and awaits_faces(old):
            self.questions.carry.use(old)
        elif old:
            self.questions.carry.drop(old)
            old = replace(old, roll=0, replaces=old.roll or old.replaces) if keeps else None
        return self._record(call, fell, old)

    def _record(self, call: _Call, fell: Thrown, old: ev.Rolled | None) -> Next:
        scene, roll, bonuses, unlikely = self.scene, call.roll, call.bonuses, False
        if total := call.total or fell.total:
            expected = self._expected(call)
            if call.total:
                reading = call.expression.read(fell.faces)
            else:
                reading = notation.Reading(total.final, call.expression.dice)
                bonuses = bonuses[len(expected.bonuses) :]
            result = expected.result(total, reading.total + sum([bonus.value for bonus in bonuses]))
            unlikely = bool(expected.own.dice) and not expected.could_give(total)
        else:
            result, reading = _result(call, fell)
        if not (scene.recording or call.prompt):
            return self._conclude(call, result)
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
                dice=reading.dice,
                faces=fell.faces,
                total=result.total,
                source=fell.source,
                bonuses=bonuses,
                draw=fell.draw,
                prompt=call.prompt,
                secret=isinstance(roll, FreeRoll) and roll.secret,
                carried=bool(kept_number),
                replaces=old.replaces if old else None,
                first=old.first if old else None,
                granted=call.old.granted if call.old else (),
                kept=fell.kept,
                typed=fell.typed,
                further=tuple(range(len(call.expression.dice), len(reading.dice))),
                dropped=reading.dropped,
                summed=fell.summed,
                guards=call.guards,
                hidden=fell.hidden,
                final=total.final if total else None,
                natural=total.natural if total else None,
                unlikely=unlikely,
            )
        )
        return self._conclude(call, result)

    def _conclude(self, call: _Call, result: Result) -> Next:
        roll = call.roll
        combat = self.scene.combat
        if (combat.has_guards or combat.fighters[roll.fighter.id].own_modifiers) and not roll._plain:
            roll.fighter.spend_modifiers(roll.purpose)
            if target := self._target(roll):
                target.spend_modifiers(DEFENCE)
        if call.guards:  # only the rule system knows the number to reach, so it is shown a lower attack
            result = result._replace(total=result.total - sum([each.value for each in call.guards]))
        return roll.rolled(result)

    def _call(self, roll: Roll, action: str, prompt: int = 0, carry: Carry | None = None) -> _Call:
        carry, others = carry or self.questions.carry, []
        for old in carry.matching(ev.Rolled, action, roll.fighter.id, roll.purpose) if carry.inputs else ():
            if (call := self._thrown(roll, action, prompt, old)).same:
                return call
            others.append(call)
        if len(others) > 1:  # the rule system does not tell them apart, so they go by their dice
            others = [each for each in others if each.shares_dice]
        if others:
            return others[0]
        return self._thrown(roll, action, prompt, None)

    def _thrown(self, roll: Roll, action: str, prompt: int, old: ev.Rolled | None) -> _Call:
        throw = roll.throw()
        expression, bonuses = notation.parse(throw.notation), throw.bonuses
        more = throw.more
        guards: tuple[ev.Bonus, ...] = ()
        combat = self.scene.combat
        has_modifiers = combat.fighters[roll.fighter.id].modifiers and not roll._plain
        if has_modifiers and (modifiers := roll.fighter._modifiers(roll.purpose)):
            more += "".join([_term(each.dice) for each in modifiers])
            bonuses += tuple(ev.Bonus(each.name, each.plus) for each in modifiers if each.plus)
            if not roll.stepped and (steps := roll.fighter.steps(roll.purpose)):
                expression = notation.stepped(expression, steps, self.scene.rules.ladder)
        if combat.has_guards and (target := self._target(roll)) and (defences := target._modifiers(DEFENCE)):
            guards = tuple([ev.Bonus(each.name, each.plus) for each in defences if each.plus])
            more += "".join([_term(each.dice, negated=True) for each in defences])
        if old and old.granted:
            granted = tuple(ev.Bonus(each.name, each.plus) for each in old.granted if each.plus)
            dice = "".join([_term(each.dice) for each in old.granted])
            if dice and old.final is not None:
                whole, total = notation.parse(f"{old.final}{dice}"), totals.Total(old.final, old.natural)
                return _Call(roll, whole, granted, action, prompt, None, old, guards, total)
            bonuses, more = bonuses + granted, more + dice
        if not more:
            return _Call(roll, expression, bonuses, action, prompt, None, old, guards)
        whole = notation.parse(expression.text + more)
        return _Call(roll, whole, bonuses, action, prompt, expression, old, guards)

    def _target(self, roll: Roll) -> Fighter[Any] | None:
        """Of an attack, where a defence may count against it: the second fighter among its fields."""
        if not self.scene.combat.has_guards or roll.purpose != "attack" or self.scene.rolls_defence:
            return None
        return next(iter(involved(roll)[1:]), None)

    def _is_the_engines(self, roll: Roll) -> bool:
        if type(roll) is FreeRoll and roll.secret:
            return True  # asking the player to roll would give it away
        return self.scene.combat.fighters[roll.fighter.id].dice == "engine"


def _result(call: _Call, fell: Thrown) -> tuple[Result, notation.Reading]:
    expression, faces = call.expression, fell.faces
    if fell.summed is None:
        own = reading = expression.read(faces)
    else:
        own = reading = notation.Reading(expression.total_of_sum(fell.summed), expression.dice)
    if call.own:  # rules turn on their own dice, as with a natural 20, so they are not shown a modifier's
        own = call.own.read(faces := faces[: len(call.own.dice)] + faces[len(expression.dice) :])
    total = reading.total
    for bonus in call.bonuses:
        total += bonus.value
    return _new_result(
        (total, faces[: len(own.dice)], own.dice, own.total, (call.own or expression).text)
    ), reading


def _term(dice: str, *, negated: bool = False) -> str:
    """A modifier's signed dice, ready to go on the end of an expression."""
    if not dice:
        return ""
    sign, rest = "-" if (dice[0] == "-") != negated else "+", dice[1:]
    return sign + (rest if rest.isalnum() else f"({rest})")
