"""Phrases that say how an action comes to bear: attacks, saves, their branches, and "if"."""

from roundlog.importers.fifth.aims import Aim, Unread, aim_of, tests_of
from roundlog.importers.fifth.draft import Draft, Found, phrase, require
from roundlog.importers.fifth.sentences import damage_in, pattern

_DISTANCE = r"(?: (?:or |and )?(?:reach|ranged?) \d{1,4}(?: feet)?(?:/\d{1,4})?(?: ?feet)?){0,2}"
_CHARGE = r"(?:ME|the <word>) moved \d{1,3}\+ feet straight toward <it> immediately before the hit"
_CLAUSE = r"(?:^|(?<=and )|(?<=: ))"  # an "if" that comes later in a clause is about what went before it
_NEXT = r"(?= (?:it|T|ME|its|T's) (?!can see|is grappling))"
_PROVISOS = {
    r"ME (?:has half of its hp or fewer|is bloodied)": "self bloodied",
    r"(?:ME|the attack roll) (?:had|has) advantage(?: on the attack roll| against T)?": "advantage",
    r"enlarged": "self has enlarged",
    r"shillelagh": "self has shillelagh",
    r"in small or medium form": "self has other form",
    r"during the first round of each combat": "round = 1",
    _CHARGE: "self charging",
}


def proviso(plain: str) -> list[str]:
    """What follows an "if", as tests."""
    for wording, test in _PROVISOS.items():
        if found := pattern(rf"(?:(?P<first>.+) and )?(?:{wording})").fullmatch(plain):
            return [*(proviso(found["first"]) if found["first"] else ()), test]
    if not (about := pattern(r"(?:T|it|target) (?:is )?(?P<what>.+)").fullmatch(plain)):
        raise Unread
    return [f"target {test}" for test in tests_of(about["what"])]


@phrase(
    r"^(?P<reach>melee or ranged|melee|ranged) (?:weapon |(?P<spell>spell) )?attack(?: roll)?:? ?"
    r"(?P<bonus>[+-] ?\d{1,2})(?: to hit)?"
    r"(?: \((?:\+(?P<better>\d{1,2}) to hit with shillelagh|with advantage (?:if )?(?P<edge>[^()]+))\))?"
    rf"{_DISTANCE}(?: (?P<aim>(?!hit:)(?:(?! hit:).)+))?"
)
def _attack(draft: Draft, found: Found) -> None:
    if draft.parts:
        raise Unread
    draft.aim(aim_of(found["aim"] or "one"))
    bonus = int(found["bonus"].replace(" ", ""))
    draft.is_of_2024 = " attack roll:" in found[0]
    draft.attack = draft.add(attack=bonus)
    draft.enter(draft.attack, "hit", stay=True)
    if found["reach"] != "melee":
        draft.fields |= {"ranged": True} if found["reach"] == "ranged" else {"properties": ["thrown"]}
    if found["spell"]:
        draft.fields["spell_attack"] = True
    if found["better"]:
        change_attack(draft, int(found["better"]) - bonus, "self has shillelagh")
        draft.fields["changes"].append({"on": "damage", "by": "magical", "if": "self has shillelagh"})
    if found["edge"]:
        change_attack(draft, "advantage", ", ".join(proviso(found["edge"])))


def change_attack(draft: Draft, by: int | str, test: str) -> None:
    draft.fields.setdefault("changes", []).append({"on": "attack", "by": by, "if": test})


@phrase(r"hit:|if the attack hits(?: T takes the bite's damage)?")
def _hit(draft: Draft, found: Found) -> None:
    draft.enter(draft.attack, "hit", stay=True)


@phrase(r"ME makes one (?P<name><words>) attack against (?P<aim>a .+ it is grappling)$")
def _attack_on_the_held(draft: Draft, found: Found) -> None:
    if "to_hit" not in (made := draft.attacks.get(found["name"], {})) or "damage" not in made:
        raise Unread
    draft.aim(aim_of(found["aim"]))
    draft.attack = draft.add(attack=made["to_hit"], hit=[{"damage": made["damage"]}])


