"""The one path by which anything reaches a campaign's own chain, and taking characters into a fight."""

import secrets
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from roundlog.core.language.names import slug
from roundlog.events import campaign as ev
from roundlog.events.commands import Join, Redo, Undo
from roundlog.events.entry import FORMAT
from roundlog.events.refusal import Refusal, impossible, past_damage, quoted
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.vocabulary import AnyEvent, FighterJoined, Origin
from roundlog.library.senders import Sender
from roundlog.loading import systems
from roundlog.projections.campaign.state import CampaignMoment
from roundlog.replay.campaign.aftermath import Aftermath, arriving
from roundlog.replay.campaign.chain import beginning, frames, latest_moment
from roundlog.replay.campaign.view import CampaignView, as_written
from roundlog.replay.situation import Draft

Decide = Callable[[CampaignView], Sequence[ev.CampaignEvent]]


def write(
    store: Store, campaign: str, sender: Sender, decide: Decide
) -> tuple[CampaignMoment, ev.CampaignEntry]:
    """The entry, and the campaign before it. A retry gives the first entry again."""
    with store.writing(None):
        roster = CampaignView(store, campaign, systems.load)
        moment = roster.moment
        for who, id, seq in moment.sent:
            if (who, id) == (sender.key, sender.id):
                moment, first = next(
                    s[:2] for s in frames(store, beginning(store, campaign), seq) if s[1].seq == seq
                )
                sender.check_retry(first.request)
                return moment, first
        entry = ev.CampaignEntry(
            seq=moment.seq + 1,
            at=datetime.now(UTC).isoformat(timespec="milliseconds"),
            by=sender.by,
            format=FORMAT,
            events=tuple(decide(roster)),
            nonce=secrets.token_hex(16),
            via=sender.via,
            id=sender.id,
            request=sender.request,
        )
        if not moment.uid:
            moment = replace(moment, uid=secrets.token_hex(16))
            campaigns.add(store, campaigns.CampaignRow(campaign, moment.uid))
        campaigns.append(store, campaign, ev.row_for(entry, moment.uid, moment.hash))
    return moment, entry


def label_of(store: Store, fight: FightRow) -> ev.Labelled:
    """Damage to the campaign's chain must not hide its fights."""
    with past_damage():
        return latest_moment(store, fight.campaign).held.labels.get(fight.uid) or ev.Labelled(fight.uid)
    return ev.Labelled(fight.uid)


def check_namesakes(store: Store, fight: FightRow, events: Iterable[AnyEvent], there: Container[str]) -> None:
    """A character's player plays whoever has their id, and sees all of them.

    A plain sheet of the same name may well be the character. One that is veiled, is on another side, or
    has a name that the character has left behind, is someone else. A ruling may join again those `there`.
    """
    newcomers = [each for each in events if type(each) is FighterJoined and each.fighter not in there]
    if not newcomers:
        return
    with past_damage():
        members = latest_moment(store, fight.campaign).held.members
        for each in newcomers:
            if each.origin or each.fighter not in members:
                continue
            name, side = members[each.fighter].name, members[each.fighter].enrolled.side
            if each.hidden or each.secret or (slug(name), slug(side)) != (slug(each.name), slug(each.side)):
                message = (
                    f"{quoted(each.name)} would be taken for the party's {name}, and shown to their player."
                )
                hint = "Choose another name, or bring the character from the roster."
                raise Refusal("name_taken", message, hint)


def check_brought_back(store: Store, fight: FightRow, draft: Draft) -> None:
    """Once the roster has taken back someone whose joining was undone, that joining is out of date."""
    if not isinstance(draft.command, Undo | Redo):
        return
    for each in draft.after.fighters.values():
        was = draft.before.fighters.get(each.id)
        if not (each.origin and each.origin.character) or (was and was.origin == each.origin):
            continue
        if _has_moved_on(store, fight, each.origin):
            message = (
                f"{each.name} has moved on since their joining was undone, so it cannot be brought back."
            )
            raise impossible(message, f"Bring them in as they now stand with `gm: join {each.id}`.")


def _has_moved_on(store: Store, fight: FightRow, joining: Origin) -> bool:
    """Whether they came back without having joined, or have since set out for this fight in another state."""
    id, now = joining.character, latest_moment(store, fight.campaign)
    if (member := now.held.members.get(id)) is None:
        return False
    stay = next((stay for stay in member.stays if stay.place.fight == fight.uid), None)
    if stay and not Aftermath(store, fight, stay.place.entry).has_character(id):
        return True
    if joining.uid != now.uid or not 0 < joining.entry <= now.seq:  # the fight came without that chain
        return False
    *_, (_, _, then) = frames(store, beginning(store, fight.campaign), joining.entry)
    return then.held.members[id].state != (stay.took if stay else member.state)


def sent_in(store: Store, fight: FightRow, join: Join, sender: Sender) -> Join:
    """`set_out`, for those who join in mid-fight."""
    fighters, roster = (
        msgspec.convert(join.characters, list[FighterJoined]),
        CampaignView(store, fight.campaign, systems.load),
    )
    if any(
        each.fight == fight.uid and roster.is_out(each) for each in roster.named(f.fighter for f in fighters)
    ):
        return join  # for the referee to refuse
    return replace(join, characters=tuple(map(as_written, set_out(store, fight, fighters, sender))))


def set_out(
    store: Store, fight: FightRow, fighters: Sequence[FighterJoined], sender: Sender
) -> tuple[FighterJoined, ...]:
    """Record that the characters among these have gone into a fight, and give them as they now stand."""
    ids = tuple(each.fighter for each in fighters if each.origin and each.origin.character)
    if not ids:
        return tuple(fighters)
    moment, entry = write(
        store,
        fight.campaign,
        sender._replace(id="", request=""),
        lambda roster: [*roster.returns(ids), ev.SetOut(fight.uid, ids)],
    )
    members = moment.after(entry, "").held.members
    return tuple(
        arriving(
            replace(each, origin=Origin("", entry.seq, moment.uid, each.fighter)), members[each.fighter].state
        )
        if each.fighter in ids
        else each
        for each in fighters
    )
