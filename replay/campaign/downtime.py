"""Rests and the GM's words between fights, played by the referee as if a fight had just ended."""

import secrets
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from roundlog.core.dice.notation import as_shown
from roundlog.core.kit.facts import facts_of
from roundlog.core.language.names import keyword
from roundlog.core.referee import Referee
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.campaign import DowntimePlayed, Enrolled, Rest, State
from roundlog.events.refusal import Refusal, impossible
from roundlog.projections.campaign.state import Member
from roundlog.projections.combat import Combat, fold
from roundlog.projections.sight import GM, Sight
from roundlog.replay.campaign.aftermath import arriving

WORDS = ("heal", "hurt", "revive", "kill", "stabilise", "edit", "condition", "clear")
SIDE = "party"


def joining(member: Member, dice: cmd.DiceMode) -> ev.FighterJoined:
    """A character as a fighter, in a fight whose dice are these."""
    who = member.enrolled
    fighter = ev.FighterJoined(
        member.id, member.name, who.side, 0, 0, {}, who.dice or dice, who.hidden, who.secret, who.auto
    )
    return arriving(replace(fighter, origin=ev.Origin("", 0, character=member.id)), member.state)


def camp(rules: AnyRules, members: Iterable[Member], effects: Mapping[str, dict[str, object]]) -> Combat:
    """All on one side, so that nothing starts a round, and on automatic, so that nobody is asked."""
    opened = ev.FightOpened(
        "", "", rules.name, rules.version, round_seconds=rules.round_seconds, effects=dict(effects)
    )
    fighters = [replace(joining(member, "engine"), side=SIDE, dice="engine", auto=True) for member in members]
    return fold(Combat(opened, phase="ended"), fighters)


def stocked(rules: AnyRules, recruit: Enrolled) -> State:
    """Unhurt and with all their supplies, which a rest or a word may need before any fight has set them."""
    full = recruit.state.max_hp
    alone = camp(rules, [Member(recruit, recruit.name, State(full, full, recruit.state.sheet))], {})
    return _state(rules, Referee(rules, alone.opened).take_stock(alone, _Dice(())), recruit.character)


def tend(
    rules: AnyRules, before: Combat, deed: Rest | cmd.Word, faces: Sequence[int] | None
) -> DowntimePlayed:
    """A rest is for everyone there. Without `faces` from the table, the engine rolls."""
    referee, dice = Referee(rules, before.opened), _Dice(faces)
    if isinstance(deed, Rest):
        rest, word, (events, after) = deed, None, referee.rest(deed, before, dice)
    else:
        command, events, after = referee.speak(deed, GM.name, 1, Sight(GM, before), dice, 0)
        assert isinstance(command, cmd.Word)
        rest, word = None, command
    dice.check_all_used()
    if after.prompts:
        raise impossible("That needs a choice that only a fight can ask.", "Do it in a fight.")
    states = {id: _state(rules, after, id) for id in before.fighters}
    if not isinstance(word, cmd.Condition):
        states = {id: _without_the_fleeting(rules, before, id, state) for id, state in states.items()}
    rolls = [event for event in events if isinstance(event, ev.Rolled)]
    return DowntimePlayed(
        {id: state for id, state in states.items() if rest or state != _state(rules, before, id)},
        rest,
        word,
        tuple(replace(roll, source="engine" if faces is None else "table", draw=None) for roll in rolls),
    )


def _state(rules: AnyRules, combat: Combat, id: str) -> State:
    one, known = combat.fighters[id], facts_of(rules.fighter_type)
    facts = {name: value for name, value in one.facts.items() if name in known and known[name].lasting}
    conditions = tuple(
        replace(
            each,
            source=each.source if each.data else None,
            ticked=None,
            lasting=each.lasting or not each.turns,
        )
        for each in one.effects
    )
    if any(each.until_turn or (each.until_round and not each.lasting) for each in one.effects):
        hint = "Give it `turns=`, which count from the next fight; or an hour or more; or no end."
        raise impossible("There are no rounds between fights.", hint)
    return State(one.hp, one.max_hp, one.sheet, one.status, facts, conditions, one.own_modifiers)


def _without_the_fleeting(rules: AnyRules, before: Combat, id: str, state: State) -> State:
    """What would not outlast a fight, such as falling prone, does not outlast a wound between fights."""
    had = {condition.name for condition in before.fighters[id].conditions}
    lasting = [
        each for each in state.conditions if each.name in had or keyword(each.name) not in rules.fleeting
    ]
    return replace(state, conditions=tuple(lasting))


class _Dice:
    def __init__(self, faces: Sequence[int] | None) -> None:
        self._faces = None if faces is None else list(faces)

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        return tuple(map(self._face, dice)), 0

    def _face(self, sides: int) -> int:
        if self._faces is None:
            return secrets.randbelow(sides) + 1
        if not self._faces:
            raise _bad_faces(f"That needs another face of a d{sides}.")
        return as_shown([sides], [self._faces.pop(0)])[0]

    def check_all_used(self) -> None:
        if self._faces:
            raise _bad_faces("That is more faces than there are dice to roll.")


def _bad_faces(message: str) -> Refusal:
    return Refusal("impossible_face", message, "Give one face for each die, or none for the engine to roll.")
