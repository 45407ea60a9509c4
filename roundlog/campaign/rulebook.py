"""What holds in every fight of a campaign: its house rules, and the GM's own spells and features."""

import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from roundlog.campaign.acts import Act, CampaignAccess
from roundlog.core.language.names import did_you_mean, find_keyword, listed, one_or_more
from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import AnyRules, read_sheet
from roundlog.core.sheets.showing import stat_block_under, warnings_about
from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.library.arguments import checks_arguments
from roundlog.loading import systems
from roundlog.loading.files import read_table
from roundlog.projections.campaign.state import merged
from roundlog.projections.descriptions import StatBlock
from roundlog.replay.campaign.view import CampaignView

Homebrew = Mapping[str, Mapping[str, Mapping[str, Any] | None]]


class PrintedSheet(Struct, frozen=True):
    """A sheet as it would play in a campaign."""

    block: StatBlock
    """As the rulebook would print it."""
    warnings: tuple[str, ...]
    """What it has that is not played, such as a misspelt spell."""


@checks_arguments
class Rulebook(CampaignAccess):
    """Each fight pins these as it starts, so a change reaches only later ones. A fight file's own win."""

    def game(self) -> str | None:
        """Its rule system: the party's, or else that of its house rules, bestiary or latest fight."""
        held = self._view().held
        named = [*(member.enrolled.rules for member in held.party), *reversed(held.house_rules)]
        named += reversed(held.creatures) if self._seat.role == "gm" else ()
        if named:
            return named[0]
        latest = self._store.fights(self.campaign)[-1:]
        return self._log.fight(latest[0].id).status(viewer=self._seat).rules if latest else None

    def printed(self, sheet: Mapping[str, Any], *, rules: str) -> PrintedSheet:
        """Any sheet, which needs no `side`, under the house rules. Nothing is kept, and any seat may ask.

        A player is shown only such homebrew as their own characters' sheets name.
        """
        system, faults, held = systems.load(rules), validation.Faults(), self._view().held
        common, typed = read_sheet(system, {"side": "any", **sheet}, "The sheet", faults)
        faults.refuse()
        assert common is not None
        options, homebrew = held.house_rules.get(system.name, {}), held.homebrew.get(system.name, {})
        if self._seat.role != "gm":
            own = [member.state.sheet for member in held.party if member.id in self._seat.plays]
            homebrew = {kind: _named_on(own, kind, entries) for kind, entries in homebrew.items()}
        return PrintedSheet(
            stat_block_under(system, common.name, common.hp, typed, options, homebrew),
            tuple(warnings_about(common.name, validation.plain(typed), system, options, homebrew)),
        )

    def options(self, rules: str) -> dict[str, Any]:
        """The house rules that have been set for a rule system. Any seat may ask."""
        return copy.deepcopy(self._view().held.house_rules.get(systems.load(rules).name, {}))

    def set_options(self, options: Mapping[str, Any], *, rules: str, id: str | None = None) -> Act:
        """Set house rules, as under a fight file's `options`. None puts one back to its default."""
        self._gm_only()
        system = systems.load(rules)
        fields = system.options_type.__struct_fields__
        given = {find_keyword(name, fields) or name: value for name, value in options.items()}

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            was, faults = view.held.house_rules.get(system.name, {}), validation.Faults()
            checked = validation.read(system.options_type, merged(was, given), "options", faults)
            faults.refuse()
            assert checked is not None
            values = validation.plain(checked)
            now = {name: None if value is None else values.get(name) for name, value in given.items()}
            if changes := {name: value for name, value in now.items() if was.get(name) != value}:
                return [ev.HouseRulesSet(system.name, changes)]
            raise impossible(
                "That changes nothing.", f"The house rules are {listed(fields, 'and') or 'none'}."
            )

        return self._write(decide, id, "options", system.name, given)

    def homebrew(self, rules: str) -> dict[str, dict[str, dict[str, Any]]]:
        """The GM's own definitions, by kind and then by name, as a fight file would have them."""
        self._gm_only()
        system = systems.load(rules)
        kept = self._view().held.homebrew.get(system.name, {})
        return {kind: copy.deepcopy(kept.get(kind, {})) for kind in system.homebrew}

    def define(
        self, homebrew: Homebrew | str | os.PathLike[str], *, rules: str, id: str | None = None
    ) -> Act:
        """Keep those in a file, such as `[spells.NAME]`, or some written alike. None drops one."""
        self._gm_only()
        system = systems.load(rules)
        written = _by_kind(homebrew if isinstance(homebrew, Mapping) else read_table(Path(homebrew)), system)

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            kept = view.held.homebrew.get(system.name, {})
            changes = {kind: _matched(kind, new, kept.get(kind, {})) for kind, new in written.items()}
            whole = kept | {kind: merged(kept.get(kind, {}), new) for kind, new in changes.items()}
            validation.read(system.setup_type, whole, "", faults := validation.Faults())
            faults.refuse()
            return [
                ev.HomebrewKept(system.name, kind, validation.plain(new)) for kind, new in changes.items()
            ]

        return self._write(decide, id, "homebrew", system.name, written)


def _named_on(sheets: list[dict[str, Any]], kind: str, entries: dict[str, Any]) -> dict[str, Any]:
    named = {find_keyword(name, entries) for sheet in sheets for name in one_or_more(sheet.get(kind) or ())}
    return {name: entry for name, entry in entries.items() if name in named}


def _by_kind(written: Mapping[str, Any], rules: AnyRules) -> dict[str, dict[str, Any]]:
    if not rules.homebrew:
        raise impossible(f"{rules.name} has no spells or features for a GM to add to.", "Define an effect.")
    hint = f"Put each under {listed(f'[{kind}.NAME]' for kind in rules.homebrew)}."
    found: dict[str, dict[str, Any]] = {}
    for key, definitions in written.items():
        if (kind := find_keyword(key, rules.homebrew)) is None or not isinstance(definitions, Mapping):
            raise Refusal("bad_fight_file", f"{quoted(key)} is not something that a campaign can keep.", hint)
        if definitions:
            found.setdefault(kind, {}).update(definitions)
    if not found:
        raise Refusal("bad_fight_file", "There is nothing to keep.", hint)
    return found


def _matched(kind: str, new: Mapping[str, Any], kept: Mapping[str, Any]) -> dict[str, Any]:
    """Under the names by which they are already kept."""
    for name, definition in new.items():
        if definition is None and not find_keyword(name, kept):
            hint = f"{did_you_mean(name, kept)}It has {listed(kept, 'and') or 'none'}."
            raise impossible(f"The campaign has no {quoted(name)} among its {kind}.", hint)
    return {find_keyword(name, kept) or name: definition for name, definition in new.items()}
