"""The verbs that check a log and account for it."""

import sys
from collections.abc import Iterable
from itertools import groupby

import click

import roundlog
from roundlog import audit, limits
from roundlog import campaign as campaigns
from roundlog.cli.campaign import print_acts, seat_in_party
from roundlog.cli.options import json_option, log_option, only_campaign_option, only_fight_option
from roundlog.cli.output import count, echo, heading, print_json, say, shown, table, utc
from roundlog.cli.progress import progress_bar
from roundlog.cli.viewers import as_option, seat_for

_MOST_VOID_ROLLS = 12


@click.command()
@log_option
@only_fight_option
@only_campaign_option
@click.option("--checkpoint", "kept", metavar="FILE", help="Check against a checkpoint too; - reads it in.")
@click.option("--for-players", is_flag=True, help="Leave out details that could give away a secret.")
@json_option
def verify(
    where: str, fight_id: str | None, campaign: str | None, kept: str | None, for_players: bool, as_json: bool
) -> None:
    """Check the hash chain, the dice and the rules.

    It names each fight's first bad entry, and says what it could not check. Exit status 1 means a fault.
    """
    text = None if kept is None else _read_checkpoint(kept)
    try:
        with roundlog.open(where, create=False) as log, progress_bar("Verifying", long=2_000) as progress:
            found = audit.verify(log, fight=fight_id, campaign=campaign, checkpoint=text, progress=progress)
    except roundlog.Refusal as refusal:
        if refusal.code != "damaged_log":
            raise
        fault = audit.Fault(None, None, "storage", "The database is too damaged to open.", refusal.message)
        found = audit.Verification(False, (fault,), ())
    found = found.for_players() if for_players else found
    if as_json:
        print_json(found)
    else:
        print_verification(found, against_checkpoint=text is not None)
    if not found.ok:
        sys.exit(1)


@click.command()
@log_option
@only_fight_option
@only_campaign_option
@json_option
def checkpoint(where: str, fight_id: str | None, campaign: str | None, as_json: bool) -> None:
    """Print a short text for players to keep.

    With it, `verify --checkpoint FILE` shows if history was later cut short, rewritten or deleted.
    """
    with roundlog.open(where, create=False) as log:
        made = audit.checkpoint(log, fight=fight_id, campaign=campaign)
    if as_json:
        print_json(made)
        return
    for line in made.text.splitlines():
        echo(shown(line))


@click.command("audit")
@log_option
@only_fight_option
@only_campaign_option
@as_option
@json_option
def report(where: str, fight_id: str | None, campaign: str | None, looker: str | None, as_json: bool) -> None:
    """List every undo, ruling and GM's word: who, when and why."""
    with roundlog.open(where, create=False) as log:
        fights = [log.fight(fight_id, campaign=campaign)] if fight_id else log.fights(campaign)
        if fights or not campaigns.acts(log, campaign):
            seat = seat_for(looker, log.fight(fight_id, campaign=campaign))
        else:
            seat = seat_in_party(looker, log, campaign or "main")
        found = audit.report(fights, seat, between=() if fight_id else campaigns.acts(log, campaign, seat))
    if as_json:
        print_json(found)
    else:
        _print_report(found)


def print_verification(found: audit.Verification, *, against_checkpoint: bool = False) -> None:
    for fight in found.fights:
        _print_fight(fight, against_checkpoint=against_checkpoint)
    for chain in found.campaigns:
        _print_check(f"The campaign {chain.campaign}", chain, ["each character's state"])
    named = sum(len(fight.faults) for fight in found.fights) + sum(len(c.faults) for c in found.campaigns)
    for fault in found.faults[named:]:
        _print_faults(fault.fight or "The log", [fault])
    if not found.ok:
        say(f"Found {count(len(found.faults), 'fault')}.", bold=True, fg="red")
        return
    entries = count(sum(fight.entries for fight in found.fights), "entry", "entries")
    say(f"Found no fault in {count(len(found.fights), 'fight')} of {entries}.", bold=True, fg="green")
    if not against_checkpoint:
        say("A cut tail or a wholly rewritten history shows only with --checkpoint FILE.")


