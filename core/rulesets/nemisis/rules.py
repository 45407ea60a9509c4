"""A NEMISIS round."""

from collections.abc import Iterable, Mapping

from roundlog.core.kit import Card, Choice, Decision, Fact, Next, Option, Rest, Rules, StatBlock, slug
from roundlog.core.rulesets.nemisis import describing, tactics
from roundlog.core.rulesets.nemisis.brawler import Brawler, Hold
from roundlog.core.rulesets.nemisis.exchange import Attack, Block, Damage, Defend, Dodge, Endure, Escape
from roundlog.core.rulesets.nemisis.order import SettleOrder, Tiebreak
from roundlog.core.rulesets.nemisis.sheet import HouseRules, Setup, Sheet
from roundlog.core.rulesets.nemisis.turn import Turn


class Nemisis(Rules[Brawler, HouseRules]):
    """NEMISIS: d20 brawls with several attacks a round, blocks, dodges and holds."""

    name = "nemisis"
    steps = (SettleOrder, Tiebreak, Turn, Attack, Escape, Defend, Block, Dodge, Damage, Endure)
    setup_type = Setup
    fallen = "coma"
    round_seconds = 10
    goes_round = True
    standing = ("block", "dodge", "take", "pass")
    common_moves = ("delay", "wait")  # it has its own `act`, which a bonus attack cannot pay for

    setup: Setup
    grips: Fact[tuple[Hold, ...]] = Fact(())
    ambush_order: Fact[tuple[Brawler, ...]] = Fact(())

    @property
    def holds(self) -> list[Hold]:
        """The GM breaks a hold by clearing its condition."""
        grips = self.grips
        return [hold for hold in grips if hold.condition in hold.held.conditions] if grips else []

    @property
    def is_surprise(self) -> bool:
        return self.round == 0

    def is_ambusher(self, fighter: Brawler) -> bool:
        return slug(fighter.side) == slug(self.setup.surprise or "")

    def faults(self) -> Iterable[tuple[str, str]]:
        if self.setup.surprise is not None and not any(map(self.is_ambusher, self.fighters)):
            sides = ", ".join(dict.fromkeys(fighter.side for fighter in self.fighters))
            yield "surprise", f'"{self.setup.surprise}" is not a side. It must be one of {sides}.'

    def joined(self, fighter: Brawler) -> None:
        fighter.load_new_weapons()

    def edited(self, fighter: Brawler, before: Sheet) -> None:
        fighter.load_new_weapons()
        fighter.follow_edit(before)

    def rest(self, fighter: Brawler, rest: Rest) -> Next:
        fighter.shots = {}
        fighter.load_new_weapons()
        return super().rest(fighter, rest)

    def first_round(self) -> int:
        return 1 if self.setup.surprise is None else 0

    def initiative(self) -> Next:
        for fighter in self.order:
            fighter.tiebreaks = ()
            if fighter.planned:
                fighter.make_ready(fighter.planned)
            if self.is_surprise:
                fighter.attacks = int(self.is_ambusher(fighter))
            else:
                fighter.count_attacks()
            if self.options.dodge_debt == "forgive":
                fighter.debts = 0
        return SettleOrder()

    def next_turn(self) -> Next:
        fighter = self.next_up(lambda fighter: fighter.has_attacks, again=True)
        if fighter is None:
            return None
        fighter.free_dodge = False
        if not fighter.debts:
            return Turn(fighter)
        fighter.debts -= 1
        fighter.spend(bonus=True)
        fighter.remark("gives up this attack for dodging")
        return ()

    def wounded(self, fighter: Brawler, damage: int, by: Brawler | None) -> Next:
        if fighter.hp > 0:
            return None
        fighter.become("coma")
        return Endure(fighter, min(damage, -fighter.hp)) if fighter.hp < 0 else None

    def disengage(self, fighter: Brawler) -> None:
        fighter.let_go()
        if hold := fighter.held:
            hold.holder.let_go()
        if not fighter.up:
            fighter.attacks = fighter.bonus_attacks = 0

    def card(self, fighter: Brawler) -> Card:
        return describing.card(fighter)

    @classmethod
    def stat_block(cls, sheet: Sheet) -> StatBlock:
        return describing.stat_block(sheet)

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return tactics.choose(decision, options)
