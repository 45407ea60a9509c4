"""A blow as one viewer saw it at the time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from roundlog.events import commands as cmd
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.happenings import SpellCast
from roundlog.projections.changes import Change
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Kind, Line, narrate
from roundlog.projections.narration.lists import listed
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.sight import GM, HealthChanged, Seen, Sight, health
from roundlog.projections.story import headings, outline, phrasing
from roundlog.projections.story.clauses import Phrase
from roundlog.projections.story.grouping import Group, Played, in_order
from roundlog.projections.story.model import Blow, BlowRoll
from roundlog.projections.story.shown import Shown, named_in

_WOUNDS = frozenset({ev.HpChanged, HealthChanged})
_QUOTED = re.compile(r'["“]([^"“”]*)["”]')
HIT_OR_MISS = {"hit": "a hit", "miss": "a miss"}  # the kinds of an attack's blow, in words
_KINDS: dict[str, Kind] = {"start": "round", "round": "round", "word": "gm", "end": "end"}


class Gist(Struct, frozen=True):
    """As much of a blow as it takes to tell whether it has come out differently."""

    id: str
    kind: Kind
    actor: str | None
    phrase: Phrase
    rolls: tuple[int, ...]
    struck: tuple[str, ...]  # whom its attacks were at
    harm: int  # the HP that it took, all told


class BlowView:
    """Tells blows with each entry in one viewer's sight of that entry, so nothing else can get into them."""

    def __init__(self, sight_of: Callable[[Combat], Sight]) -> None:
        self.sight_of = sight_of
        self._seen: dict[int, tuple[Sight, Sequence[Seen | None]]] = {}  # by entry

    def seen(self, played: Played) -> tuple[Sight, Sequence[Seen | None]]:
        if (seq := played.entry.seq) not in self._seen:
            sight = self.sight_of(played.after)
            self._seen[seq] = sight, sight.each(played.entry.events, played.before)
        return self._seen[seq]

    def shown(self, group: Group) -> list[Shown]:
        shown: list[Shown] = []
        played = None
        for part in group.parts:
            if part.played is not played:
                sight, events = self.seen(played := part.played)
            event = events[part.place]
            if type(event) is ev.Unsealed:  # one declaration of it takes the place of the sealed one
                own = [
                    Shown(each, sight, part, group.round)
                    for each in event.decisions
                    if each.fighter == group.actor
                ]
                shown = [each for each in shown if type(each.event) is not ev.Decided] + own[-1:]
            elif type(event) is ev.Decided and event.sealed:
                shown.append(Shown(_left_sealed(event, played.entry, sight), sight, part, group.round))
            elif event is not None:
                shown.append(Shown(event, sight, part, group.round))
        return shown

    def gists(self, groups: Iterable[Group]) -> dict[str, Gist]:
        found = map(self.gist, in_order(groups))
        return {gist.id: gist for gist in found if gist}

    def blows(self, groups: Iterable[Group]) -> list[Blow]:
        return list(filter(None, map(self.blow, in_order(groups))))

    def gist(self, group: Group) -> Gist | None:
        return self._gist(group, self.shown(group))

    def blow(self, group: Group) -> Blow | None:
        """None if the viewer saw nothing of it."""
        told = self.told(group)
        return told[0] if told else None

    def told(self, group: Group) -> tuple[Blow, Gist] | None:
        shown = self.shown(group)
        if not (gist := self._gist(group, shown)):
            return None
        choice, _ = next(_choices(shown, gist.actor), (None, None))
        changes, entries = _changes(shown), self._entries(group)
        targets = _targets(shown, gist.actor, changes) if group.sort in ("action", "word") else ()
        title = _title(group, shown, gist.actor, choice, targets)
        blow = Blow(
            id=gist.id,
            kind=gist.kind,
            round=group.round,
            actor=gist.actor,
            targets=targets,
            option=choice.option if choice else "",
            text=gist.phrase.text,
            title=title or _quotation(gist.phrase.outcome),
            working=_working(shown),
            rolls=gist.rolls,
            changes=changes,
            entries=tuple(entries),
            done=group.done,
            where=_where(group, shown, gist.rolls),
            before=entries[min(entries)].onto or None,
            subject=gist.phrase.subject,
            deed=gist.phrase.deed,
            detail=gist.phrase.detail,
            dice=tuple(_dice(shown)),
            word=int(group.id[1:]) if group.sort == "word" else None,
            played=self._played(group),
        )
        return blow, gist

    def _gist(self, group: Group, shown: Sequence[Shown]) -> Gist | None:
        if not (shown and (phrase := _phrase(group, shown)).text):
            return None
        id, actor, events = group.id, group.actor, [each.event for each in shown]
        if actor and not (shown[0].sight.knows(actor) or any(each.sight.knows(actor) for each in shown)):
            id, actor = f"{group.round}..{min(self._entries(group))}.{id.rpartition('.')[2]}", None
        rolls = tuple([event.roll for event in events if type(event) is ev.Rolled])
        kind = _KINDS.get(group.sort) or outline.kind_of(events, done=group.done)
        struck = tuple([event.target for event in events if type(event) is ev.AttackResolved])
        harm = sum([event.excess - event.change for event in events if type(event) is ev.HpChanged])
        return Gist(id, kind, actor, phrase, rolls, struck, harm)

    def _played(self, group: Group) -> int | None:
        """None if it only follows from what a ruling played again, as the start of a round may."""
        found = []
        for part in group.parts:
            entry, event = part.played.entry, part.event
            if not self._seen[entry.seq][1][part.place]:
                continue
            if isinstance(event, ev.Input) and event.first:
                found.append(event.first.entry)
            elif entry.onto == entry.back or entry.back is None or isinstance(entry.command, cmd.Resume):
                found += [] if part.played.before.carry and not _is_new(event) else [entry.seq]
        return max(found, default=None)

    def _entries(self, group: Group) -> dict[int, Entry]:
        """Those in which the viewer saw some of it."""
        return {
            entry.seq: entry
            for part in group.parts
            if self._seen[(entry := part.played.entry).seq][1][part.place]
        }


