"""Whether the dice have been fair, for each person and size of die."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from roundlog.core.language.names import listed, numbered
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.library.fight import Fight
from roundlog.library.internals import events_seen
from roundlog.library.viewers import Viewer, seat_of
from roundlog.odds.inference import NOISE, holm
from roundlog.odds.results import Fairness, Finding, Luck
from roundlog.odds.uniformity import Faces, high_or_low, uneven
from roundlog.projections.record import drawn

_FEWEST_ROLLS = 5
_NOBODY = ("gm", "auto")  # senders who answer for anyone


class Die(NamedTuple):
    source: str
    person: str | None
    sides: int


def fairness(fights: Fight | Iterable[Fight], viewer: Viewer = None) -> Fairness:
    """Test each die that was really rolled, void or not. A viewer's report has only the faces they saw.

    A fighter's rolls are those of whoever sent most of its answers. If that is the GM, they go under the
    fighter's own name, which numbered copies share.
    """
    fights = [fights] if isinstance(fights, Fight) else list(fights)
    counted: dict[Die, Counter[int]] = defaultdict(Counter)
    people: dict[str, list[str]] = defaultdict(list)
    for fight in fights:
        for die, faces in _rolled_in(fight, viewer, people):
            counted[die].update(faces)
    return judge(counted, tuple(fight.id for fight in fights))


def judge(counted: dict[Die, Counter[int]], fights: tuple[str, ...]) -> Fairness:
    counted = counted | _pooled(counted)
    tested = [die for die, faces in counted.items() if faces.total() >= _FEWEST_ROLLS]
    threshold = NOISE / max(2 * len(tested), 1)
    ps = holm(
        [high_or_low(counted[die], die.sides) for die in tested]
        + [uneven(counted[die], die.sides, threshold) for die in tested]
    )
    tests = {die: (ps[n], ps[n + len(tested)]) for n, die in enumerate(tested)}
    in_order = sorted(counted, key=lambda die: (die.person is None, (die.person or "").casefold(), die.sides))
    lucks = {die: _luck(die, counted[die], tests.get(die)) for die in in_order}
    flagged = [die for die, luck in lucks.items() if luck.p <= NOISE]
    return Fairness(
        fights=fights,
        engine=tuple(luck for die, luck in lucks.items() if die.source == "engine"),
        table=tuple(luck for die, luck in lucks.items() if die.source == "table"),
        false_alarms=NOISE,
        flagged=bool(flagged),
        verdict=_verdict(flagged, len(tested)),
    )


def _sender(entry: Entry, people: dict[str, list[str]]) -> str | None:
    """`people` gathers the ids of those who have each name, so that a second Sam is `Sam (2)`."""
    if entry.by in _NOBODY:
        return None
    if entry.via or not entry.person:
        return entry.by
    if entry.person not in (namesakes := people[entry.by]):
        namesakes.append(entry.person)
    return f"{entry.by} ({place + 1})" if (place := namesakes.index(entry.person)) else entry.by


def _rolled_in(
    fight: Fight, viewer: Viewer, people: dict[str, list[str]]
) -> Iterator[tuple[Die, Counter[int]]]:
    names = {fighter.id: fighter.name for fighter in fight.status(viewer=viewer).fighters}
    senders: dict[str, Counter[str]] = defaultdict(Counter)
    rolled: dict[tuple[str, str, str | None, int], Counter[int]] = defaultdict(Counter)
    for frame, events in events_seen(fight, seat_of(viewer)):
        sender = _sender(frame.entry, people)
        for event in events:
            if isinstance(event, ev.FighterJoined):
                names.setdefault(event.fighter, event.name)
            elif isinstance(event, ev.Decided) and not (event.automatic or event.carried):
                senders[event.fighter][sender or ""] += 1
            elif isinstance(event, ev.Rolled) and not event.carried and event.source != "gm":
                typist = sender if event.source == "table" else None
                # Faces that were kept were counted before, and a sum has none.
                for sides, face in zip(drawn(event.dice, event), drawn(event.faces, event), strict=False):
                    rolled[event.source, event.fighter, typist, sides][face] += 1
    for (source, fighter, typist, sides), faces in rolled.items():
        player = max(senders[fighter], key=senders[fighter].__getitem__, default="")
        if sides > 1:
            yield Die(source, typist or player or numbered(names.get(fighter, fighter))[0], sides), faces


def _pooled(counted: dict[Die, Counter[int]]) -> dict[Die, Counter[int]]:
    """The engine is one set of dice for everyone, so it is also tested as a whole."""
    shares: dict[Die, list[Counter[int]]] = defaultdict(list)
    for die, faces in counted.items():
        if die.source == "engine":
            shares[die._replace(person=None)].append(faces)
    return {die: sum(each, Counter()) for die, each in shares.items() if len(each) > 1}


def _luck(die: Die, faces: Counter[int], ps: tuple[float, float] | None) -> Luck:
    rolls, middle = faces.total(), (die.sides + 1) / 2
    mean = sum(face * count for face, count in faces.items()) / rolls
    finding: Finding
    if ps is None:
        finding, verdict = "too few", "too few rolls to tell"
    elif min(ps) > NOISE:
        finding, verdict = "fair", "no sign of bias" + (", on few rolls" if rolls < 5 * die.sides else "")
    elif ps[0] <= NOISE:
        finding = "high" if mean > middle else "low"
        verdict = f"rolls {finding}: it averages {mean:.1f}, not {middle:g}"
    else:
        finding, verdict = "uneven", f"uneven: {_oddest(faces, die.sides)}"
    in_order = dict(sorted(faces.items()))
    return Luck(
        die.person, die.sides, rolls, in_order, rolls / die.sides, mean, min(ps or [1.0]), finding, verdict
    )


def _oddest(faces: Faces, sides: int) -> str:
    expected = sum(faces.values()) / sides
    face = max(range(1, sides + 1), key=lambda face: abs(faces.get(face, 0) - expected))
    return f"{face} came up {faces.get(face, 0)} times, against {expected:.1f} expected"


def _verdict(flagged: list[Die], tested: int) -> str:
    if not tested:
        return "There are too few rolls to tell."
    if not flagged:
        return "Nothing here is stranger than fair dice often are."
    kinds = {"engine": "engine", "table": "real"}
    dice = listed(
        (f"{die.person or 'everyone'}'s {kinds[die.source]} d{die.sides}" for die in flagged), "and"
    )
    return f"Suspect {dice}. Fair dice raise such an alarm in at most 1 report in {1 / NOISE:.0f}."
