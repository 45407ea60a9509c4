"""Printing a fight for the plain verbs: its narration, its board and what a command would change."""

from collections.abc import Iterable, Sequence

import click
from click.core import ParameterSource

from roundlog import Blow, Change, Line, LogEntry, Offer, Preview, Status, condensed
from roundlog.cli import asking, menus, wording
from roundlog.cli.output import (
    clip,
    clip_name,
    columns,
    echo,
    heading,
    pad,
    say,
    shell_line,
    shown,
    table,
    width,
    wrap,
)
from roundlog.names import listed

_WIDEST_NAME, _WIDEST_SIDE, _LEAST_NOTES = 24, 12, 16
_PROMPTS_IN_FULL = 8


def print_entries(entries: Iterable[LogEntry]) -> None:
    print_lines(condensed(line for entry in entries for line in entry.lines))


def lines_of(blow: Blow) -> list[Line]:
    """A blow of the story, and then its requests and rulings."""
    return [blow.line, *(Line("record", text) for text in blow.remarks.values())]


def print_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        indent = 0 if line.kind == "round" else 2
        for part in painted(line, columns() - indent):
            echo(" " * indent + part)


def painted(line: Line, cells: int, *, dim: bool = False) -> list[str]:
    """A line wrapped and coloured. The roll numbers that end it stay together, and out of the way."""
    colour, bold = (None, False) if dim else wording.style_of(line)
    words, numbers = (shown(part) for part in wording.spoken_and_numbers(line))
    parts = wrap(words, cells, 4)
    rows = [click.style(part, fg=colour, bold=bold or None, dim=dim or None) for part in parts]
    if numbers and width(f"{parts[-1]} {numbers}") <= cells:
        rows[-1] += f" {click.style(numbers, dim=True)}"
    elif numbers:
        rows += [f"    {click.style(part, dim=True)}" for part in wrap(numbers, cells - 4)]
    return rows


def print_title(status: Status) -> None:
    heading(wording.title(status))


def print_board(status: Status, *, for_gm: bool = False) -> None:
    say(wording.moment(status), bold=True)
    print_fighters(status)
    print_notices(status, for_gm=for_gm)


def print_notices(status: Status, *, for_gm: bool) -> None:
    for line in wording.notices(status, for_gm=for_gm):
        colour, bold = wording.style_of(line)
        say(line.text, hang=2, fg=colour, bold=bold or None)


def print_fighters(status: Status) -> None:
    rows = wording.rows(status)
    name, side, hp, defence = (
        max((width(shown(getattr(row, column))) for row in rows), default=0)
        for column in ("name", "side", "hp", "defence")
    )
    name, side = min(name, _WIDEST_NAME), min(side, _WIDEST_SIDE)
    taken = name + side + wording.BAR + hp + 9 + (defence and defence + 2)
    for row in rows:
        who = f"{shown(row.mark)} {pad(clip_name(shown(row.name), name), name)}"
        parts = [
            click.style(who, bold=row.asked or None, dim=not row.up or None),
            pad(clip(shown(row.side), side), side),
            f"{click.style(shown(row.bar), fg=row.colour)} {pad(row.hp, hp, right=True)}",
            *([pad(shown(row.defence), defence)] if defence else []),
        ]
        if columns() - taken < _LEAST_NOTES:
            echo("  ".join(parts))
            if row.notes:
                say(row.notes, indent=4)
            continue
        first, *rest = wrap(shown(row.notes), columns() - taken)
        echo("  ".join([*parts, first]).rstrip())
        for line in rest:
            echo(" " * taken + line)


def print_prompts(status: Status) -> None:
    for place, prompt in enumerate(status.prompts):
        say(asking.question(prompt, status), hang=2, fg="cyan", bold=True)
        if place < _PROMPTS_IN_FULL:
            for line in menus.menu(prompt, status, columns() - 2):
                echo(f"  {line}")
    names, asked = wording.names_in(status), {prompt.fighter for prompt in status.prompts}
    if others := [names[id] for id in status.waiting if id not in asked]:
        say(f"Waiting for {listed(others, 'and')}.")
    if unasked := asking.out_of_turn(status):
        say(f"Out of turn: {', '.join(unasked)}", hang=2, dim=True)


def print_options(offers: Iterable[Offer], status: Status) -> None:
    for usage, abouts in menus.explained(offers, status):
        say(usage, hang=4, bold=True)
        for about in abouts:
            say(about, indent=2, hang=2)


def print_status(status: Status, *, for_gm: bool = True) -> None:
    """The board and the prompts, with how to answer."""
    print_board(status, for_gm=for_gm)
    if status.waiting:
        echo()
        print_prompts(status)
    if status.prompts:
        suggest("Answer like", typed_as("do", asking.example(status.prompts[0], status)))
        suggest("or sit down", typed_as("play"))


def suggest(lead: str, command: str) -> None:
    """The command is never wrapped, so that it can be copied."""
    gap = " " if width(f"{lead}: {command}") <= columns() else "\n  "
    echo(click.style(f"{shown(lead)}:", dim=True) + gap + shown(command))


def typed_as(*words: str) -> str:
    """A command to type next, for the log and the fight that the present one was given."""
    context, flags = click.get_current_context(), []
    for flag, name in (("--log", "where"), ("--fight", "fight_id")):
        if flag not in words and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            value = context.params[name]
            flags += [flag, "URL" if "://" in value else value]  # a URL can hold a password
    return shell_line(["roundlog", *words, *flags])


def print_changes(changes: Sequence[Change], statuses: Iterable[Status], header: tuple[str, str]) -> None:
    if not changes:
        say("No difference in HP, statuses, sides, conditions, round, phase or winner.")
        return
    names = {id: name for status in statuses for id, name in wording.names_in(status).items()}
    table(
        ("", "", *header),
        [
            (
                "The fight" if change.fighter is None else names[change.fighter],
                "HP" if change.what == "hp" else change.what,
                *("none" if value is None else value for value in (change.before, change.after)),
            )
            for change in changes
        ],
    )


def print_preview(preview: Preview) -> None:
    heading("Preview: nothing is written or rolled.")
    told = list(preview.text)
    if len(told) > 40:
        told[20:-15] = [f"… {len(told) - 35} more lines …"]
    for text in told:
        say(text.strip(), indent=len(text) - len(text.lstrip()), hang=4)
    if preview.voided:
        say(f"Would be void: {listed((f'r{roll}' for roll in preview.voided), 'and', 30)}", hang=2)
    if prompts := preview.status.prompts:
        questions = (asking.question(each, preview.status).removesuffix(".") for each in prompts)
        say(f"Next: {listed(questions, 'and', 4)}", hang=2)
