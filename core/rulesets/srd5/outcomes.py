"""What an action does to those it reaches: saves, damage, healing and conditions."""

from msgspec.structs import replace

from roundlog.core.kit import Context, Next, Result, Roll, Step, Throw, Together, read_change
from roundlog.core.rulesets.srd5.actions import Action
from roundlog.core.rulesets.srd5.conditions import Terms
from roundlog.core.rulesets.srd5.creature import CONCENTRATING, Creature
from roundlog.core.rulesets.srd5.damage import Part, parts_of
from roundlog.core.rulesets.srd5.saves import Save, Stakes
from roundlog.core.rulesets.srd5.spells import MINUTE

WEIGHED, CRITICAL = "weighed", "critical"  # tags on damage
TAGS = ("advantage", "disadvantage")


def reach(user: Creature, action: Action, targets: tuple[Creature, ...]) -> list[Step | Together]:
    """All but an attack roll and its own damage. The targets save together."""
    if not action.save:
        return [TakeEffect(user, action, targets)]
    stakes = Stakes("avoid", action.name, action.save, action.dc or 0, action.magical)
    return [Together([Save(target, user, stakes) for target in targets]), TakeEffect(user, action, targets)]


class TakeEffect(Step, frozen=True):
    user: Creature
    action: Action
    targets: tuple[Creature, ...]

    def play(self, rules: object) -> Next:
        user, action = self.user, self.action
        struck = present = tuple([target for target in self.targets if target.is_present])
        halved: tuple[Creature, ...] = ()
        if action.save:
            failed = user.failed_against.get(action.name, ())
            user.failed_against = {
                name: ids for name, ids in user.failed_against.items() if name != action.name
            }
            struck = tuple([target for target in present if target.id in failed])
            halved = tuple([t for t in present if action.half and (t.id in failed) == self._evades(t)])
        steps: list[Step] = []
        whole = tuple([target for target in struck if target not in halved])
        if action.damage and (whole or halved):
            steps.append(Damage(user, action.name, parts_of(action.damage), whole, halved, action.magical))
        if struck and action.heal:
            steps.append(Healing(user, action.heal, struck))
        if struck and action.temp_hp:
            steps.append(Healing(user, action.temp_hp, struck, temporary=True))
        if struck and (action.conditions or action.ends):
            steps.append(Linger(user, action, struck))
        return steps

    def _evades(self, target: Creature) -> bool:
        """Half on a failed Dexterity save, and none on a success."""
        return self.action.save == "dex" and "evasion" in target.sheet.trait_names


class Damage(Roll, frozen=True):
    """One roll for each part. They land together, as one wound."""

    phase = "damage"
    purpose = "damage"

    fighter: Creature
    cause: str
    parts: tuple[Part, ...]
    targets: tuple[Creature, ...]
    halved: tuple[Creature, ...] = ()
    magical: bool = False
    critical: bool = False
    totals: tuple[int, ...] = ()

    def applies(self) -> bool:
        return any(target.is_present for target in self.targets + self.halved)

    def context(self) -> Context:
        return Context(", ".join(filter(None, [self.cause, self.parts[len(self.totals)].kind])))

    def throw(self) -> Throw:
        part = self.parts[len(self.totals)]
        return Throw((part.doubled() if self.critical else part).dice)

    def rolled(self, result: Result) -> Next:
        totals = (*self.totals, max(result.total, 0))
        if len(totals) < len(self.parts):
            return ExtraDamage(
                self.fighter,
                self.cause,
                self.parts,
                self.targets,
                self.halved,
                self.magical,
                self.critical,
                totals,
            )
        wounded = [self._wound(target, totals) for target in self.targets + self.halved if target.is_present]
        return [step for step in wounded if isinstance(step, Step)]

    def _wound(self, target: Creature, totals: tuple[int, ...]) -> Next:
        damage, notes, halved, defences = 0, [], target in self.halved, target.defences
        for part, total in zip(self.parts, totals, strict=True):
            amount, note = defences.weigh(total // 2 if halved else total, part.kind, magical=self.magical)
            damage += amount
            if amount and part.kind in target.sheet.regeneration_stopped_by:
                target.cannot_regenerate = True
            if note or len(totals) > 1:
                notes.append(" ".join(filter(None, [str(total), part.kind, note])))
        return target.wound(
            damage,
            by=None if target is self.fighter else self.fighter,
            kind=self.parts[0].kind,
            working=", ".join(["half"] * halved + notes),
            tags=(WEIGHED, CRITICAL) if self.critical else (WEIGHED,),
        )


class ExtraDamage(Damage, frozen=True):
    """A later part. It has its own purpose so that a bonus to damage counts once."""

    purpose = "extra damage"


class Healing(Roll, frozen=True):
    purpose = "healing"

    fighter: Creature
    dice: str
    targets: tuple[Creature, ...]
    temporary: bool = False

    def throw(self) -> Throw:
        return Throw(self.dice)

    def rolled(self, result: Result) -> None:
        for target in self.targets:
            if not target.is_present:
                continue
            if self.temporary:
                target.give_temp_hp(max(result.total, 0))
            elif "chilled" in target.conditions:
                target.remark("cannot regain HP")
            else:
                target.heal(max(result.total, 0), by=self.fighter)


class Linger(Step, frozen=True):
    """The conditions that an action ends, and those that it leaves."""

    user: Creature
    action: Action
    targets: tuple[Creature, ...]

    def play(self, rules: object) -> None:
        user, action = self.user, self.action
        if action.concentration and not user.can_act:
            return
        for target in self.targets:
            if target.is_present:
                self._cure(target)
                for name in action.conditions:
                    self._afflict(target, name)
        if action.concentration and CONCENTRATING not in user.conditions and user.sustained():
            user.add_condition(CONCENTRATING)

    def _cure(self, target: Creature) -> None:
        if "dying" in self.action.ends and target.status == "coma":
            target.become("stable")
        for name in self.action.ends:
            if name in target.conditions:
                target.remove_condition(name)
                return

    def _afflict(self, target: Creature, name: str) -> None:
        user, action = self.user, self.action
        if name == "prone":  # it lasts until they stand, whatever caused it
            target.add_condition(name)
            return
        terms = Terms(
            action.name,
            repeat=action.save if action.repeat else None,
            dc=action.dc or 0,
            escape=action.escape or action.dc or 0,
            magical=action.magical,
            concentration=action.concentration,
            once=tuple(action.rolls) if action.once else (),
            resist=action.resist,
            mark=action.mark,
        )
        long = (action.rounds or 0) >= MINUTE  # too long to count aloud turn by turn
        target.add_condition(
            name,
            source=user,
            data=terms,
            rounds=action.rounds if long else None,
            until=user if action.until == "start" else None,
            turns=1 if action.until == "end" else None if long else action.rounds,
            turns_of=user if action.until == "end" else None,
        )
        if name in target.conditions and name == action.conditions[0]:
            for kind, how in action.rolls.items():
                for purpose in ("save", "death save") if kind == "save" else (kind,):
                    target.add_modifier(name, purpose, during=name, **read_change(str(how), TAGS))


def after_a_hit(user: Creature, action: Action, target: Creature) -> list[Step | Together]:
    if not (action.save or action.conditions or action.ends):
        return []
    return reach(user, replace(action, damage=action.save_damage, heal="", temp_hp=""), (target,))
