"""Wording that names other actions: a multiattack, or a legendary action that makes an attack."""

import re
from itertools import combinations
from typing import NamedTuple

from roundlog.core.language.names import slug
from roundlog.events import limits
from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.asides import is_an_aside
from roundlog.importers.fifth.draft import Data, Found
from roundlog.importers.fifth.sentences import COUNTS, Sentence, pattern

Slot = tuple[str, ...]  # the actions that one attack of a routine can be
Routine = list[Slot]

_MOST = 20  # attacks in a routine, and routines
_ANY = {
    "": "any",
    "weapon": "any",
    "other": "any",
    "melee": "melee",
    "melee weapon": "melee",
    "ranged": "ranged",
}
_LEAD = r"(?:(?:or|alternatively|in <word> form|and|then|either|ME|it|can|also|if it can) )*"
_ANOTHER_WAY = r" or (?=(?:it |ME )?(?:makes?|uses) |<count> (?:with|ranged|melee|<words> attacks?))"
_NEXT_ITEM = r"(?: and| then)? (?=(?:if it can |it |can )*(?:makes?|uses?|casts) |<count> (?!of which))"
_IF_BOTH_HIT = (
    r"if both attacks hit (?:a (?P<size><size>) or smaller|the same) (?:target|creature) T is grappled "
    r"\(escape <dc>\)(?: and ME uses (?P<then>.+) on it)?"
)
_MOVING_ON = {
    "name": "Multiattack",
    "when": ["hit", "miss"],
    "if": "self acting",
    "effect": {
        "name": "attacked already",
        "until": "turn end",
        "changes": [{"on": "action", "by": "none", "if": "attack, attacker source"}],
    },
}


def _spaced(name: str) -> str:
    return slug(name).replace("-", " ")


class Names:
    """A creature's actions, by what its sentences call them: "claws", or "stinger" for Tail Stinger."""

    def __init__(
        self,
        actions: list[Data],
        spells: list[str],
        in_other_forms: list[str],
        renamed: dict[str, str],
        bonus_actions: list[Data],
    ) -> None:
        self.actions, self.spells, self.bonus_actions = actions, spells, bonus_actions
        self.elsewhere = set(in_other_forms) - {action["name"] for action in actions}
        actions = [*actions, *[{"name": name} for name in sorted(self.elsewhere)]]
        self.by_name: dict[str, Data] = {}
        for cut in (slice(None), slice(-1, None), slice(1)):  # the whole name, then its last or first word
            for action in actions:
                name = " ".join(slug(action["name"]).split("-")[cut]).removesuffix("s")
                for form in (name, f"{name}s", f"{name}es"):
                    self.by_name.setdefault(form, action)
        for printed, name in renamed.items():
            self.by_name |= {_spaced(printed): each for each in actions if each["name"] == name}

    def slot(self, plain: str) -> Slot:
        """As in "its claws or spear", or "(a) sleep breath or (b) spellcasting to cast shatter"."""
        plain = re.sub(
            r"\([ab]\) |\b(?:either|with|its|the|an?|use of) | if (?:available|it can)| \(\w+ form\)",
            "",
            plain,
        )
        plain = re.sub(r"(?:^| )attacks?\b", "", plain).strip()
        if plain in _ANY and plain not in self.by_name:
            return (_ANY[plain],)
        return tuple([name for each in re.split(" or | and ", plain) for name in self._named(each)])

    def _named(self, plain: str) -> list[str]:
        if cast := re.fullmatch(r"spellcasting to cast (.+?)(?: \(level \d version\))?", plain):
            found = [spell for spell in self.spells if slug(spell) == slug(cast[1])]
        elif plain in ("spellcasting", "spell"):
            found = self.spells
        elif action := self.by_name.get(_spaced(plain)):
            group = [each for each in self.actions if slug(each.get("pool", "")) == slug(plain)]
            found = [each["name"] for each in group or [action]]
        else:  # names that were listed with commas, which are gone
            words = plain.split()
            cut = next((n for n in range(1, len(words)) if " ".join(words[:n]) in self.by_name), 0)
            found = self._named(" ".join(words[:cut])) + self._named(" ".join(words[cut:])) if cut else []
        if not found:
            raise Unread
        return found

    def weapons(self, kind: str) -> Slot:
        attacks = [each for each in self.actions if "to_hit" in each]
        return tuple(
            [
                each["name"]
                for each in attacks
                if kind == "any" or each.get("ranged", False) == (kind == "ranged")
            ]
        )


