"""Traits that the pack plays, known by their wording and never by their name."""

from typing import NamedTuple

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.importers.fifth.asides import is_a_proviso, is_an_aside, is_description
from roundlog.importers.fifth.draft import Data
from roundlog.importers.fifth.sentences import Sentence, damage_in, pattern

_ABLE = r"(?:isn't incapacitated|doesn't have the incapacitated condition)"
_INCLUDED = r"\(included in the attacks?\)"
EVASION = (
    r"if ME is subjected to an effect that allows it to make a dex save to take only half damage ME "
    r"instead takes no damage if it succeeds on the save and only half damage if it fails"
)
# Each entry of the pack, and its sentences with " | " between them. The groups are its figures.
_WORDINGS = {
    "legendary resistance": r"if ME fails a save it can choose to succeed instead",
    "magic resistance": r"ME has advantage on saves against spells and other magical effects",
    "pack tactics": (
        r"ME has advantage on (?:an )?attack rolls? against a creature if at least one of ME's allies is "
        rf"within 5 feet of T and the ally {_ABLE}"
    ),
    "evasion": rf"{EVASION}(?! \| it can't use)",
    "magic weapons": (
        rf"ME's weapon attacks are magical(?: and deal an extra <damage> on a hit {_INCLUDED}| \| when ME "
        rf"hits with any weapon the weapon deals an extra <damage> {_INCLUDED})?"
    ),
    "brute": (
        r"(?:a melee weapon deals one extra die of its damage when ME hits with it|when ME hits with a "
        rf"metal melee weapon it deals an extra <damage>) {_INCLUDED}"
    ),
    "heated weapons": rf"any metal melee weapon ME wields deals an extra <damage> on a hit {_INCLUDED}",
    "misty escape": (
        r"when it drops to 0 hp outside its resting place ME transforms into a cloud of mist \(as in the "
        r"<word> trait\) "
        r"instead of falling unconscious provided that it isn't in sunlight or running water \| "
        r"if it can't transform it is destroyed"
    ),
    "sneak attack": (
        r"(?:once per turn )?ME deals an extra (?P<damage><damage>) when it hits a target with a weapon "
        r"attack and has advantage on the attack roll or when T is within 5 feet of an ally of ME that "
        r"isn't incapacitated and ME doesn't have disadvantage on the attack roll"
    ),
    "martial advantage": (
        r"once per turn ME can deal an extra (?P<damage><damage>) to a creature it hits with a weapon "
        r"attack if T is within 5 feet of an ally of ME that isn't incapacitated"
    ),
    "surprise attack": (
        r"if ME surprises a creature and hits it with an attack during the first round of combat T takes "
        r"an extra (?P<damage><damage>) from the attack"
    ),
    "assassinate": (
        r"during its first turn ME has advantage on attack rolls against any creature that hasn't taken a "
        r"turn \| any hit ME scores against a surprised creature is a critical hit"
    ),
    "ambusher": (
        r"(?:in the first round of (?:a )?combat )?ME has advantage on attack rolls against any creature "
        r"it (?:has )?surprised"
    ),
    "divine eminence": (
        r"as a bonus action ME can expend a spell slot to cause its melee weapon attacks to deal an extra "
        r"3d6 radiant damage to a target on a hit \| this benefit lasts until the end of the turn \| if ME"
        r" expends a spell slot of 2nd level or higher the extra damage increases by 1d6 for each level "
        r"above 1st"
    ),
    "echolocation": r"ME can't use its blindsight while (?:it is )?deafened",
    "swarm": r"ME can't regain hp or gain temporary hp",
    "reckless": (
        r"at the start of its turn ME can gain advantage on all melee weapon attack rolls (?:it makes "
        r")?during that turn but attack rolls against it have advantage until the start of its next turn"
    ),
    "fey ancestry": r"ME has advantage on saves against being charmed and magic can't put ME to sleep",
    "sure-footed": r"ME has advantage on str and dex saves made against effects that would knock it prone",
    "gnome cunning": r"ME has advantage on int wis and cha saves against magic",
    "duergar resilience": (
        r"ME has advantage on saves against poison spells and illusions as well as to resist being charmed"
        r" or paralyzed"
    ),
    "turn resistance": r"ME has advantage on saves against any effect that turns undead",
    "turn defiance": (
        r"ME and any <word> within <feet> of it have advantage on saves against effects that turn undead"
    ),
    "steadfast": r"ME can't be frightened while it can see an allied creature within <feet> of it",
    "limited magic immunity": (
        r"ME can't be affected or detected by spells of 6th level or lower unless it wishes to be \| it "
        r"has advantage on saves against all other spells and magical effects"
    ),
    "freedom of movement": (
        r"ME ignores difficult terrain and magical effects can't reduce its speed or cause it to be "
        r"restrained \| it can spend 5 feet of movement to escape from nonmagical restraints or being "
        r"grappled"
    ),
    "web walker": (
        r"ME ignores movement restrictions caused by (?:webbing|webs)"
        r"(?: and (?:it|ME) knows the location of any other creature in contact with the same web)?"
    ),
    "reactive": r"ME can take one reaction on every turn (?:in|of) combat",
    "immutable form": r"ME is immune to any spell or effect that would alter its form|ME can't shape-shift",
    "undead fortitude": (
        r"if damage reduces ME to 0 hp it (?:must make a con save with a dc of 5 ?\+ ?the damage "
        r"taken|makes a con save \(dc 5 plus the damage taken\)) unless the damage is radiant or from a "
        r"critical hit \| on a success(?:ful save)? ME drops to 1 hp instead"
    ),
    "barbed hide": (
        r"at the start of each of its turns ME deals (?P<damage><damage>) to any creature grappling it"
    ),
    "water susceptibility": (
        r"for every 5 feet ME moves in water or for every gallon of water splashed on it it takes "
        r"(?P<damage><damage>)|ME takes (?P<damage_2024><damage>) for every 5 feet ME moves in water or "
        r"for every gallon of water splashed on it"
    ),
    "nimble escape": r"ME can take the disengage or hide action as a bonus action on each of its turns",
    "cunning action": (
        r"on each of its turns ME can use a bonus action to take the dash disengage or hide action"
    ),
    "shadow stealth": (
        r"while in dim light or darkness ME (?:can take the hide action as a bonus action|takes the hide "
        r"action)"
    ),
    "adhesive": (
        r"a huge or smaller creature adhered to ME is (?:also )?grappled(?: by it)? \(escape <dc>\) \| "
        r"ability checks made to escape this grapple have disadvantage"
    ),
    "gibbering": (
        r"ME babbles incoherently while it can see any creature and isn't incapacitated \| each creature "
        r"that starts its turn within <feet> of ME and can hear (?:ME|the gibbering) must succeed on a "
        r"<dc> wis save \| on a failure T can't take reactions until the start of its next turn and rolls "
        r"a d8 to determine what it does during its turn \| on a 1 to 4 T does nothing \| on a 5 or 6 T "
        r"takes no action or bonus action [^|]* \| on a 7 or 8 T makes a melee attack against a randomly "
        r"determined creature [^|]*"
    ),
    "damage transfer": (
        r"while (?:attached to|(?:it is )?grappling) a creature ME takes only half the damage dealt to it"
        r"(?: \(rounded down\))?(?: \|)? and (?:T|the creature grappled by ME|T grappled by ME) takes the "
        r"other half"
    ),
    "reflective carapace": (
        r"(?:any time|if) ME is targeted by a magic missile spell (?:a line spell )?or a spell that "
        r"requires a ranged attack roll roll (?:a |1)d6 \| on a 1(?: to |-)5 ME is unaffected"
    ),
}  # fmt: skip
_REGENERATION = (
    r"ME regains (?P<hp>\d{1,2}) hp at the start of (?:its turn|each of its turns)(?: if it has at least 1"
    r" hp)?"
    r"(?P<sun> and isn't in sunlight or running water)?"
    r"(?: \| if ME takes (?P<kinds><kind>(?: (?:or )?<kind>){0,4}) damage"
    r"(?P<holy> or damage from holy water)? this trait "
    r"doesn't function (?:at the start of|on) ME's next turn)?"
    r"(?P<revives> \| ME dies only if it starts its turn with 0 hp and doesn't regenerate)?"
)
_AFTER_HOLY_WATER = 'When holy water hurts it, give it the condition "not regenerating".'
_STICKING = (
    'Give it the condition "object form" if it begins so. It then sticks to whomever it hits, and to whoever '
    "grapples or shoves it. The GM sticks it to anything else."
)


