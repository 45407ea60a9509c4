"""The GM's word. Each checks before it changes anything, and is safe while any prompt is open."""

from collections.abc import Iterable
from typing import Any, assert_never

from msgspec.structs import replace

from roundlog.core.dice import notation
from roundlog.core.kit import Fighter, Next, Roll
from roundlog.core.kit.fighter import ANY_ROLL, welcome
from roundlog.core.kit.options import offered
from roundlog.core.language.lines import GM_VERBS
from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed, numbered, slug
from roundlog.core.referee import binding, carry, editing
from roundlog.core.referee.procedure import Procedure
from roundlog.core.referee.rolls import FreeRoll
from roundlog.core.sheets import lineup, validation
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted
from roundlog.projections.sight import Sight

_NamedThenMore = cmd.Side | cmd.Condition | cmd.Clear | cmd.FreeRoll | cmd.Always | cmd.Special
_STATES = {"coma": "in a coma", "left": "gone from the fight"}


def resolve(word: cmd.Word, sight: Sight, procedure: Procedure) -> cmd.Word:
    """The same word with every name replaced by an id."""
    if isinstance(word, _NamedThenMore):
        word = word if sight.knows(slug(word.fighter)) else _with_whole_name(word, sight)
    match word:
        case cmd.Note() | cmd.End() | cmd.Join():
            return word
        case cmd.Dice() | cmd.Auto() | cmd.Manual():
            side = _side(word.who, sight)
            named = side is None or sight.knows(slug(word.who))
            return replace(word, who=binding.find_fighter(word.who, sight) if named else side)
        case cmd.Order():
            return replace(word, fighters=tuple(binding.find_fighter(name, sight) for name in word.fighters))
        case cmd.Revive(hp=None) | cmd.Copy(count=1) if not sight.knows(slug(word.fighter)):
            name, number = numbered(word.fighter)  # in `revive Mara 4`, the number is no part of the name
            if number and sight.knows(slug(name)):
                field = "hp" if isinstance(word, cmd.Revive) else "count"
                return replace(word, fighter=slug(name), **{field: number})
        case cmd.Special():
            _check_special(word, procedure)
        case cmd.Condition(until=str(until)):
            word = replace(word, until=binding.find_fighter(until, sight))
    return replace(word, fighter=binding.find_fighter(word.fighter, sight))


def speak(word: cmd.Word, by: str, entry: int, procedure: Procedure, *, carried: bool = False) -> None:
    """Play a resolved word, first given in `entry`. A refusal leaves no event behind."""
    scene = procedure.scene
    combat, start = scene.combat, len(scene.events)
    waiting = next(reversed(combat.prompts.values()), None)
    spoken = ev.Intervened(
        word, by, entry, carry.action_now(combat), waiting.purpose if waiting else "", carried
    )
    with procedure.interrupted(turncoat=word.fighter if isinstance(word, cmd.Side) else None):
        following = _Words(procedure).say(word)
        scene.events.insert(start, spoken)
    if following is not None:
        with procedure.interrupted():
            procedure.follow(following, carry.aside(entry))


def _with_whole_name(word: _NamedThenMore, sight: Sight) -> _NamedThenMore:
    """In `condition Big Tom prone`, the parser cannot know where the name ends."""
    field = "words" if isinstance(word, cmd.Special) else word.__struct_fields__[1]
    rest = getattr(word, field)
    words = rest.split(" ") if isinstance(rest, str) else list(rest)
    for count in range(min(len(words) - isinstance(rest, str), 8), 0, -1):
        if sight.knows(id := slug(" ".join([word.fighter, *words[:count]]))):
            changes: dict[str, Any] = {
                field: " ".join(words[count:]) if isinstance(rest, str) else rest[count:]
            }
            return replace(word, fighter=id, **changes)
    return word


def _side(typed: str, sight: Sight) -> str | None:
    sides = {f.side for f in sight.combat.fighters.values() if sight.knows(f.id)}
    return next((side for side in sides if slug(side) == slug(typed)), None)


def _check_special(word: cmd.Special, procedure: Procedure) -> None:
    rules = procedure.rules
    own = dict.fromkeys(option.name for fighter in rules.fighters for option in rules.gm_words(fighter))
    if find_keyword(word.word, own) is None:
        verbs = [*GM_VERBS, *own]
        hint = f"{did_you_mean(word.word, verbs)}The GM can say {listed(verbs, most=50)}."
        raise Refusal("bad_line", f"{quoted(word.word)} is not one of the GM's words.", hint)


def fight_over() -> Refusal:
    return Refusal("fight_over", "The fight is over.", "Undo to reopen it, or start another.")


def _impossible(message: str, hint: str) -> Refusal:
    return Refusal("not_possible", message, hint)


