"""A fighter, as rule code sees one."""

from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, Unpack, cast, get_args

from msgspec import convert, json
from msgspec.structs import replace

from roundlog.core.kit.active import SUMMONED, ActiveEffect, Terms, new_id, put_on
from roundlog.core.kit.effects import ANY_ROLL as ANY_ROLL
from roundlog.core.kit.effects import DEFENCE
from roundlog.core.kit.facts import HasFacts, remembered
from roundlog.core.kit.fields import Fields
from roundlog.core.kit.health import HpChange
from roundlog.core.kit.options import Targets
from roundlog.core.kit.scene import Scene
from roundlog.core.language.names import slug
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.happenings import AnyHappening

if TYPE_CHECKING:
    from roundlog.core.kit.steps import Next

S = TypeVar("S", bound=Fields)
_STATUSES = get_args(ev.CombatantStatus)
_HAPPENINGS = frozenset(get_args(AnyHappening))  # a log can store no others
_UNNAMED = "GM"  # modifiers that nobody named add up


class Fighter(HasFacts, Generic[S]):
    """Subclass it with your sheet's type, and add your facts. There is one object for each fighter."""

    sheet_type: ClassVar[type[Fields]] = Fields
    rules: Any

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            cls.sheet_type = next(iter(get_args(base)), cls.sheet_type)

    def __init__(self, scene: Scene, id: str) -> None:
        super().__init__(scene, id)
        self.id = id
        self.rules = scene.rules
        self._sheet: tuple[object, Any] = None, None
        self._effects: tuple[object, tuple[ActiveEffect[Any], ...]] = (), ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    @property
    def name(self) -> str:
        return self._scene.combat.fighters[self.id].name

    @remembered
    def side(self) -> str:
        return self._scene.combat.fighters[self.id].side

    @property
    def hp(self) -> int:
        return self._scene.combat.fighters[self.id].hp

    @property
    def max_hp(self) -> int:
        return self._scene.combat.fighters[self.id].max_hp

    @property
    def temp_hp(self) -> int:
        return self._scene.combat.fighters[self.id].temp_hp

    @property
    def status(self) -> ev.CombatantStatus:
        return self._scene.combat.fighters[self.id].status

    @property
    def gives_totals(self) -> bool:
        """Whether their rolls are given by result, so that several can be asked for as one."""
        return self._scene.combat.fighters[self.id].dice == "totals"

    @property
    def always(self) -> tuple[str, ...]:
        """Their standing answers."""
        return self._scene.combat.fighters[self.id].always

    @property
    def secret(self) -> bool:
        """Whether the players are kept from their sheet's numbers."""
        return self._scene.combat.fighters[self.id].secret

    @property
    def up(self) -> bool:
        return self._scene.combat.fighters[self.id].status == "up"

    @property
    def conditions(self) -> list[str]:
        held = self._scene.combat.fighters[self.id].conditions
        return [condition.name for condition in held] if held else []

    @property
    def effects(self) -> tuple[ActiveEffect[Self], ...]:
        """Oldest first."""
        stored = self._scene.combat.fighters[self.id].effects
        if stored is not self._effects[0]:
            known = {id(each._stored): each for each in self._effects[1]}
            self._effects = (
                stored,
                tuple([known.get(id(each)) or ActiveEffect(self, each) for each in stored]),
            )
        return self._effects[1]

    def condition(self, name: str) -> ActiveEffect[Self] | None:
        """The newest effect that gives a condition."""
        for effect in reversed(self.effects):
            if effect.name == name or name in effect.gives:
                return effect
        return None

    @property
    def original(self) -> Self:
        """The first of this fighter's numbered copies who is up, which may be themself."""
        return self._scene.original_of(self.id)  # type: ignore[return-value]  # a fight has one type of fighter

    @remembered
    def sheet(self) -> S:
        """A subclass may override it, to add what follows from the sheet as it is `written`."""
        return self.written

    @remembered
    def written(self) -> S:
        stored = self._scene.combat.fighters[self.id].sheet
        if stored is not self._sheet[0]:
            self._sheet = stored, _sheet_from(json.encode(stored), self.sheet_type)
        sheet: S = self._sheet[1]
        return sheet

    def foes(self, *statuses: ev.CombatantStatus) -> Targets[Self]:
        """Fighters of other sides who are `up`, or who have one of these statuses."""
        return self._targets("foes", statuses or ("up",))

    def allies(self, *statuses: ev.CombatantStatus) -> Targets[Self]:
        """The others of this side who are `up`, or who have one of these statuses."""
        return self._targets("allies", statuses or ("up",))

    def anyone(self, *statuses: ev.CombatantStatus) -> Targets[Self]:
        """Everyone, this fighter too, who is neither dead nor gone; or who has one of these statuses."""
        return self._targets("all", statuses or ("up", "coma", "stable", "out"))

    def the_fallen(self) -> Targets[Self]:
        """Those of any side who are down, and neither dead nor gone."""
        return self.anyone("coma", "stable", "out")

    def alone(self) -> Targets[Self]:
        """Just this fighter, as an option's only legal target."""
        return Targets(f"only:{self.id}", {self.id: self})

    def _targets(self, kind: str, statuses: tuple[ev.CombatantStatus, ...]) -> Targets[Self]:
        target_lists, mine = self._scene.target_lists, (self.id, kind, statuses)
        if (targets := target_lists.get(mine)) is None:
            shared = self._scene.targets(self.side, "side" if kind == "allies" else kind, statuses)
            targets = target_lists[mine] = shared.without(self) if kind == "allies" else shared
        return targets

    def resolve_attack(
        self,
        target: "Fighter[Any]",
        verb: str,
        *,
        hit: bool,
        against: str = "",
        number: int | None = None,
        defended: bool = False,
        weapon: str = "",
        critical: bool = False,
        why: str = "",
        plus: int = 0,
    ) -> None:
        """Record how an attack came out. `defended` means that the target tried to stop it.

        `why` is what settled it in place of the numbers, such as `"natural 1"`. `plus` is what was added
        to the total after the roll.
        """
        if not (scene := self._scene).recording:
            return
        roll = scene.combat.attacks.get(self.id) if scene.combat.has_guards else None
        guards = roll.guards if roll else ()
        if guards and number is not None:
            number += sum([each.value for each in guards])
        terms = against, number, defended, guards, weapon, critical, why, plus
        scene.emit(ev.AttackResolved(self.id, target.id, verb, hit, *terms))

    def wound(
        self,
        damage: int,
        *,
        by: "Fighter[Any] | None" = None,
        working: str = "",
        kind: str = "",
        tags: tuple[str, ...] = (),
    ) -> "Next":
        """Take damage, never below zero. Return the result from your step: it is what must follow."""
        return self._scene.rules.change_hp(self, HpChange(max(damage, 0), False, by, kind, working, tags))

    def heal(self, amount: int, *, by: "Fighter[Any] | None" = None, working: str = "") -> "Next":
        """Gain HP, up to full. Return the result from your step."""
        return self._scene.rules.change_hp(self, HpChange(amount, True, by, working=working))

    def give_temp_hp(self, amount: int) -> None:
        """Gain temporary HP, which all damage takes first. The larger amount stands."""
        self._scene.emit(ev.TempHpSet(self.id, max(amount, self._scene.combat.fighters[self.id].temp_hp)))

    def lose_temp_hp(self) -> None:
        """Lose all temporary HP, as when whatever lent them ends."""
        self._scene.emit(ev.TempHpSet(self.id, 0))

    def set_hp(self, hp: int | None = None, *, max_hp: int | None = None, working: str = "") -> None:
        """Set HP or full HP outright, as a change of shape does. It is neither damage nor healing."""
        now = self._scene.combat.fighters[self.id]
        full = now.max_hp if max_hp is None else max(max_hp, 1)
        if full != now.max_hp:
            self._scene.emit(ev.SheetEdited(self.id, now.sheet, full))
        if (hp := min(now.hp if hp is None else hp, full)) != now.hp:
            self._scene.emit(ev.HpChanged(self.id, hp - now.hp, hp, working=working, outright=True))

    def summon(
        self,
        name: str,
        hp: int,
        sheet: S,
        *,
        during: ActiveEffect[Any] | None = None,
        side: str | None = None,
    ) -> Self:
        """Bring in a fighter whom this one controls, for good or `during` an effect."""
        scene, me = self._scene, self._scene.combat.fighters[self.id]
        if len(scene.combat.fighters) >= limits.FIGHTERS:
            raise limits.over_limit("The number of fighters", limits.FIGHTERS)
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        name = next(each for each in names if slug(each) not in scene.combat.fighters)
        who = slug(name), name, side or me.side, hp, hp, scene.stored(sheet)
        scene.emit(ev.FighterJoined(*who, me.dice, me.hidden, me.secret, me.auto, summoner=me.id))
        scene.lineup_changed()
        summoned: Any = scene.fighter(slug(name))
        if during:
            put_on(summoned, SUMMONED, SUMMONED, {"source": self, "cause": during.name, "parent": during})
        scene.play_next(welcome(summoned))
        return cast(Self, summoned)

    @property
    def summoner(self) -> Self | None:
        id = self._scene.combat.fighters[self.id].summoner
        return cast(Self, self._scene.fighter(id)) if id else None

    def take_fact(self, name: str) -> Any:
        """Forget a fact and give it as it was stored, for `Rules.migrate`."""
        if (stored := self._scene.combat.fighters[self.id].facts.get(name)) is not None:
            self._scene.emit(ev.FactSet(name, None, self.id))
            vars(self).pop(name, None)
        return stored

    def become(self, status: ev.CombatantStatus) -> None:
        if status not in _STATUSES:
            raise ValueError(f"{status!r} is not a status: use one of {', '.join(_STATUSES)}")
        if status != (was := self.status):
            self._scene.emit(ev.StatusChanged(self.id, status))
            self._scene.lineup_changed()
            if status != "up":
                self._scene.rules.disengage(self)
            if was == "dead" and status != "left":
                self._scene.rules.revived(self)

    def add_effect(self, name: str, **terms: Unpack[Terms]) -> ActiveEffect[Self] | None:
        """Put on a new effect, beside any others of its name. None if this fighter is immune to it."""
        return put_on(self, new_id(self, name, terms.get("source")), name, terms)

    def add_condition(self, name: str, **terms: Unpack[Terms]) -> ActiveEffect[Self] | None:
        """As `add_effect`, but it renews the one that the same source put on in this way."""
        source = terms.get("source")
        return put_on(self, f"{name}@{source.id if source else ''}", name, terms)

    def remove_condition(self, name: str) -> None:
        """End every effect that gives a condition."""
        for effect in self.effects:
            if effect.name == name or name in effect.gives:
                effect.end()

    def add_modifier(
        self,
        name: str,
        purpose: str,
        *,
        plus: int = 0,
        dice: str = "",
        steps: int = 0,
        tag: str = "",
        during: str = "",
    ) -> None:
        """Change the next roll of a kind, or all of them `during` a condition. The same name renews."""
        held = self._scene.combat.fighters[self.id].own_modifiers
        if name != _UNNAMED:
            held = tuple([m for m in held if (m.name.casefold(), m.purpose) != (name.casefold(), purpose)])
        signed = dice if dice[:1] in "+-" else f"+{dice}"
        added = ev.Modifier(name, purpose, plus, steps, during, signed, tag)
        self._scene.emit(ev.ModifiersSet(self.id, (*held, added)))

    def remove_modifier(
        self, name: str, purpose: str, *, plus: int = 0, dice: str = "", during: str = ""
    ) -> None:
        """Take off a modifier that `add_modifier` put on with just these terms."""
        held = self._scene.combat.fighters[self.id].own_modifiers
        if (gone := ev.Modifier(name, purpose, plus, during=during, dice=dice)) in held:
            self._scene.emit(ev.ModifiersSet(self.id, tuple([each for each in held if each != gone])))

    def take_modifiers(self, name: str, *purposes: str) -> dict[str, int | str]:
        """Take off the numbers and dice that last with their condition's name, for `Rules.migrate`."""
        held = self._scene.combat.fighters[self.id].own_modifiers
        taken = [
            m for m in held if m.name == m.during == name and m.purpose in purposes and (m.plus or m.dice)
        ]
        if taken:
            self._scene.emit(ev.ModifiersSet(self.id, tuple([m for m in held if m not in taken])))
        return {m.purpose: m.dice or m.plus for m in taken}

    def edit_sheet(self, *, max_hp: int | None = None, **fields: object) -> None:
        sheet = self._scene.stored(replace(self.written, **fields))
        self._scene.emit(ev.SheetEdited(self.id, sheet, max_hp or self.max_hp))

    def record(self, happening: AnyHappening) -> None:
        """Put something in the story about this fighter, such as `happenings.Saved("Wisdom", True)`."""
        if self._scene.recording:
            if type(happening) not in _HAPPENINGS:
                raise TypeError(f"{type(happening).__name__} is not in `AnyHappening`; use `remark` for it")
            self._scene.emit(replace(happening, fighter=self.id))

    def remark(self, text: str, *others: "Fighter[Any]", working: str = "") -> None:
        """Tell what no happening fits, after this fighter's name. A sheet's numbers belong in `working`."""
        if self._scene.recording:
            about = (self.id, *[other.id for other in others])
            self._scene.emit(ev.Remarked(f"{self.name} {text}", about, working))

    def steps(self, purpose: str) -> int:
        """How far the GM has moved this fighter's next roll of a kind along the ladder."""
        if not self._scene.combat.fighters[self.id].modifiers:
            return 0
        return sum([modifier.steps for modifier in self._modifiers(purpose)])

    def tags(self, purpose: str) -> set[str]:
        """Which of `Rules.modifier_tags` are on this fighter's next roll of a kind, or their `"defence"`."""
        if not self._scene.combat.fighters[self.id].modifiers:
            return set()
        return {modifier.tag for modifier in self._modifiers(purpose) if modifier.tag}

    def spend_modifiers(self, purpose: str) -> None:
        """Use up the GM's one-off modifiers of a kind. A roll does this by itself."""
        held = self._scene.combat.fighters[self.id].own_modifiers
        if held and (spent := [modifier for modifier in self._modifiers(purpose) if not modifier.during]):
            self._scene.emit(ev.ModifiersSet(self.id, tuple(m for m in held if m not in spent)))

    def _modifiers(self, purpose: str) -> list[ev.Modifier]:
        held = self._scene.combat.fighters[self.id].modifiers
        if not held:
            return []
        kinds = (DEFENCE,) if purpose == DEFENCE and not self._scene.rolls_defence else (purpose, ANY_ROLL)
        return [modifier for modifier in held if modifier.purpose in kinds]


@lru_cache(maxsize=256)
def _sheet_from(stored: bytes, kind: type[Fields]) -> Fields:
    """Copies share one object, in every state of a fight, so that what follows from a sheet is found once."""
    return convert(json.decode(stored), kind)


def welcome(fighter: Fighter[Any]) -> "Next":
    """Finish a fighter's joining, and return what must follow it."""
    scene = fighter._scene
    for name, fact in fighter._facts.items():
        if fact.always_stored and name not in scene.combat.fighters[fighter.id].facts:
            scene.emit(ev.FactSet(name, scene.stored(fact.default), fighter.id))
    return scene.rules.joined(fighter)
