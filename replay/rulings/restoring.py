"""Putting back what a ruling took out of play, once that ruling is taken back."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.referee.actions import CLOSING, Action, Turn, deed_beside, followed_from, renumbered
from roundlog.core.referee.carry import inputs_among
from roundlog.core.referee.referee import Start
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry
from roundlog.replay.rulings.later import turn_of
from roundlog.replay.rulings.made import RulingsMade
from roundlog.replay.situation import Situation

_Lost = dict[Hashable, ev.Input]


class Restoring(NamedTuple):
    """For later play that goes on from `start`, as the ruling with this `id` is taken back."""

    id: int
    start: Start
    made: RulingsMade
    now: Situation

    def what_it_dropped(
        self, ruling: Entry, inputs: list[ev.Input], formerly: list[ev.Input], lifted_in: Entry | None = None
    ) -> list[ev.Input]:
        """Put each back where it was. What was chosen in its stead gives way, unless it is still needed.

        `formerly` is play as the ruling found it. It was `lifted_in` an earlier entry, or is being now.
        """
        formerly = self._with_actions_inserted_since(ruling, inputs, self._less_actions_taken_back(formerly))
        back = self._lost(ruling, inputs, formerly, lifted_in)
        merged, key = self._merged(back, inputs, formerly), self.made.key
        kept = set(map(key, merged))
        ousted = {_go_of(each) for each in _deeds(inputs) if key(each) not in kept}
        if ousted and (barred := ousted & self._still_barred(back, merged)):
            back = {key: old for key, old in back.items() if not _is_of(old, barred)}
            return self._merged(back, inputs, formerly)
        return merged

    def all_of(self, formerly: list[ev.Input], ruling: Entry, inputs: list[ev.Input]) -> list[ev.Input]:
        """Play just as a ruling found it, and then what is new, once nothing that was ruled since stands.

        Rulings that overlap can each hide what another dropped or altered, which this does not depend on.
        """
        back = self._uncut({self.made.key(old): old for old in formerly}, ruling, formerly)
        in_order, merged = iter(back.values()), self._merged(back, inputs, formerly)
        return [next(in_order, each) if self.made.key(each) in back else each for each in merged]

    def _never_put_in(self) -> set[Hashable]:
        """What was inserted by rulings that have been taken back."""
        unmade = self.made.ruled.keys() - (self.made.standing - {self.id})
        return {self.made.subject(id) for id in unmade if self.made.ruled[id].verdict == "insert"}

    def _less_actions_taken_back(self, formerly: list[ev.Input]) -> list[ev.Input]:
        """The old deeds are numbered as they would be without those."""
        gone = self._never_put_in()
        for at, choice in reversed(list(enumerate(formerly))):
            if isinstance(choice, ev.Decided) and self.made.key(choice) in gone:
                rest = [each for each in formerly[at + 1 :] if not came_with(choice, each)]
                formerly = [*formerly[:at], *renumbered(rest, choice, by=-1)]
        return formerly

    def _with_actions_inserted_since(
        self, ruling: Entry, inputs: list[ev.Input], formerly: list[ev.Input]
    ) -> list[ev.Input]:
        """A forgotten action was chosen in nothing's stead, so it has a place among the old deeds too."""
        made, passing = self.made, self.now.referee.procedure.rules.passing
        inserts = [id for id in made.standing if id > ruling.seq and made.ruled[id].verdict == "insert"]
        old = set(map(made.key, formerly))
        inserted = set(map(made.subject, inserts)) - old
        for at, choice in enumerate(inputs):
            if isinstance(choice, ev.Decided) and made.key(choice) in inserted:
                own = [e for e in inputs[at + 1 :] if followed_from(choice, e) and made.key(e) not in old]
                formerly = _among_old_deeds(choice, own, formerly, passing)
        return formerly

    def _lost(
        self, ruling: Entry, inputs: list[ev.Input], formerly: list[ev.Input], lifted_in: Entry | None
    ) -> _Lost:
        made, now = self.made, self.now
        subject = made.subject(ruling.seq)
        ruled_since = {made.subject(id) for id in made.standing if id > ruling.seq}
        new = [each for each in inputs if each.first and each.first.entry >= ruling.seq]
        had_a_place = set(map(made.key, formerly))
        new = [each for each in new if made.key(each) not in had_a_place]
        ruled_on = [e for e in new if made.key(e) in ruled_since and not isinstance(e, ev.Intervened)]
        settled = set(map(_go_of, ruled_on))
        dropped = set(map(made.key, _dropped_by(ruling, now)))
        if lifted_in:
            given_back = [*inputs_among(lifted_in.events), *now.timeline.combat_at(lifted_in.seq).carry]
            dropped -= set(map(made.key, given_back))
            dropped |= set(map(made.key, _dropped_by(lifted_in, now)))
        lost = dropped - ruled_since - self._never_put_in() - {subject}
        back = {made.key(old): old for old in formerly if made.key(old) in lost and not _is_of(old, settled)}
        if lifted_in:
            present = set(map(made.key, inputs))
            back = {key: old for key, old in back.items() if key not in present}
        elif made.ruled[ruling.seq].verdict == "erase":
            back[subject] = next(old for old in formerly if made.key(old) == subject)
        return self._uncut(back, ruling, formerly)

    def _uncut(self, back: _Lost, ruling: Entry, formerly: list[ev.Input]) -> _Lost:
        """Nothing returns from beyond a blow that play has gone back to."""
        for id, entry in self.made.entries.items():
            if id > ruling.seq and isinstance(entry.command, cmd.Undo):
                uncut = map(self.made.key, _before_its_blow(entry, formerly, self.made, self.now))
                back = {key: back[key] for key in uncut if key in back}
        return back

    def _merged(self, back: _Lost, inputs: list[ev.Input], formerly: list[ev.Input]) -> list[ev.Input]:
        present = {self.made.key(each): at for at, each in enumerate(inputs)}
        chosen_again = {_go_of(deed) for deed in _deeds(back.values()) if self.made.key(deed) not in present}
        following: dict[Hashable, list[ev.Input]] = {None: []}
        were, anchor = _Lost(), None
        for old in formerly:
            if (key := self.made.key(old)) in present:
                # Rolls that were asked together may have changed places, so it goes after them all.
                anchor, were[key] = max(anchor, key, key=lambda each: present.get(each, -1)), old
            elif key in back:
                following.setdefault(anchor, []).append(old)
        merged, due = list[ev.Input](), following.pop(None)
        for each in inputs:
            key = self.made.key(each)
            if due and (key in were or not self._came_first(each, due[0])):
                merged, due = merged + due, []
            if key in back:
                merged.append(back[key])
            elif isinstance(each, ev.Intervened):
                merged.append(_at_its_own_moment(each, were.get(key, each)))
            elif not _is_of(each, chosen_again):
                merged.append(each)
            elif key in were:
                merged.append(replace(each, action=were[key].action))
            due += following.pop(key, [])
        return merged + due

    def _came_first(self, played: ev.Input, old: ev.Input) -> bool:
        """For two that were never in play together at a ruling, since each was out while the other went."""
        if not (played.first and old.first) or old.first.entry in self.made.ruled:
            return False  # the entry that inserted something says nothing of its place
        return played.first.entry < old.first.entry

    def _still_barred(self, back: _Lost, merged: list[ev.Input]) -> set[Turn | None]:
        """The turns whose first restored deed would only be dropped again, as its target still falls."""
        events = self.now.referee.rehearse(self.start, merged).events
        dropped = {self.made.key(old) for e in events if isinstance(e, ev.Dropped) for old in e.inputs}
        firsts = {_go_of(deed): deed for deed in reversed(_deeds(back.values()))}
        return {turn for turn, deed in firsts.items() if self.made.key(deed) in dropped}


