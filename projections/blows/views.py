"""A blow as one viewer saw it at the time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.projections.blows import phrasing
from roundlog.projections.blows.grouping import Group, Played
from roundlog.projections.blows.phrasing import Shown
from roundlog.projections.changes import Change
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Kind, Line, narrate
from roundlog.projections.narration.lists import listed
from roundlog.projections.sight import GM, HealthChanged, Seen, Sight, health

_LEAST_RANGE = 4  # fewer rolls than this are named one by one
_MOST_PARTS = 12  # a ruling in a large fight voids hundreds
_KINDS: dict[str, Kind] = {"start": "round", "round": "round", "word": "gm", "end": "end"}


class Blow(Struct, frozen=True):
    """An action, an effect, the start of a round or the GM's word, with all that came of it."""

    id: str  # the same for every viewer, and after a ruling
    kind: Kind
    round: int
    actor: str | None
    targets: tuple[str, ...]
    option: str  # what the actor chose, if anything
    text: str  # one line, to be read aloud
    title: str  # such as "Mara's kick at Thug"
    working: tuple[Line, ...]
    rolls: tuple[int, ...]
    changes: tuple[Change, ...]
    entries: tuple[int, ...]
    done: bool  # False while an open prompt may add to it
    where: str | None  # what an amendment calls it: one of its rolls, or else an entry that holds only it
    before: int | None  # undo to this entry to play it afresh

    @property
    def line(self) -> Line:
        """Its text, and then the numbers of its rolls."""
        numbers = f" [{roll_numbers(self.rolls)}]" if self.rolls else ""
        return Line(self.kind, self.text + numbers, self.rolls[0] if self.rolls else None, self.id)


class Gist(Struct, frozen=True):
    """As much of a blow as it takes to tell whether it has come out differently."""

    id: str
    kind: Kind
    actor: str | None
    text: str
    rolls: tuple[int, ...]


def roll_numbers(rolls: Sequence[int]) -> str:
    """Such as `r3 r4` or `r1–r5 r9`."""
    if len(rolls) < _LEAST_RANGE:
        return " ".join([f"r{roll}" for roll in sorted(rolls)])
    runs = groupby(enumerate(sorted(rolls)), lambda pair: pair[1] - pair[0])
    numbers = ([f"r{roll}" for _, roll in run] for _, run in runs)
    parts = [
        part for run in numbers for part in (run if len(run) < _LEAST_RANGE else [f"{run[0]}–{run[-1]}"])
    ]
    if len(parts) > _MOST_PARTS:
        return f"{' '.join(parts[: _MOST_PARTS - 2])} … {parts[-1]} ({len(rolls):,} in all)"
    return " ".join(parts)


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
        for part in group.parts:
            sight, events = self._seen.get(part.played.entry.seq) or self.seen(part.played)
            event = events[part.place]
            if type(event) is ev.Unsealed:  # one declaration of it takes the place of the sealed one
                own = [Shown(each, sight, part) for each in event.decisions if each.fighter == group.actor]
                shown = [each for each in shown if type(each.event) is not ev.Decided] + own[-1:]
            elif event is not None:
                shown.append(Shown(event, sight, part))
        return shown

    def gists(self, groups: Iterable[Group]) -> dict[str, Gist]:
        found = (self._gist(group, _left_sealed(self.shown(group))) for group in _in_order(groups))
        return {gist.id: gist for gist in found if gist}

    def blows(self, groups: Iterable[Group]) -> list[Blow]:
        return list(filter(None, map(self.blow, _in_order(groups))))

    def blow(self, group: Group) -> Blow | None:
        """None if the viewer saw nothing of it."""
        shown = _left_sealed(whole := self.shown(group))
        if not (gist := self._gist(group, shown)):
            return None
        choice = next((each for each, _ in _choices(shown, gist.actor)), None)
        changes, entries = _changes(shown), self._entries(group)
        targets = _targets(shown, gist.actor, changes) if group.sort in ("action", "word") else ()
        title = _title(group, shown[-1].name, gist.actor, choice, targets)
        return Blow(
            id=gist.id,
            kind=gist.kind,
            round=group.round,
            actor=gist.actor,
            targets=targets,
            option=choice.option if choice else "",
            text=gist.text,
            title=title or phrasing.quotation(gist.text),
            working=_working(whole),
            rolls=gist.rolls,
            changes=changes,
            entries=tuple(entries),
            done=group.done,
            where=_where(group, shown, gist.rolls),
            before=entries[min(entries)].onto or None,
        )

    def _gist(self, group: Group, shown: Sequence[Shown]) -> Gist | None:
        if not (text := shown and _text(group, shown)):
            return None
        id, actor, events = group.id, group.actor, [each.event for each in shown]
        if actor and not any(each.sight.knows(actor) for each in shown):
            id, actor = f"{group.round}..{min(self._entries(group))}.{id.rpartition('.')[2]}", None
        rolls = tuple([event.roll for event in events if type(event) is ev.Rolled])
        kind = _KINDS.get(group.sort) or phrasing.kind_of(events, done=group.done)
        return Gist(id, kind, actor, text, rolls)

    def _entries(self, group: Group) -> dict[int, Entry]:
        """Those in which the viewer saw some of it."""
        return {
            entry.seq: entry
            for part in group.parts
            if self._seen[(entry := part.played.entry).seq][1][part.place]
        }


