"""What a page needs to keep up with a fight: all of it once, and then only what changes."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from roundlog.events import vocabulary as ev
from roundlog.events.entry import digest_of
from roundlog.events.stored import doc
from roundlog.library.fight import Fight, frames_of, present_of
from roundlog.library.viewers import Viewer, seat_in
from roundlog.projections.sight import Onlooker, Seat, Seen, Sight
from roundlog.projections.status import Status
from roundlog.projections.story.model import Blow, Notice, Request, Story
from roundlog.replay.timeline import Frame

Path = tuple[str | int, ...]
Step = tuple[Any, ...]  # a path and its new value, or a path alone to delete what is there

_WITNESSED = (ev.Rolled, ev.EpochOpened, ev.DiceCut, ev.SecretRevealed)
_encode = msgspec.json.Encoder().encode


class Link(Struct, frozen=True):
    """One entry, with as much as it takes to check the chain and the dice."""

    seq: Annotated[int, doc("The entry's number.")]
    digest: Annotated[str, doc("The digest of its stored bytes.")]
    hash: Annotated[str, doc("Its hash in the chain.")]
    events: Annotated[tuple[Seen, ...], doc("Its rolls, commitments, cuts and revealed secrets.")]


class Update(Struct, frozen=True, omit_defaults=True):
    """How a fight's status and story differ from the last that were sent. Absent fields are empty."""

    entry: Annotated[int, doc("The number of the latest entry that this takes in.")]
    fresh: Annotated[bool, doc("Whether it holds everything, and replaces all that was sent before.")] = False
    status: Annotated[Status | None, doc("The whole status, if it is fresh.")] = None
    patch: Annotated[
        tuple[Step, ...],
        doc(
            "Changes to the status, in order. `[path, value]` sets what a list of keys and indexes leads to. "
            "`[path]` deletes a key, or cuts a list short at an index."
        ),
    ] = ()
    blows: Annotated[tuple[Blow, ...], doc("Those that are new or changed, or all if it is fresh.")] = ()
    keep: Annotated[int | None, doc("If given, the story is now this many of its ids, and then `order`.")] = (
        None
    )
    order: Annotated[tuple[str, ...], doc("The ids of the blows that follow those kept.")] = ()
    requests: Annotated[tuple[Request, ...], doc("Every open request.")] = ()
    notice: Annotated[Notice | None, doc("The latest undo, redo or ruling, until play moves on.")] = None
    undo: Annotated[str, doc("What an undo would take back.")] = ""
    redo: Annotated[str, doc("What a redo would bring back.")] = ""
    links: Annotated[tuple[Link, ...], doc("Each entry since `after`, for anyone but a GM to witness.")] = ()


class Changes:
    """Follows one fight for one viewer. Only one thread may use it at a time.

    changes = roundlog.Changes(fight, "Mara")
    first = changes.next()  # the whole status and story
    later = changes.next(first.entry)  # only what has changed since
    """

    def __init__(self, fight: Fight, viewer: Viewer = None) -> None:
        self._fight = fight
        self._seat = seat_in(fight.campaign, viewer)
        self._sent: tuple[Status, Story] | None = None

    def next(self, after: int = 0) -> Update:
        """What has changed since the last call. Its `links` are of the entries that follow `after`."""
        return Changes.next_of_each([self], after)[0]

    @staticmethod
    def next_of_each(followers: Sequence["Changes"], after: int = 0) -> list[Update]:
        """As `next`, for several followers of one fight, which is read once for them all."""
        fight, seats = followers[0]._fight, [each._seat for each in followers]
        present = present_of(fight, seats)
        links = _links_for_each(fight, seats, after, present[0][1].entry)
        return [each._update(*now, its) for each, now, its in zip(followers, present, links, strict=True)]

    def _update(self, status: Status, story: Story, links: tuple[Link, ...]) -> Update:
        sent, self._sent = self._sent, (status, story)
        always: dict[str, Any] = {"requests": story.requests, "notice": story.notice, "links": links}
        always |= {"undo": story.undo, "redo": story.redo}
        if sent is None:
            return Update(story.entry, True, status, blows=story.blows, **always)
        old_status, old_story = sent
        keep, old = _shared_start(old_story, story), {blow.id: blow for blow in old_story.blows}
        return Update(
            entry=story.entry,
            patch=tuple(_patch(old_status, status, ())),
            blows=tuple([b for b in story.blows if (was := old.get(b.id)) is not b and was != b]),
            keep=None if keep == len(old) == len(story.blows) else keep,
            order=tuple([blow.id for blow in story.blows[keep:]]),
            **always,
        )


def _links_for_each(fight: Fight, seats: Sequence[Seat], after: int, upto: int) -> list[tuple[Link, ...]]:
    """A GM has none. Most entries look the same to every player, and are then linked once."""
    links: dict[Seat, list[Link]] = {seat: [] for seat in seats if seat.role != "gm"}
    for frame in frames_of(fight, after, upto) if links else ():
        shared = _link(frame, onlooker := Onlooker(frame.after.combat))
        for seat, so_far in links.items():
            so_far.append(
                shared if onlooker.stands_for(seat) else _link(frame, Sight(seat, frame.after.combat))
            )
    return [tuple(links.get(seat, ())) for seat in seats]


def _link(frame: Frame, sight: Sight) -> Link:
    row, entry, before, _ = frame
    events = [event for event in sight.events(entry.events, before) if isinstance(event, _WITNESSED)]
    return Link(entry.seq, digest_of(row.body), row.hash, tuple(events))


def _shared_start(old: Story, new: Story) -> int:
    pairs = enumerate(zip(old.blows, new.blows, strict=False))
    return next((n for n, (was, now) in pairs if was.id != now.id), min(len(old.blows), len(new.blows)))


def _patch(old: Any, new: Any, path: Path) -> list[Step]:
    """The steps from one value to another, or one step for the whole if that is shorter."""
    if old is new or old == new:
        return []
    if isinstance(new, Struct) and type(old) is type(new):
        steps = _patch_keys(_as_sent(old), _as_sent(new), path)
    elif isinstance(old, dict) and isinstance(new, dict):
        steps = _patch_keys(old, new, path)
    elif isinstance(old, tuple) and isinstance(new, tuple):
        steps = [
            step for n, pair in enumerate(zip(old, new, strict=False)) for step in _patch(*pair, (*path, n))
        ]
        steps += [((*path, n), new[n]) for n in range(len(old), len(new))]
        steps += [((*path, len(new)),)] if len(new) < len(old) else []
    else:
        return [(path, new)]
    is_shorter_whole = path and len(steps) > 1 and len(_encode((path, new))) < len(_encode(steps))
    return [(path, new)] if is_shorter_whole else steps


def _patch_keys(old: dict[str, Any], new: dict[str, Any], path: Path) -> list[Step]:
    steps: list[Step] = [((*path, key),) for key in old if key not in new]
    for key, value in new.items():
        if key not in old:
            steps.append(((*path, key), value))
        elif (was := old[key]) is not value and was != value:
            steps += _patch(was, value, (*path, key))
    return steps


def _as_sent(struct: Struct) -> dict[str, Any]:
    """Its fields under the keys that JSON has, which leaves some defaults out."""
    if struct.__struct_config__.omit_defaults:
        sent: dict[str, Any] = msgspec.to_builtins(struct)
        return sent
    return msgspec.structs.asdict(struct)
