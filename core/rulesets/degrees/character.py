"""A fighter under degrees of success."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roundlog.core.kit import Fact, Fighter
from roundlog.core.rulesets.degrees.sheet import Sheet

if TYPE_CHECKING:
    from roundlog.core.rulesets.degrees.rules import Degrees


class Character(Fighter[Sheet]):
    """Rolls that are made together wait here until all of them are in."""

    rules: Degrees

    initiative: Fact[int] = Fact(0)
    attack: Fact[int] = Fact(0)
    defence: Fact[int | None] = Fact(None)
