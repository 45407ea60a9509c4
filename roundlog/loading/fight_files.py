"""A fight file, completed from the party files, bestiaries and characters that it names."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from roundlog.core.kit import Fields, described
from roundlog.core.language.names import find_keyword, key_in, keyword, slug
from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import AnyRules, Header, Lineup, TableRules, read_lineup, rules_named_in
from roundlog.core.sheets.showing import warnings_about
from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.events.stores import directory
from roundlog.events.stores.contract import Store
from roundlog.events.vocabulary import FighterJoined
from roundlog.importers.uploads import SheetWarning
from roundlog.loading import FightFile, systems
from roundlog.loading.files import read_table
from roundlog.loading.shelf import Shelf
from roundlog.loading.survivors import bring, take_survivors
from roundlog.projections.campaign.state import CampaignState
from roundlog.replay.campaign.view import CampaignView

FilePath = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]


class Sources(Fields, frozen=True):
    """The top-level fields that bring in fighters from elsewhere."""

    include: Annotated[tuple[FilePath, ...], described("Party files, all of whose fighters join.")] = ()
    party: Annotated[
        bool | tuple[str, ...],
        described("The campaign's characters, or those named, who join as they now stand."),
    ] = False


# The types whose fields any fight file may have at its top level.
TOP_LEVEL: tuple[type[Fields], ...] = (Header, TableRules, Sources)


def load_lineup(
    source: FightFile,
    store: Store | None,
    alter: Callable[[dict[str, Any]], dict[str, Any]] | None = None,
    *,
    within: str | None = None,
) -> Lineup:
    """Check a fight file, after `alter` has seen it with its sheets complete. A dict never names a file.

    Given the id of a campaign to stay `within`, it reads no other, and a file that names none goes there.
    """
    written, title, folder = _read(source)
    if store and within is not None:
        _check_within(written.setdefault(key_in(written, "campaign"), within), within, store)
    rules, faults = systems.load(rules_named_in(written)), validation.Faults()
    header = validation.read(Header, validation.partition(written, Header)[0], "", validation.Faults())
    roster = None
    if store and header:
        roster = CampaignView(
            store, store.campaign_called(header.campaign, slug(header.campaign)), systems.load
        )
    survivors = None if "survivors" in rules.setup_type.__struct_fields__ else take_survivors(written, roster)
    sources, written = _filled_in(written, Shelf(folder, rules, roster), rules, faults)
    written = _with_the_campaigns(written, roster.held, rules) if roster else written
    written = alter(written) if alter else written
    header = validation.read(Header, validation.partition(written, Header)[0], "", validation.Faults())
    party = _party(sources, header, rules, roster) if header else []
    if survivors and roster and header:
        there = {each.fighter for each in party}
        party += [each for each in bring(survivors, roster, header.dice, rules) if each.fighter not in there]
    lineup = read_lineup(rules, written, faults, title=title, party=party, beside=Sources)
    _warn(lineup, rules)
    if roster is None:
        return lineup
    own = lineup.opened.effects
    effects = {name: does for name, does in roster.held.effects.items() if not find_keyword(name, own)} | own
    opened = replace(lineup.opened, campaign=roster.name, effects=effects)
    return lineup._replace(opened=opened, campaign_name=header.campaign if header else None)


def _check_within(named: object, campaign: str, store: Store) -> None:
    """In the same words whatever else it names, since other refusals would tell of that campaign."""
    with suppress(Refusal):
        if store.campaign_called(str(named), slug(str(named))) == campaign:
            return
    if store.was_erased(f"campaign:{campaign}") and not directory.exists(store, campaign):
        raise Refusal("no_such_campaign", "That seat's campaign has been erased.", "Make a new campaign.")
    raise Refusal("forbidden", "That seat is in another campaign.", "Leave `campaign` out of the fight file.")


def _warn(lineup: Lineup, rules: AnyRules) -> None:
    """Of what the file's own sheets have that is not played. A character's was said when they joined."""
    opened, said = lineup.opened, set()
    for each in lineup.fighters:
        if not each.origin and (sheet := repr(each.sheet)) not in said:
            said.add(sheet)
            for warning in warnings_about(each.name, each.sheet, rules, opened.options, opened.setup):
                warnings.warn(warning, SheetWarning, stacklevel=1)


def completed(source: FightFile) -> dict[str, Any]:
    """A fight file's data with the files that it names read in. It still names the party and the bestiary."""
    written, _, folder = _read(source)
    if folder is None:
        return written
    rules, faults = systems.load(rules_named_in(written)), validation.Faults()
    _, filled = _filled_in(written, Shelf(folder, rules, None, later=True), rules, faults)
    faults.refuse()
    kept = {key: value for key, value in written.items() if keyword(key) != "include"}
    return kept | filled


def _read(source: FightFile) -> tuple[dict[str, Any], str, Path | None]:
    if isinstance(source, Mapping):
        return dict(source), "", None
    return read_table(Path(source)), Path(source).stem[:100], Path(source).parent


def _filled_in(
    written: dict[str, Any], shelf: Shelf, rules: AnyRules, faults: validation.Faults
) -> tuple[Sources, dict[str, Any]]:
    own, written = validation.partition(written, Sources)
    if (key := key_in(own, "party")) in validation.partition(own, rules.setup_type)[0]:
        written[key] = own.pop(key)  # the rule system's own field of that name wins
    sources = validation.read(Sources, own, "", faults) or Sources()
    key = key_in(written, "fighters")
    sheets = written.get(key, [])
    if isinstance(sheets, list | tuple):
        party = [sheet for file in sources.include for sheet in shelf.sheets_in(file)]
        written[key] = [*party, *map(shelf.completed, sheets)]
    return sources, written


def _with_the_campaigns(written: dict[str, Any], held: CampaignState, rules: AnyRules) -> dict[str, Any]:
    """With the campaign's house rules and homebrew, wherever the file has none of the same name."""
    tables = {"options": held.house_rules.get(rules.name, {})} | held.homebrew.get(rules.name, {})
    merged = dict(written)
    for table, kept in tables.items():
        key = key_in(written, table)
        if kept and isinstance(own := written.get(key) or {}, dict):
            said = list(map(str, own))
            merged[key] = {name: value for name, value in kept.items() if not find_keyword(name, said)} | own
    return merged


def _party(
    sources: Sources, header: Header, rules: AnyRules, roster: CampaignView | None
) -> list[FighterJoined]:
    """The campaign's characters who join, as they stand."""
    if not sources.party:
        return []
    if roster is None:
        raise Refusal("no_log", "party: there is no log to find it in.", "Name its log.")
    joined = roster.party(sources.party, header.dice, rules)
    sides: dict[str, str] = {}
    return [replace(each, side=sides.setdefault(slug(each.side), each.side)) for each in joined]
