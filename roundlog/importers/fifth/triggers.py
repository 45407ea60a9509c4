"""Phrases for what a creature does to itself, and for the moments that its traits and reactions answer."""

import re

from roundlog.importers.fifth.aims import Aim, Unread
from roundlog.importers.fifth.draft import Data, Draft, Found, phrase
from roundlog.importers.fifth.hindrances import changes_to
from roundlog.importers.fifth.sentences import conditions_in, damage_in

_THIS = {"ends": ["this"]}
_CONCENTRATING = r"\(as if concentrating on a spell\)"


def _answers(draft: Draft, when: str, test: str = "", **fields: object) -> None:
    if draft.parts or "when" in draft.fields:
        raise Unread
    draft.fields |= {"when": when, **fields} | ({"if": test} if test else {})


def _on_itself(draft: Draft, **effect: object) -> Data:
    draft.effect = draft.add(apply=effect, to="self")["apply"]
    return effect


def always(draft: Draft, *changes: Data) -> None:
    draft.fields.setdefault("passive", {}).setdefault("changes", []).extend(changes)


@phrase(
    r"^if ME moves at least <feet> straight toward a (?:target|creature) and then hits it with (?:an?|its) "
    r"(?P<name><words>)(?: attack)? on the same turn"
)
def _charge(draft: Draft, found: Found) -> None:
    """With no map, its owner is asked after the hit whether it charged."""
    if not (attack := draft.attacks.get(found["name"])):
        raise Unread
    name = re.sub(r"\W+", " ", attack["name"].lower())
    draft.fields |= {"cost": "hit", "if": f"self charging, named {name}", "uses": 1, "per": "turn"}
    draft.aim(Aim({}, []))


@phrase(r"^(?:when ME dies it explodes(?: in a (?:burst|cloud) of <words>$)?|ME explodes when it dies)")
def _death(draft: Draft, found: Found) -> None:
    _answers(draft, "death")


@phrase(
    r"^a creature that (?:touches ME or hits it|hits ME) with a melee attack(?: roll)?(?: while within "
    r"<feet> of it)? "
    r"takes (?P<damage><damage>)$"
)
def _hurts_to_hit(draft: Draft, found: Found) -> None:
    trigger = {"name": draft.name, "when": "hit by", "if": "melee", "damage": damage_in(found["damage"])}
    draft.fields.setdefault("passive", {}).setdefault("actions", []).append(trigger)


@phrase(r"the first time it enters a creature's space on a turn")
def _passes_through(draft: Draft, found: Found) -> None:
    draft.fields["cost"] = "free"
    draft.aim(Aim({"area": True}, []))
    draft.fields |= {"uses": 1, "per": "turn"}


@phrase(r"^(?:it|ME) has (?P<by>(?:dis)?advantage) on initiative rolls$")
def _quick(draft: Draft, found: Found) -> None:
    always(draft, {"on": "initiative", "by": found["by"]})


@phrase(r"^as a bonus action")
def _as_a_bonus_action(draft: Draft, found: Found) -> None:
    draft.fields["cost"] = "bonus"


@phrase(
    r"^ME adds (?P<by>\d) to its ac against one (?P<melee>melee )?attack that would hit it$",
    r"^response: ME adds (?P<by>\d) to its ac against (?:that|the) attack possibly causing (?:it|the "
    r"attack) to miss$",
)
def _parry(draft: Draft, found: Found) -> None:
    if "melee" in found.re.groupindex:
        _answers(draft, "would be hit", "melee" if found["melee"] else "")
    elif draft.fields.get("when") != "would be hit":
        raise Unread
    draft.add(adjust=-int(found["by"]), to="self")


@phrase(r"^to do so ME must see the attacker and be wielding a melee weapon$")
def _if_it_sees_the_blow(draft: Draft, found: Found) -> None:
    draft.fields["if"] = ", ".join(filter(None, [draft.fields.get("if"), "attacker seen"]))


@phrase(r"^trigger: ME is hit by an? (?P<melee>melee )?attack roll(?: while holding a weapon)?$")
def _when_hit(draft: Draft, found: Found) -> None:
    _answers(draft, "would be hit", "melee" if found["melee"] else "")


@phrase(
    r"^trigger: a creature ME can see starts its turn within <feet> of ME and can see ME$",
    r"^when a creature ME can see starts its turn within <feet> of ME ME can create the illusion .+$",
)
def _as_a_foe_begins(draft: Draft, found: Found) -> None:
    _answers(draft, "turn start", "target seen, target not blinded", whose="foe")
    draft.aim(Aim({}, []))


