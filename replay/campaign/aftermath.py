"""What a fight leaves of a character."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from roundlog.core.kit import durations
from roundlog.core.language.names import listed, slug
from roundlog.core.referee.binding import find_fighter
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import vocabulary as ev
from roundlog.events.campaign import Bookmark, State
from roundlog.events.refusal import Refusal, impossible, quoted
from roundlog.events.stores.contract import FightRow, Store
from roundlog.projections.combat import Combatant
from roundlog.projections.sight import GM, Sight
from roundlog.replay.snapshots import Snapshots
from roundlog.replay.timeline import Timeline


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
        raise Refusal("damaged_log", "A fight that the roster names is gone.", "Verify the log.")

    @property
    def ended(self) -> bool:
        return self.combat.phase == "ended"

    @property
    def is_half_replayed(self) -> bool:
        """A ruling waits for an answer and holds later play, so this is not how the fight leaves anyone."""
        return bool(self.combat.carry) and not self.ended

    @property
    def at(self) -> str:
        """When that entry was written."""
        return self._timeline.entry(self.place.entry).at

    def has_character(self, id: str) -> bool:
        """An undo or a ruling can take back the joining of one who came in mid-fight."""
        fighter = self.combat.fighters.get(id)
        return bool(fighter and fighter.origin and fighter.origin.character)

    def leaves(self, id: str, rules: AnyRules | None, took: State | None) -> State | None:
        """Whoever is no longer in the fight is as they set out, if they did."""
        there = self.has_character(id) if took else id in self.combat.fighters
        return self.state_of(id, rules) if there else took

    def turns(self, id: str, facts: Collection[str]) -> Iterator[tuple[int, ev.FactSet]]:
        """Each change to those facts of a fighter's, in order, with the HP that they had just then."""
        hp = 0
        for entry in reversed(list(self._timeline.line(self._record.head))):
            for event in entry.events:
                if isinstance(event, ev.FighterJoined | ev.HpChanged) and event.fighter == id:
                    hp = event.hp
                elif isinstance(event, ev.FactSet) and event.fighter == id and event.key in facts:
                    yield hp, event

    def survivors(self, names: tuple[str, ...], side: str | None) -> list[Combatant]:
        """Those named, or what is left of a side, or else of its winners."""
        combat, fight = self.combat, self.row.id
        everyone = [each for each in combat.fighters.values() if names or not each.summoner]
        if names:
            ids = {find_fighter(name, Sight(GM, combat)) for name in names}
            if dead := [each.name for each in everyone if each.id in ids and each.status == "dead"]:
                raise impossible(
                    f"{listed(dead, 'and')} did not survive.", "Leave them out, or revive them there."
                )
            return [each for each in everyone if each.id in ids]
        if not (side := side or combat.winner):
            raise impossible(f"{fight} has no winner.", "Name a side, or the fighters.")
        left = [
            each for each in everyone if slug(each.side) == slug(side) and each.status not in ("dead", "left")
        ]
        if not left:
            sides = listed(dict.fromkeys(each.side for each in everyone))
            raise impossible(
                f"Nobody of {quoted(side)} is left in {fight}.", f"Name {sides}, or the fighters."
            )
        return left

    def state_of(self, id: str, rules: AnyRules | None) -> State:
        """Without the rules there is no telling which facts last, so all are given."""
        fighter = durations.leaving(rules, self.combat, id)
        facts, status = fighter.facts, fighter.status
        if status == "left":
            status = "up" if fighter.hp > 0 else rules.fallen if rules else "out"
        temp_hp = fighter.temp_hp if rules and rules.temp_hp_lasts and status != "dead" else 0
        return State(
            fighter.hp,
            fighter.max_hp,
            fighter.sheet,
            status,
            facts,
            fighter.effects,
            fighter.own_modifiers,
            temp_hp,
        )


def arriving(fighter: ev.FighterJoined, state: State) -> ev.FighterJoined:
    return replace(fighter, **{field: getattr(state, field) for field in State.__struct_fields__})
