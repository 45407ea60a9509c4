"""Effects doing what they do, once a round, as their bearer comes up to act."""

from typing import Any

from roundlog.core.kit import Fighter, Next, Result, Roll, Step, Throw, average
from roundlog.core.kit.scene import Scene
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combatant


class EffectAmount(Roll, frozen=True):
    """One tick of damage or healing."""

    _plain = True

    fighter: Fighter[Any]
    name: str
    amount: str
    healing: bool = False
    kind: str = ""
    source: str | None = None  # not a fighter, whose fall would call the tick off

    @property
    def purpose(self) -> str:  # type: ignore[override]  # each is named for its condition
        return self.name

    def applies(self) -> bool:
        return self.name in self.fighter.conditions and self.fighter.status not in ("dead", "left")

    def throw(self) -> Throw:
        return Throw(self.amount)

    def rolled(self, result: Result) -> Next:
        me = self.fighter
        by = me._scene.fighter(self.source) if self.source else None
        if not self.healing:
            return me.wound(result.total, by=by, working=self.name, kind=self.kind)
        following = me.heal(max(result.total, 0), by=by, working=self.name)
        if me.hp > 0:
            me.become("up")
        return following


class EffectsTick(Step, frozen=True):
    clock: str

    def play(self, rules: Any) -> Next:
        return tick(rules._scene, self.clock)


def tick(scene: Scene, clock: str | None = None) -> list[Step]:
    """Count off the effects that go by one fighter's turns, or by anyone's in the order; give their rolls."""
    combat = scene.combat
    clocks = {clock} if clock else set(combat.order)
    amounts: list[Step] = []
    for bearer in [fighter for fighter in combat.fighters.values() if fighter.effects]:
        for effect in bearer.effects:
            if effect.ticks and effect.ticked != combat.round and (effect.turns_of or bearer.id) in clocks:
                left = effect.turns and effect.turns - 1
                scene.emit(ev.ConditionTicked(bearer.id, effect.name, left, effect.id))
                amounts += [
                    EffectAmount(
                        scene.fighter(bearer.id), effect.name, amount, heals, effect.kind, effect.source
                    )
                    for amount, heals in ((effect.hurt, False), (effect.heal, True))
                    if amount and effect is _strongest(bearer, effect.name, "heal" if heals else "hurt")
                ]
    return amounts


def _strongest(bearer: Combatant, name: str, deed: str) -> ev.Condition:
    """Effects of one name do not add up."""
    rivals = [each for each in bearer.effects if each.name == name and getattr(each, deed)]
    return max(rivals, key=lambda each: average(getattr(each, deed)))


def costing_the_turn(scene: Scene, id: str) -> str | None:
    """The name of a condition that loses a fighter their turns."""
    for effect in scene.combat.fighters[id].effects:
        if effect.skip:
            given = (name for name in effect.gives if name in scene.effects and scene.effects[name].skip)
            return next(given, effect.name)
    return None
