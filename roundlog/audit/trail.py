"""The audit report: everything that was taken back, ruled on or done by the GM's word."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from roundlog import campaign
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.library.fight import Fight
from roundlog.library.internals import seat_at, timeline_of
from roundlog.library.viewers import Viewer
from roundlog.projections.docket import Docket
from roundlog.projections.narration.lines import narrate, working
from roundlog.projections.narration.words import tell_word
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import Seat, Seen, Sight
from roundlog.replay.timeline import Frame

Kind = Literal["undo", "redo", "dispute", "withdraw", ev.Verdict, "intervention", "cut", "close"]


class VoidRoll(Struct, frozen=True):
    """A roll that an act made void."""

    roll: int
    """Its number."""
    fighter: str | None
    """The name of whoever made it, or None if the viewer never saw it."""
    shown: str
    """The roll in words, such as `attack: d20 [7] + 2 karate = 9`."""
    replacement: str = ""
    """The roll that took its place, in words."""
    restored: int | None = None
    """The entry that brought it back."""


class Act(Struct, frozen=True):
    """Who did what, when and why."""

    fight: str
    """The fight's id."""
    entry: int
    """The entry's number."""
    at: str
    """When it was written."""
    by: str
    """Who sent it."""
    via: str
    """The seat that spoke for them, if any."""
    kind: Kind
    """What kind of act it was."""
    text: str
    """What was done, in words."""
    reason: str
    """The reason that was given."""
    voided: tuple[VoidRoll, ...] = ()
    """The rolls that it made void."""
    taken_back: bool = False
    """Whether it is a ruling that no longer stands."""


class Tally(Struct, frozen=True):
    """A count of void rolls."""

    name: str | None
    """The fighter or sender, or None for rolls that the viewer never saw."""
    voided: int
    """How many times a roll was made void."""
    restored: int
    """How many of those times it was brought back."""


class Trusted(Struct, frozen=True):
    """What the referee took on a table's word for one fighter, on abandoned branches too."""

    name: str
    """The fighter's."""
    totals: int
    """How many of their rolls were given as a total."""
    settled: int
    """How many blows were settled for them with `hit`, `miss` or `heal`."""
    unlikely: tuple[str, ...]
    """Each total that their sheet could not have given, such as `ambush r4: 27 for attack`."""


class Report(Struct, frozen=True):
    """Everything that was taken back, ruled on or done by the GM's word."""

    acts: tuple[Act, ...]
    """Each such act in a fight."""
    rolls_of: tuple[Tally, ...]
    """The void rolls, counted by the fighter who made them."""
    voided_by: tuple[Tally, ...]
    """The void rolls, counted by the sender who made them void."""
    unseen: int = 0
    """How many of the GM's words and rulings this viewer could not see."""
    between_fights: tuple[campaign.Act, ...] = ()
    """The changes to the campaign between fights."""
    on_trust: tuple[Trusted, ...] = ()
    """The totals and settled blows of each fighter who has any."""


def report(fights: Iterable[Fight], viewer: Viewer = None, *, between: Iterable[campaign.Act] = ()) -> Report:
    """Every undo, redo, dispute, ruling, cut, close and GM's word, on abandoned branches too.

    `between` is from `campaign.acts`, for the same viewer.
    """
    acts: list[Act] = []
    unseen = 0
    trusted: dict[str, Trusted] = {}
    for fight in fights:
        auditor = _Auditor(fight.id, seat_at(fight, viewer), trusted)
        for frame in timeline_of(fight).frames():
            auditor.read(frame)
        acts += auditor.acts()
        unseen += auditor.unseen
    voided = [(act, roll) for act in acts for roll in act.voided]
    return Report(
        acts=tuple(acts),
        between_fights=tuple(between),
        rolls_of=_tallies([(roll.fighter, roll) for _, roll in voided]),
        voided_by=_tallies([(act.by, roll) for act, roll in voided]),
        unseen=unseen,
        on_trust=tuple(trusted.values()),
    )


