"""Dice alone."""

import re
import secrets

import click

from roundlog import dice
from roundlog.cli.arguments import faces_in, refuse_options_among
from roundlog.cli.options import json_option
from roundlog.cli.output import print_json, say


# An expression may start with a minus, which is no option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="EXPR", nargs=-1, required=True)
@click.option(
    "--faces",
    "typed",
    metavar="4,2,2",
    help="Add up real dice: a face for each, then any that they call for.",
)
@json_option
def roll(words: tuple[str, ...], typed: str | None, as_json: bool) -> None:
    """Roll dice such as 2d6+1, 4d6kh3, 1d6! or d20 adv. Nothing is logged."""
    refuse_options_among(words)
    expression = dice.parse_labelled(" ".join(words))
    if typed is None:
        faces, wanted = [], expression.dice
        while wanted:
            faces += [secrets.randbelow(sides) + 1 for sides in wanted]
            wanted = expression.read(faces).wanted
    else:
        faces = list(expression.checked(faces_in(typed)))
    total, reading = expression.total(faces), expression.read(faces)
    if as_json:
        rolled = {"dice": reading.dice, "faces": faces, "total": total, "dropped": reading.dropped}
        print_json({"expression": expression.text, **rolled, "label": expression.label})
    else:
        shown = dice.shown_faces(faces, reading.dropped) if faces else ""
        parts = expression.text, shown, f"= {total}", expression.label
        say(" ".join(filter(None, parts)), hang=2)
        if re.match(r"[-+]1?d20", expression.text):  # that is how one bot writes advantage
            say("That was one die. For advantage write `d20 adv`, or `d20 dis`.")