def _print_fight(fight: audit.FightCheck, *, against_checkpoint: bool) -> None:
    checked = [f"{count(fight.rolls, 'engine roll')} against the revealed secret"] if fight.rolls else []
    if fight.replayed:
        differs = any(doubt.reason == "other_revision" for doubt in fight.unchecked)
        checked.append(f"every event against the rules{', but for the entries named below' * differs}")
    _print_check(fight.fight, fight, checked)
    if against_checkpoint and not (fight.vouched or fight.faults):
        _print_doubt("The checkpoint says nothing of this fight.")


def _print_check(title: str, check: audit.FightCheck | audit.CampaignCheck, checked: list[str]) -> None:
    if check.faults:
        _print_faults(title, check.faults)
        return
    heading(f"{title}: no fault")
    checked = [f"the hash chain of {count(check.entries, 'entry', 'entries')}", *checked]
    checked += [f"the checkpoint, which reaches entry {check.vouched}"] if check.vouched else []
    say(f"Checked: {'; '.join(checked)}.", indent=2, hang=2)
    for doubt in check.unchecked:
        _print_doubt(doubt.message)


def _print_doubt(message: str) -> None:
    say(f"Taken on trust: {message}", indent=2, hang=2, fg="yellow")


def _print_faults(title: str, faults: Iterable[audit.Fault]) -> None:
    say(f"{title}: FAULT", bold=True, fg="red")
    for fault in faults:
        say(fault.message, indent=2, hang=2, fg="red")
        for line in fault.detail.splitlines():
            say(line, indent=2, hang=2)


def _print_report(found: audit.Report) -> None:
    if not (found.acts or found.unseen or found.between_fights):
        say("Nothing has been undone, disputed or ruled on, and the GM has not stepped in.")
    fight = None
    for act in found.acts:
        if act.fight != fight:
            heading(fight := act.fight)
        why = f': "{act.reason}"' if act.reason and act.reason not in act.text else ""
        via = f" (sent by {act.via})" if act.via else ""
        say(
            f"{act.entry:>4}  {utc(act.at)}  {act.text}{why}{via}{' (since taken back)' * act.taken_back}",
            hang=8,
        )
        for roll in act.voided[:_MOST_VOID_ROLLS]:
            became = f" → {roll.replacement}" if roll.replacement else ""
            back = f" (back in play at entry {roll.restored})" if roll.restored else ""
            say(f"r{roll.roll} {roll.fighter or 'someone'}, {roll.shown}{became}{back}", indent=8, hang=2)
        if len(act.voided) > _MOST_VOID_ROLLS:
            say(f"and {len(act.voided) - _MOST_VOID_ROLLS} more, which --json lists", indent=8)
    if found.unseen:
        say(f"The GM stepped in {count(found.unseen, 'time')} out of your sight.")
    for name, acts in groupby(found.between_fights, lambda act: act.campaign):
        heading(f"Between the fights of {name}")
        print_acts(tuple(acts))
    for title, tallies in (("Whose rolls", found.rolls_of), ("Voided by", found.voided_by)):
        if tallies:
            say()
            rows = [[tally.name or "(unseen)", tally.voided, tally.restored] for tally in tallies]
            table([title, "Voided", "Brought back"], rows, right={1, 2})
    if found.on_trust:
        say()
        rows = [[each.name, each.totals, each.settled] for each in found.on_trust]
        table(["Taken on trust", "Totals", "Settled blows"], rows, right={1, 2})
    for each in found.on_trust:
        for total in each.unlikely:
            say(f"A total that {each.name}'s sheet could not give, in {total}", hang=2)


def _read_checkpoint(file: str) -> bytes:
    try:
        with click.open_file(file, "rb") as stream:
            text: bytes = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise roundlog.Refusal(
            "no_such_file", f"{file} cannot be read: {cause}.", "Check the path."
        ) from None
    return text
