"""Damage: which dice are rolled, and how much of the total each target takes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from roundlog.core.kit import AmountRoll, Context, Next, Result, Roll, Step, Throw
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import d20
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Part, amounts
from roundlog.core.rulesets.srd5.language.amounts import Harm as Harm
from roundlog.core.rulesets.srd5.language.amounts import harms
from roundlog.core.rulesets.srd5.language.words import ALL, KINDS
from roundlog.core.rulesets.srd5.moments import Moment, as_figures, may_be_answered, take_answer
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, later, verb
from roundlog.core.rulesets.srd5.performing import responses
from roundlog.core.rulesets.srd5.standing import Bearing, Standing
from roundlog.core.rulesets.srd5.use import Use, Words, is_asked

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

SPARING = "sparing"  # a tag on damage that leaves whomever it drops stable, as some venom does
WEIGHED = "weighed"  # a tag on damage that resistance has been applied to
LOST = "lost"  # a tag on HP that go with no damage taken, so that nothing answers it as damage
TWICE = "a second roll"  # a word for damage whose first dice are rolled twice, and the better kept
FURTHER = "further"  # a word for what follows a hit's damage, to which nothing is added a second time
HAZARD, SETTLED = "hazard", "settled"  # words for damage that nobody deals, and that the table has totalled
_AS_THEY_ARE = frozenset({FURTHER, HAZARD, SETTLED})


@verb("damage")
def _damage(part: Part, use: Use, targets: Creatures) -> Steps:
    is_a_graze = use.answers.endswith(":miss") and "weapon" in use.event
    return deal(_with_the_weapon(use, targets[0]) if is_a_graze else use, part, targets)


def _with_the_weapon(use: Use, target: Creature) -> Use:
    """What a weapon deals on a miss is resisted as its hit would be, and nothing is added to it."""
    enchantments = [each.word for each in use.me.standing.bearing_on("damage", target, use.event)]
    makes = [word for word in ("magical", "silvered", "adamantine") if word in (*use.event, *enchantments)]
    knockout = ("nonlethal", "melee") if "nonlethal" in use.event and "melee" in use.event else ()
    return use.with_words("attack", FURTHER, *makes, *knockout)


def deal(
    use: Use,
    doing: Part | None,
    targets: Creatures,
    *,
    halved: Creatures = (),
    parts: Sequence[Part] | None = None,
    added: tuple[Harm, ...] = (),
    plus: int = 0,
) -> Steps:
    """The rolls for some damage. A hit has several `parts`, `doing` among them, and its riders add more."""
    everyone = targets + halved
    if not everyone:
        return ()
    dealer, target = use.dealer, everyone[0]
    rolls = [
        harm for part in ([doing] if parts is None else parts) if part for harm in _own(part, use, target)
    ]
    more = [*added, *[replace(harm, of="extra") for harm in harms(use.extra)]] if added or use.extra else []
    mine: list[Bearing] = []
    apart: list[tuple[Harm, Creature]] = []  # what a mark adds for one of several targets
    may_change = dealer.standing.changes or use.action.changes or any(e.standing.changes for e in everyone)
    if may_change and (rolls or more) and _AS_THEY_ARE.isdisjoint(use.words) and everyone != (dealer,):
        words = (*use.words, *[harm.kind for harm in rolls])
        mine = dealer.standing.bearing_on("damage", target, words) + d20.own_changes(
            use, "damage", target, words
        )
        marks = target.standing.bearing_on("damage taken", dealer, words) if len(everyone) == 1 else []
        if mine or marks:
            rolls = changed(rolls, use, mine + [each for each in marks if not each.word])
            d20.use_up(mine)
        for each in everyone if len(everyone) > 1 else ():
            marks = [m for m in each.standing.bearing_on("damage taken", dealer, words) if not m.word]
            apart += [(harm, each) for harm in changed([], use, marks)]
    elif may_change and FURTHER in use.words and any(amounts.has_dice(harm.dice) for harm in rolls):
        rolls = changed(rolls, use, _on_every_roll(dealer, target))
    if not (rolls := rolls + more + [harm for harm, _ in apart]):
        return ()
    if len(rolls) > 1:
        rolls = [replace(harm, kind=harm.kind or rolls[0].kind) for harm in rolls]
    if "critical" in use.words and SETTLED not in use.words:
        dice = sum([each.use.number(each.amount) for each in mine if each.word == "critical dice"])
        times = 3 if any(each.word == "triple" for each in mine) else 2
        rolls = [
            replace(h, dice=amounts.doubled(h.dice, 0 if n else dice, times)) for n, h in enumerate(rolls)
        ]
    if mine:
        words = tuple([each.word for each in mine if each.word in ("magical", "half")])
        use = use.with_words(*words)
        if any(each.word == "maximum" for each in mine):
            rolls = [replace(harm, dice=amounts.maximum(harm.dice)) for harm in rolls]
    if TWICE in use.words and not dealer.gives_totals and amounts.has_dice(rolls[0].dice):
        rolls.insert(1, replace(rolls[0], of=TWICE))
    if len(rolls) > 1 and dealer.gives_totals and not apart and _are_alike(rolls, use, doing, everyone):
        use = use.with_words(*[harm.kind for harm in rolls])
        rolls = [Harm("+".join([harm.dice for harm in rolls]).replace("+-", "-"), rolls[0].kind)]
    kind = Hazard if HAZARD in use.words else SettledDamage if SETTLED in use.words else Damage
    doing = doing if doing and (doing.then or doing.least) else None
    marked = tuple([each.id for _, each in apart])
    return [kind(dealer, use, tuple(rolls), targets, halved, doing, plus, marked=marked)]


def _on_every_roll(dealer: Creature, target: Creature) -> list[Bearing]:
    """The penalties with no test. They come off even the venom that follows a bite."""
    changes = dealer.standing.bearing_on("damage", target, ())
    return [each for each in changes if each.amount.startswith("-") and not (each.test or each.once)]


def _own(part: Part, use: Use, target: Creature) -> list[Harm]:
    written = (
        use.action.versatile if "two hands" in use.words and part.damage == use.action.damage else part.damage
    )
    rolls = list(harms(written))
    if passed_on := _passed_on(rolls, use, target):
        return passed_on
    for place, harm in enumerate(rolls):
        dice = use.dice(harm.dice, target)
        if not place and part.upcast:
            dice = amounts.grown(dice, part.upcast, use.figures.get("up", 0))
        if not place and "off-hand" in use.words and (ability := use.figure("ability")) > 0:
            dice = f"{dice}-{ability}".replace(f"+{ability}-{ability}", "")
        if darts := use.figures.get("darts"):
            dice = amounts.times(dice, darts)
        if dice != harm.dice or use.choice:
            rolls[place] = Harm(dice, use.chosen(harm.kind))
    return rolls


def _passed_on(rolls: list[Harm], use: Use, target: Creature) -> list[Harm]:
    """A share of a wound that is about to land keeps that wound's kinds."""
    if len(rolls) != 1 or rolls[0].kind or "dealt" not in rolls[0].dice:
        return []
    figures = use.figures if use.answers.endswith(":would be damaged") else {}
    return [
        Harm(use.with_figures(dealt=total).dice(rolls[0].dice, target), name.removeprefix("dealt_"))
        for name, total in figures.items()
        if name.startswith("dealt_")
    ]


