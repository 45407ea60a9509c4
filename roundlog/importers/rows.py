"""A spreadsheet's rows as sheets, whatever its format."""

from collections.abc import Sequence
from typing import Any

from roundlog.core.language.names import keyword
from roundlog.core.sheets.faults import Faults, Place
from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.importers.fifth.blocks import RULES
from roundlog.importers.formulas import unguarded
from roundlog.importers.tables import SheetTable
from roundlog.importers.uploads import Imported, Upload

Row = Sequence[Any]


def is_header(row: Row) -> bool:
    filled = [cell for cell in row if isinstance(cell, str) and cell.strip()]
    return len(filled) > 1 and any(len(cell) < 40 and keyword(cell) == "name" for cell in filled)


def sheets_in(rows: Sequence[Row], upload: Upload) -> list[Imported]:
    """A sheet for each row under the header. Whatever stands above it is a title."""
    hint = f"Start from the blank table that {upload.rules.name} has for its sheets."
    if sum(map(len, rows)) > limits.CELLS:
        raise limits.over_limit(upload.name, limits.CELLS, "cells")
    top = next((index for index, row in enumerate(rows) if is_header(row)), None)
    if top is None:
        message = f'{upload.name} has no header: a row with "name" and the other fields.'
        raise Refusal("bad_fight_file", message, hint)
    faults, header = Faults(), [str(_cleaned(cell)) for cell in rows[top]]
    table = _table(header, upload, Place(f"{upload.name}, row {top + 1}"), faults)
    faults.refuse(f"Mend that, or begin a header with # to have its column passed over. {hint}")
    imported, titles = [], {index: text for index, text in enumerate(header) if text}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells = {index: cell for index, cell in enumerate(map(_cleaned, row)) if cell != ""}
        is_comment = len(cells) == 1 and str(*cells.values()).startswith("#")
        if is_comment or _is_a_total(cells) or cells == titles:
            continue
        if creature := table.creature(cells, f"row {number}", faults):
            imported.append(creature)
    faults.refuse(f"Mend that and try again. {hint}")
    if not imported:
        raise Refusal(
            "bad_fight_file", f"{upload.name} has no fighters.", "Give each a row under the header."
        )
    return imported


def _is_a_total(cells: dict[int, Any]) -> bool:
    """Sums under the label "Total". A fighter of that name has other words in their row, such as a side."""
    words = [cell for cell in cells.values() if isinstance(cell, str) and cell[0].isalpha()]
    return len(words) == 1 and keyword(words[0]) in ("total", "totals")


def _table(header: list[str], upload: Upload, place: Place, faults: Faults) -> SheetTable:
    if upload.rules.name == RULES:
        from roundlog.importers.fifth import table  # its patterns are slow to compile

        if table.is_of_stat_blocks(header):
            return table.StatBlockTable(header, upload, place, faults)
    return SheetTable(header, upload, place, faults)


def _cleaned(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():  # a workbook's numbers all are floats
        return int(cell)
    return unguarded(cell.strip()) if isinstance(cell, str) else cell
