"""What is wrong with something written in the language. Packs and a GM's own entries get the same checks."""

import re
from collections.abc import Iterable, Iterator

from roundlog.core.rulesets.srd5.language import words
from roundlog.core.rulesets.srd5.language.actions import VERBS, Action, Change, Effect, Part
from roundlog.core.rulesets.srd5.language.amounts import Amount, harms, is_amount
from roundlog.core.rulesets.srd5.language.tests import fault_in

Faults = Iterator[tuple[str, str]]

IN_A_SUMMARY = re.compile(r"\[([^][]*)\]")
_EDGES = ("advantage", "disadvantage", "no advantage", "no disadvantage", "reroll N")
# The words by which each thing can be changed. N is any amount, and so is a change that is no word.
CHANGES: dict[words.Changed, tuple[str, ...]] = {
    "attack": ("N", *_EDGES, "critical", "critical on N", "half", "hit", "forgo advantage"),
    "defence": ("N", *_EDGES, "critical", "base N", "at least N", "exactly N"),
    "save": ("N", *_EDGES, "fail", "succeed", "evade", "at least N"),
    "death save": ("N", *_EDGES),
    "check": ("N", *_EDGES, "fail", "at least N"),
    "initiative": ("N", *_EDGES),
    "forced save": ("N", *_EDGES, "fail", "succeed", "half", "evade"),
    "damage": ("N", "half", "maximum", "magical", "reroll N", "at least N", "critical dice N", "triple"),
    "damage taken": ("N", "half", "none"),
    "healing": ("N", "maximum"),
    "healed": ("maximum", "none"),
    "action": ("none",),
    "condition": ("none",),
    "targets": ("N",),
}
_WITH_AN_AMOUNT = re.compile(r"(critical on|critical dice|base|at least|exactly|reroll) (.+)")
_GOES_WITH = {
    "ranged": ("attack",), "hit": ("attack",), "miss": ("attack",), "dc": ("save", "check"),
    "fail": ("save", "check"), "success": ("save", "check"), "contest": ("check",), "half": ("damage",),
    "fail_by_5": ("save",), "or_save": ("save",), "least": ("damage",), "all": ("ends",), "shared": ("heal",),
    "up_to": ("heal", "regain"), "then": ("roll", "weakest", "damage", "lose"),
    "upcast": ("damage", "heal", "temp_hp", "weakest"), "spirit": ("summon",), "instead": ("save",),
}  # fmt: skip


def read_change(by: Amount) -> tuple[str, str]:
    """A change as its word and its amount: `("at least", "16")`, `("advantage", "")` or `("", "+1d4")`."""
    text = str(by).strip().lower()
    if match := _WITH_AN_AMOUNT.fullmatch(text):
        return match[1], match[2]
    return (text, "") if any(text in ways for ways in CHANGES.values()) else ("", text)


def faults_in(term: object) -> Faults:
    match term:
        case Change():
            yield from _tests(term)
            yield from _change("by", term.on, term.by)
        case Effect():
            yield from _effect(term)
        case Part():
            yield from _part(term)
        case Action():
            yield from _action(term)


def unknown_among(field: str, names: Iterable[str], known: tuple[str, ...]) -> Faults:
    for name in names:
        if name not in known:
            plain = ", ".join(each for each in known if each.partition(" ")[0] not in words.QUALIFIERS)
            also = '; or as in "nonmagical slashing"' if "fire" in known else ""
            yield field, f'"{name}" is not allowed. It must be one of {plain}{also}.'


def _tests(term: Change | Part | Action) -> Faults:
    if fault := fault_in(term.if_):
        yield "if", fault


def _change(field: str, on: words.Changed, by: Amount) -> Faults:
    word, amount = read_change(by)
    way = f"{word} N".strip() if amount else word
    is_readable = not amount or (harms(amount) if way == "N" and "damage" in on else is_amount(amount))
    if way not in CHANGES[on] or not is_readable:
        ways = ", ".join([f'"{each}"' for each in CHANGES[on]]).replace('"N"', '2, "-1d4"')
        yield field, f'"{by}" cannot change a roll of {on}. Write one of {ways}.'


def _amounts(term: object, *fields: str, also: tuple[str, ...] = ()) -> Faults:
    for field in fields:
        if (written := getattr(term, field)) and written not in also and not is_amount(written):
            yield field, 'it must be a number or dice, such as "1d8+3".'


def _damage(term: object, *fields: str) -> Faults:
    for field in fields:
        if (written := getattr(term, field)) and not harms(written):
            kinds = ", ".join(words.KINDS)
            yield field, f'write it as "1d8+3 slashing plus 1d6 fire". The kinds are {kinds}.'