def _in_order(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=attrgetter("position"))


def _left_sealed(shown: Sequence[Shown]) -> list[Shown]:
    """A GM who plays the foes should not read a sealed choice by accident, so it is in the working alone."""
    return [_sealed(e, each) if type(e := each.event) is ev.Decided and e.sealed else each for each in shown]


def _sealed(choice: ev.Decided, shown: Shown) -> Shown:
    their_own = shown.part.played.entry.by == GM.name and choice.prompt and not choice.carried
    if their_own or not shown.sight.sees_all or choice is not shown.part.event:
        return shown
    return replace(shown, event=ev.Decided(choice.fighter, choice.purpose, "", "", "declares", sealed=True))


def _text(group: Group, shown: Sequence[Shown]) -> str:
    if group.sort == "start":
        return phrasing.opening(shown)
    if group.sort == "round":
        return phrasing.initiative(group.round, shown)
    return phrasing.sentence(shown)


def _title(
    group: Group,
    name: Callable[[str], str],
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
    deed, words = (choice.option or "declaration", choice.text) if choice else ("attack", "")
    if not targets:
        return f"{name(actor)}'s {deed}"
    towards = "at" if f" at {name(targets[0])}" in words else "on"
    return f"{name(actor)}'s {deed} {towards} {listed(map(name, targets), 'and', 3)}"


def _choices(shown: Sequence[Shown], actor: str | None) -> Iterator[tuple[ev.Decided, Sight]]:
    for each in shown:
        if type(each.event) is ev.Decided and each.event.fighter == actor:
            yield each.event, each.sight


def _targets(shown: Sequence[Shown], actor: str | None, changes: Iterable[Change]) -> tuple[str, ...]:
    struck = [each.event.target for each in shown if type(each.event) is ev.AttackResolved]
    touched = [change.fighter for change in changes if change.fighter and change.fighter != actor]
    return tuple(dict.fromkeys([*(struck or _named(shown, actor)), *touched]))


def _named(shown: Sequence[Shown], actor: str | None) -> list[str]:
    """The first value that the actor chose which is a fighter, or several."""
    for choice, sight in _choices(shown, actor):
        for value in choice.values.values():
            if all(map(sight.knows, ids := str(value).split(","))):
                return ids
    return []


def _working(shown: Sequence[Shown]) -> tuple[Line, ...]:
    lines: list[Line] = []
    for played, run in groupby(shown, attrgetter("part.played")):
        its = list(run)
        lines += narrate([each.event for each in its], its[0].sight, played.before, played.entry.by)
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
    for change in filter(None, map(_change, shown)):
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
