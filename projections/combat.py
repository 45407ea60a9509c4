"""The state of play, and the fold that builds it. The fold runs no rules and never refuses."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.commands import DiceMode
from roundlog.events.happenings import AnyHappening
from roundlog.projections.effects import conditions_from, modifiers_from


class Combatant(Struct, frozen=True, gc=False, omit_defaults=True):
    """One fighter. It is replaced, never changed, so that copies of a state can share it."""

    id: str
    name: str
    side: str
    hp: int
    max_hp: int
    status: ev.CombatantStatus
    sheet: dict[str, Any]
    facts: dict[str, Any]
    dice: DiceMode
    hidden: bool
    secret: bool
    auto: bool
    origin: ev.Origin | None
    always: tuple[str, ...] = ()
    effects: tuple[ev.Condition, ...] = ()
    own_modifiers: tuple[ev.Modifier, ...] = ()
    conditions: tuple[ev.Condition, ...] = ()  # what the effects add up to, one for each name
    modifiers: tuple[ev.Modifier, ...] = ()  # their own, and those that the effects give
    summoner: str = ""
    temp_hp: int = 0
    trigger: str = ""  # what their held turn is waiting for
    allowed: bool = False  # to settle blows though the engine rolls their dice


class Combat(Struct, omit_defaults=True):
    """A fight at one point on its timeline. Fold only onto a `copy()` of one that others can see."""

    opened: ev.FightOpened = ev.FightOpened("", "", "", 0)
    fighters: dict[str, Combatant] = {}
    round: int = 0
    phase: ev.Phase = "setup"
    winner: str | None = None
    order: tuple[str, ...] = ()  # those who began this round with a place in it, and still have one
    to_come: tuple[str, ...] = ()  # those after the present turn in this pass down the order
    turn: str | None = None  # the latest to begin this round
    turns: dict[str, int] = {}  # how many each fighter has begun this round, and not put off
    deed: str = ""  # the option chosen for this turn
    chosen: ev.Decided | None = None  # the latest deed, in this turn or cutting into it
    deeds: int = 0  # how many have been chosen for it
    aimed: tuple[str, ...] = ()  # whom each attack roll for the latest was at
    prompts: dict[int, ev.Prompted] = {}
    asked: int = 0
    sealed: tuple[ev.Decided, ...] = ()
    attacks: dict[str, ev.Rolled] = {}  # each fighter's latest attack roll this round
    facts: dict[str, Any] = {}
    carry: tuple[ev.Input, ...] = ()
    halt: ev.AutoHalted | None = None  # until the next decision
    resuming: tuple[str, ...] = ()  # those to come whose turn has already begun
    has_effects: bool = False  # a condition that ticks has been put on someone
    has_durations: bool = False  # so has one that runs out
    has_guards: bool = False  # so has a modifier to their defence

    @property
    def paused(self) -> bool:
        return self.halt is not None and self.halt.paused

    def copy(self) -> "Combat":
        return replace(
            self,
            fighters=self.fighters.copy(),
            turns=self.turns.copy(),
            prompts=self.prompts.copy(),
            attacks=self.attacks.copy(),
            facts=self.facts.copy(),
        )


def fold(combat: Combat, events: Iterable[ev.AnyEvent]) -> Combat:
    """Apply events in place."""
    for event in events:
        EVOLVE[type(event)](combat, event)
    return combat


def _change(combat: Combat, fighter: str, **fields: Any) -> None:
    combat.fighters[fighter] = replace(combat.fighters[fighter], **fields)


def _fight_opened(combat: Combat, event: ev.FightOpened) -> None:
    combat.opened = event


def _migrated(combat: Combat, event: ev.Migrated) -> None:
    combat.opened = replace(combat.opened, version=event.version, gauges=event.gauges)


def _fighter_joined(combat: Combat, event: ev.FighterJoined) -> None:
    combat.fighters[event.fighter] = Combatant(
        id=event.fighter,
        name=event.name,
        side=event.side,
        hp=event.hp,
        max_hp=event.max_hp,
        status=event.status,
        sheet=event.sheet,
        facts=event.facts,
        dice=event.dice,
        hidden=event.hidden,
        secret=event.secret,
        auto=event.auto,
        origin=event.origin,
        summoner=event.summoner,
        temp_hp=event.temp_hp,
    )
    if event.conditions or event.modifiers:  # brought from the roster
        _set_effects(combat, event.fighter, event.conditions, event.modifiers)


def _round_started(combat: Combat, event: ev.RoundStarted) -> None:
    combat.round = event.round
    placed = ("up", *combat.opened.keep_place)
    combat.order = combat.to_come = tuple([f.id for f in combat.fighters.values() if f.status in placed])
    combat.resuming, combat.deeds, combat.aimed, combat.chosen = (), 0, (), None
    combat.turn, combat.deed, combat.turns, combat.attacks = None, "", {}, {}


def _phase_entered(combat: Combat, event: ev.PhaseEntered) -> None:
    combat.phase = event.phase


def _order_set(combat: Combat, event: ev.OrderSet) -> None:
    to_come = set(combat.to_come)
    if event.joining:  # they act this round unless their place has gone by
        had_a_go = [n for n, id in enumerate(event.order) if id in combat.order and id not in to_come]
        to_come.update(id for id in event.order[max(had_a_go, default=-1) + 1 :] if id in event.joining)
    combat.order = event.order
    combat.to_come = tuple([fighter for fighter in event.order if fighter in to_come])


def _turn_started(combat: Combat, event: ev.TurnStarted) -> None:
    fighter = event.fighter
    this_pass = combat.to_come if fighter in combat.to_come else combat.order
    if fighter in this_pass:
        combat.to_come = this_pass[this_pass.index(fighter) + 1 :]
    combat.turn, combat.deed, combat.deeds, combat.aimed = fighter, "", 0, ()
    combat.chosen = None
    combat.turns[fighter] = combat.turns.get(fighter, 0) + 1
    if event.resumed:
        combat.resuming = _without(combat.resuming, fighter)
    if combat.fighters[fighter].trigger:
        _change(combat, fighter, trigger="")


def _turn_delayed(combat: Combat, event: ev.TurnDelayed) -> None:
    fighter, after = event.fighter, event.after
    if after:
        combat.order = _put_after(_without(combat.order, fighter), fighter, after)
    _uncount(combat, fighter)
    _resume(combat, fighter, after)


def _uncount(combat: Combat, fighter: str) -> None:
    """A turn put off is the same turn when it comes, so that a ruling can match what was said in it."""
    combat.turns[fighter] -= 1


def _resume(combat: Combat, fighter: str, after: str = "") -> None:
    combat.to_come = _put_after(combat.to_come, fighter, after)
    combat.resuming += (fighter,)


def _put_after(order: tuple[str, ...], fighter: str, after: str) -> tuple[str, ...]:
    place = order.index(after) + 1 if after in order else 0
    return (*order[:place], fighter, *order[place:])


def _turn_held(combat: Combat, event: ev.TurnHeld) -> None:
    _change(combat, event.fighter, trigger=event.trigger)
    _uncount(combat, event.fighter)


def _triggered(combat: Combat, event: ev.Triggered) -> None:
    _change(combat, event.fighter, trigger="")
    _resume(combat, event.fighter)


def _prompted(combat: Combat, event: ev.Prompted) -> None:
    if is_aside(event.action):  # what the GM has just called for comes first
        combat.prompts = {event.prompt: event} | combat.prompts
    else:
        combat.prompts[event.prompt] = event
    combat.asked = event.prompt


def _prompt_withdrawn(combat: Combat, event: ev.PromptWithdrawn) -> None:
    del combat.prompts[event.prompt]


def _decided(combat: Combat, event: ev.Decided) -> None:
    combat.halt = None
    if event.prompt:
        del combat.prompts[event.prompt]
    if (event.purpose == "turn" or event.interrupts) and not event.sealed:
        combat.chosen = ev.Decided(event.fighter, event.purpose, "", event.option, event.text, event.values)
    if event.sealed:
        combat.sealed += (event,)
    elif event.purpose == "turn":
        combat.deed = event.option
        if event.fighter == combat.turn:
            combat.deeds, combat.aimed = combat.deeds + 1, ()


def _unsealed(combat: Combat, event: ev.Unsealed) -> None:
    combat.sealed = ()


def _rolled(combat: Combat, event: ev.Rolled) -> None:
    if event.prompt:
        del combat.prompts[event.prompt]
    if event.purpose == "attack":
        combat.attacks[event.fighter] = event
        if event.fighter == combat.turn and not is_aside(event.action):
            combat.aimed += (event.action.rpartition(":")[2],)


def _hp_changed(combat: Combat, event: ev.HpChanged) -> None:
    fighter = combat.fighters[event.fighter]
    combat.fighters[event.fighter] = replace(fighter, hp=event.hp, temp_hp=fighter.temp_hp - event.absorbed)


def _temp_hp_set(combat: Combat, event: ev.TempHpSet) -> None:
    _change(combat, event.fighter, temp_hp=event.temp_hp)


def _status_changed(combat: Combat, event: ev.StatusChanged) -> None:
    _change(combat, event.fighter, status=event.status)
    if event.status != "up" and combat.fighters[event.fighter].trigger:
        _change(combat, event.fighter, trigger="")
    if event.status != "up" and event.status not in combat.opened.keep_place:
        combat.order = _without(combat.order, event.fighter)
        combat.to_come = _without(combat.to_come, event.fighter)


def _without(order: tuple[str, ...], fighter: str) -> tuple[str, ...]:
    if fighter not in order:
        return order
    place = order.index(fighter)
    return order[:place] + _without(order[place + 1 :], fighter)  # a held turn can be a second place


def _condition_added(combat: Combat, event: ev.ConditionAdded) -> None:
    fighter = combat.fighters[event.fighter]
    others = [each for each in fighter.effects if each.id != event.condition.id]
    _set_effects(combat, fighter.id, (*others, event.condition), fighter.own_modifiers)


def _condition_changed(combat: Combat, event: ev.ConditionChanged) -> None:
    fighter, changed = combat.fighters[event.fighter], event.condition
    effects = tuple([changed if each.id == changed.id else each for each in fighter.effects])
    _set_effects(combat, fighter.id, effects, fighter.own_modifiers)


def _condition_ticked(combat: Combat, event: ev.ConditionTicked) -> None:
    fighter = combat.fighters[event.fighter]
    effects = [
        replace(each, turns=event.turns, ticked=combat.round) if each.id == event.id else each
        for each in fighter.effects
    ]
    _set_effects(combat, fighter.id, tuple(effects), fighter.own_modifiers)


def _condition_removed(combat: Combat, event: ev.ConditionRemoved) -> None:
    fighter, gone = combat.fighters[event.fighter], {event.name, *event.gave}.difference(event.still)
    effects = tuple([each for each in fighter.effects if each.id != event.id])
    _set_effects(
        combat, fighter.id, effects, tuple([m for m in fighter.own_modifiers if m.during not in gone])
    )


def _modifiers_set(combat: Combat, event: ev.ModifiersSet) -> None:
    _set_effects(combat, event.fighter, combat.fighters[event.fighter].effects, event.modifiers)


def _set_effects(
    combat: Combat, id: str, effects: tuple[ev.Condition, ...], own: tuple[ev.Modifier, ...]
) -> None:
    conditions, modifiers = conditions_from(effects, combat.round), modifiers_from(effects, own)
    _change(combat, id, effects=effects, own_modifiers=own, conditions=conditions, modifiers=modifiers)
    for each in effects:
        combat.has_effects |= each.ticks
        combat.has_durations |= (each.until_round, each.until_turn, each.turns) != (None, None, None)
    for modifier in modifiers:
        combat.has_guards |= modifier.purpose == "defence"


def _fact_set(combat: Combat, event: ev.FactSet) -> None:
    if event.fighter is None:
        facts = combat.facts
    else:
        fighter = combat.fighters[event.fighter]
        facts = fighter.facts.copy()
        combat.fighters[event.fighter] = replace(fighter, facts=facts)
    if event.value is None:
        facts.pop(event.key, None)
    else:
        facts[event.key] = event.value


def _sheet_edited(combat: Combat, event: ev.SheetEdited) -> None:
    _change(combat, event.fighter, sheet=event.sheet, max_hp=event.max_hp)


def _renamed(combat: Combat, event: ev.Renamed) -> None:
    _change(combat, event.fighter, name=event.name)


def _side_changed(combat: Combat, event: ev.SideChanged) -> None:
    _change(combat, event.fighter, side=event.side)


def _control_changed(combat: Combat, event: ev.ControlChanged) -> None:
    _change(
        combat, event.fighter, dice=event.dice, auto=event.auto, always=event.always, allowed=event.allowed
    )


def _revealed(combat: Combat, event: ev.Revealed) -> None:
    _change(combat, event.fighter, hidden=False, secret=event.secret)


def _carry_held(combat: Combat, event: ev.CarryHeld) -> None:
    combat.carry = event.inputs


def _auto_halted(combat: Combat, event: ev.AutoHalted) -> None:
    combat.halt = event


def _fight_ended(combat: Combat, event: ev.FightEnded) -> None:
    combat.winner, combat.halt = event.winner, None


def _no_change(combat: Combat, event: ev.AnyEvent) -> None:
    """For events that are only told, or that belong to the record."""


EVOLVE: dict[type, Callable[[Combat, Any], None]] = {
    ev.FightOpened: _fight_opened,
    ev.FighterJoined: _fighter_joined,
    ev.RoundStarted: _round_started,
    ev.PhaseEntered: _phase_entered,
    ev.OrderSet: _order_set,
    ev.TurnStarted: _turn_started,
    ev.TurnLost: _no_change,
    ev.TurnDelayed: _turn_delayed,
    ev.TurnHeld: _turn_held,
    ev.Triggered: _triggered,
    ev.TempHpSet: _temp_hp_set,
    ev.ConditionTicked: _condition_ticked,
    ev.ConditionChanged: _condition_changed,
    ev.Migrated: _migrated,
    ev.Prompted: _prompted,
    ev.PromptWithdrawn: _prompt_withdrawn,
    ev.Decided: _decided,
    ev.Unsealed: _unsealed,
    ev.Rolled: _rolled,
    ev.HpChanged: _hp_changed,
    ev.StatusChanged: _status_changed,
    ev.ConditionAdded: _condition_added,
    ev.ConditionRemoved: _condition_removed,
    ev.ModifiersSet: _modifiers_set,
    ev.FactSet: _fact_set,
    ev.SheetEdited: _sheet_edited,
    ev.Renamed: _renamed,
    ev.SideChanged: _side_changed,
    ev.ControlChanged: _control_changed,
    ev.Revealed: _revealed,
    ev.CarryHeld: _carry_held,
    ev.AutoHalted: _auto_halted,
    ev.FightEnded: _fight_ended,
    **dict.fromkeys((ev.AttackResolved, ev.Remarked, ev.Intervened, ev.Dropped), _no_change),
    **dict.fromkeys(get_args(AnyHappening), _no_change),
    **dict.fromkeys((ev.EpochOpened, ev.DiceCut, ev.SecretRevealed, ev.Disputed), _no_change),
    ev.RequestWithdrawn: _no_change,
    **dict.fromkeys((ev.Ruled, ev.WentBack, ev.Undone, ev.Redone), _no_change),
}
