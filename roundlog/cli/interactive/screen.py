"""The board as it stays on the screen, drawn by rich to fit the room that there is."""

from collections.abc import Iterable, Iterator
from typing import Literal

from rich.console import Console, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from roundlog import Line, Status
from roundlog.cli import asking, menus, wording
from roundlog.cli.output import clip_name, packed, shown, wants_colour

_LEAST_COLUMN, _LONG_NAME, _SHORT_NAME = 36, 20, 12  # cells
_ALWAYS_IN_FULL = 4  # fighters. With more, their notes may be cut short
_USUAL_PROMPT, _PROMPT_WITH_SUPPLIES = 4, 9  # lines


def draw(status: Status, width: int, height: int, *, options: bool = True, for_gm: bool = False) -> list[str]:
    """Lines with their styles as escapes. If the fighters do not all fit, those who matter most are kept."""
    top = _rendered([Rule(_text(wording.moment(status), "bold"), characters=shown("─"), style="dim")], width)
    notices = wording.notices(status, for_gm=for_gm)
    bottom = _rendered([*map(styled, notices), *_prompts(status, width, options)], width)
    room, rows = max(height - len(top) - len(bottom), 3), wording.rows(status, supplies=False)
    if options and len(rows) <= room and width >= 2 * _LEAST_COLUMN:
        # A short prompt must not rearrange the board in the middle of a blow.
        usual = _PROMPT_WITH_SUPPLIES if any(map(wording.left_to_spend, status.fighters)) else _USUAL_PROMPT
        room = max(min(room, height - len(top) - usual), 3, -(-len(rows) // 2))
    fighters = _rendered([_fighters(rows, wrap=True)], width) if len(rows) <= room else None
    if fighters is None or len(fighters) > room:
        fighters = _rendered(_crowded(rows, room, width), width)
    return [*top, *fighters, *bottom]


def narration(lines: Iterable[Line], width: int, *, dim: bool = False) -> list[str]:
    return _rendered([_text(line.text, "dim") if dim else styled(line) for line in lines], width)


def styled(line: Line) -> Text:
    colour, bold = wording.style_of(line)
    return _text(line.text, f"{colour or 'default'}{' bold' if bold else ''}")


def _text(text: str, style: str = "") -> Text:
    """Never a plain string, in which rich would look for markup."""
    return Text(shown(text), style)


def _rendered(parts: Iterable[RenderableType], width: int) -> list[str]:
    colours: Literal["standard"] | None = None if wants_colour() is False else "standard"
    console = Console(width=width, height=25, force_terminal=True, color_system=colours)
    with console.capture() as capture:
        for part in parts:
            console.print(part)
    drawn = capture.get().replace("…", shown("…")[0])  # rich's own, where it has cut something short
    return [line.rstrip() for line in drawn.splitlines()]


def _fighters(rows: list[wording.Row], *, wrap: bool) -> Table:
    defended = any(row.defence for row in rows)
    grid = Table.grid(padding=(0, 2, 0, 0), expand=True)
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True, max_width=10)
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True, justify="right")
    if defended:
        grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=not wrap, ratio=1)
    for row in rows:
        grid.add_row(
            _text(f"{row.mark} {clip_name(shown(row.name), _LONG_NAME)}", "bold cyan" if row.asked else ""),
            _text(row.side),
            _text(row.bar, row.colour),
            _text(row.hp),
            *([_text(row.defence)] if defended else []),
            _text(row.notes),
            style="" if row.up else "dim",
        )
    return grid


def _side_by_side(rows: list[wording.Row], across: int) -> Table:
    """In columns that read downwards, with half a bar and no side."""
    grid, down = Table.grid(padding=(0, 1, 0, 0), expand=True), -(-len(rows) // across)
    for _ in range(across):
        grid.add_column(no_wrap=True)
        grid.add_column(no_wrap=True)
        grid.add_column(no_wrap=True, justify="right")
        grid.add_column(no_wrap=True, ratio=1)
    for line in range(down):
        grid.add_row(*(cell for row in rows[line::down] for cell in _in_brief(row)))
    return grid


def _in_brief(row: wording.Row) -> list[Text]:
    name, dim = clip_name(shown(row.name), _SHORT_NAME), "" if row.up else " dim"
    return [
        _text(f"{row.mark} {name}", "bold cyan" if row.asked else dim),
        _text(row.bar[::2], row.colour + dim),
        _text(row.hp, dim),
        _text(row.brief, dim),
    ]


def _crowded(rows: list[wording.Row], room: int, width: int) -> Iterator[RenderableType]:
    if len(rows) <= room:
        yield _fighters(rows, wrap=False)
        return
    across = max(min(width // _LEAST_COLUMN, -(-len(rows) // room)), 1)
    if len(rows) <= room * across:
        yield _side_by_side(rows, across)
        return
    turn = next((place for place, row in enumerate(rows) if row.mark.strip()), 0)

    def need(place: int) -> tuple[bool, bool, int]:
        row = rows[place]
        return not (row.asked or row.mark.strip()), not row.up, (place - turn) % len(rows)

    kept = sorted(sorted(range(len(rows)), key=need)[: (room - 1) * across])
    chosen = [rows[place] for place in kept]
    yield _side_by_side(chosen, across) if across > 1 else _fighters(chosen, wrap=False)
    yield _text(f"  and {len(rows) - len(kept)} more; `status` shows everyone", "dim")


def _prompts(status: Status, width: int, options: bool) -> Iterator[Text]:
    """The first in full, and the others by name."""
    if not status.prompts:
        names = wording.names_in(status)
        yield from _queue("Waiting for", [names[id] for id in status.waiting], width)
        return
    first, *others = status.prompts
    yield _text(asking.question(first, status), "bold cyan")
    if options:
        if first.kind == "decision":
            asked = next(fighter for fighter in status.fighters if fighter.id == first.fighter)
            if len(status.fighters) > _ALWAYS_IN_FULL:
                yield from _queue("Effects:", [chip.text for chip in asked.chips], width, most=1)
            yield from _queue("Left:", wording.left_to_spend(asked), width, most=1)
        yield from (Text(f"  {line}") for line in menus.menu(first, status, width - 2))
    yield from _queue("Then", [asking.briefly(prompt, first, status) for prompt in others], width)
    if first.purpose == "turn":
        yield from _queue("Out of turn:", asking.out_of_turn(status), width, most=1)


def _queue(lead: str, items: list[str], width: int, most: int = 2) -> Iterator[Text]:
    lines = packed([f"{lead} {items[0]}", *items[1:]], width - 4) if items else []
    for place, line in enumerate(lines[:most], 1):
        more = shown(" …") if place == most < len(lines) else ""
        yield Text(f"{'  ' * (place > 1)}{line}{more}", "dim")
