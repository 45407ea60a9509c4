"""What a fighter can do with one attack."""

from collections.abc import Iterator
from functools import partial

from roundlog.core.kit import Decision, Next, Number, OneOf, Option, Targets, Text
from roundlog.core.rulesets.nemisis import describing
from roundlog.core.rulesets.nemisis.brawler import Brawler
from roundlog.core.rulesets.nemisis.exchange import (
    CHOP,
    HOLD,
    TAKEDOWN,
    TOSS,
    TRAINED,
    TWIST,
    UNTRAINED,
    Attack,
    Blow,
    Escape,
)
from roundlog.core.rulesets.nemisis.sheet import Weapon

FEET_PER_SPEED = 3


class Turn(Decision, frozen=True):
    phase = "attack"
    purpose = "turn"

    fighter: Brawler

    def options(self) -> Iterator[Option]:
        return (move.shown(partial(describing.move, self.fighter, move.name)) for move in self.moves())

    def moves(self) -> Iterator[Option]:
        me, weapon = self.fighter, self.fighter.weapon
        foes = me.foes("up", "coma", "stable")
        by_hand = me.attacks or weapon is None
        if weapon is not None and me.shots.get(weapon.name) != 0:
            yield Option("attack", partial(self.attack, weapon), "attacks {foe}", foe=foes)
        if by_hand:
            yield from self.manoeuvres(foes)
        if me.rules.is_surprise:
            yield Option("pass", self.pass_, "passes")
            return
        if by_hand and (hold := me.held) and not hold.pinned:
            yield Option("escape", partial(self.escape, hold.holder), "tries to escape")
        if me.attacks:
            yield from self.actions(weapon)
        yield Option("pass", self.pass_, "passes")
        if me.holding:
            yield Option("release", self.release, "lets go")
        if me.sheet.weapons:
            yield Option(
                "plan", self.plan, "plans to use {weapon} next round", weapon=OneOf(me.sheet.wieldable)
            )

    def manoeuvres(self, foes: Targets[Brawler]) -> Iterator[Option]:
        me, sheet, hold = self.fighter, self.fighter.sheet, self.fighter.holding
        for name, blow in (TRAINED if sheet.trained else UNTRAINED).items():
            yield Option(name, partial(self.strike, blow), f"aims a {name} at {{foe}}", foe=foes)
        if sheet.martial_artist:
            yield Option("chop", self.chop, "aims a chop at {foe}", foe=foes)
        yield Option("twist", partial(self.strike, TWIST), "goes to twist {foe}'s limb", foe=foes)
        yield Option("takedown", partial(self.strike, TAKEDOWN), "goes to take {foe} down", foe=foes)
        if hold is None:
            free = me.foes().without(*[other.held for other in me.rules.holds])
            yield Option("hold", partial(self.strike, HOLD), "goes to hold {foe}", foe=free)
            return
        if sheet.trained:
            yield Option("toss", partial(self.strike, TOSS), "goes to toss {foe}", foe=hold.held.alone())
        if not hold.pinned:
            yield Option("hold", partial(self.strike, HOLD), "goes to pin {foe}", foe=hold.held.alone())

    def actions(self, weapon: Weapon | None) -> Iterator[Option]:
        me, sheet = self.fighter, self.fighter.sheet
        if weapon is not None:
            yield Option("aim", self.aim, "takes aim")
            short = weapon.shots is not None and me.shots[weapon.name] < weapon.shots
            if short and (me.ready_skill or not me.has_spent):
                yield Option("reload", partial(self.reload, weapon), "reloads")
        if not (me.holding or me.held):
            yield Option("move", self.act, "moves {feet} ft", feet=Number(1, FEET_PER_SPEED * sheet.speed))
        if sheet.weapons:
            others = OneOf(name for name in sheet.wieldable if name != me.ready)
            yield Option("ready", self.ready, "readies {weapon}", weapon=others)
        yield Option("power", self.act, "uses {name}", name=OneOf(sheet.powers))
        yield Option("act", self.act, "acts: {text}", text=Text())

    def attack(self, weapon: Weapon, foe: Brawler) -> Next:
        me = self.fighter
        me.spend(bonus=True)
        if weapon.shots is not None:
            me.shots = me.shots | {weapon.name: me.shots[weapon.name] - 1}
        verb = "shoots at" if weapon.ranged else "strikes at"
        return Attack(me, foe, Blow(verb, weapon.damage, weapon.name, weapon.can_be_blocked, me.use_aim()))

    def strike(self, blow: Blow, foe: Brawler) -> Next:
        self.fighter.spend_by_hand()
        return Attack(self.fighter, foe, blow)

    def chop(self, foe: Brawler) -> Next:
        self.fighter.free_dodge = True
        return self.strike(CHOP, foe)

    def escape(self, holder: Brawler) -> Next:
        self.fighter.spend_by_hand()
        return Escape(self.fighter, holder)

    def aim(self) -> None:
        me, round = self.fighter, self.fighter.rules.round
        me.spend()
        me.aimed_for = (round, round + 1) if round in me.aimed_for else (round + 1,)

    def reload(self, weapon: Weapon) -> None:
        me = self.fighter
        me.spend()
        me.shots = me.shots | {weapon.name: weapon.shots or 0}
        if not me.ready_skill:
            me.attacks = me.bonus_attacks = 0

    def ready(self, weapon: str) -> None:
        me = self.fighter
        me.spend()
        me.make_ready(weapon)
        me.bonus_attacks = 0

    def act(self, **_: object) -> None:
        """Moves, powers and other actions are logged, and the GM applies their effects."""
        self.fighter.spend()

    def pass_(self) -> None:
        self.fighter.spend(bonus=True)

    def release(self) -> Next:
        self.fighter.let_go()
        return self

    def plan(self, weapon: str) -> Next:
        self.fighter.planned = weapon
        return self
