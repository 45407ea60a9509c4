"""Phrases for a creature that changes its shape, or leaves the world."""

import re

from roundlog.core.rulesets.srd5.language.words import SIZES
from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import THIS, Data, Draft, Found, phrase, require
from roundlog.importers.fifth.sentences import COUNTS


def resized(text: str, form: str, sheet: Data) -> Data:
    """The change of size that a paragraph gives a form. "Small or Medium" is taken as Medium."""
    noun = {"hybrid": r"[\w-]+ hybrid", "other": r"(?:female )?humanoid"}.get(form, form)
    found = re.search(rf"\b({'|'.join(SIZES)})(?: or small)? {noun}(?![\w-])", text.lower())
    if not found or sheet.get("size") not in SIZES:
        return {}
    return {"size": by} if (by := SIZES.index(found[1]) - SIZES.index(sheet["size"])) else {}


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
    draft.on_itself(
        name="changed shape",
        shape="skin",
        actions=[{"name": "true form", "targets": 0, "do": [THIS]}],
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


@phrase(
    r"ME (?P<party>and up to (?P<count><count>) willing creatures within 5 feet of it )?(?:can )?"
    r"(?:enters?|(?:shift|teleports?)(?: to)?) (?:the ethereal plane from the material plane|from the "
    r"material plane to the ethereal plane) or vice versa$"
)
def _goes_ethereal(draft: Draft, found: Found) -> None:
    back = {"name": "leave the ethereal", "cost": draft.fields.get("cost", "action"), "targets": 0}
    back |= {"if": "self source", "do": [{"ends": ["these"]}]}
    require(draft.fields, "self not has ethereal")
    effect = draft.on_itself(name="ethereal", cannot=["be reached"], actions=[back])
    if found["party"]:
        draft.fields |= {"targets": COUNTS[found["count"]], "only": "ally"}
        draft.is_aimed = True
        draft.parts.insert(0, {"apply": effect, "if": "target not self"})
