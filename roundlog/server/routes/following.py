"""The streams: of one fight, and of a whole campaign."""

from typing import Annotated

import msgspec
from msgspec import Meta

from roundlog import Refusal
from roundlog.server.batches import Topic, behind
from roundlog.server.calls import Call
from roundlog.server.operations import EntryNumber, Operations
from roundlog.server.problems import bad_request
from roundlog.server.streams import MEDIA_TYPE, Feed

routes = Operations()

_RESUMING = {"Last-Event-ID": "The last id seen. It overrides `after`."}

Place = Annotated[str, Meta(pattern=r"^(now|[0-9]{1,15}(\.[0-9]{1,15})*)$")]


@routes.add("GET", "/v1/fights/{id}/stream", media_type=MEDIA_TYPE, headers=_RESUMING)
def follow_fight(call: Call, after: EntryNumber = 0) -> Feed:
    """Server-sent events: each has an entry's number as its id, and a `StreamEntry` as its data."""
    topic = Topic(call.log, call.campaign, call.fight)
    lengths, after = topic.lengths(), int(_last_seen(call, EntryNumber) or after)
    if after > (latest := lengths[call.fight.id]):
        hint = f"The latest is {latest}. If the log was restored from a backup, read it again from 0."
        raise Refusal("no_such_entry", f"There is no entry {after}.", hint)
    return Feed(call, topic, {call.fight.id: after}, lengths)


@routes.add("GET", "/v1/campaign/stream", media_type=MEDIA_TYPE, headers=_RESUMING)
def follow_campaign(call: Call, after: Place = "0") -> Feed:
    """Server-sent events: each a fight's `CampaignEntry` or an `Act`. `after=now` leaves out the past."""
    topic = Topic(call.log, call.campaign)
    lengths, after = topic.lengths(), _last_seen(call, Place) or after
    if after == "now":
        return Feed(call, topic, dict(lengths), lengths)
    seen = list(map(int, after.split(".")))
    places = dict(zip(lengths, seen, strict=False))
    if any(seen[len(lengths) :]) or behind(lengths, places):
        hint = "If the log was restored from a backup, read it again from 0."
        raise Refusal("no_such_entry", "That id is past the end of this campaign.", hint)
    return Feed(call, topic, places, lengths)


def _last_seen(call: Call, shape: object) -> str:
    seen = call.request.headers.get("last-event-id", "")
    try:
        return seen and str(msgspec.convert(seen, shape, strict=False))
    except msgspec.ValidationError:
        raise bad_request("Last-Event-ID is not an id of this stream", "Send the last id seen.") from None
