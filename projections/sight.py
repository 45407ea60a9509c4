"""Who is looking, and what they may see.

Every view is an allow-list: an event is rebuilt from the fields that may be shown, and a kind of event
that is not named here is not shown at all.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from roundlog.events import commands as cmd
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.entry import identity
from roundlog.events.happenings import AnyHappening, Happening
from roundlog.events.stored import doc
from roundlog.projections.combat import Combat
from roundlog.projections.secrecy import as_first_played, lineups, veiled_cause

Role = Literal["gm", "player", "spectator"]
Health = Literal["steady", "wounded", "badly wounded", "down"]


class Seat(Struct, frozen=True):
    """Someone at the table."""

    name: str
    """It goes on all that the seat sends."""
    role: Role = "player"
    """A GM may do anything, a player acts for their own fighters, and a spectator reads."""
    plays: frozenset[str] = frozenset()
    """The ids of a player's own fighters."""
    campaign: str | None = None
    """The id of the one campaign in which it is good. With None, the caller vouches for it."""
    person: str = ""
    """The host's own id for whoever sits there."""


GM = Seat("gm", "gm")


def sent_by(seat: Seat, name: str, person: str) -> bool:
    """Whether a seat is the sender on record. A person's id outlasts their name, which others may share."""
    return identity(name, person) == identity(seat.name, seat.person)


_BEHIND_THE_SCREEN = "the GM"  # what a secret roll is for: its real purpose would tell what the GM suspects

_OPEN_TO_ALL = frozenset(
    {ev.RoundStarted, ev.PhaseEntered, ev.TurnStarted, ev.StatusChanged, ev.SideChanged}
    | {ev.Revealed, ev.Renamed, ev.EpochOpened, ev.DiceCut, ev.SecretRevealed}
    | {ev.Undone, ev.Redone, ev.TurnLost, ev.TurnHeld, ev.Triggered}
)
_BOOKKEEPING = frozenset({ev.FactSet, ev.Prompted})  # the commonest of those that nobody but the GM sees


class HealthChanged(ev.Event, frozen=True, tag="health_changed"):
    """What players see in place of a secret fighter's `hp_changed`. It is never stored."""

    fighter: Annotated[str, doc("Their id.")]
    health: Annotated[Health, doc("How hurt they now look.")]


Seen = ev.AnyEvent | HealthChanged


def health(hp: int, max_hp: int) -> Health:
    """Coarse on purpose: a finer band would tell what a blow did, and so what armour stopped."""
    if hp <= 0:
        return "down"
    if 3 * hp > 2 * max_hp:
        return "steady"
    return "wounded" if 3 * hp > max_hp else "badly wounded"


