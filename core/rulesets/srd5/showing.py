"""A creature's card, a sheet's stat block, and what the table should be reminded of."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundlog.core.kit import Card, Chip, Feature, Figure, Reminder, Resource, Section, StatBlock
from roundlog.core.rulesets.srd5 import packs, wording
from roundlog.core.rulesets.srd5.attacks import armour_class
from roundlog.core.rulesets.srd5.book import Book
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.economy import why_not
from roundlog.core.rulesets.srd5.effects import Active, is_immune
from roundlog.core.rulesets.srd5.heroes import playing
from roundlog.core.rulesets.srd5.heroes.hero import Usual
from roundlog.core.rulesets.srd5.language import amounts, prose
from roundlog.core.rulesets.srd5.language.words import ABILITIES, CONDITIONS, UNLIMITED
from roundlog.core.rulesets.srd5.repertoire import (
    LEGENDARY_ACTIONS,
    Power,
    Repertoire,
    repertoire_of,
    whole_sheet,
)
from roundlog.core.rulesets.srd5.sheet import Sheet
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, SHUT_OUT, terms_of
from roundlog.core.rulesets.srd5.use import Use
from roundlog.core.rulesets.srd5.zones import zones_of

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_LABEL = re.compile(r"(?:^|; )(Speed|Gear|Senses|Languages) ")  # in `about`, where each begins a figure
_JUDGE = "yours to judge"
_LAIR_COUNT = 20
_HEADINGS = {
    "action": "Actions", "free": "Actions", "bonus": "Bonus actions", "reaction": "Reactions",
    "hit": "On a hit", "legendary": "Legendary actions", "lair": "Lair actions",
}  # fmt: skip


def card(me: Creature) -> Card:
    resources = [
        Resource("Action", me.actions + bool(me.made or me.extra) * (not me.actions), 1, "turn"),
        Resource("Bonus", int(not me.bonus_spent), 1, "turn"),
        Resource("Reaction", int(not me.reacted), 1, "turn"),
    ]
    for supply, full in me.repertoire.supplies.items():
        if full != UNLIMITED:
            kind = "slots" * supply.endswith(" slots")
            resources.append(Resource(supply, me.left.get(supply, 0), full, kind))
    if me.status == "coma":
        resources += [
            Resource("death saves made", me.successes, 3),
            Resource("death saves failed", me.failures, 3),
        ]
    ac = armour_class(me, me.standing.bearing_on("defence", None, ()))
    chips = tuple(map(_chip, me.effects))
    return Card(Figure("AC", str(ac)), me.initiative, tuple(resources), chips, shape=_in_shape(me))


def _in_shape(me: Creature) -> StatBlock | None:
    return stat_block(me.sheet, me.rules.book) if me.shape else None


def _chip(effect: Active) -> Chip:
    me, terms = effect.bearer, terms_of(effect)
    if effect.name == CONCENTRATING:
        return Chip(effect.id, effect.cause, concentration=bool(effect.cause))
    if SHUT_OUT in terms.words:
        return Chip(effect.id, f"{effect.name}, held off", does="nothing, while a ward keeps it out")
    held_off = [name for name in effect.gives if me.standing.holds_off(name, terms.words)]
    if is_immune(me, effect.name) or me.standing.holds_off(effect.name, terms.words):
        return Chip(effect.id, f"{effect.name}, held off", does="nothing, while its bearer is immune")
    use = Use(me, packs.ANY_ACTION, (), terms.figures | {"count": terms.count}, effect.source)
    names = [name for name in (effect.name, *effect.gives) if name not in held_off]
    # Everyone knows a usual condition, but words for only the rest would read as all that it does.
    named = [] if set(names).issubset(CONDITIONS) else list(map(packs.condition, dict.fromkeys(names)))
    does = [wording.does(each, use.dice) for each in (terms.effect, *named) if each]
    spell = me.rules.book.spell(effect.cause) if "spell" in terms.words else None
    if spell and spell.summary and (terms.effect.changes or terms.effect.actions):
        does = [wording.figures(spell, use.dice)]
    label = f"{effect.name} {terms.count}" if terms.count else terms.shape.form.name if terms.shape else ""
    if held_off:
        label = f"{label or effect.name}, not {' or '.join(held_off)}"
    also = [name for name in effect.gives if name in CONDITIONS and name not in (effect.name, *held_off)]
    if also and effect.name == "grappled":  # nothing else would show that a grip poisons or restrains
        label = ", ".join([effect.name, *also])
    said = filter(None, [*does, wording.ending(terms.effect, use.dice), terms.effect.text])
    return Chip(effect.id, label, does="; ".join(said))


def stat_block(written: Sheet, book: Book | None = None) -> StatBlock:
    book = book or Book.of(written.edition or 2014)
    sheet = whole_sheet(written, book.edition)
    repertoire = repertoire_of(sheet, book)
    what = " ".join(filter(None, [sheet.size, sheet.type]))
    classes = ", ".join([f"{name} {level}" for name, level in sheet.class_levels.items()])
    rest, *labelled = _LABEL.split(sheet.about)
    kind, rest = (rest, "") if what and rest.lower().startswith(what.lower()) else (what, rest)
    subtitle = " · ".join(filter(None, [wording.title(kind), classes, sheet.cr and f"CR {sheet.cr}", rest]))
    figures = [Figure("AC", str(sheet.ac)), Figure("Initiative", f"{sheet.initiative_bonus:+}")]
    figures += (
        [Figure("Speed", f"{sheet.speed} ft." if isinstance(sheet.speed, int) else sheet.speed)]
        if sheet.speed
        else []
    )
    abilities = [
        Figure(each.upper(), f"{sheet.abilities.get(each, 10)} ({sheet.modifier(each):+})")
        for each in ABILITIES
    ]
    figures += _particulars(sheet)
    figures += map(Figure, labelled[::2], labelled[1::2])
    sections: dict[str, list[Feature]] = {"Traits": list(_traits(repertoire, book))}
    sections["Actions"] = list(_multiattack(sheet))
    traits = {trait.name for trait in sections["Traits"]}
    for power in repertoire.everything.values():
        action = power.action
        is_spell = action.level is not None and action.cost not in ("hit", "legendary", "lair")
        is_always = action.key not in repertoire.powers or (action.triggers and action.cost == "action")
        if (feature := _feature(power, repertoire)).name not in traits:
            heading = "Spells" if is_spell else "Traits" if is_always else _HEADINGS[action.cost]
            sections.setdefault(heading, []).append(feature)
        for each in action.passive.actions if action.passive else ():
            if not each.triggers and each.key not in repertoire.everything:  # a move of its own in the menus
                granted = _feature(Power(each, power.figures), repertoire)
                sections.setdefault(_HEADINGS[each.cost], []).append(granted)
    for name in repertoire.unknown_spells:
        sections.setdefault("Spells", []).append(
            Feature(wording.title(name), text=_guess(book.near_spell(name)).strip(), tag=_JUDGE)
        )
    whole = tuple([Section(heading, tuple(entries)) for heading, entries in sections.items() if entries])
    return StatBlock(subtitle=subtitle, figures=tuple(figures), abilities=tuple(abilities), sections=whole)


def _particulars(sheet: Sheet) -> Iterator[Figure]:
    casts = sheet.spells or sheet.innate
    lines = {
        "Saves": [f"{name.capitalize()} {bonus:+}" for name, bonus in sheet.saves.items()],
        "Skills": [f"{name.title()} {bonus:+}" for name, bonus in sheet.skills.items()],
        "Resists": sheet.resist,
        "Vulnerable to": sheet.vulnerable,
        "Immune to": sheet.immune,
        "Spellcasting": [f"DC {sheet.spell_dc}", f"{sheet.spell_attack:+} to hit"] if casts else [],
        "Slots": [f"{count} of level {level}" for level, count in enumerate(sheet.slots, 1) if count],
        "Legendary actions": [f"{sheet.legendary} a round"] if sheet.legendary else [],
    }
    yield from (Figure(name, ", ".join(items)) for name, items in lines.items() if items)


def _traits(repertoire: Repertoire, book: Book) -> Iterator[Feature]:
    """Those that are not played, or not in their own words."""
    for trait in repertoire.sheet.traits:
        entry, tag = book.playing(trait), _JUDGE if book.is_left_to_the_gm(trait) else ""
        left = f"Left to the GM: {trait.left}" if trait.left not in ("", trait.text) else ""
        if trait.text or not entry:
            name = entry.name if entry and trait.built_in is None else trait.name
            text = " ".join(filter(None, [trait.text, entry.text if entry else "", left]))
            yield Feature(wording.title(name), text=text, tag=tag)
    for name in repertoire.sheet.scaled_features:
        if not book.feature(name, repertoire.sheet.edition):
            yield Feature(wording.title(name), tag=_JUDGE)


def _multiattack(sheet: Sheet) -> Iterator[Feature]:
    if routines := [", ".join(each) for each in (sheet.multiattack, *sheet.multiattacks) if each]:
        yield Feature("Multiattack", "; or ".join(routines))
    elif sheet.attacks > 1:
        yield Feature("Attack", f"{sheet.attacks} attacks")


def _feature(power: Power, repertoire: Repertoire) -> Feature:
    action = power.action
    figures = {"slot": action.level or 0} | power.figures
    figures["up"] = repertoire.cantrip_tier if action.level == 0 else figures["slot"] - (action.level or 0)

    def fill(amount: int | str) -> str:
        return amounts.dice(amount, lambda name: figures.get(name, repertoire.figure(name)))

    uses = repertoire.supplies.get(action.supply) if action.uses else None
    per = {"short": "per short rest", "long": "a day", "never": "in all"}.get(action.per, f"a {action.per}")
    often = f"{uses} {per}" if uses and uses != UNLIMITED else ""
    does = wording.figures(action, fill, figures["up"])
    when = prose.moments(action.triggers, action.whose) if action.cost != "hit" else ""
    said = " · ".join(filter(None, [wording.price(action, figures["up"]), often, when, does]))
    is_played = does or (action.uses and action.pool)  # a pool does nothing but pay for others
    return Feature(wording.title(action.name), said, action.text, "" if is_played else _JUDGE)


def reminders(rules: "Srd5") -> Iterator[Reminder]:
    if not (acting := rules.whose_turn):
        return
    for me in rules.fighters:
        if not (me.up and (me.effects or me.repertoire.needs_reminding)):
            continue
        uses = [use for use in me.standing.uses.values() if use.action.cost in ("legendary", "lair")]
        ready = {use.action.cost for use in uses if me.can_act and not why_not(use)}
        if "legendary" in ready and me is not acting:
            left = me.left[LEGENDARY_ACTIONS]
            yield Reminder(
                f"{me.name} has {left} legendary action{'s' * (left > 1)} left, for the end of a turn.",
                me.id,
            )
        if "lair" in ready and (acting.initiative or 0) < _LAIR_COUNT:
            yield Reminder(
                f"{me.name}'s lair acts on initiative {_LAIR_COUNT}, and has not yet this round.", me.id
            )
        for zone in zones_of(me):
            name = zone.use.action.name
            if (
                me is not acting
                and acting not in zone.members()
                and (acting.side == me.side) == zone.effect.helps
            ):
                text = f"{acting.name} is not in {me.name}'s {name}. Say so if they enter it."
                yield Reminder(text, None, f'gm: condition {acting.id} "{zone.name}" from={me.id}')


def warnings(written: Sheet, book: Book) -> Iterator[str]:
    """What a sheet names that is not built in. None of it is a fault."""
    sheet = whole_sheet(written, book.edition)
    yield from playing.warnings(written, book.edition)
    if (sheet.class_ or sheet.classes) and (sheet.spells or sheet.innate) and sheet.spell_dc is Usual.TEN:
        attacks = " and their attacks get +0" if sheet.spell_attack is Usual.ZERO else ""
        yield (
            'Name the ability that its spells use, as in `spellcasting = "wis"`. '
            f"Until then their DC is 10{attacks}."
        )
    for name in repertoire_of(sheet, book).unknown_spells:
        guess = _guess(book.near_spell(name))
        yield f'The spell "{name}" is not built in, so it is cast by saying what it does.{guess}'
    for name in book.unknown_features(sheet):
        yield f'The feature "{name}" is not built in, so it is kept as text.{_guess(book.near_feature(name))}'


def _guess(near: str | None) -> str:
    return f' Did you mean "{near}"?' if near else ""
