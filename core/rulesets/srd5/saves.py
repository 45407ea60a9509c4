"""Saving throws and ability checks: a d20 against a number, and what follows success and failure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from roundlog.core.kit import Context, Next, Result, Roll, Step, Throw, Together
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import d20, damage, packs, wording, wrestling
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Action, Part
from roundlog.core.rulesets.srd5.language.words import ABILITIES, SKILLS, Ability
from roundlog.core.rulesets.srd5.moments import OUT_OF_REACH, Moment, may_be_answered, take_answer
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, do, later, subjects, verb
from roundlog.core.rulesets.srd5.performing import next_response
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, THIS, Bearing, terms_of
from roundlog.core.rulesets.srd5.use import Use, Words

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_BAD_FAILURE = 5
_HOPELESS = -OUT_OF_REACH  # the total of a save that fails with no roll
PASSED, FAILED, _BADLY, _VOID = "passed", "failed", "failed badly", "void"
# A contest is told of whoever resists, so it is named for what they want.
_RESISTING = {"escape": "to keep hold", "grapple": "to stay free", "shove": "to stand firm"}
_CONCENTRATION = Action(name="concentration", when="damaged")


@verb("save")
def _save(part: Part, use: Use, targets: Creatures) -> Steps:
    return together(saves_against(part, use, targets), part)


def saves_against(part: Part, use: Use, targets: Creatures) -> list["Save"]:
    assert part.save
    dc = use.figure("dc") if part.dc is None else use.number(part.dc, targets[0])
    use = replace(use.with_figures(dc=dc), event=(*use.event, f"save:{part.save}"))
    if part.magical:
        use = use.with_words("magical")
    against = use.threats_in(part.fail)
    if THIS in part.success or any(each.ends or each.count for each in part.success):
        against += _threats_of(use)
    kinds = [kind for word in against for kind in packs.counts_as(word.removeprefix("against "))]
    against = tuple([f"against {kind}" for kind in kinds])
    saves = [Save(target, use.me, use, _better_save(target, part, use), dc, against) for target in targets]
    return [replace(each, dc=dc - d20.off_the_dc(use, each.fighter, each.words)) for each in saves]


def together(rolls: Sequence["Save"], doing: Part) -> Steps:
    """A lone roll leads straight to what follows it. Several are made together, and that waits for all."""
    if len(rolls) == 1:
        return [replace(rolls[0], doing=doing)]
    return Together(rolls), Outcome(rolls[0].source, tuple(rolls), doing)


def _better_save(target: Creature, part: Part, use: Use) -> str:
    def worth(save: Ability) -> int:
        bearings = target.standing.bearing_on("save", use.dealer, ("save", save))
        return target.sheet.save_bonus(save) + d20.worth_of_edge(bearings)

    assert part.save
    return max(part.save, part.or_save, key=worth) if part.or_save else part.save


def _threats_of(use: Use) -> Words:
    """Those of the effect that a save would end."""
    if not (effect := use.me.rules.effect(use.effect)):
        return ()
    names = effect.name, *effect.gives, *terms_of(effect).effect.tags
    inner = [each.name for each in effect.children if terms_of(each).effect.inner]
    return tuple([f"against {name}" for name in (*names, *inner)])


def best_check(me: Creature, checks: tuple[str, ...]) -> str:
    """Where a creature may choose a skill, the better is taken unasked."""

    def worth(check: str) -> int:
        bearings = me.standing.bearing_on("check", None, check_words(me, check))
        return me.sheet.check_bonus(check) + d20.worth_of_edge(bearings)

    return max(checks, key=worth)


def check_words(me: Creature, check: str) -> Words:
    sheet = me.own_sheet
    is_trained = check in SKILLS and check in (sheet.proficient + sheet.expertise or sheet.skills)
    return (
        "check",
        check,
        SKILLS.get(check, check),
        *["skill"] * (check in SKILLS),
        *["proficient"] * is_trained,
    )


def check_name(check: str) -> str:
    return ABILITIES[check] if check in ABILITIES else "spellcasting" if check == "spell" else check.title()


def aim_of(action: str) -> str:
    """What a check is made for. The moves that anyone can make have verbs for names."""
    return f"to {action}" if action in ("escape", "grapple", "hide", "shove") else f"for {action}"


def check_throw(me: Creature, check: str, other: Creature | None = None) -> Throw:
    bearings = me.standing.bearing_on("check", other, check_words(me, check))
    return d20.throw(bearings, me.tags("check"), me.sheet.check_bonus(check), check_name(check))


def concentration_save(me: Creature, damage: int, attack_number: int) -> Steps:
    if not (held := me.concentration):
        return ()
    use = Use(me, _CONCENTRATION, ("concentration",), effect=held.id, attack_number=attack_number)
    dc = max(10, min(damage // 2, 30) if me.rules.is_revised else damage // 2)
    return later(use, (Part(save="con", dc=dc, fail=(THIS,)),), (me,))


class Save(Roll, frozen=True):
    purpose = "save"
    heeds_natural = False

    fighter: Creature
    source: Creature
    use: Use
    what: str  # the ability, or for a check the skill
    dc: int
    against: Words = ()
    tried: Words = ()  # the responses that it has had, if this is a reroll
    doing: Part | None = None  # what follows, unless that waits for others' saves

    @property
    def attack_number(self) -> int:
        return self.use.attack_number

    @property
    def part(self) -> str:
        """A deed's own save has no name, so that it keeps its die if the weapon or the spell is amended."""
        use = self.use
        is_own = "weapon" in use.words or not (use.effect or use.action.triggers)
        cause = "" if is_own and not use.answers else self.cause
        if cause and use.action.triggers and use.source and use.source is not use.me:
            cause += f" from {use.source.id}"  # two casters' spells of one name each have their own save
        return " ".join(filter(None, [cause, use.event_part, "reroll" * bool(self.tried)]))

    @property
    def cause(self) -> str:
        effect = self.use.effect and self.fighter.rules.effect(self.use.effect)
        is_repeated = effect and effect.name == self.use.action.name and effect.cause
        return effect.cause if effect and is_repeated else wording.told_as(self.use.action)

    @property
    def words(self) -> Words:
        own = [word for word in self.use.words if word not in ABILITIES and not word.startswith("against")]
        return "save", self.what, *own, *self.against

    def changes(self) -> list[Bearing]:
        me, use, words = self.fighter, self.use, self.words
        forced = [each for each in d20.forced_changes(use, me, words) if not d20.is_a_number(each)]
        own = d20.own_changes(use, "save", me, words)
        return me.standing.bearing_on("save", use.dealer, words) + forced + own

    def _certainty(self) -> Bearing | None:
        return next((each for each in self.changes() if each.word in ("fail", "succeed")), None)

    def _matters(self) -> bool:
        me, use = self.fighter, self.use
        return me.is_present and not (use.effect and use.action.triggers and not me.rules.effect(use.effect))

    def applies(self) -> bool:
        return self._matters() and not self._certainty()

    def otherwise(self) -> Next:
        if not (self._matters() and (certain := self._certainty())):
            return self.settle(_VOID)
        is_sure = certain.word == "succeed"
        why = "willing" if certain.name == self.use.action.name and not is_sure else certain.name
        return Verdict(self.fighter, self, self.dc if is_sure else _HOPELESS, why=why).judge()

    def context(self) -> Context:
        use = self.use
        why = f"against {self.cause}"
        if use.action is _CONCENTRATION or use.words == ("concentration",):
            why = f"to keep {CONCENTRATING}"
        elif (
            effect := use.effect and self.fighter.rules.effect(use.effect)
        ) and effect.name == use.action.name:
            being = "" if effect.name.split()[0].endswith("ing") else "being "  # as in "turning to stone"
            why = f"to stop {being}{effect.name}" if effect.name != effect.cause.lower() else why
            if (
                effect.source
                and effect.cause
                and [e.name for e in self.fighter.effects].count(effect.name) > 1
            ):
                why = f"against {effect.source.name}'s {effect.cause}"  # it would end only this one
        return Context(f"{check_name(self.what)}, {why}", f"DC {self.dc}")

    def throw(self) -> Throw:
        me = self.fighter
        bonus = me.sheet.save_bonus(self.what)  # type: ignore[arg-type]
        return d20.throw(self.changes(), me.tags("save"), bonus, check_name(self.what))

    def rolled(self, result: Result) -> Next:
        forced = [] if isinstance(self, Check) else d20.forced_changes(self.use, self.fighter, self.words)
        d20.use_up(self.changes() + forced)
        return Verdict(self.fighter, self, result.total, self.tried, spare=d20.spare(result)).judge()

    def tell(self, passed: bool, why: str) -> None:
        by = self.use.dealer.id if self.use.dealer is not self.fighter else None
        against = told.LOSING_CONCENTRATION if self.use.words == ("concentration",) else self.cause
        self.fighter.record(told.Saved(check_name(self.what), passed, self.dc, by, against, why))

    @property
    def key(self) -> str:
        return f"{self.use.me.id}:{self.use.action.name}"

    def settle(self, result: str) -> Steps:
        if self.doing:
            return _follow(self.doing, [(self, result)])
        self.fighter.results = self.fighter.results | {self.key: result}
        return ()


