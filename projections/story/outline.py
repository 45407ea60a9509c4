"""What a blow holds as a whole, which decides what its sentence can leave out."""

from collections.abc import Sequence
from itertools import takewhile

from roundlog.events import commands as cmd
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.happenings import LOSING_CONCENTRATION, Contested, Saved, SpellCast
from roundlog.projections.narration.lines import Kind
from roundlog.projections.sight import HealthChanged, Seen

# The GM's word and what it does are often the same thing twice, so only one of the two is told.
_TOLD_BY_THEIR_OUTCOME = (
    cmd.Condition,
    cmd.Side,
    cmd.Rename,
    cmd.Join,
    cmd.Copy,
    cmd.Order,
    cmd.Reveal,
    cmd.FreeRoll,
)
_SAY_THE_STATUS = (cmd.Kill, cmd.Revive, cmd.Stabilise, cmd.Flee, cmd.Surrender, cmd.Remove)


def kind_of(events: Sequence[Seen], *, done: bool) -> Kind:
    if attacks := [event.hit for event in events if type(event) is ev.AttackResolved]:
        return "hit" if any(attacks) else "miss"
    if any(map(_is_harm, events)):
        return "harm"
    if done and all(type(event) is ev.Decided and event.automatic == "tactic" for event in events):
        return "remark"  # the tactics' housekeeping, such as planning next round's weapon
    return "action" if ev.Decided in map(type, events) else "remark"


def _is_harm(event: Seen) -> bool:
    if type(event) is ev.StatusChanged:
        return event.status in ("coma", "out", "dead")
    return type(event) is ev.HpChanged and event.excess > event.change and not event.outright


def is_damage(roll: ev.Rolled) -> bool:
    return roll.purpose in (purposes.DAMAGE, purposes.EXTRA_DAMAGE)


