"""Whether a campaign's own chain is sound, and explains every character who enters a fight."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from roundlog.core.sheets import lineup, validation
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import campaign as ev
from roundlog.events.entry import ENGINE, RELEASES
from roundlog.events.refusal import Refusal, past_damage
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.vocabulary import FighterJoined
from roundlog.projections.campaign.narration import differences
from roundlog.projections.campaign.state import CampaignState, Member
from roundlog.projections.narration.lists import counted
from roundlog.replay.campaign import downtime
from roundlog.replay.campaign.aftermath import Aftermath
from roundlog.replay.campaign.links import CampaignChain, check_dice
from roundlog.replay.campaign.settling import amended
from roundlog.replay.campaign.timeline import CampaignFrame, CampaignTimeline
from roundlog.replay.campaign.view import rules_revision
from roundlog.replay.snapshots import EVERY, OwnSnapshots
from roundlog.replay.verify.chain import links
from roundlog.replay.verify.findings import CampaignCheck, Fault, Unchecked, Unsound
from roundlog.replay.verify.rules import LoadRules, numbered

_FEWEST_CHECKED = 8  # of the entries that lead up to a fight which is checked alone


class _Outcome(Unsound):
    """A fault in what the rules made of something, which an earlier release may have done otherwise."""


class _Sent(NamedTuple):
    member: Member
    engine: int  # the revision that sent them


class RosterCheck:
    """`inspect` each campaign that has a chain, then ask about the `arrivals` in each fight."""

    def __init__(self, store: Store, load: LoadRules) -> None:
        self._store = store
        self._load = load
        self._sent: dict[str, dict[tuple[str, int], _Sent]] = {}  # by fight, character and entry
        self._absent: set[str] = set()
        self._revisions: dict[str, int] = {}  # the latest of each rule system in the chain so far
        self._latest: Aftermath | None = None

    def inspect(self, campaign: CampaignRow, upto: int, sending: int = 0) -> CampaignCheck:
        """With the entry that first sent anyone into a fight, it checks only from the fight before that."""
        since = self._lead_up(campaign, sending) if sending else 0
        seq, rolls, earlier, faults = since, 0, list[int](), list[Fault]()
        self._absent.clear()
        self._revisions.clear()
        stored = CampaignTimeline(self._store, campaign.name)
        try:
            chain = CampaignChain(self._store, campaign, since)
            for _, frame in chain.links(upto):
                rolls += check_dice(frame)
                if not self._check_entry(frame, chain.timeline):
                    earlier.append(frame.entry.seq)
                if frame.entry.seq % EVERY == 0:
                    faults += _false_snapshot(stored, frame)
                seq = frame.entry.seq
        except Unsound as unsound:
            faults.insert(0, unsound.in_campaign(campaign.name, seq + 1))
        unchecked = tuple(self._unchecked(rolls, earlier, since))
        return CampaignCheck(campaign.name, seq, tuple(faults[:2]), unchecked)

    def arrivals(self, fight: FightRow) -> tuple[list[Fault], list[Unchecked]]:
        """Of those who do not join a fight unhurt from a sheet.

        One whom no entry here sends is taken on trust, since a fight can be imported without that entry.
        """
        sent, trusted, earlier = self._sent.get(fight.uid, {}), False, set[int]()
        due, wrong = dict(sent), defaultdict[int, list[str]](list)
        for seq, each in newcomers(self._store, fight):
            assert each.origin is not None
            state = ev.State(*(getattr(each, field) for field in ev.State.__struct_fields__))
            source = None if each.origin.character else self._store.fight_with_uid(each.origin.uid)
            if (sending := (each.fighter, each.origin.entry)) in sent:
                member, engine = sent[sending]
                problems = _unlike(member.state, state)
                if not _joins_as_enrolled(member, each):
                    if engine == ENGINE:
                        problems.append("another name or secrecy than the roster's")
                    else:
                        earlier.add(seq)
                due.pop(sending, None)
            elif source and each.origin.entry <= self._store.last(source.id)[0]:
                problems = self._unlike_survivor(source, each, state)
            else:
                problems, trusted = [], True
            if problems:
                wrong[seq].append(f"{each.name}: {', '.join(problems)}.")
        for id, _ in due:
            wrong[1].append(f"{id} was sent from the roster, and does not come from there.")
        problem = "brings in a fighter in a state that nothing explains"
        faults = [Unsound("roster", problem, "\n".join(wrong[n])).at(fight.id, n) for n in sorted(wrong)]
        doubt = "The HP and state that fighters brought from a fight or a roster that this log lacks."
        unchecked = [Unchecked("survivors", doubt)] * trusted
        return faults[:1], unchecked + ([_played_differently(sorted(earlier))] if earlier else [])

    def _lead_up(self, campaign: CampaignRow, sending: int) -> int:
        with past_damage():
            for entry in CampaignTimeline(self._store, campaign.name).line(sending):
                far_enough = entry.seq <= sending - _FEWEST_CHECKED
                if far_enough and any(isinstance(event, ev.SetOut) for event in entry.events):
                    return entry.seq
        return 0

    def _unchecked(self, rolls: int, earlier: list[int], since: int) -> Iterator[Unchecked]:
        for name in sorted(self._absent):
            yield Unchecked("rules_absent", f"What {name} gives back after a fight or a rest.")
        if rolls:
            how = "with real dice, or with no secret committed to beforehand"
            yield Unchecked("between_fights", f"{counted(rolls, 'roll')} made between fights {how}.")
        if earlier:
            yield _played_differently(earlier)
        if since:
            told = "Verifying the whole campaign checks them."
            yield Unchecked(
                "earlier_entries", f"The campaign's first {counted(since, 'entry', 'entries')}. {told}"
            )

    def _check_entry(self, frame: CampaignFrame, timeline: CampaignTimeline) -> bool:
        """Whether it comes out the same under today's rules. Only an earlier release's entry may not."""
        entry, held, same = frame.entry, frame.before.held, True
        is_current = self._is_current(frame)
        for number, event in enumerate(entry.events):
            try:
                if isinstance(event, ev.Settled):
                    self._check_settled(event, entry, number, timeline)
                else:
                    self._check(event, held, entry)
            except _Outcome:
                if is_current:
                    raise
                same = False
            held = held.after(event)
        return same

    def _is_current(self, frame: CampaignFrame) -> bool:
        """Whether today's engine and rules wrote it. It cannot claim earlier rules than the chain has had."""
        held, current = frame.after.held, frame.entry.engine == ENGINE
        for member in (held.party or list(held.members.values()))[:1]:
            who = member.enrolled
            self._revisions[who.rules] = max(
                self._revisions.get(who.rules, 0), who.version, frame.entry.rules
            )
            current = current and self._revisions[who.rules] >= rules_revision(held, self._load)
        return current

    def _check(self, event: ev.CampaignEvent, held: CampaignState, entry: ev.CampaignEntry) -> None:
        match event:
            case ev.Enrolled() if event.character not in held.members:
                if event.place:
                    self._check_taken_from(event.place, event.character, event.state, None)
                else:
                    self._check_recruit(event, held)
            case ev.SetOut() if not any(held.members[id].fight for id in event.characters):
                party = [held.members[id] for id in event.characters]
                if self._store.fight_with_uid(event.fight) is None:
                    raise Unsound("roster", "sends characters into a fight that is gone")
                if any(each.retired or each.state.status == "dead" for each in party):
                    raise Unsound("roster", "sends someone dead or retired into a fight")
                sent = self._sent.setdefault(event.fight, {})
                sent |= {(each.id, entry.seq): _Sent(each, entry.engine) for each in party}
            case ev.Returned(character=id) if held.members[id].fight == event.place.fight:
                self._check_taken_from(event.place, id, event.state, held.members[id].state)
            case ev.DowntimePlayed() if not any(held.members[id].fight for id in event.states):
                self._check_downtime(event, held)
            case ev.Enrolled() | ev.SetOut() | ev.Returned() | ev.DowntimePlayed():
                raise Unsound("roster", "has a character in two places at once")

    def _check_recruit(self, recruit: ev.Enrolled, held: CampaignState) -> None:
        said = recruit.state
        _require_alike(ev.State(said.max_hp, said.max_hp, said.sheet, facts=said.facts), said)
        if rules := self._rules(recruit):
            written = said.sheet | {"name": "any", "side": "any", "hp": said.max_hp}
            lineup.read_sheet(rules, written, "", faults := validation.Faults())
            try:
                faults.refuse()
                due = downtime.stocked(rules, said.max_hp, said.sheet, held)
            except Refusal as refusal:
                raise _refused(refusal) from None
            _require_alike(due, said, _Outcome)

    def _check_downtime(self, event: ev.DowntimePlayed, held: CampaignState) -> None:
        touched, deed = [held.members[id] for id in event.states], event.deed
        if not touched or deed is None:
            raise Unsound("roster", "changes characters for no reason")
        if not (rules := self._rules(touched[0].enrolled)):
            return
        there = held.party if event.word else touched
        dice = downtime.TableDice([face for roll in event.rolls for face in roll.faces])
        try:
            due = downtime.play(rules, downtime.camp(rules, there, held), deed, dice)
        except Refusal as refusal:
            raise _refused(refusal) from None
        for each in there:
            if each.id in due.states and each.id not in event.states:
                raise _Outcome("roster", "leaves out a character whom it concerns", f"{each.name}.")
        for each in touched:
            _require_alike(due.states.get(each.id, each.state), event.states[each.id], _Outcome)
        if [_as_rolled(roll) for roll in due.rolls] != [_as_rolled(roll) for roll in event.rolls]:
            raise _Outcome("rules", "records a roll that the rules do not make")
        if due.remarks != event.remarks:
            raise _Outcome("rules", "records something that the rules do not say")

    def _check_settled(
        self, event: ev.Settled, entry: ev.CampaignEntry, number: int, timeline: CampaignTimeline
    ) -> None:
        careers = timeline.careers(entry.onto or 0)
        careers.note(entry.events[:number])
        member, career = careers.held.members[event.character], careers.of[event.character]
        if event.state and member.fight:
            raise Unsound("roster", "has a character in two places at once")
        if (stay := career.stays.get(event.place.fight)) is None:
            raise Unsound("roster", "settles a fight that the character has not come back from")
        self._check_taken_from(event.place, member.id, event.left, stay.took)
        if event.state and (rules := self._rules(member.enrolled)):
            _require_alike(amended(career, event, rules, self._aftermath), event.state, _Outcome)

    def _check_taken_from(self, place: ev.Bookmark, id: str, state: ev.State, took: ev.State | None) -> None:
        after = self._aftermath(place)
        if after is None or place.hash != after.place.hash or not (took or id in after.combat.fighters):
            raise _unexplained(["the entry that it rests on is gone or rewritten"])
        if took and not after.has_character(id):
            _require_alike(took, state)
            return
        opened = after.combat.opened
        rules = self._rules_called(opened.rules, opened.version)
        due = after.state_of(id, rules)
        without_rules = replace(state, hp=due.hp, max_hp=due.max_hp, sheet=due.sheet)
        _require_alike(without_rules, state)
        if rules:
            _require_alike(due, state, _Outcome)
        elif after.combat.fighters[id].status != "left":
            _require_alike(
                replace(state, status=due.status, facts=_those_kept(due.facts, state.facts)), state
            )

    def _unlike_survivor(self, source: FightRow, joined: FighterJoined, state: ev.State) -> list[str]:
        """One who comes straight from an earlier fight, and not by the roster, leaves conditions behind."""
        assert joined.origin is not None
        after = self._aftermath(ev.Bookmark(source.uid, joined.origin.entry, ""))
        if after is None or (was := after.combat.fighters.get(joined.fighter)) is None:
            return ["the entry that it rests on is gone or rewritten"]
        status = state.status if was.status == "left" else was.status
        facts = _those_kept(was.facts, state.facts)
        return _unlike(ev.State(was.hp, was.max_hp, was.sheet, status, facts), state)

    def _aftermath(self, place: ev.Bookmark) -> Aftermath | None:
        """Worked out afresh, since a stored snapshot is no evidence. A party comes back from one together."""
        if not self._latest or replace(self._latest.place, hash=place.hash) != place:
            self._latest = None
            if (row := self._store.fight_with_uid(place.fight)) and place.entry > 0:
                with past_damage():
                    self._latest = Aftermath(self._store, row, place.entry, OwnSnapshots())
        return self._latest

    def _rules(self, who: ev.Enrolled) -> AnyRules | None:
        return self._rules_called(who.rules, who.version)

    def _rules_called(self, name: str, version: int) -> AnyRules | None:
        with suppress(Refusal):
            if (rules := self._load(name)).plays(version):
                return rules
        self._absent.add(f"version {version} of {name}")
        return None


