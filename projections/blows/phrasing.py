"""A blow in one line that can be read aloud.

Attacks and wounds are worded here. Any other event is a clause in the words that `narration` has for it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.projections.blows.grouping import Part
from roundlog.projections.narration.lines import Kind, bracketed, narrate, round_name
from roundlog.projections.narration.lists import listed, with_ranges
from roundlog.projections.sight import HealthChanged, Seen, Sight

_MOST_CLAUSES = 10  # the working has the rest
_MOST_IN_ORDER = 12
_QUOTED = re.compile(r'["“]([^"“”]*)["”]')
_RUNNING_HP = re.compile(r": -?\d+ → -?\d+")

# The GM's word and what it does are often the same thing twice, so only one of the two is told.
_TOLD_BY_THEIR_OUTCOME = (cmd.Condition, cmd.Side, cmd.Join, cmd.Copy, cmd.Order, cmd.Reveal, cmd.FreeRoll)
_SAY_THE_STATUS = (cmd.Kill, cmd.Revive, cmd.Stabilise, cmd.Flee, cmd.Surrender, cmd.Remove)


class Shown(Struct, frozen=True, gc=False):
    """One event of a blow, as far as the viewer saw it."""

    event: Seen
    sight: Sight
    part: Part

    def name(self, fighter: str) -> str:
        found = self.sight.combat.fighters.get(fighter)
        return found.name if found else fighter

    def told(self) -> list[str]:
        played = self.part.played
        return [line.text for line in narrate([self.event], self.sight, played.before, played.entry.by)]


def without_hp(text: str) -> str:
    """A blow's line, less the HP that it happened to start and end at."""
    return _RUNNING_HP.sub("", text)


def quotation(text: str) -> str:
    """A blow's line for use within another. What it quotes itself goes into single marks."""
    return "“" + _QUOTED.sub(r"‘\1’", without_hp(text)) + "”"


def opening(shown: Sequence[Shown]) -> str:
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
    return f"{title}: {lineup}" if lineup else title


def initiative(round: int, shown: Sequence[Shown]) -> str:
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
    heading = round_name(round) + (f": {listed(names, joint, _MOST_IN_ORDER)}" if names else "")
    if names and order is totals:  # some have yet to roll, so this is no order
        heading += " so far"
    return ". ".join(filter(None, [heading, sentence(rest)]))


def sentence(shown: Sequence[Shown]) -> str:
    """Such as `Thug hits Dex (18 against 10) for 4: 16 → 12`."""
    return _Sentence(shown).text()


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
    return type(event) is ev.HpChanged and event.excess > event.change


class _Clause(NamedTuple):
    subject: str  # the name that it starts with, if it is a fighter's
    text: str


def _runs(clauses: Sequence[_Clause]) -> Iterator[_Clause]:
    """One fighter's clauses in a row, as one: `Dex falls into a coma and clings to life`."""
    for subject, run in groupby(clauses, lambda clause: clause.subject):
        if not subject:
            yield from run
            continue
        deeds = [clause.text.removeprefix(f"{subject} ") for clause in run]
        joint = ", and" if ":" in "".join(deeds[:-1]) else "and"
        yield _Clause(subject, f"{subject} {listed(deeds, joint, len(deeds))}")


def _shared(clauses: Sequence[_Clause]) -> list[str]:
    """What is so of several fighters in a row, as one: `Ana and Tam are now prone`."""
    texts = []
    for state, run in groupby(clauses, lambda clause: clause.text.removeprefix(f"{clause.subject} ")):
        alike = list(run)
        whom = listed(with_ranges(clause.subject for clause in alike), "and") if len(alike) > 1 else ""
        if len(alike) > 1 and state.startswith("is ") and " and " not in state:
            texts.append(f"{whom} are{state.removeprefix('is')}")
        elif len(alike) > 2 and all(clause.subject for clause in alike):
            texts.append(f"{'each' if texts else 'Each'} of {whom} {state}")
        else:
            texts += [clause.text for clause in alike]
    return texts


