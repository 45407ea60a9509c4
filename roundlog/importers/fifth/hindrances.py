"""Phrases that say what an effect does to its bearer while it lasts."""

from typing import Any

from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import THIS, Data, Draft, Found, phrase, require
from roundlog.importers.fifth.sentences import damage_in, pattern

_BARS = {
    r"can't (?:take|use) reactions": ["react"],
    r"can't take a bonus action or reaction": ["react", "take bonus actions"],
    r"can't make more than one attack on its turn": ["multiattack"],
    r"can (?:take|use) either an action or a bonus action on its turn (?:but )?not both": [
        "take both actions"
    ],
    r"(?:(?:T's|its) speed is|have its speed reduced to) 0": ["move"],
    r"is under ME's control|acts as an ally to ME and is under its control while within "
    r"<feet> of it|obeys ME's verbal or telepathic commands": ["harm source's side"],
}
_HINDRANCES = {
    r"attack rolls": ("attack", ""),
    r"(?:all )?ability checks": ("check", ""),
    r"saves to maintain concentration": ("save", "concentration"),
    r"saves": ("save", ""),
    r"str-based attack rolls": ("attack", "str"),
    r"(<ability>) checks": ("check", "{0}"),
    r"(<ability>) saves": ("save", "{0}"),
}
_HINDRANCE = f"(?:{'|'.join(_HINDRANCES)})".replace("(<ability>)", "<ability>")


def change(on: str, by: Any, test: str = "") -> Data:
    return {"on": on, "by": by} | ({"if": test} if test else {})


def changes_to(rolls: str, by: str, test: str = "") -> list[Data]:
    """For a list of rolls, such as "attack rolls and dex saves"."""
    changes, place = [], 0
    while place < len(rolls):
        tried = ((pattern(rf"(?:and )?(?:{each})").match(rolls, place), each) for each in _HINDRANCES)
        found, wording = next(((found, each) for found, each in tried if found), (None, ""))
        if found is None:
            raise Unread
        on, own = _HINDRANCES[wording]
        changes.append(change(on, by, ", ".join(filter(None, [own.format(*found.groups()), test]))))
        place = found.end() + 1
    return changes


@phrase(*_BARS)
def _cannot(draft: Draft, found: Found) -> None:
    bars = next(bars for wording, bars in _BARS.items() if pattern(wording).fullmatch(found[0]))
    is_a_sequel = draft.sentence.startswith(("in addition", "T is under", "T obeys")) and draft.effect
    draft.amend(cannot=bars) if is_a_sequel else draft.lasting(cannot=bars)


@phrase(r"can't cast spells with a verbal component")
def _cannot_speak(draft: Draft, found: Found) -> None:
    draft.lasting(cannot=["cast"], text="A spell that needs no words can still be cast, marked as free.")


@phrase(r"can move or take one action on its turn not both")
def _moves_or_acts(draft: Draft, found: Found) -> None:
    effect = draft.lasting()
    effect["text"] = f"{effect.get('text', '')} It can move or take an action, but not both.".strip()


@phrase(r"(?:T's|its) speed (?:is halved|(?:decreases|is reduced) by <feet>)")
def _slower(draft: Draft, found: Found) -> None:
    draft.lasting(text=f"Its {found[0].partition(' ')[2]}.")


@phrase(
    rf"(?:has|have) (?P<by>(?:dis)?advantage) on (?P<rolls>{_HINDRANCE}(?: (?:and )?{_HINDRANCE}){{0,3}})"
)
def _hindered(draft: Draft, found: Found) -> None:
    draft.lasting(changes=changes_to(found["rolls"], found["by"]))


@phrase(r"has disadvantage on str-based d20 tests? and subtracts (?P<amount><amount>) from its damage rolls")
def _weakened(draft: Draft, found: Found) -> None:
    draft.lasting(conditions=["weakened"], changes=[change("damage", f"-{found['amount']}")])


@phrase(r"has disadvantage on the next attack roll it makes before the end of its next turn")
def _sapped(draft: Draft, found: Found) -> None:
    draft.add(apply={"rolls": {"attack": "disadvantage"}, "once": True, "until": "target end"})


@phrase(r"the next attack roll made against T before the start of ME's next turn has advantage")
def _exposed(draft: Draft, found: Found) -> None:
    draft.add(apply={"rolls": {"defence": "advantage"}, "once": True, "until": "start"})


@phrase(r"ME has advantage on the next attack roll it makes before the end of this turn")
def _presses(draft: Draft, found: Found) -> None:
    draft.add(apply={"rolls": {"attack": "advantage"}, "once": True, "until": "turn end"}, to="self")


@phrase(
    r"rolls (?P<die>1d\d{1,2}) whenever it makes an ability check or attack roll and subtracts the number "
    r"rolled from the d20 test"
)
def _baned(draft: Draft, found: Found) -> None:
    draft.lasting(changes=[change(on, f"-{found['die']}") for on in ("attack", "check")])


@phrase(r"(?:takes|gains) a (?P<by>[+-]\d) (?:penalty|bonus) to ac", r"its ac increases by (?P<by>\d)")
def _armour(draft: Draft, found: Found) -> None:
    draft.lasting(changes=[change("defence", int(found["by"]))])


@phrase(r"can't regain hp(?P<mundane> except by magical means)?(?! unless)")
def _cannot_heal(draft: Draft, found: Found) -> None:
    draft.lasting(changes=[change("healed", "none", "not magical" if found["mundane"] else "")])


