"""The verbs that look at a fight, and change nothing."""

import click

import roundlog
from roundlog.cli import board
from roundlog.cli.history import every_entry, print_every_entry, print_story, print_what_is_sound
from roundlog.cli.options import all_option
from roundlog.cli.output import count, echo, print_json
from roundlog.cli.viewers import seat_for, viewing_options


@click.command()
@click.option("--at", "entry", type=int, metavar="ENTRY", help="Show it as it was at this entry.")
@viewing_options
def status(entry: int | None, looker: str | None, fight_id: str | None, where: str, as_json: bool) -> None:
    """Show the fighters, open disputes and who is asked what."""
    with roundlog.open(where, create=False) as opened:
        fight = opened.fight(fight_id)
        seat = seat_for(looker, fight)
        seen = fight.status(viewer=seat) if entry is None else fight.at(entry, viewer=seat)
    if as_json:
        print_json(seen)
        return
    board.print_title(seen)
    if entry is None:
        board.print_status(seen, for_gm=seat is None)
        return
    board.print_board(seen)
    if seen.waiting:
        echo()
        board.print_prompts(seen)


@click.command()
@click.option("--full", is_flag=True, help="Give every choice, and every roll's working.")
@all_option
@click.option(
    "--last", type=click.IntRange(1), metavar="N", help="Show only the last N blows, or with --all entries."
)
@viewing_options
def log(
    full: bool,
    everything: bool,
    last: int | None,
    looker: str | None,
    fight_id: str | None,
    where: str,
    as_json: bool,
) -> None:
    """Tell the fight as it stands, a line for each blow.

    A blow's entry is on its left, its rolls are on its right, and its requests and rulings are under it.
    With --all, it goes entry by entry, and marks abandoned branches and void rolls.
    """
    with roundlog.open(where, create=False) as opened:
        fight = opened.fight(fight_id)
        seat = seat_for(looker, fight)
        try:
            story, now = fight.story(viewer=seat), fight.status(viewer=seat)
            told = every_entry(fight, seat, last) if everything else None
            live = list(fight.entries(viewer=seat, live=True)) if as_json and not told else []
        except roundlog.Refusal as refusal:
            if refusal.code == "damaged_log" and not as_json:
                print_what_is_sound(fight, seat)
            raise
    if as_json and told:
        void = [{"roll": roll, "replaced_by": by} for roll, by in told.void.items()]
        print_json(
            {"fight": now.fight, "entries": told.entries, "abandoned": sorted(told.abandoned), "void": void}
        )
        return
    if as_json:
        print_json({"fight": now.fight, "entries": live[-last if last else None :], "story": story})
        return
    board.print_title(now)
    if told:
        print_every_entry(told, full=full)
    else:
        print_story(story, full=full, last=last)
        if untold := story.entry - len(
            {seq for blow in story.blows for seq in (*blow.entries, *blow.remarks)}
        ):
            whole = board.typed_as("log", "--all", *(["--as", looker] if looker else []))
            board.suggest(
                f"{count(untold, 'entry is', 'entries are')} not in the story; to see everything", whole
            )
    if now.disputes or now.carrying:
        board.print_notices(now, for_gm=seat is None)


@click.command()
@viewing_options
def recap(looker: str | None, fight_id: str | None, where: str, as_json: bool) -> None:
    """Tell a fight in one chat message.

    It is the GM's view, secrets included, unless --as names another.
    """
    with roundlog.open(where, create=False) as opened:
        fight = opened.fight(fight_id)
        told = fight.recap(viewer=seat_for(looker, fight))
    if as_json:
        print_json(told)
    else:
        board.print_lines(told.lines)


@click.command()
@click.argument("entry", metavar="A", type=int)
@click.argument("other", metavar="B", type=int)
@viewing_options
def compare(
    entry: int, other: int, looker: str | None, fight_id: str | None, where: str, as_json: bool
) -> None:
    """Show what differs between two entries, on any branch."""
    with roundlog.open(where, create=False) as opened:
        fight = opened.fight(fight_id)
        seat = seat_for(looker, fight)
        changes = fight.compare(entry, other, viewer=seat)
        statuses = [fight.at(each, viewer=seat) for each in (entry, other)]
    if as_json:
        print_json({"fight": fight.id, "before": entry, "after": other, "changes": changes})
        return
    board.print_title(statuses[0])
    board.print_changes(changes, statuses, (f"Entry {entry}", f"Entry {other}"))
