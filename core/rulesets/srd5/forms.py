"""The forms that a creature can summon or take, and its sheet while it has taken one."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language.checks import IN_A_SUMMARY
from roundlog.core.rulesets.srd5.language.tests import Test, tests
from roundlog.core.rulesets.srd5.language.words import SIZES, SKILLS, Ability
from roundlog.core.rulesets.srd5.sheet import Form, Sheet
from roundlog.core.rulesets.srd5.use import SIGNS, Use

_MIND: tuple[Ability, ...] = ("int", "wis", "cha")
_CASTING = ("slots", "pact_magic", "pact_slots", "spell_attack", "spell_dc", "spell_bonus", "cast_with")


def forms_for(use: Use) -> dict[str, Form]:
    """Those on the user's sheet and then those of the packs that pass the action's test, by name."""
    known = {form.name: form for form in (*use.me.own_sheet.forms, *use.me.rules.book.forms())[::-1]}
    clauses = tests(use.action.forms, "target")
    return {n: form for n, form in reversed(known.items()) if all(_fits(form, each, use) for each in clauses)}


def with_form(use: Use, form: Form) -> Use:
    """With the figures that an amount can name: its challenge rating in `eighths`, and its `form_size`."""
    return replace(use.with_figures(eighths=int(8 * form.rating), form_size=form.size_rank), form=form)


def spirit(name: str, use: Use) -> Form | None:
    """A creature whose figures go by the spell that calls it. Its entry has those in square brackets."""

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(filled, value))
        if not isinstance(value, str):
            return value
        if whole := IN_A_SUMMARY.fullmatch(value):
            return use.number(whole[1])
        return use.chosen(IN_A_SUMMARY.sub(lambda amount: str(use.number(amount[1])), value)).replace(
            "+-", "-"
        )

    entry = packs.written("spirits", slug(use.chosen(name)), 2024)
    return msgspec.convert(filled(entry), Form) if entry else None


def _fits(form: Form, test: Test, use: Use) -> bool:
    if not test.figure:
        words = {*form.type_words, SIZES[form.size_rank], f"type {form.name.lower().replace(' ', '-')}"}
        return test.words.isdisjoint({*words, *[f"type {word}" for word in form.type_words]}) == test.negated
    limit = use.fraction(test.amount)
    return (
        bool(SIGNS[test.sign](form.size_rank if test.figure == "size" else form.rating, limit))
        != test.negated
    )


def sheet_of(form: Form) -> dict[str, Any]:
    return {field: value for field, value in asdict(form).items() if field not in ("name", "hp")}


@lru_cache(maxsize=256)
def shaped(own: Sheet, form: Form, replaces: str | None, keeps_type: bool) -> Sheet:
    """`replaces` is an effect's `shape`: with "mind" the mind is kept, and with "body" the features too."""
    fields = sheet_of(form) | {field: getattr(own, field) for field in ("hero", "level", "hit_dice", "forms")}
    fields |= {"legendary": 0, "cr": own.cr}
    if keeps_type:
        fields["type"] = own.type or "humanoid" * own.hero
    if replaces != "whole":
        fields["abilities"] = form.abilities | {ability: own.abilities.get(ability, 10) for ability in _MIND}
    body = Sheet(**fields)
    if replaces not in ("body", "skin"):
        return body
    saves = {a: body.modifier(a) + bonus - own.modifier(a) for a, bonus in own.saves.items()}
    fields["saves"] = form.saves | {a: max(bonus, form.saves.get(a, bonus)) for a, bonus in saves.items()}
    skills = {s: body.modifier(SKILLS[s]) + n - own.modifier(SKILLS[s]) for s, n in own.skills.items()}
    fields["skills"] = form.skills | {s: max(n, form.skills.get(s, n)) for s, n in skills.items()}
    if not (form.multiattack or form.multiattacks):
        fields["attacks"] = max(own.attacks, form.attacks)
    if replaces == "body":
        fields["resist"] = tuple(dict.fromkeys((*form.resist, *own.resist)))
    fields["legendary_resistance"] = own.legendary_resistance
    fields["feature_levels"] = own.scaled_features
    fields |= {field: getattr(own, field) for field in ("spells", "edition", "proficiency", *_CASTING)}
    fields["critical"] = min(own.critical, form.critical)
    return Sheet(**fields)
