"""Reports: the answers that read a whole fight, or a whole campaign."""

from typing import Literal

from roundlog import Seat, campaign, web
from roundlog.server.calls import Call, Download
from roundlog.server.operations import Operations

routes = Operations()

_SPECTATOR = Seat("players", "spectator")


@routes.add("GET", "/v1/fights/{id}/stats", work="report")
def get_fight_stats(call: Call) -> campaign.Stats:
    """Damage, hits and dice for each fighter."""
    return campaign.stats([call.fight], call.seat)


@routes.add("GET", "/v1/fights/{id}/review", work="report")
def review_fight(call: Call, odds: bool = True) -> web.Review:
    """The replay viewer's data, whose fields change with that viewer. It is quicker without `odds`."""
    return web.review(call.fight, call.seat, odds=odds)


@routes.add("GET", "/v1/fights/{id}/page", work="report", media_type="text/html")
def download_replay(call: Call, view: Literal["own", "players"] = "own") -> Download:
    """The replay viewer as one file, in this seat's view or in the one that all players share."""
    page = web.page(call.fight, call.seat if view == "own" else _SPECTATOR)
    return Download(f"{call.fight.id}.html", iter([page.encode()]))


@routes.add("GET", "/v1/campaign/stats", work="report")
def get_campaign_stats(call: Call) -> campaign.Stats:
    """Damage, hits and dice for each fighter, over all the campaign's fights."""
    return campaign.stats(call.log.fights(call.campaign), call.seat)
