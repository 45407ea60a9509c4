"""Asking a fight's rule system how things are shown.

A status must be readable even if the rule system is gone or broken, which the next command will say. So
whatever it refuses to describe is shown as the log alone has it.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache

from roundlog.core.referee import Referee
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal
from roundlog.loading import systems
from roundlog.projections.combat import Combat
from roundlog.projections.descriptions import Card, Reminder
from roundlog.projections.narration.questions import RollTerms
from roundlog.projections.presenter import Describer
from roundlog.projections.sight import Sight
from roundlog.projections.status import Lists, Offer


class CardDescriber(Describer):
    """For a look at the past, in which fighters have their cards and options have their names alone."""

    def __init__(self, referee: Callable[[], Referee]) -> None:
        super().__init__()
        self._referee = referee

    @staticmethod
    def of(opened: ev.FightOpened) -> "CardDescriber":
        """With a referee of its own, so that it needs no lock."""
        return CardDescriber(cache(lambda: Referee(systems.load(opened.rules), opened)))

    def card(self, fighter: str, combat: Combat) -> Card:
        with suppress(Refusal):
            return self._referee().ask(combat, lambda scene: scene.rules.card(scene.fighter(fighter)))
        return super().card(fighter, combat)

    def to_come(self, combat: Combat) -> tuple[str, ...]:
        """Where a round goes round, the order does not tell, and the turns left may be a secret."""
        with suppress(Refusal):
            if self._referee().goes_round:
                return ()
        return super().to_come(combat)


class LiveDescriber(CardDescriber):
    """For a state that is being played."""

    _reminded: tuple[Combat | None, tuple[Reminder, ...]] = None, ()  # every seat asks about the same state

    def options(self, prompt: ev.Prompted, sight: Sight, lists: Lists) -> tuple[Offer, ...]:
        with suppress(Refusal):
            return self._referee().describe(prompt, sight, lists)
        return super().options(prompt, sight, lists)

    def is_sealed(self, prompt: ev.Prompted, combat: Combat) -> bool:
        with suppress(Refusal):
            return self._referee().is_sealed(prompt, combat)
        return super().is_sealed(prompt, combat)

    def roll(self, prompt: ev.Prompted, combat: Combat) -> RollTerms:
        with suppress(Refusal):
            return self._referee().describe_roll(prompt, combat)
        return super().roll(prompt, combat)

    def out_of_turn(self, sight: Sight, lists: Lists) -> Mapping[str, tuple[Offer, ...]]:
        with suppress(Refusal):
            return self._referee().describe_out_of_turn(sight, lists) if sight.combat.prompts else {}
        return super().out_of_turn(sight, lists)

    def reminders(self, combat: Combat) -> tuple[Reminder, ...]:
        if self._reminded[0] is not combat:
            self._reminded = combat, super().reminders(combat)
            with suppress(Refusal):
                self._reminded = combat, self._referee().ask(combat, lambda s: tuple(s.rules.reminders()))
        return self._reminded[1]
