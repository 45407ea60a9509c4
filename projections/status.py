"""The status: a fight at one entry, as one viewer sees it."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, Literal

from msgspec import Struct

from roundlog.events import vocabulary as ev
from roundlog.events.commands import DiceMode
from roundlog.projections.combat import Combat, Combatant
from roundlog.projections.narration import questions
from roundlog.projections.record import Record, prompt_id
from roundlog.projections.sight import Health, Seat, Sight, health

OUT_OF_TURN = "out-of-turn"  # the id of every prompt in `Status.out_of_turn`


class Parameter(Struct, frozen=True, omit_defaults=True):
    """A value that an option takes, described fully enough to build a form.

    - `fighter`: an id from `Status.lists[among]`, but none of `without`.
    - `fighters`: a list of one or more such ids, and at most `max` if that is set.
    - `choice`: one of `values`; `default` applies if it is left out.
    - `number`: a whole number from `min` to `max`.
    - `text`: any words, up to `max` characters.
    - `flag`: true or false, and never true while another parameter has a value in `not_with`.
    """

    name: str
    kind: Literal["fighter", "choice", "number", "text", "flag", "fighters"]
    required: bool
    among: str | None = None
    without: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    default: str | None = None
    min: int | None = None
    max: int | None = None
    not_with: dict[str, tuple[str, ...]] = {}


class Offer(Struct, frozen=True):
    """An option at a prompt. In a past status it has its name alone."""

    name: str
    params: tuple[Parameter, ...] = ()
    common: bool = False  # a move that the engine adds to any system's turn, such as `delay`


class Prompt(Struct, frozen=True):
    id: str
    fighter: str
    kind: Literal["decision", "roll"]
    purpose: str
    options: tuple[Offer, ...]
    dice: tuple[int, ...]
    context: str = ""  # such as what a save is against
    question: str = ""  # all of it in words, put to the fighter


class FighterStatus(Struct, frozen=True):
    """Of a secret fighter, players see `health` and no numbers."""

    id: str
    name: str
    side: str
    hp: int | None
    max_hp: int | None
    health: Health
    status: ev.CombatantStatus
    conditions: tuple[ev.Condition, ...]
    modifiers: tuple[ev.Modifier, ...]
    gauges: dict[str, int]  # what the rule system counts, such as attacks left
    dice: DiceMode
    auto: bool
    always: tuple[str, ...]
    hidden: bool
    secret: bool
    temp_hp: int | None = 0
    trigger: str = ""  # what their held turn is waiting for


class Status(Struct, frozen=True):
    fight: str
    title: str
    campaign: str
    rules: str
    entry: int
    round: int
    phase: ev.Phase
    winner: str | None
    seconds: int | None  # game time as this round began, where the rules keep it
    order: tuple[str, ...]
    turn: str | None
    fighters: tuple[FighterStatus, ...]
    prompts: tuple[Prompt, ...]  # those that this viewer may answer
    waiting: tuple[str, ...]  # everyone the table is waiting for
    lists: dict[str, tuple[str, ...]]
    disputes: tuple[ev.Disputed, ...]
    carrying: bool  # a ruling has later play still to carry over
    can_undo: bool  # whether this viewer's undo would work
    can_redo: bool
    sealed: tuple[str, ...] = ()  # those whose sealed choice this viewer may still `retract`
    out_of_turn: tuple[Prompt, ...] = ()  # what this viewer may send unasked. A past status has none


Lists = dict[str, tuple[str, ...]]
# Describes a prompt's options for a viewer, adding the lists of fighters that they name.
Describe = Callable[[ev.Prompted, Sight, Lists], tuple[Offer, ...]]
# Describes what each of a viewer's fighters may send out of turn, in the same way.
DescribeUnasked = Callable[[Sight, Lists], Mapping[str, tuple[Offer, ...]]]


# Says how the roll at an open prompt will be read.
DescribeRoll = Callable[[ev.Prompted, Combat], questions.RollTerms]


def names_alone(prompt: ev.Prompted, sight: Sight, lists: Lists) -> tuple[Offer, ...]:
    return tuple(map(Offer, prompt.options))


class Presenter:
    """Builds one seat's statuses of a fight, reusing whatever has not changed since the last."""

    def __init__(
        self,
        fight: str,
        seat: Seat,
        describe: Describe = names_alone,
        unasked: DescribeUnasked | None = None,
        describe_roll: DescribeRoll | None = None,
    ) -> None:
        self._unasked = unasked
        self._describe_roll = describe_roll
        self._fight = fight
        self._seat = seat
        self._describe = describe
        self._fighters: dict[str, tuple[Combatant, FighterStatus]] = {}
        self._prompts: dict[int, Prompt] = {}
        self._lists: Lists = {}
        self._uses: Counter[str] = Counter()  # how often those prompts name each list
        self._basis = 0, 0  # what those prompts were worded from

    def status(self, record: Record, combat: Combat, *, may_undo: bool = False) -> Status:
        """`may_undo` is for a player, whose right to undo hangs on who sent the latest entry."""
        # A question may quote the attack that it answers, which can be rolled while its prompt is open.
        attack = combat.attacks.get(combat.chosen.fighter if combat.chosen else combat.turn or "")
        if (basis := (record.options_changed, attack.roll if attack else 0)) != self._basis:
            self._prompts, self._lists, self._basis = {}, {}, basis
            self._uses.clear()
        sight, opened = Sight(self._seat, combat), combat.opened
        fighters, order = list(combat.fighters.values()), combat.order
        turn = None if combat.phase == "ended" else combat.turn
        prompts, disputes = list(combat.prompts.values()), record.open_disputes
        waiting = [prompt.fighter for prompt in prompts]
        if not sight.sees_all:
            fighters = [fighter for fighter in fighters if not fighter.hidden or sight.knows(fighter.id)]
            if len(fighters) < len(combat.fighters):
                order, waiting = tuple(filter(sight.knows, order)), list(filter(sight.knows, waiting))
                turn = turn if turn and sight.knows(turn) else None
            prompts = [prompt for prompt in prompts if sight.plays(prompt.fighter)]
            disputes = disputes and tuple([sight.dispute(d) for d in disputes if sight.knows(d.fighter)])
        for answered in self._prompts.keys() - combat.prompts.keys():
            self._uses.subtract(_lists_named(self._prompts.pop(answered)))
        more_lists: Lists = {}
        unasked = self._unasked(sight, more_lists) if self._unasked else {}
        shown, described = self._fighters.get, self._prompts.get
        return Status(
            fight=self._fight,
            title=opened.title,
            campaign=opened.campaign,
            rules=opened.rules,
            entry=record.seq,
            round=combat.round,
            phase=combat.phase,
            winner=sight.side(combat.winner),
            seconds=opened.round_seconds and opened.round_seconds * max(combat.round - 1, 0),
            order=order,
            turn=turn,
            fighters=tuple(
                [
                    old[1] if (old := shown(f.id)) and old[0] is f else self._fighter(f, sight)
                    for f in fighters
                ]
            ),
            prompts=tuple([described(p.prompt) or self._prompt(p, record, sight) for p in prompts]),
            waiting=tuple(dict.fromkeys(waiting)),
            lists={key: ids for key, ids in self._lists.items() if self._uses[key]} | more_lists,
            disputes=disputes,
            carrying=bool(combat.carry),
            can_undo=record.head > 1 and (sight.sees_all or may_undo),
            can_redo=bool(record.redo) and sight.sees_all,
            sealed=tuple([d.fighter for d in combat.sealed if d.prompt and sight.plays(d.fighter)]),
            out_of_turn=tuple(
                [
                    Prompt(OUT_OF_TURN, id, "decision", "out of turn", offers, ())
                    for id, offers in unasked.items()
                ]
            ),
        )

    def _prompt(self, prompt: ev.Prompted, record: Record, sight: Sight) -> Prompt:
        options = () if prompt.dice else self._describe(prompt, sight, self._lists)
        if prompt.dice:
            terms = (
                self._describe_roll(prompt, sight.combat) if self._describe_roll else questions.RollTerms()
            )
            question = questions.roll(prompt, sight, terms)
        else:
            question = questions.decision(prompt, sight, [each.name for each in options], _bounds(options))
        self._prompts[prompt.prompt] = shown = Prompt(
            id=prompt_id(record, prompt.prompt),
            fighter=prompt.fighter,
            kind="roll" if prompt.dice else "decision",
            purpose=prompt.purpose,
            options=options,
            dice=prompt.dice,
            context=sight.context(prompt.context),
            question=question,
        )
        self._uses.update(_lists_named(shown))
        return shown

    def _fighter(self, fighter: Combatant, sight: Sight) -> FighterStatus:
        numbers, own = sight.reads(fighter.id), sight.plays(fighter.id)
        shown = FighterStatus(
            id=fighter.id,
            name=fighter.name,
            side=fighter.side,
            hp=fighter.hp if numbers else None,
            max_hp=fighter.max_hp if numbers else None,
            health=health(fighter.hp, fighter.max_hp),
            status=fighter.status,
            conditions=tuple([sight.condition(each, fighter.id) for each in fighter.conditions]),
            modifiers=fighter.modifiers if numbers else (),
            gauges=gauges_of(fighter.facts, sight.combat.opened.gauges) if numbers else {},
            dice=fighter.dice,
            auto=fighter.auto,
            always=fighter.always if own else (),
            hidden=fighter.hidden,
            secret=fighter.secret,
            temp_hp=fighter.temp_hp if numbers else None,
            trigger=fighter.trigger,
        )
        if not fighter.conditions:  # how a condition is shown can depend on who else is known
            self._fighters[fighter.id] = fighter, shown
        return shown


def _bounds(options: tuple[Offer, ...]) -> questions.Bounds | None:
    match options:
        case [Offer(params=[Parameter(name, "number", min=int(least), max=int(most))])]:
            return questions.Bounds(name, least, most)
    return None


def _lists_named(prompt: Prompt) -> list[str]:
    return [param.among for offer in prompt.options for param in offer.params if param.among]


def gauges_of(facts: Mapping[str, Any], labels: Mapping[str, str]) -> dict[str, int]:
    gauges: dict[str, int] = {}
    for key, label in labels.items():
        value = facts.get(key)
        if isinstance(value, dict):
            gauges |= {f"{name} {label}": count for name, count in value.items()}
        elif value is not None:
            gauges[label] = value
    return gauges


def is_dying(fighter: FighterStatus, status: Status) -> bool:
    """In a coma, but still in the order, with death saves to make."""
    return fighter.status == "coma" and fighter.id in status.order
