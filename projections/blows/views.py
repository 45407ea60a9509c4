"""A blow as one viewer saw it at the time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from roundlog.events import vocabulary as ev
from roundlog.projections.blows import phrasing
from roundlog.projections.blows.grouping import Group, Played
from roundlog.projections.blows.phrasing import Shown
from roundlog.projections.changes import Change
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Kind, Line, narrate
from roundlog.projections.narration.lists import listed
from roundlog.projections.sight import GM, HealthChanged, Seen, Sight, health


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


def roll_numbers(rolls: Iterable[int]) -> str:
    """Such as `r3 r4` or `r1–r5 r9`."""
    runs = groupby(enumerate(sorted(rolls)), lambda pair: pair[1] - pair[0])
    numbers = ([f"r{roll}" for _, roll in run] for _, run in runs)
    return " ".join(" ".join(run) if len(run) < 4 else f"{run[0]}–{run[-1]}" for run in numbers)


class BlowView:
    """Tells blows with each entry in one viewer's sight of that entry, so nothing else can get into them."""

    def __init__(self, sight_of: Callable[[Combat], Sight]) -> None:
        self.sight_of = sight_of
        self._seen: dict[Played, tuple[Sight, Sequence[Seen | None]]] = {}

    def seen(self, played: Played) -> tuple[Sight, Sequence[Seen | None]]:
        if played not in self._seen:
            sight = self.sight_of(played.after)
            self._seen[played] = sight, sight.each(played.entry.events, played.before)
        return self._seen[played]

    def shown(self, group: Group) -> list[Shown]:
        shown: list[Shown] = []
        for part in group.parts:
            sight, events = self.seen(part.played)
            event = events[part.place]
            if isinstance(event, ev.Unsealed):  # one declaration of it takes the place of the sealed one
                own = [Shown(each, sight, part) for each in event.decisions if each.fighter == group.actor]
                shown = [each for each in shown if not isinstance(each.event, ev.Decided)] + own[-1:]
            elif event is not None:
                shown.append(Shown(event, sight, part))
        return shown

    def blows(self, groups: Iterable[Group]) -> list[Blow]:
        return list(filter(None, map(self.blow, sorted(groups, key=attrgetter("position")))))

    def blow(self, group: Group) -> Blow | None:
        """None if the viewer saw nothing of it."""
        whole = self.shown(group)
        shown = list(map(_left_sealed, whole))
        if not (text := shown and _text(group, shown)):
            return None
        events = [each.event for each in shown]
        known = group.actor is None or any(each.sight.knows(group.actor) for each in shown)
        actor = group.actor if known else None
        changes = _changes(shown)
        targets = _targets(shown, actor, changes) if group.sort in ("action", "word") else ()
        rolls = tuple([event.roll for event in events if isinstance(event, ev.Rolled)])
        choice = next((e for e in events if isinstance(e, ev.Decided) and e.fighter == actor), None)
        entries = [part.played.entry for part in group.parts if self.seen(part.played)[1][part.place]]
        return Blow(
            id=group.id if known else f"{group.round}..{entries[0].seq}.{group.id.rpartition('.')[2]}",
            kind=_KINDS.get(group.sort) or phrasing.kind_of(events),
            round=group.round,
            actor=actor,
            targets=targets,
            option=choice.option if choice else "",
            text=text,
            title=_title(group, shown[-1].name, actor, choice, targets) or f"“{phrasing.without_hp(text)}”",
            working=tuple(_working(whole)),
            rolls=rolls,
            changes=changes,
            entries=tuple(dict.fromkeys(entry.seq for entry in entries)),
            done=group.done,
            where=_where(group, shown, rolls),
            before=entries[0].onto or None,
        )


_KINDS: dict[str, Kind] = {"start": "round", "round": "round", "word": "gm", "end": "end"}


def _left_sealed(shown: Shown) -> Shown:
    """A GM who plays the foes should not read a sealed choice by accident, so it is in the working alone."""
    event, sight, part = shown
    if not (sight.sees_all and isinstance(event, ev.Decided) and event.sealed and event is part.event):
        return shown
    if part.played.entry.by == GM.name and event.prompt and not event.carried:
        return shown
    return shown._replace(event=ev.Decided(event.fighter, event.purpose, "", "", "declares", sealed=True))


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
    return f"{name(actor)}'s {deed} {towards} {listed(list(map(name, targets)), most=3)}"


def _targets(shown: Sequence[Shown], actor: str | None, changes: Iterable[Change]) -> tuple[str, ...]:
    struck = [each.event.target for each in shown if isinstance(each.event, ev.AttackResolved)]
    choices = (each for each in shown if isinstance(each.event, ev.Decided) and each.event.fighter == actor)
    named = next(filter(None, map(_named_in, choices)), [])
    touched = [change.fighter for change in changes if change.fighter and change.fighter != actor]
    return tuple(dict.fromkeys([*(struck or named), *touched]))


def _named_in(choice: Shown) -> list[str]:
    """The first of its values that is a fighter, or several."""
    assert isinstance(choice.event, ev.Decided)
    values = (str(value).split(",") for value in choice.event.values.values())
    return next((ids for ids in values if all(map(choice.sight.knows, ids))), [])


def _working(shown: Sequence[Shown]) -> Iterator[Line]:
    for played, its in groupby(shown, lambda each: each.part.played):
        events, sights, _ = zip(*its, strict=True)
        lines = narrate(events, sights[0], played.before, played.entry.by)
        yield from (line for line in lines if line.kind != "round")  # the blow's own line is the heading


def _where(group: Group, shown: Sequence[Shown], rolls: Sequence[int]) -> str | None:
    if group.sort == "word":
        return group.id[1:]
    if rolls:
        return f"r{rolls[0]}"
    played, event = group.parts[0].played, group.parts[0].event
    if not isinstance(event, ev.Decided) or event.automatic:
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
    event, sight, part = shown
    if isinstance(event, ev.HpChanged):
        return Change(event.fighter, "hp", event.hp - event.change, event.hp)
    if isinstance(event, HealthChanged) and isinstance(stored := part.event, ev.HpChanged):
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
