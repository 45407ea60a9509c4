"""Where a fight file's simulated fights start: at its opening, or where its script leaves off."""

import copy
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import roundlog
from roundlog.core.language import lines as language
from roundlog.core.language.names import did_you_mean, key_in, keyword, listed
from roundlog.core.language.tokens import whole
from roundlog.core.sheets.lineup import AnyRules, Lineup, rules_named_in
from roundlog.core.simulation import Midfight, Opening
from roundlog.core.words import editing
from roundlog.events.refusal import Refusal, quoted
from roundlog.library.fight import Fight
from roundlog.library.internals import timeline_of
from roundlog.library.log import Log, open_fight, store_of
from roundlog.loading import FightFile, systems
from roundlog.loading.fight_files import load_lineup
from roundlog.odds.trial import Start

Changes = Mapping[str, object]


class Scenario(NamedTuple):
    """A checked fight file, and the folder in which its script finds other files."""

    lineup: Lineup
    folder: Path | None

    @property
    def is_scripted(self) -> bool:
        return not all(map(language.is_blank, self.lineup.script.split("\n")))

    def open_in(self, log: Log, seed: int) -> Fight:
        return open_fight(log, self.lineup, seed=seed, folder=self.folder)

    def start(self, seed: int) -> Start:
        if not self.is_scripted:
            return Start(Opening(self.lineup.opened, self.lineup.fighters))
        with roundlog.open(":memory:") as scratch:
            fight = self.open_in(scratch, seed)
            record, combat, _ = timeline_of(fight).at(fight.status().entry)
        if combat.phase == "ended":
            hint = "Shorten the script, or leave it out."
            raise Refusal("fight_over", "The script plays the fight to its end.", hint)
        return Start(Midfight(combat), record)


def read(source: FightFile, changes: Changes | None, *, script: bool, log: Log | None) -> Scenario:
    folder = None if isinstance(source, Mapping) else Path(source).parent
    lineup = load_lineup(source, store_of(log) if log else None, partial(_varied, changes or {}))
    return Scenario(lineup if script else lineup._replace(script=""), folder)


def _varied(changes: Changes, written: dict[str, Any]) -> dict[str, Any]:
    written = copy.deepcopy(written) if changes else written
    for key, value in changes.items():
        first, _, rest = key.partition(".")
        if keyword(first) == "fighters" and "." in rest:
            first, _, rest = rest.partition(".")
        if rest and keyword(first) not in ("options", "fighters"):
            field, sign = editing.unsigned(rest)
            for sheet in _sheets_of(first, written):
                rules = systems.load(rules_named_in(written))
                editing.change(sheet, _as_written(field, sheet, rules) + sign, value, rules)
        elif str(value).startswith("+") and whole(str(value)) is not None and not editing.unsigned(key)[1]:
            figure = whole(str(value))
            hint = f"Write `{key}={figure}` to set it, or `{key}+={figure}` to add to what the file gives."
            raise Refusal("bad_command", f"{quoted(f'{key}={value}')} could set a figure or add to it.", hint)
        else:
            editing.change(written, key, value)
    return written


def _sheets_of(who: str, written: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The sheet with this name, or else every sheet of this side, or else the one with this number."""
    found = _field(written, "fighters")
    sheets = [sheet for sheet in found if isinstance(sheet, dict)] if isinstance(found, list | tuple) else []
    for field in ("name", "side"):
        if chosen := [sheet for sheet in sheets if keyword(str(_field(sheet, field))) == keyword(who)]:
            return chosen
    if (number := whole(who)) is not None and 1 <= number <= len(sheets):
        return [sheets[number - 1]]
    names = [str(_field(sheet, "name")) for sheet in sheets]
    slip = did_you_mean(who, [*names, "options"])
    hint = f"{slip}Vary options.NAME, or a field of {listed(names)}."
    if not slip:
        hint += " To vary one of the campaign's characters, save the party as party.csv, and `include` that."
    raise Refusal("unknown_fighter", f"The fight file has no sheet or side called {quoted(who)}.", hint)


def _as_written(key: str, sheet: Mapping[str, Any], rules: AnyRules) -> str:
    """HP has two names in some rule systems, and a sheet may give only one."""
    names = ("hp", rules.hp_alias)
    return next((own for own in sheet if keyword(own) in names), key) if keyword(key) in names else key


def _field(table: Mapping[str, Any], name: str) -> Any:
    return table.get(key_in(table, name))
