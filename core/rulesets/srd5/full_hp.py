"""Full HP as effects raise and lower it. Exhaustion halves whatever the rest of them come to."""

from msgspec.structs import replace

from roundlog.core.kit import ActiveEffect
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.standing import Terms, terms_of

_HALVING_EXHAUSTION = 4
_IN_FULL = "hp_in_full"  # a figure of an effect that another casting has outdone


def added(me: Creature) -> int:
    """By all of its effects, exhaustion among them."""
    return sum([terms_of(each).max_hp for each in me.effects])


def unhalved(me: Creature) -> int:
    tired = me.condition("exhaustion")
    return me.max_hp - (terms_of(tired).max_hp if tired else 0)


def bare(me: Creature) -> int:
    """With no effect on it."""
    return me.max_hp - added(me)


def settle(me: Creature, whole: int, *, hp: int | None = None, working: str = "") -> None:
    """`whole` is its full HP before any halving."""
    if tired := me.condition("exhaustion"):
        terms = terms_of(tired)
        is_halved = terms.count >= _HALVING_EXHAUSTION and not me.rules.is_revised
        lost = max(whole - max(whole // 2, 1), 0) if is_halved else 0
        if terms.max_hp != -lost:
            tired.set_data(replace(terms, max_hp=-lost))
        whole -= lost
    me.set_hp(hp, max_hp=whole, working=working)


def take_body(me: Creature, full: int, *, hp: int | None = None, working: str = "") -> None:
    """Its effects go with it into a shape, and out again. It is unhurt unless there is an `hp`."""
    whole = full + unhalved(me) - bare(me)
    settle(me, whole, hp=max(whole, 1) if hp is None else hp, working=working)


def with_change(terms: Terms, me: Creature, change: int, cause: str) -> Terms:
    """Of two castings of a spell only the greater counts, but a monster's drains add up."""
    counted = change
    if change > 0 or (change and "spell" in terms.words):
        earlier = sum([terms_of(each).max_hp for each in me.effects if each.cause == cause])
        counted = max(change - earlier, 0) if change > 0 else min(change - earlier, 0)
    figures = terms.figures if counted == change else terms.figures | {_IN_FULL: change}
    return replace(terms, figures=figures, max_hp=max(counted, 1 - unhalved(me)))


def in_full(terms: Terms) -> int:
    """What an effect would add with no other casting beside it."""
    return terms.figures.get(_IN_FULL, terms.max_hp)


def give_back(ended: ActiveEffect[Creature]) -> None:
    me = ended.bearer
    if lost := terms_of(ended).max_hp - _hand_over(ended):
        settle(me, unhalved(me) - lost, working=f"{ended.name} ends")


def _hand_over(ended: ActiveEffect[Creature]) -> int:
    """Another casting that was outdone now counts. This is how much it takes over."""
    others = [each for each in ended.bearer.effects if (each.name, each.cause) == (ended.name, ended.cause)]
    if not any(_IN_FULL in terms_of(each).figures for each in others):
        return 0
    heir = max(others, key=lambda each: abs(in_full(terms_of(each))))
    terms, freed = terms_of(heir), terms_of(ended).max_hp
    wanted = abs(in_full(terms)) - abs(sum([terms_of(each).max_hp for each in others]))
    if kept := min(max(wanted, 0), abs(freed)) * (1 if freed > 0 else -1):
        heir.set_data(replace(terms, max_hp=terms.max_hp + kept))
    return kept
