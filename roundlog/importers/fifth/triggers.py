"""Phrases for the moments that a creature's traits and reactions answer."""

import re

from roundlog.importers.fifth.aims import Aim, Unread
from roundlog.importers.fifth.draft import THIS, Draft, Found, phrase, require
from roundlog.importers.fifth.sentences import damage_in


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
    draft.answer("death")


@phrase(
    r"^a creature that (?:(?P<touch>touches) ME or hits it|hits ME) with a melee attack(?: roll)?"
    r"(?: while within <feet> of it)? takes (?P<damage><damage>)$"
)
def _hurts_to_hit(draft: Draft, found: Found) -> None:
    when = ["hit by", "wrestled by"] if found["touch"] else "hit by"
    trigger = {"name": draft.name, "when": when, "if": "melee", "damage": damage_in(found["damage"])}
    draft.always_answer(trigger)
    if found["touch"]:
        draft.fields["hint"] = "A grapple or shove that works is a touch. The GM deals this for any other."


@phrase(r"the first time it enters a creature's space on a turn")
def _passes_through(draft: Draft, found: Found) -> None:
    draft.fields["cost"] = "free"
    draft.aim(Aim({"area": True}, ["not my passed through"]))  # the limit is for each creature
    draft.add(apply={"name": "passed through", "until": "turn end"})


@phrase(
    r"^ME adds (?P<by>\d) to its ac against one (?P<melee>melee )?attack that would hit it$",
    r"^response: ME adds (?P<by>\d) to its ac against (?:that|the) attack possibly causing (?:it|the "
    r"attack) to miss$",
)
def _parry(draft: Draft, found: Found) -> None:
    if "melee" in found.re.groupindex:
        draft.answer("would be hit", "melee" if found["melee"] else "")
    elif draft.fields.get("when") != "would be hit":
        raise Unread
    draft.add(adjust=-int(found["by"]), to="self")


@phrase(r"^to do so ME must see the attacker and be wielding a melee weapon$")
def _if_it_sees_the_blow(draft: Draft, found: Found) -> None:
    require(draft.fields, "attacker seen")


@phrase(r"^trigger: ME is hit by an? (?P<melee>melee )?attack roll(?: while holding a weapon)?$")
def _when_hit(draft: Draft, found: Found) -> None:
    draft.answer("would be hit", "melee" if found["melee"] else "")


@phrase(
    r"^trigger: a creature ME can see starts its turn within <feet> of ME and can see ME$",
    r"^when a creature ME can see starts its turn within <feet> of ME ME can create the illusion .+$",
)
def _as_a_foe_begins(draft: Draft, found: Found) -> None:
    draft.answer("turn start", "target seen, target not sightless, target watching", whose="foe")
    draft.aim(Aim({}, []))


@phrase(r"^response(?::|(?=-))")
def _response(draft: Draft, found: Found) -> None:
    if "when" not in draft.fields:
        raise Unread


@phrase(r"^(?:whenever|if) ME (?:is subjected to|takes) (?P<kind><kind>) damage it (?:takes "
     r"no damage and (?:instead )?)?"
        r"regains a number of hp equal to the (?P=kind) damage dealt$")  # fmt: skip
def _absorbs(draft: Draft, found: Found) -> None:
    draft.answer("would be damaged", found["kind"], targets=0)
    if "takes no damage" in found[0]:
        draft.fields["passive"] = {"immune": [found["kind"]]}
    draft.add(heal=f"dealt_{found['kind']}", to="self")


@phrase(r"^if ME takes (?P<kind><kind>) damage(?: it partially freezes)?(?= its? )")
def _when_hurt_by(draft: Draft, found: Found) -> None:
    draft.answer("damaged", found["kind"], targets=0)
    draft.aim(Aim({}, []))  # with no other target, a trigger's parts befall its owner


@phrase(
    r"^if ME takes (?P<most>\d{1,2}) damage or less that would reduce it to 0 hp it is reduced to 1 hp "
    r"instead$"
)
def _relentless(draft: Draft, found: Found) -> None:
    draft.answer("would drop", f"dealt >= 1, dealt <= {found['most']}", targets=0)
    draft.add(hp=1, to="self")


@phrase(
    r"^when ME reduces a creature to 0 hp with a melee attack on its turn ME can take a bonus action to "
    r"move up to "
    r"half its speed and make an? (?P<name><words>) attack$"
)
def _rampage(draft: Draft, found: Found) -> None:
    draft.answer("kill", "melee, self acting", targets=0)
    draft.on_itself(until="turn end", actions=[draft.as_a_bonus_action(found["name"])])


@phrase(
    r"^immediately after dealing damage to a creature that (?:is|was) already bloodied ME (?:moves|can "
    r"move) up to "
    r"half its speed and it makes one (?P<name><words>) attack$"
)
def _rampage_2024(draft: Draft, found: Found) -> None:
    if found["name"] not in draft.attacks:
        raise Unread
    draft.answer("dealt damage", "already bloodied", targets=0)
    draft.add(gain=[draft.attacks[found["name"]]["name"].lower()], to="self")


@phrase(
    r"^at the start of each of its turns ME deals (?P<damage><damage>) to any creature it is grappling or "
    r"any "
    r"creature grappling it$"
)
def _barbed(draft: Draft, found: Found) -> None:
    hurt = {"to": "held or holder", "damage": damage_in(found["damage"])}
    draft.fields["passive"] = {"actions": [draft.trigger("turn start", hurt)]}


@phrase(r"^trigger: ME takes damage while underwater$")
def _when_hurt_underwater(draft: Draft, found: Found) -> None:
    draft.answer("damaged", "self has underwater")
    draft.fields["hint"] = 'Give it the condition "underwater" for as long as it is.'


@phrase(
    r"^if a rock or similar object is hurled at ME ME can with a successful <dc> dex save catch the missile "
    r"and take no bludgeoning damage from it$"
)
def _catches_rocks(draft: Draft, found: Found) -> None:
    draft.answer("would be damaged", "ranged, bludgeoning, named rock or boulder or stone", targets=0)
    draft.add(save="dex", dc=int(found["dc"]), success=[{"outcome": "cancel"}], to="self")


@phrase(r"^on a miss ME makes one (?P<name><words>) attack against T if within range$")
def _ripostes(draft: Draft, found: Found) -> None:
    if draft.fields.get("when") != "would be hit" or found["name"] not in draft.attacks:
        raise Unread
    blow = {"use": draft.attacks[found["name"]]["name"]}
    draft.on_itself(until="turn end", actions=[draft.trigger("missed by", blow, THIS, targets=1)])


@phrase(r"^trigger: a creature ends its turn within 5 feet of ME while underwater$")
def _when_approached_underwater(draft: Draft, found: Found) -> None:
    draft.answer("turn end", "self has underwater", whose="foe")
    draft.fields["hint"] = 'Give it the condition "underwater" for as long as it is.'


@phrase(r"^trigger: ME or another creature within <feet> makes an ability check or a save$")
def _when_anyone_is_tested(draft: Draft, found: Found) -> None:
    """It is asked only where it could turn a failure on its own side."""
    draft.answer("would fail", "target ally", whose="any")


@phrase(r"^response: ME adds (?P<by>\d) to the roll$")
def _adds_to_the_roll(draft: Draft, found: Found) -> None:
    if draft.fields.get("when") != "would fail":
        raise Unread
    draft.add(adjust=int(found["by"]), to="self")
