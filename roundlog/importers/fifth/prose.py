"""An action's wording, read as the fields of an action.

Each phrase that is understood is struck out. If any word that matters is left, the action is only partly
played, and the import says so.
"""

import re
from collections.abc import Iterator
from typing import Any

from roundlog.core.dice.notation import average
from roundlog.core.rulesets.srd5.language.amounts import harms
from roundlog.core.rulesets.srd5.language.words import CONDITIONS, KINDS
from roundlog.importers.fifth.blocks import ABILITIES

Span = tuple[int, int]

DICE = r"\d{1,3}d[1-9]\d{0,2}(?: ?[+-] ?\d{1,3}(?:d[1-9]\d{0,2})?){0,3}"
_AMOUNT = rf"(?:(?P<printed>\d{{1,4}}) ?\((?P<dice>{DICE})\)|(?P<bare>{DICE}|\d{{1,4}}))"
_ABILITY = rf"\b(?P<ability>{'|'.join(f'{name}|{name[:3]}' for name in ABILITIES)})"
_CONDITION = "|".join(CONDITIONS)
_SIZE = r"(?:tiny|small|medium|large|huge|gargantuan) or smaller"


def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_ATTACK = _phrase(
    r"(?P<reach>melee or ranged|melee|ranged) (?:weapon |(?P<spell>spell) )?attack(?: roll)?:? ?"
    r"(?P<bonus>[+-] ?\d{1,2})\b(?: to hit)?(?P<aim>.{0,250}?)\bhit: ?"
)
_DISTANCE = _phrase(r"\b(?:reach|ranged?) \d{1,4}(?: ft\.?)?(?:/\d{1,4})? ?(?:ft|feet)?")
_DAMAGE = _phrase(rf"(?<![\w(+-]){_AMOUNT}(?: (?P<kind>{'|'.join(KINDS)}))?(?: or \w{{1,12}})? damage")
_BESIDES = _phrase(r"\b(?:plus|and) $")
_NOT_NOW = _phrase(r" (?:if|when|while|at the (?:start|end)|for every|every)\b")
_HEALING = _phrase(rf"(?:magically )?regains {_AMOUNT} hit points")
_SAVE = _phrase(
    rf"DC (?P<dc>\d{{1,2}}) {_ABILITY}(?: or \w{{1,12}})? sav(?:ing throw|e)(?: against this magic)?"
)
_SAVE_2024 = _phrase(rf"{_ABILITY} saving throw: DC (?P<dc>\d{{1,2}})")
_FAILURE = _phrase(r"on a fail(?:ure|ed save),|(?<!or )(?:first )?failure:")
_AT_ONCE = _phrase(r"[^.]{0,60}?(?: or |,? taking )| (?:is|takes) ")
_HALF = _phrase(r"half as much(?: damage)?|half (?:the )?(?:\w{1,12} )?damage")
_LEFT_WITH = _phrase(
    rf"\b(?:be|becomes?|is|falls?|knocked|and|has the)(?: also| magically)? "
    rf"(?P<condition>{_CONDITION})\b(?! or )"
)
_MEANWHILE = _phrase(
    rf"until (?:this|the) (?:grapple|poison) ends, (?:the \w{{1,10}}|it) is (?P<condition>{_CONDITION})"
)
# Conditions that a stat block spells out, having no name for them.
_UNNAMED = {
    "slowed": _phrase(
        r"can't use reactions, its speed is halved, and it can't make more than one attack on its turn\. "
        r"In addition, the \w{1,10} can \w{3,4} either an action or a bonus action on its turn, "
        r"(?:but )?not both(?:\. These effects last)?"
    ),
    "weakened": _phrase(
        r"ha(?:ve|s) disadvantage on Strength-based attack rolls, Strength checks, and Strength saving throws"
    ),
}
_FOR = _phrase(r"(?:for|after) (?P<count>\d{1,2}) (?P<unit>round|minute|hour|day)s?")
_ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
_UNTIL = _phrase(r"until the (?P<point>start|end) of (?P<whose>its|their|[\w -]{1,40}'s?) next turn")
_THE_TARGETS = ("its", "their", "the target's", "the creature's")
_REPEAT = _phrase(
    r"repeats? the sav(?:ing throw|e) at the end of (?:(?P<each>each of its turns)|its next turn)"
)
_AREA = _phrase(
    r"\b(?:(?:each|every|any) (?:[\w-]{1,15} ){0,2}(?:creature|target|humanoid|enemy)|creatures in)"
)
_IMMUNE_AFTER = _phrase(r"immune to [^.]{1,80} 24 hours")
# What is true of most targets. A sentence that hangs on any other "if" is left to the GM.
_USUALLY = _phrase(
    rf"if (?:the target|it) (?:can see [\w ]{{1,30}}|is (?:an? )?(?:{_SIZE} ?)?(?:creature|humanoid)?"
    r"(?: other than [\w ]{1,40}| (?:and|that) isn't [\w ]{1,40})?),"
)
_PROVISO = _phrase(
    r"\b(?:if|while|provided|grappl\w{2,3}|charmed|frightened|isn't|non-?\w{1,9}|its turn|three)\b"
)
_SENTENCE_END = re.compile(r"(?<!\bft)\.(?: |$)|\.(?= [A-Z])")
# Words that change nothing once the phrases between them are struck out.
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a also an and automatically be become can condition conditions creature damage effect ending failed "
        "following ft has if in is it itself make must on one only or plus save subjected succeed succeeds "
        "success successful take takes taking target the to",
    )
)


