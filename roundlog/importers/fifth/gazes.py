"""Phrases for a gaze that is met as a turn starts, and for looking away from it."""

from roundlog.importers.fifth.aims import Unread
from roundlog.importers.fifth.draft import THIS, Data, Draft, Found, phrase, require
from roundlog.importers.fifth.hindrances import change

_AVERTING = "looking away"


@phrase(
    r"^(?:if a creature starts its turn within <feet> of ME and the two of them can see each other|when a "
    r"creature that can see ME's eyes starts its turn within <feet> of ME) ME can force <it> to make "
    r"an? <dc> (?P<save><ability>) save if ME isn't incapacitated(?: and can see T)?$"
)
def _gazes(draft: Draft, found: Found) -> None:
    if draft.parts:
        raise Unread
    test = "source not incapacitated, source seen, source watching, self not sightless or petrified"
    draft.aura, draft.is_aimed, draft.is_about_itself = {"when": "turn start", "if": test}, True, False
    draft.save, draft.branch = draft.add(save=found["save"], dc=int(found["dc"])), None


@phrase(r"^otherwise a creature that fails the save")
def _on_a_lesser_failure(draft: Draft, found: Found) -> None:
    draft.enter(draft.save, "fail", stay=True)
    if draft.save and draft.save.get("fail_by_5"):
        draft.save["instead"] = True


@phrase(r"becoming (?P<name>petrified) on a failure or ending the effect on a success$")
def _or_worse(draft: Draft, found: Found) -> None:
    draft.enter(draft.save, "fail")
    assert draft.save
    require(draft.save, f"self not {found['name']}")
    draft.lasting(conditions=[found["name"]])


@phrase(
    r"^(?:a creature that isn't surprised|unless surprised a creature|unless T is surprised or the "
    r"revelation of ME's true form is sudden T) can avert its eyes (?:to avoid the save at the start of its "
    r"turn|and avoid making the initial save)$"
)
def _may_look_away(draft: Draft, found: Found) -> None:
    if not (draft.aura and draft.aura["when"] == "turn start" and draft.parts):
        raise Unread
    require(draft.parts[0], f"self not has {_AVERTING}")
    effect = {"name": _AVERTING, "until": "target start", "apart": True}
    offer = draft.trigger("turn start", {"apply": effect}, name="look away", ask=True)
    spared = f"self not has surprised or immune to {draft.key}"
    for test in (spared, draft.aura.get("if", ""), *[f"self {each}" for each in draft.only]):
        require(offer, test)
    draft.in_the_aura["actions"] = [offer]


def _looking_away(draft: Draft) -> Data:
    if not draft.in_the_aura:
        raise Unread
    effect: Data = draft.in_the_aura["actions"][0]["do"][0]["apply"]
    return effect


@phrase(
    r"^if <it> does so it can't (?P<see>see) ME until the start of its next turn when it can avert its eyes "
    r"again$",
    r"^until the start of its next turn a creature that averts its eyes has disadvantage on attack rolls "
    r"against ME$",
)
def _and_cannot_see(draft: Draft, found: Found) -> None:
    test = f"self has {_looking_away(draft)['name']}, target source"
    unseen = [change("defence", "advantage", test)] * ("see" in found.re.groupindex)
    draft.in_the_aura["changes"] = [change("attack", "disadvantage", test), *unseen]


@phrase(r"^if <it> looks at ME in the meantime it must immediately make the save$")
def _may_look_back(draft: Draft, found: Found) -> None:
    look = {"name": "look back", "cost": "free", "targets": 0}
    _looking_away(draft)["actions"] = [look | {"do": [_unasked(draft), THIS]}]


def _unasked(draft: Draft) -> Data:
    return {field: value for field, value in draft.parts[0].items() if field != "if"}


@phrase(
    r"^if ME sees (?:itself reflected|its reflection) .+ "
    r"(?:affected by its own|targets itself with its) gaze$"
)
def _meets_its_own_gaze(draft: Draft, found: Found) -> None:
    if not (draft.aura and draft.parts):
        raise Unread
    test = "self has reflected, self not incapacitated or sightless"
    draft.always_answer(draft.trigger("turn start", _unasked(draft), **{"if": test}))
    draft.fields["hint"] = 'Give it the condition "reflected" while it can see itself.'


@phrase(r"^if ME sees its reflection (?:with)?in the cone ME must make this save$")
def _may_be_caught_too(draft: Draft, found: Found) -> None:
    if not (draft.save and draft.fields.get("area")):
        raise Unread
    draft.fields["hint"] = "If it sees itself, name it among the targets."
