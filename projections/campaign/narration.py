"""A campaign's own entries in words, as one seat may hear them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from roundlog.events import campaign as ev
from roundlog.events import commands as cmd
from roundlog.events.refusal import quoted
from roundlog.projections.campaign.state import CampaignState, Member
from roundlog.projections.narration.lists import listed
from roundlog.projections.sight import Seat, health, sent_by

_MOST_NAMED = 8
_LONGEST_VALUE = 60
_STANDINGS = {"up": "back on their feet", "coma": "down", "left": "gone"}


def plays(seat: Seat, member: Member) -> bool:
    return seat.role == "gm" or (seat.role == "player" and member.id in seat.plays)


def hears_of(seat: Seat, proposed: ev.Proposed) -> bool:
    return seat.role == "gm" or sent_by(seat, proposed.seat, proposed.person)


def knows(seat: Seat, member: Member) -> bool:
    return plays(seat, member) or not member.enrolled.hidden


def reads(seat: Seat, member: Member) -> bool:
    return plays(seat, member) or not (member.enrolled.hidden or member.enrolled.secret)


def tell(
    entry: ev.CampaignEntry, held: CampaignState, seat: Seat, fight_name: Callable[[str], str], only: str = ""
) -> list[str]:
    """`held` is from before the entry. With `only`, just what it did to that character."""
    lines: list[str] = []
    # A return is recorded only when a character is next needed, and then what needed them is the news.
    needed = {id for event in entry.events if not isinstance(event, ev.Returned) for id in concerned(event)}
    for event in entry.events:
        after = held.after(event)
        for id in concerned(event):
            if isinstance(event, ev.Returned) and id in needed:
                continue
            if _passed_over(event, held, id):
                continue
            if only in ("", id) and knows(seat, after.members[id]):
                lines.append(_of_character(event, held.members.get(id), after.members[id], seat, fight_name))
        if isinstance(event, ev.DowntimePlayed):
            lines += _remarks(event, held, seat, only)
        if not only:
            lines += _of_campaign(event, held, seat, fight_name)
        held = after
    return lines


def concerned(event: ev.CampaignEvent) -> Iterable[str]:
    match event:
        case ev.SetOut():
            return event.characters
        case ev.DowntimePlayed():
            return event.states
        case ev.Enrolled() | ev.Returned() | ev.Settled() | ev.Renamed() | ev.Arranged() | ev.Retired():
            return (event.character,)
    return ()


def differences(was: ev.State, now: ev.State, *, numbers: bool = True, sheet: bool = True) -> list[str]:
    """Each way in which two states differ, in a few words."""
    pairs: list[tuple[str, object, object]]
    if numbers:
        pairs = [("HP ", was.hp, now.hp), ("full HP ", was.max_hp, now.max_hp)]
        pairs.append(("temporary HP ", was.temp_hp, now.temp_hp))
    else:
        pairs = [("", health(was.hp, was.max_hp), health(now.hp, now.max_hp))]
    told = [f"{label}{old} → {new}" for label, old, new in pairs if old != new]
    if was.status != now.status:
        told.append(_standing(now) if now.status == "up" else f"now {_standing(now)}")
    had, has = ([condition.name for condition in state.conditions] for state in (was, now))
    counted = {*was.facts, *now.facts} if sheet else set()  # such as exhaustion, which is told by its level
    told += [f"now {name}" for name in has if name not in had and name not in counted]
    told += [f"no longer {name}" for name in had if name not in has and name not in counted]
    if sheet:
        told += [*_fields(was.sheet, now.sheet), *_fields(_tallies(was.facts), _tallies(now.facts))]
    elif was.sheet != now.sheet:
        told.append("a changed sheet")
    return told


def _standing(state: ev.State) -> str:
    return _STANDINGS.get(state.status, state.status)


def _passed_over(event: ev.CampaignEvent, held: CampaignState, id: str) -> bool:
    """Whether a word for several left this one as they were."""
    is_word = isinstance(event, ev.DowntimePlayed) and event.word is not None and len(event.states) > 1
    return isinstance(event, ev.DowntimePlayed) and is_word and event.states[id] == held.members[id].state


def _remarks(event: ev.DowntimePlayed, held: CampaignState, seat: Seat, only: str) -> Iterator[str]:
    """They may tell of a sheet, so only whoever plays all whom one is about hears it."""
    for remark in event.remarks:
        about = [held.members[id] for id in remark.about if id in held.members]
        if (
            only in ("", *remark.about)
            and (seat.role == "gm" or about)
            and all(plays(seat, m) for m in about)
        ):
            yield f"{remark.text} ({remark.working})" if remark.working else remark.text


def _of_character(
    event: ev.CampaignEvent, was: Member | None, now: Member, seat: Seat, fight_name: Callable[[str], str]
) -> str:
    name, state, numbers = now.name, now.state, reads(seat, now)
    hp = f"{state.hp} of {state.max_hp} HP" if numbers else health(state.hp, state.max_hp)
    standing = hp if state.status == "up" else f"{hp}, {_standing(state)}"
    before = was and was.state
    if before and plays(seat, now) and _is_told_by_the_rules(event, now):
        before = replace(before, sheet=state.sheet, facts=state.facts)
    changes = differences(before, state, numbers=numbers, sheet=plays(seat, now)) if before else []
    changed = ", ".join(changes) or "no change"
    match event:
        case ev.Enrolled(place=place):
            return f"{name} joins the party{f' from {fight_name(place.fight)}' if place else ''} ({standing})"
        case ev.SetOut():
            return f"{name} goes into {fight_name(event.fight)} ({standing})"
        case ev.Returned():
            # A fight can keep back numbers that the roster does not.
            shown = f" ({standing})" if plays(seat, now) else ""
            return f"{name} comes back from {fight_name(event.place.fight)}{shown}"
        case ev.DowntimePlayed(rest=rest, word=word):
            dice = [f"{r.notation} {list(r.faces)}" for r in event.rolls if r.fighter == now.id and numbers]
            rolled = f" (rolled {', '.join(dice)})" if dice else ""
            if rest:
                return f"{name} has a {'long' if rest.long else 'short'} rest: {changed}{rolled}"
            if word is None:
                return f"{name} has a new sheet: {changed}"
            verb = word.word if isinstance(word, cmd.Special) else cmd.tag_of(word)
            # A reason for several may be about one whom a player does not know.
            heard = seat.role == "gm" or (numbers and len(event.states) == 1)
            reason = getattr(word, "reason", "") if heard else ""
            return f"{name}, by the GM's {verb}: {changed}{rolled}" + (f' ("{reason}")' if reason else "")
        case ev.Settled(state=None):
            return f"{name} stays as they are, though {fight_name(event.place.fight)} was amended"
        case ev.Settled() if not changes and plays(seat, now):
            return f"What was amended in {fight_name(event.place.fight)} makes no difference to {name} now"
        case ev.Settled():
            seen = f": {changed}" if changes else ""
            return f"{name} takes on what was amended in {fight_name(event.place.fight)}{seen}"
        case ev.Renamed():
            return f"{was.name if was else now.id} is now called {name}"
        case ev.Arranged() if was:
            return f"{name} {_arranged(was.enrolled, event)}"
    return f"{name} {'retires' if now.retired else 'comes out of retirement'}"


def _is_told_by_the_rules(event: ev.CampaignEvent, member: Member) -> bool:
    """Whether a rule system's own word, such as `level`, has said what it did to a sheet."""
    if not (isinstance(event, ev.DowntimePlayed) and isinstance(event.word, cmd.Special)):
        return False
    return any(remark.about == (member.id,) for remark in event.remarks)