@phrase(r"^response(?::|(?=-))")
def _response(draft: Draft, found: Found) -> None:
    if "when" not in draft.fields:
        raise Unread


@phrase(
    r"^ME(?: and its light)? (?:turns|becomes?) invisible until it attacks(?P<casts> (?:or )?casts a spell)?"
    r"(?P<uses> or uses <words>)? or until its concentration (?:ends|is broken)(?: up to 1 hour)? "
    rf"{_CONCENTRATING}$"
)
def _invisibility(draft: Draft, found: Found) -> None:
    draft.fields["concentration"] = True
    effect = _on_itself(
        draft, conditions=["invisible"], ends_on=["hit", "miss", *["cast"] * bool(found["casts"])]
    )
    if found["uses"]:
        name = found["uses"].removeprefix(" or uses ").removeprefix("its ")
        effect["actions"] = [draft.trigger("uses", {"ends": ["this"]}, **{"if": f"named {name}"})]


@phrase(r"^for 1 minute ME increases in size along with anything it is wearing or carrying$")
def _enlarges(draft: Draft, found: Found) -> None:
    _on_itself(draft, name="enlarged", rounds=10, size=1)


@phrase(
    r"^while enlarged ME is large doubles its damage dice on str-based weapon attacks \(included in the "
    r"attacks\) "
    r"and makes (?P<rolls>str checks and str saves) with advantage$"
)
def _while_enlarged(draft: Draft, found: Found) -> None:
    draft.amend(changes=changes_to(found["rolls"], "advantage"))


@phrase(
    r"^until the end of its next turn ME gains a \+(?P<by>\d) bonus to its ac has advantage on "
    r"(?P<rolls><ability> saves) "
    r"and can use its (?P<name><words>) attack as a bonus action$"
)
def _hastens(draft: Draft, found: Found) -> None:
    changes = [{"on": "defence", "by": int(found["by"])}, *changes_to(found["rolls"], "advantage")]
    _on_itself(draft, until="end", changes=changes, actions=[draft.as_a_bonus_action(found["name"])])


@phrase(
    r"^for 1 minute ME can utter a special command or warning whenever a nonhostile creature that it can see "
    r"within <feet> of it makes an attack roll or a save$"
)
def _leads(draft: Draft, found: Found) -> None:
    draft.aim(Aim({"area": True}, ["ally"]))
    draft.lasting(rounds=10)


@phrase(r"^T can add a (?P<die>d\d{1,2}) to its roll provided it can hear and understand ME$")
def _and_they_add(draft: Draft, found: Found) -> None:
    draft.amend(
        changes=[
            {"on": on, "by": f"+1{found['die']}", "if": "self not deafened"} for on in ("attack", "save")
        ]
    )


@phrase(r"^this effect ends if ME is incapacitated$")
def _while_it_is_able(draft: Draft, found: Found) -> None:
    draft.amend(held=True)


@phrase(r"^a creature can benefit from only one <words> die at a time$")
def _does_not_add_up(draft: Draft, found: Found) -> None:
    """No two effects of one name do."""
    draft.amend()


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
    always(
        draft,
        {"on": "save", "by": "advantage", "if": "against " + " or ".join(conditions_in(found["names"]))},
    )
    if found["senses"]:
        always(draft, {"on": "check", "by": "advantage", "if": "perception"})


@phrase(
    r"^while (?:in )?(?P<state>bloodied|sunlight|bright light) (?:ME|it) has (?P<by>(?:dis)?advantage) on "
    r"(?P<rolls>.+?)"
    r"(?: (?:and|as well as on) wis \(perception\) checks that rely on sight)?$"
)
def _in_some_state(draft: Draft, found: Found) -> None:
    """The GM says that it is in the light, with a condition of that name."""
    test = "self bloodied" if found["state"] == "bloodied" else f"self has {found['state']}"
    rolls = re.sub("d20 tests?", "attack rolls saves ability checks", found["rolls"])
    always(draft, *changes_to(rolls, found["by"], test))
    if "has" in test:
        draft.fields["hint"] = f'Give it the condition "{found["state"]}" for as long as it is in that.'


@phrase(r"^(?:whenever|if) ME (?:is subjected to|takes) (?P<kind><kind>) damage it (?:takes "
     r"no damage and (?:instead )?)?"
        r"regains a number of hp equal to the (?P=kind) damage dealt$")  # fmt: skip
def _absorbs(draft: Draft, found: Found) -> None:
    _answers(draft, "would be damaged", found["kind"], targets=0)
    draft.fields["passive"] = {"immune": [found["kind"]]}
    draft.add(heal=f"dealt_{found['kind']}", to="self")


