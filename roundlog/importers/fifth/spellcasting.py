"""A Spellcasting trait or action as a sheet's slots and spells, and the actions that cast a spell."""

import re
from itertools import pairwise
from typing import NamedTuple

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.shorthand import is_harmful, is_played
from roundlog.importers.fifth.blocks import ABILITIES, modifier
from roundlog.importers.fifth.draft import THIS, Data, Found
from roundlog.importers.fifth.sentences import Sentence, pattern
from roundlog.importers.fifth.typography import FOOTNOTE, SPELL_LIST

_FIGURES = {
    "level": re.compile(r"\b([1-9]|1\d|20)(?:st|nd|rd|th)[ -]level spellcaster"),
    "spell_dc": re.compile(r"(?i)save DC ([1-9]\d?)"),
    "spell_attack": re.compile(r"([+-]\d{1,2}) to hit"),
}
_ABILITY = re.compile("|".join(ABILITIES), re.IGNORECASE)
_ONE_SPELL = re.compile(r"innately cast (?!the following)([\w' ]{1,40})")
_AT_WILL = re.compile(r"\bcan cast (?!the following)([\w', ]{1,200}?) at will\b")
_ABOUT_THE_LISTS = re.compile(
    r"(?i)spellcaster|spell ?casting ability|following|innately cast|components|prepared|at will|save DC"
)
_CASTS_BY_NAME = re.compile(r"\bcasts (?!(?:(?:one|any) of )?(?:the following|these|its|his|her|spells)\b)")
_LISTED = re.compile(r"([^,()]{1,200}+)(?:\(([^()]{0,200}+)\))?")
_VERSION = re.compile(r"(?i)level ([1-9]) version|\b([1-9])(?:st|nd|rd|th)[ -]level")
_NEEDS_NOTHING = re.compile(
    rf"(?:cast )?(?:as an? |at )?(?:{_VERSION.pattern[4:]})(?: spell| version| slot)?|included in ac"
)
_OWNER = re.compile(r"^[a-z]{3,15}'s ")  # the SRD prints "acid arrow" for a spell with its inventor's name
_CASTS = (
    r"ME (?:uses spellcasting to cast|casts|(?P<other>touches another creature) with its <word> and casts)"
    r" (?:the )?"
    r"(?P<spells>(?:(?! (?:requiring|using|in response|on itself|on T)\b).)+?)"
    r"(?: spell)?(?P<self> on itself)?(?: on T| in response to (?:the|that) spell's trigger)?"
    r"(?: requiring no (?:<words> )?components)?(?: and)?"
    r"(?: using (?:the same spellcasting ability as spellcasting|<ability> as the spellcasting ability))?"
    r"(?: \(spell save <dc>(?: \+\d{1,2} to hit with spell attacks)?\))?(?: and it can fly up to half its "
    r"fly speed)?(?: and the duration is (?P<hours>[1-9]\d?) hours?)?"
)
_LASTS = r"the spell's duration is (?P<hours>[1-9]\d?) hours?"
_SUFFERS_GLADLY = (
    r"T is a willing recipient of ME's (?P<name><word>) the damage of which doesn't end the spell"
)
_NO_COMPONENTS = re.compile(
    r"(?i)\b(?:no|without(?: any)?) "
    r"(?:spell |(?:(?:verbal|somatic|material),? (?:(?:or|and) )?){3})?components"
)
_HOUR = 600  # rounds


def _spell(name: str) -> Action | None:
    keys = slug(name), slug(_OWNER.sub("", name.lower()))
    return next(
        filter(None, (packs.action("spells", key, year) for year in (2014, 2024) for key in keys)), None
    )


def needs_the_revised_rules(sheet: Data) -> bool:
    """Whether it has a spell that is only in the rules of 2024."""
    cast = [action["does"] for action in sheet.get("actions", ()) if "level" in action]
    names = *sheet.get("spells", ()), *sheet.get("innate", ()), *cast
    return any(_spell(name) and not packs.action("spells", slug(name)) for name in names)


def level_of(name: str, sheet: Data) -> int | None:
    """That at which it casts a spell with no slot."""
    spell = _spell(name)
    return sheet.get("innate_levels", {}).get(name, spell and spell.level)  # type: ignore[no-any-return]


