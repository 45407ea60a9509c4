"""Effects that are on a fighter: putting one on, reading it and ending it."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypedDict, TypeVar

from msgspec.structs import replace

from roundlog.core.kit.effects import Effect, read_change, roll_purposes
from roundlog.core.language.names import find_keyword
from roundlog.events import vocabulary as ev

if TYPE_CHECKING:
    from roundlog.core.kit.fighter import Fighter
    from roundlog.core.kit.scene import Scene

F = TypeVar("F", bound="Fighter[Any]")
T = TypeVar("T")

HOUR = 3600  # seconds. An effect that lasts this long outlasts its fight.
SUMMONED = "summoned"  # the id of the effect that keeps a summoned fighter in the fight


class Until(NamedTuple):
    """The start, or the `end`, of a fighter's `nth` next turn. A turn in progress is not counted."""

    fighter: "Fighter[Any]"
    nth: int = 1
    end: bool = False


class Terms(TypedDict, total=False):
    """How an effect is put on. Whatever is left out comes from the `Effect` of its name, if there is one."""

    source: "Fighter[Any] | None"
    cause: str
    parent: "ActiveEffect[Any] | None"
    gives: Sequence[str]
    changes: Mapping[str, int | str]
    until: "Until | Fighter[Any] | None"
    rounds: int | None
    turns: int | None
    turns_of: "Fighter[Any] | None"
    hurt: int | str
    kind: str
    heal: int | str
    skip: bool | None
    ends_on_damage: bool | None
    lasting: bool | None
    data: object


class ActiveEffect(Generic[F]):
    """One casting's or one hit's mark on one fighter. A step or a fact keeps its `id`, not the object."""

    __slots__ = ("_data", "_stored", "bearer", "id", "name")

    def __init__(self, bearer: F, stored: ev.Condition) -> None:
        self.bearer = bearer
        self.id = f"{bearer.id}/{stored.id}"
        self.name = stored.name
        self._stored = stored
        self._data: tuple[object, Any] = None, None

    def __repr__(self) -> str:
        return f"<ActiveEffect {self.id}>"

    @property
    def source(self) -> F | None:
        source: Any = self._stored.source and self.bearer._scene.fighter(self._stored.source)
        return source or None

    @property
    def cause(self) -> str:
        return self._stored.cause

    @property
    def gives(self) -> tuple[str, ...]:
        """The conditions that it gives, apart from its own name."""
        return self._stored.gives

    @property
    def turns(self) -> int | None:
        """How many of the turns that it counts are still to begin."""
        return self._stored.turns

    @property
    def hurts(self) -> bool:
        """Whether it was put on with a `hurt` for each of its bearer's turns."""
        return bool(self._stored.hurt)

    @property
    def modified(self) -> list[str]:
        """Those of its conditions that bring modifiers, as one that a fight file defines may."""
        return [each.name for each in self._stored.modifiers]

    @property
    def live(self) -> bool:
        return self._now() is not None

    @property
    def parent(self) -> "ActiveEffect[F] | None":
        return find(self.bearer._scene, self._stored.parent)

    @property
    def children(self) -> list[Self]:
        scene = self.bearer._scene
        return [
            type(self)(scene.fighter(bearer.id), each)  # type: ignore[arg-type]  # a fight has one type of fighter
            for bearer in scene.combat.fighters.values()
            for each in bearer.effects
            if each.parent == self.id
        ]

    def data(self, kind: type[T]) -> T | None:
        """The rule system's own data. An effect that the GM put on has none."""
        if self._data[0] is not kind and self._stored.data is not None:
            self._data = kind, self.bearer._scene.typed(self._stored.data, kind)
        data: T | None = self._data[1]
        return data

    def set_data(self, data: object) -> None:
        self._change(data=self.bearer._scene.stored(data))

    def set_skip(self, skip: bool) -> None:
        """Say whether it costs its bearer their turns from now on."""
        self._change(skip=skip)

    def stop_giving(self, name: str) -> None:
        """Take away one of the conditions that it gives, and leave the rest of it.

        If that is its own name, it goes by the next condition's. With no other, it ends.
        """
        if not (now := self._now()):
            return
        if not (rest := [each for each in now.names if each != name]):
            self.end()
            return
        self.name, modifiers = rest[0], tuple([m for m in now.modifiers if m.name != name])
        self._change(name=rest[0], gives=tuple(rest[1:]), modifiers=modifiers)

    def count_this_turn(self) -> None:
        """Make the turn in progress the first of its `turns`, though it was put on after that opened."""
        scene = self.bearer._scene
        if (now := self._now()) and now.turns and now.ticked != scene.combat.round:
            scene.emit(ev.ConditionTicked(self.bearer.id, now.name, now.turns - 1, now.id))

    def attach(self, parent: "ActiveEffect[Any] | None", *, cause: str) -> None:
        """Give it a cause and perhaps a parent, where `Rules.migrate` finds one that had neither."""
        self._change(cause=cause, parent=parent.id if parent else self._stored.parent)

    def end(self) -> None:
        """End it, and every effect that depends on it."""
        if (stored := self._now()) is None:
            return
        bearer, scene = self.bearer, self.bearer._scene
        others = [each for each in scene.combat.fighters[bearer.id].effects if each is not stored]
        still = tuple([name for name in stored.names if any(name in each.names for each in others)])
        scene.emit(ev.ConditionRemoved(bearer.id, stored.name, stored.id, stored.gives, still, stored.cause))
        for child in self.children:
            child.end()
        scene.play_next(scene.rules.condition_ended(ActiveEffect(bearer, stored)))
        if stored.id == SUMMONED and bearer.summoner and bearer.status != "dead":
            bearer.become("left")

    def _now(self) -> ev.Condition | None:
        return _borne(self.bearer, self._stored.id)

    def _change(self, **fields: Any) -> None:
        if (now := self._now()) and (changed := replace(now, **fields)) != now:
            self._stored, self._data = changed, (None, None)
            self.bearer._scene.emit(ev.ConditionChanged(self.bearer.id, changed))


