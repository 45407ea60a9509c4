"""The parts that roll for something other than damage: HP healed or lost, a bonus, a chance or a pool."""

from roundlog.core.kit import AmountRoll, Context, Next, Result, Roll, Step, Throw, Together
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import d20
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.damage import LOST, WEIGHED
from roundlog.core.rulesets.srd5.language import Part, amounts
from roundlog.core.rulesets.srd5.moments import VEILED, Answer, Moment, answer, low_faces
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, do, later, verb
from roundlog.core.rulesets.srd5.performing import responses
from roundlog.core.rulesets.srd5.use import Use


def _dice(amount: int | str, part: Part, use: Use, targets: Creatures) -> str:
    return amounts.grown(use.dice(amount, targets[0]), part.upcast, use.figures.get("up", 0))


class _Amount(Roll, frozen=True):
    fighter: Creature
    use: Use
    dice: str
    targets: Creatures
    doing: Part

    @property
    def attack_number(self) -> int:
        return self.use.attack_number

    @property
    def part(self) -> str:
        return f"{self.use.action.name} {self.use.event_part}".strip() if self.use.answers else ""

    def context(self) -> Context:
        return Context(self.use.action.name)

    def throw(self) -> Throw:
        return Throw(self.dice)


@verb("lose")
def _lose(part: Part, use: Use, targets: Creatures) -> Steps:
    left = tuple([target for target in targets if target.hp])
    return [Loss(use.dealer, use, _dice(part.lose, part, use, left), left, part)] if left else []


class Loss(_Amount, frozen=True):
    """Nothing resists it, and none is left over to kill outright."""

    purpose = "effect"
    _plain = True

    def rolled(self, result: Result) -> Steps:
        steps: list[Step | Together] = []
        for target in [each for each in self.targets if each.is_present and each.hp]:
            lost = min(max(result.total, 0), target.hp + target.temp_hp)
            by = None if target is self.fighter else self.fighter
            following = target.wound(lost, by=by, working=self.use.action.name, tags=(WEIGHED, LOST))
            steps += following or ()  # type: ignore[arg-type]  # `change_hp` gives a list
            steps += later(self.use.with_figures(dealt=lost), self.doing.then, (target,))
        return steps


@verb("heal")
def _heal(part: Part, use: Use, targets: Creatures) -> Steps:
    dealer, dice = use.dealer, _dice(part.heal, part, use, targets)
    changes = dealer.standing.bearing_on("healing", targets[0], use.words)
    for each in changes + d20.own_changes(use, "healing", targets[0], use.words):
        if each.word == "maximum":
            dice = amounts.maximum(dice)
        else:
            slot = use.figures.get("slot", 0)
            dice = amounts.grown(dice, each.use.with_figures(slot=slot, spell_level=slot).dice(each.amount))
    if all(_gains(target, use) == "maximum" for target in targets):
        dice = amounts.maximum(dice)
    return [Healing(dealer, use, dice, targets, part)]


def _gains(target: Creature, use: Use) -> str:
    return next((each.word for each in target.standing.bearing_on("healed", use.dealer, use.words)), "")


class Healing(_Amount, frozen=True):
    purpose = "healing"

    def rolled(self, result: Result) -> Next:
        use, pool = self.use, max(result.total, 0)
        targets = [target for target in self.targets if target.is_present]
        steps: list[Step] = []
        others = {target: target.hp for target in targets if target is not self.fighter}
        for target in sorted(targets, key=lambda each: each.hp) if self.doing.shared else targets:
            is_maximised = _gains(target, use) == "maximum" and not self.doing.shared
            amount = use.number(amounts.maximum(self.dice)) if is_maximised else pool
            if barred := [
                each for each in target.standing.bearing_on("healed", None, use.words) if each.word == "none"
            ]:
                target.record(told.Prevented("regain HP", barred[0].name))
                continue
            if self.doing.shared or self.doing.up_to:
                most = use.number(self.doing.up_to, target) or target.max_hp
                amount = min(amount, max(most - target.hp, 0))
                pool -= amount * self.doing.shared
            if not amount and target.hp < target.max_hp:
                target.remark("regains no HP")
                continue
            is_a_trait = bool(use.answers) and target is self.fighter
            target.heal(amount, by=None if is_a_trait else self.fighter, working=use.action.name * is_a_trait)
            if amount:
                steps += responses(Moment("healed", target, self.fighter, use.words))
        if not use.answers and (mended := [each for each, hp in others.items() if each.hp > hp]):
            steps += responses(Moment("heals", self.fighter, mended[0], use.words, use.figures))
        return steps


class SettledHealing(Healing, AmountRoll, frozen=True):
    """As the table has said it."""


@verb("temp_hp")
def _temp_hp(part: Part, use: Use, targets: Creatures) -> Steps:
    if not (targets := tuple([each for each in targets if "gain temporary hp" not in each.standing.cannot])):
        return ()
    return [TemporaryHp(use.dealer, use, _dice(part.temp_hp, part, use, targets), targets, part)]


class TemporaryHp(_Amount, frozen=True):
    purpose = "temporary HP"

    def rolled(self, result: Result) -> None:
        for target in self.targets:
            if target.is_present and result.total > 0:
                target.give_temp_hp(result.total)


@verb("adjust")
def _adjust(part: Part, use: Use, targets: Creatures) -> Steps:
    """The table rolls a plain die even for a penalty, such as `-1d10-dex`."""
    dice = use.dice(part.adjust, targets[0]).removeprefix("+")
    if dice.startswith("-"):
        dice = dice[1:].translate(str.maketrans("+-", "-+")) if "(" not in dice else f"0-({dice})"
    return [Adjustment(use.me, use, dice, targets, part)]


@verb("reroll")
def _reroll(part: Part, use: Use, targets: Creatures) -> Steps:
    """The new dice are added to the damage, and the faces that they replace are taken from it."""
    faces = low_faces(use.figures)[: use.number(part.reroll)]
    dice = f"{len(faces)}d{use.figure('sides')}-{sum(faces)}"
    return [Adjustment(use.me, use, dice, targets, part)] if faces else []


class Adjustment(_Amount, frozen=True):
    purpose = "bonus"
    _plain = True

    def rolled(self, result: Result) -> None:
        is_a_penalty = self.use.dice(self.doing.adjust or 0, self.targets[0]).startswith("-")
        is_veiled = self.fighter.secret and self.use.answers.endswith((":would miss", ":would be hit"))
        answer(self.use, Answer(-result.total if is_a_penalty else result.total, (VEILED,) * is_veiled))


@verb("roll")
@verb("weakest")
def _roll(part: Part, use: Use, targets: Creatures) -> Steps:
    roller = use.dealer if part.weakest else use.me
    return [Chance(roller, use, _dice(part.roll or part.weakest, part, use, targets), targets, part)]


class Chance(_Amount, frozen=True):
    purpose = "effect"
    _plain = True

    def rolled(self, result: Result) -> Steps:
        use, targets, pool = self.use.with_figures(amount=result.total), list(self.targets), result.total
        if self.doing.weakest:
            targets = []
            for target in sorted(self.targets, key=lambda each: each.hp):
                if (pool := pool - target.hp) >= 0:
                    targets.append(target)
                else:
                    target.record(told.PassedOver(use.action.name, "too many HP"))
        return do(use, self.doing.then, tuple(targets))