class Check(Save, frozen=True):
    purpose = "check"
    heeds_natural = False

    @property
    def words(self) -> Words:
        return check_words(self.fighter, self.what)

    @property
    def other(self) -> Creature:
        """Someone who calls for their own check, as to escape, makes it against whoever holds them."""
        return (self.use.source or self.source) if self.source is self.fighter else self.source

    def changes(self) -> list[Bearing]:
        return self.fighter.standing.bearing_on("check", self.other, self.words)

    def context(self) -> Context:
        name = self.use.action.name
        aim = aim_of(name) if self.source is self.fighter else f"against {name}"
        return Context(f"{check_name(self.what)}, {aim}", f"DC {self.dc}")

    def throw(self) -> Throw:
        return check_throw(self.fighter, self.what, self.other)

    def tell(self, passed: bool, why: str) -> None:
        me, name, source = self.fighter, self.use.action.name, self.use.source
        if self.against:
            contest = f"contest {_RESISTING.get(name, f'of {name}')}"
            me.record(told.Contested(contest, self.source.id, passed, self.dc))
        else:
            aim = aim_of(name)
            dc = None if name == "hide" else self.dc  # that is from some foe's sheet
            me.record(told.Checked(check_name(self.what), passed, dc, source.id if source else None, aim))


class FreeCheck(Roll, frozen=True):
    """A check whose result the GM reads."""

    purpose = "check"
    heeds_natural = False

    fighter: Creature
    what: str

    def context(self) -> Context:
        return Context(check_name(self.what))

    def throw(self) -> Throw:
        return check_throw(self.fighter, self.what)

    def rolled(self, result: Result) -> None:
        d20.use_up(self.fighter.standing.bearing_on("check", None, check_words(self.fighter, self.what)))


