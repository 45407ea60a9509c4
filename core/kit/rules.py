"""A rule system: its types, and the few places where the referee asks it what happens."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar, get_args

from roundlog.core.kit import durations
from roundlog.core.kit.active import ActiveEffect, find
from roundlog.core.kit.effects import Effect
from roundlog.core.kit.facts import HasFacts
from roundlog.core.kit.fields import Fields
from roundlog.core.kit.fighter import Fighter
from roundlog.core.kit.health import HpChange
from roundlog.core.kit.options import Choice, Option
from roundlog.core.kit.scene import Scene
from roundlog.core.kit.stat_blocks import plain_stat_block
from roundlog.core.kit.steps import Decision, Next, Step
from roundlog.events import vocabulary as ev
from roundlog.events.campaign import Rest
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat
from roundlog.projections.descriptions import Card, Reminder, StatBlock

F = TypeVar("F", bound=Fighter[Any])
H = TypeVar("H", bound=Fields)

Tactic = Callable[[Decision, Mapping[str, Option]], Choice]


class Rules(HasFacts, Generic[F, H]):
    """Subclass it with your fighter's and house rules' types. An object serves one fight."""

    name: ClassVar[str]
    steps: ClassVar[tuple[type[Step], ...]]
    version: ClassVar[int] = 1
    also_plays: ClassVar[tuple[int, ...]] = ()  # earlier versions whose fights it can go on with
    setup_type: ClassVar[type[Fields]] = Fields  # its own top-level fields in a fight file
    hp_alias: ClassVar[str] = ""
    fallen: ClassVar[ev.CombatantStatus] = "out"  # the status at 0 HP
    round_seconds: ClassVar[int | None] = None
    simultaneous: ClassVar[bool] = False  # everyone's turn is at the start of the round
    goes_round: ClassVar[bool] = False  # a round goes down the order until all have spent their turns
    ladder: ClassVar[tuple[int, ...]] = ()  # the dice that the GM can step a roll along
    standing: ClassVar[tuple[str, ...]] = ()  # the options that a fighter may always give
    passing: ClassVar[tuple[str, ...]] = ("pass",)  # the options that do nothing, and so reveal nobody
    common_moves: ClassVar[tuple[str, ...]] = ("act", "delay", "wait")  # which the engine adds to a turn
    keep_place: ClassVar[tuple[ev.CombatantStatus, ...]] = ()  # the fallen who still have turns
    fleeting: ClassVar[tuple[str, ...]] = ("prone",)  # conditions that never outlast a fight
    lowest_hp: ClassVar[int | None] = None
    damage_kinds: ClassVar[tuple[str, ...]] = ()
    modifier_tags: ClassVar[tuple[str, ...]] = ()  # modifiers of its own, which it reads with `Fighter.tags`
    known_effects: ClassVar[Mapping[str, Effect]] = {}  # a fight file's of the same name win
    shared_initiative: ClassVar[bool] = False  # the default for that house rule
    short_rests: ClassVar[bool] = False  # whether `rest` takes one, so that a page offers it
    has_classes: ClassVar[bool] = False  # whether its sheets are those that `roundlog.heroes` drafts
    has_tactics: ClassVar[bool] = True  # False if the table settles its blows, so that it has no odds
    temp_hp_lasts: ClassVar[bool] = False  # from fight to fight, until a full rest
    homebrew: ClassVar[tuple[str, ...]] = ()  # the tables of `setup_type` that a campaign can keep
    party_defaults: ClassVar[Mapping[str, object]] = {}  # for a sheet that joins a campaign's party

    fighter_type: ClassVar[type[Fighter[Any]]]
    options_type: ClassVar[type[Fields]]
    setup: Any

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            if len(arguments := get_args(base)) == 2:
                cls.fighter_type, cls.options_type = arguments

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, None)
        self.options: H = scene.typed(scene.combat.opened.options, self.options_type)
        self.setup = scene.typed(scene.combat.opened.setup, self.setup_type)

    @classmethod
    def plays(cls, version: int) -> bool:
        return version == cls.version or version in cls.also_plays

    # What a rule system must say.

    def initiative(self) -> Next:
        """Begin a round."""
        raise NotImplementedError

    def next_turn(self) -> Next:
        """The next turn's first step, or None when the round is over."""
        raise NotImplementedError

    # What it may say.

    def faults(self) -> Iterable[tuple[str, str]]:
        """Each top-level field of the fight file that does not fit its fighters, with what is wrong."""
        return ()

    def first_round(self) -> int:
        return 1

    def end_round(self) -> None:
        """Called after a round's last turn, and before the fight ends."""

    def fight_ended(self) -> None:
        """Called once, however the fight ends. It can `remark`, but nothing more is asked or rolled."""

    def turn_started(self, fighter: F) -> Next:
        """What comes before a turn's first step, even if the turn is lost. A delayed turn starts once."""
        return None

    def turn_ended(self, fighter: F) -> Next:
        """What comes after a turn's last step, unless the fight is decided."""
        return None

    def out_of_turn(self, fighter: F) -> Iterable[Option]:
        """What a fighter who is up may send unasked, in anyone's turn. It must change nothing."""
        return ()

    def forbidden_out_of_turn(self, fighter: F) -> Iterable[tuple[Option, str]]:
        """As `Decision.forbidden`, for what is sent unasked. With no reason, one is just not listed."""
        return ()

    def may_cut_in(self, fighter: F) -> bool:
        """Whether the tactics are offered a fighter's `out_of_turn` options after every turn."""
        return True

    def reacts_alone(self, fighter: F) -> bool:
        """Whether, in others' turns, a fighter's `out_of_turn` options change only when that fighter does."""
        return False

    def settle_the_fallen(self) -> Next:
        """Called when at most one side is up, until it returns None: such as the last death saves."""
        return None

    def joined(self, fighter: F) -> Next:
        """Called when a fighter joins. What it returns is played for a latecomer only."""
        return None

    def is_immune(self, fighter: F, condition: str) -> bool:
        return False

    def condition_added(self, condition: ActiveEffect[F]) -> Next:
        """Called for each effect that is put on or renewed, by anyone. What it returns is played next."""
        return None

    def condition_ended(self, condition: ActiveEffect[F]) -> Next:
        """Called for each effect that has ended, for any reason. What it returns is played next."""
        return None

    def gm_condition(self, fighter: F, name: str, source: F | None) -> bool:
        """Return True if you have yourself put on a condition that the GM named with no terms."""
        return False

    def gm_clear(self, fighter: F, name: str) -> None:
        """The GM clears a condition. By default, every effect that gives it ends whole."""
        fighter.remove_condition(name)

    def change_hp(self, fighter: F, change: HpChange) -> Next:
        """All damage and healing pass through here, the GM's too. Override it to alter or follow them."""
        scene, by = self._scene, change.by.id if change.by else None
        now = scene.combat.fighters[fighter.id]
        if change.healing:
            gained = min(change.amount, now.max_hp - now.hp)
            scene.emit(ev.HpChanged(now.id, gained, now.hp + gained, by, change.working))
            return None
        absorbed = min(now.temp_hp, change.amount)
        damage = change.amount - absorbed
        lowest = self.lowest_hp if change.lowest_hp is None else change.lowest_hp
        lost = damage if lowest is None else min(damage, max(now.hp - lowest, 0))
        hp, excess = now.hp - lost, damage - lost
        scene.emit(ev.HpChanged(now.id, -lost, hp, by, change.working, change.kind, absorbed, excess))
        for effect in now.effects if change.amount else ():
            if effect.ends_on_damage:
                ActiveEffect(fighter, effect).end()
        return self.wounded(fighter, damage, change.by) if damage else None

    def edited(self, fighter: F, before: Any) -> None:
        """Called when the GM has edited a fighter's sheet, with the sheet as it was."""

    def lent_hp(self, fighter: F) -> int:
        """What effects have added to full HP for a time, or taken if negative. A new sheet keeps it."""
        return 0

    def carried(self, fighter: F, facts: dict[str, Any]) -> dict[str, Any]:
        """A character's lasting `facts` as the roster keeps them, without what matters only in a fight."""
        return facts

    def reckon(self, fighter: F, *, in_full: bool) -> None:
        """Leave out or put in what only follows from a lasting fact, such as full HP halved by exhaustion.

        Settling an amended fight leaves it out, adds up the facts, and then puts it in.
        """

    def wounded(self, fighter: F, damage: int, by: F | None) -> Next:
        """The consequences of damage that got past temporary HP. It is the GM's if it is `by` nobody."""
        if fighter.hp <= 0:
            fighter.become(self.fallen)
        return None

    def disengage(self, fighter: F) -> None:
        """End whatever ties a fighter to others: they have fallen, left or changed sides."""

    def revived(self, fighter: F) -> None:
        """Called when a fighter who was dead lives again, by the rules or at the GM's word."""

    def rest(self, fighter: F, rest: Rest) -> Next:
        """What a rest between fights restores to a living character. It may roll dice, but ask nothing."""
        if rest.dice or not rest.long:
            raise Refusal("not_possible", f"{self.name} has only full rests.", "Rest in full, or heal them.")
        following = fighter.heal(fighter.max_hp - fighter.hp)
        fighter.become("up")
        return following

    def migrate(self, version: int, steps: list[dict[str, Any]]) -> Next:
        """Convert the facts and effects of a fight in one of the versions that it `also_plays`.

        `steps` are those that were open and queued, as stored. Play goes on with what this returns in
        their place. A system that leaves this alone must still be able to read its old steps.
        """
        raise NotImplementedError

    def named_rolls(self, fighter: F) -> Mapping[str, str]:
        """The rolls that the GM can call for by name, and their dice."""
        return {}

    def gm_words(self, fighter: F) -> Iterable[Option]:
        """Commands of its own, written `gm: WORD FIGHTER …`."""
        return ()

    def standing_answers(self, fighter: F) -> Iterable[str]:
        """What `always` takes from a fighter. Any beyond `standing` is set by itself, and keeps the rest.

        One that begins with `never` names an option that the system will then not offer.
        """
        return self.standing

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        """Answer for a fighter on automatic. It must change nothing and use no chance."""
        return Choice.first(options)

    # How it is shown. None of these may change anything.

    def card(self, fighter: F) -> Card:
        """A fighter's defence, initiative and resources. It is asked again only when that fighter changes."""
        return Card()

    @classmethod
    def stat_block(cls, sheet: Any) -> StatBlock:
        """A sheet as the rulebook would print it, in a fight or out of one. The name and HP are added."""
        return plain_stat_block(sheet)

    @classmethod
    def stat_block_under(cls, sheet: Any, options: H, setup: Any) -> StatBlock:
        """As `stat_block`, in a fight whose house rules or own entries may bear on it."""
        return cls.stat_block(sheet)

    @classmethod
    def warnings(cls, sheet: Any, options: H, setup: Any) -> Iterable[str]:
        """What a sheet has that is not played, though it is no fault. Each follows the fighter's name."""
        return ()

    def unused(self, fighter: F) -> Iterable[str]:
        """The powers on a fighter's sheet that have had no part in this fight, for a simulation's report."""
        return ()

    def reminders(self) -> Iterable[Reminder]:
        """What the table is likely to forget just now, such as a lair action."""
        return ()

    # What it can use.

    @property
    def round(self) -> int:
        return self._scene.combat.round

    @property
    def fighters(self) -> list[F]:
        """Everyone, in file order."""
        return self._fighters(self._scene.combat.fighters)

    @property
    def order(self) -> list[F]:
        """Those who began this round up and still are: in file order until `set_order`."""
        return self._fighters(self._scene.combat.order)

    @property
    def copies_share_initiative(self) -> bool:
        """If so, initiative rolls asked for `Together` are made once for each `Fighter.original`."""
        return self._scene.combat.opened.shared_initiative

    @property
    def whose_turn(self) -> F | None:
        turn = self._scene.combat.turn
        return self._scene.fighter(turn) if turn else None  # type: ignore[return-value]  # all are of type F

    @property
    def is_cutting_in_early(self) -> bool:
        """Whether a deed has cut into a turn in which its fighter has done nothing yet."""
        combat = self._scene.combat
        return combat.chosen is not None and not combat.deeds

    def effect(self, id: str) -> ActiveEffect[F] | None:
        """The effect with this id, unless it has ended."""
        return find(self._scene, id)

    def play_next(self, steps: Next) -> None:
        """Have steps played as soon as the present one is over, from a place that cannot return them."""
        self._scene.play_next(steps)

    def set_order(self, fighters: Iterable[F]) -> None:
        """A latecomer who is put in it acts this round, unless their place has gone by."""
        scene, order = self._scene, tuple([fighter.id for fighter in fighters])
        joining = set(order).difference(scene.combat.order)
        scene.emit(ev.OrderSet(order, tuple(sorted(joining))))

    def next_up(self, able: Callable[[F], object] | None = None, *, again: bool = False) -> F | None:
        """Start the turn of the next in the order who is `able`. With `again`, go round until none is."""
        scene, combat = self._scene, self._scene.combat
        if combat.has_effects and (last := combat.turn) and not self.simultaneous:
            goes_on = last in combat.order and (able is None or able(self._fighters([last])[0]))
            if not (last in combat.resuming or combat.fighters[last].trigger or (again and goes_on)):
                durations.turns_are_spent(scene, last)
        for id in chain(combat.to_come, combat.order if again else ()):
            fighter: Any = scene.fighter(id)
            if (able is None or able(fighter)) and not (id in combat.turns and _sits_out(combat, id)):
                self._start_turn(id)
                next_fighter: F = fighter
                return next_fighter
        return None

    def _start_turn(self, id: str) -> None:
        scene = self._scene
        resumed = id in scene.combat.resuming
        scene.turn_begun = ev.TurnStarted(id, resumed)
        scene.emit(scene.turn_begun)
        if scene.combat.has_durations and not (self.simultaneous or resumed):
            durations.turn_starts(scene, id)

    def _fighters(self, ids: Iterable[str]) -> list[Any]:
        return list(map(self._scene.fighter, ids))


def _sits_out(combat: Combat, id: str) -> bool:
    """Whether someone who has had a go this round has held or lost the rest."""
    if id in combat.resuming:
        return False
    fighter = combat.fighters[id]
    if fighter.trigger or not combat.has_effects:
        return bool(fighter.trigger)
    return any(c.skip and (c.ticked == combat.round or c.turns_of) for c in fighter.effects)
