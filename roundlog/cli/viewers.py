"""Whose view of a fight to show."""

from collections.abc import Iterable

import click

from roundlog import Fight, FighterStatus, Refusal, Seat
from roundlog.cli.options import Verb, fight_option, json_option, log_option
from roundlog.names import did_you_mean, listed, quoted, slug

PLAYERS = Seat("players", "spectator")

as_option = click.option(
    "--as",
    "looker",
    metavar="FIGHTER|players",
    help="Show only what that fighter's player, or every player, may see.",
)


def viewing_options(verb: Verb) -> Verb:
    return as_option(fight_option(log_option(json_option(verb))))


def seat_for(looker: str | None, fight: Fight) -> Seat | None:
    """None is the GM."""
    if looker is None or slug(looker) == "gm":
        return None
    if slug(looker) == "players":
        return PLAYERS
    fighters = fight.status().fighters
    if fighter := named(looker, fighters):
        return Seat(fighter.id[:100], "player", frozenset({fighter.id}))
    names = [fighter.name for fighter in fighters]
    hint = f"{did_you_mean(looker, names)}Give --as {listed(['players', *names])}."
    raise Refusal("unknown_fighter", f"{quoted(looker)} does not name one fighter.", hint)


def named(typed: str, fighters: Iterable[FighterStatus]) -> FighterStatus | None:
    """The fighter with that name, or the only one whose name starts so."""
    wanted = slug(typed)
    spelt = [(each, (each.id, slug(each.name))) for each in fighters]
    fitting = [each for each, ways in spelt if typed == each.id or wanted in ways]
    fitting = fitting or [each for each, ways in spelt if wanted and any(w.startswith(wanted) for w in ways)]
    return fitting[0] if len(fitting) == 1 else None
