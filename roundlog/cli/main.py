"""The `roundlog` command: finds a verb, runs it, and turns a refusal into words and an exit status."""

import atexit
import gc
import signal
import sys
import threading
import warnings
from importlib import import_module
from typing import Any, NoReturn

import click

from roundlog import Refusal
from roundlog.cli.diagnostics import show_diagnostics
from roundlog.cli.output import (
    give_up_on_stdout,
    hint_for,
    is_closed_pipe,
    prepare_streams,
    print_json,
    print_refusal,
    say,
    wants_colour,
)
from roundlog.names import may_hold_password

# Each verb's module is imported only when it is run, so that `status` never pays for the server.
_SECTIONS = {
    "Play": {
        "demo": "demo",
        "play": "table",
        "run": "playing",
        "do": "playing",
        "undo": "playing",
        "redo": "playing",
        "roll": "rolling",
    },
    "Keep a campaign": {"hero": "heroes", "party": "party", "bestiary": "preparing", "plan": "preparing"},
    "Look back": {
        "status": "looking",
        "sheet": "sheets",
        "log": "looking",
        "recap": "looking",
        "compare": "looking",
        "replay": "replaying",
        "fights": "reports",
        "stats": "reports",
        "journal": "reports",
    },
    "Check and move a log": {
        "verify": "auditing",
        "audit": "auditing",
        "checkpoint": "auditing",
        "export": "exporting",
        "import": "exporting",
        "backup": "exporting",
        "restore": "exporting",
    },
    "Design": {
        "simulate": "analysing",
        "odds": "analysing",
        "turning-points": "analysing",
        "fairness": "analysing",
        "rules": "rules",
    },
    "Host": {
        "serve": "hosting",
        "seat": "hosting",
        "campaign": "campaigns",
        "host-key": "hosting",
        "discord": "bot",
    },
}
VERBS = {verb: module for section in _SECTIONS.values() for verb, module in section.items()}

# As a shell reports these signals. Click would give 1, which here means that a check found a fault.
_HUNG_UP, _INTERRUPTED, _PIPE_CLOSED = 129, 130, 141


def _verb(name: str) -> click.Command:
    found = vars(import_module(f"roundlog.cli.{VERBS[name]}")).values()
    return next(each for each in found if isinstance(each, click.Command) and each.name == name)


_YOUNG_OBJECTS = 50_000  # between collections. Play makes next to no cycles, so the usual 700 only costs time


class _Verbs(click.Group):
    def main(self, *arguments: Any, **keywords: Any) -> Any:
        # On Windows click would take the `*` of `2d6*2` for a wildcard, and the `$` of a note for a variable.
        keywords["windows_expand_args"] = False
        gc.set_threshold(_YOUNG_OBJECTS)
        atexit.register(gc.freeze)  # collecting garbage on the way out would be a fifth of a short command
        return super().main(*arguments, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in VERBS:
            return _verb(cmd_name)
        if ctx.resilient_parsing:
            return None
        raise click.NoSuchCommand(cmd_name, possibilities=list(VERBS), ctx=ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        longest = max(map(len, VERBS))
        for title, verbs in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(verb.ljust(longest), _verb(verb).get_short_help_str(120)) for verb in verbs]
                )

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        _close_on_hangup(ctx)
        ctx.color = wants_colour()
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            _refuse(refusal, as_json=as_json)
        except click.UsageError as error:
            # Click quotes what it cannot place, such as the rest of an address that was left unquoted.
            if any(may_hold_password(word.strip("('")) for word in error.format_message().split()):
                message = "An argument is out of place. It is not shown, as it may hold a password."
                _refuse(
                    Refusal("bad_usage", message, "Put an address in quotes, after --log."), as_json=as_json
                )
            if not as_json:
                raise
            _refuse(Refusal("bad_usage", error.format_message(), "See --help."), as_json=True)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            give_up_on_stdout()
            sys.exit(_PIPE_CLOSED)


def _close_on_hangup(ctx: click.Context) -> None:
    """A closed terminal would otherwise kill us with the log open. Under `nohup` it stays ignored."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return

    def hang_up(*_: object) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the shell sends a second
        if not callable(signal.getsignal(signal.SIGTERM)):
            sys.exit(_HUNG_UP)
        signal.raise_signal(signal.SIGTERM)  # a server has its own way to stop

    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, hang_up)
        ctx.call_on_close(lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))


def _refuse(refusal: Refusal, *, as_json: bool) -> NoReturn:
    if as_json:
        print_json({"code": refusal.code, "message": refusal.message, "hint": hint_for(refusal)})
    else:
        print_refusal(refusal)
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
    click.get_current_context().with_resource(warnings.catch_warnings())
    warnings.showwarning = _show_warning


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Such as what a stat block could not bring into a fight, without the line of code that said so."""
    say(str(message), hang=2, err=True, fg="yellow")
