"""What a creature can do on its turn, and out of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from roundlog.core.kit import (
    Context,
    Decision,
    Next,
    OneOf,
    Option,
    Roster,
    Step,
    TableFlag,
    Text,
    Together,
    slug,
)
from roundlog.core.rulesets.srd5 import casting, conditions
from roundlog.core.rulesets.srd5.actions import Action
from roundlog.core.rulesets.srd5.attacks import Attack, Darts
from roundlog.core.rulesets.srd5.conditions import Terms
from roundlog.core.rulesets.srd5.countering import chances_to_counter
from roundlog.core.rulesets.srd5.creature import CONCENTRATING, Creature
from roundlog.core.rulesets.srd5.damage import parts_of
from roundlog.core.rulesets.srd5.outcomes import reach
from roundlog.core.rulesets.srd5.saves import Escape
from roundlog.core.rulesets.srd5.sheet import LEGENDARY_ACTIONS

Steps = list[Step | Together]

END = Option("end", lambda: None, "ends the turn")
FLAG, WORDS = TableFlag(), Text()
DAMAGE = Text(required=False, accepts=parts_of, example="2d6 piercing")
_ON_AN_ATTACK: dict[str, Any] = {"adv": FLAG, "dis": FLAG, "extra": DAMAGE}


class Turn(Decision, frozen=True):
    """Asked again after each deed, for as long as there is something left to do it with."""

    phase = "attack"
    purpose = "turn"
    _many = True

    fighter: Creature

    def applies(self) -> bool:
        me = self.fighter
        if not me.can_act:
            return False
        return bool(me.actions) or any(each.cost != "free" or each.extra_action for each in me.usable())

    def context(self) -> Context | None:
        me = self.fighter
        if me.routine:
            return Context("with more of the attack to come", ", ".join(filter(None, me.routine)))
        if not me.actions:
            return Context("with the action spent")
        traits = ", ".join([trait.name for trait in me.sheet.traits])
        return Context("minding its traits", traits) if traits else None

    def options(self) -> Iterator[Option]:
        me = self.fighter
        usable = me.usable()
        if weapons := [action for action in usable if action.is_weapon]:
            yield _attack("attack", me, weapons, me.next_weapon(weapons), self.use)
        for action in sorted(usable, key=lambda action: action.is_weapon):
            yield _option("", me, action, self.use)
        if "prone" in me.conditions and conditions.HELD.isdisjoint(me.conditions):
            yield Option("stand", self.stand, "stands up")
        if me.actions:
            held = [terms.escape for each, terms in me.lingering() if each.name in conditions.HELD]
            if any(held):
                yield Option("escape", partial(self.escape, max(held)), "struggles", free=FLAG)
            yield Option("dodge", self.dodge, "dodges", free=FLAG)
            yield Option("help", self.help, "helps", ally=me.allies().optional(), free=FLAG)
            yield Option("ready", self.ready, "readies an action: {text}", text=WORDS, free=FLAG)
            yield Option("act", self.act, "takes an action: {text}", text=WORDS, free=FLAG)
        yield END

    def _options_like(self, name: str) -> Iterable[Option]:
        me, (verb, _, rest) = self.fighter, name.partition(" ")
        if verb not in ("use", "cast"):
            return [END] if name == END.name else self.options()
        action = me.sheet.repertoire.get(slug(rest))
        return [_option("", me, action, self.use)] if action and me.can_use(action) else []

    def use(self, action: Action, free: bool = False, **how: Any) -> Next:
        if not free:
            self.fighter.take_time(action)
        return [*perform(self.fighter, action, free=free, **how), self]

    def stand(self) -> Next:
        self.fighter.remove_condition("prone")
        return self

    def act(self, text: str = "", free: bool = False) -> Step:
        self.fighter.actions -= not free
        return self

    def escape(self, dc: int, free: bool = False) -> Next:
        return Escape(self.fighter, dc), self.act(free=free)

    def dodge(self, free: bool = False) -> Next:
        self.fighter.add_condition("dodging", until=self.fighter)
        return self.act(free=free)

    def help(self, ally: Creature | None = None, free: bool = False) -> Next:
        if ally:
            ally.add_condition("helped", until=self.fighter, data=Terms("help", once=("attack",)))
            ally.add_modifier("helped", "attack", tag="advantage", during="helped")
        return self.act(free=free)

    def ready(self, text: str, free: bool = False) -> Next:
        self.fighter.add_condition("ready", until=self.fighter)
        return self.act(free=free)


def out_of_turn(me: Creature) -> Iterator[Option]:
    """Legendary actions, and a reaction: an attack, one from the sheet, or whatever was readied."""
    if me is me.rules.whose_turn or not me.can_act:
        return
    actions = [action for action in me.sheet.repertoire.values() if me.has(action)]
    for action in legendary_actions(me):
        yield _option("", me, action, partial(_legendary, me))
    if not me.can_react:
        return
    react = partial(_react, me)
    if weapons := [action for action in actions if action.is_weapon]:
        yield _attack("react attack", me, weapons, min(weapons, key=lambda weapon: weapon.ranged), react)
    costs = ("reaction", "action") if "ready" in me.conditions else ("reaction",)
    for action in actions:
        if action.cost in costs and not action.is_weapon:
            yield _option("react ", me, action, react)


def legendary_actions(me: Creature) -> list[Action]:
    points = me.left.get(LEGENDARY_ACTIONS, 0)
    actions = me.sheet.repertoire.values() if points else ()
    return [each for each in actions if each.cost == "legendary" and each.points <= points and me.has(each)]


def _legendary(me: Creature, action: Action, free: bool = False, **how: Any) -> Next:
    if not free:
        me.take_time(action)
    return perform(me, action, free=free, **how)


def _react(me: Creature, action: Action, free: bool = False, **how: Any) -> Next:
    if not free:
        me.reacted = True
        me.remove_condition("ready")
    return perform(me, action, free=free, **how)


def perform(
    me: Creature,
    action: Action,
    *,
    target: Creature | None = None,
    targets: tuple[Creature, ...] = (),
    level_: str = "",
    free: bool = False,
    **on_an_attack: Any,
) -> Steps:
    targets = targets or (target or me,)
    level = (casting.level_for if free else casting.pay)(me, action, int(level_ or 0), len(targets))
    action = casting.as_used(me, action, level)
    if action.concentration:
        me.remove_condition(CONCENTRATING)
    if action.conditions and not action.damage and action.name not in me.tried:
        me.tried += (action.name,)
    if chances := chances_to_counter(me, action.name, level):
        return [*chances, Release(me, action, targets, **on_an_attack)]
    return _release(me, action, targets, **on_an_attack)


class Release(Step, frozen=True):
    """A spell that waited on counterspell."""

    user: Creature
    action: Action
    targets: tuple[Creature, ...]
    adv: bool = False
    dis: bool = False
    extra: str = ""

    def play(self, rules: object) -> Next:
        if not self.user.comes_off(self.action.name):
            return None
        return _release(self.user, self.action, self.targets, adv=self.adv, dis=self.dis, extra=self.extra)


def _release(me: Creature, action: Action, targets: tuple[Creature, ...], **on_an_attack: Any) -> Steps:
    if action.concentration and not action.conditions:
        me.add_condition(CONCENTRATING, rounds=action.rounds)
    if action.extra_action:
        me.actions += 1
    rays = [targets[ray % len(targets)] for ray in range(max(action.rays, len(targets)))]
    if action.is_attack:
        return [Attack(me, each, action, **on_an_attack) for each in rays]
    if action.rays > 1 and action.damage and not action.save:
        return [Darts(me, each, action, rays.count(each)) for each in targets]
    return reach(me, action, targets)


def foes_of(me: Creature) -> Roster[Creature]:
    """Whom `attack` offers: the fallen too, but not a charmer."""
    foes, charm = me.foes("up", "coma", "stable"), me.condition("charmed")
    return foes.without(charm.source) if charm and charm.source else foes


def _attack(
    name: str, me: Creature, weapons: list[Action], usual: Action, use: Callable[..., Next]
) -> Option:
    by_name = {weapon.name: weapon for weapon in weapons}

    def attack(foe: Creature, with_: str, **how: Any) -> Next:
        return use(by_name[with_], target=foe, **how)

    says = ("attacks" if name == "attack" else "reacts, and attacks") + " {foe} with {with_}"
    with_ = OneOf(by_name, default=usual.name)
    return Option(name, attack, says, foe=foes_of(me), with_=with_, **_ON_AN_ATTACK, free=FLAG)


def _option(prefix: str, me: Creature, action: Action, use: Callable[..., Next]) -> Option:
    verb = casting.verb_for(action)
    says = f"{verb}s {casting.spoken(action)}"
    params: dict[str, Any] = {}
    most = casting.most_targets(
        me, action, max(me.slots_for(action)) if me.needs_slot(action) else action.level or 0
    )
    if most or action.area:
        anyone = me.anyone().without(me) if action.is_attack else me.anyone()
        required = action.is_harmful or (action.level is not None and action.is_played)
        if action.area or most > 1:
            params["targets"] = anyone.several(None if action.area else most, required=required)
        else:
            params["target"] = anyone if required else anyone.optional()
        if required:
            says += f" {'at' if action.is_harmful else 'on'} {{{next(iter(params))}}}"
    params |= casting.slot_choice(me, action)
    if action.is_attack:
        params |= _ON_AN_ATTACK
    return Option(prefix + casting.named(verb, action), partial(use, action), says, **params, free=FLAG)
