"""Actions out of turn. Nobody is asked for one, so an unused one holds up nobody.

A person sends one while a prompt is open, which comes back afterwards. The tactics are offered theirs
after each turn.
"""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from roundlog.core.kit import Next, Option, OutOfTurn, Step, Together
from roundlog.core.kit.options import offered
from roundlog.core.referee import offers
from roundlog.core.referee.actions import action_now
from roundlog.core.referee.agenda import in_order, is_for_the_fallen
from roundlog.core.referee.questions import involved
from roundlog.core.referee.ticks import costing_the_turn
from roundlog.core.referee.turns import overrides
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.commands import Value
from roundlog.projections.combat import Combatant
from roundlog.projections.sight import Sight
from roundlog.projections.status import Lists, Offer

if TYPE_CHECKING:
    from roundlog.core.referee.procedure import Procedure


class FreshAttack(Step, frozen=True):
    """From here a step of any phase of a turn can follow."""

    phase = "attack"

    def play(self, rules: Any) -> None:
        return None


class BackToPrompt(Step, frozen=True):
    """After an action out of turn. The steps of those `up` before it are off if they have fallen."""

    was_in: ev.Phase
    up: tuple[str, ...]
    by: str = ""


class OfferOutOfTurn(Step, frozen=True):
    """To each on automatic, from a place in file order."""

    place: int = 0


class _Described(Struct):
    """One state of a fighter, and what they may do out of turn."""

    of: Combatant
    menus: offers.Menus = {}
    for_the_gm: tuple[Offer, ...] | None = None
    lists: set[str] = set()  # those that the GM's offers name


class Reactions:
    def __init__(self, procedure: "Procedure") -> None:
        self._procedure = procedure
        self.scene = procedure.scene
        self.exist = overrides(procedure.rules, "out_of_turn")
        self._described: dict[str, _Described] = {}

    def may_cut_in(self) -> bool:
        combat = self.scene.combat
        if not (self.exist and combat.prompts and combat.phase in ("attack", "defend", "damage")):
            return False
        return not combat.sealed and all(
            p.purpose and not is_aside(p.action) for p in combat.prompts.values()
        )

    def options(self, id: str) -> dict[str, Option]:
        scene = self.scene
        if scene.combat.fighters[id].status != "up" or costing_the_turn(scene, id) or scene.is_decided():
            return {}
        return offered(scene.rules.out_of_turn(scene.fighter(id)))

    def describe(self, sight: Sight, lists: Lists) -> dict[str, tuple[Offer, ...]]:
        """The options of each of a viewer's fighters who has any."""
        if self.scene.is_decided():
            return {}
        fighters, found = sight.combat.fighters, {}
        for id in fighters if sight.sees_all else filter(sight.plays, fighters):
            known = self._described.get(id)
            if known is None or known.of is not fighters[id] or id == sight.combat.turn:
                known = self._afresh(fighters[id])
            own = known.for_the_gm if sight.sees_all else None
            # The GM has a whole crowd, of whom a command changes few. The first to name a list fills it in.
            if own is None or not lists.keys() >= known.lists:
                own = offers.describe(self.options(id), sight, lists, known.menus)
                if sight.sees_all:
                    known.for_the_gm = own
                    known.lists = {param.among for offer in own for param in offer.params if param.among}
            if own:
                found[id] = own
        return found

    def _afresh(self, fighter: Combatant) -> _Described:
        scene, described = self.scene, _Described(fighter)
        if fighter.id != scene.combat.turn and scene.rules.reacts_alone(scene.fighter(fighter.id)):
            self._described[fighter.id] = described
        return described

    def cut_in(
        self, id: str, option: Option, values: dict[str, Value], old: ev.Decided | None = None
    ) -> None:
        procedure, scene, agenda = self._procedure, self.scene, self._procedure.agenda
        prompts = list(scene.combat.prompts.values())
        agenda.queue(Together([procedure.question_at(prompt) for prompt in prompts]))
        up = dict.fromkeys(each.id for step in agenda.steps() for each in involved(step) if each.up)
        agenda.queue(BackToPrompt(scene.combat.phase, tuple(up), id))
        for prompt in prompts:
            scene.emit(ev.PromptWithdrawn(prompt.prompt))
        decision, first = OutOfTurn(scene.fighter(id)), prompts[0]
        following = procedure.decisions.decide(
            decision, option, values, first.action, old=old, interrupts=first.purpose
        )
        agenda.queue(_afresh(following))

    def go_back(self, back: BackToPrompt) -> None:
        procedure, scene = self._procedure, self.scene
        fell = {id for id in back.up if not scene.fighter(id).up}
        procedure.agenda.keep(lambda step: fell.isdisjoint(each.id for each in involved(step)))
        if scene.is_decided():
            procedure.agenda.keep(is_for_the_fallen)
            return
        phases: tuple[ev.Phase, ...] = ("attack", back.was_in) if scene.combat.phase != back.was_in else ()
        for phase in phases:
            if phase != scene.combat.phase:
                procedure.reach(phase)

    def offer_to_tactics(self, offer: OfferOutOfTurn) -> Next:
        combat, decisions = self.scene.combat, self._procedure.decisions
        for place, fighter in enumerate(list(combat.fighters.values())[offer.place :], offer.place + 1):
            if not fighter.auto or fighter.id == combat.turn:
                continue
            chooser = self.scene.fighter(fighter.id)
            if self.scene.rules.may_cut_in(chooser) and (options := self.options(fighter.id)):
                following = decisions.offer(OutOfTurn(chooser), options, action_now(combat, closing=True))
                if following is not None:
                    return *_afresh(following), OfferOutOfTurn(place)
        return None


def _afresh(following: Next) -> list[Step | Together]:
    steps = in_order(following)
    return [FreshAttack(), *steps] if steps else []
