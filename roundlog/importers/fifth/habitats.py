"""Phrases for what turns on a place or a sense. With no map, the GM says when it holds."""

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import Data, Draft, Found, phrase, require
from roundlog.importers.fifth.hindrances import change
from roundlog.importers.fifth.sentences import Sentence, pattern

_ENDS_EARLY = r"the spell ends early if ME starts or ends its turn in (bright light|sunlight)"


def _how_to_say(place: str) -> str:
    return f'Give it the condition "{place}" for as long as that holds.'


@phrase(
    r"^ME has advantage on dex \(stealth\) checks(?: (?:made|it makes))?(?: to hide)?"
    r"(?: (?:while )?(?:in (?P<ground><word> terrain)|(?P<water>underwater)))?$"
)
def _camouflaged(draft: Draft, found: Found) -> None:
    place = found["ground"] or found["water"]
    draft.always(change("check", "advantage", f"stealth, self has {place}" if place else "stealth"))
    if place:
        draft.fields["hint"] = _how_to_say(place)


@phrase(
    r"^ME has advantage on wis \(perception\) checks that rely on (?:(?:or )?(?:sight|hearing|smell) ?){1,3}$"
)
def _keen(draft: Draft, found: Found) -> None:
    draft.fields["hint"] = "The GM gives it that advantage."


@phrase(
    r"^while underwater ME (?:is surrounded by|expels) (?:an? )?<words>(?: in a \d+-foot radius)?$",
    r"^a \d+-foot-radius cloud of <word> extends all around ME if it is underwater$",
)
def _only_underwater(draft: Draft, found: Found) -> None:
    if draft.parts:
        raise Unread
    require(draft.fields, "self has underwater")
    draft.fields["hint"] = _how_to_say("underwater")


def ending_of(spell: str, name: str, sentence: Sentence) -> Data:
    """The action that ends a spell on its caster in some light, or nothing."""
    found, known = pattern(_ENDS_EARLY).fullmatch(sentence.plain), packs.action("spells", slug(spell), 2024)
    if not (found and known and known.effect and known.effect.name and not known.targets):
        return {}
    ending = {"name": name, "when": ["turn start", "turn end"], "targets": 0}
    ending |= {
        "if": f"self has {found[1]}, self has {known.effect.name}",
        "do": [{"ends": [known.effect.name]}],
    }
    text = f"{sentence.written} {_how_to_say(found[1])}"
    return {"name": f"{name[:60]} in {found[1]}", "text": text, "passive": {"actions": [ending]}}
