"""Taking one ruling back, as if it had never been made. Later play and later rulings stay."""

from collections.abc import Collection
from itertools import takewhile

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.referee.actions import renumbered
from roundlog.core.referee.carry import freeing_what_followed, inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.refusal import impossible
from roundlog.projections.record import rolls_among
from roundlog.replay.rulings.later import check_reach, gathered, line_after
from roundlog.replay.rulings.made import CHANGING_NOTHING, RulingsMade
from roundlog.replay.rulings.restoring import Restoring, came_with, played_since
from roundlog.replay.rulings.retracting import RETRACT
from roundlog.replay.situation import Draft, Situation

_REPLACING = ("reroll", "correct", "amend")


def lift(command: cmd.Erase, now: Situation) -> Draft:
    id, made, head = command.entry, RulingsMade(now), now.record.head
    if id not in made.standing:
        if now.record.docket.rulings[id].verdict in (None, "lift"):
            hint = "Undo it, or make the ruling again."
            raise impossible(f"Entry {id} only takes something back, so it cannot be erased.", hint)
        raise impossible(
            f"The ruling in entry {id} no longer stands.", "It has been undone or taken back already."
        )
    ruled, entry = made.ruled[id], made.entries[id]
    lifted = ev.Ruled(ruled.roll, ruled.fighter, "lift", command.reason, entry=id, settles=())
    if ruled.verdict in CHANGING_NOTHING:
        return Draft(command, [lifted], now.combat, now.combat, onto=head, back=head)
    first = _first_of_those_now_gone(id, made, now)
    onto = min(each.onto or 0 for seq, each in made.entries.items() if (first or entry).seq <= seq <= id)
    later = gathered(line_after(onto, head, now), now)
    made.learn(later.inputs)
    formerly = _as_found_by(entry, made, now, later.onto)
    subject, keys = made.subject(id), list(map(made.key, later.inputs))
    if ruled.verdict == "erase":
        was, instead, inputs = None, ruled.was, later.inputs
    elif subject in keys:
        check_reach(len(keys) - keys.index(subject) - 1)
        was = later.inputs[keys.index(subject)]
        instead, inputs = _without(id, was, later.inputs, formerly, made, made.standing)
    else:  # a later ruling has dropped it, and will give it back without this one
        was, instead, inputs = None, None, later.inputs
    restoring = Restoring(id, later.start, made, now)
    inputs = restoring.what_it_dropped(entry, inputs, formerly)
    for since, each in made.ruled.items():
        if since > id and each.verdict == "lift" and made.subject(each.entry):
            # What another ruling dropped may have stayed out of play, because this one stood.
            other = made.entries[each.entry]
            inputs = restoring.what_it_dropped(
                other, inputs, _as_found_by(other, made, now), made.entries[since]
            )
    if first:
        inputs = restoring.all_of(_as_found_by(first, made, now, later.onto), first, inputs)
    draft = later.replayed(command, inputs, now)
    played = [*inputs_among(draft.events), *draft.after.carry]
    made.learn(played)
    instead = next((each for each in played if made.key(each) == subject), instead)
    restored = {
        roll.roll for roll in played if isinstance(roll, ev.Rolled) and 0 < roll.roll <= now.record.rolls
    }
    lifted = replace(lifted, voided=later.voided_by(draft), was=was, now=instead)
    lifted = replace(lifted, restored=tuple(sorted(restored - rolls_among(later.inputs))))
    return draft._replace(events=[lifted, *draft.events])


def _first_of_those_now_gone(id: int, made: RulingsMade, now: Situation) -> Entry | None:
    """The ruling before which just the same rulings stood as will stand once this one is taken back."""

    def changing(ids: Collection[int]) -> set[int]:
        return {each for each in ids if now.record.docket.rulings[each].verdict not in CHANGING_NOTHING}

    left = changing(made.standing - {id})
    for seq, entry in reversed(made.entries.items()):
        if seq <= id and changing(now.record.docket.standing(entry.back or 0)) == left:
            is_clear = not (now.timeline.combat_at(entry.back or 0).carry or _has_a_retraction(seq, now))
            return entry if is_clear else None
    return None


def _has_a_retraction(since: int, now: Situation) -> bool:
    """It takes a choice out of play that no ruling dropped, and that must not return."""
    return any(
        isinstance(entry.command, cmd.Answer) and entry.command.option == RETRACT
        for entry in played_since(since, now)
    )


