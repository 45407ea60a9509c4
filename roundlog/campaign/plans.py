"""A campaign's fights before and after they are played: prepared, renamed and put away."""

import copy
import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from msgspec import Struct

from roundlog.campaign.acts import Act, CampaignAccess
from roundlog.core.language.names import did_you_mean, key_in, keyword, slug
from roundlog.core.sheets.shapes import plain
from roundlog.events import campaign as ev
from roundlog.events import limits
from roundlog.events.refusal import Refusal, impossible, past_damage, quoted
from roundlog.library.arguments import checks_arguments
from roundlog.library.fight import Fight
from roundlog.loading import FightFile
from roundlog.loading.fight_files import completed, load_lineup
from roundlog.projections.campaign import state
from roundlog.replay.campaign.view import CampaignView


class Plan(Struct, frozen=True):
    """A fight file kept for later. Its party and creatures are as they will stand when it starts."""

    id: str
    """Its name."""
    saved: str
    """When it was kept."""
    file: dict[str, Any]
    """Its fight file."""


@checks_arguments
class Plans(CampaignAccess):
    """Only the GM sees what is prepared."""

    def prepared(self) -> list[Plan]:
        """Those not yet started, oldest first."""
        self._gm_only()
        plans = self._view().held.plans
        return [Plan(id, plan.at, copy.deepcopy(plan.file)) for id, plan in plans.items() if not plan.fight]

    def put_away(self) -> set[str]:
        """The uids of the fights that have been put away, which any seat may ask for."""
        with past_damage():
            return {uid for uid, label in self._view().held.labels.items() if label.put_away}
        return set()

    def in_campaign(self, file: Mapping[str, Any]) -> dict[str, Any]:
        """A fight file's data, moved to this campaign."""
        rest = {key: value for key, value in file.items() if keyword(key) != "campaign"}
        return rest | {"campaign": self.campaign}

    def keep(self, name: str | None, file: FightFile, *, id: str | None = None) -> Act:
        """Check a fight file and keep it, in place of any plan of that name. None makes up a new name.

        A fight with no title is called by its `name`, or else gets a plain one, such as "Fight 3".
        """
        self._gm_only()
        name = None if name is None else _checked_name(name)
        written = self.in_campaign(completed(file))
        load_lineup(written, self._store)
        checked = plain(written)

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            key, called = key_in(checked, "title"), name or _plain_name(view)
            untitled = re.sub(r"^fight-(?=\d+$)", "Fight ", called)  # a made-up name, given back as its id
            return [ev.Planned(slug(called), checked | {key: checked.get(key) or untitled})]

        return self._write(decide, id, "keep", name, checked)

    def drop(self, name: str, *, id: str | None = None) -> Act:
        return self._write(lambda roster: [ev.Planned(_find(roster, name)[0], None)], id, "drop", name)

    def start(self, name: str, *, seed: int | None = None) -> Fight:
        """Start a prepared fight. Asked again, it gives the same fight."""
        self._gm_only()
        id, plan = _find(self._view(), name)
        if row := self._store.fight_with_uid(plan.fight):
            return self._log.fight(row.id)
        key = f"plan {plan.entry}"
        fight = self._log.start(plan.file, seed=seed, id=key, by=self._by, seat=self._sender_seat)
        self._write(lambda _: [ev.Planned(id, {}, fight.uid)], key, fight.uid)
        return fight

    def label(
        self, fight: str, *, title: str | None = None, put_away: bool | None = None, id: str | None = None
    ) -> Act:
        """Rename a fight, or put it away or bring it back. Its id and its entries stay as they are.

        Characters who are still in a fight that is put away come back as they stand there.
        """
        self._gm_only()
        uid = self._log.fight(fight, campaign=self.campaign).uid
        title = None if title is None else _checked_name(title)

        def decide(roster: CampaignView) -> list[ev.CampaignEvent]:
            was = roster.held.labels.get(uid, ev.Labelled(uid))
            label = ev.Labelled(uid, title or was.title, was.put_away if put_away is None else put_away)
            if label == was:
                raise impossible("That changes nothing.", "Give a new title, or put it away.")
            busy = [m.id for m in roster.held.party if put_away and m.fight == uid and roster.is_busy(m)]
            return [*roster.returns(busy, unfinished=True), label]

        return self._write(decide, id, "label", uid, title, put_away)


def _plain_name(view: CampaignView) -> str:
    """Players will see it, so it tells nothing but how many fights have been played or kept."""
    others = view.held.plans
    titles = [str(plan.file.get(key_in(plan.file, "title"))) for plan in others.values() if not plan.fight]
    fights = view.store.fights(view.name)
    taken = {*others, *map(slug, titles), *(fight.id for fight in fights)}
    return next(f"Fight {n}" for n in count(len(fights) + len(titles) + 1) if f"fight-{n}" not in taken)


def _find(roster: CampaignView, name: str) -> tuple[str, state.Plan]:
    plans = roster.held.plans
    for id in (name, slug(name)):
        if id in plans:
            return id, plans[id]
    hint = f"{did_you_mean(name, plans)}Look at the kept fights."
    raise Refusal("no_such_plan", f"No fight called {quoted(name)} is prepared.", hint)


def _checked_name(text: str) -> str:
    if len(text) > limits.NAME_LENGTH:
        raise limits.over_limit("That name", limits.NAME_LENGTH, "characters")
    if not slug(text) or text != text.encode(errors="replace").decode():
        raise Refusal(
            "bad_command", f"{quoted(text)} cannot name a fight.", "Use text with a letter or a digit."
        )
    return " ".join(text.split())
