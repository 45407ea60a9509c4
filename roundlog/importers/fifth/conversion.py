"""From a stat block to a sheet, with an account of what was not brought over."""

import re
from collections.abc import Iterable
from typing import Any

from roundlog.core.language.names import listed, slug
from roundlog.core.rulesets.srd5.language.words import CONDITIONS, KINDS
from roundlog.events import limits
from roundlog.importers.fifth import routines
from roundlog.importers.fifth.blocks import ABILITIES, Feature, StatBlock, modifier
from roundlog.importers.fifth.prose import DICE, Reading, misprint
from roundlog.importers.fifth.spellcasting import add_spells
from roundlog.importers.uploads import Imported

_MOST_FEATURES = 100
_PLAYED_BY_NAME = ("evasion", "magic-resistance", "pack-tactics")
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_DEFENCES = {
    "vulnerable": "Vulnerabilities",
    "resist": "Resistances",
    "immune": "Immunities",
    "conditions": "Condition Immunities",
}
_DEFENCE_WORDS = {"and", "or", "from", "damage", "nonmagical", "attacks", "weapons", "none"}
_NUMBER = re.compile(r"[+-]?\d{1,7}(?![\d,.]\d|\d|d\d)")
_SAVE = re.compile(rf"(?i)\b({'|'.join(name[:3] for name in ABILITIES)})[a-z]{{0,9}}:? ?([+-]? ?\d{{1,2}})\b")
_BRACKETS = re.compile(r" ?\(([^()]{0,100}+)\)")
_RECHARGE = re.compile(r"(?i)recharge ([2-6])(?: ?[-—] ?6)?")
_REST = re.compile(r"(?i)recharges? after a (short|long)(?: or long)? rest")
_DAILY = re.compile(r"(?i)([1-9]\d?) ?/ ?day")
_POINTS = re.compile(r"(?i)costs ([1-9]) actions?")
_REGAINS = re.compile(r"(?i)regains (\d{1,2}) hit points at the start")
_STOPPED = re.compile(r"takes ([\w ,]{1,80}?) damage")
_LIMITS = frozenset({"uses", "recharge"})
_CHOICE = re.compile(r"one of the following|as detailed below")


def converted(block: StatBlock) -> Imported:
    return _Conversion(block).imported()


