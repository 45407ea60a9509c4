"""Phrases that say what befalls a target at once: damage, healing, death, and being moved."""

from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import Draft, Found, phrase, require
from roundlog.importers.fifth.openings import change_attack, hold_at_most, proviso
from roundlog.importers.fifth.sentences import damage_in

_TWO_HANDS = r"(?:if|when) (?:used|wielded) with two hands(?: to make a melee attack)?"
_REST = r"(?P<proviso>(?:(?! plus <amount>| and (?:T|it) ).)+)"


@phrase(r"(?P<amount><amount>) (?P<one><kind>) or (?P<other><kind>) damage \(<words> choice\)")
def _damage_of_a_choice(draft: Draft, found: Found) -> None:
    draft.fields["choices"] = [found["one"], found["other"]]
    draft.add(damage=f"{found['amount']} choice")


@phrase(
    r"(?:takes? (?:an (?:extra|additional) )?|(?<=: )|(?<=plus ))(?P<damage><damage>)(?! (?:at the|for "
    r"every|every|on a))"
)
def _damage(draft: Draft, found: Found) -> None:
    draft.damage = draft.add(damage=damage_in(found["damage"]))
    draft.is_open = False


@phrase(rf"plus (?P<damage><damage>) if {_REST}")
def _more_damage_if(draft: Draft, found: Found) -> None:
    if draft.tests:
        raise Unread
    draft.add(damage=damage_in(found["damage"]))["if"] = ", ".join(proviso(found["proviso"]))


@phrase(r"plus(?= <amount>)")
def _plus(draft: Draft, found: Found) -> None:
    if draft.damage is None:
        raise Unread


@phrase(rf"(?:or )?(?P<damage><damage>) {_TWO_HANDS}")
def _versatile(draft: Draft, found: Found) -> None:
    if not (draft.attack and draft.here and draft.here[0] is draft.damage):
        raise Unread
    draft.fields["versatile"] = damage_in(found["damage"])


@phrase(
    r"in melee or (?P<damage><damage>) at range",
    rf"or (?P<damage><damage>) (?:if|while|with|(?=in )) ?{_REST}",
)
def _other_damage(draft: Draft, found: Found) -> None:
    tests = proviso(found["proviso"]) if "proviso" in found.re.groupindex else ["ranged"]
    if len(tests) != 1 or draft.damage is None or "if" in draft.damage:
        raise Unread
    if tests == ["self charging"]:  # other dice are rolled, so it must be known before the hit
        draft.fields |= {
            "choices": ["standing", "charging"],
            "hint": "If it did, `use` this and add `charging`.",
        }
        tests = ["chose charging"]
    subject, _, rest = tests[0].partition(" ")
    if subject == "target" and draft.save:  # the first damage could bring about the test for the second
        raise Unread
    draft.damage["if"] = f"{subject} not {rest}" if subject in ("self", "target") else f"not {tests[0]}"
    # Whatever follows from the one follows from the other.
    draft.add(damage=damage_in(found["damage"]), then=draft.damage.setdefault("then", []))["if"] = tests[0]


@phrase(r"^if ME scores a critical hit it rolls damage dice three times instead of twice")
def _triple_critical(draft: Draft, found: Found) -> None:
    draft.fields.setdefault("changes", []).append({"on": "damage", "by": "triple"})


@phrase(
    r"(?:T's|its|have its) hp maximum (?:is reduced|reduced|decreases) by an amount equal to the "
    r"(?:(?P<kind><kind>) )?damage taken"
)
def _drain(draft: Draft, found: Found) -> None:
    """It needs the damage `dealt`, so it follows from that damage, and so does any save in between."""
    damage, kind = draft.damage, found["kind"]
    if damage is None or not (damage["damage"].endswith(kind) if kind else " plus " not in damage["damage"]):
        raise Unread
    hit = draft.attack["hit"] if draft.attack else []
    if draft.save and draft.save in hit and damage in hit:
        damage.setdefault("then", []).append(hit.pop(hit.index(draft.save)))
    else:
        tests = draft.tests
        draft.enter(damage, "then")
        draft.tests = tests
    draft.add(become="dead")["if"] = "target max_hp <= dealt"
    drain = draft.add(apply={"name": "drained", "max_hp": "-dealt", "ends_on": ["long rest"]})
    draft.effect = drain["apply"]
    if " plus " in damage["damage"]:  # the rest may hurt someone who is immune to this kind
        require(drain, "dealt > 0")


