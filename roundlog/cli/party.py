"""The verbs that keep a campaign's roster."""

import json
from typing import Any

import click

import roundlog
from roundlog import campaign as campaigns
from roundlog.cli.arguments import as_line, faces_in
from roundlog.cli.campaign import (
    begun,
    file_or_example,
    log_or_empty,
    opened,
    print_act,
    print_acts,
    rules_in_play,
    rules_option,
    say_empty,
    seat_in_party,
)
from roundlog.cli.options import campaign_options
from roundlog.cli.output import heading, print_csv, print_json, say, table
from roundlog.cli.sheets import print_stat_block
from roundlog.cli.viewers import as_option
from roundlog.names import listed
from roundlog.rules import stat_block

_WORDS = {
    "heal": "Heal a character, as in `heal Ana 5` or `heal party 1d8`.",
    "hurt": "Wound a character, as in `hurt Ana 3`.",
    "revive": "Bring back a character who is down or dead.",
    "edit": "Change a sheet, as in `edit Ana speed=7`.",
    "level": "Give a level, where the rule system has a word for it. Elsewhere, use `edit`.",
    "condition": "Give a condition that goes with a character into their fights.",
    "clear": "End a condition.",
    "do": "Give any of the GM's words that has a meaning between fights.",
}

names_argument = click.argument("names", nargs=-1, metavar="[NAME]...")


def _faces(_: click.Context, __: click.Parameter, text: str | None) -> list[int] | None:
    return None if text is None else faces_in(text)


faces_option = click.option("--faces", callback=_faces, metavar="4,2", help="Real dice, in order.")


@click.group()
def party() -> None:
    """Keep a campaign's characters from fight to fight."""


@party.command("add")
@click.argument("file", required=False)
@click.option("--example", is_flag=True, help="Add the heroes of the rule system's example fight.")
@click.option("--update", is_flag=True, help="Give a character who is on the roster already the new sheet.")
@click.option("--preview", is_flag=True, help="Show what was read, and keep nothing.")
@rules_option
@campaign_options
def add(
    file: str | None,
    example: bool,
    update: bool,
    preview: bool,
    rules: str | None,
    campaign: str,
    where: str,
    as_json: bool,
) -> None:
    """Put the sheets of a file or a spreadsheet on the roster."""
    rules = rules_in_play(rules, where, campaign)
    source = file_or_example(file, example, rules, heroes=True)
    if preview:
        with log_or_empty(where) as log:
            _print_preview(
                campaigns.Party(log, campaign).preview(source, rules=rules), rules, as_json=as_json
            )
        return
    act = begun(
        campaigns.Party, where, campaign, lambda roster: roster.add(source, rules=rules, update=update)
    )
    print_act(act, as_json=as_json)


