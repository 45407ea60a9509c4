"""What a creature can do on its turn, and out of it."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from roundlog.core.kit import Context, Decision, MenuItem, Next, OneOf, Option, Step, Text
from roundlog.core.rulesets.srd5 import deeds, economy, improvised, minor_moves, packs, paying, settled
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.deeds import FLAG, action_option, attack_option, carry_out
from roundlog.core.rulesets.srd5.economy import why_not
from roundlog.core.rulesets.srd5.effects import Active
from roundlog.core.rulesets.srd5.language import Action, Part
from roundlog.core.rulesets.srd5.language.shorthand import is_harmful, is_played
from roundlog.core.rulesets.srd5.language.words import ABILITIES, SKILLS
from roundlog.core.rulesets.srd5.out_of_turn import lair_and_zones, missed_legends
from roundlog.core.rulesets.srd5.parts import do
from roundlog.core.rulesets.srd5.saves import FreeCheck, best_check
from roundlog.core.rulesets.srd5.standing import THIS, terms_of
from roundlog.core.rulesets.srd5.use import Use
from roundlog.core.rulesets.srd5.wielding import spares_a_foe
from roundlog.core.rulesets.srd5.zones import has_one_to_move, waits_for_the_turn_to_end

END = Option("end", lambda: None, "ends the turn").shown(lambda: MenuItem("End turn", ends_turn=True))
WORDS = Text()
_MOVES = {
    "grapple": "grapples", "shove": "shoves", "dodge": "dodges", "dash": "dashes", "disengage": "disengages",
    "hide": "hides",
}  # fmt: skip
_RELIEFS = {"wake": "shakes {ally} awake", "douse": "puts out the fire on {ally}"}
_SELDOM = ("Shove", "Dash", "Disengage", "Hide", "Help", "Ready…", "Check…")  # a menu folds these away
_STAND = MenuItem("Stand up", "Movement", rank="minor", pressing=True)
_ESCAPE, _RESCUE = Action(name="escape"), Action(name="rescue")
_CHECKS = OneOf([*SKILLS, *ABILITIES])
_NICK = "nick"
_OWN_TURN = ("action", "bonus", "free")


def usable(me: Creature) -> list[Use]:
    """On its own turn."""
    costs = _OWN_TURN if me.actions or me.made or me.extra or me.standing.can else _OWN_TURN[1:]
    return [use for use in me.standing.uses.values() if use.action.cost in costs and not why_not(use)]


def next_weapon(me: Creature, weapons: list[Use]) -> Use:
    """The next of a flurry or a multiattack, or else the first. A shillelagh goes before the plain staff."""
    slots = [{key} for key in me.extra] + list(me.repertoire.still_to_make(me.made))
    spells = [weapon for weapon in weapons if weapon.effect and weapon.action.key in me.repertoire.powers]
    for slot in slots:
        if fitting := spells * ("any" in slot) or [weapon for weapon in weapons if weapon.action.key in slot]:
            return min(fitting, key=spares_a_foe)
    return min(spells or weapons, key=spares_a_foe)


def off_hand_weapons(me: Creature) -> list[Use]:
    """After an attack with a light weapon, another can follow once, as a bonus action or by a nick."""
    if (
        not me.light_weapon
        or me.left.get(_NICK) == 0
        or any("shield" in each.lower() for each in me.sheet.armor)
    ):
        return []
    light = [use for use in me.standing.uses.values() if "light" in use.words]
    light = light if me.rules.is_revised else [use for use in light if "melee" in use.words]
    light.sort(key=lambda use: use.action.key == me.light_weapon)
    return [use.with_words("off-hand") for use in light if not why_not(use, cost=_off_hand_cost(use))]


def _off_hand_cost(use: Use) -> str:
    return "free" if _NICK in use.words and _NICK in use.me.left else "bonus"


def can_stand(me: Creature) -> bool:
    standing = me.standing
    return "prone" in standing.conditions and me.can_move and "stand" not in standing.cannot


def _why_not_stand(me: Creature) -> str:
    if "prone" not in me.standing.conditions:
        return "is not prone"
    for effect in me.effects:
        given = filter(None, map(packs.condition, (effect.name, *effect.gives)))
        if any({"move", "stand"}.intersection(each.cannot) for each in (terms_of(effect).effect, *given)):
            return f"cannot stand up while {effect.name}"
    return "cannot stand up with no speed"


def holds_on(me: Creature) -> list[Active]:
    """Those that it could try to escape, the oldest first. A grapple of the GM's own can be contested."""
    return [
        each
        for each in me.effects
        if terms_of(each).effect.escape or (each.name == "grappled" and each.source and not each.cause)
    ]


def _relief_from(effect: Active) -> str:
    """The move by which anyone's action ends it, if there is one."""
    if (terms := terms_of(effect).effect).wake:
        return "douse" if terms.is_a_fire else "wake"
    return "wake" if effect.name == "entranced" else ""


