"""Reports: the answers that read a whole fight, or a whole campaign."""

from typing import Literal

from roundlog import Refusal, Seat, audit, campaign, odds, web
from roundlog.server.calls import Call, Download
from roundlog.server.operations import Operations

routes = Operations()

_SPECTATOR = Seat("players", "spectator")
_JSON_LINES = "application/jsonl"


@routes.add("GET", "/v1/fights/{id}/stats", work="report")
def get_fight_stats(call: Call) -> campaign.Stats:
    """Damage, hits and dice for each fighter."""
    return campaign.stats([call.fight], call.seat)


@routes.add("GET", "/v1/fights/{id}/review", work="report")
async def review_fight(call: Call, odds: bool = True, checks: bool = True) -> web.Review:
    """The replay viewer's data, whose fields change with it. It is quicker without `odds` and `checks`."""
    found = odds and await _odds_if_any(call, call.seat)
    return await call.reports.read(
        call.campaign, lambda: web.review(call.fight, call.seat, odds=found, checks=checks)
    )


@routes.add("GET", "/v1/fights/{id}/page", work="report", media_type="text/html")
async def download_replay(call: Call, view: Literal["own", "players"] = "own") -> Download:
    """The replay viewer as one file, in this seat's view or in the one that all players share."""
    seat = call.seat if view == "own" else _SPECTATOR
    found = await _odds_if_any(call, seat)
    page = await call.reports.read(call.campaign, lambda: web.page(call.fight, seat, odds=found).encode())
    return Download(f"{call.fight.id}.html", iter([page]))


@routes.add("GET", "/v1/fights/{id}/turning-points", work="report")
async def find_turning_points(call: Call, wait: bool = True) -> odds.TurningPoints:
    """Each side's chance at each blow, and what swung it. Players get it once the fight is over.

    Without `wait`, they come as they stand after half a second: ask again until they are `settled`.
    """
    return await call.reports.odds(call.fight, call.seat, None if wait else 0.5)


async def _odds_if_any(call: Call, seat: Seat) -> odds.TurningPoints | Literal[False]:
    """Only these are kept: the rest of a review holds a verification, which must be of the log as it is."""
    try:
        return await call.reports.odds(call.fight, seat)
    except Refusal:
        return False


@routes.add("GET", "/v1/fights/{id}/verify", work="report")
def verify_fight(call: Call) -> audit.Verification:
    """Check the chain, the dice and the rules. Only a GM is told a fault's `detail`."""
    found = audit.verify(call.log, fight=call.fight.id, campaign=call.campaign)
    return found if call.seat.role == "gm" else found.for_players()


@routes.add("GET", "/v1/fights/{id}/audit", work="report")
def audit_fight(call: Call) -> audit.Report:
    """Everything that was taken back, ruled on or done by the GM's word."""
    return audit.report([call.fight], call.seat)


@routes.add("GET", "/v1/fights/{id}/export", who="gm", work="report", media_type=_JSON_LINES)
def export_fight(call: Call) -> Download:
    """The fight as a file for `roundlog import`. It shows all that is hidden."""
    return Download(f"{call.fight.id}.jsonl", audit.export(call.log, fight=call.fight.id))


@routes.add("GET", "/v1/campaign/export", who="gm", work="report", media_type=_JSON_LINES)
def export_campaign(call: Call) -> Download:
    """All the campaign's fights as a file for `roundlog import`. It shows all that is hidden."""
    return Download(f"{call.campaign}.jsonl", audit.export(call.log, campaign=call.campaign))


@routes.add("GET", "/v1/campaign/checkpoint", work="report")
def take_checkpoint(call: Call) -> audit.Checkpoint:
    """Each fight's length and last hash. Keep `text`, for `roundlog verify --checkpoint`."""
    return audit.checkpoint(call.log, campaign=call.campaign)


@routes.add("GET", "/v1/campaign/stats", work="report")
def get_campaign_stats(call: Call) -> campaign.Stats:
    """Damage, hits and dice for each fighter, over all the campaign's fights."""
    return campaign.stats(call.log.fights(call.campaign), call.seat)
