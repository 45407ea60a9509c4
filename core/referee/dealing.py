"""An amount that the GM deals to some fighters, at once or when its dice are rolled."""

from typing import Any

from msgspec import Struct

from roundlog.core.kit import Fighter, Next, Result, Roll, Step, Throw, Together
from roundlog.core.referee.agenda import in_turn
from roundlog.events import vocabulary as ev
from roundlog.events.purposes import Gift


class Deal(Struct, frozen=True):
    """One amount for each of some fighters. They go by id, so that one's fall does not cancel the rest."""

    what: Gift
    ids: tuple[str, ...]
    by: str | None = None
    kind: str = ""

    def of(self, amount: int, fighter: Fighter[Any]) -> list[Step | Together]:
        scene = fighter._scene
        by = scene.fighter(self.by) if self.by else None
        return in_turn(self._give(scene.fighter(id), amount, by) for id in self.ids)

    def _give(self, fighter: Fighter[Any], amount: int, by: Fighter[Any] | None) -> Next:
        if self.what == "revival":
            return None if fighter.up else revive(fighter, amount)
        if fighter.status in ("dead", "left"):  # while the dice were being rolled
            return None
        if self.what == "harm":
            return fighter.wound(amount, by=by, kind=self.kind)
        if self.what == "temporary HP":
            fighter.give_temp_hp(amount)
            return None
        following = fighter.heal(amount, by=by)
        if fighter.hp > 0:
            fighter.become("up")
        return following


class DealtRoll(Roll, frozen=True):
    _plain = True

    fighter: Fighter[Any]
    notation: str
    deal: Deal

    @property
    def purpose(self) -> str:  # type: ignore[override]
        return self.deal.what

    def throw(self) -> Throw:
        return Throw(self.notation)

    def rolled(self, result: Result) -> Next:
        return self.deal.of(max(result.total, 0), self.fighter)


def revive(fighter: Fighter[Any], hp: int) -> Next:
    hp = min(max(hp, 1), fighter.max_hp)
    if hp != fighter.hp:
        fighter._scene.emit(ev.HpChanged(fighter.id, hp - fighter.hp, hp))
    fighter.become("up")
    return None
