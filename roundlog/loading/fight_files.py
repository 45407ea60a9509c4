"""A fight file, completed from the party files, bestiaries and earlier fights that it names."""

import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from roundlog.core.kit import Fields, described
from roundlog.core.language.names import did_you_mean, find_keyword, key_in, keyword, listed, slug
from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import AnyRules, Header, Lineup, TableRules, read_lineup, rules_named_in
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import Store
from roundlog.events.vocabulary import FighterJoined, FightOpened
from roundlog.importers.formats import SUFFIXES, imported_from
from roundlog.importers.uploads import Imported, SheetWarning
from roundlog.loading import FightFile, systems
from roundlog.loading.files import read_bytes, read_table
from roundlog.loading.party import Roster, as_written
from roundlog.loading.survivors import Survivors, bring_survivors

Sheet = dict[str, Any]
FilePath = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]


class Sources(Fields, frozen=True):
    """The top-level fields that bring in fighters from elsewhere."""

    include: Annotated[tuple[FilePath, ...], described("Party files, all of whose fighters join.")] = ()
    survivors: Annotated[
        str | Survivors | None,
        described("An earlier fight of this campaign, whose winners join as they are."),
    ] = None
    party: Annotated[
        bool | tuple[str, ...],
        described("The campaign's characters, or those named, who join as they now stand."),
    ] = False


# The types whose fields any fight file may have at its top level.
TOP_LEVEL: tuple[type[Fields], ...] = (Header, TableRules, Sources)


def load_lineup(
    source: FightFile, store: Store | None, alter: Callable[[dict[str, Any]], dict[str, Any]] | None = None
) -> Lineup:
    """Check a fight file, after `alter` has seen it with its sheets complete. A dict never names a file."""
    written, title, folder = _read(source)
    rules, faults = systems.load(rules_named_in(written)), validation.Faults()
    header = validation.read(Header, validation.partition(written, Header)[0], "", validation.Faults())
    roster = None
    if store and header:
        roster = Roster(store, store.campaign_called(header.campaign, header.campaign_id))
    sources, written = _filled_in(written, _Shelf(folder, rules, roster), rules, faults)
    written = alter(written) if alter else written
    header = validation.read(Header, validation.partition(written, Header)[0], "", validation.Faults())
    veterans = _veterans(sources, header, rules, roster) if header else []
    lineup = read_lineup(rules, written, faults, title=title, survivors=veterans, beside=Sources)
    if roster is None:
        return lineup
    own = lineup.opened.effects
    effects = {name: does for name, does in roster.held.effects.items() if not find_keyword(name, own)} | own
    return lineup._replace(opened=replace(lineup.opened, campaign=roster.moment.name, effects=effects))


def completed(source: FightFile) -> dict[str, Any]:
    """A fight file's data with the files that it names read in. It still names the party and the bestiary."""
    written, title, folder = _read(source)
    if folder is None:
        return written
    rules, faults = systems.load(rules_named_in(written)), validation.Faults()
    _, filled = _filled_in(written, _Shelf(folder, rules, None, later=True), rules, faults)
    faults.refuse()
    kept = {key: value for key, value in written.items() if keyword(key) != "include"}
    return {key_in(written, "title"): title} | kept | filled


def _read(source: FightFile) -> tuple[dict[str, Any], str, Path | None]:
    if isinstance(source, Mapping):
        return dict(source), "", None
    return read_table(Path(source)), Path(source).stem[:100], Path(source).parent