@phrase(r"ME (?:targets|can target|kisses|fixes its gaze on) (?P<aim>(?:one|a|up to) .+)$")
def _targets(draft: Draft, found: Found) -> None:
    draft.aim(aim_of(found["aim"]))


@phrase(r"ME touches (?:another|a) creature(?: with its <word>)?$")
def _touches(draft: Draft, found: Found) -> None:
    draft.aim(Aim({}, ["not self"] * ("another" in found[0])))


@phrase(
    r"ME creates a shimmering magical field around itself or another creature it can see within <feet> of "
    r"it$",
    r"ME targets itself or one creature it can see within <feet> of itself$",
)
def _anyone(draft: Draft, found: Found) -> None:
    draft.aim(Aim({}, []))


@phrase(r"^creatures within <feet> of ME(?: including ones behind barriers and around corners)?")
def _all_around(draft: Draft, found: Found) -> None:
    draft.aim(Aim({"area": True}, []))


@phrase(r"ME slams creatures grappled by it into each other or a solid surface$")
def _those_held(draft: Draft, found: Found) -> None:
    draft.aim(Aim({"area": True}, ["my grappled"]))


@phrase(r"ME creates (?P<count><count>) bolts of <word> each of which can strike (?P<aim>a target .+)$")
def _bolts(draft: Draft, found: Found) -> None:
    draft.aim(aim_of(found["count"] + found["aim"][1:]))
    draft.fields["rays"] = draft.fields.get("targets", 1)  # so that several can strike one target


@phrase(
    r"whenever ME enters a creature's space(?= T must)",
    r"^each creature whose space ME enters is targeted once by the following effect$",
)
def _overrun(draft: Draft, found: Found) -> None:
    draft.aim(Aim({"area": True}, []))


@phrase(
    r"^while doing so it can enter (?P<size><size>) or smaller creatures' spaces$",
    r"^ME (?:moves .+ and )?can move through the spaces of (?P<size><size>) or smaller creatures(?: if .+)?$",
    r"^ME spends <feet> of movement to jump to .+ one or more (?P<size><size>) or smaller creatures$",
)
def _among_the_smaller(draft: Draft, found: Found) -> None:
    draft.only.append(f"size <= {found['size']}")


@phrase(r"if ME jumps at least <feet> as part of its movement it can then use this action to land .+$")
def _leap(draft: Draft, found: Found) -> None:
    """Whether it jumped is for the table to say."""


@phrase(r"ME (?:spits|exhales) [^:]+ provided that it has no creature grappled$")
def _with_nothing_held(draft: Draft, found: Found) -> None:
    draft.fields["if"] = "self not grappling"


def _in_an_aura(draft: Draft, when: str) -> None:
    if draft.parts:
        raise Unread
    draft.aura = {"when": when} | (draft.aura or {})


def _aim_at(draft: Draft, plain: str) -> None:
    """Those named beside a save. If it is made as a turn starts or ends, they are those in an aura."""
    if moment := pattern(r" that (start|end)s its turn| at the (end) of ME's turn").search(plain):
        _in_an_aura(draft, f"turn {moment[1]}" if moment[1] else "source turn end")
        plain = plain.replace(moment[0], "")
    elif draft.zone is not None and (entering := pattern(r" that enters the <word>$").search(plain)):
        _in_an_aura(draft, "enter")
        plain = plain.removesuffix(entering[0])
    if draft.aura is not None and "can see ME's true form" in plain:
        draft.fields["hint"] = "While it is disguised, the GM leaves everyone out of this."
    if plain != "T" and not (draft.is_aimed and plain in ("each target", "a target", "each creature")):
        draft.aim(aim_of(plain))
    draft.is_aimed, draft.is_about_itself = True, False


