"""Finding a campaign, or one of its characters, by what was typed."""

from roundlog.core.language.names import did_you_mean, listed, slug
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import Store
from roundlog.projections.campaign.state import CampaignState, Member

ADD_SOME = "The roster is empty. Add characters to the party first."


def campaign_id(store: Store, typed: str) -> str:
    if len(typed) > limits.NAME_LENGTH:
        raise limits.over_limit("That campaign's name", limits.NAME_LENGTH, "characters")
    return store.campaign_called(typed, slug(typed)) or "main"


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
