"""Excel's .xlsx and LibreOffice's .ods."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from roundlog.core.language.names import listed
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.importers.rows import is_header, sheets_in
from roundlog.importers.uploads import Imported, Upload
from roundlog.loading.files import ZIP

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it again as .xlsx, .ods or CSV, with no password."


def read(upload: Upload) -> list[Imported] | None:
    if not upload.data.startswith((ZIP, _OLD_OR_LOCKED)):
        return None
    try:
        tabs = _tabs(_bounded(upload.data, upload.name))
    except BaseException as error:
        # Damage comes out of zip, XML and Rust as many kinds of error, and a panic is no Exception.
        if isinstance(error, Refusal | ImportError | KeyboardInterrupt | SystemExit):
            raise
        message = f"{upload.name} is damaged, locked, or not an .xlsx or .ods workbook."
        raise Refusal("bad_fight_file", message, _SAVE_AGAIN) from None
    tables = {title: rows for title, rows in tabs.items() if any(map(is_header, rows))}
    if len(tables) > 1:
        message = f"{upload.name} has sheets on several tabs: {listed(map(quoted, tables), 'and')}."
        raise Refusal("bad_fight_file", message, "Hide all but one, or save that one as CSV.")
    return sheets_in(next(iter(tables.values()), []), upload)


def _tabs(data: io.BytesIO) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with CalamineWorkbook.from_filelike(data) as book:
        return {
            tab.name: book.get_sheet_by_name(tab.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for tab in book.sheets_metadata
            if tab.visible == SheetVisibleEnum.Visible
        }


def _bounded(data: bytes, name: str) -> io.BytesIO:
    """A copy of the parts that we have measured. The reader would make room for any size that is claimed."""
    import zipfile
    from xml.etree import ElementTree

    copy, cells, longest = io.BytesIO(), 0, 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        parts = {
            part.filename: part
            for part in packed.infolist()
            if part.filename.endswith((".xml", ".rels", "mimetype"))
            and part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        }
        if sum(part.file_size for part in parts.values()) > limits.UNPACKED_BYTES:
            raise limits.over_limit(f"{name}, unpacked,", limits.UNPACKED_BYTES, "bytes")
        for filename, part in parts.items():
            with packed.open(part) as file:
                content = file.read(part.file_size)
            if b"<!ENTITY" in content or b"\0" in content:
                raise ValueError("no spreadsheet writes these")
            unpacked.writestr(filename, content)
            if filename == "mimetype" or not content:
                continue
            root = ElementTree.fromstring(content)
            longest = max([longest, *map(_length, _named(root, "si", "table-cell"))])
            for tab in _named(root, "sheetData", "table"):
                height, width = _extent(tab)
                cells += height * width
            if cells > limits.CELLS:
                raise limits.over_limit(name, limits.CELLS, "cells")
    # One text can be put in any number of cells, and each gets its own copy.
    if longest > limits.LINE_LENGTH or longest * cells > 10 * limits.UNPACKED_BYTES:
        raise limits.over_limit(
            f"A cell in {name}",
            min(limits.LINE_LENGTH, 10 * limits.UNPACKED_BYTES // (cells or 1)),
            "characters",
        )
    copy.seek(0)
    return copy


def _extent(tab: "Element") -> tuple[int, int]:
    """The last row and column that hold anything. Excel gives a cell's address, and LibreOffice repeats."""
    row_number = height = width = 0
    for row in _named(tab, "row", "table-row"):
        row_number = _count(row, "r") or row_number + (_count(row, "number-rows-repeated") or 1)
        column = 0
        for cell in row:
            address = re.fullmatch(r"([A-Z]*)([0-9]*)", cell.get("r", "").upper())
            if address is None:
                raise ValueError("not a cell's address")
            lettered = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(address[1][::-1][:9]))
            column = lettered or column + (_count(cell, "number-columns-repeated") or 1)
            if len(cell) or any("value" in _bare(key) for key in cell.attrib):
                height, width = max(height, row_number, int(address[2] or 0)), max(width, column)
    return height, width


def _length(cell: "Element") -> int:
    stated = [value for key, value in cell.attrib.items() if _bare(key) == "string-value"]
    return sum(map(len, [*cell.itertext(), *stated])) + sum(_count(run, "c") for run in _named(cell, "s"))


def _named(root: "Element", *names: str) -> Iterator["Element"]:
    return (element for element in root.iter() if _bare(element.tag) in names)


def _count(element: "Element", name: str) -> int:
    return max((int(value) for key, value in element.attrib.items() if _bare(key) == name), default=0)


def _bare(name: str) -> str:
    return name.rpartition("}")[2]
