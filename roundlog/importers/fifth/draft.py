"""An action while its sentences are being read, and the table of phrases that add to it."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from roundlog.importers.fifth.aims import Aim, Unread
from roundlog.importers.fifth.sentences import pattern

Data = dict[str, Any]
Found = re.Match[str]
Handler = Callable[["Draft", Found], None]

DAY = 14_400  # rounds
THIS = {"ends": ["this"]}
BRANCHES = ("hit", "fail", "fail_by_5", "success", "then")
_STANDS_ALONE = r"\b(?:until|for \d+|escape|save|fail\w*|success|swallow\w+|engulf\w+)"
PHRASES: list[tuple[str, Handler]] = []


def phrase(*wordings: str) -> Callable[[Handler], Handler]:
    """Marks what a phrase adds to a draft. A handler raises `Unread` where its phrase makes no sense."""

    def keep(handler: Handler) -> Handler:
        PHRASES.extend((wording, handler) for wording in wordings)
        return handler

    return keep


@dataclass
class Draft:
    name: str
    attacks: dict[str, Data]  # the creature's other actions that a sentence may name, by their plain names
    fields: Data = field(default_factory=dict)
    has_forms: bool = False  # its other shapes have stat blocks of their own
    zone: Data | None = None
    parts: list[Data] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    is_aimed: bool = False
    aura: Data | None = None  # the trigger's fields, if it befalls those who are in an aura
    in_the_aura: Data = field(default_factory=dict)  # further actions and changes for them
    bars: list[tuple[str, str]] = field(default_factory=list)  # other actions, and what each now needs
    has_stages: bool = False  # each use does something else
    is_of_2024: bool = False  # by the way that its attack or save is worded

    # What "the save", "the damage" and "the effect" now refer to.
    attack: Data | None = None
    save: Data | None = None
    damage: Data | None = None
    effect: Data | None = None
    branch: list[Data] | None = None  # where a new sentence's parts go; None if that is not known

    # Within one sentence.
    sentence: str = ""
    here: list[Data] | None = None
    tests: list[str] = field(default_factory=list)
    is_hanging: bool = False  # an "if" that nothing has followed yet
    carries_on: bool = False  # that "if" is for the next sentence
    is_open: bool = False  # a further condition joins `effect`
    is_about_itself: bool = False
    follows_an_effect: bool = False  # of an earlier sentence

    def __post_init__(self) -> None:
        self.branch = self.parts

    @property
    def key(self) -> str:
        """Its name, as a test can hold it."""
        return " ".join(self.name.lower().replace(",", "").replace(" or ", " ").split())

    def begin(self, sentence: str) -> None:
        self.sentence, self.here, self.is_open = sentence, self.branch, False
        self.is_about_itself, self.follows_an_effect = not self.is_aimed, self.effect is not None
        if not self.carries_on:
            self.tests, self.is_hanging = [], False
        self.carries_on = False

    def aim(self, aim: Aim) -> None:
        is_the_same = self.has_stages and aim.fields.items() <= self.fields.items() and aim.tests == self.only
        if self.parts and (aim.fields or aim.tests) and not is_the_same:  # a second group of targets
            raise Unread
        if self.aura is not None:  # its tests are made by whoever is in it
            if any("my " in test for test in aim.tests):
                raise Unread
            aim = Aim(aim.fields, ["not source" if test == "not self" else test for test in aim.tests])
        self.fields |= aim.fields
        self.only += [] if is_the_same else aim.tests
        self.is_aimed, self.is_about_itself = True, False

    def suppose(self, *tests: str) -> None:
        self.tests, self.is_hanging, self.is_open = [*self.tests, *tests], True, False

    def add(self, **part: Any) -> Data:
        if self.here is None or (self.is_about_itself and part.get("to") != "self"):
            raise Unread
        if self.tests:
            part["if"] = ", ".join(self.tests)
        self.here.append(part)
        self.is_hanging = False
        return part

    def enter(self, part: Data | None, branch: str, *, stay: bool = False) -> None:
        """What follows belongs to one outcome of a part. With `stay`, later sentences do too."""
        if part is None:
            raise Unread
        self.here = part.setdefault(branch, [])
        self.tests, self.is_open, self.is_about_itself = [], False, False
        if stay:
            self.branch = self.here

    def lasting(self, **fields: Any) -> Data:
        """The effect that is being described, with these added to it."""
        if self.is_about_itself:
            raise Unread
        if not (self.is_open and self.effect is not None):
            if self.follows_an_effect and not (self.tests or pattern(_STANDS_ALONE).search(self.sentence)):
                raise Unread  # it may last as long as that one, or for ever
            self.effect, self.is_open = self.add(apply={})["apply"], True
        return self.amend(**fields)

    def side_by_side(self, conditions: list[str]) -> None:
        """As in "blinded and deafened", where neither hangs on the other. A hold has its own way out."""
        effect = self.lasting(conditions=conditions)
        is_plain = {"grappled", "restrained", "prone"}.isdisjoint(conditions)
        if is_plain and len(conditions) > 1 and effect == {"conditions": conditions}:
            effect["separate"] = list(conditions)

    def amend(self, **fields: Any) -> Data:
        """Add to the effect that was last described."""
        if self.effect is None or (self.is_hanging and self.tests):
            raise Unread
        for name, value in fields.items():
            old = self.effect.get(name, [])
            if isinstance(value, list):
                value = [*old, *[each for each in value if each not in old]]
            elif name in self.effect and old != value:
                raise Unread
            self.effect[name] = value
        self.is_hanging = False
        return self.effect

    def within_the_effect(self, conditions: list[str]) -> None:
        """Conditions that last no longer than the effect, but can end before it, as sleep does."""
        if not (self.effect and (held := self.effect.get("conditions"))):
            raise Unread
        is_bad = self.save is not None and self.here is self.save.get("fail_by_5")
        beside = self.here if is_bad else _holding(self.parts, self.effect)
        if beside is None:
            raise Unread
        own = next((part.get("if") for part in beside if part.get("apply") is self.effect), "")
        self.effect = {"conditions": conditions, "inner": True}
        beside.append({"apply": self.effect, "if": ", ".join(filter(None, [own, f"target {held[0]}"]))})

    def lead_with(self, condition: str) -> None:
        """What follows hangs on this one of the effect's conditions. Whoever is immune has only the rest."""
        effect = self.effect or {}
        held, beside = effect.get("conditions", []), _holding(self.parts, effect)
        if condition in effect.get("separate", ()):
            effect["separate"].remove(condition)
        if condition not in held[1:] or beside is None or "name" in effect or "escape" in effect:
            return
        others = [each for each in held if each != condition]
        effect["conditions"] = [condition, *others]
        part = next(each for each in beside if each.get("apply") is effect)
        spared = part | {"apply": deepcopy(effect) | {"conditions": others}}
        require(spared, f"target immune {condition}")
        beside.append(spared)

    def trigger(self, when: str | list[str], *parts: Data, **fields: Any) -> Data:
        """One for an effect to carry, which acts on its bearer."""
        return {"name": self.name, "when": when, "targets": 0, "do": list(parts), **fields}

    def answer(self, when: str | list[str], test: str = "", **fields: Any) -> None:
        """The action is itself a trigger."""
        if self.parts or "when" in self.fields:
            raise Unread
        self.fields |= {"when": when, **fields} | ({"if": test} if test else {})

    def on_itself(self, **effect: Any) -> Data:
        self.effect = self.add(apply=effect, to="self")["apply"]
        return effect

    def always(self, *changes: Data) -> None:
        self.fields.setdefault("passive", {}).setdefault("changes", []).extend(changes)

    def always_answer(self, *triggers: Data) -> None:
        self.fields.setdefault("passive", {}).setdefault("actions", []).extend(triggers)

    def as_a_bonus_action(self, attack: str) -> Data:
        """One of its attacks, for an effect to grant."""
        if "to_hit" not in (made := self.attacks.get(attack, {})):
            raise Unread
        return made | {
            "name": f"Bonus {made['name']}"[:80],
            "does": made["name"],
            "cost": "bonus",
            "text": "",
        }

    def save_again(self, **branches: list[Data]) -> Data:
        if self.save is None:
            raise Unread
        same = {key: self.save[key] for key in ("save", "dc", "or_save", "magical") if key in self.save}
        return same | {"success": [THIS], **branches}


def require(term: Data, test: str) -> None:
    """Add a clause to the test of a part, a change or an action."""
    term["if"] = ", ".join(filter(None, [term.get("if"), test]))


def opposite(clause: str) -> str:
    """Of a clause that begins with its subject."""
    subject, _, rest = clause.partition(" ")
    return f"{subject} {rest[4:] if rest.startswith('not ') else f'not {rest}'}"


def _holding(parts: list[Data], effect: Data) -> list[Data] | None:
    """The branch in which an effect is put on."""
    if any(part.get("apply") is effect for part in parts):
        return parts
    found = (_holding(part.get(branch, []), effect) for part in parts for branch in BRANCHES)
    return next(filter(None, found), None)
