"""What a GM keeps to build fights from: creatures and effects."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from roundlog.campaign import browsing, sheets
from roundlog.campaign.acts import Act, CampaignAccess
from roundlog.core.language.names import (
    did_you_mean,
    find_keyword,
    key_in,
    keyword,
    listed,
    one_or_more,
    slug,
)
from roundlog.core.sheets import lineup, validation
from roundlog.core.sheets.lineup import rules_named_in
from roundlog.core.words.editing import change
from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.library.arguments import checks_arguments
from roundlog.library.namesakes import FOES
from roundlog.loading import systems
from roundlog.loading.files import read_table
from roundlog.replay.campaign.view import CampaignView, creature_id


class Creature(Struct, frozen=True):
    """One creature of the bestiary."""

    rules: str
    """The rule system that it is for."""
    sheet: dict[str, Any]
    """Its sheet, as a fight file would have it."""
    needed_by: tuple[str, ...]
    """The ids of the kept fights that could not start without it."""


@checks_arguments
class Bestiary(CampaignAccess):
    """A campaign's creatures and effects, which only the GM sees."""

    def systems(self) -> list[str]:
        """The rule systems that it has creatures for."""
        self._gm_only()
        return list(self._view().held.creatures)

    def creatures(
        self, search: str = "", *, rules: str | None = None, type: str = "", challenge: str = ""
    ) -> list[dict[str, Any]]:
        """Their sheets, by name. A search finds names that hold all of its words, the closest first.

        `type` is a creature type, such as `undead`. `challenge` is a rating such as `1/4`, or a range: `2-5`.
        """
        self._gm_only()
        wanted, fits = slug(search), browsing.filter_for(type, challenge)
        found = [
            (name != wanted, not name.startswith(wanted), name, sheet)
            for kept in _shelves(self._view(), rules).values()
            for sheet in filter(fits, kept.values())
            for name in [slug(sheet["name"])]
            if all(word in name for word in wanted.split("-"))
        ]
        return [deepcopy(each[-1]) for each in sorted(found, key=lambda each: each[:-1])]

    def filters(self, *, rules: str | None = None) -> browsing.Filters:
        """The types and challenge ratings that its creatures have, for `creatures` to filter by."""
        self._gm_only()
        shelves = _shelves(self._view(), rules).values()
        return browsing.filters_of([sheet for kept in shelves for sheet in kept.values()])

    def creature(self, name: str, *, rules: str | None = None) -> Creature:
        """One of them, with the kept fights that need it."""
        self._gm_only()
        view = self._view()
        system, id = _find(view, name, rules)
        sheet = view.held.creatures[system][id]
        return Creature(system, deepcopy(sheet), tuple(_needing(view, system, sheet)))

    def add(
        self,
        source: sheets.Source,
        *,
        rules: str,
        name: str = "",
        replace: bool = False,
        id: str | None = None,
    ) -> Act:
        """Keep those in a file, in an upload called `name`, or on some sheets.

        If the bestiary has another creature of any of their names, nothing is kept unless `replace` is given.
        """
        self._gm_only()
        system = systems.load(rules)
        checked, warnings = sheets.read(source, name, system, FOES, "creature", self._view().held)
        new = {slug(common.name): sheets.written(common, sheet) for common, sheet in checked}

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            old = view.held.creatures.get(system.name, {})
            if not replace:
                _check_free([old[id] for id in new if old.get(id, new[id]) != new[id]])
            return [ev.CreaturesKept(system.name, dict(new))]

        return structs.replace(self._write(decide, id, system.name, new, replace), warnings=warnings)

    def fetch_srd(self, *, replace: bool = False, id: str | None = None) -> Act:
        """Download the 334 monsters of the fifth-edition SRD, check the file's hash, and `add` them."""
        from roundlog.importers import srd  # nothing else needs an HTTP client

        self._gm_only()
        return self.add(srd.monsters(), rules="srd5", name=srd.NAME, replace=replace, id=id)

    def edit(
        self,
        name: str,
        changes: Mapping[str, Any],
        *,
        whole: bool = False,
        rules: str | None = None,
        id: str | None = None,
    ) -> Act:
        """Change some fields, such as `{"hp": 70, "actions.club.damage": "3d8"}`. None clears one.

        With `whole`, the `changes` are its whole new sheet. Fights that it is already in keep it as it was.
        """
        return self._vary(name, changes, rules, id, whole=whole, keep_original=False)

    def copy(
        self,
        name: str,
        to: str,
        changes: Mapping[str, Any] | None = None,
        *,
        rules: str | None = None,
        id: str | None = None,
    ) -> Act:
        """Make a variant under a new name, with `changes` as for `edit`."""
        return self._vary(name, {**(changes or {}), "name": to}, rules, id, whole=False, keep_original=True)

    def remove(self, names: Iterable[str], *, rules: str | None = None, id: str | None = None) -> Act:
        """Fights that a creature is already in keep it. The act warns of each kept fight that needs it."""
        names, warnings = one_or_more(names), list[str]()

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            shelves = _shelves(view, rules)
            everything = {id: sheet for kept in shelves.values() for id, sheet in kept.items()}
            ids = dict.fromkeys(creature_id(everything, name, "The bestiary") for name in names or [""])
            gone = {system: [id for id in ids if id in kept] for system, kept in shelves.items()}
            warnings.extend(
                w for s, own in gone.items() for id in own for w in _losing(view, s, shelves[s][id])
            )
            return [ev.CreaturesKept(system, dict.fromkeys(own)) for system, own in gone.items() if own]

        return structs.replace(self._write(decide, id, "remove", names, rules), warnings=tuple(warnings))

    def effects(self) -> dict[str, dict[str, Any]]:
        """Those that every fight of the campaign knows, unless its file defines one of the same name."""
        self._gm_only()
        return deepcopy(self._view().held.effects)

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
                    hint = f"{did_you_mean(name, known)}Look at the campaign's effects."
                    raise impossible(f"The campaign has no effect {quoted(name)}.", hint)
                changes[found] = None
            changes |= {find_keyword(name, known) or name: effect for name, effect in checked.items()}
            return [ev.EffectsDefined(changes)]

        return self._write(decide, id, "define", written)

    def _vary(
        self,
        name: str,
        changes: Mapping[str, Any],
        rules: str | None,
        id: str | None,
        *,
        whole: bool,
        keep_original: bool,
    ) -> Act:
        warnings: list[str] = []

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            system, old_id = _find(view, name, rules)
            kept = view.held.creatures[system]
            written = changes if whole else _changed(kept[old_id], changes, system)
            [(common, own)], _ = sheets.read([written], "", systems.load(system), FOES, "creature")
            new_id, sheet = slug(common.name), sheets.written(common, own)
            if new_id in kept and (keep_original or new_id != old_id):
                message = f"The bestiary already has {kept[new_id]['name']}."
                raise Refusal("name_taken", message, "Choose another name.")
            if sheet == kept.get(new_id):
                raise impossible("That changes nothing.", "Give a field and its new value.")
            if keep_original or new_id == old_id:
                return [ev.CreaturesKept(system, {new_id: sheet})]
            warnings.extend(_losing(view, system, kept[old_id]))
            return [ev.CreaturesKept(system, {old_id: None, new_id: sheet})]

        act = self._write(decide, id, "vary", name, changes, rules, whole, keep_original)
        return structs.replace(act, warnings=tuple(warnings))


