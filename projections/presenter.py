"""Building a fight's status for one seat."""

from collections.abc import Mapping

from roundlog.events import vocabulary as ev
from roundlog.projections.cards import Cards
from roundlog.projections.combat import Combat, Combatant
from roundlog.projections.descriptions import Card, Reminder
from roundlog.projections.narration import questions
from roundlog.projections.open_prompts import open_prompts
from roundlog.projections.record import Record, prompt_id
from roundlog.projections.sight import Seat, Sight
from roundlog.projections.status import OUT_OF_TURN, FighterStatus, Lists, Offer, Parameter, Prompt, Status


class Describer:
    """What a rule system adds to a status. This one adds nothing, so it shows what the log alone holds."""

    def __init__(self) -> None:
        self.cards = Cards(self.card)

    def options(self, prompt: ev.Prompted, sight: Sight, lists: Lists) -> tuple[Offer, ...]:
        """It adds to `lists` the lists of fighters that they name."""
        return tuple(map(Offer, prompt.options))

    def is_sealed(self, prompt: ev.Prompted, combat: Combat) -> bool:
        return False

    def roll(self, prompt: ev.Prompted, combat: Combat) -> questions.RollTerms:
        return questions.RollTerms()

    def out_of_turn(self, sight: Sight, lists: Lists) -> Mapping[str, tuple[Offer, ...]]:
        """What each of a viewer's fighters may send unasked."""
        return {}

    def card(self, fighter: str, combat: Combat) -> Card:
        return Card()

    def reminders(self, combat: Combat) -> tuple[Reminder, ...]:
        return ()

    def to_come(self, combat: Combat) -> tuple[str, ...]:
        """Those who are known to have the next turns, in order."""
        return combat.to_come


class Presenter:
    """Builds one seat's statuses of a fight, reusing whatever has not changed since the last."""

    def __init__(self, fight: str, seat: Seat, describer: Describer | None = None) -> None:
        self._fight = fight
        self._seat = seat
        self._describer = describer or Describer()
        self._fighters: dict[str, tuple[Combatant, FighterStatus]] = {}
        self._prompts: dict[int, tuple[Prompt, set[str]]] = {}  # each with the lists that it names
        self._lists: Lists = {}
        self._basis = 0, 0  # what those prompts were worded from

    def status(self, record: Record, combat: Combat, *, may_undo: bool = False) -> Status:
        """`may_undo` is for a player, whose right to undo hangs on who sent the latest entry."""
        # A question may quote the attack that it answers, which can be rolled while its prompt is open.
        attack = combat.attacks.get(combat.chosen.fighter if combat.chosen else combat.turn or "")
        if (basis := (record.options_changed, attack.roll if attack else 0)) != self._basis:
            self._prompts, self._lists, self._basis = {}, {}, basis
        sight, opened = Sight(self._seat, combat), combat.opened
        fighters, order = list(combat.fighters.values()), combat.order
        turn = None if combat.phase == "ended" else combat.turn
        to_come = () if combat.phase == "ended" else self._describer.to_come(combat)
        prompts, disputes = open_prompts(combat), record.open_disputes
        waiting = [prompt.fighter for prompt in prompts]
        if not sight.sees_all:
            fighters = [fighter for fighter in fighters if not fighter.hidden or sight.knows(fighter.id)]
            if len(fighters) < len(combat.fighters):
                order, waiting = tuple(filter(sight.knows, order)), list(filter(sight.knows, waiting))
                turn = turn if turn and sight.knows(turn) else None
            prompts = [prompt for prompt in prompts if sight.plays(prompt.fighter)]
            disputes = disputes and tuple([sight.dispute(d) for d in disputes if sight.knows(d.fighter)])
        described = self._prompts
        self._prompts = {p.prompt: described.get(p.prompt) or self._prompt(p, record, sight) for p in prompts}
        lists: Lists = {}
        unasked = self._describer.out_of_turn(sight, lists)
        if prompts:
            in_use = {key for _, named in self._prompts.values() for key in named}
            lists = {key: ids for key, ids in self._lists.items() if key in in_use} | lists
        shown = self._fighters.get
        return Status(
            fight=self._fight,
            title=opened.title,
            campaign=opened.campaign,
            rules=opened.rules,
            entry=record.seq,
            round=combat.round,
            phase=combat.phase,
            winner=sight.side(combat.winner),
            seconds=opened.round_seconds and opened.round_seconds * max(combat.round - 1, 0),
            order=order,
            turn=turn,
            fighters=tuple(
                [
                    old[1] if (old := shown(f.id)) and old[0] is f else self._fighter(f, sight)
                    for f in fighters
                ]
            ),
            prompts=tuple([asked for asked, _ in self._prompts.values()]),
            waiting=tuple(dict.fromkeys(waiting)),
            lists=lists,
            disputes=disputes,
            carrying=bool(combat.carry),
            can_undo=record.head > 1 and (sight.sees_all or may_undo),
            can_redo=bool(record.redo) and sight.sees_all,
            sealed=tuple([d.fighter for d in combat.sealed if d.prompt and sight.plays(d.fighter)]),
            out_of_turn=tuple(
                [
                    Prompt(OUT_OF_TURN, id, "decision", "out of turn", offers, ())
                    for id, offers in unasked.items()
                ]
            ),
            reminders=() if combat.phase == "ended" else self._reminders(sight),
            next=next(filter(sight.knows, to_come), None),
        )

    def _prompt(self, prompt: ev.Prompted, record: Record, sight: Sight) -> tuple[Prompt, set[str]]:
        describer, terms, options = self._describer, questions.RollTerms(), tuple[Offer, ...]()
        if prompt.dice:
            terms = describer.roll(prompt, sight.combat)
            question = questions.roll(prompt, sight, terms)
        else:
            options = describer.options(prompt, sight, self._lists)
            question = questions.decision(prompt, sight, [each.name for each in options], _bounds(options))
        title, detail = questions.headed(prompt, sight, terms)
        shown = Prompt(
            id=prompt_id(record, prompt.prompt),
            fighter=prompt.fighter,
            kind="roll" if prompt.dice else "decision",
            purpose=prompt.purpose,
            options=options,
            dice=prompt.dice,
            context=sight.context(prompt.context),
            question=question,
            title=title,
            detail=detail,
            sealed=not prompt.dice and describer.is_sealed(prompt, sight.combat),
            takes_total=terms.takes_total,
            has_natural=terms.has_natural,
        )
        return shown, {param.among for offer in options for param in offer.params if param.among}

    def _fighter(self, fighter: Combatant, sight: Sight) -> FighterStatus:
        shown, holds = self._describer.cards.of(fighter, sight)
        if holds:
            self._fighters[fighter.id] = fighter, shown
        return shown

    def _reminders(self, sight: Sight) -> tuple[Reminder, ...]:
        reminders = self._describer.reminders(sight.combat)
        return reminders and tuple([each for each in reminders if _is_shown(each, sight)])


def _is_shown(reminder: Reminder, sight: Sight) -> bool:
    if reminder.fighter is None:
        return sight.sees_all or reminder.public
    return sight.plays(reminder.fighter) or (reminder.public and sight.knows(reminder.fighter))


def _bounds(options: tuple[Offer, ...]) -> questions.Bounds | None:
    match options:
        case [Offer(params=[Parameter(name, "number", min=int(least), max=int(most))])]:
            return questions.Bounds(name, least, most)
    return None
