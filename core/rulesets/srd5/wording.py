"""The language put into a few words, for menus, cards, stat blocks and the docs."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from roundlog.core.kit import MenuItem, Note, average
from roundlog.core.rulesets.srd5 import paying
from roundlog.core.rulesets.srd5.economy import cost_of
from roundlog.core.rulesets.srd5.language import Action, Effect, Part, amounts, prose
from roundlog.core.rulesets.srd5.language.amounts import Amount
from roundlog.core.rulesets.srd5.language.checks import IN_A_SUMMARY
from roundlog.core.rulesets.srd5.language.shorthand import Parts, is_harmful, parts_of, verbs_of
from roundlog.core.rulesets.srd5.language.words import UNLIMITED, When
from roundlog.core.rulesets.srd5.standing import read_changes
from roundlog.core.rulesets.srd5.use import Use

Fill = Callable[[int | str], str]  # gives an amount as it should be printed

_A_SUM = re.compile(r"(\d*d\d+(?=[-+]))?([-+]?\d+(?:[-+*]\d+)+)")
GROUPS = {
    "action": "Action", "bonus": "Bonus action", "reaction": "Reaction", "legendary": "Legendary action",
    "lair": "Lair action", "free": "Free", "hit": "On a hit",
}  # fmt: skip
_ROLLS = {
    "attack": "attacks", "defence": "attacks against it", "save": "saves", "death save": "death saves",
    "check": "checks", "forced save": "saves that it forces", "damage": "its damage",
    "healing": "healing that it gives", "healed": "healing that it receives",
}  # fmt: skip
_OCCASIONS = {
    "would be hit": "as {} is about to hit", "would miss": "as {} is about to miss", "hit by": "hit by {}",
    "would fail": "about to fail against {}", "targeted": "targeted by {}", "attacked": "against {}",
    "attacking": "attacking with {}", "miss": "having missed with {}", "missed by": "missed by {}",
    "would drop": "about to drop", "would be damaged": "about to take damage",
    "damaged": "having taken damage", "kill": "having felled a foe",
    "rolled damage": "with the damage rolled",
}  # fmt: skip


def told_as(action: Action) -> str:
    """A legendary action's title, such as "Cantrip", does not say which spell is cast."""
    is_a_casting = action.cost == "legendary" and action.level is not None
    return action.does if is_a_casting and action.does else action.name


def spoken(action: Action) -> str:
    """Its name, where braces would be taken for an option's values."""
    return told_as(action).replace("{", "(").replace("}", ")")


def title(name: str) -> str:
    return name[:1].upper() + name[1:]


def occasion(when: When, about: str, words: tuple[str, ...]) -> str:
    if when == "would fail" and (rolls := [each for each in ("check", "death save") if each in words]):
        return f"about to fail a {rolls[0]}"
    return _OCCASIONS.get(when, prose.moments((when,))).format(about)


def menu_item(use: Use) -> MenuItem:
    action, cast = use.action, paying.at_level(use, paying.levels(use)[0])
    held = use.me.concentration if action.concentration else None
    is_spell = action.level is not None and action.cost != "hit"
    return _menu_item(
        action,
        group="Spells" if is_spell and action.cost == "action" else GROUPS[cost_of(use)],
        filled=tuple([(amount, cast.dice(amount)) for amount in _amounts_in(action)]),
        up=cast.figures.get("up", 0),
        left=_left(use),
        ends=(held.cause or "concentration") if held else "",
        picks=paying.most_targets(cast) if action.rays > 1 or action.upcast == "ray" else 0,
        fits=paying.most_targets(cast) if action.upcast == "target" and len(paying.levels(use)) > 1 else 0,
    )


@lru_cache(maxsize=4096)
def _menu_item(
    action: Action,
    *,
    group: str,
    filled: tuple[tuple[Amount, str], ...],
    up: int,
    left: str,
    ends: str,
    picks: int,
    fits: int,
) -> MenuItem:
    """The same few come round in every turn, so each is worded once."""
    notes = [Note(f"ends your {ends}", "warn")] if ends else []
    notes += [Note(action.text)] if action.text else []
    notes += [Note(f"More targets than {fits} take a higher slot.")] if fits else []
    if picks > 1 and action.is_attack:
        notes.append(Note("One whose target is dead by then is lost."))
    helps = not verbs_of(action).isdisjoint(("heal", "temp_hp", "apply", "ends", "hp"))
    return MenuItem(
        title(action.name),
        group=group,
        figures=figures(action, dict(filled).__getitem__, up),
        cost=price(action, up),
        left=left,
        notes=tuple(notes),
        intent="harms" if is_harmful(action) else "helps" if helps else "",
        verb="Attack"
        if action.is_weapon
        else f"{title(action.name)} {'on' if helps and not is_harmful(action) else 'at'}",
        picks=picks,
        rare=("extra", "free", "nonlethal"),
        labels={"adv": "Adv", "dis": "Dis", "nonlethal": "Knock out", "two_handed": "Two hands"},
    )