class Verdict(Step, frozen=True):
    """Whether a save or a check is passed. It is judged again after each trigger that answers it."""

    fighter: Creature
    roll: Save | Check
    total: int
    tried: Words = ()
    why: str = ""
    spare: d20.Spare | None = None

    def play(self, rules: "Srd5") -> Next:
        answer = take_answer(self.fighter, "would fail")
        tried = self.tried + answer.taken
        if d20.ONE_DIE in answer.outcomes and self.spare:
            kind = CheckDie if isinstance(self.roll, Check) else SaveDie
            return kind(self.fighter, self.spare, self.total, self.roll.source, replace(self, tried=tried))
        if not {"reroll", d20.ONE_DIE}.isdisjoint(answer.outcomes) and self.total != _HOPELESS:
            return replace(self.roll, tried=tried)
        if "success" in answer.outcomes:
            return replace(self, total=self.roll.dc, why=f"by {answer.by or 'choice'}").judge()
        if answer.plus:
            why = f"with {answer.plus:+}"
            return replace(self, total=self.total + answer.plus, why=self.why or why, tried=tried).judge()
        return replace(self, tried=tried).judge()

    def judge(self) -> Next:
        me, roll = self.fighter, self.roll
        passed = self.total >= roll.dc
        if not passed and may_be_answered("would fail", me):
            figures = {"margin": roll.dc - self.total, "needed": roll.dc}
            number, part = roll.attack_number, replace(roll, tried=()).part
            moment = Moment("would fail", me, None, roll.words, figures, number, roll.cause, part)
            if response := next_response(moment, self.tried):
                return response[0], replace(self, tried=response[1])
        roll.tell(passed, self.why)
        return roll.settle(PASSED if passed else _BADLY if self.total <= roll.dc - _BAD_FAILURE else FAILED)


