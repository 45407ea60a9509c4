"""A status in words. The plain verbs and the interactive table lay the same words out differently."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from roundlog import FighterStatus, Line, Status
from roundlog.cli.output import count
from roundlog.events import Condition, Modifier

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
    notes: str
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


def rows(status: Status) -> list[Row]:
    """Those in this round's order, and then the rest."""
    names, places = names_in(status), {id: place for place, id in enumerate(status.order)}
    return [
        Row(
            mark="▶" if fighter.id == status.turn else " ",
            name=fighter.name,
            side=fighter.side,
            bar=_bar(fighter),
            hp="?" if fighter.hp is None else f"{fighter.hp}/{fighter.max_hp}",
            notes=", ".join(_notes(fighter, names, status)),
            colour=_COLOURS[fighter.health],
            asked=fighter.id in status.waiting,
            up=fighter.status == "up",
        )
        for fighter in sorted(status.fighters, key=lambda each: places.get(each.id, len(places)))
    ]


def notices(status: Status) -> Iterator[Line]:
    """What the table must not overlook."""
    names = names_in(status)
    for dispute in status.disputes:
        why = f': "{dispute.reason}"' if dispute.reason else ""
        whose = f" ({names[dispute.fighter]})" if dispute.fighter in names else ""
        yield Line("gm", f"Open dispute: r{dispute.roll}{whose}, by {dispute.by}{why}")
        if dispute.wants:
            yield Line("remark", f"It asks for a ruling: see it with preview gm: accept r{dispute.roll}")
    if status.disputes:
        roll = f"r{status.disputes[0].roll}"
        ways = f"gm: uphold {roll}, gm: reroll {roll} or gm: correct {roll} FACE…"
        yield Line("remark", f"It waits for {ways}")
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


def _notes(fighter: FighterStatus, names: Mapping[str, str], status: Status) -> Iterator[str]:
    dying = fighter.status == "coma" and fighter.id in status.order  # with death saves to count
    if fighter.status != "up":
        yield "dying" if dying else fighter.status
    elif fighter.hp is None:
        yield fighter.health
    if fighter.temp_hp:
        yield f"+{fighter.temp_hp} temp HP"
    if fighter.trigger:
        yield f"waits: {fighter.trigger}"
    yield from (_condition(condition, names) for condition in fighter.conditions)
    if (fighter.status == "up" or dying) and status.phase != "ended":
        yield from (f"{label} {number}" for label, number in fighter.gauges.items())
        yield from map(_modifier, fighter.modifiers)
        if fighter.always:
            yield f"always {'/'.join(fighter.always)}"
        if fighter.auto:
            yield "auto"
    if fighter.hidden:
        yield "hidden"
    if fighter.secret and fighter.hp is not None:
        yield "secret"


def _condition(condition: Condition, names: Mapping[str, str]) -> str:
    if condition.until_turn and condition.until_turn in names:
        return f"{condition.name} until {names[condition.until_turn]}'s turn{_left(condition)}"
    if condition.until_round is not None:
        return f"{condition.name} until round {condition.until_round}{_left(condition)}"
    return condition.name + _left(condition)


def _left(condition: Condition) -> str:
    parts = {
        "last turn": condition.turns == 0,
        f"{count(condition.turns or 0, 'turn')} left": condition.turns,
        f"hurts {condition.hurt}": condition.hurt,
        f"heals {condition.heal}": condition.heal,
        "loses turns": condition.skip,
    }
    told = ", ".join(text for text, applies in parts.items() if applies)
    return told and f" ({told})"


def _modifier(modifier: Modifier) -> str:
    parts = [f"{modifier.plus:+}"] if modifier.plus else []
    if modifier.steps:
        parts.append(("+" if modifier.steps > 0 else "-") + count(abs(modifier.steps), "step"))
    parts += filter(None, [modifier.dice, modifier.tag])
    kind = "roll" if modifier.purpose == "any" else modifier.purpose
    return f"{' '.join(parts)} {'every' if modifier.during else 'next'} {kind}"