@phrase(r"(?P<aim>(?:each|every|any|one|a) (?:(?! must | takes ).)+)(?= (?:must|takes <amount>))")
def _those_who(draft: Draft, found: Found) -> None:
    _aim_at(draft, found["aim"])


@phrase(r"at the (?P<point>start|end) of each of ME's turns(?= each creature (?:within|in|of))")
def _each_turn_around_it(draft: Draft, found: Found) -> None:
    _in_an_aura(draft, f"source turn {found['point']}")


@phrase(r"(?:unless ME is|if ME isn't) incapacitated$")
def _while_able(draft: Draft, found: Found) -> None:
    if draft.aura is None:
        raise Unread
    draft.aura["if"] = "source not incapacitated"


@phrase(r"ME emanates an aura in a \d+-foot emanation while it isn't incapacitated$")
def _an_aura_while_able(draft: Draft, found: Found) -> None:
    draft.aura = {"if": "source not incapacitated"}


@phrase(
    r"must (?:then )?(?:succeed on|make on|make) an? <dc> (?P<save><ability>)(?: or (?P<other><ability>))?"
    r" save"
    r"(?: \(target's choice\))?(?: against (?P<against>this magic|disease|poison"
    r"|being (?P<by_magic>magically )?petrified))?(?P<or> or)?"
)
def _save(draft: Draft, found: Found) -> None:
    _add_save(draft, found)
    assert draft.save
    if found["other"]:  # the better is taken unasked
        draft.save["or_save"] = found["other"]
    if found["against"] == "this magic":
        draft.fields["magical"] = True
    if found["by_magic"]:
        draft.save["magical"] = True
    if found["or"]:
        draft.enter(draft.save, "fail", stay=draft.attack is None)


@phrase(r"each creature (?:that (?P<fails>fails)|makes) an? <dc> (?P<save><ability>) save")
def _save_of_those_named(draft: Draft, found: Found) -> None:
    if not draft.fields.get("area"):
        raise Unread
    _add_save(draft, found)
    if found["fails"]:
        draft.enter(draft.save, "fail", stay=True)


@phrase(r"(?:^|(?<=: )|(?<=response-))(?P<save><ability>) save: <dc>(?: (?P<aim>.+))?$")
def _save_2024(draft: Draft, found: Found) -> None:
    aim, draft.is_of_2024 = found["aim"] or "T", True
    if limit := pattern(
        r" \((?:it|ME) can have (?:only|up to) (<count>) creatures? swallowed at a time\)"
    ).search(aim):
        hold_at_most(draft, limit[1])
        aim = aim.replace(limit[0], "")
    if doomed := pattern(r" \((<type>(?: (?:and )?<type>|s)*) automatically fail the save\)$").search(aim):
        aim = aim.removesuffix(doomed[0])
    _aim_at(draft, aim)
    _add_save(draft, found)
    if doomed:
        types = " or ".join(pattern(r"(<type>)s?").findall(doomed[1]))
        draft.fields.setdefault("changes", []).append(
            {"on": "forced save", "by": "fail", "if": f"target {types}"}
        )


def hold_at_most(draft: Draft, count: str) -> None:
    draft.only.append(f"others_held < {aim_of(count).fields.get('targets', 1)}")


def _add_save(draft: Draft, found: Found) -> None:
    draft.save = draft.add(save=found["save"], dc=int(found["dc"]))
    draft.effect, draft.here, draft.tests = None, None, []
    if draft.attack is None:
        draft.branch = None


@phrase(r"must succeed on a str contest against ME or")
def _contest(draft: Draft, found: Found) -> None:
    draft.enter(draft.add(check=["str"], contest="str"), "fail")


@phrase(r"is subjected to the following effect$|must make the following save$")
def _the_following(draft: Draft, found: Found) -> None:
    draft.carries_on, draft.is_hanging = True, False


