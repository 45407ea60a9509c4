"""The GM's word that gives a level: its HP, and the telling of what came with it."""

from collections.abc import Iterator
from functools import partial

from msgspec import to_builtins

from roundlog.core.kit import (
    Context,
    Flag,
    MenuItem,
    Next,
    Number,
    OneOf,
    Option,
    Refusal,
    Result,
    Roll,
    Throw,
)
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.heroes import levelling, suggesting, tables
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.language.words import UNLIMITED
from roundlog.core.rulesets.srd5.repertoire import Repertoire

# These stay as they are written, though a level might have raised them.
_FIGURES = ("attacks", "slots", "saves", "skills", "proficiency", "spell_attack", "spell_dc")


def level_word(me: Creature) -> Option:
    """A hero with no class takes one by naming it, and one with several must say which."""
    own = me.written.class_levels
    usual = next(iter(own)) if len(own) == 1 else None
    class_ = OneOf({**own, **tables.classes(2014)}, default=usual, required=len(own) > 1)
    hp = Number(1, 1000, required=False)
    word = Option("level", partial(_level, me), "has earned a level", class_=class_, hp=hp, roll=Flag())
    return word.shown(partial(MenuItem, "Raise a hero by a level."))


def _career(me: Creature) -> Career:
    return Career(me.written, me.rules.options.edition)


def _level(me: Creature, class_: str = "", hp: int = 0, roll: bool = False) -> Next:
    if _career(me).level >= tables.TOP_LEVEL:
        raise Refusal(
            "not_possible", f"{me.name} is at level 20, the last.", "Change their sheet with `edit`."
        )
    if me.shape:
        raise Refusal(
            "not_possible", f"{me.name} is in another shape.", "Give the level once that has ended."
        )
    if roll and hp:
        raise Refusal("not_possible", "The HP cannot be both given and rolled.", "Leave out `hp` or `roll`.")
    if roll:
        return LevelDie(me, class_)
    return _gain(me, class_, hp or _hp_for(me, class_, _hit_die(me, class_) // 2 + 1))


class LevelDie(Roll, frozen=True):
    purpose = "hit dice"

    fighter: Creature
    class_: str

    def context(self) -> Context:
        return Context("for a new level")

    def throw(self) -> Throw:
        return Throw(f"1d{_hit_die(self.fighter, self.class_)}")

    def rolled(self, result: Result) -> Next:
        return _gain(self.fighter, self.class_, _hp_for(self.fighter, self.class_, result.total))


def _hit_die(me: Creature, class_: str) -> int:
    known = tables.classes(2014).get(class_)
    return known.hit_die if known else me.own_sheet.hit_die_sizes[0]


def _hp_for(me: Creature, class_: str, die: int) -> int:
    before = _career(me)
    after = Career(levelling.with_a_level(me.written, class_), before.edition)
    return max(die + me.written.modifier("con"), 1) + levelling.hp_from_features(before, after)


def _uses(before: Repertoire, me: Creature) -> Iterator[str]:
    """Each supply that has grown. A new one comes with its feature's name."""
    for supply in me.repertoire.limits:
        had, has = before.supplies.get(supply, 0), me.repertoire.supplies.get(supply, 0)
        if 0 < had < has:
            yield f"{supply} {had} → {'no limit' if has == UNLIMITED else has}"


def _gain(me: Creature, class_: str, hp: int) -> Next:
    written, before, repertoire = me.written, _career(me), me.repertoire
    dice = written.hit_dice and levelling.one_more_die(written.hit_dice, _hit_die(me, class_))
    me.edit_sheet(max_hp=me.max_hp + hp, hit_dice=dice, **levelling.raised(written, class_))
    me.take_stock(repertoire)
    me.rules.watch(me)
    after = _career(me)
    classes = " and ".join(f"{each.name} {each.level}" for each in after.classes)
    gains = ", ".join([f"{hp} HP", "a hit die", *levelling.gains(before, after), *_uses(repertoire, me)])
    me.remark("gains a level", working=f"{classes or f'level {after.level}'}: {gains}")
    training = next((each for each in after.classes if each.name == class_), None)
    of_the_class = levelling.choices(after, training) if training else ()
    if choices := ", ".join([*of_the_class, *levelling.species_choices(after, after.level)]):
        me.remark("has choices to make", working=choices)
    fixed = [field for field in _FIGURES if field in to_builtins(written)]
    if after.proficiency > before.proficiency:
        fixed += [action.name for action in written.actions if isinstance(action.to_hit, int)]
    if fixed:
        me.remark("keeps the figures that are written on the sheet", working=", ".join(fixed))
    ac = suggesting.armor_class(after)
    # With no armour listed, a higher AC than the book's is probably that of armour.
    if ac.value > max(suggesting.armor_class(before).value, written.ac):
        me.remark(f"keeps AC {written.ac}, and could now have {ac.value}", working=ac.working)
    return me.heal(hp, working="a new level") if me.up else None
