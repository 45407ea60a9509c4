"""The parts that roll nothing of their own."""

from msgspec.structs import replace

from roundlog.core.kit import Step, Together
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import d20, effects, falling
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.effects import Active
from roundlog.core.rulesets.srd5.forms import sheet_of, spirit
from roundlog.core.rulesets.srd5.language import Part
from roundlog.core.rulesets.srd5.language.shorthand import ANY_WEAPON
from roundlog.core.rulesets.srd5.moments import Answer, Moment, answer
from roundlog.core.rulesets.srd5.parts import CLEAVE, Creatures, Steps, do, later, verb
from roundlog.core.rulesets.srd5.performing import perform, responses
from roundlog.core.rulesets.srd5.repertoire import slots_of
from roundlog.core.rulesets.srd5.sheet import Sheet
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, THIS, terms_of
from roundlog.core.rulesets.srd5.use import Use
from roundlog.core.rulesets.srd5.wielding import as_chosen, thrown
from roundlog.core.rulesets.srd5.wording import told_as

_STOPPED = Part(outcome="cancel")
_MOST_SUMMONED = 32
_HIGHEST_RECOVERED = 5  # level of slot


@verb("hp")
def _hp(part: Part, use: Use, targets: Creatures) -> Steps:
    steps: list[Step] = []
    for target in targets:
        if target.status != "left":
            had, was_dead = target.hp, target.status == "dead"
            target.set_hp(use.number(part.hp or 0, target), working=use.action.name)
            if target.hp:
                target.become("up")
                if was_dead:
                    effects.knock_prone(target)
            elif had:
                steps += falling.drop(target, use.dealer)
    return steps


@verb("become")
def _become(part: Part, use: Use, targets: Creatures) -> Steps | None:
    """A ward against death does nothing where that only follows from being brought to 0 HP."""
    assert part.become
    is_a_killing_word = bool(use.action.level) and "dealt" not in use.figures
    for target in targets:
        ward = target.standing.bearing_on("condition", use.dealer, ("against dead",))
        if part.become == "dead" and ward and (target.hp or is_a_killing_word):
            target.record(told.Prevented("be killed outright", ward[0].name))
            d20.use_up(ward)
        elif part.become != "stable" or not target.hp:
            if part.become == "stable" and target.up:
                effects.knock_prone(target)
            target.become(part.become)
    return None


@verb("outcome")
def _outcome(part: Part, use: Use, targets: Creatures) -> None:
    assert part.outcome
    answer(use, Answer(outcomes=(part.outcome,), by=use.action.name))
    if use.answers.endswith(":casting") and part.outcome == "cancel":
        caster = next(each for each in use.me.rules.fighters if each.id == use.answers.partition(":")[0])
        key = next(word[6:] for word in use.event if word.startswith("named "))
        spell = caster.repertoire.everything.get(key)  # one that is cast by what it does is on no sheet
        use.me.record(told.Countered(told_as(spell.action) if spell else key.replace("-", " "), caster.id))


@verb("counter")
def _counter(part: Part, use: Use, targets: Creatures) -> Steps:
    return do(use, (_against_a_spell(use, part.counter, use.figure("spell_level"), _STOPPED),), targets)


@verb("dispel")
def _dispel(part: Part, use: Use, targets: Creatures) -> Steps:
    """Each spell is tried by itself."""
    steps: list[Step | Together] = []
    for target in targets:
        spells = _spells_about(target) if use.choice == "effect" else _spells_on(target)
        if use.choice != "effect":
            steps += responses(Moment("dispelled", target, use.me, use.words, {"dc": use.figure("dc")}))
        if not spells and use.choice and "dispelled" not in target.standing.triggers:
            target.remark("has no such spell to end")
        for effect in spells:
            casting = effect.parent if effect.name == "summoned" and effect.parent else effect
            attempt = _against_a_spell(use, part.dispel, terms_of(casting).figures.get("slot", 0), THIS)
            steps += later(replace(use, effect=effect.id), (attempt,), (target,))
    return steps


def _spells_on(target: Creature) -> list[Active]:
    """Neither a zone that they stand in nor a spell that they only keep up is on them."""
    found = []
    for effect in target.effects:
        terms, parent = terms_of(effect), effect.parent
        is_elsewhere = (effect.name == CONCENTRATING or terms.lingers) and "personal" not in terms.words
        is_own = parent and parent.bearer is target
        is_inner = parent and is_own and (parent.name != CONCENTRATING or terms_of(parent).zone)
        if effect.name == "summoned" and parent:
            found.append(effect)
        elif _is_a_spell(effect) and not (is_elsewhere or is_inner or effects.is_a_place(effect)):
            found.append(effects.whole_spell(effect))
    return found


def _spells_about(target: Creature) -> list[Active]:
    """The zones and the like that they keep up; or, with none, the zones that they stand in."""
    kept = [each for each in target.effects if terms_of(each).lingers]
    around = [each.parent for each in target.effects if each.parent and effects.is_a_place(each)]
    return list(filter(_is_a_spell, kept or around))


