"""Stat blocks as text, in the 2014 or the 2024 layout: from a PDF, a web page or Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise

from roundlog.importers.fifth.blocks import ABILITIES, Feature, Section, StatBlock, modifier
from roundlog.importers.fifth.labels import LABELS, section_of
from roundlog.importers.fifth.typography import joined, lines_in, paragraphs, title_at

_SIZE = re.compile(r"(?i)(?:tiny|small|medium|large|huge|gargantuan),? \w")
_AC, _HP = (re.compile(rf"(?i)(?:^|(?<=[\d),;] ))(?:{LABELS[key]}):?(?: ?\d|$)") for key in ("ac", "hp"))
_ABILITY = "|".join(f"{name}|{' ?'.join(name[:3])}" for name in ABILITIES)
_SCORES = rf"(?=(?i:s ?t ?r|strength):?\s(?:\d|(?i:{_ABILITY})\b))"
# A label is in any case at the start of a line, and capitalised within one.
_LABEL = re.compile(
    "|".join(
        [rf"(?P<{key}>(?:^(?i:{label})|\b(?:{label}))\b:?)" for key, label in LABELS.items()]
        + [rf"\b(?P<scores>{_SCORES})"]
    ),
    re.MULTILINE,
)
_LEGENDARY_USES = re.compile(r"(?i)(?:take|uses:) (\d{1,2})\b")
_NEARBY = 6  # lines between AC and HP, where a web page puts each label and value on its own


def blocks_in(text: str) -> Iterator[StatBlock]:
    numbered = list(lines_in(text))
    lines = [line for _, line in numbered]
    for (name, top), (end, _) in pairwise([*_starts(lines), (len(lines), 0)]):
        block = StatBlock(
            name=_as_a_name(lines[name]) if name < top else "", place=f"line {numbered[name][0]}"
        )
        body = next((at for at in range(top, end) if _begins_the_body(lines, at)), end)
        _read_labels(block, "\n".join(lines[top:body]))
        block.lines["type"] = joined(lines[name + 1 : top])
        _read_features(block, lines[body:end])
        yield block


def _starts(lines: list[str]) -> Iterator[tuple[int, int]]:
    """For each block, the line with its name and the first with a label."""
    free = 0  # the first line that cannot belong to the last block's top
    for top, line in enumerate(lines):
        if top < free or not (_AC.match(line) or _HP.match(line)):
            continue
        sizes = [at for at in range(max(free, top - 3), top) if _SIZE.match(lines[at])]
        near = lines[top : top + _NEARBY]
        found = [next((at for at, each in enumerate(near) if label.search(each)), -1) for label in (_AC, _HP)]
        if min(found) >= 0 or (sizes and sizes[-1] == top - 1 and not lines[top - 1].endswith(".")):
            # "Giant Rat" is a name, but so is "Huge Spider", so the size is the last line that could be one.
            name = (sizes[-1] if sizes and sizes[-1] > free else top) - 1
            is_missing = name < free or (sizes == [name] and re.search(r",| [a-z]", lines[name]))
            yield top if is_missing else name, top
            free = top + max(found) + 1


def _as_a_name(line: str) -> str:
    return " ".join(map(str.capitalize, line.split())) if line.isupper() else line


def _begins_the_body(lines: list[str], index: int) -> bool:
    return bool(section_of(lines[index]) or (not _LABEL.match(lines[index]) and title_at(lines, index)))


def _read_labels(block: StatBlock, top: str) -> None:
    for label, following in pairwise([*_LABEL.finditer(top), None]):
        assert label and label.lastgroup
        value = top[label.end() : following.start() if following else None]
        value = joined(filter(None, map(str.strip, value.split("\n"))))
        block.lines.setdefault(
            label.lastgroup, re.sub(r"(?i)(?:ability )?(?:score )?mod save", "", value).strip()
        )
    _read_scores(block, block.lines.pop("scores", ""))


def _read_scores(block: StatBlock, table: str) -> None:
    """Six scores, each perhaps with its modifier, and in the 2024 layout its save: across or down."""
    names = [name.replace(" ", "").lower()[:3] for name in re.findall(rf"(?i)\b(?:{_ABILITY})\b", table)]
    figures = re.findall(r"[+-]? ?\d{1,3}", table)
    if len(names) != 6 or len(set(names)) != 6 or len(figures) not in (6, 12, 18):
        return
    numbers = [int(figure.replace(" ", "")) for figure in figures]
    each = len(numbers) // 6
    in_rows = not any(figure[0] in "+-" for figure in figures[:6])
    saves = []
    for place, name in enumerate(names):
        score, *bonuses = numbers[place::6] if in_rows else numbers[place * each : (place + 1) * each]
        block.abilities[name] = score
        if bonuses and bonuses[0] != modifier(score):
            block.doubts.append(f"{name} {score} is printed with {bonuses[0]:+}. The score is used.")
        saves += [f"{name} {save:+}" for save in bonuses[1:] if save != modifier(score)]
    if saves:
        block.lines["saves"] = ", ".join(saves)


def _read_features(block: StatBlock, lines: list[str]) -> None:
    sections: list[tuple[Section, str, list[str]]] = [("trait", "Notes", [])]
    for line in lines:
        if (section := section_of(line)) and not line.islower():
            sections.append((section, line.title().rstrip(":"), []))
        else:
            sections[-1][2].append(line)
    for section, heading, text in sections:
        add_section(block, section, heading, text)


def _lair_actions(lines: list[str], heading: str) -> list[Feature]:
    """They often have no names, so each line that follows a full stop begins one."""
    found = paragraphs(lines, "lair", heading)
    if [each.title for each in found] == [heading]:
        starts = [at for at in range(len(lines)) if not at or lines[at - 1].endswith((".", ":"))]
        found = [Feature("lair", heading, joined(lines[a:b])) for a, b in pairwise([*starts, len(lines)])]
    found = [each for each in found if "initiative count" not in each.text[:60].lower()]
    return [
        Feature("lair", f"Lair Action {number}" if each.title == heading else each.title, each.text)
        for number, each in enumerate(found, 1)
    ]


def add_section(block: StatBlock, section: Section, heading: str, lines: list[str]) -> None:
    if section == "lair":
        block.features += _lair_actions(lines, heading)
        return
    for feature in paragraphs(lines, section, heading):
        if (
            section == "legendary"
            and feature.title == heading
            and (uses := _LEGENDARY_USES.search(feature.text))
        ):
            block.legendary = int(uses[1])
        else:
            block.features.append(feature)
