"""An attack: who may interfere, the roll, who may change it, and what a hit or a miss brings."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from roundlog.core.kit import Context, Next, Result, Roll, Step, Throw
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import d20, damage, effects
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.heroes import gear
from roundlog.core.rulesets.srd5.heroes.hero import Usual
from roundlog.core.rulesets.srd5.language import Part
from roundlog.core.rulesets.srd5.language.words import When
from roundlog.core.rulesets.srd5.moments import (
    LIFT,
    OUT_OF_REACH,
    VEILED,
    Moment,
    may_be_answered,
    take_answer,
)
from roundlog.core.rulesets.srd5.parts import CLEAVE, Creatures, Steps, later, subjects, verb
from roundlog.core.rulesets.srd5.performing import next_response, responses
from roundlog.core.rulesets.srd5.standing import Bearing
from roundlog.core.rulesets.srd5.use import Use, Words, is_asked

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_TURNED = "turned into a hit"  # by a trigger, whose name may be a secret


@verb("attack")
def _attack(part: Part, use: Use, targets: Creatures) -> Steps:
    steps: list[Step] = []
    for target in targets:
        attack = Attack(use.me, target, use, part)
        chances = _both_sides(attack, "attacking", "attacked", use.words)
        steps += [*chances, Aim(use.me, target, attack)] if chances else [attack]
    return steps


def _moment(attack: "Attack", when: When, words: Words, margin: int = 0) -> Moment:
    is_theirs = when in ("attacked", "would be hit", "hit by", "missed by")
    subject, other = (attack.target, attack.fighter) if is_theirs else (attack.fighter, attack.target)
    figures = {"margin": margin, "ability": attack.use.figures.get("ability", 0)}
    return Moment(when, subject, other, words, figures, attack.attack_number, attack.use.action.name)


def _both_sides(attack: "Attack", mine: When, theirs: When, words: Words) -> list[Step]:
    """The responses to what the attacker does, and then to what befalls the target."""
    if not (
        attack.fighter.standing.triggers or attack.target.standing.triggers or attack.target.rules.onlookers
    ):
        return []
    steps = responses(_moment(attack, mine, words)) if may_be_answered(mine, attack.fighter) else []
    return (
        steps + responses(_moment(attack, theirs, words)) if may_be_answered(theirs, attack.target) else steps
    )


def armour_class(target: Creature, bearings: list[Bearing], plus: int = 0) -> int:
    """Bonuses go on top of a base, such as mage armor's. A floor, such as barkskin's, is under the whole."""
    ac, floor = target.sheet.ac, 0
    for each in bearings:
        if each.word == "exactly":
            return each.use.number(each.amount)
        if each.word == "base":
            ac = max(ac, each.use.number(each.amount) + _from_a_shield(target))
        elif each.word == "at least":
            floor = max(floor, each.use.number(each.amount))
    return max(ac + plus + sum([each.use.number(each.amount) for each in bearings if not each.word]), floor)


def _lift_of_a_floor(target: Creature, bearings: list[Bearing], plus: int) -> int:
    others = [each for each in bearings if each.word != "at least"]
    if len(others) == len(bearings):
        return 0
    return armour_class(target, bearings, plus) - armour_class(target, others, plus)


def _from_a_shield(me: Creature) -> int:
    worn = filter(None, map(gear.armor_named, me.sheet.armor))
    return max([gear.ARMOR[each.base].ac + each.bonus for each in worn if each.base == "shield"], default=0)


def sight(me: Creature, target: Creature, *, adjacent: bool = False) -> list[str]:
    """An attacker who is unseen has advantage, and one who cannot see the target has disadvantage."""
    mine, theirs = me.standing, target.standing
    if not (mine.cannot or theirs.cannot or mine.conditions or theirs.conditions):
        return []
    is_blind = not me.can_see(target, adjacent=adjacent) and "strike the unseen" not in mine.can
    return ["advantage"] * (not target.can_see(me, adjacent=adjacent)) + ["disadvantage"] * is_blind


class Attack(Roll, frozen=True):
    phase = "attack"
    purpose = "attack"

    fighter: Creature
    target: Creature
    use: Use
    doing: Part
    given: Words = ()  # advantage or disadvantage from a trigger
    tried: Words = ()  # the responses that it has had, if this is a reroll

    @property
    def attack_number(self) -> int:
        return self.use.attack_number

    @property
    def part(self) -> str:
        own = self.use.action.name if self.use.answers else ""
        return f"{own} reroll".strip() if self.tried else own

    def applies(self) -> bool:
        return self.target.is_present and (self.fighter.can_act or self.use.dealer is not self.fighter)

    def context(self) -> Context:
        return Context(self.use.action.name)

    def changes(self) -> tuple[list[Bearing], list[Bearing]]:
        """Those on the attacker's roll, and those on attacks against the target."""
        me, target, use = self.fighter, self.target, self.use
        if not (me.standing.changes or target.standing.changes or use.action.changes):
            return [], []
        mine = me.standing.bearing_on("attack", target, use.words) + d20.own_changes(
            use, "attack", target, use.words
        )
        return mine, target.standing.bearing_on("defence", me, use.words)

    def edges(self) -> list[str]:
        """Advantage and disadvantage that come from no effect."""
        me, target, words = self.fighter, self.target, self.use.words
        asked = [tag for tag in d20.TAGS if f"given {tag}" in words]
        seen = sight(me, target, adjacent="melee" in words)
        return [*asked, *self.given, *seen, *me.tags("attack"), *target.tags("defence")]

    def throw(self) -> Throw:
        use, written, (mine, theirs) = self.use, self.doing.attack, self.changes()
        bonus = use.figure("attack") if written == "spell" else use.number(written or 0)
        return d20.throw(
            mine + [each for each in theirs if "advantage" in each.word], self.edges(), bonus, "to hit"
        )

    def rolled(self, result: Result) -> Next:
        natural, (mine, theirs) = result.natural, self.changes()
        least = int(self.fighter.sheet.critical) if "weapon" in self.use.words else 20
        certain = ""
        by = [each.word for each in mine + theirs]
        has_forgone = d20.FORGO in by and d20.forgoes({*by, *self.edges()})
        spent = sum([each.use.number(each.amount) for each in theirs if each.once and not each.word])
        for each in mine + theirs:
            if each.word == "critical on":
                least = min(least, each.use.number(each.amount))
            certain = certain or each.name * (each.word == "critical")
            d20.use_up([each])
        words = (*self.use.words, *d20.edge_of(result.notation), *["critical"] * (natural >= least))
        words += ("advantage forgone",) * has_forgone
        forced = "success" if mine and any(each.word == "hit" for each in mine) else ""
        roll = self.fighter, self.target, self, natural, result.total, words, certain, self.tried, forced
        return Judge(*roll, critical_on=least, spare=d20.spare(result), spent=spent).judge()


