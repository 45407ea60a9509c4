"""What a table says in place of a sheet: a blow that it has settled, and a spell by what it does."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from roundlog.core.kit import Amount, Flag, MenuItem, Next, OneOf, Option, Step, TableOption, Text, slug
from roundlog.core.rulesets.srd5 import damage, economy
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.deeds import DAMAGE, FLAG, Doer
from roundlog.core.rulesets.srd5.language import Action, Part
from roundlog.core.rulesets.srd5.language.amounts import Harm, is_amount
from roundlog.core.rulesets.srd5.language.words import ABILITIES, KINDS, MINUTE
from roundlog.core.rulesets.srd5.parts import Targets
from roundlog.core.rulesets.srd5.repertoire import slots_of
from roundlog.core.rulesets.srd5.rolling import SettledHealing
from roundlog.core.rulesets.srd5.use import Use

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_BLOW, _CURE = Action(name="a blow"), Action(name="healing")
_KIND = OneOf(KINDS, required=False)
_QUALITIES = dict.fromkeys(("magical", "silvered", "critical"), Flag())
_WHAT_IT_DOES: dict[str, Any] = {
    "save": OneOf(ABILITIES, required=False, bare=False),
    "attack": FLAG,
    "damage": DAMAGE,
    "half": FLAG,
    "heal": Text(required=False, accepts=is_amount, example="1d8+3"),
    "condition": Text(required=False, accepts=lambda name: len(name) <= 100, example="frightened"),
    **dict.fromkeys(("repeat", "concentration", "bonus", "keep", "free"), FLAG),
}
_LABELS = {
    "keep": "Keep on the sheet",
    "repeat": "Save ends",
    "bonus": "Bonus action",
    "attack": "Spell attack",
}


def settled_blows(me: Creature, *afterwards: Step) -> Iterator[Option]:
    """They count as attacks, spend nothing and leave the turn open."""

    def hit(targets: Targets, amount: str, kind: str = "", **qualities: bool) -> Next:
        use = Use(me, _BLOW, ("attack", "weapon", damage.SETTLED, *qualities))
        blow = damage.SettledDamage(me, use, (Harm(amount, kind),), targets)
        return Resolve(me, targets, True, "critical" in qualities), blow, *afterwards

    def miss(targets: Targets) -> Next:
        return Resolve(me, targets, False), *afterwards

    def heal(targets: Targets, amount: str) -> Next:
        return SettledHealing(me, Use(me, _CURE), amount, targets, Part(heal=amount)), *afterwards

    def item(label: str, **fields: Any) -> MenuItem:
        return MenuItem(f"{label}…", group="As the table says", rank="rare", verb=label, **fields)

    anyone = me.anyone().several()
    yield TableOption(
        me, "hit", hit, "hits {targets}", targets=anyone, amount=Amount(), kind=_KIND, **_QUALITIES
    ).shown(partial(item, "Hit", intent="harms", rare=tuple(_QUALITIES), labels={"amount": "Damage"}))
    yield TableOption(me, "miss", miss, "misses {targets}", targets=anyone).shown(
        partial(item, "Miss", intent="harms")
    )
    yield TableOption(me, "heal", heal, "heals {targets}", targets=anyone, amount=Amount()).shown(
        partial(item, "Heal", intent="helps", labels={"amount": "HP"})
    )


class Resolve(Step, frozen=True):
    phase = "defend"

    attacker: Creature
    targets: Targets
    hit: bool
    critical: bool = False

    def play(self, rules: "Srd5") -> None:
        for target in self.targets:
            self.attacker.resolve_attack(target, "attacks", hit=self.hit, critical=self.critical)


def other_spells(me: Creature, doer: Doer) -> Iterator[Option]:
    """Each spell on the sheet that is not built in; and, for anyone who casts at all, any other."""
    sheet = me.sheet
    if not (sheet.slots or sheet.spells or sheet.innate):
        return
    costs = [bonus for bonus in (False, True) if not economy.why_not(_described(me, "", "0", bonus=bonus))]
    if not costs:
        return
    slots = [str(level) for level in range(1, len(sheet.slots) + 1) if me.left.get(slots_of(level))]
    levels = ["0", *slots] if me.spell_cast != "bonus" else ["0"]
    params = _WHAT_IT_DOES if True in costs else {k: v for k, v in _WHAT_IT_DOES.items() if k != "bonus"}

    def cast(spell: str, targets: Targets = (), level_: str = "0", **said: Any) -> Next:
        keep, free = said.pop("keep", False), said.pop("free", False)
        use = _described(me, spell, level_, **said | ({} if False in costs else {"bonus": True}))
        if keep:
            _keep(me, use.action)
        return doer(use, targets=targets or (me,), free=free, **({"level_": level_} if level_ != "0" else {}))

    for name in me.repertoire.unknown_spells:
        anyone, level = me.anyone().several(required=False), OneOf(levels, required=False, bare=False)
        says = f"casts {name}".replace("{", "(").replace("}", ")")
        option = Option(
            f"cast {slug(name).replace('-', ' ')}",
            partial(cast, name),
            says,
            targets=anyone,
            level_=level,
            **params,
        )
        yield option.shown(partial(_spell_item, name[:1].upper() + name[1:]))
    name_of = Text(accepts=partial(_is_another, me), example="acid rain")
    others: dict[str, Any] = {
        "spell": name_of,
        "targets": me.anyone().several(),
        "level_": OneOf(levels, bare=False),
    }
    yield Option("cast", cast, "casts {spell} at {targets}", **others, **params).shown(
        partial(_spell_item, "Another spell…")
    )


def _spell_item(label: str) -> MenuItem:
    return MenuItem(
        label, "Spells", "say what it does", rank="minor", verb="Cast at", rare=("free",), labels=_LABELS
    )


def _is_another(me: Creature, name: str) -> bool:
    """A spell on the sheet, or a slip for one, is not taken for one that we lack."""
    meant = slug(name if me.rules.book.spell(name) else me.rules.book.near_spell(name) or name)
    return 0 < len(slug(name)) <= len(name) <= 100 and meant not in me.repertoire.everything


def _described(me: Creature, name: str, level: str, *, bonus: bool = False, **said: Any) -> Use:
    """A built-in spell of which nothing is said is played as it is written."""
    known = me.rules.book.spell(name)
    if known and not said and not known.triggers and not known.forms and int(level) >= (known.level or 0):
        return me.standing.use_of(known, Use(me, known, (), {"spell_level": known.level or 0}))
    save = said.get("save")
    action = Action(
        name=name,
        level=int(level),
        cost="bonus" if bonus else "action",
        area=not said.get("attack"),
        to_hit="spell" if said.get("attack") else None,
        ranged=bool(said.get("attack")),
        save=save,
        half=bool(save and said.get("half")),
        repeat=bool(save and said.get("repeat")),
        damage=said.get("damage", ""),
        heal=said.get("heal", ""),
        condition=said.get("condition", ()),
        concentration=bool(said.get("concentration")),
        rounds=MINUTE if said.get("condition") or said.get("concentration") else None,
    )
    return me.standing.use_of(action, Use(me, action, (), {"spell_level": int(level)}))


def _keep(me: Creature, spell: Action) -> None:
    written = me.written
    if me.rules.book.spell(spell.name) is spell:
        me.edit_sheet(spells=(*written.spells, spell.name))
    else:
        me.edit_sheet(actions=(*written.actions, replace(spell)))
