"""A paragraph, read as an action of the effect language.

A sentence is read from left to right, by the longest phrase that fits. It is played only if that uses all of
it. Otherwise the draft is put back as it was, and the sentence is left to the GM.
"""

from copy import deepcopy
from itertools import takewhile
from typing import NamedTuple

from roundlog.importers.fifth import (  # noqa: F401  # their phrases
    afflictions,
    berserk,
    boons,
    clouds,
    devouring,
    gazes,
    habitats,
    hindrances,
    openings,
    outcomes,
    passives,
    shapes,
    songs,
    triggers,
)
from roundlog.importers.fifth.aims import ITS_EFFECT, Unread
from roundlog.importers.fifth.asides import is_a_proviso, is_an_aside, is_description, within_the_fight
from roundlog.importers.fifth.draft import BRANCHES, PHRASES, THIS, Data, Draft, require
from roundlog.importers.fifth.sentences import Sentence, pattern

_MOST_SENTENCES = 30
_JOINTS = r"and|but|also|then|in addition|it|T"
_FIRST_DAMAGE = r"(?:(?:.*\b)?hit|failure): <damage>"
TELEPORTS = (
    r"(?:if within .+ tree )?ME (?:can )?teleports? (?!(?:to|from) the \w+ plane)\w+"
    r"|response: ME uses teleport"
)
FREED = {"ends": ["holds"]}  # where a teleport lands is the GM's to say
_FLAT_EFFECT = {"conditions", "rounds", "until", "repeat", "escape"}


class Reading(NamedTuple):
    fields: Data  # empty if nothing is played
    left: list[str]  # the sentences that are left to the GM, as they are written


def read(draft: Draft, sentences: list[Sentence]) -> Reading:
    left, provisos = list[str](), list[Sentence]()
    sentences = within_the_fight(sentences[:_MOST_SENTENCES]) + sentences[_MOST_SENTENCES:]
    for sentence in sentences[:_MOST_SENTENCES]:
        if after := _with(draft, sentence.plain):
            draft = after
        elif not (is_an_aside(sentence.plain) or is_description(sentence.plain)):
            left.append(sentence.written)
            hit = pattern(_FIRST_DAMAGE).match(sentence.plain)
            draft = (hit and _with(draft, hit[0])) or draft  # a blow still lands, whatever follows it
            _lose_the_thread(draft, sentence.plain)
        elif is_a_proviso(sentence.plain):
            provisos.append(sentence)
    left += [each.written for each in sentences[_MOST_SENTENCES:]]
    if _drop_the_empty(draft.parts) and not left:  # such as a save that nothing hangs on
        left = [each.written for each in sentences]
    if (
        draft.parts or "passive" in draft.fields
    ):  # a proviso that names no rule may still limit what is played
        left += [each.written for each in provisos if each.written not in left]
    for name, test in draft.bars:
        require(draft.attacks[name], test)
    if draft.parts and any(pattern(TELEPORTS).match(each.plain) for each in sentences):
        draft.parts.insert(0, FREED | {"to": "self"})
    if _has_one_grip(draft) and not any("grappl" in each.lower() for each in left):
        is_by_hand = pattern(r"(?:\w+ )?(?:grab|grapple)").fullmatch(draft.key)  # each hand can hold one
        openings.hold_at_most(draft, "two" if is_by_hand else "one")
    fields = _finished(draft)
    if left and fields.keys() <= {"hint"}:  # nothing is played, so what was understood is left as well
        fields, left = {}, [each.written for each in sentences if not is_an_aside(each.plain)]
    if fields and any("magical" in each.written for each in sentences[:2] if "nonmagical" not in each.plain):
        fields |= {"magical": True} if draft.attack is None else {}
    return Reading(fields, left)


def _with(before: Draft, plain: str) -> Draft | None:
    """The draft with one more sentence, if all of it is understood."""
    draft, place = deepcopy(before, {id(before.attacks): before.attacks}), 0
    draft.begin(plain)
    try:
        while place < len(plain):
            fitting = [
                (found, add) for wording, add in PHRASES if (found := pattern(wording).match(plain, place))
            ]
            if fitting:
                found, add = max(fitting, key=lambda each: each[0].end())
                add(draft, found)
            elif not (found := pattern(_JOINTS).match(plain, place)):
                return None
            elif found[0] == "T" and draft.is_aimed:
                draft.is_about_itself = False
            place = found.end() + 1
    except Unread:
        return None
    return None if draft.is_hanging and draft.tests else draft


def _has_one_grip(draft: Draft) -> bool:
    """The rules of 2024 let a maw or a coil hold one creature, so their stat blocks do not say so."""
    is_for_several = draft.fields.get("area") or draft.fields.get("targets", 1) > 1 or draft.aura is not None
    has_a_limit = any("others_held" in test for test in draft.only)
    return draft.is_of_2024 and not (is_for_several or has_a_limit) and _grapples(draft.parts)


def _grapples(parts: list[Data]) -> bool:
    return any(
        "grappled" in part.get("apply", {}).get("conditions", ())
        or any(_grapples(part.get(branch, [])) for branch in BRANCHES)
        for part in parts
    )


def _lose_the_thread(draft: Draft, unread: str) -> None:
    """Later sentences may hang on this one, so they must not be taken to hang on an earlier."""
    draft.branch = None
    if pattern(r"\b(?:dc|must make(?! this save))").search(unread) and " save or " not in unread:
        draft.save = None
    if pattern(r"\b(?:<condition>|cursed|attach\w*|possess\w*|lasts|ends)").search(unread) and not (
        pattern(r"^(?:while|until|T is|T regards|although)").match(unread)
    ):
        draft.effect = None