class Reading:
    """What is played of one action, in `fields`."""

    def __init__(self, text: str) -> None:
        self.fields: dict[str, Any] = {}
        self.doubts: list[str] = []
        self._text = text
        self._unread = list(text)
        if attack := _ATTACK.search(text):
            self._attack(attack)
        elif save := self._save_in((0, len(text))):
            self._save_alone(save)
        elif healing := _HEALING.search(text):
            self.fields["heal"] = self._amount(healing)
            if not re.search(r"target|creature|ally", text[: healing.start()]):
                self.fields["targets"] = 0
            self._strike((0, healing.end()))

    @property
    def is_whole(self) -> bool:
        return _FILLER.issuperset(re.findall(r"\w+", "".join(self._unread).lower()))

    def _attack(self, attack: re.Match[str]) -> None:
        self.fields["to_hit"] = int(attack["bonus"].replace(" ", ""))
        if attack["reach"].lower() == "ranged":
            self.fields["ranged"] = True
        if attack["spell"]:
            self.fields["magical"] = True
        self._strike((attack.start(), attack.start("aim")), (attack.end("aim"), attack.end()))
        self._strike(*[each.span() for each in _DISTANCE.finditer(self._text, *attack.span("aim"))])
        first, *later = [*self._sentences(attack.end())][:2] or [(attack.end(), attack.end())]
        save = _SAVE_2024.search(self._text, attack.end()) or self._save_in(
            (first[0], [first, *later][-1][1])
        )
        if save and not all(self._is_certain(each) for each in later if each[0] <= save.start()):
            save = None
        self._damage("damage", (first[0], min(first[1], save.start()) if save else first[1]))
        if save:  # the sheet has one condition for an action, and the save decides it
            self._save(save, "save_damage")
        else:
            self._conditions(first) or any(map(self._conditions, filter(self._is_certain, later)))

    def _save_alone(self, save: re.Match[str]) -> None:
        # The 2024 layout names the targets after the save, and the 2014 one before.
        aim = (0, self._sentence_at(save.end())[1] if save.re is _SAVE_2024 else save.start())
        if _AREA.search(self._text, *aim):
            self.fields["area"] = True
            if _IMMUNE_AFTER.search(self._text):  # nobody suffers it twice, so once is the nearest
                self.fields |= {"uses": 1, "per": "short"}
        if not _PROVISO.search(self._text, *aim):
            self._strike(aim)
        self._save(save, "damage")

    def _save(self, save: re.Match[str], field: str) -> None:
        self.fields |= {"save": save["ability"][:3].lower(), "dc": int(save["dc"])}
        if " or " not in save[0]:
            self._strike(save.span())
        failure = (save.end(), self._sentence_at(save.end())[1])
        at_once = save.re is _SAVE and _AT_ONCE.match(self._text, *failure)
        if not at_once and (later := _FAILURE.search(self._text, save.end())):
            self._strike(later.span())
            failure = (later.end(), self._sentence_at(later.end())[1])
        elif not at_once:
            return
        self._damage(field, failure)
        if field in self.fields and (half := _HALF.search(self._text, save.end())):
            self.fields["half"] = True
            self._strike(half.span())
        after = next(self._sentences(failure[1] + 1), None)
        left = self._conditions(failure) or (
            after and _USUALLY.match(self._text, *after) and self._conditions(after)
        )
        if left and (repeat := _REPEAT.search(self._text, save.end())):
            self.fields["repeat"] = True
            if repeat["each"]:
                self._strike(repeat.span())

    def _damage(self, field: str, span: Span) -> None:
        """The first amount, and each that is added to it. Those after an "or" or before an "if" are not."""
        parts: list[str] = []
        for number, part in enumerate(_DAMAGE.finditer(self._text, *span)):
            amount = " ".join(filter(None, [self._amount(part), (part["kind"] or "").lower()]))
            is_added = number == 0 or _BESIDES.search(self._text[max(0, part.start() - 6) : part.start()])
            if is_added and harms(amount) and not _NOT_NOW.match(self._text, part.end()):
                parts.append(amount)
                if " or " not in part[0]:
                    self._strike(part.span())
        if parts:
            self.fields[field] = " plus ".join(parts)

    def _amount(self, amount: re.Match[str]) -> str:
        if amount["printed"] and (doubt := misprint(int(amount["printed"]), amount["dice"])):
            self.doubts.append(f"{doubt} The dice are used.")
        return (amount["dice"] or amount["bare"]).replace(" ", "").lower()

    def _conditions(self, span: Span) -> bool:
        proviso = re.search(r"(?i), (?:and )?if ", self._text[span[0] : span[1]])
        found = [*_LEFT_WITH.finditer(self._text, span[0], span[0] + proviso.start() if proviso else span[1])]
        if not found:
            return self._unnamed_condition(span)
        found += _MEANWHILE.finditer(self._text, span[1], span[1] + 200)
        self._strike(*[each.span() for each in found])
        names = list(dict.fromkeys(each["condition"].lower() for each in found))
        self.fields["condition"] = names if len(names) > 1 else names[0]
        self._duration((found[0].end(), span[1]))
        return True

    def _unnamed_condition(self, span: Span) -> bool:
        for name, wording in _UNNAMED.items():
            if (found := wording.search(self._text, span[0])) and found.start() < span[1]:
                self.fields["condition"] = name
                self._strike(found.span())
                self._duration((found.end(), self._sentence_at(found.end())[1]))
                return True
        return False

    def _duration(self, span: Span) -> None:
        if until := _UNTIL.search(self._text, *span):
            point, is_the_targets = until["point"].lower(), until["whose"].lower() in _THE_TARGETS
            self.fields |= {"rounds": 1} if is_the_targets else {"until": point}
            if point == "end" or not is_the_targets:
                self._strike(until.span())
            return
        # The 2024 layout ends with "After 1 minute, it succeeds automatically."
        lasting = _FOR.search(self._text, *span) or _FOR.match(self._text, span[1] + 2)
        if lasting and int(lasting["count"]):
            self.fields["rounds"] = min(int(lasting["count"]), 60) * _ROUNDS[lasting["unit"].lower()]
            self._strike(lasting.span())

    def _save_in(self, span: Span) -> re.Match[str] | None:
        save = _SAVE_2024.search(self._text, *span) or _SAVE.search(self._text, *span)
        return save if save and self._is_certain(self._sentence_at(save.start())) else None

    def _is_certain(self, sentence: Span) -> bool:
        is_conditional = self._text.startswith(("If ", "Instead ", "While "), sentence[0])
        return not is_conditional or bool(_USUALLY.match(self._text, *sentence))

    def _sentences(self, start: int) -> Iterator[Span]:
        """From there on, each without its full stop."""
        for end in [*[stop.start() for stop in _SENTENCE_END.finditer(self._text, start)], len(self._text)]:
            start += self._text.startswith(" ", start)
            if start < end:
                yield start, end
            start = end + 1

    def _sentence_at(self, place: int) -> Span:
        return next((each for each in self._sentences(0) if each[1] >= place), (place, place))

    def _strike(self, *spans: Span) -> None:
        for start, end in spans:
            self._unread[start:end] = " " * (end - start)


def misprint(printed: int, dice: str) -> str:
    """What to say of an average that its dice do not give, or nothing."""
    if not harms(dice):
        return ""
    expected = max(1, int(average(dice.lower())))
    return "" if printed == expected else f"{printed} is printed for {dice}, whose average is {expected}."