class Outline:
    """A `place` is an index into the blow's events."""

    def __init__(self, events: Sequence[Seen]) -> None:
        self.events = events
        # What led up to an attack's result or a wound is working, and the result says enough of it.
        self.resolved = self.wounded = -1
        self.causes: set[str] = set()
        self.spells: dict[str, str] = {}  # each with its caster
        self.word: cmd.Word | None = None
        for place, event in enumerate(self.events):
            if type(event) is ev.AttackResolved:
                self.resolved = place
            elif type(event) is ev.HpChanged and not event.outright:
                self.wounded = place
                self.causes.add(event.working)
            elif type(event) is HealthChanged:
                self.wounded = place
            elif type(event) is ev.Intervened:
                self.word = self.word or event.command
            elif type(event) is SpellCast:
                self.spells[event.spell] = event.fighter

    def after(self, place: int) -> Seen | None:
        return self.events[place + 1] if place + 1 < len(self.events) else None

    def is_given_to_others(self, given: ev.ConditionAdded) -> bool:
        """If so, a line that named only the others would seem to say that this fighter went without."""
        added = (event for event in self.events if type(event) is ev.ConditionAdded)
        return any(e.fighter != given.fighter and e.condition.name == given.condition.name for e in added)

    def is_wounded_later(self, place: int, fighter: str) -> bool:
        if type(save := self.events[place]) is Saved and save.against == LOSING_CONCENTRATION:
            return False  # it answers the last wound, and has no bearing on the next
        later = self.events[place + 1 : self.wounded + 1]
        return any(type(event) is ev.HpChanged and event.fighter == fighter for event in later)

    def is_all_that_shows_of_a_wound(self, place: int, roll: ev.Rolled) -> bool:
        """Whether it is a hit's damage to someone whose HP are secret, so that no wound gives the figure."""
        if place < self.resolved or roll.total is None or not is_damage(roll):
            return False
        wounds = (event for event in self.events[place:] if type(event) is ev.HpChanged)
        return not any(wound.change <= 0 for wound in wounds)

    def leads_to_damage(self, place: int) -> bool:
        """Whether it lies between a hit and its damage, whose wound a secret sheet may keep from sight."""
        later = self.events[place + 1 :]
        return 0 <= self.resolved < place and any(type(e) is ev.Rolled and is_damage(e) for e in later)

    def goes_without_saying(self, event: Seen) -> bool:
        match event:
            case ev.ConditionAdded(fighter, effect):
                return self.is_fleeting(fighter, effect.id)
            case ev.ConditionRemoved() if self.is_fleeting(event.fighter, event.id):
                return True
            case ev.ConditionRemoved() if self.is_overtaken(event):
                return True
            case ev.ConditionRemoved() if self.is_stopped(event):
                return True
            case ev.ConditionTicked():
                return event.name in self.causes or isinstance(self.word, cmd.Condition)
            case ev.StatusChanged():
                return isinstance(self.word, _SAY_THE_STATUS)
            case ev.ConditionRemoved():
                word = self.word
                is_named = isinstance(word, cmd.Clear) and word.name.casefold() == event.name.casefold()
                return is_named and not event.still and not event.gave
            case ev.OrderSet():
                return isinstance(self.word, cmd.Join | cmd.Copy)
            case ev.TempHpSet():
                return isinstance(self.word, cmd.Temp) and self.word.amount == event.temp_hp
            case HealthChanged(health="down"):
                falls = (e for e in self.events if type(e) is ev.StatusChanged and e.fighter == event.fighter)
                return not isinstance(self.word, _SAY_THE_STATUS) and any(falls)
        return False

    def is_stopped(self, ended: ev.ConditionRemoved) -> bool:
        """Whether its bearer's own choice says so, as `stops concentrating` does."""
        choices = (e for e in self.events if type(e) is ev.Decided and e.fighter == ended.fighter)
        return any(purposes.family_of(each.option) == (purposes.STOP, ended.name) for each in choices)

    def is_overtaken(self, ended: ev.ConditionRemoved) -> bool:
        """Whether all that it gave is left to another effect, which the same blow ends too."""
        if not {ended.name, *ended.gave}.issubset(ended.still):
            return False
        own = [e for e in self.events if type(e) is ev.ConditionRemoved and e.fighter == ended.fighter]
        gone = {name for each in own for name in (each.name, *each.gave) if name not in each.still}
        return gone.issuperset(ended.still)

    def is_fleeting(self, fighter: str, id: str) -> bool:
        """Whether it is a spell's own working, which comes and goes within the blow, and not by a fall."""
        own = [e for e in self.events if self.spells and getattr(e, "fighter", None) == fighter]
        added = [e.condition for e in own if type(e) is ev.ConditionAdded and e.condition.id == id]
        is_shed = any(_ends(e, id) for e in own)
        stands = not any(type(e) is ev.StatusChanged for e in takewhile(lambda e: not _ends(e, id), own))
        return is_shed and any((each.source == fighter or stands) and not each.gives for each in added)

    def is_saving(self, place: int, fighter: str) -> bool:
        """Whether a save of theirs is settled later in the blow, with no other roll of one between."""
        for event in self.events[place + 1 :]:
            if type(event) is ev.Rolled and (event.fighter, event.purpose) == (fighter, purposes.SAVE):
                return False
            if type(event) is Saved and event.fighter == fighter:
                return True
        return False

    def is_told_by_its_outcome(self, word: ev.Intervened) -> bool:
        has_outcome = any(not isinstance(event, ev.Intervened | ev.Remarked) for event in self.events)
        return has_outcome and isinstance(word.command, _TOLD_BY_THEIR_OUTCOME)

    def is_contested(self, place: int, fighter: str) -> bool:
        return any(type(later) is Contested and later.by == fighter for later in self.events[place:])

    def parts_of_damage(self, place: int) -> list[int | None]:
        """The totals of a roll of damage, and of the rolls for its other kinds."""
        rolls = [event for event in self.events[place:] if type(event) is ev.Rolled]
        more = takewhile(
            lambda roll: roll.purpose == purposes.EXTRA_DAMAGE and roll.total is not None, rolls[1:]
        )
        return [roll.total for roll in (rolls[0], *more)]

    def is_for_an_area(self, roll: ev.Rolled) -> bool:
        """One roll for several wounds, none of which shows what it came to."""
        is_seen = roll.total is not None and not roll.secret
        if roll.purpose != purposes.DAMAGE or not is_seen or self.word or self.resolved >= 0:
            return False
        wounds = [event for event in self.events if isinstance(event, ev.HpChanged | HealthChanged)]
        first = self.events.index(wounds[0]) if wounds else 0
        again = [each for each in self.events[first:] if isinstance(each, ev.Rolled)]
        if any((each.fighter, each.purpose) == (roll.fighter, roll.purpose) for each in again):
            return False  # each had a roll of their own, as on entering a zone
        is_plain = any(
            type(each) is ev.HpChanged and each.excess - each.change == roll.total for each in wounds
        )
        return len({wound.fighter for wound in wounds}) > 1 and not is_plain


def _ends(event: Seen, id: str) -> bool:
    return type(event) is ev.ConditionRemoved and event.id == id
