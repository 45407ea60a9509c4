"""Taking back a sealed choice before it is shown, while keeping all that others have done since."""

from roundlog.events import commands as cmd
from roundlog.events.refusal import impossible
from roundlog.replay.rulings.past import Past
from roundlog.replay.situation import Draft, Situation

RETRACT = "retract"


def retract(fighter: str, now: Situation) -> Draft:
    """Play again from the entry that holds the choice, without it, so that the fighter is asked afresh."""
    choice = next((each for each in now.combat.sealed if each.fighter == fighter and each.prompt), None)
    if choice is None:
        message = f"{now.combat.fighters[fighter].name} has made no choice that is still sealed."
        raise impossible(message, "Once a choice is shown, only the GM can undo it.")
    past = Past(now, within_reach=False)
    since = past.since(past.of(choice))
    entry, before, later = since.entry, since.before, since.putting()
    command, onto = cmd.Answer(fighter, RETRACT), entry.onto or 0
    play = now.referee.carry_over(command, since.start, later, now.dice, now.record.rolls)
    return Draft(command, play.events, before, play.combat, onto=onto, back=now.record.head)
