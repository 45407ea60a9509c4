"""What becomes of a character when an old fight of theirs is amended.

It follows the law of a ruling. Their rests and the GM's words are played again from the amended state with
the same dice, and each later fight is carried over as what it changed.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from roundlog.core.kit.facts import facts_of
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal
from roundlog.events.vocabulary import Condition, FactSet
from roundlog.projections.campaign.careers import Career, Step
from roundlog.projections.campaign.state import CampaignState
from roundlog.replay.campaign import downtime
from roundlog.replay.campaign.aftermath import Aftermath

Item = TypeVar("Item")
Fights = Callable[[ev.Bookmark], Aftermath | None]


def amended(career: Career, settled: ev.Settled, rules: AnyRules, fights: Fights) -> ev.State:
    """The character as they would now be, had that fight left them so."""
    id, left, stay = settled.character, settled.left, career.stays[settled.place.fight]
    taken = career.taken() | {stay.step: stay.counts_as(left)}
    state = taken.get(0, career.steps[0].state)
    for number, step in enumerate(career.steps[1:], 1):
        before = step.before.members[id].state
        match step.event:
            case ev.Settled() if all(taken[stay] == then for stay, then in step.taken.items()):
                state = step.state
            case ev.Returned():
                place = career.stay_at(number).place_of(taken[number]) or settled.place
                turns = _turns(id, before, taken[number], rules, partial(fights, place))
                state = carried_over(state, before, taken[number], rules, step.before, turns)
            case ev.DowntimePlayed() as played:
                state = step.state if state == before else _played_again(played, step, id, state, rules)
    return state


def _played_again(
    played: ev.DowntimePlayed, step: Step, id: str, state: ev.State, rules: AnyRules
) -> ev.State:
    deed, rolls, others = played.deed, played.rolls, step.before.party
    assert deed is not None
    if not isinstance(deed, ev.Word):
        rolls, others = tuple(roll for roll in rolls if roll.fighter == id), []
    if isinstance(deed, ev.Rest):
        if state.status == "dead":
            return state
        deed = replace(deed, dice=sum(len(roll.dice) for roll in rolls))  # no die is rolled afresh
    party = {each.id: each for each in others} | {id: replace(step.before.members[id], state=state)}
    camp = downtime.camp(rules, party.values(), step.before)
    try:
        return downtime.play(rules, camp, deed, downtime.OldDice(rolls)).states.get(id, state)
    except downtime.NoSuchDie:
        return carried_over(state, step.before.members[id].state, step.state, rules, step.before)
    except Refusal:  # it no longer applies, as reviving someone who never fell
        return state


def carried_over(
    now: ev.State,
    was: ev.State,
    left: ev.State,
    rules: AnyRules,
    held: CampaignState,
    turns: Iterable[tuple[int, FactSet]] = (),
) -> ev.State:
    """`now`, changed in the ways that led from `was` to `left`.

    HP that go when a count such as exhaustion lowers full HP are no wound. So at each of the `turns`
    that it took, the two lines of play each lose what their own full HP no longer hold.
    """
    if now == was:
        return left
    # An earlier release may have stored them without what follows from their facts.
    now, was, left = (downtime.reckoned(rules, each, held, in_full=True) for each in (now, was, left))
    bare_now, bare_was, bare_left = (
        downtime.reckoned(rules, e, held, in_full=False) for e in (now, was, left)
    )

    def full_hp(facts: dict[str, Any], bare: ev.State) -> int:
        return downtime.reckoned(rules, replace(bare, facts=facts), held, in_full=True).max_hp

    mine, theirs, facts = now.hp, was.hp, was.facts
    for hp, fact in turns:
        facts = {key: value for key, value in (facts | {fact.key: fact.value}).items() if value is not None}
        mine = min(mine + hp - theirs, full_hp(_facts(now.facts, was.facts, facts, {}, rules), bare_now))
        theirs = min(hp, full_hp(facts, bare_was))
    bare_was = replace(bare_was, hp=now.hp - mine + theirs)
    return downtime.reckoned(rules, _added_up(bare_now, bare_was, bare_left, rules, held), held, in_full=True)


def _turns(
    id: str, was: ev.State, left: ev.State, rules: AnyRules, fight: Callable[[], Aftermath | None]
) -> Iterator[tuple[int, FactSet]]:
    """Few fights change a count, and only those are read."""
    changed = [name for name in _counts(rules) if was.facts.get(name) != left.facts.get(name)]
    if changed and (after := fight()):
        yield from after.turns(id, changed)


def _added_up(now: ev.State, was: ev.State, left: ev.State, rules: AnyRules, held: CampaignState) -> ev.State:
    max_hp = max(now.max_hp + left.max_hp - was.max_hp, 1)
    hp, temp_hp = _hit_points(now, was, left)
    hp, status = max(min(hp, max_hp), min(now.hp, left.hp, 0)), now.status
    if now.status == "dead" != was.status:
        hp = min(now.hp, max_hp)
    elif left.status == "dead" or (left.status != "up" and left.hp > 0):  # it was not for want of HP
        hp, status = min(left.hp, max_hp), left.status
    elif hp > 0:
        status = "up"
    elif now.hp > 0 or now.status == was.status:
        status = rules.fallen if left.status == "up" else left.status
    conditions = _items(now.conditions, was.conditions, left.conditions, lambda each: each.name)
    sheet = _merged(now.sheet, was.sheet, left.sheet)
    return ev.State(
        hp=hp,
        max_hp=max_hp,
        sheet=sheet,
        status=status,
        facts=_facts(
            now.facts, was.facts, left.facts, downtime.stocked(rules, max_hp, sheet, held).facts, rules
        ),
        conditions=tuple(_with_ids_apart(conditions)),
        modifiers=tuple(_items(now.modifiers, was.modifiers, left.modifiers, lambda each: each)),
        temp_hp=temp_hp,
    )


def _with_ids_apart(effects: Iterable[Condition]) -> Iterator[Condition]:
    """Effects from two lines of play may have been given the same id."""
    used: set[str] = set()
    for effect in effects:
        while effect.id in used:
            effect = replace(effect, id=f"{effect.id}+")
        used.add(effect.id)
        yield effect


def _hit_points(now: ev.State, was: ev.State, left: ev.State) -> tuple[int, int]:
    """HP and temporary HP. The damage taken falls first on whatever temporary HP they now have."""
    hp, soaked = now.hp + left.hp - was.hp, was.temp_hp - left.temp_hp
    if now.temp_hp == was.temp_hp:
        return hp, left.temp_hp
    if soaked < 0:
        return hp, max(now.temp_hp, left.temp_hp)
    absorbed = min(now.temp_hp, soaked + max(was.hp - left.hp, 0))
    return hp + absorbed - soaked, now.temp_hp - absorbed


def _facts(
    now: dict[str, Any], was: dict[str, Any], left: dict[str, Any], full: dict[str, Any], rules: AnyRules
) -> dict[str, Any]:
    counts = _counts(rules)
    facts = _merged(counts | now, counts | was, counts | left, counts | full)
    return {name: value for name, value in facts.items() if name not in counts or value != counts[name]}


def _counts(rules: AnyRules) -> dict[str, int]:
    """A fact that is not stored is at its default, which matters to a count such as exhaustion."""
    return {
        name: fact.default
        for name, fact in facts_of(rules.fighter_type).items()
        if type(fact.default) is int and not fact.always_stored
    }


def _merged(now: Any, was: Any, left: Any, full: Any = None) -> Any:
    """A value with a change made to it. Given what is `full`, a number moves by as much as it changed."""
    values = now, was, left
    if was == left:
        return now
    if now == was:
        return left
    if all(isinstance(value, dict) for value in values):
        parts = {
            key: _merged(
                now.get(key), was.get(key), left.get(key), None if full is None else _part(full, key)
            )
            for key in {**now, **left}
        }
        return {key: value for key, value in parts.items() if value is not None or left.get(key, 0) is None}
    if all(isinstance(value, list) for value in values):
        return _items(
            now, was, left, lambda item: str(item.get("name", item) if type(item) is dict else item)
        )
    if full is not None and all(type(value) is int for value in values):
        count = max(now + left - was, 0)
        return min(count, max(full, *values)) if full and type(full) is int else count
    return left


def _part(full: object, key: str) -> object:
    return full.get(key, 0) if isinstance(full, Mapping) else 0


def _items(
    now: Sequence[Item], was: Sequence[Item], left: Sequence[Item], key: Callable[[Item], Hashable]
) -> list[Item]:
    """Those that were gained are added, those that were lost go, and those that changed are changed."""

    def named(items: Iterable[Item], name: Hashable) -> list[Item]:
        return [item for item in items if key(item) == name]

    result: list[Item] = []
    for name in dict.fromkeys(map(key, (*now, *left))):
        mine, old, new = named(now, name), named(was, name), named(left, name)
        if old == new or (old and not mine and len(new) <= len(old)):
            result += mine
        elif len(mine) == len(old) == len(new) == 1:
            result.append(_merged(mine[0], old[0], new[0]))
        else:
            result += [*(item for item in mine if item not in old and item not in new), *new]
    return result