class SaveDie(d20.OneDie, frozen=True):
    purpose = "save"

    source: Creature
    first: Verdict

    @property
    def attack_number(self) -> int:
        return self.first.roll.attack_number

    @property
    def part(self) -> str:
        return replace(self.first.roll, tried=self.first.tried).part

    def context(self) -> Context:
        return self.first.roll.context()

    def rolled(self, result: Result) -> Next:
        return replace(self.first, total=result.total, spare=None).judge()


class CheckDie(SaveDie, frozen=True):
    purpose = "check"
    heeds_natural = False


class Outcome(Step, frozen=True):
    """Of saves or checks that were made together."""

    user: Creature
    rolls: tuple[Save | Check, ...]
    doing: Part

    def play(self, rules: "Srd5") -> Steps:
        # The GM's word calls off the roll of someone whom it fells. The blast still reaches them.
        if unmade := [roll for roll in self.rolls if roll.key not in roll.fighter.results]:
            return Together(unmade), self
        results = [(roll, roll.fighter.results[roll.key]) for roll in self.rolls]
        for roll in self.rolls:
            roll.fighter.results = {
                key: each for key, each in roll.fighter.results.items() if key != roll.key
            }
        return _follow(self.doing, results)


def _follow(doing: Part, results: list[tuple[Save, str]]) -> Steps:
    """Damage is rolled once for all who saved together, unless nobody takes any."""

    def those(*wanted: str) -> Creatures:
        return tuple([roll.fighter for roll, result in results if result in wanted])

    use = results[0][0].use
    use = replace(use, words=_uncritical(use.words))
    failed = those(FAILED) if doing.instead else those(FAILED, _BADLY)
    afterwards = *later(use, doing.fail_by_5, those(_BADLY)), *later(use, doing.success, those(PASSED))
    if not (doing.save and doing.fail and (first := doing.fail[0]).damage and first.to == "target"):
        return *do(use, doing.fail, failed), *afterwards, *wrestling.answers(use, failed)
    reached = subjects(first, use, those(FAILED, PASSED) if doing.instead else those(FAILED, _BADLY, PASSED))
    shares = {
        r.fighter: _share(r, first, failed=r.fighter in failed) for r, _ in results if r.fighter in reached
    }
    whole, half = (tuple([each for each in shares if shares[each] == share]) for share in (1, 0.5))
    return *damage.deal(use, first, whole, halved=half), *later(use, doing.fail[1:], failed), *afterwards


def _share(roll: Save, harm: Part, *, failed: bool) -> float:
    """Evasion takes half on a failure and none on a success, where a success would have been half."""
    ways = [each.word for each in roll.changes()]
    halves = harm.half or "half" in ways
    if halves and "evade" in ways:
        return 0.5 if failed else 0
    return 1 if failed else 0.5 if halves else 0


def _uncritical(words: Words) -> Words:
    """What a save after a hit brings is no part of the attack's damage."""
    return tuple(
        [word for word in words if word not in ("critical", "weapon", "melee", "ranged", "off-hand")]
    )
