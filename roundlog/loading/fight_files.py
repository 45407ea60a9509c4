"""A fight file, completed from the party files, bestiaries and earlier fights that it names."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from roundlog.core.kit import Fields, described
from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed, slug
from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import AnyRules, Header, Lineup, TableRules, read_lineup, rules_named_in
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import Store
from roundlog.importers import documents
from roundlog.importers.reading import imported_from
from roundlog.loading import systems
from roundlog.loading.files import FightFile, parse_document, read_bytes, read_table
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


# The types whose fields any fight file may have at its top level.
TOP_LEVEL: tuple[type[Fields], ...] = (Header, TableRules, Sources)


def load_lineup(
    source: FightFile, store: Store | None, alter: Callable[[dict[str, Any]], dict[str, Any]] | None = None
) -> Lineup:
    """Check a fight file, after `alter` has seen it with its sheets complete. A dict never names a file."""
    if isinstance(source, Mapping):
        written, title, folder = dict(source), "", None
    else:
        written, title, folder = read_table(Path(source)), Path(source).stem[:100], Path(source).parent
    rules, faults = systems.load(rules_named_in(written)), validation.Faults()
    own, written = validation.partition(written, Sources)
    sources = validation.read(Sources, own, "", faults) or Sources()
    shelf = _Shelf(folder, rules)
    key = _key(written, "fighters")
    sheets = written.get(key, [])
    if isinstance(sheets, list | tuple):
        party = [sheet for file in sources.include for sheet in shelf.sheets_in(file)]
        written[key] = [*party, *map(shelf.completed, sheets)]
    written = alter(written) if alter else written
    survivors = []
    if sources.survivors is not None:
        header = validation.read(Header, validation.partition(written, Header)[0], "", validation.Faults())
        survivors = bring_survivors(sources.survivors, header, rules, store) if header else []
    return read_lineup(rules, written, faults, title=title, survivors=survivors, beside=Sources)


def with_sheets(join: cmd.Join, folder: Path, rules: AnyRules | None = None) -> cmd.Join:
    """A join that names a file, with that file's sheets in place of its name."""
    shelf = _Shelf(folder, rules)
    sheets = [shelf.sheet_in(join.file, join.name)] if join.name else shelf.sheets_in(join.file)
    return replace(join, file="", name="", fighters=tuple(sheets))


class _Shelf:
    """The party and bestiary files beside a fight file."""

    def __init__(self, folder: Path | None, rules: AnyRules | None) -> None:
        self._folder = folder
        self._rules = rules
        self._read: dict[str, list[Sheet]] = {}
        self._taken = 0

    def completed(self, sheet: object) -> object:
        """A sheet with `from` takes whatever it leaves out from its namesake in that file."""
        if not isinstance(sheet, dict) or (key := _key(sheet, "from")) not in sheet:
            return sheet
        file, _, name = str(sheet[key]).partition("#")
        model = self.sheet_in(file.strip(), name or _name_on(sheet))
        own = {field: value for field, value in sheet.items() if field != key}
        replaced = set(map(self._meaning, own))
        return {field: value for field, value in model.items() if self._meaning(field) not in replaced} | own

    def sheet_in(self, file: str, name: str) -> Sheet:
        sheets = self._sheets(file)
        for sheet in sheets:
            if slug(_name_on(sheet)) == slug(name):
                return sheet
        names = list(map(_name_on, sheets))
        hint = f"{did_you_mean(name, names)}It has {listed(names, 'and')}."
        raise Refusal("bad_fight_file", f"{file} has nobody called {quoted(name)}.", hint)

    def sheets_in(self, file: str) -> list[Sheet]:
        sheets = self._sheets(file)
        self._taken += len(sheets)
        if self._taken > limits.FIGHTERS:
            raise limits.over_limit("The number of fighters", limits.FIGHTERS)
        return sheets

    def _sheets(self, file: str) -> list[Sheet]:
        if self._folder is None:
            hint = "Put the sheets themselves under `fighters`."
            raise Refusal("bad_fight_file", "A fight that is sent as data cannot name a file.", hint)
        if file not in self._read:
            data = read_bytes(self._folder / file.replace("\\", "/"))
            if self._rules is None:
                imported = documents.sheets_in(parse_document(data, file), file, "")
            else:
                imported = imported_from(data, file, self._rules)
            self._read[file] = [each.sheet for each in imported]
        return self._read[file]

    def _meaning(self, field: object) -> str:
        word = keyword(str(field))
        return "hp" if self._rules and word == self._rules.hp_alias else word


def _key(table: Mapping[Any, Any], name: str) -> str:
    """A key as this table spells it."""
    return find_keyword(name, (key for key in table if isinstance(key, str))) or name


def _name_on(sheet: Sheet) -> str:
    return str(sheet.get(_key(sheet, "name"), ""))
