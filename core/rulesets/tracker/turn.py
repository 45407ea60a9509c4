"""A turn: any number of deeds that the table has settled, until it is said to end."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundlog.core.kit import (
    Amount,
    AmountRoll,
    Decision,
    MenuItem,
    Next,
    Option,
    Result,
    Step,
    TableOption,
    Text,
    Throw,
)
from roundlog.core.rulesets.tracker.sheet import Tracked

if TYPE_CHECKING:
    from roundlog.core.rulesets.tracker.rules import Tracker

Chosen = tuple[Tracked, ...]
_END = Option("end", lambda: None, "ends the turn").shown(lambda: MenuItem("End turn", ends_turn=True))
_KIND = Text(required=False, accepts=lambda kind: not any(map(str.isdigit, kind)), example="fire")


class Turn(Decision, frozen=True):
    phase = "attack"
    purpose = "turn"

    fighter: Tracked

    def applies(self) -> bool:
        return self.fighter.up

    def options(self) -> Iterator[Option]:
        yield from deeds(self.fighter, self)
        act = Option("act", lambda text: self, "acts: {text}", text=Text())
        yield act.shown(lambda: MenuItem("Something else…", rank="minor", verb="Do it"))
        yield _END


def deeds(me: Tracked, *afterwards: Step) -> Iterator[Option]:
    def hit(targets: Chosen, amount: str, kind: str = "") -> Next:
        return Resolve(me, targets, hit=True), Damage(me, targets, amount, kind), *afterwards

    def miss(targets: Chosen) -> Next:
        return Resolve(me, targets, hit=False), *afterwards

    def heal(targets: Chosen, amount: str) -> Next:
        return Healing(me, targets, amount), *afterwards

    anyone = me.anyone().several()
    # Whoever is out has nothing more to lose, so a ruling that fells them frees a later blow for another.
    open_to_harm = anyone if me.rules.lowest_hp is None else me.anyone("up").several()
    yield TableOption(
        me, "hit", hit, "hits {targets} for {amount}", targets=open_to_harm, amount=Amount(), kind=_KIND
    ).shown(lambda: MenuItem("Hit", intent="harms", verb="Hit", rare=("kind",), labels={"amount": "Damage"}))
    yield TableOption(me, "miss", miss, "misses {targets}", targets=open_to_harm).shown(
        lambda: MenuItem("Miss", intent="harms", verb="Miss")
    )
    yield TableOption(
        me, "heal", heal, "heals {targets} for {amount}", targets=anyone, amount=Amount()
    ).shown(lambda: MenuItem("Heal", intent="helps", verb="Heal", labels={"amount": "HP"}))


class Resolve(Step, frozen=True):
    phase = "defend"

    attacker: Tracked
    targets: Chosen
    hit: bool

    def play(self, rules: "Tracker") -> None:
        for target in self.targets:
            self.attacker.resolve_attack(target, "hits" if self.hit else "attacks", hit=self.hit)


class Damage(AmountRoll, frozen=True):
    phase = "damage"
    purpose = "damage"

    fighter: Tracked
    targets: Chosen
    amount: str
    kind: str = ""

    def throw(self) -> Throw:
        return Throw(self.amount)

    def rolled(self, result: Result) -> None:
        for target in _still_there(self.targets):
            target.wound(result.total, by=self.fighter, kind=self.kind)


class Healing(AmountRoll, frozen=True):
    purpose = "healing"

    fighter: Tracked
    targets: Chosen
    amount: str

    def throw(self) -> Throw:
        return Throw(self.amount)

    def rolled(self, result: Result) -> None:
        for target in _still_there(self.targets):
            target.heal(max(result.total, 0), by=self.fighter)
            if target.hp > 0:
                target.become("up")


def _still_there(targets: Chosen) -> list[Tracked]:
    """The GM may have taken someone away while the dice were being rolled."""
    return [each for each in targets if each.status not in ("dead", "left")]
