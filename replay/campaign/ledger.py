"""Reading a campaign's chain, and finding things in what it holds."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import msgspec

from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.events import campaign as ev
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import Store
from roundlog.projections.holdings import Holdings, Ledger, Member

_latest: WeakKeyDictionary[Store, dict[str, Ledger]] = WeakKeyDictionary()


def ledger_of(store: Store, campaign: str) -> Ledger:
    """The campaign as it now stands, whoever wrote last. Only new entries are read."""
    seq, hash = campaigns.last(store, campaign)
    if not seq:
        return Ledger(campaign)
    known = _latest.setdefault(store, {})
    ledger = known.get(campaign)
    if ledger is None or ledger.hash != hash:
        if ledger is None or campaigns.hash_at(store, campaign, ledger.seq) != ledger.hash:
            ledger = beginning(store, campaign)  # what was known may have been rolled back
        for _, _, later in steps(store, ledger, seq):
            ledger = later
        known[campaign] = ledger
    return ledger


def beginning(store: Store, campaign: str) -> Ledger:
    return Ledger(campaign, "".join(row.uid for row in campaigns.rows_of(store, campaign)))


def steps(store: Store, ledger: Ledger, upto: int) -> Iterator[tuple[Ledger, ev.CampaignEntry, Ledger]]:
    """Each later entry, with the campaign before it and after it."""
    if upto <= ledger.seq:
        return
    for row in campaigns.rows(store, ledger.name, ledger.seq, upto):
        try:
            entry = ev.decode(row.body)
            after = ledger.after(entry, row.hash)
        except (msgspec.DecodeError, UnicodeError, RecursionError, TypeError, LookupError) as error:
            raise _damaged(ledger, "cannot be read") from error
        if not row.seq == entry.seq == ledger.seq + 1:
            raise _damaged(ledger, "is missing")
        yield ledger, entry, after
        ledger = after


def find_member(held: Holdings, typed: str) -> Member:
    """By id, by name, or by the start of just one name."""
    members, wanted = held.members.values(), slug(typed)
    fitting = (
        [member for member in members if member.id == typed]
        or [member for member in members if wanted in (member.id, slug(member.name))]
        or [member for member in held.party if wanted and slug(member.name).startswith(wanted)]
    )
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        message = f"{quoted(typed)} could be {listed(member.name for member in fitting)}."
        raise Refusal("ambiguous_name", message, "Give more of the name.")
    names = [member.name for member in held.party]
    hint = f"{did_you_mean(typed, names)}The party is {listed(names, 'and')}." if names else ADD_SOME
    raise Refusal("no_such_character", f"Nobody on the roster is called {quoted(typed)}.", hint)


ADD_SOME = "The roster is empty. Fill it with `roundlog party add FILE --rules NAME`."


def _damaged(ledger: Ledger, fault: str) -> Refusal:
    message = f"Entry {ledger.seq + 1} of the campaign {ledger.name} {fault}."
    return Refusal("damaged_log", message, "Run `roundlog verify`. `roundlog export` saves what is sound.")