@phrase(r"^(?:this|the) reduction lasts until removed by .+$")
def _drained_for_good(draft: Draft, found: Found) -> None:
    if draft.effect is None or draft.effect.get("name") != "drained":
        raise Unread
    draft.effect.pop("ends_on", None)


@phrase(r"^T dies if this (?:effect|attack) reduces its hp maximum to 0")
def _drained_to_death(draft: Draft, found: Found) -> None:
    """That is played with every drain."""
    if "drained" not in str(draft.parts):
        raise Unread


@phrase(r"ME regains hp equal to (?:that amount|the damage (?:T takes|dealt|taken))")
def _feeds(draft: Draft, found: Found) -> None:
    if draft.damage and " plus " in draft.damage["damage"] and "that amount" not in found[0]:
        raise Unread  # `dealt` is the last kind alone
    draft.enter(draft.damage, "then")
    draft.add(heal="dealt", to="self")


@phrase(r"(?:(?P<me>ME)|T) regains (?P<amount><amount>) hp(?! at the| for)")
def _heals(draft: Draft, found: Found) -> None:
    draft.is_about_itself = bool(found["me"])
    draft.add(heal=found["amount"], **({"to": "self"} if found["me"] else {}))


@phrase(r"^if T dies ME regains (?P<amount><amount>) hp")
def _heals_by_a_death(draft: Draft, found: Found) -> None:
    draft.add(heal=found["amount"], to="self")["if"] = "target dead"


@phrase(r"gains (?P<amount><amount>) temporary hp")
def _temporary_hp(draft: Draft, found: Found) -> None:
    draft.add(temp_hp=found["amount"])


@phrase(
    r"is freed from any curse disease poison (?P<senses>blindness or deafness)",
    r"the touch removes all diseases and neutralizes all poisons afflicting T",
)
def _cures(draft: Draft, found: Found) -> None:
    more = ["curse", "blinded", "deafened"] if found.groupdict() else []
    draft.add(ends=["disease", "poisoned", *more], all=True)


@phrase(r"^(?:T dies if it is|a creature dies and turns to dust if) reduced to 0 hp by this attack")
def _dies_at_0(draft: Draft, found: Found) -> None:
    if draft.damage is None:
        raise Unread
    draft.enter(draft.damage, "then")
    draft.add(become="dead")["if"] = "target hp = 0, not already down"


@phrase(r"dies?(?! if)")
def _dies(draft: Draft, found: Found) -> None:
    draft.add(become="dead")


@phrase(r"drops? to 0 hp")
def _drops(draft: Draft, found: Found) -> None:
    draft.add(hp=0)


@phrase(r"(?:is|becomes) stable")
def _stable(draft: Draft, found: Found) -> None:
    draft.add(become="stable")


@phrase(r"(?:gains?|suffers?) (?:1|one) (?:exhaustion level|level of exhaustion)")
def _exhausts(draft: Draft, found: Found) -> None:
    draft.add(apply={"conditions": ["exhaustion"]})


@phrase(
    r"(?:(?:is|be) (?P<how>pushed|pulled|flung|thrown)|ME (?P<by>push|pull|move)e?s T) (?P<far>(?:up (?:to"
    r" )?)?<feet>)"
    r"(?: straight)?(?: (?:away|back|toward|out of)(?: from)?(?: ME's space| ME| itself| it)?)?"
    r"(?: in a random direction| into an unoccupied space of T's choice)?",
    r"is (?P<how>pushed|pulled) (?P<far>(?:out of|into) ME's space)",
)
def _moves_it(draft: Draft, found: Found) -> None:
    draft.is_about_itself = False
    how = found["how"] or found["by"].removesuffix("e") + "ed"
    draft.add(say=f"is {how} {found['far'].replace('ME', 'its foe')}")


@phrase(
    r"^if no unoccupied space is within range T instead falls prone in ME's space",
    r"ME (?:can )?(?:then )?(?:fly|moves?) up to (?:half )?its (?:flying |fly )?speed",
    r"ME enters T's space|ME and T can communicate telepathically with each other over any distance",
    r"ME can't use the same <word> on another target",  # it has as many as it has attacks
    r"^on a successful save T can choose to be pushed 5 feet back or to the side of ME$",
    r"flammable objects in the aura that aren't being worn or carried ignite",
    r"(?:can't breathe|unable to breathe|at risk of suffocating|is suffocating)(?: unless it can breathe "
    r"water)?",
    r"even after regaining hp|at which point (?:ME|the <word>) disappears",
    r"T moves to an unoccupied space within 5 feet of ME",
)
def _needs_nothing(draft: Draft, found: Found) -> None:
    """Movement is for the table, and a held breath outlasts a fight."""