class _Conversion:
    def __init__(self, block: StatBlock) -> None:
        self._block = block
        self._sheet: dict[str, Any] = {"name": block.name} if block.name else {}
        self._doubts = list(block.doubts)
        self._as_text: list[str] = []
        self._in_part: list[str] = []

    def imported(self) -> Imported:
        block = self._block
        if len(block.features) > _MOST_FEATURES:
            raise limits.over_limit(f"The stat block at {block.place}", _MOST_FEATURES, "traits and actions")
        self._figures()
        for key, title in _DEFENCES.items():
            self._defences("immune" if key == "conditions" else key, title, block.lines.get(key, ""))
        features = [
            Feature(each.section, each.title, self._cut(each.title, each.text)) for each in block.features
        ]
        is_trait = [each.section == "trait" or "spellcasting" in each.title.lower() for each in features]
        self._actions([each for each, trait in zip(features, is_trait, strict=True) if not trait])
        for feature, trait in zip(features, is_trait, strict=True):
            if trait:
                self._trait(feature)
        account = [
            f"{lead}: {listed(dict.fromkeys(names), 'and', 30)}."
            for lead, names in (("kept as text", self._as_text), ("played in part", self._in_part))
            if names
        ]
        if len(account) > 1:
            account = [f"{account[0]} {account[1][0].upper()}{account[1][1:]}"]
        warnings = [f"{block.name or block.place}: {each}" for each in [*self._doubts, *account]]
        if block.hero:
            return Imported(self._sheet, block.place, tuple(warnings), "character")
        return Imported(self._sheet, block.place, tuple(warnings), "creature", secret_by_default=True)

    def _figures(self) -> None:
        block, sheet, lines = self._block, self._sheet, self._block.lines
        for field in ("hp", "ac", "initiative"):
            if written := lines.get(field, "").strip():
                number = _NUMBER.match(written)
                sheet[field] = int(number[0]) if number else written  # for the sheet's own check to refuse
        if re.fullmatch(r"[1-9]|[12]\d", lines.get("level", "")):
            sheet["level"] = int(lines["level"])
        sheet["hero" if block.hero else "secret"] = True
        if dice := re.search(rf"\((?=([1-9]\d?d[1-9]\d?)\b)({DICE})\)", lines.get("hp", "")):
            sheet["hit_dice"] = dice[1]
            if isinstance(sheet["hp"], int) and (doubt := misprint(sheet["hp"], dice[2])):
                self._doubts.append(f"hit points: {doubt} The printed number is used.")
        if block.abilities:
            sheet["abilities"] = block.abilities
        else:
            self._doubts.append("no ability scores could be read, so each is 10.")
        if sheet.get("initiative") == modifier(block.abilities.get("dex", 10)):
            del sheet["initiative"]
        saves = lines.get("saves", "")
        if found := _SAVE.findall(saves):
            sheet["saves"] = {name.lower(): int(bonus.replace(" ", "")) for name, bonus in found}
        if re.search(r"\w", _SAVE.sub("", saves)):
            self._keep("Saving Throws", saves, self._in_part if found else self._as_text)
        if rating := re.match(r"\d{1,2}(?:/\d)?", lines.get("cr", "")):
            sheet["cr"] = rating[0]
        shown = ["speed", "skills", "gear", "senses", "languages"]
        if re.search(r"\d\D+\d", lines.get("ac", "")[:200]):  # it has another in some circumstances
            shown.insert(0, "ac")
        about = [lines.get("type", "")] + [
            f"{'AC' if key == 'ac' else key.title()} {lines[key]}"
            for key in shown
            if slug(lines.get(key, ""))
        ]
        if any(about):
            sheet["about"] = self._cut("its description", "; ".join(filter(None, about)))

    def _defences(self, field: str, title: str, text: str) -> None:
        known, is_whole = (*KINDS, *CONDITIONS) if field == "immune" else KINDS, True
        for clause in text.lower().replace("non-magical", "nonmagical").split(";"):
            words = re.findall(r"\w+", _BRACKETS.sub("", clause))
            is_whole &= "(" not in clause and _DEFENCE_WORDS.union(known).issuperset(words)
            is_qualified = not {"from", "that", "while", "if"}.isdisjoint(words)
            for word in filter(known.__contains__, words):
                if word in _PHYSICAL and "nonmagical" in words:
                    word = f"nonmagical {word}"
                elif is_qualified and (word in _PHYSICAL or set(_PHYSICAL).isdisjoint(words)):
                    continue
                if word not in self._sheet.setdefault(field, []):
                    self._sheet[field].append(word)
        if not is_whole:
            self._keep(title, text, self._in_part if field in self._sheet else self._as_text)

    def _actions(self, features: list[Feature]) -> None:
        actions: routines.Actions = []
        multiattacks = [each for each in features if slug(each.title).startswith("multiattack")]
        unread, groups, group = [], [], Feature("action", "", "")
        for feature in features:
            if feature in multiattacks:
                continue
            if _CHOICE.search(feature.text) and not _SAVE.search(feature.text):
                group = feature  # such as Breath Weapons, whose recharge is for the breaths that follow
                groups.append(group)
                continue
            reading = Reading(feature.text)
            action = self._action(feature, actions) | reading.fields | _price(feature.title)
            action |= _share_of(group.title, action)
            self._doubts += [f"{action['name']}: {doubt}" for doubt in reading.doubts]
            if not reading.fields:
                unread.append(action)
            elif not reading.is_whole or action["text"] != feature.text:
                self._in_part.append(action["name"])
            actions.append(action)
        pools = {action.get("pool") for action in actions}
        for group in groups:
            self._keep(group.title, group.text, [] if _pool(group.title) in pools else self._in_part)
        playable = [action for action in actions if action not in unread]
        for action in unread:
            does = routines.made_by(action["text"], [each for each in playable if "cost" not in each])
            action |= does.fields
            if not does.is_whole:
                (self._in_part if does.fields else self._as_text).append(action["name"])
        if actions:
            self._sheet["actions"] = actions
        for feature in multiattacks:
            self._multiattack(feature, [each for each in actions if not {"cost", "does"} & each.keys()])
        if any(action.get("cost") == "legendary" for action in actions):
            self._sheet["legendary"] = self._block.legendary or 3
            if not self._block.legendary:
                self._doubts.append(
                    "it does not say how many legendary actions it has, so it has the usual 3."
                )

    def _action(self, feature: Feature, others: routines.Actions) -> dict[str, Any]:
        """Its name, wording and cost. Brackets that give no price move from the name to the wording."""
        name = _BRACKETS.sub("", feature.title).strip()[:80]
        name = name if slug(name) else "Action"
        taken = {slug(other["name"]) for other in others}
        candidates = (name, f"{name} ({feature.section})", f"{name} {len(others) + 1}")
        asides = [each for each in _BRACKETS.findall(feature.title) if not _price(each)]
        action = {
            "name": next((each for each in candidates if slug(each) not in taken), name),
            "text": self._cut(name, " ".join([*[f"({each})" for each in asides], feature.text])),
        }
        if feature.section != "action":
            action["cost"] = feature.section
        return action

    def _multiattack(self, feature: Feature, actions: routines.Actions) -> None:
        is_first = not {"attacks", "multiattack"} & self._sheet.keys()
        routine = routines.multiattack(feature.text, actions) if is_first else routines.Routine({})
        self._sheet |= routine.fields
        if not routine.is_whole:
            self._keep(feature.title, feature.text, self._in_part if routine.fields else self._as_text)

    def _trait(self, feature: Feature) -> None:
        sheet, text = self._sheet, feature.text
        name, uses = slug(_BRACKETS.sub("", feature.title)), _price(feature.title).get("uses", 0)
        account: list[str] = []  # for those that are played
        if name == "legendary-resistance" and uses:
            sheet["legendary_resistance"] = uses
        elif name == "regeneration" and (regains := _REGAINS.search(text)):
            sheet["regeneration"] = int(regains[1])
            words = " ".join(_STOPPED.findall(text)).lower().replace(",", " ").split()
            if kinds := [kind for kind in KINDS if kind in words]:
                sheet["regeneration_stopped_by"] = kinds
            if not text.endswith(("at least 1 hit point.", "next turn.", "its turn.")):
                account = self._in_part
        elif "weapon attacks are magical" in text:
            for action in _attacks(sheet.get("actions", ())):
                action["magical"] = True
        elif "spellcasting" in name:
            if unknown := add_spells(sheet, text, uses):
                self._as_text.append(f"{feature.title[:80]} ({listed(unknown, 'and', 6)})")
        elif name not in _PLAYED_BY_NAME:
            account = self._as_text
        self._keep(feature.title, text, account)

    def _keep(self, title: str, text: str, account: list[str]) -> None:
        name = title[: limits.NAME_LENGTH].strip() or "Trait"
        self._sheet.setdefault("traits", []).append({"name": name, "text": self._cut(name, text)})
        account.append(name)

    def _cut(self, title: str, text: str) -> str:
        if len(text) > limits.NOTE_LENGTH:
            self._doubts.append(f"{title[:80]} is cut short at {limits.NOTE_LENGTH:,} characters.")
        return text[: limits.NOTE_LENGTH].strip()


def _price(title: str) -> dict[str, Any]:
    """How often an action can be used, from the brackets after its name."""
    if recharge := _RECHARGE.search(title):
        return {"recharge": int(recharge[1])}
    if rest := _REST.search(title):
        return {"uses": 1, "per": rest[1].lower()}
    if daily := _DAILY.search(title):
        return {"uses": int(daily[1])}
    return {"points": int(points[1])} if (points := _POINTS.search(title)) else {}


def _share_of(group: str, action: dict[str, Any]) -> dict[str, Any]:
    """A group's price, for an action that is named after it and has no limit of its own."""
    is_named_after = slug(action["name"]).split("-")[-1] in slug(group).split("-")
    price = _price(group) if is_named_after and _LIMITS.isdisjoint(action) else {}
    return price if _LIMITS.isdisjoint(price) else price | {"pool": _pool(group)}


def _pool(group: str) -> str:
    return _BRACKETS.sub("", group).strip()[:80]


def _attacks(actions: Iterable[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    return (action for action in actions if "to_hit" in action)
