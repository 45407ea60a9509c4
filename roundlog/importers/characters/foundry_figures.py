"""An actor's figures as Foundry shows them: what is stored, with its items' effects applied."""

import re
from typing import Any

from roundlog.core.dice.notation import is_dice
from roundlog.core.kit import average
from roundlog.core.rulesets.srd5.language.amounts import has_dice
from roundlog.events import limits
from roundlog.importers.characters.foundry_format import Change, Item

_REFERENCE = re.compile(r"@([\w.-]{1,100})")


def at(data: Any, key: str) -> Any:
    """What a dotted key leads to, or None."""
    for part in key.split("."):
        data = data.get(part) if isinstance(data, dict) else None
    return data


class Figures:
    def __init__(self, system: dict[str, Any]) -> None:
        self._system = system
        self._changes: dict[str, list[Change]] = {}
        self.references: dict[str, int] = {}  # what a formula can name, such as "abilities.dex.mod"
        self.unread: list[str] = []

    def apply(self, change: Change) -> None:
        self._changes.setdefault(change.key.removeprefix("system."), []).append(change)

    def number(self, key: str, default: int = 0) -> int:
        stored = at(self._system, key)
        value = default if stored is None else self.evaluate(stored)
        for change in sorted(self._changes.get(key, ()), key=lambda change: change.how):
            amount = self.evaluate(change.value)
            value = {"add": value + amount, "upgrade": max(value, amount)}.get(change.how, amount)
        return value

    def is_set(self, key: str) -> bool:
        return at(self._system, key) is not None

    def text(self, key: str) -> str:
        changes = self._changes.get(key)
        return str(changes[-1].value if changes else at(self._system, key) or "")

    def words(self, key: str) -> list[str]:
        stored = at(self._system, key)
        added = [change.value for change in self._changes.get(key, ())]
        return [str(each).strip('"') for each in (*(stored if isinstance(stored, list) else ()), *added)]

    def evaluate(self, formula: object) -> int:
        """A formula with dice, or with a reference that we lack, counts as 0 and is noted."""
        if isinstance(formula, float) and abs(formula) <= limits.WHOLE:  # such as half a proficiency
            return int(formula)
        text = _REFERENCE.sub(lambda name: f"({self.references.get(name[1], '?')})", str(formula)[:200])
        if not (text := text.strip().removeprefix("+")):
            return 0
        if is_dice(text) and not has_dice(text):
            return int(average(text))
        self.unread.append(f'the formula "{formula}"')
        return 0


def enchant(item: Item, passing: set[str], unread: list[str]) -> None:
    """Lay on an item the enchantments that it bears, but for those whose names begin with a `passing` one."""
    system = item.system
    for effect in item.effects:
        if effect.type != "enchantment" or effect.disabled or not effect.origin:
            continue
        if effect.name.startswith((*passing, "Dexterous Attacks")):  # that is Martial Arts, which we play
            continue
        for change in effect.all_changes:
            match change.key.removeprefix("system."), str(change.value):
                case "name", name:
                    item.name = (name.replace("{}", item.name) if change.how != "add" else item.name + name)[
                        :100
                    ]
                case "magicalBonus", bonus:
                    system.magical_bonus = bonus
                case "armor.magicalBonus", bonus:
                    system.armor.magical_bonus = bonus
                case "attunement", attunement:
                    system.attunement = attunement
                case "properties", quality:
                    system.properties.append(quality)
                case key, _ if key.startswith(("damage.parts", "damage.bonus", "activities")):
                    unread.append(f"the enchantment on {item.name}")
