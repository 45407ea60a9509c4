"""A campaign told in Markdown, fight by fight."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from roundlog.campaign.reports import cache
from roundlog.campaign.reports.summaries import summary
from roundlog.core.language.names import printable
from roundlog.events import vocabulary as ev
from roundlog.library.fight import Fight, timeline_of
from roundlog.library.viewers import Viewer, seat_of
from roundlog.projections.narration.lines import means_dying, round_name
from roundlog.projections.status import FighterStatus

_RULINGS = (ev.Disputed, ev.Ruled, ev.WentBack, ev.Undone, ev.Redone)


def journal(fights: Iterable[Fight], viewer: Viewer = None) -> str:
    """Each fight's recap, then its blows round by round as they now stand, and its disputes and rulings."""
    fights, blocks = list(fights), []
    chapters = cache.each_of(fights, seat_of(viewer), "chapter", list[str], lambda f: [*_chapter(f, viewer)])
    for campaign, its_own in groupby(zip(fights, chapters, strict=True), lambda each: each[0].campaign):
        blocks.append(f"# Campaign: {_text(campaign)}")
        blocks += [block for _, chapter in its_own for block in chapter]
    return "\n\n".join(blocks) + "\n"


def _chapter(fight: Fight, viewer: Viewer) -> Iterator[str]:
    about, status = summary(fight, viewer), fight.status(viewer=viewer)
    yield f"## {_text(status.title)}"
    yield f"{about.started[:10]}, {_text(about.rules)}: {_text(about.result)}."
    yield _items(line.text for line in fight.recap(viewer=viewer).lines)
    opened = timeline_of(fight).combat_at(1).opened
    rows = (_row(each, opened) for each in status.fighters)
    yield "\n".join(["| Fighter | Side | HP | Status |", "| --- | --- | --- | --- |", *rows])
    told = (blow for blow in fight.blows(viewer=viewer) if blow.kind != "round" or blow.changes)
    for round, blows in groupby((blow for blow in told if blow.id != "start"), lambda blow: blow.round):
        yield f"### {round_name(round)}"
        yield _items(blow.line.text for blow in blows)
    rulings = [
        f"Entry {entry.seq}: {line.text}"
        for entry in fight.entries(viewer=viewer)
        if any(isinstance(event, _RULINGS) for event in entry.events)
        for line in entry.lines
        if line.kind == "record"
    ]
    if rulings:
        yield "### Disputes and rulings"
        yield _items(rulings)


def _items(texts: Iterable[str]) -> str:
    return "\n".join(f"- {_text(text)}" for text in texts)


def _row(fighter: FighterStatus, opened: ev.FightOpened) -> str:
    hp = fighter.health if fighter.hp is None else f"{fighter.hp} of {fighter.max_hp}"
    status = "dying" if means_dying(fighter.status, opened) else fighter.status
    return f"| {_text(fighter.name)} | {_text(fighter.side)} | {hp} | {status} |"


def _text(text: str) -> str:
    """On one line, with nothing left that Markdown or HTML would act on."""
    line = printable(text).strip()
    escaped = re.sub(r"[\\`*_<>&|~#$@]|\](?=[(\[:])|:(?=//)|(?<=www)\.|^[-+=\[]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
