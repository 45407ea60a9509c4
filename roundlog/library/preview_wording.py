"""A preview in plain words: what the ruling does, how things will stand, and what becomes of later blows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from roundlog.core.dice.notation import describe
from roundlog.core.language.names import listed
from roundlog.events import vocabulary as ev
from roundlog.library.results import Case, Standing
from roundlog.projections.changes import TEMP_HP
from roundlog.projections.narration.questions import RollTerms
from roundlog.projections.narration.rolls import as_written
from roundlog.projections.narration.words import tell_word
from roundlog.projections.status import FighterStatus, Status
from roundlog.projections.story.model import Blow
from roundlog.replay.rulings.fates import BlowResult, Outcome
from roundlog.replay.rulings.forecasts import Forecast, Fork

Name = Callable[[str], str]

_MOST_FATES = 8  # in the lines of one case
_MOST_VALUES = 3
_LONGEST_TITLE = 60

TOO_FAR_TO_SEE = "It needs so many new dice and answers that there is no telling how things will stand."


def headline(
    ruled: ev.Ruled, outcomes: Sequence[Outcome], name: Name, *, sure: bool, known: BlowResult | None
) -> str:
    """`outcomes` are those of the blow that is ruled on, one for each way that was tried.

    If some were left untried, `known` is what comes of it before any new die, and only that is sure.
    """
    turned = _turned(outcomes, sure=sure, known=known)
    match ruled.verdict, ruled.now:
        case "uphold" | "refuse", _:
            return "The roll stands"
        case "lift", _:
            return f"The ruling is taken back. {turned}" if turned else "The ruling is taken back"
        case "erase", _:
            return "That word was never given"
        case "amend" | "insert" as verdict, ev.Decided() | ev.Intervened() as now:
            deed = (
                f"{name(now.fighter)} {now.text}"
                if isinstance(now, ev.Decided)
                else tell_word(now.command, "the GM", name)
            )
            return f"{'Instead' if verdict == 'amend' else 'First'}, {deed}"
    if turned:
        return turned
    if (
        len(hits := {each.now.hits for each in outcomes}) == 1
        and len(only := hits.pop()) == 1
        and _is_of_attack(ruled)
        and (sure or ruled.verdict != "reroll")
        and (known is None or known.hits == only)
    ):
        return f"It is still a {'hit' if only[0] else 'miss'}"
    return "It is rolled again" if ruled.verdict == "reroll" else "The roll is put right"


def new_figures(ruled: ev.Ruled, events: Iterable[ev.AnyEvent], name: Name) -> str:
    """Such as `Mara's attack: 2 → 15.` A correction is told by its faces if it has them."""
    was, rolls = ruled.was, (each for each in events if isinstance(each, ev.Rolled))
    if not isinstance(was, ev.Rolled) or ruled.verdict not in ("correct", "bonus"):
        return ""
    if (now := next((each for each in rolls if was.roll in (each.roll, each.replaces)), None)) is None:
        return ""
    by_faces = ruled.verdict == "correct" and was.faces and now.faces
    figures = (" ".join(map(str, as_written(r.faces, r))) if by_faces else str(r.total) for r in (was, now))
    return f"{name(was.fighter)}'s {was.purpose}: {' → '.join(figures)}."


def _is_of_attack(ruled: ev.Ruled) -> bool:
    return ruled.was is not None and ruled.was.purpose in ("attack", "defence")


def _turned(outcomes: Sequence[Outcome], *, sure: bool, known: BlowResult | None) -> str:
    """How a blow comes out differently, if it can be said in a few words."""
    if not outcomes or any(each.befalls in ("gone", "chosen again", "open") for each in outcomes):
        return ""
    was, nows = outcomes[0].was, [each.now for each in outcomes]
    nows += [known] if known else []
    tests = (
        (was.hits, {now.hits for now in nows}, ("miss", "a hit"), ("hit", "a miss")),
        (was.saves, {now.saves for now in nows}, ("failed save", "a success"), ("save", "a failure")),
    )
    for before, afters, *words in tests:
        if len(before) == 1 and (flipped := (not before[0],)) in afters:
            old, new = words[before[0]]
            return f"The {old} {'becomes' if afters == {flipped} else 'may become'} {new}"
    amounts = {each.now.damage for each in outcomes}
    if was.damage > 0 and amounts != {was.damage} and min(amounts) >= 0:
        does = "does" if sure or len({now.damage for now in nows}) == 1 else "may do"
        in_all = " in all" * (len({fighter for fighter, _ in was.harm}) > 1)
        return f"It {does} {_span(amounts)} damage{in_all}, where it did {was.damage}"
    return ""


def asks(question: ev.Prompted, terms: RollTerms | None, name: Name) -> str:
    """Such as `Thorn will roll 1d12+5 for damage.`"""
    if terms is None:
        if question.purpose == "turn":
            return f"{name(question.fighter)} will be asked what to do."
        return f"{name(question.fighter)} will be asked to choose: {listed(question.options, most=4)}."
    plus = sum(bonus.value for bonus in terms.bonuses)
    dice = describe(question.dice) if terms.standing else terms.notation + (f"{plus:+}" if plus else "")
    return f"{name(question.fighter)} will roll {dice} for {question.purpose}."


def standings(
    now: Status, thens: Sequence[Status], has_gaps: bool, *, has_choosers: bool
) -> Iterator[tuple[Standing, bool]]:
    """Whatever may differ from the present, and whether it comes out the same in every way that was tried."""
    # Whoever chooses again is taken to pass, which can end a round that a real choice would not.
    is_a_guess = has_choosers and all(each.phase != "ended" for each in (now, *thens))
    for row, is_one in _standings(now, thens) if thens else ():
        if is_a_guess and row.fighter is None:
            continue
        yield replace(row, then=f"{row.then}, or something else") if has_gaps else row, is_one


def _standings(now: Status, thens: Sequence[Status]) -> Iterator[tuple[Standing, bool]]:
    were = {fighter.id: fighter for fighter in now.fighters}
    boards = [{fighter.id: fighter for fighter in then.fighters} for then in thens]
    for id, name in {id: each.name for board in (were, *boards) for id, each in board.items()}.items():
        was, may_be = were.get(id), [board.get(id) for board in boards]
        if (healths := set(map(_health, may_be))) != {_health(was)}:
            health = _health(was)
            is_a_number = isinstance(health, int)
            row = f"{health}{' HP' * is_a_number}", _healths(healths, " HP" * (not is_a_number))
            yield Standing(id, name, *row), len(healths) == 1
        elif was and (hps := {each.hp or 0 for each in may_be if each}) != {was.hp or 0}:  # fallen either way
            fallen = f"{was.standing}, on"
            yield Standing(id, name, f"{fallen} {was.hp} HP", f"{fallen} {_span(hps)}"), len(hps) == 1
        for aspect in (_temp_hp, _conditions, _side) if was else ():
            assert was
            if (values := {aspect(each) for each in may_be if each} or {aspect(was)}) != {aspect(was)}:
                unit = f" {TEMP_HP}" if aspect is _temp_hp else ""
                yield Standing(id, name, f"{aspect(was)}{unit}", _healths(values)), len(values) == 1
    if (states := set(map(_state, thens))) != {_state(now)}:
        yield Standing(None, "The fight", _state(now), listed(sorted(states))), len(states) == 1


def _health(fighter: FighterStatus | None) -> int | str:
    return "not here" if fighter is None else fighter.standing or fighter.hp or 0


def _temp_hp(fighter: FighterStatus) -> int | str:
    return fighter.temp_hp or 0


def _conditions(fighter: FighterStatus) -> int | str:
    return listed(sorted({each.name for each in fighter.conditions}), "and") or "no conditions"


def _side(fighter: FighterStatus) -> int | str:
    return f"with {fighter.side}"


def _state(status: Status) -> str:
    if status.phase != "ended":
        return f"round {status.round}"
    return f"won by {status.winner}" if status.winner else "over"


def _healths(values: set[int | str], unit: str = "") -> str:
    """Such as `38 or 43`, or `1 to 5, or dead`."""
    numbers, words = (
        {each for each in values if isinstance(each, int)},
        sorted(e for e in values if isinstance(e, str)),
    )
    if not numbers:
        return ", or ".join(words[:_MOST_VALUES]) + (", among others" if words[_MOST_VALUES:] else "")
    return ", or ".join([_span(numbers) + unit, *words])


def _span(numbers: set[int]) -> str:
    return listed(map(str, sorted(numbers))) if len(numbers) <= 2 else f"{min(numbers)} to {max(numbers)}"


def title_of(blow: Blow) -> str:
    """Its headline, unless that runs on with all that came of it."""
    headline = f"{blow.subject} {blow.deed}".strip()
    return headline if 0 < len(headline) <= _LONGEST_TITLE else blow.title


def fate_words(outcome: Outcome, actor: str | None, name: Name) -> str:
    if outcome.befalls == "gone":
        return "never happens"
    if outcome.befalls == "open":
        return "follows the new choice if it still can"
    if outcome.befalls == "chosen again":
        kept = {0: "", 1: " and keeps the die"}.get(outcome.dice_kept, " and keeps the dice")
        return f"{name(actor) if actor else 'Its fighter'} chooses again{kept}"
    return _changed(outcome.was, outcome.now, actor, name)


def _changed(was: BlowResult, now: BlowResult, actor: str | None, name: Name) -> str:
    if len(was.targets) == len(now.targets) == 1 and was.targets != now.targets:
        return f"goes to {name(now.targets[0])} instead" + ", and fells them" * (now.targets[0] in now.fallen)
    if len(was.hits) == len(now.hits) == 1 and was.hits != now.hits:
        return "becomes a hit" if now.hits[0] else "becomes a miss"
    if len(turned := was.fallen ^ now.fallen) == 1 and was.damage > 0:
        [fighter] = turned
        harmed = {each for each, _ in (*was.harm, *now.harm)} - {actor}
        if harmed == turned:
            return "fells its target" if fighter in now.fallen else "no longer fells its target"
        return f"{name(fighter)} {'falls' if fighter in now.fallen else 'no longer falls'} in it"
    return "comes out differently"


def when(ahead: Forecast, comes: Sequence[bool], name: Name) -> str:
    """In which tries something comes about, by the first new roll or choice if that is enough to tell.

    An answer that leads to ways which were not tried may bring it about or not, whatever its tries showed.
    """
    forks = [*(ending.forks for ending in ahead.endings), *ahead.gaps]
    tests = [test for is_a_roll in (True, False) if (test := _first_forks(forks, is_a_roll=is_a_roll))]
    narrowed = ""
    for prompt, answers in tests:
        tried, untold = list(zip(answers, comes, strict=False)), set(answers[len(comes) :])
        yes = untold | {answer for answer, does in tried if does}
        no = untold | {answer for answer, does in tried if not does}
        if yes != set(answers):
            condition = f"{name(prompt.fighter)} {_answering(yes, set(answers))}"
            if yes.isdisjoint(no):
                return f"If {condition}"
            narrowed = narrowed or f"Perhaps, if {condition}"
    return narrowed or "Perhaps"


def _first_forks(
    forks: Sequence[Sequence[Fork]], *, is_a_roll: bool
) -> tuple[ev.Prompted, list[int | str]] | None:
    """The first roll, or the first choice, if it is the same question in every try."""
    firsts = [next((fork for fork in own if bool(fork.prompt.dice) == is_a_roll), None) for own in forks]
    found = [fork for fork in firsts if fork]
    if (
        len(found) < len(firsts)
        or len({(f.prompt.action, f.prompt.fighter, f.prompt.dice) for f in found}) != 1
    ):
        return None
    return found[0].prompt, [fork.answer for fork in found]


def _answering(yes: set[int | str], tried: set[int | str]) -> str:
    totals = sorted(each for each in tried if isinstance(each, int))
    if not totals:
        return "chooses " + listed([f"“{each}”" for each in sorted(map(str, yes))])
    return "rolls " + listed(_runs(totals, yes))


def _runs(totals: Sequence[int], yes: set[int | str]) -> Iterator[str]:
    for is_in, run in groupby(totals, lambda total: total in yes):
        lowest, *others = run
        if is_in and not others:
            yield str(lowest)
        elif is_in and others[-1] == totals[-1]:
            yield f"{lowest} or more"
        elif is_in:
            yield f"{others[-1]} or less" if lowest == totals[0] else f"{lowest} to {others[-1]}"


def rolls_on(name: str, purpose: str) -> str:
    return f"The engine then rolls {name}'s {purpose}, which could change more than this shows."


def the_rest(unchanged: int, *, others: bool, choosers: Iterable[str], ahead: Forecast) -> str:
    """Such as `The other 4 blows since then stay as they are.`"""
    told, sure = [], ahead.is_whole
    if unchanged:
        blows = f"{'other ' * others}blow" if unchanged == 1 else f"{'other ' * others}{unchanged} blows"
        stay = "should stay" if not sure else "stays" if unchanged == 1 else "stay"
        told.append(f"The {blows} since then {stay} as {'it is' if unchanged == 1 else 'they are'}.")
    if who := listed(choosers, "and", 3):
        told.append(f"A new choice by {who} could change more than this shows.")
    if ahead.gaps or not (sure or who):
        told.append("There are too many ways to try them all, so it may go further than this.")
    return " ".join(told)


def left_in_play(titles: Sequence[str]) -> str:
    """Of the later blows that going back does not reach, since play stops only at a question."""
    stay = "stays too, with its" if len(titles) == 1 else "stay too, with their"
    return f"Nobody is asked anything in between, so {listed(titles, 'and', 4)} {stay} dice." * bool(titles)


def by_todays_rules(titles: Sequence[str], *, earlier: int, asks: bool) -> str:
    """Of the blows that differ under today's rules, `earlier` of which come before what is ruled on."""
    if not titles:
        return "This was played under earlier rules. Today's by themselves need a new roll or answer." * asks
    told = f"This was played under earlier rules. Today's by themselves change {listed(titles, 'and', 3)}."
    some = "That" if len(titles) == 1 else "They" if earlier == len(titles) else f"{earlier} of them"
    return told + f" {some} came earlier, but must be played again too." * bool(earlier)


def line_of(standing: Standing) -> str:
    return f"{standing.name}: {standing.now} → {standing.then}"


def lines_of(case: Case) -> list[str]:
    lines = [f"{fate.title}: {fate.words}" for fate in case.fates[:_MOST_FATES]]
    lines += [f"And {len(case.fates) - _MOST_FATES} more"] if case.fates[_MOST_FATES:] else []
    return [f"{case.when}:", *[f"  {line}" for line in lines]] if case.when else lines
