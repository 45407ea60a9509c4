"""Finding a blow on the live line, wherever rulings have carried it."""

from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.story.history import BlowHistory
from roundlog.replay.situation import Situation


def places_of(blow: str, now: Situation) -> list[tuple[int, int]]:
    """The entry and the place in it of each of a blow's events, in order."""
    group = BlowHistory(now.timeline).between(0, now.record.head).get(blow)
    if group is None or not group.parts:
        hint = "A blow's id is its round, its fighter and which of their blows it was, as in 1.orc.1."
        raise Refusal("no_such_entry", f"There is no blow {quoted(blow)} in play.", hint)
    return [(part.played.entry.seq, part.place) for part in group.parts]