def _arranged(was: ev.Enrolled, now: ev.Arranged) -> str:
    if was.dice != now.dice:
        return f"now rolls {now.dice} dice"
    if was.auto != now.auto:
        return f"is {'handed to' if now.auto else 'taken back from'} the tactics"
    return f"is no longer {'hidden' if was.hidden else 'secret'}"


def _of_campaign(
    event: ev.CampaignEvent, held: CampaignState, seat: Seat, fight_name: Callable[[str], str]
) -> Iterator[str]:
    match event:
        case ev.Labelled():
            was = held.labels.get(event.fight, ev.Labelled(event.fight))
            if event.title != was.title:
                yield f'{fight_name(event.fight)} is now called "{event.title}"'
            if event.put_away != was.put_away:
                yield f"{fight_name(event.fight)} is {'put away' if event.put_away else 'brought back'}"
        case ev.HouseRulesSet():
            for name, value in event.options.items():
                now = "back to its default" if value is None else f"now {_shown(value)}"
                yield f"The house rule {name} is {now}"
        case ev.Proposed() if hears_of(seat, event):
            yield f"{event.seat} proposes {'a new sheet for ' if event.updates else ''}{event.hero.name}"
        case ev.ProposalAnswered() if hears_of(seat, held.proposals[event.proposal]):
            proposed = held.proposals[event.proposal]
            answer = "accepted" if event.accepted else "withdrawn" if event.withdrawn else "turned down"
            reason = f' ("{event.reason}")' if event.reason else ""
            yield f"{proposed.seat}'s proposal of {proposed.hero.name} is {answer}{reason}"
        case _ if seat.role != "gm":
            pass
        case ev.CreaturesKept():
            old = held.creatures.get(event.rules, {})
            names = {id: str((sheet or old.get(id, {})).get("name")) for id, sheet in event.sheets.items()}
            match list(event.sheets.items()):
                case [(id, dict(sheet))] if id in old and (changes := list(_fields(old[id], sheet))):
                    yield f"The bestiary's {names[id]} changes: {', '.join(changes)}"
                case _:
                    yield from _kept("The bestiary", event.sheets, old, names)
        case ev.EffectsDefined():
            yield from _kept("The list of effects", event.effects, held.effects, {})
        case ev.HomebrewKept():
            known = held.homebrew.get(event.rules, {}).get(event.kind, {})
            yield from _kept(f"The list of {event.kind}", event.definitions, known, {})
        case ev.Planned(fight=""):
            plan = held.plans.get(event.plan)
            called = _plan_name(event.plan, event.file or (plan.file if plan else {}))
            yield f"The fight {called} is {'dropped' if event.file is None else 'kept for later'}"
        case ev.Planned():
            yield f"The prepared fight {fight_name(event.fight)} begins"


