"""A fighter, as rule code sees one."""

from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, get_args

from msgspec.structs import replace

from roundlog.core.kit.facts import Fact, facts_of
from roundlog.core.kit.fields import Fields
from roundlog.core.kit.options import Roster
from roundlog.core.kit.scene import Scene
from roundlog.events import vocabulary as ev

if TYPE_CHECKING:
    from roundlog.core.kit.steps import Next

S = TypeVar("S", bound=Fields)
ANY_ROLL = "any"


class Fighter(Generic[S]):
    """Subclass it with your sheet's type, and add your facts. There is one object for each fighter."""

    sheet_type: ClassVar[type[Fields]] = Fields
    rules: Any
    _facts: ClassVar[dict[str, Fact[Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._facts = facts_of(cls)
        for base in vars(cls).get("__orig_bases__", ()):
            cls.sheet_type = next(iter(get_args(base)), cls.sheet_type)

    def __init__(self, scene: Scene, id: str) -> None:
        self.id = id
        self.rules = scene.rules
        self._scene = scene
        self._key: str | None = id
        self._typed: dict[str, tuple[object, Any]] = {}
        self._sheet: tuple[object, Any] = None, None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    @property
    def name(self) -> str:
        return self._scene.combat.fighters[self.id].name

    @property
    def side(self) -> str:
        return self._scene.combat.fighters[self.id].side

    @property
    def hp(self) -> int:
        return self._scene.combat.fighters[self.id].hp

    @property
    def max_hp(self) -> int:
        return self._scene.combat.fighters[self.id].max_hp

    @property
    def status(self) -> ev.CombatantStatus:
        return self._scene.combat.fighters[self.id].status

    @property
    def up(self) -> bool:
        return self._scene.combat.fighters[self.id].status == "up"

    @property
    def conditions(self) -> list[str]:
        return [condition.name for condition in self._scene.combat.fighters[self.id].conditions]

    @property
    def sheet(self) -> S:
        stored = self._scene.combat.fighters[self.id].sheet
        if stored is not self._sheet[0]:
            self._sheet = stored, self._scene.typed(stored, self.sheet_type)
        sheet: S = self._sheet[1]
        return sheet

    def foes(self, *statuses: ev.CombatantStatus) -> Roster[Self]:
        """Fighters of other sides who are `up`, or who have one of these statuses."""
        return self._roster("foes", statuses or ("up",))

    def allies(self) -> Roster[Self]:
        """The others of this side who are `up`."""
        return self._roster("side", ("up",)).without(self)

    def alone(self) -> Roster[Self]:
        """Just this fighter, as an option's only legal target."""
        return Roster(f"only:{self.id}", {self.id: self})

    def _roster(self, kind: str, statuses: tuple[ev.CombatantStatus, ...]) -> Roster[Self]:
        scene, side = self._scene, self.side
        key = f"{kind}:{'+'.join(statuses)}:{side}"
        members = scene.rosters.get(key)
        if members is None:
            members = scene.rosters[key] = {
                other.id: scene.fighter(other.id)
                for other in scene.combat.fighters.values()
                if other.status in statuses and (other.side == side) == (kind == "side")
            }
        return Roster(key, members)

    def resolve_attack(
        self,
        target: "Fighter[Any]",
        verb: str,
        *,
        hit: bool,
        against: str = "",
        number: int | None = None,
        defended: bool = False,
    ) -> None:
        """Record how an attack came out. `defended` means that the target tried to stop it."""
        self._scene.emit(ev.AttackResolved(self.id, target.id, verb, hit, against, number, defended))

    def wound(self, damage: int, *, by: "Fighter[Any] | None" = None, working: str = "") -> "Next":
        """Take damage, never below zero. Return the result from your step: it is what must follow."""
        damage = max(damage, 0)
        self._scene.emit(ev.HpChanged(self.id, -damage, self.hp - damage, by.id if by else None, working))
        following: Next = self.rules.wounded(self, damage, by) if damage else None
        return following

    def heal(self, amount: int) -> None:
        """Gain HP, up to full."""
        gained = min(amount, self.max_hp - self.hp)
        self._scene.emit(ev.HpChanged(self.id, gained, self.hp + gained))

    def become(self, status: ev.CombatantStatus) -> None:
        if status != self.status:
            self._scene.emit(ev.StatusChanged(self.id, status))
            self._scene.lineup_changed()
            if status != "up":
                self.rules.disengage(self)

    def add_condition(self, name: str) -> None:
        self._scene.emit(ev.ConditionAdded(self.id, ev.Condition(name)))

    def remove_condition(self, name: str) -> None:
        if name in self.conditions:
            self._scene.emit(ev.ConditionRemoved(self.id, name))

    def edit_sheet(self, *, max_hp: int | None = None, **fields: object) -> None:
        sheet = self._scene.stored(replace(self.sheet, **fields))
        self._scene.emit(ev.SheetEdited(self.id, sheet, max_hp or self.max_hp))

    def remark(self, text: str, *others: "Fighter[Any]", working: str = "") -> None:
        """Narrate something after this fighter's name. Numbers from a sheet belong in `working`."""
        about = (self.id, *[other.id for other in others])
        self._scene.emit(ev.Remarked(f"{self.name} {text}", about, working))

    def steps(self, purpose: str) -> int:
        """How far the GM has moved this fighter's next roll of a kind along the ladder."""
        return sum([modifier.steps for modifier in self._modifiers(purpose)])

    def spend_modifiers(self, purpose: str) -> None:
        """Use up the GM's one-off modifiers of a kind. A roll does this by itself."""
        held = self._scene.combat.fighters[self.id].modifiers
        if held and (spent := [modifier for modifier in self._modifiers(purpose) if not modifier.during]):
            self._scene.emit(ev.ModifiersSet(self.id, tuple(m for m in held if m not in spent)))

    def _modifiers(self, purpose: str) -> list[ev.Modifier]:
        held = self._scene.combat.fighters[self.id].modifiers
        return [modifier for modifier in held if modifier.purpose in (purpose, ANY_ROLL)] if held else []


def welcome(fighter: Fighter[Any]) -> None:
    """Finish a fighter's joining."""
    scene = fighter._scene
    for name, fact in fighter._facts.items():
        if fact.always_stored and name not in scene.combat.fighters[fighter.id].facts:
            scene.emit(ev.FactSet(name, scene.stored(fact.default), fighter.id))
    scene.rules.joined(fighter)
