"""Phrases that say what lasts on a target, and how it ends."""

from roundlog.importers.fifth.aims import Unread, aim_of
from roundlog.importers.fifth.draft import DAY, THIS, Data, Draft, Found, phrase, require
from roundlog.importers.fifth.openings import proviso
from roundlog.importers.fifth.sentences import conditions_in

_ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": DAY}
_ENDING = (
    r"(?: ending (?:the|this) (?:effect|frightened condition)(?: on itself)?(?: early)? "
    r"(?:on a success|with a successful save))?"
)
_ANYONE = r"(?:(?:a|the|each) (?:creature|target) )?"
_WAKING = (
    r"(?:someone|another creature|a creature within 5 feet of it) (?:uses|takes) an action to "
    r"(?:wake it|shake (?:it|T) awake)"
)


def with_its_source(draft: Draft) -> Data:
    return draft.trigger("death", THIS, whose="any", **{"if": "target source"})


@phrase(
    r"(?:(?:is|be) )?(?:also )?grappled \(escape <dc>\)"
    r"(?P<with_all> from (?:both|all) (?:of ME's )?(?:<word> )?[a-z]{2,20}s)?"
    r"(?: if (?:(?P<proviso>it is a <size> or smaller creature)(?: and ME doesn't have (?P<others><count>)"
    r" other "
    r"creatures grappled)?|(?P<one>ME isn't already <word> a creature)))?"
)
def _grappled(draft: Draft, found: Found) -> None:
    if found["proviso"]:
        draft.suppose(*proviso(found["proviso"]))
    if found["others"] or found["one"] or found["with_all"]:
        draft.suppose(f"target others_held < {aim_of(found['others'] or 'one').fields.get('targets', 1)}")
    draft.is_open = False
    draft.lasting(conditions=["grappled"], escape=int(found["dc"]))
    draft.is_open = "grapple ends" in draft.sentence


@phrase(r"(?:(?:is|be|falls?) )?(?:also )?(?:knocked )?prone")
def _prone(draft: Draft, found: Found) -> None:
    draft.add(apply={"conditions": ["prone"]})


@phrase(r"(?:is|be) (?:also )?(?P<names><conditions>) (?:while poisoned in this way|for the same duration)")
def _as_well(draft: Draft, found: Found) -> None:
    _for_as_long(draft, conditions_in(found["names"]))


@phrase(
    r"falls (?P<names>unconscious) for the same duration", r"(?P<names>paralyzed) while poisoned in this way"
)
def _as_well_again(draft: Draft, found: Found) -> None:
    _as_well(draft, found)


def _for_as_long(draft: Draft, conditions: list[str]) -> None:
    """After a bad failure it is an effect of its own, so that waking leaves the poison."""
    if draft.save and draft.here is draft.save.get("fail_by_5") and not draft.here:
        draft.within_the_effect(conditions)
    else:
        draft.amend(conditions=conditions)


@phrase(r"is instead poisoned for (?P<dice>\dd\d{1,2}) minutes and unconscious while poisoned in this way")
def _poisoned_for_longer(draft: Draft, found: Found) -> None:
    effect = {"conditions": ["poisoned", "unconscious"], "rounds": "10*amount"}
    draft.add(roll=found["dice"], then=[{"apply": effect}])


@phrase(r"begins to turn to stone and is restrained")
def _turning_to_stone(draft: Draft, found: Found) -> None:
    draft.lasting(conditions=["restrained"])


@phrase(
    r"(?:(?:is|be|becomes?|falls?) )?(?:also )?(?:instantly )?(?P<names><conditions>)(?! or )"
    r"(?: by (?:ME|(?P<web>webbing)))?(?: instead of the restrained condition)?"
)
def _condition(draft: Draft, found: Found) -> None:
    names = conditions_in(found["names"])
    if "exhaustion" in names or ("grappled" in names and "escape" not in (draft.effect or ())):
        raise Unread
    if draft.is_open and draft.save and draft.here is draft.save.get("fail_by_5") and not draft.here:
        return _for_as_long(draft, names)
    if draft.is_open and "unconscious" in names and "poisoned" in (draft.effect or {}).get("conditions", ()):
        draft.within_the_effect(names)
        return None
    draft.side_by_side(names)
    if found["web"]:
        draft.amend(tags=["web"])
    return None


@phrase(
    r"(?:(?:is|be) cursed(?: with <words>(?=$| for))?(?: if it is a creature)?)",
    r"(?P<disease>becomes? diseased|contracts? a disease)",
)
def _cursed(draft: Draft, found: Found) -> None:
    is_a_disease = "disease" in found.re.groupindex
    draft.lasting(
        name="diseased" if is_a_disease else "cursed", tags=["disease" if is_a_disease else "curse"]
    )


