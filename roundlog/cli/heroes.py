"""The verb that makes a fifth-edition hero from a class and a level."""

import re

import click

from roundlog import Refusal, heroes
from roundlog import campaign as campaigns
from roundlog.cli.campaign import begun, opened, print_act
from roundlog.cli.options import campaign_options
from roundlog.cli.output import print_json, say
from roundlog.names import listed

_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_CLASS = re.compile(r"\s*(\D+?)\s*(\d{1,3})?\s*")
_LISTS = {
    "subclass": "Its subclass, or one for each class.",
    "armor": 'What it wears, as in "chain mail, shield".',
    "weapons": 'As in "longsword, +1 longbow".',
    "masteries": "The weapons whose mastery it can use.",
    "spells": "The spells that it has ready.",
    "features": "Feats and choices, such as a fighting style.",
}


def _classes(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> dict[str, int]:
    found = [_CLASS.fullmatch(each) for each in re.split("[/,]", " ".join(words))]
    levels = {each[1]: int(each[2] or 1) for each in found if each}
    if len(levels) < len(found):
        raise click.BadParameter('Write "paladin 5", or "paladin 2 / sorcerer 3".')
    return levels


def _scores(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, int]:
    scores = re.findall(r"[^\s,]+", text or "")
    if text and not (len(scores) == len(_ABILITIES) and all(re.fullmatch(r"\d\d?", each) for each in scores)):
        raise click.BadParameter(f"Give six scores, in the order {', '.join(_ABILITIES)}.")
    return dict(zip(_ABILITIES, map(int, scores), strict=False))


def _list_options(verb: click.decorators.FC) -> click.decorators.FC:
    for name, help in reversed(_LISTS.items()):
        verb = click.option(f"--{name}", multiple=True, metavar="A,B", help=help)(verb)
    return verb


@click.command()
@click.argument("name")
@click.argument("classes", nargs=-1, required=True, metavar="CLASS LEVEL", callback=_classes)
@click.option("--abilities", callback=_scores, metavar="16,10,14,8,12,15", help="From Strength to Charisma.")
@click.option("--species", metavar="NAME", help='As in "hill dwarf".')
@_list_options
@click.option("--hp", type=int, help="Full HP.  [default: the average]")
@click.option("--ac", type=int, help="Armour Class.  [default: from the armour]")
@click.option(
    "--edition", type=click.Choice([2014, 2024]), help="Its rules.  [default: with --add, the campaign's]"
)
@click.option("--add", is_flag=True, help="Put it on the campaign's roster, and print no sheet.")
@campaign_options
def hero(
    name: str,
    classes: dict[str, int],
    abilities: dict[str, int],
    species: str | None,
    hp: int | None,
    ac: int | None,
    edition: int | None,
    add: bool,
    campaign: str,
    where: str,
    as_json: bool,
    **lists: tuple[str, ...],
) -> None:
    """Make a fifth-edition hero, as in `hero Ana paladin 5`, and print their sheet."""
    edition = edition or (_edition_of(campaign, where) if add else None)
    first, level = next(iter(classes.items()))
    given = {
        "name": name,
        **({"classes": classes} if len(classes) > 1 else {"class": first, "level": level}),
        "species": species,
        "edition": edition,
        "hp": hp,
        "ac": ac,
        "abilities": abilities,
        **{
            field: [each.strip() for each in ",".join(lists[field]).split(",") if each.strip()]
            for field in _LISTS
        },
    }
    draft = heroes.draft({field: value for field, value in given.items() if value or value == 0})
    if add:
        act = begun(campaigns.Party, where, campaign, lambda party: party.add([draft.sheet], rules="srd5"))
        print_act(act, as_json=as_json)
    elif as_json:
        print_json(draft)
    else:  # a file is UTF-8 whatever the terminal is
        click.echo(draft.toml().encode(), nl=False)
    if not as_json:
        _advise(draft, warn=not add)


def _edition_of(campaign: str, where: str) -> int | None:
    try:
        with opened(campaigns.Rulebook, where, campaign) as rulebook:
            return rulebook.options("srd5").get("edition")
    except Refusal as refusal:
        if refusal.code != "no_log":
            raise
        return None


def _advise(draft: heroes.Draft, *, warn: bool) -> None:
    for label, suggested in (("HP", draft.hp), ("AC", draft.ac)):
        say(f"By the book, {label} is {suggested.value}: {suggested.working}.", hang=2, err=True)
    if draft.to_choose:
        say(f"The player chooses: {listed(draft.to_choose, 'and', 20)}.", hang=2, err=True)
    for warning in draft.warnings if warn else ():
        say(warning, hang=2, err=True, fg="yellow")
