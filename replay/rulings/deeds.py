"""Inserting a fighter's forgotten action or reaction, which gives their later deeds other numbers."""

from roundlog.core.kit import OutOfTurn
from roundlog.core.language.lexicon import find_fighter
from roundlog.core.language.names import find_keyword, listed
from roundlog.core.referee.actions import renumbered
from roundlog.core.referee.binding import spelt_out
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.combat import Combat
from roundlog.projections.sight import GM, Sight
from roundlog.replay.rulings.later import Since, with_origin
from roundlog.replay.situation import Situation


def insert_choice(answer: cmd.Answer, since: Since, now: Situation) -> tuple[ev.Decided, list[ev.Input]]:
    """The new choice, and later play with it in its place.

    It goes in the fighter's turn if that was open, or else out of turn, or else before they ended theirs.
    """
    fighter, inputs = find_fighter(answer.fighter, Sight(GM, since.then)), since.later.inputs
    at, could = since.at, list[str]()
    then = since.rehearsed(now).combat
    choice = _in_turn(answer, fighter, then, could) or _out_of_turn(answer, fighter, then, could, now)
    if choice is None and (ended := _end_just_before(fighter, since, now)) is not None:
        at, then = ended, since.rehearsed(now, ended).combat
        choice = _in_turn(answer, fighter, then, could)
    if choice is None:
        name, said = then.fighters[fighter].name, " ".join([answer.option, *answer.words])
        hint = f"{name} could choose {listed(dict.fromkeys(could), most=30)}. " if could else ""
        hint += "To change what was chosen in the middle of an action, use `gm: amend`."
        raise Refusal("illegal_option", f"{name} could not {quoted(said)} at that point.", hint)
    new = with_origin(choice, now.record.seq + 1, then, then)
    assert isinstance(new, ev.Decided)
    return new, [*inputs[:at], new, *renumbered(inputs[at:], new, by=1)]


def _in_turn(answer: cmd.Answer, fighter: str, then: Combat, could: list[str]) -> ev.Decided | None:
    for prompt in then.prompts.values():
        if prompt.fighter == fighter and prompt.purpose == "turn":
            could += prompt.options
            if option := find_keyword(spelt_out(answer, prompt.options).option, prompt.options):
                return ev.Decided(fighter, prompt.purpose, prompt.action, option, "")
    return None


def _out_of_turn(
    answer: cmd.Answer, fighter: str, then: Combat, could: list[str], now: Situation
) -> ev.Decided | None:
    options = [offer.name for offer in now.referee.describe_out_of_turn(Sight(GM, then), {}).get(fighter, ())]
    options += now.referee.unlisted_out_of_turn(fighter, then)
    could += options
    if not (option := find_keyword(spelt_out(answer, options).option, options)):
        return None
    cut = next(iter(then.prompts.values()))
    return ev.Decided(fighter, OutOfTurn.purpose, cut.action, option, "", interrupts=cut.purpose)


def _end_just_before(fighter: str, since: Since, now: Situation) -> int | None:
    """Where a fighter passed up the rest of their turn, if nobody has chosen what to do since."""
    for at in reversed(range(since.at)):
        old = since.later.inputs[at]
        if isinstance(old, ev.Decided) and old.purpose == "turn":
            return (
                at if old.fighter == fighter and old.option in now.referee.procedure.rules.passing else None
            )
    return None
