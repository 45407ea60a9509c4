"""Editions of the kit: how `Rules` gains a hook without taking a released plugin's helper for it."""

from types import MethodType
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from roundlog.core.kit.rules import Rules

R = TypeVar("R", bound="Rules[Any, Any] | type[Rules[Any, Any]]")

_SECOND_EDITION = (
    *("turn_started", "turn_ended", "out_of_turn", "may_cut_in", "_reacts_alone", "settle_the_fallen"),
    *("change_hp", "is_immune", "condition_added", "condition_ended", "rest"),
    *("passing", "common_moves", "keep_place", "fleeting", "lowest_hp", "damage_kinds", "modifier_tags"),
    *("known_effects", "shared_initiative", "short_rests", "party_defaults"),
)


class _FirstEdition:
    def __init__(self, rules: object) -> None:
        self.__rules = rules
        for name, default in _defaults().items():
            setattr(self, name, MethodType(default, self) if callable(default) else default)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__rules, name)


def heeded(rules: R) -> R:
    """A rule system, or its class, as the engine reads it: what came after its edition is at its default."""
    return rules if rules._edition > 1 else cast(R, _FirstEdition(rules))


def unheeded(rules: "type[Rules[Any, Any]]") -> list[str]:
    """Its members that would be hooks or settings in a later edition."""
    later = _defaults() if rules._edition == 1 else {}
    return [name for name, default in later.items() if getattr(rules, name) is not default]


def _defaults() -> dict[str, Any]:
    from roundlog.core.kit.rules import Rules  # here, because it needs a scene, which needs this module

    return {name: getattr(Rules, name) for name in _SECOND_EDITION}
