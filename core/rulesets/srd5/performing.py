"""Doing an action once it is chosen, and answering a moment with triggers.

The two belong together: a spell that is cast is a moment, and a trigger may be a spell.
"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from roundlog.core.kit import Context, Decision, Implied, MenuItem, Next, Option, Step
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import economy, effects, paying, shelter, upkeep, wording
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language.amounts import Harm, grown, harms
from roundlog.core.rulesets.srd5.language.shorthand import (
    is_harmful,
    lingers,
    parts_of,
    verbs_of,
)
from roundlog.core.rulesets.srd5.language.words import STRUCK, SWUNG, THREATENED, WRESTLED
from roundlog.core.rulesets.srd5.moments import (
    Answer,
    Moment,
    Rider,
    answer,
    may_be_answered,
    option_name,
    take_answer,
    triggered,
)
from roundlog.core.rulesets.srd5.parts import ZONE, Creatures, Steps, do, later, reached, subjects
from roundlog.core.rulesets.srd5.repertoire import IN_PLACE_OF_AN_ATTACK
from roundlog.core.rulesets.srd5.unused import note_way
from roundlog.core.rulesets.srd5.use import Use, is_asked

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_AT_ONCE = ("adjust", "outcome")
_REJUDGED = ("would miss", "would be hit", "would fail")


def perform(use: Use, targets: Creatures, *, free: bool = False, **choices: Any) -> Steps:
    """Pay for an action and do it. Its time has been taken already."""
    me, action = use.me, use.action
    if action.name not in me.used and not use.effect:
        me.used += (action.name,)
    if me.repertoire.minds_the_past and is_harmful(action) and any(t.side != me.side for t in targets):
        me.note(
            WRESTLED if action.key in IN_PLACE_OF_AN_ATTACK else STRUCK if action.is_attack else THREATENED
        )
    if action.is_attack and me is me.rules.whose_turn:
        me.note(SWUNG)
    least = paying.levels(use)[0] if action.level and (len(targets) > 1 or action.forms) and not free else 0
    if choices or action.level is not None or action.choices:
        use = paying.settled(use, len(targets), **choices)
        note_way(use)
    named = int(choices.get("level_") or 0)
    slot = not free and bool(action.level) and paying.takes_a_slot(use, level_was_named=bool(named))
    if not free and (action.is_limited or slot):
        paying.pay(use, with_a_slot=slot)
    if slot:
        use = use.with_words("from a slot")
    if action.level and not free and action.is_spell:
        economy.note_spell_above_a_cantrip(me, from_a_slot=slot)
    if me.repertoire.follows_through and action.is_weapon and targets:
        me.assailed = tuple(dict.fromkeys((*me.assailed, *[each.id for each in targets])))
    if action.concentration and (held := me.concentration):
        held.end()
    if not action.is_spell:
        return release(use, targets)
    name = wording.told_as(action)
    me.record(told.SpellCast(name, use.figures["slot"], slot))
    paying.own_up_to_level(use, named or least)
    # A deed's own spell has no part, so that it keeps its answers if it is amended to another.
    level, part = {"spell_level": use.figures["slot"]}, action.name if use.answers else ""
    casting = Moment("casting", me, None, use.words, level, about=name, part=part)
    if chances := responses(casting):
        return *chances, Release(me, use, targets, refund=slot and me.rules.is_revised)
    return release(use, targets)


class Release(Step, frozen=True):
    """A spell that waited on those who might counter it. One that is countered has still been cast."""

    user: Creature
    use: Use
    targets: Creatures
    refund: bool = False  # whether its slot comes back if it is countered

    def play(self, rules: "Srd5") -> Steps:
        me, use = self.user, self.use
        if "cancel" not in take_answer(me, "casting").outcomes:
            return release(use, self.targets)
        if self.refund:
            paying.refund_slot(use)
            me.spell_cast = economy.SLOTLESS if me.spell_cast == economy.SLOT else me.spell_cast
            use = replace(use, words=tuple([word for word in use.words if word != "from a slot"]))
        return _as_it_is_cast(use, self.targets)


def release(use: Use, targets: Creatures) -> Steps:
    me, action = use.me, use.action
    if lingers(action) and not use.effect:
        upkeep.keep_up(use, targets)
    # What answers a casting is settled first, or an effect that ends with any spell would end with its own.
    afterwards = _as_it_is_cast(use, targets) if action.is_spell else ()
    if effects.hurts_before_it_holds(action) and not (lingers(action) or use.effect):
        afterwards = *upkeep.concentrate_throughout(use), *afterwards
    if "uses" in me.standing.triggers and not action.triggers:
        afterwards = *afterwards, *responses(Moment("uses", me, None, use.words))
    if use.answers.endswith((":hit", ":hit by")):
        steps = _ride(use, targets)
    elif action.is_attack or action.rays > 1:
        steps = _rays(use, targets)
    elif not action.area and not action.triggers and is_harmful(action):
        steps = _targeted(use, targets)
    else:
        if action.zone and not parts_of(action):  # the story has said already whom a ward shelters
            targets = tuple([each for each in targets if not shelter.holds_off(each, action.name)])
        steps = do(use, parts_of(action), reached(use, targets))
    return (*steps, *afterwards) if afterwards else steps


def _as_it_is_cast(use: Use, targets: Creatures) -> Steps:
    foe = next((each for each in targets if each.side != use.me.side), targets[0] if targets else None)
    return responses(Moment("cast", use.me, foe, use.words, {"spell_level": use.figures.get("slot", 0)}))


def _rays(use: Use, targets: Creatures) -> Steps:
    """An attack or a save for each ray; or, for darts that never miss, one volley at each target."""
    action = use.action
    has_several = action.rays > 1 or (action.upcast == "ray" and use.figures.get("up"))
    count = paying.most_targets(use) if has_several else 1
    if count == len(targets) == 1 and action.is_attack:
        if them := reached(use, targets):
            return do(replace(use, attack_number=1), parts_of(action), them)
        # What comes whether it hits or misses, such as a burst, is not stopped by one target's ward.
        return do(use, tuple([part for part in parts_of(action) if part.to == "self"]), targets)
    rays = [targets[ray % len(targets)] for ray in range(max(count, len(targets)))] if targets else []
    if _rolls_for_each_ray(use):
        return [Ray(use.me, each, replace(use, attack_number=n)) for n, each in enumerate(rays, 1)]
    volleys = [(each, use.with_figures(darts=rays.count(each))) for each in dict.fromkeys(rays)]
    return [Ray(use.me, each, replace(darts, attack_number=n)) for n, (each, darts) in enumerate(volleys, 1)]


def _rolls_for_each_ray(use: Use) -> bool:
    return use.action.is_attack or "save" in verbs_of(use.action)


class Ray(Step, frozen=True):
    user: Creature
    target: Creature
    use: Use

    def play(self, rules: "Srd5") -> Steps:
        use, target = self.use, self.target
        if not target.is_present:
            lost = f"ray {use.attack_number}" if _rolls_for_each_ray(use) else "some darts"
            self.user.remark(f"loses {lost}")
            return ()
        if use.action.is_attack:
            return do(use, parts_of(use.action), reached(use, (target,)))
        return _targeted(use, (target,))


def _targeted(use: Use, targets: Creatures) -> Steps:
    """Those whom a harmful action picks out may ward it off."""
    moments = [
        Moment("targeted", each, use.me, use.words, {}, use.attack_number, use.action.name)
        for each in targets
        if may_be_answered("targeted", each)
    ]
    if chances := [step for moment in moments for step in responses(moment)]:
        return *chances, Reach(use.me, use, targets)
    return do(use, parts_of(use.action), reached(use, targets))


class Reach(Step, frozen=True):
    user: Creature
    use: Use
    targets: Creatures

    def play(self, rules: "Srd5") -> Steps:
        left = [each for each in self.targets if "cancel" not in take_answer(each, "targeted").outcomes]
        for each in [each for each in self.targets if each not in left]:
            self.user.remark(f"loses {self.use.action.name} against {each.name}", each)
        return do(self.use, parts_of(self.use.action), reached(self.use, tuple(left)))


def _ride(use: Use, targets: Creatures) -> Steps:
    """On a hit, a trigger changes or adds to the damage at once, and does the rest once that is dealt."""
    parts, added = list(parts_of(use.action)), list[Harm]()
    targets = reached(use, targets)
    while targets and parts and parts[0].damage and not parts[0].then and use.answers.endswith(":hit"):
        if parts[0].to != "target":
            break
        part = parts.pop(0)
        for place, harm in enumerate(harms(part.damage) if subjects(part, use, targets) else ()):
            dice = grown(use.dice(harm.dice, targets[0]), part.upcast * (not place), use.figure("up"))
            added.append(Harm(dice, use.chosen(harm.kind), use.action.name))
    now = tuple([part for part in parts if part.verbs[0] in _AT_ONCE])
    rest = tuple([part for part in parts if part not in now])
    answer(
        use, Answer(harms=tuple(added), riders=tuple([Rider(use, rest, each) for each in targets if rest]))
    )
    return later(use, now, targets)


# Triggers.


def responses(moment: Moment, *, afresh: bool = True) -> list[Step]:
    """A step for each trigger that goes off by itself, and one for each fighter who has a choice."""
    if not may_be_answered(moment.when, moment.subject):
        return []
    if afresh:
        take_answer(moment.subject, moment.when)  # forget any that the GM's word cut short
    steps: dict[str, Step] = {}
    in_a_zone: list[Creature] = []
    for use, target in triggered(moment):
        if is_asked(use.action):
            kind = Defence if moment.when == "would be hit" else Offer
            steps.setdefault(use.me.id, kind(use.me, moment.other or moment.subject, moment))
            in_a_zone += [use.me] * (ZONE in use.words)
        else:
            steps[f"{use.me.id}:{use.effect}:{use.action.key}"] = Fire(use, (target,))
    ordered = sorted(steps.values(), key=_precedence)
    # A choice that comes with a zone, such as looking away from a gaze, is made before the zone acts.
    return sorted(ordered, key=lambda step: not (isinstance(step, Offer) and step.fighter in in_a_zone))


def _precedence(step: Step) -> int:
    """Choices come last. What keeps a creature up once a day waits for whatever else might."""
    if not isinstance(step, Fire):
        return 2
    return step.use.answers.endswith(":would drop") and step.use.action.uses == 1


def next_response(moment: Moment, tried: tuple[str, ...]) -> tuple[Step, tuple[str, ...]] | None:
    """For a roll that is judged afresh after each: one that has not been tried, and all that then have.

    Someone who has answered it with one trigger is asked again about their others.
    """
    for step in responses(moment, afresh=not tried):
        name = step.name if isinstance(step, Fire) else ""
        if isinstance(step, Offer):
            prefix = _taken_by(step.fighter, moment)
            step = replace(step, taken=tuple([e.removeprefix(prefix) for e in tried if e.startswith(prefix)]))
            name = step.fighter.id + "+" * len(step.taken)
        if (key := f"{moment.when}:{name}") not in tried and (not isinstance(step, Offer) or step.applies()):
            return step, (*tried, key)
    return None


def _taken_by(fighter: Creature, moment: Moment) -> str:
    return f"{moment.when}:{fighter.id} took "


class Fire(Step, frozen=True):
    """A trigger that goes off by itself."""

    use: Use
    targets: Creatures

    @property
    def name(self) -> str:
        return f"{self.use.me.id}:{self.use.action.key}"

    def play(self, rules: "Srd5") -> Next:
        use = self.use
        if (use.effect and not rules.effect(use.effect)) or not use.me.has(use):
            return None
        if use.me.hp and use.answers == f"{use.me.id}:would drop":  # another trigger has kept it up
            return None
        return Catch(use.dealer, use) if use.action.area else perform(use, self.targets)


class Catch(Decision, frozen=True):
    """Whom a burst that went off by itself catches."""

    purpose = "area"

    fighter: Creature
    use: Use

    def context(self) -> Context:
        return Context(f"with {self.use.action.name} going off")

    def options(self) -> Iterator[Option]:
        name = wording.spoken(self.use.action)
        caught = self.fighter.anyone().several()
        catch = Option("catch", self.catch, f"catches {{targets}} in {name}", targets=caught)
        yield catch.shown(lambda: wording.menu_item(self.use))
        nobody = "nobody else" if self.use.always_caught() else "nobody"
        leave = Option("pass", lambda: self.catch(()), f"catches {nobody} in {name}")
        yield leave.shown(lambda: MenuItem(nobody.capitalize()))

    def catch(self, targets: Creatures) -> Steps:
        caught = tuple(dict.fromkeys((*self.use.always_caught(), *targets)))
        return perform(self.use, caught) if caught else ()


class Offer(Decision, frozen=True):
    """The triggers among which one fighter may choose. After adding to a hit, they may add more."""

    fighter: Creature
    other: Creature
    moment: Moment
    taken: tuple[str, ...] = ()

    @property
    def purpose(self) -> str:  # type: ignore[override]  # each moment has its own
        return _PURPOSES.get(self.moment.when, "reaction")

    @property
    def attack_number(self) -> int:
        return self.moment.attack_number

    @property
    def part(self) -> str:
        when = self.moment.when
        after = [f"after {name}" for name in self.taken[-1:] if when in _REJUDGED]
        return " ".join(filter(None, [when * (when not in _PURPOSES), self.moment.part, *after]))

    def choices(self) -> dict[str, tuple[Use, Creature]]:
        mine = [pair for pair in triggered(self.moment) if pair[0].me is self.fighter]
        asked = {option_name(use): (use, target) for use, target in mine if is_asked(use.action)}
        return {name: pair for name, pair in asked.items() if name not in self.taken}

    def applies(self) -> bool:
        is_over = "cancel" in self.fighter.rules.answers.get(self.moment.key, Answer()).outcomes
        return not is_over and bool(self.choices())

    def context(self) -> Context | None:
        moment = self.moment
        if moment.when == "casting":
            return Context(f"against {moment.about}", f"level {moment.figures['spell_level']}")
        occasion = wording.occasion(moment.when, moment.about, moment.words)
        now = f"now {moment.figures['changed_to']}" if "changed_to" in moment.figures else ""
        return None if moment.when == "hit" else Context(occasion, now)

    def options(self) -> Iterator[Option]:
        for name, (use, target) in self.choices().items():
            action, params = use.action, paying.choices(use)
            if action.area:
                params["targets"] = self.fighter.anyone().several()
            verb = "adds" if name.startswith("add ") else "uses" if action.level is None else "casts"
            says = "chooses to succeed" if name == "resist" else f"{verb} {wording.spoken(action)}"
            kind = Implied if name == "resist" else Option
            option = kind(name, partial(self.take, name, use, targets=(target,)), says, **params)
            yield option.shown(partial(_habit, use, self.moment))
        name, says = _DECLINING.get(self.moment.when, ("pass", "lets it pass"))
        says = "adds nothing more" if self.taken else says
        kind = Implied if self.moment.when == "would fail" else Option
        label = _DECLINES.get(says, name.capitalize())
        yield kind(name, lambda: None, says).shown(lambda: MenuItem(label, rank="minor"))

    def take(self, name: str, use: Use, targets: Creatures, **choices: Any) -> Steps:
        economy.take_time(use)
        if self.moment.when == "casting":  # a counterspell that a ruling turns on another spell keeps its die
            use = replace(use, event_part="")
        if self.moment.when in _REJUDGED:
            answer(use, Answer(taken=(_taken_by(self.fighter, self.moment) + name,)))
        again = [replace(self, taken=(*self.taken, name))] if self.moment.when == "hit" else []
        return *perform(use, targets, **choices), *again


def _habit(use: Use, moment: Moment) -> MenuItem:
    """A ward such as shield gains nothing from a higher slot, so its level is not asked."""
    item, is_a_ward = wording.menu_item(use), moment.when in ("would be hit", "targeted")
    return replace(item, habit=True, rare=item.rare + ("level",) * (is_a_ward and not use.action.upcast))


class Defence(Offer, frozen=True):
    """Against an attack that would hit."""

    phase = "defend"


_PURPOSES = {"would be hit": "defence", "hit": "hit", "casting": "spell", "would fail": "failed save"}
_DECLINES = {"takes it": "Take it", "lets it stand": "Let it stand"}  # a bare "Take" reads as a yes
_DECLINING = {
    "hit": ("pass", "adds nothing"),
    "casting": ("allow", "lets it be cast"),
    "would fail": ("take", "lets it stand"),
    **dict.fromkeys(
        ("targeted", "would be hit", "hit by", "would be damaged", "damaged"), ("take", "takes it")
    ),
}
