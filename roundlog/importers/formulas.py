"""Keeping a spreadsheet from taking someone's text for a formula."""

import unicodedata

from roundlog.core.language.names import JOINERS


def guarded(cell: str) -> str:
    # Where the list separator is a semicolon, a spreadsheet starts a new cell at one.
    return ";".join(f"'{part}" if _needs_guard(part) else part for part in cell.split(";"))


def unguarded(cell: str) -> str:
    return ";".join(
        part[1:] if part[:1] == "'" and _needs_guard(part[1:]) else part for part in cell.split(";")
    )


def _needs_guard(text: str) -> bool:
    bare = unicodedata.normalize("NFKC", text).lstrip(f" \t\r\n\"'{JOINERS}")
    return bare.startswith(("=", "+", "-", "@"))
