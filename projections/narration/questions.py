"""A prompt in words, as the GM would put it to whoever is asked."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import NO_DEED, awaits_a_choice, deed_in, is_aside, others_in
from roundlog.projections.narration.lists import listed
from roundlog.projections.sight import Sight

_WITH_IT = ("take", "keep")  # options that need an object to be read aloud
_NAMED = (  # rolls whose context is a name, and not a phrase
    purposes.ATTACK,
    purposes.DAMAGE,
    purposes.EXTRA_DAMAGE,
    purposes.SHARED_DAMAGE,
    purposes.HEALING,
    purposes.TEMPORARY_HP,
    purposes.RECHARGE,
    purposes.CHECK,
)
_VAGUE = (purposes.BONUS, purposes.EFFECT)  # rolls that their context names better
_TOWARDS = {purposes.ATTACK: "on", purposes.DAMAGE: "to"}  # rolls that are aimed at someone
_ONE_OF_TWO = {"kh1": "the higher counts", "kl1": "the lower counts"}
_KEPT = {"h": "high", "l": "low"}
_MOST_OPTIONS = 6


class RollTerms(NamedTuple):
    """How the roll that is asked for will be read."""

    notation: str = ""
    bonuses: tuple[ev.Bonus, ...] = ()
    standing: tuple[int, ...] = ()  # faces that fell before a ruling added these dice
    takes_total: bool = False
    has_natural: bool = False  # one d20 decides it
    granted: tuple[ev.Bonus, ...] = ()  # by a ruling, and so added even to a total


class Bounds(NamedTuple):
    """The one number that a decision's only option takes."""

    name: str
    least: int
    most: int


def decision(prompt: ev.Prompted, sight: Sight, options: Sequence[str], number: Bounds | None) -> str:
    """Such as `Thug aims a kick at you: 15. Block, dodge or take it?`"""
    if prompt.purpose == purposes.TURN:
        asked = "what do you do?"
    elif number:
        asked = f"{options[0]} how many {number.name}, from {number.least} to {number.most}?"
    elif options:
        words = [f"{option} it" if option in _WITH_IT else option for option in options]
        asked = f"{listed(words, 'or', _MOST_OPTIONS)}?"
    else:
        asked = f"{prompt.purpose}?"
    threat, context = _threat(prompt, sight), sight.context(prompt.context)
    if _is_a_phrase(context):
        return _sentences(_dice_kept(prompt, sight), threat, f"{context}, {asked}")
    return _sentences(_dice_kept(prompt, sight), threat, context, asked)


def _dice_kept(prompt: ev.Prompted, sight: Sight) -> str:
    """For someone who must choose again, and might otherwise hope for new dice or fear to lose good ones."""
    if prompt.purpose != purposes.TURN and sight.combat.phase != "initiative":
        return ""
    own = (old for old in sight.combat.carry if isinstance(old, ev.Rolled) and old.fighter == prompt.fighter)
    if any(old.dice and not old.secret and awaits_a_choice(old.action, prompt.action) for old in own):
        return "after the ruling you choose again, and keep the dice that you rolled"
    return ""


def roll(prompt: ev.Prompted, sight: Sight, terms: RollTerms) -> str:
    """Such as `Roll 1d20 for attack on Dex (+2 karate is added).`"""
    threat, dice = _threat(prompt, sight), _dice(prompt.dice)
    towards = _TOWARDS.get(prompt.purpose)
    other = _other(prompt, sight)
    whom = f" {towards} {sight.combat.fighters[other].name}" if other and towards and not threat else ""
    context = sight.context(prompt.context)
    joint = ": " if prompt.purpose in _NAMED or context[:1].isupper() else " "
    what = [context] if context and prompt.purpose in _VAGUE else [f"{prompt.purpose}{whom}", context]
    asked = f"roll {dice} for {joint.join(filter(None, what))}"
    if prompt.begun:
        so_far = f"you have thrown {listed(prompt.begun.faces, 'and')} so far"
        return _sentences(
            so_far if sight.reads(prompt.fighter) else "", asked.replace(dice, f"{dice} more", 1)
        )
    gives_totals = sight.combat.fighters[prompt.fighter].dice == "totals"
    if gives_totals and terms.takes_total:
        # Nothing is added to a total, so whoever gives it must be told of cover, an aura and the like.
        counted = terms.bonuses[: len(terms.bonuses) - len(terms.granted)]
        whole = _sum(prompt, terms._replace(bonuses=counted), sight)
        return _sentences(threat, asked.replace(dice, whole, 1), _ask_for_the_total(terms))
    notes = _afterwards(terms, dice, sight)
    if notes := "; ".join(filter(None, ["give each face" * gives_totals, notes])):
        asked = f"{asked[:-1]}; {notes})" if context.endswith(")") else f"{asked} ({notes})"
    return _sentences(threat, asked)


def headed(prompt: ev.Prompted, sight: Sight, terms: RollTerms) -> tuple[str, str]:
    """A prompt as a heading and a line under it: `Your attack, at Dex` and `Roll 1d20 + 2 karate.`"""
    threat, context = _threat(prompt, sight), sight.context(prompt.context)
    other = _other(prompt, sight)
    at = f", at {sight.name(other)}" if other and not threat and prompt.purpose in _TOWARDS else ""
    if not prompt.dice:
        title = "Your turn" if prompt.purpose == purposes.TURN else _sentences(threat or prompt.purpose)[:-1]
        if prompt.purpose == purposes.HIT and not threat:
            title = f"You hit {sight.name(other)}" if other else "You hit"
        asked = f"{context}, what do you do?" if _is_a_phrase(context) else context
        return title, _sentences(_dice_kept(prompt, sight), asked)
    asked = f"roll {_dice(prompt.dice)} more" if prompt.begun else f"roll {_sum(prompt, terms, sight)}"
    return f"Your {prompt.purpose}{at}", _sentences(threat, context, asked)


