"""The verbs that review fights with numbers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import click
import msgspec

import roundlog
from roundlog import limits
from roundlog import odds as library
from roundlog.cli import board, figures
from roundlog.cli.options import campaign_option, fight_option, json_option, log_option
from roundlog.cli.output import echo, print_json
from roundlog.cli.progress import chart_progress, progress_bar
from roundlog.cli.starting import started
from roundlog.cli.viewers import as_option, seat_for, viewing_options
from roundlog.names import quoted


def _changes(context: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    changes = {}
    for each in given:
        key, sign, value = each.partition("=")
        if not (key.strip() and sign):
            raise click.BadParameter(f"{quoted(each)} is not FIELD=VALUE, such as Cedric.armour=heavy.")
        if key.strip() in changes:
            raise click.BadParameter(f"{quoted(key)} is given twice. One run takes one value for each field.")
        changes[key.strip()] = value.strip()
    return changes


def _tactics(context: click.Context, option: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    return {
        side.strip() or "*": tactic.strip() for side, _, tactic in (each.rpartition("=") for each in given)
    }


tactic_option = click.option(
    "--tactic",
    "tactics",
    multiple=True,
    callback=_tactics,
    metavar="[SIDE=]TACTIC",
    help="built-in, random, MODULE:FUNCTION or FILE.py:FUNCTION, for everyone or for a side.",
)
rounds_option = click.option(
    "--rounds",
    type=click.IntRange(1),
    default=limits.AUTO_ROUNDS,
    show_default=True,
    metavar="N",
    help="Call it a stalemate after N rounds.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="How many processes.  [default: every core]"
)


@click.command()
@click.argument("file")
@click.option(
    "--fights", type=click.IntRange(1), default=1000, show_default=True, metavar="N", help="How many."
)
@click.option("--seed", type=int, metavar="N", help="Repeat an earlier run.  [default: a new one]")
@tactic_option
@click.option(
    "--set",
    "changes",
    multiple=True,
    callback=_changes,
    metavar="FIELD=VALUE",
    help="Change the file first, such as options.armour_mode=reduce or Cedric.armour=heavy.",
)
@click.option(
    "--vary", multiple=True, callback=_changes, metavar="FIELD=VALUE", help="Compare with this changed."
)
@click.option("--against", metavar="FILE", help="Compare with another fight file.")
@click.option("--no-script", is_flag=True, help="Start from the opening, not where the script leaves off.")
@click.option("--keep", type=click.IntRange(1), metavar="K", help="Write fight number K to the log.")
@rounds_option
@workers_option
@log_option
@json_option
def simulate(
    file: str,
    fights: int,
    vary: dict[str, str],
    against: str | None,
    no_script: bool,
    keep: int | None,
    workers: int | None,
    where: str,
    as_json: bool,
    **how: Any,
) -> None:
    """Play a fight file many times, and see who wins.

    With --vary or --against, play two variants on the same dice and say whether they really differ.
    """
    comparing = bool(vary) or against is not None
    if keep and comparing:
        raise click.UsageError(
            "--keep takes one variant. Give it with --set, in place of --vary or --against."
        )
    if keep and keep > fights:
        raise click.UsageError(f"--keep must be one of the fights, from 1 to {fights:,}.")
    how["script"] = not no_script
    with _log_if_any(where) as log, progress_bar("Simulating") as progress:
        running: dict[str, Any] = {"workers": workers, "progress": progress, "log": log, **how}
        found = (
            library.compare(file, against, fights, vary=vary, **running)
            if comparing
            else library.simulate(file, fights, **running)
        )
    kept = None
    if keep and isinstance(found, library.Simulation):
        how["seed"] = found.seed
        with started(where, lambda log: library.keep(file, keep, log, **how)) as (_, fight):
            kept = fight.id
    if as_json:
        print_json(msgspec.structs.asdict(found) | ({"kept": kept} if kept else {}))
    elif isinstance(found, library.Comparison):
        variant = [against or "", *(f"{key}={value}" for key, value in vary.items())]
        figures.print_comparison(found, file, " ".join(variant).strip())
    else:
        figures.print_simulation(found)
        if kept:
            echo()
            board.suggest(f"Fight {keep:,} is in the log", board.typed_as("replay", "--fight", kept))


@click.command()
@click.option("--at", "entry", type=int, metavar="ENTRY", help="From this entry.  [default: the latest]")
@click.option("--for", "fighter", metavar="FIGHTER", help="Whose answers to try.  [default: the first asked]")
@click.option("--no-answers", is_flag=True, help="Give only each side's chance, which is quicker.")
@click.option(
    "--fights", type=click.IntRange(1), metavar="N", help="How many for each answer.  [default: to suit]"
)
@click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="For the simulated dice.")
@tactic_option
@rounds_option
@workers_option
@fight_option
@log_option
@json_option
def odds(
    entry: int | None, no_answers: bool, fight_id: str | None, where: str, as_json: bool, **how: Any
) -> None:
    """Each side's chance from here, and after each legal answer.

    It knows what the GM knows, writes nothing, and rolls none of the fight's own dice.
    """
    with roundlog.open(where, create=False) as log, progress_bar("Simulating") as progress:
        found = library.odds(log.fight(fight_id), entry, answers=not no_answers, progress=progress, **how)
    if as_json:
        print_json(found)
    else:
        figures.print_odds(found)


@click.command("turning-points")
@click.option(
    "--effort",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="Work N times as long, to find smaller swings.",
)
@click.option(
    "--fights",
    type=click.IntRange(1),
    metavar="N",
    help="Take as long as simulating N fights.  [default: 2000]",
)
@workers_option
@viewing_options
def turning_points(looker: str | None, fight_id: str | None, where: str, as_json: bool, **how: Any) -> None:
    """Chart each side's chance, and find the blows that swung it."""
    with roundlog.open(where, create=False) as log, chart_progress() as progress:
        fight = log.fight(fight_id)
        found = library.turning_points(fight, seat_for(looker, fight), progress=progress, **how)
    if as_json:
        print_json(found)
    else:
        figures.print_turning_points(found)


@click.command()
@as_option
@fight_option
@campaign_option
@log_option
@json_option
def fairness(
    looker: str | None, fight_id: str | None, campaign: str | None, where: str, as_json: bool
) -> None:
    """Test each person's dice, over a fight or a campaign."""
    with roundlog.open(where, create=False) as log:
        fight = log.fight(fight_id, campaign=campaign)
        whole = campaign is not None and fight_id is None
        found = library.fairness(log.fights(fight.campaign) if whole else fight, seat_for(looker, fight))
    if as_json:
        print_json(found)
    else:
        figures.print_fairness(found)


@contextmanager
def _log_if_any(where: str) -> Iterator[roundlog.Log | None]:
    """A simulation needs one only for the party or the bestiary, and says so itself."""
    with ExitStack() as stack:
        log = None
        with suppress(roundlog.Refusal):
            log = stack.enter_context(roundlog.open(where, create=False))
        yield log
