"""One attack, from its roll through the defence to the damage."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from roundlog.core.kit import (
    MOST_DICE,
    Decision,
    MenuItem,
    Next,
    Note,
    Option,
    Result,
    Roll,
    Throw,
    happenings,
)
from roundlog.core.rulesets.nemisis.brawler import Brawler
from roundlog.core.rulesets.nemisis.sheet import HANDS, Skill

MOST_SKILL = 5
AIM = 3
PIN = 3


class Blow(Struct, frozen=True, omit_defaults=True):
    """What is being swung or fired, settled when it is chosen."""

    verb: str
    damage: str  # empty for a hold
    weapon: str = HANDS
    blockable: bool = True
    aimed: bool = False
    doubles: bool = False  # when the target is pinned

    @property
    def held_weapon(self) -> str:
        return "" if self.weapon == HANDS else self.weapon


TRAINED = {"punch": Blow("punches", "1d6"), "kick": Blow("kicks", "1d6")}
UNTRAINED = {"punch": Blow("punches", "1d4"), "kick": Blow("kicks", "1d4")}
CHOP = Blow("chops", "1d4")
TWIST = Blow("wrenches", "1d8", doubles=True)
TAKEDOWN = Blow("tackles", "1d8")
TOSS = Blow("tosses", "1d8", doubles=True)
HOLD = Blow("grabs", "")


@lru_cache(maxsize=1024)
def d20_with(skill: Skill) -> Throw:
    name, level = skill
    return Throw("1d20").plus(min(level, MOST_SKILL), name)


def d20_with_dexterity(fighter: Brawler) -> Throw:
    return Throw("1d20").plus(fighter.sheet.dexterity // 2, "Dexterity")


class Attack(Roll, frozen=True):
    phase = "attack"
    purpose = "attack"

    fighter: Brawler
    target: Brawler
    blow: Blow

    def throw(self) -> Throw:
        throw = d20_with(self.fighter.sheet.skill_with.get(self.blow.weapon, ("", 0)))
        if self.blow.aimed:
            throw = throw.plus(AIM, "aim")
        if self.blow.weapon == HANDS and self.fighter.pins(self.target):
            throw = throw.plus(PIN, "pin")
        return throw

    def rolled(self, result: Result) -> Next:
        return Defend(self.target, self.fighter, self.blow, result.total)


class Defend(Decision, frozen=True):
    phase = "defend"
    purpose = "defence"

    fighter: Brawler
    attacker: Brawler
    blow: Blow
    total: int

    def options(self) -> Iterator[Option]:
        if self.fighter.up and not self.fighter.rules.is_surprise:
            if self.blow.blockable:
                yield Option("block", self.block, "tries to block").shown(self.block_item)
            yield Option("dodge", self.dodge, "tries to dodge").shown(self.dodge_item)
        yield Option("take", self.take, "does not defend").shown(self.take_item)

    def block_item(self) -> MenuItem:
        return MenuItem("Block", figures=f"d20 + {min(blocking_skill(self.fighter)[1], MOST_SKILL)}")

    def dodge_item(self) -> MenuItem:
        me = self.fighter
        notes = (Note("ends your hold", "warn"),) if me.holding else ()
        cost = "free" if me.free_dodge else "your next attack"
        return MenuItem("Dodge", figures=f"d20 + {me.sheet.dexterity // 2}", cost=cost, notes=notes)

    def take_item(self) -> MenuItem:
        return MenuItem("Take it", figures=f"Defense {self.fighter.sheet.defense}")

    def block(self) -> Next:
        return Block(self.fighter, self.attacker, self.blow, self.total)

    def dodge(self) -> Next:
        me = self.fighter
        if me.free_dodge:
            me.free_dodge = False
        else:
            me.debts += 1
        me.let_go()
        return Dodge(me, self.attacker, self.blow, self.total)

    def take(self) -> Next:
        me, defense = self.fighter, self.fighter.sheet.defense
        hit = self.total >= defense
        self.attacker.resolve_attack(
            me, self.blow.verb, hit=hit, against="Defense", number=defense, weapon=self.blow.held_weapon
        )
        return land(self.attacker, me, self.blow, self.total) if hit else None


class Evade(Roll, frozen=True):
    """A block or a dodge wins ties. If it fails, the attack lands whatever the Defense."""

    phase = "defend"

    fighter: Brawler
    attacker: Brawler
    blow: Blow
    total: int

    def rolled(self, result: Result) -> Next:
        me, hit = self.fighter, result.total < self.total
        self.attacker.resolve_attack(
            me,
            self.blow.verb,
            hit=hit,
            against=self.purpose,
            number=result.total,
            defended=True,
            weapon=self.blow.held_weapon,
        )
        return land(self.attacker, me, self.blow, self.total) if hit else None


class Block(Evade, frozen=True):
    purpose = "block"

    def throw(self) -> Throw:
        return d20_with(blocking_skill(self.fighter))


class Dodge(Evade, frozen=True):
    purpose = "dodge"

    def throw(self) -> Throw:
        return d20_with_dexterity(self.fighter)


def blocking_skill(fighter: Brawler) -> Skill:
    sheet, weapon = fighter.sheet, fighter.weapon
    if weapon is None or weapon.ranged:
        return sheet.hand_skill
    return max(sheet.hand_skill, sheet.skill_with[weapon.name], key=lambda skill: skill[1])


def land(attacker: Brawler, target: Brawler, blow: Blow, total: int) -> Next:
    if blow.damage:
        return Damage(attacker, target, blow)
    attacker.grip(target, total)
    return None


class Damage(Roll, frozen=True):
    phase = "damage"
    purpose = "damage"

    fighter: Brawler
    target: Brawler
    blow: Blow

    def throw(self) -> Throw:
        return Throw(self.blow.damage)

    def rolled(self, result: Result) -> Next:
        if self.blow.doubles and self.fighter.pins(self.target):
            return self.target.wound(2 * result.total, by=self.fighter, working="doubled by the pin")
        return self.target.wound(result.total, by=self.fighter)


class Endure(Roll, frozen=True):
    """A d20 for each point below zero. Any above Endurance is death, so the highest decides."""

    purpose = "endurance"

    fighter: Brawler
    points: int

    def applies(self) -> bool:
        return self.fighter.status == "coma"

    def throw(self) -> Throw:
        return Throw("1d20" if self.points == 1 else f"{min(self.points, MOST_DICE)}d20kh1")

    def rolled(self, result: Result) -> None:
        me = self.fighter
        endurance = me.sheet.endurance + me.rules.options.endurance_bonus
        dies = result.total > endurance
        me.record(happenings.Checked("Endurance", not dies, endurance, aim="to cling to life", under=True))
        if dies:
            me.become("dead")


class Escape(Roll, frozen=True):
    phase = "attack"
    purpose = "escape"

    fighter: Brawler
    holder: Brawler

    def throw(self) -> Throw:
        skill, level = self.holder.sheet.hand_skill
        return d20_with_dexterity(self.fighter).plus(-level, f"for the holder's {skill}", of=self.holder)

    def rolled(self, result: Result) -> None:
        hold = self.fighter.held
        if hold is None:
            return
        free = result.total >= hold.total
        self.fighter.record(happenings.Checked("Dexterity", free, hold.total, self.holder.id, "to escape"))
        if free:
            self.holder.let_go()