def find(scene: "Scene", id: str) -> ActiveEffect[Any] | None:
    bearer = id.partition("/")[0]
    if bearer not in scene.combat.fighters:
        return None
    return next((effect for effect in scene.fighter(bearer).effects if effect.id == id), None)


def new_id(bearer: "Fighter[Any]", name: str, source: "Fighter[Any] | None") -> str:
    """An id says who made the effect and in which action, so playing that action again gives the same id."""
    combat = bearer._scene.combat
    made = f"{name}@{source.id if source else ''}#{combat.round}.{combat.turn or ''}.{combat.deeds}"
    return next(id for nth in count(1) if not _borne(bearer, id := f"{made}.{nth}"))


def put_on(bearer: F, id: str, name: str, terms: Terms) -> ActiveEffect[F] | None:
    """Put on an effect, in place of any that has its id. None if the bearer is immune to it."""
    scene, source, parent = bearer._scene, terms.get("source"), terms.get("parent")
    if unknown := terms.keys() - Terms.__optional_keys__:
        raise TypeError(f"an effect takes no {min(unknown)}")
    if (parent and not parent.live) or _is_immune(bearer, name):
        return None
    given = dict.fromkeys(terms.get("gives", ()))
    gives = tuple([each for each in given if each != name and not _is_immune(bearer, each)])
    if given and not gives and name not in given:
        return None
    defined = {each: found for each in (name, *gives) if (found := _definition(scene, each))}
    changes = [(each, effect.changes) for each, effect in defined.items()] + [
        (name, terms.get("changes", {}))
    ]

    def said(field: str, default: Any = "") -> Any:
        if (value := terms.get(field)) is False or value:
            return value
        return next(filter(None, [getattr(effect, field) for effect in defined.values()]), default)

    stored = ev.Condition(
        name,
        source=source.id if source else None,
        hurt=str(said("hurt")),
        kind=said("kind"),
        heal=str(said("heal")),
        skip=said("skip", False),
        data=None if (data := terms.get("data")) is None else scene.stored(data),
        id=id,
        cause=terms.get("cause", ""),
        parent=parent.id if parent else "",
        gives=gives,
        modifiers=tuple([_modifier(bearer, each, *change) for each, of in changes for change in of.items()]),
        ends_on_damage=said("ends_on_damage", False),
    )
    stored = _timed(stored, bearer, terms, defined[name].turns if name in defined else None)
    scene.emit(ev.ConditionAdded(bearer.id, stored))
    effect = ActiveEffect(bearer, stored)
    scene.play_next(scene.rules.condition_added(effect))
    return effect


def rounds_in_an_hour(scene: "Scene") -> int | None:
    return HOUR // seconds if (seconds := scene.rules.round_seconds) else None


def _timed(
    effect: ev.Condition, bearer: "Fighter[Any]", terms: Terms, usual_turns: int | None
) -> ev.Condition:
    scene, combat = bearer._scene, bearer._scene.combat
    until, rounds, turns_of = terms.get("until"), terms.get("rounds"), terms.get("turns_of")
    turns = terms.get("turns") or (None if rounds or until else usual_turns)
    old = _borne(bearer, effect.id)
    ticked = old.ticked if old else None  # renewing an effect does not make it tick twice in a round
    if turns and ticked == combat.round and scene.is_about_to_act((turns_of or bearer).id):
        turns -= 1  # the turn that it has just ticked for is the first of the new ones
    if until is not None and not isinstance(until, Until):
        until = Until(until)
    if until and (until.nth > 1 or until.end):
        clock = until.fighter.id
        is_yet_to_act = (
            clock in combat.to_come and clock not in combat.resuming and not scene.rules.simultaneous
        )
        rounds = until.nth - is_yet_to_act
    length = until.nth if until else rounds or turns
    if (lasting := terms.get("lasting")) is None:
        hour, parent = rounds_in_an_hour(scene), terms.get("parent")
        lasting = bool(hour and length >= hour) if length else bool(parent and parent._stored.lasting)
    return replace(
        effect,
        until_round=None if rounds is None else combat.round + rounds,
        until_turn=until.fighter.id if until else None,
        at_end=bool(until and until.end),
        turns=turns,
        turns_of=turns_of.id if turns_of and turns_of is not bearer else None,
        ticked=ticked,
        lasting=lasting,
    )


def _borne(bearer: "Fighter[Any]", id: str) -> ev.Condition | None:
    return next((each for each in bearer._scene.combat.fighters[bearer.id].effects if each.id == id), None)


def _is_immune(bearer: "Fighter[Any]", name: str) -> bool:
    if immune := bearer._scene.rules.is_immune(bearer, name):
        bearer.remark(f"is immune to being {name}")
    return immune


def _definition(scene: "Scene", name: str) -> Effect | None:
    return scene.effects.get(name) or scene.effects.get(find_keyword(name, scene.effects) or "")


def _modifier(bearer: "Fighter[Any]", name: str, kind: str, how: int | str) -> ev.Modifier:
    rules = bearer._scene.rules
    purpose = find_keyword(kind, roll_purposes(rules, bearer)) or kind
    return ev.Modifier(name, purpose, during=name, **read_change(str(how), rules.modifier_tags))
