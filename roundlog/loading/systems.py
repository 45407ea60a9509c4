"""Finding rule systems through their entry points."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from roundlog.core.kit import Fields, Rules, Step
from roundlog.core.kit.steps import Question
from roundlog.core.language.names import did_you_mean, find_keyword, listed
from roundlog.core.sheets.lineup import AnyRules
from roundlog.core.sheets.shapes import shape_of
from roundlog.events.refusal import Refusal, quoted

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "roundlog.rules"

_STEP_PHASES = ("initiative", "attack", "defend", "damage")  # the loop of the round enters the others
_lent: dict[str, AnyRules] = {}


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # here, because it takes longer than most commands do

    # The built-in ones come last, so that no plugin can take one of their names.
    found = sorted(entry_points(group=GROUP), key=lambda point: point.module.startswith("roundlog."))
    return {point.name: point for point in found}


def installed() -> list[str]:
    """Every rule system's name, whether or not it loads."""
    return sorted(_entry_points())


@contextmanager
def lent(rules: AnyRules) -> Iterator[None]:
    """Have a class stand in for any installed system of its name, so that it can be tested uninstalled."""
    _check(rules, rules.name)
    _lent[rules.name] = rules
    try:
        yield
    finally:
        del _lent[rules.name]


def load(typed: str) -> AnyRules:
    if typed in _lent:
        return _lent[typed]
    name = typed if _is_built_in(typed) else find_keyword(typed, _entry_points())
    if name is None:
        hint = f"{did_you_mean(typed, installed())}Use {listed(installed())}, or install its package."
        raise Refusal("unknown_rules", f"No rule system called {quoted(typed)} is installed.", hint)
    return _checked(name)


@cache
def _checked(name: str) -> AnyRules:
    try:
        rules = _built_in(name) if _is_built_in(name) else _entry_points()[name].load()
        _check(rules, name)
    except (Exception, SystemExit) as error:
        raise Refusal(
            "broken_rules",
            f"The rule system {name} does not load: {type(error).__name__}: {error}",
            "Mend, reinstall or remove its package. Its fights can still be replayed.",
        ) from error
    sound: AnyRules = rules
    return sound


def _is_built_in(name: str) -> bool:
    """These have entry points too, but can be loaded without reading any."""
    return name.isalnum() and name.isascii() and find_spec(f"roundlog.core.rulesets.{name}") is not None


def _built_in(name: str) -> Any:
    package = import_module(f"roundlog.core.rulesets.{name}")
    return getattr(package, package.__all__[0])


def _check(rules: object, name: str) -> None:
    if not (isinstance(rules, type) and issubclass(rules, Rules)):
        raise TypeError("its entry point is not a subclass of roundlog.kit.Rules")
    for needed in ("name", "steps", "fighter_type"):
        if not hasattr(rules, needed):
            raise TypeError(f"it has no {needed}")
    if rules.name != name:
        raise ValueError(f"it calls itself {rules.name}")
    for kind in (rules.fighter_type.sheet_type, rules.options_type, rules.setup_type):
        if not issubclass(kind, Fields):
            raise TypeError(f"{kind.__name__} is not a subclass of roundlog.kit.Fields")
        shape_of(kind)  # fails now, not in mid-fight, if an annotation cannot be resolved
    for step in rules.steps:
        if not issubclass(step, Step):
            raise TypeError(f"{step.__name__} is not a subclass of roundlog.kit.Step")
        if isinstance(step.phase, str) and step.phase not in _STEP_PHASES:
            raise TypeError(f"{step.__name__}'s phase must be {listed(_STEP_PHASES)}")
        if issubclass(step, Question) and (step.__struct_fields__[:1] != ("fighter",) or not step.purpose):
            raise TypeError(f"{step.__name__} needs `fighter` as its first field, and a `purpose`")
