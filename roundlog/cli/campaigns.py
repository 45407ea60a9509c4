"""The verbs that make, list and erase whole campaigns."""

import click

import roundlog
from roundlog import Refusal, audit, hosting
from roundlog.cli.options import json_option, log_option
from roundlog.cli.output import count, echo, plain, print_json, say, table
from roundlog.cli.preparing import homebrew, house_rules


@click.group()
def campaign() -> None:
    """Make, list and erase campaigns, and set their rules."""


campaign.add_command(house_rules)
campaign.add_command(homebrew)


@campaign.command("list")
@log_option
@json_option
def list_campaigns(where: str, as_json: bool) -> None:
    """Show every campaign in the log."""
    with roundlog.open(where, create=False) as log:
        found = hosting.campaigns(log)
    if as_json:
        print_json({"campaigns": found})
    elif found:
        rows = [(each.id, each.title, each.fights, (each.created or "")[:10]) for each in found]
        table(["Campaign", "Title", "Fights", "Made"], rows, right=[2])
    else:
        say("This log has no campaigns. Make one with `roundlog campaign create TITLE`.")


@campaign.command("create")
@click.argument("title")
@click.option("--person", metavar="ID", help="Your own id for its GM.")
@log_option
@json_option
def create_campaign(title: str, person: str | None, where: str, as_json: bool) -> None:
    """Make a campaign, and print its id and its GM's token."""
    with roundlog.open(":memory:") as scratch:  # so that a bad title leaves no empty log
        hosting.create_campaign(scratch, title, person=person)
    with roundlog.open(where) as log:
        created = hosting.create_campaign(log, title, person=person)
    if as_json:
        print_json(created)
        return
    say(f"{title} is made. Name it to other verbs with:")
    echo(f"\n  --campaign {plain(created.id)}\n")
    say("Its GM's token is shown only this once:")
    echo(f"\n  {created.token}")


@campaign.command("erase")
@click.argument("id")
@click.option("--export", "file", metavar="FILE", help="Export it there first.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@log_option
@json_option
def erase_campaign(id: str, file: str | None, yes: bool, where: str, as_json: bool) -> None:
    """Delete a campaign for good, with its fights, party, seats and dice secrets."""
    with roundlog.open(where, create=False) as log:
        found = hosting.campaign(log, id)
        if not yes:
            file = _ask(found, file)
        exported = file and _export(log, found, file)
        erased = hosting.erase_campaign(log, found.id)
    if as_json:
        print_json(erased)
    else:
        say(f"{erased.title} is erased." + (f" Its export is {file}." if exported else ""))


def _ask(found: hosting.Campaign, file: str | None) -> str | None:
    """The file to export to first, if any. It refuses unless the answer is yes."""
    say(f"This erases {found.title} ({found.id}) and its {count(found.fights, 'fight')} for good.", err=True)
    try:
        offered = f"{found.id}.jsonl"
        if not file and click.confirm(f"Export it to {plain(offered)} first?", default=True, err=True):
            file = offered
        click.confirm("Erase it?", abort=True, err=True)
    except click.Abort:
        raise Refusal("not_possible", "Nothing was erased.", "Answer yes, or give --yes.") from None
    return file


def _export(log: roundlog.Log, found: hosting.Campaign, file: str) -> bool:
    """False if it has only seats, which no export holds."""
    if not hosting.last_position(log, found.id):
        return False
    if audit.export_to(log, file, campaign=found.id).left_out:
        message = f"Part of the campaign is damaged, so {file} is not whole. Nothing was erased."
        raise Refusal("damaged_log", message, "Erase it without an export if you still mean to.")
    return True