@phrase(r"^if ME takes (?P<kind><kind>) damage(?: it partially freezes)?(?= its? )")
def _when_hurt_by(draft: Draft, found: Found) -> None:
    _answers(draft, "damaged", found["kind"], targets=0)
    draft.aim(Aim({}, []))  # with no other target, a trigger's parts befall its owner


@phrase(
    r"^if ME takes (?P<most>\d{1,2}) damage or less that would reduce it to 0 hp it is reduced to 1 hp "
    r"instead$"
)
def _relentless(draft: Draft, found: Found) -> None:
    _answers(draft, "would drop", f"dealt <= {found['most']}", targets=0)
    draft.add(hp=1, to="self")


@phrase(
    r"^when ME reduces a creature to 0 hp with a melee attack on its turn ME can take a bonus action to "
    r"move up to "
    r"half its speed and make an? (?P<name><words>) attack$"
)
def _rampage(draft: Draft, found: Found) -> None:
    _answers(draft, "kill", "melee, self acting", targets=0)
    _on_itself(draft, until="turn end", actions=[draft.as_a_bonus_action(found["name"])])


@phrase(
    r"^immediately after dealing damage to a creature that (?:is|was) already bloodied ME (?:moves|can "
    r"move) up to "
    r"half its speed and it makes one (?P<name><words>) attack$"
)
def _rampage_2024(draft: Draft, found: Found) -> None:
    if found["name"] not in draft.attacks:
        raise Unread
    _answers(draft, "dealt damage", "target hp <= target_max_hp/2-dealt", targets=0)
    draft.add(gain=[draft.attacks[found["name"]]["name"].lower()], to="self")


@phrase(r"^ME is invisible$")
def _always_invisible(draft: Draft, found: Found) -> None:
    _answers(draft, "initiative", targets=0)
    _on_itself(draft, conditions=["invisible"])


@phrase(r"^ME has advantage on melee attack rolls while it is bloodied$")
def _furious(draft: Draft, found: Found) -> None:
    always(draft, {"on": "attack", "by": "advantage", "if": "melee, self bloodied"})


@phrase(
    r"^at the start of each of its turns ME deals (?P<damage><damage>) to any creature it is grappling or "
    r"any "
    r"creature grappling it$"
)
def _barbed(draft: Draft, found: Found) -> None:
    hurts = [{"to": whom, "damage": damage_in(found["damage"])} for whom in ("held", "holder")]
    draft.fields["passive"] = {"actions": [draft.trigger("turn start", *hurts)]}


@phrase(
    r"^ME automatically succeeds on saves against spells and other magical effects and the attack rolls of"
    r" spells automatically miss it$"
)
def _proof_against_magic(draft: Draft, found: Found) -> None:
    always(
        draft,
        {"on": "save", "by": "succeed", "if": "magical"},
        {"on": "action", "by": "none", "if": "spell, attack"},
    )


@phrase(r"^ME or one creature of its choice that can see or hear it")
def _itself_or_another(draft: Draft, found: Found) -> None:
    draft.aim(Aim({}, []))


@phrase(r"^trigger: ME takes damage while underwater$")
def _when_hurt_underwater(draft: Draft, found: Found) -> None:
    _answers(draft, "damaged", "self has underwater")
    draft.fields["hint"] = 'Give it the condition "underwater" for as long as it is.'


@phrase(r"^attack rolls against ME are made with disadvantage unless ME is incapacitated$")
def _blurred(draft: Draft, found: Found) -> None:
    always(draft, {"on": "defence", "by": "disadvantage", "if": "self not incapacitated"})


@phrase(
    r"^ME has advantage on (?P<melee>melee )?attack rolls against any creature (?P<who>that doesn't have "
    r"all its hp|grappled by it)$"
)
def _presses_the_weak(draft: Draft, found: Found) -> None:
    test = "target hurt" if "hp" in found["who"] else "target my grappled"
    always(draft, {"on": "attack", "by": "advantage", "if": "melee, " * bool(found["melee"]) + test})


@phrase(
    r"^ME (?:can use its action to polymorph|polymorphs|shape-shifts) (?:into|to resemble) (?!.*challenge "
    r"rating).+ "
    r"or (?:back into|it returns to) its true .+$"
)
def _changes_shape(draft: Draft, found: Found) -> None:
    """The sheet stays as it is, so a later sentence that changes its figures is left."""
    draft.fields["is_a_shape"] = True
    draft.add(say="changes shape", to="self")


