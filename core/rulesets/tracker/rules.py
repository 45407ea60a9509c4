"""A round in the tracker."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from roundlog.core.kit import (
    Card,
    Choice,
    Decision,
    Figure,
    MenuItem,
    Next,
    Number,
    Option,
    Rules,
    Together,
)
from roundlog.core.rulesets.tracker.order import Initiative, LineUp, TakePlace
from roundlog.core.rulesets.tracker.sheet import HouseRules, Tracked
from roundlog.core.rulesets.tracker.turn import Damage, Healing, Resolve, Turn, deeds

_ANY_INITIATIVE = Number(-1000, 1000)


class Tracker(Rules[Tracked, HouseRules]):
    """Any game: it keeps the order, HP and effects, and the table says what hits and for how much."""

    name = "tracker"
    steps = (Initiative, LineUp, TakePlace, Turn, Resolve, Damage, Healing)
    passing = ("end", "pass")
    standing = ("end",)
    has_tactics = False

    @property
    def lowest_hp(self) -> int | None:  # type: ignore[override]  # it is a house rule here
        return None if self.options.below_zero else 0

    def initiative(self) -> Next:
        rolling = [f for f in self.order if f.initiative is None or self.options.initiative_each_round]
        return Together(list(map(Initiative, rolling))), LineUp()

    def joined(self, fighter: Tracked) -> Next:
        return Initiative(fighter), TakePlace(fighter)

    def next_turn(self) -> Next:
        fighter = self.next_up()
        return Turn(fighter) if fighter else None

    def out_of_turn(self, fighter: Tracked) -> Iterable[Option]:
        """Every game has its reactions and free blows."""
        return () if fighter is self.whose_turn else deeds(fighter)

    def reacts_alone(self, fighter: Tracked) -> bool:
        return True

    def may_cut_in(self, fighter: Tracked) -> bool:
        return False

    def gm_words(self, fighter: Tracked) -> Iterator[Option]:
        def place(initiative: int) -> Next:
            fighter.initiative = initiative
            return TakePlace(fighter)

        word = Option("initiative", place, "is on initiative {initiative}", initiative=_ANY_INITIATIVE)
        yield word.shown(partial(MenuItem, "Move a fighter in the order, for the rest of the fight."))

    def card(self, fighter: Tracked) -> Card:
        ac = fighter.sheet.ac
        return Card(defence=None if ac is None else Figure("AC", str(ac)), initiative=fighter.initiative)

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return Choice("end")