class _Words:
    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self.scene = procedure.scene
        self.combat = procedure.scene.combat
        self.rules = procedure.rules

    def say(self, word: cmd.Word) -> Next:
        match word:
            case cmd.Hurt():
                return self.living(word.fighter).wound(word.amount)
            case cmd.FreeRoll():
                return self.free_roll(word)
            case cmd.Special():
                return self.special(word)
            case cmd.Heal():
                self.heal(self.living(word.fighter), word.amount)
            case cmd.Remove() | cmd.Flee():
                able = ("up",) if isinstance(word, cmd.Flee) else ("up", "coma", "stable", "out")
                self.who_is(word.fighter, able, "Only a fighter who is there, and able, can go.").become(
                    "left"
                )
            case cmd.Stabilise():
                self.who_is(word.fighter, ("coma",), "Only a coma can be stabilised.").become("stable")
            case cmd.Kill():
                self.living(word.fighter).become("dead")
            case cmd.Revive():
                self.revive(word)
            case cmd.Reveal():
                self.reveal(word.fighter)
            case cmd.Side():
                self.change_side(word)
            case cmd.Join() | cmd.Copy():
                self.join(word)
            case cmd.Condition():
                self.condition(word)
            case cmd.Clear():
                self.clear(word)
            case cmd.Modifier():
                self.modifier(word)
            case cmd.Order():
                self.reorder(word.fighters)
            case cmd.Edit():
                editing.edit(self.scene, self.fighter(word.fighter), word.values)
            case cmd.Dice():
                self.control(word.who, dice=word.mode)
            case cmd.Auto() | cmd.Manual():
                self.control(word.who, auto=isinstance(word, cmd.Auto))
            case cmd.Always():
                self.control(word.fighter, always=tuple(map(self.standing, word.options)))
            case cmd.End():
                self.must_be_running()
                self.procedure.end(by_gm=True)
            case cmd.Note():
                pass
            case _:
                assert_never(word)
        return None

    def fighter(self, id: str) -> Fighter[Any]:
        if id not in self.combat.fighters:  # a ruling has taken away their joining
            raise Refusal("unknown_fighter", f"Nobody here is called {quoted(id)}.", "Check the name.")
        return self.scene.fighter(id)

    def who_is(self, id: str, statuses: Iterable[str], hint: str) -> Fighter[Any]:
        fighter = self.fighter(id)
        if fighter.status not in statuses:
            raise _impossible(f"{fighter.name} is {_STATES.get(fighter.status, fighter.status)}.", hint)
        return fighter

    def living(self, id: str) -> Fighter[Any]:
        return self.who_is(id, ("up", "coma", "stable", "out"), f"Bring them back with `gm: revive {id}`.")

    def must_be_running(self) -> None:
        if self.combat.phase == "ended":
            raise fight_over()

    def heal(self, fighter: Fighter[Any], amount: int) -> None:
        fighter.heal(amount)
        if fighter.hp > 0:
            fighter.become("up")

    def revive(self, word: cmd.Revive) -> None:
        down = ("coma", "stable", "out", "dead", "left")
        fighter = self.who_is(word.fighter, down, "Use `gm: heal` for a fighter who is up.")
        hp = min(word.hp or max(fighter.hp, 1), fighter.max_hp)
        if hp != fighter.hp:
            self.scene.emit(ev.HpChanged(fighter.id, hp - fighter.hp, hp))
        fighter.become("up")

    def reveal(self, id: str) -> None:
        name, fighter = self.fighter(id).name, self.combat.fighters[id]
        if not (fighter.hidden or fighter.secret):
            raise _impossible(
                f"Nothing about {name} is kept from the players.", "There is nothing to reveal."
            )
        self.scene.emit(ev.Revealed(id, secret=fighter.hidden and fighter.secret))

    def change_side(self, word: cmd.Side) -> None:
        fighter = self.living(word.fighter)
        side = _side(word.side, self.scene.sight) or " ".join(word.side.split())
        if side == fighter.side or not slug(side):
            raise _impossible(f"{fighter.name} cannot go over to {quoted(side)}.", "Name another side.")
        self.scene.emit(ev.SideChanged(fighter.id, side))
        self.scene.lineup_changed()
        self.rules.disengage(fighter)

    def join(self, word: cmd.Join | cmd.Copy) -> None:
        self.must_be_running()
        if isinstance(word, cmd.Copy):
            model = self.combat.fighters[self.fighter(word.fighter).id]
            common = {"name": model.name, "side": model.side, "hp": model.max_hp, "dice": model.dice}
            common |= {
                "secret": model.secret,
                "auto": model.auto,
                "hidden": model.hidden,
                "count": word.count,
            }
            sheets = [model.sheet | common]
        elif word.file or not word.fighters:
            raise _impossible(
                "No sheets came with that.", "Send the new fighters' sheets, or use `gm: copy`."
            )
        else:
            sheets = [editing.overridden(sheet, side=word.side, count=word.count) for sheet in word.fighters]
        sheets = [editing.overridden(sheet, hidden=word.hidden) for sheet in sheets]
        faults, present = validation.Faults(), list(self.combat.fighters.values())
        joining = lineup.recruit(
            type(self.rules), sheets, self.combat.opened.dice, present, faults, renumber=True
        )
        faults.refuse()
        for event in joining:
            self.scene.emit(event)
            self.scene.lineup_changed()
            welcome(self.scene.fighter(event.fighter))

    def condition(self, word: cmd.Condition) -> None:
        fighter = self.fighter(word.fighter)
        if word.rounds and word.until:
            raise _impossible("A condition cannot have two durations.", "Give `rounds` or `until`, not both.")
        name = find_keyword(word.name, fighter.conditions) or word.name
        until_round = word.rounds and self.combat.round + word.rounds
        until_turn = word.until and self.fighter(word.until).id
        self.scene.emit(ev.ConditionAdded(fighter.id, ev.Condition(name, until_round, until_turn)))

    def clear(self, word: cmd.Clear) -> None:
        fighter = self.fighter(word.fighter)
        held = self.combat.fighters[fighter.id].modifiers
        kept = tuple(m for m in held if keyword(word.name) not in (keyword(m.name), keyword(m.purpose)))
        if condition := find_keyword(word.name, fighter.conditions):
            fighter.remove_condition(condition)
        elif kept != held:
            self.scene.emit(ev.ModifiersSet(fighter.id, kept))
        else:
            names = listed([*fighter.conditions, *(modifier.purpose for modifier in held)])
            hint = f"You can clear {names}." if names else "There is nothing to clear."
            raise _impossible(f"{fighter.name} has no condition or modifier {quoted(word.name)}.", hint)

    def modifier(self, word: cmd.Modifier) -> None:
        fighter = self.fighter(word.fighter)
        purposes = [step.purpose for step in self.rules.steps if issubclass(step, Roll)]
        purposes = list(dict.fromkeys([*purposes, *self.rules.named_rolls(fighter), ANY_ROLL]))
        purpose = find_keyword(word.purpose, purposes)
        if purpose is None:
            hint = f"{did_you_mean(word.purpose, purposes)}The kinds are {listed(purposes, 'and', 30)}."
            raise _impossible(f"There is no {quoted(word.purpose)} roll in {self.rules.name}.", hint)
        if word.steps and not self.rules.ladder:
            raise _impossible(f"Dice do not change size in {self.rules.name}.", "Give a plus or a minus.")
        if not (word.plus or word.steps):
            raise _impossible("That modifier changes nothing.", "Give it a number, such as +2, or steps=1.")
        during = word.during and (find_keyword(word.during, fighter.conditions) or word.during)
        if during and during not in fighter.conditions:
            fighter.add_condition(during)
        added = ev.Modifier(word.name or during or "GM", purpose, word.plus, word.steps, during)
        self.scene.emit(ev.ModifiersSet(fighter.id, (*self.combat.fighters[fighter.id].modifiers, added)))

    def free_roll(self, word: cmd.FreeRoll) -> FreeRoll:
        fighter = self.fighter(word.fighter)
        named = self.rules.named_rolls(fighter)
        if name := find_keyword(word.dice, named):
            return FreeRoll(fighter, named[name], name, word.secret)
        try:
            expression = notation.parse(word.dice)
        except Refusal as refusal:
            also = f" Or name a roll: {listed(named)}." if named else ""
            raise Refusal(refusal.code, refusal.message, refusal.hint + also) from None
        if expression.may_divide_by_zero or not expression.dice:
            raise Refusal(
                "bad_dice", f"{quoted(word.dice)} cannot be rolled.", "Use a die, and no divisor of 0."
            )
        return FreeRoll(fighter, expression.text, "the GM", word.secret)

    def special(self, word: cmd.Special) -> Next:
        fighter = self.living(word.fighter)
        option = binding.find_option(word.word, offered(self.rules.gm_words(fighter)), fighter.name)
        try:
            values = binding.bind(option, word.values, word.words, self.scene.sight)
        except Refusal as refusal:
            hint = refusal.hint.replace(f"`{option.name}", f"`gm: {option.name} FIGHTER")
            raise Refusal(refusal.code, refusal.message, hint) from None
        return option.then(**binding.arguments(option, values))

    def reorder(self, first: tuple[str, ...]) -> None:
        self.must_be_running()
        if self.combat.phase == "initiative":
            raise _impossible("This round's order is not settled yet.", "Answer the open prompts first.")
        for id in first:
            if id not in self.combat.order:
                name = self.fighter(id).name
                raise _impossible(
                    f"{name} has no place in this round.", "Name only those who are in the order."
                )
        self.scene.emit(ev.OrderSet(tuple(dict.fromkeys([*first, *self.combat.order]))))

    def standing(self, typed: str) -> str:
        option = find_keyword(typed, self.rules.standing)
        if option is None:
            hint = f"A standing answer can be {listed([*self.rules.standing, 'ask'])}."
            raise Refusal("illegal_option", f"{quoted(typed)} cannot be a standing answer.", hint)
        return option

    def control(self, who: str, **changes: Any) -> None:
        fighters = self.combat.fighters
        chosen = [fighters[who]] if who in fighters else [f for f in fighters.values() if f.side == who]
        for fighter in chosen or [fighters[self.fighter(who).id]]:
            now = ev.ControlChanged(fighter.id, fighter.dice, fighter.auto, fighter.always)
            self.scene.emit(replace(now, **changes))
