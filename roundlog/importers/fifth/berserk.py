"""Phrases for a creature that may go berserk."""

from roundlog.importers.fifth.draft import THIS, Draft, Found, phrase, require

_BERSERK = "gone berserk"


@phrase(r"^whenever ME starts its turn (?:with (?P<most>\d{1,3}) hp or fewer|bloodied) roll (?:a |1)d6$")
def _may_go_berserk(draft: Draft, found: Found) -> None:
    test = f"self hp <= {found['most']}" if found["most"] else "self bloodied"
    draft.answer("turn start", f"{test}, self not has {_BERSERK}", targets=0)
    draft.enter(draft.add(roll="1d6", to="self"), "then", stay=True)


@phrase(r"^on a 6 ME goes berserk$")
def _goes_berserk(draft: Draft, found: Found) -> None:
    draft.suppose("amount = 6")
    draft.on_itself(name=_BERSERK)


@phrase(r"^on each of its turns while berserk ME attacks the nearest creature it can see$")
def _attacks_the_nearest(draft: Draft, found: Found) -> None:
    """Who that is, is for the table to say."""
    draft.amend(name=_BERSERK, text="It attacks the nearest creature that it can see, friend or foe.")


@phrase(r"^if no creature is near enough to move to and attack ME attacks an object(?: with preference .+)?$")
def _or_an_object(draft: Draft, found: Found) -> None:
    draft.amend(name=_BERSERK)


@phrase(
    r"^once ME goes berserk it (?:continues to do so|continues to be berserk|remains so) until it is "
    r"destroyed or (?:regains all its (?P<whole>hp)|it is no longer bloodied)$"
)
def _until_it_is_mended(draft: Draft, found: Found) -> None:
    test = "self not hurt" if found["whole"] else "self not bloodied"
    draft.amend(name=_BERSERK, actions=[draft.trigger(["turn start", "turn end"], THIS, **{"if": test})])


@phrase(
    r"^ME's creator if within <feet> of .+ can try to calm it by speaking firmly and persuasively$",
    r"^ME must be able to hear its creator who must take an action to make a <dc> cha \(persuasion\) check$",
    r"^ME's creator .+ can try to calm it by taking an action to make a <dc> cha \(persuasion\) check ME "
    r"must be able to hear its creator$",
    r"^if (?:the|this) check succeeds ME ceases being berserk(?: until the start of its next turn .+)?$",
)
def _can_be_calmed(draft: Draft, found: Found) -> None:
    draft.amend(name=_BERSERK)
    if dc := found.groupdict().get("dc"):
        draft.amend(rescue=int(dc), rescue_with="persuasion")


@phrase(r"^if it takes damage while still at \d+ hp or fewer ME might go berserk again$")
def _stays_calm_until_hurt(draft: Draft, found: Found) -> None:
    calm = {"apply": {"name": "calmed", "ends_on": ["damaged"]}}
    draft.amend(name=_BERSERK, actions=[draft.trigger("ended", calm, **{"if": "self hurt, self up"})])
    require(draft.fields, "self not has calmed")
