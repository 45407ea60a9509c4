"""A status in words. The plain verbs and the interactive table lay the same words out differently."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from roundlog import FighterStatus, Line, Resource, Status

BAR = 10
_COLOURS = {"steady": "green", "wounded": "yellow", "badly wounded": "red", "down": "red"}
_BANDS = {"steady": 10, "wounded": 6, "badly wounded": 3, "down": 0}
_STYLES: Mapping[str, tuple[str | None, bool]] = {
    "round": ("blue", True),
    "hit": ("yellow", False),
    "harm": ("red", False),
    "gm": ("magenta", False),
    "record": ("cyan", False),
    "end": ("green", True),
}


class Row(NamedTuple):
    """One fighter's line on the board."""

    mark: str
    name: str
    side: str
    bar: str
    hp: str
    defence: str
    notes: str
    brief: str  # the notes that matter most, where there is little room
    colour: str
    asked: bool
    up: bool


class Step(NamedTuple):
    """One stop in a replay: what is told there, and the board after it."""

    lines: Sequence[Line]
    status: Status


def style_of(line: Line) -> tuple[str | None, bool]:
    """Its colour, and whether it is bold."""
    return _STYLES.get(line.kind, (None, False))


def spoken_and_numbers(line: Line) -> tuple[str, str]:
    """What is read aloud of a blow's line, and the numbers of its rolls."""
    if line.blow is None or line.roll is None:
        return line.text, ""
    words, bracket, numbers = line.text.rpartition(" [r")
    return words, bracket.lstrip() + numbers


def names_in(status: Status) -> dict[str, str]:
    return {fighter.id: fighter.name for fighter in status.fighters}


def title(status: Status) -> str:
    return f"{status.title} · {status.rules} · fight {status.fight}".removeprefix(" · ")


def moment(status: Status) -> str:
    """Such as `Round 3 · 0:20 · defend phase · entry 17`."""
    parts = [f"Round {status.round}" if status.round else "Surprise round"]
    if status.seconds is not None:
        parts.append("{}:{:02}".format(*divmod(status.seconds, 60)))
    parts.append("over" if status.phase == "ended" else f"{status.phase} phase")
    return " · ".join([*parts, f"entry {status.entry}"])


def rows(status: Status, *, supplies: bool = True) -> list[Row]:
    """Those in this round's order, and then the rest. `supplies` are such things as spell slots."""
    places = {id: place for place, id in enumerate(status.order)}
    return [
        Row(
            mark="▶" if fighter.id == status.turn else " ",
            name=fighter.name,
            side=fighter.side,
            bar=_bar(fighter),
            hp="?" if fighter.hp is None else fighter.vitality,
            defence=_defence(fighter),
            notes=", ".join(_notes(fighter, status, supplies)),
            brief=_brief(fighter, status) or _defence(fighter),
            colour=_COLOURS[fighter.health],
            asked=fighter.id in status.waiting,
            up=fighter.status == "up",
        )
        for fighter in sorted(status.fighters, key=lambda each: places.get(each.id, len(places)))
    ]


def notices(status: Status, *, for_gm: bool) -> Iterator[Line]:
    """What the table must not overlook. Only the GM is told how to answer a request."""
    for dispute in status.disputes:
        yield Line("gm", f"Open request: {status.request(dispute)}")
        if for_gm and dispute.wants:
            which = f"r{dispute.roll} request={dispute.id}"
            yield Line("remark", f"To answer: preview gm: accept {which}, or gm: refuse {which}")
    if for_gm and (flags := [dispute for dispute in status.disputes if not dispute.wants]):
        roll = f"r{flags[0].roll}"
        ways = f"gm: uphold {roll}, gm: reroll {roll} or gm: correct {roll} FACE…"
        yield Line("remark", f"The dispute about {roll} waits for {ways}")
    for reminder in status.reminders:
        yield Line(
            "gm", f"Remember: {reminder.text}" + (f" ({reminder.command})" if reminder.command else "")
        )
    if status.carrying:
        yield Line("record", "A ruling has later play to carry over once this is answered.")
    if status.phase == "ended":
        outcome = "nobody wins" if status.winner is None else f"victory to {status.winner}"
        yield Line("end", f"The fight is over: {outcome}.")


def _bar(fighter: FighterStatus) -> str:
    if fighter.hp is None or fighter.max_hp is None:
        full = _BANDS[fighter.health]
    elif fighter.hp >= fighter.max_hp:
        full = BAR
    else:  # a scratch shows, and so does the last point
        full = max(BAR * fighter.hp // fighter.max_hp, int(fighter.hp > 0))
    return "█" * full + "░" * (BAR - full)


def _defence(fighter: FighterStatus) -> str:
    """Only where it is as short as `AC 17`, since the conditions need the room."""
    figure = fighter.defence
    return f"{figure.label} {figure.value}" if figure and len(figure.label) <= 3 else ""


def _brief(fighter: FighterStatus, status: Status) -> str:
    habits = ("always ", "never ")
    return ", ".join(note for note in _notes(fighter, status, False) if not note.startswith(habits))


def _notes(fighter: FighterStatus, status: Status, supplies: bool) -> Iterator[str]:
    if fighter.hp is None and not fighter.standing:
        yield fighter.vitality
    yield from fighter.notes
    if fighter.standing in ("", "dying") and status.phase != "ended":
        yield from (each.text for each in fighter.resources if each.of is None)
        if supplies:
            yield from _supplies(fighter)


def left_to_spend(fighter: FighterStatus) -> list[str]:
    """Such as `Action`, `Reaction`, `slots L1 3/4 L2 2/2` and `ki 2/3`."""
    of_the_turn = [each for each in fighter.resources if each.group == "turn" and each.of and each.left]
    return [*(each.label if each.of == 1 else each.text for each in of_the_turn), *_supplies(fighter)]


def _supplies(fighter: FighterStatus) -> Iterator[str]:
    lasting = [each for each in fighter.resources if each.of is not None and each.group != "turn"]
    for group, resources in groupby(lasting, lambda each: each.group):
        if group:
            yield " ".join([group, *map(_within_its_group, resources)])
        else:
            yield from (each.text for each in resources)


def _within_its_group(resource: Resource) -> str:
    label = resource.label.removesuffix(resource.group).strip().replace("level ", "L")
    return f"{label} {resource.left}/{resource.of}".strip()
