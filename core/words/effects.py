"""Circumstances: conditions, modifiers, rolls that the GM calls for, and a rule system's own words."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.kit import Fighter, Joint, Next, Number, OneOf, Option
from roundlog.core.kit.active import Terms, put_on
from roundlog.core.kit.effects import DEFENCE, read_change, roll_purposes
from roundlog.core.kit.options import offered
from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed
from roundlog.core.referee import binding
from roundlog.core.referee.agenda import in_turn
from roundlog.core.referee.rolls import FreeRoll
from roundlog.core.words.speaking import LIVING, Gm, each, is_reason, leading, once, refines, rollable
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, impossible, quoted


@refines(cmd.Condition)
def _no_denial(word: cmd.Condition, gm: Gm) -> cmd.Condition:
    """`not prone`, said of someone prone, is meant to end it."""
    denied = re.sub(r"^(not|no longer) ", "", word.name, flags=re.IGNORECASE)
    for fighter in gm.fighters if denied != word.name else ():
        if name := find_keyword(denied, fighter.conditions):
            raise impossible(f"{fighter.name} is {name}.", f"End that with `gm: clear {fighter.id} {name}`.")
    return word


@each(cmd.Condition)
def condition(word: cmd.Condition, fighter: Fighter[Any], gm: Gm) -> Next:
    if len(given := [f"`{key}`" for key in ("rounds", "until", "turns") if getattr(word, key)]) > 1:
        raise impossible("A condition cannot have two durations.", f"Give {listed(given[:2])}, not both.")
    hurt, heal = (rollable(n) if isinstance(n, str) else n or 0 for n in (word.hurt, word.heal))
    name = find_keyword(word.name, [*fighter.conditions, *gm.scene.effects]) or word.name
    source = gm.fighter(word.from_) if word.from_ else None
    if given or hurt or heal or word.skip is not None or not gm.rules.gm_condition(fighter, name, source):
        terms = Terms(
            source=source, rounds=word.rounds, turns=word.turns, hurt=hurt, heal=heal, skip=word.skip
        )
        terms["until"] = gm.fighter(word.until) if word.until else None
        if not (given or ((defined := gm.scene.effects.get(name)) and defined.turns)):
            terms["lasting"] = True
        put_on(fighter, name, name, terms)  # with its name for an id, it renews only the GM's own
    return gm.procedure.turns.catch_up(fighter)


@each(cmd.Modifier)
def modifier(word: cmd.Modifier, fighter: Fighter[Any], gm: Gm) -> None:
    rules, purposes = gm.rules, roll_purposes(gm.rules, fighter)
    purpose = find_keyword(word.purpose, purposes)
    if purpose is None:
        hint = f"{did_you_mean(word.purpose, purposes)}The kinds are {listed(purposes, 'and', 30)}."
        raise impossible(f"There is no {quoted(word.purpose)} roll in {rules.name}.", hint)
    if word.steps and not (rules.ladder and (purpose != DEFENCE or gm.scene.rolls_defence)):
        raise impossible(f"Dice do not change size in {rules.name}.", "Give a plus or a minus.")
    if not (word.plus or word.steps):
        raise impossible("That modifier changes nothing.", "Give it a number, such as +2, or steps=1.")
    change = (
        read_change(word.plus, rules.modifier_tags) if isinstance(word.plus, str) else {"plus": word.plus}
    )
    during = word.during and (find_keyword(word.during, fighter.conditions) or word.during)
    if during and during not in fighter.conditions:
        fighter.add_condition(during)
    if not during or during in fighter.conditions:  # they may be immune to it
        fighter.add_modifier(
            word.name or during or "GM", purpose, during=during, **change | {"steps": word.steps}
        )


@refines(cmd.Clear)
def _clear_with_its_reason(word: cmd.Clear, gm: Gm) -> cmd.Clear:
    name, rest = leading(word.name, [name for fighter in gm.fighters for name in _clearable(fighter, gm)])
    return replace(word, name=name, reason=rest) if rest and not word.reason else word


@each(cmd.Clear)
def clear(word: cmd.Clear, fighter: Fighter[Any], gm: Gm) -> None:
    def without(modifiers: tuple[ev.Modifier, ...]) -> tuple[ev.Modifier, ...]:
        return tuple(m for m in modifiers if keyword(word.name) not in (keyword(m.name), keyword(m.purpose)))

    now = gm.combat.fighters[fighter.id]
    if name := find_keyword(word.name, fighter.conditions):
        gm.rules.gm_clear(fighter, name)
    elif without(now.modifiers) != now.modifiers:
        gm.scene.emit(ev.ModifiersSet(fighter.id, without(now.own_modifiers)))
        for effect in fighter.effects:
            effect._change(modifiers=without(effect._stored.modifiers))
    else:
        names = listed(dict.fromkeys(_clearable(fighter, gm)))
        hint = f"You can clear {names}." if names else "There is nothing to clear."
        raise impossible(f"{fighter.name} has no condition or modifier {quoted(word.name)}.", hint)


def _clearable(fighter: Fighter[Any], gm: Gm) -> list[str]:
    held = gm.combat.fighters[fighter.id].modifiers
    return [*fighter.conditions, *(name for modifier in held for name in (modifier.purpose, modifier.name))]


@refines(cmd.FreeRoll)
def _roll_with_its_reason(word: cmd.FreeRoll, gm: Gm) -> cmd.FreeRoll:
    name, rest = leading(word.dice, [name for each in gm.fighters for name in gm.rules.named_rolls(each)])
    return replace(word, dice=name, reason=rest) if is_reason([rest], ()) and not word.reason else word


@each(cmd.FreeRoll)
def free_roll(word: cmd.FreeRoll, fighter: Fighter[Any], gm: Gm) -> Next:
    named = gm.rules.named_rolls(fighter)
    if name := find_keyword(word.dice, named):
        return FreeRoll(fighter, named[name], name, word.secret)
    try:
        dice = rollable(word.dice)
    except Refusal as refusal:
        also = f" Or name a roll: {listed(named)}." if named else ""
        raise Refusal(refusal.code, refusal.message, refusal.hint + also) from None
    if re.match(r"[-+]1?d20", word.dice.lower()) and not word.secret:
        # That is how one bot writes advantage.
        fighter.remark("has one die; for advantage write `d20 adv`, or `d20 dis`")
    # Under the name of one of the rules' own rolls, it would be counted and shown as one.
    label = word.label or notation.parse(word.dice).label[: limits.NAME_LENGTH]
    taken = find_keyword(label, roll_purposes(gm.rules, fighter))
    return FreeRoll(fighter, dice, f"the GM ({taken})" if taken else label or "the GM", word.secret)


@once(cmd.Note)
def note(word: cmd.Note, gm: Gm) -> None:
    """Being on the record is all that it does."""


@refines(cmd.Special)
def _own_with_its_reason(word: cmd.Special, gm: Gm) -> cmd.Special:
    """Whatever follows the most words that it can take."""
    options = (
        o
        for f in gm.fighters
        for o in gm.procedure.turns.gm_words(f)
        if keyword(o.name) == keyword(word.word)
    )
    if word.reason or (option := next(options, None)) is None:
        return word
    known = [v for key, p in option.params.items() for v in (p.values if isinstance(p, OneOf) else [key])]
    for count in range(min(len(word.words), 20), -1, -1):
        said, rest = word.words[:count], word.words[count:]
        try:
            binding.bind(option, word.values, said, gm.scene.sight)
        except Refusal:
            continue
        return replace(word, words=said, reason=" ".join(rest)) if is_reason(rest, known) else word
    return word


@once(cmd.Special, LIVING)
def special(word: cmd.Special, gm: Gm) -> Next:
    """Whoever of a side is passed over is named, since a level that one hero lacks is easy to miss."""
    passed_over: list[tuple[Fighter[Any], str]] = []
    jointly: dict[Fighter[Any], Callable[..., Next]] = {}

    def to_one(fighter: Fighter[Any]) -> Next:
        try:
            option, taken = _special(word, fighter, gm)
            if not isinstance(option, Joint):
                return option.then(**taken)
            jointly[fighter] = partial(option.then, **taken)
            return None
        except Refusal as refusal:
            passed_over.append((fighter, refusal.message.rstrip(".")))
            raise

    following = gm.for_each([fighter.id for fighter in gm.fighters], to_one)
    if then := next(iter(jointly.values()), None):
        following.append(then(tuple(jointly)))
    for fighter, why in passed_over:
        fighter.remark("is passed over", working=why)
    return in_turn(following)


def _special(word: cmd.Special, fighter: Fighter[Any], gm: Gm) -> tuple[Option, dict[str, Any]]:
    option = binding.find_option(word.word, offered(gm.procedure.turns.gm_words(fighter)), fighter.name)
    try:
        values = binding.bind(option, word.values, word.words, gm.scene.sight)
    except Refusal as refusal:
        hint = refusal.hint.replace(f"`{option.name}", f"`gm: {option.name} FIGHTERS")
        raise Refusal(refusal.code, refusal.message, hint) from None
    taken = binding.arguments(option, values)
    if option.says and not gm.text:
        gm.text, gm.gist = binding.wording(option, taken), _gist(option, taken)
    return option, taken


def _gist(option: Option, taken: dict[str, Any]) -> str:
    """Without the values that its sentence has no place for; or nothing, if that could name anyone."""
    placed = {name: value for name, value in taken.items() if f"{{{name}}}" in option.says}
    is_plain = all(isinstance(option.params[name], OneOf | Number) for name in placed)
    return binding.wording(option, placed) if is_plain else ""
