"""What a command is decided from, and what deciding it gives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from roundlog.core.dice.drawing import Dice
from roundlog.core.referee import Play, Referee
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.record import Record
from roundlog.projections.sight import Sight
from roundlog.replay.timeline import Timeline


class Draft(NamedTuple):
    """An entry that is decided but not yet written."""

    command: cmd.Stored  # with its names resolved
    events: Sequence[ev.AnyEvent]
    before: Combat
    after: Combat
    onto: int | None = None
    back: int | None = None


class Situation(NamedTuple):
    """The fight as a command finds it, in the sight of its sender."""

    timeline: Timeline
    record: Record
    sight: Sight
    by: str
    dice: Dice
    rules: Referee | Exception  # or why there is none: undo and disputes need no rule system
    person: str = ""  # the host's own id for `by`, if known

    @property
    def combat(self) -> Combat:
        return self.sight.combat

    @property
    def referee(self) -> Referee:
        if isinstance(self.rules, Exception):
            raise self.rules
        return self.rules

    def playing(self, play: Callable[[Sight], Play]) -> Draft:
        """The next entry on the timeline. It begins with whatever migration an old fight needs."""
        head, migration = self.record.head, self.referee.migrated(self.combat)
        command, events, after = play(self.sight.at(migration.combat) if migration.events else self.sight)
        return Draft(command, migration.events + events, self.combat, after, onto=head, back=head)

    def recorded(self, command: cmd.Sendable, *events: ev.RecordEvent) -> Draft:
        """An entry for the record alone, which leaves play where it is."""
        return Draft(command, events, self.combat, self.combat)
