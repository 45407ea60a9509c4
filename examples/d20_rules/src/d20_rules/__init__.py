"""A plain d20 game: initiative, armour class and criticals."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

from roundlog import kit
from roundlog.kit import DiceText, Fact, Next, OneOf, Option, Result, Throw, between, described


class Weapon(kit.Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "sword")]
    damage: Annotated[DiceText, described("Its damage dice, which a critical rolls twice.")]
    to_hit: Annotated[int, described("Added to the attack roll.", 4)] = 0
    bonus: Annotated[int, described("Added to the damage, once.")] = 0

    @property
    def figures(self) -> str:
        return f"{self.to_hit:+} · {self.damage}{f'{self.bonus:+}' if self.bonus else ''}"


class Sheet(kit.Fields, frozen=True):
    armour_class: Annotated[int, between(1, 30), described("What an attack must reach.", 13)]
    weapons: Annotated[tuple[Weapon, ...], described("One or more; the first is the default.")]
    initiative: Annotated[int, described("Added to the initiative roll.")] = 0

    def faults(self) -> Iterable[tuple[str, str]]:
        names = {kit.slug(weapon.name) for weapon in self.weapons}
        if not names or len(names) < len(self.weapons):
            yield "weapons", "it needs one or more, each with a name of its own."


class HouseRules(kit.Fields, frozen=True):
    critical_on: Annotated[int, between(2, 20), described("The lowest face that is a critical.")] = 20


class Hero(kit.Fighter[Sheet]):
    initiative: Fact[int | None] = Fact(None, gauge="initiative")


class Initiative(kit.Roll, frozen=True):
    purpose = "initiative"

    fighter: Hero

    def throw(self) -> Throw:
        return Throw("1d20").plus(self.fighter.sheet.initiative, "initiative")

    def rolled(self, result: Result) -> None:
        self.fighter.initiative = result.total


class LineUp(kit.Step, frozen=True):
    def play(self, rules: "D20") -> None:
        # Sorting is stable, so ties stay in file order.
        rules.set_order(sorted(rules.order, key=lambda hero: hero.initiative or 0, reverse=True))


class Turn(kit.Decision, frozen=True):
    phase = "attack"
    purpose = "turn"

    fighter: Hero

    def options(self) -> Iterator[Option]:
        foes = self.fighter.foes()
        names = [weapon.name for weapon in self.fighter.sheet.weapons]
        weapon = OneOf(names, default=names[0])
        attack = Option("attack", self.attack, "attacks {foe} with {with_}", foe=foes, with_=weapon)
        yield attack.shown(self.weapons)
        yield Option("pass", lambda: None, "passes")

    def weapons(self) -> Iterator[kit.MenuItem]:
        """A menu prints the one option once for each weapon."""
        for each in self.fighter.sheet.weapons:
            label, values = each.name.capitalize(), {"with": each.name}
            yield kit.MenuItem(label, "Attack", each.figures, intent="harms", verb="Attack", values=values)

    def attack(self, foe: Hero, with_: str) -> Next:
        weapon = next(weapon for weapon in self.fighter.sheet.weapons if weapon.name == with_)
        return Attack(self.fighter, foe, weapon)


class Attack(kit.Roll, frozen=True):
    phase = "attack"
    purpose = "attack"

    fighter: Hero
    target: Hero
    weapon: Weapon

    def throw(self) -> Throw:
        return Throw("1d20").plus(self.weapon.to_hit, self.weapon.name)

    def rolled(self, result: Result) -> Next:
        me, armour_class = self.fighter, self.target.sheet.armour_class
        critical = result.natural >= me.rules.options.critical_on
        hit = critical or (result.natural > 1 and result.total >= armour_class)
        why = f"natural {result.natural}" if critical or result.natural == 1 else ""
        me.resolve_attack(
            self.target,
            "strikes at",
            hit=hit,
            against="AC",
            number=armour_class,
            weapon=self.weapon.name,
            critical=critical,
            why=why,
        )
        return Damage(me, self.target, self.weapon, critical) if hit else None


class Damage(kit.Roll, frozen=True):
    phase = "damage"
    purpose = "damage"

    fighter: Hero
    target: Hero
    weapon: Weapon
    critical: bool

    def throw(self) -> Throw:
        dice = self.weapon.damage
        return Throw(f"{dice}+{dice}" if self.critical else dice).plus(self.weapon.bonus, self.weapon.name)

    def rolled(self, result: Result) -> Next:
        return self.target.wound(result.total, by=self.fighter)


class D20(kit.Rules[Hero, HouseRules]):
    """A plain d20 game: initiative, armour class and criticals."""

    name = "d20"
    steps = (Initiative, LineUp, Turn, Attack, Damage)
    round_seconds = 6
    standing = ("pass",)

    def initiative(self) -> Next:
        """It is rolled once, so after round 1 only newcomers are asked."""
        return kit.Together([Initiative(hero) for hero in self.order if hero.initiative is None]), LineUp()

    def next_turn(self) -> Next:
        hero = self.next_up()
        return Turn(hero) if hero else None

    def card(self, fighter: Hero) -> kit.Card:
        return kit.Card(kit.Figure("AC", str(fighter.sheet.armour_class)), fighter.initiative, resources=())

    @classmethod
    def stat_block(cls, sheet: Sheet) -> kit.StatBlock:
        weapons = [kit.Feature(weapon.name.capitalize(), weapon.figures) for weapon in sheet.weapons]
        figures = kit.Figure("AC", str(sheet.armour_class)), kit.Figure("Initiative", f"{sheet.initiative:+}")
        return kit.StatBlock(figures=figures, sections=(kit.Section("Weapons", tuple(weapons)),))

    def tactic(self, decision: kit.Decision, options: Mapping[str, Option]) -> kit.Choice:
        return kit.Choice("attack", foe=min(decision.fighter.foes(), key=lambda foe: foe.hp))
