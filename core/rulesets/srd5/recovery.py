"""What comes back: at the start of a turn, and with a rest."""

from typing import Any

from roundlog.core.kit import Context, Next, Rest, Result, Roll, Step, Throw
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import economy, effects
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.moments import Moment
from roundlog.core.rulesets.srd5.performing import responses
from roundlog.core.rulesets.srd5.repertoire import HIT_DICE, LEGENDARY_ACTIONS
from roundlog.core.rulesets.srd5.standing import terms_of


class Recharge(Roll, frozen=True):
    purpose = "recharge"

    fighter: Creature
    action: str
    needs: int

    @property
    def part(self) -> str:
        return self.action

    def applies(self) -> bool:
        return self.fighter.up and not self.fighter.left.get(self.action)

    def context(self) -> Context:
        return Context(self.action, f"needs {self.needs}")

    def throw(self) -> Throw:
        return Throw("1d6")

    def rolled(self, result: Result) -> None:
        if result.total >= self.needs:
            self.fighter.regain(self.action)
            self.fighter.record(told.Regained(self.action))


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
        sides = sheet.hit_die_sizes[-self.fighter.left[HIT_DICE]]  # the largest are spent first
        return Throw(f"1d{sides}").plus(sheet.modifier("con"), "Constitution")

    def rolled(self, result: Result) -> Next:
        self.fighter.spend(HIT_DICE)
        self.fighter.heal(max(result.total, 1 if self.fighter.rules.is_revised else 0))
        return HitDie(self.fighter, self.most - 1)


def start_turn(me: Creature) -> list[Step]:
    economy.fresh_turn(me)
    repertoire = me.repertoire
    if repertoire.sheet.legendary:
        me.regain(LEGENDARY_ACTIONS)
    if repertoire.limits or me.effects:
        refresh(me, "round")
    return [
        Recharge(me, supply, needs)
        for supply, needs in repertoire.recharges.items()
        if not me.left.get(supply)
    ]


def refresh(me: Creature, period: str) -> None:
    """Give back the uses that come back each turn or each round. One that an effect grants is forgotten."""
    me.regain(*me.repertoire.restored_by(period))
    standing = me.standing
    granted = [
        use for uses in (standing.uses.values(), *standing.triggers.values()) for use in uses if use.effect
    ]
    if spent := {use.action.supply for use in granted if use.action.per == period} & me.left.keys():
        me.left = {supply: count for supply, count in me.left.items() if supply not in spent}


def _back_at_once(me: Creature) -> tuple[str, ...]:
    """The supplies that are back by the next fight, with no rest."""
    return LEGENDARY_ACTIONS, *me.repertoire.recharges, *me.repertoire.restored_by("turn", "round")


def catch_breath(me: Creature) -> None:
    me.regain(*_back_at_once(me))


def carried(fighter: Creature, facts: dict[str, Any]) -> dict[str, Any]:
    if not (left := facts.get("left")):
        return facts
    passing = _back_at_once(fighter)
    return facts | {"left": {supply: count for supply, count in left.items() if supply not in passing}}


def take_rest(me: Creature, rest: Rest) -> Next:
    sheet = me.sheet
    if (bar := f"gain from a {'long' if rest.long else 'short'} rest") in me.standing.cannot:
        curses = [each.name for each in me.effects if bar in terms_of(each).effect.cannot]
        me.remark("gains nothing from the rest", working=", ".join(dict.fromkeys(curses)))
        return None
    if rest.long:
        kept = HIT_DICE, *me.repertoire.restored_by("never")
        me.regain(*[supply for supply in me.repertoire.supplies if supply not in kept])
        me.regain(HIT_DICE, count=None if me.rules.is_revised else max(len(sheet.hit_die_sizes) // 2, 1))
        if me.exhaustion:
            effects.exhaust(me, me.exhaustion - 1)
        # These end first, so that the rest fills the HP that a drain gives back.
        for effect in me.effects:
            if effect.live and "long rest" in terms_of(effect).effect.ends_on:
                effect.end()
        if _mends(me):
            me.heal(me.max_hp - me.hp)
        return responses(Moment("long rest", me))
    catch_breath(me)
    me.regain(*me.repertoire.restored_by("short"))
    me.regain_pact_slots()
    dice = rest.dice if rest.dice and _mends(me) else 0
    return *responses(Moment("short rest", me)), HitDie(me, dice)


def _mends(me: Creature) -> bool:
    """Whether rest can heal it, which mummy rot forbids. If it is hurt and cannot, the table is told why."""
    barred = [each for each in me.standing.bearing_on("healed", None, ()) if each.word == "none"]
    if barred and me.hp < me.max_hp:
        me.remark("regains no HP by resting", working=barred[0].name)
    return not barred