class Sight:
    """One seat's knowledge of one state of a fight."""

    def __init__(self, seat: Seat, combat: Combat) -> None:
        self.seat = seat
        self.combat = combat
        self.sees_all = seat.role == "gm"

    def at(self, combat: Combat) -> "Sight":
        """The same seat, before another state."""
        return Sight(self.seat, combat)

    def name(self, fighter: str) -> str:
        found = self.combat.fighters.get(fighter)
        return found.name if found else fighter

    def plays(self, fighter: str) -> bool:
        """A summoned fighter is played by whoever plays its summoner."""
        if self.sees_all or self.seat.role != "player":
            return self.sees_all
        found = self.combat.fighters.get(fighter)
        return fighter in self.seat.plays or bool(found and found.summoner and self.plays(found.summoner))

    def knows(self, fighter: str) -> bool:
        """Whether this seat knows that the fighter is there."""
        found = self.combat.fighters.get(fighter)
        return found is not None and (not found.hidden or self.plays(fighter))

    def reads(self, fighter: str) -> bool:
        """Whether this seat may see the fighter's numbers."""
        found = self.combat.fighters.get(fighter)
        return found is not None and (not (found.hidden or found.secret) or self.plays(fighter))

    def among(self, group: Iterable[str], access: str) -> tuple[str, ...]:
        """Those that this seat `knows`, `reads` or `plays`. Of a side, that is all whom it knows there."""
        fighters, has = self.combat.fighters, getattr(self, access)

        def shown(name: str) -> bool:
            if name in fighters:
                return bool(has(name))
            known = [f.id for f in fighters.values() if f.side == name and self.knows(f.id)]
            return bool(known) and all(map(has, known))

        return tuple(filter(shown, group))

    def side(self, side: str | None) -> str | None:
        """A side's name, if this seat knows of anyone on it."""
        return side if side is None or self.sees_all or self.knows_of(side) else None

    def knows_of(self, side: str) -> bool:
        return any(each.side == side and self.knows(each.id) for each in self.combat.fighters.values())

    def events(self, events: Sequence[ev.AnyEvent], before: Combat) -> tuple[Seen, ...]:
        """What may be seen of the events that led from `before` to this state."""
        return tuple([event for event in self.each(events, before) if event is not None])

    def each(self, events: Sequence[ev.AnyEvent], before: Combat) -> list[Seen | None]:
        """Every event as it could be seen when it happened, or None."""
        if self.sees_all:
            return list(events)
        resolved = {e.attacker: place for place, e in enumerate(events) if type(e) is ev.AttackResolved}
        then, seen = self.at(self.combat), list[Seen | None]()
        for place, lineup in enumerate(lineups(events, before, self.combat)):
            then.combat, event = lineup, events[place]
            if type(event) in _BOOKKEEPING:
                seen.append(None)
            elif type(event) is ev.Rolled and then.knows(event.fighter):
                seen.append(then.roll(event, awaits_defence=resolved.get(event.fighter, -1) < place))
            elif type(event) is ev.HpChanged and then.knows(event.fighter):
                seen.append(then._hp(event, events, before))
            else:
                seen.append(then._event(event))
        return seen

    def _event(self, event: ev.AnyEvent) -> Seen | None:
        if type(event) is ev.Ruled:
            return self.ruling(event)
        fighter = getattr(event, "fighter", None)
        if fighter is not None and not self.knows(fighter):
            return None
        if type(event) in _OPEN_TO_ALL:
            return event
        match event:
            case ev.Decided():
                return self._decision(event, sealed=event.sealed)
            case ev.AttackResolved() if self.knows(event.attacker) and self.knows(event.target):
                return self._attack(event)
            case ev.FightOpened():
                return ev.FightOpened(event.title, event.campaign, event.rules, event.version, event.dice)
            case ev.FightEnded():
                return ev.FightEnded(self.side(event.winner))
            case ev.FighterJoined() if self.reads(event.fighter):
                who = event.fighter, event.name, event.side, event.hp, event.max_hp
                return ev.FighterJoined(*who, sheet={}, dice=event.dice)
            case ev.FighterJoined():
                return ev.Revealed(event.fighter, secret=True)
            case ev.OrderSet() if not event.joining or any(map(self.knows, event.joining)):
                return ev.OrderSet(tuple(filter(self.knows, event.order)))
            case ev.Unsealed():
                known = (d for d in event.decisions if self.knows(d.fighter))
                return ev.Unsealed(tuple(self._decision(d, sealed=False) for d in known))
            case ev.ConditionAdded():
                effect, seen = event.condition, self.condition(event.condition, event.fighter)
                cause = seen.cause or veiled_cause(effect.cause, effect.name, effect.gives)
                return ev.ConditionAdded(event.fighter, replace(seen, cause=cause))
            case ev.ConditionTicked():  # an effect's id names its source, who may be hidden
                return ev.ConditionTicked(event.fighter, event.name, event.turns)
            case ev.ConditionRemoved():
                cause = veiled_cause(event.cause, event.name, event.gave)
                return ev.ConditionRemoved(event.fighter, event.name, "", event.gave, event.still, cause)
            case ev.TempHpSet() if self.reads(event.fighter):
                return event
            case ev.TurnDelayed():
                return event if self.knows(event.after) else ev.TurnDelayed(event.fighter)
            case ev.Remarked() if all(map(self.knows, event.about)):
                return event if self._reads_all_known() else ev.Remarked(event.text, event.about)
            case Happening():
                return self._happening(event)
            case ev.WentBack():  # a blow's id names its fighter
                return ev.WentBack("", event.voided)
            case ev.Disputed():
                return self.dispute(event)
            case ev.RequestWithdrawn() if self.knows(event.fighter):
                return event
            case ev.Intervened() if word := event.command._seen(self):
                return ev.Intervened(word, event.by, event.entry, carried=event.carried, text=event.gist)
            case ev.Dropped():
                dropped = tuple(self._dropped(event.inputs))
                return ev.Dropped(dropped) if dropped else None
            case _:
                return None

    def _reads_all_known(self) -> bool:
        """A remark does not say whose numbers its working holds, so it could be anyone's."""
        return all(self.reads(id) for id in self.combat.fighters if self.knows(id))

    def _happening(self, event: AnyHappening) -> AnyHappening | None:
        other: str | None = getattr(event, event.other, None)
        if not (event.public or self.reads(event.fighter)):
            return None
        seen = {}
        for field, value in asdict(event).items():
            if field == event.other:
                seen[field] = other if other and self.knows(other) else None
            elif field in (*event.public, "fighter") or self.reads(
                other if other and field in event.from_other else event.fighter
            ):
                seen[field] = value
        return type(event)(**seen)  # type: ignore[arg-type]  # they are its own fields

    def roll(self, roll: ev.Rolled, *, awaits_defence: bool = True) -> ev.Rolled:
        """A roll by a known fighter. An attack that awaits a defence shows its total, to choose by."""
        sheets = [roll.fighter, *(bonus.of for bonus in roll.bonuses if bonus.of)]
        open_ = self.sees_all or (not roll.secret and all(map(self.reads, sheets)))
        to_beat = awaits_defence and roll.purpose == purposes.ATTACK and not roll.secret
        return ev.Rolled(
            roll=roll.roll,
            fighter=roll.fighter,
            purpose=roll.purpose if self.sees_all or not roll.secret else _BEHIND_THE_SCREEN,
            action="",
            notation=roll.notation if open_ else "",
            dice=roll.dice if open_ else (),
            faces=roll.faces if open_ else (),
            further=roll.further if open_ else (),
            dropped=roll.dropped if open_ else (),
            summed=roll.summed if open_ else None,
            total=roll.total if open_ or to_beat else None,
            source=roll.source,
            bonuses=roll.bonuses if open_ else (),
            secret=roll.secret,
            carried=roll.carried,
            replaces=roll.replaces,
            granted=roll.granted if open_ else (),
            kept=roll.kept if open_ else (),
            hidden=roll.hidden and open_,
            final=roll.final if open_ else None,
            natural=roll.natural if open_ else None,
            unlikely=roll.unlikely and open_,
        )

    def condition(self, condition: ev.Condition, bearer: str = "") -> ev.Condition:
        """What it does to HP may be from its source's sheet, and would tell how its bearer's stand."""
        if self.sees_all:
            return condition
        source, clock = condition.source, condition.until_turn or condition.turns_of
        timed = clock is None or self.knows(clock)
        numbers = self.reads(bearer) and (source is None or self.reads(source))
        return ev.Condition(
            condition.name,
            until_round=condition.until_round,
            until_turn=condition.until_turn if timed else None,
            source=source if source and self.knows(source) else None,
            turns=condition.turns if timed else None,
            turns_of=condition.turns_of if timed else None,
            hurt=condition.hurt if numbers else "",
            kind=condition.kind if numbers else "",
            heal=condition.heal if numbers else "",
            skip=condition.skip,
            cause=condition.cause if source is None or self.knows(source) else "",
            gives=condition.gives,
            at_end=condition.at_end and timed,
            ends_on_damage=condition.ends_on_damage,
        )

    def context(self, context: ev.Remarked | None) -> str:
        """What a prompt is about, as far as this seat may know."""
        if context is None or not all(map(self.knows, context.about)):
            return ""
        shows_working = context.working and all(map(self.reads, context.about))
        return f"{context.text} ({context.working})" if shows_working else context.text

    def has_sent(self, dispute: ev.Disputed) -> bool:
        return dispute.by != GM.name and sent_by(self.seat, dispute.by, dispute.person)

    def dispute(self, dispute: ev.Disputed) -> ev.Disputed:
        """A wish to amend or insert is between its sender and the GM, since it may name a sealed choice."""
        if self.sees_all:
            return dispute
        is_open = isinstance(dispute.wants, cmd.Reroll | cmd.Correct | cmd.Bonus) and self.reads(
            dispute.fighter
        )
        wants = dispute.wants if is_open or self.has_sent(dispute) else None
        return ev.Disputed(dispute.roll, dispute.fighter, dispute.by, dispute.reason, wants, dispute.id)

    def ruling(self, ruled: ev.Ruled) -> ev.Ruled | None:
        """It is shown to those who saw what it changes, and its reason to those who saw all of that."""
        if self.sees_all:
            return ruled
        original = ruled.was or ruled.now
        then = self._at_the_time_of(original) if original else self
        was, now = (each and then._input(each) for each in (ruled.was, ruled.now))
        if not ((was if ruled.was else now) if original else self.knows(ruled.fighter)):
            return None
        whole = not ruled.fighter or then.reads(ruled.fighter)
        for stored, seen in ((ruled.was, was), (ruled.now, now)):
            if isinstance(stored, ev.Intervened):
                whole &= isinstance(seen, ev.Intervened) and seen.command == stored.command
            elif isinstance(stored, ev.Decided):
                whole &= isinstance(seen, ev.Decided) and seen.text == stored.text
            elif stored:
                whole &= not stored.secret
        reason = ruled.reason if whole else ""
        told = ruled.roll, ruled.fighter, ruled.verdict, reason, ruled.voided, ruled.entry, was, now
        return ev.Ruled(*told, ruled.settles, ruled.restored)

    def _at_the_time_of(self, played: ev.Input) -> "Sight":
        return self.at(as_first_played(played, self.combat))

    def _input(self, played: ev.Input) -> ev.Input | None:
        if isinstance(played, ev.Rolled):
            return self.roll(played, awaits_defence=False) if self.knows(played.fighter) else None
        seen = self._event(played)
        return seen if isinstance(seen, ev.Input) else None

    def _decision(self, event: ev.Decided, *, sealed: bool) -> ev.Decided:
        option, text, values, automatic = event.option, event.text, event.values, event.automatic
        # The GM may declare for a player, against someone who stays hidden until it is unsealed.
        if sealed and not (self.plays(event.fighter) and all(map(self.knows, event.names))):
            option, text, values, automatic = "", "declares", {}, ""  # a standing answer would be a clue
        elif not all(map(self.knows, event.names)):
            text, values = f"chooses to {option}", {}
        elif not self.reads(event.fighter) and any(type(value) is int for value in values.values()):
            text, values = f"chooses {option}", {}
        return ev.Decided(
            event.fighter,
            event.purpose,
            "",
            option,
            text,
            values,
            automatic=automatic,
            sealed=event.sealed,
            carried=event.carried,
            interrupts=event.interrupts and purposes.TURN,  # what was being asked may be another's secret
            settled=event.settled,
            implied=event.implied and bool(option),
        )

    def _attack(self, event: ev.AttackResolved) -> ev.AttackResolved:
        """The number to reach may be from either sheet."""
        terms: tuple[str, int | None, bool, tuple[ev.Bonus, ...]] = "", None, False, ()
        if self.reads(event.target):
            terms = (
                event.against,
                event.number if self.reads(event.attacker) else None,
                event.defended,
                event.guards,
            )
        why = event.why if self.reads(event.attacker) else ""  # it may tell what their die showed
        how = event.weapon, event.critical, why, event.plus * self.reads(event.attacker)
        return ev.AttackResolved(event.attacker, event.target, event.verb, event.hit, *terms, *how)

    def _hp(self, event: ev.HpChanged, events: Sequence[ev.AnyEvent], before: Combat) -> Seen | None:
        if not self.reads(event.fighter):
            full = self.combat.fighters[event.fighter].max_hp
            was, now = health(event.hp - event.change, full), health(event.hp, full)
            return None if was == now else HealthChanged(event.fighter, now)
        if event.by is None or self.reads(event.by):
            return event
        by = event.by if self.knows(event.by) else None
        working = event.working if _is_from_an_effect(event, events, before) else ""
        return ev.HpChanged(
            event.fighter, event.change, event.hp, by, working, event.kind, event.absorbed, event.excess
        )

    def _dropped(self, inputs: Iterable[ev.Input]) -> Iterable[ev.Input]:
        for lost in inputs:
            then = self._at_the_time_of(lost)
            if isinstance(lost, ev.Rolled) and then.knows(lost.fighter):
                yield then.roll(lost, awaits_defence=False)
            elif isinstance(lost, ev.Decided) and then.knows(lost.fighter):
                # Its words may name someone who, on this line of play, is still hidden.
                yield ev.Decided(lost.fighter, lost.purpose, "", "", f"answers for {lost.purpose}")


def _is_from_an_effect(wound: ev.HpChanged, events: Sequence[ev.AnyEvent], before: Combat) -> bool:
    """Its working is then just the name of a condition, which anyone can see."""
    bearer = before.fighters.get(wound.fighter)
    borne = [each.name for each in bearer.conditions] if bearer else []
    ticked = (e.name for e in events if type(e) is ev.ConditionTicked and e.fighter == wound.fighter)
    return wound.working in borne or wound.working in ticked
