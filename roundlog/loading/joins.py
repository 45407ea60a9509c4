"""The GM's `join`, completed from the file, character or creature that it names."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from roundlog.core.language.names import numbered, slug
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events.refusal import Refusal
from roundlog.events.vocabulary import FightOpened
from roundlog.loading import systems
from roundlog.loading.shelf import Shelf, names_a_file
from roundlog.projections.combat import Combatant
from roundlog.replay.campaign.view import CampaignView, as_written


def with_sheets(join: cmd.Join, folder: Path, rules: AnyRules) -> cmd.Join:
    """A join that names a file, with that file's sheets in place of its name."""
    shelf = Shelf(folder, rules)
    sheets = [shelf.sheet_in(join.file, join.name)] if join.name else shelf.sheets_in(join.file)
    return replace(join, file="", name="", fighters=tuple(sheets))


def from_the_roster(
    join: cmd.Join, folder: Path | None, opened: FightOpened, roster: CampaignView
) -> cmd.Join | None:
    """A join that names one of the campaign's characters where there is no such file, as they now stand."""
    wanted = slug(f"{join.file} {join.name}")
    ids = [each.id for each in roster.held.members.values() if wanted in (each.id, slug(each.name))]
    if join.characters:
        ids = [str(each.get("fighter")) for each in join.characters]
    elif not ids or names_a_file(join.file, folder):
        return None
    if join.count or join.hidden or join.fighters:
        message = "A character joins alone, and as the roster has them."
        raise Refusal("not_possible", message, "Give only their name, and a side if they need another.")
    characters = roster.party(ids, opened.dice, systems.load(opened.rules))
    return replace(join, file="", name="", characters=tuple(map(as_written, characters)))


def from_the_bestiary(
    join: cmd.Join, folder: Path | None, rules: AnyRules, roster: CampaignView, present: Collection[Combatant]
) -> cmd.Join | None:
    """A join that names one of the campaign's creatures where there is no such file, with its sheet."""
    name = f"{join.file} {join.name}".strip()
    if not roster.held.creatures or names_a_file(join.file, folder):
        return None
    sheet = roster.creature(name, rules)
    return replace(join, file="", name="", fighters=(sheet,), side=join.side or _side_for(sheet, present))


def _side_for(creature: Mapping[str, Any], present: Collection[Combatant]) -> str:
    """The side that its kind is on, or else the only one against the party. Empty leaves it its own."""
    kind = slug(creature["name"])
    if kin := [each for each in present if slug(numbered(each.name)[0]) == kind]:
        return kin[0].side
    sides = {each.side for each in present}
    foes = sides - {each.side for each in present if each.origin or each.sheet.get("hero")}
    return foes.pop() if len(foes) == 1 and creature.get("side") not in sides else ""
