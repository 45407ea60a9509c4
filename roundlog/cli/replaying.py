"""Watching a fight again."""

import math
import sys
import time
from collections.abc import Sequence

import click

import roundlog
from roundlog import Fight, Log, LogEntry, Seat
from roundlog.cli import board
from roundlog.cli.looking import all_option
from roundlog.cli.options import fight_option, json_option, log_option
from roundlog.cli.output import echo, print_json, say
from roundlog.cli.viewers import as_option, seat_for
from roundlog.library.log import store_of

_PACE_OF_THE_SPACE_BAR = 0.8


@click.command()
@click.option(
    "--pace",
    type=click.FloatRange(0, 60),
    metavar="SECONDS",
    help="Play straight through, with this long for each entry.",
)
@click.option("--from", "first", type=int, metavar="ENTRY", help="Start at this entry.")
@all_option
@as_option
@click.option("--html", metavar="FILE", help="Write the replay as one web page that needs no server.")
@click.option("--force", is_flag=True, help="Let --html replace a file.")
@fight_option
@log_option
@json_option
def replay(
    pace: float | None,
    first: int | None,
    everything: bool,
    looker: str | None,
    html: str | None,
    force: bool,
    fight_id: str | None,
    where: str,
    as_json: bool,
) -> None:
    """Watch a fight again, or write it as a web page.

    On a terminal, step back and forth by entry, turn and round. On a pipe, or with --pace, it plays
    straight through.
    """
    if pace is not None and math.isnan(pace):
        raise click.BadParameter("It must be a number of seconds.", param_hint="--pace")
    with roundlog.open(where, create=False) as log:
        fight = log.fight(fight_id)
        seat = seat_for(looker, fight)
        if html is not None:
            _write_page(log, fight, seat, html, force=force)
            if as_json:
                print_json({"fight": fight.id, "file": html})
            else:
                say(f"Wrote {fight.id} to {html}, as {looker or 'the GM'} may see it.")
            return
        entries = list(fight.entries(viewer=seat, live=not everything))
        start = 0 if first is None else _place_of(fight.at(first).entry, entries)
        if as_json:
            steps = [
                {"lines": each.lines, "status": fight.at(each.seq, viewer=seat)} for each in entries[start:]
            ]
            print_json({"fight": fight.id, "steps": steps})
        elif pace is None and sys.stdin.isatty() and sys.stdout.isatty():
            from roundlog.cli.interactive.stepper import Stepper  # rich and prompt_toolkit load slowly

            Stepper(entries, lambda seq: fight.at(seq, viewer=seat), start, _PACE_OF_THE_SPACE_BAR).run()
        else:
            _play_through(fight, seat, entries[start:], pace or 0)


def _place_of(seq: int, entries: Sequence[LogEntry]) -> int:
    """The first at or after an entry, which may itself be off the live line."""
    return next((place for place, entry in enumerate(entries) if entry.seq >= seq), len(entries) - 1)


def _play_through(fight: Fight, seat: Seat | None, entries: Sequence[LogEntry], pace: float) -> None:
    """The board is shown whenever a new round has begun, and at the end."""
    board.print_title(fight.at(entries[0].seq, viewer=seat))
    shown_round = None
    for entry in entries:
        board.print_lines(entry.lines)
        if entry.round != shown_round or entry is entries[-1]:
            shown_round = entry.round
            echo()
            board.print_board(fight.at(entry.seq, viewer=seat))
            echo()
        if entry is not entries[-1]:
            time.sleep(pace)


def _write_page(log: Log, fight: Fight, seat: Seat | None, file: str, *, force: bool) -> None:
    from roundlog.audit.outfile import whole_file  # here, because only --html needs these
    from roundlog.web import page

    with whole_file(file, store_of(log), force=force) as draft:
        if sys.stderr.isatty():
            say("Working out the page's chart of the odds, which takes a few seconds.", err=True, dim=True)
        draft.write_text(page(fight, seat), encoding="utf-8")
