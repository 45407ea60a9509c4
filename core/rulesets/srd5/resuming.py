"""The steps that the first version of these rules left waiting, taken up as the present version's."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import convert
from msgspec.structs import replace

from roundlog.core.kit import Next, Step, Together
from roundlog.core.rulesets.srd5 import attacks, d20, damage, saves
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.falling import DeathSave
from roundlog.core.rulesets.srd5.language import Action, Part
from roundlog.core.rulesets.srd5.language.shorthand import lingers, parts_of
from roundlog.core.rulesets.srd5.moments import Moment
from roundlog.core.rulesets.srd5.order import Initiative, LineUp
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, later
from roundlog.core.rulesets.srd5.performing import Fire, Ray, Release, responses
from roundlog.core.rulesets.srd5.recovery import Recharge
from roundlog.core.rulesets.srd5.turn import Turn
from roundlog.core.rulesets.srd5.upkeep import keep_up
from roundlog.core.rulesets.srd5.use import Use

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

Stored = dict[str, Any]

_OF_THE_BLOW = ("weapon", "melee", "ranged")
_COUNTERSPELL_LEVEL = 3
_WITHIN_A_SHIELD = 4  # the most by which a hit can pass AC, and a shield still turn it
_GIVEN = {"adv": "given advantage", "dis": "given disadvantage"}
_AFTER_THE_ATTACK: Stored = {"to_hit": None, "rays": 1, "save_damage": ""}
_AFTER_THE_DICE = _AFTER_THE_ATTACK | {"save": None, "damage": "", "heal": "", "temp_hp": ""}


class ToldFailure(saves.Verdict, frozen=True):
    """A failed save that is on the record already, so that only resisting it is news."""

    def judge(self) -> Next:
        is_accepted = self.tried and self.total < self.roll.dc
        return self.roll.settle(saves.FAILED) if is_accepted else super().judge()


def resumed(rules: "Srd5", steps: list[Stored], failed: dict[str, Stored]) -> Next:
    """What was rolled stands and what was paid stays paid, so only the rest of an action is played.

    `failed` has, for each fighter and each of their actions, those who have failed a save against it so far.
    """
    following: list[Step | Together] = []
    if any(step.get("step") == "LineUp" for step in steps):
        rolls = [Initiative(each) for each in rules.fighters if each.initiative is None and each.is_present]
        following += Together(rolls), LineUp(mid_round=bool(rules.whose_turn))
    by_id = {each.id: each for each in rules.fighters}
    rays = max([step["action"].get("rays", 1) for step in steps if step.get("step") == "Attack"], default=1)
    for place, step in enumerate(steps):
        to_come = sum([each.get("step") == "Attack" for each in steps[place + 1 :]])
        if step.get("step") == "TakeEffect" and (rest := _other_saves(step, steps[:place], by_id, failed)):
            following += rest
        else:
            following += _taken_up(step, by_id, number=rays - to_come)
    return following


def _taken_up(step: Stored, by_id: dict[str, Creature], number: int) -> Iterator[Step | Together]:
    """`number` says which ray it is a part of. A save against an action is asked by the action's own step."""
    if not (me := by_id.get(step.get("user") or step.get("fighter") or "")):
        return
    targets = tuple([by_id[id] for id in ([step["target"]] if "target" in step else step.get("targets", ()))])
    match step["step"]:
        case "Turn":
            yield Turn(me)
        case "DeathSave":
            yield DeathSave(me)
        case "Recharge":
            yield Recharge(me, step["action"], step["needs"])
        case "Escape":
            me.actions += 1
        case "Save" | "LegendaryResistance" if step["stakes"]["to"] != "avoid":
            yield from _own_save(me, step["stakes"])
        case "Countering" | "CounterCheck":
            me.reacted = False
            _give_back(me, Action(name="counterspell", level=step.get("slot", _COUNTERSPELL_LEVEL)))
        case "Shield":
            yield from _before_a_shield(step["against"], by_id[step["attacker"]], me, number)
        case "Hit":
            for added in step.get("added", ()):
                _give_back(me, convert(added, Action))
            attack = _attack(step, me, targets[0], number)
            yield from attacks.landed(attack, attack.use.words + ("critical",) * step.get("critical", False))
        case "Attack":
            use = replace(_rest_of(step, me), attack_number=number)
            yield Ray(me, targets[0], use) if use.action.rays > 1 else Release(me, use, targets)
        case "Darts":
            yield Release(me, _rest_of(step, me, rays=step["count"]), targets)
        case "Release":
            use = _rest_of(step, me)
            level = {"spell_level": use.action.level or 0}
            yield from responses(Moment("casting", me, None, use.words, level, about=use.action.name))
            yield Release(me, use, targets)
        case "TakeEffect":
            yield Release(me, _rest_of(step, me, **_AFTER_THE_ATTACK), targets)
        case "Linger":
            yield Release(me, _rest_of(step, me, **_AFTER_THE_DICE), targets)
        case "Damage" | "ExtraDamage":
            halved = tuple([by_id[id] for id in step.get("halved", ())])
            yield from _damage(step, me, targets, halved, number)
        case "Healing":
            part = Part(temp_hp=step["dice"]) if step.get("temporary") else Part(heal=step["dice"])
            yield from later(Use(me, Action(name="")), (part,), targets)  # the spell's name was not stored


