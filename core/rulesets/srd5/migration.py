"""Fights and characters that the first version of these rules left, brought into the present one."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct, convert

from roundlog.core.kit import Next
from roundlog.core.rulesets.srd5 import effects
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Change, Effect
from roundlog.core.rulesets.srd5.language.shorthand import escape_in_words
from roundlog.core.rulesets.srd5.language.words import Ability, Changed
from roundlog.core.rulesets.srd5.resuming import resumed
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, Terms

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_ROLLS: tuple[Changed, ...] = "attack", "save", "damage", "defence"


class _OldTerms(Struct):
    """What a condition kept of the action that caused it. Its changes to rolls were modifiers."""

    cause: str
    repeat: Ability | None = None
    dc: int = 0
    escape: int = 0
    magical: bool = False
    concentration: bool = False
    once: tuple[str, ...] = ()
    resist: tuple[str, ...] = ()
    mark: str = ""


def migrate(rules: "Srd5", steps: list[dict[str, Any]]) -> Next:
    failed = {}
    for me in rules.fighters:
        convert_effects(me)
        failed[me.id] = me.take_fact("failed_against") or {}
        me.take_fact("countered")
        if me.take_fact("cannot_regenerate") and me.is_present and me.sheet.regeneration:
            me.add_effect("not regenerating")
        me.used = tuple(me.take_fact("tried") or ())
        if rest := me.take_fact("routine"):
            me.made = _made(me, rest)
        rules.watch(me)
    return resumed(rules, steps, failed)


def convert_effects(me: Creature) -> None:
    """It is also called as a character joins, since the roster keeps effects too."""
    # These were modifiers, and are now a part of their conditions.
    for purpose in ("attack", "save", "death save"):
        me.remove_modifier("blessed", purpose, dice="+1d4", during="blessed")
    for cover, plus in (("half cover", 2), ("three-quarters cover", 5)):
        me.remove_modifier(cover, "defence", plus=plus, during=cover)
    converted: dict[tuple[str, object], effects.Active] = {}
    for effect in me.effects:
        if "cause" not in (stored := effect.data(dict) or {}):
            continue
        old, source = convert(stored, _OldTerms), effect.source
        if source and not old.escape and (old.cause, source) not in converted:
            old.escape = _escape_from(source, old.cause)
        first = converted.setdefault((old.cause, source), effect)  # what came together goes together
        parent = (
            first if first is not effect else source.concentration if source and old.concentration else None
        )
        # As modifiers, they would be added to those of a new effect of the same name.
        rolls = me.take_modifiers(effect.name, *_ROLLS, "death save")
        effect.set_data(_terms(old, effect.name, rolls, repeats=first is effect))
        effect.attach(parent, cause=old.cause)
        if parent and parent.name == CONCENTRATING:
            parent.attach(None, cause=old.cause)
            if old.mark and (spell := me.rules.book.spell(old.cause)) and spell.again:
                parent.set_data(Terms(Effect(actions=(effects.again(spell),)), lingers=True))
    if me.exhaustion and not any(each.name == "exhaustion" and each.data(dict) for each in me.effects):
        effects.exhaust(me, me.exhaustion, is_told=True)


def _escape_from(holder: Creature, cause: str) -> int:
    """An imported monster had its grapple's DC only in its wording."""
    named = (each for each in holder.sheet.actions if each.name == cause)
    return next(filter(None, map(escape_in_words, named)), 0)


def _terms(old: _OldTerms, name: str, rolls: dict[str, int | str], *, repeats: bool) -> Terms:
    mark = [Change(on="damage taken", by=old.mark, if_="weapon, attacker source")] if old.mark else []
    # Advantage is still a modifier, so a change of 0 is there to end the effect with its roll.
    changes = [Change(on=on, by=rolls.get(on, 0)) for on in _ROLLS if on in rolls or on in old.once]
    effect = Effect(
        repeat=old.repeat if old.repeat and repeats else False,
        escape=old.escape if old.escape and name in ("grappled", "restrained") else None,
        escape_with=("str",) if name == "restrained" else (),
        resist=old.resist,
        changes=(*mark, *changes),
        once=bool(old.once),
        single=bool(mark) and old.concentration,
    )
    return Terms(effect, {"dc": old.dc}, ("magical",) * old.magical)


def _made(me: Creature, rest: list[str]) -> tuple[str, ...]:
    """The attacks that have been made of an Attack action, from those that were still to make."""
    whole = [min(slot) if me.sheet.multiattack else "any" for slot in me.repertoire.routines[0]]
    for key in rest:
        if (key or "any") in whole:
            whole.remove(key or "any")
    return tuple(whole)