def _effect(effect: Effect) -> Faults:
    yield from _amounts(effect, "rounds", "count", "max_hp")
    yield from _amounts(effect, "escape", also=tuple(words.SKILLS))
    if sum(map(bool, (effect.rounds, effect.turns, effect.until))) > 1:
        yield "until", "keep only one of `rounds`, `turns` and `until`."
    for on, by in effect.rolls.items():
        yield from _change("rolls", on, by)
    yield from unknown_among("resist", effect.resist, words.DEFENCES)
    yield from unknown_among("vulnerable", effect.vulnerable, words.DEFENCES)
    conditions = [way + name for way in ("", "magical ") for name in words.CONDITIONS]
    yield from unknown_among("immune", effect.immune, (*words.DEFENCES, *conditions, words.DISEASE))
    yield from unknown_among("rescue_with", [effect.rescue_with], (*words.ABILITIES, *words.SKILLS))
    yield from unknown_among("escape_with", effect.escape_with, (*words.ABILITIES, *words.SKILLS))


def _spirits() -> tuple[str, ...]:
    from roundlog.core.rulesets.srd5 import packs  # it needs the language

    return tuple([key.replace("-", " ") for key in packs.keys("spirits", 2024)])


def _part(part: Part) -> Faults:
    if len(part.verbs) != 1:
        given = f"It has {' and '.join(part.verbs)}; give each a part of its own." if part.verbs else ""
        yield "to", f"a part does one thing. {given or 'Give it one of ' + ', '.join(VERBS) + '.'}"
        return
    for field, verbs in _GOES_WITH.items():
        if getattr(part, field) and part.verbs[0] not in verbs:
            yield field, f"it goes only with {' or '.join(verbs)}."
    yield from _tests(part)
    yield from _damage(part, "damage")
    yield from _amounts(part, "attack", also=("spell",))
    yield from _amounts(
        part, "roll", "weakest", "lose", "heal", "temp_hp", "hp", "dispel", "counter", "adjust"
    )
    yield from _amounts(part, "reroll", "count", "summon", "dc", "amount", "upcast", "up_to")
    if part.spirit and words.CHOICE not in part.spirit:
        yield from unknown_among("spirit", [part.spirit], _spirits())
    yield from _amounts(part, "contest", also=(*words.ABILITIES, *words.SKILLS))
    yield from unknown_among("check", part.check, (*words.ABILITIES, *words.SKILLS, "spell"))


def _action(action: Action) -> Faults:
    if not all(map(is_amount, IN_A_SUMMARY.findall(action.summary))):
        yield "summary", 'what is in square brackets must be a number or dice, such as "[1d8+level]".'
    yield from _tests(action)
    for field in ("only", "forms", "catches", "again_if", "again_at"):
        if fault := fault_in(getattr(action, field), "target" if field in ("only", "forms") else ""):
            yield field, fault
    if action.precast and (action.level is None or not action.again):
        yield "precast", "is only for a spell that has `again`."
    yield from _damage(action, "damage", "save_damage", "mark", "versatile")
    yield from _amounts(action, "heal", "temp_hp", "uses", "targets", "dc", "rounds", "escape")
    yield from _amounts(action, "upcast", also=("ray", "target"))
    yield from _amounts(action, "to_hit", also=("spell",))
    if action.save and action.dc is None and action.level is None and not action.triggers:
        yield "dc", 'it is missing. A save needs a number to reach, or "dc" for the spell DC.'
    for field in ("dc", "save_damage", "half", "repeat"):
        if getattr(action, field) and not action.save:
            yield "save", f"it is missing, and `{field}` needs it. Name an ability, such as dex."
    if action.cost == "hit" and not (action.damage or action.condition or action.effect or action.do):
        yield "damage", "it is missing. An action that costs `hit` adds damage or a condition to one."
    if action.points != 1 and action.cost != "legendary" and not (action.uses or action.pool):
        yield "points", "it counts legendary actions or uses, and this action takes neither."
    summons = any(part.summon for part in action.do)
    if summons and action.targets:
        yield "targets", "what is summoned needs none. Write `targets = 0`."
    if action.forms and not (
        summons or action.does or action.effect or any(part.apply for part in action.do) or action.save
    ):
        yield "forms", "it goes only with a `summon`, or with an effect that changes its bearer's shape."
    if action.rounds and action.until:
        yield "until", "there is `rounds` too. Keep one of them."
    for on, by in action.rolls.items():
        yield from _change("rolls", on, by)
    yield from unknown_among("resist", action.resist, words.DEFENCES)
    yield from unknown_among("properties", action.properties, words.PROPERTIES)
    yield from unknown_among("mastery", filter(None, [action.mastery]), words.MASTERIES)
