"""A stat block's paragraphs as a sheet's actions and traits, with the sentences that are left to the GM."""

import re

from msgspec.structs import replace

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.sheet import LEFT
from roundlog.events import limits
from roundlog.importers.fifth import double_casting, habitats, reading, routines, spellcasting, traits
from roundlog.importers.fifth.asides import is_an_aside, is_routine
from roundlog.importers.fifth.blocks import Feature, StatBlock
from roundlog.importers.fifth.draft import Data, Draft, require
from roundlog.importers.fifth.sentences import Sentence, Speaker, misprints_in, pattern
from roundlog.importers.fifth.shapes import resized
from roundlog.importers.fifth.typography import SPELL_LIST

BRACKETS = re.compile(r" ?\(([^()]{0,100}+)\)")
_RECHARGE = re.compile(r"(?i)recharge ([2-6])(?: ?[-—] ?6)?")
_REST = re.compile(r"(?i)recharges? after a (short|long)(?: or long)? rest")
_DAILY = re.compile(r"(?i)([1-9]\d?) ?/ ?(day|turn|short rest|long rest|rest)")
_POINTS = re.compile(r"(?i)costs ([1-9]) actions?")
_FORMS = re.compile(r"(?i)([a-z ,-]{1,60}) form only")
_BIG_FORM = re.compile(r"humanoid, into a (?:Large|Huge) ([a-z]{1,20}),")  # "other" is the humanoid
_CHOICE = re.compile(r"uses one of the following[\w ]{0,30}[.:]?$")
_VERSION = re.compile(r"cast ([\w' ]{1,40}) \(level (\d) version\)")
_STAGE = re.compile(r"(?:First|Second|Third) (.+)")
_CONSTANT = ("passive", "aura", "hint", "magical")  # the fields of what is never used, but always holds
_LIMITS = ("uses", "per", "recharge", "pool")
_ONCE_A_ROUND = "ME can't take this action again until the start of its next turn"


