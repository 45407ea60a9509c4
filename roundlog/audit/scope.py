"""Which fights a check or an export covers, those that have lost their row included."""

from typing import NamedTuple

from roundlog.core.language.names import did_you_mean, slug
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, past_damage, quoted
from roundlog.events.stores import campaigns
from roundlog.events.stores.campaigns import CampaignRow
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library import fight_ids
from roundlog.replay.timeline import Timeline
from roundlog.replay.verify import Fault


class Scope(NamedTuple):
    """A fight's id and a campaign's name. None stands for any."""

    fight: str | None
    campaign: str | None

    @classmethod
    def of(cls, store: Store, fight: str | None, campaign: str | None) -> "Scope":
        campaign = campaign and store.campaign_called(campaign, slug(campaign))
        return cls(fight and _id_of(store, fight, campaign), campaign)

    def chains(self, store: Store) -> tuple[list[FightRow], dict[CampaignRow, int]]:
        """The fights, and the length of each campaign's own chain, as of one moment: they name each other."""
        while True:
            lengths, fights = self._lengths(store), self.rows(store)
            if lengths == self._lengths(store):
                return fights, lengths

    def _lengths(self, store: Store) -> dict[CampaignRow, int]:
        rows = campaigns.rows_of(store, self.campaign) if self.fight is None else []
        return {row: campaigns.last(store, row.name)[0] for row in rows}

    def rows(self, store: Store) -> list[FightRow]:
        if self.fight is None:
            return store.fights(self.campaign)
        row = store.fight(self.fight)
        return [row] if row and self.campaign in (None, row.campaign) else []

    def orphans(self, store: Store) -> list[Fault]:
        """A fault for each fight that has entries but no row, and so no uid to check them with."""
        which, values = ("", ()) if self.fight is None else ("WHERE fight = ?", (self.fight,))
        filed = f"SELECT DISTINCT fight FROM entries {which}"
        try:
            found = store.execute(f"{filed} EXCEPT SELECT id FROM fights", values)
            nameless = campaigns.orphans(store) if self.fight is None else []
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            return [unreadable(refusal.message)]
        return [
            Fault(id, None, "storage", "Its entries are there, but its row in the `fights` table is gone.")
            for id in sorted(str(id) for (id,) in found)
            if self.campaign is None or self.campaign == _campaign_of(store, id)
        ] + [
            Fault(
                None, None, "storage", f"The campaign {name} has lost its row in `campaigns`.", campaign=name
            )
            for name in nameless
            if self.campaign in (None, name)
        ]

    def nothing_there(self, store: Store) -> Refusal:
        if self.fight is not None:
            near = did_you_mean(self.fight, [row.id for row in store.fights(self.campaign)])
            hint = f"{near}List the fights for their ids."
            return Refusal("no_such_fight", f"There is no fight {quoted(self.fight)}.", hint)
        where = "This log" if self.campaign is None else f"The campaign {quoted(self.campaign)}"
        hint = "List the fights and their campaigns, or start one."
        return Refusal("no_such_fight", f"{where} has no fights.", hint)


def unreadable(detail: str) -> Fault:
    return Fault(None, None, "storage", "Part of the database is damaged.", detail)


def _id_of(store: Store, typed: str, campaign: str | None) -> str:
    """As `Log.fight` finds it. A fight that has lost its row keeps the id that was typed."""
    with past_damage():
        if campaign:
            row = fight_ids.fight_in(store, campaign, typed)
        else:
            row = fight_ids.fight_anywhere(store, typed)
        if row:
            return row.id
    return slug(typed)


def _campaign_of(store: Store, fight: str) -> str | None:
    with past_damage():
        events = Timeline(store, fight).entry(1).events
        return next((event.campaign for event in events if isinstance(event, ev.FightOpened)), None)
    return None
