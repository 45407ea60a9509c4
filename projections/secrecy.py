"""Who was hidden, and whose numbers were secret, at each event of an entry.

An entry may hold a whole evening, carried over a ruling or played by the tactics. What is revealed late in
it must not open up what came before.
"""

from collections.abc import Iterator, Sequence
from itertools import repeat

from msgspec.structs import replace

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat, fold

_OF_THE_LINEUP = frozenset({ev.FighterJoined, ev.Revealed, ev.SheetEdited, ev.SideChanged})
_LOOKING_BACK = (ev.Ruled, ev.Dropped)  # they tell of other play than that around them
_AFTER_A_WORD = (ev.PhaseEntered, ev.TurnStarted, ev.RoundStarted, ev.Revealed)


def lineups(events: Sequence[ev.AnyEvent], before: Combat, after: Combat) -> Iterator[Combat]:
    """For each event, a state with the fighters as they were known then. Use each before taking the next."""
    if not _OF_THE_LINEUP.isdisjoint(map(type, events)):
        return _lineups(events, before.copy(), after)
    if any(first.hidden or first.secret for each in events if (first := getattr(each, "first", None))):
        return _lineups(events, after, after)
    return repeat(after, len(events))


def _lineups(events: Sequence[ev.AnyEvent], then: Combat, after: Combat) -> Iterator[Combat]:
    veiled_word = None  # what comes of it is veiled with it
    for place, event in enumerate(events):
        if type(event) in _OF_THE_LINEUP:
            fold(then, [event])
        elif type(event) is ev.Intervened and isinstance(event.command, cmd.Reveal):
            fold(then, _reveals_after(events, place))  # the word is heard along with what it shows
        if isinstance(event, ev.Input):
            lineup = as_first_played(event, then)
            veiled_word = event if lineup is not then and type(event) is ev.Intervened else None
            yield lineup
        elif isinstance(event, _LOOKING_BACK):
            yield after
        else:
            veiled_word = None if isinstance(event, _AFTER_A_WORD) else veiled_word
            yield as_first_played(veiled_word, then) if veiled_word else then


def first_played(played: ev.Input, entry: int, lineup: Combat) -> ev.FirstPlayed:
    """What to carry with an input, as a ruling may move it to where more is known."""
    if isinstance(played, ev.Intervened):
        entry, fighters = played.entry, list(lineup.fighters.values())
    else:
        others = [bonus.of for bonus in played.bonuses if bonus.of] if isinstance(played, ev.Rolled) else []
        fighters = [lineup.fighters[id] for id in (played.fighter, *others)]
    hidden, secret = [f.id for f in fighters if f.hidden], [f.id for f in fighters if f.secret]
    return ev.FirstPlayed(entry, tuple(hidden), tuple(secret))


def as_first_played(played: ev.Input, lineup: Combat) -> Combat:
    """With whatever was kept from the players when an input was first played kept from them still."""
    first, fighters = played.first, lineup.fighters
    if first is None:
        return lineup
    veiled = {id: replace(f, hidden=True) for id in first.hidden if (f := fighters.get(id)) and not f.hidden}
    for id in first.secret:
        if id in fighters and not fighters[id].secret:
            veiled[id] = replace(veiled.get(id, fighters[id]), secret=True)
    return replace(lineup, fighters=fighters | veiled) if veiled else lineup


def _reveals_after(events: Sequence[ev.AnyEvent], place: int) -> Iterator[ev.AnyEvent]:
    while (place := place + 1) < len(events) and type(events[place]) is ev.Revealed:
        yield events[place]


def veiled_cause(cause: str, name: str, gives: tuple[str, ...]) -> str:
    """Enough of an effect's cause to word it, since its name is a state only if it has some other cause."""
    if cause.casefold() == name.casefold():
        return cause
    return "something" if cause and gives else ""
