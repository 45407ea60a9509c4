"""A creature in a fight: what it has left, and how its conditions bear on it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundlog.core.kit import Condition, Fact, Fighter
from roundlog.core.rulesets.srd5 import conditions
from roundlog.core.rulesets.srd5.actions import Ability, Action
from roundlog.core.rulesets.srd5.conditions import Terms, d20
from roundlog.core.rulesets.srd5.damage import Defences
from roundlog.core.rulesets.srd5.sheet import LEGENDARY_ACTIONS, Sheet, slots_of

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

CONCENTRATING = "concentrating"
SHIELD_BONUS = 5
_HAMPERS = {"dex": "restrained", "str": "weakened"}  # the condition that gives a save disadvantage


class Creature(Fighter[Sheet]):
    rules: "Srd5"

    left: Fact[dict[str, int]] = Fact({}, gauge="left", lasting=True)  # of each of `Sheet.supplies`
    exhaustion: Fact[int] = Fact(0, gauge="exhaustion", lasting=True)
    successes: Fact[int] = Fact(0, gauge="death saves made")
    failures: Fact[int] = Fact(0, gauge="death saves failed")

    initiative: Fact[int | None] = Fact(None)
    arrived: Fact[int] = Fact(0)  # the round, for a latecomer
    actions: Fact[int] = Fact(1)
    routine: Fact[tuple[str, ...]] = Fact(())  # the rest of an Attack action; "" is any attack
    bonus_spent: Fact[bool] = Fact(False)
    reacted: Fact[bool] = Fact(False)
    spell_cast: Fact[str] = Fact("")  # what a spell this turn cost, unless it was an action's cantrip
    cannot_regenerate: Fact[bool] = Fact(False)
    failed_against: Fact[dict[str, tuple[str, ...]]] = Fact({})  # by each action whose saves are being rolled
    countered: Fact[tuple[str, ...]] = Fact(())  # its spells that were stopped in mid-casting
    tried: Fact[tuple[str, ...]] = Fact(())  # the actions that only put on a condition, once used

    # What it has left.

    def spend(self, supply: str, count: int = 1) -> None:
        self.left = self.left | {supply: max(self.left.get(supply, 0) - count, 0)}

    def regain(self, *supplies: str, count: int | None = None) -> None:
        """All of each, unless there is a `count`."""
        full, left = self.sheet.supplies, self.left
        regained = {s: min(left.get(s, 0) + (count or full[s]), full[s]) for s in supplies if s in full}
        if regained:
            self.left = left | regained

    def take_stock(self, before: Sheet) -> None:
        """What was spent stays spent when the sheet changes."""
        spent = {
            supply: max(full - self.left.get(supply, full), 0) for supply, full in before.supplies.items()
        }
        self.left = {
            supply: max(full - spent.get(supply, 0), 0) for supply, full in self.sheet.supplies.items()
        }

    def slots_for(self, action: Action) -> list[int]:
        """The levels at which it could be cast now."""
        return [n for n in range(action.level or 1, len(self.sheet.slots) + 1) if self.left.get(slots_of(n))]

    def needs_slot(self, action: Action) -> bool:
        return bool(action.level) and not action.is_limited and action.key not in self.sheet.at_will

    def has(self, action: Action) -> bool:
        """Whether a use of it is left, or a slot for it."""
        if action.is_limited:
            return bool(self.left.get(action.supply))
        return not self.needs_slot(action) or bool(self.slots_for(action))

    def has_time_for(self, action: Action) -> bool:
        """On its own turn. A bonus action's spell leaves room for no other but a cantrip."""
        if action.cost == "bonus":
            if not self.actions and "slowed" in self.conditions:
                return False
            return not self.bonus_spent and not (action.level is not None and self.spell_cast)
        if action.cost != "action":
            return action.cost == "free"
        if action.level and self.spell_cast == "bonus":
            return False
        return bool(self.actions or (self.routine and self.continues_routine(action)))

    def continues_routine(self, action: Action) -> bool:
        routine = self.routine
        return action.key in routine or (action.is_weapon and any(map(self._is_an_attack, routine)))

    def can_use(self, action: Action) -> bool:
        """On its own turn."""
        return self.has_time_for(action) and self.has(action)

    def usable(self) -> list[Action]:
        return [each for each in self.sheet.repertoire.values() if self.can_use(each)]

    def next_weapon(self, weapons: list[Action]) -> Action:
        """The next of the multiattack, or else the first."""
        by_key = {weapon.key: weapon for weapon in weapons}
        return next((by_key[key] for key in self.routine or self.sheet.routine if key in by_key), weapons[0])

    def take_time(self, action: Action) -> None:
        if action.cost == "bonus":
            self.bonus_spent = True
            if "slowed" in self.conditions:
                self.actions -= 1
        elif action.cost == "legendary":
            self.spend(LEGENDARY_ACTIONS, action.points)
        elif action.cost == "action":
            self._take_action(action)
        if action.level is not None and (
            action.cost == "bonus" or (action.level and action.cost == "action")
        ):
            self.spell_cast = action.cost

    def _take_action(self, action: Action) -> None:
        key, rest = action.key, list(self.routine)
        if not self.continues_routine(action):
            self.actions -= 1
            rest = list(self.sheet.routine)
            if key not in rest and not (action.is_weapon and "" in rest):
                return
        rest.remove(key if key in rest else next(filter(self._is_an_attack, rest)))
        goes_on = not action.is_weapon or (
            any(map(self._is_an_attack, rest)) and "slowed" not in self.conditions
        )
        self.routine = tuple(rest) if goes_on else ()

    def _is_an_attack(self, key: str) -> bool:
        return key not in self.sheet.repertoire or self.sheet.repertoire[key].is_weapon

    def comes_off(self, spell: str) -> bool:
        """Whether a spell in mid-casting was left uncountered. Asking settles it."""
        if spell not in self.countered:
            return True
        self.countered = tuple([each for each in self.countered if each != spell])
        return False

    # Its conditions.

    @property
    def state(self) -> set[str]:
        """Its conditions, with those that follow from lying at 0 HP."""
        names = set(self.conditions)
        return names if self.up else names | {"unconscious"}

    @property
    def can_act(self) -> bool:
        return self.up and conditions.INCAPACITATED.isdisjoint(self.conditions)

    @property
    def can_react(self) -> bool:
        return self.up and not self.reacted and conditions.CANNOT_REACT.isdisjoint(self.conditions)

    def can_react_with(self, key: str) -> bool:
        action = self.sheet.repertoire.get(key)
        return action is not None and action.cost == "reaction" and self.has(action) and self.can_react

    @property
    def checks_badly(self) -> bool:
        """Whether its ability checks have disadvantage."""
        return bool(self.exhaustion or self.state & {"poisoned", "frightened"})

    def is_too_weak_for(self, action: Action) -> bool:
        """A sheet does not say which attacks use Strength: those in melee do, unless Dexterity is better."""
        if "weakened" not in self.conditions or action.ranged or action.level is not None:
            return False
        return self.sheet.modifier("str") >= self.sheet.modifier("dex")

    @property
    def is_present(self) -> bool:
        return self.status not in ("dead", "left")

    @property
    def is_dodging(self) -> bool:
        return "dodging" in self.conditions and self.can_act and conditions.HELD.isdisjoint(self.conditions)

    @property
    def ac(self) -> int:
        return self.sheet.ac + SHIELD_BONUS * ("shielded" in self.conditions)

    def lingering(self) -> Iterator[tuple["Condition[Creature]", Terms]]:
        """The conditions that an action put on it."""
        for name in self.conditions:
            if (condition := self.condition(name)) and (terms := condition.data(Terms)):
                yield condition, terms

    def use_up(self, kind: str) -> None:
        """End what was good for only one roll of a kind."""
        for condition, terms in self.lingering():
            if kind in terms.once:
                self.remove_condition(condition.name)

    def attack_dice(self, target: "Creature", *, ranged: bool, adv: bool, dis: bool) -> str:
        mine, theirs, tags = self.state, target.state, self.tags("attack") | target.tags("defence")
        prone = "prone" in theirs
        in_a_pack = "pack-tactics" in self.sheet.trait_names and any(ally.can_act for ally in self.allies())
        advantage = (
            adv or "advantage" in tags or "invisible" in mine or theirs & conditions.EASY_TO_HIT
            or (not ranged and (prone or in_a_pack))
        )  # fmt: skip
        disadvantage = (
            dis or "disadvantage" in tags or "invisible" in theirs or mine & conditions.ATTACKS_BADLY
            or (ranged and prone) or target.is_dodging or self.exhaustion >= 3
        )  # fmt: skip
        return d20(advantage, disadvantage)

    def d20_for(self, purpose: str, *, adv: bool = False, dis: bool = False) -> str:
        """With whatever advantage or disadvantage it has been given on such rolls."""
        tags = self.tags(purpose)
        return d20(adv or "advantage" in tags, dis or "disadvantage" in tags)

    def save_dice(self, ability: Ability, *, magical: bool) -> str:
        resists = magical and "magic-resistance" in self.sheet.trait_names
        hampered = _HAMPERS.get(ability) in self.conditions or self.exhaustion >= 3
        return self.d20_for("save", adv=resists or (ability == "dex" and self.is_dodging), dis=hampered)

    def cannot_save(self, ability: Ability) -> bool:
        return ability in ("str", "dex") and bool(self.state & conditions.HELPLESS)

    @property
    def defences(self) -> Defences:
        own, held = self.sheet.defences, self.conditions
        if not held:
            return own
        granted = tuple([each for _, terms in self.lingering() for each in terms.resist])
        return Defences(own.immune, own.resist + granted, own.vulnerable, "petrified" in held)

    def sustained(self) -> list["Condition[Creature]"]:
        """What its concentration keeps on anyone."""
        held = (pair for each in self.rules.fighters for pair in each.lingering())
        return [condition for condition, terms in held if terms.concentration and condition.source is self]
