"""Rests and the GM's words between fights, played by the referee as if a fight had just ended."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from roundlog.core.dice.drawing import Dice
from roundlog.core.dice.notation import as_shown
from roundlog.core.kit.durations import lasting_facts
from roundlog.core.language.lexicon import Lexicon
from roundlog.core.language.names import keyword
from roundlog.core.referee import Referee
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.campaign import Deed, DowntimePlayed, Enrolled, Rest, State
from roundlog.events.refusal import Refusal, impossible
from roundlog.projections.campaign.state import CampaignState, Member
from roundlog.projections.combat import Combat, fold
from roundlog.projections.sight import GM, Sight
from roundlog.replay.campaign.aftermath import arriving

WORDS = ("heal", "hurt", "revive", "kill", "stabilise", "edit", "condition", "clear", "temp")
SIDE = "party"
_LONER = "recruit"


def joining(member: Member, dice: cmd.DiceMode) -> ev.FighterJoined:
    """A character as a fighter, in a fight whose dice are these."""
    who = member.enrolled
    fighter = ev.FighterJoined(
        member.id, member.name, who.side, 0, 0, {}, who.dice or dice, who.hidden, who.secret, who.auto
    )
    return arriving(replace(fighter, origin=ev.Origin("", 0, character=member.id)), member.state)


def camp(rules: AnyRules, members: Collection[Member], held: CampaignState) -> Combat:
    """The characters as today's rules have them, ready for a rest or a word."""
    combat = _gathered(rules, members, held)
    for member in members:
        if _is_of_earlier_rules(rules, member):
            combat = Referee(rules, combat.opened).reckon(member.id, combat, in_full=True).combat
    return combat


def as_today(rules: AnyRules, member: Member, held: CampaignState) -> State:
    """A character as today's rules have them, which is how they would join a fight."""
    if _is_of_earlier_rules(rules, member):
        return reckoned(rules, member.state, held, in_full=True)
    return member.state


def _is_of_earlier_rules(rules: AnyRules, member: Member) -> bool:
    """Those may have stored them without what now follows from their facts, such as halved full HP."""
    return member.enrolled.version < rules.version and rules.plays(member.enrolled.version)


def _gathered(rules: AnyRules, members: Iterable[Member], held: CampaignState) -> Combat:
    """All on one side, so that nothing starts a round, and on automatic, so that nobody is asked."""
    opened = ev.FightOpened(
        "",
        "",
        rules.name,
        rules.version,
        options=held.house_rules.get(rules.name, {}),
        setup=dict(held.homebrew.get(rules.name, {})),
        round_seconds=rules.round_seconds,
        effects=held.effects,
    )
    fighters = [replace(joining(member, "engine"), side=SIDE, dice="engine", auto=True) for member in members]
    return fold(Combat(opened, phase="ended"), fighters)


def stocked(rules: AnyRules, hp: int, sheet: dict[str, Any], held: CampaignState) -> State:
    """Unhurt and with all their supplies, which a rest or a word may need before any fight has set them."""
    alone = _alone(rules, State(hp, hp, sheet), held)
    return _state(rules, Referee(rules, alone.opened).take_stock(alone, TableDice(())), _LONER)


def reckoned(rules: AnyRules, state: State, held: CampaignState, *, in_full: bool) -> State:
    """With or without what only follows from their facts."""
    alone = _alone(rules, state, held)
    _, events, after = Referee(rules, alone.opened).reckon(_LONER, alone, in_full=in_full)
    return _state(rules, after, _LONER) if events else state


def as_kept(rules: AnyRules, state: State, held: CampaignState) -> State:
    """As today's rules would store them: in full, and without what comes back by itself before a fight."""
    state = reckoned(rules, state, held, in_full=True)
    return replace(state, facts=lasting_facts(rules, _alone(rules, state, held), _LONER))


def own_hp(rules: AnyRules, state: State, held: CampaignState) -> int:
    """The full HP of their sheet, without what any effect has lent or taken."""
    if not state.conditions:
        return state.max_hp
    alone = _alone(rules, state, held)
    return max(state.max_hp - Referee(rules, alone.opened).lent_hp(_LONER, alone), 1)


def _alone(rules: AnyRules, state: State, held: CampaignState) -> Combat:
    loner = Enrolled(_LONER, "Recruit", SIDE, rules.name, rules.version, state)
    return _gathered(rules, [Member(loner, loner.name, state)], held)


