"""A campaign told in Markdown, fight by fight."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from roundlog.campaign.summaries import summary
from roundlog.events import vocabulary as ev
from roundlog.library.fight import Fight
from roundlog.library.viewers import Viewer
from roundlog.projections.status import FighterStatus

_STORY = ("hit", "miss", "harm", "gm", "end")
_RULINGS = (ev.Disputed, ev.Ruled, ev.Undone, ev.Redone)


def journal(fights: Iterable[Fight], viewer: Viewer = None) -> str:
    """Each fight's result, its blows round by round as they now stand, and its disputes and rulings."""
    blocks = []
    for campaign, its_fights in groupby(fights, lambda fight: fight.campaign):
        blocks.append(f"# Campaign: {_text(campaign)}")
        blocks += [block for fight in its_fights for block in _chapter(fight, viewer)]
    return "\n\n".join(blocks) + "\n"


def _chapter(fight: Fight, viewer: Viewer) -> Iterator[str]:
    about, status = summary(fight, viewer), fight.status(viewer=viewer)
    yield f"## {_text(about.title)}"
    yield f"{about.started[:10]}, {_text(about.rules)}: {_text(about.result)}."
    rows = map(_row, status.fighters)
    yield "\n".join(["| Fighter | Side | HP | Status |", "| --- | --- | --- | --- |", *rows])
    rounds: dict[str, list[str]] = {}
    heading = ""
    for line in (line for entry in fight.entries(viewer=viewer, live=True) for line in entry.lines):
        if line.kind == "round":
            heading = line.text
        elif line.kind in _STORY:
            rounds.setdefault(heading, []).append(f"- {_text(line.text)}")
    for heading, told in rounds.items():
        yield f"### {_text(heading)}"
        yield "\n".join(told)
    rulings = [
        f"- Entry {entry.seq}: {_text(line.text)}"
        for entry in fight.entries(viewer=viewer)
        if any(isinstance(event, _RULINGS) for event in entry.events)
        for line in entry.lines
        if line.kind == "record" or (line.kind == "roll" and line.roll in _replacements(entry.events))
    ]
    if rulings:
        yield "### Disputes and rulings"
        yield "\n".join(rulings)


def _row(fighter: FighterStatus) -> str:
    hp = fighter.health if fighter.hp is None else f"{fighter.hp} of {fighter.max_hp}"
    return f"| {_text(fighter.name)} | {_text(fighter.side)} | {hp} | {fighter.status} |"


def _replacements(events: Iterable[object]) -> list[int]:
    return [e.roll for e in events if isinstance(e, ev.Rolled) and e.replaces and not e.carried]


def _text(text: str) -> str:
    """On one line, with nothing left that Markdown or HTML would act on."""
    line = "".join(character if character.isprintable() else " " for character in text).strip()
    escaped = re.sub(r"[\\`*_<>&|~#$@]|\](?=[(\[:])|:(?=//)|(?<=www)\.|^[-+=\[]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
