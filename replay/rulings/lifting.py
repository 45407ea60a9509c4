"""Taking one ruling back, as if it had never been made. Later play and later rulings stay."""

from collections.abc import Hashable, Iterator
from itertools import takewhile

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.referee.actions import followed_from, renumbered
from roundlog.core.referee.carry import freeing_what_followed, inputs_among
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.events.refusal import impossible
from roundlog.projections.record import rolls_among
from roundlog.replay.rulings.later import check_reach, gathered, line_after, turn_of
from roundlog.replay.situation import Draft, Situation

_CHANGING_NOTHING = ("uphold", "refuse")
_REPLACING = ("reroll", "correct", "amend")


class RulingsMade:
    """The rulings that have not been undone, and which input each was on."""

    def __init__(self, now: Situation) -> None:
        docket = now.record.docket
        self.standing = docket.standing()
        self.entries = {id: now.timeline.entry(id) for id in reversed(list(docket.behind()))}
        self.ruled = {
            id: e for id, entry in self.entries.items() for e in entry.events if type(e) is ev.Ruled
        }
        self._replaced: dict[int, int] = {}
        for entry in self.entries.values():
            held = [old for e in entry.events if isinstance(e, ev.CarryHeld | ev.Dropped) for old in e.inputs]
            self.learn([*inputs_among(entry.events), *held])
        self.learn([ruled.was for ruled in self.ruled.values() if ruled.was])

    def learn(self, inputs: list[ev.Input]) -> None:
        """Note which rolls took the place of which."""
        self._replaced |= {
            e.roll: e.replaces for e in inputs if isinstance(e, ev.Rolled) and e.roll and e.replaces
        }

    def key(self, played: ev.Input) -> Hashable:
        """What an input is known by, however it has been carried, amended or rolled again."""
        if isinstance(played, ev.Rolled):
            return self._first_number(played.roll or played.replaces or 0)
        if isinstance(played, ev.Intervened):
            return "word", played.entry
        first = played.first or ev.FirstPlayed(0)
        return played.fighter, played.purpose, first.entry, first.place

    def subject(self, id: int) -> Hashable:
        """The key of the input that a ruling changed, put in or took out."""
        ruled = self.ruled[id]
        if ruled.verdict in _CHANGING_NOTHING:
            return None
        played = ruled.was or ruled.now
        return self.key(played) if played else self._first_number(ruled.roll)

    def on(self, key: Hashable, *verdicts: str) -> list[int]:
        return [
            id for id, ruled in self.ruled.items() if ruled.verdict in verdicts and self.subject(id) == key
        ]

    def _first_number(self, roll: int) -> int:
        while self._replaced.get(roll, roll) < roll:
            roll = self._replaced[roll]
        return roll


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
    if ruled.verdict in _CHANGING_NOTHING:
        return Draft(command, [lifted], now.combat, now.combat, onto=head, back=head)
    later = gathered(line_after(entry.onto or 0, head, now), now)
    formerly = gathered(line_after(later.onto, entry.back or 0, now), now).inputs
    made.learn([*formerly, *later.inputs])
    subject, keys = made.subject(id), list(map(made.key, later.inputs))
    if ruled.verdict == "erase":
        was, instead, inputs = None, ruled.was, later.inputs
    elif subject in keys:
        check_reach(len(keys) - keys.index(subject) - 1)
        was = later.inputs[keys.index(subject)]
        instead, inputs = _without(id, was, later.inputs, formerly, made)
    else:
        hint = "Take back the ruling that dropped it first."
        raise impossible(f"What the ruling in entry {id} was about is no longer in play.", hint)
    inputs = _with_what_it_dropped(entry, entry, inputs, formerly, made, now)
    for since, each in made.ruled.items():
        if since > id and each.verdict == "lift" and made.subject(each.entry):
            # What another ruling gave back may have been dropped again at once, because this one stood.
            other = made.entries[each.entry]
            its_own = gathered(line_after(other.onto or 0, other.back or 0, now), now).inputs
            inputs = _with_what_it_dropped(other, made.entries[since], inputs, its_own, made, now)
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


