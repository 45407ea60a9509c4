"""Dice alone."""

import secrets

import click

from roundlog import Refusal, dice, language
from roundlog.cli.options import json_option
from roundlog.cli.output import print_json, say
from roundlog.cli.playing import refuse_options_among
from roundlog.names import quoted


# An expression may start with a minus, which is no option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="EXPR", nargs=-1, required=True)
@click.option("--faces", "typed", metavar="4,2,2", help="Add up real dice: a face for each, in order.")
@json_option
def roll(words: tuple[str, ...], typed: str | None, as_json: bool) -> None:
    """Roll dice such as 2d6+1, d% or 4d6kh3. Nothing is logged."""
    refuse_options_among(words)
    expression = dice.parse(" ".join(words))
    if typed is None:
        faces = [secrets.randbelow(sides) + 1 for sides in expression.dice]
    else:
        faces = [_face(word) for word in typed.replace(",", " ").split()]
        dice.check_faces(expression.dice, faces)
    total = expression.total(faces)
    if as_json:
        print_json({"expression": expression.text, "dice": expression.dice, "faces": faces, "total": total})
    else:
        say(f"{expression.text} {faces} = {total}" if faces else f"{expression.text} = {total}", hang=2)


def _face(word: str) -> int:
    face = language.whole(word)
    if face is None:
        raise Refusal(
            "impossible_face", f"{quoted(word)} is not a die's face.", "Write them like --faces 4,2,2."
        )
    return face