def add_figures(sheet: Data, text: str) -> list[str]:
    """A sheet has one spell DC, so a second that differs is given back."""
    left = []
    for field, wording in _FIGURES.items():
        if (figure := wording.search(text)) and sheet.setdefault(field, int(figure[1])) != int(figure[1]):
            left.append(figure[0])
    if ability := _ABILITY.search(text):
        sheet.setdefault("spell_bonus", modifier(sheet.get("abilities", {}).get(ability[0][:3].lower(), 10)))
    return left


def note_components(sheet: Data, text: str, name: str) -> None:
    """The name of a spell or an action that a paragraph casts is kept if that needs no components at all."""
    if _NO_COMPONENTS.search(text) and name not in sheet.setdefault("no_components", []):
        sheet["no_components"].append(name)


def complete_figures(sheet: Data, proficiency: int) -> None:
    """The rules make the DC and the attack of the same two bonuses."""
    if "spell_bonus" in sheet:
        sheet.setdefault(
            "spell_dc", max(8 + sheet.get("spell_attack", sheet["spell_bonus"] + proficiency), 1)
        )
    if "spell_dc" in sheet:
        sheet.setdefault("spell_attack", sheet["spell_dc"] - 8)


def add_spells(sheet: Data, text: str, uses: int, narrowed: dict[str, Data]) -> list[str]:
    """Put them on the sheet, and give back whatever is not played.

    `narrowed` is given the fields that play a note such as "self only", by the spell's name.
    """
    left = add_figures(sheet, text)
    lists: list[tuple[int | None, str]] = [(uses, one[1]) for one in _ONE_SPELL.finditer(text)]
    opening = SPELL_LIST.split(text, maxsplit=1)[0]
    lists += [(0, some[1].replace(" and ", ", ")) for some in _AT_WILL.finditer(opening)]
    for label, following in pairwise([*SPELL_LIST.finditer(text), None]):
        assert label
        if label["level"]:
            level, slots = int(label["level"]), sheet.setdefault("slots", [])
            slots += [0] * (level - len(slots))
            slots[level - 1] = int(label["slots"])
        a_day = 0 if label["will"] else int(label["uses"]) if label["uses"] else None
        lists.append((a_day, text[label.end() : following.start() if following else None]))
    taken = {slug(action["name"]) for action in sheet.get("actions", ())}
    for a_day, names in lists:
        names, *footnote = re.split(r"\.(?![^()]{0,200}\))| (?=The )", names, maxsplit=1)
        left += [_with_its_spells(each.strip(), text) for each in footnote if each.strip()]
        for name, note in _LISTED.findall(names):
            if not slug(name):
                continue
            if (spell := _spell(name.strip())) is None or spell.key in taken:
                left.append(name.strip().lower())
                continue
            if (fields := _narrowing(spell, note)) is None:
                left.append(f"{name.strip().lower()} ({note})")
            elif fields:
                narrowed[spell.name] = fields
            note_components(sheet, opening, spell.name)
            if a_day is not None:
                sheet.setdefault("innate", {})[spell.name] = a_day
                if cast_at := _level_in(note):
                    sheet.setdefault("innate_levels", {})[spell.name] = cast_at
            elif spell.name not in sheet.setdefault("spells", []):
                sheet["spells"].append(spell.name)
    return _other_rules_in(opening) + left if lists else [text]


def _other_rules_in(opening: str) -> list[str]:
    """The sentences before the lists that do more than introduce them."""
    sentences = [each.strip(" -\n") for each in re.split(r"(?<=\.)\s+(?=[A-Z])", opening)]
    return [
        each
        for each in sentences
        if each and (_CASTS_BY_NAME.search(each) or not _ABOUT_THE_LISTS.search(each))
    ]


def _with_its_spells(footnote: str, text: str) -> str:
    """One about "these spells" is no use to the GM without them."""
    marked = re.findall(rf"[:,] ([^:,{FOOTNOTE}]{{1,60}}){FOOTNOTE}", text)
    return f"{footnote} ({', '.join(marked)})" if marked and "these spells" in footnote else footnote


def _narrowing(spell: Action, note: str) -> Data | None:
    """What the brackets after a spell's name change in it, or None if that is not understood."""
    note = note.strip().lower()
    if not (note and is_played(spell)) or _NEEDS_NOTHING.fullmatch(note):
        return {}
    if note == "self only" and not is_harmful(spell):
        return {"targets": 0} if spell.targets else {}
    form = note.removesuffix(" only")
    if spell.forms and form != note and slug(form) in packs.keys("creatures"):
        return {"forms": f"type {form}"}
    return None