class BuiltIn(NamedTuple):
    entry: str  # of the pack; empty if the sheet's own `fields` play it
    fields: Data
    left: list[str]
    hint: str = ""  # what the GM must do for it to be played


def built_in(sentences: list[Sentence]) -> BuiltIn | None:
    """The entry whose sentences these begin with, once those that change nothing are set aside."""
    telling = [each for each in sentences[:30] if not (is_an_aside(each.plain) or is_description(each.plain))]
    text = " | ".join(each.plain for each in telling)
    for entry, wording in (*_WORDINGS.items(), ("", _REGENERATION)):
        if found := pattern(rf"(?:{wording})(?= \||$)").match(text):
            left = [each.written for each in (*telling[found[0].count("|") + 1 :], *sentences[30:])]
            left += [
                each.written for each in sentences[:30] if each not in telling and is_a_proviso(each.plain)
            ]
            given = {name: value for name, value in found.groupdict().items() if value}
            fields = _figures(given) | _edition(entry, found[0]) if entry else _regeneration(given)
            hint = _AFTER_HOLY_WATER if "holy" in given else _STICKING if entry == "adhesive" else ""
            return BuiltIn(entry, fields, left, hint)
    return None


def _edition(entry: str, wording: str) -> Data:
    """Where the editions differ, the trait is played as it is printed, whichever the fight's is."""
    kind: packs.Kind = "traits" if slug(entry) in packs.keys("traits") else "features"
    if packs.written(kind, slug(entry)) == packs.written(kind, slug(entry), 2024):
        return {}
    return {"edition": 2024 if entry == "reflective carapace" and "line spell" not in wording else 2014}


def _figures(given: dict[str, str]) -> Data:
    damage = given.get("damage") or given.get("damage_2024")
    return ({"damage": damage_in(damage)} if damage else {}) | (
        {"dc": int(given["dc"])} if "dc" in given else {}
    )


def _regeneration(given: dict[str, str]) -> Data:
    fields: Data = {"regeneration": int(given["hp"])}
    if "kinds" in given:
        fields["regeneration_stopped_by"] = [kind for kind in given["kinds"].split() if kind != "or"]
    if "sun" in given:
        fields["regeneration_if"] = "self not has sunlight or running water"
    return fields | ({"regeneration_revives": True} if "revives" in given else {})
