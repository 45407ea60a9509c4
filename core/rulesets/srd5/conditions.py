"""What each condition does to attacks, saves and turns."""

from msgspec import Struct

from roundlog.core.kit import Effect
from roundlog.core.rulesets.srd5.actions import Ability
from roundlog.core.rulesets.srd5.sheet import CONDITIONS

HELPLESS = frozenset({"paralyzed", "petrified", "stunned", "unconscious"})  # fails Str and Dex saves
INCAPACITATED = HELPLESS | {"incapacitated", "entranced"}
CANNOT_REACT = INCAPACITATED | {"surprised", "shocked", "slowed"}
HELD = frozenset({"grappled", "restrained"})
ATTACKS_BADLY = frozenset({"blinded", "frightened", "poisoned", "prone", "restrained"})
EASY_TO_HIT = HELPLESS | {"blinded", "restrained"}
OPEN_TO_CRITICALS = frozenset({"paralyzed", "unconscious"})  # from within 5 feet

_OUR_OWN = ("entranced", "dodging", "slowed", "weakened")
EFFECTS = {name: Effect(skip=name in INCAPACITATED) for name in (*CONDITIONS, *_OUR_OWN)} | {
    "surprised": Effect(skip=True, turns=1),
    "blessed": Effect(rolls={"attack": "+1d4", "save": "+1d4", "death save": "+1d4"}),
    "half cover": Effect(defence=2),
    "three-quarters cover": Effect(defence=5),
}


class Terms(Struct, frozen=True, omit_defaults=True):
    """What a condition keeps of the action that caused it."""

    cause: str
    repeat: Ability | None = None  # the save that ends it
    dc: int = 0
    escape: int = 0
    magical: bool = False
    concentration: bool = False
    once: tuple[str, ...] = ()  # the kinds of roll that use it up
    resist: tuple[str, ...] = ()
    mark: str = ""


def d20(advantage: object, disadvantage: object) -> str:
    """Any of each cancel out."""
    if bool(advantage) == bool(disadvantage):
        return "1d20"
    return "2d20kh1" if advantage else "2d20kl1"
