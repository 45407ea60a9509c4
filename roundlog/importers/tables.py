"""A table of our own sheets: its header checked against the rule system, and then each row."""

from typing import Any

from roundlog.core.sheets.faults import Faults, Place
from roundlog.core.sheets.lineup import read_sheet
from roundlog.events.refusal import quoted
from roundlog.importers.columns import Columns, Path, Unknown
from roundlog.importers.uploads import Imported, Upload


class SheetTable:
    def __init__(self, header: list[str], upload: Upload, place: Place, faults: Faults) -> None:
        self._header, self._rules, self._columns = header, upload.rules, Columns(upload.rules)
        self._file = upload.name
        self._paths: dict[int, Path] = {}
        taken: dict[Path, str] = {}
        for index, text in enumerate(header):
            if not text or text.startswith("#"):
                continue
            try:
                path = self._paths[index] = self._columns.path(text)
            except Unknown as unknown:
                faults.add(place, f"the column {quoted(text)} is unknown. {unknown}")
                continue
            if path in taken:
                faults.add(place, f"the columns {quoted(taken[path])} and {quoted(text)} are the same field.")
            taken[path] = text
        self._fields = {path[0] for path in taken} - {"side"}  # a bestiary's creatures get theirs later

    def creature(self, cells: dict[int, Any], place: str, faults: Faults) -> Imported | None:
        sheet = self._sheet(cells, Place(f"{self._file}, {place}"), faults)
        return Imported(sheet, place) if sheet else None

    def _sheet(self, cells: dict[int, Any], row: Place, faults: Faults) -> dict[str, Any]:
        before = len(faults.found)
        values: dict[Path, Any] = {}
        for index, cell in cells.items():
            if index in self._paths:
                values |= self._columns.read(self._paths[index], cell, row.field(self._header[index]), faults)
            elif index >= len(self._header) or not self._header[index]:
                faults.add(row, f"{quoted(cell)} is in column {index + 1}, which has no header.")
        if not values or len(faults.found) > before:
            return {}
        sheet, whole = self._columns.nested(values), Faults()
        read_sheet(self._rules, sheet, "", whole)
        for words, fault in zip(whole.found, whole.by_field, strict=True):
            if self._fields.intersection(fault.path[:1]):  # a field with no column may come from elsewhere
                faults.add(row, words)
        return sheet
