"""The purposes and options that mean the same in every rule system, and so shape the story.

They are stored in logs, so none may change. Besides these, the referee itself works by the purposes `turn`,
`initiative`, `attack`, `defence` and `damage`. Any other purpose is only printed.
"""

EXTRA_DAMAGE = "extra damage"  # a further roll that adds to the `damage` before it
BONUS = "bonus"  # a roll that adds to an earlier one, or takes from it
HIT = "hit"  # the attacker's choice of what to add to a hit
SAVE = "save"  # a roll that a `Saved` happening will settle
FAILED_SAVE = "failed save"  # a choice between that roll and its `Saved`
DEATH_SAVE = "death save"  # a roll that is a blow by itself
OUT_OF_TURN = "out of turn"  # a choice between two turns

END = "end"  # the option that ends a turn
PASS = "pass"  # the option that does nothing
