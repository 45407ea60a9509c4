"""Watching a fight again."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import click

import roundlog
from roundlog import Fight, Refusal, Seat
from roundlog.cli import board
from roundlog.cli.options import all_option, fight_option, json_option, log_option
from roundlog.cli.output import echo, print_json, say
from roundlog.cli.progress import chart_progress
from roundlog.cli.viewers import as_option, seat_for
from roundlog.cli.wording import Step

_PACE_OF_THE_SPACE_BAR = 0.8


@click.command()
@click.option(
    "--pace",
    type=click.FloatRange(0, 60),
    metavar="SECONDS",
    help="Play straight through, with this long for each blow.",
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

    On a terminal, step back and forth by blow, turn and round. On a pipe, or with --pace, it plays
    straight through.
    """
    if pace is not None and math.isnan(pace):
        raise click.BadParameter("It must be a number of seconds.", param_hint="--pace")
    with roundlog.open(where, create=False) as log:
        fight = log.fight(fight_id)
        seat = seat_for(looker, fight)
        if first is not None:
            fight.at(first)  # refuses an entry that is not there
        if html is not None:
            _write_page(fight, seat, html, first or 1, force=force)
            if as_json:
                print_json({"fight": fight.id, "file": html})
            else:
                say(f"Wrote {fight.id} to {html}, as {looker or 'the GM'} may see it.")
            return
        if as_json:
            entries = list(fight.steps(viewer=seat, live=not everything))
            start = _place_of(first, [entry.seq for entry, _ in entries])
            told = [{"lines": entry.lines, "status": status} for entry, status in entries[start:]]
            print_json({"fight": fight.id, "steps": told})
            return
        steps = list(_every_entry(fight, seat) if everything else _every_blow(fight, seat))
        start = _place_of(first, [step.status.entry for step in steps])
    if pace is None and sys.stdin.isatty() and sys.stdout.isatty():
        from roundlog.cli.interactive.stepper import Stepper  # rich and prompt_toolkit load slowly

        Stepper(steps, "entry" if everything else "blow", start, _PACE_OF_THE_SPACE_BAR).run()
    else:
        _play_through(steps[start:], pace or 0)


def _every_blow(fight: Fight, seat: Seat | None) -> Iterator[Step]:
    story = {blow.id: blow for blow in fight.story(viewer=seat).blows}
    return (
        Step(board.lines_of(story.get(blow.id, blow)), status) for blow, status in fight.replay(viewer=seat)
    )


def _every_entry(fight: Fight, seat: Seat | None) -> Iterator[Step]:
    return (Step(entry.lines, status) for entry, status in fight.steps(viewer=seat))


def _place_of(first: int | None, entries: Sequence[int]) -> int:
    """The first at or after an entry, which may itself be off the live line."""
    return next((place for place, seq in enumerate(entries) if seq >= (first or 0)), len(entries) - 1)


def _play_through(steps: Sequence[Step], pace: float) -> None:
    """The board is shown before each new round, and at the end."""
    board.print_title(steps[0].status)
    for (lines, status), following in zip_longest(steps, steps[1:]):
        board.print_lines(lines)
        if following is None or (status.phase != "setup" and following.status.round != status.round):
            echo()
            board.print_board(status)
            echo()
        if following is not None:
            time.sleep(pace)


def _write_page(fight: Fight, seat: Seat | None, file: str, entry: int, *, force: bool) -> None:
    from roundlog import audit, odds, web  # here, because only --html needs these

    with audit.whole_file(file, force=force) as draft:
        try:
            with chart_progress() as progress:
                chances = odds.turning_points(
                    fight, seat, workers=None, progress=progress, seconds=odds.REPLAY_SECONDS
                )
        except Refusal:  # a damaged fight, or one whose rule system is gone, can still be watched
            chances = None
        draft.write_text(web.page(fight, seat, odds=chances or False, entry=entry), encoding="utf-8")