class _Auditor:
    def __init__(self, fight: str, seat: Seat, trusted: dict[str, Trusted]) -> None:
        self._trusted = trusted  # by name, over all the fights
        self._fight = fight
        self._seat = seat
        self._acts: dict[int, Act] = {}  # this and the next are by entry
        self._voided: dict[int, dict[int, VoidRoll]] = {}
        self._seen: dict[int, VoidRoll] = {}  # each roll, as it would be listed
        self._voided_in: dict[int, int] = {}  # from each roll that is void now to the entry that made it so
        self._carrying: dict[int, int] = {}  # from each entry that holds later play to the ruling behind it
        self._docket = Docket()
        self.unseen = 0

    def acts(self) -> list[Act]:
        rulings = {id for id, ruling in self._docket.rulings.items() if ruling.verdict not in (None, "lift")}
        gone = rulings - self._docket.standing()
        return [
            replace(act, voided=tuple(self._voided.get(seq, {}).values()), taken_back=seq in gone)
            for seq, act in self._acts.items()
        ]

    def read(self, frame: Frame) -> None:
        entry, sight = frame.entry, Sight(self._seat, frame.after.combat)
        events, self._docket = sight.events(entry.events, frame.before), frame.after.record.docket
        is_ruling = isinstance(entry.command, cmd.Ruling) and not isinstance(
            entry.command, cmd.Uphold | cmd.Refuse
        )
        ruling = entry.seq if is_ruling else self._carrying.get(entry.onto or 0, 0)
        if entry.onto is not None and frame.after.combat.carry:
            self._carrying[entry.seq] = ruling
        for event in events:
            if entry.seq not in self._acts and (deed := _deed(event)):
                text = _told(event, sight, frame)
                kind, reason = deed
                if sight.sees_all and isinstance(entry.command, cmd.Close | cmd.Undo | cmd.Redo):
                    reason = entry.command.reason
                self._acts[entry.seq] = Act(
                    self._fight, entry.seq, entry.at, entry.by, entry.via, kind, text, reason
                )
            match event:
                case ev.Rolled():
                    self._see(event, sight)
                    if event.is_total and event.dice and event.source == "table" and not event.carried:
                        odd = f"{self._fight} r{event.roll}: {event.final} for {event.purpose}"
                        self._trust(event.fighter, sight, totals=1, unlikely=(odd,) * event.unlikely)
                case ev.Decided(settled=True, carried=False):
                    self._trust(event.fighter, sight, settled=1)
                case ev.Dropped():  # perhaps only now, after a question that the ruling raised
                    self._void(sorted(rolls_among(event.inputs)), ruling)
                case ev.WentBack():
                    self._void(event.voided, entry.seq)
                case ev.Ruled() | ev.Undone() | ev.Redone():
                    self._void(event.voided, entry.seq)
                    for roll in event.restored:
                        self._amend(roll, restored=entry.seq)
                        self._voided_in.pop(roll, None)
        self.unseen += entry.seq not in self._acts and any(map(_deed, entry.events))

    def _trust(
        self, fighter: str, sight: Sight, totals: int = 0, settled: int = 0, unlikely: tuple[str, ...] = ()
    ) -> None:
        name = sight.combat.fighters[fighter].name
        was = self._trusted.get(name, Trusted(name, 0, 0, ()))
        self._trusted[name] = Trusted(
            name, was.totals + totals, was.settled + settled, was.unlikely + unlikely
        )

    def _see(self, roll: ev.Rolled, sight: Sight) -> None:
        fighter = sight.combat.fighters.get(roll.fighter)
        name = fighter.name if fighter else roll.fighter
        self._seen[roll.roll] = VoidRoll(roll.roll, name, f"{roll.purpose}: {working(roll)}")
        if roll.replaces is not None and not roll.carried:
            self._amend(roll.replaces, replacement=f"r{roll.roll}: {working(roll)}")

    def _void(self, rolls: Iterable[int], entry: int) -> None:
        for roll in rolls:
            if roll not in self._voided_in:
                self._voided_in[roll] = entry
                listed = self._seen.get(roll) or VoidRoll(roll, None, "unseen")
                self._voided.setdefault(entry, {})[roll] = listed

    def _amend(self, roll: int, **fields: object) -> None:
        if roll in self._voided_in:
            voided = self._voided[self._voided_in[roll]]
            voided[roll] = replace(voided[roll], **fields)


def _told(deed: Seen, sight: Sight, frame: Frame) -> str:
    if isinstance(deed, ev.Intervened):  # the narration may leave a word's effect to speak for it
        names = {id: fighter.name for id, fighter in sight.combat.fighters.items()}
        by = "The GM" if deed.by == "gm" else deed.by
        return tell_word(deed.command, by, lambda id: names.get(id, id), deed.text)
    return narrate([deed], sight, frame.before, frame.entry.by)[0].text


def _deed(event: Seen) -> tuple[Kind, str] | None:
    """The kind of act that an event is, and the reason given for it."""
    match event:
        case ev.Undone() | ev.WentBack():
            return "undo", ""
        case ev.Redone():
            return "redo", ""
        case ev.Disputed():
            return "dispute", event.reason
        case ev.RequestWithdrawn():
            return "withdraw", ""
        case ev.Ruled():
            return event.verdict, event.reason
        case ev.Intervened(carried=False) if not isinstance(event.command, cmd.Always):
            return "intervention", event.command.reason
        case ev.DiceCut():
            return "cut", ""
        case ev.SecretRevealed():
            return "close", ""
        case _:
            return None


def _tallies(rolls: list[tuple[str | None, VoidRoll]]) -> tuple[Tally, ...]:
    voided = Counter(name for name, _ in rolls)
    restored = Counter(name for name, roll in rolls if roll.restored)
    return tuple(Tally(name, count, restored[name]) for name, count in voided.most_common())