@phrase(r"^ME teleports up to <feet> to an unoccupied space it can see(?= and)")
def _teleports_and(draft: Draft, found: Found) -> None:
    """Whatever an action does besides, its teleport is played once all of it has been read."""


@phrase(r"ME knows T's (?P<what>emotions and alignment|emotions|alignment)$")
def _reads_its_heart(draft: Draft, found: Found) -> None:
    draft.is_about_itself = False
    draft.add(say=f"gives away their {found['what']}")


@phrase(
    r"(?:ME|it) can't (?:<word> another target|use (?:its|the) <word> on another target"
    r"|make <word> attacks against other targets)",
    r"^ME can (?:have|<word>) only (?P<count>one) (?:creature|target)(?: swallowed| engulfed| grappled by "
    r"this action)? at a time",
    r"^a <word> can have only (?P<count>one) creature swallowed at a time",
    r"^ME has (?P<count><count>) <word> each of which can grapple (?:only )?one target",
    r"from one of (?P<count><count>) <word>",
)
def _holds_so_many(draft: Draft, found: Found) -> None:
    hold_at_most(draft, found.groupdict().get("count") or "one")


@phrase(r"^ME has (?P<count><count>) (?:<word> )?(?P<limbs><word>)$")
def _has_so_many_limbs(draft: Draft, found: Found) -> None:
    """That is a limit only if they are what this action grapples with."""
    grapples = "grappled" in (draft.effect or {}).get("conditions", ())
    if not (grapples and found["limbs"].removesuffix("s") in draft.key):
        raise Unread
    hold_at_most(draft, found["count"])


@phrase(
    r"ME can <word> only T and has advantage on attack rolls to do so",
    r"^while attached(?: to (?:T|a target))? ME can (?:make this attack only against T|attack (?:no other "
    r"creature except|only) T) "
    r"(?:and|but) has advantage on (?:the|its) attack rolls?",
)
def _worries_its_prey(draft: Draft, found: Found) -> None:
    hold_at_most(draft, "one")
    change_attack(draft, "advantage", "target my grappled or attached")


@phrase(r"^if ME is in object form T is subjected to its adhesive trait")
def _sticks(draft: Draft, found: Found) -> None:
    """That trait answers the hit."""


@phrase(r"can't be targeted by ME's (?P<name><words>)$")
def _safe_from_another_attack(draft: Draft, found: Found) -> None:
    draft.amend(changes=[{"on": "action", "by": "none", "if": f"named {found['name']}, attacker source"}])


@phrase(r"ME can automatically hit T with its <word>")
def _hits_its_prey(draft: Draft, found: Found) -> None:
    change_attack(draft, "hit", "target my grappled")


@phrase(r"ME can't take this action again until the start of its next turn")
def _once_a_round(draft: Draft, found: Found) -> None:
    draft.fields |= {"uses": 1, "per": "round"}


@phrase(
    r"^if T is prone ME can make one (?P<name><words>) attack against it as a bonus action",
    r"^if T is prone ME can make (?:one|another) attack with its (?P<name><words>) against it as a bonus "
    r"action",
)
def _follows_up(draft: Draft, found: Found) -> None:
    attack = draft.as_a_bonus_action(found["name"])
    only = ", ".join(dict.fromkeys(filter(None, [attack.get("only"), "prone", "my overrun"])))
    effect = {
        "name": "following up",
        "until": "turn end",
        "actions": [attack | {"only": only}],
    }
    draft.here = draft.parts
    draft.add(apply={"name": "overrun", "until": "turn end"})["if"] = "target prone"  # and nobody else is
    draft.add(apply=effect, to="self")["if"] = "target prone"


@phrase(r"ME can make one (?P<name><words>) attack against it$")
def _attacks_again(draft: Draft, found: Found) -> None:
    if found["name"] not in draft.attacks:
        raise Unread
    draft.add(use=draft.attacks[found["name"]]["name"])