class Multiattack(NamedTuple):
    fields: Data
    left: list[str]


def multiattack(sentences: list[Sentence], names: Names) -> Multiattack:
    routines, opening, left = list[Routine](), Routine(), list[str]()
    for sentence in sentences:
        try:
            if (
                not routines
                and (first := pattern(r"ME (?:can use|uses) (.+)").fullmatch(sentence.plain))
                and len(sentences) > 1
                and " makes " not in first[1]
            ):
                opening = [names.slot(first[1])]
            else:
                routines = _with(sentence.plain, routines, names)[:_MOST]
        except Unread:
            left.append(sentence.written)
    whole = [
        [[name for name in slot if name not in names.elsewhere] for slot in opening + each]
        for each in routines
    ]
    written = [[" or ".join(dict.fromkeys(slot)) for slot in each] for each in whole if all(each)]
    written = [
        each for place, each in enumerate(written) if each not in written[:place] and len(each) <= _MOST
    ]
    if not written:
        return Multiattack({}, left if routines else [each.written for each in sentences])
    _note_the_throws(sentences, names)
    if len(written) == 1 and set(written[0]) == {"any"}:
        return Multiattack({"attacks": len(written[0])}, left)
    return Multiattack(
        {"multiattack": written[0]} | ({"multiattacks": written[1:]} if written[1:] else {}), left
    )


def _note_the_throws(sentences: list[Sentence], names: Names) -> None:
    """A routine cannot tell a throw from a blow with the same weapon."""
    if not any(re.search(r"\b(?:melee|ranged) (?:weapon )?attacks", each.plain) for each in sentences):
        return
    for action in names.actions:
        if "thrown" in action.get("properties", ()):
            note = "The GM keeps its throws to the ranged attacks that its multiattack allows."
            action["text"] = f"{action['text']} {note}"[: limits.NOTE_LENGTH]


def _with(plain: str, routines: list[Routine], names: Names) -> list[Routine]:
    if swap := _swap_in(plain):
        if not routines:
            raise Unread
        return _swapped(routines, names, **swap)
    if pattern(r"in <word> form it can attack like (?:an? <word>(?: or )?)+").fullmatch(plain):
        return routines
    if more := pattern(
        r"if (?:it has a <word> drawn|ME is grappling a creature) (?:it|ME) can also (.+)"
    ).fullmatch(plain):
        return [each + _routine(more[1], names) for each in routines]
    if follows := pattern(r"if that attack hits ME can make one (.+) against the same target").fullmatch(
        plain
    ):
        return _with_a_sequel(routines, names, names.slot(follows[1]))
    if pattern(r"it can't make both attacks against the same target").fullmatch(plain):
        _first_of_two(routines, names)["passive"] = {"actions": [_MOVING_ON]}
        return routines
    if both := pattern(_IF_BOTH_HIT).fullmatch(plain):
        _first_of_two(routines, names)["passive"] = {"actions": [_on_a_second_hit(both, names)]}
        return routines
    if hastened := pattern(r"(.+) or (it makes .+) if it used (.+) this turn").fullmatch(plain):
        usual, longer = _routine(hastened[1], names), _routine(hastened[2], names)
        return [*routines, _with_more_after(hastened[3], usual, longer, names)]
    plain = re.sub(r"can attack like a \w+ or | \(\w+ form\)", "", plain)
    if limit := pattern(
        r"(.+) (?:each of which it can replace with one use of (.+)|only one of which can be (.+))"
    ).fullmatch(plain):
        made = _routine(limit[1], names)
        if limit[2]:
            return [*routines, [(*slot, *names.slot(limit[2])) for slot in made]]
        others = tuple([name for name in names.weapons(made[0][0]) if name not in names.slot(limit[3])])
        if not others:
            raise Unread
        return [*routines, [made[0], *[others] * (len(made) - 1)]]
    if different := pattern(r"(.+) each one with a different weapon").fullmatch(plain):
        made = _routine(different[1], names)
        ways = combinations(names.weapons(made[0][0])[:6], len(made))
        return [*routines, *[Routine((name,) for name in way) for way in ways]]
    return [*routines, *[_routine(way, names) for way in pattern_split(_ANOTHER_WAY, plain)]]


