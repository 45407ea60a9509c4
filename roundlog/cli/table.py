"""The interactive table."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import click

import roundlog
from roundlog import Fight, Log, Refusal, Status
from roundlog.cli import board
from roundlog.cli.interactive.session import Session
from roundlog.cli.options import by_option, fight_option, log_option, seed_option
from roundlog.cli.output import say
from roundlog.cli.starting import started
from roundlog.cli.viewers import seat_for
from roundlog.language import is_blank


@click.command()
@click.argument("file", required=False)
@seed_option
@click.option(
    "--as",
    "looker",
    metavar="FIGHTER|players",
    help="Sit down as that fighter's player, or keep a shared screen that only watches.",
)
@by_option
@fight_option
@log_option
def play(
    file: str | None, seed: int | None, looker: str | None, by: str | None, fight_id: str | None, where: str
) -> None:
    """Run a fight at the table, or pick one up where it stopped.

    With FILE it starts a new fight. Type an option or a die's face to answer the prompt, and `help` for
    the rest. Every line is saved as it is sent, so Ctrl-C loses nothing. Lines can also come from a pipe.
    """
    if file and (fight_id or looker):
        raise click.UsageError("FILE starts a new fight, so it does not go with --fight or --as.")
    if by and looker:
        raise click.UsageError("--as says who is sitting down, so it does not go with --by.")
    if seed is not None and not file:
        raise click.UsageError("--seed goes with FILE: a fight that has begun has its dice already.")
    with _seated(file, seed, by, fight_id, where) as (log, fight):
        seat = seat_for(looker, fight)
        session = Session(fight, seat, by, None if seat else partial(_warn_of_moving_on, log))
        session.recap(whole=bool(file))
        accepted = True
        if sys.stdin.isatty() and sys.stdout.isatty():
            from roundlog.cli.interactive.keyboard import Keyboard  # rich and prompt_toolkit load slowly

            Keyboard(session).play()
        else:
            accepted = _play_from_a_pipe(session)
    if where == ":memory:":
        say("Nothing is kept, as the log was in memory.", dim=True)
    elif session.status.phase != "ended":
        sitting = ["--as", looker] if looker else []
        board.suggest("All is saved. To go on", board.typed_as("play", "--fight", fight.id, *sitting))
    if not accepted:
        sys.exit(2)


@contextmanager
def _seated(
    file: str | None, seed: int | None, by: str | None, fight_id: str | None, where: str
) -> Iterator[tuple[Log, Fight]]:
    if file is None:
        with roundlog.open(where, create=False) as log:
            yield log, log.fight(fight_id)
        return
    with started(where, lambda log: log.start(file, seed=seed, by=by)) as (log, fight):
        _point_to_unfinished(log)
        yield log, fight


def _warn_of_moving_on(log: Log, status: Status) -> None:
    from roundlog.cli.party import warn_of_moving_on  # here, as most evenings never need it

    warn_of_moving_on(log, status)


def _point_to_unfinished(log: Log) -> None:
    """Whoever types last week's command again may have meant to resume."""
    for earlier in log.fights()[-2:-1]:
        with suppress(Refusal):  # a damaged fight must not stop a new one
            if earlier.status().phase != "ended":
                say(f"This is a new fight, and {earlier.id} is unfinished.", fg="yellow")
                board.suggest("To go back to it", board.typed_as("play", "--fight", earlier.id))


def _play_from_a_pipe(session: Session) -> bool:
    """Whether every line was accepted."""
    accepted = True
    _print_table(session)
    for line in _piped_lines():
        before = session.status.entry
        accepted &= session.obey(line)
        if session.over:
            break
        if session.status.entry != before:
            _print_table(session)
    return accepted


def _print_table(session: Session) -> None:
    board.print_board(session.status, for_gm=session.is_gms)
    board.print_prompts(session.status)


def _piped_lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    for line in sys.stdin:
        if not is_blank(line := line.strip("\ufeff\r\n")):
            yield line