def changed(rolls: list[Harm], use: Use, changes: list[Bearing]) -> list[Harm]:
    """A plain number joins the first roll, or the first of its kind. Anything else is a roll of its own."""
    for each in changes:
        if each.word in ("reroll", "at least") and rolls:
            rule = f"{'ro<=' if each.word == 'reroll' else 'mi'}{each.use.number(each.amount)}"
            rolls[0] = replace(rolls[0], dice=amounts.with_rule(rolls[0].dice, rule))
        for harm in () if each.word else harms(each.amount):
            own = each.use.with_figures(ability=use.figure("ability"), spell_level=use.figure("spell_level"))
            dice, kind = own.dice(harm.dice).removeprefix("+"), own.chosen(harm.kind)
            n = next((place for place, roll in enumerate(rolls) if kind in ("", roll.kind)), None)
            if n is not None and (dice.startswith("-") or not amounts.has_dice(dice)):
                rolls[n] = replace(rolls[n], dice=f"{rolls[n].dice}+{dice}".replace("+-", "-"))
            else:
                rolls.append(Harm(dice, kind, each.name))
    return rolls


def _are_alike(rolls: list[Harm], use: Use, doing: Part | None, targets: Creatures) -> bool:
    """Whether one total will do for several kinds. With a secret sheet, asking for one would tell."""
    if (doing and doing.then) or len("+".join([harm.dice for harm in rolls])) > 150:
        return False
    return len({harm.kind for harm in rolls}) == 1 or not any(
        target.secret
        or "would be damaged" in target.standing.triggers
        or len({weigh(target.standing, 100, harm.kind, use.words) for harm in rolls}) > 1
        for target in targets
    )