def _is_new(event: ev.AnyEvent) -> bool:
    return type(event) is ev.Rolled or (type(event) is ev.Decided and event.automatic != "only")


def _left_sealed(choice: ev.Decided, entry: Entry, sight: Sight) -> ev.Decided:
    """A GM who plays the foes must not read a sealed choice by accident. Its entry's events have it."""
    their_own = entry.by == GM.name and choice.prompt and not choice.carried
    if their_own or not sight.sees_all:
        return choice
    return ev.Decided(choice.fighter, choice.purpose, "", "", "declares", sealed=True)


def _phrase(group: Group, shown: Sequence[Shown]) -> Phrase:
    if group.sort == "start":
        return headings.opening(shown)
    if group.sort == "round":
        return headings.initiative(group.round, shown)
    return phrasing.sentence(shown)


def _quotation(text: str) -> str:
    """A blow's line for use within another. What it quotes itself goes into single marks."""
    return "“" + _QUOTED.sub(r"‘\1’", text) + "”"


def _dice(shown: Sequence[Shown]) -> Iterator[BlowRoll]:
    for each in shown:
        if type(roll := each.event) is ev.Rolled:
            label = f"{each.name(roll.fighter)}'s {'secret roll' if roll.secret else roll.purpose}"
            yield BlowRoll(
                roll.roll,
                roll.fighter,
                label,
                roll.notation,
                as_written(roll.dice, roll),
                roll.faces,
                roll.total,
                "" if roll.secret else roll.purpose,
            )


