"""The streams: of one fight, of a whole campaign, and of every campaign."""

from typing import Annotated

from msgspec import Meta

from roundlog import Refusal
from roundlog.server.calls import Call, HostCall
from roundlog.server.operations import EntryNumber, Operations
from roundlog.server.problems import bad_request
from roundlog.server.streams import MEDIA_TYPE, Feed
from roundlog.server.topics import CampaignTopic, ChangesTopic, FightTopic, HostTopic, Topic

routes = Operations()

_STREAM = {"media_type": MEDIA_TYPE, "headers": {"Last-Event-ID": "The last id seen. It overrides `after`."}}
_LONGEST_ID = 15

Cursor = Annotated[str, Meta(pattern=rf"^(now|[0-9]{{1,{_LONGEST_ID}}})$")]
Hash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]


@routes.add("GET", "/v1/fights/{id}/stream", **_STREAM)
def follow_fight(call: Call, after: EntryNumber = 0, hash: Hash | None = None) -> Feed:
    """Server-sent events: each has an entry's number as its id, and a `StreamEntry` as its data."""
    if hash and after:
        _check_unchanged(call, after, hash)
    return _feed(call, FightTopic(call.log, call.fight), after)


@routes.add("GET", "/v1/fights/{id}/changes", **_STREAM)
def follow_changes(call: Call, after: EntryNumber = 0) -> Feed:
    """Server-sent events, each an `Update`: the whole status and story, and then only what changes."""
    return _feed(call, ChangesTopic(call.log, call.fight), after)


@routes.add("GET", "/v1/campaign/stream", **_STREAM)
def follow_campaign(call: Call, after: Cursor = "0") -> Feed:
    """Server-sent events: each a fight's `CampaignEntry` or an `Act`. `after=now` leaves out the past."""
    return _feed(call, CampaignTopic(call.log, call.campaign), after)


@routes.add("GET", "/v1/campaigns/stream", who="host", **_STREAM)
def follow_moves(call: HostCall, after: Cursor = "0") -> Feed:
    """Server-sent events: a `Move` for each fight that moves. `after=now` leaves out the past."""
    return _feed(call, HostTopic(call.log), after)


def _check_unchanged(call: Call, seq: int, hash: str) -> None:
    """Play after a restore uses the lost entries' numbers again, so only a hash tells them apart."""
    entry = next(call.fight.entries(seq - 1, viewer=call.seat), None)
    if entry is None or entry.hash != hash:
        hint = "If the log was restored from a backup, read it again from 0."
        raise Refusal("no_such_entry", f"This fight has no entry {seq} with that hash.", hint)


def _feed(call: Call | HostCall, topic: Topic, after: int | str) -> Feed:
    seen = call.request.headers.get("last-event-id")
    if seen and not (seen.isascii() and seen.isdecimal() and len(seen) <= _LONGEST_ID):
        raise bad_request("Last-Event-ID is not an id of this stream", "Send the last id seen.")
    latest, after = topic.latest(), seen or after
    if (place := latest if after == "now" else int(after)) > latest:
        hint = f"The latest is {latest}. If the log was restored from a backup, read it again from 0."
        raise Refusal("no_such_entry", f"This stream has no event {place}.", hint)
    if seen and topic.is_stale(seen):
        hint = "A restore from a backup has lost it. Drop what you have, and read the stream again from 0."
        raise Refusal("no_such_entry", f"This stream no longer has the event {seen}.", hint)
    topic.check(place)
    return Feed(call.key, call.booking if isinstance(call, Call) else None, topic, place, latest)
