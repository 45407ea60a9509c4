"""The one path by which anything reaches a campaign's own chain, and taking characters into a fight."""

from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from roundlog.events import campaign as ev
from roundlog.events.commands import Join, Redo, Undo
from roundlog.events.entry import ENGINE, row_for
from roundlog.events.refusal import impossible, past_damage
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.vocabulary import FighterJoined, Origin
from roundlog.library.senders import Sender
from roundlog.loading import systems
from roundlog.replay.campaign.aftermath import Aftermath, arriving
from roundlog.replay.campaign.timeline import CampaignFrame, CampaignTimeline, held_by
from roundlog.replay.campaign.view import CampaignView, as_written, rules_revision
from roundlog.replay.situation import Draft

Decide = Callable[[CampaignView], Sequence[ev.CampaignEvent]]


def write(store: Store, campaign: str, sender: Sender, decide: Decide) -> CampaignFrame:
    """The change's entry: a new one, or the first one again if this is a retry."""
    with store.writing(None):
        view = CampaignView(store, campaign, systems.load)
        timeline, moment = view.timeline, view.moment
        if sender.id and (seq := campaigns.sent(store, campaign, sender.key, sender.id)):
            first = next(timeline.frames(timeline.at(seq - 1), seq))
            if first.entry.engine == ENGINE:  # another release made its digest of other things
                sender.check_retry(first.entry.request)
            return first
        events = decide(view)
        onto, back = ev.position(events, moment.record.head)
        entry = ev.CampaignEntry(
            **sender.stamp(moment.record.seq + 1), events=view.dice.around(events), onto=onto, back=back
        )
        entry = replace(entry, rules=rules_revision(view.held.following(entry), systems.load))
        row = row_for(entry, campaigns.begin(store, campaign), moment.hash)
        frame = timeline.advance(moment, row, entry)
        campaigns.append(store, campaign, row, entry)
        timeline.keep_snapshots()
    return frame


def label_of(store: Store, fight: FightRow) -> ev.Labelled:
    """Damage to the campaign's chain must not hide its fights."""
    with past_damage():
        return held_by(store, fight.campaign).labels.get(fight.uid) or ev.Labelled(fight.uid)
    return ev.Labelled(fight.uid)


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
    id, timeline = joining.character, CampaignTimeline(store, fight.campaign)
    record, held, _ = timeline.latest()
    if (member := held.members.get(id)) is None:
        return False
    stay = timeline.careers(record.head).of[id].stays.get(fight.uid)
    if stay and not Aftermath(store, fight, stay.place.entry).has_character(id):
        return True
    if joining.uid != campaigns.uid_of(store, fight.campaign) or not 0 < joining.entry <= record.seq:
        return False  # the fight came without that entry
    then = timeline.at(joining.entry).held.members.get(id)
    return then is not None and then.state != (stay.took if stay else member.state)


def sent_in(store: Store, fight: FightRow, join: Join, sender: Sender) -> Join:
    """`set_out`, for those who join in mid-fight."""
    fighters = msgspec.convert(join.characters, list[FighterJoined])
    view = CampaignView(store, fight.campaign, systems.load)
    if any(each.fight == fight.uid and view.is_out(each) for each in view.named(f.fighter for f in fighters)):
        return join  # for the referee to refuse
    return replace(join, characters=tuple(map(as_written, set_out(store, fight, fighters, sender))))


def set_out(
    store: Store, fight: FightRow, fighters: Sequence[FighterJoined], sender: Sender
) -> tuple[FighterJoined, ...]:
    """Record that the characters among these have gone into a fight, and give them as they now stand."""
    ids = tuple(each.fighter for each in fighters if each.origin and each.origin.character)
    if not ids:
        return tuple(fighters)
    entry, _, after = write(
        store,
        fight.campaign,
        sender._replace(id="", request=""),
        lambda view: [*view.returns(ids), ev.SetOut(fight.uid, ids)],
    )
    uid = campaigns.uid_of(store, fight.campaign)

    def sent(fighter: FighterJoined) -> FighterJoined:
        member = after.held.members[fighter.fighter]
        who, origin = member.enrolled, Origin("", entry.seq, uid, member.id)
        fighter = replace(fighter, origin=origin, name=member.name, hidden=who.hidden, secret=who.secret)
        return arriving(fighter, member.state)

    return tuple(sent(each) if each.fighter in ids else each for each in fighters)