def _title(
    group: Group,
    shown: Sequence[Shown],
    actor: str | None,
    choice: ev.Decided | None,
    targets: Sequence[str],
) -> str:
    if group.sort == "round":
        return f"round {group.round}'s start" if group.round else "the surprise round's start"
    if group.sort == "end":
        return "the end of the fight"
    if group.sort != "action" or actor is None:
        return ""
    name, deed = shown[-1].name, (choice.option or "declaration") if choice else "attack"
    deed = next(
        (e.spell for each in shown if type(e := each.event) is SpellCast and e.fighter == actor), deed
    )
    is_aimed = any(type(each.event) is ev.Rolled and each.event.purpose == purposes.ATTACK for each in shown)
    asked = () if group.done else group.parts[-1].played.after.prompts.values()
    is_aimed |= any((prompt.fighter, prompt.purpose) == (actor, purposes.ATTACK) for prompt in asked)
    towards = "at" if is_aimed and deed != "attack" else "on"
    whom = f" {towards} {listed(map(name, targets), 'and', 3)}" if targets else ""
    return f"{name(actor)}'s {deed}{whom}"


def _choices(shown: Sequence[Shown], actor: str | None) -> Iterator[tuple[ev.Decided, Sight]]:
    for each in shown:
        if type(each.event) is ev.Decided and each.event.fighter == actor:
            yield each.event, each.sight


def _targets(shown: Sequence[Shown], actor: str | None, changes: Iterable[Change]) -> tuple[str, ...]:
    struck = [each.event.target for each in shown if type(each.event) is ev.AttackResolved]
    touched = [change.fighter for change in changes if change.fighter and change.fighter != actor]
    return tuple(dict.fromkeys([*(struck or _named(shown, actor)), *touched]))


def _named(shown: Sequence[Shown], actor: str | None) -> list[str]:
    named = (named_in(choice, sight) for choice, sight in _choices(shown, actor))
    return next(filter(None, named), [])


def _working(shown: Sequence[Shown]) -> tuple[Line, ...]:
    lines: list[Line] = []
    for played, run in groupby(shown, attrgetter("part.played")):
        its = list(run)
        events = [each.event for each in its]
        lines += narrate(events, its[0].sight, played.before, played.entry.by, its[0].round)
    return tuple([line for line in lines if line.kind != "round"])  # the blow's own line is the heading


def _where(group: Group, shown: Sequence[Shown], rolls: Sequence[int]) -> str | None:
    if group.sort == "word":
        return group.id[1:]
    if rolls:
        return f"r{rolls[0]}"
    played, event = group.parts[0].played, group.parts[0].event
    if type(event) is not ev.Decided or event.automatic:
        return None
    if event.carried:  # format 1 does not say where it was first made
        return str(event.first.entry) if event.first and shown[0].sight.sees_all else None
    return str(played.entry.seq) if played is shown[0].part.played or event.sealed else None


def _changes(shown: Sequence[Shown]) -> tuple[Change, ...]:
    """From how things stood before the first event that touched them to how they stood after the last."""
    net: dict[tuple[str | None, str], Change] = {}
    for change in [_change(each) for each in shown if each.part.are or type(each.event) in _WOUNDS]:
        if change is None:
            continue
        first = net.get((change.fighter, change.what), change)
        net[change.fighter, change.what] = Change(change.fighter, change.what, first.before, change.after)
    return tuple([change for change in net.values() if change.before != change.after])


def _change(shown: Shown) -> Change | None:
    event, sight, part = shown.event, shown.sight, shown.part
    if type(event) is ev.HpChanged:
        return Change(event.fighter, "hp", event.hp - event.change, event.hp)
    if type(event) is HealthChanged and type(stored := part.event) is ev.HpChanged:
        full = sight.combat.fighters[event.fighter].max_hp
        return Change(event.fighter, "health", health(stored.hp - stored.change, full), event.health)
    were, are = part.were, part.are
    if are is None:
        return None
    if were is None or isinstance(event, ev.StatusChanged):
        return Change(are.id, "status", were.status if were else None, are.status)
    if isinstance(event, ev.SideChanged):
        return Change(are.id, "side", were.side, are.side)
    names = (", ".join(condition.name for condition in each.conditions) or None for each in (were, are))
    return Change(are.id, "conditions", *names)