class _Sentence:
    def __init__(self, shown: Sequence[Shown]) -> None:
        self.shown = shown
        self.clauses: list[_Clause] = []
        # What led up to an attack's result or a wound is working, and the result says enough of it.
        self.resolved = self.wounded = -1
        self.causes: set[str] = set()
        self.word: cmd.Word | None = None
        for place, each in enumerate(shown):
            if type(event := each.event) is ev.AttackResolved:
                self.resolved = place
            elif type(event) is ev.HpChanged:
                self.wounded = place
                self.causes.add(event.working)
            elif type(event) is HealthChanged:
                self.wounded = place
            elif type(event) is ev.Intervened:
                self.word = self.word or event.command
        self.has_chosen = False
        self.attack: ev.Rolled | None = None
        self.attacker: str | None = None
        self.reason = ""
        self.folded = -1  # the place of a remark that was told with its roll
        self.saves: dict[str, str] = {}
        self.wounds: dict[str, tuple[int, _Clause, list[ev.HpChanged]]] = {}  # its place, start and parts

    def text(self) -> str:
        for place, each in enumerate(self.shown):
            self.tell(place, each)
        if len(self.clauses) < 2:
            return "".join([clause.text for clause in self.clauses]) + self.reason
        runs = _shared(list(_runs(self.clauses)))
        if len(runs) > _MOST_CLAUSES + 1:
            runs[_MOST_CLAUSES:] = [f"and {len(runs) - _MOST_CLAUSES} more"]
        return "; ".join(runs) + self.reason

    def say(self, subject: str, text: str) -> None:
        self.clauses.append(_Clause(subject if text.startswith(f"{subject} ") else "", text))

    def tell(self, place: int, each: Shown) -> None:
        match event := each.event:
            case ev.Decided():
                self.decision(place, event, each.name(event.fighter))
            case ev.Rolled():
                self.roll(place, event, each)
            case ev.AttackResolved():
                self.result(event, each)
            case ev.HpChanged():
                self.wound(event, each)
            case ev.ConditionTicked() if event.name in self.causes or isinstance(self.word, cmd.Condition):
                pass
            case ev.Intervened() if isinstance(event.command, _TOLD_BY_THEIR_OUTCOME) and self.has_outcome():
                self.reason = bracketed(f'"{event.command.reason}"' if event.command.reason else "")
            case ev.StatusChanged() if isinstance(self.word, _SAY_THE_STATUS):
                pass
            case ev.ConditionRemoved() if isinstance(self.word, cmd.Clear):
                pass
            case ev.TempHpSet() if self.clauses and f" {event.temp_hp} temporary" in self.clauses[0].text:
                pass
            case HealthChanged(health="down") if self.falls(event.fighter):
                pass
            case ev.Remarked() if place == self.folded:
                pass
            case ev.Remarked():
                self.say(
                    each.name(event.about[0]) if event.about and ";" not in event.text else "", event.text
                )
            case _:
                fighter = getattr(event, "fighter", None)
                for text in each.told():
                    self.say(each.name(fighter) if fighter else "", text)

    def has_outcome(self) -> bool:
        return any(not isinstance(each.event, ev.Intervened | ev.Remarked) for each in self.shown)

    def falls(self, fighter: str) -> bool:
        events = (each.event for each in self.shown)
        return not isinstance(self.word, _SAY_THE_STATUS) and any(
            isinstance(event, ev.StatusChanged) and event.fighter == fighter for event in events
        )

    def decision(self, place: int, event: ev.Decided, name: str) -> None:
        first, self.has_chosen = not self.has_chosen, True
        named = first and " " in event.option  # such as a spell, which an attack's result would not tell
        passed = (place < self.resolved and not named) or (not first and place < self.wounded)
        if event.option == "end" and event.automatic:  # the next line shows that the turn is over
            return
        if not passed and (first or event.automatic != "only"):
            self.say(name, f"{name} {event.text}")

    def roll(self, place: int, event: ev.Rolled, each: Shown) -> None:
        name = each.name(event.fighter)
        if event.purpose == "attack":
            self.attack = event
        if self.is_for_an_area(event):
            self.say(name, f"{name} rolls {event.total} damage")
            return
        if place < self.resolved or (place < self.wounded and self.is_for_the_wound(event)):
            return
        if event.secret or isinstance(self.word, cmd.FreeRoll):  # the dice are all that there is to it
            self.say(name, each.told()[0].removeprefix(f"r{event.roll} "))
            return
        if event.purpose == "temporary HP" and any(type(it.event) is ev.TempHpSet for it in self.shown):
            return
        later = (other.event for other in self.shown[place + 1 : self.wounded + 1])
        if event.total is None:
            if place == len(self.shown) - 1:
                self.say(name, f"{name} rolls for {event.purpose}")
        elif any(isinstance(other, ev.HpChanged) and other.fighter == event.fighter for other in later):
            verdict = self.verdict(place, name)
            self.saves[event.fighter] = f" ({f'{verdict} with' if verdict else event.purpose} {event.total})"
        elif verdict := self.verdict(place, name):
            self.say(name, f"{name} {verdict} with {event.total}")
        elif event.purpose == "attack" and self.clauses and self.clauses[-1].subject == name:
            self.say(name, f"{name} rolls {event.total}")
        else:
            self.say(name, f"{name} rolls {event.total} for {event.purpose}")

    def verdict(self, place: int, name: str) -> str:
        """The rules' one word on a roll, such as `saves`, which is then told with it."""
        after = self.shown[place + 1].event if place + 1 < len(self.shown) else None
        word = after.text.removeprefix(f"{name} ") if isinstance(after, ev.Remarked) else ""
        if not word.isalpha():
            return ""
        self.folded = place + 1
        return word

    def is_for_an_area(self, roll: ev.Rolled) -> bool:
        """One roll for several wounds, none of which shows what it came to."""
        if roll.purpose != "damage" or roll.total is None or roll.secret or self.word or self.resolved >= 0:
            return False
        wounds = [each.event for each in self.shown if isinstance(each.event, ev.HpChanged | HealthChanged)]
        is_plain = any(
            type(each) is ev.HpChanged and each.excess - each.change == roll.total for each in wounds
        )
        return len({wound.fighter for wound in wounds}) > 1 and not is_plain

    def is_for_the_wound(self, roll: ev.Rolled) -> bool:
        named = roll.purpose in self.causes or any(
            word in roll.purpose for word in ("damage", "heal", "harm")
        )
        return named or self.resolved >= 0

    def result(self, event: ev.AttackResolved, each: Shown) -> None:
        attacker, total = each.name(event.attacker), self.attack.total if self.attack else None
        verb = "misses" if not event.hit else "hits" if event.verb.endswith(" at") else event.verb
        defence = event.against if event.defended else ""
        against = " ".join(str(part) for part in (defence, event.number) if part not in ("", None))
        numbers = " ".join(
            filter(None, ["" if total is None else str(total), against and f"against {against}"])
        )
        target = f" {each.name(event.target)}"
        just_named = any(
            c.subject == attacker and (c.text.endswith(f" at{target}") or f" attacks{target} with " in c.text)
            for c in self.clauses[-1:]
        )
        self.say(attacker, f"{attacker} {verb}{'' if just_named else target}{bracketed(numbers)}")
        if event.hit:
            self.attacker = event.attacker
            self.wounds[event.target] = len(self.clauses) - 1, self.clauses[-1], []

    def wound(self, event: ev.HpChanged, each: Shown) -> None:
        name, was = each.name(event.fighter), event.hp - event.change
        amount, hp = abs(event.change) + event.excess, f"{was} → {event.hp}"
        if event.absorbed:
            self.say(name, each.told()[0])
        elif (
            event.change <= 0 and event.fighter in self.wounds and event.by in (self.attacker, None)
        ):  # a hit's damage, which may come in parts
            place, (subject, start), parts = self.wounds[event.fighter]
            parts.append(event)
            was = parts[0].hp - parts[0].change
            dealt = was - event.hp + sum([part.excess for part in parts])
            harm = f" for {dealt}: {was} → {event.hp}" if dealt else " but does no harm"
            self.clauses[place] = _Clause(subject, start + harm)
        elif self.clauses and self.clauses[-1].text.endswith(f" {name} for {amount}"):
            self.clauses[-1] = _Clause("", f"{self.clauses[-1].text}: {hp}")
        else:
            who = name + self.saves.pop(event.fighter, "")
            why = bracketed(event.working) if self.resolved < 0 else ""
            same = f"stays at {was} HP" if isinstance(self.word, cmd.Heal) else f"is unharmed{why}"
            verb = "gains" if event.change > 0 else "loses"
            change = f"takes {amount} damage" if event.excess else f"{verb} {amount} HP"
            self.say(name, f"{who} {change}{why}: {hp}" if amount else f"{who} {same}")