class Aim(Step, frozen=True):
    """An attack that waited on those who might spoil it or help it."""

    user: Creature
    target: Creature
    attack: Attack

    def play(self, rules: "Srd5") -> Next:
        given = take_answer(self.user, "attacking").outcomes + take_answer(self.target, "attacked").outcomes
        if "cancel" in given:
            self.user.remark("loses the attack")
            return None
        return replace(self.attack, given=given)


class Judge(Step, frozen=True):
    """Whether an attack hits. It is asked again after each trigger that may have changed that."""

    user: Creature
    target: Creature
    attack: Attack
    natural: int
    total: int
    words: Words
    certain: str = ""  # what makes any hit critical
    tried: Words = ()
    forced: str = ""  # "success" or "failure"
    was_a_hit: bool = False
    critical_on: int = Usual.TWENTY  # so that a plain 20 is stored, both at first and once read back
    spare: d20.Spare | None = None
    plus: int = 0  # what triggers have added to the total since it was rolled
    spent: int = 0  # what was added to AC by the effects that this roll has used up
    is_veiled: bool = False  # some of `plus` is a secret

    def play(self, rules: "Srd5") -> Next:
        answers = take_answer(self.user, "would miss"), take_answer(self.target, "would be hit")
        outcomes = answers[0].outcomes + answers[1].outcomes
        tried = self.tried + answers[0].taken + answers[1].taken
        if d20.ONE_DIE in outcomes and self.spare:
            return AttackDie(self.user, self.spare, self.total, self.target, replace(self, tried=tried))
        if "reroll" in outcomes or d20.ONE_DIE in outcomes:
            return replace(self.attack, tried=tried)
        forced = next((each for each in ("failure", "success") if each in outcomes), self.forced)
        certain = self.certain or (_TURNED if "critical" in outcomes else "")
        more = answers[0].plus + answers[1].plus
        added = replace(self, total=self.total + more, plus=self.plus + more)
        added = replace(added, is_veiled=True) if VEILED in outcomes else added
        return replace(added, forced=forced, certain=certain, tried=tried).judge()

    def judge(self) -> Next:
        me, target, attack, natural = self.user, self.target, self.attack, self.natural
        defences = target.standing.bearing_on("defence", me, attack.use.words)
        ac = armour_class(target, defences, self.spent)
        is_natural = natural == 1 or "critical" in self.words
        hit = self.forced == "success" if self.forced else natural > 1 if is_natural else self.total >= ac
        when: When = "would be hit" if hit else "would miss"
        if not self.forced and may_be_answered(when, target if hit else me):
            margin = OUT_OF_REACH if is_natural else abs(self.total - ac)
            moment = _moment(attack, when, self.words, margin)
            if hit and not is_natural and (lift := _lift_of_a_floor(target, defences, self.spent)):
                moment = replace(moment, figures=moment.figures | {LIFT: lift})
            if self.plus and not self.is_veiled:
                moment = replace(moment, figures=moment.figures | {"changed_to": self.total})
            if response := next_response(moment, self.tried):
                return response[0], replace(self, tried=response[1], was_a_hit=self.was_a_hit or hit)
        critical = hit and ("critical" in self.words or bool(self.certain))
        why = f"natural {natural}" if is_natural and not self.forced else self.certain * critical
        if self.forced == "success" and self.tried:
            why = why or _TURNED
        if not (why or self.forced) and hit != (self.total - self.plus >= ac):
            why = "with a bonus" if hit else "turned aside"  # how much may be a secret
        if self.is_veiled and not why:
            why = "leaving out an unseen change" if hit else "even after an unseen change"
        me.resolve_attack(
            target,
            "strikes at",
            hit=hit,
            against="AC",
            number=ac,
            defended=self.was_a_hit and not hit,
            weapon=attack.use.action.name,
            critical=critical,
            why="turned aside" if self.forced == "failure" else why,
            plus=0 if self.is_veiled else self.plus,
        )
        if not hit:
            is_diverted = self.forced == "failure" or any(each.word == "exactly" for each in defences)
            return _miss(attack, (*self.words, "diverted") if is_diverted else self.words)
        return landed(attack, (*self.words, "critical") if critical else self.words)


