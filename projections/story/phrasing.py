"""A blow in words: one line to read aloud, and a headline with small print.

Attacks and wounds are worded here. A happening words itself, and any other event has the words that
`narration` gives it.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.happenings import Cast, Contested, Happening, Resisted, Saved, Used
from roundlog.projections.narration import effects
from roundlog.projections.narration.lines import Kind, bracketed, narrate, round_name
from roundlog.projections.narration.lists import listed, with_ranges
from roundlog.projections.sight import HealthChanged, Seen, Sight
from roundlog.projections.story.clauses import Clause, Phrase, joined
from roundlog.projections.story.grouping import Part

_MOST_IN_ORDER = 12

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


class Shown(Struct, frozen=True, gc=False):
    """One event of a blow, as far as the viewer saw it."""

    event: Seen
    sight: Sight
    part: Part

    def name(self, fighter: str) -> str:
        return self.sight.name(fighter)

    def told(self) -> list[str]:
        played = self.part.played
        return [line.text for line in narrate([self.event], self.sight, played.before, played.entry.by)]


def opening(shown: Sequence[Shown]) -> Phrase:
    """Such as `Alley ambush: Mara and Dex (crew) against Thug (gang)`."""
    title, sides = "", dict[str, list[str]]()
    for each in shown:
        event, part = each.event, each.part
        if isinstance(event, ev.FightOpened):
            title = event.title
        elif part.are and not part.were:
            hidden = " (hidden)" if isinstance(event, ev.FighterJoined) and event.hidden else ""
            sides.setdefault(part.are.side, []).append(part.are.name + hidden)
    lineup = " against ".join(
        f"{listed(with_ranges(names), 'and', 6)} ({side})" for side, names in sides.items()
    )
    text = f"{title}: {lineup}" if lineup else title
    return Phrase(text, text, deed=title, detail=lineup)


def initiative(round: int, shown: Sequence[Shown]) -> Phrase:
    """Such as `Round 2: Mara (17), Thug (9)`."""
    totals: dict[str, list[str]] = {}
    order: Iterable[str] = totals
    rest = []
    for each in shown:
        match event := each.event:
            case ev.Rolled(purpose="initiative"):
                totals.setdefault(event.fighter, []).extend([] if event.total is None else [str(event.total)])
            case ev.OrderSet():
                order = event.order
            case _ if not isinstance(event, ev.RoundStarted):
                rest.append(each)
    names = with_ranges(shown[0].name(id) + bracketed(" then ".join(totals.get(id, ()))) for id in order)
    joint = "and" if len(names) > _MOST_IN_ORDER else ","
    in_order = listed(names, joint, _MOST_IN_ORDER)
    if names and order is totals:  # some have yet to roll, so this is no order
        in_order += " so far"
    heading, after = round_name(round) + (f": {in_order}" if names else ""), sentence(rest)
    text, outcome = (". ".join(filter(None, [heading, more])) for more in (after.text, after.outcome))
    detail = ". ".join(filter(None, [in_order if totals else "", after.text]))
    return Phrase(text, outcome, deed=round_name(round), detail=detail)


def sentence(shown: Sequence[Shown]) -> Phrase:
    """Such as `Thug hits Dex (18 against 10) for 4: 16 → 12`."""
    return _Sentence(shown).phrase()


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


class _Hit(Struct):
    """An attack that hit, whose damage may come in several parts."""

    clause: Clause
    spoken: str
    attacker: str
    wounds: list[ev.HpChanged] = []
    resisted: str = ""


class _Sentence:
    def __init__(self, shown: Sequence[Shown]) -> None:
        self.shown = shown
        self.events = [each.event for each in shown]
        self.clauses: list[Clause] = []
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
            elif type(event) is Cast:
                self.spells[event.spell] = event.fighter
        self.has_chosen = False
        self.choice: ev.Decided | None = None  # the latest that has a clause
        self.chosen = Clause("", "", "")
        self.attack: ev.Rolled | None = None
        self.reason = ""
        self.folded = -1  # the place of a remark that was told with its roll
        self.saves: dict[str, tuple[str, str]] = {}  # how each fared, in brief and in full, until their wound
        self.save_rolls: dict[str, int | None] = {}  # those that waited on a choice before they were settled
        self.hits: dict[str, _Hit] = {}  # by target
        self.resistances: dict[str, list[str]] = {}  # until each fighter's wound

    def phrase(self) -> Phrase:
        for place, each in enumerate(self.shown):
            self.tell(place, each)
        return joined(self.clauses, self.reason)

    def say(self, subject: str, words: str, detail: str = "") -> Clause:
        self.clauses.append(clause := Clause(subject, words + bracketed(detail), words, detail))
        return clause

    def quote(self, subject: str, line: str) -> Clause:
        """Take a whole line of narration, which starts with its fighter's name if it has one."""
        words = line.removeprefix(f"{subject} ")
        return self.say(subject if words != line else "", words)

    def tell(self, place: int, each: Shown) -> None:
        match event := each.event:
            case ev.Decided():
                self.decision(place, event, each.name(event.fighter))
            case ev.Rolled():
                self.roll(place, event, each)
            case ev.AttackResolved():
                self.result(event, each)
            case ev.HpChanged(outright=False):
                self.wound(event, each)
            case Happening():
                self.happening(place, event, each)
            case ev.Intervened() if isinstance(event.command, _TOLD_BY_THEIR_OUTCOME) and self.has_outcome():
                self.reason = f'"{event.command.reason}"' if event.command.reason else ""
            case _ if place == self.folded or self.goes_without_saying(event):
                pass
            case ev.ConditionAdded():
                self.effect(event, each)
            case ev.Remarked():
                self.quote(each.name(event.about[0]) if event.about else "", event.text)
            case _:
                fighter = getattr(event, "fighter", None)
                for line in each.told():
                    self.quote(each.name(fighter) if fighter else "", line)

    def goes_without_saying(self, event: Seen) -> bool:
        match event:
            case ev.ConditionAdded(fighter, effect):
                return self.is_fleeting(fighter, effect.id)
            case ev.ConditionRemoved() if self.is_fleeting(event.fighter, event.id):
                return True
            case ev.ConditionTicked():
                return event.name in self.causes or isinstance(self.word, cmd.Condition)
            case ev.StatusChanged():
                return isinstance(self.word, _SAY_THE_STATUS)
            case ev.ConditionRemoved():
                word = self.word
                is_named = isinstance(word, cmd.Clear) and word.name.casefold() == event.name.casefold()
                return is_named and not event.still and not event.gave
            case ev.TempHpSet():
                return isinstance(self.word, cmd.Temp) and self.word.amount == event.temp_hp
            case HealthChanged(health="down"):
                falls = (e for e in self.events if type(e) is ev.StatusChanged and e.fighter == event.fighter)
                return not isinstance(self.word, _SAY_THE_STATUS) and any(falls)
        return False

    def is_fleeting(self, fighter: str, id: str) -> bool:
        """Whether it is a spell's own working, which its caster takes on and sheds within the blow."""
        own = [e for e in self.events if self.spells and getattr(e, "fighter", None) == fighter]
        added = [e.condition for e in own if type(e) is ev.ConditionAdded and e.condition.id == id]
        is_shed = any(type(e) is ev.ConditionRemoved and e.id == id for e in own)
        return is_shed and any(each.source == fighter and not each.gives for each in added)

    def is_saving(self, place: int, fighter: str) -> bool:
        """Whether a save of theirs is settled later in the blow, with no other roll of one between."""
        for event in self.events[place + 1 :]:
            if type(event) is ev.Rolled and (event.fighter, event.purpose) == (fighter, "save"):
                return False
            if type(event) is Saved and event.fighter == fighter:
                return True
        return False

    def has_outcome(self) -> bool:
        return any(not isinstance(event, ev.Intervened | ev.Remarked) for event in self.events)

    def decision(self, place: int, event: ev.Decided, name: str) -> None:
        first, self.has_chosen = not self.has_chosen, True
        # An attack's result would not tell which spell it was, or which option of a family such as `use`.
        named = first and (event.fighter in self.spells.values() or len(event.option.split()) > 1)
        passed = (place < self.resolved and not named) or (not first and place < self.wounded)
        if event.option == "end" and event.automatic:  # the next line shows that the turn is over
            return
        answers_a_save = event.purpose == "failed save" and event.option in ("take", "resist")
        if answers_a_save and self.is_saving(place, event.fighter):  # the save's own words tell of it
            self.has_chosen = not first
            return
        if (
            not first
            and isinstance(after := self.after(place), Cast | Used)
            and after.fighter == event.fighter
        ):
            return
        if not passed and (first or event.automatic != "only"):
            self.choice, self.chosen = event, self.say(name, event.text)

    def happening(self, place: int, event: Happening, each: Shown) -> None:
        name, roll = each.name(event.fighter), self.events[place - 1] if place else None
        total = roll.total if type(roll) is ev.Rolled and roll.fighter == event.fighter else None
        if type(event) is Saved and event.fighter in self.save_rolls:
            total = self.save_rolls.pop(event.fighter)
        if type(event) is Saved and event.against in self.spells:
            event = replace(event, against="")
        deed, detail = event.words(each.name, total)
        in_full = f"{name} {deed}{detail and f', {detail}'}"
        if type(event) is Cast and self.choice and self.choice.fighter == event.fighter:
            self.chosen.detail = detail  # the choice has told the rest
        elif event.minor:
            if type(event) is Resisted:
                self.resistances.setdefault(event.fighter, []).append(f"{event.how} to {event.kind}")
            self.clauses.append(Clause(name, "", "", in_full))
        elif type(event) is Saved and self.is_wounded_later(place, event.fighter):
            verdict = "saves" if event.passed else "fails"
            how = f", {event.why}" if event.why else "" if total is None else f" with {total}"
            self.saves[event.fighter] = verdict + how, in_full
        elif type(event) is Saved and (self.has_chosen or self.word):
            self.clauses.append(Clause(name, deed + bracketed(detail), "", in_full))
        else:
            self.say(name, deed, detail)

    def effect(self, event: ev.ConditionAdded, each: Shown) -> None:
        """A headline leaves its terms to its chip, and leaves out what a spell plainly implies."""
        effect, clause = event.condition, self.quote(each.name(event.fighter), each.told()[0])
        is_implied = effect.source == event.fighter or (effect.name in self.spells and not effect.gives)
        states = " and ".join(effect.gives) or effects.state(effect)
        clause.brief = "" if self.spells and is_implied else f"is now {states}"

    def after(self, place: int) -> Seen | None:
        return self.events[place + 1] if place + 1 < len(self.events) else None

    def is_wounded_later(self, place: int, fighter: str) -> bool:
        later = self.events[place + 1 : self.wounded + 1]
        return any(type(event) is ev.HpChanged and event.fighter == fighter for event in later)

    def roll(self, place: int, event: ev.Rolled, each: Shown) -> None:
        name, after = each.name(event.fighter), self.after(place)
        if event.purpose == "attack":
            self.attack = event
        if isinstance(after, Happening) and after.settles_a_roll and after.fighter == event.fighter:
            return
        if event.purpose == "save" and self.is_saving(place, event.fighter):
            self.save_rolls[event.fighter] = event.total
            return
        if any(type(later) is Contested and later.by == event.fighter for later in self.events[place:]):
            return
        if self.is_for_an_area(event):
            damage = f"{' + '.join(map(str, self.parts_of_damage(place)))} damage"
            self.clauses.append(Clause(name, f"rolls {damage}", "", damage))
            return
        verdict = ""  # what a rule system with no typed event for it says of the roll, such as `saves`
        if type(after) is ev.Remarked and after.about == (event.fighter,) and event.purpose != "damage":
            verdict = after.text.removeprefix(f"{name} ")
        is_a_target = self.choice is not None and self.choice.fighter != event.fighter
        resists = bool(verdict or is_a_target) and self.is_wounded_later(place, event.fighter)
        if place < self.resolved or (
            place < self.wounded and (self.resolved >= 0 or not (verdict or resists))
        ):
            return
        if event.secret or isinstance(self.word, cmd.FreeRoll):  # the dice are all that there is to it
            self.quote(name, each.told()[0].removeprefix(f"r{event.roll} "))
        elif type(after) is ev.TempHpSet:
            pass
        elif event.total is None:
            if after is None:
                self.say(name, f"rolls for {event.purpose}")
        elif resists and event.fighter in self.saves:
            pass  # such as a die that softens the damage, which must not hide the save
        elif resists:
            fared = f"{verdict} with {event.total}" if verdict else f"{event.purpose} {event.total}"
            self.saves[event.fighter] = fared, f"{name}: {fared}"
            self.folded = place + 1 if verdict else -1
        elif event.purpose == "attack" and self.clauses and self.clauses[-1].subject == name:
            self.say(name, f"rolls {event.total}")
        else:
            self.say(name, f"rolls {event.total} for {event.purpose}")

    def parts_of_damage(self, place: int) -> list[int | None]:
        """The totals of a roll of damage, and of the rolls for its other kinds."""
        rolls = [event for event in self.events[place:] if type(event) is ev.Rolled]
        more = takewhile(lambda roll: roll.purpose == "extra damage" and roll.total is not None, rolls[1:])
        return [roll.total for roll in (rolls[0], *more)]

    def is_for_an_area(self, roll: ev.Rolled) -> bool:
        """One roll for several wounds, none of which shows what it came to."""
        if roll.purpose != "damage" or roll.total is None or roll.secret or self.word or self.resolved >= 0:
            return False
        wounds = [event for event in self.events if isinstance(event, ev.HpChanged | HealthChanged)]
        is_plain = any(
            type(each) is ev.HpChanged and each.excess - each.change == roll.total for each in wounds
        )
        return len({wound.fighter for wound in wounds}) > 1 and not is_plain

    def result(self, event: ev.AttackResolved, each: Shown) -> None:
        attacker, total = each.name(event.attacker), self.attack.total if self.attack else None
        # A verb such as "shoots at" tells of an attempt, and one such as "kicks" of a hit.
        verb = "misses" if not event.hit else "hits" if event.verb.split()[-1:] == ["at"] else event.verb
        just_named = self.choice is not None and named_in(self.choice, each.sight) == [event.target]
        target = "" if just_named and self.clauses[-1].subject == attacker else f" {each.name(event.target)}"
        critical = "critically " if event.critical else ""
        figures = _figures(event, total, event.against if event.defended else "")
        clause = self.say(attacker, f"{critical}{verb}{target}", figures)
        if event.hit and event.weapon and event.weapon not in self.spells:
            clause.brief += f" with their {event.weapon}"
        clause.detail, self.choice = _figures(event, total, event.against), None
        if event.hit:
            self.hits[event.target] = _Hit(clause, clause.spoken, event.attacker)

    def wound(self, event: ev.HpChanged, each: Shown) -> None:
        name, was = each.name(event.fighter), event.hp - event.change
        amount, hp = abs(event.change) + event.excess, f"{was} → {event.hp}"
        hit, resisted = self.hits.get(event.fighter), ", ".join(self.resistances.pop(event.fighter, ()))
        # A save may come between two wounds, or a change of shape that gives it other HP.
        is_apart = hit and hit.wounds and (event.fighter in self.saves or hit.wounds[-1].hp != was)
        if hit and event.change <= 0 and event.by in (hit.attacker, None) and not is_apart:
            self.damage(hit, event, resisted)
        elif isinstance(self.word, cmd.Hurt | cmd.Heal) and self.is_as_the_word_says(self.word, event):
            self.clauses[0].hp = hp
        else:
            fared, in_full = self.saves.pop(event.fighter, ("", ""))
            words = self.change(
                event, amount, bracketed(resisted or (event.working if self.resolved < 0 else ""))
            )
            brief = (
                "" if any(each.brief for each in self.clauses) and event.change else words
            )  # its figures are among the blow's changes
            spoken = f"({fared}) {words}" if fared else words
            self.clauses.append(Clause(name, spoken, brief, in_full, hp if amount else ""))

    def damage(self, hit: _Hit, event: ev.HpChanged, resisted: str) -> None:
        hit.wounds.append(event)
        was, absorbed = hit.wounds[0].hp - hit.wounds[0].change, sum([part.absorbed for part in hit.wounds])
        dealt = was - event.hp + absorbed + sum([part.excess for part in hit.wounds])
        hit.resisted = resisted or hit.resisted
        how = bracketed(
            ", ".join(filter(None, [hit.resisted, f"{absorbed} to temporary HP" * bool(absorbed)]))
        )
        hit.clause.spoken = hit.spoken + (f" for {dealt}" if dealt else " but does no harm") + how
        hit.clause.hp = f"{was} → {event.hp}" if dealt > absorbed else ""

    def is_as_the_word_says(self, word: cmd.Hurt | cmd.Heal, event: ev.HpChanged) -> bool:
        in_full = not event.absorbed and word.amount == abs(event.change) + event.excess
        return in_full and word.fighter == event.fighter and len(self.clauses) == 1

    def change(self, event: ev.HpChanged, amount: int, why: str) -> str:
        temporary = f"{event.absorbed} temporary HP" if event.absorbed else ""
        if event.excess:
            return f"takes {amount + event.absorbed} damage{why}"
        if amount or temporary:
            lost = " and ".join(filter(None, [temporary, f"{amount} HP" if amount else ""]))
            return f"{'gains' if event.change > 0 else 'loses'} {lost}{why}"
        return f"stays at {event.hp} HP" if isinstance(self.word, cmd.Heal) else f"is unharmed{why}"


def _figures(attack: ev.AttackResolved, total: int | None, defence: str) -> str:
    """Such as `17 against AC 14`. Where something else settled it, the numbers would only mislead."""
    if attack.why and not attack.hit:
        return attack.why
    against = " ".join(str(part) for part in (defence, attack.number) if part not in ("", None))
    numbers = " ".join(filter(None, ["" if total is None else str(total), against and f"against {against}"]))
    return ", ".join(filter(None, [attack.why, numbers]))


def named_in(choice: ev.Decided, sight: Sight) -> list[str]:
    """The first value of a choice that is a fighter, or several."""
    for value in choice.values.values():
        ids = list(value) if isinstance(value, tuple) else str(value).split(",")
        if all(map(sight.knows, ids)):
            return ids
    return []
