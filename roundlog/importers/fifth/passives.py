"""Phrases for what is always true of a creature, or is while it is in some state."""

import re

from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import THIS, Draft, Found, phrase, require
from roundlog.importers.fifth.hindrances import change, changes_to
from roundlog.importers.fifth.sentences import COUNTS, conditions_in, damage_in
from roundlog.importers.fifth.traits import EVASION

_NUMBERS = COUNTS | {"twelve": 12, "twenty": 20, "thirty": 30}


@phrase(r"^(?:it|ME) has (?P<by>(?:dis)?advantage) on initiative rolls$")
def _quick(draft: Draft, found: Found) -> None:
    draft.always({"on": "initiative", "by": found["by"]})


@phrase(r"^ME takes the (?P<moves>(?:dash|disengage|hide)(?: (?:or )?(?:disengage|hide)){0,2}) action$")
def _quick_moves(draft: Draft, found: Found) -> None:
    if draft.fields.get("cost") != "bonus":
        raise Unread
    draft.fields["passive"] = {"can": [f"bonus {move}" for move in found["moves"].split() if move != "or"]}


@phrase(
    r"^ME has advantage on (?P<senses>wis \(perception\) checks and on )?saves against being "
    r"(?P<names>(?:(?:or |and )?(?:knocked )?<condition> ?){1,8})$"
)
def _steady(draft: Draft, found: Found) -> None:
    draft.always(
        {"on": "save", "by": "advantage", "if": "against " + " or ".join(conditions_in(found["names"]))},
    )
    if found["senses"]:
        draft.always({"on": "check", "by": "advantage", "if": "perception"})


@phrase(
    r"^while (?:in )?(?P<state>bloodied|sunlight|bright light) (?:ME|it) has (?P<by>(?:dis)?advantage) on "
    r"(?P<rolls>.+?)"
    r"(?: (?:and|as well as on) wis \(perception\) checks that rely on sight)?$"
)
def _in_some_state(draft: Draft, found: Found) -> None:
    """The GM says that it is in the light, with a condition of that name."""
    test = "self bloodied" if found["state"] == "bloodied" else f"self has {found['state']}"
    rolls = re.sub("d20 tests?", "attack rolls saves ability checks", found["rolls"])
    draft.always(*changes_to(rolls, found["by"], test))
    if "perception" in found[0]:
        draft.always(change("check", found["by"], f"perception, {test}"))
    if "has" in test:
        draft.fields["hint"] = f'Give it the condition "{found["state"]}" for as long as it is in that.'


@phrase(r"^ME has advantage on melee attack rolls while it is bloodied$")
def _furious(draft: Draft, found: Found) -> None:
    draft.always({"on": "attack", "by": "advantage", "if": "melee, self bloodied"})


@phrase(
    r"^ME automatically succeeds on saves against spells and other magical effects and the attack rolls of"
    r" spells automatically miss it$"
)
def _proof_against_magic(draft: Draft, found: Found) -> None:
    draft.always(
        {"on": "save", "by": "succeed", "if": "magical"},
        {"on": "action", "by": "none", "if": "spell, attack"},
    )


@phrase(r"^attack rolls against ME are made with disadvantage unless ME is incapacitated$")
def _blurred(draft: Draft, found: Found) -> None:
    draft.always({"on": "defence", "by": "disadvantage", "if": "self not incapacitated"})


@phrase(
    r"^ME has advantage on (?P<melee>melee )?attack rolls against any creature (?P<who>that doesn't have "
    r"all its hp|grappled by it)$"
)
def _presses_the_weak(draft: Draft, found: Found) -> None:
    test = "target hurt" if "hp" in found["who"] else "target my grappled"
    draft.always({"on": "attack", "by": "advantage", "if": "melee, " * bool(found["melee"]) + test})


@phrase(
    r"^while in a \d+-foot emanation originating from ME ME and its allies have advantage on (?P<rolls>.+) "
    r"provided ME isn't incapacitated$"
)
def _heartens(draft: Draft, found: Found) -> None:
    changes = changes_to(found["rolls"], "advantage", "source not incapacitated")
    draft.fields["aura"] = {"helps": True, "changes": changes}


@phrase(r"^ME is invisible$")
def _always_invisible(draft: Draft, found: Found) -> None:
    draft.answer("initiative", targets=0)
    draft.on_itself(conditions=["invisible"])


@phrase(
    r"^(?:<words>: )?ME takes (?P<damage><damage>) (?:if|when) it (?P<point>start|end)s its turn in "
    r"(?P<place>sunlight|running water)$"
)
def _hurt_by_a_place(draft: Draft, found: Found) -> None:
    hurt = {"damage": damage_in(found["damage"])}
    trigger = draft.trigger(f"turn {found['point']}", hurt, **{"if": f"self has {found['place']}"})
    draft.always_answer(trigger)
    draft.fields["hint"] = f'Give it the condition "{found["place"]}" for as long as it is in that.'


@phrase(r"^magical darkness doesn't impede ME's darkvision$")
def _sees_in_darkness(draft: Draft, found: Found) -> None:
    draft.fields.setdefault("passive", {}).setdefault("can", []).append("see in darkness")


@phrase(rf"^{EVASION}$")
def _evades(draft: Draft, found: Found) -> None:
    draft.always(change("save", "evade", "dex"))


@phrase(r"^it can't use this trait if it is incapacitated$")
def _only_while_able(draft: Draft, found: Found) -> None:
    if draft.fields.get("passive", {}).keys() != {"changes"}:
        raise Unread
    for each in draft.fields["passive"]["changes"]:
        require(each, "self not incapacitated")


@phrase(r"^ME is incapacitated while in the area of an antimagic field$")
def _needs_magic(draft: Draft, found: Found) -> None:
    """It stops and starts again as anyone's turn does."""
    wakes = draft.trigger("turn start", THIS, whose="any", **{"if": "self not has antimagic field"})
    inert = {"name": "inert", "conditions": ["incapacitated"], "actions": [wakes]}
    test = "self has antimagic field, self not has inert"
    draft.always_answer(draft.trigger("turn start", {"apply": inert}, whose="any", **{"if": test}))
    draft.fields["hint"] = 'Give it the condition "antimagic field" for as long as it is in one.'


@phrase(
    r"^if targeted by dispel magic ME must succeed on an? (?P<save><ability>) save against the caster's "
    r"spell save dc or fall unconscious for 1 minute$"
)
def _can_be_dispelled(draft: Draft, found: Found) -> None:
    falls = {"apply": {"conditions": ["unconscious"], "rounds": 10}}
    save = {"save": found["save"], "dc": "dc", "fail": [falls]}
    draft.always_answer(draft.trigger("dispelled", save, name="dispel magic"))


@phrase(r"^ME has (?P<count><count>|(?:twenty|thirty)(?:-<count>)?|twelve|\d\d) (?P<name><words>)$")
def _has_so_many(draft: Draft, found: Found) -> None:
    """Of what it shoots."""
    attack, written = draft.attacks.get(found["name"], {}), found["count"]
    if not attack.get("ranged") or "uses" in attack:
        raise Unread
    attack["uses"] = int(written) if written.isdecimal() else sum(_NUMBERS[n] for n in written.split("-"))
    draft.fields["hint"] = "The attack keeps count of them."
