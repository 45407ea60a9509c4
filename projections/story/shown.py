"""One event of a blow, as a viewer saw it."""

from msgspec import Struct

from roundlog.events import vocabulary as ev
from roundlog.projections.narration.lines import narrate
from roundlog.projections.sight import Seen, Sight
from roundlog.projections.story.grouping import Part


class Shown(Struct, frozen=True, gc=False):
    """One event of a blow, as far as the viewer saw it."""

    event: Seen
    sight: Sight
    part: Part
    round: int

    def name(self, fighter: str) -> str:
        return self.sight.name(fighter)

    def told(self) -> list[str]:
        played = self.part.played
        lines = narrate([self.event], self.sight, played.before, played.entry.by, self.round)
        return [line.text for line in lines]


def named_in(choice: ev.Decided, sight: Sight) -> list[str]:
    """The first value of a choice that is a fighter, or several."""
    for value in choice.values.values():
        ids = list(value) if isinstance(value, tuple) else str(value).split(",")
        if all(map(sight.knows, ids)):
            return ids
    return []