def _plan_name(name: str, file: Mapping[str, object]) -> str:
    """By the name that the GM asks for it by, and its title too if that is another."""
    title = next((str(value) for key, value in file.items() if key.casefold() == "title"), name)
    is_same = [*filter(str.isalnum, title.casefold())] == [*filter(str.isalnum, name)]
    return quoted(title) if is_same else f"{quoted(name)}, titled {quoted(title)},"


def _kept(
    what: str, changes: Mapping[str, object], old: Mapping[str, object], names: Mapping[str, str]
) -> Iterator[str]:
    by_verb: dict[str, list[str]] = {}
    for id, new in changes.items():
        verb = "loses" if new is None else "replaces" if id in old else "gains"
        by_verb.setdefault(verb, []).append(names.get(id, id))
    for verb, named in by_verb.items():
        more = f" and {len(named) - _MOST_NAMED:,} more" if named[_MOST_NAMED:] else ""
        yield f"{what} {verb} {', '.join(named[:_MOST_NAMED])}{more}"


def _tallies(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Named as on a card, such as `hit dice left`."""
    flat = {name: value for name, value in facts.items() if not isinstance(value, dict)}
    return flat | {f"{key} {name}": n for name in facts if name not in flat for key, n in facts[name].items()}


def _fields(was: Mapping[str, Any], now: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key in {**was, **now}:
        old, new = was.get(key), now.get(key)
        if isinstance(old or {}, dict) and isinstance(new or {}, dict) and (old or new):
            yield from _fields(old or {}, new or {}, f"{within}{key}.")
        elif old != new:
            yield f"{within}{key} {_listed_change(old or [], new or []) or _change(old, new)}"


def _listed_change(old: object, new: object) -> str:
    """For a list such as of spells or weapons, which of them came, went or changed."""
    if not (isinstance(old, list | tuple) and isinstance(new, list | tuple)):
        return ""
    was, now = (
        {_shown(each.get("name", each) if isinstance(each, dict) else each): each for each in items}
        for items in (old, new)
    )
    by_verb = {
        "added": [name for name in now if name not in was],
        "removed": [name for name in was if name not in now],
        "changed": [name for name in now if was.get(name, now[name]) != now[name]],
    }
    told = [f"{listed(names, 'and')} {verb}" for verb, names in by_verb.items() if names]
    return f"({'; '.join(told)})" if told else "changed"


def _change(old: object, new: object) -> str:
    if new is None:
        return "removed"
    if max(len(_shown(old)), len(_shown(new))) > _LONGEST_VALUE:
        return "changed"
    return f"now {_shown(new)}" if old is None else f"{_shown(old)} → {_shown(new)}"


def _shown(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
