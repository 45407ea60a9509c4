"""A small game that uses every part of the kit which the bundled systems leave alone."""

from msgspec import Struct
from msgspec.structs import replace

from roundlog import kit
from roundlog.kit import Choice, Context, Fact, Option, Throw, Together

ARMOUR, DC = 12, 13


class Sheet(kit.Fields, frozen=True):
    hero: bool = False
    attacks: int = 1
    resists: str = ""
    fearless: bool = False


class Grudge(Struct, frozen=True):
    bonus: int


class Soldier(kit.Fighter[Sheet]):
    initiative: Fact[int | None] = Fact(None)
    has_reacted: Fact[bool] = Fact(False)
    turns_begun: Fact[int] = Fact(0, gauge="begun")
    turns_ended: Fact[int] = Fact(0, gauge="ended")


class Initiative(kit.Roll, frozen=True):
    purpose = "initiative"

    fighter: Soldier

    def throw(self):
        return Throw("1d20")

    def rolled(self, result):
        self.fighter.initiative = result.total


class LineUp(kit.Step, frozen=True):
    def play(self, rules):
        placed = [f for f in rules.fighters if f.status in ("up", "coma") and f.initiative is not None]
        rules.set_order(sorted(placed, key=lambda fighter: -fighter.initiative))


class Turn(kit.Decision, frozen=True):
    phase = "attack"
    purpose = "turn"

    fighter: Soldier

    def applies(self):
        return self.fighter.up

    def options(self):
        me = self.fighter
        yield Option("attack", self.attack, "attacks {foe}", foe=me.foes())
        yield Option("burn", self.burn, "burns {targets}", targets=me.anyone().several(3))
        yield Option("mend", lambda who: who.heal(3, by=me), "mends {who}", who=me.the_fallen())
        yield Option("curse", self.curse, "curses {foe}", foe=me.foes())
        yield Option("pass", lambda: None, "passes")

    def attack(self, foe):
        return [Attack(self.fighter, foe)] * self.fighter.sheet.attacks

    def burn(self, targets):
        return Together([Save(target, self.fighter) for target in targets])

    def curse(self, foe):
        foe.add_condition("afraid", source=self.fighter, turns=1, turns_of=self.fighter, data=Grudge(2))


class Attack(kit.Roll, frozen=True):
    phase = "attack"
    purpose = "attack"

    fighter: Soldier
    target: Soldier

    def applies(self):
        return self.fighter.up and self.target.up

    def throw(self):
        lucky = "advantage" in self.fighter.tags("attack") or "exposed" in self.target.tags("defence")
        fear = self.target.condition("afraid")
        grudge = fear.data(Grudge) if fear and fear.source is self.fighter else None
        return Throw("2d20kh1" if lucky else "1d20").plus(grudge.bonus if grudge else 0, "grudge")

    def rolled(self, result):
        hit = result.natural == 20 or result.total >= ARMOUR
        self.fighter.resolve_attack(self.target, "swings at", hit=hit, number=ARMOUR)
        return Damage(self.fighter, self.target, result.natural == 20) if hit else None


class Damage(kit.Roll, frozen=True):
    phase = "damage"
    purpose = "damage"

    fighter: Soldier
    target: Soldier
    critical: bool

    def throw(self):
        return Throw("2d6" if self.critical else "1d6")

    def rolled(self, result):
        return self.target.wound(result.total, by=self.fighter, kind="steel")


class Save(kit.Roll, frozen=True):
    phase = "defend"
    purpose = "save"

    fighter: Soldier
    caster: Soldier

    def context(self):
        return Context(f"against {self.caster.name}'s fire", f"DC {DC}")

    def throw(self):
        return Throw("1d20")

    def rolled(self, result):
        if result.total < DC and self.fighter.status not in ("dead", "left"):
            return self.fighter.wound(4, by=self.caster, kind="fire")
        return None


class DeathSave(kit.Roll, frozen=True):
    purpose = "death save"

    fighter: Soldier

    def applies(self):
        return self.fighter.status == "coma"

    def throw(self):
        return Throw("1d20")

    def rolled(self, result):
        if result.total >= 20:
            return self.fighter.heal(1)
        if result.total <= 5:
            self.fighter.become("dead")
        return None


class Skirmish(kit.Rules[Soldier, kit.Fields]):
    """Skirmish."""

    name = "skirmish"
    steps = (Initiative, LineUp, Turn, Attack, Damage, Save, DeathSave)
    keep_place = ("coma",)
    lowest_hp = 0
    damage_kinds = ("steel", "fire")
    modifier_tags = ("advantage", "exposed")
    known_effects = {"prone": kit.Effect(defence="exposed")}  # declared a ClassVar by Rules

    def initiative(self):
        return Together([Initiative(each) for each in self.order if each.initiative is None]), LineUp()

    def joined(self, fighter):
        return Initiative(fighter), LineUp()

    def next_turn(self):
        fighter = self.next_up()
        return Turn(fighter) if fighter else None

    def turn_started(self, fighter):
        fighter.has_reacted = False
        fighter.turns_begun += 1
        return DeathSave(fighter)

    def turn_ended(self, fighter):
        fighter.turns_ended += 1

    def settle_the_fallen(self):
        return [DeathSave(fighter) for fighter in self.fighters if fighter.status == "coma"][:1] or None

    def out_of_turn(self, fighter):
        def react(foe):
            fighter.has_reacted = True
            return Attack(fighter, foe)

        if not fighter.has_reacted and fighter is not self.whose_turn:
            yield Option("react", react, "lashes out at {foe}", foe=fighter.foes())

    def change_hp(self, fighter, change):
        if change.kind and change.kind == fighter.sheet.resists:
            change = replace(change, amount=change.amount // 2, working="resisted")
        following = super().change_hp(fighter, change)
        if change.healing and fighter.hp:
            fighter.become("up")
        return following

    def wounded(self, fighter, damage, by):
        if not fighter.hp:
            fighter.become("coma" if fighter.sheet.hero else "dead")

    def is_immune(self, fighter, condition):
        return condition == "afraid" and fighter.sheet.fearless

    def condition_added(self, condition):
        if condition.name == "afraid":
            condition.bearer.has_reacted = True

    def condition_ended(self, condition):
        if condition.name == "afraid":
            condition.bearer.remark("takes heart")

    def tactic(self, decision, options):
        foe = kit.pick_foe(decision.fighter)
        return Choice("react" if isinstance(decision, kit.OutOfTurn) else "attack", foe=foe)
