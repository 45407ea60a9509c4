"""The host's routes: making, listing and erasing campaigns."""

from msgspec import Struct

from roundlog import hosting, limits
from roundlog.server.calls import HostCall
from roundlog.server.operations import JSON, Label, Operations, decoded

routes = Operations()


class NewCampaign(Struct, frozen=True, forbid_unknown_fields=True):
    """A campaign to be made."""

    title: Label
    """Another campaign may have the same one."""
    gm: Label = hosting.FIRST_SEAT
    """The name of its GM's seat."""
    person: Label | None = None
    """The host's own id for that GM."""


class CampaignList(Struct, frozen=True):
    """Every campaign in the log."""

    campaigns: list[hosting.Campaign]
    """The oldest comes first."""


@routes.add(
    "POST", "/v1/campaigns", who="host", work="write", status=201, takes={JSON: (NewCampaign,)}, receipt=True
)
def create_campaign(call: HostCall) -> hosting.Created:
    """Make a campaign, with a seat for its GM."""
    new = decoded(call.body, NewCampaign)
    created = hosting.create_campaign(call.log, new.title, gm=new.gm, person=new.person)
    call.campaign = created.id
    return created


@routes.add("GET", "/v1/campaigns", who="host")
def list_campaigns(call: HostCall) -> CampaignList:
    """Every campaign."""
    return CampaignList(hosting.campaigns(call.log))


class Erased(Struct, frozen=True):
    """What was erased. It names nothing, since the answer is kept for a retry."""

    fights: int
    """How many fights the campaign had."""


@routes.add("DELETE", "/v1/campaigns/{id}", who="host", work="write", receipt=True)
def erase_campaign(call: HostCall) -> Erased:
    """Erase a campaign for good, with its fights, seats and dice secrets. Its streams end."""
    id = call.request.path_params["id"][: 20 * limits.NAME_LENGTH]
    return Erased(hosting.erase_campaign(call.log, id).fights)