def _with_a_sequel(routines: list[Routine], names: Names, sequel: Slot) -> list[Routine]:
    """It hangs on a hit, so it becomes a part of the first attack. Being optional, it spares the fallen."""
    if [[len(slot) for slot in each] for each in routines] != [[1]] or len(sequel) != 1:
        raise Unread
    for action in names.actions:
        if action["name"] == routines[0][0][0]:
            action.setdefault("do", []).append({"use": sequel[0], "if": "self acting, target not down"})
    return routines


def _first_of_two(routines: list[Routine], names: Names) -> Data:
    """The action that is to carry a rule about "both attacks"."""
    is_a_pair = [[len(slot) for slot in each] for each in routines] == [[1, 1]]
    first = names.by_name.get(_spaced(routines[0][0][0])) if is_a_pair else None
    if first is None or "passive" in first:
        raise Unread
    return first


def _on_a_second_hit(both: Found, names: Names) -> Data:
    held = {"apply": {"conditions": ["grappled"], "escape": int(both["dc"])}}
    parts: list[Data] = [
        held,
        *[{"use": name} for name in (names.slot(both["then"]) if both["then"] else ())],
    ]
    return {
        "name": "Multiattack",
        "when": "hit",
        "if": "self acting" + (f", target size <= {both['size']}" if both["size"] else ""),
        "do": [
            *[part | {"if": "target my hit once"} for part in parts],
            {"apply": {"name": "hit once", "until": "turn end"}, "if": "target not my hit once"},
        ],
    }


def _with_more_after(name: str, usual: Routine, longer: Routine, names: Names) -> Routine:
    """The attacks that a bonus action adds to a routine become that action's gift."""
    bonus = next((each for each in names.bonus_actions if _spaced(each["name"]) == name), None)
    more = longer[len(usual) :]
    if bonus is None or longer[: len(usual)] != usual or {len(slot) for slot in more} != {1}:
        raise Unread
    gain = {"gain": [slot[0].lower() for slot in more], "to": "self"}
    # They wait for the routine to begin, so that they never come beside some other action.
    waiting = {"name": bonus["name"], "when": "attacking", "targets": 0, "do": [gain, {"ends": ["this"]}]}
    owed = {"name": "hastened", "until": "turn end", "actions": [waiting]}
    bonus.setdefault("do", []).extend(
        [gain | {"if": "self attacked"}, {"apply": owed, "to": "self", "if": "self not attacked"}]
    )
    return usual


def by_the_dice(sentences: list[Sentence], names: Names) -> Data:
    """The action for "makes 1d4 claw attacks", or nothing."""
    found = len(sentences) == 1 and pattern(r"ME makes (1d[2-8]) (.+) attacks").fullmatch(sentences[0].plain)
    if not (found and (attack := names.by_name.get(found[2]))):
        return {}
    gains = [
        {"gain": [attack["name"].lower()], "if": f"amount > {made}"} for made in range(int(found[1][-1]))
    ]
    return {"targets": 0, "do": [{"roll": found[1], "then": gains}]}


def by_a_count(sentences: list[Sentence], names: Names, traits: list[Sentence]) -> Data:
    """The first routine of one that "makes as many bite attacks as it has heads", or nothing."""
    wording = r"ME makes as many (.+) attacks as it has (<word>)"
    found = len(sentences) == 1 and pattern(wording).fullmatch(sentences[0].plain)
    if not (found and (attack := names.by_name.get(found[1]))):
        return {}
    counts = (pattern(r"ME has (<count>) (<word>)").fullmatch(each.plain) for each in traits)
    count = next((COUNTS[each[1]] for each in counts if each and each[2] == found[2]), 0)
    return {"multiattack": [attack["name"]] * count} if count else {}


def another_attack() -> Data:
    """For a multiattack that is left to the GM. It keeps the turn open, and the tactics never use it."""
    return {
        "name": "Another Attack",
        "text": "Its multiattack is left to the GM. Use this for each further attack, and then end the turn.",
        "cost": "free",
        "targets": 0,
        "if": "self attacked",
        "do": [{"gain": ["attack"]}],
    }