def newcomers(store: Store, fight: FightRow) -> Iterator[tuple[int, FighterJoined]]:
    """Those who bring a state with them, each with their entry, as far as the chain holds."""
    with past_damage(), suppress(Unsound):
        for _, entry in links(store, fight):
            yield from ((entry.seq, e) for e in entry.events if isinstance(e, FighterJoined) and e.origin)


def _false_snapshot(stored: CampaignTimeline, frame: CampaignFrame) -> Iterator[Fault]:
    """A stored snapshot is no evidence, but one that is well formed and false would mislead."""
    seq = frame.entry.seq
    with past_damage():
        if (kept := stored.nearest(seq)).record.seq == seq and kept != frame.after:
            problem = "has a false snapshot. Emptying the `snapshots` table mends that, and loses nothing"
            yield Unsound("snapshot", problem).in_campaign(stored.name, seq)


def _as_rolled(roll: ev.Rolled) -> tuple[object, ...]:
    return roll.fighter, roll.notation, roll.dice, roll.faces, roll.total


def _joins_as_enrolled(sent: Member, joined: FighterJoined) -> bool:
    who = sent.enrolled
    return (sent.name, who.hidden, who.secret) == (joined.name, joined.hidden, joined.secret)


def _played_differently(entries: list[int]) -> Unchecked:
    return Unchecked(
        "other_revision",
        f"Whether the rules of the time gave {numbered(entries)}, which today's rules play differently. "
        f"To check, use the release of that time, such as {RELEASES[2]}.",
    )


def _unlike(due: ev.State, said: ev.State) -> list[str]:
    return [] if due == said else differences(due, said) or ["other conditions or modifiers"]


def _require_alike(due: ev.State, said: ev.State, fault: type[Unsound] = Unsound) -> None:
    if problems := _unlike(due, said):
        raise _unexplained(problems, fault)


def _unexplained(problems: list[str], fault: type[Unsound] = Unsound) -> Unsound:
    return fault("roster", "leaves a character in a state that nothing explains", f"{', '.join(problems)}.")


def _refused(refusal: Refusal) -> Unsound:
    return _Outcome("rules", "records something that the rules refuse", refusal.message)


def _those_kept(facts: dict[str, Any], kept: dict[str, Any]) -> dict[str, Any]:
    """Only the rules know which facts, and which tallies within one, a fight leaves behind."""
    found = {name: facts.get(name) for name in kept}
    tallies = [name for name in kept if isinstance(kept[name], dict) and isinstance(found[name], dict)]
    return found | {name: {key: facts[name].get(key) for key in kept[name]} for name in tallies}
