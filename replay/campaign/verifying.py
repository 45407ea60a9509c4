"""A campaign's own chain, and whether it explains every character who enters a fight."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import campaign as ev
from roundlog.events.entry import FORMAT, Row
from roundlog.events.refusal import Refusal, past_damage
from roundlog.events.stores import campaigns
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.vocabulary import FighterJoined
from roundlog.projections.campaign.narration import differences
from roundlog.projections.campaign.state import CampaignMoment, CampaignState
from roundlog.replay.campaign import downtime
from roundlog.replay.campaign.aftermath import Aftermath, amended
from roundlog.replay.snapshots import OwnSnapshots
from roundlog.replay.verify.chain import check_link, check_unambiguous, links
from roundlog.replay.verify.findings import CampaignCheck, Fault, Unchecked, Unsound, counted
from roundlog.replay.verify.rules import LoadRules


def linked(moment: CampaignMoment, row: Row) -> tuple[ev.CampaignEntry, CampaignMoment]:
    """The entry in a row and the campaign after it, if that row is the next link."""
    check_link(row, moment.uid, moment.seq + 1, moment.hash)
    try:
        entry = ev.decode(row.body)
    except (msgspec.DecodeError, UnicodeError, RecursionError, TypeError) as error:
        raise Unsound("chain", "is not a well-formed entry", str(error)) from None
    if ev.encode(entry) != row.body:
        check_unambiguous(row.body)
    if entry.seq != row.seq or not 2 <= entry.format <= FORMAT:
        raise Unsound("chain", "is not a well-formed entry")
    try:
        return entry, moment.after(entry, row.hash)
    except LookupError:
        raise Unsound("roster", "names a character, or an entry to undo, that is not there") from None


def campaign_links(
    store: Store, campaign: CampaignRow, upto: int | None = None
) -> Iterator[tuple[Row, ev.CampaignEntry, CampaignMoment]]:
    """Its entries for as long as the chain holds, each with the campaign before it."""
    moment = CampaignMoment(*campaign)
    try:
        for row in campaigns.rows(store, campaign.name, 0, upto):
            entry, after = linked(moment, row)
            yield row, entry, moment
            moment = after
    except Refusal as refusal:
        if refusal.code != "damaged_log":
            raise
        raise Unsound("storage", "cannot be read from the database", refusal.message) from None
    if not moment.seq:
        raise Unsound("chain", "is missing")


class RosterCheck:
    """`inspect` each campaign that has a chain, then ask about the `arrivals` in each fight."""

    def __init__(self, store: Store, load: LoadRules) -> None:
        self._store = store
        self._load = load
        self._sound: dict[str, bool] = {}  # by campaign's uid
        self._sent: dict[str, dict[tuple[str, int], ev.State]] = {}  # by fight's uid; character and entry
        self._absent: set[str] = set()
        self._latest: Aftermath | None = None

    def inspect(self, campaign: CampaignRow, upto: int) -> CampaignCheck:
        seq, rolls, faults = 0, 0, []
        self._absent.clear()
        try:
            for _, entry, before in campaign_links(self._store, campaign, upto):
                held = before.held
                for event in entry.events:
                    self._check(event, held, entry)
                    held = held.after(event, entry)
                    rolls += len(event.rolls) if isinstance(event, ev.DowntimePlayed) else 0
                seq = entry.seq
        except Unsound as unsound:
            faults.append(unsound.in_campaign(campaign.name, seq + 1))
        self._sound[campaign.uid] = not faults
        doubts = [
            Unchecked("rules_absent", f"What {name} gives back after a fight or a rest.")
            for name in self._absent
        ]
        if rolls:
            doubts.append(Unchecked("between_fights", f"{counted(rolls, 'roll')} made between fights."))
        return CampaignCheck(campaign.name, seq, tuple(faults), tuple(doubts))

    def arrivals(self, fight: FightRow) -> tuple[list[Fault], list[Unchecked]]:
        """Of those who do not join a fight unhurt from a sheet."""
        sent, trusted = self._sent.get(fight.uid, {}), False
        due, wrong = dict(sent), defaultdict[int, list[str]](list)
        for seq, each in newcomers(self._store, fight):
            assert each.origin is not None
            state = ev.State(*(getattr(each, field) for field in ev.State.__struct_fields__))
            if (sending := (each.fighter, each.origin.entry)) in sent:
                problems = _unlike(sent[sending], state)
                due.pop(sending, None)
            elif each.origin.character and self._sound.get(each.origin.uid):
                problems = ["no entry sends them"]
            elif not each.origin.character and (source := self._store.fight_with_uid(each.origin.uid)):
                problems = self._unlike_in(
                    ev.Bookmark(source.uid, each.origin.entry, ""), each.fighter, state
                )
            else:
                problems, trusted = [], True
            if problems:
                wrong[seq].append(f"{each.name}: {', '.join(problems)}.")
        for id, _ in due:
            wrong[1].append(f"{id} was sent from the roster, and does not come from there.")
        problem = "brings in a fighter in a state that nothing explains"
        faults = [
            Unsound("roster", problem, "\n".join(wrong[seq])).at(fight.id, seq) for seq in sorted(wrong)
        ]
        doubt = Unchecked(
            "survivors", "The HP and state that fighters brought from an earlier fight or a roster."
        )
        return faults[:1], [doubt] * trusted

    def _check(self, event: ev.CampaignEvent, held: CampaignState, entry: ev.CampaignEntry) -> None:
        match event:
            case ev.Enrolled(state=state) if event.character not in held.members:
                if event.place:
                    _require_alike(self._unlike_in(event.place, event.character, state))
                else:
                    _require_alike(_unlike(self._fresh(event), state))
            case ev.SetOut() if not any(held.members[id].fight for id in event.characters):
                if self._store.fight_with_uid(event.fight) is None:
                    raise Unsound("roster", "sends characters into a fight that is gone")
                sent = self._sent.setdefault(event.fight, {})
                sent |= {(id, entry.seq): held.members[id].state for id in event.characters}
            case ev.Returned() if held.members[event.character].fight == event.place.fight:
                took = held.members[event.character].state
                _require_alike(self._unlike_in(event.place, event.character, event.state, took))
            case ev.DowntimePlayed() if not any(held.members[id].fight for id in event.states):
                self._check_tended(event, held)
            case ev.Settled() if not (event.state and held.members[event.character].fight):
                self._check_settled(event, held)
            case ev.TakenBack() if len(entry.events) > 1:
                raise Unsound("roster", "does more than undo")
            case ev.Enrolled() | ev.SetOut() | ev.Returned() | ev.DowntimePlayed() | ev.Settled():
                raise Unsound("roster", "has a character in two places at once")

    def _fresh(self, recruit: ev.Enrolled) -> ev.State:
        said = recruit.state
        if said.facts and (rules := self._rules(recruit.rules, recruit.version)):
            try:
                return downtime.stocked(rules, recruit)
            except Refusal as refusal:
                raise Unsound("rules", "records something that the rules refuse", refusal.message) from None
        return ev.State(said.max_hp, said.max_hp, said.sheet, facts=said.facts)

    def _check_tended(self, event: ev.DowntimePlayed, held: CampaignState) -> None:
        touched, deed = [held.members[id] for id in event.states], event.rest or event.word
        if not touched or deed is None:
            raise Unsound("roster", "changes characters for no reason")
        if rules := self._rules(touched[0].enrolled.rules, touched[0].enrolled.version):
            camp = downtime.camp(rules, touched if event.rest else held.party, held.effects)
            try:
                due = downtime.tend(rules, camp, deed, [f for roll in event.rolls for f in roll.faces]).states
            except Refusal as refusal:
                raise Unsound("rules", "records something that the rules refuse", refusal.message) from None
            for member in touched:
                _require_alike(_unlike(due.get(member.id, member.state), event.states[member.id]))

    def _check_settled(self, event: ev.Settled, held: CampaignState) -> None:
        member = held.members[event.character]
        stay = next((stay for stay in member.stays if stay.place.fight == event.place.fight), None)
        if stay is None:
            raise Unsound("roster", "settles a fight that the character has not come back from")
        _require_alike(self._unlike_in(event.place, member.id, event.left, stay.took))
        if event.state and (rules := self._rules(member.enrolled.rules, member.enrolled.version)):
            _require_alike(_unlike(amended(member.state, stay, event.left, rules.fallen), event.state))

    def _unlike_in(
        self, place: ev.Bookmark, id: str, state: ev.State, took: ev.State | None = None
    ) -> list[str]:
        after = self._aftermath(place)
        if (
            after is None
            or place.hash not in ("", after.place.hash)
            or not (took or id in after.combat.fighters)
        ):
            return ["the entry that it rests on is gone or rewritten"]
        if took and not after.has_character(id):
            return _unlike(took, state)
        rules = self._rules(after.combat.opened.rules, after.combat.opened.version)
        due = after.state_of(id, rules)
        if not place.hash:  # a survivor, who leaves conditions behind
            due = replace(due, conditions=(), modifiers=())
        if rules is None:
            status = state.status if after.combat.fighters[id].status == "left" else due.status
            facts = {name: due.facts.get(name) for name in state.facts}
            due = replace(
                due, status=status, facts=facts, conditions=state.conditions, modifiers=state.modifiers
            )
        return _unlike(due, state)

    def _aftermath(self, place: ev.Bookmark) -> Aftermath | None:
        """Worked out afresh, since a stored snapshot is no evidence. A party comes back from one together."""
        if not self._latest or replace(self._latest.place, hash=place.hash) != place:
            self._latest = None
            if (row := self._store.fight_with_uid(place.fight)) and place.entry > 0:
                with past_damage():
                    self._latest = Aftermath(self._store, row, place.entry, OwnSnapshots())
        return self._latest

    def _rules(self, name: str, version: int) -> AnyRules | None:
        with suppress(Refusal):
            if (rules := self._load(name)).version == version:
                return rules
        self._absent.add(f"version {version} of {name}")
        return None


def newcomers(store: Store, fight: FightRow) -> Iterator[tuple[int, FighterJoined]]:
    """Those who bring a state with them, each with their entry, as far as the chain holds."""
    with past_damage(), suppress(Unsound):
        for _, entry in links(store, fight):
            yield from ((entry.seq, e) for e in entry.events if isinstance(e, FighterJoined) and e.origin)


def _unlike(due: ev.State, said: ev.State) -> list[str]:
    return [] if due == said else differences(due, said) or ["other conditions or modifiers"]


def _require_alike(problems: list[str]) -> None:
    if problems:
        raise Unsound(
            "roster", "leaves a character in a state that nothing explains", f"{', '.join(problems)}."
        )
