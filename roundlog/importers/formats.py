"""Finding the importer for a file."""

import os
from pathlib import Path

from msgspec.structs import replace

from roundlog.core.sheets.faults import Faults, Place
from roundlog.core.sheets.lineup import AnyRules, read_sheet
from roundlog.events import limits
from roundlog.importers import delimited, documents, workbooks
from roundlog.importers.uploads import Imported, Upload
from roundlog.loading import files, systems

SUFFIXES = (".toml", ".json", ".csv", ".tsv", ".xlsx", ".ods", ".txt", ".md")


def read_sheets(source: str | os.PathLike[str] | bytes, name: str = "", *, rules: str) -> list[Imported]:
    """The sheets in a party or bestiary file, given by its path, or by its bytes and its name.

    A field that is wrong refuses the whole file. One that is missing is only a warning, since whatever
    brings the creature into a fight may give it.
    """
    system = systems.load(rules)
    if isinstance(source, bytes):
        data, name = source, name or "The file"
    else:
        data, name = files.read_bytes(Path(source), limits.SHEETS_BYTES), name or str(source)
    faults = Faults()
    checked = [
        _checked(each, Place(f"{name}, {each.place}", ("fighters", index)), system, faults)
        for index, each in enumerate(imported_from(data, name, system))
    ]
    faults.refuse()
    return checked


def imported_from(data: bytes, name: str, rules: AnyRules) -> list[Imported]:
    """For a fight, which checks the sheets that it takes once they are complete."""
    from roundlog.importers.characters import sources as characters  # these two are slow to import
    from roundlog.importers.fifth import sources as stat_blocks

    files.check_size(data, name, limits.SHEETS_BYTES)
    upload = Upload(data, name, rules)
    # Each gives None for a file that is not of its format, and `documents` takes what is left.
    for read in (workbooks.read, delimited.read, characters.read, stat_blocks.read):
        if (imported := read(upload)) is not None:
            return imported
    return documents.read(upload)


def _checked(imported: Imported, place: Place, rules: AnyRules, faults: Faults) -> Imported:
    own, lacks = Faults(), []
    read_sheet(rules, imported.sheet, "", own)
    for words, fault in zip(own.found, own.by_field, strict=True):
        if not fault.message.startswith("it is missing") or len(fault.path) > 1 or fault.path == ("name",):
            where = f"{place.words}: {words.removesuffix(fault.message)}".removesuffix(": ")
            faults.add(Place(where, (*place.path, *fault.path)), fault.message)
        elif fault.path != ("side",):
            lacks.append(f"{fault.path[0]}: {fault.message}")
    return replace(imported, warnings=(*imported.warnings, *lacks))
