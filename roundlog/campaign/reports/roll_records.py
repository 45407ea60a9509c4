"""Every roll that was ever made, and whether it still stands."""

import csv
import io
from collections.abc import Iterable

from msgspec import Struct

from roundlog.core.language.names import printable
from roundlog.events import vocabulary as ev
from roundlog.importers.formulas import guarded
from roundlog.library.fight import Fight
from roundlog.library.internals import events_seen
from roundlog.library.viewers import Viewer, seat_of
from roundlog.projections.narration.rolls import shown as faces_of
from roundlog.projections.record import rolls_among
from roundlog.projections.statistics import RollBook


class RollRecord(Struct, frozen=True):
    """One roll, and what became of it."""

    fight: str
    """The fight's id."""
    entry: int
    """The entry that first held it."""
    at: str
    """When that was written."""
    by: str
    """Who sent that command."""
    round: int
    """The round."""
    name: str
    """The name of the fighter who rolled."""
    roll: ev.Rolled
    """The roll itself."""
    void: bool
    """Whether it no longer counts."""
    replaced_by: int | None
    """The number of the roll that took its place."""


def rolls(fight: Fight, viewer: Viewer = None) -> list[RollRecord]:
    """In order of number. A roll that a ruling carried over is given once, as it now stands."""
    book = RollBook()
    names: dict[str, str] = {}
    made: dict[int, tuple[str, str]] = {}
    head, waiting = 0, set[int]()
    for frame, events in events_seen(fight, seat_of(viewer)):
        entry, combat = frame.entry, frame.after.combat
        if book.note(entry, frame.before.round, events):
            made[entry.seq] = entry.at, entry.by
            names |= {e.fighter: combat.fighters[e.fighter].name for e in events if isinstance(e, ev.Rolled)}
        head, waiting = frame.after.record.head, rolls_among(combat.carry)
    return [
        RollRecord(
            fight.id,
            each.entry,
            *made[each.entry],
            each.round,
            names[each.roll.fighter],
            each.roll,
            each.void and each.roll.roll not in waiting,
            each.replaced_by,
        )
        for each in book.as_of(head)
    ]


_COLUMNS = "fight roll entry time sender round fighter purpose dice faces bonus total source void replaced_by"


def rolls_csv(fights: Iterable[Fight], viewer: Viewer = None) -> str:
    """A row for each roll, in which no cell can be taken for a formula or a date."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS.split())
    for fight in fights:
        for each in rolls(fight, viewer):
            roll, bonus = each.roll, sum(bonus.value for bonus in each.roll.bonuses)
            made = [each.fight, roll.roll, each.entry, each.at, each.by, each.round, each.name, roll.purpose]
            shown = [roll.notation, faces, bonus] if (faces := faces_of(roll)) else ["", "", ""]
            standing = [roll.total, roll.source, "yes" if each.void else "no", each.replaced_by]
            cells = made + shown + standing
            writer.writerow(guarded(printable(cell)) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()
