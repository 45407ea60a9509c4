"""Tests and moments as a reader would say them."""

from roundlog.core.rulesets.srd5.language import words
from roundlog.core.rulesets.srd5.language.tests import Test, tests

_SUBJECTS = {"self": "it", "source": "its source", "target": "the other", "": "the roll"}
_SIGNS = {"<=": "at most ", ">=": "at least ", "<": "under ", ">": "over ", "=": ""}
_ABILITIES: dict[str, str] = dict(words.ABILITIES.items())
_FIGURES = {
    **_ABILITIES, "hp": "HP", "max_hp": "full HP", "cr": "challenge rating", "amount": "total",
    "dealt": "damage", "spell_level": "spell's level", "ability": "modifier",
}  # fmt: skip
_WORDS = {
    **_ABILITIES, "self": "itself", "source": "the source", "ally": "an ally", "foe": "a foe",
    "hero": "a hero", "acting": "on its turn", "flanked": "beside an ally of the attacker",
    "attack": "an attack", "save": "a save", "check": "a check", "weapon": "with a weapon",
    "spell": "a spell", "cantrip": "a cantrip", "advantage": "with advantage",
    "disadvantage": "with disadvantage", "ranged weapon": "with a ranged weapon",
    "already bloodied": "on someone already bloodied", "already down": "on someone already at 0 HP",
    "advantage forgone": "with its advantage given up",
}  # fmt: skip
# What someone has done, where the other words say what they are.
_DEEDS = {
    "attacked": "made an attack roll in its Attack action",
    "acted": "had a turn", "bonus spent": "spent its bonus action",
    "struck": "attacked", "threatened": "forced a save", "wounded": "been hurt",
    "wrestled": "grappled or shoved", "metamagic spent": "used all the metamagic that one spell can take",
    "swept": "made a volley or a whirlwind attack", "swung": "attacked in this turn",
}  # fmt: skip
# For a word that a name follows: the verb, its negative, and where the names go.
_NAMING = {
    "has": ("has", "does not have", '"{}"'), "my": ("is", "is not", "{} by it"),
    "given": ("has", "does not have", '"{}" from this'), "type": ("is", "is not", "{}"),
    "immune": ("is", "is not", "immune to {}"), "keeps": ("keeps up", "does not keep up", "{}"),
    "left": ("has", "has no", "{} left"), "spent": ("has spent", "has spent no", "{}"),
    "named": ("is", "is not", "for {}"), "against": ("is", "is not", "against {}"),
    "chose": ("is", "is not", "for the choice of {}"), "school": ("is", "is not", "for {}"),
}  # fmt: skip
_MOMENTS = {
    "initiative": "on initiative", "turn start": "as its turn starts", "turn end": "as its turn ends",
    "source turn start": "as its source's turn starts", "source turn end": "as its source's turn ends",
    "targeted": "when targeted", "attacking": "as it attacks", "attacked": "when attacked",
    "would miss": "when about to miss", "would be hit": "when about to be hit", "hit": "on a hit",
    "hit by": "when hit", "miss": "on a miss", "missed by": "when missed",
    "wrestled by": "when grappled or shoved",
    "rolled damage": "once damage is rolled", "would be damaged": "when about to take damage",
    "dealt damage": "on dealing damage", "damaged": "on taking damage",
    "would drop": "when about to drop to 0 HP", "dropped": "on dropping to 0 HP", "death": "on dying",
    "kill": "on dropping someone to 0 HP", "incapacitated": "when incapacitated",
    "heals": "on healing another", "would fail": "when about to fail", "casting": "as a spell is cast",
    "cast": "after casting a spell", "uses": "after any action", "enter": "on entering",
    "healed": "when healed", "dispelled": "when dispel magic is cast on it",
    "fight end": "once the fight is decided",
    "ended": "as it ends", "short rest": "after a short rest", "long rest": "after a long rest",
}  # fmt: skip


def moments(whens: tuple[words.When, ...], whose: str = "own") -> str:
    """Such as `when hit or when missed`."""
    said = " or ".join([_MOMENTS.get(when, f"on {when}") for when in whens])
    return said + {"ally": ", for an ally", "foe": ", for a foe"}.get(whose, "")


def test(written: str, about: str = "") -> str:
    """Such as `the roll is melee and with a weapon, and the other is undead`."""
    clauses: dict[str, list[str]] = {}
    for each in tests(written, about):
        subject, says = _comparison(each) if each.figure else (_SUBJECTS[each.subject], _any_of(each))
        earlier = clauses.setdefault(subject, [])
        earlier.append(says.removeprefix("is ") if earlier and earlier[0][:3] == "is " else says)
    return ", and ".join([f"{subject} {' and '.join(says)}" for subject, says in clauses.items()])


def affliction(name: str) -> str:
    """What someone is immune to: `being charmed`, but `poison` and `exhaustion`."""
    return name if name in (*words.KINDS, words.DISEASE, "exhaustion") else f"being {name}"


def _comparison(test: Test) -> tuple[str, str]:
    whose = {"": "the", "self": "its"}.get(test.subject) or f"{_SUBJECTS[test.subject]}'s"
    is_a_size = test.figure == "size" and test.amount.isdigit() and int(test.amount) < len(words.SIZES)
    amount = words.SIZES[int(test.amount)] if is_a_size else test.amount.replace("_", " ")
    figure = _FIGURES.get(test.figure, test.figure.replace("_", " "))
    return f"{whose} {figure}", f"is {'not ' * test.negated}{_SIGNS[test.sign]}{amount}"


def _any_of(test: Test) -> str:
    names: dict[tuple[str, str, str], list[str]] = {}
    for word in sorted(test.words):
        first, _, name = word.partition(" ")
        if first == "has" and name.endswith(("ing", "ed")):  # such as raging
            names.setdefault(("is", "is not", "{}"), []).append(name.replace("-", " "))
        elif first == "immune" and name:
            names.setdefault(_NAMING[first], []).append(affliction(name))
        elif first in _NAMING and name:
            names.setdefault(_NAMING[first], []).append(name.replace("-s-", "'s ").replace("-", " "))
        elif word in _DEEDS:
            names.setdefault(("has", "has not", "{}"), []).append(_DEEDS[word])
        elif (test.subject, word) == ("self", "flanked"):
            names.setdefault(("is", "is not", "{}"), []).append("beside an ally")
        else:
            names.setdefault(("is", "is not", "{}"), []).append(_WORDS.get(word, word))
    said = []
    for (verb, negative, form), each in names.items():
        said.append(f"{negative if test.negated else verb} {' or '.join(map(form.format, each))}")
    return (" and " if test.negated else " or ").join(said)