def _print_preview(found: campaigns.PartyPreview, rules: str, *, as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    for hero in found.heroes:
        print_stat_block(stat_block(rules, hero.sheet))
        if hero.updates:
            say(
                f"With --update, {hero.updates} would have: {', '.join(hero.changes) or 'no change'}.", hang=2
            )
    for warning in found.warnings:
        say(warning, hang=2, err=True, fg="yellow")


def _print_sheet(sheet: dict[str, Any]) -> None:
    heading(sheet["name"])
    for field, value in sheet.items():
        if value and field != "name":
            say(
                f"{field}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}",
                hang=2,
            )


@party.command("proposals")
@campaign_options
def proposals(campaign: str, where: str, as_json: bool) -> None:
    """Show the heroes that players have sent from their seats."""
    with opened(campaigns.Proposals, where, campaign) as sent:
        waiting = sent.waiting()
    if as_json:
        print_json({"proposals": waiting})
        return
    for each in waiting:
        _print_sheet(each.sheet)
        for warning in each.warnings:
            say(warning, hang=2, fg="yellow")
        what = f"a new sheet for {each.updates}" if each.updates else "a new character"
        say(f"This is {what}, from {each.seat}. Answer with `roundlog party accept {each.id}` or `decline`.")
    if not waiting:
        say("No proposal is waiting.")


@party.command("accept")
@click.argument("proposal", type=int)
@campaign_options
def accept(proposal: int, campaign: str, where: str, as_json: bool) -> None:
    """Put a proposed hero on the roster, and give them to their player."""
    with opened(campaigns.Proposals, where, campaign) as sent:
        print_act(sent.accept(proposal), as_json=as_json)


@party.command("decline")
@click.argument("proposal", type=int)
@click.argument("reason", nargs=-1)
@campaign_options
def decline(proposal: int, reason: tuple[str, ...], campaign: str, where: str, as_json: bool) -> None:
    """Turn down a proposed hero, and tell the player why."""
    with opened(campaigns.Proposals, where, campaign) as sent:
        print_act(sent.decline(proposal, " ".join(reason)), as_json=as_json)


@party.command("adopt")
@click.argument("fight")
@names_argument
@click.option("--side", metavar="SIDE", help="Whose fighters.  [default: the winners']")
@campaign_options
def adopt(
    fight: str, names: tuple[str, ...], side: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Put fighters on the roster as one of the campaign's fights left them."""
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.adopt(fight, names, side=side), as_json=as_json)


@party.command("list")
@click.option("--retired", is_flag=True, help="Show the retired too.")
@click.option("--csv", "as_csv", is_flag=True, help="Print their sheets as a table that `add` reads.")
@as_option
@campaign_options
def list_(retired: bool, as_csv: bool, looker: str | None, campaign: str, where: str, as_json: bool) -> None:
    """Show the party as it stands."""
    with roundlog.open(where, create=False) as log:
        seat = seat_in_party(looker, log, campaign)
        roster = campaigns.Party(log, campaign, seat=seat)
        if as_csv:
            print_csv(roster.table())
            return
        characters, differences = roster.characters(retired=retired), [] if seat else roster.differences()
    if as_json:
        print_json({"characters": characters, "differences": differences})
        return
    if not characters:
        say_empty(
            where, campaign, f"The campaign {campaign} has no party. Add one", "party add FILE --rules NAME"
        )
        return
    table(["Character", "HP", "Status", "Carries", "Latest fight"], list(map(_row, characters)))
    _print_differences(differences)


def warn_of_moving_on(log: roundlog.Log, status: roundlog.Status) -> None:
    """After a change to a fight that characters may have left behind."""
    roster = campaigns.Party(log, status.campaign)
    if names := roster.moved_on(status.fight):
        if status.phase != "ended":
            have = f"{listed(names, 'and')} {'have' if names[1:] else 'has'}"
            say(f"{have} moved on from this fight, so its changes reach them only once settled.", fg="yellow")
        _print_differences([each for each in roster.differences() if each.fight == status.fight])


def _print_differences(differences: list[campaigns.Difference]) -> None:
    for each in differences:
        then, now = ", ".join(each.then), ", ".join(each.now) or "no change"
        say(
            f"{each.fight} now leaves {each.name} otherwise: {then}. If applied: {now}.",
            hang=2,
            fg="yellow",
        )
    if differences:
        say("Settle it with `roundlog party settle --apply` or `--ignore`.")


@party.command("history")
@click.argument("name")
@as_option
@campaign_options
def history(name: str, looker: str | None, campaign: str, where: str, as_json: bool) -> None:
    """Tell a character's fights, wounds, best blows and luck."""
    with roundlog.open(where, create=False) as log:
        found = campaigns.Party(log, campaign, seat=seat_in_party(looker, log, campaign)).history(name)
    if as_json:
        print_json(found)
        return
    heading(found.name)
    rows = [
        [o.started[:10], o.title, o.result, _hp(o.hp, o.max_hp, "-"), o.status, o.falls] for o in found.fights
    ]
    if rows:
        table(["Began", "Fight", "Result", "Left with", "Status", "Falls"], rows, right={5})
    for title, joiner, wounds in (
        ("Best blows", "to", found.best_blows),
        ("Worst wounds", "from", found.worst_wounds),
    ):
        told = [
            f"{w.damage}{f' {joiner} {w.other}' if w.other else ''} ({w.fight}, round {w.round})"
            for w in wounds
        ]
        say(f"{title}: {'; '.join(told) or 'none yet'}.", hang=2)
    if found.luck is not None:
        say(
            f"Luck: their dice have averaged {found.luck:.0%} of the way from lowest to highest. Fair is 50%."
        )
    say()
    print_acts(found.acts)


@party.command("rest")
@names_argument
@click.option("--short", is_flag=True, help="A short rest, in a rule system that has them.")
@click.option(
    "--dice", type=click.IntRange(min=0), default=0, help="How many dice, such as hit dice, each may spend."
)
@faces_option
@campaign_options
def rest(
    names: tuple[str, ...],
    short: bool,
    dice: int,
    faces: list[int] | None,
    campaign: str,
    where: str,
    as_json: bool,
) -> None:
    """Give these characters, or all the living, a full rest."""
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.rest(names, short=short, dice=dice, faces=faces), as_json=as_json)