def weigh(standing: Standing, amount: int, kind: str, words: Words = ()) -> tuple[int, Words]:
    """Damage after immunity, resistance and vulnerability, and which of them told."""
    if not (standing.immune or standing.resist or standing.vulnerable):
        return amount, ()
    ways = [""]
    if "magical" in words:
        ways += ["magical ", *["spell "] * ("spell" in words)]
    else:
        ways.append("mundane ")
        if "attack" in words:
            ways.append("nonmagical ")
            ways += ["unsilvered "] * ("silvered" not in words) + ["nonadamantine "] * (
                "adamantine" not in words
            )
    names = [way + each for way in ways for each in (kind, ALL)]
    if not standing.immune.isdisjoint(names):
        return 0, ("immune",)
    notes: Words = ()
    if not standing.resist.isdisjoint(names):
        amount, notes = amount // 2, ("resistant",)
    if not standing.vulnerable.isdisjoint(names):
        amount, notes = amount * 2, (*notes, "vulnerable")
    return amount, notes


def weighed(target: Creature, amount: int, kind: str, words: Words = ()) -> int:
    """As `weigh`, and on the record."""
    taken, notes = weigh(target.standing, amount, kind, words)
    for how in notes:
        target.record(told.Resisted(kind or "damage", how, amount, taken))  # type: ignore[arg-type]
    return taken


class Damage(Roll, frozen=True):
    """One roll for each part. They land together, as one wound."""

    purpose = "damage"

    fighter: Creature
    use: Use
    harms: tuple[Harm, ...]
    targets: Creatures
    halved: Creatures = ()
    doing: Part | None = None  # if anything follows from it
    plus: int = 0  # from a trigger
    totals: tuple[int, ...] = ()
    marked: tuple[str, ...] = ()  # for each of the last parts, the one target who takes it
    first_dice: dict[str, int] = {}  # as figures, if a trigger may answer them

    @property
    def phase(self) -> Literal["damage"] | None:  # type: ignore[override]
        """An effect that runs out as a round starts can deal damage before anyone's turn."""
        return "damage" if self.fighter.rules.whose_turn else None

    @property
    def attack_number(self) -> int:
        return self.use.attack_number

    @property
    def part(self) -> str:
        """It is named for its source, so that a ruling which takes one away leaves the others their dice."""
        done, own = self.harms[: len(self.totals)], self.harms[len(self.totals)].of
        nth = sum([harm.of == own for harm in done])
        source = own or (f"{self.use.action.name} {self.use.event_part}".strip() if self.use.answers else "")
        after_a_save = (
            "save" if "attack" in self.use.words and any(w[:5] == "save:" for w in self.use.event) else ""
        )
        return " ".join(filter(None, [source, after_a_save, str(nth + 1) if nth else ""]))

    def applies(self) -> bool:
        return any(target.is_present for target in self.targets + self.halved)

    def context(self) -> Context:
        harm = self.harms[len(self.totals)]
        cause = self.use.action.name if harm.of in ("", "extra") else harm.of
        are_summed = len(self.harms) == 1 and self.fighter.gives_totals
        kinds = [word for word in self.use.words if word in KINDS] if are_summed else []
        return Context(", ".join(filter(None, [cause, " and ".join(dict.fromkeys([harm.kind, *kinds]))])))

    def throw(self) -> Throw:
        return Throw(self.harms[len(self.totals)].dice)

    def rolled(self, result: Result) -> Next:
        harm = self.harms[len(self.totals)]
        # A die that is taken away comes off the whole, so what one part cannot bear is kept for the rest.
        totals = (*self.totals, result.total if amounts.takes_dice_away(harm.dice) else max(result.total, 0))
        if harm.of == TWICE:
            totals = max(totals), 0
        blow = self.fighter, self.use, self.harms, self.targets, self.halved, self.doing, self.plus
        fields = *blow, totals, self.marked
        is_answered, first = may_be_answered("rolled damage", self.fighter), self.first_dice
        if is_answered and not self.totals and result.has_faces and len(set(result.dice)) == 1:
            first = as_figures(result.faces, result.dice[0])
        if len(totals) < len(self.harms):
            return ExtraDamage(*fields, first)
        if is_answered:
            figures = {"dealt": max(sum(totals), 0)} | first
            moment = Moment("rolled damage", self.fighter, None, self.use.words, figures, self.attack_number)
            return *responses(moment), Land(Damage(*fields))
        return Damage(*fields).land()

    def land(self) -> Steps:
        steps: list[Step] = []
        for target in self.targets + self.halved:
            if target.is_present:
                wound = Wound(target, self)
                chances = responses(wound.moment()) if may_be_answered("would be damaged", target) else ()
                steps += [*chances, wound] if chances else wound.inflict()
        return steps


