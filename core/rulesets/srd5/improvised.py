"""Casting a spell that is not played, by saying what it does."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from msgspec.structs import asdict, replace

from roundlog.core.kit import MenuItem, Next, OneOf, Option, Text, TwoWays, slug
from roundlog.core.rulesets.srd5 import economy, paying, wording
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.deeds import CONDITION, DAMAGE, FLAG, Doer, option_name
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.amounts import is_amount
from roundlog.core.rulesets.srd5.language.shorthand import is_played
from roundlog.core.rulesets.srd5.language.words import ABILITIES, MINUTE
from roundlog.core.rulesets.srd5.parts import Creatures
from roundlog.core.rulesets.srd5.repertoire import slots_of
from roundlog.core.rulesets.srd5.use import Use

_WHAT_IT_DOES: dict[str, Any] = {
    "save": OneOf(ABILITIES, required=False, bare=False),
    "attack": FLAG,
    "damage": DAMAGE,
    "half": FLAG,
    "heal": Text(required=False, accepts=is_amount, example="1d8+3"),
    "condition": CONDITION,
    "repeat": FLAG,
    "keep": FLAG,
    "free": FLAG,
}
_AT = " at {targets}"
_LABELS = {
    "keep": "Keep on the sheet",
    "repeat": "Save ends",
    "bonus": "Bonus action",
    "attack": "Spell attack",
}


def named_only(use: Use, doer: Doer) -> Option:
    """A spell of which the packs know only the level and the concentration."""

    def cast(targets: Creatures = (), keep: bool = False, **said: Any) -> Next:
        how = {name: said.pop(name) for name in ("free", *paying.choices(use)) if name in said}
        spell = _as_described(use.action, **said) if said else use.action
        if keep and said:
            _keep(use.me, spell)
        return doer(
            use.me.standing.use_of(spell, replace(use, words=())), targets=targets or (use.me,), **how
        )

    anyone = use.me.anyone().several(required=False)
    says = f"casts {wording.spoken(use.action)}"
    params = {"targets": anyone, **paying.choices(use), **_WHAT_IT_DOES}
    option = TwoWays(option_name(use), cast, says, says + _AT, **params)
    return option.shown(lambda: replace(wording.menu_item(use), rare=tuple(_WHAT_IT_DOES), labels=_LABELS))


def other_spells(me: Creature, doer: Doer) -> Iterator[Option]:
    """Each spell on the sheet that is not in the packs; and, for anyone who casts at all, any other."""
    sheet = me.sheet
    if not (sheet.slots or sheet.spells or sheet.innate):
        return
    cantrips = [Action(name="a cantrip", level=0), Action(name="a cantrip", level=0, cost="bonus")]
    if not (costs := [each.cost for each in cantrips if not economy.why_not(Use(me, each))]):
        return
    slots = [str(level) for level in range(1, len(sheet.slots) + 1) if me.left.get(slots_of(level))]
    levels = ["0"] if me.spell_cast == "bonus" else ["0", *slots]
    params = _WHAT_IT_DOES | {"concentration": FLAG} | ({"bonus": FLAG} if "bonus" in costs else {})

    def cast(spell: str, targets: Creatures = (), level_: str = "0", **said: Any) -> Next:
        keep, free, known = said.pop("keep", False), said.pop("free", False), me.rules.book.spell(spell)
        if said or not (known and _can_stand_in(known, int(level_))):
            cost = "bonus" if said.pop("bonus", False) else costs[0]
            plain = Action(
                name=spell, level=int(level_), cost=cost, concentration=said.pop("concentration", False)
            )
            known = _as_described(plain, **said)
        if keep:
            _keep(me, known)
        use = me.standing.use_of(known, Use(me, known, (), {"spell_level": known.level or 0}))
        return doer(use, targets=targets or (me,), free=free, **({"level_": level_} if known.level else {}))

    for name in me.repertoire.unknown_spells:
        unknown, anyone = Action(name=name, level=0), me.anyone().several(required=False)
        own: dict[str, Any] = {"targets": anyone, "level_": OneOf(levels, required=False, bare=False)}
        says = f"casts {wording.spoken(unknown)}"
        option = TwoWays(
            option_name(Use(me, unknown)), partial(cast, name), says, says + _AT, **own, **params
        )
        yield option.shown(partial(_item, wording.title(name)))
    examples = (f"acid rain {n}".removesuffix(" 1") for n in count(1))
    another = Text(
        accepts=partial(_is_another, me),
        example=next(e for e in examples if slug(e) not in me.repertoire.everything),
    )
    own = {"spell": another, "targets": me.anyone().several(), "level_": OneOf(levels, bare=False)}
    yield Option("cast", cast, "casts {spell} at {targets}", **own, **params).shown(
        partial(_item, "Another spell…")
    )


def _item(label: str) -> MenuItem:
    return MenuItem(
        label, "Spells", "say what it does", rank="minor", verb="Cast at", rare=("free",), labels=_LABELS
    )


def _is_another(me: Creature, name: str) -> bool:
    """A spell of the packs that is on the sheet, or a slip for one, is not taken for one that we lack."""
    book, own = me.rules.book, me.repertoire.everything
    is_a_slip = not book.spell(name) and slug(book.near_spell(name) or "") in own
    return len(slug(name)) > 0 and len(name) <= 100 and slug(name) not in own and not is_a_slip


def _can_stand_in(known: Action, level: int) -> bool:
    """A spell of the packs that is not on the sheet, as from a scroll, is played if nothing is said of it."""
    return is_played(known) and not (known.triggers or known.forms) and level >= (known.level or 0)


def _as_described(
    spell: Action,
    *,
    save: str | None = None,
    attack: bool = False,
    half: bool = False,
    repeat: bool = False,
    **rest: str,
) -> Action:
    lasts = spell.concentration or "condition" in rest
    fields: dict[str, Any] = {
        "area": not attack,
        "to_hit": "spell" if attack else None,
        "ranged": attack,
        **rest,
    }
    fields |= {"save": save, "half": half and bool(save), "repeat": repeat and bool(save)}
    fields["rounds"] = spell.rounds or (MINUTE if lasts else None)
    return Action(**asdict(spell) | fields)


def _keep(me: Creature, spell: Action) -> None:
    if me.rules.book.spell(spell.name) is spell:
        me.edit_sheet(spells=(*me.written.spells, spell.name))
    else:
        me.edit_sheet(actions=(*[each for each in me.written.actions if each.key != spell.key], spell))
