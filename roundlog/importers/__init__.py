"""Party and bestiary files, in every format that sheets can come in.

To add a format, write a module here with a function like `documents.read`, and list it in `formats.py`.
"""

from roundlog.importers.columns import write_table
from roundlog.importers.formats import SUFFIXES, read_sheets
from roundlog.importers.uploads import Imported, SheetWarning
from roundlog.loading.files import parse_table as read_fight

__all__ = ["SUFFIXES", "Imported", "SheetWarning", "read_fight", "read_sheets", "write_table"]