def came_with(inserted: ev.Decided | ev.Intervened, later: ev.Input) -> bool:
    """Whether it goes when an insertion is taken back.

    A declaration or a delay takes no place among the deeds, so older play can seem to follow from it.
    """
    if not followed_from(inserted, later):
        return False
    if isinstance(inserted, ev.Intervened) or inserted.interrupts or deed_beside(inserted, later) is not None:
        return True
    return not (later.first and inserted.first and later.first.entry < inserted.first.entry)


def _go_of(played: ev.Input) -> Turn | None:
    """Whose go an input is of. What is declared ahead, and rolled for that, is of its own fighter's."""
    if (turn := turn_of(played)) is None or isinstance(played, ev.Intervened):
        return None
    return turn if turn.fighter else turn._replace(fighter=played.fighter)


def _is_of(played: ev.Input, goes: Collection[Turn | None]) -> bool:
    """A declaration is also played out in its fighter's turn."""
    go = _go_of(played)
    return go is not None and played.purpose != "initiative" and (go in goes or go._replace(nth=0) in goes)


def _among_old_deeds(
    choice: ev.Decided, own: list[ev.Input], formerly: list[ev.Input], passing: Collection[str]
) -> list[ev.Input]:
    """After as many deeds of its turn as it now follows, or else as the turn's last."""
    if not (turn := turn_of(choice)) or (nth := Action.of(choice.action).deed) is None:
        return formerly
    place, done = None, 0
    for at, old in enumerate(formerly):
        if turn_of(old) != turn or Action.of(old.action).deed in (None, CLOSING):
            continue
        if isinstance(old, ev.Decided) and old.purpose == "turn":
            done = Action.of(old.action).deed or 0
            if done >= nth or old.option in passing:
                place = at
                break
            done += 1
        place = at + 1
    if place is None:
        return formerly
    moved = renumbered([choice, *own], choice, by=done - nth)
    return [*formerly[:place], *moved, *renumbered(formerly[place:], choice, by=1)]


