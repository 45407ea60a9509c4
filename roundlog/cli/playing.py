"""The verbs that add to a fight."""

from collections.abc import Callable
from itertools import islice

import click

import roundlog
from roundlog import Fight, Outcome, commands, limits
from roundlog.cli.arguments import as_line, with_sender
from roundlog.cli.board import print_entries, print_preview, print_status, print_title
from roundlog.cli.options import by_option, fight_option, json_option, log_option, seed_option
from roundlog.cli.output import count, echo, print_json, say
from roundlog.cli.starting import started

id_option = click.option("--id", metavar="ID", help="Your own id for this request, so that a retry is safe.")
expect_option = click.option(
    "--expect", type=int, metavar="ENTRY", help="Refuse it unless this is still the latest entry."
)
preview_option = click.option("--preview", is_flag=True, help="Show what would change, and write nothing.")


@click.command()
@click.argument("file")
@click.option("--auto", is_flag=True, help="Let the tactics finish the fight.")
@click.option(
    "--rounds",
    type=click.IntRange(1, limits.AUTO_ROUNDS),
    default=limits.AUTO_ROUNDS,
    show_default=True,
    help="Stop --auto after this many rounds.",
)
@seed_option
@by_option
@id_option
@log_option
@json_option
def run(
    file: str,
    auto: bool,
    rounds: int,
    seed: int | None,
    by: str | None,
    id: str | None,
    where: str,
    as_json: bool,
) -> None:
    """Open a fight from a file and play its script.

    A bad file or script line writes nothing. The log is made if it is not there.
    """
    with started(where, lambda log: log.start(file, seed=seed, by=by, id=id)) as (_, fight):
        status = fight.play_out(rounds) if auto else fight.status()
        if as_json:
            print_json(status)
        else:
            print_entries(fight.entries())
            echo()
            print_title(status)
            print_status(status)
    if auto and status.prompts:
        stopped = f"Automatic play stopped at the limit of {count(rounds, 'round')}, with the fight not over."
        say(f"{stopped} Play on, or end it with `gm: end`.", err=as_json, fg="yellow")


def _sending(make: Callable[..., str | commands.Command]) -> Callable[..., None]:
    """A verb that sends the command made from its own arguments, with the options that such verbs share."""

    @by_option
    @id_option
    @expect_option
    @preview_option
    @fight_option
    @log_option
    @json_option
    def verb(
        by: str | None,
        id: str | None,
        expect: int | None,
        preview: bool,
        fight_id: str | None,
        where: str,
        as_json: bool,
        prompt: str | None = None,
        **own: object,
    ) -> None:
        if isinstance(command := make(**own), str):
            command, by = with_sender(command, by)
        with roundlog.open(where, create=False) as log:
            fight = log.fight(fight_id)
            if preview:
                _preview(fight, command, by, as_json)
            else:
                outcome = fight.do(command, id=id, by=by, prompt=prompt, expect=expect)
                _report(fight, outcome, as_json)
                if not as_json and (outcome.gone or outcome.status.phase == "ended"):
                    from roundlog.cli.party import warn_of_moving_on  # here, as most commands never need it

                    warn_of_moving_on(log, outcome.status)

    verb.__name__, verb.__doc__ = make.__name__, make.__doc__
    return verb


# A line may hold a negative number, which is no option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="LINE", nargs=-1, required=True)
@click.option("--prompt", metavar="ID", help="Refuse it unless this prompt is still open.")
@_sending
def do(words: tuple[str, ...]) -> str:
    """Send one command line, as one argument or several.

    \b
    roundlog do "Mara: punch Thug"
    roundlog do Mara: roll 15
    roundlog do dispute r4 "the die was cocked" --by Ann
    roundlog do gm: correct r4 17 --preview
    """
    return as_line(words)


@click.command()
@click.option(
    "--to", metavar="ENTRY|BLOW", help="Go back to this entry, or to just after a blow such as 1.orc.1."
)
@_sending
def undo(to: str | None) -> commands.Undo:
    """Take back the latest command. Nothing is deleted."""
    if to is None or not to.isdecimal():
        return commands.Undo(blow=to)
    return commands.Undo(int(to))


@click.command()
@_sending
def redo() -> commands.Redo:
    """Take back the latest undo, with the same dice."""
    return commands.Redo()


def _preview(fight: Fight, command: str | commands.Command, by: str | None, as_json: bool) -> None:
    preview = fight.preview(command, by=by)
    if as_json:
        print_json(preview)
        return
    print_title(preview.status)
    print_preview(preview)


def _report(fight: Fight, outcome: Outcome, as_json: bool) -> None:
    if as_json:
        print_json(outcome)
        return
    print_title(outcome.status)
    written = outcome.status.entry - outcome.entry + 1
    print_entries(islice(fight.entries(outcome.entry - 1), written))
    echo()
    print_status(outcome.status)
