"""A Chimera fighter."""

from msgspec import Struct

from roundlog.core.kit import Fact, Fighter
from roundlog.core.rulesets.chimera.sheet import Sheet


class SideRolls(Struct, frozen=True):
    """A side's initiative this round: its roll, then any that broke ties."""

    side: str
    totals: tuple[int, ...]


class Character(Fighter[Sheet]):
    rolled_for: Fact[SideRolls | None] = Fact(None)
