"""Reading a campaign's chain, and finding things in what it holds."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import msgspec

from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.events import campaign as ev
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import Store
from roundlog.projections.campaign.state import CampaignMoment, CampaignState, Member

ADD_SOME = "The roster is empty. Fill it with `roundlog party add FILE --rules NAME`."

_latest: WeakKeyDictionary[Store, dict[str, CampaignMoment]] = WeakKeyDictionary()


def campaign_id(store: Store, typed: str) -> str:
    if len(typed) > limits.NAME_LENGTH:
        raise limits.over_limit("That campaign's name", limits.NAME_LENGTH, "characters")
    return store.campaign_called(typed, slug(typed)) or "main"


def latest_moment(store: Store, campaign: str) -> CampaignMoment:
    """The campaign as it now stands, whoever wrote last. Only new entries are read."""
    seq, hash = campaigns.last(store, campaign)
    if not seq:
        return CampaignMoment(campaign)
    known = _latest.setdefault(store, {})
    moment = known.get(campaign)
    if moment is None or moment.hash != hash:
        if moment is None or campaigns.hash_at(store, campaign, moment.seq) != moment.hash:
            moment = beginning(store, campaign)  # what was known may have been rolled back
        for _, _, later in frames(store, moment, seq):
            moment = later
        known[campaign] = moment
    return moment


def beginning(store: Store, campaign: str) -> CampaignMoment:
    return CampaignMoment(campaign, "".join(row.uid for row in campaigns.rows_of(store, campaign)))


def frames(
    store: Store, moment: CampaignMoment, upto: int
) -> Iterator[tuple[CampaignMoment, ev.CampaignEntry, CampaignMoment]]:
    """Each later entry, with the campaign before it and after it."""
    if upto <= moment.seq:
        return
    for row in campaigns.rows(store, moment.name, moment.seq, upto):
        try:
            entry = ev.decode(row.body)
            after = moment.after(entry, row.hash)
        except (msgspec.DecodeError, UnicodeError, RecursionError, TypeError, LookupError) as error:
            raise _damaged(moment, "cannot be read") from error
        if not row.seq == entry.seq == moment.seq + 1:
            raise _damaged(moment, "is missing")
        yield moment, entry, after
        moment = after


def find_member(held: CampaignState, typed: str) -> Member:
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


def _damaged(moment: CampaignMoment, fault: str) -> Refusal:
    message = f"Entry {moment.seq + 1} of the campaign {moment.name} {fault}."
    return Refusal("damaged_log", message, "Run `roundlog verify`. `roundlog export` saves what is sound.")