def play(rules: AnyRules, before: Combat, deed: Deed, dice: Dice) -> DowntimePlayed:
    """A rest is for everyone there. A word concerns all whom it names, even if it changes nothing of them."""
    referee = Referee(rules, before.opened)
    if isinstance(deed, ev.SheetEdited):
        return _take_new_sheet(rules, before, deed, referee.take_stock(before, dice, deed))
    if isinstance(deed, Rest):
        rest, word, (events, after) = deed, None, referee.rest(deed, before, dice)
    else:
        if isinstance(deed, cmd.Temp) and not rules.temp_hp_lasts:
            raise impossible(f"Temporary HP do not outlast a fight in {rules.name}.", "Give them in a fight.")
        command, events, after = referee.speak(deed, GM.name, 1, Sight(GM, before), dice, 0)
        assert isinstance(command, cmd.Word)
        rest, word = None, command
    if isinstance(dice, TableDice):
        dice.check_all_used()
    if after.prompts:
        raise impossible("That needs a choice that only a fight can ask.", "Do it in a fight.")
    states = {id: _state(rules, after, id) for id in before.fighters}
    if not isinstance(word, cmd.Condition):
        states = {id: _without_the_fleeting(rules, before, id, state) for id, state in states.items()}
    if rest and rest.long:
        states = {id: replace(state, temp_hp=0) for id, state in states.items()}
    named = Lexicon(Sight(GM, before)).members(word._named()) if word else states
    source: ev.Source = "table" if isinstance(dice, TableDice) else "engine"
    return DowntimePlayed(
        {id: state for id, state in states.items() if id in named or state != _state(rules, before, id)},
        rest,
        word,
        tuple(replace(roll, source=source, draw=None) for roll in events if isinstance(roll, ev.Rolled)),
        tuple(remark for remark in events if type(remark) is ev.Remarked),
    )


def _take_new_sheet(rules: AnyRules, before: Combat, new: ev.SheetEdited, after: Combat) -> DowntimePlayed:
    """They keep their wounds: whoever is up stays as many HP short of full, and stays up."""
    was, now = before.fighters[new.fighter], _state(rules, after, new.fighter)
    hp = max(was.hp + now.max_hp - was.max_hp, 1) if was.hp > 0 else was.hp
    return DowntimePlayed({was.id: replace(now, hp=hp)}, sheet=new)


def _state(rules: AnyRules, combat: Combat, id: str) -> State:
    one, facts = combat.fighters[id], lasting_facts(rules, combat, id)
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
    temp_hp = one.temp_hp if rules.temp_hp_lasts and one.status != "dead" else 0
    return State(one.hp, one.max_hp, one.sheet, one.status, facts, conditions, one.own_modifiers, temp_hp)


def _without_the_fleeting(rules: AnyRules, before: Combat, id: str, state: State) -> State:
    """What would not outlast a fight, such as falling prone, does not outlast a wound between fights."""
    had = {condition.name for condition in before.fighters[id].conditions}
    lasting = [
        each for each in state.conditions if each.name in had or keyword(each.name) not in rules.fleeting
    ]
    return replace(state, conditions=tuple(lasting))


class NoSuchDie(Refusal):
    """Played again, a deed needs a die that it did not roll the first time."""


class OldDice:
    """The dice of a deed that is being played again. Those that are no longer needed fall away."""

    def __init__(self, rolls: Iterable[ev.Rolled]) -> None:
        self._thrown = [die for roll in rolls for die in zip(roll.dice, roll.faces, strict=False)]

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        return tuple(map(self._face, dice)), 0

    def _face(self, sides: int) -> int:
        for place, (size, _) in enumerate(self._thrown):
            if size == sides:
                return self._thrown.pop(place)[1]
        raise NoSuchDie("impossible_face", f"No d{sides} was rolled.", "Nothing is rolled afresh.")


class TableDice:
    """Real dice, in the order that they are needed."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = list(faces)

    def draw(self, dice: Sequence[int]) -> tuple[tuple[int, ...], int]:
        return tuple(map(self._face, dice)), 0

    def _face(self, sides: int) -> int:
        if not self._faces:
            raise _bad_faces(f"That needs another face of a d{sides}.")
        return as_shown([sides], [self._faces.pop(0)])[0]

    def check_all_used(self) -> None:
        if self._faces:
            raise _bad_faces("That is more faces than there are dice to roll.")


def _bad_faces(message: str) -> Refusal:
    return Refusal("impossible_face", message, "Give one face for each die, or none for the engine to roll.")
