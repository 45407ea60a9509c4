"""A fight in print: its story, or every entry with what no longer counts marked."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import click
from msgspec.structs import replace

from roundlog import Fight, Line, LogEntry, Refusal, Seat, Story
from roundlog.cli.board import painted
from roundlog.cli.output import columns, echo, say


class _Row(NamedTuple):
    entry: int | None
    line: Line
    working: Sequence[Line] = ()
    indent: int = 0


class Entries(NamedTuple):
    """Entries in the order written."""

    entries: Sequence[LogEntry]
    abandoned: Collection[int] = ()
    void: Mapping[int, int | None] = {}  # each void roll, and any that replaced it


def every_entry(fight: Fight, seat: Seat | None, last: int | None = None) -> Entries:
    from roundlog.campaign import rolls  # here, so that `status` does not pay for it

    entries = list(fight.entries(viewer=seat))
    live, head = set(), entries[-1].head
    while head:
        live.add(head)
        head = entries[head - 1].onto or 0
    entries = entries[-last if last else None :]
    abandoned = {entry.seq for entry in entries if entry.onto is not None} - live
    return Entries(
        entries, abandoned, {each.roll.roll: each.replaced_by for each in rolls(fight, seat) if each.void}
    )


def print_story(story: Story, *, full: bool = False, last: int | None = None) -> None:
    """A blow keeps the number of the entry that played it. A word, a request and a ruling have their own."""
    rows = []
    for blow in story.blows[-last if last else None :]:
        rows.append(_Row(blow.word or blow.played, blow.line, blow.working if full else ()))
        rows += [_Row(id, Line("record", text), indent=2) for id, text in blow.remarks.items()]
    if story.notice:
        rows.append(_Row(story.notice.entry, Line("record", story.notice.text)))
    _print(rows, len(str(story.entry)))
    if story.held:
        say(f"To be played again once the table has answered: {'; '.join(story.held)}", hang=2, dim=True)


def print_every_entry(told: Entries, *, full: bool = False) -> None:
    rows = (row if full else row._replace(working=()) for row in _entry_by_entry(told))
    _print(rows, len(str(told.entries[-1].seq)), told.abandoned)
    if told.abandoned:
        say("x marks an abandoned branch: undone, or played again by a ruling.", dim=True)


def _print(rows: Iterable[_Row], digits: int, abandoned: Collection[int] = ()) -> None:
    for seq, line, working, first_indent in rows:
        number, mark = str(seq or ""), "x " if seq in abandoned else "" if line.kind == "round" else "  "
        for indent, each in [
            (first_indent, line),
            *((4, each) for each in working if each.text != line.text),
        ]:
            is_dim = seq in abandoned or each is not line
            for part in painted(each, columns() - digits - 1 - len(mark) - indent, dim=is_dim):
                echo(click.style(f"{number:>{digits}} {mark}", dim=True) + " " * indent + part)
                number = ""


def _entry_by_entry(told: Entries) -> Iterator[_Row]:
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
        print_every_entry(Entries(sound))


def _marked(line: Line, rolls: Sequence[int], void: Mapping[int, int | None]) -> Line:
    if not (lost := [roll for roll in rolls if roll in void]):
        return line
    which = "" if len(lost) == len(rolls) else "".join(f"r{roll} " for roll in lost)
    replacements = " ".join(f"r{void[roll]}" for roll in lost if void[roll])
    return replace(line, text=f"{line.text} ({which}void{replacements and f': replaced by {replacements}'})")