def _needs(relief: str, them: Creature) -> bool:
    return any(_relief_from(each) == relief for each in them.effects)


def _to_be_rescued_from(them: Creature) -> list[Active]:
    return [each for each in them.effects if terms_of(each).effect.rescue]


@cache
def _minor(label: str, **fields: Any) -> Callable[[], MenuItem]:
    item = MenuItem(label, "Other", rank="rare" if label in _SELDOM else "minor", rare=("free",), **fields)
    return lambda: item


class Turn(Decision, frozen=True):
    """Asked again after each deed, for as long as there is something left to do it with."""

    phase = "attack"
    purpose = "turn"

    fighter: Creature

    def applies(self) -> bool:
        me = self.fighter
        if not me.can_act:
            return False
        if self._has_an_action() or can_stand(me) or usable(me) or off_hand_weapons(me):
            return True
        if has_one_to_move(me) or (me.has_struggled and me.can_move and waits_for_the_turn_to_end(me)):
            return True
        return any(not why_not(self._move(name)) for name in _MOVES) if me.standing.can or me.extra else False

    def _has_an_action(self) -> bool:
        me = self.fighter
        return bool(me.actions) and not (me.standing.cannot and why_not(Use(me, packs.ANY_ACTION)))

    def _move(self, name: str) -> Use:
        return self.fighter.standing.move(name)

    def context(self) -> Context | None:
        me = self.fighter
        if me.made:
            rest = [min(slot, key=len) for slot in me.repertoire.still_to_make(me.made) if len(slot) == 1]
            return Context("with more of the attack to come", ", ".join(rest).replace("-", " "))
        if not me.actions:
            return Context("with the action spent")
        traits = ", ".join(
            [trait.name for trait in me.sheet.traits if me.rules.book.is_left_to_the_gm(trait)]
        )
        return Context("with traits for the GM to judge", traits) if traits else None

    def options(self) -> Iterator[Option]:
        me = self.fighter
        uses = usable(me)
        yield from self._attacks(uses)
        for use in sorted(uses, key=lambda use: use.action.is_weapon):
            yield self._option(use)
        yield END  # the tactics build no option beyond the one that they take
        yield from [deeds.precast_option(use, self.use) for use in uses if use.action.precast]
        yield from lair_and_zones(me, self)
        yield from improvised.other_spells(me, self.use)
        yield from self._moves()
        yield from settled.settled_blows(me, self)

    def _option(self, use: Use, *, sparing: bool = True) -> Option:
        if use.action.level is not None and not is_played(use.action) and use.action.targets:
            return improvised.named_only(use, self.use)
        return action_option(use, self.use, sparing=sparing)

    def forbidden(self) -> Iterator[tuple[Option, str]]:
        me = self.fighter
        spared = [source.name + " or anyone on that side" * side for source, side in me.standing.masters]
        charm = f"cannot bring itself to harm {' or '.join(dict.fromkeys(spared))}" if spared else ""
        uses = [use for use in me.standing.uses.values() if use.action.cost in _OWN_TURN]
        weapons = [use for use in uses if use.action.is_weapon]
        if weapons and (why := charm or next(filter(None, map(why_not, weapons)), "")):
            usual = next_weapon(me, [use for use in weapons if not why_not(use)] or weapons)
            yield attack_option("attack", weapons, usual, self.use, sparing=False), why
        for use in uses:
            if use.action.precast and (why := why_not(use)):
                yield deeds.precast_option(use, self.use), why
            no_aim = next(iter(deeds.off_limits(use).values()), "")
            if why := why_not(use) or (charm if is_harmful(use.action) else "") or no_aim:
                yield self._option(use, sparing=False), why
            elif why := paying.why_not_twinned(use):
                yield action_option(use, self.use, more_targets=1), why
        yield from missed_legends(me, self)
        for name, says in _MOVES.items():
            if why := why_not(move := self._move(name)):
                yield action_option(move, self.use, name, says), why
        if not can_stand(me):
            yield Option("stand", self.stand, "stands up", free=FLAG), _why_not_stand(me)

    def _attacks(self, uses: list[Use]) -> Iterator[Option]:
        me = self.fighter
        if weapons := [use for use in uses if use.action.is_weapon]:
            yield attack_option("attack", weapons, next_weapon(me, weapons), self.use)
        if light := off_hand_weapons(me):
            yield attack_option("offhand", light, light[0], self.off_hand)

    def _moves(self) -> Iterator[Option]:
        me = self.fighter
        if can_stand(me):
            yield Option("stand", self.stand, "stands up").shown(lambda: _STAND)
        holds = {each.cause or each.name: each for each in reversed(holds_on(me))}
        if holds and (self._has_an_action() or "escape freely" in me.standing.can):
            hold = OneOf(reversed(holds), required=False)
            escape = Option("escape", partial(self.escape, holds), "struggles", hold=hold, free=FLAG)
            yield escape.shown(lambda: MenuItem("Escape", group="Action", rare=("free",), pressing=True))
        for name, says in _MOVES.items():
            if not why_not(move := self._move(name)):
                yield action_option(move, self.use, name, says).shown(_minor(name.capitalize()))
        if self._has_an_action() and not economy.must_flee(me):
            helping = partial(self.use_on, self._move("help"))
            yield Option("help", helping, "helps {ally}", ally=me.allies(), free=FLAG).shown(
                _minor("Help", intent="helps")
            )
            for name, says in _RELIEFS.items():
                needy = me.anyone().where(partial(_needs, name))
                yield Option(name, partial(self.relieve, name), says, ally=needy, free=FLAG).shown(
                    _minor(name.capitalize())
                )
            captives = me.anyone().without(me).where(lambda other: bool(_to_be_rescued_from(other)))
            yield Option("rescue", self.rescue, "tries to rescue {ally}", ally=captives, free=FLAG).shown(
                _minor("Rescue")
            )
            patients = me.anyone().where(minor_moves.needs_first_aid)
            yield Option(
                "first aid", self.first_aid, "gives {ally} first aid", ally=patients, free=FLAG
            ).shown(_minor("First aid"))
            yield Option("ready", self.ready, "readies an action: {text}", text=WORDS, free=FLAG).shown(
                _minor("Ready…")
            )
        if self._has_an_action():
            yield Option("act", self.act, "takes an action: {text}", text=WORDS, free=FLAG).shown(
                _minor("Something else…")
            )
        yield from minor_moves.letting_go(me, self)
        yield Option("check", self.check, "makes a check of {skill}", skill=_CHECKS).shown(_minor("Check…"))

    def use(self, use: Use, free: bool = False, cost: str = "", **how: Any) -> Next:
        if not free:
            granted = self.fighter.extra
            economy.take_time(use, cost=cost)
            use = use.with_words("granted") if self.fighter.extra != granted else use
        return *carry_out(use, free=free, **how), self

    def off_hand(self, use: Use, free: bool = False, **how: Any) -> Next:
        me, cost = self.fighter, _off_hand_cost(use)
        if _NICK in me.left and not free:
            me.spend(_NICK)
            me.rules.refresh_next_turn(me)
        return self.use(use, free, cost, **how)

    def use_on(self, use: Use, ally: Creature, free: bool = False) -> Next:
        return self.use(use, free, target=ally)

    def stand(self, free: bool = False) -> Next:
        self.fighter.remove_condition("prone")
        return self

    def act(self, text: str = "", free: bool = False) -> Step:
        if not free:
            self.fighter.actions -= 1
            self.fighter.made = ()
        return self

    def check(self, skill: str) -> Next:
        return FreeCheck(self.fighter, skill), self

    def escape(self, holds: dict[str, Active], hold: str = "", free: bool = False) -> Next:
        """A bare `escape` tries the oldest hold."""
        me, held = self.fighter, holds[hold] if hold else holds_on(self.fighter)[0]
        terms = terms_of(held)
        if waits_for_the_turn_to_end(me):  # once free, it needs the chance to walk out
            me.has_struggled = True
        if "escape freely" in me.standing.can and "magical" not in terms.words:
            held.end()
            return self
        use = Use(me, _ESCAPE, (), terms.figures, held.source, held.id)
        ways, against = (
            terms.effect.escape_with or ("athletics", "acrobatics"),
            terms.effect.escape or "athletics",
        )
        if against in SKILLS:
            attempt = Part(check=(str(against),), contest=best_check(me, ways), to="source", fail=(THIS,))
        else:
            attempt = Part(check=ways, dc=against, success=(THIS,))
        return *do(use, (attempt,), (me,)), self.act(free=free)

    def relieve(self, how: str, ally: Creature, free: bool = False) -> Next:
        for effect in ally.effects:
            if _relief_from(effect) == how:
                effect.end()
        return self.act(free=free)

    def rescue(self, ally: Creature, free: bool = False) -> Next:
        held = _to_be_rescued_from(ally)[0]
        effect = terms_of(held).effect
        attempt = Part(check=(effect.rescue_with,), dc=effect.rescue, success=(THIS,))
        use = Use(self.fighter, _RESCUE, effect=held.id)
        return *do(use, (attempt,), (self.fighter,)), self.act(free=free)

    def first_aid(self, ally: Creature, free: bool = False) -> Next:
        return *minor_moves.first_aid(self.fighter, ally), self.act(free=free)

    def ready(self, text: str, free: bool = False) -> Next:
        self.fighter.add_condition("ready", until=self.fighter)
        return self.act(free=free)
