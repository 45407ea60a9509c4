"""Which tactic answers for each side: the rule system's own, the random one, or a user's."""

import runpy
from collections.abc import Callable, Collection, Mapping
from pkgutil import resolve_name
from random import Random

from roundlog.core.kit import Choice, Decision, Option, Tactic
from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.core.simulation import at_random, check_legal
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.companions import refuse_log

OwnTactic = Callable[[Decision, Mapping[str, Option]], Choice | None]
Named = OwnTactic | str
# One tactic for everyone, or one for each side named. The key "*" stands for the sides that are not.
Tactics = Named | Mapping[str, Named] | None
OTHERS = "*"

_FORMS = "Use built-in, random, MODULE:FUNCTION or FILE.py:FUNCTION."


def by_side(tactics: Tactics, sides: Collection[str]) -> dict[str, Named]:
    """Keyed by each side as the fight spells it."""
    if not isinstance(tactics, Mapping):
        return {} if tactics is None else {OTHERS: tactics}
    spelt = {slug(side): side for side in sides}
    for side in tactics:
        if side != OTHERS and slug(side) not in spelt:
            hint = f"{did_you_mean(side, sides)}The sides are {listed(sides, 'and')}."
            raise Refusal("bad_tactic", f"There is no side {quoted(side)}.", hint)
    return {side if side == OTHERS else spelt[slug(side)]: tactic for side, tactic in tactics.items()}


class TacticsBySide:
    """A tactic that hands each decision to the tactic of the side that is asked."""

    def __init__(self, tactics: Mapping[str, Named]) -> None:
        self._tactics = {side: self._load(tactic) for side, tactic in tactics.items()}
        self._others = self._tactics.get(OTHERS, _built_in)
        self._chance = Random()
        self.is_needed = bool(tactics)

    def begin(self, seed: int) -> None:
        """Start a fight. Random answers have their own source, so that they draw nothing from its dice."""
        if self.is_needed:
            self._chance.seed(seed)

    def __call__(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return self._tactics.get(decision.fighter.side, self._others)(decision, options)

    def _load(self, tactic: Named) -> Tactic:
        if tactic == "built-in":
            return _built_in
        if tactic == "random":
            return lambda decision, options: at_random(options, self._chance)
        if isinstance(tactic, str):
            return _answerable(_imported(tactic), tactic)
        return _answerable(tactic, getattr(tactic, "__name__", repr(tactic)))


def _built_in(decision: Decision, options: Mapping[str, Option]) -> Choice:
    choice: Choice = decision.fighter.rules.tactic(decision, options)
    return choice


def _imported(name: str) -> Tactic:
    place, _, function = name.rpartition(":")
    if not place or not function:
        raise Refusal("bad_tactic", f"{quoted(name)} does not name a tactic.", _FORMS)
    refuse_log(place)
    try:
        found: Tactic | None = (
            runpy.run_path(place).get(function) if place.endswith(".py") else resolve_name(name)
        )
    except (Exception, SystemExit) as error:
        message = f"The tactic {quoted(name)} does not load: {type(error).__name__}: {error}"
        raise Refusal("bad_tactic", message, _FORMS) from error
    if not callable(found):
        raise Refusal("bad_tactic", f"{quoted(place)} has no function {quoted(function)}.", _FORMS)
    return found


def _answerable(tactic: OwnTactic, name: str) -> Tactic:
    """A user's tactic, blamed for its own faults. By giving None it defers to the built-in one."""

    def choose(decision: Decision, options: Mapping[str, Option]) -> Choice:
        try:
            choice = tactic(decision, options)
            if choice is None:
                return _built_in(decision, options)
            check_legal(choice, decision, options)
        except Exception as error:
            cause = error.message if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
            message = (
                f"The tactic {quoted(name)} failed on {decision.fighter.name}'s {decision.purpose}: {cause}"
            )
            hint = f"It must return None, or a legal Choice of {listed(options, most=30)}."
            raise Refusal("bad_tactic", message, hint) from error
        return choice

    return choose
