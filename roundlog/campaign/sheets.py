"""Checked sheets, from whatever a caller has."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from roundlog import importers
from roundlog.core.language.names import keyword, slug
from roundlog.core.sheets import lineup, validation
from roundlog.core.sheets.showing import warnings_about
from roundlog.events.refusal import Refusal
from roundlog.projections.campaign.state import CampaignState

Source = str | os.PathLike[str] | bytes | Iterable[Mapping[str, Any]]


class Checked(NamedTuple):
    common: lineup.Common
    sheet: dict[str, Any]  # the rule system's own fields


def read(
    source: Source, name: str, rules: lineup.AnyRules, side: str, kind: str, held: CampaignState | None = None
) -> tuple[list[Checked], tuple[str, ...]]:
    """All of them, and the reader's warnings. `side` is for those that name none.

    Of a file with both characters and creatures, only those of this `kind` are taken.
    """
    if isinstance(source, str | os.PathLike | bytes):
        found = importers.read_sheets(source, name, rules=rules.name)
    elif isinstance(source, Mapping):
        raise Refusal(
            "bad_usage", "Sheets come in a list, and that is a dict.", "For one sheet, pass `[sheet]`."
        )
    else:
        found = [importers.Imported(dict(sheet), f"fighter {n}", ()) for n, sheet in enumerate(source, 1)]
    warnings = []
    if (wanted := [each for each in found if each.kind == kind]) and len(wanted) < len(found):
        warnings.append(
            f"Only its {kind}s are taken, which leaves out {len(found) - len(wanted)} of {len(found)}."
        )
        found = wanted
    defaults: dict[str, object] = {
        "side": side,
        **(rules.party_defaults if kind == "character" else {}),
    }
    faults, checked, taken = validation.Faults(), [], set()
    for each in found:
        given = {keyword(str(key)) for key in each.sheet}
        unsaid = {key: value for key, value in defaults.items() if keyword(key) not in given}
        if kind == "character" and each.secret_by_default:
            unsaid["secret"] = False
        common, sheet = lineup.read_sheet(rules, each.sheet | unsaid, each.place, faults)
        if common is not None and sheet is not None:
            if slug(common.name) in taken:
                faults.add(each.place, f"{common.name} is there twice. Rename one.")
            taken.add(slug(common.name))
            checked.append(Checked(common, validation.plain(sheet)))
    if not found:
        faults.add("fighters", "there are none.")
    faults.refuse()
    options, own = (
        (held.house_rules.get(rules.name, {}), held.homebrew.get(rules.name, {})) if held else ({}, {})
    )
    warnings += [
        said for common, sheet in checked for said in warnings_about(common.name, sheet, rules, options, own)
    ]
    return checked, (*warnings, *[warning for each in found for warning in each.warnings])


def written(common: lineup.Common, sheet: Mapping[str, Any]) -> dict[str, Any]:
    """As a fight file would have it."""
    given = {key: value for key, value in validation.plain(common).items() if value}
    return given | {key: value for key, value in sheet.items() if value is not None}
