"""A spreadsheet's rows as sheets, whatever its format."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from roundlog.core.language.names import keyword, listed
from roundlog.core.sheets.faults import Faults, Place
from roundlog.core.sheets.lineup import read_sheet
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.importers.columns import Columns, Path, Unknown, as_typed
from roundlog.importers.uploads import Imported, Upload

Row = Sequence[Any]


def is_header(row: Row) -> bool:
    filled = [cell for cell in row if isinstance(cell, str) and cell.strip()]
    return len(filled) > 1 and any(len(cell) < 40 and keyword(cell) == "name" for cell in filled)


def sheets_in(rows: Sequence[Row], upload: Upload) -> list[Imported]:
    """A sheet for each row under the header. Whatever stands above it is a title."""
    hint = f"`roundlog rules {upload.rules.name} --table` prints a table to fill in."
    if sum(map(len, rows)) > limits.CELLS:
        raise limits.over_limit(upload.name, limits.CELLS, "cells")
    top = next((index for index, row in enumerate(rows) if is_header(row)), None)
    if top is None:
        message = f'{upload.name} has no header: a row with "name" and the other fields.'
        raise Refusal("bad_fight_file", message, hint)
    faults, header = Faults(), [str(_cleaned(cell)) for cell in rows[top]]
    table = _table(header, upload, Place(f"{upload.name}, row {top + 1}"), faults)
    faults.refuse(f"Mend that, or begin a header with # to have its column passed over. {hint}")
    imported = []
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = {index: cell for index, cell in enumerate(map(_cleaned, row)) if cell != ""}
        is_comment = len(cells) == 1 and str(*cells.values()).startswith("#")
        if is_comment or cells == {index: text for index, text in enumerate(header) if text}:
            continue
        if creature := table.creature(cells, f"row {number}", faults):
            imported.append(creature)
    faults.refuse(f"Mend that and try again. {hint}")
    if not imported:
        raise Refusal(
            "bad_fight_file", f"{upload.name} has no fighters.", "Give each a row under the header."
        )
    return imported


def _table(header: list[str], upload: Upload, place: Place, faults: Faults) -> "_Table":
    from roundlog.importers.fifth import blocks, table  # their patterns are slow to compile

    is_of_stat_blocks = upload.rules.name == blocks.RULES and table.is_of_stat_blocks(header)
    return (_StatBlocks if is_of_stat_blocks else _Table)(header, upload, place, faults)


class _Table:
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


class _StatBlocks(_Table):
    """A fifth-edition GM's own table. Columns that no stat block has, such as `side`, are read as ever."""

    def __init__(self, header: list[str], upload: Upload, place: Place, faults: Faults) -> None:
        from roundlog.importers.fifth.table import meaning

        self._meanings = {index: key for index, text in enumerate(header) if (key := meaning(text))}
        for key, count in Counter(self._meanings.values()).items():
            if count > 1:
                faults.add(place, f"there are {count} columns for {quoted(key)}.")
        # Such a table has columns for the GM alone, such as a page number, so these are only a warning.
        unknown = Faults()
        others = ["#" if index in self._meanings else text for index, text in enumerate(header)]
        super().__init__(others, upload, place, unknown)
        self._fields = set()  # the sheet is checked once it is whole
        self._passed_over = [
            quoted(text)
            for index, text in enumerate(others)
            if text[:1] not in "#" and index not in self._paths
        ]

    def creature(self, cells: dict[int, Any], place: str, faults: Faults) -> Imported | None:
        from roundlog.importers.fifth import conversion, table

        own = self._sheet(cells, Place(f"{self._file}, {place}"), faults)
        written = {key: cells[index] for index, key in self._meanings.items() if index in cells}
        if not (written or own) or keyword(str(written.get("name"))) in ("total", "totals"):
            return None
        made = conversion.converted(table.block_of(written, place))
        sheet, warnings = made.sheet | own, made.warnings
        if own.get("hero") and "secret" not in own:
            sheet.pop("secret", None)
        if self._passed_over:
            warnings = (
                f"{self._file}: these columns are not read: {listed(self._passed_over, 'and')}.",
                *warnings,
            )
            self._passed_over = []
        return Imported(sheet, place, warnings)


def _cleaned(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():  # a workbook's numbers all are floats
        return int(cell)
    return as_typed(cell.strip()) if isinstance(cell, str) else cell
