"""What a fight leaves of a character, and what an amendment to an old one would change."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from roundlog.core.kit import durations
from roundlog.core.kit.facts import facts_of
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import vocabulary as ev
from roundlog.events.campaign import Bookmark, State
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import FightRow, Store
from roundlog.projections.campaign.state import Stay
from roundlog.replay.snapshots import Snapshots
from roundlog.replay.timeline import Timeline

Item = TypeVar("Item")


class Aftermath:
    """A fight at one entry, by default its latest."""

    def __init__(
        self, store: Store, row: FightRow, entry: int = 0, snapshots: Snapshots | None = None
    ) -> None:
        self.row = row
        self._timeline = Timeline(store, row.id, snapshots)
        self._record, self.combat, hash = self._timeline.at(entry or max(store.last(row.id)[0], 1))
        self.place = Bookmark(row.uid, self._record.seq, hash)

    @classmethod
    def of(cls, store: Store, uid: str) -> "Aftermath":
        if row := store.fight_with_uid(uid):
            return cls(store, row)
        raise Refusal("damaged_log", "A fight that the roster names is gone.", "Run `roundlog verify`.")

    @property
    def ended(self) -> bool:
        return self.combat.phase == "ended"

    def has_character(self, id: str) -> bool:
        """An undo or a ruling can take back the joining of one who came in mid-fight."""
        fighter = self.combat.fighters.get(id)
        return bool(fighter and fighter.origin and fighter.origin.character)

    def leaves(self, id: str, rules: AnyRules | None, took: State | None) -> State | None:
        """Whoever is no longer in the fight is as they set out, if they did."""
        there = self.has_character(id) if took else id in self.combat.fighters
        return self.state_of(id, rules) if there else took

    def state_of(self, id: str, rules: AnyRules | None) -> State:
        """Without the rules there is no telling which facts last, so all are given."""
        fighter = durations.leaving(rules, self.combat, id)
        facts, status = fighter.facts, fighter.status
        if rules:
            lasting = {name for name, fact in facts_of(rules.fighter_type).items() if fact.lasting}
            facts = {name: value for name, value in facts.items() if name in lasting}
        if status == "left":
            status = "up" if fighter.hp > 0 else rules.fallen if rules else "out"
        return State(
            fighter.hp, fighter.max_hp, fighter.sheet, status, facts, fighter.effects, fighter.own_modifiers
        )


def arriving(fighter: ev.FighterJoined, state: State) -> ev.FighterJoined:
    return replace(fighter, **{field: getattr(state, field) for field in State.__struct_fields__})


def amended(now: State, stay: Stay, left: State, fallen: ev.CombatantStatus) -> State:
    """`now`, had that stay ended in `left`. A full rest since has already made up for HP and supplies."""
    was = stay.left
    max_hp = max(now.max_hp + left.max_hp - was.max_hp, 1)
    hp = min(now.hp + (max_hp - now.max_hp if stay.rested else left.hp - was.hp), max_hp)
    if left.status == "dead" != was.status or (
        was.status != left.status and now.status == was.status != "up"
    ):
        hp, status = min(left.hp, max_hp), left.status
    elif now.status == "dead" or (hp > 0) == (now.hp > 0):
        status = now.status
    else:
        status = "up" if hp > 0 else fallen if left.status == "up" else left.status
    return State(
        hp=max(hp, min(now.hp, left.hp, 0)),
        max_hp=max_hp,
        sheet=_carried(now.sheet, was.sheet, left.sheet, counts=False),
        status=status,
        facts=now.facts if stay.rested else _carried(now.facts, was.facts, left.facts, counts=True),
        conditions=_swapped(now.conditions, was.conditions, left.conditions),
        modifiers=_swapped(now.modifiers, was.modifiers, left.modifiers),
    )


def _carried(now: Mapping[str, Any], was: Mapping[str, Any], left: Mapping[str, Any], *, counts: bool) -> Any:
    """With `counts`, a number moves by as much as it was amended, such as one more shot spent."""
    result = dict(now)
    for key in {**was, **left}:
        values = present, old, new = now.get(key), was.get(key), left.get(key)
        if old == new:
            continue
        if all(isinstance(value, dict) for value in values):
            result[key] = _carried(now[key], was[key], left[key], counts=counts)
        elif counts and present != old and all(type(value) is int for value in values):
            result[key] = min(max(now[key] + left[key] - was[key], 0), max(now[key], was[key], left[key]))
        elif key in left:
            result[key] = new
        else:
            result.pop(key, None)
    return result


def _swapped(now: tuple[Item, ...], was: tuple[Item, ...], left: tuple[Item, ...]) -> tuple[Item, ...]:
    kept = [item for item in now if item in left or item not in was]
    return (*kept, *(item for item in left if item not in was and item not in kept))
