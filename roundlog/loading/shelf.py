"""Taking sheets from the files that a fight names, and from its campaign's bestiary."""

import os
import warnings
from pathlib import Path
from typing import Any

from roundlog.core.language.names import did_you_mean, key_in, keyword, listed, slug
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.importers.formats import SUFFIXES, imported_from
from roundlog.importers.uploads import Imported, SheetWarning
from roundlog.loading.files import read_bytes
from roundlog.replay.campaign.view import CampaignView

Sheet = dict[str, Any]


def names_a_file(name: str, folder: Path | None) -> bool:
    if "#" in name or Path(name).suffix.lower() in SUFFIXES:
        return True
    return folder is not None and os.path.isfile(folder / name.replace("\\", "/"))  # noqa: PTH113


class Shelf:
    """The party and bestiary files beside a fight file, and the campaign's own bestiary."""

    def __init__(
        self,
        folder: Path | None,
        rules: AnyRules,
        roster: CampaignView | None = None,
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
        if self._later and not names_a_file(str(sheet[key]).strip(), self._folder):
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
        if names_a_file(name.strip(), self._folder):
            return None
        if self._roster is None:
            message = f"There is no file {quoted(name)}, and no log whose bestiary could have it."
            raise Refusal("no_such_file", message, "Check the path, or name the log.")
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