@phrase(
    r"until (?:this|the) (?P<what>grapple|poison|curse) ends",
    r"(?:until the (?P<what>disease) is cured)",
    r"while (?P<what>(?!prone)<condition>|cursed|swallowed|wounded)(?: in this "
    r"way| by ME)?(?: a (?:creature|target))?",
    r"while ME is (?P<what>attached)",
    r"while (?:it is (?P<what>poisoned))",
)
def _meanwhile(draft: Draft, found: Found) -> None:
    if found["what"] == "disease" and draft.is_open:
        draft.amend(tags=["disease"])
    elif found["what"][:5] not in str(draft.effect):
        raise Unread
    draft.lead_with(found["what"])
    draft.is_open, draft.is_about_itself = True, False


@phrase(
    r"^(?=T (?:is blinded|can't regain hp|can't breathe|is suffocating|is restrained ha|is restrained and "
    r"takes|is restrained is|is restrained it))T"
)
def _the_afflicted(draft: Draft, found: Found) -> None:
    """As in "The swallowed creature is blinded"."""
    draft.is_open = (draft.effect or {}).get("name") in ("swallowed", "engulfed", "cursed")


# How long it lasts.


@phrase(r"(?:(?:these|this) effects? lasts? )?for (?P<count>[1-9]\d?) (?P<unit>round|minute|hour|day)s?")
def _for(draft: Draft, found: Found) -> None:
    if not (draft.is_open or "last" in found[0]):
        raise Unread
    rounds = int(found["count"]) * _ROUNDS[found["unit"]]
    draft.amend(**{"turns" if rounds < _ROUNDS["minute"] else "rounds": rounds})
    draft.is_open = False


@phrase(
    r"^otherwise the effect lasts 24 hours or until ME (?:dies|is destroyed) is on a different plane of "
    r"existence "
    r"(?:from|than) T or (?:ends the effect as a bonus action|takes a bonus action to end the effect)"
)
def _for_a_day(draft: Draft, found: Found) -> None:
    draft.amend(rounds=DAY, actions=[with_its_source(draft)])


@phrase(r"^after 1 minute it succeeds automatically")
def _for_a_minute_at_most(draft: Draft, found: Found) -> None:
    draft.amend(rounds=10)


@phrase(
    r"(?:(?:these|this) effects? lasts? )?until the (?P<point>start|end) of "
    r"(?:(?P<whose>its|their|T's|ME's) next turn|its turn)(?! (?:at which point|when) it repeats)"
)
def _until(draft: Draft, found: Found) -> None:
    whose = "" if found["whose"] == "ME's" else "target "
    until = f"{whose}{found['point']}" if found["whose"] else "turn end"
    if found.start() == 0 and "last" not in found[0]:
        draft.lasting(until=until)
    elif draft.is_open or "last" in found[0]:
        draft.amend(until=until)
        draft.is_open = False
    else:
        raise Unread


@phrase(
    r"(?:or )?until ME (?:dies|is destroyed)(?: or (?:until it )?is on a different plane of existence from"
    r" T)?",
    r"(?:^|(?<=and ))if ME dies (?:a swallowed creature|any swallowed creature|T) "
    r"(?:is no longer restrained|no longer is restrained)"
    r"(?: by it)? and can escape from the corpse (?:by )?using <feet> of movement exiting (?:prone|with "
    r"the prone condition)",
)
def _until_it_dies(draft: Draft, found: Found) -> None:
    draft.amend(actions=[with_its_source(draft)])


@phrase(
    r"until (?:freed by|magic such as) the <words> spell(?: or other magic| removes the blindness)",
    r"^the effect ends if the webbing is destroyed|^the webbing (?:has ac|can also be attacked).+$",
)
def _until_it_is_lifted(draft: Draft, found: Found) -> None:
    """It has no end of its own. A spell ends it, or the GM clears it."""
    draft.amend()


@phrase(r"^emptying a (?:vial|flask) of holy water on T (?:also )?ends the effect (?:on it|early)")
def _until_it_is_washed_off(draft: Draft, found: Found) -> None:
    draft.amend(text="The GM clears it once holy water is poured on its bearer.")


@phrase(r"until the web is destroyed \(ac [^()]+\)")
def _until_it_is_cut(draft: Draft, found: Found) -> None:
    draft.amend(tags=["web"], text="The GM clears it once the web is destroyed.")


