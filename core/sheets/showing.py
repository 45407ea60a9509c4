"""Sheets as they now stand, for those who may see them."""

import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from roundlog.core.language.lexicon import Lexicon
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events.refusal import Refusal
from roundlog.events.vocabulary import FightOpened
from roundlog.projections.descriptions import Figure, StatBlock
from roundlog.projections.sight import Sight


def sheets_of(group: str | None, sight: Sight) -> dict[str, dict[str, Any]]:
    """By id, as a fight file would have them. With no `group`, all that this seat plays."""
    lexicon, fighters = Lexicon(sight), sight.combat.fighters
    named = lexicon.ids if group is None else lexicon.members(lexicon.group([group]))
    own = [fighters[id] for id in named if sight.plays(id)]
    if group is not None and not own:
        raise Refusal("forbidden", "Only the GM and its own player can see a sheet.", "Ask the GM.")
    return {f.id: {"name": f.name, "side": f.side, "hp": f.max_hp, **copy.deepcopy(f.sheet)} for f in own}


def stat_block_of(
    rules: AnyRules, name: str, hp: int, sheet: object, fight: FightOpened | None = None
) -> StatBlock:
    """The rule system's stat block for a sheet, typed or as stored, with the name and full HP filled in."""
    if fight:
        return stat_block_under(rules, name, hp, sheet, fight.options, fight.setup)
    return headed(rules.stat_block(_typed(rules, sheet)), name, hp)


def stat_block_under(
    rules: AnyRules, name: str, hp: int, sheet: object, options: object, setup: object
) -> StatBlock:
    """The same, under some house rules and a fight's own entries."""
    house, own = msgspec.convert(options, rules.options_type), msgspec.convert(setup, rules.setup_type)
    return headed(rules.stat_block_under(_typed(rules, sheet), house, own), name, hp)


def _typed(rules: AnyRules, sheet: object) -> Any:
    kind = rules.fighter_type.sheet_type
    return sheet if isinstance(sheet, kind) else msgspec.convert(sheet, kind)


def headed(block: StatBlock, name: str, hp: int) -> StatBlock:
    return replace(block, name=name, figures=(Figure("HP", str(hp)), *block.figures))


def warnings_about(name: str, sheet: object, rules: AnyRules, options: object, setup: object) -> list[str]:
    """What a stored sheet has that is not played, under some house rules and a fight's own entries."""
    typed = (
        msgspec.convert(sheet, rules.fighter_type.sheet_type),
        msgspec.convert(options, rules.options_type),
        msgspec.convert(setup, rules.setup_type),
    )
    return [f"{name}: {warning}" for warning in rules.warnings(*typed)]
