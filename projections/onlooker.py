"""One view that serves every seat to which a moment looks the same."""

from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.sight import Seat, Sight


class Onlooker(Sight):
    """A spectator's sight, which notes where playing a fighter would have made a difference.

    Whatever is built with it is just what a player of none of the `asked_about` fighters would be shown.
    """

    def __init__(self, combat: Combat) -> None:
        super().__init__(Seat("", "spectator"), combat)
        self.asked_about: set[str] = set()
        self._withheld: list[ev.Disputed] = []  # each looks otherwise to its sender

    def has_sent(self, dispute: ev.Disputed) -> bool:
        self._withheld.append(dispute)
        return False

    def plays(self, fighter: str) -> bool:
        self.asked_about.add(fighter)
        found = self.combat.fighters.get(fighter)
        return bool(found and found.summoner and self.plays(found.summoner))

    def at(self, combat: Combat) -> "Onlooker":
        """The same onlooker, before another state."""
        other = Onlooker(combat)
        other.asked_about, other._withheld = self.asked_about, self._withheld
        return other

    def stands_for(self, seat: Seat) -> bool:
        is_a_sender = self._withheld and any(map(Sight(seat, self.combat).has_sent, self._withheld))
        return seat.role != "gm" and self.asked_about.isdisjoint(seat.plays) and not is_a_sender
