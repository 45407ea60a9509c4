"""Taking back a sealed choice before it is shown, while keeping all that others have done since."""

from roundlog.events import commands as cmd
from roundlog.events.refusal import impossible
from roundlog.replay.rulings.later import since
from roundlog.replay.rulings.past import Past
from roundlog.replay.situation import Draft, Situation

RETRACT = "retract"


def retract(fighter: str, now: Situation) -> Draft:
    """Play again from the entry that holds the choice, without it, so that the fighter is asked afresh."""
    choice = next((each for each in now.combat.sealed if each.fighter == fighter and each.prompt), None)
    if choice is None:
        message = f"{now.combat.fighters[fighter].name} has made no choice that is still sealed."
        raise impossible(message, "Once a choice is shown, only the GM can undo it.")
    made = since(Past(now).of(choice), now)
    return made.later.replayed(cmd.Answer(fighter, RETRACT), made.putting(), now)
