"""Playing an action's parts, one after another. Each verb's module says how its part is played."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from roundlog.core.kit import Step, Together
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Part
from roundlog.core.rulesets.srd5.language.prose import affliction
from roundlog.core.rulesets.srd5.language.shorthand import Parts
from roundlog.core.rulesets.srd5.language.tests import Test
from roundlog.core.rulesets.srd5.language.words import ABILITIES
from roundlog.core.rulesets.srd5.repertoire import is_a_follow_through
from roundlog.core.rulesets.srd5.use import ALL_THE_SAME, Use

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

Creatures = tuple[Creature, ...]
Steps = Sequence[Step | Together]
Verb = Callable[[Part, Use, Creatures], Steps | None]

ZONE = "zone"  # a word for what a zone does, which comes from its owner and not from its bearer
CLEAVE = "cleave"  # the mastery, whose second attack follows from a hit and not from any attack
_VERBS: dict[str, Verb] = {}
_FIGURES = {
    **{str(short): name for short, name in ABILITIES.items()},
    "cr": "challenge rating", "hp": "HP total", "max_hp": "HP maximum",
    "temp_hp": "temporary HP total", "dead_for": "time since death",
}  # fmt: skip
_FOR_THE_DEAD = ("hp", "say", "adjust", "outcome", "counter", "count")


def verb(name: str) -> Callable[[Verb], Verb]:
    """Marks the function that plays a part. It returns the steps that the part takes, if any."""
    return lambda play: _VERBS.setdefault(name, play)


class Do(Step, frozen=True):
    user: Creature
    use: Use
    parts: Parts
    targets: Creatures

    def play(self, rules: "Srd5") -> Steps:
        return do(self.use, self.parts, self.targets)


def later(use: Use, parts: Parts, targets: Creatures) -> Steps:
    """Parts that must wait for the steps ahead of them."""
    return [Do(use.me, use, parts, targets)] if parts and targets else []


def do(use: Use, parts: Parts, targets: Creatures) -> Steps:
    """Play parts until one has steps of its own; the rest wait behind those."""
    for place, part in enumerate(parts):
        if (them := subjects(part, use, targets)) and (steps := _VERBS[part.verbs[0]](part, use, them)):
            return *steps, *later(use, parts[place + 1 :], targets)
    return ()


def subjects(part: Part, use: Use, targets: Creatures) -> Creatures:
    """Whom a part is done to. Its test is about the action's targets, even where it is done to the user."""
    if part.if_:
        targets = tuple([target for target in targets if use.holds(part.if_, target)])
    if part.to in ("held", "holder", "held or holder"):
        held = use.me.held() if part.to != "holder" else []
        holders = [each for each in use.me.rules.fighters if part.to != "held" and use.me in each.held()]
        targets = tuple(dict.fromkeys(held + holders)) if targets else ()
    elif part.to != "target" and (targets or _needs_nobody(part, use)):
        targets = (use.me if part.to == "self" else use.source or use.me,)
    if part.verbs[0] in _FOR_THE_DEAD or part.ends == ("this",):
        return targets
    return tuple([target for target in targets if target.is_present])


def _needs_nobody(part: Part, use: Use) -> bool:
    """A zone is made, and a teleport that harms those nearby, even with nobody there."""
    return not part.if_ and bool(use.action.zone or (use.action.area and part.ends == ("holds",)))


def is_unseen(use: Use, target: Creature) -> bool:
    """Whether it takes a sight of them that its user lacks."""
    return use.action.needs_sight and target is not use.me and not use.me.can_see(target)


def is_out_of_its_aim(use: Use, target: Creature) -> bool:
    """Whether it repeats a spell that stays with someone else."""
    test = "" if use.action.again else use.action.again_at
    return bool(test) and not use.holds(test, target)


def is_the_first_foe(use: Use, target: Creature) -> bool:
    """Whether it needs a second creature, and they cannot be that."""
    me = use.me
    if target.id not in me.assailed or not is_a_follow_through(use.action):
        return False
    if use.action.key == CLEAVE:
        return list(me.cleft) == [target.id]
    return me.rules.is_revised or len(me.assailed) == 1  # in 2024 it must be a fresh one


def why_spared(use: Use, target: Creature) -> str:
    """Why an action cannot be aimed at someone, or could not affect them; or nothing."""
    if is_out_of_its_aim(use, target) or is_the_first_foe(use, target):
        return "not its target"
    return "unseen" if is_unseen(use, target) else _why_unaffected(use, target)


def _why_unaffected(use: Use, target: Creature) -> str:
    me, theirs = use.dealer if ZONE in use.words else use.me, target.standing
    if use.action.only and (test := use.spares(target)):
        return _failing(test)
    if use.effect and not use.action.targets and target is use.me and ZONE not in use.words:
        return ""  # such as a save to end an effect
    stays_put = ZONE in use.words and "personal" not in use.words  # wherever its owner has gone
    apart = (target,) if stays_put else () if target is me else (target, me)
    is_walled_off = len(apart) > 1 and me.standing.inside not in (None, target, theirs.inside)
    if is_walled_off or any("be reached" in each.standing.cannot for each in apart):
        return "out of reach"
    for ward, is_its_own in _wards(use, target):
        if not (is_its_own and ALL_THE_SAME in use.words):
            return ward
    return ""


def _wards(use: Use, target: Creature) -> Iterator[tuple[str, bool]]:
    """What keeps an action off someone, and whether each is only a limit that the attacker's own blow set."""
    for ward in target.standing.changes.get("action", ()):
        level = {"spell_level": use.figures.get("spell_level", 0), "cast_level": use.figures.get("slot", 0)}
        if ward.use.with_figures(**level).holds(ward.test, use.dealer, use.words):
            is_its_own = ward.use.source is use.me and "spell" not in ward.use.words
            yield ward.name, is_its_own and use.action.is_attack and target is not use.me


def own_limit(use: Use, target: Creature) -> str:
    """The effect by which its user has ruled this attack out, as when a tail cannot reach a bitten foe."""
    return next((name for name, is_its_own in _wards(use, target) if is_its_own), "")


def reached(use: Use, targets: Creatures) -> Creatures:
    """Someone whom an action cannot affect is passed over with no roll, and the story says so."""
    spared = {target: why for target in targets if (why := _why_unaffected(use, target))}
    for target, why in spared.items():
        target.record(told.PassedOver(use.action.name, why))
    return tuple([target for target in targets if target not in spared]) if spared else targets


def _failing(test: Test) -> str:
    if test.figure == "others_held":
        return "another is held in its place"
    if test.figure:
        return f"its {_FIGURES.get(test.figure, test.figure)} is too {'high' if '<' in test.sign else 'low'}"
    said = [f"immune to {affliction(w[7:])}" if w.startswith("immune ") else w for w in sorted(test.words)]
    words = " or ".join(said).replace("type ", "").removeprefix("my ")
    return words if test.negated else f"not {words}"
