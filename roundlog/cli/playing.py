"""The verbs that add to a fight."""

import click

import roundlog
from roundlog.cli.options import json_option, log_option
from roundlog.cli.output import plain, print_json


@click.command()
@click.argument("file")
@click.option("--auto", is_flag=True, help="Let the tactics finish the fight.")
@click.option("--seed", type=int, help="Make the engine's dice repeatable, and so predictable.")
@log_option
@json_option
def run(file: str, auto: bool, seed: int | None, where: str, as_json: bool) -> None:
    """Open a fight from a file and play its script."""
    with roundlog.open(where) as log:
        fight = log.start(file, seed=seed)
        status = fight.play_out() if auto else fight.status()
        if as_json:
            print_json(status)
            return
        for entry in fight.entries():
            for line in entry.lines:
                click.echo(plain(line.text))
