"""What to call an entry on an Undo or a Redo button."""

from itertools import dropwhile, takewhile

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.projections.story import rulings
from roundlog.projections.story.blows import BlowView
from roundlog.projections.story.history import BlowHistory


def label_of(history: BlowHistory, seq: int, view: BlowView) -> str:
    """Such as `Brenna's hit`, or `Brenna's damage` if that is all of the blow that the entry holds."""
    played = history.played(seq)
    sight, seen = view.seen(played)
    if ruled := next((event for event in seen if type(event) is ev.Ruled), None):
        return rulings.called(ruled, sight.name)
    if played.entry.onto != played.entry.back:
        return "the step back"
    said = next((event for event in seen if isinstance(event, ev.Input)), None)
    if said is None:
        return "the last step"
    _, *after = dropwhile(lambda event: event is not said, seen)
    own = takewhile(lambda event: not _is_later_play(event), after)
    if attacks := [event for event in own if type(event) is ev.AttackResolved]:
        attacker = attacks[0].attacker
        if getattr(said, "fighter", None) == attacker:
            hit = any(each.hit for each in attacks if each.attacker == attacker)
            return f"{sight.name(attacker)}'s {'hit' if hit else 'miss'}"
    return rulings.input_called(said, sight.name)


def _is_later_play(event: object) -> bool:
    """An answer may set off the tactics, or the play that a ruling was holding."""
    return (type(event) is ev.Decided and event.purpose == purposes.TURN) or type(event) is ev.RoundStarted