def landed(attack: Attack, words: Words) -> Steps:
    if CLEAVE in words and "melee" in words:
        attack.fighter.cleft = attack.fighter.cleft | {attack.target.id: attack.use.action.key}
    hits = Hit(attack.fighter, attack.target, replace(attack.use, words=words), attack.doing.hit)
    chances = _both_sides(attack, "hit", "hit by", words)
    return (*chances, hits) if chances else hits.land()


class AttackDie(d20.OneDie, frozen=True):
    phase = "attack"
    purpose = "attack"

    target: Creature
    first: Judge

    @property
    def attack_number(self) -> int:
        return self.first.attack.attack_number

    @property
    def part(self) -> str:
        return replace(self.first.attack, tried=self.first.tried).part

    def context(self) -> Context:
        return self.first.attack.context()

    def rolled(self, result: Result) -> Next:
        first, natural = self.first, result.natural
        words = *first.words, *["critical"] * (natural >= first.critical_on)
        return replace(first, natural=natural, total=result.total, words=words, spare=None).judge()


def _miss(attack: Attack, words: Words) -> Steps:
    """One that was `diverted`, as to a mirror image, came nowhere near enough to do half of its damage."""
    use, target, doing = attack.use, attack.target, attack.doing
    is_potent = any(each.word == "half" for each in use.me.standing.bearing_on("attack", target, use.words))
    first = () if "diverted" in words else doing.hit[:1]
    halves = [part for part in first if part.half or (is_potent and part.damage)]
    grazes = [s for part in halves for s in damage.deal(use.with_words("missed"), part, (), halved=(target,))]
    return *grazes, *later(use, doing.miss, (target,)), *_both_sides(attack, "miss", "missed by", words)


class Hit(Step, frozen=True):
    """All of a hit's damage lands as one wound. The rest of what it brings comes afterwards."""

    user: Creature
    target: Creature
    use: Use
    parts: tuple[Part, ...]

    def play(self, rules: "Srd5") -> Steps:
        mine, theirs = take_answer(self.user, "hit"), take_answer(self.target, "hit by")
        outcomes = mine.outcomes + theirs.outcomes
        riders = [s for each in mine.riders for s in later(each.use, each.parts, (each.target,))]
        for each in theirs.riders:
            riders += later(effects.outlasting_its_bearer(each.use), each.parts, (each.target,))
        if "cancel" in outcomes:
            return riders
        self.name_riders({harm.of for harm in mine.harms})
        hit = replace(self, use=self.use.with_words("critical")) if "critical" in outcomes else self
        if "advantage" in outcomes:
            hit = replace(hit, use=hit.use.with_words(damage.TWICE))
        return *hit.land(mine.harms, mine.plus + theirs.plus, halved="half" in outcomes), *riders

    def name_riders(self, added: set[str]) -> None:
        """Those that added damage unasked. A choice tells itself, and a secret sheet keeps its traits."""
        for use in self.user.standing.triggers.get("hit", ()) if added else ():
            if use.action.name in added and not is_asked(use.action) and (use.effect or not self.user.secret):
                added.remove(use.action.name)
                self.user.record(told.Used(use.action.name, self.target.id))

    def name_features(self, steps: Steps) -> None:
        """Those that are always on, and give every hit damage of their own."""
        changes = self.user.standing.changes.get("damage")
        if changes and not self.user.secret:
            added = {harm.of for step in steps if isinstance(step, damage.Damage) for harm in step.harms}
            for name in dict.fromkeys([c.name for c in changes if c.name in added and not c.use.effect]):
                self.user.record(told.Used(name, self.target.id))

    def land(self, added: tuple[damage.Harm, ...] = (), plus: int = 0, *, halved: bool = False) -> Steps:
        use, them, count = self.use, (self.target,), 0
        while count < len(self.parts) and self.parts[count].damage and self.parts[count].to == "target":
            count += 1
        own = [part for part in self.parts[:count] if not part.if_ or subjects(part, use, them)]
        first = next((part for part in own if part.then or part.least), own[0] if own else None)
        whole, half = ((), them) if halved else (them, ())
        steps = damage.deal(use, first, whole, halved=half, parts=own, added=added, plus=plus)
        self.name_features(steps)
        if not (rest := self.parts[count:]):
            return steps
        return *steps, *later(replace(use, extra="").with_words(damage.FURTHER), rest, them)