def _word_verb(name: str, help: str) -> None:
    @party.command(name, help=help, context_settings={"ignore_unknown_options": True})
    @click.argument("words", nargs=-1, required=True)
    @faces_option
    @campaign_options
    def verb(
        words: tuple[str, ...], faces: list[int] | None, campaign: str, where: str, as_json: bool
    ) -> None:
        line = as_line(words if name == "do" else (name, *words))
        with opened(campaigns.Party, where, campaign) as roster:
            print_act(roster.do(line, faces=faces), as_json=as_json)


for _name, _help in _WORDS.items():
    _word_verb(_name, _help)


@party.command("rename")
@click.argument("name")
@click.argument("to")
@campaign_options
def rename(name: str, to: str, campaign: str, where: str, as_json: bool) -> None:
    """Rename a character, who keeps their id, history and player."""
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.rename(name, to), as_json=as_json)


@party.command("retire")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--back", is_flag=True, help="Bring them out of retirement.")
@campaign_options
def retire(names: tuple[str, ...], back: bool, campaign: str, where: str, as_json: bool) -> None:
    """Keep characters out of fights and rests."""
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.retire(names, retired=not back), as_json=as_json)


@party.command("recall")
@names_argument
@campaign_options
def recall(names: tuple[str, ...], campaign: str, where: str, as_json: bool) -> None:
    """Free characters from an unfinished fight, as they stand there."""
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.recall(names), as_json=as_json)


@party.command("settle")
@names_argument
@click.option("--apply/--ignore", default=None, help="Whether the amendment reaches them.")
@click.option("--fight", metavar="ID", help="Only that fight's.")
@campaign_options
def settle(
    names: tuple[str, ...], apply: bool | None, fight: str | None, campaign: str, where: str, as_json: bool
) -> None:
    """Apply or ignore what an amended fight would change. `list` shows it."""
    if apply is None:
        raise click.UsageError("Give --apply or --ignore.")
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.settle(names, apply=apply, fight=fight), as_json=as_json)


@party.command("undo")
@click.argument("entry", type=int, required=False)
@campaign_options
def undo(entry: int | None, campaign: str, where: str, as_json: bool) -> None:
    """Take back the campaign's latest change. Given its ENTRY, take back that change or nothing.

    An undo straight after another needs its ENTRY.
    """
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.undo(entry, once=True), as_json=as_json)


@party.command("redo")
@click.argument("entry", type=int, required=False)
@campaign_options
def redo(entry: int | None, campaign: str, where: str, as_json: bool) -> None:
    """Bring back what `undo` took, with the same dice. Given its ENTRY, that change or nothing."""
    with opened(campaigns.Party, where, campaign) as roster:
        print_act(roster.redo(entry, once=True), as_json=as_json)


def _hp(hp: int | None, max_hp: int | None, otherwise: str) -> str:
    return otherwise if hp is None else f"{hp}/{max_hp}"


def _row(each: campaigns.Character) -> list[str]:
    carries = [
        *(name for name in each.conditions if name not in each.gauges),  # its gauge tells its level
        *[f"{each.temp_hp} temporary HP"] * bool(each.temp_hp),
        *(f"{count} {label}" for label, count in each.gauges.items()),
    ]
    fight = f"{each.fight} (not over)" if each.busy else each.fight or ""
    return [
        each.name,
        _hp(each.hp, each.max_hp, each.health),
        "retired" if each.retired else each.status,
        ", ".join(carries),
        fight,
    ]