@phrase(
    r"^the (?P<limb><word>) can be damaged freeing a creature it has grappled when destroyed \(ac [^()]+\)$"
)
def _until_the_limb_is_cut(draft: Draft, found: Found) -> None:
    draft.amend(text=f"The GM clears it once the {found['limb']} is destroyed.")


@phrase(
    r"^damaging the (?P<limb><word>) deals no damage to ME and a destroyed (?P=limb) regrows at the start of "
    r"ME's next turn$"
)
def _and_it_grows_back(draft: Draft, found: Found) -> None:
    """It is back before its next attack, so it never has fewer."""
    if found["limb"] not in draft.amend().get("text", ""):
        raise Unread


@phrase(r"can't teleport")
def _cannot_teleport(draft: Draft, found: Found) -> None:
    effect = draft.amend()
    effect["text"] = f"{effect.get('text', '')} The GM lets no teleport free it.".strip()


@phrase(r"or until it ends its turn with ME out of line of sight")
def _until_out_of_sight(draft: Draft, found: Found) -> None:
    draft.amend(actions=[draft.trigger("turn end", THIS, **{"if": "source not seen"})])


@phrase(
    r"(?:^T wakes up if|^this effect ends for (?:a creature|T) if|which ends early if|(?:or )?until) <it> "
    r"takes (?:any )?damage"
    rf"(?P<wake> or (?:if |until )?{_WAKING})?",
)
def _until_hurt(draft: Draft, found: Found) -> None:
    draft.amend(ends_on=["damaged"], **({"wake": True} if found["wake"] else {}))


@phrase(r"^another creature can use an action to shake T awake")
def _until_woken(draft: Draft, found: Found) -> None:
    draft.amend(wake=True)


@phrase(
    rf"(?:at the end of each of its turns T repeats the save|{_ANYONE}(?:can )?(?:also )?repeats? the save "
    r"(?:at the end of|on) each of its turns)(?P<harder> with disadvantage if ME is within line of "
    rf"sight)?{_ENDING}"
)
def _repeats(draft: Draft, found: Found) -> None:
    again = draft.save_again()
    if found["harder"]:
        harder = [{"on": "save", "by": "disadvantage", "if": "source seen, source up"}]
        draft.amend(actions=[draft.trigger("turn end", again, changes=harder)])
    else:
        draft.amend(repeat=True)


@phrase(
    r"^(?:whenever T takes damage T can repeat the save|if T suffers any (?P<any>harm) or receives a "
    r"suicidal command it can "
    r"repeat the save|T repeats the save whenever it takes damage(?: as well as after every 24 hours .+ "
    rf"from ME)?){_ENDING}",
    r"^each time ME or (?:its allies|ME's companions) do anything (?P<foes>harmful) to T it can repeat the"
    rf" save{_ENDING}",
)
def _repeats_when_hurt(draft: Draft, found: Found) -> None:
    if not any(found.groupdict().values()):
        draft.amend(actions=[draft.trigger("damaged", draft.save_again())])
        return
    test = {"if": "attacker ally"} if "foes" in found.groupdict() else {}  # an ally of the effect's source
    draft.amend(actions=[draft.trigger(["damaged", "wrestled by"], draft.save_again(), **test)])
    draft.fields["hint"] = "Damage, a grapple or a shove brings that save. The GM gives it for other harm."


@phrase(
    r"(?:(?:must repeat|repeats) the save at the end of its next turn(?: if it is still restrained)?"
    rf"|until the end of its next turn (?:at which point|when) it repeats the save){_ENDING}"
)
def _second_save(draft: Draft, found: Found) -> None:
    """From here on, "the save" is the second, and what a failure brings takes this effect's place."""
    again = draft.save_again(fail=[THIS])
    if draft.aura and draft.aura["when"] == "turn start":  # the turn that has just begun is not its next
        draft.amend(count=2, actions=[draft.trigger("turn end", again | {"if": "count = 1"}, {"count": -1})])
    else:  # nor is one that is under way, as when it provokes the attack
        begun = draft.trigger("turn start", {"count": -1}, **{"if": "count = 2"})
        draft.amend(count=2, actions=[draft.trigger("turn end", again, **{"if": "count = 1"}), begun])
    if "restrained" in (draft.effect or {}).get("conditions", ()):  # no victory stops a turning to stone
        draft.amend(actions=[draft.trigger("fight end", again, **{"if": "self not petrified"})])
    draft.save, draft.branch, draft.is_open = again, None, False