def pattern_split(joint: str, plain: str) -> list[str]:
    """`joint` ends with a space, and so not where a word does."""
    return re.split(pattern(joint).pattern.removesuffix(r"(?![\w'])"), plain)


def _routine(plain: str, names: Names) -> Routine:
    """As in "makes three attacks: one with its bite and two with its claws"."""
    if lead := pattern(
        rf"{_LEAD}makes? (?:either )?(<count>) (?:melee |ranged )?attacks:? (?=<count> )\w+"
    ).match(plain):
        made = _routine(plain[plain.rindex(" ", 0, lead.end()) + 1 :], names)
        if len(made) != COUNTS[lead[1]]:
            raise Unread
        return made
    made = []
    plain = re.sub(r"\b(if it can|it|can) (?=(?:it |can )?(?:makes?|uses?|casts) )", "", plain)
    plain = re.sub(pattern(_LEAD + r"(?=\w)").pattern.removesuffix(r"(?![\w'])"), "", plain, count=1)
    for item in pattern_split(
        _NEXT_ITEM, re.sub(r"\bmakes? (?:either )?", "", plain.replace("casts one", "uses"))
    ):
        if used := pattern(r"uses? (.+?)(?: (once|twice))?").fullmatch(item):
            made += [names.slot(used[1])] * (2 if used[2] == "twice" else 1)
        elif counted := pattern(r"(<count>) (.+?)(?: in any combination)?").fullmatch(item):
            what = re.sub(
                r"^to |^(?:(?:other|melee|ranged) )?attacks? (?:using|(?:either )?with) ", "", counted[2]
            )
            made += [names.slot(what)] * COUNTS[counted[1]]
        else:
            raise Unread
    return made


def _swap_in(plain: str) -> dict[str, str] | None:
    for wording in (
        r"(?:it|ME) can replace (?P<old>.+?) with (?P<new>.+)",
        r"(?:while flying |when its <words> is available )?it can (?:use|make one) (?P<new>.+?) (?:in "
        r"place|instead) of (?P<old>.+)",
    ):
        if found := pattern(wording).fullmatch(plain):
            return found.groupdict()
    return None


def _swapped(routines: list[Routine], names: Names, old: str, new: str) -> list[Routine]:
    given = pattern(r"(?:its |the )?(?:(?P<count>any|<count>)(?: of those)? )?(?P<what>.+)").fullmatch(old)
    assert given
    instead, wanted = names.slot(new), names.slot(given["what"])
    wanted = (*wanted, *names.weapons(wanted[0])) if wanted[0] in _ANY.values() else wanted
    count, changed = COUNTS.get(given["count"] or "one", 0), list[Routine]()
    for routine in routines:
        places = [n for n, slot in enumerate(routine) if not set(slot).isdisjoint(wanted)]
        if not places or not count:
            changed.append([(*slot, *instead) if n in places else slot for n, slot in enumerate(routine)])
        elif count > 1:
            changed += [routine, [*[s for n, s in enumerate(routine) if n not in places[-count:]], instead]]
        else:
            for place in {routine[n]: n for n in places}.values():
                changed.append([(*slot, *instead) if n == place else slot for n, slot in enumerate(routine)])
    return changed


def made_by(sentences: list[Sentence], names: Names) -> tuple[Slot, list[Sentence]]:
    """The actions of which "The dragon makes a tail attack" offers one, and the sentences that remain."""
    rest = [each for each in sentences if not is_an_aside(each.plain)]
    moving = r"(?:(?:can )?(?:moves?|teleports?) (?:(?! and ).)+ and it )?"
    wording = rf"(?:before or after teleporting )?ME {moving}(?:can )?(?:makes? (?:one|an?)|uses) (.+)"
    if not (rest and (found := pattern(wording).fullmatch(rest[0].plain))):
        return (), sentences
    try:
        slot = names.slot(found[1].replace(" or uses ", " or "))
    except Unread:
        return (), sentences
    return names.weapons(slot[0]) if slot[0] in _ANY.values() else slot, rest[1:]