def _as_found_by(ruling: Entry, made: RulingsMade, now: Situation, onto: int | None = None) -> list[ev.Input]:
    """Play as a ruling found it, less any rulings that were taken back while it kept them out of play."""
    start = (ruling.onto or 0) if onto is None else onto
    inputs = gathered(line_after(start, ruling.back or 0, now), now).inputs
    made.learn(inputs)
    standing = set(now.record.docket.standing(ruling.back or 0))
    for since, lifted in made.ruled.items():
        is_unseen = lifted.verdict == "lift" and lifted.was is None and lifted.now is None
        if is_unseen and since > ruling.seq and (id := lifted.entry) in standing:
            if present := next((each for each in inputs if made.key(each) == made.subject(id)), None):
                formerly = _as_found_by(made.entries[id], made, now)
                inputs = _without(id, present, inputs, formerly, made, standing)[1]
            standing.remove(id)
    return inputs


def _without(
    id: int,
    present: ev.Input,
    inputs: list[ev.Input],
    formerly: list[ev.Input],
    made: RulingsMade,
    standing: Collection[int],
) -> tuple[ev.Input | None, list[ev.Input]]:
    """What a ruling's subject would be without that ruling, and later play with it so."""
    at, verdict, key = inputs.index(present), made.ruled[id].verdict, made.key(present)
    earlier, rest = inputs[:at], inputs[at + 1 :]
    if verdict == "insert":
        assert not isinstance(present, ev.Rolled)
        rest = [each for each in rest if not came_with(present, each)]
        return None, [
            *earlier,
            *(renumbered(rest, present, by=-1) if isinstance(present, ev.Decided) else rest),
        ]
    original = next((each for each in formerly if made.key(each) == key), present)
    if verdict == "bonus":
        assert isinstance(present, ev.Rolled) and isinstance(original, ev.Rolled)
        bonuses = [each for each in made.on(key, "bonus") if each in standing]
        roll = _without_bonus(present, bonuses.index(id), original)
        return roll, [*earlier, roll, *rest]
    replacing = made.on(key, *_REPLACING)
    if any(each > id and each in standing for each in replacing):
        return present, inputs  # a later ruling has the last word on it
    for each in takewhile(lambda each: each not in standing, reversed(replacing[: replacing.index(id)])):
        original = made.ruled[each].was or original  # these were taken back while this one hid them
    original = replace(original, action=present.action)
    if isinstance(original, ev.Rolled) and isinstance(present, ev.Rolled):
        roll = _with_bonuses_of(present, original)
        return roll, [*earlier, roll, *rest]
    assert not isinstance(original, ev.Rolled)
    return original, freeing_what_followed(original, [*earlier, original, *rest])


def _bonus_places(roll: ev.Rolled) -> list[range]:
    """For each bonus that a ruling granted, where its dice are among the roll's."""
    counts = [len(notation.parse(each.dice[1:]).dice) if each.dice else 0 for each in roll.granted]
    end = len(roll.dice) - len(roll.further)
    return [range(end - sum(counts[n:]), end - sum(counts[n + 1 :])) for n in range(len(counts))]


def _without_bonus(present: ev.Rolled, nth: int, original: ev.Rolled) -> ev.Rolled:
    roll = replace(present, granted=present.granted[:nth] + present.granted[nth + 1 :])
    if not (lost := _bonus_places(present)[nth]):
        return roll
    dice, faces = (each[: lost.start] + each[lost.stop :] for each in (present.dice, present.faces))
    if (dice or original.dice, faces, present.final) == (original.dice, original.faces, original.final):
        return replace(original, action=present.action, granted=roll.granted)
    roll = replace(_stand_in(roll, dice, faces), further=tuple([n - len(lost) for n in present.further]))
    return replace(roll, source=present.source, kept=tuple(range(len(faces))))


def _with_bonuses_of(present: ev.Rolled, original: ev.Rolled) -> ev.Rolled:
    """The original faces. Dice that later rulings added stay as they fell."""
    roll = replace(original, granted=present.granted)
    had, has = ([place for places in _bonus_places(each) for place in places] for each in (original, present))
    if len(has) == len(had) or len(present.faces) < len(present.dice) or original.summed is not None:
        return roll
    further = len(original.further)
    own = 0 if original.is_total else len(original.dice) - further - len(had)

    def spliced(old: tuple[int, ...], new: tuple[int, ...]) -> tuple[int, ...]:
        return (*old[:own], *[new[place] for place in has], *old[len(old) - further :])

    dice, faces = spliced(original.dice, present.dice), spliced(original.faces, present.faces)
    roll = replace(_stand_in(roll, dice, faces), replaces=present.roll or present.replaces)
    return replace(roll, further=tuple(range(len(dice) - further, len(dice))))


def _stand_in(roll: ev.Rolled, dice: tuple[int, ...], faces: tuple[int, ...]) -> ev.Rolled:
    roll = replace(roll, roll=0, replaces=roll.roll or roll.replaces, dice=dice, faces=faces, source="gm")
    return replace(roll, draw=None, hidden=False, kept=(), typed=(), dropped=())
