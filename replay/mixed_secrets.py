"""Before there were two secrets, one made a fight's hidden rolls as well as its open ones."""

from collections.abc import Iterable

from roundlog.core.dice.drawing import TWO_SECRETS_SINCE
from roundlog.events import vocabulary as ev
from roundlog.projections.onlooker import Onlooker
from roundlog.replay.timeline import Frame


class MixedSecrets:
    """The commitments to such secrets, gathered from a fight's entries in order."""

    def __init__(self) -> None:
        self.commitments: set[str] = set()
        self._latest = ""

    def note(self, frame: Frame) -> None:
        if frame.entry.format >= TWO_SECRETS_SINCE:
            return
        events = frame.entry.events
        for event, seen in zip(events, Onlooker(frame.after.combat).each(events, frame.before), strict=True):
            if isinstance(event, ev.EpochOpened):
                self._latest = event.commitment
            elif isinstance(event, ev.Rolled) and event.draw is not None and not event.carried:
                self.commitments |= set() if isinstance(seen, ev.Rolled) and seen.faces else {self._latest}


def mixed_secrets(frames: Iterable[Frame]) -> set[str]:
    mixed = MixedSecrets()
    for frame in frames:
        if frame.entry.format >= TWO_SECRETS_SINCE:
            break
        mixed.note(frame)
    return mixed.commitments