class Features:
    """Reads them onto a sheet. `left` has, by each one's name, the sentences that are not played."""

    def __init__(self, sheet: Data, block: StatBlock, features: list[Feature]) -> None:
        self.left: dict[str, list[str]] = {}
        self.doubts: list[str] = []
        self._sheet, self._features = sheet, features
        self._speaker = Speaker(
            block.name, [each.text for each in features], block.lines.get("type", "")[:100]
        )
        self._shapes = block.forms
        self._actions: list[Data] = []
        self._renamed: dict[str, str] = {}  # the actions that go by the name of the spell that they cast
        forms = [] if block.forms else sorted({form for each in features for form in _forms_in(each.title)})
        big = [form for each in features for form in _BIG_FORM.findall(each.text)]
        self._forms = [*forms, "other", *big] if len(forms) == 1 else forms

    def read(self) -> None:
        """Whatever names an action or a spell is read after those that it may name."""
        casting = [each for each in self._features if _lists_spells(each) and not self._casts_twice(each)]
        others = _with_their_stages([each for each in self._features if each not in casting])
        multiattacks = [each for each in others if slug(each.title).startswith("multiattack")]
        others = [each for each in others if each not in multiattacks]
        for feature in sorted(casting, key=_is_for_a_coven):
            self._spellcasting(feature)
        group = None
        for feature in sorted(others, key=lambda each: (each.section == "trait", each.section != "action")):
            if feature.section == "trait":
                self._trait(feature)
            elif _CHOICE.search(feature.text):
                group = feature  # such as Breath Weapons, whose recharge is for the breaths that follow
                if _price(group.title) and not any(_share_of(group, e) for e in others if e is not group):
                    self.keep(group.title, group.text, [group.text], built_in="none")
            else:
                self._action(feature, _price(feature.title) or _share_of(group, feature))
        for feature in multiattacks:
            self._multiattack(feature)
        if self._actions:
            self._sheet["actions"] = self._actions

    def keep(self, title: str, text: str, left: list[str], **fields: object) -> None:
        """As a trait. One that only shares its name with a built-in trait must not be played as that."""
        name = title[: limits.NAME_LENGTH].strip() or "Trait"
        trait = {"name": name, "text": text[: limits.NOTE_LENGTH], **fields}
        if left:
            trait["left"] = " ".join(left)[: limits.NOTE_LENGTH]
        self._sheet.setdefault("traits", []).append(trait)
        self._leave(name, left)

    def _leave(self, name: str, sentences: list[str]) -> None:
        if sentences:
            self.left.setdefault(name, []).extend(sentences)

    def _names(self) -> routines.Names:
        plain = [
            each for each in self._actions if each.get("cost", "action") == "action" and "when" not in each
        ]
        others = [
            _name_of(each) for form in self._shapes for each in form.features if each.section == "action"
        ]
        spells = [spell.name for spell in spellcasting.spells_of(self._sheet)]
        bonus = [each for each in self._actions if each.get("cost") == "bonus"]
        return routines.Names(plain, spells, others, self._renamed, bonus)

    def _read(self, feature: Feature, price: Data) -> reading.Reading:
        sentences = self._speaker.sentences(feature.text)
        return reading.read(
            Draft(_name_of(feature), self._names().by_name, dict(price), bool(self._shapes)), sentences
        )

    def _casts_twice(self, feature: Feature) -> bool:
        return feature.section == "action" and double_casting.is_one(self._speaker.sentences(feature.text))

    def _action(self, feature: Feature, price: Data) -> None:
        price |= {"cost": feature.section} if feature.section != "action" else {}
        sentences = self._speaker.sentences(feature.text)
        if self._casts_twice(feature) and (casting := double_casting.read(sentences, self._sheet)):
            before = len(self._actions)
            self._another(feature, price, casting.spells, casting.rest)
            self._actions += double_casting.sequels(_name_of(feature), self._actions[before:])
            return None
        if (casting := spellcasting.cast_by(sentences, self._sheet)) and casting.spells:
            return self._another(feature, price, casting.spells, casting.rest)
        names = self._names()
        made, rest = routines.made_by(sentences, names)
        plain = {each["name"] for each in names.actions if "does" not in each}
        if made and names.elsewhere.issuperset(made):
            return None  # it is for another of its forms
        teleports = any(pattern(reading.TELEPORTS).match(each.plain) for each in sentences)
        if made and plain.issuperset(made):
            if teleports:  # it borrows all of its parts from the attack
                feature = replace(feature, text=f"{feature.text} The GM clears any hold that this breaks.")
            return self._another(feature, price, [{"does": name} for name in made], rest)
        if feature.section == "bonus" and (known := traits.built_in(sentences)) and known.entry:
            return self._trait(feature)
        fields, left = self._read(feature, price)
        if not (fields or left or any(is_an_aside(each.plain) for each in sentences)):
            left = [each.written for each in sentences]  # an action does something, even if it names no rule
        if not (fields or left) and teleports:
            fields = {"targets": 0, "do": [reading.FREED]}
            if "willing creature" in feature.text:
                fields["hint"] = "The GM clears any hold on those whom it takes along."
        if not (fields or left or (sentences and is_routine(sentences[0].plain))):
            self.doubts.append(f"{_name_of(feature)}: none of it is played, so the GM says what it does.")
        return self._add(feature, fields if "passive" in fields else price | (fields or {"targets": 0}), left)

    def _another(self, feature: Feature, price: Data, options: list[Data], rest: list[Sentence]) -> None:
        """It makes one of some other actions or spells, so each of those becomes an action at its price."""
        name = _name_of(feature)
        if any(each.plain == _ONCE_A_ROUND for each in rest):
            price |= {"uses": 1, "per": "round"}
        rest = [each for each in rest if each.plain != _ONCE_A_ROUND and not is_an_aside(each.plain)]
        if len(options) == 1 and "level" in options[0]:
            rest = [each for each in rest if not self._ends_early(name, options[0]["does"], each)]
        left = [each.written for each in rest]
        if len(options) > 1 and not price.keys().isdisjoint(_LIMITS):
            price["pool"] = name
        for option in options:
            is_a_spell = "level" in option and feature.section != "legendary"
            title = (
                option["does"] if is_a_spell else f"{name} ({option['does']})" if len(options) > 1 else name
            )
            self._add(feature, self._limit_of(option["does"]) | price | option, left, title)
            spellcasting.note_components(self._sheet, feature.text, self._actions[-1]["name"])
            if is_a_spell and len(options) == 1:
                self._renamed[name] = self._actions[-1]["name"]
            left = []

    def _ends_early(self, name: str, spell: str, sentence: Sentence) -> bool:
        """Whether it names a place that ends a spell on its caster, which is then played."""
        ending = habitats.ending_of(spell, name, sentence)
        self._actions += [ending] if ending else []
        return bool(ending)

    def _limit_of(self, name: str) -> Data:
        """What is limited stays so, whichever action makes it."""
        if made := next((each for each in self._actions if each["name"] == name), None):
            limit = {field: made[field] for field in _LIMITS if field in made}
            return {"pool": name} | limit if limit else {}
        uses = self._sheet.get("innate", {}).get(name)
        return {"uses": uses, "pool": name} if uses else {}

    def _add(self, feature: Feature, fields: Data, left: list[str], name: str = "") -> None:
        name = (name or _name_of(feature))[:80]
        taken = {
            slug(each)
            for each in (*[other["name"] for other in self._actions], *self._sheet.get("innate", ()))
        }
        candidates = (name, f"{name} ({feature.section})", f"{name} {len(self._actions) + 1}")
        name = next((each for each in candidates if slug(each) not in taken), name)
        is_constant = fields.keys() & {"passive", "aura"} and fields.keys() <= {*_CONSTANT, *_LIMITS}
        asides = _notes_in(feature.title, is_priced=not is_constant)
        left = [f"({each})" for each in asides if is_constant or not _is_understood(each)] + left
        printed = " ".join([*[f"({each})" for each in asides], feature.text])
        words = [
            printed if " ".join(left) == feature.text else _marked(printed, left),
            fields.pop("hint", ""),
        ]
        if fields.pop("is_a_shape", False) and (self._forms or self._shapes):
            fields |= self._changes_of_form(feature.text)
        if (forms := _forms_in(feature.title)) and (
            barred := [each for each in self._forms if each not in forms]
        ):
            require(fields, f"self not has {' or '.join(f'{form} form' for form in barred)}")
        text = " ".join(filter(None, words))[: limits.NOTE_LENGTH]
        charge = _take_the_charge(name, fields)
        self._actions += [{"name": name, "text": text} | fields, *charge]
        self._leave(name, left)
        self.doubts += [f"{name}: {doubt} The dice are used." for doubt in misprints_in(feature.text)]

    def _changes_of_form(self, text: str) -> Data:
        """Until it first changes, the GM has all of its forms' actions to choose from."""
        if self._shapes:
            names = " or ".join(form_name(each) for each in self._shapes)
            return {"forms": f"type {names}", "do": [{"apply": {"name": "changed shape", "shape": "skin"}}]}
        forms = [f"{form} form" for form in self._forms]
        taking = [
            {"if": f"chose {form}", "apply": {"name": f"{form} form"} | resized(text, form, self._sheet)}
            for form in self._forms
        ]
        return {"choices": self._forms, "do": [{"ends": forms, "all": True}, *taking]}

    def _multiattack(self, feature: Feature) -> None:
        sentences = self._speaker.sentences(feature.text)
        if action := routines.by_the_dice(sentences, self._names()):
            self._add(feature, action, [])
            return
        fields, left = routines.multiattack(sentences, self._names())
        if not fields:
            texts = [each.text for each in self._features if each.section == "trait"]
            told = [sentence for text in texts for sentence in self._speaker.sentences(text)]
            fields = routines.by_a_count(sentences, self._names(), told)
        if not self._sheet.keys().isdisjoint(("attacks", "multiattack")):
            fields, left = {}, [feature.text]
        for spell, level in _VERSION.findall(feature.text):
            self._cast_higher(spell.lower(), int(level), fields)
        self._sheet |= fields
        if left:
            self.keep(feature.title, feature.text, left)
            more = routines.another_attack()
            if self._names().weapons("any") and all(each["name"] != more["name"] for each in self._actions):
                self._actions.append(more)

    def _cast_higher(self, spell: str, level: int, fields: Data) -> None:
        """A routine that casts a spell above its listed level names an action that does so."""
        if spellcasting.level_of(spell, self._sheet) == level:
            return
        name = f"{spell} (level {level})"
        for routine in (fields.get("multiattack", []), *fields.get("multiattacks", ())):
            for place, slot in enumerate(routine):
                if spell in (ways := slot.split(" or ")):
                    routine[place] = " or ".join([name if way == spell else way for way in ways])
        if name in str(fields):
            self._actions.append({"name": name, "does": spell, "level": level} | self._limit_of(spell))

    def _trait(self, feature: Feature) -> None:
        name, price = _name_of(feature), _price(feature.title)
        sentences = self._speaker.sentences(feature.text)
        if known := traits.built_in(sentences):
            if known.entry == "legendary resistance":
                self._sheet["legendary_resistance"] = price.get("uses", 3)
            elif not known.entry:
                self._sheet |= known.fields
            is_a_field = known.entry in ("", "legendary resistance")
            entry = {} if slug(known.entry) == slug(name) else {"built_in": known.entry}
            is_priced = known.entry == "legendary resistance" or price.get("per") == "turn"
            asides = [f"({each})" for each in _notes_in(feature.title, is_priced=is_priced)]
            left = [each for each in asides if "object form" not in each.lower()] + known.left
            text = f"{feature.text} {known.hint}".rstrip()
            return self.keep(name, text, left, **{"built_in": "none"} if is_a_field else entry | known.fields)
        fields, left = self._read(feature, price)
        if fields.keys() & {"when", "aura", "passive", "cost", "is_a_shape"}:
            return self._add(feature, fields, left)
        if fields.keys() == {"hint"}:  # one of its actions plays it
            return self.keep(feature.title, f"{feature.text} {fields['hint']}", left, built_in="none")
        if fields:  # nothing says when it happens
            left = [each.written for each in sentences]
        says_nothing = not (left or any(is_an_aside(each.plain) for each in sentences))
        if says_nothing and any(packs.action(kind, slug(name)) for kind in ("traits", "features")):
            if sentences:
                self.doubts.append(f"{name}: it names no rule, so the built-in trait of that name is played.")
            return self.keep(feature.title, feature.text, [])
        return self.keep(feature.title, feature.text, left, built_in="none")

    def _spellcasting(self, feature: Feature) -> None:
        before = [*self._sheet.get("spells", ()), *self._sheet.get("innate", ())]
        changed: dict[str, Data] = {}
        uses = _price(feature.title).get("uses", 0)
        left, hint = spellcasting.add_spells(self._sheet, feature.text, uses, changed), ""
        if _is_for_a_coven(feature):
            hint = ' Give it the condition "coven" to turn these on.'
            for name in [*self._sheet.get("spells", ()), *self._sheet.get("innate", ())]:
                if name not in before:
                    changed[name] = changed.get(name, {}) | {"if": "self has coven"}
        self._actions += [spellcasting.as_an_action(name, self._sheet) | changed[name] for name in changed]
        self.keep(feature.title, feature.text + hint, left, built_in="none")


