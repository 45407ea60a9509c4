"""The verb that says what a fight file may hold."""

import json
from collections.abc import Iterable, Iterator

import click

from roundlog import rules as library
from roundlog.cli.options import json_option
from roundlog.cli.output import heading, print_csv, print_json, say, table


@click.command()
@click.argument("name", required=False)
@click.option("--starter", is_flag=True, help="Print a commented fight file to begin from.")
@click.option("--schema", is_flag=True, help="Print a JSON Schema of a fight file, for editors.")
@click.option("--example", is_flag=True, help="Print the bundled fight.")
@click.option("--table", "as_table", is_flag=True, help="Print a party or bestiary to fill in, as CSV.")
@json_option
def rules(
    name: str | None, starter: bool, schema: bool, example: bool, as_table: bool, as_json: bool
) -> None:
    """List the rule systems, or one system's sheet fields, options and defaults."""
    if starter + schema + example + as_table > 1:
        raise click.UsageError("Give only one of --starter, --schema, --example and --table.")
    if name is None:
        if starter or schema or example or as_table:
            raise click.UsageError("Name a rule system too. `roundlog rules` lists them.")
        (print_json if as_json else _list)(library.systems())
    elif schema:
        click.echo(json.dumps(library.schema(name), indent=2))
    elif starter or example or as_table:
        text = (library.starter if starter else library.example if example else library.starter_table)(name)
        if as_json:
            print_json({"csv" if as_table else "toml": text})
        elif as_table:
            print_csv(text)
        else:  # a file is UTF-8 whatever the terminal is
            click.echo(text.encode(), nl=False)
    else:
        (print_json if as_json else _describe)(library.describe(name))


def _list(systems: list[library.System]) -> None:
    rows = [(each.name, each.version, each.fault or each.summary) for each in systems]
    table(("Name", "Version", "Game"), rows, right={1})
    say()
    say("`roundlog rules NAME` lists a system's fields, and with --starter prints a fight file.")


def _describe(system: library.Description) -> None:
    heading(f"{system.name}, version {system.version}")
    say(system.summary)
    _section("Under [[fighters]]", (*system.sheet, *system.common_sheet))
    _section("Under [options]", system.options)
    _section("At the top", (*system.setup, *system.common_setup))
    say()
    if system.hp_alias:
        say(f"`{system.hp_alias}` is another word for `hp`.")
    if system.rolls:
        say(f"Rolls that `gm: modifier` can change: {', '.join(system.rolls)}.")
    if system.standing:
        say(f"Options that `always` takes: {', '.join(system.standing)}.")
    say(f"`roundlog rules {system.name} --starter` prints a fight file, and --table a spreadsheet.")


def _section(place: str, fields: tuple[library.Field, ...]) -> None:
    if fields:
        say()
        table((place, "Default", "Meaning"), _rows(fields, ""))


def _rows(fields: Iterable[library.Field], within: str) -> Iterator[tuple[str, str, str]]:
    for field in fields:
        default = "" if field.default in (None, "", [], {}) else json.dumps(field.default, ensure_ascii=False)
        meaning = f"{field.description} ({field.allowed})"
        yield within + field.name, "required" if field.required else default, meaning.strip()
        yield from _rows(field.fields, f"{within}{field.name}.")
