"""A blow in words: one line to read aloud, and a headline with small print.

Choices, rolls, attacks and wounds are worded here. A happening words itself, a remark is quoted as it is,
and any other event has the words that `narration` gives it.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from roundlog.events import commands as cmd
from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.happenings import Happening, Resisted, Saved, SpellCast, Used
from roundlog.projections.narration.lines import bracketed, rolling
from roundlog.projections.narration.states import states
from roundlog.projections.story import wounds
from roundlog.projections.story.clauses import Clause, Phrase, joined
from roundlog.projections.story.old_saves import with_saves_told
from roundlog.projections.story.outline import Outline, is_damage
from roundlog.projections.story.shown import Shown, named_in


def sentence(shown: Sequence[Shown]) -> Phrase:
    """Such as `Thug hits Dex (18 against 10) for 4: 16 → 12`."""
    return _Sentence(with_saves_told(shown)).phrase()


def _is_settled_by(roll: ev.Rolled, outcome: Happening) -> bool:
    """A bonus die is not the total that it joins, so it is told apart, unless the outcome words it."""
    is_apart = roll.purpose == purposes.BONUS and not (type(outcome) is Saved and outcome.why)
    return roll.fighter == outcome.fighter and not is_apart


class _Sentence:
    def __init__(self, shown: Sequence[Shown]) -> None:
        self.shown = shown
        self.blow = Outline([each.event for each in shown])
        self.clauses: list[Clause] = []
        self.has_chosen = False
        self.choice: ev.Decided | None = None  # the latest that has a clause
        self.chosen = Clause("", "", "")
        self.attack: ev.Rolled | None = None
        self.totals: dict[tuple[str, str], int | None] = {}  # by who rolled, and what for
        self.reason = ""
        self.saves: dict[str, tuple[str, str]] = {}  # how each fared, in brief and in full, until their wound
        self.save_rolls: dict[str, int | None] = {}  # those that waited on a choice before they were settled
        self.hits: dict[str, wounds.Hit] = {}  # by target
        self.last_hit: wounds.Hit | None = None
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
            case ev.Intervened() if self.blow.is_told_by_its_outcome(event):
                self.reason = f'"{event.command.reason}"' if event.command.reason else ""
            case _ if self.blow.goes_without_saying(event):
                pass
            case ev.ConditionAdded():
                self.effect(event, each)
            case ev.ConditionRemoved(caster, "concentrating", cause=spell) if (
                spell and caster in self.blow.spells.values()
            ):  # without its name, it would seem to be the spell that is being cast
                self.say(each.name(caster), f"is no longer concentrating on {spell}")
            case ev.Remarked():
                self.quote(each.name(event.about[0]) if event.about else "", event.text)
            case _:
                fighter = getattr(event, "fighter", None)
                for line in each.told():
                    self.quote(each.name(fighter) if fighter else "", line)

    def decision(self, place: int, event: ev.Decided, name: str) -> None:
        family, member = purposes.family_of(event.option)
        is_a_rider = member and family == purposes.ADD
        if is_a_rider and self.add_to_hit(event.fighter, event.text.removeprefix("adds ")):
            return
        first, self.has_chosen = not self.has_chosen, True
        # An attack's result would not tell which spell it was, or which option of a family such as `use`.
        named = first and (event.fighter in self.blow.spells.values() or bool(member))
        is_working = place < self.blow.wounded or self.blow.leads_to_damage(place)
        passed = (place < self.blow.resolved and not named) or (not first and is_working)
        if event.option == purposes.END and event.automatic:
            return  # the next line shows that the turn is over
        if event.implied and self.blow.is_saving(place, event.fighter):  # the save's own words tell of it
            self.has_chosen = not first
            return
        if (
            not first
            and isinstance(after := self.blow.after(place), SpellCast | Used)
            and after.fighter == event.fighter
        ):
            return
        if not passed and (first or event.automatic != "only"):
            self.choice, self.chosen = event, self.say(name, event.text)
        elif passed and event.fighter in self.hits and event.text.startswith("uses "):
            self.say(name, event.text)  # what softens a hit, such as uncanny dodge

    def add_to_hit(self, attacker: str, rider: str) -> bool:
        """Name a smite or the like with the hit that it joins, if there is one."""
        if not (self.last_hit and self.last_hit.attacker == attacker):
            return False
        self.last_hit.join(rider)
        return True

    def happening(self, place: int, event: Happening, each: Shown) -> None:
        if type(event) is Used and event.on in self.hits and self.add_to_hit(event.fighter, event.feature):
            return
        name, roll = each.name(event.fighter), self.blow.events[place - 1] if place else None
        total = roll.total if type(roll) is ev.Rolled and _is_settled_by(roll, event) else None
        if type(event) is Saved and event.fighter in self.save_rolls:
            total = self.save_rolls.pop(event.fighter)
        if type(event) is Saved and event.against in self.blow.spells:
            event = replace(event, against="")
        deed, detail = event.words(each.name, total)
        in_full = f"{name} {deed}{detail and f', {detail}'}"
        if type(event) is SpellCast and self.choice and self.choice.fighter == event.fighter:
            self.chosen.detail = detail  # the choice has told the rest
        elif event.minor:
            if type(event) is Resisted:
                self.resistances.setdefault(event.fighter, []).append(f"{event.how} to {event.kind}")
            self.clauses.append(Clause(name, "", "", in_full))
        elif type(event) is Saved and self.blow.is_wounded_later(place, event.fighter):
            verdict = "saves" if event.passed else "fails"
            how = f", {event.why}" if event.why else "" if total is None else f" with {total}"
            self.saves[event.fighter] = verdict + how, in_full
        elif type(event) is Saved and (self.has_chosen or self.blow.word):
            self.clauses.append(Clause(name, deed + bracketed(detail), "", in_full))
        else:
            self.say(name, deed, detail)

    def effect(self, event: ev.ConditionAdded, each: Shown) -> None:
        """A headline leaves its terms to its chip, and leaves out what a spell plainly implies."""
        effect, clause = event.condition, self.quote(each.name(event.fighter), each.told()[0])
        is_personal = effect.source == event.fighter and not self.blow.is_given_to_others(event)
        is_implied = is_personal or (effect.name in self.blow.spells and not effect.gives)
        what = " and ".join(states(effect).values())
        clause.brief = "" if self.blow.spells and is_implied else f"is now {what}"

    def roll(self, place: int, event: ev.Rolled, each: Shown) -> None:
        name, after = each.name(event.fighter), self.blow.after(place)
        self.totals[event.fighter, event.purpose] = event.total
        if event.purpose == purposes.ATTACK:
            self.attack = event
        if isinstance(after, Happening) and after.settles_a_roll and _is_settled_by(event, after):
            return
        if event.purpose == purposes.SAVE and self.blow.is_saving(place, event.fighter):
            self.save_rolls[event.fighter] = event.total
            return
        if self.blow.is_contested(place, event.fighter):
            return
        if self.blow.is_for_an_area(event):
            damage = f"{' + '.join(map(str, self.blow.parts_of_damage(place)))} damage"
            self.clauses.append(Clause(name, f"rolls {damage}", "", damage))
            return
        is_a_target = self.choice is not None and self.choice.fighter != event.fighter
        resists = is_a_target and self.blow.is_wounded_later(place, event.fighter)
        is_working = place < self.blow.resolved or (
            place < self.blow.wounded and (self.blow.resolved >= 0 or not resists)
        )
        if is_working and not (self.hits and self.blow.is_all_that_shows_of_a_wound(place, event)):
            return
        if event.secret or isinstance(self.blow.word, cmd.FreeRoll):  # the dice are all that there is to it
            self.say(name, rolling(event))
        elif type(after) is ev.TempHpSet:
            pass
        elif event.total is None:
            if after is None:
                self.say(name, f"rolls for {event.purpose}")
        elif resists and event.fighter in self.saves:
            pass  # such as a die that softens the damage, which must not hide the save
        elif resists:
            fared = f"{event.purpose} {event.total}"
            self.saves[event.fighter] = fared, f"{name}: {fared}"
        elif event.purpose == purposes.ATTACK and self.clauses and self.clauses[-1].subject == name:
            self.say(name, f"rolls {event.total}")
        elif self.hits and is_damage(event):
            dealt = f"{event.total} {event.purpose}"
            self.clauses.append(Clause(name, f"rolls {dealt}", "", dealt))
        else:
            self.say(name, f"rolls {event.total} for {event.purpose}")

    def result(self, event: ev.AttackResolved, each: Shown) -> None:
        attacker, total = each.name(event.attacker), self.attack.total if self.attack else None
        # A verb such as "shoots at" tells of an attempt, and one such as "kicks" of a hit.
        verb = "misses" if not event.hit else "hits" if event.verb.split()[-1:] == ["at"] else event.verb
        just_named = self.choice is not None and named_in(self.choice, each.sight) == [event.target]
        target = "" if just_named and self.clauses[-1].subject == attacker else f" {each.name(event.target)}"
        critical = "critically " if event.critical else ""
        if event.number is None:  # a secret attacker keeps it back, but the defender knows their own roll
            event = replace(event, number=self.totals.get((event.target, event.against)))
        defence = "" if event.number is None else event.against
        figures = wounds.figures(event, total, defence if event.defended else "")
        clause = self.say(attacker, f"{critical}{verb}{target}", figures)
        names_weapon = bool(event.weapon) and event.weapon not in self.blow.spells
        if names_weapon:
            clause.brief += f" with their {event.weapon}"
        clause.detail = wounds.figures(event, total, defence)
        self.choice = None
        self.last_hit = wounds.Hit(clause, clause.spoken, event.attacker, names_weapon) if event.hit else None
        if self.last_hit:
            self.hits[event.target] = self.last_hit

    def wound(self, event: ev.HpChanged, each: Shown) -> None:
        name, was = each.name(event.fighter), event.hp - event.change
        amount, hp = abs(event.change) + event.excess, f"{was} → {event.hp}"
        hit, resisted = self.hits.get(event.fighter), ", ".join(self.resistances.pop(event.fighter, ()))
        if hit and hit.accounts_for(event, has_saved=event.fighter in self.saves):
            hit.add(event, resisted, self.kind_said())
        elif isinstance(self.blow.word, cmd.Hurt | cmd.Heal) and self.is_as_the_word_says(
            self.blow.word, event
        ):
            self.clauses[0].hp = hp
        else:
            fared, in_full = self.saves.pop(event.fighter, ("", ""))
            why = bracketed(resisted or (event.working if self.blow.resolved < 0 else ""))
            if self.blow.resolved >= 0 and self.hits and not hit:  # no hit explains it, so its cause is named
                why = bracketed(", ".join(filter(None, [event.working, resisted])))
            words = wounds.change(event, why, is_harm=bool(event.kind or resisted or fared))
            # Below a headline, its figures are among the blow's changes.
            brief = "" if any(each.brief for each in self.clauses) and event.change else words
            spoken = f"({fared}) {words}" if fared else words
            self.clauses.append(Clause(name, spoken, brief, in_full, hp if amount else ""))

    def kind_said(self) -> str:
        """The kind of damage that the table gave with a blow that it settled."""
        choices = (each for each in self.blow.events if type(each) is ev.Decided and each.option == "hit")
        return next((str(choice.values.get("kind", "")) for choice in choices), "")

    def is_as_the_word_says(self, word: cmd.Hurt | cmd.Heal, event: ev.HpChanged) -> bool:
        in_full = not event.absorbed and word.amount == abs(event.change) + event.excess
        return in_full and word.fighter == event.fighter and len(self.clauses) == 1
