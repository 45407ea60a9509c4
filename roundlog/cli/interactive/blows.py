"""Naming a blow in a ruling without looking up its number: `last`, or the name of whoever struck it."""

import re

from roundlog import Blow, Fight, Refusal, Seat, Status
from roundlog.cli.viewers import named
from roundlog.names import find_keyword, slug

_RULING = re.compile(
    r"(\s*(?:gm\s*:\s*)?)(dispute|uphold|reroll|correct|bonus|amend|insert|erase|accept|refuse)\s+(?![rR]?\d+\b)(.+)",
    re.IGNORECASE | re.DOTALL,
)
_LAST = re.compile(r"last\b\s*", re.IGNORECASE)


def with_numbers(line: str, status: Status, fight: Fight, seat: Seat | None = None) -> str:
    """`bonus Mara +2` becomes `bonus r5 +2`. That is the blow's first roll, unless `damage` follows."""
    ruling = _RULING.fullmatch(line)
    offered = (offer.name for prompt in status.prompts for offer in prompt.options)
    if not ruling or (not ruling[1].strip() and find_keyword(ruling[2], offered)):
        return line
    verb = ruling[2].lower()
    if (found := _whose(ruling[3], status, verb)) is None:
        return line
    actor, rest = found
    wants_a_word, wants_a_roll = verb == "erase", verb not in ("amend", "insert", "erase")
    fitting = [
        blow
        for blow in fight.blows(viewer=seat)
        if blow.where and blow.kind not in ("round", "end") and (blow.kind == "gm") == wants_a_word
        if (blow.rolls or not wants_a_roll) and actor in (None, blow.actor)
    ]
    if not fitting:
        raise Refusal(
            "no_such_roll", "There is no such blow to rule on yet.", "`log` shows each one's numbers."
        )
    *earlier, blow = fitting
    if blow.option == "end" and (
        same_turn := [b for b in earlier if (b.actor, b.round) == (blow.actor, blow.round)]
    ):
        blow = same_turn[-1]  # nobody means the mere ending of a turn in which something was done
    where = blow.id.removeprefix("e") if wants_a_word else f"r{blow.rolls[0]}" if wants_a_roll else blow.where
    if wants_a_roll and (damage := re.match(r"damage\b\s*", rest, re.IGNORECASE)):
        where, rest = f"r{_damage_roll(blow, fight, seat)}", rest[damage.end() :]
    return f"{ruling[1]}{verb} {where} {rest}"


def _damage_roll(blow: Blow, fight: Fight, seat: Seat | None) -> int:
    from roundlog.campaign import rolls  # here, so that other lines do not pay for it

    for_damage = {each.roll.roll for each in rolls(fight, seat) if each.roll.purpose == "damage"}
    if not (own := [roll for roll in blow.rolls if roll in for_damage]):
        raise Refusal("no_such_roll", f"No damage was rolled for {blow.title}.", "Leave out `damage`.")
    return own[-1]


def _whose(text: str, status: Status, verb: str) -> tuple[str | None, str] | None:
    """The actor's id, or None for anyone's, and the rest of the line."""
    if last := _LAST.match(text):
        return None, text[last.end() :]
    text = re.sub(r"^([^\"]*?)['’]s last\b", r"\1", text, flags=re.IGNORECASE)
    words, ids = text.split(" "), {fighter.id for fighter in status.fighters}
    needs_more = verb in ("correct", "bonus", "amend", "insert")
    for count in range(min(len(words) - needs_more, 8), 0, -1):
        name = " ".join(words[:count])
        fighter = named(name, status.fighters) if count == 1 or slug(name) in ids else None
        if fighter:
            return fighter.id, " ".join(words[count:])
    return None
