"""A NEMISIS fighter: attacks left, what is ready, ammunition and holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from roundlog.core.kit import Fact, Fighter
from roundlog.core.rulesets.nemisis.sheet import HANDS, Sheet, Weapon

if TYPE_CHECKING:
    from roundlog.core.rulesets.nemisis.rules import Nemisis

BONUS_LEVELS = (3, 6, 9)


class Hold(Struct, frozen=True):
    holder: Brawler
    held: Brawler
    total: int  # the attack that made it, which an escape must reach
    pinned: bool = False

    @property
    def condition(self) -> str:
        return f"{'pinned' if self.pinned else 'held'} by {self.holder.name}"


class Brawler(Fighter[Sheet]):
    rules: Nemisis

    attacks: Fact[int] = Fact(0, gauge="attacks")
    bonus_attacks: Fact[int] = Fact(0, gauge="bonus attacks")
    has_spent: Fact[bool] = Fact(False)
    debts: Fact[int] = Fact(0, gauge="dodges owed")
    free_dodge: Fact[bool] = Fact(False)
    readied: Fact[str] = Fact("")
    planned: Fact[str] = Fact("")
    aimed_for: Fact[tuple[int, ...]] = Fact(())  # the rounds in which the first attack is aimed
    shots: Fact[dict[str, int]] = Fact({}, gauge="shots", lasting=True)
    tiebreaks: Fact[tuple[int, ...]] = Fact(())

    @property
    def ready(self) -> str:
        return self.readied or self.sheet.first_ready

    @property
    def weapon(self) -> Weapon | None:
        return self.sheet.armoury.get(self.ready)

    @property
    def ready_skill(self) -> int:
        return self.sheet.skill_with[self.ready][1]

    @property
    def has_attacks(self) -> bool:
        return bool(self.attacks or self.bonus_attacks)

    @property
    def holding(self) -> Hold | None:
        holds = self.rules.holds
        return next((hold for hold in holds if hold.holder is self), None) if holds else None

    @property
    def held(self) -> Hold | None:
        holds = self.rules.holds
        return next((hold for hold in holds if hold.held is self), None) if holds else None

    def pins(self, foe: Brawler) -> bool:
        hold = self.holding
        return hold is not None and hold.pinned and hold.held is foe

    def load_new_weapons(self) -> None:
        full = {weapon.name: weapon.shots for weapon in self.sheet.weapons if weapon.shots}
        self.shots = {name: min(self.shots.get(name, shots), shots) for name, shots in full.items()}

    def follow_edit(self, before: Sheet) -> None:
        """Forget whatever the GM's edit has taken away or overruled."""
        sheet, was_ready = self.sheet, self.readied or before.first_ready
        if self.readied not in sheet.wieldable or sheet.ready != before.ready:
            self.readied = ""
        if self.planned not in sheet.wieldable:
            self.planned = ""
        if self.ready != was_ready:
            self.aimed_for = ()

    def count_attacks(self) -> None:
        self.attacks = min((self.sheet.speed + 2) // 3, 4)
        self.bonus_attacks = sum([self.ready_skill >= level for level in BONUS_LEVELS])
        self.has_spent = False

    def spend(self, *, bonus: bool = False) -> None:
        """Spend one attack: a bonus attack first, if what is being done may use one."""
        if bonus and self.bonus_attacks:
            self.bonus_attacks -= 1
        else:
            self.attacks -= 1
        self.has_spent = True

    def spend_by_hand(self) -> None:
        self.spend(bonus=self.ready == HANDS)

    def make_ready(self, weapon: str) -> None:
        if weapon != self.ready:
            self.readied, self.aimed_for = weapon, ()
        self.planned = ""

    def use_aim(self) -> bool:
        aimed = self.rules.round in self.aimed_for
        self.aimed_for = tuple([round for round in self.aimed_for if round > self.rules.round])
        return aimed

    def grip(self, foe: Brawler, total: int) -> None:
        """Hold a foe, or pin one who is already held."""
        before = self.holding
        hold = Hold(self, foe, before.total if before else total, pinned=before is not None)
        self.let_go()
        self.rules.grips = (*self.rules.holds, hold)
        foe.add_condition(hold.condition)

    def let_go(self) -> None:
        if hold := self.holding:
            self.rules.grips = tuple([other for other in self.rules.holds if other is not hold])
            hold.held.remove_condition(hold.condition)
