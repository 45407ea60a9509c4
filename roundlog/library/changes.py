"""What a page needs to keep up with a fight: all of it once, and then only what changes."""

from collections.abc import Sequence
from itertools import takewhile
from operator import is_
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.entry import digest_of
from roundlog.events.stored import doc
from roundlog.library.fight import Fight
from roundlog.library.internals import frames_of, present_of, seat_at
from roundlog.library.patches import Patcher, Step
from roundlog.library.viewers import Viewer
from roundlog.projections.onlooker import Onlooker
from roundlog.projections.sight import Seat, Seen, Sight
from roundlog.projections.status import Offer, Status
from roundlog.projections.story.model import Blow, Notice, Request, Story
from roundlog.replay.timeline import Frame

_WITNESSED = frozenset({ev.Rolled, ev.EpochOpened, ev.DiceCut, ev.SecretRevealed})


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
    recall: Annotated[
        str,
        doc(
            "A fighter's id. Before the patch, give the first prompt the options that this fighter last had "
            "there for a `turn`. A follower that has not been sent those must start afresh."
        ),
    ] = ""
    patch: Annotated[
        tuple[Step, ...],
        doc(
            "Changes to the status, in order. `[path, value]` sets what a list of keys and indexes leads to. "
            "`[path]` deletes a key. `[path, count, items]` splices items into a list at an index."
        ),
    ] = ()
    blows: Annotated[tuple[Blow, ...], doc("Those that are new or changed, or all if it is fresh.")] = ()
    keep: Annotated[int | None, doc("If given, the story is now this many of its ids, and then `order`.")] = (
        None
    )
    order: Annotated[tuple[str, ...], doc("The ids of the blows that follow those kept.")] = ()
    requests: Annotated[tuple[Request, ...], doc("Every open request.")] = ()
    held: Annotated[
        tuple[str, ...], doc("Later blows that a ruling holds until its question is answered.")
    ] = ()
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
        self._seat = seat_at(fight, viewer)
        self._sent: tuple[Status, Story] | None = None
        self._menus: dict[str, tuple[str, tuple[Offer, ...]]] = {}  # by sheet: whose was sent last, and it

    def next(self, after: int = 0) -> Update:
        """What has changed since the last call. Its `links` are of the entries that follow `after`."""
        return Changes.next_of_each([self], after)[0]

    @staticmethod
    def next_of_each(followers: Sequence["Changes"], after: int = 0) -> list[Update]:
        """As `next`, for several followers of one fight, which is read once for them all."""
        fight, seats = followers[0]._fight, [each._seat for each in followers]
        present = present_of(fight, seats)
        links = _links_for_each(fight, seats, after, present[0][1].entry)
        patcher = Patcher()
        return [
            each._update(*now, its, patcher) for each, now, its in zip(followers, present, links, strict=True)
        ]

    def forget_menus(self) -> None:
        """Call it when someone new is to share these updates, who has not been sent the earlier ones."""
        self._menus = {}

    def _recall(self, old: Status, new: Status) -> tuple[str, Status]:
        """A turn's options are most of a status, and are much like those last sent for the same sheet."""
        if not new.prompts or (prompt := new.prompts[0]).purpose != "turn":
            return "", old
        sheet = next(each.sheet for each in new.fighters if each.id == prompt.fighter)
        menus = self._menus
        fighter, options = menus.get(sheet, ("", ()))
        self._menus = {key: each for key, each in menus.items() if each[0] != prompt.fighter}
        self._menus[sheet] = prompt.fighter, prompt.options
        if not (fighter and old.prompts) or old.prompts[0].options is options:
            return "", old
        return fighter, replace(old, prompts=(replace(old.prompts[0], options=options), *old.prompts[1:]))

    def _update(self, status: Status, story: Story, links: tuple[Link, ...], patcher: Patcher) -> Update:
        sent, self._sent = self._sent, (status, story)
        recall, was = self._recall(sent[0] if sent else status, status)
        blows, keep, order = _news(sent[1].blows, story.blows) if sent else (story.blows, None, ())
        return Update(
            entry=story.entry,
            fresh=not sent,
            status=None if sent else status,
            recall=recall,
            patch=tuple(patcher.patch(was, status)),
            blows=blows,
            keep=keep,
            order=order,
            requests=story.requests,
            notice=story.notice,
            undo=story.undo,
            redo=story.redo,
            held=story.held,
            links=links,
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
    seen = () if _WITNESSED.isdisjoint(map(type, entry.events)) else sight.events(entry.events, before)
    events = [event for event in seen if type(event) in _WITNESSED]
    return Link(entry.seq, digest_of(row.body), row.hash, tuple(events))


def _news(
    old: tuple[Blow, ...], new: tuple[Blow, ...]
) -> tuple[tuple[Blow, ...], int | None, tuple[str, ...]]:
    """An update's `blows`, `keep` and `order`. Most of a long story is the very same blows as before."""
    keep = sum(takewhile(bool, map(is_, old, new)))
    earlier = {blow.id: blow for blow in old[keep:]}
    changed = tuple([blow for blow in new[keep:] if earlier.get(blow.id) != blow])
    while keep < min(len(old), len(new)) and old[keep].id == new[keep].id:
        keep += 1
    return changed, None if keep == len(old) == len(new) else keep, tuple([blow.id for blow in new[keep:]])