def _take_the_charge(name: str, attack: Data) -> list[Data]:
    """What a run-up adds to a hit becomes an action of its own, so that its owner is asked."""
    parts = [part for part in attack.get("do", ()) if "self charging" in part.get("if", "")]
    if not parts:
        return []
    if rest := [part for part in attack.pop("do") if part not in parts]:
        attack["do"] = rest
    test = f"{parts[0]['if']}, named {slug(name).replace('-', ' ')}"
    return [{"name": f"{name[:70]} Charge", "cost": "hit", "if": test, "uses": 1, "per": "turn", "do": parts}]


def form_name(block: StatBlock) -> str:
    """As in "wolf form", for the block called "Werewolf, Wolf Form"."""
    return slug(block.name.rpartition(", ")[2]).replace("-", " ")


def _name_of(feature: Feature) -> str:
    name = BRACKETS.sub("", feature.title).strip()[:80]
    return name if slug(name) else "Action"


def _with_their_stages(features: list[Feature]) -> list[Feature]:
    """A "First Roar" that comes after "Roar" is a part of that."""
    whole: list[Feature] = []
    for each in features:
        stage = _STAGE.fullmatch(each.title)
        if stage and whole and stage[1] == _name_of(whole[-1]):
            whole[-1] = replace(whole[-1], text=f"{whole[-1].text} {each.title}: {each.text}")
        else:
            whole.append(each)
    return whole


