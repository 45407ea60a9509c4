"""From a stat block to a sheet, with an account of what was not brought over."""

import re
from itertools import takewhile
from typing import Any

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5.language.words import CONDITIONS, KINDS, SIZES, SKILLS, TYPES
from roundlog.events import limits
from roundlog.importers.fifth import spellcasting
from roundlog.importers.fifth.blocks import ABILITIES, Feature, StatBlock, modifier
from roundlog.importers.fifth.features import Features, form_name
from roundlog.importers.fifth.sentences import DICE, misprint
from roundlog.importers.fifth.shapes import resized
from roundlog.importers.uploads import Imported

_MOST_FEATURES = 100
_DEFENCES = {
    "vulnerable": "Vulnerabilities",
    "resist": "Resistances",
    "immune": "Immunities",
    "conditions": "Condition Immunities",
}
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_NONMAGICAL = r"from nonmagical (?:attacks|weapons)"
# What may follow some kinds of damage, and the word that a sheet puts before each.
_QUALIFIERS = {
    r"|damage": "",
    rf"(?:damage )?{_NONMAGICAL}": "nonmagical",
    rf"(?:damage )?{_NONMAGICAL} (?:that aren't|not made with) silver(?:ed)?(?: weapons)?": "unsilvered",
    rf"(?:damage )?{_NONMAGICAL} (?:that aren't|not made with) adamantine(?: weapons)?": "nonadamantine",
    r"damage from spells": "spell",
}
_FROM_A_SPELL = re.compile(r"\(from ([a-z ]{1,30})\)")
_NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:[, ']\d{3}){1,2}|\d{1,7})(?![\d,.]\d| \d{3}|\d|d\d)")
_SAVE = re.compile(rf"(?i)\b({'|'.join(name[:3] for name in ABILITIES)})[a-z]{{0,9}}:? ?([+-]? ?\d{{1,2}})\b")
_SENSE = re.compile(r"(blindsight|truesight):? (\d{1,4})")
_FAR = 30  # feet. With no map, a sense of this range reaches everyone.
_SKILL = re.compile(rf"({'|'.join(SKILLS)}):? ?([+-]\d{{1,2}})\b")
_TYPE = re.compile(rf"(?:swarm of \w{{1,10}} )?(?:{'|'.join(TYPES)})s?\b(?: \([^()]{{1,60}}\))?")
_OTHER_AC = re.compile(
    rf"(?i)\b(\d\d?) (?:\([a-z ,]*\) )?(?:(?:while|when|with) ({'|'.join(CONDITIONS)})\b|in |while |when )"
)
_SHAPECHANGER = "shapechanger"  # 5e-database keeps only a type's first tag, so the trait must tell
_QUOTED = 600  # characters of one feature that a warning repeats


def converted(block: StatBlock) -> Imported:
    imported = _Conversion(block).imported()
    if block.forms:
        _resize(imported.sheet, block)
    if any("forms" in action for action in imported.sheet.get("actions", ())) and block.forms:
        imported.sheet["forms"] = [_as_a_form(each) for each in block.forms]
    return imported


def _as_a_form(block: StatBlock) -> dict[str, Any]:
    sheet = _Conversion(block).imported().sheet | {"name": form_name(block)}
    sheet.pop("secret", None)
    _resize(sheet, block)
    return sheet


def _resize(sheet: dict[str, Any], block: StatBlock) -> None:
    """5e-database gives every form the true form's size, so the change of shape must tell."""
    text = " ".join([each.text for each in block.features if slug(each.title) == _SHAPECHANGER])
    if by := resized(text, form_name(block).removesuffix(" form"), sheet):
        sheet["size"] = SIZES[SIZES.index(sheet["size"]) + by["size"]]


def _quoted(sentences: list[str]) -> str:
    whole = " ".join(sentences)
    return whole if len(whole) <= _QUOTED else f"{whole[:_QUOTED]}… (the rest is on its sheet)"


def _tagged(kind: str, tag: str) -> str:
    if tag in kind:
        return kind
    return f"{kind[:-1]}, {tag})" if kind.endswith(")") else f"{kind} ({tag})"


class _Conversion:
    def __init__(self, block: StatBlock) -> None:
        self._block = block
        self._sheet: dict[str, Any] = {"name": block.name} if block.name else {}
        self._doubts = list(block.doubts)
        paragraphs = block.features[:_MOST_FEATURES]
        cut = [Feature(each.section, each.title, self._cut(each.title, each.text)) for each in paragraphs]
        self._features = Features(self._sheet, block, cut)

    def imported(self) -> Imported:
        block, sheet, features = self._block, self._sheet, self._features
        if len(block.features) > _MOST_FEATURES:
            raise limits.over_limit(f"The stat block at {block.place}", _MOST_FEATURES, "traits and actions")
        self._figures()
        self._kind()
        self._senses()
        for key, title in _DEFENCES.items():
            self._defences("immune" if key == "conditions" else key, title, block.lines.get(key, ""))
        features.read()
        self._other_armour_classes()
        if spellcasting.needs_the_revised_rules(sheet):
            sheet["edition"] = 2024
        rating = re.match(r"\d+(?![\d/])", sheet.get("cr", ""))
        spellcasting.complete_figures(sheet, (max(int(rating[0]) if rating else 1, 1) + 7) // 4)
        if any(action.get("cost") == "legendary" for action in sheet.get("actions", ())):
            sheet["legendary"] = block.legendary or 3
            if not block.legendary and block.states_legendary:
                self._doubts.append(
                    "it does not say how many legendary actions it has, so it has the usual 3."
                )
        left = [f'{name}: "{_quoted(each)}"' for name, each in features.left.items()]
        account = [f"played in part. Left to the GM: {'; '.join(left)}"] if left else []
        doubts = dict.fromkeys([*self._doubts, *features.doubts, *account])
        warnings = tuple([f"{block.name or block.place}: {each}" for each in doubts])
        if block.hero:
            return Imported(sheet, block.place, warnings, "character")
        return Imported(sheet, block.place, warnings, "creature", secret_by_default=True)

    def _figures(self) -> None:
        block, sheet, lines = self._block, self._sheet, self._block.lines
        for field in ("hp", "ac", "initiative"):
            if written := lines.get(field, "").strip():
                number = _NUMBER.match(written)
                sheet[field] = int(re.sub("[, ']", "", number[0])) if number else written  # to be refused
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
            self._features.keep("Saving Throws", saves, [saves])
        if rating := re.match(r"\d{1,2}(?:/\d)?", lines.get("cr", "")):
            sheet["cr"] = rating[0]
        shown = ["speed", "gear", "senses", "languages"]
        if re.search(r"\d\D+\d", lines.get("ac", "")[:200]):  # it has another in some circumstances
            shown.insert(0, "ac")
        about = [lines.get("type", "")] + [
            f"{'AC' if key == 'ac' else key.title()} {lines[key]}"
            for key in shown
            if slug(lines.get(key, ""))
        ]
        if any(about):
            sheet["about"] = self._cut("its description", "; ".join(filter(None, about)))

    def _other_armour_classes(self) -> None:
        """One that comes with a condition is played, and one that comes with a spell is the spell's."""
        written, usual = self._block.lines.get("ac", "")[:200], self._sheet.get("ac")
        others = [(int(ac), condition.lower()) for ac, condition in _OTHER_AC.findall(written)]
        for ac, condition in others:
            if condition and isinstance(usual, int) and ac != usual:
                change = {"on": "defence", "by": ac - usual, "if": f"self has {condition}"}
                rule = {"name": f"AC while {condition}", "passive": {"changes": [change]}}
                self._sheet.setdefault("actions", []).append(rule)
        if any(not condition and ac != usual for ac, condition in others):
            self._features.keep("Armor Class", written, [written])

    def _kind(self) -> None:
        """What spells and riders ask about."""
        lines, sheet = self._block.lines, self._sheet
        kind = lines.get("type", "")[:200].lower()
        if found := _TYPE.search(kind):
            is_a_shapechanger = any(slug(each.title) == _SHAPECHANGER for each in self._block.features)
            sheet["type"] = _tagged(found[0], _SHAPECHANGER) if is_a_shapechanger else found[0]
        if (size := kind.partition(" ")[0].rstrip(",")) in SIZES:
            sheet["size"] = size
        if skills := _SKILL.findall(lines.get("skills", "").lower()):
            sheet["skills"] = {name: int(bonus) for name, bonus in skills}

    def _senses(self) -> None:
        line = self._block.lines.get("senses", "").lower()
        found = _SENSE.findall(line[:400])
        senses = [f"close {s}" if s == "blindsight" and int(feet) < _FAR else s for s, feet in found]
        if senses and "blind beyond" in line:
            senses.append("eyeless")
        if "unimpeded by magical darkness" in line:
            senses.append("devil's sight")
        if senses:
            self._sheet["features"] = list(dict.fromkeys(senses))

    def _defences(self, field: str, title: str, text: str) -> None:
        known, left = (*KINDS, *CONDITIONS) if field == "immune" else KINDS, []
        for clause in filter(slug, text[: limits.NOTE_LENGTH].split(";")):
            plain = _FROM_A_SPELL.sub("", clause.lower().replace("non-magical", "nonmagical"))
            if spell := _FROM_A_SPELL.search(clause.lower()):
                self._doubts.append(
                    f"what it has from {spell[1]} is always on. Take that out of `{field}` when it ends."
                )
            words = [word for word in re.findall(r"[\w']+", plain) if word not in ("and", "or", "none")]
            kinds = [word for word in words if word in known]
            rest = " ".join(word for word in words if word not in known)
            qualifier = next((word for each, word in _QUALIFIERS.items() if re.fullmatch(each, rest)), None)
            if qualifier is None:
                left.append(clause.strip())
                kinds = list(takewhile(known.__contains__, words))  # "cold iron" in a proviso is no kind
            # In one list of "fire, bludgeoning and piercing from ...", the fire has no proviso.
            is_mixed = not set(_PHYSICAL).isdisjoint(kinds)
            for kind in kinds or ["all"] * (qualifier == "spell"):
                own = "" if is_mixed and kind not in _PHYSICAL else qualifier
                if own is not None and (name := f"{own} {kind}".strip()) not in self._sheet.setdefault(
                    field, []
                ):
                    self._sheet[field].append(name)
        if left:
            self._features.keep(title, text, left)

    def _cut(self, title: str, text: str) -> str:
        if len(text) > limits.NOTE_LENGTH:
            self._doubts.append(f"{title[:80]} is cut short at {limits.NOTE_LENGTH:,} characters.")
        return text[: limits.NOTE_LENGTH].strip()
