"""Phrases for a creature that may go berserk."""

from roundlog.importers.fifth.draft import Draft, Found, phrase


@phrase(r"^whenever ME starts its turn (?:with (?P<most>\d{1,3}) hp or fewer|bloodied) roll (?:a |1)d6$")
def _may_go_berserk(draft: Draft, found: Found) -> None:
    test = f"self hp <= {found['most']}" if found["most"] else "self bloodied"
    draft.answer("turn start", f"{test}, self not has gone berserk", targets=0)
    draft.enter(draft.add(roll="1d6", to="self"), "then", stay=True)


@phrase(r"^on a 6 ME goes berserk$")
def _goes_berserk(draft: Draft, found: Found) -> None:
    draft.suppose("amount = 6")
    draft.on_itself(name="gone berserk")
