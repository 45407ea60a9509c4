"""Events one by one in plain words: the working behind a blow's line."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import commands, purposes
from roundlog.events import vocabulary as ev
from roundlog.events.happenings import Happening
from roundlog.events.stored import doc
from roundlog.projections.combat import Combat
from roundlog.projections.narration import rolls
from roundlog.projections.narration.effects import ending, tell_effect, terms
from roundlog.projections.narration.rulings import tell_request, tell_ruling
from roundlog.projections.narration.words import tell_word
from roundlog.projections.sight import HealthChanged, Seen, Sight

Kind = Literal["round", "action", "roll", "hit", "miss", "harm", "remark", "gm", "record", "end"]

STATUS_WORDS: dict[ev.CombatantStatus, str] = {
    "up": "is back up",
    "coma": "falls into a coma",
    "stable": "is stable",
    "out": "is out of the fight",
    "dead": "is dead",
    "left": "leaves the fight",
}
AUTOMATIC = {"": "", "standing": " (standing answer)", "tactic": " (auto)"}
_SOURCES = {"table": "table dice", "gm": "set by the GM"}


class Line(Struct, frozen=True, gc=False):
    """One line of narration."""

    kind: Annotated[Kind, doc("What sort of line it is, for its style.")]
    text: Annotated[str, doc("Its words.")]
    roll: Annotated[int | None, doc("The number of the first roll that it shows.")] = None
    blow: Annotated[str | None, doc("The id of the blow that it tells.")] = None


def narrate(
    events: Sequence[Seen], sight: Sight, before: Combat, by: str, round: int | None = None
) -> tuple[Line, ...]:
    """Tell one entry's events, as `sight` let them through. `before` is the state they fold onto.

    A ruling's entry may span many rounds and the opening, so for a part of one, give its `round`.
    """
    writer = _LineWriter(sight, before, by)
    writer.enter(before.round if round is None else round)
    for event in events:
        if type(event) is ev.RoundStarted:
            writer.enter(event.round)
        if type(event) not in _UNTOLD:
            writer.tell(event)
    return tuple(writer.lines)


def condensed(lines: Iterable[Line]) -> list[Line]:
    """The lines of several entries, with each blow told once, at its fullest.

    What an undo or a ruling has come between is told on both sides of it.
    """
    told: dict[object, Line] = {}
    stretch = 0
    for place, line in enumerate(lines):
        stretch += line.kind == "record"
        key = (stretch, line.blow) if line.blow else place
        earlier = told.pop(key, None)
        told[key] = replace(line, kind="round") if earlier and earlier.kind == "round" else line
    return list(told.values())


def working(roll: ev.Rolled) -> str:
    """Such as `d20 [15] + 2 karate = 17`."""
    if not (faces := rolls.shown(roll)):
        return "unseen" if roll.total is None else str(roll.total)
    notation = roll.notation[1:] if roll.notation.startswith("1d") else roll.notation
    text = faces if roll.is_total else f"{notation} {faces}"
    for bonus in roll.bonuses:
        text += f" {'-' if bonus.value < 0 else '+'} {abs(bonus.value)} {bonus.name}"
    if roll.bonuses or not (roll.is_total or roll.faces == (roll.total,)):
        text += f" = {roll.total}"
    return text


def rolling(roll: ev.Rolled) -> str:
    """What follows the roller's name, such as `rolls for damage: d8 [4] (table dice)`."""
    return f"rolls for {roll.purpose}: {working(roll)}{_provenance(roll)}"


def means_dying(status: ev.CombatantStatus, opened: ev.FightOpened) -> bool:
    """Where a coma keeps its place in the order, its turns go on death saves."""
    return status == "coma" and status in opened.keep_place


def becoming(status: ev.CombatantStatus, opened: ev.FightOpened) -> str:
    return "is dying" if means_dying(status, opened) else STATUS_WORDS[status]


def sender(by: str) -> str:
    return "The GM" if by == "gm" else by


def round_name(round: int) -> str:
    return f"Round {round}" if round else "Surprise round"


def roll_list(rolls: Iterable[int]) -> str:
    numbers = [f"r{roll}" for roll in rolls]
    return ", ".join(numbers if len(numbers) <= 12 else [*numbers[:10], f"and {len(numbers) - 10} more"])


_UNTOLD = frozenset(
    {ev.PhaseEntered, ev.TurnStarted, ev.Prompted, ev.PromptWithdrawn, ev.FactSet}
    | {ev.ModifiersSet, ev.SheetEdited, ev.ControlChanged, ev.ConditionChanged, ev.Migrated}
)