def _filled_in(
    written: dict[str, Any], shelf: "_Shelf", rules: AnyRules, faults: validation.Faults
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


def _veterans(
    sources: Sources, header: Header, rules: AnyRules, roster: Roster | None
) -> list[FighterJoined]:
    """Those who join as they stand: the party, then any other survivors."""
    joined = []
    if sources.party:
        if roster is None:
            raise Refusal("no_log", "party: there is no log to find it in.", "Name its log with --log.")
        joined = roster.party(sources.party, header.dice, rules)
    if sources.survivors is not None:
        taken = {each.fighter for each in joined}
        survivors = bring_survivors(sources.survivors, header, rules, roster.store if roster else None)
        joined += [each for each in survivors if each.fighter not in taken]
    sides: dict[str, str] = {}
    return [replace(each, side=sides.setdefault(slug(each.side), each.side)) for each in joined]


def with_sheets(join: cmd.Join, folder: Path, rules: AnyRules) -> cmd.Join:
    """A join that names a file, with that file's sheets in place of its name."""
    shelf = _Shelf(folder, rules)
    sheets = [shelf.sheet_in(join.file, join.name)] if join.name else shelf.sheets_in(join.file)
    return replace(join, file="", name="", fighters=tuple(sheets))


def from_the_roster(
    join: cmd.Join, folder: Path | None, opened: FightOpened, roster: Roster
) -> cmd.Join | None:
    """A join that names one of the campaign's characters where there is no such file, as they now stand."""
    wanted = slug(f"{join.file} {join.name}")
    ids = [each.id for each in roster.held.members.values() if wanted in (each.id, slug(each.name))]
    if join.characters:
        ids = [str(each.get("fighter")) for each in join.characters]
    elif not ids or _names_a_file(join.file, folder):
        return None
    if join.count or join.hidden or join.fighters:
        message = "A character joins alone, and as the roster has them."
        raise Refusal("not_possible", message, "Give only their name, and a side if they need another.")
    characters = roster.party(ids, opened.dice, systems.load(opened.rules))
    return replace(join, file="", name="", characters=tuple(map(as_written, characters)))


def from_the_bestiary(
    join: cmd.Join, folder: Path | None, rules: AnyRules, roster: Roster
) -> cmd.Join | None:
    """A join that names one of the campaign's creatures where there is no such file, with its sheet."""
    name = f"{join.file} {join.name}".strip()
    if not roster.held.creatures or _names_a_file(join.file, folder):
        return None
    return replace(join, file="", name="", fighters=(roster.creature(name, rules),))


def _names_a_file(name: str, folder: Path | None) -> bool:
    if "#" in name or Path(name).suffix.lower() in SUFFIXES:
        return True
    return folder is not None and os.path.isfile(folder / name.replace("\\", "/"))  # noqa: PTH113


class _Shelf:
    """The party and bestiary files beside a fight file, and the campaign's own bestiary."""

    def __init__(
        self,
        folder: Path | None,
        rules: AnyRules,
        roster: Roster | None = None,
        *,
        later: bool = False,
    ) -> None:
        self._roster = roster
        self._later = later  # leave the campaign's creatures to be looked up when the fight starts
        self._folder = folder
        self._rules = rules
        self._read: dict[str, list[Imported]] = {}
        self._taken = 0

    def completed(self, sheet: object) -> object:
        """A sheet with `from` takes what it leaves out from that creature, or its namesake in that file."""
        if not isinstance(sheet, dict) or (key := key_in(sheet, "from")) not in sheet:
            return sheet
        file, _, name = str(sheet[key]).partition("#")
        if self._later and not _names_a_file(str(sheet[key]).strip(), self._folder):
            return sheet
        model = self._creature(str(sheet[key])) or self.sheet_in(file.strip(), name or _name_on(sheet))
        own = {field: value for field, value in sheet.items() if field != key}
        replaced = set(map(self._meaning, own))
        return {field: value for field, value in model.items() if self._meaning(field) not in replaced} | own

    def sheet_in(self, file: str, name: str) -> Sheet:
        sheets = self._sheets(file)
        for each in sheets:
            if slug(_name_on(each.sheet)) == slug(name):
                return _taken(each)
        names = [_name_on(each.sheet) for each in sheets]
        hint = f"{did_you_mean(name, names)}It has {listed(names, 'and')}."
        raise Refusal("bad_fight_file", f"{file} has nobody called {quoted(name)}.", hint)

    def sheets_in(self, file: str) -> list[Sheet]:
        sheets = self._sheets(file)
        self._taken += len(sheets)
        if self._taken > limits.FIGHTERS:
            raise limits.over_limit("The number of fighters", limits.FIGHTERS)
        return list(map(_taken, sheets))

    def _creature(self, name: str) -> Sheet | None:
        if _names_a_file(name.strip(), self._folder):
            return None
        if self._roster is None:
            message = f"There is no file {quoted(name)}, and no log whose bestiary could have it."
            raise Refusal("no_such_file", message, "Check the path, or name the log with --log.")
        return self._roster.creature(name, self._rules)

    def _sheets(self, file: str) -> list[Imported]:
        if self._folder is None:
            hint = "Put the sheets themselves under `fighters`."
            raise Refusal("bad_fight_file", "A fight that is sent as data cannot name a file.", hint)
        if file not in self._read:
            data = read_bytes(self._folder / file.replace("\\", "/"), limits.SHEETS_BYTES)
            self._read[file] = imported_from(data, file, self._rules)
        return self._read[file]

    def _meaning(self, field: object) -> str:
        word = keyword(str(field))
        return "hp" if word == self._rules.hp_alias else word


def _taken(imported: Imported) -> Sheet:
    for warning in imported.warnings:
        warnings.warn(warning, SheetWarning, stacklevel=1)
    return imported.sheet


def _name_on(sheet: Sheet) -> str:
    return str(sheet.get(key_in(sheet, "name"), ""))
