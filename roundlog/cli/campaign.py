"""What the verbs that keep a campaign share: opening it, and telling what was done to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import click

import roundlog
import roundlog.rules
from roundlog import campaign as campaigns
from roundlog import hosting
from roundlog.cli.output import print_json, say, shell_line, utc
from roundlog.cli.viewers import PLAYERS
from roundlog.names import slug

K = TypeVar(
    "K", campaigns.Party, campaigns.Bestiary, campaigns.Plans, campaigns.Proposals, campaigns.Rulebook
)

rules_option = click.option("--rules", metavar="NAME", help="The rule system.  [default: the campaign's]")

_NAME_ONE = "Name one with --campaign. `roundlog campaign list` has them."
_BEGIN_OR_NAME = f"{_NAME_ONE} To begin this one, give --rules."


def rules_in_play(named: str | None, where: str, campaign: str) -> str:
    """The rule system that `--rules` names, or else the one that the campaign already plays."""
    if named is not None:
        return named
    with log_or_empty(where) as log:
        game = campaigns.Rulebook(log, campaign).game()
        if game is None and is_missing(log, campaign):
            raise roundlog.Refusal("bad_usage", f"There is no campaign {campaign}.", _BEGIN_OR_NAME)
    if game is None:
        hint = "Name one, as in --rules srd5. `roundlog rules` lists them."
        raise roundlog.Refusal("bad_usage", f"The campaign {campaign} has no rule system yet.", hint)
    return game


def log_or_empty(where: str) -> roundlog.Log:
    """An empty one stands in for a log that is yet to be made."""
    try:
        return roundlog.open(where, create=False)
    except roundlog.Refusal as refusal:
        if refusal.code != "no_log":
            raise
        return roundlog.open(":memory:")


def has_begun(log: roundlog.Log, campaign: str) -> bool:
    with suppress(roundlog.Refusal):
        return bool(hosting.campaign(log, campaign))
    return False


def is_missing(log: roundlog.Log, campaign: str) -> bool:
    """A GM's own log has `main` before anything is written to it, but a host's has not."""
    return not has_begun(log, campaign) and (campaign != "main" or hosting.is_hosted(log))


def say_empty(where: str, campaign: str, advice: str, command: str = "") -> None:
    """Say that a list is empty and how to fill it, unless the campaign itself is missing."""
    with roundlog.open(where, create=False) as log:
        is_astray = is_missing(log, campaign)
    if is_astray:
        say(f"There is no campaign {campaign}. {_NAME_ONE}")
    elif not command:
        say(advice)
    else:
        named = () if campaign == "main" else ("--campaign", campaign)
        say(f"{advice} with `{shell_line(['roundlog', *command.split(), *named])}`.")


@contextmanager
def opened(kind: type[K], where: str, campaign: str) -> Iterator[K]:
    with roundlog.open(where, create=False) as log:
        yield kind(log, campaign)


def begun(kind: type[K], where: str, campaign: str, change: Callable[[K], campaigns.Act]) -> campaigns.Act:
    """Make a change that may be a log's first. That is rehearsed, so a refusal leaves no empty log."""
    try:
        roundlog.open(where, create=False).close()
    except roundlog.Refusal as refusal:
        if refusal.code != "no_log":
            raise
        with roundlog.open(":memory:") as scratch:
            change(kind(scratch, campaign))
    with roundlog.open(where) as log:
        return change(kind(log, campaign))


def print_act(act: campaigns.Act, *, as_json: bool) -> None:
    if as_json:
        print_json(act)
        return
    for line in act.lines:
        say(f"{line}.", hang=2)
    for warning in act.warnings:
        say(warning, hang=2, err=True, fg="yellow")


def file_or_example(
    file: str | None, example: bool, rules: str, *, heroes: bool
) -> str | list[dict[str, Any]]:
    if example == (file is not None):
        raise click.UsageError("Give either a FILE or --example.")
    return roundlog.rules.example_sheets(rules, heroes=heroes) if file is None else file


def assignments(written: tuple[str, ...]) -> dict[str, str | None]:
    """`FIELD=VALUE` arguments. `none` clears a field."""
    pairs = [each.partition("=") for each in written]
    if slips := [field for field, sign, _ in pairs if not (field and sign)]:
        raise click.UsageError(f"Write FIELD=VALUE, not {slips[0]!r}.")
    return {field: None if value.lower() == "none" else value for field, _, value in pairs}


def print_acts(acts: tuple[campaigns.Act, ...]) -> None:
    for act in acts:
        who = f"{act.entry:>4}  {utc(act.at)}  {act.by}"
        told = "; ".join(act.lines) or "something out of your sight"
        say(f"{who}: {told}{' (undone)' if act.undone else ''}", hang=8)


def seat_in_party(looker: str | None, log: roundlog.Log, campaign: str) -> roundlog.Seat | None:
    if looker is None or slug(looker) == "gm":
        return None
    if slug(looker) == "players":
        return PLAYERS
    return roundlog.Seat(looker, "player", frozenset({campaigns.Party(log, campaign).character(looker).id}))
