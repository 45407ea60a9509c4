"""Who was hidden, and whose numbers were secret, at each event of an entry.

An entry may hold a whole evening, carried over a ruling or played by the tactics. What is revealed late in
it must not open up what came before.
"""

from collections.abc import Iterator, Sequence

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat, fold

_OF_THE_LINEUP = frozenset({ev.FighterJoined, ev.Revealed, ev.SheetEdited, ev.SideChanged})
_LOOKING_BACK = (ev.Ruled, ev.Dropped)  # they tell of other play than that around them


def lineups(events: Sequence[ev.AnyEvent], before: Combat, after: Combat) -> Iterator[Combat]:
    """For each event, a state with the fighters as they were known then. Use each before taking the next."""
    then = after if _OF_THE_LINEUP.isdisjoint(map(type, events)) else before.copy()
    for place, event in enumerate(events):
        if type(event) in _OF_THE_LINEUP:
            fold(then, [event])
        elif type(event) is ev.Intervened and isinstance(event.command, cmd.Reveal):
            fold(then, _reveals_after(events, place))  # the word is heard along with what it shows
        yield after if isinstance(event, _LOOKING_BACK) else then


def _reveals_after(events: Sequence[ev.AnyEvent], place: int) -> Iterator[ev.AnyEvent]:
    while (place := place + 1) < len(events) and type(events[place]) is ev.Revealed:
        yield events[place]
