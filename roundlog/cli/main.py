"""The `roundlog` command: finds a verb, runs it, and turns a refusal into words and an exit status."""

import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from roundlog import Refusal
from roundlog.cli.logs import show_diagnostics
from roundlog.cli.output import prepare_streams, print_json, say, wants_colour

# Each verb's module is imported only when it is run, so that `status` never pays for the server.
VERBS = {
    "demo": "demo",
    "run": "playing",
    "play": "play",
    "do": "playing",
    "undo": "playing",
    "redo": "playing",
    "roll": "rolling",
    "status": "looking",
    "log": "looking",
    "compare": "looking",
    "replay": "replaying",
    "fights": "campaign",
    "stats": "campaign",
    "journal": "campaign",
    "verify": "auditing",
    "audit": "auditing",
    "checkpoint": "auditing",
    "export": "moving",
    "import": "moving",
    "backup": "moving",
    "simulate": "analysing",
    "odds": "analysing",
    "turning-points": "analysing",
    "fairness": "analysing",
    "rules": "rules",
    "seat": "hosting",
    "serve": "hosting",
}


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        found = vars(import_module(f"roundlog.cli.{VERBS[cmd_name]}")).values()
        return next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        ctx.color = wants_colour()
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            _refuse(refusal, as_json=as_json)
        except click.UsageError as error:
            if not as_json:
                raise
            _refuse(Refusal("bad_usage", error.format_message(), "See --help."), as_json=True)


def _refuse(refusal: Refusal, *, as_json: bool) -> NoReturn:
    if as_json:
        print_json({"code": refusal.code, "message": refusal.message, "hint": refusal.hint})
    else:
        for line in refusal.message.split("\n"):
            say(line, fg="red", err=True)
        say(f"{refusal.hint} [{refusal.code}]", err=True)
    sys.exit(2)


@click.group(cls=_Verbs, name="roundlog")
@click.version_option(package_name="roundlog")
@click.option(
    "--verbose",
    is_flag=True,
    envvar="ROUNDLOG_DEBUG",
    show_envvar=True,
    help="Print each command, refusal and store fault on standard error.",
)
def main(verbose: bool) -> None:
    """A referee and flight recorder for tabletop RPG combat. Start with `roundlog demo`."""
    if verbose:
        show_diagnostics()