@phrase(
    r"^(?:on a fail(?:ure|ed save)|(?:first )?failure:|first failure)(?! or| by)(?: a (?:target|creature))?"
)
def _on_a_failure(draft: Draft, found: Found) -> None:
    draft.enter(draft.save, "fail", stay=True)


@phrase(
    r"^(?:if (?:the save fails|T fails the save) by 5 or more|failure by 5 or more:)",
    r"^if its save result is (?P<most>\d{1,2}) or lower",
)
def _on_a_bad_failure(draft: Draft, found: Found) -> None:
    if (
        draft.save is None
        or int(found.groupdict().get("most") or draft.save["dc"] - 5) != draft.save["dc"] - 5
    ):
        raise Unread
    draft.enter(draft.save, "fail_by_5", stay=found[0].endswith(":"))


@phrase(
    r"taking (?P<damage><damage>) on a fail(?:ed save|ure)(?P<half> (?:or|and) half as much(?: damage)? on"
    r" a success(?:ful one|ful save)?)?"
)
def _taking(draft: Draft, found: Found) -> None:
    draft.enter(draft.save, "fail", stay=draft.attack is None)
    draft.damage = draft.add(damage=damage_in(found["damage"]), **({"half": True} if found["half"] else {}))
    draft.here = None


_SUCCESS = r"^(?:success:|on a success(?:ful save)?|if the save is successful)"


@phrase(
    rf"{_SUCCESS} (?:(?:<it>|a creature) takes (?:only )?)?half (?:as much |the (?:<kind> )?)?damage(?: "
    r"only)?"
    r"(?: (?:and )?isn't (?:flung away or )?(?:knocked )?(?:<condition>|pushed))?"
)
def _half(draft: Draft, found: Found) -> None:
    failure = (draft.save or {}).get("fail", [])
    if sum("damage" in part for part in failure) != 1:
        raise Unread
    failure.sort(key=lambda part: "damage" not in part)  # only the first part can be halved
    failure[0]["half"] = True
    draft.enter(draft.save, "success")


@phrase(rf"{_SUCCESS}(?! the effect ends)")
def _on_a_success(draft: Draft, found: Found) -> None:
    draft.enter(draft.save, "success")


@phrase(r"^failure or success:")
def _either_way(draft: Draft, found: Found) -> None:
    draft.here = draft.branch = draft.parts if draft.save and draft.attack is None else None


@phrase(
    r"^if (?:the (?P<kind><kind>) damage reduces T to 0 hp|this damage reduces T to 0 hp"
    r"|T is reduced to 0 hp by this attack)",
    r"^a creature reduced to 0 hp by (?:ME|a swarm of <word>)",
)
def _if_it_drops(draft: Draft, found: Found) -> None:
    kind = found.groupdict().get("kind")
    if draft.damage is None or (kind and not draft.damage["damage"].endswith(kind)):
        raise Unread
    if kind and draft.save and draft.attack:  # the venom counts only if the bite left it standing
        require(draft.save, "target hp > 0")
    draft.enter(draft.damage, "then")
    draft.suppose("target hp = 0", "not already down")


@phrase(
    rf"{_CLAUSE}if (?P<proviso>(?:T|it|target|ME) (?!takes|fails).+?){_NEXT}(?<! and)(?<!toward)(?<! "
    r"by)(?<! see)(?<!against)"
)
def _if(draft: Draft, found: Found) -> None:
    draft.suppose(*proviso(found["proviso"]))
    draft.is_about_itself = False


@phrase(r"^(?:otherwise|it otherwise)(?= (?:T )?takes)")
def _otherwise(draft: Draft, found: Found) -> None:
    """It goes ahead of the part that it is opposed to, which might change what is tested."""
    if (
        not draft.here
        or len(draft.here) != 1
        or not (test := draft.here[0].get("if", "")).startswith("target hp <=")
    ):
        raise Unread
    draft.suppose(test.replace("<=", ">"), "target up")
