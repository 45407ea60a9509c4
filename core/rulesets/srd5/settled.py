"""Blows that the table has settled: `hit`, `miss` and `heal`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from roundlog.core.kit import Amount, Flag, MenuItem, Next, OneOf, Option, Step, TableOption
from roundlog.core.rulesets.srd5 import damage
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Action, Part
from roundlog.core.rulesets.srd5.language.amounts import Harm
from roundlog.core.rulesets.srd5.language.words import KINDS, STRUCK
from roundlog.core.rulesets.srd5.parts import Creatures
from roundlog.core.rulesets.srd5.rolling import SettledHealing
from roundlog.core.rulesets.srd5.use import Use

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_BLOW, _CURE = Action(name="a blow"), Action(name="healing")
_AMOUNT, _KIND = Amount(), OneOf(KINDS, required=False)
_QUALITIES = dict.fromkeys(("magical", "silvered", "critical"), Flag())
_item = partial(MenuItem, group="As the table says", rank="rare")
_HIT = _item("Hit…", verb="Hit", intent="harms", rare=tuple(_QUALITIES), labels={"amount": "Damage"})
_MISS = _item("Miss…", verb="Miss", intent="harms")
_HEAL = _item("Heal…", verb="Heal", intent="helps", labels={"amount": "HP"})


def settled_blows(me: Creature, *afterwards: Step) -> Iterator[Option]:
    """They count as attacks, spend nothing and leave the turn open."""

    def hit(targets: Creatures, amount: str, kind: str = "", **qualities: bool) -> Next:
        use = Use(me, _BLOW, ("attack", "weapon", damage.SETTLED, *qualities))
        blow = damage.SettledDamage(me, use, (Harm(amount, kind),), targets)
        return Resolve(me, targets, True, "critical" in qualities), blow, *afterwards

    def miss(targets: Creatures) -> Next:
        return Resolve(me, targets, False), *afterwards

    def heal(targets: Creatures, amount: str) -> Next:
        return SettledHealing(me, Use(me, _CURE), amount, targets, Part(heal=amount)), *afterwards

    anyone = me.anyone().several()
    blow: dict[str, Any] = {"targets": anyone, "amount": _AMOUNT, "kind": _KIND, **_QUALITIES}
    yield TableOption(me, "hit", hit, "hits {targets} for {amount}", **blow).shown(lambda: _HIT)
    yield TableOption(me, "miss", miss, "misses {targets}", targets=anyone).shown(lambda: _MISS)
    healing = TableOption(me, "heal", heal, "heals {targets} for {amount}", targets=anyone, amount=_AMOUNT)
    yield healing.shown(lambda: _HEAL)


class Resolve(Step, frozen=True):
    phase = "defend"

    attacker: Creature
    targets: Creatures
    hit: bool
    critical: bool = False

    def play(self, rules: "Srd5") -> None:
        self.attacker.note(STRUCK)
        for target in self.targets:
            verb = "hits" if self.hit else "attacks"
            self.attacker.resolve_attack(target, verb, hit=self.hit, critical=self.critical)
