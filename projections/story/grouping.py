"""Which blow each event belongs to. It is the same for every viewer, and knows no rule system.

A blow begins with a choice, a round or the GM's word, and ends when play next reaches the `repeat` phase.
None outlasts its round, so a round's entries are all that it takes to go on from any of them.
"""

from collections.abc import Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import entry_of, is_aside, others_in
from roundlog.events.entry import Entry
from roundlog.projections.combat import EVOLVE, Combat, Combatant

Sort = Literal["start", "round", "action", "effect", "word", "end"]

# They change the board, or what is asked, with nothing to tell.
UNTOLD = frozenset(
    {ev.FactSet, ev.ModifiersSet, ev.SheetEdited, ev.ControlChanged, ev.PromptWithdrawn}
    | {ev.ConditionChanged, ev.Migrated}
)
_OF_NO_BLOW = UNTOLD | {ev.Prompted, ev.CarryHeld, ev.Dropped, ev.AutoHalted, *get_args(ev.RecordEvent)}
_ON_THE_BOARD = (ev.FighterJoined, ev.StatusChanged, ev.SideChanged, ev.ConditionAdded, ev.ConditionRemoved)


class Played(Struct, frozen=True, eq=False):
    """An entry, the state that it folds onto, and the state after it."""

    entry: Entry
    before: Combat
    after: Combat


class Part(Struct, frozen=True, gc=False):
    """One event of a blow. If it changes a fighter's standing, it has them as they `were` and `are`."""

    played: Played
    place: int
    event: ev.AnyEvent
    were: Combatant | None = None
    are: Combatant | None = None


class Group(Struct, frozen=True, gc=False):
    """The events of one blow."""

    id: str
    sort: Sort
    round: int
    actor: str | None
    parts: tuple[Part, ...] = ()
    done: bool = False

    @property
    def position(self) -> tuple[int, ...]:
        """Blows are told in the order that they were settled, so that HP run on from one to the next."""
        first, last = self.parts[0], self.parts[-1]
        return last.played.entry.seq, last.place, first.played.entry.seq, first.place

    @property
    def is_resolved(self) -> bool:
        return any(type(part.event) is ev.AttackResolved for part in self.parts)

    def marks(self) -> Iterator[Hashable]:
        """Those of its choices, rolls and words."""
        for part in self.parts:
            if isinstance(part.event, ev.Input):
                yield from marks_of(part.event)
            if type(part.event) is ev.Decided:  # a ruling on a later roll leaves it where it is
                yield part.played.entry.seq, part.place

    def origins(self) -> Iterator[Hashable]:
        """The marks that its choices will have once a ruling has played them again."""
        for part in self.parts:
            if type(choice := part.event) is ev.Decided and not choice.first:
                entry = part.played.entry
                earlier = [each for each in entry.events[: part.place] if isinstance(each, ev.Input)]
                place = sum(type(each) is not ev.Decided or each.automatic != "only" for each in earlier)
                yield entry.seq, place, choice.fighter, choice.purpose

    def opening_marks(self) -> tuple[Hashable, ...]:
        """Those of the choice, roll or word that began it. It is the same blow for as long as that stands."""
        first = next((part for part in self.parts if isinstance(part.event, ev.Input)), None)
        opening = replace(self, parts=(first,) if first else ())
        return *opening.marks(), *opening.origins()


def marks_of(played: ev.Input) -> Iterator[Hashable]:
    """A blow's id shifts when an action is inserted before it, but its inputs keep where they came from."""
    if isinstance(played, ev.Intervened):
        yield f"e{played.entry}"
        return
    if isinstance(played, ev.Rolled):
        yield from filter(None, (played.roll, played.replaces))
    if played.first:
        yield played.first.entry, played.first.place, played.fighter, played.purpose


