"""The verbs that prepare a campaign's fights, and tidy them away."""

from collections.abc import Callable

import click

import roundlog
from roundlog import Refusal, importers
from roundlog.campaign import Act, Bestiary, Plans, Rulebook
from roundlog.cli.campaign import (
    assignments,
    begun,
    file_or_example,
    opened,
    print_act,
    rules_in_play,
    rules_option,
    say_empty,
)
from roundlog.cli.options import campaign_options, json_option, log_option
from roundlog.cli.output import print_csv, print_json, say, table
from roundlog.names import listed

_COLUMNS = {"name": "Creature", "hp": "HP", "type": "Type", "cr": "CR", "side": "Side", "rules": "Rules"}

_only_rules = click.option("--rules", metavar="NAME", help="Only those of this rule system.")


@click.group()
def bestiary() -> None:
    """Keep creatures and effects for a campaign's fights."""


@bestiary.command("add")
@click.argument("file", required=False)
@click.option("--example", is_flag=True, help="Add the monsters of the rule system's example fight.")
@click.option("--replace", is_flag=True, help="Replace creatures of the same names.")
@rules_option
@campaign_options
def add(
    file: str | None,
    example: bool,
    replace: bool,
    rules: str | None,
    campaign: str,
    where: str,
    as_json: bool,
) -> None:
    """Keep the creatures of a file or a spreadsheet."""
    rules = rules_in_play(rules, where, campaign)
    source = file_or_example(file, example, rules, heroes=False)
    _keep(lambda kept: kept.add(source, rules=rules, replace=replace), campaign, where, as_json=as_json)


@bestiary.command("fetch")
@click.option("--replace", is_flag=True, help="Replace creatures of the same names.")
@campaign_options
def fetch(replace: bool, campaign: str, where: str, as_json: bool) -> None:
    """Download the fifth-edition SRD's 334 monsters."""
    _keep(lambda kept: kept.fetch_srd(replace=replace), campaign, where, as_json=as_json)


def _keep(adding: Callable[[Bestiary], Act], campaign: str, where: str, *, as_json: bool) -> None:
    try:
        act = begun(Bestiary, where, campaign, adding)
    except Refusal as refusal:
        if refusal.code != "name_taken" or not refusal.message.startswith("The bestiary"):
            raise
        raise Refusal(refusal.code, refusal.message, "Nothing was kept. Rename, or add --replace.") from None
    print_act(act, as_json=as_json)