def _lists_spells(feature: Feature) -> bool:
    has_a_list = SPELL_LIST.search(feature.text) and re.search(
        r"following|prepared|cast (?:these|the)", feature.text
    )
    return bool("spellcasting" in feature.title.lower() or has_a_list)


def _is_for_a_coven(feature: Feature) -> bool:
    return "coven" in feature.title.lower()


def _forms_in(title: str) -> list[str]:
    forms = _FORMS.search(" ".join(BRACKETS.findall(title)))
    return [word for word in re.findall(r"[a-z]+", forms[1].lower()) if word != "or"] if forms else []


def _notes_in(title: str, *, is_priced: bool) -> list[str]:
    """What the brackets after a name hold, besides any price that is played."""
    notes = []
    for bracket in BRACKETS.findall(title):
        pieces = re.split(r"[,;] ", bracket) if _price(bracket) else [bracket]
        notes += [each for each in pieces if not (is_priced and _price(each))]
    return notes


def _is_understood(aside: str) -> bool:
    """In the brackets after a name, besides a price."""
    return bool(re.search(r"(?i)\bform\b|^(?:one|two)-handed$", aside))


def _price(title: str) -> Data:
    """How often an action can be used, from the brackets after its name."""
    price: Data = {"points": int(points[1])} if (points := _POINTS.search(title)) else {}
    if recharge := _RECHARGE.search(title):
        return price | {"recharge": int(recharge[1])}
    if rest := _REST.search(title):
        return price | {"uses": 1, "per": rest[1].lower()}
    if daily := _DAILY.search(title):
        per = {"turn": "turn", "short rest": "short", "rest": "short"}.get(daily[2].lower())
        return price | {"uses": int(daily[1])} | ({"per": per} if per else {})
    return price


def _share_of(group: Feature | None, feature: Feature) -> Data:
    """A group's price, for an action that is named after it."""
    if not group or slug(_name_of(feature)).split("-")[-1] not in slug(group.title).split("-"):
        return {}
    return price | {"pool": _name_of(group)} if (price := _price(group.title)) else {}


def _marked(text: str, left: list[str]) -> str:
    """With what is left to the GM in brackets where it stands, or at the end if it is not there as such."""
    for passage in dict.fromkeys(left):
        marked = f"[{LEFT}{passage}]"
        text = text.replace(passage, marked, 1) if passage in text else f"{text} {marked}"
    return text.replace(f"] [{LEFT}", " ")
