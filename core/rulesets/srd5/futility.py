"""What would be thrown away on a foe, or would even heal them or hurt its user."""

from roundlog.core.rulesets.srd5 import worth
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.damage import weigh
from roundlog.core.rulesets.srd5.effects import is_immune
from roundlog.core.rulesets.srd5.language import Effect, amounts
from roundlog.core.rulesets.srd5.language.shorthand import Parts, parts_of, verbs_of, within
from roundlog.core.rulesets.srd5.parts import why_spared
from roundlog.core.rulesets.srd5.use import Use
from roundlog.core.rulesets.srd5.zones import Zone


def cannot_work(use: Use, foe: Creature) -> bool:
    if why_spared(use, foe) or _is_sure_to_save(use, foe):
        return True
    if _shrugs_off(worth.swaying_parts(use.action), use, foe):
        return True
    return not worth.deals_damage(use.action) and _takes_no_condition(use, foe)


def is_safe_in(zone: Zone, foe: Creature) -> bool:
    parts = tuple([part for each in zone.effect.actions for part in parts_of(each)])
    return bool(why_spared(zone.use, foe)) or _shrugs_off(parts, zone.use, foe)


def adds_nothing(use: Use, foe: Creature) -> bool:
    """Whether an attack that deals no damage cannot work, or would give only what they have already."""
    left = [use.chosen(name) for each in _left(parts_of(use.action)) for name in each.conditions]
    return cannot_work(use, foe) or (bool(left) and all(name in foe.standing.conditions for name in left))


def feeds(use: Use, foe: Creature) -> bool:
    """Whether its damage would heal them, as fire does an iron golem."""
    return bool(foe.standing.immune) and _absorbs(foe, _kinds(parts_of(use.action), use, foe))


def backfires(use: Use) -> bool:
    """Whether it leaves something on its user that will hurt them, as a second overchannel does."""
    action = use.action
    if action.targets or action.area or not action.effect:
        return False
    paid = use.with_figures(used=use.figure("used") + 1)
    own = [part for each in action.effect.actions if not each.targets for part in parts_of(each)]
    return any(part.damage and part.to == "target" and paid.holds(part.if_, use.me) for part in own)


def _is_sure_to_save(use: Use, foe: Creature) -> bool:
    aimed = [part for part in parts_of(use.action) if part.to == "target"]
    if not aimed or use.action.zone:
        return False
    return all(part.save and worth.is_unscathed(part, use, foe) for part in aimed)


def _shrugs_off(parts: Parts, use: Use, foe: Creature) -> bool:
    """Whether they are healed by its damage, or immune to all of that and to whatever comes with it."""
    if not (foe.standing.immune and (kinds := _kinds(parts, use, foe))):
        return False
    if _absorbs(foe, kinds):
        return True
    holds = [each for each in _left(parts) if each.conditions]
    return all(is_immune(foe, use.chosen(each.conditions[0])) for each in holds) and all(
        "immune" in weigh(foe.standing, 1, kind, use.words)[1] for kind in kinds
    )


def _kinds(parts: Parts, use: Use, foe: Creature) -> tuple[str, ...]:
    aimed = [part for part in within(parts) if part.damage and part.to == "target"]
    dealt = [part for part in aimed if use.holds(part.if_, foe)]
    return tuple([use.chosen(each.kind) for part in dealt for each in amounts.harms(part.damage)])


def _absorbs(foe: Creature, kinds: tuple[str, ...]) -> bool:
    answers = foe.standing.triggers.get("would be damaged", ())
    return any(
        "heal" in verbs_of(each.action) and each.holds(each.action.if_, foe, kinds) for each in answers
    )


def _left(parts: Parts) -> list[Effect]:
    return [part.apply for part in within(parts) if part.apply and part.to == "target"]


def _takes_no_condition(use: Use, foe: Creature) -> bool:
    left = _left(parts_of(use.action))
    leading = [use.chosen(each.conditions[0]) for each in left if each.conditions and not each.name]
    if not leading or any(worth.share(each) for each in left if not each.conditions):
        return False
    return all(is_immune(foe, name) for name in leading)
