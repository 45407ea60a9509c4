"""A campaign told in Markdown, fight by fight."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from roundlog.campaign.reports import cache
from roundlog.campaign.reports.summaries import summary
from roundlog.core.language.names import printable
from roundlog.library.fight import Fight
from roundlog.library.viewers import Viewer, seat_of
from roundlog.projections.narration.lines import round_name
from roundlog.projections.status import FighterStatus
from roundlog.projections.story.model import Blow


def journal(fights: Iterable[Fight], viewer: Viewer = None) -> str:
    """Each fight's recap, and then its story round by round, with each request and ruling at its blow."""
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
    yield "\n".join(
        ["| Fighter | Side | HP | Status |", "| --- | --- | --- | --- |", *map(_row, status.fighters)]
    )
    told = filter(_is_worth_a_line, fight.story(viewer=viewer).blows)
    for round, blows in groupby(told, lambda blow: blow.round):
        yield f"### {round_name(round)}"
        yield "\n".join(map(_item, blows))


def _is_worth_a_line(blow: Blow) -> bool:
    return bool(blow.remarks or (blow.id != "start" and (blow.kind != "round" or blow.changes)))


def _item(blow: Blow) -> str:
    return "\n".join(
        [f"- {_text(blow.line.text)}", *(f"  - {_text(text)}" for text in blow.remarks.values())]
    )


def _items(texts: Iterable[str]) -> str:
    return "\n".join(f"- {_text(text)}" for text in texts)


def _row(fighter: FighterStatus) -> str:
    hp = fighter.health if fighter.hp is None else f"{fighter.hp} of {fighter.max_hp}"
    return f"| {_text(fighter.name)} | {_text(fighter.side)} | {hp} | {fighter.standing or 'up'} |"


def _text(text: str) -> str:
    """On one line, with nothing left that Markdown or HTML would act on."""
    line = printable(text).strip()
    escaped = re.sub(r"[\\`*_<>&|~#$@]|\](?=[(\[:])|:(?=//)|(?<=www)\.|^[-+=\[]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
