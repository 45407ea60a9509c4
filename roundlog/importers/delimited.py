"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress

from roundlog.events.refusal import Refusal
from roundlog.importers.rows import is_header, sheets_in
from roundlog.importers.uploads import Imported, Upload


def read(upload: Upload) -> list[Imported] | None:
    named = upload.name.lower().endswith((".csv", ".tsv"))
    if not named and upload.is_a_document:
        return None
    text = upload.text
    # A title, or a list in a cell, would mislead a sniffer. The separator is whichever gives a header.
    for separator in ",;\t|":
        with suppress(csv.Error):
            if any(map(is_header, _reader(text, separator))):
                return sheets_in(_rows(text, separator, upload.name), upload)
    return sheets_in([], upload) if named else None


def _reader(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )


def _rows(text: str, separator: str, name: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        # Strictly, or a quote that is never closed would swallow the rows after it.
        for row in _reader(text, separator, strict=True):
            rows.append(row)
    except csv.Error as error:
        hint = "Close its quotes, and write a quote inside quotes twice."
        raise Refusal(
            "bad_fight_file", f"{name}, row {len(rows) + 1} cannot be read: {error}.", hint
        ) from None
    return rows