def _sum(prompt: ev.Prompted, terms: RollTerms, sight: Sight) -> str:
    """All that a roll adds up, which is true whether the table gives its faces or its total."""
    notation = _dice(prompt.dice) if terms.standing or not terms.notation else terms.notation
    notation = re.sub(r"(\d+)(d\d+)k([hl])(\d+)", _those_kept, notation)
    parts = [re.sub(r"\s*([+-])\s*", r" \1 ", notation).strip()]
    for bonus in () if terms.standing else terms.bonuses:
        is_seen = bonus.of is None or sight.reads(bonus.of)
        parts.append(
            f"{'-' if bonus.value < 0 else '+'} {abs(bonus.value)} {bonus.name}"
            if is_seen
            else "and something unseen"
        )
    return " ".join(parts)


def _those_kept(pool: re.Match[str]) -> str:
    """Such as `the higher of 2d20`, or `the highest 3 of 4d6`."""
    count, die, end, kept = pool.groups()
    which = _KEPT[end] + ("er" if count == "2" else "est") + ("" if kept == "1" else f" {kept}")
    return f"1{die}" if count == "1" else f"the {which} of {count}{die}"


def _ask_for_the_total(terms: RollTerms) -> str:
    granted = listed([f"{bonus.value:+} {bonus.name}" for bonus in terms.granted], "and")
    natural = ", and any natural 1 or 20" if terms.has_natural else ""
    return f"give your total{f' without {granted}' if granted else ''}{natural}"


def _is_a_phrase(context: str) -> bool:
    """Whether it is no sentence by itself, and so must lead into a question."""
    return context[:1].islower() and context[-1] not in ".?!"


def _sentences(*parts: str) -> str:
    ended = (part if part[-1] in ".?!" else f"{part}." for part in parts if part)
    return " ".join(part[0].upper() + part[1:] for part in ended)


def _other(prompt: ev.Prompted, sight: Sight) -> str | None:
    """The first of those whom the question involves, besides whoever is asked."""
    other = others_in(prompt.action)[0]
    return other if not is_aside(prompt.action) and sight.knows(other) else None


def _threat(prompt: ev.Prompted, sight: Sight) -> str:
    """What someone else is doing, if that is what the prompt answers."""
    combat, other = sight.combat, _other(prompt, sight)
    chosen = combat.chosen
    if other is None or other == prompt.fighter or other != (chosen.fighter if chosen else combat.turn):
        return ""
    seen = sight.each([chosen], combat)[0] if chosen else None
    if isinstance(seen, ev.Decided):
        name = re.escape(combat.fighters[prompt.fighter].name)
        doing = re.sub(
            rf"(?<!\w){name}('s)?(?!\w| \d)", lambda found: "your" if found[1] else "you", seen.text
        )
    else:
        rest = others_in(prompt.action)[1:]
        target = rest[0] if len(rest) == 1 else ""  # such as the ally who is being shielded
        is_another = target != prompt.fighter and sight.knows(target)
        doing = f"attacks {combat.fighters[target].name if is_another else 'you'}"
    total = _to_beat(prompt, other, sight)
    return f"{combat.fighters[other].name} {doing}{'' if total is None else f': {total}'}"


def _to_beat(prompt: ev.Prompted, attacker: str, sight: Sight) -> int | None:
    attack = sight.combat.attacks.get(attacker)
    if attack is None or deed_in(attack.action) not in (deed_in(prompt.action), NO_DEED):
        return None  # under some rules, the defence is chosen first
    defending = prompt.purpose == purposes.DEFENCE or (bool(prompt.dice) and sight.combat.phase == "defend")
    return sight.roll(attack, awaits_defence=defending).total


def _dice(dice: Sequence[int]) -> str:
    return " + ".join(f"{len(list(run))}d{sides}" for sides, run in groupby(dice))


def _afterwards(terms: RollTerms, dice: str, sight: Sight) -> str:
    """What is done to the faces, which are all that the table gives."""
    notation, plain = (text.replace(" ", "") for text in (terms.notation, dice))
    notation = f"1{notation}" if notation.startswith("d") else notation
    rest = notation.removeprefix(plain)
    added = [rest] if re.fullmatch(r"[+-]\d+", rest) else []
    notes = [f"it is read as {terms.notation}"] if rest and not added else []
    if plain.startswith("2d") and rest in _ONE_OF_TWO:
        notes = [_ONE_OF_TWO[rest]]
    if terms.standing:
        added, faces = [], listed(terms.standing, "and")
        notes = [f"it is read as {terms.notation}, with the {faces} that fell"]
    seen = [bonus for bonus in terms.bonuses if bonus.of is None or sight.reads(bonus.of)]
    added += [f"{bonus.value:+} {bonus.name}" for bonus in seen]
    if len(seen) < len(terms.bonuses):
        added.append("something unseen")
    if added:
        notes.append(f"{listed(added, 'and')} {'is' if len(added) == 1 else 'are'} added")
    return "; ".join(notes)
