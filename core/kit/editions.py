"""Editions of the kit: how `Rules` gains a hook without taking a released plugin's helper for it."""

from collections.abc import Collection
from inspect import signature
from types import MethodType, NoneType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from roundlog.core.kit.steps import Question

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
    if rules._edition > 1:
        return []
    names = [name for name, default in _defaults().items() if getattr(rules, name) is not default]
    return names + [f"{step.__name__}.context" for step in _with_own_context(rules)]


def misfits(rules: "type[Rules[Any, Any]]") -> list[str]:
    """Its members that cannot be what their names mean in its edition: helpers left from the one before."""
    if rules._edition == 1:
        return []
    names = [name for name, default in _defaults().items() if not _fits(getattr(rules, name), default)]
    steps = [step for step in _with_own_context(rules) if not _fits(step.context, Question.context)]
    return names + [f"{step.__name__}.context" for step in steps]


def _with_own_context(rules: "type[Rules[Any, Any]]") -> list[type[Question]]:
    return [s for s in rules.steps if issubclass(s, Question) and s.context is not Question.context]


def _fits(member: Any, default: Any) -> bool:
    if member is default:
        return True
    if not callable(default):
        kinds = (int, NoneType) if default is None else bool if isinstance(default, bool) else Collection
        return isinstance(member, kinds) and not isinstance(member, str)
    try:
        signature(member).bind(*signature(default).parameters)
    except TypeError:
        return False
    return True


def _defaults() -> dict[str, Any]:
    from roundlog.core.kit.rules import Rules  # here, because it needs a scene, which needs this module

    return {name: getattr(Rules, name) for name in _SECOND_EDITION}
