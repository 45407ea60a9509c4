"""Showing fighters' sheets."""

from collections.abc import Mapping
from typing import Any

import click

import roundlog
from roundlog import StatBlock
from roundlog.cli.output import heading, print_json, say
from roundlog.cli.viewers import seat_for, viewing_options


@click.command()
@click.argument("fighters", nargs=-1)
@click.option("--stat-block", is_flag=True, help="Print them as the rulebook would, and not field by field.")
@viewing_options
def sheet(
    fighters: tuple[str, ...],
    stat_block: bool,
    looker: str | None,
    fight_id: str | None,
    where: str,
    as_json: bool,
) -> None:
    """Show sheets as they now stand: everyone's, or those of a name, a list or a side."""
    with roundlog.open(where, create=False) as opened:
        fight = opened.fight(fight_id)
        group, seat = " ".join(fighters) or None, seat_for(looker, fight)
        sheets = fight.sheets(group, viewer=seat)
        blocks = fight.stat_blocks(group, viewer=seat) if stat_block else {}
    if as_json:
        print_json({"blocks": blocks} if stat_block else {"sheets": sheets})
    elif blocks:
        for block in blocks.values():
            print_stat_block(block)
    else:
        print_sheets(sheets)


def print_stat_block(block: StatBlock) -> None:
    heading(" · ".join(filter(None, [block.name, block.subtitle])))
    for figures in filter(None, (block.figures, block.abilities)):
        say(" · ".join(f"{each.label} {each.value}" for each in figures), indent=2, hang=2)
    for section in block.sections:
        if section.heading:
            say(section.heading, indent=2, bold=True)
        for each in section.entries:
            parts = [
                f"{each.name}.",
                ". ".join(filter(None, [each.figures, each.text])),
                each.tag and f"({each.tag})",
            ]
            say(" ".join(filter(None, parts)), indent=4, hang=2)


def print_sheets(sheets: Mapping[str, Mapping[str, Any]]) -> None:
    """Under the names that `gm: edit` takes. Blank fields are left out."""
    for each in sheets.values():
        heading(f"{each['name']} ({each['side']})")
        fields = {key: value for key, value in each.items() if key not in ("name", "side")}
        nested: dict[str, Any] = {
            key: value for key, value in fields.items() if value and isinstance(value, dict | list)
        }
        say(_told({key: value for key, value in fields.items() if key not in nested}), indent=2, hang=2)
        for key, value in nested.items():
            tables = isinstance(value, list) and isinstance(value[0], dict)
            for item in value if tables else [value]:
                name = f".{item['name']}" if tables and "name" in item else ""
                rest = {k: v for k, v in item.items() if k != "name"} if name else item
                say(f"{key}{name}: {_told(rest)}", indent=2, hang=2)
    if not sheets:
        say("There is no sheet for this seat to see.")


def _told(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_inner, value))
    if not isinstance(value, dict):
        return str(value)
    filled = ((key, each) for key, each in value.items() if each or type(each) is int)
    return ", ".join(key if each is True else f"{key} {_inner(each)}" for key, each in filled)


def _inner(value: Any) -> str:
    return f"({_told(value)})" if isinstance(value, dict | list) else str(value)