def _changed(sheet: dict[str, Any], changes: Mapping[str, Any], system: str) -> dict[str, Any]:
    written = deepcopy(sheet)
    for key, value in changes.items():
        change(written, key, value, systems.load(system))
    return {key: value for key, value in written.items() if value is not None}


def _check_free(namesakes: list[dict[str, Any]]) -> None:
    if namesakes:
        message = f"The bestiary already has {listed((each['name'] for each in namesakes), 'and')}."
        raise Refusal("name_taken", message, "Nothing was kept. Choose another name, or ask to replace it.")


def _find(view: CampaignView, name: str, rules: str | None) -> tuple[str, str]:
    """A creature's rule system and id."""
    shelves = _shelves(view, rules)
    id = creature_id(
        {id: sheet for kept in shelves.values() for id, sheet in kept.items()}, name, "The bestiary"
    )
    having = [system for system, kept in shelves.items() if id in kept]
    if len(having) > 1:
        message = f"The bestiary has {quoted(name)} for {listed(having, 'and')}."
        raise Refusal("ambiguous_name", message, "Name the rule system.")
    return having[0], id


def _needing(view: CampaignView, rules: str, creature: dict[str, Any]) -> list[str]:
    """The kept fights that take a sheet `from` it, or whose script has it join."""
    name = slug(creature["name"])

    def needs(file: dict[str, Any]) -> bool:
        taken = [str(sheet.get(key_in(sheet, "from"))) for sheet in file.get(key_in(file, "fighters"), ())]
        script = str(file.get(key_in(file, "script"), "")).splitlines()
        joins = any(f"{slug(line)}-".startswith(f"gm-join-{name}-") for line in script)
        return keyword(rules_named_in(file)) == keyword(rules) and (joins or name in map(slug, taken))

    return [id for id, plan in view.held.plans.items() if not plan.fight and needs(plan.file)]


def _losing(view: CampaignView, rules: str, creature: dict[str, Any]) -> list[str]:
    return [
        f"The kept fight {plan} needs {creature['name']}, and cannot start without it. Undo brings it back."
        for plan in _needing(view, rules, creature)
    ]


def _shelves(roster: CampaignView, rules: str | None) -> dict[str, dict[str, dict[str, Any]]]:
    everything = roster.held.creatures
    if rules is None:
        return everything
    name = find_keyword(rules, everything) or systems.load(rules).name
    return {name: everything.get(name, {})}
