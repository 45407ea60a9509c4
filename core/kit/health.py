"""Damage or healing on its way to a fighter."""

from typing import Any

from msgspec import Struct


class HpChange(Struct, frozen=True):
    """What `Rules.change_hp` is given. Use `msgspec.structs.replace` to pass on another."""

    amount: int  # never negative
    healing: bool = False
    by: Any = None  # the fighter who gets the credit
    kind: str = ""  # of damage
    working: str = ""
    tags: tuple[str, ...] = ()  # whatever else the rule system said of it, such as "critical"
    lowest_hp: int | None = None  # for this damage alone, in place of the rule system's