def _at_its_own_moment(word: ev.Intervened, was: ev.Input) -> ev.Intervened:
    """A word has slipped into a later turn if the ruling took its own away."""
    return word if turn_of(word) == turn_of(was) else replace(word, action=was.action, purpose=was.purpose)


def _deeds(inputs: Iterable[ev.Input]) -> list[ev.Decided]:
    return [each for each in inputs if isinstance(each, ev.Decided) and each.purpose == "turn"]


def _before_its_blow(
    undo: Entry, formerly: list[ev.Input], made: RulingsMade, now: Situation
) -> list[ev.Input]:
    """What an undo to a blow would not have cut off, had it been in play."""
    keys, kept = list(map(made.key, formerly)), inputs_among(undo.events)
    if kept and made.key(kept[-1]) in keys:
        return formerly[: keys.index(made.key(kept[-1]))]
    reached = now.timeline.combat_at(undo.seq)  # its blow has been played since
    return [old for old in formerly if not (turn := turn_of(old)) or turn.has_passed(reached)]


def played_since(seq: int, now: Situation) -> list[Entry]:
    """The entries that undo would step back through to reach one, oldest first."""
    since, head = list[Entry](), now.record.head
    while head > seq:
        since.append(now.timeline.entry(head))
        head = since[-1].onto or 0 if isinstance(since[-1].command, cmd.Resume) else since[-1].back or 0
    return since[::-1]


def _dropped_by(ruling: Entry, now: Situation) -> Iterator[ev.Input]:
    """At once, or after the questions that it raised."""
    for entry in (ruling, *played_since(ruling.seq, now)):
        yield from (old for event in entry.events if isinstance(event, ev.Dropped) for old in event.inputs)
        if not now.timeline.combat_at(entry.seq).carry:
            return
