"""What comes back: at the start of a turn, and with a rest."""

from roundlog.core.kit import Context, Next, Rest, Result, Roll, Step, Throw
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.sheet import HIT_DICE, LEGENDARY_ACTIONS, slots_of


class Recharge(Roll, frozen=True):
    purpose = "recharge"

    fighter: Creature
    action: str
    needs: int

    def applies(self) -> bool:
        return self.fighter.up and not self.fighter.left.get(self.action)

    def context(self) -> Context:
        return Context(self.action, f"needs {self.needs}")

    def throw(self) -> Throw:
        return Throw("1d6")

    def rolled(self, result: Result) -> None:
        if result.total >= self.needs:
            self.fighter.regain(self.action)
            self.fighter.remark(f"has {self.action} again")


class HitDie(Roll, frozen=True):
    """One at a time, so that none is wasted."""

    purpose = "hit dice"

    fighter: Creature
    most: int

    def applies(self) -> bool:
        me = self.fighter
        return self.most > 0 and me.hp < me.max_hp and bool(me.left.get(HIT_DICE))

    def throw(self) -> Throw:
        sheet = self.fighter.sheet
        return Throw(f"1d{sheet.hit_die_pool[1]}").plus(sheet.modifier("con"), "Constitution")

    def rolled(self, result: Result) -> Next:
        self.fighter.spend(HIT_DICE)
        self.fighter.heal(max(result.total, 0))
        return HitDie(self.fighter, self.most - 1)


def start_turn(me: Creature) -> list[Step]:
    sheet = me.sheet
    me.actions, me.routine, me.bonus_spent, me.reacted, me.spell_cast = 1, (), False, False, ""
    if sheet.legendary:
        me.regain(LEGENDARY_ACTIONS)
    if sheet.regeneration and me.up and me.hp < me.max_hp:
        if me.cannot_regenerate or "chilled" in me.conditions:
            me.remark("does not regenerate")
        else:
            me.heal(sheet.regeneration, working="regeneration")
    me.cannot_regenerate = False
    return [Recharge(me, supply, needs) for supply, needs in sheet.recharges.items()]


def catch_breath(me: Creature) -> None:
    """What is back by the next fight, with no rest."""
    quick = [each.supply for each in me.sheet.repertoire.values() if each.recharge or each.per == "turn"]
    me.regain(LEGENDARY_ACTIONS, *quick)


def take_rest(me: Creature, rest: Rest) -> Next:
    sheet = me.sheet
    if rest.long:
        me.regain(*[supply for supply in sheet.supplies if supply != HIT_DICE])
        me.regain(HIT_DICE, count=max(sheet.hit_die_pool[0] // 2, 1))
        me.exhaustion = max(me.exhaustion - 1, 0)
        return me.heal(me.max_hp - me.hp)
    catch_breath(me)
    me.regain(*[action.supply for action in sheet.repertoire.values() if action.per == "short"])
    if sheet.pact_magic:
        me.regain(*map(slots_of, range(1, 10)))
    return HitDie(me, rest.dice)