class ExtraDamage(Damage, frozen=True):
    """A later part. It has its own purpose so that a bonus to damage counts once."""

    purpose = "extra damage"


class Hazard(Damage, frozen=True):
    """Its victim rolls it, and so their own bonus to damage must not count."""

    _plain = True


class SettledDamage(Damage, AmountRoll, frozen=True):
    """As the table has said it."""


class Land(Step, frozen=True):
    """Damage that waited on those who might change its roll."""

    damage: Damage

    def play(self, rules: "Srd5") -> Steps:
        damage = self.damage
        return replace(damage, plus=damage.plus + take_answer(damage.fighter, "rolled damage").plus).land()


def _adjusted(sums: dict[str, int], plus: int) -> dict[str, int]:
    """A gain goes to the first kind. A loss comes off each kind in turn."""
    for kind, total in sums.items() if plus else ():
        sums, plus = sums | {kind: max(total + plus, 0)}, min(total + plus, 0)
    return sums


class Wound(Step, frozen=True):
    target: Creature
    damage: Damage

    def by_kind(self, plus: int = 0) -> dict[str, int]:
        """The parts of one kind are added up before a save halves them. `plus` bears on what that leaves."""
        damage, sums = self.damage, dict[str, int]()
        takers = ("",) * (len(damage.harms) - len(damage.marked)) + damage.marked
        for harm, total, taker in zip(damage.harms, damage.totals, takers, strict=True):
            if taker in ("", self.target.id):
                sums[harm.kind] = sums.get(harm.kind, 0) + total
        if (least := min(sums.values(), default=0)) < 0:
            sums = _adjusted({kind: max(total, 0) for kind, total in sums.items()}, least)
        sums = _adjusted(sums, damage.plus)
        if halvings := (self.target in damage.halved) + ("half" in damage.use.words):
            sums = {kind: total >> halvings for kind, total in sums.items()}
        return _adjusted(sums, plus)

    def moment(self) -> Moment:
        damage, sums = self.damage, self.by_kind()
        words, figures = (*damage.use.words, *sums), {"dealt": sum(sums.values())}
        figures |= {f"dealt_{kind}": total for kind, total in sums.items()}
        number, part = damage.attack_number, replace(damage, totals=()).part
        return Moment("would be damaged", self.target, damage.fighter, words, figures, number, part=part)

    def play(self, rules: "Srd5") -> Next:
        answer = take_answer(self.target, "would be damaged")
        return None if "cancel" in answer.outcomes else self.inflict(answer.plus, answer.outcomes)

    def inflict(self, plus: int = 0, outcomes: Words = ()) -> list[Step]:
        target, damage, use, doing = self.target, self.damage, self.damage.use, self.damage.doing
        sums = self.by_kind(plus)
        changes = target.standing.bearing_on("damage taken", damage.fighter, (*use.words, *sums))
        if ways := [*outcomes, *[each.word for each in changes]]:
            sums = {
                kind: 0 if "none" in ways else total >> ways.count("half") for kind, total in sums.items()
            }
        taken = {kind: weighed(target, total, kind, use.words) for kind, total in sums.items()}
        total = sum(taken.values())
        if doing and doing.least:
            total = min(total, max(target.hp + target.temp_hp - doing.least, 0))
        notes = [f"{amount} {kind}".strip() for kind, amount in taken.items()] if len(taken) > 1 else []
        is_halved = target in damage.halved or "half" in ways or "half" in use.words
        # No choice in the story names its cause.
        is_unbidden = bool(use.action.triggers) and (bool(use.effect) or not is_asked(use.action))
        words = *use.words, *[SPARING for each in (doing.then if doing else ()) if each.become == "stable"]
        if part := replace(damage, totals=()).part:  # what answers it is known by that, as by its attack
            words = *words, f"/{part}"
        how = ["halved"] * is_halved + ["already down"] * (target.hp == 0)
        following = target.wound(
            total,
            by=None if target is damage.fighter else damage.fighter,
            kind=damage.harms[0].kind,
            working=", ".join([use.action.name] * is_unbidden + ["half"] * is_halved + notes),
            tags=(WEIGHED, f"#{use.attack_number}", *words, *[kind for kind in taken if taken[kind]]),
        )
        steps: list[Step] = list(following or ())  # type: ignore[arg-type]  # `change_hp` gives a list
        if doing and doing.then and total:
            dealt = min(taken.get(use.chosen(harms(doing.damage)[-1].kind), total), total)
            steps += later(use.with_figures(dealt=dealt).with_words(*how), doing.then, (target,))  # type: ignore[arg-type]
        return steps