class _LineWriter:
    def __init__(self, sight: Sight, before: Combat, by: str) -> None:
        self.sight = sight
        self.before = before
        self.by = sender(by)
        self.lines: list[Line] = []
        self.attacks: dict[str, ev.Rolled] = {}

    def enter(self, round: int) -> None:
        if round != self.before.round or not self.before.fighters:
            self.before = replace(self.before, opened=self.sight.combat.opened, round=round)

    def name(self, fighter: str) -> str:
        return self.sight.name(fighter)

    def say(self, kind: Kind, text: str, roll: int | None = None) -> None:
        self.lines.append(Line(kind, text, roll))

    def tell(self, event: Seen) -> None:
        match event:
            case ev.Rolled():
                if event.purpose == purposes.ATTACK:
                    self.attacks[event.fighter] = event
                self.say("roll", self.roll(event), event.roll)
            case ev.Decided(automatic="only"):
                pass  # it was no choice
            case ev.Decided():
                sealed = " (sealed)" if event.sealed else ""
                self.say("action", f"{self.decision(event)}{AUTOMATIC[event.automatic]}{sealed}")
            case ev.AttackResolved():
                self.attack(event)
            case ev.HpChanged():
                self.say("harm" if event.change < 0 else "remark", self.hp(event))
            case ev.RoundStarted():
                self.say("round", round_name(event.round))
            case ev.OrderSet() if event.order:
                self.say("remark", f"Order: {', '.join(map(self.name, event.order))}")
            case ev.Remarked():
                self.say("remark", event.text + bracketed(event.working))
            case Happening():
                deed, detail = event.words(self.name, None)
                self.say("remark", f"{self.name(event.fighter)} {deed}{bracketed(detail)}")
            case ev.Unsealed():
                for decision in event.decisions:
                    self.say("action", f"Declared: {self.decision(decision)}")
            case ev.FightEnded():
                outcome = "nobody wins" if event.winner is None else f"victory to {event.winner}"
                self.say("end", f"The fight is over: {outcome}")
            case ev.Intervened():
                self.word(event)
            case _ if told := tell_effect(event, self.name, self.before):
                self.say("remark", told)
            case _:
                self.tell_change(event)
                self.tell_record(event)

    def tell_change(self, event: Seen) -> None:
        match event:
            case ev.FightOpened():
                self.lines.insert(0, Line("round", f"{event.title} ({event.rules})"))
            case ev.FighterJoined():
                hp = f"{event.hp}" if event.hp == event.max_hp else f"{event.hp} of {event.max_hp}"
                came = event.origin
                origin = came and (f", from {came.fight} at entry {came.entry}" if came.fight else "")
                unseen = ", hidden" if event.hidden else ""
                self.say("remark", f"{event.name} joins {event.side} with {hp} HP{origin or ''}{unseen}")
            case ev.StatusChanged():
                kind: Kind = "remark" if event.status in ("up", "stable", "left") else "harm"
                self.say(kind, f"{self.name(event.fighter)} {becoming(event.status, self.before.opened)}")
            case HealthChanged():
                self.say("harm", f"{self.name(event.fighter)} looks {event.health}")
            case ev.ConditionAdded():
                state = terms(event.condition, self.name, self.before)
                self.say("remark", f"{self.name(event.fighter)} is now {state}")
            case ev.ConditionRemoved():
                self.say("remark", ending(event, self.name))
            case ev.Renamed():
                self.say("remark", f"{event.was} is now called {event.name}")
            case ev.SideChanged():
                new = "" if self.sight.at(self.before).knows_of(event.side) else ", a new side"
                self.say("remark", f"{self.name(event.fighter)} goes over to {event.side}{new}")
            case ev.Revealed():
                self.say("remark", f"{self.name(event.fighter)} is in plain sight")

    def tell_record(self, event: Seen) -> None:
        match event:
            case ev.Undone() | ev.Redone():
                verb = "undoes" if isinstance(event, ev.Undone) else "redoes"
                back = f"; back in play: {roll_list(event.restored)}" if event.restored else ""
                self.say("record", f"{self.by} {verb} to entry {event.to}{_void(event.voided)}{back}")
            case ev.WentBack():
                self.say("record", f"{self.by} goes back to just after an earlier blow{_void(event.voided)}")
            case ev.Disputed():
                about = f"{self.name(event.fighter)}'s roll (r{event.roll})"
                self.say("record", tell_request(event, self.by, about, self.name))
            case ev.RequestWithdrawn():
                about = f"{self.name(event.fighter)}'s roll (r{event.roll})"
                self.say("record", f"{self.by} withdraws their request about {about}")
            case ev.Ruled():
                text = tell_ruling(event, self.by, self.name)
                self.say("record", text + _because(event.reason) + _void(event.voided))
            case ev.Dropped():
                for lost in event.inputs:
                    self.say("record", f"Dropped: {self.input(lost)}")
            case ev.CarryHeld() if event.inputs:
                self.say("record", "Later play is kept, and carries on once this is answered")
            case ev.EpochOpened(hidden=False):
                kind = "are seeded, and so predictable" if event.seeded else "are committed to a secret"
                self.say("record", f"Engine dice {kind} ({event.commitment[:12]})")
            case ev.DiceCut():
                self.say("record", f'{self.by} cuts the dice with "{event.words}"')
            case ev.SecretRevealed():
                dice = "hidden dice's" if event.hidden else "dice"
                self.say("record", f"{self.by} reveals the {dice} secret ({event.commitment[:12]})")

    def decision(self, event: ev.Decided) -> str:
        return f"{self.name(event.fighter)} {event.text}"

    def roll(self, event: ev.Rolled) -> str:
        return f"r{event.roll} {self.name(event.fighter)} {rolling(event)}"

    def attack(self, event: ev.AttackResolved) -> None:
        roll = self.attacks.get(event.attacker)
        if roll is None and (earlier := self.before.attacks.get(event.attacker)):
            roll = self.sight.roll(earlier)
        against = "" if event.number is None else f"{event.against} {event.number}".lstrip()
        last = self.lines[-1] if self.lines else None
        just_told = roll and last and (last.kind, last.roll) == ("roll", roll.roll)
        shown = [working(roll)] if roll and just_told else []
        shown += [str(roll.total)] if roll and not just_told and roll.total is not None else []
        if roll and event.plus and roll.total is not None:
            shown.append(f"and then {event.plus:+}, so {roll.total + event.plus}")
        guards = ", ".join([f"{each.value:+} {each.name}" for each in event.guards])
        shown += [f"against {against}{bracketed(guards and f'with {guards}')}"] if against else []
        hit = "a critical hit" if event.critical else "a hit"
        outcome = (hit if event.hit else "stopped" if event.defended else "a miss") + bracketed(event.why)
        text = f"{self.name(event.attacker)} {event.verb} {self.name(event.target)}: "
        text += f"{' '.join(shown)}, {outcome}" if shown else outcome
        if roll and just_told:  # one line for the roll and its result
            self.lines.pop()
            text = f"r{roll.roll} {text}{_provenance(roll)}"
        self.say("hit" if event.hit else "miss", text, roll.roll if roll and just_told else None)

    def hp(self, event: ev.HpChanged) -> str:
        name, how = self.name(event.fighter), bracketed(event.working)
        if event.outright:
            return f"{name} now has {event.hp} HP{how}"
        if event.excess:
            kind = f" {event.kind}" if event.kind else ""
            damage, was = event.absorbed + event.excess - event.change, event.hp - event.change
            temporary = f", {event.absorbed} of it to temporary HP" if event.absorbed else ""
            return f"{name} takes {damage}{kind} damage{how}{temporary}: {was} → {event.hp}"
        how = f" to {event.kind}{how}" if event.kind and (event.change or event.absorbed) else how
        temporary = f"{event.absorbed} temporary HP" if event.absorbed else ""
        if event.change == 0:
            unchanged = "is unharmed" if event.kind else f"stays at {event.hp} HP"  # it may be healing
            return f"{name} loses {temporary}{how}" if temporary else f"{name} {unchanged}{how}"
        verb = "gains" if event.change > 0 else f"loses {temporary} and" if temporary else "loses"
        return f"{name} {verb} {abs(event.change)} HP{how}: {event.hp - event.change} → {event.hp}"

    def word(self, event: ev.Intervened) -> None:
        if isinstance(event.command, commands.Condition) and not event.command.reason:
            return  # the condition tells itself
        kind: Kind = "action" if isinstance(event.command, commands.Always) else "gm"
        self.say(kind, self.input(event) + _because(event.command.reason))

    def input(self, event: ev.Input) -> str:
        match event:
            case ev.Decided():
                return self.decision(event)
            case ev.Rolled():
                return self.roll(event) if event.roll else f"the replacement for r{event.replaces}"
            case ev.Intervened():
                return tell_word(event.command, sender(event.by), self.name, event.text)


def _provenance(roll: ev.Rolled) -> str:
    marks = [_SOURCES[roll.source]] if roll.source in _SOURCES else []
    if roll.replaces is not None:
        marks.append(f"in place of r{roll.replaces}")
    if roll.secret:
        marks.append("secret")
    return bracketed(", ".join(marks))


def bracketed(text: str) -> str:
    return f" ({text})" if text else ""


def _because(reason: str) -> str:
    return f': "{reason}"' if reason else ""


def _void(rolls: Sequence[int]) -> str:
    return f"; void: {roll_list(rolls)}" if rolls else ""