@bestiary.command("edit")
@click.argument("name")
@click.argument("changes", nargs=-1, required=True, metavar="FIELD=VALUE...")
@_only_rules
@campaign_options
def edit(
    name: str, changes: tuple[str, ...], rules: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Change a creature, as in `edit Ogre hp=70 actions.greatclub.damage=3d8+4`."""
    with opened(Bestiary, where, campaign) as kept:
        print_act(kept.edit(name, assignments(changes), rules=rules), as_json=as_json)


@bestiary.command("copy")
@click.argument("name")
@click.argument("to")
@click.argument("changes", nargs=-1, metavar="[FIELD=VALUE]...")
@_only_rules
@campaign_options
def copy(
    name: str, to: str, changes: tuple[str, ...], rules: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Make a variant, as in `copy Ogre "Ogre Chief" hp=90`."""
    with opened(Bestiary, where, campaign) as kept:
        print_act(kept.copy(name, to, assignments(changes), rules=rules), as_json=as_json)


@bestiary.command("list")
@click.argument("search", nargs=-1)
@_only_rules
@click.option("--type", "kind", default="", metavar="TYPE", help="Only those of a type, such as undead.")
@click.option("--challenge", default="", metavar="CR", help="Only those of a rating, such as 1/4 or 2-5.")
@click.option("--csv", "as_csv", is_flag=True, help="Print their sheets as a table that `add` reads.")
@campaign_options
def list_(
    search: tuple[str, ...],
    rules: str | None,
    kind: str,
    challenge: str,
    as_csv: bool,
    campaign: str,
    where: str,
    as_json: bool,
) -> None:
    """Show the creatures, or those whose names have these words."""
    with opened(Bestiary, where, campaign) as kept:
        found = {
            each: kept.creatures(" ".join(search), rules=each, type=kind, challenge=challenge)
            for each in ([rules] if rules else kept.systems())
        }
    if as_csv and len(found) != 1:
        raise Refusal(
            "bad_usage", "A table is for one rule system.", f"Give --rules {listed(found) or 'NAME'}."
        )
    if as_csv:
        [(system, sheets)] = found.items()
        print_csv(importers.write_table(sheets, rules=system))
    elif as_json:
        print_json({"creatures": [sheet for sheets in found.values() for sheet in sheets]})
    elif rows := [s | {"rules": system} for system, sheets in found.items() for s in sheets]:
        shown = {field: title for field, title in _COLUMNS.items() if any(field in row for row in rows)}
        table(list(shown.values()), [[row.get(field, "") for field in shown] for row in rows], right={1})
    else:
        say_empty(where, campaign, "No creature was found. Add some", "bestiary add FILE --rules NAME")


@bestiary.command("remove")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@_only_rules
@campaign_options
def remove(names: tuple[str, ...], rules: str | None, campaign: str, where: str, as_json: bool) -> None:
    """Drop creatures. Fights that they are in keep them."""
    with opened(Bestiary, where, campaign) as kept:
        print_act(kept.remove(names, rules=rules), as_json=as_json)


@bestiary.command("effects")
@click.argument("file", required=False)
@click.option("--drop", multiple=True, metavar="NAME", help="Drop an effect. Repeat for more.")
@campaign_options
def effects(file: str | None, drop: tuple[str, ...], campaign: str, where: str, as_json: bool) -> None:
    """Show the campaign's effects, or define those under a file's [effects.NAME]."""
    if file and drop:
        raise click.UsageError("Give a FILE or --drop, not both.")
    if changes := file or dict.fromkeys(drop):
        print_act(begun(Bestiary, where, campaign, lambda kept: kept.define(changes)), as_json=as_json)
        return
    with opened(Bestiary, where, campaign) as kept:
        found = kept.effects()
    if as_json:
        print_json({"effects": found})
    elif found:
        rows = [[name, ", ".join(f"{k} = {v}" for k, v in does.items() if v)] for name, does in found.items()]
        table(["Effect", "Does"], rows)
    else:
        say_empty(where, campaign, f"The campaign {campaign} defines no effects.")


@click.command("options")
@click.argument("changes", nargs=-1, metavar="[OPTION=VALUE]...")
@rules_option
@campaign_options
def house_rules(
    changes: tuple[str, ...], rules: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Show or set the house rules of all later fights, as in `options edition=2024`. `none` unsets one."""
    rules = rules_in_play(rules, where, campaign)
    if options := assignments(changes):
        act = begun(Rulebook, where, campaign, lambda book: book.set_options(options, rules=rules))
        print_act(act, as_json=as_json)
        return
    with opened(Rulebook, where, campaign) as book:
        found = book.options(rules)
    if as_json:
        print_json({"options": found})
    elif found:
        table(["House rule", "Value"], [[name, str(value)] for name, value in found.items()])
    else:
        say_empty(where, campaign, f"The campaign {campaign} plays {rules} with no house rules.")


@click.command("homebrew")
@click.argument("file", required=False)
@click.option("--drop", metavar="KIND.NAME", help="Drop one, as in `spells.frost lance`.")
@rules_option
@campaign_options
def homebrew(
    file: str | None, drop: str | None, rules: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Show your own spells and features, or keep those under a file's [spells.NAME] and [features.NAME]."""
    if file and drop:
        raise click.UsageError("Give a FILE or --drop, not both.")
    rules = rules_in_play(rules, where, campaign)
    kind, _, name = (drop or "").partition(".")
    if changes := file or (drop and {kind: {name: None}}):
        print_act(
            begun(Rulebook, where, campaign, lambda book: book.define(changes, rules=rules)), as_json=as_json
        )
        return
    with opened(Rulebook, where, campaign) as book:
        found = book.homebrew(rules)
    if as_json:
        print_json({"homebrew": found})
    elif rows := [[name, kind] for kind, own in found.items() for name in own]:
        table(["Name", "Kind"], rows)
    else:
        say_empty(where, campaign, f"The campaign {campaign} has no spells or features of its own.")


@click.group()
def plan() -> None:
    """Keep a fight for later, rename one, or put one away."""


@plan.command("keep")
@click.argument("name")
@click.argument("file")
@campaign_options
def keep(name: str, file: str, campaign: str, where: str, as_json: bool) -> None:
    """Check a fight file, and keep it under a name."""
    print_act(begun(Plans, where, campaign, lambda plans: plans.keep(name, file)), as_json=as_json)


@plan.command("list")
@campaign_options
def list_plans(campaign: str, where: str, as_json: bool) -> None:
    """Show the fights that are prepared."""
    with opened(Plans, where, campaign) as plans:
        found = plans.prepared()
    if as_json:
        print_json({"plans": found})
    elif found:
        table(["Plan", "Title", "Saved"], [[p.id, p.file.get("title", ""), p.saved[:10]] for p in found])
    else:
        say_empty(where, campaign, "No fight is prepared. Keep one", "plan keep NAME FILE")


@plan.command("start")
@click.argument("name")
@campaign_options
def start(name: str, campaign: str, where: str, as_json: bool) -> None:
    """Start a prepared fight, with the party as it now stands."""
    with opened(Plans, where, campaign) as plans:
        status = plans.start(name).status()
    if as_json:
        print_json(status)
    else:
        say(f"It has begun as {status.fight}. Go on with `roundlog play --fight {status.fight}`.")


@plan.command("drop")
@click.argument("name")
@campaign_options
def drop_plan(name: str, campaign: str, where: str, as_json: bool) -> None:
    """Drop a prepared fight."""
    with opened(Plans, where, campaign) as plans:
        print_act(plans.drop(name), as_json=as_json)


@plan.command("label")
@click.argument("fight")
@click.option("--title", metavar="TEXT", help="Its new title.")
@click.option("--put-away/--bring-back", default=None, help="Whether lists of fights leave it out.")
@log_option
@json_option
def label(fight: str, title: str | None, put_away: bool | None, where: str, as_json: bool) -> None:
    """Rename a fight that has begun, or put it away. No entry is deleted."""
    with roundlog.open(where, create=False) as log:
        act = Plans(log, log.fight(fight).campaign).label(fight, title=title, put_away=put_away)
    print_act(act, as_json=as_json)