def _without(
    id: int, present: ev.Input, inputs: list[ev.Input], formerly: list[ev.Input], made: RulingsMade
) -> tuple[ev.Input | None, list[ev.Input]]:
    """What a ruling's subject would be without that ruling, and later play with it so."""
    at, verdict, key = inputs.index(present), made.ruled[id].verdict, made.key(present)
    earlier, rest = inputs[:at], inputs[at + 1 :]
    if verdict == "insert":
        assert not isinstance(present, ev.Rolled)
        rest = [each for each in rest if not followed_from(present, each)]
        return None, [
            *earlier,
            *(renumbered(rest, present, by=-1) if isinstance(present, ev.Decided) else rest),
        ]
    original = next((each for each in formerly if made.key(each) == key), present)
    if verdict == "bonus":
        assert isinstance(present, ev.Rolled) and isinstance(original, ev.Rolled)
        bonuses = [each for each in made.on(key, "bonus") if each in made.standing]
        roll = _without_bonus(present, bonuses.index(id), original)
        return roll, [*earlier, roll, *rest]
    replacing = made.on(key, *_REPLACING)
    if any(each > id and each in made.standing for each in replacing):
        return present, inputs  # a later ruling has the last word on it
    for each in takewhile(lambda each: each not in made.standing, reversed(replacing[: replacing.index(id)])):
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


def _with_what_it_dropped(
    ruling: Entry,
    dropper: Entry,
    inputs: list[ev.Input],
    formerly: list[ev.Input],
    made: RulingsMade,
    now: Situation,
) -> list[ev.Input]:
    """Put back, each where it was, what a ruling took out of play. What was chosen in its stead gives way.

    `formerly` is play as the ruling found it. The `dropper` is the ruling, or the entry that took it back.
    """
    subject, present = made.subject(ruling.seq), {made.key(each): at for at, each in enumerate(inputs)}
    ruled_since = {made.subject(id) for id in made.standing if id > ruling.seq}
    new = [each for each in inputs if each.first and each.first.entry >= ruling.seq]
    settled = {turn_of(each) for each in new if made.key(each) in ruled_since} - {None}
    lost = set(map(made.key, _dropped_by(dropper, now))) - ruled_since - {subject}
    back = {made.key(old): old for old in formerly if made.key(old) in lost and turn_of(old) not in settled}
    if dropper is not ruling:
        back = {key: old for key, old in back.items() if key not in present}
    elif made.ruled[ruling.seq].verdict == "erase":
        back[subject] = next(old for old in formerly if made.key(old) == subject)
    for id, entry in made.entries.items():
        if id > ruling.seq and isinstance(entry.command, cmd.Undo):
            back = {
                key: back[key]
                for key in map(made.key, _before_its_blow(entry, formerly, made, now))
                if key in back
            }
    chosen_again = {
        turn_of(old) for old in back.values() if isinstance(old, ev.Decided) and old.purpose == "turn"
    }
    following: dict[Hashable, list[ev.Input]] = {None: []}
    actions, anchor = dict[Hashable, str](), None
    for old in formerly:
        if (key := made.key(old)) in present:
            # Rolls that were asked together may have changed places, so it goes after them all.
            anchor, actions[key] = max(anchor, key, key=lambda each: present.get(each, -1)), old.action
        elif key in back:
            following.setdefault(anchor, []).append(old)
    merged = following[None]
    for each in inputs:
        key = made.key(each)
        if key in back:
            merged.append(back[key])
        elif turn_of(each) not in chosen_again or isinstance(each, ev.Intervened):
            merged.append(each)
        elif key in actions:
            merged.append(replace(each, action=actions[key]))
        merged += following.pop(key, []) if key is not None else []
    return merged


def _before_its_blow(
    undo: Entry, formerly: list[ev.Input], made: RulingsMade, now: Situation
) -> list[ev.Input]:
    """What an undo to a blow would not have cut off, had it been in play."""
    keys, kept = list(map(made.key, formerly)), inputs_among(undo.events)
    if kept and made.key(kept[-1]) in keys:
        return formerly[: keys.index(made.key(kept[-1]))]
    reached = now.timeline.combat_at(undo.seq)  # its blow has been played since
    return [old for old in formerly if not (turn := turn_of(old)) or turn.has_passed(reached)]


def _dropped_by(ruling: Entry, now: Situation) -> Iterator[ev.Input]:
    """At once, or after the questions that it raised."""
    since, head = list[Entry](), now.record.head
    while head > ruling.seq:
        since.append(now.timeline.entry(head))
        head = since[-1].onto or 0 if isinstance(since[-1].command, cmd.Resume) else since[-1].back or 0
    for entry in (ruling, *reversed(since)):
        yield from (old for event in entry.events if isinstance(event, ev.Dropped) for old in event.inputs)
        if not now.timeline.combat_at(entry.seq).carry:
            return