@lru_cache(maxsize=4096)
def _amounts_in(action: Action) -> tuple[Amount, ...]:
    """Those that its `figures` print."""
    asked: dict[Amount, str] = {}
    figures(action, lambda amount: asked.setdefault(amount, str(amount)))
    return tuple(asked)


def price(action: Action, up: int = 0) -> str:
    """`up` is how far above its own level a spell is cast."""
    said = [] if action.level is None else [f"level {action.level + up}" if action.level else "cantrip"]
    said += ["concentration"] * action.concentration
    said += [f"recharge {action.recharge}{'–6' * (action.recharge < 6)}"] if action.recharge else []
    if action.points != "any" and (
        action.points > 1 or (action.pool and not (action.uses or action.recharge))
    ):
        supply = action.pool or "actions"
        is_one = action.points == 1 and supply.endswith((" points", " slots"))
        said.append(f"{action.points} {supply[:-1] if is_one else supply}")
    return ", ".join(said)


def _left(use: Use) -> str:
    """Slots are left out, since the card shows them."""
    me = use.me
    full = me.repertoire.supplies.get(supply := use.action.supply)
    is_counted = full and full != UNLIMITED and not me.needs_slot(use)
    return f"{me.left.get(supply, 0)} of {full}" if is_counted else ""


def figures(action: Action, fill: Fill = str, up: int = 0) -> str:
    """What an action does, such as `+7 · 2d10+4 piercing`."""
    if action.summary:
        return IN_A_SUMMARY.sub(lambda amount: _added_up(fill(amount[1])), action.summary).replace("+-", "-")
    said = list(_parts(parts_of(action), fill, up))
    for label, effect in (("zone: ", action.zone), ("aura: ", action.aura), ("", action.passive)):
        said += [label + words] if effect and (words := in_full(effect, fill)) else []
    return " · ".join(filter(None, said))


def _added_up(amount: str) -> str:
    """`8+3+2` is `13`, and `1d10+4+5` is `1d10+9`. A fraction, such as a rating, stays as it is."""
    if not (match := _A_SUM.fullmatch(amount)):
        return amount
    total = int(average(f"0{match[2]}" if match[1] else match[2]))
    return f"{match[1]}{total:+}" if match[1] else str(total)


def _parts(parts: Parts, fill: Fill, up: int) -> Iterator[str]:
    for part in parts:
        said = _part(part, fill, up) + ("" if part.to == "target" or part.ends else f" ({part.to})")
        yield f"{said} if {prose.test(part.if_)}" if part.if_ else said
        yield from _parts((*part.hit, *part.fail, *part.then), fill, up)
        for label, others in (("on a miss", part.miss), ("on a success", part.success)):
            if others:
                yield f"{label}: {', '.join(_parts(others, fill, up))}"


def _part(part: Part, fill: Fill, up: int) -> str:
    def grown(amount: int | str) -> str:
        return _added_up(amounts.grown(fill(amount), part.upcast, up))

    dc = _added_up(fill("dc" if part.dc is None else part.dc))
    match verb := part.verbs[0]:
        case "attack":
            bonus = fill("attack" if part.attack == "spell" else part.attack or 0)
            return "spell attack" if bonus == "attack" else bonus if bonus[0] == "-" else f"+{bonus}"
        case "save":
            return f"{str(part.save).capitalize()} {'save' if dc == 'dc' else f'DC {dc}'}"
        case "check":
            against = f"against {part.contest}" if part.contest else f"DC {dc}"
            return f"{' or '.join(map(str.title, part.check))} {against}"
        case "damage":
            first, *rest = amounts.harms(part.damage)
            rolls = [f"{grown(first.dice)} {first.kind}", *[f"{fill(h.dice)} {h.kind}" for h in rest]]
            return " + ".join(map(str.strip, rolls)) + (", half on a success" if part.half else "")
        case "apply":
            assert part.apply
            return in_full(part.apply, fill)
        case "ends":
            return (
                "it ends"
                if part.ends[0] in ("this", "spell")
                else f"ends {(' and ' if part.all else ' or ').join(part.ends)}"
            )
        case "gain":
            return f"one more {', '.join(part.gain)}"
        case "spend" | "regain":
            return f"{verb}s {fill(part.amount)} {getattr(part, verb)}"
        case "outcome":
            return _OUTCOMES.get(str(part.outcome), f"gives {part.outcome}")
        case "become" | "say":
            return str(getattr(part, verb))
    given = getattr(part, verb)
    return _PHRASES[verb].format(given if verb == "use" else grown(given))