def _is_a_spell(effect: Active) -> bool:
    words = terms_of(effect).words
    return "spell" in words and "instant" not in words


def _against_a_spell(use: Use, sure: int | str | None, level: int, success: Part) -> Part:
    """It is sure to work up to some level, and above that takes a check."""
    if level <= use.number(sure or 0):
        return success
    return Part(check=("spell",), to="self", dc=10 + level, success=(success,))


def _supply(written: str, use: Use) -> str:
    """`slot` is a slot of the level that was chosen."""
    return slots_of(int(use.choice.removeprefix("level "))) if written == "slot" else use.chosen(written)


@verb("spend")
def _spend(part: Part, use: Use, targets: Creatures) -> None:
    for target in targets:
        supply, amount = _supply(part.spend, use), use.number(part.amount, target)
        if supply == "reaction":
            target.reacted = True
        elif supply == "action":
            target.actions = max(target.actions - 1, 0)
            target.record(told.Prevented("take its action", use.action.name))
        elif supply in target.left:
            target.spend(supply, amount)
            target.record(told.Spent(supply, amount, target.left[supply]))


@verb("regain")
def _regain(part: Part, use: Use, targets: Creatures) -> None:
    for target in targets:
        supply, amount = _supply(part.regain, use), use.number(part.amount, target)
        before = target.left.get(supply, 0)
        if part.up_to:
            amount = min(amount, use.number(part.up_to, target) - before)
        if supply == "reaction":
            target.reacted = False
        elif supply == "slots":
            _recover_slots(target, amount)
        elif amount > 0:
            target.regain(supply, count=amount)
        if (now := target.left.get(supply, 0)) > before:
            target.record(told.Regained(supply, now - before, now))


def _recover_slots(me: Creature, levels: int) -> None:
    """Spent slots whose levels come to no more than this, the highest first."""
    for level in range(_HIGHEST_RECOVERED, 0, -1):
        supply = slots_of(level)
        if count := min(me.repertoire.supplies.get(supply, 0) - me.left.get(supply, 0), levels // level):
            me.regain(supply, count=count)
            me.record(told.Regained(supply, count, me.left[supply]))
            levels -= count * level


@verb("gain")
def _gain(part: Part, use: Use, targets: Creatures) -> None:
    for target in targets:
        target.actions += (gained := part.gain.count("action"))
        if gained and "take both actions" in target.standing.cannot:
            target.surges += gained
        target.extra += tuple([name.replace(" ", "-") for name in part.gain if name != "action"])


@verb("use")
def _use(part: Part, use: Use, targets: Creatures) -> Steps:
    me, key = use.me, part.use.lower().replace(" ", "-")
    known = me.standing.uses
    if part.use in ANY_WEAPON:
        cleaver = next((w for foe, w in me.cleft.items() if foe not in [each.id for each in targets]), "")
        same = f"named {(use.action.key == CLEAVE and cleaver) or me.attacked or me.swept_with}"
        wanted = same if part.use == "same weapon" else part.use
        weapons = [each for each in known.values() if each.action.is_weapon and wanted in each.words]
        if not weapons and wanted == "ranged":
            weapons = [thrown(each) for each in known.values() if "thrown" in each.action.properties]
        weapons = [each for each in weapons if not (each.action.wields and me.shape)]
        # A shillelagh goes before the plain staff.
        weapon = min(weapons, key=lambda each: (same not in each.words, not each.action.wields), default=None)
        if not weapon:
            me.remark(f"has no weapon for {use.action.name}")
            return ()
        is_versatile = weapon.action.versatile and "melee" in weapon.words
        how = [w for w in use.words if w.startswith("given ") or (w == "two hands" and is_versatile)]
        how += ["nonlethal"] * ("nonlethal" in use.words)
        if "strike with magic" in me.standing.can:  # so that a mastery goes by the spellcasting ability
            weapon = weapon.with_figures(ability=use.figure("mod"))
        if use.action.area and me.repertoire.follows_through:
            me.sweep = me.rules.this_turn, weapon.action.key
        return perform(as_chosen(weapon.with_words("follow-up", *how)), targets, free=True)
    other = known.get(key)
    if other is None and (spell := me.rules.book.spell(key)):
        other = me.standing.use_of(spell)
    return perform(other, targets, free=True) if other else ()


@verb("say")
def _say(part: Part, use: Use, targets: Creatures) -> None:
    for target in targets:
        target.remark(part.say)


@verb("summon")
def _summon(part: Part, use: Use, targets: Creatures) -> None:
    """What is summoned with concentration goes when that ends."""
    me, form = use.me, spirit(part.spirit, use) if part.spirit else use.form
    if not form:
        return
    for _ in range(min(use.number(part.summon), _MOST_SUMMONED)):
        summoned = me.summon(form.name.title(), form.hp, Sheet(**sheet_of(form)), during=effects.holder(use))
        if part.spirit:
            summoned.follows, summoned.initiative = True, me.initiative
