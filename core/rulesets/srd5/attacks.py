"""An attack: the roll, a shield against it, and what is added to a hit."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from roundlog.core.kit import Context, Decision, Next, Option, Result, Roll, Step, Throw
from roundlog.core.rulesets.srd5 import casting, conditions
from roundlog.core.rulesets.srd5.actions import Action
from roundlog.core.rulesets.srd5.creature import SHIELD_BONUS, Creature
from roundlog.core.rulesets.srd5.damage import Part, parts_of
from roundlog.core.rulesets.srd5.outcomes import Damage, after_a_hit


class Attack(Roll, frozen=True):
    phase = "attack"
    purpose = "attack"

    fighter: Creature
    target: Creature
    action: Action
    adv: bool = False
    dis: bool = False
    extra: str = ""

    def applies(self) -> bool:
        return self.fighter.can_act and self.target.is_present

    def context(self) -> Context:
        return Context(self.action.name)

    def throw(self) -> Throw:
        dis = self.dis or self.fighter.is_too_weak_for(self.action)
        dice = self.fighter.attack_dice(self.target, ranged=self.action.ranged, adv=self.adv, dis=dis)
        return Throw(dice).plus(int(self.action.to_hit or 0), "to hit")

    def rolled(self, result: Result) -> Next:
        me, target, natural = self.fighter, self.target, result.natural
        me.use_up("attack")
        target.use_up("defence")
        if natural == 1 or (natural < 20 and result.total < target.ac):
            me.resolve_attack(target, "strikes at", hit=False, against="AC", number=target.ac)
            return None
        helpless = not self.action.ranged and bool(target.state & conditions.OPEN_TO_CRITICALS)
        hit = Hit(me, target, self.action, natural >= me.sheet.critical or helpless, self.extra)
        if natural < 20 and result.total < target.ac + SHIELD_BONUS and can_shield(target):
            return Shield(target, me, hit)
        return hit.land()


class Hit(Decision, frozen=True):
    """The attacker may add what costs a `hit`, such as Sneak Attack, before the damage is rolled."""

    purpose = "hit"

    fighter: Creature
    target: Creature
    action: Action
    critical: bool = False
    extra: str = ""
    added: tuple[Action, ...] = ()

    def land(self) -> Next:
        verb = "critically hits" if self.critical else "strikes at"
        self.fighter.resolve_attack(self.target, verb, hit=True, against="AC", number=self.target.ac)
        return self if self.applies() else self.otherwise()

    def additions(self) -> list[Action]:
        me, added = self.fighter, [each.name for each in self.added]
        return [each for each in me.sheet.additions if me.has(each) and each.name not in added]

    def applies(self) -> bool:
        return self.action.level is None and bool(self.additions())

    def options(self) -> Iterator[Option]:
        for action in self.additions():
            name, says = casting.named("add", action), f"adds {casting.spoken(action)}"
            yield Option(name, partial(self.add, action), says, **casting.slot_choice(self.fighter, action))
        yield Option("pass", self.otherwise, "adds nothing more" if self.added else "adds nothing")

    def add(self, action: Action, level_: str = "") -> Next:
        level = casting.pay(self.fighter, action, int(level_ or 0))
        return replace(self, added=(*self.added, casting.as_used(self.fighter, action, level)))

    def otherwise(self) -> Next:
        me, target, action = self.fighter, self.target, self.action
        marks = [
            terms.mark for mark, terms in target.lingering() if mark.source is me and action.level is None
        ]
        written = [action.damage, *marks, *[each.damage for each in self.added], self.extra]
        parts = [part for damage in written for part in parts_of(damage)]
        following = [step for each in (action, *self.added) for step in after_a_hit(me, each, target)]
        if not parts:
            return following
        kinded = tuple([Part(part.dice, part.kind or parts[0].kind) for part in parts])
        return [Damage(me, action.name, kinded, (target,), (), action.magical, self.critical), *following]


class Shield(Decision, frozen=True):
    """Against a hit that it would turn, or against magic missile."""

    phase = "defend"
    purpose = "defence"

    fighter: Creature
    attacker: Creature
    against: Hit | Damage

    def applies(self) -> bool:
        return can_shield(self.fighter)

    def options(self) -> list[Option]:
        return [Option("shield", self.shield, "casts shield"), Option("take", self.otherwise, "takes it")]

    def shield(self) -> None:
        me = self.fighter
        me.reacted = True
        casting.pay(me, me.sheet.repertoire["shield"])
        me.add_condition("shielded", until=me)
        if isinstance(self.against, Hit):
            self.attacker.resolve_attack(
                me, "strikes at", hit=False, against="shield", number=me.ac, defended=True
            )

    def otherwise(self) -> Next:
        return self.against.land() if isinstance(self.against, Hit) else self.against


class Darts(Step, frozen=True):
    """They never miss, and only a shield stops them."""

    phase = "attack"

    user: Creature
    target: Creature
    action: Action
    count: int

    def play(self, rules: object) -> Next:
        user, target, action = self.user, self.target, self.action
        if "shielded" in target.conditions:
            target.remark("is shielded from it")
            return None
        parts = tuple([part.times(self.count) for part in parts_of(action.damage)])
        return Shield(target, user, Damage(user, action.name, parts, (target,), (), action.magical))


def can_shield(fighter: Creature) -> bool:
    return fighter.can_react_with("shield") and "shielded" not in fighter.conditions
