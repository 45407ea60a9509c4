"""A whole fight, told in one chat message."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

from msgspec import Struct

from roundlog.events.stored import doc
from roundlog.projections.narration.lines import Kind, Line, round_name
from roundlog.projections.narration.lists import counted, listed
from roundlog.projections.status import FighterStatus, Status
from roundlog.projections.story.model import Blow

_MOMENTS, _DEEDS = 4, 4
# In UTF-16 code units, as chat counts them. With every line at its longest, a recap is under 2,000.
_LONGEST_BLOW, _LONGEST_LIST = 150, 240
_FALLEN = ("coma", "stable", "out", "dead")
_DEED_OPTIONS = ("act", "surrender")


class Recap(Struct, frozen=True):
    """Who fought, what mattered, who fell and how it ended."""

    fight: Annotated[str, doc("The fight's id.")]
    lines: Annotated[tuple[Line, ...], doc("Its lines. One that tells a blow has that blow's id.")]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def recap(blows: Iterable[Blow], status: Status, first_title: str) -> Recap:
    """The blows and the status are in one viewer's sight. The first blow has the title that it began with."""
    fighters = {fighter.id: fighter for fighter in status.fighters}
    opening, deeds, moments = status.title, list[tuple[int, Blow]](), list[tuple[int, Blow]]()
    unannounced = dict(fighters)  # those who were hidden from this viewer as they joined
    for place, blow in enumerate(blows):
        for change in blow.changes:
            if change.what == "status" and change.before is None:
                unannounced.pop(change.fighter or "", None)
        if blow.id == "start":
            opening = status.title + blow.text.removeprefix(first_title)
        elif _is_a_deed(blow):
            deeds.append((place, blow))
        elif _weight(blow, fighters):
            moments.append((place, blow))
            moments.sort(key=lambda each: (_weight(each[1], fighters), each[0]), reverse=True)
            del moments[_MOMENTS:]
    if unannounced:
        opening += f"; {listed([each.name for each in unannounced.values()], most=6)} came into sight"
    told = [_dated(blow) for _, blow in sorted([*moments, *deeds[:_DEEDS]], key=lambda each: each[0])]
    if more := len(deeds[_DEEDS:]):
        told.append(Line("remark", f"The log has {counted(more, 'more such deed')}."))
    return Recap(status.fight, (_line("round", opening), *told, *_aftermath(status)))


def _is_a_deed(blow: Blow) -> bool:
    """Something done that no wound shows: an act, an arrival, a flight or a change of side."""
    return blow.option in _DEED_OPTIONS or any(
        change.what == "side"
        or (change.what == "status" and (change.before is None or change.after not in ("up", *_FALLEN)))
        for change in blow.changes
    )


def _weight(blow: Blow, fighters: Mapping[str, FighterStatus]) -> float:
    """Roughly how many fighters' worth of HP and standing changed hands."""
    weight = 0.0
    for change in blow.changes:
        full = fighter.max_hp if (fighter := fighters.get(change.fighter or "")) else None
        if change.what == "hp" and full and isinstance(change.before, int) and isinstance(change.after, int):
            weight += min(abs(change.after - change.before) / full, 1)
            weight += change.after <= 0 < change.before  # under some rules the fall itself comes later
        elif change.what == "health":
            weight += 1.3 if change.after == "down" else 0.3
        elif change.what == "status" and blow.kind != "harm":
            weight += 0.5
    return weight


def _dated(blow: Blow) -> Line:
    text = _clipped(f"{round_name(blow.round)}: {blow.text}", _LONGEST_BLOW)
    return Line(blow.kind if blow.kind != "round" else "harm", text, blow=blow.id)


def _aftermath(status: Status) -> Iterator[Line]:
    fallen = [f"{each.name} ({each.standing})" for each in status.fighters if each.status in _FALLEN]
    if fallen:
        yield _line("harm", f"Fallen: {listed(fallen, 'and', 8)}.")
    round, rounds = status.round, counted(status.round, "round")
    if status.phase != "ended":
        result = f"The fight goes on, in {f'round {round}' if round else 'the surprise round'}."
    else:
        winner = f"Victory to {status.winner}" if status.winner else "Nobody wins"
        result = f"{winner}, after {rounds if round else 'the surprise round'}."
    standing = [_standing(fighter) for fighter in status.fighters if fighter.status == "up"]
    yield _line("end", f"{result} Standing: {listed(standing, 'and', 6)}." if standing else result)


def _standing(fighter: FighterStatus) -> str:
    return f"{fighter.name} ({fighter.health if fighter.hp is None else f'{fighter.hp}/{fighter.max_hp}'})"


def _line(kind: Kind, text: str) -> Line:
    return Line(kind, _clipped(text, _LONGEST_LIST))


def _clipped(text: str, most: int) -> str:
    units = " ".join(text.split()).encode("utf-16-le")
    if len(units) <= 2 * most:
        return units.decode("utf-16-le")
    return units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"
