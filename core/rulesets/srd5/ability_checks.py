"""Calling for an ability check: against a number, or in a contest."""

from roundlog.core.kit import Context, Next, Result, Roll, Throw
from roundlog.core.rulesets.srd5 import d20, wrestling
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Part
from roundlog.core.rulesets.srd5.language.words import ABILITIES, SKILLS
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, do, verb
from roundlog.core.rulesets.srd5.saves import (
    Check,
    aim_of,
    best_check,
    check_name,
    check_throw,
    check_words,
    together,
)
from roundlog.core.rulesets.srd5.use import Use


@verb("check")
def _check(part: Part, use: Use, targets: Creatures) -> Steps:
    if part.contest:
        return [Contest(use.me, target, use, part) for target in targets]
    dc = use.figure("dc") if part.dc is None else use.number(part.dc, targets[0])
    checks = [Check(target, use.me, use, best_check(target, part.check), dc) for target in targets]
    return together(checks, part)


class Contest(Roll, frozen=True):
    """The user rolls first. A tie leaves things as they were, so the target needs only to reach that."""

    purpose = "check"
    heeds_natural = False

    fighter: Creature
    target: Creature
    use: Use
    doing: Part

    def context(self) -> Context:
        contest, name = self.doing.contest, self.use.action.name
        has_a_skill = contest in SKILLS or contest in ABILITIES
        return Context(f"{check_name(contest)}, {aim_of(name)}" if has_a_skill else name)

    def throw(self) -> Throw:
        me, contest = self.fighter, self.doing.contest
        if contest in SKILLS or contest in ABILITIES:
            return check_throw(me, contest, self.target)
        edges = d20.own_changes(self.use, "check", self.target, self.use.words)
        return d20.throw(edges, (), self.use.number(contest), self.use.action.name)

    def rolled(self, result: Result) -> Next:
        me, target, use, doing = self.fighter, self.target, self.use, self.doing
        d20.use_up(me.standing.bearing_on("check", target, check_words(me, doing.contest)))
        if not target.can_act and "athletics" in doing.check:  # the helpless cannot wrestle
            return *do(use, doing.fail, (target,)), *wrestling.answers(use, (target,))
        return Check(
            target, me, use, best_check(target, doing.check), result.total, ("contest",), doing=doing
        )