_PHRASES = {
    "roll": "roll {}", "weakest": "{} HP of the weakest", "heal": "heals {}", "temp_hp": "{} temporary HP",
    "hp": "HP become {}", "dispel": "ends spells up to level {}", "counter": "stops a spell up to level {}",
    "use": "uses {}", "adjust": "adds {}", "count": "counts {}", "summon": "summons",
    "reroll": "rerolls {} low dice", "lose": "loses {} HP",
}  # fmt: skip
_OUTCOMES = {
    "success": "it succeeds", "failure": "it fails", "reroll": "it is rolled again",
    "reroll one die": "one of its dice is rolled again",
    "cancel": "it is stopped", "critical": "it is a critical hit", "half": "the damage is halved",
}  # fmt: skip


def in_full(effect: Effect, fill: Fill = str) -> str:
    if effect.summary:
        return effect.summary
    said = ", ".join(filter(None, [*effect.conditions, does(effect, fill)])) or effect.name
    return f"{said} ({ends})" if (ends := ending(effect, fill)) else said


def own_changes(action: Action) -> str:
    """Those that an action makes to its own rolls."""
    return does(Effect(changes=action.changes))


def does(effect: Effect, fill: Fill = str) -> str:
    """What an effect does, apart from giving conditions."""
    if effect.summary:
        return effect.summary
    said = []
    for on, word, amount, test, _ in read_changes(effect):
        change = _change(
            on, word, amount and "+".join([f"{fill(h.dice)} {h.kind}".strip() for h in amounts.harms(amount)])
        )
        said.append(f"{change} if {prose.test(test)}" if test else change)
    for label, names in (
        ("resists", effect.resist),
        ("immune to", effect.immune),
        ("vulnerable to", effect.vulnerable),
    ):
        said += [f"{label} {', '.join(names)}"] if names else []
    said += [f"cannot {' or '.join(effect.cannot)}"] if effect.cannot else []
    said += [f"can {' and '.join(effect.can)}"] if effect.can else []
    said += [f"full HP {fill(effect.max_hp)}"] if effect.max_hp else []
    said += ["takes another form"] if effect.shape else []
    for action in effect.actions:
        when = prose.moments(action.triggers, action.whose) or f"grants {action.name}"
        test = f", if {prose.test(action.if_)}" if action.if_ else ""
        said.append(f"{when}{test}: {figures(action, fill).replace(' · ', ', ')}".removesuffix(": "))
    return "; ".join(said)


def _change(on: str, word: str, amount: str) -> str:
    signed = amount if amount[:1] in "+-" else f"+{amount}"
    if on == "defence" and amount and word != "reroll":
        return f"AC {word} {amount}" if word else f"{signed} AC"
    if word == "none":
        return {"action": "unaffected", "condition": "immune", "healed": "regains no HP"}.get(
            on, "takes no damage"
        )
    return (
        f"{f'{word} {amount}'.strip()} on {_ROLLS.get(on, on)}"
        if word
        else f"{signed} to {_ROLLS.get(on, on)}"
    )


def ending(effect: Effect, fill: Fill = str) -> str:
    """What ends an effect before its time."""
    said = ["save ends"] if effect.repeat else []
    if effect.escape:
        is_a_contest = not amounts.is_amount(effect.escape)
        said.append(
            "escape by a contest"
            if is_a_contest
            else f"escape DC {fill(effect.escape)}".replace(" DC dc", "")
        )
    said += [f"rescue DC {effect.rescue}"] if effect.rescue else []
    said += [f"ends {prose.moments(effect.ends_on)}"] if effect.ends_on else []
    relief = "anyone can douse it" if effect.is_a_fire else "can be shaken awake"
    return ", ".join(said + ["once"] * effect.once + [relief] * effect.wake)