@phrase(r"^second failure:?")
def _second_failure(draft: Draft, found: Found) -> None:
    if not draft.save or THIS not in draft.save.get("fail", ()):
        raise Unread
    draft.enter(draft.save, "fail", stay=True)


@phrase(
    r"^(?:on a success the effect ends(?: on T)?|if a creature's save is successful the effect ends on it)$"
)
def _ends_on_a_success(draft: Draft, found: Found) -> None:
    if not (draft.effect and (draft.effect.get("repeat") or draft.effect.get("actions"))):
        raise Unread


@phrase(
    r"^(?:if (?:a creature's|a target's) save is successful|if T successfully saves against the effect|"
    r"a target that (?:succeeds on the save|successfully saves)|on a successful save|success:)"
    r"(?P<ended> or (?:if )?the effect (?:ends for it|on it ends))?(?: T)? is immune to "
    r"(?:(?:ME|this <words>)'s <words>|the <words> of (?P<all>all) .+?) for (?:the next )?24 hours"
)
def _immune_afterwards(draft: Draft, found: Found) -> None:
    name = draft.key
    immunity: Data = {"name": f"immune to {name}", "rounds": DAY}
    if draft.attack and draft.save:  # the blow still lands, and only its save is spared
        immunity["name"] = f"immune to what follows {name}"
        require(draft.save, f"target not {'has' if found['all'] else 'my'} {immunity['name']}")
    else:
        # The greater kin that "but not" sets apart are known by their challenge rating.
        whose = ", attacker cr < cr+1" * ("but not" in found[0]) if found["all"] else ", attacker source"
        immunity["changes"] = [{"on": "action", "by": "none", "if": f"named {name}{whose}"}]
    if found["ended"]:
        draft.amend(actions=[draft.trigger("ended", {"apply": immunity})])
    elif draft.effect and not found[0].startswith(("success:", "on a")):
        _on_any_later_success(draft, {"apply": immunity})
    draft.enter(draft.save, "success")
    draft.add(apply=immunity)


def _on_any_later_success(draft: Draft, part: Data) -> None:
    assert draft.effect
    if draft.effect.pop("repeat", False):
        draft.amend(actions=[draft.trigger("turn end", draft.save_again())])
    for trigger in draft.effect.get("actions", ()):
        for again in trigger["do"]:
            if THIS in again.get("success", ()):
                again["success"].append(part)


@phrase(
    r"^ME can have only one target charmed at a time|^if it charms another the effect on the previous "
    r"target ends"
)
def _one_at_a_time(draft: Draft, found: Found) -> None:
    draft.amend(single=True)


@phrase(
    r"^as an action T can make a <dc> (?P<ability>str) check (?:escaping from|bursting) the webbing on a "
    r"success",
    r"^(?:T or )?a creature(?: within 5 feet of it)? can take an action to try to detach ME(?: from "
    r"itself)? doing so "
    r"(?:by succeeding on a|with a successful) <dc> (?P<ability>str)(?P<skill> \(athletics\)) check",
    r"^T can try to escape by taking an action to make a <dc> (?P<ability>str)(?P<skill> \(athletics\))? "
    r"check",
    r"^a creature(?: including T)? can (?:take its action to )?detach ME by (?:succeeding on|making) a "
    r"(?:successful )?<dc> "
    r"(?P<ability>str) check(?: as an action)?",
    r"^a creature can use its action to free a creature restrained by the <word> including itself by "
    r"succeeding on a <dc> str check",
)
def _escapes(draft: Draft, found: Found) -> None:
    way = "athletics" if found.groupdict().get("skill") else "str"
    draft.amend(escape=int(found["dc"]), escape_with=[way])
    if "a creature" in found[0] and "from itself" not in found[0]:
        draft.amend(rescue=int(found["dc"]), rescue_with=way)


@phrase(
    r"^(?:as an action )?a creature within 5 feet of ME can pull a creature (?:or object )?out of it by "
    r"(?:taking an action to make|succeeding on) a <dc> str(?P<skill> \(athletics\))?(?: check)?"
    r"(?: and succeeding)?$"
)
def _pulled_out(draft: Draft, found: Found) -> None:
    draft.amend(rescue=int(found["dc"]), rescue_with="athletics" if found["skill"] else "str")


@phrase(
    r"^on a success(?:ful check)? T escapes and enters .+$",
    r"^if the check succeeds T is no longer restrained and moves .+$",
)
def _and_is_free(draft: Draft, found: Found) -> None:
    if "escape" not in (draft.effect or ()):
        raise Unread