@phrase(
    r"(?:T's|its) hp maximum (?:decreases by <amount> (?:for )?every 24 hours(?: that elapse)?"
    r"|doesn't return to normal when finishing a long rest)"
    r"|repeats the save every 24 hours that elapse ending the effect on itself on a success"
)
def _wastes_away(draft: Draft, found: Found) -> None:
    """That comes after the fight."""
    draft.amend()


@phrase(r"gains no benefit from finishing (?:a )?(?P<rests>short or long|short|long) rests?")
def _restless(draft: Draft, found: Found) -> None:
    draft.amend(cannot=[f"gain from a {length} rest" for length in found["rests"].split(" or ")])


@phrase(
    r"takes (?P<damage><damage>(?: plus <damage>)?) at the (?P<point>start|end) of each of "
    r"(?P<whose>its|T's|ME's) turns",
    r"at the (?P<point>start|end) of each of (?P<whose>its|T's|ME's) turns (?:T|each target grappled by "
    r"it) takes (?P<damage><damage>)",
    r"loses? (?P<lost><amount>) hp at the (?P<point>start) of each of (?P<whose>its) turns",
)
def _each_turn(draft: Draft, found: Found) -> None:
    when = ("source turn " if found["whose"] == "ME's" else "turn ") + found["point"]
    lost = found.groupdict().get("lost")
    trigger = draft.trigger(when, {"lose": lost} if lost else {"damage": damage_in(found["damage"])})
    is_a_sequel = found[0].startswith("at the") or draft.sentence.startswith("in addition")
    draft.amend(actions=[trigger]) if is_a_sequel else draft.lasting(actions=[trigger])


@phrase(
    r"must succeed on a <dc> (?P<save><ability>) save at the start of each of ME's turns or take "
    r"(?P<damage><damage>)"
)
def _saves_each_turn(draft: Draft, found: Found) -> None:
    save = {"save": found["save"], "dc": int(found["dc"]), "fail": [{"damage": damage_in(found["damage"])}]}
    draft.amend(actions=[draft.trigger("source turn start", save)])


def ended_by_an_action(name: str, check: Data | None = None) -> Data:
    """The bearer's own action. Another creature does it with `douse` or `rescue`."""
    return {"name": name, "targets": 0, "do": [check | {"success": [THIS]} if check else THIS]}


@phrase(
    r"(?:ignites|catches fire)|(?P<burning>starts burning)",
    r"^creatures and flammable objects in the <word> (?P<burning>start burning)",
)
def _ignites(draft: Draft, found: Found) -> None:
    """The 2024 rules say what burning does, and that rolling on the ground puts it out."""
    draft.suppose("target not has burning or on fire")
    if not found["burning"]:
        draft.lasting(name="on fire", wake=True, actions=[ended_by_an_action("douse")])
        return
    douse = {"name": "douse", "targets": 0, "do": [{"apply": {"conditions": ["prone"]}}, THIS]}
    draft.lasting(name="burning", actions=[draft.trigger("turn start", {"damage": "1d4 fire"}), douse])


@phrase(r"until (?:a creature|a target|someone) takes an action to douse (?:the fire|ME)")
def _until_doused(draft: Draft, found: Found) -> None:
    draft.amend(name="on fire")
    draft.is_open = True


@phrase(r"receives an infernal wound(?: if it doesn't have one)?|due to an infernal wound")
def _wounded(draft: Draft, found: Found) -> None:
    if "have one" in found[0]:
        draft.suppose("target not has wounded")
    draft.lasting(name="wounded")


@phrase(r"^any creature can take an action to stanch the wound with a successful <dc> wis \(medicine\) check")
def _stanched(draft: Draft, found: Found) -> None:
    stanch = ended_by_an_action("stanch", {"check": ["medicine"], "dc": int(found["dc"])})
    draft.amend(actions=[stanch], rescue=int(found["dc"]), rescue_with="medicine")


@phrase(r"^the wound also closes if T receives (?P<by>magical) healing$")
def _closed_by_healing(draft: Draft, found: Found) -> None:
    draft.amend(name="wounded", actions=[draft.trigger("healed", THIS, **{"if": found["by"]})])


@phrase(
    r"^the wound closes after 1 minute after a (?P<by>spell) restores hp to T or after T or a creature "
    r"within 5 feet of it takes an action to stanch the wound doing so by succeeding on a <dc> wis "
    r"\(medicine\) check$"
)
def _closes(draft: Draft, found: Found) -> None:
    draft.amend(rounds=10)
    _closed_by_healing(draft, found)
    _stanched(draft, found)


@phrase(
    r"^each time ME hits T with this attack the damage dealt by the wound increases by "
    r"(?P<dice>(?P<count>\d)d(?P<sides>\d{1,2}))$"
)
def _deepens(draft: Draft, found: Found) -> None:
    """The counter is the number of hits."""
    triggers = draft.amend(name="wounded", count=1).get("actions", ())
    if not (draft.save and triggers and triggers[0]["do"] == [{"lose": found["dice"]}]):
        raise Unread
    triggers[0]["do"] = [{"lose": f"{{{found['count']}*count}}d{found['sides']}"}]
    draft.amend(
        actions=[draft.trigger("hit by", {"count": 1}, **{"if": f"named {draft.key}, attacker source"})]
    )
    require(draft.save, "target not my wounded")
