"""Coming and going, and the order."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from roundlog.core.kit import Fighter, Next
from roundlog.core.kit.fighter import welcome
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import numbered, slug
from roundlog.core.referee.agenda import in_turn
from roundlog.core.sheets import lineup, validation
from roundlog.core.words.editing import overridden
from roundlog.core.words.speaking import LIVING, Eligible, Gm, each, once
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import impossible, quoted
from roundlog.projections.combat import Combatant

_ABLE = Eligible(("up",), "Only a fighter who is there, and able, can go.")


@each(cmd.Remove, _ABLE._replace(statuses=LIVING.statuses))
@each(cmd.Flee, _ABLE)
@each(cmd.Surrender, Eligible(("up",), "Only a fighter who is up can surrender."))
def leave(word: cmd.Word, fighter: Fighter[Any], gm: Gm) -> None:
    fighter.become("left")


@each(cmd.Reveal)
def reveal(word: cmd.Reveal, fighter: Fighter[Any], gm: Gm) -> None:
    now = gm.combat.fighters[fighter.id]
    if not (now.hidden or now.secret):
        raise impossible(f"Nothing about {now.name} is kept from the players.", "There is nothing to reveal.")
    gm.scene.emit(ev.Revealed(now.id, secret=now.hidden and now.secret))


@each(cmd.Side, LIVING)
def change_side(word: cmd.Side, fighter: Fighter[Any], gm: Gm) -> None:
    side = Lexicon(gm.scene.sight).sides.get(slug(word.side)) or " ".join(word.side.split())
    if side == fighter.side or not slug(side):
        raise impossible(f"{fighter.name} cannot go over to {quoted(side)}.", "Name another side.")
    gm.scene.emit(ev.SideChanged(fighter.id, side))
    gm.scene.lineup_changed()
    gm.rules.disengage(fighter)


@once(cmd.Rename)
def rename(word: cmd.Rename, gm: Gm) -> None:
    if len(gm.fighters) != 1:
        raise impossible("Only one fighter can be renamed at a time.", "Name one.")
    [fighter], faults = gm.fighters, validation.Faults()
    common = validation.read(lineup.Common, {"name": word.name, "side": "any", "hp": 1}, "", faults)
    faults.refuse("Choose another name.")
    assert common is not None
    others = [each for each in gm.combat.fighters.values() if each.id != fighter.id]
    if common.name == fighter.name or any(slug(common.name) in (each.id, slug(each.name)) for each in others):
        raise impossible(
            f"Someone in this fight is called {quoted(common.name)} already.", "Choose another name."
        )
    gm.scene.emit(ev.Renamed(fighter.id, common.name, fighter.name))


@once(cmd.Join)
def join(word: cmd.Join, gm: Gm) -> Next:
    gm.must_be_running()
    if word.characters:
        return _welcome([_character(each, word.side, gm) for each in word.characters], gm)
    if word.file or not word.fighters:
        raise impossible("No sheets came with that.", "Send their sheets as `fighters`, or use `gm: copy`.")
    sheets = [overridden(sheet, side=word.side, count=word.count) for sheet in word.fighters]
    return _bring_in(sheets, gm, hidden=word.hidden)


@once(cmd.Copy)
def copy(word: cmd.Copy, gm: Gm) -> Next:
    gm.must_be_running()
    sheets = []
    for model in (gm.combat.fighters[fighter.id] for fighter in gm.fighters):
        kept = {key: getattr(model, key) for key in ("name", "side", "dice", "secret", "auto", "hidden")}
        sheets.append(model.sheet | kept | {"hp": model.max_hp, "count": word.count})
    return _bring_in(sheets, gm, hidden=word.hidden)


def _bring_in(sheets: Sequence[Mapping[str, Any]], gm: Gm, *, hidden: bool) -> Next:
    faults, present = validation.Faults(), list(gm.combat.fighters.values())
    written = [_usual_dice(sheet, present) | overridden(sheet, hidden=hidden) for sheet in sheets]
    system = type(gm.rules)
    joining = lineup.recruit(system, written, gm.combat.opened.dice, present, faults, renumber=True)
    faults.refuse()
    for n, event in enumerate(joining):
        if (id := gm.scene.stored_ids.get(event.name)) and id not in gm.combat.fighters:
            joining[n] = replace(event, fighter=id)
    return _welcome(joining, gm)


def _usual_dice(sheet: Mapping[str, Any], present: Sequence[Combatant]) -> dict[str, Any]:
    """Who rolls for a latecomer's kind, or else for their side, or else for all the GM's fighters."""
    others = [each for each in present if not (each.origin or each.sheet.get("hero"))]
    side = [each for each in others if slug(each.side) == slug(str(sheet.get("side", "")))]
    kind = slug(numbered(str(sheet.get("name", "")))[0])
    kin = [each for each in side if slug(numbered(each.name)[0]) == kind]
    modes = {each.dice for each in kin or side or others}
    return {"dice": modes.pop()} if len(modes) == 1 else {}


def _character(written: dict[str, Any], side: str, gm: Gm) -> ev.FighterJoined:
    try:
        event = msgspec.convert(written, ev.FighterJoined)
    except msgspec.ValidationError:
        raise impossible("That is not one of the roster's characters.", "Name one.") from None
    for other in gm.combat.fighters.values():
        if other.id == event.fighter or slug(other.name) == slug(event.name):
            raise impossible(f"{other.name} is in this fight already.", "`gm: revive` brings back the gone.")
    if len(gm.combat.fighters) >= limits.FIGHTERS:
        raise limits.over_limit("The number of fighters", limits.FIGHTERS)
    side = " ".join(side.split()) if slug(side) else event.side
    return replace(event, side=Lexicon(gm.scene.sight).sides.get(slug(side), side))


def _welcome(joining: Sequence[ev.FighterJoined], gm: Gm) -> Next:
    following = []
    for event in joining:
        gm.scene.emit(event)
        gm.scene.lineup_changed()
        following.append(welcome(gm.scene.fighter(event.fighter)))
    return in_turn(following)


@once(cmd.Order)
def reorder(word: cmd.Order, gm: Gm) -> None:
    gm.must_be_running()
    if gm.combat.phase == "initiative":
        raise impossible("This round's order is not settled yet.", "Answer the open prompts first.")

    def placed(fighter: Fighter[Any]) -> str:
        if fighter.id not in gm.combat.order:
            hint = "Name only those who are in the order."
            raise impossible(f"{fighter.name} has no place in this round.", hint)
        return fighter.id

    first = gm.for_each([fighter.id for fighter in gm.fighters], placed)
    if first[0] != gm.combat.turn:
        gm.procedure.turns.put_back()
    gm.scene.emit(ev.OrderSet(tuple(dict.fromkeys([*first, *gm.combat.order]))))


@once(cmd.End)
def end(word: cmd.End, gm: Gm) -> None:
    gm.must_be_running()
    gm.procedure.end(by_gm=True)
