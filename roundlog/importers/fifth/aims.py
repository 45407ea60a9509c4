"""Whom an action is aimed at, and what must be true of them, as tests of the effect language."""

import re
from typing import NamedTuple

from roundlog.importers.fifth.sentences import COUNTS, pattern


class Unread(Exception):
    """Some part of a sentence was not understood, so none of it is played."""


class Aim(NamedTuple):
    fields: dict[str, object]  # `area` or `targets`
    tests: list[str]  # of each target


ITS_EFFECT = "its effect"  # stands for a name that is known only when the whole action has been read
_SHAPE = r"(?:cone|line|cube|sphere|cylinder|emanation|radius|area)"
_KINDS = r"(?:an? )?(?:<type>|elf|demon|devil|shapechanger)s?"
# Each phrase that can describe a creature, and its test. Where it stands is for the table to say.
_DESCRIPTIONS = (
    (r"willing creature or a creature that is grappled by ME incapacitated or restrained",
     "ally or incapacitated or restrained or my grappled or charmed"),  # whoever it has charmed is willing
    (r"that is willing or that has the grappled incapacitated or restrained condition",
     "ally or grappled or incapacitated or restrained or my charmed"),
    (r"creature charmed by it or a willing creature", "ally or my charmed"),
    (r"(<size>) or smaller", "size <= {0}"),
    (r"(?:other than|(?:that )?isn't|that is not) ME", "not self"),
    (rf"(?:other than|(?:that )?isn't|that is not) ({_KINDS}(?: or "
     rf"{_KINDS}){{0,3}})|non-(<type>)", "not {0}"),
    (r"(<type>(?: (?:or|and) <type>){0,3})s?", "{0}"),
    (r"doesn't already have an infernal wound", "not has wounded"),
    (r"(?:but|except) ME", "not self"),
    (r"that isn't currently affected by this <word>", f"not my {ITS_EFFECT}"),
    (r"living", "not undead or construct"),
    (r"not grappled by ME", "not my grappled"),
    (r"(?:that is )?(<condition>(?: or <condition>)?) by (?:ME|it)", "my {0}"),
    (r"(?:it|ME) is grappling", "my grappled"),
    (r"(?:that is )?(<condition>)", "{0}"),
    (r"(?:that )?has (\d{1,3}) hp or fewer", "hp <= {0}"),
    (r"that has 0 hp(?: and is still alive)?", "hp = 0"),
    (r"doesn't have all its hp", "hurt"),
    (r"bloodied", "bloodied"),
    (r"(?:that )?can see (?:ME's (?:true form|eyes)|ME|it)", "not sightless, watching"),
    (r"(?:that )?can see the light", "not sightless"),
    (r"(?:that can|able to|can) hear (?:ME|it|(?:its|the)(?: magical)? <word>)", "not deafened"),
    (r"enemy|enemies|hostile(?: to ME)?", "foe"),
    (r"(?:that )?(?:ME|it) can see", "seen"),
    (r"\((demon)s succeed automatically\)", "not {0}"),
    (r"creatures?|targets?|or a flammable object(?: that isn't being worn or carried)?|and|an?|that is|is|"
     r"each object that isn't being worn or carried|of (?:its|ME's) choice|aware of it|of those|"
     r"when the song starts|while it is babbling|"
     r"within <feet> of the space it left|at its destination space|"
     r"within (?:<feet>|range)(?: of (?:ME|it(?:self)?|its|(?:that|the) <word>))?|in ME's (?:destination "
     r")?space|"
     r"whose space ME enters(?: for the first time during this move)?|"
     rf"in (?:an?|that|the) (?:\d{{1,3}}-? ?foot(?:-<word>)? ){{0,2}}(?:{_SHAPE}|aura)"
     r"(?: (?:originating from|centered on) (?:ME|itself|that point|a point(?: (?:ME|it) can see)?))?", ""),
)  # fmt: skip
_HOW_MANY = r"(?P<all>each|every|any|all|one or more)|(?:up to )?(?P<count><count>)"


def aim_of(plain: str) -> Aim:
    """As in "each non-undead creature within 60 feet of ME that can see it"."""
    if not (how_many := pattern(_HOW_MANY).match(plain)):
        raise Unread
    count = COUNTS[how_many["count"]] if how_many["count"] else 0
    fields: dict[str, object] = {"area": True} if not count else {"targets": count} if count > 1 else {}
    return Aim(fields, tests_of(plain[how_many.end() + 1 :]))


def tests_of(description: str) -> list[str]:
    tests, place = [], 0
    while place < len(description):
        for wording, test in _DESCRIPTIONS:
            if found := pattern(wording).match(description, place):
                tests += test.format(_alternatives(next(filter(None, found.groups()), ""))).split(", ")
                place = found.end() + 1
                break
        else:
            raise Unread
    return list(dict.fromkeys(filter(None, tests)))


def _alternatives(words: str) -> str:
    """A tag such as "elf" goes last, since a test reads whatever follows `type` as a tag."""
    names = [re.sub(r"^an? |s$", "", each) for each in re.split(" or | and ", words)]
    tags = [name for name in names if name in ("elf", "demon", "devil", "shapechanger")]
    return " or ".join([name for name in names if name not in tags] + [f"type {tag}" for tag in tags])
