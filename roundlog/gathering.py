"""Gathering what a fight starts from, and the sheets of those who join it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from roundlog import systems
from roundlog.core.muster import Muster, muster, rules_named_in
from roundlog.core.names import find_keyword, listed, slug
from roundlog.events import commands as cmd
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import Store
from roundlog.files import FightFile, read_table


def gather(source: FightFile, store: Store | None) -> Muster:
    """Check a fight file. One given as a dict never makes us read a file."""
    if isinstance(source, Mapping):
        written, title = source, ""
    else:
        written, title = read_table(Path(source)), Path(source).stem[:100]
    return muster(systems.load(rules_named_in(written)), written, title=title)


def with_sheets(join: cmd.Join, folder: Path) -> cmd.Join:
    """A join that names a file, with that file's sheets in place of its name."""
    written = read_table(folder / join.file)
    sheets = written.get(find_keyword("fighters", written) or "")
    if not isinstance(sheets, list) or not sheets or not all(isinstance(sheet, dict) for sheet in sheets):
        raise Refusal(
            "bad_fight_file", f"{join.file} has no fighters.", "Put each under its own [[fighters]]."
        )
    chosen = [sheet for sheet in sheets if not join.name or slug(_name_on(sheet)) == slug(join.name)]
    if not chosen:
        hint = f"It has {listed(map(_name_on, sheets), 'and')}."
        raise Refusal("unknown_fighter", f"{join.file} has nobody called {quoted(join.name)}.", hint)
    return replace(join, file="", name="", fighters=tuple(chosen))


def _name_on(sheet: Mapping[str, Any]) -> str:
    return str(sheet.get(find_keyword("name", sheet) or "", ""))