def _attack(hit: Stored, me: Creature, target: Creature, number: int) -> attacks.Attack:
    use = replace(_rest_of(hit, me), attack_number=number)
    return attacks.Attack(me, target, use, parts_of(use.action)[0])


def _before_a_shield(blow: Stored, me: Creature, target: Creature, number: int) -> Steps:
    """Darts, or a hit that a shield would turn. Its roll is not stored, so one of that kind stands in."""
    if "parts" in blow:
        darts = Action(name=blow["cause"], level=1, damage=_written(blow))
        return [Ray(me, target, replace(_use_of(me, darts), attack_number=number))]
    attack = _attack(blow, me, target, number)
    ac = attacks.armour_class(target, target.standing.bearing_on("defence", me, attack.use.words))
    certain = "as first rolled" * blow.get("critical", False)
    return [attacks.Judge(me, target, attack, 10, ac + _WITHIN_A_SHIELD, attack.use.words, certain)]


def _other_saves(
    step: Stored, ahead: list[Stored], by_id: dict[str, Creature], failed: dict[str, Stored]
) -> Steps:
    """The rest of an action against which some have saved already. Nothing, if nobody has."""
    me, targets = by_id[step["user"]], tuple([by_id[id] for id in step["targets"]])
    use = _rest_of(step, me, **_AFTER_THE_ATTACK)
    name = use.action.name
    waiting = {each["fighter"]: each["step"] for each in ahead if each.get("stakes", {}).get("what") == name}
    if not use.action.save or all(waiting.get(each.id) == "Save" for each in targets):
        return ()
    if lingers(use.action):
        keep_up(use, targets)
    doing, choices = parts_of(use.action)[0], []
    rolls = saves.saves_against(doing, use, targets)
    for roll in rolls:
        if (id := roll.fighter.id) not in waiting:
            roll.settle(saves.FAILED if id in failed[me.id].get(name, ()) else saves.PASSED)
        elif waiting[id] == "LegendaryResistance":
            choices.append(ToldFailure(roll.fighter, roll, roll.dc - 1))
    return *choices, saves.Outcome(me, tuple(rolls), doing)


def _own_save(me: Creature, stakes: Stored) -> Steps:
    """To keep concentrating, or to end a condition as a turn ends."""
    if stakes["to"] == "keep":
        return saves.concentration_save(me, damage=stakes["dc"] * 2, attack_number=0)
    endings = responses(Moment("turn end", me))
    return [each for each in endings if isinstance(each, Fire) and each.use.action.name == stakes["what"]]


def _use_of(me: Creature, action: Action) -> Use:
    """With the words of the sheet's action of that name. One that is on no sheet was the GM's hazard."""
    own = next((each for each in me.standing.uses.values() if each.action.name == action.name), None)
    return replace(own, action=action) if own else Use(me, action, (damage.HAZARD,))


def _rest_of(step: Stored, me: Creature, **left: Any) -> Use:
    """A stored action has its slot's dice and its caster's bonus written in, so neither is added again."""
    action = replace(convert(step["action"], Action), upcast="", add_bonus=False, **left)
    use = _use_of(me, action)
    words = [word for word in use.words if action.is_attack or word not in _OF_THE_BLOW]
    words += [word for flag, word in _GIVEN.items() if step.get(flag)]
    return replace(use, words=tuple(words), extra=step.get("extra", ""))


def _damage(step: Stored, me: Creature, targets: Creatures, halved: Creatures, number: int) -> Steps:
    """Its parts include a mark's and a sneak attack's already, but not a bonus such as a rage's."""
    words = [word for word in ("magical", "critical") if step.get(word)]
    use = _use_of(me, Action(name=step["cause"])).with_words(damage.FURTHER, *words)
    use = replace(use, attack_number=number * ("attack" in use.words))
    steps = damage.deal(use, Part(damage=_written(step)), targets, halved=halved)
    if not (steps and isinstance(roll := steps[0], damage.Damage)):
        return steps
    if totals := tuple(step.get("totals", ())):
        return [damage.ExtraDamage(me, use, roll.harms, targets, halved, totals=totals)]
    if damage.HAZARD in use.words:
        return steps
    bonuses = me.standing.bearing_on("damage", (targets + halved)[0], use.words)
    d20.use_up(bonuses)
    return [replace(roll, harms=tuple(damage.changed(list(roll.harms), use, bonuses)))]


def _written(step: Stored) -> str:
    return " plus ".join([f"{part['dice']} {part.get('kind', '')}".strip() for part in step["parts"]])


def _give_back(me: Creature, paid: Action) -> None:
    """The price of something that will be offered again."""
    if paid.is_limited:
        me.regain(paid.supply, count=1)
    elif paid.level:
        full = me.repertoire.supplies
        slots = [f"level {n} slots" for n in range(paid.level, 10)]
        me.regain(*[each for each in slots if me.left.get(each, 0) < full.get(each, 0)][:1], count=1)
