"""An action that casts a spell twice, and may put another spell in the place of one casting."""

import re

from roundlog.core.language.names import slug
from roundlog.importers.fifth.draft import Data
from roundlog.importers.fifth.sentences import Sentence, pattern
from roundlog.importers.fifth.spellcasting import Casting, cast_by
from roundlog.importers.fifth.typography import SPELL_LIST

_TWICE = re.compile(r" twice\b")
_REPLACES = r"(?:it|ME) can replace one (?P<old>.+?) with (?P<new>.+)"
_AGAIN, _ANOTHER = "casting again", "free to change spell"


def is_one(sentences: list[Sentence]) -> bool:
    """One that lists other spells too is read as a list."""
    text = " ".join(each.written for each in sentences)
    if (label := SPELL_LIST.search(text)) and slug(text[label.end() :]):
        return False
    return bool(sentences and pattern(r"ME casts (?:(?! or |:).)+ twice").match(sentences[0].plain))


def read(sentences: list[Sentence], sheet: Data) -> Casting | None:
    """The spell that can be cast twice comes first."""
    first, *rest = sentences
    once = Sentence(written=_TWICE.sub("", first.written), plain=_TWICE.sub("", first.plain))
    if not (casting := cast_by([once, *rest], sheet)) or len(casting.spells) != 1:
        return None
    for each in casting.rest:
        found = pattern(_REPLACES).fullmatch(each.plain)
        if found and slug(found["old"]) == slug(casting.spells[0]["does"]):
            names = each.written.partition(" with ")[2]
            if others := cast_by(
                [Sentence(written=f"casts {names}", plain=f"ME casts {found['new']}")], sheet
            ):
                return Casting(casting.spells + others.spells, [e for e in casting.rest if e is not each])
    return casting


def sequels(name: str, firsts: list[Data]) -> list[Data]:
    """The second castings, and the rule by which a first one opens them for the rest of the turn."""
    usual, *others = firsts
    price = {"cost": "free", "uses": 1, "per": "turn", "pool": f"{name[:70]} (second)"}
    seconds = [
        {"name": f"second {each['does']}"}
        | {field: each[field] for field in ("does", "level", "targets", "only") if field in each}
        | price
        | {"if": f"self has {_AGAIN if each is usual else _ANOTHER}"}
        for each in firsts
    ]
    opening = [
        _opens(name, _AGAIN, firsts),
        *([_opens(f"{name[:70]} (choice)", _ANOTHER, [usual])] if others else []),
    ]
    text = f"After its first spell, it casts the other in the same turn, as in `cast {seconds[0]['name']}`."
    return [*seconds, {"name": name, "text": text, "passive": {"actions": opening}}]


def _opens(name: str, mark: str, after: list[Data]) -> Data:
    named = " or ".join(f"named {slug(each['name'])}" for each in after)
    marking = {"apply": {"name": mark, "until": "turn end"}, "to": "self"}
    return {"name": name, "when": "cast", "if": f"{named}, action, self acting", "do": [marking]}
