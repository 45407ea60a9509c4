"""What a GM keeps to build fights from: creatures and effects."""

import copy
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from roundlog.campaign import sheets
from roundlog.campaign.acts import Act, CampaignAccess
from roundlog.core.language.names import did_you_mean, find_keyword, one_or_more, slug
from roundlog.core.sheets import lineup, validation
from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.library.arguments import checks_arguments
from roundlog.loading import systems
from roundlog.loading.files import read_table
from roundlog.replay.campaign.view import CampaignView, creature_id


@checks_arguments
class Bestiary(CampaignAccess):
    """A campaign's creatures and effects, which only the GM sees."""

    def systems(self) -> list[str]:
        """The rule systems that it has creatures for."""
        self._gm_only()
        return list(self._view().held.creatures)

    def creatures(self, search: str = "", *, rules: str | None = None) -> list[dict[str, Any]]:
        """Their sheets, by name. A search finds names that hold all of its words, the closest first."""
        self._gm_only()
        wanted = slug(search)
        found = [
            (name != wanted, not name.startswith(wanted), name, sheet)
            for kept in _shelves(self._view(), rules).values()
            for sheet in kept.values()
            for name in [slug(sheet["name"])]
            if all(word in name for word in wanted.split("-"))
        ]
        return [copy.deepcopy(each[-1]) for each in sorted(found, key=lambda each: each[:-1])]

    def add(self, source: sheets.Source, *, rules: str, name: str = "", id: str | None = None) -> Act:
        """Keep those in a file, in an upload called `name`, or on some sheets. Namesakes are replaced."""
        self._gm_only()
        system = systems.load(rules)
        checked, warnings = sheets.read(source, name, system, "foes", "creature")
        kept = ev.CreaturesKept(system.name, {slug(c.name): sheets.written(c, sheet) for c, sheet in checked})
        return replace(self._write(lambda _: [kept], id, kept), warnings=warnings)

    def remove(self, names: Iterable[str], *, rules: str | None = None, id: str | None = None) -> Act:
        """Fights that a creature is already in keep it."""
        names = one_or_more(names)

        def decide(roster: CampaignView) -> list[ev.CampaignEvent]:
            shelves = _shelves(roster, rules)
            everything = {id: sheet for kept in shelves.values() for id, sheet in kept.items()}
            ids = [creature_id(everything, name, "The bestiary") for name in names or [""]]
            return [
                ev.CreaturesKept(system, dict.fromkeys(own))
                for system, kept in shelves.items()
                if (own := [id for id in ids if id in kept])
            ]

        return self._write(decide, id, "remove", names, rules)

    def effects(self) -> dict[str, dict[str, Any]]:
        """Those that every fight of the campaign knows, unless its file defines one of the same name."""
        self._gm_only()
        return copy.deepcopy(self._view().held.effects)

    def define(
        self,
        effects: Mapping[str, Mapping[str, Any] | None] | str | os.PathLike[str],
        *,
        id: str | None = None,
    ) -> Act:
        """Define the effects under a file's `effects`, or some written alike. None drops one."""
        self._gm_only()
        faults = validation.Faults()
        written: Any = effects if isinstance(effects, Mapping) else read_table(Path(effects)).get("effects")
        if not (isinstance(written, Mapping) and written):
            raise Refusal("bad_fight_file", "There are no effects.", "Put each under its own [effects.NAME].")
        given = {name: effect for name, effect in written.items() if effect is not None}
        table = validation.read(lineup.TableRules, {"effects": given}, "", faults)
        faults.refuse()
        assert table is not None
        checked = validation.plain(table)["effects"]

        def decide(roster: CampaignView) -> list[ev.CampaignEvent]:
            known, changes = roster.held.effects, dict[str, dict[str, Any] | None]()
            for name in [name for name in written if name not in given]:
                if (found := find_keyword(name, known)) is None:
                    hint = f"{did_you_mean(name, known)}`roundlog bestiary effects` lists them."
                    raise impossible(f"The campaign has no effect {quoted(name)}.", hint)
                changes[found] = None
            changes |= {find_keyword(name, known) or name: effect for name, effect in checked.items()}
            return [ev.EffectsDefined(changes)]

        return self._write(decide, id, "define", written)


def _shelves(roster: CampaignView, rules: str | None) -> dict[str, dict[str, dict[str, Any]]]:
    everything = roster.held.creatures
    if rules is None:
        return everything
    name = find_keyword(rules, everything) or systems.load(rules).name
    return {name: everything.get(name, {})}