def _level_in(note: str) -> int | None:
    version = _VERSION.search(note)
    return int(version[1] or version[2]) if version else None


def spells_of(sheet: Data) -> list[Action]:
    """Those that take an action."""
    spells = filter(None, map(_spell, (*sheet.get("spells", ()), *sheet.get("innate", ()))))
    return [spell for spell in spells if spell.cost == "action"]


def _played_spells(sheet: Data) -> list[Action]:
    """Only these are worth a line of their own in a menu."""
    return [spell for spell in spells_of(sheet) if is_played(spell)]


class Casting(NamedTuple):
    spells: list[Data]  # for each, the fields of an action that casts it
    rest: list[Sentence]


def cast_by(sentences: list[Sentence], sheet: Data) -> Casting | None:
    """As in "The lich casts a cantrip", or "The mage casts Counterspell or Shield"."""
    first, *rest = sentences or [Sentence("", "")]
    if pattern(r"ME casts a cantrip").fullmatch(first.plain):
        return Casting([{"does": spell.name} for spell in _played_spells(sheet) if not spell.level], rest)
    if pattern(r"ME casts a spell from its list of prepared spells using a spell slot as normal").fullmatch(
        first.plain
    ):
        return Casting([{"does": spell.name} for spell in _played_spells(sheet)], rest)
    if not (found := pattern(_CASTS).fullmatch(first.plain)):
        return None
    written = re.split(r"(?i)\bcasts? (?:the )?", first.written, maxsplit=1)[-1]
    names = re.split(
        r",? or |, ",
        re.split(r"(?: spell)?(?:,? (?:requiring|using|in response|on itself|on that)|\.$)", written)[0],
    )
    spells = []
    for name in names:
        bare, _, note = name.partition(" (")
        if not (spell := _spell(bare)) or (whom := _narrowing(spell, note.removesuffix(")"))) is None:
            return None
        level = _level_in(name) or sheet.get("innate_levels", {}).get(spell.name) or spell.level
        whom |= {"targets": 0} if found["self"] and spell.targets else {}
        whom |= {"only": "not self"} if found["other"] else {}
        if found["hours"] and not spell.rounds and is_played(spell):
            return None
        lasting = _lasting(spell, found)
        spells.append({"does": spell.name} | ({"level": level} if level else {}) | whom | lasting)
    if found["dc"] and sheet.get("spell_dc", int(found["dc"])) != int(found["dc"]):
        return None
    add_figures(sheet, first.written)
    if len(spells) == 1:
        rest = [each for each in rest if not _alters(spells[0], each)]
    return Casting(spells, [each for each in rest if not SPELL_LIST.match(each.written)])


def _lasting(spell: Action, found: Found) -> Data:
    return {"rounds": int(found["hours"]) * _HOUR} if found["hours"] and spell.rounds else {}


def _alters(casting: Data, sentence: Sentence) -> bool:
    """Whether it says how this casting differs from the spell, which is then played."""
    spell = _spell(casting["does"])
    assert spell
    if found := pattern(_LASTS).fullmatch(sentence.plain):
        casting |= _lasting(spell, found)
        return bool(spell.rounds)
    found = pattern(_SUFFERS_GLADLY).fullmatch(sentence.plain)
    if not (found and spell.effect and [each.name for each in spell.effect.actions] == ["betrayal"]):
        return False
    harms = f"attacker source, not named {found['name']}", "attacker ally, attacker not source"
    casting["effect"] = {
        "actions": [{"name": "betrayal", "when": "damaged", "if": harm, "do": [THIS]} for harm in harms]
    }
    return True


def as_an_action(name: str, sheet: Data) -> Data:
    """One that stands in for a listed spell, at the spell's own cost. With a `level` it takes no slot."""
    spell, level = _spell(name), level_of(name, sheet)
    assert spell
    uses = sheet.get("innate", {}).pop(name, 0)
    sheet.get("innate_levels", {}).pop(name, None)
    action = {"name": name, "does": name, "cost": spell.cost} | ({"uses": uses} if uses else {})
    return action if name in sheet.get("spells", ()) else action | {"level": level}