@phrase(
    r"^(?:other than its size(?: and speed)? )?its (?:game )?statistics(?: other than its size)? are the "
    r"same in each form"
    r"(?: except (?:for )?(?:its|the) (?:fly )?speed.*)?$",
    r"^without wings ME loses its flying speed$|^the only equipment that is transformed .+$",
)
def _the_same_in_each_form(draft: Draft, found: Found) -> None:
    if "is_a_shape" not in draft.fields:
        raise Unread


@phrase(
    r"^ME polymorphs into a humanoid or beast that has a challenge rating no higher than its own or back "
    r"into "
    r"its true form$"
)
def _takes_a_form(draft: Draft, found: Found) -> None:
    draft.fields["forms"] = "beast or humanoid, cr <= cr"
    _on_itself(
        draft,
        name="changed shape",
        shape="skin",
        actions=[{"name": "true form", "targets": 0, "do": [_THIS]}],
    )


@phrase(
    r"^in a new form ME retains its alignment hp hit dice ability to speak proficiencies legendary "
    r"resistance "
    r"lair actions and int wis and cha scores as well as this action$",
    r"^its statistics and capabilities are otherwise replaced by those of the new form except any class "
    r"features "
    r"or legendary actions of that form$",
)
def _keeps_its_mind(draft: Draft, found: Found) -> None:
    draft.amend(shape="skin")


@phrase(r"^its statistics other than its (?:size and )?ac are the same in each form$")
def _with_another_ac(draft: Draft, found: Found) -> None:
    """That is played only if each form has a block of its own."""
    if not draft.has_forms:
        raise Unread


@phrase(r"^whenever ME starts its turn (?:with (?P<most>\d{1,3}) hp or fewer|bloodied) roll (?:a |1)d6$")
def _may_go_berserk(draft: Draft, found: Found) -> None:
    test = f"self hp <= {found['most']}" if found["most"] else "self bloodied"
    _answers(draft, "turn start", f"{test}, self not has gone berserk", targets=0)
    draft.enter(draft.add(roll="1d6", to="self"), "then", stay=True)


@phrase(r"^on a 6 ME goes berserk$")
def _goes_berserk(draft: Draft, found: Found) -> None:
    draft.suppose("amount = 6")
    _on_itself(draft, name="gone berserk")


@phrase(
    r"^ME takes (?P<damage><damage>) (?:if|when) it (?P<point>start|end)s its turn in "
    r"(?P<place>sunlight|running water)$"
)
def _hurt_by_a_place(draft: Draft, found: Found) -> None:
    hurt = {"damage": damage_in(found["damage"])}
    trigger = draft.trigger(f"turn {found['point']}", hurt, **{"if": f"self has {found['place']}"})
    draft.fields.setdefault("passive", {}).setdefault("actions", []).append(trigger)
    draft.fields["hint"] = f'Give it the condition "{found["place"]}" for as long as it is in that.'


@phrase(r"^ME and its light is invisible until ME's concentration ends on this effect which "
     r"ends early immediately "
        r"after ME makes an attack roll(?P<uses> or uses <words>)?(?P<casts>)$")  # fmt: skip
def _vanishes(draft: Draft, found: Found) -> None:
    _invisibility(draft, found)


@phrase(
    r"^while in a \d+-foot emanation originating from ME ME and its allies have advantage on (?P<rolls>.+) "
    r"provided ME isn't incapacitated$"
)
def _heartens(draft: Draft, found: Found) -> None:
    changes = changes_to(found["rolls"], "advantage", "source not incapacitated")
    draft.fields["aura"] = {"helps": True, "changes": changes}


@phrase(
    r"^if a rock or similar object is hurled at ME ME can with a successful <dc> dex save catch the missile "
    r"and take no bludgeoning damage from it$"
)
def _catches_rocks(draft: Draft, found: Found) -> None:
    _answers(draft, "would be damaged", "ranged, bludgeoning, named rock or boulder or stone", targets=0)
    draft.add(save="dex", dc=int(found["dc"]), success=[{"outcome": "cancel"}], to="self")


@phrase(r"^ME releases its (?P<name><words>) to hover in an unoccupied space within <feet> of it$")
def _lets_a_weapon_fly(draft: Draft, found: Found) -> None:
    _on_itself(draft, name="hovering weapon", actions=[draft.as_a_bonus_action(found["name"])])


@phrase(
    r"^if ME can see the <word> ME can mentally command it as a bonus action to fly up to <feet> and either "
    r"make one attack against a target or return to ME's hands$",
    r"^if the hovering <word> is targeted by any effect ME is considered to be holding it$",
    r"^the hovering <word> falls if ME dies$",
)
def _and_commands_it(draft: Draft, found: Found) -> None:
    draft.amend(name="hovering weapon")
