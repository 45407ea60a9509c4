"""The verbs that move fights out of a log and into one."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import click

import roundlog
from roundlog import audit
from roundlog.cli.options import json_option, log_option, only_campaign_option, only_fight_option
from roundlog.cli.output import count, give_up_on_stdout, is_closed_pipe, print_json, say, table

force_option = click.option("--force", is_flag=True, help="Overwrite FILE if it is there.")


@click.command()
@click.argument("file")
@log_option
@only_fight_option
@only_campaign_option
@force_option
@json_option
def export(
    file: str, where: str, fight_id: str | None, campaign: str | None, force: bool, as_json: bool
) -> None:
    """Write fights to a JSON Lines file, or to standard output with -.

    It shows all that the GM sees, hidden fighters included, but no dice secret that is not yet revealed.
    Of a damaged log it saves what is sound, and says what it left out.
    """
    with roundlog.open(where, create=False) as log, _output(file) as target:
        done = audit.export_to(log, target, fight=fight_id, campaign=campaign, force=force)
    if file != "-" and as_json:
        print_json(done)
    elif file != "-":
        between = f", and {done.campaign_entries:,} from between fights," if done.campaign_entries else ""
        say(f"Exported {_size(done)}{between} to {file}.")
    _warn_of(done.left_out)


@click.command("import")
@click.argument("file")
@log_option
@json_option
def import_(file: str, where: str, as_json: bool) -> None:
    """Add the fights of an export to a log; - reads standard input.

    A fight that is there already gains only the entries that it lacks. If the file is damaged, or has gone
    another way, nothing is imported.
    """
    done = audit.import_(where, sys.stdin.buffer if file == "-" else file)
    if as_json:
        print_json(done)
        return
    for each in done.fights:
        renamed = f" ({each.exported_as} in the file)" if each.fight != each.exported_as else ""
        added = f"added {count(each.added, 'entry', 'entries')}" if each.added else "nothing new"
        total = "" if each.added == each.entries else f", and it has {each.entries:,}"
        say(f"{each.fight}{renamed}: {added}{total}.")
    if done.campaign_entries:
        say(f"Added {count(done.campaign_entries, 'entry', 'entries')} from between fights.")
    say(
        "The hash chain holds. `roundlog verify` checks the dice and the rules."
        if done.fights
        else "No fights."
    )
    _warn_of(done.left_out)


@click.command()
@click.argument("file")
@log_option
@force_option
@json_option
def backup(file: str, where: str, force: bool, as_json: bool) -> None:
    """Copy the whole log to a SQLite file, even while it is in use.

    The copy holds the dice secrets and the seats, so keep it from the players. `restore` puts it back.
    """
    if file == "-":
        raise roundlog.Refusal(
            "bad_target", "A backup needs a file.", "Name one, or use `roundlog export -`."
        )
    with roundlog.open(where, create=False) as log:
        done = audit.backup(log, file, force=force)
    if as_json:
        print_json(done)
    else:
        say(f"Backed up {_size(done)} to {file}. It holds the dice secrets, so keep it private.")


@click.command()
@click.argument("file")
@log_option
@json_option
def restore(file: str, where: str, as_json: bool) -> None:
    """Put a backup in the log's place.

    Nothing may have the log open. It is kept beside the new one, under another name. Seats that it had
    revoked stay revoked, and campaigns that it had erased stay erased. A PostgreSQL log must have no
    campaigns. It lists whatever comes back that no log could check.
    """
    done = audit.restore(where, file)
    if as_json:
        print_json(done)
        return
    say(f"Restored {_size(done)} from {file}.")
    if done.replaced:
        say(f"The log that was there is now {done.replaced}.")
    for id in done.erased:
        say(f"The campaign {id} stays erased. To have it back, restore to a place that has no log.")
    if back := done.unchecked_campaigns:
        say(f"No log here could say what became of {count(len(back), 'campaign')} since the backup:")
        table(
            ["Campaign", "Title", "Live seats"],
            [(each.id, each.title, each.seats) for each in back],
            right=[2],
        )
        say("If you had erased one, erase it again with `roundlog campaign erase ID`.")
    if done.unchecked_seats:
        say(
            f"It has brought back {count(done.unchecked_seats, 'live seat')} that no log here could check. "
            "See them with `roundlog seat list --campaign ID`, and repeat any later revoking or renewing."
        )
    if done.unchecked_key:
        say("The backup's host's key works again. If you had replaced it, run `roundlog host-key`.")


@contextmanager
def _output(file: str) -> Iterator[str | BinaryIO]:
    if file != "-":
        yield file
        return
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        if is_closed_pipe(error):
            raise
        give_up_on_stdout()
        message = f"The export could not be written: {error.strerror}."
        raise roundlog.Refusal("cannot_write", message, "Make room, and export it again.") from None


def _size(done: audit.Exported | audit.Backup | audit.Restored) -> str:
    return f"{count(done.fights, 'fight')} of {count(done.entries, 'entry', 'entries')}"


def _warn_of(left_out: Iterable[audit.Fault]) -> None:
    for fault in left_out:
        lost = "That entry and all after it were" if fault.entry else "What could not be read was"
        text = f"{fault.fight or 'The log'}: {fault.message} {lost} left out of the export."
        say(text, hang=2, err=True, fg="yellow")
