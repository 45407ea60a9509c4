"""Which fights a check or an export covers, those that have lost their row included."""

from typing import NamedTuple

from roundlog.core.language.names import did_you_mean, slug
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import FightRow, Store
from roundlog.replay.timeline import Timeline
from roundlog.replay.verify import Fault
from roundlog.replay.verify.findings import past_damage


class Scope(NamedTuple):
    """A fight's id and a campaign's name. None stands for any."""

    fight: str | None
    campaign: str | None

    @classmethod
    def of(cls, fight: str | None, campaign: str | None) -> "Scope":
        return cls(fight and slug(fight), campaign and slug(campaign))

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
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            return [unreadable(refusal.message)]
        return [
            Fault(id, None, "storage", "Its entries are there, but its row in the `fights` table is gone.")
            for id in sorted(str(id) for (id,) in found)
            if self.campaign is None or self.campaign == _campaign_of(store, id)
        ]

    def nothing_there(self, store: Store) -> Refusal:
        if self.fight is not None:
            near = did_you_mean(self.fight, [row.id for row in store.fights(self.campaign)])
            hint = f"{near}`roundlog fights` lists them."
            return Refusal("no_such_fight", f"There is no fight {quoted(self.fight)}.", hint)
        where = "This log" if self.campaign is None else f"The campaign {quoted(self.campaign)}"
        hint = "`roundlog fights` lists fights and their campaigns; `roundlog run FILE` starts one."
        return Refusal("no_such_fight", f"{where} has no fights.", hint)


def unreadable(detail: str) -> Fault:
    return Fault(None, None, "storage", "Part of the database is damaged.", detail)


def _campaign_of(store: Store, fight: str) -> str | None:
    with past_damage():
        events = Timeline(store, fight).entry(1).events
        return next((event.campaign for event in events if isinstance(event, ev.FightOpened)), None)
    return None
