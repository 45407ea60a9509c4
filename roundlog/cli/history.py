"""A fight's entries in print, with what no longer counts marked."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import click

from roundlog import Fight, Line, LogEntry, Refusal, Seat
from roundlog.cli.board import suggest
from roundlog.cli.output import columns, count, echo, say, shown, wrap
from roundlog.cli.wording import style_of


class History(NamedTuple):
    entries: Sequence[LogEntry]
    left_out: int  # entries that are not on the live line
    abandoned: Collection[int] = ()
    void: Mapping[int, int | None] = {}  # each void roll, and any that replaced it


def history(fight: Fight, seat: Seat | None, *, everything: bool, last: int | None = None) -> History:
    live = list(fight.entries(viewer=seat, live=True))
    tail = slice(-last if last else None, None)
    if not everything:
        return History(live[tail], max(fight.status().entry - len(live), 0))
    from roundlog.campaign import rolls  # here, so that `status` does not pay for it

    entries, on_the_line = list(fight.entries(viewer=seat))[tail], {entry.seq for entry in live}
    abandoned = {entry.seq for entry in entries if entry.onto is not None} - on_the_line
    void = {each.roll.roll: each.replaced_by for each in rolls(fight, seat) if each.void}
    return History(entries, 0, abandoned, void)


def print_history(told: History, whole: str) -> None:
    """`whole` is the command that would show what is left out."""
    digits = len(str(told.entries[-1].seq))
    for entry in told.entries:
        abandoned = entry.seq in told.abandoned
        margin = f"{entry.seq:>{digits}} {'x' if abandoned else ' '} "
        for line in entry.lines:
            colour, bold = (None, False) if abandoned else style_of(line)
            for part in wrap(shown(line.text + _mark(line, told.void)), columns() - digits - 3, 4):
                styled = click.style(part, fg=colour, bold=bold or None, dim=abandoned or None)
                echo(click.style(margin, dim=True) + styled)
                margin = f"{'':>{digits}} {'x' if abandoned else ' '} "
    if told.abandoned:
        say("x marks an abandoned branch: undone, or played again by a ruling.", dim=True)
    if told.left_out:
        left_out = count(told.left_out, "entry is", "entries are")
        suggest(f"{left_out} off the live line; to see everything", whole)


def print_what_is_sound(fight: Fight, seat: Seat | None) -> None:
    """The entries of a damaged fight in the order written, as far as the first that cannot be read."""
    sound = []
    with suppress(Refusal):
        for entry in fight.entries(viewer=seat):
            sound.append(entry)
    if sound:
        print_history(History(sound, 0), "")


def _mark(line: Line, void: Mapping[int, int | None]) -> str:
    if line.roll is None or line.roll not in void:
        return ""
    return f" [void: replaced by r{void[line.roll]}]" if void[line.roll] else " [void]"
