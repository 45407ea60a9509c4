"""A fight in print: blow by blow as it stands, or entry by entry with what no longer counts marked."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import click
from msgspec.structs import replace

from roundlog import Blow, Fight, Line, LogEntry, Refusal, Seat
from roundlog.cli.board import painted, suggest
from roundlog.cli.output import columns, count, echo, say
from roundlog.events import CarryHeld


class _Row(NamedTuple):
    entry: int
    line: Line
    working: Sequence[Line] = ()


class History(NamedTuple):
    entries: Sequence[LogEntry]
    left_out: int  # entries that are not on the live line
    abandoned: Collection[int] = ()
    void: Mapping[int, int | None] = {}  # each void roll, and any that replaced it
    everything: bool = False


def history(fight: Fight, seat: Seat | None, *, everything: bool, last: int | None = None) -> History:
    live = list(fight.entries(viewer=seat, live=True))
    tail = slice(-last if last else None, None)
    if not everything:
        return History(live[tail], max(fight.status().entry - len(live), 0))
    from roundlog.campaign import rolls  # here, so that `status` does not pay for it

    entries, on_the_line = list(fight.entries(viewer=seat))[tail], {entry.seq for entry in live}
    abandoned = {entry.seq for entry in entries if entry.onto is not None} - on_the_line
    void = {each.roll.roll: each.replaced_by for each in rolls(fight, seat) if each.void}
    return History(entries, 0, abandoned, void, everything=True)


def print_history(told: History, whole: str, *, full: bool = False, rows: int | None = None) -> None:
    """`whole` is the command that would show what is left out. `rows` keeps only the last few."""
    digits = len(str(told.entries[-1].seq))
    every_row = list(_entry_by_entry(told)) if told.everything else _blow_by_blow(told)
    for seq, line, working in every_row[-rows if rows else None :]:
        abandoned = seq in told.abandoned
        number, mark = str(seq), "x " if abandoned else "" if line.kind == "round" else "  "
        lines = [(0, line), *((4, each) for each in working if full and each.text != line.text)]
        for indent, each in lines:
            for part in painted(
                each, columns() - digits - 1 - len(mark) - indent, dim=abandoned or bool(indent)
            ):
                echo(click.style(f"{number:>{digits}} {mark}", dim=True) + " " * indent + part)
                number = ""
    if told.abandoned:
        say("x marks an abandoned branch: undone, or played again by a ruling.", dim=True)
    if told.left_out:
        left_out = count(told.left_out, "entry is", "entries are")
        suggest(f"{left_out} off the live line; to see everything", whole)


def _blow_by_blow(told: History) -> list[_Row]:
    """Each blow is numbered by its last entry, and follows any ruling that changed it."""
    rows: dict[object, _Row] = {}
    for entry in told.entries:
        notes = [line for line in entry.lines if line.blow is None]
        if any(isinstance(event, CarryHeld) and event.inputs for event in entry.events):
            notes.pop()  # that later play is waiting, which the board says for as long as it is so
        leading = list(takewhile(lambda line: line.blow is None, entry.lines))
        changed = {line.blow for line in entry.lines} & {blow.id for blow in entry.blows}
        for blow in entry.blows:
            if blow.id in changed or not changed:
                rows |= {(entry.seq, line): _Row(entry.seq, line) for line in notes if line in leading}
            if entry.seq in blow.entries:
                rows.pop(blow.id, None)
            rows[blow.id] = _Row(_number_of(blow), blow.line, blow.working)
        rows |= {(entry.seq, line): _Row(entry.seq, line) for line in notes}
    return list(rows.values())


def _number_of(blow: Blow) -> int:
    """The GM's word keeps the number that `amend` and `erase` know it by."""
    return int(blow.where) if blow.kind == "gm" and blow.where else blow.entries[-1]


def _entry_by_entry(told: History) -> Iterator[_Row]:
    for entry in told.entries:
        blows = {blow.id: blow for blow in entry.blows}
        for line in entry.lines:
            if blow := blows.get(line.blow or ""):
                working = [_marked(each, [each.roll or 0], told.void) for each in blow.working]
                yield _Row(entry.seq, _marked(line, blow.rolls, told.void), working)
            else:
                yield _Row(entry.seq, line)


def print_what_is_sound(fight: Fight, seat: Seat | None) -> None:
    """The entries of a damaged fight in the order written, as far as the first that cannot be read."""
    sound = []
    with suppress(Refusal):
        for entry in fight.entries(viewer=seat):
            sound.append(entry)
    if sound:
        print_history(History(sound, 0, everything=True), "")


def _marked(line: Line, rolls: Sequence[int], void: Mapping[int, int | None]) -> Line:
    if not (lost := [roll for roll in rolls if roll in void]):
        return line
    which = "" if len(lost) == len(rolls) else "".join(f"r{roll} " for roll in lost)
    replacements = " ".join(f"r{void[roll]}" for roll in lost if void[roll])
    return replace(line, text=f"{line.text} ({which}void{replacements and f': replaced by {replacements}'})")