class Grouping(Struct):
    """A round's blows as of one entry. It is never changed: `after` gives the next."""

    round: int = 0
    phase: ev.Phase = "setup"
    groups: dict[str, Group] = {}
    counts: dict[str, int] = {}
    current: str | None = None  # the blow that is being played out
    declared: dict[str, str] = {}  # each fighter's blow that was chosen under seal and is not yet settled
    paused: tuple[tuple[ev.Decided, str], ...] = ()  # each blow that waits, with what cut into it
    changed: dict[str, Group] = {}  # by the latest entry, in any round
    _latest: str | None = None  # the blow that the last choice or roll was for, which its outcome joins
    _unmasked: tuple[Part, ...] = ()  # fighters who are revealed by the choice or roll that comes next

    def after(self, played: Played) -> "Grouping":
        now = replace(self, groups=self.groups.copy(), counts=self.counts.copy(), changed={})
        now.declared, now._latest = self.declared.copy(), None
        board = Combat(fighters=played.before.fighters.copy())
        converting = False  # an effect that an old fight's data is converted into is no news
        for place, event in enumerate(played.entry.events):
            if converting or type(event) is ev.Migrated:
                converting = not isinstance(event, ev.Prompted | ev.Input | ev.PhaseEntered)
                if type(event) is ev.ConditionAdded and not event.condition.source:
                    EVOLVE[ev.ConditionAdded](board, event)
                    continue
            if type(event) in _OF_NO_BLOW:
                continue
            if type(event) is ev.PhaseEntered:
                now._enter(event.phase)
            elif isinstance(event, _ON_THE_BOARD):
                were = board.fighters.get(event.fighter)
                EVOLVE[type(event)](board, event)
                now._take(event, Part(played, place, event, were, board.fighters[event.fighter]))
            else:
                now._take(event, Part(played, place, event))
        now._settle(played.after)
        return now

    def _enter(self, phase: ev.Phase) -> None:
        if (phase == "repeat" and not self._has_just_cut_in()) or self.phase == "initiative":
            self._close(self.current)
        self.phase, self._latest = phase, None

    def _take(self, event: ev.AnyEvent, part: Part) -> None:
        match event:
            case ev.Rolled() | ev.Decided():
                self._add(self._asked_for(event), part)
            case ev.TurnStarted():
                self._drop_paused()
                self._close(self.current)
                self.current, self._latest = self.declared.get(event.fighter), None
            case ev.AttackResolved():
                id = self._add(self._attack(event.attacker), part)
                if id != self.current and not event.hit:
                    self._close(id)
                    self._latest = id
            case ev.FightOpened():
                self.current = self._add(self._begin("start", "start"), part)
            case ev.RoundStarted():
                self._close_all()
                self.round, self.groups, self.counts = event.round, {}, {}
                self.current = self._add(self._begin(str(event.round), "round"), part)
            case ev.FightEnded():
                self._close_all()
                self._close(self._add(self._begin("end", "end"), part))
            case ev.Intervened():
                self._add(self._word(event.entry), part)
            case ev.Unsealed():
                self._unseal(event, part)
            case ev.Revealed() if not self._is(self._latest, "word"):
                self._unmasked += (part,)
            case _:
                self._add(self._outcome(event), part)

    def _unseal(self, event: ev.Unsealed, part: Part) -> None:
        for decision in event.decisions:
            if id := self.declared.get(decision.fighter):
                self._add(id, part)
                if decision.option == purposes.PASS:
                    self._close(id)
        self._latest = None

    def _asked_for(self, event: ev.Decided | ev.Rolled) -> str:
        fighter, chosen = event.fighter, type(event) is ev.Decided
        if is_aside(event.action):
            return self._word(entry_of(event.action))
        if type(event) is ev.Decided and is_out_of_turn(event):
            if self._is(self.current, "action") and event.interrupts not in ("", purposes.TURN):
                self.paused, self.current = (*self.paused, (event, self.current or "")), None
            return self._open("action", fighter)
        if self.paused and takes_up(event, self.paused[-1][0]):
            self._close(self.current)
            self.current, self.paused = self.paused[-1][1], self.paused[:-1]
        if type(event) is ev.Decided and event.sealed and not self._is(self.current, "action"):
            if fighter not in self.declared:
                self.declared[fighter] = self._numbered("action", fighter)
            return self.declared[fighter]
        if self._is(self.current, "round"):
            return self.current or ""
        if chosen and event.purpose == purposes.TURN:
            self._drop_paused()
            return self._open("action", fighter)
        if not chosen and event.purpose == purposes.ATTACK:
            return self._attack(fighter, afresh=True)
        if not chosen and event.purpose == purposes.DEATH_SAVE:
            return self._open("effect", fighter)
        if self._is(self.current, "action"):
            return self.current or ""
        follows_on = event.purpose == (purposes.FAILED_SAVE if chosen else purposes.DAMAGE)
        if follows_on and self._is(self.current, "effect"):
            return self.current or ""  # such as a zone's damage, which its caster rolls
        if declared := self.declared.get(
            fighter if event.purpose != purposes.DEFENCE else others_in(event.action)[0]
        ):
            return declared
        return self._open("action", fighter) if chosen else self._effect(fighter)

    def _attack(self, attacker: str, *, afresh: bool = False) -> str:
        """The blow that an attack is part of. A further attack roll begins another."""
        for id in (self.current, self.declared.get(attacker)):
            group = self.groups.get(id or "")
            theirs = group and group.sort == "action" and group.actor == attacker
            if group and theirs and not (afresh and group.is_resolved):
                return group.id
        return self._open("action", attacker)

    def _outcome(self, event: ev.AnyEvent) -> str:
        id = self._latest or self.current
        about = event.about[:1] if isinstance(event, ev.Remarked) else ()
        fighter: str | None = getattr(event, "fighter", None) or next(iter(about), None)
        if id and (not self._is(id, "effect") or _comes_of(self.groups[id], event)):
            return id
        return self.declared.get(getattr(event, "by", None) or "") or self._effect(fighter)

    def _effect(self, fighter: str | None) -> str:
        """Something that befalls a fighter with no choice behind it, such as poison."""
        group = self.groups.get(self.current or "")
        if group and group.sort == "effect" and group.actor == fighter:
            return group.id
        return self._open("effect", fighter)

    def _word(self, entry: int) -> str:
        id = f"e{entry}"
        return id if id in self.groups else self._begin(id, "word")

    def _open(self, sort: Sort, actor: str | None) -> str:
        self._close(self.current)
        self.current = self._numbered(sort, actor)
        return self.current

    def _numbered(self, sort: Sort, actor: str | None) -> str:
        stem = f"{self.round}.{actor or ''}.{'e' if sort == 'effect' else ''}"
        self.counts[stem] = self.counts.get(stem, 0) + 1
        return self._begin(f"{stem}{self.counts[stem]}", sort, actor)

    def _begin(self, id: str, sort: Sort, actor: str | None = None) -> str:
        self.groups[id] = Group(id, sort, self.round, actor)
        return id

    def _add(self, id: str, part: Part) -> str:
        group = self.groups[id]
        self._keep(replace(group, parts=(*group.parts, *self._unmasked, part)))
        self._latest, self._unmasked = id, ()
        return id

    def _close(self, id: str | None) -> None:
        if id is None:
            return
        group = self.groups[id]
        if not group.done:
            self._keep(replace(group, done=True))
        if self.declared.get(group.actor or "") == id:
            del self.declared[group.actor or ""]
        if id == self.current:
            self.current = None

    def _has_just_cut_in(self) -> bool:
        """An action out of turn goes round by `repeat` before its first roll."""
        return self.current is not None and is_out_of_turn(self.groups[self.current].parts[-1].event)

    def _drop_paused(self) -> None:
        """What cut into them has put an end to them."""
        for _, id in self.paused:
            self._close(id)
        self.paused = ()

    def _close_all(self) -> None:
        self.paused = ()
        for group in list(self.groups.values()):
            if not group.done:
                self._close(group.id)

    def _settle(self, combat: Combat) -> None:
        """At the end of an entry, a blow is done unless an open prompt may add to it."""
        actions = {
            str(entry_of(prompt.action)) for prompt in combat.prompts.values() if is_aside(prompt.action)
        }
        for group in list(self.changed.values()):
            if group.sort == "word" and group.id in self.groups:
                self._keep(replace(group, done=group.id[1:] not in actions))
        asked = [prompt for prompt in combat.prompts.values() if not is_aside(prompt.action)]
        if asked and all(prompt.purpose == purposes.TURN for prompt in asked) and self.phase != "initiative":
            self._close(self.current)
            self._drop_paused()
        elif self.paused and any(takes_up(prompt, self.paused[-1][0]) for prompt in asked):
            self._close(self.current)

    def _keep(self, group: Group) -> None:
        self.groups[group.id] = self.changed[group.id] = group

    def _is(self, id: str | None, sort: Sort) -> bool:
        return id is not None and self.groups[id].sort == sort


def _comes_of(effect: Group, event: ev.AnyEvent) -> bool:
    """Whether an event for another fighter follows from an effect's roll, as when a save ends a spell."""
    if not any(type(part.event) is ev.Rolled for part in effect.parts):
        return False
    return type(event) is ev.ConditionRemoved or (type(event) is ev.HpChanged and event.by == effect.actor)


def in_order(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=attrgetter("position"))


def is_out_of_turn(event: ev.AnyEvent) -> bool:
    return type(event) is ev.Decided and bool(event.interrupts or event.purpose == purposes.OUT_OF_TURN)


def takes_up(event: ev.Decided | ev.Rolled | ev.Prompted, interruption: ev.Decided) -> bool:
    """Whether it asks or answers the question that an action out of turn cut into."""
    of_its_own = event.fighter == interruption.fighter and event.purpose in (purposes.ATTACK, purposes.DAMAGE)
    same_fighters = others_in(event.action) == others_in(interruption.action)
    return event.purpose == interruption.interrupts and same_fighters and not of_its_own
