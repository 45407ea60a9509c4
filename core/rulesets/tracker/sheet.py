"""What a fight file holds for the tracker, and what it remembers of a fighter."""

from typing import TYPE_CHECKING, Annotated

from roundlog.core.kit import DiceText, Fact, Fields, Fighter, described

if TYPE_CHECKING:
    from roundlog.core.rulesets.tracker.rules import Tracker


class Sheet(Fields, frozen=True):
    initiative: Annotated[int, described("Added to the initiative roll.", 2)] = 0
    ac: Annotated[int | None, described("The number to hit. It is shown, and never applied.", 15)] = None
    notes: Annotated[str, described("Anything to keep in sight on their turn.", "Longsword +5, 1d8+3")] = ""


class HouseRules(Fields, frozen=True):
    initiative_die: Annotated[DiceText, described("What everyone rolls for initiative.", "1d10")] = "1d20"
    initiative_each_round: Annotated[bool, described("Initiative is rolled again for every round.")] = False
    lowest_first: Annotated[bool, described("The lowest initiative goes first.")] = False
    below_zero: Annotated[bool, described("HP can fall below 0.")] = False


class Tracked(Fighter[Sheet]):
    rules: "Tracker"

    initiative: Fact[int | None] = Fact(None)
