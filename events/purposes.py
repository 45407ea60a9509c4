"""The purposes and options that mean the same in every rule system, and so shape the story.

They are stored in logs, so none may change. Any other purpose is only printed.
"""

from typing import Literal

TURN = "turn"  # a turn's main choice
INITIATIVE = "initiative"
ATTACK = "attack"  # the roll that an attack's result reports
DEFENCE = "defence"  # the target's answer to that roll
DAMAGE = "damage"
EXTRA_DAMAGE = "extra damage"  # a further roll that adds to the `damage` before it
SHARED_DAMAGE = "shared damage"  # one roll for all whom a hazard catches
HEALING = "healing"
RECHARGE = "recharge"  # a roll to have a spent action back
BONUS = "bonus"  # a roll that adds to an earlier one, or takes from it
HIT = "hit"  # the attacker's choice of what to add to a hit
EFFECT = "effect"  # a roll that a spell or a feature makes for some end of its own
CHECK = "check"  # a test of a skill or an ability
SAVE = "save"  # a roll that a `Saved` happening will settle
FAILED_SAVE = "failed save"  # a choice between that roll and its `Saved`
DEATH_SAVE = "death save"  # a roll that is a blow by itself
TEMPORARY_HP = "temporary HP"  # a roll for them, which version 1 recorded as one for `healing`
OUT_OF_TURN = "out of turn"  # a choice between two turns

Gift = Literal["harm", "healing", "temporary HP", "revival"]  # what the dice in a word of the GM's are for

END = "end"  # the option that ends a turn
PASS = "pass"  # the option that does nothing
STOP = "stop"  # the family of options that end one of the chooser's own effects
ADD = "add"  # the family of options that add something to a hit
CAST = "cast"
USE = "use"


def family_of(option: str) -> tuple[str, str]:
    """An option's family, and which of them it is: `cast` and `bless`. Of most, the second is empty."""
    family, _, member = option.partition(" ")
    return family, member


def serves(given: str, asked: str) -> bool:
    """Whether an answer that was given for one purpose will do for a prompt that has another."""
    return given == asked or (given == HEALING and asked == TEMPORARY_HP)
