"""The verbs that look back over a campaign."""

import click

import roundlog
from roundlog import campaign as campaigns
from roundlog.cli.options import campaign_option, fight_option, json_option, log_option
from roundlog.cli.output import count, heading, print_csv, print_json, say, table
from roundlog.cli.viewers import as_option, seat_for
from roundlog.names import slug


@click.command()
@log_option
@campaign_option
@click.option("--all", "put_away", is_flag=True, help="Show those that are put away too.")
@json_option
def fights(where: str, campaign: str | None, put_away: bool, as_json: bool) -> None:
    """List the fights in a log, or in one campaign."""
    with roundlog.open(where, create=False) as log:
        found = log.fights() if campaign is None else _of_campaign(log, campaign)
        summaries = [_summary(fight) for fight in found]
    summaries = [s for s in summaries if put_away or not (isinstance(s, campaigns.Summary) and s.put_away)]
    if as_json:
        print_json(summaries)
        return
    rows = [
        [s.id, s.campaign, s.rules, s.started[:10], s.entry, _result(s), _new_title(s)]
        if isinstance(s, campaigns.Summary)
        else [s["id"], s["campaign"], "", "", "", s["fault"], ""]
        for s in summaries
    ]
    headers = ["Fight", "Campaign", "Rules", "Began", "Entries", "Result"]
    headers += ["Title"] if any(row[-1] for row in rows) else []
    table(headers, [row[: len(headers)] for row in rows], right={4})


def _new_title(summary: campaigns.Summary) -> str:
    """Only one that its id does not already tell."""
    return "" if summary.id.startswith(slug(slug(summary.title)[:60])) else summary.title


@click.command()
@log_option
@fight_option
@campaign_option
@as_option
@click.option("--csv", "as_csv", is_flag=True, help="Print every roll as CSV instead.")
@json_option
def stats(
    where: str, fight_id: str | None, campaign: str | None, looker: str | None, as_csv: bool, as_json: bool
) -> None:
    """Damage, hit and defence rates, and dice, for a fight or a campaign."""
    with roundlog.open(where, create=False) as log:
        whole = campaign is not None and fight_id is None
        chosen = _of_campaign(log, campaign or "") if whole else [log.fight(fight_id, campaign=campaign)]
        viewer = seat_for(looker, chosen[-1])
        if as_csv:
            print_csv(campaigns.rolls_csv(chosen, viewer))
            return
        found = campaigns.stats(chosen, viewer)
    if as_json:
        print_json(found)
        return
    heading(f"Campaign {chosen[0].campaign}, {count(len(chosen), 'fight')}" if whole else chosen[0].id)
    table(
        ["Fighter", "Side", "Dealt", "Taken", "Hits", "Defences"],
        [
            [
                f.name,
                f.side,
                f"{f.damage_dealt}{_more(f, 'damage_dealt')}",
                "withheld" if f.damage_taken is None else f.damage_taken,
                _rate(f.hits, f.attacks, _more(f, "attacks")),
                _rate(f.stopped, f.defences, _more(f, "defences")),
            ]
            for f in found.fighters
        ],
        right={2, 3, 4, 5},
    )
    if dice := [[f.name, _dice(f.dice), _dice(f.void_dice)] for f in found.fighters if f.dice or f.void_dice]:
        say()
        table(["Fighter", "Dice (mean face)", "Void dice"], dice)
    if any(f.partial for f in found.fighters):
        say()
        say("Only what this view may see is counted. A + marks a figure that may be higher.", dim=True)


@click.command()
@log_option
@fight_option
@campaign_option
@as_option
@json_option
def journal(
    where: str, fight_id: str | None, campaign: str | None, looker: str | None, as_json: bool
) -> None:
    """Tell a campaign in Markdown, fight by fight, rulings included.

    The default is the campaign of the latest fight.
    """
    with roundlog.open(where, create=False) as log:
        fight = log.fight(fight_id, campaign=campaign)
        text = campaigns.journal([fight] if fight_id else log.fights(fight.campaign), seat_for(looker, fight))
    if as_json:
        print_json({"campaign": fight.campaign, "markdown": text})
    else:
        click.echo(text.encode(), nl=False)


def _of_campaign(log: roundlog.Log, campaign: str) -> list[roundlog.Fight]:
    return log.fights(log.fight(campaign=campaign).campaign)


def _summary(fight: roundlog.Fight) -> campaigns.Summary | dict[str, str]:
    """One damaged fight must not hide the others."""
    try:
        return campaigns.summary(fight)
    except roundlog.Refusal as refusal:
        return {"id": fight.id, "campaign": fight.campaign, "fault": refusal.message}


def _result(summary: campaigns.Summary) -> str:
    return summary.result + (f", {count(summary.disputes, 'dispute')} open" if summary.disputes else "")


def _more(fighter: campaigns.FighterStats, figure: str) -> str:
    return "+" if figure in fighter.partial else ""


def _rate(part: int, whole: int, more: str) -> str:
    if more:
        return f"{part}+ of {whole}+" if whole else "withheld"
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "-"


def _dice(sizes: tuple[campaigns.DieStats, ...]) -> str:
    return ", ".join(f"{size.count}d{size.sides} ({size.mean:.1f})" for size in sizes)
