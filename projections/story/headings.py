"""The lines that open a fight and each round."""

from collections.abc import Iterable, Sequence

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.projections.narration.lines import bracketed, round_name
from roundlog.projections.narration.lists import listed, with_ranges
from roundlog.projections.story.clauses import Phrase
from roundlog.projections.story.phrasing import sentence
from roundlog.projections.story.shown import Shown

_MOST_IN_ORDER = 12


def opening(shown: Sequence[Shown]) -> Phrase:
    """Such as `Alley ambush: Mara and Dex (crew) against Thug (gang)`."""
    title, sides = "", dict[str, list[str]]()
    for each in shown:
        event, part = each.event, each.part
        if isinstance(event, ev.FightOpened):
            title = event.title
        elif part.are and not part.were:
            hidden = " (hidden)" if isinstance(event, ev.FighterJoined) and event.hidden else ""
            sides.setdefault(part.are.side, []).append(part.are.name + hidden)
    lineup = " against ".join(
        f"{listed(with_ranges(names), 'and', 6)} ({side})" for side, names in sides.items()
    )
    text = f"{title}: {lineup}" if lineup else title
    return Phrase(text, text, deed=title, detail=lineup)


def initiative(round: int, shown: Sequence[Shown]) -> Phrase:
    """Such as `Round 2: Mara (17), Thug (9)`."""
    totals: dict[str, list[str]] = {}
    order: Iterable[str] = totals
    rest = []
    for each in shown:
        match event := each.event:
            case ev.Rolled(purpose=purposes.INITIATIVE):
                totals.setdefault(event.fighter, []).extend([] if event.total is None else [str(event.total)])
            case ev.OrderSet():
                order = event.order
            case _ if not isinstance(event, ev.RoundStarted):
                rest.append(each)
    names = with_ranges(shown[0].name(id) + bracketed(" then ".join(totals.get(id, ()))) for id in order)
    joint = "and" if len(names) > _MOST_IN_ORDER else ","
    in_order = listed(names, joint, _MOST_IN_ORDER)
    if names and order is totals:  # some have yet to roll, so this is no order
        in_order += " so far"
    heading, after = round_name(round) + (f": {in_order}" if names else ""), sentence(rest)
    text, outcome = (". ".join(filter(None, [heading, more])) for more in (after.text, after.outcome))
    detail = ". ".join(filter(None, [in_order if totals else "", after.text]))
    return Phrase(text, outcome, deed=round_name(round), detail=detail)
