"""What an undo took back, and what a ruling changed, in terms of blows."""

from collections.abc import Iterator, Mapping, Sequence

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.projections.cards import standing
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Line
from roundlog.projections.narration.lists import counted, listed
from roundlog.projections.sight import Sight, health
from roundlog.projections.story.blows import HIT_OR_MISS, Gist
from roundlog.projections.story.model import Blow, roll_numbers

_MOST_TITLES = 3
_MOST_FIGHTERS = 6


def moved(
    event: ev.Undone | ev.Redone, by: str, left: Mapping[str, Blow], reached: Mapping[str, Blow]
) -> str:
    """Such as `Gil undoes Mara's kick at Thug`. `left` and `reached` are the two lines of play."""
    lost, regained = _more_of(left, reached), _more_of(reached, left)
    if isinstance(event, ev.Redone) and regained:
        text = f"{by} redoes {regained}"
    elif isinstance(event, ev.Undone) and lost:
        returned = [blow.title for id, blow in reached.items() if id not in left]
        text = f"{by} undoes {lost}"
        text += f", and brings back {listed(returned, 'and', _MOST_TITLES)}" if returned else ""
    elif regained:
        text = f"{by} brings back {regained}"
    else:
        text = f"{by} {'undoes' if isinstance(event, ev.Undone) else 'redoes'} to entry {event.to}"
    return text + _rulings_lost(event.lifted)


def went_back(event: ev.WentBack, by: str, left: Mapping[str, Blow], reached: Mapping[str, Blow]) -> str:
    """Such as `The GM undoes Orc's attack on Ana and the 4 blows since`."""
    lost = _more_of({id: blow for id, blow in left.items() if id not in reached}, {})
    return f"{by} {f'undoes {lost}' if lost else 'goes back to an earlier blow'}{_rulings_lost(event.lifted)}"


def _rulings_lost(lifted: Sequence[int]) -> str:
    return f", with {counted(len(lifted), 'ruling')}" if lifted else ""


def of_record(
    text: str, effects: Sequence[str], reason: str, voided: Sequence[int], restored: Sequence[int]
) -> Line:
    """Such as `The GM corrects r3: 7 → 17, a miss becomes a hit; Thug 12 → 10; void: r4`."""
    text = with_effects(text, effects)
    text += "" if not reason else f' ("{reason}")' if effects else f': "{reason}"'
    notes = [("void", voided), ("back in play", restored)]
    return Line(
        "record", text + "".join(f"; {what}: {roll_numbers(rolls)}" for what, rolls in notes if rolls)
    )


def with_effects(text: str, effects: Sequence[str], joint: str = ":") -> str:
    return f"{text}{joint} {'; '.join(effects)}" if effects else text


def _more_of(one: Mapping[str, Blow], other: Mapping[str, Blow]) -> str:
    """What one line of play has that the other lacks, starting with what someone did."""
    more = [blow for id, blow in one.items() if id not in other or _has_more(blow, other[id])]
    deeds = [blow for blow in more if blow.kind not in ("round", "end")] or more
    titles = [_step_of(blow, other.get(blow.id)) for blow in _choice_first(deeds, other)]
    if len(titles) > _MOST_TITLES:
        return f"{titles[0]} and the {len(titles) - 1} blows since"
    return listed(titles, "and")


def _choice_first(deeds: list[Blow], other: Mapping[str, Blow]) -> list[Blow]:
    """The last declaration of a round sets off the rolls of blows that come before it in the story."""
    if not deeds or deeds[0].id not in other:
        return deeds
    shared = {entry for blow in other.values() for entry in blow.entries}
    first = min((entry for blow in deeds for entry in blow.entries if entry not in shared), default=None)
    chosen = [blow for blow in deeds if blow.option and blow.id not in other and blow.entries[0] == first]
    return [*chosen, *(blow for blow in deeds if blow is not chosen[0])] if len(chosen) == 1 else deeds


def _has_more(blow: Blow, other: Blow) -> bool:
    return blow.working != other.working[: len(blow.working)]


def _step_of(blow: Blow, other: Blow | None) -> str:
    """A blow, or only its latest part if the other line of play has the rest."""
    if other is None or blow.entries[: len(other.entries)] != other.entries:
        return blow.title
    fresh = [roll for roll in blow.rolls if roll not in other.rolls]
    return f"{'a roll' if len(fresh) == 1 else 'the rolls' if fresh else 'an answer'} in {blow.title}"


def differs(old: Gist | None, new: Gist) -> bool:
    """The same blow at other running HP has not come out differently."""
    return old is None or (old.phrase.outcome, old.rolls) != (new.phrase.outcome, new.rolls)


def turned(rolls: tuple[ev.Rolled | None, ev.Rolled | None], former: Gist | None, first: Gist | None) -> str:
    """How the first blow that a ruling touched has changed."""
    was, now = rolls
    words = []
    if was and now and was.faces and now.faces and was.faces != now.faces and was.dice == now.dice:
        words.append(" → ".join(" ".join(map(str, roll.faces)) for roll in (was, now)))
    elif was and now and None not in (was.total, now.total) and was.total != now.total:
        words.append(f"{was.total} → {now.total}")
    if first and former and {former.kind, first.kind} == HIT_OR_MISS.keys():
        words.append(f"{HIT_OR_MISS[former.kind]} becomes {HIT_OR_MISS[first.kind]}")
    return ", ".join(words)


def standings(was: Sight, now: Sight) -> list[str]:
    """Each fighter who stands otherwise after a ruling than before it.

    While a ruling waits for an answer, the board is of an earlier moment and cannot be compared.
    """
    if was.combat.carry or now.combat.carry:
        return []
    found = list(_standings(was, now))
    more = len(found) - _MOST_FIGHTERS
    return found if more <= 1 else [*found[:_MOST_FIGHTERS], f"{more} more fighters differ"]


def _standings(was: Sight, now: Sight) -> Iterator[str]:
    for id, fighter in now.combat.fighters.items():
        if not (was.knows(id) and now.knows(id)):
            continue
        numbers = was.reads(id) and now.reads(id)
        (hp, status), (new_hp, new_status) = (_standing(each.combat, id, numbers) for each in (was, now))
        words = [f"{hp} → {new_hp}"] * (hp != new_hp) + [f"({status} → {new_status})"] * (
            status != new_status
        )
        if words:
            yield " ".join([fighter.name, *words])


def _standing(combat: Combat, id: str, numbers: bool) -> tuple[int | str, str]:
    fighter = combat.fighters[id]
    status = standing(fighter.status, combat.opened.keep_place) or "up"
    return fighter.hp if numbers else health(fighter.hp, fighter.max_hp), status


def fallen_away(blows: Sequence[Blow]) -> list[Line]:
    titles = [blow.title for blow in blows if blow.kind != "round" and blow.option != purposes.END]
    if len(titles) > _MOST_FIGHTERS:
        titles = [f"{titles[0]} and {len(titles) - 1} later blows"]
    return [Line("record", f"Never happens: {title}") for title in titles]
