"""A GM's own spreadsheet of creatures: a column for each line of a stat block, and prose for the actions."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, get_args

from roundlog.core.language.names import listed
from roundlog.core.sheets.faults import Faults, Place
from roundlog.events.refusal import quoted
from roundlog.importers.fifth.blocks import ABILITIES, Feature, Section, StatBlock, rating
from roundlog.importers.fifth.conversion import converted
from roundlog.importers.fifth.labels import label_of, section_of
from roundlog.importers.fifth.pasted import add_section
from roundlog.importers.fifth.sentences import DICE
from roundlog.importers.fifth.typography import lines_in, plain
from roundlog.importers.tables import SheetTable
from roundlog.importers.uploads import Imported, Upload

_SCORES = {word: name[:3] for name in ABILITIES for word in (name, name[:3])}
_OTHERS = (
    "name",
    "size",
    "type",
    "alignment",
    "hit dice",
    "level",
    "class",
    "player",
    "notes",
    "multiattack",
)
_ATTACK_PARTS = {"weapon": "attack", "attack name": "attack", "attack bonus": "to hit", "hit": "to hit"}
_ATTACK = re.compile(r"(attack|weapon|attack name|to hit|hit|attack bonus|damage|damage type)(?: ?(\d))?")
_ALSO_OURS = ("name", "hp", "ac", "initiative", "level", "saves", "hit dice", "multiattack")
_BARE_DAMAGE = re.compile(
    rf"(?i)({DICE}|\d{{1,4}})\b(?! ?[(+-])(?: (?!damage|plus)([a-z]{{1,12}}))?(?: damage)?"
)


class StatBlockTable(SheetTable):
    """Columns that no stat block has, such as `side`, are read as in our own table."""

    def __init__(self, header: list[str], upload: Upload, place: Place, faults: Faults) -> None:
        self._meanings = {index: key for index, text in enumerate(header) if (key := _meaning(text))}
        for key, count in Counter(self._meanings.values()).items():
            if count > 1:
                faults.add(place, f"there are {count} columns for {quoted(key)}.")
        # Such a table has columns for the GM alone, such as a page number, so these are only a warning.
        unknown = Faults()
        others = ["#" if index in self._meanings else text for index, text in enumerate(header)]
        super().__init__(others, upload, place, unknown)
        self._fields = set()  # the sheet is checked once it is whole
        self._passed_over = [
            quoted(text)
            for index, text in enumerate(others)
            if text[:1] not in "#" and index not in self._paths
        ]

    def creature(self, cells: dict[int, Any], place: str, faults: Faults) -> Imported | None:
        own = self._sheet(cells, Place(f"{self._file}, {place}"), faults)
        written = {key: cells[index] for index, key in self._meanings.items() if index in cells}
        if not (written or own):
            return None
        made = converted(_block_of(written, place))
        sheet, warnings = made.sheet | own, made.warnings
        if own.get("hero") and "secret" not in own:
            sheet.pop("secret", None)
        if self._passed_over:
            warnings = (
                f"{self._file}: these columns are not read: {listed(self._passed_over, 'and')}.",
                *warnings,
            )
            self._passed_over = []
        by_default = "secret" in sheet and "secret" not in own
        return Imported(sheet, place, warnings, "character" if sheet.get("hero") else "creature", by_default)


def _meaning(header: str) -> str | None:
    """What a column holds, if a stat block has it."""
    words = " ".join(header[:60].lower().replace("_", " ").split())
    if part := _ATTACK.fullmatch(words):
        return f"{_ATTACK_PARTS.get(part[1], part[1])} {part[2] or 1}"
    return _SCORES.get(words) or label_of(words) or (words if words in _OTHERS or section_of(words) else None)


def is_of_stat_blocks(header: list[str]) -> bool:
    """Rather than of our own sheets, whose columns are fields or paths to them."""
    meanings = {_meaning(text) for text in header if text.lower() not in ("resist", "immune", "vulnerable")}
    return bool(meanings - {None, *_ALSO_OURS}) and not any(re.search(r"\w\.\w", text) for text in header)


def _block_of(cells: Mapping[str, Any], place: str) -> StatBlock:
    """From a row's cells, by the meanings of their columns."""
    texts = {key: _text_of(cell) for key, cell in cells.items()}
    block = StatBlock(name=texts.get("name", ""), place=place, lines=dict(texts))
    block.hero = not {"class", "player", "level"}.isdisjoint(cells) and "cr" not in cells
    kind = " ".join(texts[key] for key in ("size", "type", "class") if key in texts)
    block.lines["type"] = ", ".join(filter(None, [kind, texts.get("alignment")]))
    if "hit dice" in texts and "hp" in texts:
        block.lines["hp"] += f" ({texts['hit dice'].strip('()')})"
    if written := texts.get("cr"):
        if re.fullmatch(r"0?[.,]\d{1,3}", written):
            block.lines["cr"] = rating(float(written.replace(",", ".")))
        elif not re.match(r"\d{1,2}(?:/[248])?(?: |$)", written):  # a spreadsheet takes 1/4 for a date
            block.doubts.append(f'"{block.lines.pop("cr")[:40]}" is no challenge rating. Write 1/4 as 0.25.')
    for key in filter(texts.__contains__, dict.fromkeys(_SCORES.values())):
        if score := re.fullmatch(r"(\d{1,3})(?: ?\([+-]?\d{1,2}\))?", texts[key]):
            block.abilities[key] = int(score[1])
        else:
            block.doubts.append(f'{key}: "{texts[key][:40]}" is no score, so it is 10.')
    for key, cell in cells.items():
        if section := section_of(key):
            add_section(block, section, key.title(), [line for _, line in lines_in(str(cell))])
    if written := texts.get("multiattack"):
        text = f"It makes {written} attacks." if written.isdecimal() else written
        block.features.append(Feature("action", "Multiattack", text))
    if "notes" in texts:
        block.features.append(Feature("trait", "Notes", texts["notes"]))
    block.features += filter(None, (_attack(texts, number) for number in range(10)))
    block.features.sort(key=lambda each: get_args(Section).index(each.section))  # whatever the columns' order
    return block


def _text_of(cell: object) -> str:
    """A spreadsheet may write 15 as 15.0 or 1.5E+01."""
    text = plain(str(cell))
    return f"{float(text):g}" if re.fullmatch(r"\d{1,6}\.\d{1,15}(?:[eE]\+?\d{1,2})?", text) else text


def _attack(texts: Mapping[str, str], number: int) -> Feature | None:
    """One that is spread over columns, put into a stat block's words."""
    name, bonus, damage, kind = (
        texts.get(f"{part} {number}", "") for part in ("attack", "to hit", "damage", "damage type")
    )
    if not bonus and re.fullmatch(r"[+-]?\d{1,2}", name):
        name, bonus = "", name
    if not (name or bonus or damage):
        return None
    if not bonus:
        return Feature("action", name or "Attack", f"{damage} {kind}".strip())
    if "(" in damage:  # as a stat block prints it
        damage = f"{damage.removesuffix(' damage')} {kind} damage"
    else:
        damage = _BARE_DAMAGE.sub(lambda part: f"{part[1]} {part[2] or kind[:20]} damage", damage)
    reach = "Ranged" if re.search(r"(?i)bow\b|sling|dart|ranged", name) else "Melee"
    sign = "" if bonus[0] in "+-" else "+"
    return Feature("action", name or "Attack", plain(f"{reach} Attack: {sign}{bonus} to hit. Hit: {damage}."))
