"""The options that many verbs share."""

from collections.abc import Callable

import click

Verb = Callable[..., None]

log_option = click.option(
    "--log",
    "where",
    envvar="ROUNDLOG_LOG",
    default="roundlog.db",
    show_default=True,
    show_envvar=True,
    metavar="PATH_OR_URL",
    help="The log.",
)
fight_option = click.option("--fight", "fight_id", metavar="ID", help="The fight.  [default: the latest]")
campaign_option = click.option("--campaign", metavar="NAME", help="The campaign.")
one_campaign_option = click.option(
    "--campaign", default="main", show_default=True, metavar="NAME", help="The campaign."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
only_fight_option = click.option(
    "--fight", "fight_id", metavar="ID", help="Only this fight.  [default: them all]"
)
only_campaign_option = click.option("--campaign", metavar="NAME", help="Only this campaign.")
seed_option = click.option("--seed", type=int, help="Make the engine's dice repeatable, and so predictable.")
by_option = click.option("--by", metavar="NAME", help="Who sends it, for the record.  [default: gm]")
all_option = click.option(
    "--all", "everything", is_flag=True, help="Include disputes, undos and abandoned branches."
)


def campaign_options(verb: Verb) -> Verb:
    return one_campaign_option(log_option(json_option(verb)))
