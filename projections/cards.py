"""A fighter's card, worded once for every face."""

from collections.abc import Callable, Collection, Hashable, Iterator
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import asdict, replace

from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat, Combatant
from roundlog.projections.descriptions import Card, Chip, Resource
from roundlog.projections.narration import effects
from roundlog.projections.sight import Sight, health
from roundlog.projections.status import FighterStatus, gauges_of

_STANDINGS = {"up": "", "coma": "in a coma", "left": "gone"}


class _Described(NamedTuple):
    """One state of a fighter, and its card in each way that it has been seen."""

    fighter: Combatant
    card: Card
    mentions: tuple[str, ...]  # the ids of those whom their effects may name
    is_plain: bool  # with no effects, a GM sees what their player does
    shown: dict[Hashable, FighterStatus]


class Cards:
    """Words each state of a fighter once for all the seats that see it alike."""

    def __init__(self, describe: Callable[[str, Combat], Card]) -> None:
        """`describe` gives what the rule system says of a fighter, with no regard to who is looking."""
        self._describe = describe
        self._described: dict[str, _Described] = {}

    def of(self, fighter: Combatant, sight: Sight) -> tuple[FighterStatus, bool]:
        """The card, and whether it holds for this seat until that fighter changes."""
        id, described = fighter.id, self._described.get(fighter.id)
        if described is None or described.fighter != fighter:  # an undo folds most of them again, alike
            described = self._described[id] = _described(fighter, self._describe(id, sight.combat))
        _, card, mentions, is_plain, shown = described
        access: Hashable = sight.reads(id), sight.plays(id)
        if not is_plain:
            others = [(sight.name(each), sight.knows(each), sight.reads(each)) for each in mentions]
            access = access, sight.sees_all, *others
        if access not in shown:
            shown[access] = _card_of(fighter, card, sight)
        return shown[access], not mentions


def _described(fighter: Combatant, card: Card) -> _Described:
    if not (fighter.effects or card.chips):
        return _Described(fighter, card, (), True, {})
    named = {id for each in fighter.effects for id in (each.source, each.until_turn, each.turns_of)}
    named.update(chip.source for chip in card.chips)
    return _Described(fighter, card, tuple(filter(None, named - {fighter.id})), False, {})


def _card_of(fighter: Combatant, card: Card, sight: Sight) -> FighterStatus:
    numbers, own, opened = sight.reads(fighter.id), sight.plays(fighter.id), sight.combat.opened
    gauges = gauges_of(fighter.facts, opened.gauges) if numbers else {}
    resources = tuple(map(Resource, gauges, gauges.values())) if card.resources is None else card.resources
    looks, temporary = health(fighter.hp, fighter.max_hp), f" +{fighter.temp_hp}" if fighter.temp_hp else ""
    return FighterStatus(
        id=fighter.id,
        name=fighter.name,
        side=fighter.side,
        hp=fighter.hp if numbers else None,
        max_hp=fighter.max_hp if numbers else None,
        health=looks,
        status=fighter.status,
        conditions=tuple([sight.condition(each, fighter.id) for each in fighter.conditions]),
        modifiers=fighter.modifiers if numbers else (),
        gauges=gauges,
        dice=fighter.dice,
        auto=fighter.auto,
        always=fighter.always if own else (),
        hidden=fighter.hidden,
        secret=fighter.secret,
        temp_hp=fighter.temp_hp if numbers else None,
        trigger=fighter.trigger,
        allowed=fighter.allowed,
        standing=standing(fighter.status, opened.keep_place),
        vitality=f"{fighter.hp}/{fighter.max_hp}{temporary}" if numbers else looks,
        initiative=card.initiative if numbers else None,
        defence=card.defence if numbers else None,
        chips=tuple(_chips(fighter, card, sight)),
        resources=resources if numbers else (),
        sheet=f"{crc32(msgspec.json.encode([fighter.max_hp, fighter.sheet, card.shape])):x}" if own else "",
    )


def standing(status: ev.CombatantStatus, keep_place: Collection[ev.CombatantStatus]) -> str:
    """The table's word for a status. It is empty for someone who is up."""
    return "dying" if status == "coma" and status in keep_place else _STANDINGS.get(status, status)


def _chips(fighter: Combatant, card: Card, sight: Sight) -> Iterator[Chip]:
    described = {chip.id: chip for chip in card.chips}
    for place, effect in enumerate(fighter.effects):
        known_to_rules_as = f"{fighter.id}/{effect.id}"
        own_words = described.pop(known_to_rules_as, None)
        if known_to_rules_as not in card.unlisted:
            # An effect's id names its source, whom a player may not know.
            yield replace(
                _of_effect(effect, own_words, fighter, sight), id=effect.id if sight.sees_all else str(place)
            )
    for chip in described.values():
        yield replace(_as_seen(chip, fighter, sight), source=_name(chip.source, sight))
    if fighter.trigger:
        yield Chip("waiting", "waiting", ends=fighter.trigger)
    for place, modifier in enumerate(fighter.modifiers if sight.reads(fighter.id) else ()):
        if not modifier.during:
            yield Chip(f"modifier {place}", effects.change(modifier))


def _of_effect(effect: ev.Condition, own_words: Chip | None, bearer: Combatant, sight: Sight) -> Chip:
    seen = sight.condition(effect, bearer.id)
    numbers = sight.reads(bearer.id) and (effect.source is None or sight.reads(effect.source))
    changes = map(effects.change, effect.modifiers if numbers else ())
    chip = Chip(
        id=effect.id,
        label=effect.name,
        does=", ".join([*seen.gives, *effects.doings(seen), *changes]),
        ends=effects.duration(seen, sight.name, sight.combat),
    )
    if own_words:
        said = _as_seen(replace(own_words, source=own_words.source or effect.source or ""), bearer, sight)
        chip = replace(chip, **{key: value for key, value in asdict(said).items() if value and key != "id"})
    return replace(chip, source=_name(chip.source or effect.source, sight))


def _as_seen(chip: Chip, bearer: Combatant, sight: Sight) -> Chip:
    """What a rule system says that an effect does, and how it ends, may quote either sheet."""
    is_open = sight.reads(bearer.id) and (not chip.source or sight.reads(chip.source))
    return chip if is_open else replace(chip, does="", ends="")


def _name(source: str | None, sight: Sight) -> str:
    return sight.name(source) if source and sight.knows(source) else ""