def _drop_the_empty(parts: list[Data]) -> bool:
    """Take out whatever leads to nothing, and say whether there was any."""
    found = False
    for part in list(parts):
        for branch in [each for each in BRANCHES if each in part]:
            found |= _drop_the_empty(part[branch])
            if not part[branch]:
                del part[branch]
        leads_nowhere = "save" in part and part.keys().isdisjoint(BRANCHES)
        if leads_nowhere or ("apply" in part and part["apply"].keys() <= {"until", "rounds"}):
            parts.remove(part)
            found = True
    return found


def _finished(draft: Draft) -> Data:
    fields, parts = draft.fields, draft.parts
    if draft.zone and not parts:
        return fields | {"area": True, "zone": draft.zone}
    if not parts:
        return {key: fields[key] for key in ("passive", "aura", "hint") if key in fields}
    if only := ", ".join(dict.fromkeys(test for test in draft.only if test != "seen" or not draft.aura)):
        fields["only"] = only.replace(ITS_EFFECT, _name_of_the_effect(draft))
    if draft.aura is not None:
        return _as_an_aura(draft)
    _outlive(parts, is_in_an_effect=False)
    if "versatile" in fields and draft.attack:
        _in_two_hands(draft.attack["hit"], fields)
    if not draft.is_aimed and "when" not in fields and all(part.get("to") == "self" for part in parts):
        fields["targets"] = 0
        for part in parts:
            del part["to"]
    return fields | _flat(parts, is_a_rider=fields.get("cost") == "hit")


def _name_of_the_effect(draft: Draft) -> str:
    effect = draft.effect or {}
    return str(effect.get("name") or next(iter(effect.get("conditions", ())), draft.key))


def _in_two_hands(hit: list[Data], fields: Data) -> None:
    """`versatile` stands for all of the short form's damage, and for none of the long form's."""
    if hit[0].keys() == {"damage"}:
        added = takewhile(lambda part: part.keys() == {"damage"}, hit[1:])
        fields["versatile"] = " plus ".join([fields["versatile"], *[part["damage"] for part in added]])
    else:
        test = f", {hit[0]['if']}" if "if" in hit[0] else ""
        hit[:1] = [
            hit[0] | {"if": f"not two hands{test}"},
            hit[0] | {"if": f"two hands{test}", "damage": fields["versatile"]},
        ]


def _as_an_aura(draft: Draft) -> Data:
    assert draft.aura is not None
    fields = draft.fields
    fields.pop("area", None)
    trigger = draft.trigger("turn start", *draft.parts) | draft.aura
    if test := fields.pop("if", ""):  # the trigger's bearer is whoever is in the aura
        require(trigger, test.replace("self ", "source "))
    trigger |= {key: fields.pop(key) for key in ("only", "magical") if key in fields}
    _outlive(draft.parts, is_in_an_effect=True)
    if draft.zone is not None:
        return fields | {"area": True, "zone": draft.zone | {"actions": [trigger]}}
    return fields | {
        "aura": draft.in_the_aura | {"actions": [trigger, *draft.in_the_aura.get("actions", ())]}
    }


def _outlive(parts: list[Data], *, is_in_an_effect: bool) -> None:
    """What an effect's trigger leaves would end with that effect, unless it is `apart`."""
    for part in parts:
        if effect := part.get("apply"):
            if is_in_an_effect and not effect.get("inner"):
                effect["apart"] = True
            for trigger in effect.get("actions", ()):
                if "when" in trigger:
                    trigger["do"].sort(key=lambda each: each == THIS)
                    _outlive(trigger["do"], is_in_an_effect=True)
        for branch in BRANCHES:
            part.get(branch, []).sort(key=lambda each: each == THIS)
            _outlive(part.get(branch, []), is_in_an_effect=is_in_an_effect)


def _flat(parts: list[Data], *, is_a_rider: bool) -> Data:
    """In the short form as far as that goes, since a GM may want to edit it."""
    fields: Data = {}
    if len(parts) == 1 and "attack" in parts[0] and "if" not in parts[0]:
        fields["to_hit"], parts = parts[0]["attack"], parts[0].get("hit", [])
        while parts and parts[0].keys() == {"damage"}:
            fields["damage"] = " plus ".join(filter(None, [fields.get("damage"), parts.pop(0)["damage"]]))
    if len(parts) == 1 and parts[0].keys() == {"save", "dc", "fail"} and not is_a_rider:
        fields |= {"save": parts[0]["save"], "dc": parts[0]["dc"]}
        parts = parts[0]["fail"]
        if "damage" in parts[0] and parts[0].keys() <= {"damage", "half"}:
            first = parts.pop(0)
            fields |= {"save_damage" if "to_hit" in fields else "damage": first.pop("damage")} | first
    if parts and parts[0].keys() == {"heal"}:
        fields |= parts.pop(0)
    if len(parts) == 1 and parts[0].keys() == {"apply"}:
        effect = parts.pop()["apply"]
        names = effect.get("conditions", [])
        # In the short form, a save against being restrained also offers a way to struggle free.
        if names and effect.keys() <= _FLAT_EFFECT and ("restrained" not in names or "escape" in effect):
            del effect["conditions"]
            fields |= {"condition": names if len(names) > 1 else names[0]} | effect
        else:
            fields["effect"] = effect
    return fields | ({"do": parts} if parts else {})
